"""Frame times, and how soon the window takes input while it rolls."""

import itertools
import math
import statistics
import sys
import threading
import time

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtGui import QOpenGLContext
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import dicelab
from dicelab.figures.die.tray import Toss, Tray
from dicelab.gui.app import prepare
from dicelab.gui.widgets.die_view import DieView
from dicelab.gui.widgets.transport import TrayView
from dicelab.gui.window import MainWindow
from dicelab.store.settings import RATES, SecondDie
from tests.benchmarks.measure import Result, race
from tests.gui.user import control, open_tab, wait_for_jobs

SIDE = 800
# The delay up to which a response feels immediate (Miller, 1968).
INSTANT_MS = 100


def frame_times(window):
    from pyqtgraph import opengl

    mesh = dicelab.die_mesh(window.workbench.die, size=2, lay_flat=False)
    peer = opengl.GLViewWidget()
    peer.setCameraPosition(distance=2.6)
    data = opengl.MeshData(np.array(mesh.vertices), np.array(mesh.faces))
    peer.addItem(opengl.GLMeshItem(meshdata=data, smooth=False, shader="shaded", drawEdges=True))
    for label, centre in zip(window.workbench.die.labels, mesh.triangles_center, strict=True):
        peer.addItem(opengl.GLTextItem(pos=centre, text=label.mark))
    ours = DieView(window.workbench)
    tray, toss = TrayView(window.workbench), Toss(dicelab.get_die("d20"), tuple(range(1, 11)))
    moments = itertools.cycle(np.linspace(0, 0.99, 50))
    for view in (peer, ours, tray):
        view.setFixedSize(SIDE, SIDE)
        view.show()
        QTest.qWaitForWindowExposed(view)

    def our_frame():
        QTest.keyClick(ours, Qt.Key.Key_Right)
        ours.repaint()

    def tray_frame():
        tray.show_figure(Tray(toss, "55", progress=next(moments)))
        tray.repaint()

    def peer_frame():
        peer.orbit(10, 0)
        peer.repaint()

    def timed(frame):
        # Qt drops a repaint that comes within one refresh of the last.
        QTest.qWait(20)
        start = time.perf_counter()
        frame()
        return 1000 * (time.perf_counter() - start)

    times = race(our_frame, tray_frame, peer_frame, rounds=100, measure=timed)
    for view in (peer, ours, tray):
        view.close()
    return times


class Probe(QObject):
    """Posts events from another thread, as the window system does, and notes how long each waits."""

    def __init__(self):
        super().__init__()
        self.waits, self.received = [], threading.Event()

    def customEvent(self, _event):
        self.waits.append(1000 * (time.perf_counter() - self.sent))
        self.received.set()

    def post(self, count):
        for pause in np.random.default_rng(1).uniform(0.005, 0.03, count):
            time.sleep(pause)
            self.received.clear()
            self.sent = time.perf_counter()
            QApplication.postEvent(self, QEvent(QEvent.Type.User))
            self.received.wait()


def input_delay(window, tab, speed):
    open_tab(window, tab)
    wait_for_jobs(window)
    control(window, "Speed").setValue(RATES.index(speed))
    QTest.mouseClick(control(window, "Play"), Qt.MouseButton.LeftButton)
    probe, loop, watch = Probe(), QEventLoop(), QTimer(interval=100)
    poster = threading.Thread(target=probe.post, args=(200,))
    watch.timeout.connect(lambda: poster.is_alive() or loop.quit())
    poster.start()
    watch.start()
    loop.exec()
    QTest.mouseClick(control(window, "Pause"), Qt.MouseButton.LeftButton)
    return statistics.quantiles(probe.waits, n=20)[-1]


def run():
    app = QApplication.instance() or QApplication([])
    prepare(app)
    window = MainWindow(dicelab.get_die("d120"))
    window.show()
    QTest.qWaitForWindowExposed(window)
    for name in ("Roller", "Unbias"):
        delay = input_delay(window, name, math.inf)
        yield Result(
            f"Input delay in {name}, a d120 at full speed (95th percentile)",
            delay,
            INSTANT_MS,
            "ms",
            within=1,
        )
    d120 = window.workbench.die
    window.workbench.roller.change(versus=SecondDie())
    for name, speed in (("at full speed", math.inf), ("tumbling", 2)):
        delay = input_delay(window, "Roller", speed)
        yield Result(f"The same with two d120 compared, {name}", delay, INSTANT_MS, "ms", within=1)
    window.workbench.roller.change(versus=None)
    window.workbench.choose_die(dicelab.get_die("d20"))
    window.workbench.roller.change(dice=10)
    yield Result(
        "The same with ten d20 tumbling", input_delay(window, "Roller", 2), INSTANT_MS, "ms", within=1
    )
    window.workbench.choose_die(dicelab.get_die("d6"))
    yield Result(
        "The same with trials acted out", input_delay(window, "Unbias", 2), INSTANT_MS, "ms", within=1
    )
    window.workbench.choose_die(d120)
    if QOpenGLContext().create():
        die, tray, peer = frame_times(window)
        yield Result("A numbered d120 frame, against pyqtgraph.opengl", die, peer, "ms", faster=3)
        yield Result("A frame of ten tumbling d20, against the same", tray, peer, "ms", within=1)
    else:
        print("The frame benchmark needs OpenGL for its peer: use a desktop or xvfb-run.", file=sys.stderr)
    window.close()
