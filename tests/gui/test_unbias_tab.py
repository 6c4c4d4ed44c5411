import pypdfium2
import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from dicelab import Logbook, Record, fair_results, get_die, race_methods, roll, simulate_von_neumann
from tests.gui.user import (
    Key,
    answering,
    click,
    control,
    naming_file,
    notices,
    open_tab,
    pick,
    press,
    set_seed,
    shortcut,
    texts,
    type_into,
    wait_for_finding,
    wait_for_jobs,
)


def test_it_opens_on_an_example_without_taking_the_users_die(launch):
    window = launch("d20", "Unbias")
    series = window.tab.series
    assert min(series.accepted, series.discarded) > series.trials / 8
    assert window.workbench.die == get_die("d20")
    assert "a coin as an example" in control(window, "Finding").text()
    click(window, "Use the current die")
    assert window.tab.series.die == get_die("d20")


def test_it_opens_on_a_weighted_d6(launch):
    die = get_die("d6").with_weights("1,1,1,1,1,2")
    window = launch(die, "Unbias")
    assert window.tab.series.die == die
    series = window.tab.series
    assert control(window, "Trials").view.figure.counts == (series.accepted, series.discarded)
    assert {tuple(sorted(trial.rolls)) for trial in series.latest_accepted} == {(1, 2, 3, 4, 5, 6)}


def test_one_click_examples(launch):
    window = launch("d20", "Unbias")
    for name, sides in (("Bent coin", 2), ("Weighted d3", 3), ("Weighted d6", 6)):
        click(window, name)
        assert window.tab.series.die == window.workbench.die
        assert (window.workbench.die.sides, window.workbench.die.is_fair) == (sides, False)


def test_stepping_and_running_agree_with_the_library(launch, qtbot):
    window = launch("d3", "Unbias")
    set_seed(window, "5")
    click(window, "+1")
    assert (window.tab.series.rolls, window.tab.series.trials) == (3, 1)
    click(window, "Play")
    qtbot.waitUntil(lambda: window.tab.series.rolls > 3)
    click(window, "Pause")
    trials = window.tab.series.trials
    click(window, "+1,000")
    expected = simulate_von_neumann(get_die("d3"), 3 * (trials + 1000), seed=5)
    assert window.tab.series.counts == expected.counts
    assert control(window, "Finding").text() == expected.finding


def test_a_hopeless_die_says_so_and_still_runs(launch, qtbot):
    window = launch("d100", "Unbias")
    click(window, "Use the current die")
    assert "No result will come in a lifetime" in notices(window)
    press(control(window, "Speed"), Key.Key_End)
    click(window, "Play")
    qtbot.waitUntil(lambda: window.tab.series.discarded > 1000)
    click(window, "Pause")
    assert window.tab.series.accepted == 0


def test_a_face_of_weight_zero(launch):
    window = launch(get_die("d3").with_weights("1,0,1"), "Unbias")
    click(window, "Use the current die")
    assert "2 has weight 0" in notices(window)
    open_tab(window, "What it costs")
    table = control(window, "Costs")
    assert table.rows[9][2:] == ("∞", "for ever")


def test_a_trial_is_acted_out_and_then_counted(launch):
    window = launch("disc", "Unbias")
    set_seed(window, "5")
    control(window, "+1").click()
    view, trial = control(window, "Trials").view, simulate_von_neumann("disc", 2, seed=5).latest[0]
    assert (view.figure.toss.values, view.figure.progress < 1) == (trial.rolls, True)
    assert control(window, "Finding").text() == "No trials yet."
    wait_for_finding(window, "of 1 trial accepted")
    assert view.figure.counts == ((0, 1) if trial.result is None else (1, 0))
    assert list(control(window, "In").view.figure.x.names.values()) == ["T", "H"]


def test_changing_the_method_or_the_bias_and_coming_back_keeps_the_run(launch):
    window = launch("d6", "Unbias")
    click(window, "Bent coin")
    click(window, "+100")
    counts = window.tab.series.input_counts
    pick(control(window, "Method"), "Quick")
    click(window, "+10")
    pick(control(window, "Method"), "Von Neumann")
    assert (window.tab.series.trials, window.tab.series.input_counts) == (100, counts)
    press(control(window, "Bias"), Key.Key_Left, Key.Key_Left)
    assert window.workbench.die.weights == (3, 7)
    click(window, "Undo")
    window.close()
    assert launch().tab.series.input_counts == counts


def test_the_slider_bends_the_example_and_not_the_users_die(launch):
    window = launch("d20", "Unbias")
    press(control(window, "Bias"), Key.Key_End)
    assert (window.tab.series.die.weights, window.workbench.die) == ((1, 19), get_die("d20"))


def test_why_it_works_uses_the_current_die_where_it_can(launch):
    window = launch(get_die("disc").with_weights("1,4"), "Unbias")
    open_tab(window, "Why it works")
    view = control(window, "Every possible trial").view
    assert [view.figure.working(pair) for pair in view.figure.pairs if pair.result] == [
        "4/5 × 1/5 = 4/25",
        "1/5 × 4/5 = 4/25",
    ]
    press(control(window, "Bias"), Key.Key_Left)
    assert [row[1] for row in view.figure.table()[1:]] == ["9/16", "3/16", "3/16", "1/16"]
    click(window, "Three sides")
    assert [row[3] for row in view.figure.table()[1:] if row[4] == "accepted"] == ["1/36"] * 6


def test_why_it_works_opens_on_each_new_die_that_it_can_show(launch):
    window = launch("d20", "Unbias")
    open_tab(window, "Why it works")
    assert "This coin is an example" in control(window, "Aside").text()
    click(window, "Weighted d3")
    assert control(window, "Every possible trial").view.figure.die == window.workbench.die
    click(window, "A coin")
    assert control(window, "Every possible trial").view.figure.die.sides == 2
    click(window, "Weighted d6")
    assert "All 720 accepted trials" in control(window, "Finding").text()
    rows = control(window, "Accepted trials").view.figure.table()[1:]
    assert [row[-2:] for row in rows] == [("2/117649", result) for result in range(1, 7)]
    click(window, "Three sides")
    assert "This d3 is an example" in control(window, "Aside").text()
    click(window, "This die")
    assert control(window, "Accepted trials").view.figure.die == window.workbench.die


def test_the_cost_table(launch):
    window = launch(get_die("d2").with_weights("4,1"), "Unbias")
    open_tab(window, "What it costs")
    table = control(window, "Costs")
    pick(control(window, "Rolling speed"), "10¹² trials a second")
    cells = list(map(list, table.rows))
    assert cells[8][1:] == ["nearly all", "1.072 × 10⁴⁴", "2.5 × 10¹² ages of the universe"]
    assert cells[9][:3] == ["Weighted d2", "68% (17/25)", "6.25"]
    chart = control(window, "Rolls per result").view.figure
    assert (chart.layers[0].x.max(), "d100: 1.1 × 10⁴⁴ rolls" in chart.layers[-1].texts[0]) == (20, True)
    rows = [row[:4] for row in chart.table()]
    assert ("Fair d6", 6, "319/324", "1944/5") in rows
    assert "639999985150744579/640000000000000000" in {row[2] for row in rows}


def test_the_race_gives_every_method_the_same_rolls(launch):
    window = launch("d6", "Unbias")
    pick(control(window, "Method"), "Race all three")
    set_seed(window, "3")
    type_into(control(window, "More"), "2000")
    expected = race_methods(get_die("d6"), 2000, seed=3)
    assert control(window, "Finding").text() == expected.finding
    rows = control(window, "The same rolls, three ways, newest group first").view.figure.table()[1:]
    assert [(row[1], sum(row[2:5])) for row in rows] == [(2000, 2000)] * 3
    open_tab(window, "What it costs")
    assert control(window, "Costs").rows[7][:3] == ("Fair d20", "861,996,082", "4.41")
    assert [row[0] for row in control(window, "Costs").rows].count("Fair d6") == 1


def test_a_short_run_gives_its_cost_so_far_and_a_coin_is_tossed(launch):
    window = launch("disc", "Unbias")
    set_seed(window, "5")
    click(window, "+10")
    tosses = roll("disc", 20, seed=5).rolls.tolist()
    accepted = sum(first != second for first, second in zip(tosses[::2], tosses[1::2], strict=True))
    wait_for_finding(window, f"{accepted} of 10 trials accepted: so far, {20 / accepted:.3g} tosses for")
    pick(control(window, "Method"), "Race all three")
    click(window, "+10")
    assert "roll" not in control(window, "Finding").text() + control(window, "Aside").text()


def test_the_race_gets_the_whole_height_in_present(launch):
    window = launch("d6", "Unbias")
    pick(control(window, "Method"), "Race all three")
    shortcut(window, "F11")
    assert (
        control(window, "The same rolls, three ways, newest group first").height()
        > 0.85 * window.tab.stage.height()
    )


def test_other_methods_leave_the_example_and_take_any_range(launch):
    window = launch("d20", "Unbias")
    pick(control(window, "Method"), "Thrifty")
    assert window.tab.series.die == get_die("d20")
    type_into(control(window, "Results"), "7")
    assert len(window.tab.series.lanes[0].counts) == 7


def test_a_sticky_die_is_shown_to_break_the_methods(launch):
    window = launch("d3", "Unbias")
    pick(control(window, "Method"), "Race all three")
    assert notices(window) == ""
    click(window, "Options")
    type_into(control(window, "Repeats its last roll"), "60")
    wait_for_jobs(window)
    assert "Quick's results are not fair" in notices(window)
    assert "Thrifty's results are not fair" in notices(window)


def test_at_the_table(launch, home):
    window = launch("d6", "Unbias")
    open_tab(window, "Real dice")
    pad = control(window, "Type a roll")
    assert pad.hasFocus()
    QTest.keyClicks(pad, "3166")
    assert control(window, "Result").text() == "Roll again"
    assert not any("12 orders" in text for text in texts(window))
    click(window, "Why it is fair")
    assert "12 orders" in control(window, "Account").text()
    QTest.keyClicks(pad, "9")
    assert "cannot show “9”" in notices(window)
    QTest.keyClicks(pad, "5")
    shortcut(pad, "Ctrl+Z")
    click(window, "Rolled 2")
    (result,) = fair_results([3, 1, 6, 6, 2], 6, 20, "quick")
    assert control(window, "Result").text() == str(result)
    assert len(control(window, "Steps").rows) == 5
    assert window.workbench.die == get_die("d6")
    window.close()
    assert [file.name for file in home.glob("[!.]*")] == ["settings.json"]


def test_a_real_coin_is_typed_as_heads_and_tails(launch):
    window = launch("disc", "Unbias")
    open_tab(window, "Real dice")
    QTest.keyClicks(control(window, "Type a roll"), "hHt")
    click(window, "Rolled T")
    click(window, "Why it is fair")
    assert [row[1] for row in control(window, "Steps").rows] == ["H", "H", "T", "T"]
    assert "The rolls H, H, T and T" in control(window, "Account").text()


def test_128_bits_at_the_table(launch):
    window = launch("d6", "Unbias")
    open_tab(window, "Real dice")
    type_into(control(window, "I want"), "lots")
    assert "no range of results" in notices(window)
    type_into(control(window, "I want"), "128 bits")
    assert "about 57 rolls" in control(window, "Finding").text()
    rolls = roll("d6", 80, seed=1).rolls.tolist()
    QTest.keyClicks(control(window, "Type a roll"), "".join(map(str, rolls)))
    click(window, "Copy results")
    assert [int(QGuiApplication.clipboard().text())] == fair_results(rolls, 6, 2**128, "quick")


def test_at_the_table_a_pattern_gives_no_result(launch):
    window = launch("d6", "Unbias")
    open_tab(window, "Real dice")
    type_into(control(window, "I want"), "128 bits")
    rolls = [1, 2, 3, 4, 5, 6] * 15
    QTest.keyClicks(control(window, "Type a roll"), "".join(map(str, rolls)))
    assert control(window, "Result").text() == "No result"
    assert "fail the checks of order" in control(window, "Finding").text()
    assert not control(window, "Copy results").isEnabled()
    click(window, "Use them anyway")
    click(window, "Copy results")
    assert [int(QGuiApplication.clipboard().text())] == fair_results(rolls, 6, 2**128, "quick", anyway=True)
    click(window, "Start again")
    QTest.keyClicks(control(window, "Type a roll"), "".join(map(str, rolls)))
    assert control(window, "Result").text() == "No result"


def test_the_card_is_saved_with_its_cost(launch, tmp_path):
    window = launch("d6", "Unbias")
    open_tab(window, "Real dice")

    def save(dialog):
        with naming_file(tmp_path / "card.pdf"):
            click(dialog, "Save")

    with answering(save):
        click(window, "Card to print")
    with pypdfium2.PdfDocument(tmp_path / "card.pdf") as document:
        text = document[0].get_textpage().get_text_range()
        assert document[0].get_size() == pytest.approx((842, 595), abs=1)
    assert "discard all 5" in text
    assert "5.4 with a d6" in text


def test_recorded_rolls(launch, qtbot):
    book, die = Logbook(), get_die("d6")
    book.create(die.named("Tallied"), Record(die, tally=(9,) * 6))
    book.create(die.named("Sorted"), Record(die, sorted([1, 2, 3, 4, 5, 6] * 40)))
    window = launch("d6", "Unbias")
    open_tab(window, "Real dice")
    open_tab(window, "Recorded rolls")
    qtbot.waitUntil(lambda: "sorted by value" in notices(window))
    assert control(window, "Finding").text() == "There are no results."
    assert not control(window, "Fair results").toPlainText()
    assert not control(window, "Copy results").isEnabled()
    click(window, "Use them anyway")
    qtbot.waitUntil(lambda: "may not be fair" in notices(window))
    assert control(window, "Fair results").toPlainText()
    pick(control(window, "Rolls"), "Tallied")
    qtbot.waitUntil(lambda: "not in what order" in notices(window))
    pick(control(window, "Rolls"), "Sorted")
    qtbot.waitUntil(lambda: "order that they fell" in notices(window))

    def use(dialog):
        qtbot.waitUntil(control(dialog, "Use").isEnabled)
        click(dialog, "Use")

    QGuiApplication.clipboard().setText("3 1 6 6 2 5 4 1 2")
    with answering(use):
        click(window, "Paste")
    qtbot.waitUntil(control(window, "Copy results").isEnabled)
    click(window, "Copy results")
    expected = fair_results([3, 1, 6, 6, 2, 5, 4, 1, 2], 6, 20)
    assert list(map(int, QGuiApplication.clipboard().text().split())) == expected
