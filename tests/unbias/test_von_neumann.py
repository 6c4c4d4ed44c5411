import itertools
import math
from collections import Counter
from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from dicelab import cost_table, get_die, roll, simulate_von_neumann, von_neumann_cost
from dicelab.core.sampling import Sampler
from dicelab.core.text import approximate
from dicelab.unbias.cost import FULL_SPEED, SPEEDS, Speed, outlook
from dicelab.unbias.von_neumann import Trial, VonNeumann, every_trial

weight_lists = st.lists(st.integers(0, 9), min_size=2, max_size=5).filter(any)


def weighted(weights):
    return get_die(f"d{len(weights)}").with_weights(weights)


def test_known_discard_shares():
    assert [str(cost.discard) for cost in cost_table([weighted([4, 1])]) if cost.sides < 100] == [
        *("1/2", "7/9", "29/32", "319/324", "130757/131072", "1561933/1562500", "35829883/35831808"),
        *("639999985150744579/640000000000000000", "17/25"),
    ]


def test_the_d100():
    cost = von_neumann_cost(get_die("d100"))
    assert approximate(cost.accept) == "9.33 × 10⁻⁴³"
    assert cost.wait_text(SPEEDS[-1]) == "2.5 × 10¹² ages of the universe"


@given(weight_lists)
def test_by_enumeration_every_result_is_equally_likely(weights):
    die = weighted(weights)
    chances = Counter()
    for rolls in itertools.product(die.values, repeat=die.sides):
        chances[Trial(1, die.sides, rolls).result] += math.prod(map(die.probability_of, rolls))
    cost = von_neumann_cost(die)
    assert chances.pop(None) == cost.discard
    assert chances == dict.fromkeys(die.values, cost.accept / die.sides)


@given(weight_lists, st.lists(st.integers(0, 400), max_size=6))
def test_the_simulation_against_a_plain_loop(weights, sizes):
    die, method = weighted(weights), VonNeumann(weighted(weights), seed=7)
    for size in sizes:
        method.advance(size)
    series = method.snapshot()
    rolls = [index + 1 for index in Sampler(die.probabilities, 7).take(sum(sizes)).tolist()]
    groups = [tuple(rolls[start : start + die.sides]) for start in range(0, len(rolls), die.sides)]
    results = [group[0] for group in groups if len(set(group)) == die.sides]
    assert series.counts == tuple(map(results.count, die.values))
    assert (series.accepted, series.trials) == (len(results), len(rolls) // die.sides)
    assert [trial.rolls for trial in series.latest[-1:]] == groups[-1:]
    assert all(trial.rolls == groups[trial.number - 1] for trial in series.latest + series.latest_accepted)
    assert [trial.result for trial in series.latest_accepted] == results[-60:]
    assert series.input_counts == roll(die, len(rolls), seed=7).counts


def test_a_long_run_is_flat_and_accepts_the_exact_share():
    series = simulate_von_neumann(weighted([5, 2, 1]), 3_000_000, seed=1)
    assert stats.chisquare(series.counts).pvalue > 0.01
    assert stats.binomtest(series.accepted, series.trials, 6 * 10 / 8**3).pvalue > 0.01


def test_the_largest_die():
    series = simulate_von_neumann(get_die("d240"), 240_007, seed=1)
    assert (series.accepted, series.discarded, len(series.latest[-1].rolls)) == (0, 1000, 7)


def test_a_trial_counts_every_repeat_with_the_commonest_first():
    assert list(Trial(1, 6, (1, 1, 4, 3, 3, 3)).repeats.items()) == [(3, 3), (1, 2)]


def test_the_table_of_every_trial():
    table = every_trial(weighted([3, 2, 1]))
    assert (len(table), sum(chance for _, chance in table)) == (27, 1)
    assert [chance for trial, chance in table if trial.result] == [F(1, 36)] * 6


@pytest.mark.parametrize(
    ("weights", "speed", "words"),
    [
        ([1, 0, 1], FULL_SPEED, "2 has weight 0"),
        ([1] * 100, FULL_SPEED, "No result will come in a lifetime"),
        ([1] * 20, Speed.of_rolls(1), "27 years"),
    ],
)
def test_hopeless_dice_are_called_so(weights, speed, words):
    assert words in outlook(weighted(weights), speed)
    assert outlook(weighted([4, 1]), speed) == ""
