import csv
from fractions import Fraction as F

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QLineEdit

from dicelab import get_die, roll
from dicelab.gui.tabs.roller.weights import BAR, WEIGHT
from tests.gui.user import (
    Key,
    answering,
    choose_die,
    click,
    click_at,
    control,
    drag,
    export,
    naming_file,
    notices,
    pick,
    press,
    set_seed,
    shortcut,
    texts,
    type_into,
)


@pytest.fixture
def window(launch):
    window = launch("d6", "Roller")
    pick(control(window, "Bias"), "Type weights")
    return window


def cell(window, value, column):
    table = control(window, "Weights")
    return table.viewport(), table.visualRect(table.model().index(value - 1, column)).center()


def type_weight(window, value, text):
    click_at(*cell(window, value, WEIGHT))
    (editor,) = (e for e in control(window, "Weights").findChildren(QLineEdit) if e.isVisible())
    type_into(editor, text)


def test_it_opens_on_an_example(window):
    assert window.tab.series.n == 300
    assert control(window, "Aside").text().startswith("This is an example")
    click(window, "+10")
    assert window.tab.series.n == 10


def test_dragging_a_bar_is_one_undo_step_and_starts_a_new_run(window):
    bars, middle = cell(window, 6, BAR)
    drag(bars, middle, middle + QPoint(200, 0))
    assert window.workbench.die.weights == (1, 1, 1, 1, 1, 2)
    assert (window.tab.series.n, window.tab.series.die) == (0, window.workbench.die)
    assert "Cube · weighted by hand" in texts(window)
    click(window, "Undo")
    assert window.workbench.die == get_die("d6")
    click(window, "Redo")
    assert window.workbench.die.weights[5] == 2


def test_typing_nudging_and_pasting_weights(window):
    type_weight(window, 2, "1/3")
    assert window.workbench.die.weights[1] == F(1, 3)
    table = control(window, "Weights")
    press(table, Key.Key_Right, Key.Key_Right)
    assert window.workbench.die.weights[2] == F(6, 5)
    QGuiApplication.clipboard().setText("1\r\n2\r\n3\r\n4\r\n5\r\n0,5\r\n")
    shortcut(table, "Ctrl+V")
    assert window.workbench.die.weights == (1, 2, 3, 4, 5, F(1, 2))


@pytest.mark.parametrize(
    ("typed", "cause"), [("-1", "negative"), ("nan", "not a number"), ("1e99", "out of range")]
)
def test_a_bad_weight_is_explained_and_loses_nothing(window, typed, cause):
    type_weight(window, 1, typed)
    assert cause in notices(window)
    assert (window.workbench.die, window.tab.series.n) == (get_die("d6"), 300)


def test_presets(window):
    bias = control(window, "Bias")
    pick(bias, "Random small flaw")
    first = window.workbench.die
    pick(bias, "Random small flaw")
    assert not first.is_fair
    assert window.workbench.die.weights != first.weights
    pick(bias, "Fair")
    assert window.workbench.die == get_die("d6")
    pick(bias, "Kerrich's coin")
    assert window.workbench.die.weights == (4933, 5067)
    assert any("measured over 10,000 rolls" in text for text in texts(window))


def test_a_seed_gives_the_same_rolls_at_any_speed(window, qtbot):
    set_seed(window, str(2**64 - 1))
    click(window, "+1")
    assert window.tab.series.n == 1
    click(window, "Play")
    qtbot.waitUntil(lambda: window.tab.series.n > 1)
    press(control(window, "Speed"), Key.Key_End)
    qtbot.waitUntil(lambda: window.tab.series.n > 200_000)
    click(window, "Pause")
    paused = window.tab.series.n
    type_into(control(window, "More"), "1e6")
    qtbot.waitUntil(lambda: window.tab.series.n == paused + 10**6)
    expected = roll(get_die("d6"), paused + 10**6, seed=2**64 - 1)
    assert window.tab.series.counts == expected.counts
    assert control(window, "Latest rolls").texts[:3] == [str(value) for (value,) in expected.latest[:-4:-1]]
    click(window, "Reset")
    assert (window.tab.series.n, window.tab.series.seed) == (0, 2**64 - 1)


def test_a_long_run_can_be_cancelled(window, qtbot):
    type_into(control(window, "More"), "1e12")
    qtbot.waitUntil(lambda: window.tab.series.n > 300)
    click(window, "Cancel")
    stopped = window.tab.series.n
    qtbot.wait(80)
    assert window.tab.series.n == stopped == sum(window.tab.series.counts)


def test_changing_the_die_while_running_runs_the_new_one(window, qtbot):
    press(control(window, "Speed"), Key.Key_End)
    click(window, "Play")
    choose_die(window, "d120")
    qtbot.waitUntil(lambda: window.tab.series.n > 1000)
    assert len(window.tab.series.counts) == 120


@pytest.mark.parametrize(("name", "typed"), [("Seed", "-3"), ("Seed", "lucky"), ("More", "1e13")])
def test_bad_numbers_are_explained(window, name, typed):
    click(window, "Options")
    type_into(control(window, name), typed)
    assert "must be" in notices(window)
    assert window.tab.series.n == 300


def test_sums_and_shares(window):
    type_into(control(window, "Dice"), "3")
    click(window, "+1,000")
    chart = control(window, "Histogram").view
    assert list(chart.figure.x.names.values()) == [str(total) for total in range(3, 19)]
    assert chart.figure.layers[0].y.sum() == 1000
    click(window, "Shares")
    assert chart.figure.layers[0].y.sum() == pytest.approx(1)


def test_the_export_ignores_the_windows_size_and_theme(window, tmp_path):
    export(
        window,
        "Histogram",
        tmp_path / "first.png",
        Unit="pixels",
        Width="1200",
        Height="800",
        Resolution="150",
    )
    window.set_theme("dark")
    window.resize(1900, 1000)
    export(window, "Histogram", tmp_path / "second")
    first = QImage(str(tmp_path / "first.png"))
    assert (first.width(), first.height(), round(first.dotsPerMeterY() * 0.0254)) == (1200, 800, 150)
    assert QImage(str(tmp_path / "second.png")) == first


def test_counts_as_csv_and_the_chart_on_the_clipboard(window, tmp_path):
    export(window, "Histogram", tmp_path / "counts", Format="CSV table of the numbers")
    with (tmp_path / "counts.csv").open(newline="") as file:
        assert tuple(int(row["count"]) for row in csv.DictReader(file)) == window.tab.series.counts
    click(window, "Copy Histogram")
    assert QGuiApplication.clipboard().image().width() == 2100


def test_a_name_with_a_dot_still_gets_its_ending(window, tmp_path):
    export(window, "Histogram", tmp_path / "run-1.5", Format="SVG drawing")
    assert (tmp_path / "run-1.5.svg").read_text().startswith("<?xml")


def test_a_failed_export_keeps_the_dialog_open(window, tmp_path, monkeypatch):
    def full_disk(_descriptor):
        raise OSError(28, "No space left on device")

    def save(dialog):
        with naming_file(tmp_path / "chart.png"):
            click(dialog, "Save")
        assert "no space left" in notices(dialog)
        click(dialog, "Cancel")

    monkeypatch.setattr("dicelab.store.files._sync", full_disk)
    with answering(save):
        click(window, "Export Histogram")


def test_enter_and_tab_go_on_to_the_next_weight(window):
    type_weight(window, 1, "7")
    for digit, finish in ((Key.Key_3, Key.Key_Tab), (Key.Key_4, Key.Key_Return)):
        press(window.focusWidget(), digit)
        press(window.focusWidget(), finish)
    assert window.workbench.die.weights == (7, 3, 4, 1, 1, 1)


def test_saving_takes_a_weight_that_is_still_being_typed(window, tmp_path):
    click_at(*cell(window, 1, WEIGHT))
    press(window.focusWidget(), Key.Key_9)
    with naming_file(tmp_path / "die.json"):
        shortcut(window, "Ctrl+S")
    assert get_die(tmp_path / "die.json").weights[0] == 9


def test_renaming_keeps_the_run(window):
    type_into(control(window, "Name"), "Lucky")
    assert window.tab.series.n == 300
    assert control(window, "Histogram").view.figure.title.startswith("Lucky")


def test_a_real_dies_name_does_not_stick_to_other_weights(window):
    pick(control(window, "Bias"), "Wolf's white die")
    pick(control(window, "Bias"), "Fair")
    assert window.workbench.die == get_die("d6")
