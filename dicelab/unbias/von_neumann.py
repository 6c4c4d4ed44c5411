"""Von Neumann's method: roll an n-sided die n times, and if every value shows once, take the first."""

import math
from collections import deque
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

import numpy as np
from numpy.typing import NDArray

from dicelab.core import limits
from dicelab.core.die import Die
from dicelab.core.history import CountHistory, Counts
from dicelab.core.sampling import BATCH, Indices, Sampler, batches
from dicelab.core.text import approximate, counted
from dicelab.unbias.cost import Cost, von_neumann_cost

_LATEST_KEPT = 60


@dataclass(frozen=True)
class Trial:
    """One group of rolls, numbered from 1. The last trial of a run may still be short of `sides` rolls."""

    number: int
    sides: int
    rolls: tuple[int, ...]

    @property
    def repeat(self) -> tuple[int, int] | None:
        """The two positions of the first value to show twice."""
        seen: dict[int, int] = {}
        for position, value in enumerate(self.rolls):
            if seen.setdefault(value, position) != position:
                return seen[value], position
        return None

    @property
    def is_complete(self) -> bool:
        return len(self.rolls) == self.sides

    @property
    def result(self) -> int | None:
        return self.rolls[0] if self.is_complete and self.repeat is None else None


@dataclass(frozen=True, eq=False)
class TrialSeries:
    """The state of a run. `input_counts` counts the rolls and `counts` the fair results, by value."""

    die: Die
    cost: Cost
    seed: int
    rolls: int
    accepted: int
    discarded: int
    input_counts: tuple[int, ...]
    counts: tuple[int, ...]
    latest: tuple[Trial, ...]
    latest_accepted: tuple[Trial, ...]
    history_trials: Counts
    history_rate: NDArray[np.float64]

    @property
    def trials(self) -> int:
        return self.accepted + self.discarded

    @property
    def caption(self) -> str:
        amounts = f"{counted(self.trials, 'trial')}, {self.accepted:,} accepted"
        return f"n = {counted(self.rolls, 'roll')} · {amounts} · seed {self.seed}"

    @property
    def finding(self) -> str:
        """What the run shows, in one sentence."""
        theory = self.cost.rolls_per_result
        if self.accepted:
            price = f"{approximate(self.rolls / self.accepted)} rolls per fair result"
            price += f" ({approximate(theory)} in the long run)" if theory else ""
        else:
            price = f"expect {approximate(theory)} rolls per fair result" if theory else "none ever will be"
        return f"{self.accepted:,} of {counted(self.trials, 'trial')} accepted: {price}."


def accepted_trials(trials: Indices) -> NDArray[np.bool_]:
    """Which rows of an (m, n) array of value indices show every value once."""
    sides = trials.shape[1]
    shown = np.zeros(trials.size, dtype=bool)
    shown[trials + np.arange(0, trials.size, sides)[:, None]] = True
    return np.asarray(shown.reshape(trials.shape).all(axis=1))


class VonNeumann:
    """Rolls a die and applies the method, in constant memory. A seed gives the same rolls as in `Roller`."""

    batch = BATCH

    def __init__(self, die: Die, seed: int | None = None) -> None:
        self.die = die
        self._cost = von_neumann_cost(die)
        self._sampler = Sampler(die.probabilities, seed)
        self._verdicts = CountHistory(2)
        self._inputs = np.zeros(die.sides, dtype=np.int64)
        self._results = np.zeros(die.sides, dtype=np.int64)
        self._unfinished: Indices = np.empty(0, dtype=np.uint8)
        self._latest: deque[tuple[int, Indices]] = deque(maxlen=_LATEST_KEPT)
        self._latest_accepted: deque[tuple[int, Indices]] = deque(maxlen=_LATEST_KEPT)

    def rolls_to_finish(self, trials: int) -> int:
        """The rolls that complete so many more trials, the one under way included."""
        return trials * self.die.sides - len(self._unfinished)

    def advance(self, rolls: int) -> None:
        for size in batches(limits.whole_number("The number of rolls", rolls, 0, limits.MAX_ROLLS)):
            self._judge(self._sampler.take(size))

    def _judge(self, rolled: Indices) -> None:
        sides = self.die.sides
        self._inputs += np.bincount(rolled, minlength=sides)
        rolled = np.concatenate([self._unfinished, rolled])
        whole = len(rolled) // sides
        trials, self._unfinished = rolled[: whole * sides].reshape(whole, sides), rolled[whole * sides :]
        verdicts = accepted_trials(trials)
        accepted = np.flatnonzero(verdicts)
        self._results += np.bincount(trials[accepted, 0], minlength=sides)
        first = self._verdicts.steps + 1
        for kept, rows in ((self._latest, np.arange(whole)), (self._latest_accepted, accepted)):
            rows = rows[-_LATEST_KEPT:]
            kept.extend(zip((rows + first).tolist(), trials[rows], strict=True))
        self._verdicts.add(verdicts.view(np.uint8))

    def snapshot(self) -> TrialSeries:
        values = np.array(self.die.values)

        def as_trial(entry: tuple[int, Indices]) -> Trial:
            return Trial(entry[0], self.die.sides, tuple(values[entry[1]].tolist()))

        under_way = [(self._verdicts.steps + 1, self._unfinished)] if len(self._unfinished) else []
        discarded, accepted = self._verdicts.counts.tolist()
        trials, shares = self._verdicts.shares()
        return TrialSeries(
            die=self.die,
            cost=self._cost,
            seed=self._sampler.seed,
            rolls=int(self._inputs.sum()),
            accepted=accepted,
            discarded=discarded,
            input_counts=tuple(self._inputs.tolist()),
            counts=tuple(self._results.tolist()),
            latest=tuple(map(as_trial, [*self._latest, *under_way])),
            latest_accepted=tuple(map(as_trial, self._latest_accepted)),
            history_trials=trials,
            history_rate=shares[:, 1],
        )


def simulate_von_neumann(die: Die, rolls: int, seed: int | None = None) -> TrialSeries:
    """Roll `die` so many times, and apply von Neumann's method. An unfinished last trial is not judged."""
    method = VonNeumann(die, seed)
    method.advance(rolls)
    return method.snapshot()


def every_trial(die: Die) -> list[tuple[Trial, Fraction]]:
    """All nⁿ trials that a d2 or d3 can give, each with its probability."""
    limits.whole_number("The number of sides for a table of every trial", die.sides, 2, 3)
    return [
        (Trial(number, die.sides, rolls), math.prod(map(die.probability_of, rolls), start=Fraction(1)))
        for number, rolls in enumerate(product(die.values, repeat=die.sides), start=1)
    ]
