"""Checks that each roll is independent of the last, and that the die stays the same throughout.

Every check takes the counts as given, so bias alone never trips one. They hold for one planned look.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dicelab.core.statistics import LEAST_EXPECTED_COUNT, chi_square_tail
from dicelab.core.text import listed

_FEWEST_ROLLS = 30
SUSPICIOUS, _ALARMING = 0.05, 0.001
_STRETCHES = 4
_MOST_GROUPS = 30
_SORTED = "Sorted"


@dataclass(frozen=True)
class OrderCheck:
    """One check of the order. `meaning` is what a small `p_value`, times the number of checks, shows."""

    name: str
    meaning: str
    p_value: float


@dataclass(frozen=True)
class OrderReport:
    """The `checks` for dependence and drift, or `why_not` if none could be made."""

    checks: tuple[OrderCheck, ...]
    why_not: str = ""

    def _failed(self, level: float) -> str:
        by_p_value = sorted(self.checks, key=lambda check: check.p_value)
        return listed([check.meaning for check in by_p_value[:2] if check.p_value < level])

    @property
    def finding(self) -> str:
        if failed := self._failed(SUSPICIOUS):
            return f"The order is suspicious: {failed}."
        return self.why_not or "The order shows no sign of dependence or drift."

    @property
    def alarm(self) -> str:
        """Return a clause on how the rolls fail the checks. Honest ones do so about once in 1,000 times."""
        return self._failed(_ALARMING)

    @property
    def objection(self) -> str:
        """Return what is said in place of an answer about the die. Sorted rolls count as their tally."""
        if not self.dependence:
            return ""
        return f"These do not look like independent throws of one die: {self.dependence}."

    @property
    def dependence(self) -> str:
        """Return the `alarm`, unless the rolls are only sorted."""
        return self.alarm if self.alarm and self.checks[0].name != _SORTED else ""


def _two_sided(z: float) -> float:
    return math.erfc(abs(z) / math.sqrt(2))


def _repeats(rolls: NDArray[np.integer], counts: NDArray[np.intp]) -> OrderCheck:
    """Check how often a roll repeats, by a binomial that is a little wider than the spread in shuffles."""
    from scipy.special import bdtr, bdtrc

    pairs, seen = len(rolls) - 1, int((rolls[1:] == rolls[:-1]).sum())
    chance = float(counts @ (counts - 1.0)) / (pairs * len(rolls))
    tail = min(bdtr(seen, pairs, chance), bdtrc(seen - 1, pairs, chance))
    meaning = f"a roll repeats the last too {'often' if seen > chance * pairs else 'seldom'}"
    return OrderCheck("Repeats", meaning, 2 * float(tail))


def _grouped(rolls: NDArray[np.integer], counts: NDArray[np.intp], least: float) -> NDArray[np.intp]:
    """Return each roll's group, where neighbouring values are pooled until a group has `least` rolls."""
    least, groups, group, held = max(least, len(rolls) / (2 * _MOST_GROUPS)), [], 0, 0
    for count, still_to_come in zip(counts, len(rolls) - counts.cumsum(), strict=True):
        groups.append(group)
        held += count
        if held >= least and still_to_come >= least:
            group, held = group + 1, 0
    return np.array(groups, dtype=np.intp).take(rolls)


def _independence(first: NDArray[np.intp], second: NDArray[np.intp]) -> float | None:
    rows, columns = int(first.max()) + 1, int(second.max()) + 1
    table = np.bincount(first * columns + second, minlength=rows * columns).reshape(rows, columns)
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / len(first)
    freedom = (rows - 1) * (columns - 1)
    return chi_square_tail(float(((table - expected) ** 2 / expected).sum()), freedom) if freedom else None


def is_sorted(rolls: NDArray[np.integer]) -> bool:
    return bool((rolls[1:] >= rolls[:-1]).all() or (rolls[1:] <= rolls[:-1]).all())


def _chance_of_sorted(rolls: NDArray[np.integer], counts: NDArray[np.intp]) -> float:
    """Return the exact chance that a shuffle of sorted rolls is sorted too, or 1 if they are not sorted."""
    if not is_sorted(rolls):
        return 1.0
    log_orders = math.lgamma(len(rolls) + 1) - sum(math.lgamma(count + 1) for count in counts.tolist())
    return min(2 * math.exp(-log_orders), 1.0)


def check_order(rolls: NDArray[np.integer]) -> OrderReport:
    """Check the rolls for dependence and drift. They are positions among the die's values, oldest first."""
    n, counts = len(rolls), np.bincount(rolls)
    if (chance := _chance_of_sorted(rolls, counts)) < _ALARMING:
        return OrderReport((OrderCheck(_SORTED, "they are sorted by value", chance),))
    if n < _FEWEST_ROLLS:
        return OrderReport((), f"Checking the order takes at least {_FEWEST_ROLLS} rolls in sequence.")
    if n - counts.max() < 2 * LEAST_EXPECTED_COUNT:
        return OrderReport((), "Nearly every roll is the same, so there is no order to check.")
    scores = (rolls - rolls.mean()) / rolls.std()
    correlation = (float(scores[1:] @ scores[:-1]) + 1) / math.sqrt(n)
    trend = float(scores @ np.linspace(-1, 1, n)) / math.sqrt(n / 3)
    followers = _grouped(rolls, counts, math.sqrt(LEAST_EXPECTED_COUNT * n))
    stretches = _grouped(rolls, counts, LEAST_EXPECTED_COUNT * _STRETCHES)
    repeats = _repeats(rolls, counts)
    follower, course = "high" if correlation > 0 else "low", "rise" if trend > 0 else "fall"
    stretch_of = np.arange(n) * _STRETCHES // n
    results = [
        (repeats.name, repeats.meaning, repeats.p_value),
        ("Correlation", f"high rolls tend to follow {follower} ones", _two_sided(correlation)),
        ("Pairs", "a roll depends on the one before", _independence(followers[:-1], followers[1:])),
        ("Trend", f"the values {course} as time goes on", _two_sided(trend)),
        ("Drift", "the shares change along the way", _independence(stretch_of, stretches)),
    ]
    made = [(name, meaning, p) for name, meaning, p in results if p is not None]
    return OrderReport(tuple(OrderCheck(name, meaning, min(p * len(made), 1.0)) for name, meaning, p in made))
