"""The verdict's error rates and costs. Each peer is the figure to match or beat."""

import numpy as np
from scipy.stats import chi2

import dicelab
from dicelab.fairness.evidence import play_bound
from tests.benchmarks.measure import Result, race
from tests.fairness.watching import is_cleared, one_face, rolls_until, running_counts, shows_bias, tilted

DICE, AT_ONCE = 4000, 100


def waits(chances, rolls, step, happens, dice=DICE):
    runs = (running_counts(chances, rolls, step, AT_ONCE, seed) for seed in range(dice // AT_ONCE))
    return np.concatenate([rolls_until(happens(counts), step) for counts in runs])


def fails_chi_square(counts):
    rolls = counts.sum(axis=-1)
    return ((counts**2).sum(axis=-1) * 6 / rolls - rolls > chi2.isf(0.05, 5)) & (rolls >= 30)


def play_bounds():
    fair = one_face(20, 0.05)
    for points, target in ((10, 380), (5, 1550)):
        rolls = waits(
            fair, target * 12 // 10, 5, lambda c, p=points: play_bound(c, fair) <= p / 100, dice=1000
        )
        yield Result(
            f"Median rolls to bring a fair d20 within {points} points",
            np.median(rolls),
            target,
            "rolls",
            within=1,
        )
    leaning = np.array([0.045] * 10 + [0.055] * 10)
    wrong = waits(leaning, 10_000, 50, lambda counts: play_bound(counts, fair) < 0.05, dice=1000)
    name = "d20 with a check 5 points off given a lower bound within 10,000 rolls"
    yield Result(name, 100 * np.isfinite(wrong).mean(), 5, "%", within=1)


def run():
    def percent(*watching):
        return 100 * np.isfinite(waits(*watching)).mean()

    fair = one_face(6, 1 / 6)
    alarms = percent(fair, 1000, 1, shows_bias)
    yield Result("Fair d6 called biased within 1,000 rolls", alarms, 3, "%", within=1)
    yield Result(
        "The same, against χ² watched from roll 30",
        alarms,
        percent(fair, 1000, 1, fails_chi_square),
        "%",
        within=1,
    )
    yield Result(
        "Fair d20 called biased within 50,000 rolls",
        percent(one_face(20, 0.05), 50_000, 250, shows_bias),
        5,
        "%",
        within=1,
    )
    cleared = percent(one_face(6, 1.101 / 6), 100_000, 200, lambda counts: is_cleared(counts, 0.1))
    yield Result("d6 with a face 10.1% off called fair within 100,000 rolls", cleared, 5, "%", within=1)
    for name, chances, target, happens in (
        ("a d6 with one face at 0.2", one_face(6, 0.2), 1870, shows_bias),
        ("a d20 with one face at 0.1", one_face(20, 0.1), 470, shows_bias),
        ("a d20 with a mean of 9", tilted(20, 9), 180, shows_bias),
        ("a d20 with a mean of 9.5", tilted(20, 9.5), 380, shows_bias),
        ("a fair d6, within 25%", fair, 1570, lambda counts: is_cleared(counts, 0.25)),
    ):
        median = np.median(waits(chances, target // 10 * 12, 5, happens))
        yield Result(f"Median rolls to a verdict on {name}", median, target, "rolls", within=1)
    yield from play_bounds()
    counts = np.random.default_rng(1).multinomial(1000, [0.05] * 20)
    (time,) = race(lambda: dicelab.judge(counts).verdict, rounds=101)
    yield Result("The verdict on a d20, against a millisecond", time, 1, "ms", within=1.5)
