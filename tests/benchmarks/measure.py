"""Timing, and the comparison of a figure with its peer's."""

import json
import os
import statistics
import subprocess
import sys
import time
import tracemalloc
from dataclasses import asdict, dataclass
from importlib import import_module
from pathlib import Path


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


def cpu_seconds(line):
    """Return the CPU time of a whole `dicelab` command, over all cores."""
    before, start = os.times(), time.perf_counter()
    subprocess.check_output([sys.executable, "-m", "dicelab", *line.split()])
    after = os.times()
    # Windows does not report the time of child processes.
    return sum(after[2:4]) - sum(before[2:4]) or time.perf_counter() - start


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


def record(module, path):
    """Run a module. Each result is shown and stored as it comes, since the whole takes long and may fail."""
    with Path(path).open("w") as file:
        for result in import_module(module).run():
            print(*result.row(), sep=" | ", file=sys.stderr)
            print(json.dumps(asdict(result), default=float), file=file, flush=True)


if __name__ == "__main__":
    record(*sys.argv[1:])
