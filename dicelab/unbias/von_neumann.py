"""Von Neumann's method: roll an n-sided die n times, and if every value shows once, take the first."""

import math
from collections import Counter, deque
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

import numpy as np
from numpy.typing import NDArray

from dicelab.core import limits
from dicelab.core.die import Die
from dicelab.core.rolling import unit_of
from dicelab.core.sampling import BATCH, Indices, StickySampler, batches
from dicelab.core.text import approximate, counted, percent, plural_of
from dicelab.unbias.cost import Cost, von_neumann_cost
from dicelab.unbias.extraction import Extracted, Outputs, Rolls

_LATEST_KEPT = 60


def rule_for(die: Die) -> str:
    if die.sides == 2:
        return "Toss it twice. If the two differ, the first is your fair result. If not, discard both."
    return f"Roll it {die.sides} times. If they all differ, the first is your result. If not, discard all."


def stickiness_note(stickiness: float) -> str:
    return f" · repeats its last roll {percent(stickiness)} of the time" if stickiness else ""


@dataclass(frozen=True)
class Trial:
    """One group of rolls, numbered from 1. The last trial of a run may still be short of `sides` rolls."""

    number: int
    sides: int
    rolls: tuple[int, ...]

    @property
    def repeats(self) -> dict[int, int]:
        """Return how often each value that shows more than once does so, the commonest first."""
        return {value: times for value, times in Counter(self.rolls).most_common() if times > 1}

    @property
    def is_complete(self) -> bool:
        return len(self.rolls) == self.sides

    @property
    def result(self) -> int | None:
        return self.rolls[0] if self.is_complete and not self.repeats else None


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
    outputs: Outputs
    stickiness: float
    latest: tuple[Trial, ...]
    latest_accepted: tuple[Trial, ...]

    @property
    def counts(self) -> tuple[int, ...]:
        return self.outputs.counts

    @property
    def flaws(self) -> list[str]:
        flaw = self.outputs.flaw
        return [f"Von Neumann's results are not fair: {flaw}."] if flaw else []

    @property
    def trials(self) -> int:
        return self.accepted + self.discarded

    @property
    def caption(self) -> str:
        amounts = f"{counted(self.trials, 'trial')}, {self.accepted:,} accepted"
        seed = f"seed {self.seed}{stickiness_note(self.stickiness)}"
        return f"n = {counted(self.rolls, unit_of(self.die, 1))} · {amounts} · {seed}"

    @property
    def finding(self) -> str:
        """Return what the run shows, in one sentence."""
        if not self.trials:
            return "No trials yet."
        tally = f"{self.accepted:,} of {counted(self.trials, 'trial')} accepted"
        if not self.accepted:
            return f"{tally}."
        result = "result" if self.stickiness else "fair result"
        return f"{tally}: so far, {approximate(self.rolls / self.accepted)} {self._rolls} for each {result}."

    @property
    def _rolls(self) -> str:
        return plural_of(unit_of(self.die, 1))

    @property
    def outlook(self) -> str:
        """Return what to expect in the long run."""
        if self.stickiness:
            return "This die often repeats itself, so the results need not be fair."
        if not (price := self.cost.rolls_per_result):
            return "No trial can ever be accepted."
        share, rolls = percent(self.cost.accept), approximate(price)
        return f"In the long run {share} of trials are accepted: {rolls} {self._rolls} for each fair result."


def _accepted_trials(trials: Rolls) -> NDArray[np.bool_]:
    """Return which rows of an (m, n) array of value indices show every value once."""
    sides = trials.shape[1]
    shown = np.zeros(trials.size, dtype=bool)
    shown[trials + np.arange(0, trials.size, sides)[:, None]] = True
    return np.asarray(shown.reshape(trials.shape).all(axis=1))


class WholeTrials:
    """Von Neumann's method, which cuts rolls into trials and judges each once it is whole."""

    def __init__(self, sides: int) -> None:
        self._sides = sides
        self._judged = self.discarded = 0
        self.unfinished: Rolls = np.empty(0, dtype=np.uint8)

    @property
    def waiting(self) -> int:
        return len(self.unfinished)

    def judge(self, rolls: Rolls) -> tuple[Rolls, NDArray[np.bool_]]:
        """Return the trials (m, n) that these rolls complete, and which of them are accepted."""
        rolls = np.concatenate([self.unfinished, rolls])
        whole = len(rolls) - len(rolls) % self._sides
        trials, self.unfinished = rolls[:whole].reshape(-1, self._sides), rolls[whole:]
        verdicts = _accepted_trials(trials)
        self._judged += whole
        self.discarded += whole - self._sides * int(verdicts.sum())
        return trials, verdicts

    def feed(self, rolls: Rolls) -> Extracted:
        first = self._judged
        trials, verdicts = self.judge(rolls)
        starts = (first + self._sides * np.flatnonzero(verdicts)).tolist()
        return Extracted(trials[verdicts, 0].tolist(), [(start, start + self._sides) for start in starts])

    def closing_results(self) -> list[int]:
        return []


class VonNeumann:
    """A run of the method on a die, in constant memory. A seed gives the same rolls as in `Roller`."""

    batch = BATCH

    def __init__(self, die: Die, seed: int | None = None, stickiness: float = 0.0) -> None:
        self.die = die
        self._cost = von_neumann_cost(die)
        self._sampler = StickySampler(die.probabilities, seed, stickiness)
        self._judged = 0
        self._inputs = np.zeros(die.sides, dtype=np.int64)
        self._outputs = Outputs.none(die.sides)
        self._trials = WholeTrials(die.sides)
        self._latest: deque[tuple[int, Rolls]] = deque(maxlen=_LATEST_KEPT)
        self._latest_accepted: deque[tuple[int, Rolls]] = deque(maxlen=_LATEST_KEPT)

    def advance(self, rolls: int) -> None:
        for size in batches(limits.whole_number("The number of rolls", rolls, 0, limits.MAX_ROLLS)):
            self._judge(self._sampler.take(size))

    def _judge(self, rolled: Indices) -> None:
        self._inputs += np.bincount(rolled, minlength=self.die.sides)
        trials, verdicts = self._trials.judge(rolled)
        accepted = np.flatnonzero(verdicts)
        self._outputs = self._outputs.plus(trials[accepted, 0])
        first = self._judged + 1
        for kept, rows in ((self._latest, np.arange(len(trials))), (self._latest_accepted, accepted)):
            rows = rows[-_LATEST_KEPT:]
            kept.extend(zip((rows + first).tolist(), trials[rows], strict=True))
        self._judged += len(trials)

    def snapshot(self) -> TrialSeries:
        values = np.array(self.die.values)

        def as_trial(entry: tuple[int, Rolls]) -> Trial:
            return Trial(entry[0], self.die.sides, tuple(values[entry[1]].tolist()))

        under_way = [(self._judged + 1, self._trials.unfinished)] if self._trials.waiting else []
        return TrialSeries(
            die=self.die,
            cost=self._cost,
            seed=self._sampler.seed,
            rolls=int(self._inputs.sum()),
            accepted=self._outputs.total,
            discarded=self._judged - self._outputs.total,
            input_counts=tuple(self._inputs.tolist()),
            outputs=self._outputs,
            stickiness=self._sampler.stickiness,
            latest=tuple(map(as_trial, [*self._latest, *under_way])),
            latest_accepted=tuple(map(as_trial, self._latest_accepted)),
        )


def every_trial(die: Die) -> list[tuple[Trial, Fraction]]:
    """Return all nⁿ trials that a d2 or d3 can give, each with its probability."""
    limits.whole_number("The number of sides for a table of every trial", die.sides, 2, 3)
    return [
        (Trial(number, die.sides, rolls), math.prod(map(die.probability_of, rolls), start=Fraction(1)))
        for number, rolls in enumerate(product(die.values, repeat=die.sides), start=1)
    ]
