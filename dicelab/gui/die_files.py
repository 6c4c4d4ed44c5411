"""Open, Save and Save As for the current die."""

from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from dicelab.core.errors import DiceError
from dicelab.gui.widgets.dialogs import ask_what_to_open, ask_where_to_save, tell
from dicelab.gui.workbench import Workbench
from dicelab.store.die_file import open_die, save_die


class DieFiles(QObject):
    """Save goes back to the same file only for the same die: one with the same name, shape and numbers."""

    def __init__(self, window: QWidget, workbench: Workbench) -> None:
        super().__init__(window)
        self._window, self._workbench = window, workbench
        self._path: Path | None = None
        self._filed = workbench.die
        workbench.die_changed.connect(self._show_title)

    @property
    def _current_path(self) -> Path | None:
        return self._path if self._filed.made_fair() == self._workbench.die.made_fair() else None

    def _show_title(self) -> None:
        path, edited = self._current_path, self._filed != self._workbench.die
        self._window.setWindowTitle(f"{path.name}{' (edited)' * edited} – dicelab" if path else "dicelab")

    def _belongs_to(self, path: Path) -> None:
        self._path, self._filed = path, self._workbench.die
        self._show_title()

    def open(self) -> None:
        if path := ask_what_to_open(self._window, self._workbench, "Open a die", "Dice (*.json)"):
            try:
                self._workbench.change_die(open_die(path), "opening a die")
            except DiceError as error:
                tell(self._window, str(error))
            else:
                self._belongs_to(path)

    def save(self) -> None:
        if path := self._current_path:
            self._write(path)
        else:
            self.save_as()

    def save_as(self) -> None:
        title = self._workbench.die.title
        if path := ask_where_to_save(self._window, self._workbench, "Save the die", title, {"json": "Dice"}):
            self._write(path)

    def _write(self, path: Path) -> None:
        try:
            save_die(self._workbench.die, path)
        except DiceError as error:
            tell(self._window, str(error))
        else:
            self._belongs_to(path)
