"""E-values against a fair die, and confidence sequences for its faces.

Each is the likelihood of the rolls under a fixed mixture of biased dice, over that under the die in
question. If that die is the true one, the ratio ever reaches 20 with probability at most 1/20 (Ville's
inequality), whenever one looks. All results are natural logarithms, and all depend on the counts alone.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from dicelab.core.statistics import Floats

_ERROR_RATE = 0.05
THRESHOLD = -math.log(_ERROR_RATE)

# Each prior is a strength and its weight. With strength s, a face is typically off by 1/√s of its share.
_ALL_FACES_PRIORS = np.array([(2, 0.02), (12, 0.05), (60, 0.12), (300, 0.04), (3000, 0.008), (10**5, 0.002)])
_ONE_FACE_PRIORS = np.array([(0.5, 0.04), (2, 0.22), (16, 0.34), (150, 0.008), (5000, 0.002)])
# A tilt of t moves the mean by about t standard deviations. Each is tried downwards and upwards.
_TILTS = np.array([(0.08, 0.008), (0.17, 0.032), (0.28, 0.027), (0.5, 0.008)])
_TILT_WEIGHTS = np.tile(_TILTS[:, 1], 2)
_INTERVAL_PRIORS = np.array([(1, 0.08), (20, 0.12), (250, 0.6), (2500, 0.2)])
_SHARE_PRIORS = np.array(
    [(0.3, 0.01), (2, 0.02), (8, 0.07), (30, 0.2), (100, 0.25), (400, 0.2), (3000, 0.1), (10**5, 0.15)]
)
_MOST_WITHOUT_SCIPY = 20_000


def _log_gamma(values: Floats) -> Floats:
    """Return log Γ, for few values without scipy, whose import would double a short command's time."""
    if values.size <= _MOST_WITHOUT_SCIPY:
        return np.array(list(map(math.lgamma, values.ravel().tolist()))).reshape(values.shape)
    from scipy.special import gammaln

    return np.asarray(gammaln(values))


def _log_rising(start: Floats, steps: Floats) -> Floats:
    return _log_gamma(start + steps[..., None]) - _log_gamma(start)


def _mix(log_values: Floats, weights: Floats) -> Floats:
    """Return the logarithm of a weighted sum along the last axis."""
    return np.asarray(np.logaddexp.reduce(log_values + np.log(weights), axis=-1))


def log_likelihood(hits: Floats, rolls: Floats, chance: ArrayLike) -> Floats:
    """Return the log-likelihood of one particular order of hits and misses."""
    inside = np.clip(chance, 1e-300, 1 - 1e-16)
    return np.asarray(hits * np.log(inside) + (rolls - hits) * np.log1p(-inside))


def _beta_mixture(hits: Floats, rolls: Floats, share: Floats, priors: Floats) -> Floats:
    strengths = priors[:, 0] / np.minimum(share, 1 - share)[..., None]
    on = strengths * share[..., None]
    each = _log_rising(on, hits) + _log_rising(strengths - on, rolls - hits) - _log_rising(strengths, rolls)
    return _mix(each, priors[:, 1] / priors[:, 1].sum())


def against_each_face(counts: Floats, shares: Floats) -> Floats:
    """Return the evidence that each face does not have its share, for counts (..., k)."""
    rolls = counts.sum(axis=-1, keepdims=True)
    return _beta_mixture(counts, rolls, shares, _ONE_FACE_PRIORS) - log_likelihood(counts, rolls, shares)


def _dirichlet(counts: Floats, shares: Floats, strengths: Floats) -> Floats:
    """Return the likelihood of the counts under a prior of each strength, (..., strengths)."""
    each_face = _log_rising(shares[:, None] * strengths, counts).sum(axis=-2)
    return np.asarray(each_face - _log_rising(strengths, np.asarray(counts.sum(axis=-1))))


def likely_shares(counts: Floats, shares: Floats) -> Floats:
    """Return each face's posterior mean. The counts decide how far they are believed."""
    strengths = _SHARE_PRIORS[:, 0] * len(shares)
    support = _dirichlet(counts, shares, strengths)
    weights = _SHARE_PRIORS[:, 1] * np.exp(support - _mix(support, _SHARE_PRIORS[:, 1]))
    weights /= weights.sum()
    totals = counts.sum() + strengths
    means = (counts[:, None] + shares[:, None] * strengths) / totals
    return np.asarray(means @ weights)


def _log_tilts(shares: Floats) -> Floats:
    """Return the logarithm of the factor by which each tilt changes each face's share, (k, tilts).

    Tilts go by rank, so that one huge value does not take all of the lean.
    """
    ranks = shares.cumsum() - shares / 2 - 0.5
    leans = np.outer(ranks / math.sqrt(shares @ ranks**2), np.concatenate([-_TILTS[:, 0], _TILTS[:, 0]]))
    return np.asarray(leans - _mix(leans.T, shares))


def tilted_shares(counts: Floats, shares: Floats) -> Floats:
    """Return the shares of a die that rolls low or high all along, as far as the counts suggest."""
    tilts = _log_tilts(shares)
    support = counts @ tilts
    return np.asarray(shares * (np.exp(tilts) @ np.exp(support - np.logaddexp.reduce(support))))


def of_a_tilt(counts: Floats, shares: Floats) -> Floats:
    """Return the part of the evidence that comes from dice that roll low or high all along."""
    return _mix(counts @ _log_tilts(shares), _TILT_WEIGHTS)


def of_one_face(counts: Floats, shares: Floats) -> Floats:
    """Return the part of the evidence that comes from dice with one face off."""
    weights = np.full(len(shares), _ONE_FACE_PRIORS[:, 1].sum() / len(shares))
    return _mix(against_each_face(counts, shares), weights)


def against_the_die(counts: Floats, shares: Floats) -> Floats:
    """Return the evidence of any bias, for counts (..., k): all faces off a little, one a lot, or a tilt."""
    dirichlet = _dirichlet(counts, shares, _ALL_FACES_PRIORS[:, 0] * len(shares))
    all_faces = _mix(dirichlet, _ALL_FACES_PRIORS[:, 1]) - counts @ np.log(shares)
    return np.asarray(
        np.logaddexp.reduce([all_faces, of_one_face(counts, shares), of_a_tilt(counts, shares)])
    )


def least_likelihood(hits: Floats, rolls: Floats, share: Floats) -> Floats:
    """Return the `log_likelihood` at which a chance is ruled out."""
    return _beta_mixture(hits, rolls, share, _INTERVAL_PRIORS) - THRESHOLD


def chance_intervals(hits: Floats, rolls: Floats, share: Floats, among: int = 1) -> Floats:
    """Return the lowest and the highest chance not ruled out, (2, ...).

    `share` is what a fair die would give. They are wide enough for `among` such intervals to hold at once.
    """
    floor = least_likelihood(hits, rolls, share) - math.log(among)
    hits, misses = np.broadcast_arrays(hits, rolls - hits)
    # The upper limit is the lower one of the misses. In log-odds, Newton's method cannot go astray.
    ones, zeros = np.maximum(np.stack([hits, misses]), 1e-9), np.stack([misses, hits])
    odds = np.log(ones / (zeros + 1)) - np.sqrt(8 / ones + 8 / (zeros + 1)) * (ones > 0.5)
    for _ in range(40):
        gap = -ones * np.logaddexp(0, -odds) - zeros * np.logaddexp(0, odds) - floor
        slope = ones - (ones + zeros) * np.exp(-np.logaddexp(0, -odds)) + 1e-12
        step = np.where(ones > 0.5, gap, 0) / slope
        odds -= step
        if np.abs(step).max() < 1e-7:
            break
    low = np.where(ones > 0.5, np.exp(-np.logaddexp(0, -odds)), 0)
    return np.stack([low[0], 1 - low[1]])


def or_more(amounts: Floats) -> Floats:
    """Return the totals from each value upwards, but for the lowest value, which every roll reaches."""
    return np.cumsum(amounts[..., :0:-1], axis=-1)[..., ::-1]


def play_bound(counts: Floats, shares: Floats) -> Floats:
    """Return the most by which the chance of any “X or more” can be off, for counts (..., k).

    It is too low only if the interval of the check that is in truth furthest off is wrong. That is one
    check, fixed by the die, so their number needs no allowance.
    """
    fair = or_more(shares)
    intervals = chance_intervals(or_more(counts), counts.sum(axis=-1, keepdims=True), fair)
    return np.asarray(np.abs(intervals - fair).max(axis=(0, -1)))


def mean_interval(counts: Floats, values: Floats) -> tuple[float, float]:
    """Return the means not ruled out by bets of many sizes for and against each (Waudby-Smith, Ramdas)."""
    stakes = 0.9 * 0.6 ** np.arange(28)
    weights = 1 / (np.arange(28) + 4) ** 1.5

    def lowest(points: Floats) -> float:
        low, high = float(points.min()), float(counts @ points / max(counts.sum(), 1))
        for _ in range(36 if counts.sum() and high > low else 0):
            mean = (low + high) / 2
            wealth = np.log1p(np.outer(stakes, (points - mean) / (mean - points.min()))) @ counts
            is_ruled_out = _mix(wealth, weights / (2 * weights.sum())) >= THRESHOLD
            low, high = (mean, high) if is_ruled_out else (low, mean)
        return low

    return lowest(values), -lowest(-values)
