"""A dice expression, once it has been read."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from dicelab.odds.distribution import Distribution, mixture


class Condition(NamedTuple):
    """From `low` to `high`, both included."""

    low: float = -math.inf
    high: float = math.inf

    def holds(self, value: int) -> bool:
        return self.low <= value <= self.high


class Selection(NamedTuple):
    keeps: bool
    highest: bool
    number: int


class Dice(NamedTuple):
    """`faces` is one die after its repeated rerolls. The other modifiers apply in the order of the fields."""

    number: int
    faces: Distribution
    reroll_once: tuple[Condition, ...] = ()
    explode: Condition | None = None
    compounds: bool = False
    selections: tuple[Selection, ...] = ()
    success: Condition | None = None

    def is_rerolled(self, value: int) -> bool:
        return any(condition.holds(value) for condition in self.reroll_once)

    def settled(self) -> Distribution:
        """One die after all its rerolls."""
        if not self.reroll_once:
            return self.faces
        again = Fraction(self.faces.where(self.is_rerolled).mass, self.faces.total)
        return mixture(
            [self.faces.where(lambda value: not self.is_rerolled(value)), self.faces.scaled(again)]
        )

    def split(self) -> tuple[Distribution, Distribution]:
        """The settled values that explode, and those that do not."""
        one, explode = self.settled(), self.explode or Condition(1, 0)
        return one.where(explode.holds), one.where(lambda value: not explode.holds(value))

    def kept(self, size: int) -> range:
        """The places that count among so many dice, sorted from the lowest."""
        places = range(size)
        for keeps, highest, number in self.selections:
            cut = max(len(places) - number, 0) if highest else number
            places = places[cut:] if keeps == highest else places[:cut]
        return places


class Operation(NamedTuple):
    """`sign` is +, -, *, /, min or max."""

    sign: str
    left: "Node"
    right: "Node"


Node = int | Dice | Operation


def dice_in(node: Node) -> Iterator[Dice]:
    if isinstance(node, Operation):
        yield from dice_in(node.left)
        yield from dice_in(node.right)
    elif isinstance(node, Dice):
        yield node


def bonus_of(node: Node) -> int:
    """The plain numbers that are added to the whole or taken from it."""
    if isinstance(node, Operation) and node.sign in ("+", "-"):
        return bonus_of(node.left) + (1 if node.sign == "+" else -1) * bonus_of(node.right)
    if isinstance(node, Operation) and node.sign == "*" and int in (type(node.left), type(node.right)):
        return bonus_of(node.left) * bonus_of(node.right)
    return node if isinstance(node, int) else 0
