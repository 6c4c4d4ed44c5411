"""Pearson's chi-square test, and the range that chance allows a count."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from dicelab.core.text import approximate, power_of_ten

LEAST_EXPECTED_COUNT = 5
_SMALLEST_P_EXPONENT = -300
_BAND_TAIL, _BAND_Z = 0.025, 1.959964
# Above this variance a skew-corrected normal quantile is within one count of the exact one.
_EXACT_BAND_VARIANCE = 1000


@dataclass(frozen=True)
class ChiSquare:
    """How far counts are from what a fair die gives. `rolls_needed` is the least n to trust `p_value`."""

    chi2: float
    p_value: float
    rolls: int
    rolls_needed: int

    @property
    def is_reliable(self) -> bool:
        return self.rolls >= self.rolls_needed

    @property
    def p_text(self) -> str:
        if self.p_value < 10.0**_SMALLEST_P_EXPONENT:
            return f"< {power_of_ten(_SMALLEST_P_EXPONENT)}"
        return "> 0.99" if self.p_value > 0.99 else approximate(self.p_value, 2)

    @property
    def meaning(self) -> str:
        """The test's finding as a clause."""
        if not self.is_reliable:
            return f"too few to judge, as the χ² test needs at least {self.rolls_needed:,} rolls"
        if self.p_value < 1e-6:
            return "a fair die would almost never be this uneven, so the bias is plain"
        if self.p_value < 0.05:
            strength = "strong evidence" if self.p_value < 0.001 else "a hint"
            runs = approximate(1 / self.p_value, 2)
            return f"a fair die is this uneven in about 1 run in {runs}, which is {strength} of bias"
        share = "over 99%" if self.p_value > 0.99 else f"{self.p_value:.0%}"
        return f"a fair die is at least this uneven in {share} of runs, so no bias shows"


def chi_square(counts: Sequence[int], fair: Sequence[Fraction]) -> ChiSquare:
    rolls = sum(counts)
    expected = np.array(fair, dtype=float) * rolls
    chi2 = float((((np.array(counts) - expected) ** 2) / expected).sum()) if rolls else 0.0
    needed = math.ceil(LEAST_EXPECTED_COUNT / min(fair))
    return ChiSquare(chi2, chi_square_tail(chi2, len(counts) - 1), rolls, needed)


def chi_square_tail(chi2: float, freedom: int) -> float:
    """P(χ² ≥ chi2), by the finite series for whole degrees of freedom (Abramowitz and Stegun 26.4.4–5).

    Importing scipy for this would double the time that a short command takes.
    """
    half = chi2 / 2
    if half <= 0:
        return 1.0
    powers = (freedom / 2 - k for k in range(1, freedom // 2 + 1))
    series = sum(math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers)
    return min(1.0, series + (math.erfc(math.sqrt(half)) if freedom % 2 else 0.0))


def chance_band(trials: int, chance: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The 2.5% and 97.5% binomial quantiles: each count stays between them 95% of the time or more."""
    low = _binomial_quantile(trials, chance, _BAND_TAIL, -_BAND_Z)
    return low, _binomial_quantile(trials, chance, 1 - _BAND_TAIL, _BAND_Z)


def _binomial_quantile(
    trials: int, chance: NDArray[np.float64], level: float, z: float
) -> NDArray[np.float64]:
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
