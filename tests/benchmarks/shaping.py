"""The longest that the window is deaf while a shape is dragged, and until the finished die has landed."""

import statistics
import time
from itertools import count, pairwise

from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import dicelab
from dicelab.gui.app import prepare
from dicelab.gui.jobs import Job
from dicelab.gui.widgets.die_view import DieView
from dicelab.gui.window import MainWindow
from tests.benchmarks.measure import Result
from tests.benchmarks.window import INSTANT_MS
from tests.gui.user import LEFT, NO_MODIFIER, click, control, handle_of, open_tab, wait_for_jobs, wait_until

MOST_MS = 50
MOVES, MOVE_MS, ROUNDS = 60, 16, 3
DRAGS = (
    ("the point of a rounded d120", "isohedron:group=Ih,lat=79,lon=62,round=0.2", "Map of shapes", (25, 30)),
    ("the rise of a rounded d120", "d120:round=0.2", "Rise slider", (-120, 0)),
    ("the rounding of a d120", "d120:round=0.2", "Amount slider", (80, 0)),
    ("a rounded d100 up to a d240", "d100:round=0.2", "Faces slider", (200, 0)),
)
VIEWS = (
    (["Weights"], "with the weights shown"),
    (["Weights", "Why it is fair"], "during the proof"),
    (["Compare"], "beside a second die"),
)
TURNS = count()


def longest_gap(steps):
    """Runs the event loop, takes a step every `MOVE_MS`, and times the gaps in a 1 ms heartbeat."""
    beats, loop = [time.perf_counter()], QEventLoop()
    heart, hand = (QTimer(interval=ms, timerType=Qt.TimerType.PreciseTimer) for ms in (1, MOVE_MS))
    heart.timeout.connect(lambda: beats.append(time.perf_counter()))
    hand.timeout.connect(lambda: next(steps, True) and loop.quit())
    heart.start()
    hand.start()
    loop.exec()
    heart.stop()
    hand.stop()
    return 1000 * max(later - earlier for earlier, later in pairwise(beats))


def blocks(window, name, way):
    widget, jobs, before = control(window, name), window.findChildren(Job), window.workbench.die
    start = QPoint(*widget.place.astype(int).tolist()) if hasattr(widget, "place") else handle_of(widget)

    def dragging():
        QTest.mousePress(widget, LEFT, NO_MODIFIER, start)
        for move in range(1, MOVES + 1):
            yield QTest.mouseMove(widget, start + way * move / MOVES)

    def landing():
        QTest.mouseRelease(widget, LEFT, NO_MODIFIER, start + way)
        while any(job.is_running for job in jobs):
            yield
        yield from [None] * 5

    found = longest_gap(dragging()), longest_gap(landing())
    assert window.workbench.die != before, f"{name} was not dragged"
    return found


def drag_times(window):
    """For each of the drags, the median of the longest block during it and of the one after it."""
    for what, die, name, way in DRAGS:
        rounds = []
        for _ in range(ROUNDS):
            # Each round starts from another die, or it would find its shapes ready.
            turn = next(TURNS)
            window.workbench.choose_die(dicelab.get_die(die.replace("0.2", f"0.2{turn:02}")))
            wait_for_jobs(window)
            QTest.qWait(100)
            rounds.append(blocks(window, name, QPoint(*way) + QPoint(3 * (turn % ROUNDS), 0)))
        yield what, *map(statistics.median, zip(*rounds, strict=True))


def run():
    prepare(QApplication.instance() or QApplication([]))
    window = MainWindow(dicelab.get_die("d120"))
    window.resize(1366, 768)
    window.show()
    QTest.qWaitForWindowExposed(window)
    wait_until(lambda: window.findChildren(DieView))
    open_tab(window, "Shape")
    landings = []
    for what, dragging, landing in drag_times(window):
        landings.append(landing)
        yield Result(f"Longest block while dragging {what}", dragging, MOST_MS, "ms", within=1)
    for clicks, view in VIEWS:
        for name in clicks:
            click(window, name)
        _, dragging, landing = zip(*drag_times(window), strict=True)
        landings += landing
        yield Result(f"The longest of those {view}", max(dragging), MOST_MS, "ms", within=1)
    yield Result("Longest block after letting go, in any of those", max(landings), INSTANT_MS, "ms", within=1)
    window.close()
