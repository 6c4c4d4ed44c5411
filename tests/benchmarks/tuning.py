"""The two longest tunings against `throw d6 -n 100000`: whole commands, in CPU time over all cores."""

from tests.benchmarks.measure import Result, cpu_seconds

PEER = "throw d6 -n 100000"
TUNINGS = ("tune coin", "tune sphere-cut")


def run():
    # So that no figure includes compiling.
    cpu_seconds("throw d6 -n 1")
    for command in TUNINGS:
        before, ours, after = map(cpu_seconds, (PEER, command, PEER))
        yield Result(f"dicelab {command}, against {PEER}", ours, (before + after) / 2, "s", within=3)
