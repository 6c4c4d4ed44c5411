"""A second die in the Roller: in the tray, in the charts, in many groups and beside a real class."""

import numpy as np
import pytest

from dicelab import Logbook, Record, get_die, roll, roll_groups
from dicelab.figures.charts.layers import Scale
from tests.gui.user import (
    Key,
    choose_die,
    click,
    click_at,
    control,
    notices,
    open_tab,
    pick,
    press,
    set_seed,
    texts,
    type_into,
    wait_for_finding,
    wait_for_jobs,
    wait_until,
)

LOADED = get_die("d6").with_weights("1,1,1,1,1,2")
COMPARE = "Compare with a fair die"


@pytest.fixture
def window(launch):
    window = launch("d6", "Roller")
    click(window, "Weighted d6")
    set_seed(window, "7")
    return window


def figure(window, name):
    return control(window, name).view.shown


def test_one_click_sets_a_fair_die_beside_the_run_and_undo_takes_it_away(window):
    click(window, "+100")
    click(window, COMPARE)
    click(window, "+1,000")
    run = roll(LOADED, 1100, seed=7, vs="d6")
    first, second = figure(window, "Histogram").layers[:2]
    assert (tuple(first.y), tuple(second.y)) == (roll(LOADED, 1100, seed=7).counts, run.versus.counts)
    assert control(window, "Finding").text() == (
        f"In 1,100 rolls each, 6 came up {run.counts[5]} times with Weighted d6 "
        f"and {run.versus.counts[5]} times with Fair d6."
    )
    assert figure(window, "Tray").in_words == f"Weighted d6: {run.rolls[-1]}, Fair d6: {run.versus.rolls[-1]}"
    lines = {one.label: one.y[-1] for one in figure(window, "Long run").layers[:4]}
    assert lines == {"Weighted d6": run.counts[5] / 1100, "Fair d6": run.versus.counts[5] / 1100}
    click(window, "Undo")
    assert (window.tab.series.versus, window.tab.series.counts) == (None, run.counts)


def test_a_typed_die_comes_back_at_the_next_start(window, launch):
    choose_die(window, "d12")
    click(window, COMPARE)
    type_into(control(window, "Compare with"), "2d6")
    click(window, "+100")
    said = control(window, "Finding").text()
    assert f"7 came up {window.tab.series.counts[6]} times with Fair d12 and" in said
    window.close()
    assert control(launch(), "Finding").text() == said


def test_the_second_die_can_be_more_of_the_same_or_a_ready_one_but_not_nonsense(window):
    click(window, COMPARE)
    pick(control(window, "Compare with"), "More of the same")
    assert (window.tab.series.versus.dice, window.tab.series.versus.die.weights) == (2, LOADED.weights)
    type_into(control(window, "Second dice"), "3")
    assert window.tab.series.versus.dice == 3
    pick(control(window, "Compare with"), "Bent coin")
    click(window, "+10")
    histogram = control(window, "Histogram").view
    assert list(histogram.figure.x.names.values()) == [*"123456TH"]
    click_at(histogram, histogram.pixel_of(6, 1))
    assert "Bent coin gave T in" in control(window, "Finding").text()
    type_into(control(window, "Compare with"), "200d6")
    assert "number of dice" in notices(window)
    assert window.tab.series.versus.die.name == "Bent coin"


def test_rolls_wait_for_the_odds_of_the_second_die(window):
    click(window, COMPARE)
    type_into(control(window, "Compare with"), "prism:sides=3,length=0.9")
    assert window.tab.series.versus.die.is_estimate
    control(window, "+100").click()
    assert window.tab.series.n == 0
    wait_until(lambda: window.tab.series.n == 100)
    assert window.tab.series.versus.die.measured_rolls > 0
    assert window.tab.series.counts == roll(LOADED, 100, seed=7).counts


@pytest.mark.parametrize("is_a_game", [False, True])
def test_two_dice_keep_the_answer_hidden(window, is_a_game):
    click(window, COMPARE)
    if is_a_game:
        click(window, "Mystery die")
    window.workbench.hide_answer()
    click(window, "+1,000")
    charts = [figure(window, name) for name in ("Histogram", "Long run")]
    words = [(one.title, one.caption, one.legend, one.table()[0], one.describe(1)) for one in charts]
    shown = str([words, texts(window), figure(window, "Tray").in_words])
    assert "d6 A" in shown
    for clue in ("Loaded", "Fair d6", "its bias", "weights 1", "true "):
        assert clue not in shown


def test_the_long_run_is_linear_until_there_are_thousands_of_rolls(window):
    click(window, "+1,000")
    chart, sixes = figure(window, "Long run"), (roll(LOADED, 1000, seed=7).rolls == 6).cumsum()
    line = chart.layers[0]
    assert (chart.x.scale, np.diff(line.x).max()) == (Scale.COUNT, 3)
    assert line.y.tolist() == (sixes[line.x.astype(int) - 1] / line.x).tolist()
    type_into(control(window, "More"), "9000")
    assert figure(window, "Long run").x.scale is Scale.LOG


def test_many_groups_has_both_dice_on_one_axis(window):
    click(window, COMPARE)
    open_tab(window, "Many groups")
    wait_for_finding(window, "In 30 groups of 60 rolls, the count of 6 averaged")
    groups, dots = roll_groups(LOADED, 30, 60, seed=1, vs="d6"), control(window, "Groups").view
    first, second = dots.figure.layers[:2]
    assert [first.x.tolist(), second.x.tolist()] == [one.counts[:, 5].tolist() for one in groups.each]
    assert second.y.max() < first.y.min()
    click_at(dots, dots.pixel_of(second.x[11], second.y[11]))
    assert "Group 12" in texts(window)
    assert figure(window, "One group").layers[1].y.tolist() == groups.versus.counts[11].tolist()


def test_a_real_class_is_shown_by_name_against_a_fair_die(window):
    open_tab(window, "Many groups")
    wait_for_jobs(window)
    pick(control(window, "Real rolls"), "Real dice from Test")
    assert "Test has no real rolls" in notices(window)
    open_tab(window, "Rolls")
    book = Logbook()
    for name, tally in {"Red": (2, 2, 2, 2, 2, 10), "Blue": (30,) * 6}.items():
        book.add(book.create(get_die("d6").named(name)), Record("d6", tally=tally))
    book.add_values("Red", [1, 2, 3, 4, 5] * 4)
    open_tab(window, "Many groups")
    wait_for_finding(window, "Red: 6 came up 10 times in 40 rolls. A fair die would usually give 2 to 12.")
    dots = control(window, "Groups").view
    assert list(dots.figure.y.names.values()) == ["Blue", "Red"]
    assert dots.figure.table()[1:] == [
        ("Red", 40, 1 / 4, 2 / 40, 12 / 40),
        ("Blue", 180, 1 / 6, 21 / 180, 40 / 180),
    ]
    assert (notices(window), "mean 18.2%" in control(window, "Aside").text()) == ("", True)
    click_at(dots, dots.pixel_of(1 / 6, 0.5))
    wait_for_finding(window, "Blue: 6 came up 30 times in 180 rolls")
    pick(control(window, "Real rolls"), "Batches of Red")
    wait_for_finding(window, "Batch 1: 6 came up 10 times in 20 rolls")
    assert "1 group fell outside" in control(window, "Aside").text()


def test_a_hidden_run_follows_what_stands_out(launch):
    window = launch(get_die("d6").with_weights("1,1,9,1,1,1"), "Roller")
    set_seed(window, "7")
    window.workbench.hide_answer()
    click(window, "+100")
    assert control(window, "Aside").text().startswith("3 came up")
    assert control(window, "Histogram").view.marked == 2


def test_the_grid_of_outcomes_has_the_areas_of_the_chances(window):
    open_tab(window, "Sum of two")
    assert "7 is commonest: 6 of the 36 outcomes give it, with 16.3%" in control(window, "Finding").text()
    press(control(window, "Chance of each sum").view, *[Key.Key_Right] * 5)
    grid = figure(window, "Every outcome")
    assert (np.outer(grid.down.shares, grid.across.shares) * grid.shadings).sum() == pytest.approx(4 / 49)


def test_bias_says_that_a_prisms_odds_come_from_its_shape(window):
    pick(control(window, "Bias"), "Shave it")
    pick(control(window, "Bias"), "Type weights")
    choose_die(window, "prism:sides=5")
    bias = control(window, "Bias")
    assert (bias.currentIndex(), bias.placeholderText()) == (-1, "From its shape")
    pick(bias, "Type weights")
    assert control(window, "Weights").is_editable


def test_a_click_on_a_hint_opens_the_list_and_typing_goes_on(window):
    click(window, COMPARE)
    chooser = control(window, "Compare with")
    click_at(chooser.lineEdit(), chooser.lineEdit().rect().center())
    assert chooser.view().isVisible()
    press(chooser.view(), Key.Key_D)
    press(chooser, Key.Key_9, Key.Key_Return)
    assert (chooser.view().isVisible(), window.tab.series.versus.die.sides) == (False, 9)
