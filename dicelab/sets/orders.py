"""Whether dice that are rolled together put their players in a fair order."""

import math
import secrets
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations

from dicelab.core.errors import DiceError
from dicelab.core.text import percent
from dicelab.sets.dice_set import DiceSet, Faces

MOST_DICE_FOR_SUBSETS = 8
_MOST_DICE_FOR_ORDERS = 6
CHECK_HEADINGS = ("Dice", "Ties", "First place", "All places", "All orders")


def _by_value(dice: Sequence[Faces]) -> list[list[tuple[int, int]]]:
    """Return, for each value from the highest down, the dice that have it, and how often."""
    holders: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for die, faces in enumerate(dice):
        for face in faces:
            holders[face][die] += 1
    return [list(holders[value].items()) for value in sorted(holders, reverse=True)]


def order_counts(dice: Sequence[Faces]) -> Counter[tuple[int, ...]]:
    """Return how many outcomes give each strict order, highest first, counted down the values."""
    whole: Counter[tuple[int, ...]] = Counter()
    open_to: list[Counter[tuple[int, ...]]] = [Counter({(): 1}) for _ in dice]
    for holders in _by_value(dice):
        grown = [((*order, die), ways * n) for die, n in holders for order, ways in open_to[die].items()]
        for order, ways in grown:
            if len(order) == len(dice):
                whole[order] += ways
            for die, waiting in enumerate(open_to):
                if die not in order:
                    waiting[order] += ways
    return whole


def _has_even_orders(dice: Sequence[Faces]) -> bool:
    orders, counts = math.factorial(len(dice)), order_counts(dice)
    return len(counts) == orders and {count * orders for count in counts.values()} == {
        math.prod(map(len, dice))
    }


def _place_counts(dice: Sequence[Faces]) -> list[list[int]]:
    """Return how many outcomes give each die each place, with no other die level with it."""
    counts = [[0] * len(dice) for _ in dice]
    above, below = [0] * len(dice), list(map(len, dice))
    for holders in _by_value(dice):
        for die, n in holders:
            below[die] -= n
        for die, n in holders:
            ways = [n]
            for other in range(len(dice)):
                if other != die:
                    up, down = above[other], below[other]
                    ways = [
                        stay * down + move * up for stay, move in zip([*ways, 0], [0, *ways], strict=True)
                    ]
            counts[die] = [old + new for old, new in zip(counts[die], ways, strict=True)]
        for die, n in holders:
            above[die] += n
    return counts


def _untied_outcomes(dice: Sequence[Faces]) -> int:
    shared = [holders for holders in _by_value(dice) if len(holders) > 1]
    own = list(map(len, dice))
    ways = Counter({0: 1})
    for holders in shared:
        for die, n in holders:
            own[die] -= n
        for taken, count in list(ways.items()):
            for die, n in holders:
                if not taken >> die & 1:
                    ways[taken | 1 << die] += count * n
    return sum(
        count * math.prod(n for die, n in enumerate(own) if not taken >> die & 1)
        for taken, count in ways.items()
    )


@dataclass(frozen=True, eq=False)
class Seating:
    """The order that dice give when each player rolls one. A place counts only if it is not shared."""

    dice: tuple[Faces, ...]

    @property
    def outcomes(self) -> int:
        return math.prod(map(len, self.dice))

    @cached_property
    def tie_free(self) -> bool:
        return all(len(holders) == 1 for holders in _by_value(self.dice))

    @cached_property
    def tie_chance(self) -> Fraction | None:
        """Return the chance of any tie, or None if the set is too large to count that."""
        if not self.tie_free and len(self.dice) > MOST_DICE_FOR_SUBSETS + 2:
            return None
        return Fraction() if self.tie_free else 1 - Fraction(_untied_outcomes(self.dice), self.outcomes)

    @cached_property
    def places(self) -> list[list[Fraction]]:
        """Return the chance of each place, by die and then by place from the first."""
        return [[Fraction(count, self.outcomes) for count in row] for row in _place_counts(self.dice)]

    @property
    def go_first_fair(self) -> bool:
        return all(row[0] * len(self.dice) == 1 for row in self.places)

    @property
    def place_fair(self) -> bool:
        return all(chance * len(self.dice) == 1 for row in self.places for chance in row)

    @cached_property
    def permutation_fair(self) -> bool:
        """Return whether all orders are equally likely. Subsets must be too, and are quicker to rule out."""
        subsets = (part for size in range(2, len(self.dice) + 1) for part in combinations(self.dice, size))
        return self.place_fair and all(map(_has_even_orders, subsets))

    @property
    def texts(self) -> tuple[str, ...]:
        tie = (
            "possible" if self.tie_chance is None else percent(self.tie_chance) if self.tie_chance else "none"
        )
        fair = (self.go_first_fair, self.place_fair, self.permutation_fair)
        return tie, *(
            "✓ fair" if is_fair else "✗ unfair" if self.tie_free else "✗ can tie" for is_fair in fair
        )

    @cached_property
    def finding(self) -> str:
        if self.permutation_fair:
            orders = math.factorial(len(self.dice))
            each = f"{self.outcomes // orders:,} of the {self.outcomes:,} outcomes"
            return f"No ties, and every order is equally likely. Each of the {orders:,} orders has {each}."
        if not self.tie_free:
            often = "" if self.tie_chance is None else f" {percent(self.tie_chance)} of the time"
            first = ", but never for first place, which is fair" if self.go_first_fair else ""
            return f"These dice tie{often}{first}."
        if not self.go_first_fair:
            firsts = [row[0] for row in self.places]
            reach = f"{percent(min(firsts))} to {percent(max(firsts))}"
            return f"No ties, but the chance of going first runs from {reach}."
        fair_for = "every place" if self.place_fair else "going first"
        if len(self.dice) > _MOST_DICE_FOR_ORDERS:
            return f"No ties, and fair for {fair_for}, but not for every order."
        counts = order_counts(self.dice)
        fewest = min(counts.values()) if len(counts) == math.factorial(len(self.dice)) else 0
        reach = f"{fewest:,} to {max(counts.values()):,}"
        return f"No ties, and fair for {fair_for} only: an order has {reach} outcomes."


def subset_rows(dice_set: DiceSet) -> list[tuple[str, ...]]:
    """Return the checks for the whole set, and for every smaller group unless those are too many."""
    count = len(dice_set.dice)
    sizes = range(count, 1, -1) if count <= MOST_DICE_FOR_SUBSETS else [count]
    groups = (
        group
        for size in sizes
        for group in combinations(zip(dice_set.names, dice_set.dice, strict=True), size)
    )
    return [
        (
            "All" if len(group) == count else ", ".join(name for name, _ in group),
            *Seating(tuple(faces for _, faces in group)).texts,
        )
        for group in groups
    ]


def seat(dice_set: DiceSet, players: Sequence[str]) -> list[tuple[str, str, int]]:
    """Return each player with the name of their die and their roll, highest first."""
    if not 2 <= len(players) <= len(dice_set.dice):
        raise DiceError(
            f"This set seats 2 to {len(dice_set.dice)} players, and there are {len(players)} names."
        )
    rolls = zip(players, dice_set.names, map(secrets.choice, dice_set.dice), strict=False)
    return sorted(rolls, key=lambda roll: -roll[2])
