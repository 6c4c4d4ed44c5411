"""From launching Python until the picture in the window has been painted."""

import compileall
import os
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import dicelab
from dicelab.gui.odds_of_bodies import plan_compiling, until_compiled
from tests.benchmarks.measure import Result, race

REPORT_AFTER_PAINTING = """
import os, time

def report_after_painting(widget_class):
    paint = widget_class.paintEvent
    def painted(self, event):
        paint(self, event)
        print(time.time(), flush=True)
        os._exit(0)
    widget_class.paintEvent = painted
"""
OURS = """
from dicelab.gui.{} as Watched
from dicelab.cli import main
report_after_painting(Watched)
main([])
"""
BARE = """
from PySide6.QtWidgets import QApplication, QMainWindow
import pyqtgraph
report_after_painting(pyqtgraph.PlotWidget)
app, window = QApplication([]), QMainWindow()
window.setCentralWidget(pyqtgraph.PlotWidget())
window.resize(1280, 820)
window.show()
app.exec()
"""


def until_painted(script, **environment):
    command, start = [sys.executable, "-c", REPORT_AFTER_PAINTING + script], time.time()
    output = subprocess.check_output(command, env=os.environ | environment, timeout=60)
    return 1000 * (float(output) - start)


def at_first_start(launch):
    with TemporaryDirectory() as home:
        return launch(DICELAB_HOME=home)


def run():
    # As an installer does, and has done for the peer.
    compileall.compile_dir(Path(dicelab.__file__).parent, quiet=1)
    scripts = OURS.format("window import MainWindow"), OURS.format("widgets.die_view import DieView"), BARE
    window, die, bare = (partial(until_painted, script) for script in scripts)
    # A home that has seen the physics compiled is what every later start finds.
    plan_compiling()
    list(until_compiled())
    window, die, first, bare = race(
        window, die, partial(at_first_start, die), bare, rounds=9, measure=lambda launch: launch()
    )
    commands = (["-m", "dicelab", "roll", "d6", "-n", "10"], ["-c", "import numpy"])
    runs = (partial(subprocess.check_output, [sys.executable, *command]) for command in commands)
    yield Result("dicelab roll d6 -n 10, against importing NumPy", *race(*runs, rounds=15), "ms", within=3)
    yield Result(
        "First painted window, against a bare PySide6 and pyqtgraph one", window, bare, "ms", within=1.5
    )
    yield Result("First painted die, against the same", die, bare, "ms", within=2)
    yield Result("The same at the very first start", first, bare, "ms", within=2)
