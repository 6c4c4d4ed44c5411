"""The exact odds of an expression, alone or for each value of a name in it."""

import math
import statistics
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, partial
from itertools import accumulate
from timeit import timeit
from typing import TYPE_CHECKING, Any

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from dicelab.core import limits
from dicelab.core.errors import DiceError
from dicelab.core.text import abridged, approximate, listed, one_in, percent, percent_of, whole_text
from dicelab.odds.bounds import extent_of
from dicelab.odds.distribution import Distribution, quotient
from dicelab.odds.effort import Deadline, spend
from dicelab.odds.evaluation import CutDistribution, evaluate
from dicelab.odds.notation.source import Note, name_of_text
from dicelab.odds.operators import ANYTHING, Bounds, too_large
from dicelab.odds.pools import MOST_LEFT_OUT
from dicelab.odds.tree import FIRST_WORD, Node, with_late_rolls

if TYPE_CHECKING:
    from dicelab.odds.program import Program

ODDS_HEADINGS = ("Value", "Exactly", "At least", "At most", "As a fraction")
_HEADINGS_WITHOUT_ORDER = ("Result", "Chance", "As a fraction")

UNKNOWN = "unknown (perhaps infinite)"

_MOST_COLUMNS = 12
_ROWS_TIMED = 20
# A game has no mean, or no variance, if its tail could well change that by more than this share.
_MEAN_DOUBT, _VARIANCE_DOUBT = 1e-6, 1e-3


class Outcomes:
    """The outcomes of a `program`, which says what they mean."""

    expression: str
    program: "Program"

    def short_name(self, longest: int) -> str:
        """Return what to call the result in a title, on one line."""
        return name_of_text(self.expression, longest)

    @property
    def reading(self) -> str:
        """Return how the expression was understood, in words."""
        return self.program.reading

    @property
    def notes(self) -> tuple[Note, ...]:
        """Return the other likely readings."""
        return self.program.notes

    @property
    def has_words(self) -> bool:
        return self.program.meaning.has_words

    @property
    def is_yes_or_no(self) -> bool:
        """Return whether the expression asks a question, with 1 for yes and 0 for no."""
        return self.program.meaning.is_yes_or_no

    def label(self, value: int) -> str:
        """Return an outcome as text: its word, “yes” or “no”, or the number."""
        return self.program.label(int(value))

    def outcome(self, value: int) -> int | str:
        """Return the word that a value stands for, or else the value."""
        return self.label(value) if value >= FIRST_WORD else value


def _chances(distribution: Distribution, up_to: Sequence[int], index: int) -> tuple[str, ...]:
    """Return an outcome's percentages of exactly, at least and at most, and then its exact fraction."""
    # Without the tail, which may lie on either side.
    weight, mass = distribution.weights[index], up_to[-1]
    parts = (weight, mass - up_to[index], up_to[index + 1])
    return *(percent_of(part, mass, in_column=True) for part in parts), str(mpq(weight, distribution.total))


def _figure(number: Any, digits: int) -> str:
    return UNKNOWN if number is None else approximate(number, digits)


def _bound(value: float) -> float:
    limits.real_number("The value", value, -math.inf, math.inf)
    return value


@dataclass(frozen=True, eq=False)
class Odds(Outcomes):
    """The distribution of an expression. Explosions and long games leave out a `tail` of under 10⁻¹².

    >>> import dicelab
    >>> dicelab.exact_odds("2d6").outcomes[7]
    Fraction(1, 6)
    >>> dicelab.exact_odds("d20 + 5 >= 15").verdict
    '55%, or 11 in 20'
    """

    expression: str
    distribution: Distribution
    mean_with_tail: Fraction | None
    program: "Program" = field(repr=False)
    # Where the tail lies.
    tail_bounds: Bounds = field(default=ANYTHING, repr=False)

    def _share(self, weight: int) -> Fraction:
        return quotient(weight, self.distribution.total)

    @cached_property
    def outcomes(self) -> dict[Any, Fraction]:
        """Return each possible value with its probability: numbers in rising order, and then any words."""
        return {self.outcome(value): self._share(weight) for value, weight in self.distribution.items()}

    def exact_texts(self) -> dict[Any, str]:
        """Return `outcomes` with the fractions written out, which is far quicker for long ones."""
        total = self.distribution.total
        return {self.outcome(value): str(mpq(weight, total)) for value, weight in self.distribution.items()}

    @cached_property
    def _up_to(self) -> list[int]:
        return list(accumulate(self.distribution.weights, initial=0))

    @property
    def tail(self) -> Fraction:
        return self._share(self.distribution.total - self._up_to[-1])

    def _rests_on_tail(self, power: int, doubt: float) -> bool:
        """Return whether a game's tail, put at the furthest listed value, sways the mean of this power."""
        if not self.program.is_game or self.is_mean_exact:
            return False
        sizes = np.abs(np.array(self.distribution.values, dtype=float)) ** power
        return bool(float(self.tail) * sizes.max() > doubt * max(self.chances @ sizes, 1))

    @cached_property
    def mean(self) -> Any:
        """Return the mean as a `Fraction`. It is None with words, or if it rests on a game's tail.

        It includes the tail only if a formula is known.
        """
        if self.has_words or self._rests_on_tail(1, _MEAN_DOUBT):
            return None
        return self.distribution.mean if self.mean_with_tail is None else self.mean_with_tail

    @property
    def is_mean_exact(self) -> bool:
        return self.mean_with_tail is not None or not self.tail

    @cached_property
    def chances(self) -> NDArray[np.float64]:
        total = int(self.distribution.total)
        return np.array([int(weight) / total for weight in self.distribution.weights])

    @cached_property
    def spread(self) -> Any:
        """Return the standard deviation as a float. It is None as `mean` is."""
        if self.mean is None or self._rests_on_tail(2, _VARIANCE_DOUBT):
            return None
        low = self.distribution.values[0]
        return math.sqrt(
            self.chances @ (np.array(self.distribution.values) - low - float(self.mean - low)) ** 2
        )

    def chance_of(self, value: int) -> Fraction:
        """Return the chance of one of the values of `distribution`, or 0 for any other."""
        start, stop = (find(self.distribution.values, _bound(value)) for find in (bisect_left, bisect_right))
        return self._share(self._up_to[stop] - self._up_to[start])

    @property
    def chance(self) -> Fraction:
        """Return the chance that the condition holds."""
        return self.chance_of(1)

    @property
    def verdict(self) -> str:
        """Return the answer to a yes-or-no question."""
        return f"{percent(self.chance)}, or {one_in(self.chance)}"

    def _below(self, value: float, is_included: bool) -> Fraction:
        if self.has_words:
            raise DiceError("These outcomes are words, which have no order. Look them up in `outcomes`.")
        place = (bisect_right if is_included else bisect_left)(self.distribution.values, _bound(value))
        low, high, _ = self.tail_bounds
        # Where the tail could be on either side, it counts as lying towards its open end.
        is_tail_below = (
            high < value or (is_included and high == value) or (low == -math.inf and high < math.inf)
        )
        return self._share(self._up_to[place] + (self.distribution.total - self._up_to[-1]) * is_tail_below)

    def at_most(self, value: int) -> Fraction:
        """Return the chance of `value` or less."""
        return self._below(value, True)

    def at_least(self, value: int) -> Fraction:
        """Return the chance of `value` or more. The tail counts as high, unless its dice are subtracted."""
        return 1 - self._below(value, False)

    @property
    def headings(self) -> tuple[str, ...]:
        return _HEADINGS_WITHOUT_ORDER if self.has_words or self.is_yes_or_no else ODDS_HEADINGS

    def row(self, index: int) -> tuple[str, ...]:
        """Return the cells under `headings` for one outcome."""
        index = limits.position("The row", index, len(self.distribution.values))
        *percents, fraction = _chances(self.distribution, self._up_to, index)
        return self.label(self.distribution.values[index]), *percents[: len(self.headings) - 2], fraction

    def rows(self) -> Iterator[tuple[str, ...]]:
        """Return every row, with long fractions cut short."""
        for *cells, fraction in map(self.row, range(len(self.distribution.values))):
            yield *cells, abridged(fraction, 43)

    @property
    def _open_ends(self) -> tuple[bool, bool]:
        has_tail = bool(self.tail)
        return has_tail and math.isinf(self.tail_bounds.low), has_tail and math.isinf(self.tail_bounds.high)

    @property
    def ends(self) -> tuple[str, str]:
        """Return the lowest and the highest result, as text."""
        low, high = self.distribution.values[0], self.distribution.values[-1]
        is_low_open, is_high_open = self._open_ends
        lowest = "no limit" if is_low_open else self.label(low)
        return lowest, "no limit" if is_high_open else self.label(high)

    @property
    def short_answer(self) -> str:
        """Return a few words that tell this answer from that of another reading."""
        if self.is_yes_or_no:
            return f"Yes, {percent(self.chance)} of the time"
        if self.has_words:
            return self.summary
        low, high = self.ends
        return f"Always {low}" if low == high else f"Mean {_figure(self.mean, 4)}"

    @property
    def summary(self) -> str:
        values, weights, _ = self.distribution
        if self.is_yes_or_no:
            return self.verdict
        if self.has_words:
            likeliest = sorted(zip(weights, values, strict=True), key=lambda pair: -pair[0])
            return listed(
                [f"{self.label(value)} {percent_of(weight, self._up_to[-1])}" for weight, value in likeliest],
                most=6,
            )
        low, high = (approximate(values[end], 16) for end in (0, -1))
        if low == high and not self.tail:
            return f"always {low}"
        reach = {
            (False, False): f"from {low} to {high}",
            (False, True): f"from {low} up",
            (True, False): f"up to {high}",
            (True, True): "without limits",
        }[self._open_ends]
        reach += f" (chances of {approximate(self.tail, 2)} in all are left out)" if self.tail else ""
        return f"mean {_figure(self.mean, 6)}, spread {_figure(self.spread, 4)}, {reach}"


def _trimmed(cut: Distribution) -> Distribution:
    """Return the distribution without its highest values, whose chances are negligible and incomplete."""
    allowed = cut.total // round(2 / MOST_LEFT_OUT)
    stop = len(cut.values) - bisect_right(list(accumulate(reversed(cut.weights))), allowed)
    return Distribution(cut.values[:stop], cut.weights[:stop], cut.total)


def _evaluated(nodes: Sequence[Node]) -> list[CutDistribution]:
    results = list(map(evaluate, nodes))
    for result in results:
        spend(len(result.distribution.values), result.distribution.bits)
    return results


def _seconds_to_write(distribution: Distribution) -> float:
    """Return how long the whole table takes to reduce and to write, from a few rows that are timed."""
    up_to, count = list(accumulate(distribution.weights, initial=0)), len(distribution.values)
    row = partial(_chances, distribution, up_to)
    times = [timeit(partial(row, index), number=1) for index in range(0, count, count // _ROWS_TIMED + 1)]
    return count * statistics.median(times)


def _evaluated_in_time(nodes: Sequence[Node], deadline: Deadline) -> list[CutDistribution]:
    """Return the distributions, unless the deadline would pass while their fractions are written."""
    results, writing = [], 0.0
    for node in nodes:
        results.append(evaluate(node))
        deadline.check(writing := writing + _seconds_to_write(results[-1].distribution))
    return results


def _as_odds(program: "Program", result: CutDistribution) -> Odds:
    distribution, mean, tail_bounds = result
    # What a loop's numbers come to is not known beforehand.
    is_too_high = distribution.values[-1] >= FIRST_WORD and not program.meaning.has_words
    if program.is_game and (is_too_high or distribution.values[0] < -limits.MAX_RESULT):
        raise too_large()
    if (
        tail_bounds
        and tail_bounds.high == math.inf
        and not (program.meaning.has_words or program.meaning.is_yes_or_no)
    ):
        distribution = _trimmed(distribution)
    return Odds(program.text, distribution, mean if tail_bounds else None, program, tail_bounds or ANYTHING)


def odds_of(programs: Sequence["Program"], deadline: Deadline) -> list[Odds]:
    """Return the exact odds of each program, or raise `TooLargeError`."""
    nodes = [with_late_rolls(program.node) for program in programs]
    for node in nodes:
        extent_of(node)
    results = deadline.run(partial(_evaluated, nodes), partial(_evaluated_in_time, nodes, deadline))
    return list(map(_as_odds, programs, results))


@dataclass(frozen=True, eq=False)
class Sweep:
    """One of `odds` for each of the `values` that `name` was given.

    >>> import dicelab
    >>> dicelab.sweep_odds("d20 + 5 >= ac", "ac", [10, 20]).odds[1].chance
    Fraction(3, 10)
    """

    expression: str
    name: str
    values: tuple[int, ...]
    odds: tuple[Odds, ...]

    @property
    def reading(self) -> str:
        return self.odds[0].reading

    @property
    def notes(self) -> tuple[Note, ...]:
        return self.odds[0].notes

    @property
    def is_yes_or_no(self) -> bool:
        return self.odds[0].is_yes_or_no

    @property
    def has_words(self) -> bool:
        return self.odds[0].has_words

    @cached_property
    def _columns(self) -> list[int]:
        """Return the outcomes that get a column. Words go before numbers, for which there may be no room."""
        found = sorted({value for odds in self.odds for value in odds.distribution.values})
        return found[-_MOST_COLUMNS:]

    @property
    def headings(self) -> tuple[str, ...]:
        if self.has_words:
            return self.name, *map(self.odds[0].label, self._columns)
        return (
            (self.name, "Chance", "As a fraction")
            if self.is_yes_or_no
            else (self.name, "Mean", "Spread", "Lowest", "Highest")
        )

    def _cells(self, odds: Odds) -> tuple[str, ...]:
        if self.has_words:
            return tuple(percent(odds.chance_of(value)) for value in self._columns)
        if self.is_yes_or_no:
            return percent(odds.chance), abridged(odds.exact_texts().get(1, "0"), 43)
        return _figure(odds.mean, 5), _figure(odds.spread, 4), *odds.ends

    def rows(self) -> Iterator[tuple[str, ...]]:
        """Return the cells under `headings` for each value."""
        return (
            (whole_text(value), *self._cells(odds))
            for value, odds in zip(self.values, self.odds, strict=True)
        )


def _chance_of_a_number(odds: Odds) -> Fraction:
    return sum(
        (chance for result, chance in odds.outcomes.items() if not isinstance(result, str)), Fraction()
    )


@dataclass(frozen=True, eq=False)
class SweepGrid:
    """The `odds` for each pair of values of two `names`. The first runs `down`, and the second `across`.

    >>> import dicelab
    >>> dicelab.sweep_grid("d20 + b >= ac", {"ac": [10, 20], "b": [0, 5]}).odds[20, 5].chance
    Fraction(3, 10)
    """

    expression: str
    names: tuple[str, str]
    down: tuple[int, ...]
    across: tuple[int, ...]
    odds: dict[tuple[int, int], Odds]

    @property
    def reading(self) -> str:
        return self.odds[self.down[0], self.across[0]].reading

    @property
    def notes(self) -> tuple[Note, ...]:
        return self.odds[self.down[0], self.across[0]].notes

    @cached_property
    def tables(self) -> dict[str, list[list[Fraction]]]:
        """Return rows of numbers under their title: the mean, the chance of yes, or that of each word."""
        cells = [[self.odds[row, column] for column in self.across] for row in self.down]
        if all(odds.is_yes_or_no for odds in self.odds.values()):
            return {"Chance": [[odds.chance for odds in row] for row in cells]}
        if not any(odds.has_words for odds in self.odds.values()):
            return {"Mean": [[odds.mean for odds in row] for row in cells]}
        found = {value: odds for odds in self.odds.values() for value in odds.distribution.values}
        tables = {
            f"Chance of “{found[value].label(value)}”": [
                [odds.chance_of(value) for odds in row] for row in cells
            ]
            for value in sorted(found)
            if value >= FIRST_WORD
        }
        if min(found) < FIRST_WORD:
            tables["Chance of a number"] = [list(map(_chance_of_a_number, row)) for row in cells]
        return tables

    def texts(self, title: str) -> list[list[str]]:
        """Return one of the `tables`, rounded for reading."""
        write = partial(approximate, digits=4) if title == "Mean" else percent
        return [[write(number) for number in row] for row in self.tables[title]]
