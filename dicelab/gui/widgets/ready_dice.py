"""The dice of a lesson are each one click away, on buttons, in a menu or in a list."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QWheelEvent
from PySide6.QtWidgets import QGridLayout, QMenu, QPushButton, QWidget

from dicelab.core.die import Die
from dicelab.core.text import abridged
from dicelab.gui.widgets.basics import TIGHT, TypedChoice, button, control_text, described
from dicelab.gui.workbench import Workbench
from dicelab.shapes.bias import FAIR_COIN, ready_dice
from dicelab.shapes.dice import die_title

_LONGEST_NAME = 18
_COMMON_SIDES = (2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20, 24, 30, 48, 50, 60, 100, 120)
_COMMON_DICE = ["disc", *(f"d{sides}" for sides in _COMMON_SIDES)]
_USUAL_DICE = ("d4", "d6", "d7", "d8", "d10", "d12", "d20", "d30", "d120")
Actions = Mapping[str, Callable[[], object]]


def loading(choose: Callable[[Die], object], *names: str) -> dict[str, Callable[[], object]]:
    return {name: partial(choose, ready_dice()[name]) for name in names}


def ready_buttons(actions: Actions, across: int) -> QGridLayout:
    grid = QGridLayout()
    grid.setSpacing(TIGHT)
    for index, (text, action) in enumerate(actions.items()):
        line, place = divmod(index, across)
        width = across - place if index == len(actions) - 1 else 1
        grid.addWidget(
            button(text, f"Go on with a {text[0].lower()}{text[1:]}", action), line, place, 1, width
        )
    return grid


class DieMenu(QPushButton):
    """While presenting, this menu stands in for the bar and the controls that are put away."""

    def __init__(self, parent: QWidget, workbench: Workbench, actions: Actions) -> None:
        super().__init__(parent)
        described(self, "Die", "Go on with another die").setObjectName("menu")
        self._workbench, self._actions, self._menu = workbench, actions, QMenu(self)
        self._menu.aboutToShow.connect(self._fill)
        self.setMenu(self._menu)
        workbench.look_changed.connect(self._follow_look)
        self._follow_look()

    def _fill(self) -> None:
        self._menu.clear()
        for text, action in self._actions.items():
            self._menu.addAction(text, action)
        self._menu.addSeparator()
        for name, die in self._workbench.own_dice().items():
            entry = self._menu.addAction(name.replace("&", "&&"), partial(self._workbench.choose_die, die))
            entry.setCheckable(True)
            entry.setChecked(self._workbench.is_current(die))

    def _follow_look(self) -> None:
        self.setVisible(self._workbench.is_presenting)

    def show_die(self, die: Die) -> None:
        self.setText(control_text(abridged(die_title(die), _LONGEST_NAME)))


def shape_menu(parent: QWidget, workbench: Workbench, *ready: str) -> DieMenu:
    """Return a menu of any `ready` dice and the usual shapes, which names the current die."""
    shapes = {name: partial(workbench.choose_shape, name) for name in _USUAL_DICE}
    menu = DieMenu(parent, workbench, loading(workbench.choose_die, *ready) | shapes)
    menu.setAccessibleName("Choose a die")

    def follow() -> None:
        menu.show_die(workbench.seen_die)

    for changed in (workbench.die_changed, workbench.hiding_changed):
        changed.connect(follow)
    follow()
    return menu


class DieChooser(TypedChoice):
    """The chooser lists any `first` entries, the user's own dice, the ready ones and the common ones.

    Any other can be typed. A stray scroll or key must not exchange the die.
    """

    chosen = Signal(str)

    def __init__(self, workbench: Workbench, *first: str) -> None:
        super().__init__(len(_COMMON_DICE) + 4)
        self._workbench, self._first = workbench, first
        self._own_dice: dict[str, Die] = {}
        self.addItems(_COMMON_DICE)
        self.setCurrentIndex(-1)
        self.setMinimumWidth(150)
        self.textActivated.connect(self._choose)
        if editor := self.lineEdit():
            editor.returnPressed.connect(lambda: self._choose(self.currentText()))

    def _choose(self, text: str) -> None:
        if text.strip():
            self.chosen.emit(text if text in self._own_dice else text.strip())

    def listed_die(self, text: str) -> Die | None:
        """Return the user's own die or the ready one that an entry stands for."""
        # Whoever types “coin” means one with two sides, and not the thick shape of that name.
        return self._own_dice.get(text) or ready_dice().get(FAIR_COIN if text.casefold() == "coin" else text)

    def show_hint(self, text: str) -> None:
        if editor := self.lineEdit():
            editor.setPlaceholderText(text)

    def showPopup(self) -> None:
        typed, self._own_dice = self.currentText(), self._workbench.own_dice()
        self.clear()
        for entries in (self._first, self._own_dice, ready_dice(), _COMMON_DICE):
            if entries and self.count():
                self.insertSeparator(self.count())
            self.addItems(list(entries))
        self.setCurrentIndex(-1)
        self.setEditText(typed)
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            self.showPopup()
        else:
            super().keyPressEvent(event)
