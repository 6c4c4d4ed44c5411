"""A seeded user who adds and removes things quickly, under a real event loop.

Qt deletes widgets only when control returns to such a loop, and a fault there kills the process. So this is a
program of its own: `python -m tests.gui.hasty_user HABIT SEED ACTIONS`. It prints `survived` at its end.
"""

import faulthandler
import os
import random
import sys
import traceback

import PySide6
import shiboken6
from PySide6.QtCore import QMetaObject, QObject, QPoint, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton, QTabBar, QWidget

from dicelab import get_die
from dicelab.figures.qt_setup import point_to_fonts
from dicelab.gui.app import prepare
from dicelab.gui.window import MainWindow
from tests.gui.user import LEFT, NO_MODIFIER, entries_of, open_tab

DICE = ("d2", "d6", "d10", "d20", "disc", "coin", "prism", "cuboid", "d12", "d4:round=0.2")
EXPRESSIONS = ("d20 >= ac", "a d6 + b", "3d6", "2d6r<2", "5d10>=8+2", "d", "4d6 t5")


def unwatched_wrappers():
    """Return the Python wrappers of things that Qt owns and can delete without telling PySide.

    A QObject announces its end, and a class's QMetaObject has none.
    """
    # The older PySide that old systems get makes such wrappers itself, whenever a layout is added to another.
    if PySide6.__version_info__ < (6, 10):
        return []
    return [
        wrapper
        for wrapper in shiboken6.getAllValidWrappers()
        if not (
            isinstance(wrapper, QObject | QMetaObject)
            or shiboken6.createdByPython(wrapper)
            or shiboken6.ownedByPython(wrapper)
        )
    ]


def controls(parent, opening, kind=QWidget):
    found = parent.findChildren(kind)
    return [w for w in found if w.accessibleName().startswith(opening) and w.isVisible() and w.isEnabled()]


def press_one(parent, opening, chooser):
    if found := controls(parent, opening, QPushButton):
        pressed = chooser.choice(found)
        if menu := pressed.menu():
            menu.aboutToShow.emit()
            chooser.choice(entries_of(menu)).trigger()
        else:
            QTest.mouseClick(pressed, LEFT, NO_MODIFIER, QPoint(8, pressed.height() // 2))


def enter(box, text):
    box.selectAll()
    QTest.keyClicks(box, text)


def with_examples(window, chooser):
    press_one(window, chooser.choice(("Examples", "Remove expression", "Remove expression")), chooser)


def with_expressions(window, chooser):
    if chooser.random() < 0.3 and (boxes := controls(window, "Expression ")):
        enter(chooser.choice(boxes), chooser.choice(EXPRESSIONS))
    else:
        openings = ("New expression", "Examples", "Remove expression", "Give ", "Undo", "Redo")
        press_one(window, chooser.choice(openings), chooser)


def with_sets(window, chooser):
    press_one(window, chooser.choice(("Add die", "Remove die", "Undo", "Redo")), chooser)


def with_dice(window, chooser):
    """Each change of die builds anew the controls of the page in front."""
    if chooser.random() < 0.15:
        bar = chooser.choice([bar for bar in window.findChildren(QTabBar) if bar.isVisible()])
        bar.setCurrentIndex(chooser.randrange(bar.count()))
    else:
        window.workbench.choose_shape(chooser.choice(DICE))


# Each habit has the tab and the page on which it starts.
HABITS = {
    "examples": (with_examples, ["Odds"]),
    "expressions": (with_expressions, ["Odds"]),
    "sets": (with_sets, ["Sets"]),
    "proportions": (with_dice, ["Shapes", "Shape"]),
    "calipers": (with_dice, ["Throw", "Calipers"]),
}


def fail(*fault):
    traceback.print_exception(*fault)
    os._exit(1)


def main(habit, seed, actions):
    faulthandler.enable()
    sys.excepthook = fail
    point_to_fonts()
    app = QApplication([])
    prepare(app)
    window, chooser = MainWindow(get_die("d6")), random.Random(seed)
    window.show()
    act, titles = HABITS[habit]
    for title in titles:
        open_tab(window, title)

    def go_on(left):
        if left:
            act(window, chooser)
            QTimer.singleShot(chooser.choice((0, 0, 5, 40)), lambda: go_on(left - 1))
        else:
            assert not (left_over := unwatched_wrappers()), left_over
            window.close()

    QTimer.singleShot(0, lambda: go_on(actions))
    app.exec()
    print("survived")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
