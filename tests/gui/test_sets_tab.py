import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from dicelab import get_set
from dicelab.core import limits
from dicelab.gui.widgets.figure_card import FigureView
from dicelab.sets.dice_set import DiceSet, SetCells
from dicelab.store.set_file import SET_FILE
from dicelab.store.settings import SetsSettings, TabSettings
from tests.gui.user import (
    Key,
    choose_from_menu,
    click,
    click_at,
    control,
    naming_file,
    notices,
    open_tab,
    paste_into,
    pick,
    press,
    shortcut,
    texts,
    type_into,
    wait_for_finding,
)


@pytest.fixture
def window(launch):
    window = launch("d6", "Sets")
    wait_for_finding(window, "A → B → C → D → A, winning 2/3")
    return window


def select(window, row, die):
    table = control(window, "Faces")
    click_at(table.viewport(), table.visualRect(table.model().index(row, die)).center())
    return table


def test_results_follow_the_typing_and_faults_name_the_cell(window):
    table = select(window, 1, 1)
    QTest.keyClicks(table, "9")
    wait_for_finding(window, "at least")
    QTest.keyClicks(table.findChild(QLineEdit), "x")
    assert "Face 1 of die “B”" in notices(window)
    press(table.findChild(QLineEdit), Key.Key_Return)
    shortcut(table, "Ctrl+Z")
    assert (window.tab.draft.dice_set, notices(window)) == (get_set("efron"), "")


def test_doubling_reverses_a_circle(window):
    pick(control(window, "Set"), "Miwin's dice")
    wait_for_finding(window, "III → IV → V → III")
    click(window, "Two of each")
    wait_for_finding(window, "With two of each die, there is no circle")


def test_pasting_saving_and_coming_back(window, launch, tmp_path):
    QGuiApplication.clipboard().setText("red 1 4\nblue 2 3")
    shortcut(select(window, 1, 0), "Ctrl+V")
    with naming_file(tmp_path / "coins.json"):
        choose_from_menu(window, "File", "Save…")
    assert get_set(tmp_path / "coins.json").names == ("red", "blue")
    window.close()
    assert launch("d6", "Sets").tab.draft.dice_set == get_set(tmp_path / "coins.json")


def test_a_die_goes_to_shapes(window):
    select(window, 0, 1)
    click(window, "Show in Shapes")
    assert (window.workbench.die.shape, window.workbench.die.values) == ("cube", (3,))
    assert control(window, "Die in 3D").picture.die == window.workbench.die


def test_the_game(window):
    open_tab(window, "Play")
    wait_for_finding(window, "I take D")
    pick(control(window, "Your die"), "C")
    wait_for_finding(window, "I take B, which beats C 2/3")
    click(window, "Roll 100 times")
    assert sum(map(int, control(window, "Score").rows[0][2:5])) == 100

    def colours():
        return [
            view.figure.die.making.body for view in window.tab.findChildren(FigureView) if view.isVisible()
        ]

    assert len(set(colours())) == 2
    pick(control(window, "Set"), "Grime dice")
    wait_for_finding(window, "which beats blue")
    assert colours()[0] == "#0000ff"


def test_seating(window):
    open_tab(window, "No ties")
    wait_for_finding(window, "going first runs from")
    assert "choose a Go First set" in control(window, "Aside").text()
    pick(control(window, "Set"), "Go First, 5 players")
    wait_for_finding(window, "6,480,000 of the 777,600,000")
    assert not any("choose a Go First set" in text for text in texts(window))
    assert len(control(window, "Groups").rows) == 26
    type_into(control(window, "Players"), "Ann, <b>Bo")
    assert "<b>Bo" in control(window, "Order").text()


def test_finding_and_cancelling(window):
    open_tab(window, "Find a set")
    wait_for_finding(window, "There are 11 fair sets")
    click(window, "Use this set")
    assert len(window.tab.draft.dice_set.dice) == 3
    assert not any("unlikely" in text for text in texts(window))
    type_into(control(window, "Players"), "5")
    assert any("unlikely" in text for text in texts(window))
    type_into(control(window, "Sides"), "30")
    click(window, "Find")
    click(window, "Cancel")
    assert "does not rule one out" in control(window, "Finding").text()


def test_same_sums(window):
    open_tab(window, "Find a set")
    open_tab(window, "Same sums")
    wait_for_finding(window, "They still tie 1/9")
    assert not any("Φ" in text for text in texts(window))
    click(window, "The algebra")
    assert "x Φ₂ Φ₃ Φ₆²" in control(window, "Factors").text()


def test_a_paste_with_two_readings_waits_for_a_click(window):
    QGuiApplication.clipboard().setText("Die 1, 4, 6, 7\nDie 2, 3, 5, 8")
    shortcut(select(window, 1, 0), "Ctrl+V")
    assert ("a name, or a name and a face?" in notices(window), window.tab.draft.dice_set) == (
        True,
        get_set("efron"),
    )
    click(window, "The faces are 1 4 6 7")
    assert (window.tab.draft.dice_set.dice, notices(window)) == (((1, 4, 6, 7), (2, 3, 5, 8)), "")


def test_a_file_with_two_readings_waits_for_a_click(window, tmp_path):
    (tmp_path / "set.csv").write_text("1,2\n4,3\n6,5\n7,8\n")
    with naming_file(tmp_path / "set.csv"):
        choose_from_menu(window, "File", "Open…")
    click(window, "In columns: 2 dice of 4 faces")
    assert window.tab.draft.dice_set.dice == ((1, 4, 6, 7), (2, 3, 5, 8))


def test_no_results_stand_beside_a_table_that_is_no_set(window):
    table = select(window, 1, 1)
    QTest.keyClicks(table, "x")
    wait_for_finding(window, "not a set yet")
    assert not any(view.isVisible() for view in window.tab.findChildren(FigureView))
    press(table.findChild(QLineEdit), Key.Key_Return)
    shortcut(table, "Ctrl+Z")
    wait_for_finding(window, "winning 2/3")
    assert control(window, "Win, tie and loss").view.isVisible()


def test_seating_reads_a_pasted_list_of_names(window):
    open_tab(window, "No ties")
    wait_for_finding(window, "going first runs from")
    paste_into(control(window, "Players"), "# Source: the club\nname,club\nAnn,North\nBo,South")
    click(window, "Roll for order")
    assert {place.split()[1] for place in control(window, "Order").text().split("·")} == {"Ann", "Bo"}


def test_a_step_brings_its_set_and_loses_none_of_the_users(window, launch):
    click(window, "Add die")
    mine, workbench = window.tab.draft.dice_set, window.workbench
    for face in range(limits.MAX_RECENT + 1):
        theirs = SetCells("Theirs", "", (("X", "1", "4"), ("Y", "2", str(face))))
        workbench.take_over(workbench.die, TabSettings(sets=SetsSettings(theirs)), "step")
    assert window.tab.draft.dice_set.dice == ((1, 4), (2, limits.MAX_RECENT))
    click(window, "Add die")
    workbench.take_over(workbench.die, TabSettings(sets=SetsSettings("miwin")), "step")
    workbench.take_over(workbench.die, TabSettings(), "step that names no set")
    wait_for_finding(window, "III → IV → V → III")
    window.close()
    draft = launch(tab="Sets").tab.draft
    assert (draft.dice_set, mine in draft.recent_sets.items) == (get_set("miwin"), True)


def test_the_last_set_of_the_release_comes_back(launch, home):
    home.mkdir()
    SET_FILE.write(mine := DiceSet(((1, 4), (2, 9)), name="Old"), home / "last-set.json")
    assert launch("d6", "Sets").tab.draft.dice_set == mine
