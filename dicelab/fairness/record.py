"""The real rolls of one die, and how the evidence grew with them."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicelab.core import limits
from dicelab.core.die import Die
from dicelab.core.errors import DiceError, quoted
from dicelab.core.sampling import Indices
from dicelab.core.text import listed
from dicelab.fairness import evidence
from dicelab.fairness.evidence import Floats
from dicelab.fairness.order import OrderReport, check_order
from dicelab.fairness.verdict import USUAL_TOLERANCE, Judgement, judge

_CHECKPOINTS = 160
_COUNTED_AT_ONCE = 1 << 20


def _count(rolls: Indices, sides: int) -> NDArray[np.int64]:
    """In pieces, because bincount first widens its input eightfold."""
    pieces = (rolls[start : start + _COUNTED_AT_ONCE] for start in range(0, len(rolls), _COUNTED_AT_ONCE))
    return sum((np.bincount(piece, minlength=sides) for piece in pieces), np.zeros(sides, dtype=np.int64))


def typed_value(die: Die, text: str) -> int:
    """A roll as it is typed. On a d10 or a d100, 0 is the top value."""
    value = limits.typed_number("A roll", text, -(10**9), 10**9)
    return die.sides if value == 0 and die.zero_is_top else value


class Progress(NamedTuple):
    """After so many `rolls`: the logarithm of the e-value, and the most that a value could still be off."""

    rolls: Floats
    log_evidence: Floats
    bound: Floats


@dataclass(frozen=True, eq=False)
class Record:
    """`rolls` holds positions among the die's values, oldest first. `tally` counts those without order.

    >>> import dicelab
    >>> Record.of_values(dicelab.get_die("d4"), [4, 1, 4]).counts
    (1, 0, 0, 2)
    """

    die: Die
    rolls: Indices = field(default_factory=lambda: np.empty(0, dtype=np.uint8))
    tally: tuple[int, ...] = ()

    @classmethod
    def of_values(cls, die: Die, values: Iterable[int]) -> "Record":
        positions = {value: position for position, value in enumerate(die.values)}
        try:
            return cls(die, np.array([positions[value] for value in values], dtype=np.uint8))
        except KeyError as error:
            shown = (
                f"{die.values[0]} to {die.values[-1]}"
                if np.ptp(die.values) < die.sides
                else listed(list(map(str, die.values)), "or")
            )
            raise DiceError(f"This die cannot show {quoted(error.args[0])}. It shows {shown}.") from None

    @cached_property
    def counts(self) -> tuple[int, ...]:
        return tuple((_count(self.rolls, self.die.sides) + (self.tally or 0)).tolist())

    @property
    def n(self) -> int:
        return len(self.rolls) + sum(self.tally)

    @property
    def values(self) -> NDArray[np.int32]:
        """The rolls as the numbers that came up."""
        return np.array(self.die.values, dtype=np.int32)[self.rolls]

    @property
    def measured_die(self) -> Die:
        return self.die.with_counts(self.counts) if self.n else self.die.made_fair()

    def judged(self, tolerance: float = USUAL_TOLERANCE) -> Judgement:
        return judge(self.counts, tolerance, self.die)

    def order(self) -> OrderReport:
        if self.tally and not len(self.rolls):
            return OrderReport((), "A tally has no order to check.")
        return check_order(self.rolls)

    def followed_by(self, rolls: Indices) -> "Record":
        return replace(self, rolls=np.concatenate([self.rolls, rolls]))

    def progress(self) -> Progress:
        """Tallies count as having come first."""
        ends = np.unique(np.linspace(0, len(self.rolls), _CHECKPOINTS + 1).round().astype(int))
        steps = [_count(piece, self.die.sides) for piece in np.split(self.rolls, ends[:-1])]
        counts = np.cumsum(steps, axis=0, dtype=float) + (self.tally or 0)
        shares, totals = np.array(self.die.fair_probabilities, dtype=float), counts.sum(axis=1)
        intervals = evidence.chance_intervals(counts, totals[:, None], shares)
        return Progress(
            totals, evidence.against_the_die(counts, shares), np.abs(intervals / shares - 1).max(axis=(0, 2))
        )
