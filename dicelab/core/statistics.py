"""Pearson's chi-square test, and the ranges that chance allows a count or a share."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dicelab.core.text import approximate, power_of_ten

Floats = NDArray[np.float64]

LEAST_EXPECTED_COUNT = 5
_SMALLEST_P_EXPONENT = -300
_PLAINLY_UNEVEN = 1e-3
TAIL_95, Z_95 = 0.025, 1.959964
Z_99 = 2.576
# Above this variance a skew-corrected normal quantile is within one count of the exact one.
_EXACT_BAND_VARIANCE = 1000


@dataclass(frozen=True)
class ChiSquare:
    """Pearson's test of counts against a fair die. `rolls_needed` is the least n to trust `p_value`."""

    chi2: float
    p_value: float
    rolls: int
    rolls_needed: int

    @property
    def is_reliable(self) -> bool:
        return self.rolls >= self.rolls_needed


def p_text(p_value: float) -> str:
    if p_value < 10.0**_SMALLEST_P_EXPONENT:
        return f"< {power_of_ten(_SMALLEST_P_EXPONENT)}"
    return "> 0.99" if p_value > 0.99 else approximate(p_value, 2)


def p_equation(p_value: float) -> str:
    """Return a p-value as in `p = 0.03` or `p > 0.99`."""
    text = p_text(p_value)
    return f"p {text}" if text[0] in "<>" else f"p = {text}"


def chi_square(counts: Sequence[int], fair: Sequence[Fraction | float]) -> ChiSquare:
    rolls = sum(counts)
    expected = np.array(fair, dtype=float) * rolls
    chi2 = float((((np.array(counts, dtype=float) - expected) ** 2) / expected).sum()) if rolls else 0.0
    needed = math.ceil(LEAST_EXPECTED_COUNT / min(fair) - 1e-9)
    return ChiSquare(chi2, chi_square_tail(chi2, len(counts) - 1), rolls, needed)


def is_plainly_uneven(counts: Sequence[int], fair: Sequence[Fraction | float]) -> bool:
    """Return whether simulated throws leave no real doubt that their odds are not the fair ones."""
    return len(fair) > 1 and chi_square(counts, fair).p_value < _PLAINLY_UNEVEN


def chi_square_tail(chi2: float, freedom: int) -> float:
    """Return P(χ² ≥ chi2), by the series for whole degrees of freedom (Abramowitz and Stegun 26.4.4–5).

    Importing scipy for this would double the time that a short command takes.
    """
    half = chi2 / 2
    if half <= 0:
        return 1.0
    powers = (freedom / 2 - k for k in range(1, freedom // 2 + 1))
    series = sum(math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers)
    return min(1.0, series + (math.erfc(math.sqrt(half)) if freedom % 2 else 0.0))


def share_interval(counts: NDArray[Any], trials: NDArray[Any] | int) -> tuple[Floats, Floats]:
    """Return Wilson's 95% interval for each share."""
    middle = (counts + Z_95**2 / 2) / (trials + Z_95**2)
    root = np.sqrt(counts * (trials - counts) / np.maximum(trials, 1) + Z_95**2 / 4)
    half = Z_95 * root / (trials + Z_95**2)
    return np.maximum(middle - half, 0), np.minimum(middle + half, 1)


def chance_band(trials: int, chance: Floats) -> tuple[Floats, Floats]:
    """Return the 2.5% and 97.5% binomial quantiles, which hold each count 95% of the time or more."""
    low = _binomial_quantile(trials, chance, TAIL_95, -Z_95)
    return low, _binomial_quantile(trials, chance, 1 - TAIL_95, Z_95)


def _binomial_quantile(trials: int, chance: Floats, level: float, z: float) -> Floats:
    from scipy.special import betainc

    variance = trials * chance * (1 - chance)
    skew = (z * z - 1) * (1 - 2 * chance) / 6
    quantile = np.clip(np.round(trials * chance + z * np.sqrt(variance) + skew), 0, trials)
    small = variance < _EXACT_BAND_VARIANCE
    near = np.clip(quantile[small, None] + np.arange(-2, 3), 0, trials)
    below = betainc(np.maximum(trials - near, 1), near + 1, 1 - chance[small, None])
    reached = (below >= level) | (near == trials)
    quantile[small] = near[np.arange(len(near)), reached.argmax(axis=1)]
    return np.asarray(quantile, dtype=np.float64)
