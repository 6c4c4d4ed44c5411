"""What all the tabs share: the current die with its undo history, the palette, and the last folder used."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from dicelab.core.die import Die
from dicelab.figures.palette import Palette
from dicelab.shapes.dice import typed_die

_State = tuple[Die, object]
_UNDO_LIMIT = 500


class Workbench(QObject):
    die_changed = Signal()
    palette_changed = Signal()

    def __init__(self, parent: QObject, die: Die, palette: Palette, folder: str) -> None:
        super().__init__(parent)
        self.die = die
        self.lineage = object()
        """Stays the same while the die is only edited, and not exchanged for another."""
        self.palette = palette
        self.folder = folder
        self.history = QUndoStack(self, undoLimit=_UNDO_LIMIT)

    def edit_die(self, die: Die, action: str, gesture: object = None) -> None:
        """Make an edited `die` current. `action` names the step for Undo; one `gesture` is one step."""
        if die != self.die:
            self.history.push(_Change(self, (die, self.lineage), action, gesture))

    def choose_die(self, die: Die) -> None:
        """Put the current die aside for another."""
        if die != self.die:
            self.history.push(_Change(self, (die, object()), "change of die", None))

    def choose_shape(self, name: str) -> None:
        """Go on to a standard die, with the same size, depth and font, as for the next of a set."""
        self.choose_die(replace(typed_die(name), making=self.die.making))

    def set_palette(self, palette: Palette) -> None:
        self.palette = palette
        self.palette_changed.emit()


class _Change(QUndoCommand):
    def __init__(self, workbench: Workbench, after: _State, action: str, gesture: object) -> None:
        super().__init__(action)
        self._workbench, self._gesture = workbench, gesture
        self._before, self._after = (workbench.die, workbench.lineage), after

    def _show(self, state: _State) -> None:
        self._workbench.die, self._workbench.lineage = state
        self._workbench.die_changed.emit()

    def redo(self) -> None:
        self._show(self._after)

    def undo(self) -> None:
        self._show(self._before)

    def id(self) -> int:
        return -1 if self._gesture is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _Change) or other._gesture != self._gesture:
            return False
        self._after = other._after
        return True
