"""The table of faces, and the symbols, logos, adjustments and fonts of the marks."""

from functools import partial

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from dicelab import Adjustment, get_die, marked, mirrored, read_logo, save_die
from tests.gui.user import (
    Key,
    answering,
    click,
    click_at,
    control,
    keys,
    notices,
    pick,
    press,
    shortcut,
    type_into,
    wait_for_jobs,
)
from tests.shapes.fonts import write_collection, write_variable_font
from tests.shapes.test_logos import letter, write_svg


def use_logo(dialog):
    wait_for_jobs(dialog)
    click(dialog, "Use logo")


def name_file(path, dialog):
    name = dialog.findChild(QLineEdit, "fileNameEdit")
    name.setText(str(path))
    press(name, Key.Key_Return)


def choosing_logo(path, answer=use_logo):
    return answering(partial(name_file, path), answer)


def click_cell(window, row, column):
    table = control(window, "Faces")
    click_at(table.viewport(), table.visualRect(table.model().index(row, column)).center())
    return table


def test_typing_down_the_table_meets_each_face_once_and_paste_is_one_step(launch):
    window = launch("d4", "Numbers")
    table = click_cell(window, 0, 0)
    for value in ("30", "20", "10"):
        keys(window, f"{value}\n")
        press(table)
    typed = window.workbench.die
    assert [label.value for label in typed.labels] == [
        {1: 30, 2: 20, 3: 10, 4: 4}[label.value] for label in get_die("d4").labels
    ]
    click_cell(window, 1, 1)
    QApplication.clipboard().setText("hit\nmiss\n")
    shortcut(table, "Ctrl+V")
    assert window.workbench.die.marks == ("4", "miss", "hit", "30")
    QApplication.clipboard().setText("1\ta\nx\tb")
    shortcut(table, "Ctrl+V")
    assert "must be a whole number, not “x”" in notices(window)
    shortcut(table, "Ctrl+Z")
    assert window.workbench.die == typed


def test_a_symbol_a_logo_and_their_adjustment(launch, tmp_path):
    window = launch("d6", "Numbers")
    bench = window.workbench
    with answering(lambda dialog: click(dialog, "Skull and crossbones")):
        click(window, "Symbol")
    assert bench.die == marked("d6", 6, "☠")
    table = click_cell(window, 0, 1)
    with choosing_logo(write_svg(tmp_path / "dot.svg", '<circle r="1"/>')):
        click(window, "Logo")
    wait_for_jobs(window)
    assert bench.die == marked(marked("d6", 6, "☠"), 1, read_logo(tmp_path / "dot.svg"))

    click(window, "Size and place")
    pick(control(window, "6 and 9"), "Underlined")
    type_into(control(window, "Mark turn"), "15")
    pick(control(window, "Marks to adjust"), "The chosen faces")
    type_into(control(window, "Mark size"), "200")
    wait_for_jobs(window)
    assert (bench.die.making.six_nine, bench.die.making.adjustment) == ("underline", Adjustment(turn=15))
    assert "“dot” would leave its face" in notices(window)
    click(window, "Reset marks")
    press(table, Key.Key_Delete)
    wait_for_jobs(window)
    assert (bench.die.labels, notices(window)) == (marked("d6", 6, "☠").labels, "")


def test_mirroring_a_d6(launch):
    window = launch("d6", "Numbers")
    assert control(window, "Hand").text().startswith("Right-handed")
    click(window, "Mirror")
    assert (window.workbench.die, control(window, "Hand").text()[:4]) == (mirrored("d6"), "Left")


def test_a_logo_is_shown_before_it_is_cut(launch, tmp_path, picture):
    window = launch("d6", "Numbers")
    letter("orange").save(path := tmp_path / "ell.png")

    def is_middle_cut(dialog):
        wait_for_jobs(dialog)
        shown = control(dialog, "Preview").pixmap().toImage()
        return shown.pixelColor(shown.rect().center()).alpha() == 255

    def adjust(dialog):
        assert not is_middle_cut(dialog)
        press(control(dialog, "Threshold"), Key.Key_End)
        wait_for_jobs(dialog)
        assert "Nothing is left" in notices(dialog)
        assert not control(dialog, "Use logo").isEnabled()
        press(control(dialog, "Threshold"), Key.Key_Home, Key.Key_PageUp)
        click(dialog, "Invert")
        assert is_middle_cut(dialog)
        picture(dialog, "logo")
        use_logo(dialog)

    with choosing_logo(path, adjust):
        click(window, "Logo")
    die = marked("d6", 6, read_logo(path, invert=True, threshold=10))
    assert window.workbench.die == die
    with choosing_logo(path, lambda dialog: press(dialog, Key.Key_Escape)):
        click(window, "Logo")
    assert window.workbench.die == die


def test_a_font_of_a_collection_is_chosen_and_kept(launch, tmp_path):
    path, window = write_collection(tmp_path / "two.ttc"), launch("d4", "Print")

    def choose(dialog):
        wait_for_jobs(dialog)
        press(control(dialog, "Search fonts"), Key.Key_Down)
        wait_for_jobs(dialog)
        click(dialog, "Use font")

    with answering(partial(name_file, path), choose):
        pick(control(window, "Font"), "A font file…")
    assert control(window, "Font weight").isVisible()
    save_die(window.workbench.die, tmp_path / "die.json")
    assert get_die(tmp_path / "die.json").making.font == f"{path}#2"


def test_an_installed_font_and_its_weight(launch, tmp_path, monkeypatch):
    monkeypatch.setattr("dicelab.gui.widgets.making._font_folders", lambda: [str(tmp_path)])
    path, window = write_variable_font(tmp_path / "bars.ttf"), launch("d4", "Print")

    def choose(dialog):
        QTest.keyClicks(control(dialog, "Search fonts"), "bar")
        wait_for_jobs(dialog)
        assert not control(dialog, "Preview").pixmap().isNull()
        press(control(dialog, "Search fonts"), Key.Key_Down, Key.Key_Return)

    with answering(choose):
        pick(control(window, "Font"), "An installed font…")
    type_into(control(window, "Font weight"), "800")
    assert (window.workbench.die.making.font, window.workbench.die.making.font_weight) == (path, 800)
    click(window, "Undo")
    assert control(window, "Font weight").value() == 400
