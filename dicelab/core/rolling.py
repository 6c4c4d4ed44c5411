"""Runs of rolls, alone or in groups, and how far chance takes them.

`Roller` makes a run in constant memory, and `RollSeries` is its state at one moment.
"""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dicelab.core import limits
from dicelab.core.die import Die, disguised
from dicelab.core.errors import DiceError, LimitError
from dicelab.core.sampling import BATCH, Sampler, batches
from dicelab.core.simulation import CountHistory, Counts
from dicelab.core.statistics import TAIL_95, Z_95, ChiSquare, Floats, chi_square, p_equation
from dicelab.core.text import approximate, counted

_MOST_TOTALS = 1 << 18
_LATEST_KEPT = 60
OPENING_THROWS = 2000

# A second die, and how many of it are thrown.
Versus = tuple[Die, int]


class Sums:
    """Every possible sum of `dice` dice with the given rising values."""

    def __init__(self, values: Sequence[int], dice: int) -> None:
        self._dice = dice
        step = math.gcd(*(value - values[0] for value in values)) or 1
        self._offsets = np.array([(value - values[0]) // step for value in values])
        if self._offsets[-1] * dice >= limits.MAX_SUMS:
            raise LimitError(f"The sums of these dice span over {limits.MAX_SUMS:,} values. Roll fewer dice.")
        self._possible = self._convolved(np.ones(len(values))) > 0
        self._positions = self._possible.cumsum() - 1
        self.values = tuple(values[0] * dice + step * int(i) for i in np.flatnonzero(self._possible))

    def _convolved(self, weights: Floats) -> Floats:
        one = np.zeros(self._offsets[-1] + 1)
        one[self._offsets] = weights
        total = one
        for _ in range(self._dice - 1):
            total = np.convolve(total, one)
        return total

    def probabilities(self, of_one_die: Sequence[Fraction]) -> Floats:
        """Return the chance of each of `values`, for display."""
        return self._convolved(np.array(of_one_die, dtype=float))[self._possible]

    def positions(self, throws: NDArray[np.uint8]) -> NDArray[np.int64]:
        """Return the place among `values` of each sum of `throws`, an (n, dice) array of value indices."""
        return np.asarray(self._positions[self._offsets[throws].sum(axis=1)])


@dataclass(frozen=True, eq=False)
class ScoreDistribution:
    """The whole `scores` of one throw and their `chances`, which tell how the average of many varies."""

    scores: NDArray[np.int64]
    chances: Floats

    @cached_property
    def mean(self) -> float:
        return float(self.scores @ self.chances)

    @cached_property
    def _variance(self) -> float:
        return float((self.scores - self.mean) ** 2 @ self.chances)

    @cached_property
    def step(self) -> int:
        """Return the step of which all differences between totals are multiples."""
        return int(np.gcd.reduce(self.scores - self.scores.min())) or 1

    def funnel(self, throws: ArrayLike) -> tuple[Floats, Floats]:
        """Return where the average of so many throws lies about 95% of the time or more.

        It is the normal range, corrected for skew (Cornish and Fisher, 1938) and for whole numbers.
        """
        n = np.asarray(throws, dtype=float)
        third = float((self.scores - self.mean) ** 3 @ self.chances)
        reach = Z_95 * np.sqrt(n * self._variance)
        skew = (Z_95**2 - 1) * third / (6 * self._variance) if self._variance else 0.0
        # With a rare outcome and few throws, the correction would outgrow what it corrects.
        skew = np.clip(skew, -reach / 2, reach / 2)
        possible = self.scores[self.chances > 0]
        low, high = (
            np.clip(self.mean + (skew + side * (reach + self.step / 2)) / n, possible.min(), possible.max())
            for side in (-1, 1)
        )
        return low, high

    def at_most(self, throws: int, totals: ArrayLike) -> Floats:
        """Return the chance that so many throws total no more than each of `totals`.

        It is exact unless there are too many totals to list, and then normal.
        """
        offsets = (self.scores - self.scores.min()) // self.step
        size = int(offsets.max()) * throws + 1
        places = (np.asarray(totals, dtype=np.int64) - throws * self.scores.min()) // self.step
        if size > _MOST_TOTALS:
            from scipy.special import ndtr

            edges = throws * self.scores.min() + (places + 0.5) * self.step
            deviation = max(math.sqrt(throws * self._variance), 1e-9)
            return np.asarray(ndtr((edges - throws * self.mean) / deviation))
        padded = 1 << size.bit_length()
        one = np.fft.rfft(np.bincount(offsets, self.chances), padded)
        below = np.fft.irfft(one**throws, padded)[:size].clip(0).cumsum()
        return np.asarray(np.append(0, below / below[-1])[np.clip(places + 1, 0, size)])

    def usual_totals(self, throws: int, tail: float = TAIL_95) -> tuple[int, int]:
        """Return the least and the greatest total, leaving out at most the chance `tail` at each end."""
        least, most = throws * int(self.scores.min()), throws * int(self.scores.max())
        if (most - least) // self.step >= _MOST_TOTALS:
            from scipy.special import ndtri

            reach = -float(ndtri(tail)) * math.sqrt(throws * self._variance)
            ends = (np.array([-reach, reach]) + throws * self.mean).clip(least, most)
            low, high = least + self.step * np.round((ends - least) / self.step)
            return int(low), int(high)
        totals = np.arange(least, most + 1, self.step)
        low, high = totals[np.searchsorted(self.at_most(throws, totals), (tail + 1e-12, 1 - tail - 1e-12))]
        return int(low), int(high)


def unit_of(die: Die, dice: int) -> str:
    return "throw" if dice > 1 else "toss" if die.is_coin else "roll"


@dataclass(frozen=True, eq=False)
class RollSeries:
    """The outcome of `n` throws of `dice` dice, as `roll` gives it.

    `values` and `counts` are those of the sums, which for one die are its own. `face_counts` counts
    every single die. `rolls` holds all the throws and `latest` the last 60, oldest first. `versus` is
    the run of a second die that was thrown as often, or None.

    >>> import dicelab
    >>> dicelab.roll("d2", 10, dice=2).values
    (2, 3, 4)
    """

    die: Die
    dice: int
    seed: int
    n: int
    values: tuple[int, ...]
    counts: tuple[int, ...]
    probabilities: Floats
    fair_probabilities: Floats
    face_counts: tuple[int, ...]
    latest: tuple[tuple[int, ...], ...]
    history_throws: Counts
    is_secret: bool = False
    history_counts: tuple[Counts, ...] = ()
    versus: "RollSeries | None" = None
    opening: tuple[int, ...] = ()
    """The places among `values` of the first throws, for a line that shows every one."""

    @property
    def each(self) -> "tuple[RollSeries, ...]":
        """Return the run of each die alone: this one's, and that of any die beside it."""
        return (replace(self, versus=None), self.versus) if self.versus else (self,)

    def kept_secret(self) -> "RollSeries":
        """Return the same rolls, with nothing that gives the weights away."""
        even, versus = disguised(self.die), self.versus and self.versus.kept_secret()
        return replace(self, die=even, probabilities=self.fair_probabilities, is_secret=True, versus=versus)

    @cached_property
    def rolls(self) -> NDArray[np.int64]:
        """Return every value rolled, made again from the seed: read-only, (n,) or for several dice (n, dice).

        It is refused past 50,000,000 values, and for a run that is `kept_secret`.
        """
        if self.is_secret:
            raise DiceError("The weights of this run are secret, so its rolls cannot be made again.")
        if (total := self.n * self.dice) > limits.MAX_ROLLS_LISTED:
            raise LimitError(f"At most {limits.MAX_ROLLS_LISTED:,} rolls can be listed. Use the counts.")
        sampler = Sampler(self.die.probabilities, self.seed)
        positions = np.concatenate([sampler.take(size) for size in (0, *batches(total))])
        values: NDArray[np.int64] = np.array(self.die.values, dtype=np.int64)[positions]
        values.flags.writeable = False
        return values if self.dice == 1 else values.reshape(self.n, self.dice)

    @property
    def unit(self) -> str:
        return unit_of(self.die, self.dice)

    @property
    def counts_a_mark(self) -> bool:
        """Return whether a sum is told as a count of one mark, as the heads of several coins are."""
        return self.dice > 1 and self.die.sides == 2 and not self.die.has_numbers

    @cached_property
    def marks(self) -> tuple[str, ...]:
        """Return what each of `values` is called."""
        if self.counts_a_mark:
            return tuple(f"{count} {self.die.marks[1]}" for count in range(self.dice + 1))
        return self.die.marks if self.dice == 1 else tuple(map(str, self.values))

    @property
    def mean(self) -> Fraction | None:
        total = sum(value * count for value, count in zip(self.die.values, self.face_counts, strict=True))
        return Fraction(total, self.n) if self.n else None

    @cached_property
    def test(self) -> ChiSquare:
        """Return Pearson's test of the single dice against a fair die."""
        return chi_square(self.face_counts, self.die.fair_probabilities)

    @property
    def amount(self) -> str:
        """Return the run's length in words, such as `1,000 rolls` or `1,000 throws of 3 dice`."""
        if self.dice == 1:
            return counted(self.n, self.unit)
        return f"{counted(self.n, 'throw')} of {self.dice} {'coins' if self.die.is_coin else 'dice'}"

    @property
    def caption(self) -> str:
        parts = [f"n = {self.amount}", f"seed {self.seed}"]
        if self.mean is not None and self.die.has_numbers:
            parts.append(f"mean {approximate(self.mean, 4)}")
        if self.test.is_reliable:
            name = "χ²" if self.dice == 1 else "χ² of the single dice"
            parts.append(f"{name} = {approximate(self.test.chi2)}, {p_equation(self.test.p_value)}")
        if not self.die.is_fair:
            parts.append(self.die.weights_text)
        return " · ".join(parts)


def spread_of(series: RollSeries, value: int | None, fair: bool = False) -> ScoreDistribution:
    """Return how the share of one of the run's values, or with None the mean, varies by chance."""
    values = np.array(series.values, dtype=np.int64)
    scores = values if value is None else (values == value).astype(np.int64)
    return ScoreDistribution(scores, series.fair_probabilities if fair else series.probabilities)


def history_of(series: RollSeries, value: int | None) -> Floats:
    """Return a value's share, or with None the mean, after each of the run's `history_throws`."""
    scores = spread_of(series, value).scores.astype(float)
    return np.asarray([counts @ scores for counts in series.history_counts] / series.history_throws)


def _second_seed(seed: int) -> int:
    """Return the seed of a second die. It is a hash, so that it is not the seed of any run nearby.

    It has 48 bits, which every reader of JSON holds exactly.
    """
    return int.from_bytes(hashlib.sha256(f"versus {seed}".encode()).digest()[:6])


class Roller:
    """A simulation that throws `dice` copies of a die at each step. The same seed gives the same rolls.

    A second die is thrown at each step too, from a stream of its own, and changes nothing for the first.
    """

    def __init__(
        self, die: Die, seed: int | None = None, dice: int = 1, versus: Versus | None = None
    ) -> None:
        self.die = die
        self.dice = limits.whole_number("The number of dice", dice, 1, limits.MAX_DICE)
        self._sampler = Sampler(die.probabilities, seed)
        self.versus: Roller | None = versus and Roller(versus[0], _second_seed(self._sampler.seed), versus[1])
        self.batch: int = BATCH // (self.dice + (self.versus.dice if self.versus else 0))
        self._opening: tuple[int, ...] = ()
        self._faces = CountHistory(die.sides)
        self._latest = np.empty((0, self.dice), dtype=np.uint8)
        self._sums = Sums(die.values, self.dice) if self.dice > 1 else None
        self._values = self._sums.values if self._sums else die.values
        self._outcomes = CountHistory(len(self._values)) if self._sums else self._faces
        self._true, self._fair = (
            self._sums.probabilities(chances) if self._sums else np.array(chances, dtype=float)
            for chances in (die.probabilities, die.fair_probabilities)
        )

    @property
    def counts(self) -> Counts:
        return self._outcomes.counts

    def advance(self, throws: int) -> None:
        throws = limits.whole_number("The number of rolls", throws, 0, limits.MAX_ROLLS)
        for size in batches(throws, self.batch):
            rolled = self._sampler.take(size * self.dice).reshape(size, self.dice)
            self._faces.add(rolled)
            self._latest = np.concatenate([self._latest, rolled[-_LATEST_KEPT:]])[-_LATEST_KEPT:]
            outcomes = self._sums.positions(rolled) if self._sums else rolled[:, 0]
            if self._sums:
                self._outcomes.add(outcomes)
            self._opening += tuple(outcomes[: OPENING_THROWS - len(self._opening)].tolist())
        if self.versus:
            self.versus.advance(throws)

    def snapshot(self) -> RollSeries:
        past = self._outcomes.past()
        return RollSeries(
            die=self.die,
            dice=self.dice,
            seed=self._sampler.seed,
            n=self._faces.steps,
            values=self._values,
            counts=tuple(self.counts.tolist()),
            probabilities=self._true,
            fair_probabilities=self._fair,
            face_counts=tuple(self._faces.counts.tolist()),
            latest=tuple(map(tuple, np.array(self.die.values)[self._latest].tolist())),
            history_throws=np.array([throws for throws, _ in past], np.int64),
            history_counts=tuple(counts for _, counts in past),
            versus=self.versus.snapshot() if self.versus else None,
            opening=self._opening,
        )


@dataclass(frozen=True, eq=False)
class Groups:
    """The rolls of groups that each threw one die equally often, as `roll_groups` gives them.

    `counts` has a row for each group, and a column for each of `pooled.values`. Each group made `size`
    throws, and `pooled` is the run of them all, one group after the other. `versus` holds the same groups'
    rolls of a second die, or None.

    >>> import dicelab
    >>> dicelab.roll_groups("d6", groups=30, n=60).counts.shape
    (30, 6)
    """

    pooled: RollSeries
    size: int
    counts: Counts
    versus: "Groups | None" = None

    @property
    def each(self) -> "tuple[Groups, ...]":
        """Return the groups of each die alone: this one's, and those of any die beside it."""
        alone = replace(self, pooled=self.pooled.each[0], versus=None)
        return (alone, self.versus) if self.versus else (self,)

    @cached_property
    def sizes(self) -> Counts:
        """Return each group's number of throws. Only a real class makes them differ from `size`."""
        return np.asarray(self.counts.sum(axis=1))

    @property
    def are_uneven(self) -> bool:
        return bool((self.sizes != self.size).any())

    def kept_secret(self) -> "Groups":
        """Return the same rolls, with nothing that gives the weights away."""
        return replace(
            self, pooled=self.pooled.kept_secret(), versus=self.versus and self.versus.kept_secret()
        )

    @property
    def amount(self) -> str:
        """Return the groups' size in words, such as `30 groups of 60 rolls`."""
        least = f"{self.sizes.min():,} to " if self.are_uneven else ""
        return f"{counted(len(self.counts), 'group')} of {least}{counted(self.size, self.pooled.unit)}"

    @property
    def caption(self) -> str:
        die = self.pooled.die
        weights = "" if die.is_fair else f" · {die.weights_text}"
        return f"{self.amount} · seed {self.pooled.seed}{weights}"


def run_of(groups: Groups, group: int) -> RollSeries:
    """Return one group's counts as a run, which has no order and no single throws."""
    counts = tuple(groups.counts[group].tolist())
    versus = run_of(groups.versus, group) if groups.versus else None
    return replace(groups.pooled, n=sum(counts), counts=counts, versus=versus)


class GroupRoller:
    """A simulation of groups, in steps of one throw. A group is counted once it has made all its throws."""

    def __init__(
        self,
        die: Die,
        groups: int,
        size: int,
        seed: int | None = None,
        dice: int = 1,
        versus: Versus | None = None,
    ) -> None:
        self._roller = Roller(die, seed, dice, versus)
        self._rollers = [self._roller, *filter(None, [self._roller.versus])]
        self.batch = self._roller.batch
        groups = limits.whole_number("The number of groups", groups, 1, limits.MAX_GROUPS)
        self._size = limits.whole_number("The number of rolls for each group", size, 1, limits.MAX_ROLLS)
        self.steps = limits.whole_number("The rolls of all groups", groups * self._size, 1, limits.MAX_ROLLS)
        if groups * sum(len(roller.counts) for roller in self._rollers) > limits.MAX_GROUP_COUNTS:
            raise LimitError(f"That makes over {limits.MAX_GROUP_COUNTS:,} counts. Use fewer groups or dice.")
        self._running_counts, self._done = [[roller.counts] for roller in self._rollers], 0

    def advance(self, throws: int) -> None:
        end = min(self._done + throws, self.steps)
        while self._done < end:
            group_end = self._size * len(self._running_counts[0])
            part = min(end, group_end) - self._done
            self._roller.advance(part)
            self._done += part
            if self._done == group_end:
                for running, roller in zip(self._running_counts, self._rollers, strict=True):
                    running.append(roller.counts)

    def snapshot(self) -> Groups:
        pooled, counts = self._roller.snapshot(), [np.diff(one, axis=0) for one in self._running_counts]
        versus = Groups(pooled.versus, self._size, counts[1]) if pooled.versus else None
        return Groups(pooled, self._size, counts[0], versus)
