"""Pairs of dice with the sums of two standard ones, from the cyclotomic factors of x + x² + … + xⁿ."""

import math
from fractions import Fraction
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicelab.core import limits
from dicelab.core.text import chance, superscript
from dicelab.odds.distribution import Distribution
from dicelab.sets.dice_set import DiceSet, Faces
from dicelab.sets.duels import Hand, ways_to_total

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def _divisors(number: int) -> list[int]:
    return [divisor for divisor in range(2, number + 1) if number % divisor == 0]


@cache
def _cyclotomic(order: int) -> tuple[int, ...]:
    """Return the coefficients of Φ, from the constant up, for an order of 2 or more."""
    rest = np.ones(order)
    for divisor in _divisors(order)[:-1]:
        rest = np.polynomial.polynomial.polydiv(rest, _cyclotomic(divisor))[0]
    return tuple(map(int, rest))


def _factor_name(order: int) -> str:
    return "Φ" + str(order).translate(_SUBSCRIPTS)


def _factor_text(order: int) -> str:
    """Return a factor written out, such as `Φ₆ = 1 − x + x²`."""
    terms = (
        f"{'+' if c > 0 else '−'} {abs(c) if abs(c) > 1 else ''}x{superscript(power) if power > 1 else ''}"
        for power, c in enumerate(_cyclotomic(order))
        if c and power
    )
    return f"{_factor_name(order)} = 1 {' '.join(terms)}"


class Pair(NamedTuple):
    """Two dice. `powers` maps each factor's order to its power in the first. The second has the rest of 2."""

    dice: tuple[Faces, Faces]
    powers: dict[int, int]

    @property
    def is_standard(self) -> bool:
        return self.dice[0] == self.dice[1]

    @property
    def tie_chance(self) -> Fraction:
        first, second = map(Distribution.of_faces, self.dice)
        return Fraction(first.against(second)[1], first.total * second.total)

    def factors(self, die: int) -> str:
        die = limits.position("The die", die, 2)
        powers = ((order, 2 - power if die else power) for order, power in self.powers.items())
        return " ".join(
            ["x", *(_factor_name(order) + ("²" if power == 2 else "") for order, power in powers if power)]
        )

    @property
    def factorisation(self) -> str:
        sides = len(self.dice[0])
        standard = " ".join(["x", *map(_factor_name, self.powers)])
        return (
            f"A d{sides} is x + … + x{superscript(sides)} = {standard}, with a power of x for each face. Two "
            f"of them have the same product as {self.factors(0)} and {self.factors(1)}."
        )

    @property
    def factor_meanings(self) -> str:
        return ",   ".join(map(_factor_text, self.powers))

    def as_set(self) -> DiceSet:
        return DiceSet(self.dice, name=f"Sicherman d{len(self.dice[0])}")

    @property
    def finding(self) -> str:
        sides = len(self.dice[0])
        if self.is_standard:
            return f"These are two standard d{sides}. They tie {chance(self.tie_chance)} of the time."
        usual = (
            "as standard dice do" if self.tie_chance * sides == 1 else f"where standard dice tie 1/{sides}"
        )
        return (
            f"The same sums as two d{sides}. They still tie {chance(self.tie_chance)} of the time, {usual}."
        )


def standard_pair(pair: Hand) -> Hand:
    """Return the standard dice with as many faces."""
    return tuple(tuple(range(1, len(faces) + 1)) for faces in pair)


def pair_name(pair: Hand) -> str:
    """Return the usual name for the standard dice with as many faces, such as `2d6`."""
    first, second = map(len, pair)
    return f"2d{first}" if first == second else f"d{first} + d{second}"


def is_sicherman(dice: Hand) -> bool:
    """Return whether these are two dice with the sums of standard ones, but with other numbers."""
    if len(dice) != 2 or sorted(map(sorted, dice)) == sorted(map(list, standard_pair(dice))):
        return False
    return ways_to_total(dice) == ways_to_total(standard_pair(dice))


def sums_finding(pair: Hand, subject: str = "These dice") -> str:
    """Return whether two dice sum like standard ones, or else the sum at which they differ most."""
    own, usual, name = ways_to_total(pair), ways_to_total(standard_pair(pair)), pair_name(pair)
    if is_sicherman(pair):
        return f"{subject} have other numbers, yet every sum is exactly as likely as with {name}."
    if own == usual:
        return f"These are the standard {name}."
    total = max(sorted(own | usual), key=lambda total: abs(own.get(total, 0) - usual.get(total, 0)))
    return (
        f"{subject} do not sum like {name}: they make {total} in {own.get(total, 0):,} of the "
        f"{sum(own.values()):,} outcomes, and {name} in {usual.get(total, 0):,}."
    )


def _times(polynomials: NDArray[np.int32], order: int) -> NDArray[np.int32]:
    result = np.zeros_like(polynomials)
    for power, coefficient in enumerate(_cyclotomic(order)):
        if coefficient:
            result[:, power:] += coefficient * polynomials[:, : polynomials.shape[1] - power]
    return result


def sicherman_pairs(sides: int) -> tuple[Pair, ...]:
    """Return all pairs with positive faces and the sums of two standard dice, the standard pair last.

    sides: of each die, up to 120.

    >>> sicherman_pairs(6)[0].dice
    ((1, 2, 2, 3, 3, 4), (1, 3, 4, 5, 6, 8))
    """
    return _pairs(limits.whole_number("The number of sides", sides, 1, limits.MAX_SICHERMAN_SIDES))


@lru_cache(maxsize=16)
def _pairs(sides: int) -> tuple[Pair, ...]:
    # A die's faces number its value at x = 1, where only the factors of prime-power order are not 1.
    counting = [order for order in _divisors(sides) if sum(_cyclotomic(order)) > 1]
    neutral = [order for order in _divisors(sides) if order not in counting]
    dice: dict[tuple[int, ...], Faces] = {}
    for powers in product(range(3), repeat=len(counting)):
        if math.prod(sum(_cyclotomic(o)) ** p for o, p in zip(counting, powers, strict=True)) != sides:
            continue
        candidates = np.eye(1, 2 * sides, dtype=np.int32)
        for order in np.repeat(counting, powers).tolist() if counting else ():
            candidates = _times(candidates, order)
        for order in reversed(neutral):
            once = _times(candidates, order)
            candidates = np.vstack([candidates, once, _times(once, order)])
        for row in np.flatnonzero((candidates >= 0).all(axis=1)).tolist():
            more = (row // 3**place % 3 for place in reversed(range(len(neutral))))
            dice[(*powers, *more)] = tuple(np.repeat(np.arange(1, 2 * sides + 1), candidates[row]).tolist())
    pairs = []
    for powers, faces in dice.items():
        partner = dice.get(tuple(2 - power for power in powers))
        if partner and (faces[-1], faces) <= (partner[-1], partner):
            pairs.append(Pair((faces, partner), dict(sorted(zip(counting + neutral, powers, strict=True)))))
    return tuple(sorted(pairs, key=lambda pair: (pair.is_standard, pair.dice[0][-1], pair.dice)))
