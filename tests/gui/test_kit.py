import pytest
import trimesh

from dicelab import Kit, get_kit, save_kit
from dicelab.shapes.printing.mesh import Engraving
from tests.gui.test_marks import choosing_logo
from tests.gui.user import (
    answering,
    choose_die,
    choose_from_menu,
    click,
    control,
    naming_file,
    notices,
    open_tab,
    pick,
    shortcut,
    type_into,
    wait_until,
)
from tests.shapes.test_logos import write_svg

RING = '<circle r="9" fill="none" stroke="#000" stroke-width="4"/>'


def checked(dialog):
    wait_until(lambda: control(dialog, "Kit check").text() not in ("Checking…", "Saving…"))
    return control(dialog, "Kit check").text()


def test_a_maker_exports_a_set_with_a_logo(launch, picture, tmp_path, home):
    write_svg(tmp_path / "ring.svg", RING)
    window = launch("d30")

    def make(dialog):
        with choosing_logo(tmp_path / "ring.svg"):
            choose_from_menu(dialog, "Logo", "SVG")
        pick(control(dialog, "6 and 9"), "Underlined")
        pick(control(dialog, "Colour"), "Blue")
        type_into(control(dialog, "Size of d20"), "22")
        pick(control(dialog, "Printer"), "Two filaments")
        assert checked(dialog) == "7 dice, checked to be watertight."
        assert control(dialog, "The dice in 3D").picture.title == "d20"
        picture(dialog, "kit")
        with naming_file(tmp_path / "plate.3mf"):
            choose_from_menu(dialog, "Save meshes", "plate")
        assert checked(dialog).startswith("Saved plate.3mf")
        click(dialog, "Close")

    with answering(make):
        open_tab(window, "Print")
        click(window, "Whole set")
    plate = trimesh.load(tmp_path / "plate.3mf")
    assert (len(plate.geometry), plate.extents[2]) == (14, pytest.approx(22, abs=1e-4))
    kept = get_kit(home / "last-kit.json")
    assert [die.marks[-1] for die in kept.styled[-2:]] == ["12", "ring"]
    assert kept.style.six_nine == "underline"


def test_the_window_asks_before_it_replaces_a_mesh(launch, home, tmp_path, monkeypatch):
    window, mesh = launch("d6"), tmp_path / "kit-d6.stl"
    home.mkdir(exist_ok=True)
    save_kit(Kit(["d4", "d6"]), home / "last-kit.json")
    mesh.write_bytes(b"mine")
    monkeypatch.setattr("dicelab.gui.kit.dialog.ask_for_folder", lambda *_: tmp_path)

    def agree(box):
        assert box.text() == f"Replace kit-d6.stl in {tmp_path}?"
        click(box, "Replace")

    def export(dialog):
        checked(dialog)
        with answering(lambda box: box.reject()):
            choose_from_menu(dialog, "Save meshes", "STL")
        checked(dialog)
        assert [path.read_bytes() for path in tmp_path.glob("*.stl")] == [b"mine"]
        with answering(agree):
            choose_from_menu(dialog, "Save meshes", "STL")
        assert checked(dialog).startswith("Saved 2 files")
        click(dialog, "Close")

    with answering(export):
        open_tab(window, "Print")
        click(window, "Whole set")
    assert trimesh.load(mesh).is_volume


def test_a_kit_is_changed_undone_and_kept(launch, home):
    window = launch("d30")

    def change(dialog):
        click(dialog, "Remove d4")
        choose_from_menu(dialog, "Add a die", "The current die")
        click(dialog, "Remove d6")
        click(dialog, "Undo")
        type_into(control(dialog, "Depth"), "9")
        assert checked(dialog) == "It cannot be printed as it is."
        assert "“d6”: A cut of 9 mm is too deep" in notices(dialog)
        assert not control(dialog, "Save meshes").isEnabled()
        click(dialog, "Close")

    def look(dialog):
        assert control(dialog, "Depth").value() == 9
        click(dialog, "Close")

    for answer in (change, look):
        with answering(answer):
            open_tab(window, "Print")
            click(window, "Whole set")
    assert [die.sides for die in get_kit(home / "last-kit.json").dice] == [6, 8, 10, 10, 12, 20, 30]


def test_a_kit_has_its_own_undo_and_redo(launch):
    window = launch("d30")

    def change(dialog):
        def state():
            enabled = (control(dialog, name).isEnabled() for name in ("Undo", "Redo"))
            return control(dialog, "6 and 9").currentText(), *enabled

        assert state() == ("With a dot", False, False)
        pick(control(dialog, "6 and 9"), "Underlined")
        pick(control(dialog, "6 and 9"), "Plain")
        shortcut(dialog, "Ctrl+Z")
        assert state() == ("Underlined", True, True)
        click(dialog, "Undo")
        assert state() == ("With a dot", False, True)
        click(dialog, "Redo")
        pick(control(dialog, "Colour"), "Blue")
        assert state() == ("Underlined", True, False)
        click(dialog, "Close")

    steps = window.workbench.history.count()
    with answering(change):
        open_tab(window, "Print")
        click(window, "Whole set")
    assert window.workbench.history.count() == steps


def test_a_kit_that_cannot_be_read_is_set_aside(launch, home):
    window = launch("d6")
    home.mkdir(exist_ok=True)
    (home / "last-kit.json").write_text("{")

    def look(dialog):
        assert "Could not restore the last kit" in notices(dialog)
        click(dialog, "Close")

    with answering(look):
        open_tab(window, "Print")
        click(window, "Whole set")
    assert [path.read_text() for path in home.glob("last-kit-*.json")] == ["{"]


def test_a_die_starts_at_its_customary_size(launch):
    window = launch("d6")
    for name, size in (("d8", 15), ("d20", 20), ("d120", 53), ("d4", 16)):
        choose_die(window, name)
        assert window.workbench.die.making.size == size


def test_a_resin_master_from_the_print_page(launch, tmp_path):
    window = launch("d8")
    open_tab(window, "Print")
    pick(control(window, "Printer"), "Resin")
    click(window, "Bumpers")
    with naming_file(tmp_path / "master.stl"):
        click(window, "Save mesh")
    wait_until((tmp_path / "master.stl").exists)
    assert trimesh.load(tmp_path / "master.stl").extents[2] == pytest.approx(15.6 * 3**0.5 + 4, abs=1e-3)


def test_a_set_keeps_its_numbers_and_leaves_the_makers_kit_alone(launch, home):
    window, mine = launch("d6", "Sets"), Kit(["d20"], "Mine", logo="★")
    home.mkdir(exist_ok=True)
    save_kit(mine, home / "last-kit.json")
    save_kit(mine, home / "last-set-kit.json")

    def resize(dialog):
        assert control(dialog, "Logo").text() == "None"
        type_into(control(dialog, "Size of A"), "18")
        click(dialog, "Close")

    def look(dialog):
        assert control(dialog, "Size of A").value() == 18
        click(dialog, "Close")

    for answer in (resize, look):
        with answering(answer):
            choose_from_menu(window, "File", "as a")
    assert get_kit(home / "last-kit.json").logo == "★"


def test_a_thin_logo_is_not_blamed_on_the_font(launch, tmp_path, home):
    write_svg(tmp_path / "ring.svg", RING.replace('width="4"', 'width="0.4"'))
    window = launch("d6")
    home.mkdir(exist_ok=True)
    save_kit(Kit(["d6"]), home / "last-kit.json")

    def make(dialog):
        with choosing_logo(tmp_path / "ring.svg"):
            choose_from_menu(dialog, "Logo", "SVG")
        assert checked(dialog) == "1 die, checked, with a warning."
        assert "Use a logo or symbol with thicker lines, or" in notices(dialog)
        type_into(control(dialog, "Size of d6"), "4")
        checked(dialog)
        assert "Use a bolder font and a logo" in notices(dialog)
        click(dialog, "Close")

    with answering(make):
        open_tab(window, "Print")
        click(window, "Whole set")


def test_a_stroke_just_too_thin_does_not_read_as_thick_enough():
    assert "as thin as 0.19 mm" in Engraving(1, 4, 0.199, 0, 10, is_for_resin=True).warning


def test_the_printer_is_remembered(launch):
    def choose(dialog):
        pick(control(dialog, "Printer"), "Two filaments")
        click(dialog, "Close")

    def look(dialog):
        assert control(dialog, "Printer").currentText() == "Two filaments"
        click(dialog, "Close")

    for answers in ((choose, look), (look,)):
        window = launch("d6")
        open_tab(window, "Print")
        for answer in answers:
            with answering(answer):
                click(window, "Whole set")
        window.close()
