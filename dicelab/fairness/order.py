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
_BLOCK = 1024
_COUNTED_AT_ONCE = 1 << 20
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


def _repeats(seen: int, counts: NDArray[np.intp]) -> OrderCheck:
    """Check how often a roll repeats, by a binomial that is a little wider than the spread in shuffles."""
    from scipy.special import bdtr, bdtrc

    pairs = int(counts.sum()) - 1
    chance = float(counts @ (counts - 1.0)) / (pairs * (pairs + 1))
    tail = min(bdtr(seen, pairs, chance), bdtrc(seen - 1, pairs, chance))
    meaning = f"a roll repeats the last too {'often' if seen > chance * pairs else 'seldom'}"
    return OrderCheck("Repeats", meaning, 2 * float(tail))


def _pooled(table: NDArray[np.intp], counts: NDArray[np.intp], least: float) -> NDArray[np.intp]:
    """Return the table with the columns of neighbouring values added up, until each has `least` rolls."""
    least, starts, held = max(least, counts.sum() / (2 * _MOST_GROUPS)), [0], 0
    for value, still_to_come in enumerate(counts.sum() - counts.cumsum()):
        held += counts[value]
        if held >= least and still_to_come >= least:
            starts.append(value + 1)
            held = 0
    return np.add.reduceat(table, starts, axis=1)


def _sum_by_place(rolls: NDArray[np.integer], start: int) -> int:
    """Return the sum of each roll times its place. In blocks, that needs no array of all the places."""
    blocks = np.pad(rolls, (0, -len(rolls) % _BLOCK)).reshape(-1, _BLOCK)
    across, down = blocks.sum(axis=1, dtype=np.uint32), blocks.sum(axis=0, dtype=np.uint32)
    within = int(across @ np.arange(len(across))) * _BLOCK + int(down @ np.arange(_BLOCK))
    return within + start * int(down.sum())


def _count(rolls: NDArray[np.integer], sides: int) -> NDArray[np.intp]:
    """Count each value in pieces, because bincount first widens its input eightfold."""
    pieces = (rolls[start : start + _COUNTED_AT_ONCE] for start in range(0, len(rolls), _COUNTED_AT_ONCE))
    return sum((np.bincount(piece, minlength=sides) for piece in pieces), np.zeros(sides, dtype=np.intp))


def _stretch_ends(rolls: int) -> list[int]:
    return [math.ceil(rolls * part / _STRETCHES) for part in range(1, _STRETCHES + 1)]


@dataclass(frozen=True)
class OrderTables:
    """The checks need only these counts of `n` rolls, which a new roll updates without a recount."""

    n: int
    pairs: NDArray[np.intp]
    """How often each value follows each."""
    until_ends: NDArray[np.intp]
    """How often each value has come by the end of each stretch of the rolls."""
    sum_by_place: int

    @classmethod
    def of(cls, rolls: NDArray[np.integer], sides: int) -> "OrderTables":
        pairs, until_ends = np.zeros((sides, sides), np.intp), np.zeros((_STRETCHES, sides), np.intp)
        return cls(0, pairs, until_ends, 0).continued(rolls)

    def continued(self, rolls: NDArray[np.integer]) -> "OrderTables":
        """Return the tables of all these rolls, of which the first `n` are counted already."""
        sides = len(self.pairs)
        latest = rolls[max(self.n - 1, 0) :].astype(np.min_scalar_type(sides**2))
        pairs = _count(latest[:-1] * sides + latest[1:], sides**2).reshape(sides, sides)
        ends = zip(_stretch_ends(self.n), _stretch_ends(len(rolls)), strict=True)
        return OrderTables(
            len(rolls),
            self.pairs + pairs,
            self.until_ends + np.array([_count(rolls[old:new], sides) for old, new in ends], np.intp),
            self.sum_by_place + _sum_by_place(rolls[self.n :], self.n),
        )

    @property
    def counts(self) -> NDArray[np.intp]:
        return np.asarray(self.until_ends[-1])


def _independence(table: NDArray[np.intp]) -> float | None:
    rows, columns = table.shape
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    freedom = (rows - 1) * (columns - 1)
    return chi_square_tail(float(((table - expected) ** 2 / expected).sum()), freedom) if freedom else None


def is_sorted(rolls: NDArray[np.integer]) -> bool:
    return bool((rolls[1:] >= rolls[:-1]).all() or (rolls[1:] <= rolls[:-1]).all())


def _chance_of_sorted(tables: OrderTables) -> float:
    """Return the exact chance that a shuffle of sorted rolls is sorted too, or 1 if they are not sorted."""
    if np.triu(tables.pairs, 1).any() and np.tril(tables.pairs, -1).any():
        return 1.0
    log_orders = math.lgamma(tables.n + 1) - sum(math.lgamma(count + 1) for count in tables.counts.tolist())
    return min(2 * math.exp(-log_orders), 1.0)


def check_order(rolls: NDArray[np.integer]) -> OrderReport:
    """Check the rolls for dependence and drift. They are positions among the die's values, oldest first."""
    return check_tables(OrderTables.of(rolls, int(rolls.max(initial=0)) + 1))


def check_tables(tables: OrderTables) -> OrderReport:
    n, pairs, counts = tables.n, tables.pairs, tables.counts
    if (chance := _chance_of_sorted(tables)) < _ALARMING:
        return OrderReport((OrderCheck(_SORTED, "they are sorted by value", chance),))
    if n < _FEWEST_ROLLS:
        return OrderReport((), f"Checking the order takes at least {_FEWEST_ROLLS} rolls in sequence.")
    if n - counts.max() < 2 * LEAST_EXPECTED_COUNT:
        return OrderReport((), "Nearly every roll is the same, so there is no order to check.")
    mean = float(np.average(np.arange(len(counts)), weights=counts))
    deviations = np.arange(len(counts)) - mean
    variance = float(np.average(deviations**2, weights=counts))
    correlation = (float(deviations @ pairs @ deviations) / variance + 1) / math.sqrt(n)
    trend = (2 * tables.sum_by_place / (n - 1) - n * mean) / math.sqrt(variance * n / 3)
    least = math.sqrt(LEAST_EXPECTED_COUNT * n)
    followers = _pooled(_pooled(pairs, counts, least).T, counts, least).T
    stretches = np.diff(tables.until_ends, axis=0, prepend=0)
    stretches = _pooled(stretches, counts, LEAST_EXPECTED_COUNT * _STRETCHES)
    repeats = _repeats(int(pairs.trace()), counts)
    follower, course = "high" if correlation > 0 else "low", "rise" if trend > 0 else "fall"
    results = [
        (repeats.name, repeats.meaning, repeats.p_value),
        ("Correlation", f"high rolls tend to follow {follower} ones", _two_sided(correlation)),
        ("Pairs", "a roll depends on the one before", _independence(followers)),
        ("Trend", f"the values {course} as time goes on", _two_sided(trend)),
        ("Drift", "the shares change along the way", _independence(stretches)),
    ]
    made = [(name, meaning, p) for name, meaning, p in results if p is not None]
    return OrderReport(tuple(OrderCheck(name, meaning, min(p * len(made), 1.0)) for name, meaning, p in made))
