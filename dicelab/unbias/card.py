"""Fair results without a computer: a fixed number of rolls, all different, and their order."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple


class Card(NamedTuple):
    """The first roll's place among all picks the row, and the second's among the rest the column."""

    rolls: int

    @property
    def to(self) -> int:
        return self.rolls * (self.rolls - 1)

    def entry(self, row: int, column: int) -> int:
        return row * (self.rolls - 1) + column + 1

    def places(self, rolls: Sequence[int]) -> tuple[int, int]:
        return sum(roll < rolls[0] for roll in rolls), sum(roll < rolls[1] for roll in rolls[1:])

    def result(self, rolls: Sequence[int]) -> int | None:
        """None if the group must be discarded."""
        return self.entry(*self.places(rolls)) if len(set(rolls)) == len(rolls) == self.rolls else None

    def rolls_per_result(self, probabilities: Sequence[Fraction]) -> Fraction | None:
        """None for a die with too few values."""
        different = [Fraction(1)] + [Fraction()] * self.rolls
        for chance in probabilities:
            for size in range(self.rolls, 0, -1):
                different[size] += chance * different[size - 1]
        kept = math.factorial(self.rolls) * different[-1]
        return self.rolls / kept if kept else None


CARDS = (Card(3), Card(5))
