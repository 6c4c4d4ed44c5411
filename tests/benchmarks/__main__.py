"""Runs the benchmarks and prints each beside its peer: `python -m tests.benchmarks [NAME...]`."""

import json
import os
import platform
import subprocess
import sys
import tempfile
from pathlib import Path

from PySide6.QtGui import QGuiApplication

from dicelab.cli.output import print_table
from tests.benchmarks.measure import Result

MODULES = (
    "rolling",
    "unbiasing",
    "odds",
    "heavy_odds",
    "drawing",
    "throwing",
    "tuning",
    "designing",
    "engraving",
    "logbook",
    "tabletop",
    "memory",
    "verdicts",
    "startup",
    "window",
    "shaping",
    "loading",
)


def results_of(name):
    """Return a module's results, and whether it ran to its end.

    Each has a process and a home of its own, so that a crash, a large heap or a stored window stays there.
    """
    with tempfile.TemporaryDirectory() as folder:
        path, home = Path(folder, "results"), Path(folder, "home")
        path.touch()
        command = [sys.executable, "-m", f"{__package__}.measure", f"{__package__}.{name}", path]
        code = subprocess.run(command, env=os.environ | {"DICELAB_HOME": str(home)}, check=False).returncode
        return [Result(**json.loads(line)) for line in path.read_text().splitlines()], code == 0


def main(names):
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    # Xvfb resets when its last client leaves, and meanwhile turns the next one away.
    _client = QGuiApplication([])
    runs = {name: results_of(name) for name in names}
    results = [result for found, _ in runs.values() for result in found]
    failed = [name for name, (_, has_ended) in runs.items() if not has_ended]
    print(platform.platform(terse=True), f"with {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print_table(("benchmark", "dicelab", "peer", "ratio", "target", ""), (r.row() for r in results), "<>>><<")
    for name in failed:
        print(f"FAILED: the module {name} did not run to its end.")
    return 1 if failed or not all(result.met for result in results) else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or MODULES))
