"""These dialogs tell something, ask for a file, or hold a form that survives a refusal.

The box that names a die in such forms is here too.
"""

import os
from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox, QWidget

from dicelab.core.die import Die, size_name
from dicelab.core.text import displayed
from dicelab.gui.widgets.basics import (
    STRETCH,
    WIDE,
    Notice,
    OpenChoice,
    Part,
    button,
    cancel_button,
    column,
    row,
)
from dicelab.gui.workbench import Workbench
from dicelab.shapes.dice import die_in_name, typed_die
from dicelab.shapes.numbering import renumbered
from dicelab.store.files import file_stem

_COMMON_DICE = ("d2", "d4", "d6", "d8", "d10", "d12", "d20", "d100")
_PERCENTILE = "Percentile d10"
_SIGNS_OF_A_WORLD = ("world.json", "data/messages/CURRENT", "data/messages.db", "CURRENT")


def tell(parent: QWidget, message: str, details: str = "") -> QMessageBox:
    box = QMessageBox(
        QMessageBox.Icon.Warning, "dicelab", displayed(message), QMessageBox.StandardButton.Ok, parent
    )
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDetailedText(details)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()
    return box


def _outside_any_world(folder: Path) -> Path:
    """Return the folder, or the one above the Foundry world that it is in, since a world is only read."""
    real = Path(os.path.realpath(folder))
    for above in (*reversed(real.parents), real):
        if any(os.access(above / sign, os.F_OK) for sign in _SIGNS_OF_A_WORLD):
            return above.parent
    return folder


def _chosen_file(dialog: QFileDialog, workbench: Workbench) -> Path | None:
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    if path:
        workbench.folder = str(_outside_any_world(path.parent))
    return path


def ask_where_to_save(
    parent: QWidget, workbench: Workbench, title: str, name: str, formats: Mapping[str, str]
) -> Path | None:
    """Return the file that the user chooses, if any.

    `formats` maps each file ending to its description; `name` is made into a suggested file name.
    """
    endings = {f"{description} (*.{ending})": ending for ending, description in formats.items()}
    dialog = QFileDialog(parent, title, workbench.folder or str(Path.home()), ";;".join(endings))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(formats)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(endings[chosen]))
    dialog.selectFile(f"{file_stem(name)}.{dialog.defaultSuffix()}")
    while (path := _chosen_file(dialog, workbench)) and path.suffix.lower()[1:] not in formats:
        # Qt takes the end of a name such as "run-1.5" for its format. If the full name is taken, ask again.
        path = path.with_name(f"{path.name}.{dialog.defaultSuffix()}")
        if not os.access(path, os.F_OK):
            break
        dialog.selectFile(path.name)
    dialog.deleteLater()
    return path


def ask_what_to_open(parent: QWidget, workbench: Workbench, title: str, kinds: str) -> Path | None:
    dialog = QFileDialog(parent, title, workbench.folder or str(Path.home()), f"{kinds};;All files (*)")
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    path = _chosen_file(dialog, workbench)
    dialog.deleteLater()
    return path


def ask_for_folder(parent: QWidget, workbench: Workbench, title: str, start: str = "") -> Path | None:
    dialog = QFileDialog(parent, title, start or workbench.folder or str(Path.home()))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    path = _chosen_file(dialog, workbench)
    dialog.deleteLater()
    return path


def confirm(parent: QWidget, question: str, verb: str) -> bool:
    box = QMessageBox(
        QMessageBox.Icon.Question, "dicelab", displayed(question), QMessageBox.StandardButton.Cancel, parent
    )
    box.setTextFormat(Qt.TextFormat.PlainText)
    agree = box.addButton(verb, QMessageBox.ButtonRole.AcceptRole)
    agree.setAccessibleName(verb)
    box.setDefaultButton(QMessageBox.StandardButton.Cancel)
    box.exec()
    box.deleteLater()
    return box.clickedButton() is agree


class FormDialog(QDialog):
    """The dialog stays open, with all that was typed, for as long as what it is for is refused."""

    def __init__(self, parent: QWidget, title: str, verb: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.notice = Notice()
        self._action: Callable[[], object] = self.accept
        self.confirm = button(verb, title, self._try, "primary")
        self.buttons = row(STRETCH, self.confirm, cancel_button("Close, and change nothing", self.reject))

    def arrange(self, *parts: Part) -> None:
        self.setLayout(column(*parts, self.notice, self.buttons, spacing=WIDE, margin=WIDE))
        self.confirm.setDefault(True)

    def _try(self) -> None:
        with self.notice.catching():
            self._action()
            self.accept()

    def run(self, action: Callable[[], object]) -> None:
        self._action = action
        self.exec()
        self.deleteLater()


class DieBox(OpenChoice):
    """The box gives any die by its name, or the current one with its own numbers."""

    def __init__(self, current: Die, blank: str = "") -> None:
        entries = [*filter(None, [blank]), "", *_COMMON_DICE, _PERCENTILE]
        super().__init__("Die", "Pick a die, or type any from d2 to d120, or a shape's name", entries)
        self._blank, self._is_chosen = blank, False
        self.activated.connect(self._take_choice)
        if editor := self.lineEdit():
            editor.textEdited.connect(self._take_choice)
        self.follow(current)

    def follow(self, current: Die) -> None:
        self._current, self._own = current, f"The current {size_name(current.values)}"
        self.setItemText(bool(self._blank), self._own)

    def _take_choice(self) -> None:
        self._is_chosen = True

    def follow_name(self, name: str) -> None:
        """Take “Blue d20” for a d20, unless the user has chosen otherwise."""
        if self._is_chosen:
            return
        named = die_in_name(name)
        # A tuned d7 that is called “My d7” is still the current die.
        if named is None or (named.values == self._current.values and not self._blank):
            self.setCurrentIndex(0)
            self.setEditText(self.itemText(0))
        else:
            self.setEditText(named.name)

    @property
    def is_blank(self) -> bool:
        return self.currentText().strip() in ("", self._blank)

    def die(self) -> Die:
        if self.currentText() == _PERCENTILE:
            return renumbered(typed_die("d10"), "percentile")
        return self._current if self.currentText() == self._own else typed_die(self.currentText())
