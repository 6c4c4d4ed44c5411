"""Simulations: what each offers, the loop that paces one, and how its runs are kept and made again."""

import hashlib
import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from dicelab.core import limits
from dicelab.core.die import Die
from dicelab.core.sampling import checked_seed
from dicelab.core.text import exact

Counts = NDArray[np.int64]
State = TypeVar("State")
State_co = TypeVar("State_co", covariant=True)

# Checkpoints are this many to each e-fold of growth: under 400 in all for 10¹² steps.
_CHECKPOINT_DENSITY = 14
_PAIRS_WORTHWHILE = 1000
_REPORT_SECONDS = 0.02
_NAP_SECONDS = 0.005
MOST_KEPT = 40


def _bincount(outcomes: NDArray[np.integer[Any]], kinds: int) -> Counts:
    """Count each kind of outcome. Many bytes of few kinds are counted two at a time, which is faster."""
    if outcomes.dtype != np.uint8 or len(outcomes) < _PAIRS_WORTHWHILE * kinds:
        return np.bincount(outcomes, minlength=kinds)
    paired = len(outcomes) // 2 * 2
    pairs = np.bincount(outcomes[:paired].view(np.uint16), minlength=256 * kinds).reshape(kinds, 256)
    last = np.bincount(outcomes[paired:], minlength=kinds)
    return np.asarray(pairs[:, :kinds].sum(axis=0) + pairs.sum(axis=1) + last)


class CountHistory:
    """Counts of outcomes, kept also at checkpoints evenly spaced on a logarithmic axis.

    The checkpoints depend only on the number of steps, not on how the steps were batched.
    """

    def __init__(self, outcomes: int) -> None:
        self.steps = 0
        self.counts: Counts = np.zeros(outcomes, dtype=np.int64)
        self._next_checkpoint = 1
        self._checkpoints: list[tuple[int, Counts]] = []

    def add(self, outcomes: NDArray[np.integer[Any]]) -> None:
        """Count `outcomes`, which has one entry or one row for each step."""
        while len(outcomes):
            room = self._next_checkpoint - self.steps
            part, outcomes = outcomes[:room], outcomes[room:]
            # A new array each time, so that counts handed out earlier never change.
            self.counts = self.counts + _bincount(part.ravel(), len(self.counts))
            self.steps += len(part)
            if self.steps == self._next_checkpoint:
                self._checkpoints.append((self.steps, self.counts))
                self._next_checkpoint += 1 + self.steps // _CHECKPOINT_DENSITY

    def past(self) -> list[tuple[int, Counts]]:
        """Return the step number and the counts at each checkpoint, and at the present."""
        points = [point for point in self._checkpoints if point[0] < self.steps]
        return [*points, (self.steps, self.counts)] if self.steps else []


class Simulation(Protocol[State_co]):
    batch: int
    """So many steps take about a millisecond."""

    def advance(self, steps: int, /) -> None: ...

    def snapshot(self) -> State_co:
        """Return the state now, as a value that later steps leave alone."""


def paced(
    simulation: Simulation[State], steps: int, per_second: float = math.inf
) -> Iterator[tuple[int, State] | None]:
    """Take `steps` steps, the first at once.

    It yields every few milliseconds so that the caller can stop it: now and then with the steps done and
    the state, always so at the end, and otherwise with None.
    """
    started = reported_at = time.monotonic()
    done = reported = 0
    while done < steps:
        now = time.monotonic()
        due = steps if math.isinf(per_second) else min(steps, 1 + int((now - started) * per_second))
        size = min(due - done, simulation.batch)
        simulation.advance(size)
        done += size
        if done > reported and now - reported_at >= _REPORT_SECONDS:
            reported, reported_at = done, now
            yield done, simulation.snapshot()
        else:
            yield None
        if done == due < steps:
            time.sleep(_NAP_SECONDS)
    yield done, simulation.snapshot()


@lru_cache(maxsize=8)
def _odds_of(die: Die) -> tuple[object, ...]:
    return die.values, *map(exact, die.probabilities + die.fair_probabilities)


def run_key(die: Die, *options: object) -> str:
    """Return a key that all dice share which roll alike, whatever their names and marks."""
    return hashlib.sha256(ascii((_odds_of(die), options)).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Run:
    """A kept run, which its seed and steps make again. `key` stands for what is rolled, and how."""

    key: str
    seed: int
    steps: int = 0

    def __post_init__(self) -> None:
        checked_seed(self.seed)
        limits.whole_number("The length of a run", self.steps, 0, limits.MAX_COUNT)


def with_run(runs: tuple[Run, ...], run: Run) -> tuple[Run, ...]:
    """Return the runs with this one first, in place of any with its key. Only the first may be empty."""
    return (run, *(other for other in runs if other.key != run.key and other.steps))[:MOST_KEPT]


@dataclass(frozen=True)
class Subject:
    """The thing that a run rolls. `create` makes its simulation from a seed.

    Each `unit` takes so many `rolls`. The `die` may be renamed or marked afresh in the middle of a run.
    A second die and its number are `versus`. They are no part of the key, so a run keeps its seed and its
    length when they come or go.
    """

    key: str
    create: Callable[[int], Simulation[Any]]
    die: Die | None = None
    unit: str = "roll"
    rolls: int = 1
    versus: tuple[Die, int] | None = None

    @property
    def awaits_odds(self) -> bool:
        """Return whether a die has only estimated odds so far, under which nothing is counted."""
        return bool((self.die and self.die.is_estimate) or (self.versus and self.versus[0].is_estimate))


class LiveRun:
    """A run in memory. It is `behind` its record until the recorded steps have been made again."""

    def __init__(self, subject: Subject, record: Run, is_example: bool = False) -> None:
        self.simulation, self._rolls = subject.create(record.seed), subject.rolls
        self.batch = max(self.simulation.batch // subject.rolls, 1)
        self.versus = subject.versus
        self.recorded, self.is_example, self.done = record, is_example, 0

    @property
    def behind(self) -> int:
        return max(self.recorded.steps - self.done, 0)

    @property
    def record(self) -> Run:
        return replace(self.recorded, steps=self.done + self.behind)

    def follow(self, subject: Subject) -> None:
        if subject.die and hasattr(self.simulation, "die"):
            self.simulation.die = subject.die

    def advance(self, steps: int) -> None:
        self.simulation.advance(steps * self._rolls)
        self.done += steps

    def snapshot(self) -> Any:
        return self.simulation.snapshot()
