"""The Print page and the kit show the meshes that they write."""

from dataclasses import replace

import numpy as np
import pytest
import trimesh
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from dicelab import Adjustment, Kit, Load, Making, get_die, get_kit, save_kit
from dicelab.gui.kit.die_dialog import with_edited_die
from dicelab.shapes.dice import reshaped
from dicelab.shapes.marks.marking import marked
from dicelab.shapes.numbering import numbering_of
from tests.gui.user import (
    LEFT,
    NO_MODIFIER,
    Key,
    answering,
    choose_die,
    choose_from_menu,
    click,
    click_at,
    control,
    drag,
    naming_file,
    open_tab,
    pick,
    press,
    shortcut,
    texts,
    type_into,
    wait_for_jobs,
)


def built(window, name="Mesh in 3D"):
    wait_for_jobs(window)
    view = control(window, name)
    assert not view.words
    return view


def is_drawn_as_written(picture, path):
    model = picture.model
    drawn = (model.points.T + model.centre)[model.faces]
    return drawn == pytest.approx(trimesh.load(path, process=False).triangles, abs=1e-5)


def saved_notes(window):
    return [text for text in texts(window) if text.startswith("Saved")]


@pytest.fixture
def keep_kit(home):
    home.mkdir(exist_ok=True)
    return lambda kit: save_kit(kit, home / "last-kit.json")


def test_every_choice_changes_the_picture_and_the_file_holds_its_triangles(launch, tmp_path):
    window = launch("d8", "Print")
    seen = [built(window).grab().toImage()]
    for choose in (
        lambda: type_into(control(window, "Size"), "24"),
        lambda: type_into(control(window, "Depth"), "0.4"),
        lambda: click(window, "Engrave"),
        lambda: pick(control(window, "Printer"), "Two filaments"),
        lambda: choose_from_menu(window, "Colour", "Gold"),
        lambda: pick(control(window, "Printer"), "Resin"),
        lambda: click(window, "Bumpers"),
        lambda: type_into(control(window, "Blank"), "2"),
    ):
        choose()
        image = built(window).grab().toImage()
        assert image not in seen
        seen.append(image)
    with naming_file(tmp_path / "core.stl"):
        click(window, "Save mesh")
    assert is_drawn_as_written(built(window).picture, tmp_path / "core.stl")


def test_an_earlier_mesh_is_never_shown_as_the_present_one(launch):
    window = launch("d6", "Print")
    view = built(window)
    press(view, Key.Key_Left)
    turned = view.picture.rotation
    window.workbench.choose_shape("d4")
    assert (view.words, view.figure_to_export()) == ("Building the mesh…", None)
    assert built(window).picture.rotation == pytest.approx(turned)
    type_into(control(window, "Depth"), "9")
    wait_for_jobs(window)
    assert "too deep" in control(window, "Aside").text()
    assert ("no mesh" in view.words, view.figure) == (True, None)
    click(window, "Undo")
    click(window, "Enlarge On the printer's bed")
    choose_die(window, "d8")
    assert built(window).picture.title == window.workbench.die.name


def test_a_pocket_shows_through_unless_the_answer_is_hidden(launch):
    window = launch(get_die("d6").with_load(Load(6, 6)), "Print")
    model = built(window).picture.model
    pocket = model.points.T[model.faces[model.shows_through]]
    assert np.ptp(pocket, axis=(0, 1)) == pytest.approx([6.3] * 3, abs=0.1)
    view = control(window, "Mesh in 3D")
    window.workbench.hide_answer()
    assert control(window, "Die in 3D").isVisible()
    assert not view.isVisible()


def test_saved_goes_when_the_die_or_a_choice_changes(launch, tmp_path):
    window = launch("d6", "Print")
    for number, change in enumerate((lambda: choose_die(window, "d4"), lambda: click(window, "Engrave"))):
        with naming_file(tmp_path / f"{number}.stl"):
            click(window, "Save mesh")
        wait_for_jobs(window)
        assert saved_notes(window) == [f"Saved {number}.stl in {tmp_path}."]
        change()
        assert saved_notes(window) == []
    with naming_file(tmp_path / "die.json"):
        shortcut(window, "Ctrl+S")
    assert len(saved_notes(window)) == 1
    choose_die(window, "d8")
    assert saved_notes(window) == []


def test_a_die_of_a_kit_is_turned_alone_and_written_as_shown(launch, keep_kit, tmp_path, monkeypatch):
    window = launch("d6")
    keep_kit(Kit(["d4", "d6"]))
    monkeypatch.setattr("dicelab.gui.kit.dialog.ask_for_folder", lambda *_: tmp_path)

    def turn(dialog):
        view = built(dialog, "The dice in 3D")
        first = view.picture.rotation
        middle = view.figure.rooms(view.rect().toRectF())[1].center().toPoint()
        drag(view, middle, middle + QPoint(40, 0))
        assert [np.allclose(cell.rotation, first) for cell in view.figure.cells] == [True, False]
        assert control(dialog, "Edit d6").isEnabled()
        pick(control(dialog, "Printer"), "Resin")
        wait_for_jobs(dialog)
        choose_from_menu(dialog, "Save meshes", "STL")
        cells = built(dialog, "The dice in 3D").figure.cells
        assert [np.allclose(cell.rotation, first) for cell in cells] == [True, False]
        assert all(map(is_drawn_as_written, cells, (tmp_path / "kit-d4.stl", tmp_path / "kit-d6.stl")))
        assert saved_notes(dialog)
        type_into(control(dialog, "Size of d4"), "3")
        type_into(control(dialog, "Depth"), "1")
        wait_for_jobs(dialog)
        assert [isinstance(cell, str) for cell in view.figure.cells] == [True, False]
        assert not saved_notes(dialog)
        click(dialog, "Close")

    with answering(turn):
        open_tab(window, "Print")
        click(window, "Whole set")


def test_a_die_of_a_kit_is_edited_and_comes_back(launch, keep_kit, home):
    window = launch("d30")
    keep_kit(Kit(["d4", "d6"]))
    own = window.workbench.die

    def give_pips(editor):
        pick(control(editor, "Numbering"), "Pips")
        wait_for_jobs(editor)
        open_tab_of(editor, "Shape")
        pick(control(editor, "Edges"), "Chamfered")
        wait_for_jobs(editor)
        click(editor, "Back to the kit")

    def give_up(editor):
        open_tab_of(editor, "Gallery")
        type_into(control(editor, "Search the gallery"), "d12")
        assert control(editor, "Die in 3D").picture.die.sides == 12
        click(editor, "Cancel")

    def edit(dialog):
        view = built(dialog, "The dice in 3D")
        with answering(give_up):
            QTest.mouseDClick(view, LEFT, NO_MODIFIER, view.box.center().toPoint())
        press(view, Key.Key_PageDown)
        before = len(view.picture.model.faces)
        with answering(give_pips):
            press(view, Key.Key_Return)
        assert len(built(dialog, "The dice in 3D").picture.model.faces) != before
        click(dialog, "Close")

    with answering(edit):
        open_tab(window, "Print")
        click(window, "Whole set")
    d4, d6 = get_kit(home / "last-kit.json").dice
    assert (d4.sides, "chamfer" in d6.shape, numbering_of(d6)) == (4, True, "pips")
    assert (window.workbench.die, window.workbench.own_dice()) == (own, {})


def open_tab_of(editor, title):
    bar = control(editor, "Shapes pages")
    titles = [bar.tabText(index) for index in range(bar.count())]
    assert "Print" not in titles
    click_at(bar, bar.tabRect(titles.index(title)).center())


STYLED = Kit(["d4", "d6"], style=Making(font="black"), edges="round=0.05", logo="★", is_logo_on_all=True)


@pytest.mark.parametrize(
    ("edit", "edges", "logo"),
    [
        (lambda die: marked(die, 1, "A"), "round=0.05", "★"),
        (lambda die: marked(die, 6, "A"), "round=0.05", None),
        (lambda die: reshaped(die, "round=0.2"), "", "★"),
    ],
)
def test_the_kit_covers_no_edit_and_the_other_dice_stay_as_they_were(edit, edges, logo):
    edited = edit(STYLED.styled[1])
    kit = with_edited_die(STYLED, 1, edited)
    assert (kit.styled, kit.edges, kit.logo) == ((STYLED.styled[0], edited), edges, logo)


def test_an_edited_die_only_borrows_the_kits_logo_and_edges_and_keeps_its_own_size_of_marks():
    die = STYLED.styled[1]
    kit = with_edited_die(STYLED, 1, replace(die, making=replace(die.making, adjustment=Adjustment(0.8))))
    assert (kit.dice[1].shape, kit.dice[1].marks) == (STYLED.dice[1].shape, STYLED.dice[1].marks)
    assert {label.adjustment for label in kit.styled[1].labels} == {Adjustment(0.8)}
    assert kit.styled[0] == STYLED.styled[0]
