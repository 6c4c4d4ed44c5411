"""Timing, and the comparison of a figure with its peer's."""

import statistics
import time
import tracemalloc
from dataclasses import dataclass


@dataclass
class Result:
    """Lower figures are better. Give `faster` for the least peer/ours, or `within` for the most ours/peer."""

    name: str
    ours: float
    peer: float
    unit: str
    faster: float = 0
    within: float = 0

    @property
    def ratio(self):
        return self.peer / self.ours if self.faster else self.ours / self.peer

    @property
    def met(self):
        return self.ratio >= self.faster if self.faster else self.ratio <= self.within

    def row(self):
        target = (
            f"at least {self.faster:g} times as fast" if self.faster else f"at most {self.within:g} times"
        )
        figures = (f"{figure:,.{1 if figure >= 10 else 3}f} {self.unit}" for figure in (self.ours, self.peer))
        return self.name, *figures, f"{self.ratio:.2f}", target, "met" if self.met else "MISSED"


def milliseconds(action):
    start = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - start)


def race(*actions, rounds, measure=milliseconds):
    """The median for each action. They take turns, so that a busy spell slows them alike."""
    figures = [[measure(action) for action in actions] for _ in range(rounds + 1)][1:]
    return [statistics.median(column) for column in zip(*figures, strict=True)]


def peak_kilobytes(action):
    tracemalloc.start()
    action()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1000
