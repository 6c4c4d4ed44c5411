"""The real rolls of a die, how the evidence grew with them, and like dice as a school class rolls them."""

import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicelab.core import limits
from dicelab.core.die import Die, Source
from dicelab.core.errors import DiceError
from dicelab.core.limits import as_list
from dicelab.core.rolling import Groups, Roller
from dicelab.core.sampling import Indices
from dicelab.core.statistics import Floats
from dicelab.core.text import counted
from dicelab.fairness import evidence
from dicelab.fairness.order import OrderReport, OrderTables, check_tables
from dicelab.fairness.verdict import USUAL_TOLERANCE, Judgement, check_one_count_each, judge

_CHECKPOINTS = 160
_FEWEST_DICE = 3


def _checked_positions(positions: object, sides: int) -> Indices:
    if isinstance(positions, np.ndarray) and positions.ndim == 1 and positions.dtype.kind in "iu":
        given: Any = positions
        suspects = [positions.min(initial=0), positions.max(initial=0)]
    else:
        given = suspects = as_list(positions)
    for position in suspects:
        limits.whole_number("A position among the die's values", position, 0, sides - 1)
    return np.asarray(given, dtype=np.uint8)


def _positions_of(values: list[int], die: Die) -> Indices:
    known = {value: position for position, value in enumerate(die.values)}
    try:
        positions = [known[value] for value in values]
    except (KeyError, TypeError):
        positions = [die.position_of(value) for value in values]
    return np.array(positions, dtype=np.uint8)


def typed_value(die: Die, text: str) -> int:
    """Read a roll as it is typed. On a d10 or a d100, 0 is the top value."""
    value = limits.typed_number("A roll", text, -(10**9), 10**9)
    return die.sides if value == 0 and die.zero_is_top else value


class Progress(NamedTuple):
    """The logarithm of the e-value after so many `rolls`, and the most that a value could still be off."""

    rolls: Floats
    log_evidence: Floats
    bound: Floats


@dataclass(frozen=True, eq=False, init=False)
class Record:
    """The real rolls of a die.

    die: a `Die`, its name or its file's path.
    values: the numbers that came up, oldest first.
    tally: for each value, a count of further rolls whose order is not known.
    positions: in place of `values`, their places among the die's values. On a d6, 0 is a one and 5 a six.

    >>> Record("d6", [1, 2, 3, 4, 5]).counts
    (1, 1, 1, 1, 1, 0)
    """

    die: Die
    positions: Indices
    tally: tuple[int, ...]

    def __init__(
        self,
        die: Die,
        values: int | Iterable[int] = (),
        tally: Iterable[int] = (),
        *,
        positions: Indices | Iterable[int] | None = None,
    ) -> None:
        values = as_list(values)
        tally = tuple(
            limits.whole_number("A count", n, 0, limits.MAX_COUNT)
            for n in as_list(() if tally is None else tally)
        )
        if tally:
            check_one_count_each(die, tally)
        if values and positions is not None:
            raise DiceError("Give the rolls as values or as positions, and not as both.")
        rolls = _positions_of(values, die) if positions is None else _checked_positions(positions, die.sides)
        vars(self).update(die=die, positions=rolls, tally=tally)

    @cached_property
    def _tables(self) -> OrderTables:
        return OrderTables.of(self.positions, self.die.sides)

    @cached_property
    def counts(self) -> tuple[int, ...]:
        return tuple((self._tables.counts + (self.tally or 0)).tolist())

    @property
    def n(self) -> int:
        return len(self.positions) + sum(self.tally)

    @property
    def values(self) -> NDArray[np.int32]:
        """Return the rolls as the numbers that came up."""
        return np.array(self.die.values, dtype=np.int32)[self.positions]

    @property
    def measured_die(self) -> Die:
        """Return the die weighted by its `likely_shares`, since the bare counts are mostly noise."""
        if not self.n or self.die.sides == 1:
            return self.die.made_fair()
        likely = judge(self.counts, die=self.die).likely_shares
        weights = [f"{share * self.die.sides:.4g}" for share in likely.clip(1e-12)]
        return replace(self.die.with_weights(weights), source=Source.MEASURED, measured_rolls=self.n)

    def judged(self, tolerance: float = USUAL_TOLERANCE, *, among: int = 1) -> Judgement:
        """Return the verdict, as `judge` gives it, but undecided if the throws do not look independent.

        A die that is one `among` many needs that many times the evidence to be called biased.
        """
        among = limits.whole_number("The number of dice", among, 1, limits.MAX_COUNT)
        return replace(
            judge(self.counts, tolerance, self.die), objection=self.order().dependence, among=among
        )

    def order(self) -> OrderReport:
        """Check the rolls for dependence and drift."""
        return self._order

    @cached_property
    def _order(self) -> OrderReport:
        if self.tally and not len(self.positions):
            return OrderReport((), "A tally has no order to check.")
        return check_tables(self._tables)

    def progress(self) -> Progress:
        """Return how the evidence grew with the rolls. Tallies count as having come first."""
        ends = np.unique(np.linspace(0, len(self.positions), _CHECKPOINTS + 1).round().astype(int))
        pieces = np.split(self.positions, ends[:-1])
        steps = [np.bincount(piece, minlength=self.die.sides) for piece in pieces]
        counts = np.cumsum(steps, axis=0, dtype=float) + (self.tally or 0)
        shares, totals = np.array(self.die.fair_probabilities, dtype=float), counts.sum(axis=1)
        intervals = evidence.chance_intervals(counts, totals[:, None], shares)
        bounds = np.abs(intervals / shares - 1).max(axis=(0, 2))
        return Progress(totals, evidence.against_the_die(counts, shares), bounds)


def with_further_rolls(record: Record, positions: Indices) -> Record:
    """Return the record with further rolls. Only they are counted, so a long log stays quick."""
    longer = replace(record, positions=np.concatenate([record.positions, positions]))
    vars(longer).update(_tables=record._tables.continued(longer.positions))
    return longer


class ClassOfDice(NamedTuple):
    """Like dice as `groups`, whose rows go with `names`. `remark` tells of dice left out."""

    groups: Groups
    names: tuple[str, ...]
    remark: str


def _records_like(die: Die, records: Sequence[Record]) -> list[Record]:
    """Return the records that have rolls, of dice with the same values on as many faces."""
    kind = (die.values, die.fair_probabilities)
    return [one for one in records if one.n and (one.die.values, one.die.fair_probabilities) == kind]


def _as_groups(die: Die, counts: NDArray[np.int64], size: int) -> Groups:
    totals, even = tuple(counts.sum(axis=0).tolist()), die.made_fair().with_weights(die.fair_weights)
    pooled = replace(Roller(even, 0).snapshot(), n=sum(totals), counts=totals, face_counts=totals)
    return Groups(pooled, size, counts)


def whole_class(die: Die, records: Sequence[Record]) -> ClassOfDice | None:
    """Group the records of dice like this one, if there are several. None is scaled or left out."""
    alike = [one for one in _records_like(die, records) if one.die.has_numbers == die.has_numbers]
    if len(alike) < 2:
        return None
    groups = _as_groups(die, np.array([one.counts for one in alike]), max(one.n for one in alike))
    return ClassOfDice(groups, tuple(one.die.name for one in alike), "")


def class_of(like: Record, records: Sequence[Record]) -> ClassOfDice | None:
    """Group the records that have the values of `like`, if enough of them have the same number of rolls."""
    alike = _records_like(like.die, records)
    size = max(statistics.multimode(one.n for one in alike), default=0)
    members = [one for one in alike if one.n == size]
    if len(members) < _FEWEST_DICE:
        return None
    others = len(alike) - len(members)
    remark = f"Left out, for more or fewer rolls: {counted(others, 'die', 'dice')}." if others else ""
    groups = _as_groups(like.die, np.array([one.counts for one in members]), size)
    return ClassOfDice(groups, tuple(one.die.name for one in members), remark)
