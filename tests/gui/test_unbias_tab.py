from PySide6.QtGui import QGuiApplication

from dicelab import get_die, simulate_von_neumann
from tests.gui.user import Key, click, control, notices, open_tab, pick, press, type_into


def test_it_opens_on_an_example_without_taking_the_users_die(launch):
    window = launch("d20", "Unbias")
    series = window.tab.series
    assert min(series.accepted, series.discarded) > series.trials / 8
    assert window.workbench.die == get_die("d20")
    assert "4:1 coin as an example" in control(window, "Finding").text()
    click(window, "Use the current die")
    assert window.tab.series.die == get_die("d20")


def test_it_opens_on_a_weighted_d6(launch):
    die = get_die("d6").with_weights("1,1,1,1,1,2")
    window = launch(die, "Unbias")
    assert window.tab.series.die == die
    rows = control(window, "Trials").view.figure.shown(5)
    assert any(trial.result for trial in rows)


def test_one_click_examples(launch):
    window = launch("d20", "Unbias")
    for name, sides in (("4:1 coin", 2), ("d3", 3), ("d6", 6)):
        click(window, name)
        assert window.tab.series.die == window.workbench.die
        assert (window.workbench.die.sides, window.workbench.die.is_fair) == (sides, False)


def test_stepping_and_running_agree_with_the_library(launch, qtbot):
    window = launch("d3", "Unbias")
    type_into(control(window, "Seed"), "5")
    click(window, "One trial")
    assert (window.tab.series.rolls, window.tab.series.trials) == (3, 1)
    click(window, "Run")
    qtbot.waitUntil(lambda: window.tab.series.rolls > 3)
    click(window, "Pause")
    trials = window.tab.series.trials
    click(window, "Roll")
    expected = simulate_von_neumann(get_die("d3"), 3 * (trials + 1000), seed=5)
    assert window.tab.series.counts == expected.counts
    assert control(window, "Finding").text() == expected.finding


def test_a_hopeless_die_says_so_and_still_runs(launch, qtbot):
    window = launch("d100", "Unbias")
    click(window, "Use the current die")
    assert "No result will come in a lifetime" in notices(window)
    press(control(window, "Speed"), Key.Key_End)
    click(window, "Run")
    qtbot.waitUntil(lambda: window.tab.series.discarded > 1000)
    click(window, "Pause")
    assert window.tab.series.accepted == 0


def test_a_face_of_weight_zero(launch):
    window = launch(get_die("d3").with_weights("1,0,1"), "Unbias")
    click(window, "Use the current die")
    assert "2 has weight 0" in notices(window)
    open_tab(window, "What it costs")
    table = control(window, "Costs")
    assert [table.item(9, column).text() for column in (3, 4)] == ["∞", "for ever"]


def test_why_it_works_uses_the_current_die_where_it_can(launch):
    window = launch(get_die("d2").with_weights("3,1"), "Unbias")
    open_tab(window, "Why it works")
    assert [row[2] for row in control(window, "All 4 trials").view.figure.table()[1:]] == [
        "9/16",
        "3/16",
        "3/16",
        "1/16",
    ]
    assert len(control(window, "All 27 trials").view.figure.table()) == 28


def test_the_cost_table(launch):
    window = launch(get_die("d2").with_weights("4,1"), "Unbias")
    open_tab(window, "What it costs")
    table = control(window, "Costs")
    pick(control(window, "Rolling speed"), "10¹² trials a second")
    cells = [[table.item(row, column).text() for column in range(5)] for row in range(table.rowCount())]
    assert cells[7][1] == "639999985150744579/640000000000000000"
    assert (cells[8][2], cells[8][4]) == ("all but 9.33 × 10⁻⁴³", "2.5 × 10¹² ages of the universe")
    assert cells[9][:4] == ["Weighted d2", "17/25", "68%", "6.25"]
    click(window, "Copy table")
    assert "Fair d6\t6\t319/324\t1944/5" in QGuiApplication.clipboard().text()
