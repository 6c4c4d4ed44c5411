"""The pictures of unbiasing are measured, pixel by pixel, against their numbers."""

import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from dicelab import get_die, race_methods, simulate_von_neumann
from dicelab.figures import trials
from dicelab.figures.die.tray import Toss, Tray
from dicelab.figures.palette import LIGHT
from dicelab.figures.trials import LEAVING, Lanes, TrialShares, reasons
from dicelab.shapes.bias import SHAVED_D20, ready_dice
from dicelab.unbias.von_neumann import Trial

pytestmark = pytest.mark.usefixtures("qapp")

COIN, D6 = get_die("disc").with_weights("1,4"), get_die("d6").with_weights("1,1,1,1,1,2")
ZOOM = 3


@pytest.fixture
def chips(monkeypatch):
    """Collects the rows of chips, and leaves them and all words unpainted, so that only the areas remain."""
    rows = []
    monkeypatch.setattr(trials, "paint_chips", lambda _painter, _row, row, *_: rows.append(list(row)))
    monkeypatch.setattr(trials, "write", lambda *_, **__: None)
    monkeypatch.setattr(trials, "pen", lambda *_, **__: QColor("transparent"))
    return rows


def painted_shares(figure, strips=1):
    """The share of blue among the blue and the grey, in each strip from the top."""
    image = QImage(600 * ZOOM, 360 * ZOOM, QImage.Format.Format_RGB32)
    image.fill(QColor("black"))
    with QPainter(image) as painter:
        painter.scale(ZOOM, ZOOM)
        figure.paint(painter, QRectF(0, 0, 600, 360), replace(LIGHT, accent="#0000ff", line="#ff0000"))
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(strips, -1, 4).sum(axis=1, dtype=float)
    return (pixels[:, 0] / (pixels[:, 0] + pixels[:, 2])).tolist()


@pytest.mark.usefixtures("chips")
@pytest.mark.parametrize("die", [COIN, D6], ids=["coin", "d6"])
@pytest.mark.parametrize("count", [1, 10, 101, 1000, 30_000])
def test_the_blue_area_is_the_share_accepted(die, count):
    series = simulate_von_neumann(die, count * die.sides, seed=2)
    shares = painted_shares(TrialShares(series, shows_dice=False))
    assert shares == pytest.approx([series.accepted / count], rel=0.02)


@pytest.mark.usefixtures("chips")
@pytest.mark.parametrize("accepted", [0, 54_000, 12_240_000, 320_000_000, 10**9])
def test_the_blue_area_is_true_at_a_billion_trials(accepted):
    series = replace(simulate_von_neumann(D6, 600, seed=2), accepted=accepted, discarded=10**9 - accepted)
    assert painted_shares(TrialShares(series, shows_dice=False)) == pytest.approx([accepted / 1e9], rel=0.05)


@pytest.mark.usefixtures("chips")
@pytest.mark.parametrize("die", [COIN, D6], ids=["coin", "d6"])
@pytest.mark.parametrize("rolls", [60, 6000])
def test_each_methods_blue_area_is_the_share_of_rolls_used(die, rolls):
    series = race_methods(die, rolls, seed=2)
    expected = [lane.used / (lane.used + lane.discarded) for lane in series.lanes]
    assert painted_shares(Lanes(series), strips=3) == pytest.approx(expected, rel=0.02)


def test_the_newest_trial_and_result_come_first(chips):
    series = simulate_von_neumann(COIN, 60, seed=2)
    painted_shares(TrialShares(series, shows_dice=False))
    *tiles, results = ([text for text, _ in row] for row in chips)
    assert tiles[:9] == [list(map(COIN.mark_of, trial.rolls)) for trial in series.latest[:-10:-1]]
    assert results == [COIN.mark_of(trial.result) for trial in reversed(series.latest_accepted)]


@pytest.mark.parametrize("rolls", [63, 6003])
def test_each_lane_starts_with_its_newest_rolls(rolls):
    series = race_methods(D6, rolls, seed=2)
    *grouped, pooled = (
        [[int(text) for text, _ in tile.chips if text.isdigit()] for tile in Lanes(series).tiles(lane)][:5]
        for lane in series.lanes
    )
    for tiles in grouped:
        in_order = [roll for tile in reversed(tiles) for roll in tile]
        assert len(in_order) > 10
        assert tuple(in_order) == series.tape[-len(in_order) :]
    assert pooled == [list(reversed(series.tape))]


@given(st.lists(st.integers(1, 6), min_size=6, max_size=6).filter(lambda rolls: len(set(rolls)) < 6))
def test_every_reason_for_a_discard_is_true(rolls):
    words = {"twice": 2, "three": 3, "four": 4, "five": 5, "six": 6}
    repeats = {value: rolls.count(value) for value in rolls if rolls.count(value) > 1}
    wordings = reasons(Trial(1, 6, tuple(rolls)), D6)
    assert "came" in wordings[0]
    for reason in wordings:
        claim = {
            int(value): words[re.search("|".join(words), clause)[0]]
            for clause in re.findall(r"\d.*?(?:twice|times)", reason)
            for value in re.findall(r"\d", clause)
        }
        named = set(map(int, re.findall(r"\d", reason)))
        assert (
            claim == repeats or (reason.endswith(" repeat") and named == set(repeats)) or reason == "Repeats"
        )


@pytest.mark.parametrize("count", range(1, 9))
def test_an_acted_trial_is_counted_only_at_the_end(count):
    before, after = (simulate_von_neumann("disc", 2 * n, seed=3) for n in (count - 1, count))
    for series, progress in ((before, LEAVING), (after, 1)):
        figure = TrialShares(after, progress)
        assert figure.counts == (series.accepted, series.discarded)
        assert figure.toss.values == after.latest[-1].rolls


def test_a_hidden_die_does_not_show_its_shave():
    die = ready_dice()[SHAVED_D20].with_weights([1] * 19 + [2])
    trials = TrialShares(simulate_von_neumann(die, 20, seed=1))
    for figure in (trials, Tray(Toss(die, (20,)))):
        assert figure.toss.die.shape != get_die("d20").shape == figure.without_answer().toss.die.shape
