"""The bar above the tabs shows the current die, renames it and changes it."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPixmap, QShowEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from dicelab.core import limits
from dicelab.core.die import Die
from dicelab.core.text import displayed
from dicelab.gui.undo import undo_buttons
from dicelab.gui.widgets.basics import (
    TIGHT,
    Notice,
    column,
    described,
    keep_room,
    label,
    row,
    shrinkable,
)
from dicelab.gui.widgets.die_view import thumbnail
from dicelab.gui.widgets.ready_dice import DieChooser
from dicelab.gui.workbench import Workbench
from dicelab.shapes.facts import summary

_THUMBNAIL_SIZE = 36


class DieBar(QWidget):
    picked = Signal()

    def __init__(self, workbench: Workbench) -> None:
        super().__init__()
        self._workbench = workbench
        self._picture = keep_room(label())
        self._picture.setFixedSize(_THUMBNAIL_SIZE, _THUMBNAIL_SIZE)
        self._name = described(
            QLineEdit(maxLength=limits.MAX_NAME_LENGTH), "Name", "Click to rename the current die"
        )
        self._name.setObjectName("name")
        self._name.editingFinished.connect(self._rename)
        self._summary = keep_room(shrinkable(label(style="muted")))
        self._chooser = described(
            DieChooser(workbench),
            "Change die",
            "Pick a die, also one that you made earlier, or type any from d2 to d120, or a shape's name",
        )
        self._chooser.chosen.connect(self._choose)
        self._chooser.show_hint("Change die")
        self._steps = undo_buttons(
            workbench.history, "Undo the last change to the die or the set", "Redo the change that was undone"
        )
        self.notice = Notice()
        controls = row(self._picture, self._name, (self._summary, 1), *self._steps, self._chooser)
        self.setLayout(column(controls, self.notice, spacing=TIGHT))
        self._name.textChanged.connect(self._fit_name)
        workbench.warned.connect(self._warn)
        self._stand_in = ("", "")
        workbench.substituted.connect(self._take_stand_in)
        self._tested: Die | None = None
        workbench.tested.connect(self._take_tested)
        workbench.look_changed.connect(self._fit_name, Qt.ConnectionType.QueuedConnection)
        if isinstance(app := QApplication.instance(), QApplication):
            app.focusChanged.connect(self._pass_on_stray_focus)

    def _pass_on_stray_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        """Qt gives the name the focus of a control that is hidden or disabled. Space would then wipe it."""
        if (
            new is self._name
            and old
            and not (old.isVisible() and old.isEnabled())
            and old.window() is self.window()
        ):
            self.picked.emit()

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
            # Test has its own pair, for the rolls.
            for control in self._steps:
                control.setHidden(die is not None)
            self._show_die()

    def leave_die_unnamed(self, is_beside_the_point: bool) -> None:
        """Show no current die above a tab that is about other dice, such as those of a set."""
        for part in (self._picture, self._name, self._summary, self._chooser):
            part.setHidden(is_beside_the_point)

    def follow_die(self) -> None:
        self._show_die()
        self._workbench.die_edited.connect(self._show_die)
        self._workbench.hiding_changed.connect(self._show_die)
        self._workbench.die_edited.connect(self.notice.say)
        self._workbench.die_changed.connect(self._show_summary)

    def _show_summary(self) -> None:
        die, (_, words) = self._workbench.seen_die, self._stand_in
        is_hidden = self._workbench.hides_answer
        if self._tested:
            words = "Under test" if is_hidden else f"Under test. The other tabs have {die.name}"
        self._summary.setText(words or ("Its chances are hidden" if is_hidden else summary(die)))

    def _show_die(self) -> None:
        die = self._tested or self._workbench.seen_die
        name = die.name if self._tested or self._workbench.hides_answer else self._stand_in[0]
        self._picture.setPixmap(
            QPixmap.fromImage(thumbnail(die.made_fair(), _THUMBNAIL_SIZE, self.devicePixelRatio()))
        )
        self._name.setText(name or die.name)
        self._name.setReadOnly(bool(name))
        self._name.setCursorPosition(0)
        self._show_summary()
        # A late change of the die must not cut into a name that is being typed.
        if not self._chooser.hasFocus():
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
        if die := self._chooser.listed_die(name):
            self._workbench.choose_die(die)
            self._leave_chooser()
        else:
            with self.notice.catching():
                self._workbench.choose_shape(name)
                self._leave_chooser()

    def _leave_chooser(self) -> None:
        self._chooser.setCurrentIndex(-1)
        self.picked.emit()
