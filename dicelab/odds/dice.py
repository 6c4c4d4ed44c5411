"""One kind of die in an expression: its faces, and what is done with it as it is rolled."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicelab.odds.distribution import Distribution, mixture

CURRENT_DIE = "die"

Numbers = NDArray[np.int64]
Mask = NDArray[np.bool_]


class Condition(NamedTuple):
    """Rising ranges that do not touch, each with both its ends included."""

    ranges: tuple[tuple[float, float], ...] = ()

    @classmethod
    def of(cls, ranges: Iterable[tuple[float, float]]) -> "Condition":
        merged: list[tuple[float, float]] = []
        for low, high in sorted(pair for pair in ranges if pair[0] <= pair[1]):
            if merged and low <= merged[-1][1] + 1:
                merged[-1] = merged[-1][0], max(high, merged[-1][1])
            else:
                merged.append((low, high))
        return cls(tuple(merged))

    @classmethod
    def compared(cls, sign: str, number: int) -> "Condition":
        low = {">": number + 1, ">=": number, "==": number}.get(sign, -math.inf)
        high = {"<": number - 1, "<=": number, "==": number}.get(sign, math.inf)
        return cls(((low, high),))

    def holds(self, value: int) -> bool:
        for low, high in self.ranges:  # noqa: SIM110  A loop is three times as fast, and every face comes here.
            if low <= value <= high:
                return True
        return False

    def fails(self, value: int) -> bool:
        return not self.holds(value)

    def met_by(self, faces: Numbers) -> Mask:
        met = np.zeros(len(faces), dtype=np.bool_)
        for low, high in self.ranges:
            met |= (faces >= low) & (faces <= high)
        return met

    def either(self, other: "Condition") -> "Condition":
        return Condition.of(self.ranges + other.ranges)

    def both(self, other: "Condition") -> "Condition":
        return Condition.of((max(a, c), min(b, d)) for a, b in self.ranges for c, d in other.ranges)

    def opposite(self) -> "Condition":
        lows = [-math.inf, *(high + 1 for _, high in self.ranges)]
        highs = [*(low - 1 for low, _ in self.ranges), math.inf]
        gaps = zip(lows, highs, strict=True)
        return Condition.of((low, high) for low, high in gaps if low < math.inf and high > -math.inf)

    def shifted(self, by: int) -> "Condition":
        return Condition(tuple((low + by, high + by) for low, high in self.ranges))


NEVER = Condition()
ALWAYS = Condition(((-math.inf, math.inf),))


class Reroll(NamedTuple):
    """A die that meets the condition is replaced by one of `faces`. If it `repeats`, none of them does."""

    condition: Condition
    faces: Distribution
    repeats: bool = False

    def applied(self, die: Distribution) -> Distribution:
        again = Fraction(int(die.where(self.condition.holds).mass), int(die.total))
        return mixture([die.where(self.condition.fails), self.faces.scaled(again)])


class FaceChange(NamedTuple):
    """A face has so much added, and then counts as at least `low` and at most `high`."""

    low: float = -math.inf
    high: float = math.inf
    added: int = 0

    def applied(self, die: Distribution) -> Distribution:
        return die.mapped(lambda face: int(min(max(face + self.added, self.low), self.high)))


Step = Reroll | FaceChange


def _after(steps: tuple[Step, ...], die: Distribution) -> Distribution:
    for step in steps:
        die = step.applied(die)
    return die


class Explosion(NamedTuple):
    """Another die is rolled for each that meets the condition.

    Extra dice go through the first die's steps only if they are `alike`. Those that penetrate count 1 less.
    """

    condition: Condition
    compounds: bool = False
    penetrates: bool = False
    is_once: bool = False
    alike: bool = True


class RollEndings(NamedTuple):
    """The ways in which one roll can end: with another roll to follow, or as the last."""

    again: Distribution
    last: Distribution


@dataclass(frozen=True, eq=False)
class DieKind:
    """A die with all its rules.

    `faces` leaves out those that are `avoided` by rolling again until another comes.
    """

    title: str
    faces: Distribution
    avoided: Condition | None = None
    before: tuple[Step, ...] = ()
    explosion: Explosion | None = None
    after: tuple[Step, ...] = ()

    @property
    def adds_dice(self) -> bool:
        return self.explosion is not None and not self.explosion.compounds

    @property
    def extra_before(self) -> tuple[Step, ...]:
        return self.before if self.explosion and self.explosion.alike else ()

    @property
    def extra_after(self) -> tuple[Step, ...]:
        is_lowered = self.explosion and self.explosion.penetrates
        return (FaceChange(added=-1), *self.after) if is_lowered else self.after

    def _split(self, before: tuple[Step, ...], after: tuple[Step, ...], can_explode: bool) -> RollEndings:
        die = _after(before, self.faces)
        if not (self.explosion and can_explode):
            return RollEndings(Distribution((), (), die.total), _after(after, die))
        condition = self.explosion.condition
        return RollEndings(
            _after(after, die.where(condition.holds)), _after(after, die.where(condition.fails))
        )

    @cached_property
    def first(self) -> RollEndings:
        return self._split(self.before, self.after, True)

    @cached_property
    def extra(self) -> RollEndings:
        """Return how an extra die can end. That is `first` itself where it is just like the first die."""
        is_once = self.explosion is not None and self.explosion.is_once
        if (self.extra_before, self.extra_after, is_once) == (self.before, self.after, False):
            return self.first
        return self._split(self.extra_before, self.extra_after, not is_once)

    @property
    def explodes(self) -> bool:
        return bool(self.explosion and self.first.again.values)

    @property
    def is_endless(self) -> bool:
        return self.explodes and bool(self.extra.again.values)

    @cached_property
    def possible(self) -> list[int]:
        """Return every face that a single roll can show, in rising order."""
        if not self.explodes:
            return list(self.first.last.values)
        return sorted({face for part in (*self.first, *self.extra) for face in part.values})


class RolledDice(NamedTuple):
    """The dice of so many `throws`: each die's face, and the number of the `throw` that it belongs to."""

    faces: Numbers
    throw: Numbers
    throws: int

    @property
    def sizes(self) -> Numbers:
        """Return the number of dice in each throw."""
        return np.bincount(self.throw, minlength=self.throws)

    @property
    def order(self) -> Numbers:
        """Return the indices that sort the dice by their throw, and then from the lowest face."""
        return np.lexsort((self.faces, self.throw))

    def among(self, throws: Mask) -> "RolledDice":
        staying = throws[self.throw]
        return RolledDice(self.faces[staying], (throws.cumsum() - 1)[self.throw[staying]], int(throws.sum()))

    def copied(self, sources: Numbers) -> "RolledDice":
        """Return a throw for each of the `sources`, with the dice of the throw that has that number."""
        sizes = self.sizes
        throw = np.repeat(np.arange(len(sources)), sizes[sources])
        places = np.arange(len(throw)) + (sizes.cumsum()[sources] - sizes[sources].cumsum())[throw]
        return RolledDice(self.faces[self.order][places], throw, len(sources))

    def sums(self, scores: Any) -> Numbers:
        return np.bincount(self.throw, scores, self.throws).astype(np.int64)

    def nth(self, place: int | Numbers) -> Numbers:
        """Return the face at this place from the top in each throw, or 0 where there is none."""
        sizes = self.sizes
        is_there = (place >= 1) & (place <= sizes)
        found = np.zeros(self.throws, dtype=np.int64)
        found[is_there] = self.faces[self.order][(sizes.cumsum() - place)[is_there]]
        return found

    def longest_row(self, step: int) -> Numbers:
        """Return, for each throw, the most dice in a row that are each `step` above the last."""
        order, longest = self.order, np.zeros(self.throws, dtype=np.int64)
        faces, throw = self.faces[order], self.throw[order]
        if len(faces):
            rises, is_new_throw = np.diff(faces, prepend=faces[0]), np.diff(throw, prepend=-1) > 0
            starts = is_new_throw | (rises > step)
            lengths = np.bincount(starts.cumsum() - 1, starts | (rises == step)).astype(np.int64)
            np.maximum.at(longest, throw[starts], lengths)
        return longest
