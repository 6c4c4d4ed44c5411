from itertools import permutations

import numpy as np
import pytest
from scipy import stats

from dicelab import Record
from dicelab.fairness.order import check_order
from dicelab.fairness.record import with_further_rolls

GENERATOR = np.random.default_rng(5)
PLAIN = GENERATOR.integers(0, 6, 3000)


def sticky(rolls):
    return rolls[np.maximum.accumulate(np.arange(len(rolls)) * (GENERATOR.random(len(rolls)) > 0.1))]


@pytest.mark.parametrize(
    ("rolls", "check", "words"),
    [
        (sticky(PLAIN), "Repeats", "repeats the last too often"),
        (PLAIN[np.diff(PLAIN, prepend=9) != 0], "Repeats", "too seldom"),
        (GENERATOR.choice([0, 1, 2, 2, 3, 4, 5], 3000).cumsum() % 6, "Pairs", "depends on the one before"),
        (
            np.concatenate([PLAIN[:1500], GENERATOR.choice([0, 1, 2, 2, 3, 3, 4, 5], 1500)]),
            "Drift",
            "shares change",
        ),
        (
            np.concatenate([PLAIN[:1500], GENERATOR.choice([0, 1, 2, 3, 4, 5, 5], 1500)]),
            "Trend",
            "values rise",
        ),
    ],
)
def test_each_fault_is_found(rolls, check, words):
    report = check_order(rolls.astype(np.uint8))
    assert {c.name: c.p_value for c in report.checks}[check] < 0.001
    assert words in report.objection


@pytest.mark.thorough(every=4)
@pytest.mark.parametrize(("sides", "rolls"), [(2, 200), (6, 40), (20, 1000), (100, 100)])
def test_independent_rolls_of_a_biased_die_seldom_trip_any_check(sides, rolls):
    weights = np.arange(1, sides + 1)
    runs = np.random.default_rng(0).choice(sides, (1000, rolls), p=weights / weights.sum()).astype(np.uint8)
    assert 0.02 < np.mean(["suspicious" in check_order(run).finding for run in runs]) < 0.065


@pytest.mark.parametrize("counts", [(3, 3, 3), (2, 2, 2, 2), (1, 1, 1, 1, 1, 2)])
def test_the_chance_of_being_sorted_is_the_share_of_all_orders(counts):
    rolls = np.repeat(np.arange(len(counts)), counts)
    orders = set(permutations(rolls.tolist()))
    failing = [order for order in orders if check_order(np.array(order)).alarm]
    assert len(failing) == (2 if len(orders) > 2000 else 0)
    for order in failing:
        assert check_order(np.array(order)).checks[0].p_value == pytest.approx(2 / len(orders))


def test_sorted_rolls_fail_but_can_be_judged_as_a_tally():
    report = check_order(np.array([0] * 591 + [1] * 9))
    assert (report.alarm, report.objection) == ("they are sorted by value", "")


def test_where_there_is_nothing_to_check():
    assert "at least 30 rolls" in check_order(np.zeros(0, np.uint8)).finding
    assert "no order to check" in check_order(np.ones(500, np.uint8)).finding


@pytest.mark.parametrize("sides", [2, 16, 20, 256, 1000])
def test_correlation_and_trend_are_those_of_the_rolls_one_by_one(sides):
    rolls = np.random.default_rng(sides).integers(0, sides, 2500).astype(np.int16)
    # A little dependence and drift keep the p-values below their cap of 1.
    rolls[1::12], rolls[-60:] = rolls[:-1:12], sides - 1
    scores, checks = stats.zscore(rolls.astype(float)), check_order(rolls).checks
    expected = {
        "Correlation": (scores[1:] @ scores[:-1] + 1) / np.sqrt(len(rolls)),
        "Trend": scores @ np.linspace(-1, 1, len(rolls)) / np.sqrt(len(rolls) / 3),
    }
    for name, z in expected.items():
        (found,) = (check.p_value for check in checks if check.name == name)
        assert found == pytest.approx(min(len(checks) * 2 * stats.norm.sf(abs(z)), 1), rel=1e-6, abs=0)


@pytest.mark.parametrize("seed", range(5))
def test_a_record_that_grows_is_checked_like_one_made_at_once(seed):
    generator = np.random.default_rng(seed)
    rolls = generator.integers(0, 6, 1500).astype(np.uint8)
    rolls[: 20 * seed].sort()
    grown = Record("d6", tally=[3, 0, 0, 0, 0, 1])
    for piece in np.split(rolls, np.cumsum(generator.choice([0, 1, 1, 2, 7, 150], 60))):
        grown = with_further_rolls(grown, piece)
        so_far = rolls[: len(grown.positions)]
        assert grown.counts == tuple(np.bincount(so_far, minlength=6) + grown.tally)
        assert not len(so_far) or grown.order() == check_order(so_far)
