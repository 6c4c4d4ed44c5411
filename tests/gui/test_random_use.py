"""A seeded user who presses whatever can be pressed. Any exception or Qt warning fails the test."""

import gc
import os
import random
import subprocess
import sys
import threading

import pytest
from PySide6.QtCore import QEvent, QObject, QPoint, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QSlider,
    QTabBar,
    QWidget,
)

from dicelab.gui.jobs import Job
from dicelab.gui.tabs import TABS
from tests.gui.hasty_user import HABITS
from tests.gui.user import (
    Key,
    choose_die,
    click,
    click_at,
    entries_of,
    every_page,
    open_tab,
    paste_into,
    press,
    settle,
    shortcut,
    type_into,
    wait_for_jobs,
)

TEXTS = (
    "",
    "0",
    "1",
    "7",
    "-3",
    "d6",
    "d2",
    "2.5",
    "1e3",
    "<b>x",
    "=1+1",
    "3d6!",
    "4d6kh3",
    "2die",
    "d20 >= ac",
    "d{hit, miss}",
    "a, b",
    "1 2\n3 4",
)
DICE = ("d2", "d3", "d6", "d10", "d20", "d120", "disc", "coin", "prism", "two-u", "d4:round=0.2")
KEYS = (Key.Key_Up, Key.Key_Down, Key.Key_Left, Key.Key_PageUp, Key.Key_Home, Key.Key_Delete, Key.Key_3)
CONTROLS = (
    QAbstractButton
    | QAbstractItemView
    | QAbstractSpinBox
    | QComboBox
    | QLineEdit
    | QPlainTextEdit
    | QSlider
    | QTabBar
)
SEEDS = range(int(os.environ.get("DICELAB_RANDOM_SEEDS", "3")))


def use(widget, chooser):
    anywhere = QPoint(chooser.randrange(max(widget.width(), 1)), chooser.randrange(max(widget.height(), 1)))
    if isinstance(widget, QTabBar):
        click_at(widget, widget.tabRect(chooser.randrange(widget.count())).center())
    elif isinstance(widget, QPushButton) and widget.menu():
        widget.menu().aboutToShow.emit()
        chooser.choice(entries_of(widget.menu())).trigger()
    elif isinstance(widget, QAbstractButton):
        click_at(widget, QPoint(8, widget.height() // 2))
    elif isinstance(widget, QComboBox) and not widget.isEditable():
        press(widget, *[chooser.choice((Key.Key_Up, Key.Key_Down, Key.Key_Down))] * chooser.randint(1, 3))
    elif isinstance(widget, QComboBox | QAbstractSpinBox | QLineEdit):
        type_into(widget, chooser.choice(TEXTS).replace("\n", " "))
    elif isinstance(widget, QPlainTextEdit):
        paste_into(widget, chooser.choice(TEXTS))
    else:
        click_at(widget.viewport() if isinstance(widget, QAbstractItemView) else widget, anywhere)
        press(widget, chooser.choice(KEYS))


def usable(parent):
    return [
        w
        for w in parent.findChildren(QWidget)
        if isinstance(w, CONTROLS) and w.accessibleName() and w.isVisible() and w.isEnabled()
    ]


@pytest.fixture
def closing_dialogs(app):
    def close():
        if dialog := QApplication.activeModalWidget():
            dialog.reject()

    timer = QTimer(interval=30)
    timer.timeout.connect(close)
    timer.start()
    yield
    timer.stop()


@pytest.mark.thorough
@pytest.mark.timeout(300)
@pytest.mark.usefixtures("closing_dialogs")
@pytest.mark.parametrize("seed", SEEDS)
def test_random_use(launch, seed):
    chooser, window = random.Random(seed), launch("d6")
    for step in range(2 * 15 * len(TABS)):
        luck = chooser.random()
        if step % 15 == 0:
            shortcut(window, f"Ctrl+{step // 15 % len(TABS) + 1}")
        elif luck < 0.04 and "Change die" in (w.accessibleName() for w in usable(window)):
            choose_die(window, chooser.choice(DICE))
        elif luck < 0.09:
            shortcut(window, chooser.choice(("Ctrl+Z", "Ctrl+Z", "Ctrl+Y")))
        elif luck < 0.1:
            window.set_theme(chooser.choice(("light", "dark")))
        elif luck < 0.12:
            shortcut(window, chooser.choice(("Space", "Esc", "Ctrl+=", "Ctrl+0")))
        elif luck < 0.25:
            use(chooser.choice([w for w in usable(window) if isinstance(w, QTabBar)][-1:]), chooser)
        else:
            QApplication.clipboard().setText(chooser.choice(TEXTS))
            use(chooser.choice(usable(window.tab)), chooser)
        QTest.qWait(chooser.choice((0, 0, 40)))
    window.close()
    assert [thread for thread in threading.enumerate() if thread.name == "dicelab job"] == []
    assert launch().workbench.die == window.workbench.die


@pytest.mark.thorough(every=len(HABITS) * len(SEEDS))
@pytest.mark.timeout(300)
@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("seed", SEEDS)
def test_hasty_use_under_a_real_event_loop(request, habit, seed):
    command = [sys.executable, "-m", "tests.gui.hasty_user", habit, str(seed), "130"]
    ended = subprocess.run(command, cwd=request.config.rootpath, capture_output=True, text=True)
    assert (ended.returncode, ended.stdout) == (0, "survived\n"), ended.stderr


@pytest.mark.parametrize(
    ("tab", "page", "buttons"),
    [
        ("Odds", "Chances", ["Simulate", "Play"]),
        ("Unbias", "Trials", ["Play"]),
        # A die for 2d6 is shaped as soon as the page opens.
        ("Throw", "Design", []),
    ],
)
def test_closing_in_the_middle_of_a_job(launch, tab, page, buttons):
    window = launch("d6", tab)
    open_tab(window, page)
    for button in buttons:
        wait_for_jobs(window)
        click(window, button)
    assert any(job.is_running for job in window.findChildren(Job))
    window.close()
    assert [thread for thread in threading.enumerate() if thread.name == "dicelab job"] == []


@pytest.mark.thorough
def test_going_round_again_holds_no_more_objects(launch):
    window = launch("d6")

    def after_a_round():
        for die in ("d8", "d6"):
            open_tab(window, "Shapes")
            choose_die(window, die)
            assert len(list(every_page(window))) > 25
        settle()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
        return len(window.findChildren(QObject)), len(gc.get_objects())

    first, second = after_a_round(), after_a_round()
    assert second[0] <= first[0] + 5
    assert second[1] < first[1] + 3000
