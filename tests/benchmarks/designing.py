"""A design of 2d6 against 100,000 throws of a d6: whole commands, in CPU time on one core."""

from tests.benchmarks.measure import Result, cpu_seconds, race


def run():
    times = race("design 2d6 --cores 1", "throw d6 -n 100000 --cores 1", rounds=1, measure=cpu_seconds)
    yield Result("A design of 2d6, against 100,000 throws of a d6", *times, "s", within=3)
