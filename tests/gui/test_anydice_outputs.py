import pytest
from PySide6.QtWidgets import QStyleOptionViewItem, QWidget

from dicelab import get_die
from dicelab.store.lessons import Screen
from dicelab.store.settings import TabSettings
from tests.gui.test_odds_tab import compare_with
from tests.gui.user import (
    Key,
    click,
    click_at,
    control,
    notices,
    open_tab,
    paste_into,
    pick,
    press,
    shortcut,
    texts,
    wait_for_finding,
    wait_for_jobs,
    wait_until,
)

FIFTY = 'loop N over {1..50} { output d6 + N named "<b>plus [N]" }'


@pytest.fixture
def window(launch, monkeypatch):
    monkeypatch.setattr("dicelab.gui.tabs.odds.rule_list.TYPING_MS", 0)
    return launch(get_die("d6"), "Odds")


def ask(window, text):
    paste_into(control(window, "Expression 1"), text)
    wait_until(lambda: window.tab.rules.sheet.is_answered)


def drawn(window):
    return [one.name for one in window.tab.page.series]


def test_the_user_picks_among_fifty_outputs_from_the_keyboard(window):
    ask(window, "d4")
    compare_with(window, "3d6")
    ask(window, FIFTY)
    # The other expression keeps one of the six colours, and the selected output another.
    first = [f"<b>plus {n}" for n in range(1, 5)]
    assert drawn(window)[:-1] == first
    outputs = control(window, "Outputs of expression 1")
    press(outputs, Key.Key_End, Key.Key_Space)
    wait_for_finding(window, "<b>plus 50: the chance of 54 or more is 50%, and the mean is 53.5.")
    assert drawn(window)[:-1] == ["<b>plus 50", *first]
    assert "50 outputs. Untick one to tick another." in texts(window)
    assert outputs.currentItem().text() == "<b>plus 50  ·  mean 53.5"
    assert window.tab.page.aside.startswith("The chance of 54 or more is 0% for <b>plus 1, 0% for <b>plus 2")
    assert "plus 4, <b>plus 50 and" in control(window, "Chart of the odds").figure.title
    assert len({one.place for one in window.tab.page.series}) == 6
    press(outputs, Key.Key_Home, Key.Key_Space)
    wait_until(lambda: "<b>plus 1" not in drawn(window))
    assert outputs.currentRow() == 1
    shortcut(window, "Ctrl+Z")
    wait_until(lambda: "<b>plus 1" in drawn(window))
    assert outputs.currentRow() == 0
    assert "cannot be rolled or simulated" in control(window, "One roll").accessibleDescription()


def test_the_table_is_that_of_the_highlighted_output_in_one_unit(window):
    ask(window, 'loop N over {15..22} { output Nd6 named "[N] dice" }')
    outputs = control(window, "Outputs of expression 1")
    click_at(outputs.viewport(), outputs.visualItemRect(outputs.item(5)).center())
    open_tab(window, "Table")
    wait_for_finding(window, "20 dice: mean 70")
    table = control(window, "Table of the odds")
    wait_until(lambda: table.rows)
    assert table.rows[0][1] == "2.74 × 10⁻¹⁴%"
    assert table.rows[1][2] == "all but 2.74 × 10⁻¹⁴%"
    cell, option = table.model().index(40, 4), QStyleOptionViewItem()
    option.rect.setWidth(100)
    table.itemDelegate().initStyleOption(option, cell)
    assert "…" in option.text
    assert "/" in option.text
    assert option.fontMetrics.horizontalAdvance(option.text) < 100


def test_the_picks_come_back_on_the_next_start_and_stay_in_a_step(window, launch):
    ask(window, FIFTY)
    press(control(window, "Outputs of expression 1"), Key.Key_End, Key.Key_Space)
    wait_for_finding(window, "<b>plus 50: ")
    odds = window.workbench.odds.value
    step = Screen("Odds", tabs=TabSettings(odds=odds)).pared()
    assert step.tabs.odds.rules[0].outputs == odds.rules[0].outputs
    window.close()
    wait_for_finding(launch(tab="Odds"), "<b>plus 50: ")


def test_a_cut_and_an_empty_output_are_named(window):
    ask(window, 'output d{} named "None" output [explode d6] named "Ace"')
    wait_for_finding(window, "Ace (cut short): ")
    assert "“None” is empty, with no results. “Ace” is cut short by" in notices(window)
    table = control(window, "Chart of the odds").figure.rows()
    assert table[1][0] == "Ace (cut short)"
    ask(window, "output d{}")
    wait_for_finding(window, "every output of the program is empty")
    ask(window, "output 1\noutput X")
    assert notices(window).startswith("Line 2: ")


def test_a_contest_and_a_sweep_say_why_they_take_no_program(window):
    ask(window, "d4")
    compare_with(window, "3d6")
    ask(window, 'output d4 named "Dagger" output [explode d6] named "Ace"')
    assert control(window, "Read expression 1 as").currentText() == "AnyDice"
    press(control(window, "Outputs of expression 1"), Key.Key_Down)
    wait_for_finding(window, "Ace (cut short): ")
    open_tab(window, "Game balance")
    wait_for_finding(window, "%")
    box = control(window, "Attacker")
    pick(box, box.itemText(0))
    wait_for_jobs(window)
    assert "The attacker: One rule for ties needs each side's bonus" in notices(window)
    open_tab(window, "Sweep")
    wait_until(lambda: "cannot be swept" in f"{window.tab.page.finding} {window.tab.page.aside}")
    assert not [one for one in window.tab.page.findChildren(QWidget, "card") if one.isVisible()]


def test_a_yes_is_not_held_against_the_target_of_another_output(window):
    ask(window, "output 3d6 output 2d6 output d20 > 15")
    assert window.tab.page.aside.startswith("output 2: the chance of 11 or more is 8.33%")
    assert window.tab.page.aside.endswith("output 3: the chance of 1 (yes) is 25%.")


def test_an_output_of_0_and_1_gives_the_chance_of_yes(window):
    click(window, "At most")
    ask(window, "output d20 > 15 output d20 > 5 output d20 > 20")
    assert window.tab.page.finding == "output 1: the chance of 1 (yes) is 25%."
    assert window.tab.page.aside == (
        "output 2: the chance of 1 (yes) is 75%  ·  output 3: the chance of 1 (yes) is 0%"
    )
    assert list(control(window, "Chart of the odds").figure.layers[0].y) == [0.75, 0.25]


def test_design_waits_until_an_output_is_picked(window):
    open_tab(window, "Throw")
    open_tab(window, "Design")
    box = control(window, "Expression")
    paste_into(box, 'output d4 named "Dagger"\noutput 2d2 named "Club"')
    press(box, Key.Key_Return)
    wait_for_finding(window, "Pick the output")
    pick(control(window, "Output"), "Club")
    wait_for_finding(window, "Club")
    assert window.workbench.throw.value.output == "Club"
