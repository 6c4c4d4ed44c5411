"""The bar above the tabs shows the current die, renames it and changes it."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QPixmap, QShowEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from dicelab.core import limits
from dicelab.core.die import Die, disguised
from dicelab.core.text import displayed
from dicelab.gui.undo import undo_buttons
from dicelab.gui.widgets.basics import (
    TIGHT,
    Notice,
    WideChoice,
    column,
    described,
    label,
    row,
    shrinkable,
)
from dicelab.gui.widgets.die_view import thumbnail
from dicelab.gui.workbench import Workbench
from dicelab.shapes.facts import summary

_THUMBNAIL_SIZE = 36
_COMMON_SIDES = (2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20, 24, 30, 48, 50, 60, 100, 120)
_COMMON_DICE = ["disc", *(f"d{sides}" for sides in _COMMON_SIDES)]


class _Chooser(WideChoice):
    """The chooser lists the user's own dice above the common ones.

    A stray scroll or key must not exchange the die.
    """

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(editable=True, maxVisibleItems=len(_COMMON_DICE) + 4)
        self._workbench = workbench
        self.own_dice: dict[str, Die] = {}
        self.addItems(_COMMON_DICE)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)

    def showPopup(self) -> None:
        typed, self.own_dice = self.currentText(), self._workbench.own_dice()
        self.clear()
        self.addItems([*self.own_dice, *_COMMON_DICE])
        if self.own_dice:
            self.insertSeparator(len(self.own_dice))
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


class DieBar(QWidget):
    picked = Signal()

    def __init__(self, workbench: Workbench) -> None:
        super().__init__()
        self._workbench = workbench
        self._picture = label()
        self._picture.setFixedSize(_THUMBNAIL_SIZE, _THUMBNAIL_SIZE)
        self._name = described(
            QLineEdit(maxLength=limits.MAX_NAME_LENGTH), "Name", "Click to rename the current die"
        )
        self._name.setObjectName("name")
        self._name.editingFinished.connect(self._rename)
        self._summary = shrinkable(label(style="muted"))
        self._chooser = described(
            _Chooser(workbench),
            "Change die",
            "Pick a die, also one that you made earlier, or type any from d2 to d120, or a shape's name",
        )
        self._chooser.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self._chooser.setCompleter(None)  # type: ignore[arg-type]
        self._chooser.setCurrentIndex(-1)
        self._chooser.setMinimumWidth(150)
        self._chooser.textActivated.connect(self._choose)
        if editor := self._chooser.lineEdit():
            editor.setPlaceholderText("Change die")
            editor.returnPressed.connect(lambda: self._choose(self._chooser.currentText()))
        undo, redo = undo_buttons(
            workbench.history, "Undo the last change to the die or the set", "Redo the change that was undone"
        )
        self.notice = Notice()
        controls = row(self._picture, self._name, (self._summary, 1), undo, redo, self._chooser)
        self.setLayout(column(controls, self.notice, spacing=TIGHT))
        self._name.textChanged.connect(self._fit_name)
        workbench.warned.connect(self._warn)
        self._stand_in = ("", "")
        workbench.substituted.connect(self._take_stand_in)
        self._tested: Die | None = None
        workbench.tested.connect(self._take_tested)
        workbench.look_changed.connect(self._fit_name, Qt.ConnectionType.QueuedConnection)

    def _warn(self, message: str) -> None:
        """Add the message to those that are shown.

        Two files can fail at once, and the user must hear of both.
        """
        if displayed(message) not in self.notice.text():
            self.notice.say(f"{self.notice.text()} {message}".strip())

    def _take_stand_in(self, name: str, summary: str) -> None:
        if self._stand_in != (name, summary):
            self._stand_in = (name, summary)
            self._show_die()

    def _take_tested(self, die: Die | None) -> None:
        if die != self._tested:
            self._tested = die
            self._show_die()

    def follow_die(self) -> None:
        self._show_die()
        self._workbench.die_edited.connect(self._show_die)
        self._workbench.hiding_changed.connect(self._show_die)
        self._workbench.die_edited.connect(self.notice.say)
        self._workbench.die_changed.connect(self._show_summary)

    @property
    def _die(self) -> Die:
        return disguised(self._workbench.die) if self._workbench.hides_answer else self._workbench.die

    def _show_summary(self) -> None:
        die, (_, words) = self._die, self._stand_in
        words = words or ("Its chances are hidden" if self._workbench.hides_answer else summary(die))
        self._summary.setText(f"Under test. The other tabs have {die.name}" if self._tested else words)

    def _show_die(self) -> None:
        die = self._tested or self._die
        name = die.name if self._tested or self._workbench.hides_answer else self._stand_in[0]
        self._picture.setPixmap(
            QPixmap.fromImage(thumbnail(die.made_fair(), _THUMBNAIL_SIZE, self.devicePixelRatio()))
        )
        self._name.setText(name or die.name)
        self._name.setReadOnly(bool(name))
        self._name.setCursorPosition(0)
        self._show_summary()
        self._chooser.setCurrentIndex(-1)

    def showEvent(self, _event: QShowEvent) -> None:
        self._fit_name()

    def _fit_name(self) -> None:
        self._name.ensurePolished()
        self._name.setFixedWidth(
            min(max(self._name.fontMetrics().horizontalAdvance(self._name.text()) + 22, 44), 520)
        )

    def _rename(self) -> None:
        if self._name.isModified():
            with self.notice.catching():
                die = self._workbench.die
                self._workbench.edit_die(die, die.named(self._name.text()), "rename")
            self._name.setText(self._workbench.die.name)

    def _choose(self, name: str) -> None:
        if die := self._chooser.own_dice.get(name):
            self._workbench.choose_die(die)
            self._leave_chooser()
        elif name := name.strip():
            with self.notice.catching():
                self._workbench.choose_shape(name)
                self._leave_chooser()

    def _leave_chooser(self) -> None:
        self._chooser.setCurrentIndex(-1)
        self.picked.emit()
