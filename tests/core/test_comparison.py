"""Two dice that are thrown together: their rolls, their shared outcomes, their groups and their sentences."""

import statistics
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.stats import binom

from dicelab import DiceError, Logbook, Record, get_die, roll, roll_groups
from dicelab.core.comparison import (
    Lane,
    followed_in,
    lanes_of,
    most_shifted_value,
    standing_out,
    values_to_follow,
)
from dicelab.core.rolling import Roller
from dicelab.fairness.record import whole_class
from dicelab.fairness.run_words import describe_comparison, describe_gap, describe_ways, usual_gap
from dicelab.shapes.bias import ready_dice
from dicelab.shapes.dice import compared_names, fair_twin
from dicelab.store.settings import SecondDie

LOADED = get_die("d6").with_weights("1,1,1,1,1,2")


def sentence(run, value):
    return describe_comparison(run, compared_names(run), value)


@given(st.integers(0, 2**64 - 1), st.integers(1, 3), st.integers(1, 3), st.lists(st.integers(0, 40)))
def test_each_die_rolls_what_its_own_seed_gives_however_the_throws_are_batched(seed, dice, vs_dice, batches):
    roller = Roller(LOADED, seed, dice, (get_die("d8"), vs_dice))
    for batch in batches:
        roller.advance(batch)
    run = roller.snapshot()
    for one, alone in (
        (run, roll(LOADED, run.n, seed, dice)),
        (run.versus, roll("d8", run.n, run.versus.seed, vs_dice)),
    ):
        assert (one.n, one.counts, one.latest) == (sum(batches), alone.counts, alone.latest)


def test_the_second_die_is_independent_of_the_first_and_of_the_runs_with_seeds_nearby():
    p_values = []
    for seed in range(40):
        second = roll("d6", 3000, seed, vs="d6").versus.rolls
        for other in (roll("d6", 3000, seed + step).rolls for step in (0, 1)):
            for lag in (0, 1):
                pairs = stats.contingency.crosstab(np.roll(other, lag), second).count
                p_values.append(stats.chi2_contingency(pairs).pvalue)
    assert stats.kstest(p_values, "uniform").pvalue > 0.01


@pytest.mark.parametrize(
    ("first", "dice", "second", "vs_dice", "marks"),
    [
        ("d4", 1, "d3", 2, ("1", "2", "3", "4", "5", "6")),
        ("d2", 2, "d4", 1, ("1", "2", "3", "4")),
        ("disc", 1, "d3", 1, ("T", "H", "1", "2", "3")),
        ("disc", 1, "disc", 2, ("0 H", "1 H", "2 H")),
        ("disc", 3, "disc", 1, ("0 H", "1 H", "2 H", "3 H")),
    ],
)
def test_only_outcomes_that_are_the_same_share_a_place(first, dice, second, vs_dice, marks):
    assert values_to_follow(roll(first, 1, dice=dice, vs=second, vs_dice=vs_dice))[1] == marks


def test_the_sentence_compares_unlike_dice():
    run = roll("d12", 1000, 3, vs="d6", vs_dice=2)
    own, sums = run.rolls.tolist(), run.versus.rolls.sum(axis=1).tolist()
    assert most_shifted_value(run) == 7
    assert sentence(run, 7) == (
        f"In 1,000 throws each, 7 came up {own.count(7)} times with Fair d12 "
        f"and {sums.count(7)} times with Fair 2d6."
    )
    assert sentence(run, 1).endswith(
        f"1 came up {own.count(1)} times with Fair d12. Fair 2d6 cannot give it."
    )
    assert sentence(run, None).endswith(f"{statistics.mean(sums):.3g} against {statistics.mean(own):.3g}.")
    assert "is 6.5 for Fair d12 and 7 for Fair 2d6" in describe_gap(run, compared_names(run), None)


def test_a_coins_heads_are_not_a_dies_twos():
    run = roll("disc", 100, 3, vs=LOADED)
    assert sentence(run, 2) == (
        f"In 100 throws each, Coin gave H in {run.counts[1]}% of them, "
        f"and Weighted d6 gave 6 in {run.versus.counts[5]}% of them."
    )


def test_like_dice_are_told_apart_and_a_secret_is_kept():
    run = roll("d6", 100, 3, vs="d6")
    assert compared_names(run) == ["Fair d6 A", "Fair d6 B"]
    assert describe_gap(run, compared_names(run), 6).endswith("of 6 is 16.7% for both, so any gap is luck.")
    secret = roll(ready_dice()["Weighted d6"], 100, 3, vs="d6").kept_secret()
    assert compared_names(secret) == ["d6 A", "d6 B"]
    assert "%" not in describe_gap(secret, compared_names(secret), 6)


@pytest.mark.parametrize(("throws", "chance"), [(10, 0.5), (60, 1 / 6), (1000, 1 / 6), (500, 0.01)])
def test_luck_stays_within_the_usual_gap_about_19_times_in_20(throws, chance):
    one = stats.binom.pmf(np.arange(throws + 1), throws, chance)
    is_within = np.abs(np.arange(-throws, throws + 1)) <= usual_gap(throws, chance)
    assert 0.945 <= np.convolve(one, one[::-1])[is_within].sum() < 0.99


def test_groups_of_both_dice_have_their_mean_and_spread():
    groups = roll_groups(LOADED, 12, 50, seed=5, vs="d6")
    assert groups.counts.tolist() == roll_groups(LOADED, 12, 50, seed=5).counts.tolist()
    for lane, run in zip(lanes_of(groups, "AB", 6), groups.pooled.each, strict=True):
        sixes = (run.rolls.reshape(12, 50) == 6).sum(axis=1).tolist()
        assert lane.amounts.tolist() == sixes
        assert (lane.mean, lane.spread) == pytest.approx((statistics.mean(sixes), statistics.pstdev(sixes)))


def test_real_groups_of_unequal_size_are_neither_scaled_nor_left_out():
    tallies = [(1, 0, 0, 0, 1, 3), (10,) * 6, (100,) * 6]
    real = whole_class(LOADED, [Record("d6", tally=one) for one in tallies] + [Record("d8", [1, 2])])
    lane = Lane("Real", real.groups, followed_in(real.groups.pooled, 6)[0])
    assert lane.amounts.tolist() == [3 / 5, 1 / 6, 1 / 6]
    assert lane.mean == pytest.approx(113 / 665)
    assert lane.usual_totals.tolist() == [list(binom.interval(0.95, n, 1 / 6)) for n in (5, 60, 600)]
    assert lane.furthest == 0


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("versus", [None, (get_die("d6"), 1)])
def test_what_stands_out_is_found_and_does_not_flicker(seed, versus):
    roller, held = Roller(get_die("d6").with_weights("1,1,3,1,1,1"), seed, versus=versus), [6]
    for _ in range(300):
        roller.advance(1)
        held.append(standing_out(roller.snapshot().kept_secret(), held[-1]))
    assert held[-1] == 3
    assert np.count_nonzero(np.diff(held)) <= 4


def test_a_logs_batches_hold_every_roll_as_corrected():
    book = Logbook()
    log = book.add_values(book.create(get_die("d4").named("Red")), [1, 1, 2])
    for value in (3, 4):
        log = book.add_values(log, value)
    log = book.correct(book.add(log, Record("d4", tally=(5, 0, 0, 1))), position=0, value=None)
    assert [one.counts for one in log.batches()] == [(1, 1, 0, 0), (0, 0, 1, 1), (5, 0, 0, 1)]


def test_the_ways_to_a_sum_are_counted_and_weighed():
    assert describe_ways(roll("d6", 0, dice=2), "2d6", 7) == (
        "With 2d6, 7 is commonest: 6 of the 36 outcomes give it, which is 16.7%."
    )
    weights = dict(enumerate((1, 1, 1, 1, 1, 5), start=1))
    area = Fraction(sum(weights[a] * weights[b] for a, b in product(weights, repeat=2) if a + b == 7), 100)
    assert describe_ways(roll(LOADED.with_weights(weights.values()), 0, dice=2), "them", 7) == (
        f"With them, 6 of the 36 outcomes give 7, with {100 * area}% of the area."
    )


@pytest.mark.parametrize(
    "die", [LOADED, get_die("prism:sides=5"), *ready_dice().values()], ids=lambda d: d.name
)
def test_a_fair_twin_is_fair_by_its_shape_too(die):
    twin = fair_twin(die)
    assert (twin.marks, twin.load, twin.is_fair) == (die.marks, None, True)
    assert not twin.has_own_weights
    assert not twin.as_rolled.has_body_odds


def test_a_number_of_second_dice_needs_a_second_die():
    with pytest.raises(DiceError, match="needs vs"):
        roll("d6", 10, vs_dice=2)


@pytest.mark.parametrize("text", ["{", "[]", "[" * 100_000], ids=len)
def test_a_damaged_second_die_is_refused(text):
    with pytest.raises(DiceError, match="second die is damaged"):
        SecondDie(text)
