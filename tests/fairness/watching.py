"""Many simulated dice, each judged again and again as its rolls come in."""

import numpy as np
from scipy.optimize import brentq
from scipy.special import softmax

from dicelab.fairness import evidence


def one_face(sides, chance):
    return np.array([chance] + [(1 - chance) / (sides - 1)] * (sides - 1))


def tilted(sides, mean):
    values = np.arange(1, sides + 1)
    return softmax(brentq(lambda tilt: softmax(tilt * values) @ values - mean, -1, 1) * values)


def running_counts(chances, rolls, step, dice, seed=0):
    """(dice, looks, sides)"""
    return (
        np.random.default_rng(seed)
        .multinomial(step, chances, (dice, rolls // step))
        .cumsum(axis=1)
        .astype(float)
    )


def shows_bias(counts):
    return (
        evidence.against_the_die(counts, np.full(counts.shape[-1], 1 / counts.shape[-1]))
        >= evidence.THRESHOLD
    )


def is_cleared(counts, tolerance):
    """Both edges of the band are ruled out for every face."""
    rolls, share = counts.sum(axis=-1, keepdims=True), np.asarray(1 / counts.shape[-1])
    floor = evidence.least_likelihood(counts, rolls, share)
    edges = [
        evidence.log_likelihood(counts, rolls, share * (1 + way * tolerance)) <= floor for way in (1, -1)
    ]
    return (edges[0] & edges[1] & (np.abs(counts / rolls / share - 1) < tolerance)).all(axis=-1)


def rolls_until(happened, step):
    return np.where(happened.any(axis=1), (happened.argmax(axis=1) + 1) * step, np.inf)
