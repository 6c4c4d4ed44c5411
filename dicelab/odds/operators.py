"""What each sign and function does to numbers, and to the bounds between which they lie."""

import math
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from gmpy2 import mpq

from dicelab.core import limits
from dicelab.core.errors import DiceError, LimitError

DIVISION_BY_ZERO = "It can divide by zero. Keep the divisor away from 0, as in max(1, d6-1)."
# GMP's fractions are many times as fast as Python's. Whatever makes one whole gives a plain `int`.
_HALF = mpq(1, 2)


def too_large(may_never_end: bool = False) -> LimitError:
    doubt = " The game may never end, or only later: there is no telling which." if may_never_end else ""
    return LimitError(f"The result, or a part of it, could pass the limit of {limits.MAX_RESULT:,}.{doubt}")


def checked_sides(sides: int) -> int:
    """Return the sides that a name gives a die, unless no such die can be rolled."""
    return limits.whole_number("The number of sides", int(sides), 1, limits.MAX_SIDES_IN_TERM)


def _divisor(number: Any) -> Any:
    if not number:
        raise DiceError(DIVISION_BY_ZERO)
    return number


COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
# `//` rounds down. `/` gives a fraction, which only a rounding or a comparison makes whole again.
# `and` and `or` join only what is 0 or 1.
SIGNS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": lambda a, b: int(a // _divisor(b)),
    "/": lambda a, b: mpq(a) / _divisor(b),
    "min": min,
    "max": max,
    "and": min,
    "or": max,
    **COMPARISONS,
}
ROUNDINGS: dict[str, Callable[[Any], Any]] = {
    "floor": lambda a: int(a // 1),
    "ceil": lambda a: -int(-a // 1),
    "round": lambda a: int((a + _HALF) // 1),
    "trunc": int,
}
FUNCTIONS: dict[str, Callable[[Any], Any]] = {
    "-": operator.neg,
    "abs": abs,
    "not": lambda a: int(not a),
    **ROUNDINGS,
}


class Bounds(NamedTuple):
    """A range whose ends may be infinite. `least` is the smallest size of a value other than 0."""

    low: Any
    high: Any
    least: float = 1.0

    def including(self, other: "Bounds | None") -> "Bounds":
        if other is None:
            return self
        return Bounds(min(self.low, other.low), max(self.high, other.high), min(self.least, other.least))

    @property
    def furthest(self) -> Any:
        return max(-self.low, self.high)

    def can_be(self, number: float) -> bool:
        return bool(self.low <= number <= self.high)


ANYTHING = Bounds(-math.inf, math.inf)


def _truths(sign: str, a: Bounds, b: Bounds) -> Bounds:
    """Return the bounds of a comparison, whose left side can be below, above or level with the right."""
    can = {-1: a.low < b.high, 1: a.high > b.low, 0: a.low <= b.high and b.low <= a.high}
    answers = [int(COMPARISONS[sign](lead, 0)) for lead, is_possible in can.items() if is_possible]
    return Bounds(min(answers), max(answers))


def _quotients(sign: str, a: Bounds, b: Bounds) -> Bounds:
    if math.inf in (a.furthest, b.furthest):
        is_rising = a.low >= 0 and 0 < b.low <= b.high < math.inf
        return Bounds(a.low // b.high, math.inf) if is_rising else ANYTHING
    nearest = mpq(b.least)
    divisors = [y for y in (b.low, b.high, -nearest, nearest) if y and b.low <= y <= b.high] or [1]
    ends = [SIGNS[sign](x, y) for x in (a.low, a.high) for y in divisors]
    return Bounds(min(ends), max(ends), a.least * b.least / float(max(b.furthest, 1)) if sign == "/" else 1.0)


def bounds_after(sign: str, a: Bounds, b: Bounds) -> Bounds:
    if sign in COMPARISONS:
        return _truths(sign, a, b)
    if sign in ("/", "//"):
        return _quotients(sign, a, b)
    if sign == "*":
        ends = [x * y if x and y else 0 for x in (a.low, a.high) for y in (b.low, b.high)]
        return Bounds(min(ends), max(ends), a.least * b.least)
    if sign == "-":
        return Bounds(a.low - b.high, a.high - b.low, a.least * b.least)
    return Bounds(SIGNS[sign](a.low, b.low), SIGNS[sign](a.high, b.high), a.least * b.least)


def bounds_under(function: str, a: Bounds) -> Bounds:
    if function == "not":
        return _truths("==", a, Bounds(0, 0))
    ends = [
        end if function in ROUNDINGS and abs(end) == math.inf else FUNCTIONS[function](end) for end in a[:2]
    ]
    low = 0 if function == "abs" and a.can_be(0) else min(ends)
    return Bounds(low, max(ends), 1.0 if function in ROUNDINGS else a.least)
