"""The Shape, Numbers and Print pages of the Shapes tab."""

import re

import pytest
import trimesh
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from dicelab import Label, Load, get_die, renumbered
from tests.gui.test_marks import click_cell
from tests.gui.test_shapes_tab import front_face
from tests.gui.user import (
    LEFT,
    NO_MODIFIER,
    Key,
    answering,
    choose_die,
    click,
    click_at,
    control,
    drag,
    every_page,
    handle_of,
    keys,
    naming_file,
    notices,
    open_tab,
    pick,
    press,
    settle,
    shortcut,
    texts,
    type_into,
    wait_for_jobs,
)
from tests.shapes.fonts import write_font

PATIENCE = 60_000


def checked(qtbot, window):
    finding = control(window, "Finding")
    qtbot.waitUntil(lambda: finding.text() != "Checking…", timeout=PATIENCE)
    return f"{finding.text()} {control(window, 'Aside').text()}"


def test_the_length_slider_is_live_and_one_drag_is_one_undo(launch):
    window = launch("prism", "Shape")
    slider, lengths = control(window, "Length slider"), []
    window.workbench.sketched.connect(lambda die: lengths.append(die.shape))
    handle = handle_of(slider)
    QTest.mousePress(slider, LEFT, NO_MODIFIER, handle)
    for step in (10, 20, 30):
        QTest.mouseMove(slider, handle + QPoint(step, 0))
        settle()
        wait_for_jobs(window)
    assert len(set(lengths)) == 3
    QTest.mouseRelease(slider, LEFT, NO_MODIFIER, handle + QPoint(30, 0))
    assert control(window, "Length").value() > 2
    shortcut(window, "Ctrl+Z")
    assert window.workbench.is_current(get_die("prism"))
    assert control(window, "Length").value() == 1.58


def test_sides_edges_and_going_back(launch):
    window = launch("crystal", "Shape")
    type_into(control(window, "Sides"), "7")
    type_into(control(window, "Tip"), "2")
    pick(control(window, "Edges"), "Rounded")
    type_into(control(window, "Amount"), "0.3")
    pick(control(window, "Edges"), "Chamfered")
    assert window.workbench.die.shape == "crystal:sides=7,tip=2,chamfer=0.3"
    assert "Read the number along the edge on top." in texts(window)
    usual = control(window, "Usual proportions")
    click(window, "Usual proportions")
    assert window.workbench.die == get_die("crystal:sides=7")
    assert not usual.isVisible()


def test_an_odd_count_of_faces_is_explained(launch):
    window = launch("d10", "Shape")
    type_into(control(window, "Faces"), "11")
    assert "must be even" in notices(window)
    assert control(window, "Faces").value() == 10


def test_a_sphere_cut_offers_both_spreads(launch):
    window = launch("sphere-cut", "Shape")
    pick(control(window, "Spread"), "distance")
    assert window.workbench.die.shape == "sphere-cut:faces=7,spread=distance"
    assert "Not guaranteed fair" in texts(window)


def test_choosing_a_numbering_shows_its_score(launch, qtbot):
    window = launch("d20", "Numbers")
    pick(control(window, "Numbering"), "Balanced")
    qtbot.waitUntil(lambda: window.workbench.die == renumbered(get_die("d20"), "balanced"))
    assert "52 to 53" in control(window, "Balance").text()
    shortcut(window, "Ctrl+Z")
    assert control(window, "Numbering").currentText() == "Standard"


def test_editing_a_face_by_clicking_it(launch):
    window = launch("d6")
    view = control(window, "Die in 3D")
    face, point = front_face(view)
    click_at(view, point)
    click(window, "Edit face")
    table = control(window, "Faces")
    press(table, Key.Key_Left)
    keys(window, "8\n")
    assert window.workbench.die.labels[face] == Label(8, "8")
    click_cell(window, 5, 1)
    keys(window, "<b>\n")
    assert window.workbench.die.labels[face].mark == "<b>"
    assert control(window, "Numbering").currentIndex() == -1
    press(table, Key.Key_Up)
    assert window.workbench.die.labels[view.picture.selected].value == 5
    drag(view, point, point + QPoint(40, 0))
    press(view, Key.Key_Escape)
    assert table.selectedIndexes() == []


@pytest.mark.thorough
def test_a_die_with_one_value_works_on_every_page(launch):
    window = launch("d2", "Numbers")
    click_cell(window, 3, 0)
    for _ in range(3):
        keys(window, "1\n")
    assert window.workbench.die.values == (1,)
    assert len(list(every_page(window))) > 20
    open_tab(window, "Unbias")
    open_tab(window, "Trials")
    click(window, "Weighted d3")
    click(window, "Undo")
    for method in ("Von Neumann", "Quick", "Thrifty", "Race all three"):
        pick(control(window, "Method"), method)
        assert "only one face" in " ".join(texts(window))


def test_saving_an_engraved_mesh(launch, qtbot, tmp_path):
    window = launch("d6", "Print")
    type_into(control(window, "Size"), "25")
    assert "1.2 mm deep" in checked(qtbot, window)
    with naming_file(tmp_path / "cube"):
        click(window, "Save mesh")
    qtbot.waitUntil(lambda: f"Saved cube.stl in {tmp_path}." in texts(window), timeout=PATIENCE)
    mesh = trimesh.load_mesh(tmp_path / "cube.stl")
    assert mesh.extents == pytest.approx([25] * 3)
    assert mesh.volume < 0.99 * 25**3


@pytest.mark.parametrize(
    ("die", "headline"),
    [
        (get_die("d6"), r"Ready to print\. The mesh is 16 × 16 × 16 mm\.$"),
        (
            get_die("d6").with_load(Load(6, 6)),
            r"Ready to print, with 100% infill\..* Pause at [\d.]+ mm.* steel ball of 6 mm",
        ),
        (get_die("d6").with_weights("1,1,1,1,1,2"), "A print would not have its weights"),
        (get_die("d20").made(size=8), "Its marks are too fine"),
    ],
)
def test_the_headline_of_print_says_whether_the_die_can_be_printed(launch, qtbot, die, headline):
    window = launch(die, "Print")
    checked(qtbot, window)
    assert re.match(headline, control(window, "Finding").text())
    assert "How to read it" not in texts(window)
    open_tab(window, "Gallery")
    assert "fair by symmetry" in control(window, "Finding").text()
    assert "How to read it" in texts(window)


def test_a_cut_too_deep_is_refused_before_saving(launch, qtbot):
    window = launch("d20", "Print")
    type_into(control(window, "Depth"), "6")
    assert re.match(r"This die cannot be printed as it is\. .*6 mm is too deep", checked(qtbot, window))
    assert not control(window, "Save mesh").isEnabled()
    shortcut(control(window, "Depth"), "Ctrl+Z")
    assert "Ready to print" in checked(qtbot, window)
    assert control(window, "Save mesh").isEnabled()


def test_the_next_die_of_a_set_keeps_the_font_at_its_customary_size(launch):
    window = launch(get_die("d20").made(size=30, font="black"))
    choose_die(window, "d12")
    assert window.workbench.die == get_die("d12").made(size=18, font="black")


def test_the_users_font_shows_in_the_preview_and_may_go_missing(launch, qtbot, tmp_path):
    window = launch("d6")
    in_usual_font = control(window, "Die in 3D").grab().toImage()
    open_tab(window, "Print")
    view = control(window, "Mesh in 3D")
    checked(qtbot, window)
    usual = view.grab().toImage()
    (tmp_path / "notes.ttf").write_text("no font")
    with naming_file(tmp_path / "notes.ttf"):
        pick(control(window, "Font"), "A font file…")
    assert "is not a TTF or OTF" in notices(window)
    with naming_file(write_font(tmp_path / "boxes.otf")):
        pick(control(window, "Font"), "A font file…")
    assert control(window, "Font").currentText() == "boxes.otf"
    assert "Ready to print" in checked(qtbot, window)
    assert view.grab().toImage() != usual

    (tmp_path / "boxes.otf").unlink()
    type_into(control(window, "Size"), "20")
    assert "Cannot read the font" in checked(qtbot, window)
    assert "no mesh" in view.words
    open_tab(window, "Gallery")
    assert control(window, "Die in 3D").grab().toImage() == in_usual_font


def test_saving_a_net(launch, qtbot, tmp_path):
    window = launch("d12", "Print")

    def answer(dialog):
        save = control(dialog, "Save")
        click(dialog, "As large as the paper allows")
        type_into(control(dialog, "Size"), "200", Key.Key_Tab)
        qtbot.waitUntil(lambda: "does not fit on A4" in notices(dialog), timeout=PATIENCE)
        assert not save.isEnabled()
        type_into(control(dialog, "Size"), "40", Key.Key_Tab)
        qtbot.waitUntil(save.isEnabled, timeout=PATIENCE)
        assert "Folds into a die 40 mm high, with 19 tabs to glue." in texts(dialog)
        with naming_file(tmp_path / "net"):
            click(dialog, "Save")

    with answering(answer):
        click(window, "Paper net")
    assert (tmp_path / "net.pdf").read_bytes().startswith(b"%PDF")
