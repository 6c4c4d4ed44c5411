"""Runs that are kept. A seed and a number of steps are enough to make one again."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from dicelab.core import limits
from dicelab.core.die import Die
from dicelab.core.sampling import checked_seed
from dicelab.core.simulation import Simulation
from dicelab.core.text import exact

MOST_KEPT = 40


@lru_cache(maxsize=8)
def _odds_of(die: Die) -> tuple[object, ...]:
    return die.values, *map(exact, die.probabilities + die.fair_probabilities)


def run_key(die: Die, *options: object) -> str:
    """The same for all dice that roll alike, whatever their names and marks."""
    return hashlib.sha256(ascii((_odds_of(die), options)).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Run:
    """`key` stands for what is rolled, and how."""

    key: str
    seed: int
    steps: int = 0

    def __post_init__(self) -> None:
        checked_seed(self.seed)
        limits.whole_number("The length of a run", self.steps, 0, limits.MAX_COUNT)


def with_run(runs: tuple[Run, ...], run: Run) -> tuple[Run, ...]:
    """The run goes first, in place of any other with its key. Only the first may be empty."""
    return (run, *(other for other in runs if other.key != run.key and other.steps))[:MOST_KEPT]


@dataclass(frozen=True)
class Subject:
    """What is rolled. `create` makes its simulation from a seed, and each `unit` takes so many `rolls`.

    The `die` may be renamed or marked afresh in the middle of a run.
    """

    key: str
    create: Callable[[int], Simulation[Any]]
    die: Die | None = None
    unit: str = "roll"
    rolls: int = 1


class LiveRun:
    """A run in memory. It is `behind` its record until the recorded steps have been made again."""

    def __init__(self, subject: Subject, record: Run, is_example: bool = False) -> None:
        self.simulation, self._rolls = subject.create(record.seed), subject.rolls
        self.batch = max(self.simulation.batch // subject.rolls, 1)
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
