"""The d120's frame time, and how soon the window takes input while it rolls flat out."""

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
from dicelab.gui.app import prepare
from dicelab.gui.widgets.die_view import DieView
from dicelab.gui.window import MainWindow
from tests.benchmarks.measure import Result, race
from tests.gui.user import control

SIDE = 800
# The delay up to which a response feels immediate (Miller, 1968).
INSTANT_MS = 100


def frame_times(window):
    from pyqtgraph import opengl

    mesh = dicelab.die_mesh(window.workbench.die, size=2)
    peer = opengl.GLViewWidget()
    peer.setCameraPosition(distance=2.6)
    data = opengl.MeshData(np.array(mesh.vertices), np.array(mesh.faces))
    peer.addItem(opengl.GLMeshItem(meshdata=data, smooth=False, shader="shaded", drawEdges=True))
    for label, centre in zip(window.workbench.die.labels, mesh.triangles_center, strict=True):
        peer.addItem(opengl.GLTextItem(pos=centre, text=label.mark))
    ours = DieView(window.workbench)
    for view in (peer, ours):
        view.setFixedSize(SIDE, SIDE)
        view.show()
        QTest.qWaitForWindowExposed(view)

    def our_frame():
        QTest.keyClick(ours, Qt.Key.Key_Right)
        ours.repaint()

    def peer_frame():
        peer.orbit(10, 0)
        peer.repaint()

    def timed(frame):
        # Qt drops a repaint that comes within one refresh of the last.
        QTest.qWait(20)
        start = time.perf_counter()
        frame()
        return 1000 * (time.perf_counter() - start)

    times = race(our_frame, peer_frame, rounds=100, measure=timed)
    peer.close()
    ours.close()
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


def input_delay(window, tab_key):
    QTest.keyClick(window, tab_key, Qt.KeyboardModifier.ControlModifier)
    QTest.keyClick(control(window, "Speed"), Qt.Key.Key_End)
    QTest.mouseClick(control(window, "Run"), Qt.MouseButton.LeftButton)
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
    QTest.qWaitForWindowActive(window)
    for name, key in (("Roller", Qt.Key.Key_2), ("Unbias", Qt.Key.Key_3)):
        delay = input_delay(window, key)
        yield Result(
            f"Input delay in {name} at full speed (95th percentile)", delay, INSTANT_MS, "ms", within=1
        )
    if QOpenGLContext().create():
        yield Result("A numbered d120 frame, against pyqtgraph.opengl", *frame_times(window), "ms", faster=3)
    else:
        print("The frame benchmark needs OpenGL for its peer: use a desktop or xvfb-run.", file=sys.stderr)
    window.close()
