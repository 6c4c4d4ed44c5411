"""The File menu opens and saves the current die, and saves every roll of a run."""

from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QLineEdit, QWidget

from dicelab.core.errors import DiceError
from dicelab.core.text import displayed
from dicelab.gui.widgets.dialogs import ask_what_to_open, ask_where_to_save, tell
from dicelab.gui.widgets.figure_card import FigureCard
from dicelab.gui.workbench import Workbench
from dicelab.shapes.dice import die_title
from dicelab.store.die_file import DIE_FILE


def save_rolls(tab: QWidget) -> None:
    """Offer every roll of the tab's tray as CSV."""
    for card in sorted(tab.findChildren(FigureCard), key=QWidget.isVisible, reverse=True):
        if any(run.n for run in getattr(card.view.figure_to_export(), "run", ())):
            card.export("csv")
            return
    tell(tab, "This tab has no rolls to save. Roll some in the Roller first.")


class DieFiles(QObject):
    """Save goes back to a file only with the die that came from it, edited or not."""

    def __init__(self, window: QWidget, workbench: Workbench) -> None:
        super().__init__(window)
        self._window, self._workbench = window, workbench
        self._path: Path | None = None
        self._filed, self._lineage = workbench.die, workbench.lineage
        workbench.die_changed.connect(self._show_title)

    @property
    def _current_path(self) -> Path | None:
        return self._path if self._lineage is self._workbench.lineage else None

    def _show_title(self) -> None:
        path, edited = self._current_path, not self._workbench.is_current(self._filed)
        title = f"{path.name}{' (edited)' if edited else ''} – dicelab" if path else "dicelab"
        self._window.setWindowTitle(displayed(title))

    def _belongs_to(self, path: Path) -> None:
        self._path, self._filed, self._lineage = path, self._workbench.die, self._workbench.lineage
        self._show_title()

    def open(self) -> None:
        if path := ask_what_to_open(self._window, self._workbench, "Open a die", "Dice (*.json)"):
            try:
                self._workbench.choose_die(DIE_FILE.read(path))
            except DiceError as error:
                tell(self._window, str(error))
            else:
                self._belongs_to(path)

    def _finish_typing(self) -> None:
        if isinstance(editor := self._window.focusWidget(), QLineEdit):
            editor.clearFocus()

    def save(self) -> None:
        self._finish_typing()
        if path := self._current_path:
            self._write(path)
        else:
            self.save_as()

    def save_as(self) -> None:
        self._finish_typing()
        title = die_title(self._workbench.seen_die)
        if path := ask_where_to_save(self._window, self._workbench, "Save the die", title, {"json": "Dice"}):
            self._write(path)

    def _write(self, path: Path) -> None:
        try:
            DIE_FILE.write(self._workbench.die, path)
        except DiceError as error:
            tell(self._window, str(error))
        else:
            self._belongs_to(path)
            self._workbench.saved.emit(path)
