"""The Roller's tray, its two charts, many groups, the mystery die, and runs that are kept."""

from fractions import Fraction
from itertools import count
from types import SimpleNamespace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolTip

from dicelab import get_die, roll, roll_groups
from dicelab.fairness.run_words import describe_run
from dicelab.gui.tabs.roller.weights import BAR
from dicelab.shapes.bias import Mystery
from dicelab.shapes.loading import own_spans
from tests.gui.user import (
    Key,
    choose_die,
    click,
    click_at,
    control,
    dismiss_message,
    menu_action,
    naming_file,
    open_tab,
    pick,
    press,
    set_seed,
    shortcut,
    texts,
    type_into,
    wait_for_finding,
    wait_for_jobs,
    wait_until,
)

LOADED = get_die("d6").with_weights("1,1,1,1,1,2")


@pytest.fixture
def window(launch):
    window = launch("d6", "Roller")
    click(window, "Weighted d6")
    set_seed(window, "7")
    return window


def view(window, name):
    return control(window, name).view


def finding(window):
    return control(window, "Finding").text()


def test_a_roll_is_made_at_once_and_joins_its_bar_when_the_die_lands(window):
    tray, first, second = view(window, "Tray"), *roll(LOADED, 2, seed=7).rolls.tolist()
    control(window, "+1").click()
    assert (window.tab.series.n, tray.figure.toss.values, tray.figure.progress) == (1, (first,), 0)
    assert view(window, "Histogram").figure.layers[0].y.sum() == 0
    control(window, "+1").click()
    assert (window.tab.series.n, view(window, "Histogram").figure.layers[0].y.sum()) == (2, 1)
    wait_until(lambda: tray.figure.progress == 1)
    assert (tray.figure.result, view(window, "Histogram").figure.layers[0].y.sum()) == (str(second), 2)


def test_the_tray_steps_aside_at_speed_and_can_be_turned_off(window):
    type_into(control(window, "Dice"), "10")
    press(control(window, "Speed"), Key.Key_End)
    click(window, "Play")
    wait_until(lambda: window.tab.series.n > 1000)
    assert (view(window, "Tray").figure.result, view(window, "Tray").figure.progress) == ("", 1)
    click(window, "Pause")
    last, tray = window.tab.series.latest[-1], control(window, "Tray")
    assert (tray.view.figure.toss.values, tray.view.figure.result) == (last, str(sum(last)))
    click(window, "Show the dice")
    click(window, "+1")
    assert not tray.isVisible()
    assert view(window, "Histogram").figure.layers[0].y.sum() == window.tab.series.n


def test_space_rolls_wherever_the_mouse_has_been_but_presses_what_was_tabbed_to(window):
    click(window, "Shares")
    shortcut(window.focusWidget(), "Space")
    control(window, "Dice").setFocus()
    shortcut(control(window, "Dice"), "Space")
    assert window.tab.series.n == 2
    control(window, "+1").setFocus()
    press(control(window, "+1"), Key.Key_Tab)
    shortcut(control(window, "+10"), "Space")
    assert window.tab.series.n == 12


def test_the_sentence_describes_the_chart(window):
    click(window, "+1,000")
    counts = roll(LOADED, 1000, seed=7).counts
    assert finding(window) == f"6 came up {counts[5]} times in 1,000. A fair die would give about 167."
    assert control(window, "Aside").text() == (
        "These rolls are simulated. From them alone, you could tell that the die is biased."
    )
    histogram = view(window, "Histogram")
    click_at(histogram, histogram.pixel_of(1, 50))
    assert finding(window).startswith(f"2 came up {counts[1]} times")
    assert view(window, "Long run").figure.layers[0].y[-1] == counts[1] / 1000
    press(histogram, Key.Key_Right)
    assert finding(window).startswith("3 came up")
    click(window, "Mean")
    assert finding(window).endswith("A fair die would give about 3.5.")
    type_into(control(window, "Dice"), "2")
    click(window, "Share")
    click(window, "+1,000")
    sums = roll(LOADED, 1000, seed=7, dice=2).counts
    assert finding(window) == (
        f"The sum 3 came up {sums[1]} times in 1,000 throws of 2 dice. Fair dice would give about 56."
    )


def test_hovering_tells_a_bars_numbers(window):
    click(window, "+1,000")
    histogram, sixes = view(window, "Histogram"), roll(LOADED, 1000, seed=7).counts[5]
    QTest.mouseMove(window.windowHandle(), histogram.mapTo(window, histogram.pixel_of(5, 50)))
    assert f"6: {sixes} of 1,000 ({sixes / 10:g}%). Expected: 167 if fair, 286 with this" in QToolTip.text()
    QToolTip.hideText()
    wait_until(lambda: not QToolTip.isVisible())


def test_one_click_loads_each_ready_die(window):
    click(window, "Bent coin")
    click(window, "+100")
    assert list(view(window, "Histogram").figure.x.names.values()) == ["T", "H"]
    assert set(control(window, "Latest rolls").texts) == {"T", "H"}
    assert finding(window).endswith("in 100. A fair coin would give about 50.")
    pick(control(window, "Bias"), "Fair")
    assert window.workbench.die == get_die("disc")
    pick(control(window, "Change die"), "Shaved d20")
    assert own_spans(window.workbench.die) == [19, *[20] * 9]


def test_many_groups(window):
    open_tab(window, "Many groups")
    wait_for_finding(window, "30 groups made 60 rolls each. 6 came up from")
    expected, dots = roll_groups(LOADED, 30, 60, seed=1).counts, view(window, "Groups")
    assert finding(window).endswith(
        f"{expected[:, 5].min()} to {expected[:, 5].max()} times. A fair die would usually give 5 to 16."
    )
    placed = dots.figure.layers[0]
    assert placed.x.tolist() == expected[:, 5].tolist()
    click_at(dots, dots.pixel_of(placed.x[11], placed.y[11]))
    assert "Group 12" in texts(window)
    assert view(window, "One group").figure.layers[0].y.tolist() == expected[11].tolist()
    pick(control(window, "Plotted"), "mean")
    assert dots.figure.x.label == "Mean"
    click(window, "Roll again")
    wait_for_jobs(window)
    assert window.tab.page.groups.counts.tolist() != expected.tolist()
    click(window, "Undo")
    wait_for_jobs(window)
    assert window.tab.page.groups.counts.tolist() == expected.tolist()


def hide(monkeypatch, value, strength):
    games = ((secret, Mystery.hidden_in(secret, get_die("d6"), Fraction(2))) for secret in count())
    secret = next(
        secret for secret, game in games if game.odd_values == ({value: strength} if strength != 1 else {})
    )
    monkeypatch.setattr("dicelab.gui.tabs.roller.subject.secrets", SimpleNamespace(randbits=lambda _: secret))


def all_that_shows(window):
    charts = [view(window, name).shown for name in ("Histogram", "Long run")]
    words = [(chart.title, chart.legend, chart.caption, chart.describe(1)) for chart in charts]
    return str([words, texts(window), control(window, "Name").text(), view(window, "Tray").shown.caption])


@pytest.mark.parametrize(("guess", "verdict"), [("Too many of", "Right!"), ("Too few of", "Not quite.")])
def test_the_mystery_die_keeps_its_secret(launch, monkeypatch, guess, verdict):
    hide(monkeypatch, 2, 2)
    window = launch("d6", "Roller")
    click(window, "+10")
    earlier_seed = window.tab.series.seed
    click(window, "Mystery die")
    assert (window.tab.series.n, window.tab.series.seed != earlier_seed) == (0, True)
    # The heavy value is singled out only once the rolls themselves show it.
    window.workbench.roll_wanted.emit(2)
    assert control(window, "Aside").text().startswith("6 ")
    window.workbench.roll_wanted.emit(998)
    assert (finding(window), control(window, "Aside").text()[:9]) == ("Is this die fair?", "2 came up")
    assert control(window, "Name").text() == "Mystery d6"
    for clue in ("With its bias", "weights 1", "this die,", "with this die", "biased", "· fair"):
        assert clue not in all_that_shows(window)
    assert {row[3] for row in view(window, "Histogram").shown.table()[1:]} == {""}
    open_tab(window, "Unbias")
    assert "Cube · fair" not in texts(window)
    open_tab(window, "Roller")
    pick(control(window, "Guess"), guess)
    pick(control(window, "Of the value"), "2")
    pick(control(window, "Level"), "Hard")
    click(window, "Undo")
    assert (control(window, "Level").currentText(), window.tab.series.n) == ("Easy", 1000)
    click(window, "Reveal")
    assert finding(window) == f"{verdict} It was biased: 2 was twice as likely as each other face."
    assert control(window, "Aside").text().startswith("2 came up")
    assert "weights 1 : 2 : 1" in all_that_shows(window)
    click(window, "End game")
    assert (window.tab.series.die, window.tab.series.n) == (get_die("d6"), 10)
    assert control(window, "Name").text() == "d6"


def test_a_fair_mystery_die_does_not_inherit_the_fair_dies_rolls(launch, monkeypatch):
    hide(monkeypatch, 1, 1)
    window = launch("d6", "Roller")
    click(window, "+100")
    click(window, "Mystery die")
    assert (window.tab.series.die.is_fair, window.tab.series.n) == (True, 0)


def test_the_keyboard_does_not_stray_into_the_dies_name(window):
    click(window, "+10")
    open_tab(window, "Many groups")
    assert window.focusWidget().accessibleName() == "Roller pages"


def test_undo_brings_a_run_back(window):
    click(window, "+1,000")
    counts, table = window.tab.series.counts, control(window, "Weights")
    click_at(table.viewport(), table.visualRect(table.model().index(0, BAR)).center())
    assert window.tab.series.n == 0
    click(window, "Undo")
    assert window.tab.series.counts == counts
    click(window, "Reset")
    click(window, "+10")
    click(window, "Undo")
    assert window.tab.series.counts == counts
    click(window, "Redo")
    assert window.tab.series.n == 10


def test_runs_and_settings_return_after_a_restart(window, launch):
    type_into(control(window, "More"), "3,000,000")
    wait_for_jobs(window)
    type_into(control(window, "Dice"), "2")
    click(window, "+100")
    click(window, "Shares")
    window.close()
    window = launch()
    assert window.tab.series.counts == roll(LOADED, 100, seed=7, dice=2).counts
    assert control(window, "Shares").isChecked()
    type_into(control(window, "Dice"), "1")
    click(window, "+1")
    wait_for_jobs(window)
    assert window.tab.series.counts == roll(LOADED, 3_000_001, seed=7).counts


def test_a_lesson_is_saved_and_opened_and_undo_takes_that_back(window, tmp_path):
    click(window, "+100")
    saved = window.tab.series.counts
    menu_action(window, "Add this as a step")
    with naming_file(tmp_path / "lesson.json"):
        menu_action(window, "Save lesson…")
    assert "lesson.json" in control(window, "Saved").text()
    click(window, "+10")
    choose_die(window, "d8")
    click(window, "+1,000")
    open_tab(window, "Unbias")
    with naming_file(tmp_path / "lesson.json"):
        menu_action(window, "Open lesson…")
    assert (window.workbench.die.name, window.tab.series.counts) == ("Weighted d6", saved)
    click(window, "Undo")
    open_tab(window, "Roller")
    assert (window.tab.series.die, window.tab.series.n) == (get_die("d8").made(size=15), 1000)
    click(window, "Weighted d6")
    assert window.tab.series.n == 110


def test_a_file_that_is_no_lesson_changes_nothing(window, tmp_path):
    (tmp_path / "other.json").write_text('{"format": "dicelab-die", "version": 1}')
    with naming_file(tmp_path / "other.json"):
        menu_action(window, "Open lesson…")
    assert "not a dicelab lesson file" in dismiss_message(window)
    assert window.workbench.die.name == "Weighted d6"


def test_a_clicker_rolls_only_while_presenting(window):
    QTest.keyClick(control(window, "+1"), Qt.Key.Key_PageDown)
    shortcut(window, "F11")
    shortcut(window, "PgDown")
    assert window.tab.series.n == 1


def test_a_value_that_never_came_up_is_told_with_the_number_of_rolls():
    never_six = LOADED.with_weights("1,1,1,1,1,0")
    assert describe_run(roll(never_six, 100, seed=7), 6).startswith("6 has not come up in 100 rolls.")
