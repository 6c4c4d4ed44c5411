import pytest

from dicelab import get_die
from dicelab.store.lessons import Screen
from dicelab.store.settings import TabSettings
from tests.gui.user import (
    Key,
    control,
    notices,
    open_tab,
    paste_into,
    pick,
    press,
    shortcut,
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
    ask(window, FIFTY)
    # The other expression keeps one of the six colours.
    assert drawn(window)[:5] == [f"<b>plus {n}" for n in range(1, 6)]
    outputs = control(window, "Outputs of expression 1")
    press(outputs, Key.Key_End, Key.Key_Space)
    wait_for_finding(window, "<b>plus 50: the chance of 54 or more is 50%, and the mean is 53.5.")
    assert window.workbench.odds.value.rules[0].outputs == tuple(f"<b>plus {n}" for n in (50, 1, 2, 3, 4))
    assert len({one.place for one in window.tab.page.series}) == 6
    press(outputs, Key.Key_Home, Key.Key_Space)
    wait_until(lambda: "<b>plus 1" not in drawn(window))
    shortcut(window, "Ctrl+Z")
    wait_until(lambda: "<b>plus 1" in drawn(window))
    assert "cannot be rolled or simulated" in control(window, "One roll").accessibleDescription()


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
    assert "In line 2" in notices(window)


def test_a_contest_and_a_sweep_say_why_they_take_no_program(window):
    ask(window, 'output d4 named "Dagger" output [explode d6] named "Ace"')
    assert control(window, "Read expression 1 as").currentText() == "AnyDice"
    press(control(window, "Outputs of expression 1"), Key.Key_Down)
    wait_for_finding(window, "Ace (cut short): ")
    open_tab(window, "Game balance")
    wait_for_jobs(window)
    assert "The attacker: One rule for ties needs each side's bonus" in notices(window)
    open_tab(window, "Sweep")
    wait_until(lambda: "cannot be swept" in f"{window.tab.page.finding} {window.tab.page.aside}")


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
