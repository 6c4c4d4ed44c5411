"""The dice of a lesson are each one click away, on buttons or in a menu."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QGridLayout, QMenu, QPushButton, QWidget

from dicelab.core.die import Die
from dicelab.core.text import abridged
from dicelab.gui.widgets.basics import TIGHT, button, control_text, described
from dicelab.gui.workbench import Workbench
from dicelab.shapes.bias import ready_dice
from dicelab.shapes.dice import die_title

_LONGEST_NAME = 18
_USUAL_DICE = ("d4", "d6", "d7", "d8", "d10", "d12", "d20", "d30", "d120")
Actions = Mapping[str, Callable[[], object]]


def loading(choose: Callable[[Die], object], *names: str) -> dict[str, Callable[[], object]]:
    return {name: partial(choose, ready_dice()[name]) for name in names}


def ready_buttons(actions: Actions, across: int) -> QGridLayout:
    grid = QGridLayout()
    grid.setSpacing(TIGHT)
    for index, (text, action) in enumerate(actions.items()):
        grid.addWidget(
            button(text, f"Go on with a {text[0].lower()}{text[1:]}", action), *divmod(index, across)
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


def shape_menu(parent: QWidget, workbench: Workbench) -> DieMenu:
    """Return a menu of the usual dice, which names the current one."""
    menu = DieMenu(parent, workbench, {name: partial(workbench.choose_shape, name) for name in _USUAL_DICE})
    workbench.die_changed.connect(lambda: menu.show_die(workbench.die))
    menu.show_die(workbench.die)
    return menu
