"""How soon new odds follow a change of load in the Roller, and how soon input is taken meanwhile."""

import statistics
import threading

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import dicelab
from dicelab.gui.app import prepare
from dicelab.gui.window import MainWindow
from dicelab.physics.throwing import load_engine
from tests.benchmarks.measure import Result, milliseconds
from tests.benchmarks.window import INSTANT_MS, Probe
from tests.gui.user import control, open_tab, wait_for_jobs

CHANGES = 7


def run_until(condition):
    loop, watch = QEventLoop(), QTimer(interval=5)
    watch.timeout.connect(lambda: condition() and loop.quit())
    watch.start()
    loop.exec()
    watch.stop()


def run():
    prepare(QApplication.instance() or QApplication([]))
    load_engine()
    window = MainWindow(dicelab.get_die("d20").made(size=20.0))
    window.show()
    QTest.qWaitForWindowExposed(window)
    open_tab(window, "Roller")
    ball, probe, times = control(window, "Ball"), Probe(), []

    def enlarge_the_ball():
        """Each ball is new, so no prediction is ever found in the cache."""
        done = threading.Event()

        def keep_posting():
            while not done.is_set():
                probe.post(1)

        poster = threading.Thread(target=keep_posting)
        poster.start()
        QTest.keyClick(ball, Qt.Key.Key_Right)
        assert window.workbench.die.is_estimate
        run_until(lambda: not window.workbench.die.is_estimate)
        done.set()
        run_until(lambda: not poster.is_alive())

    for _ in range(CHANGES):
        peer = milliseconds(lambda: dicelab.throw("d6", 20_000, seed=1))
        times.append((milliseconds(enlarge_the_ball), peer))
        wait_for_jobs(window)
    ours, peer = map(statistics.median, zip(*times, strict=True))
    yield Result("New odds for a loaded d20, against 20,000 throws of a d6", ours, peer, "ms", within=2)
    delay = statistics.quantiles(probe.waits, n=20)[-1]
    yield Result("Input delay meanwhile (95th percentile)", delay, INSTANT_MS, "ms", within=1)
    window.close()
