"""The bound on every check, and the likely shares."""

import numpy as np
import pytest
from scipy.stats import dirichlet_multinomial

import dicelab
from dicelab.fairness import evidence
from tests.fairness.watching import rolls_until, running_counts

FAIR = np.full(20, 0.05)


def worst_check(chances):
    return max(abs(sum(chances[at:]) - (1 - at / len(chances))) for at in range(len(chances)))


@pytest.mark.parametrize(
    "chances", [[0.7, 0.3], [0.2, 0.16, 0.16, 0.16, 0.16, 0.16], [0.045] * 10 + [0.055] * 10]
)
def test_the_bound_holds_whenever_one_looks(chances):
    counts = running_counts(chances, 1500, 50, 200)
    bounds = evidence.play_bound(counts, np.full(len(chances), 1 / len(chances)))
    assert (bounds < worst_check(chances)).any(axis=1).mean() <= 0.05
    assert np.median(bounds[:, -1]) < worst_check(chances) + 0.05


def test_the_bound_is_the_furthest_end_of_any_checks_interval():
    judged = dicelab.judge([30, 12, 25, 18, 9, 26])
    checks = [dicelab.table_effects(judged, target)[1] for target in range(2, 7)]
    ends = [abs(end - check.fair) for check in checks for end in (check.low, check.high)]
    assert judged.play_bound == pytest.approx(max(ends))


def test_a_fair_d20_comes_within_ten_points_in_400_rolls():
    bounds = evidence.play_bound(running_counts(FAIR, 700, 10, 150), FAIR)
    assert np.median(rolls_until(bounds <= 0.1, 10)) <= 400


def test_likely_shares_against_scipys_dirichlet_multinomial():
    counts = np.array([30, 12, 25, 18])
    weights = np.array(
        [w * dirichlet_multinomial.pmf(counts, [s] * 4, 85) for s, w in evidence._SHARE_PRIORS]
    )
    means = np.array([(counts + s) / (85 + 4 * s) for s, _ in evidence._SHARE_PRIORS])
    assert dicelab.judge(counts).likely_shares == pytest.approx(weights @ means / weights.sum())


def test_a_measured_die_leaves_the_noise_out_and_keeps_a_real_bias():
    chooser, alarms = np.random.default_rng(1), 0
    for seed in range(60):
        die = dicelab.Record("d20", tally=chooser.multinomial(200, FAIR)).measured_die
        alarms += dicelab.judge(dicelab.roll(die, 1000, seed=seed).counts).shows_bias
    assert alarms <= 2
    loaded = dicelab.Record("d6", tally=[1000] * 5 + [3000]).measured_die
    assert (float(loaded.probabilities[5]), loaded.measured_rolls) == (pytest.approx(3 / 8, abs=0.002), 8000)
    assert min(dicelab.Record("d2", tally=[10**12, 0]).measured_die.probabilities) > 0


def test_among_many_dice_it_takes_more_to_call_one_biased():
    odd = dicelab.Record("d6", tally=[100] * 5 + [155])
    assert odd.judged().verdict == "biased"
    judged = odd.judged(among=40)
    assert (judged.verdict, judged.culprits) == ("undecided", [])
    assert "among 40 dice that can be chance" in judged.finding
