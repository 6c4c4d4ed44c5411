"""One die of a kit is edited in a Shapes tab of its own, and goes back into the kit as it was seen there."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QPushButton, QWidget

from dicelab.core.die import Die
from dicelab.core.marks import Adjustment
from dicelab.gui.jobs import Job
from dicelab.gui.tabs import TABS
from dicelab.gui.undo import undo_buttons
from dicelab.gui.widgets.basics import WIDE, Notice, button, cancel_button, column, label, row, shrinkable
from dicelab.gui.workbench import Workbench
from dicelab.shapes.kits import Kit
from dicelab.store.settings import Session


def _with_own_adjustment(die: Die, of_kit: Adjustment) -> Die:
    """Return the die with what it adds to the kit's adjustment of marks moved onto each of its faces."""
    wanted = die.making.adjustment
    if wanted == of_kit:
        return die

    def moved(own: Adjustment) -> Adjustment:
        return Adjustment(
            own.scale * wanted.scale / of_kit.scale,
            own.right + wanted.right - of_kit.right,
            own.up + wanted.up - of_kit.up,
            (own.turn + wanted.turn - of_kit.turn + 180) % 360 - 180,
        )

    labels = tuple(replace(one, adjustment=moved(one.adjustment)) for one in die.labels)
    return replace(die.with_labels(labels), making=replace(die.making, adjustment=of_kit))


def with_edited_die(kit: Kit, index: int, edited: Die) -> Kit:
    """Return the kit in which this die, as it is styled, has become `edited`.

    If the kit's edges or logo would cover the change, the other dice keep them as their own instead.
    """
    before, plain = kit.styled[index], kit.dice[index]
    edited = own = _with_own_adjustment(edited, kit.style.adjustment)
    if len(edited.labels) == len(before.labels):
        # What the kit only lends to the die stays the kit's, to be changed or taken off later.
        pairs = zip(before.labels, plain.labels, strict=True)
        lent = {(shown.value, shown.mark, shown.logo): under for shown, under in pairs}
        unders = ((one, lent.get((one.value, one.mark, one.logo), one)) for one in edited.labels)
        labels = tuple(replace(one, mark=under.mark, logo=under.logo) for one, under in unders)
        own = edited.with_labels(labels)
        if edited.shape == before.shape:
            own = replace(own, shape=plain.shape)

    def holding(kit: Kit, die: Die) -> Kit:
        style = replace(edited.making, size=kit.style.size)
        return replace(kit, dice=(*kit.dice[:index], die, *kit.dice[index + 1 :]), style=style)

    if holding(kit, own).styled[index].shape != edited.shape:
        kit = replace(kit, dice=replace(kit, logo=None).styled, edges="")
    if holding(kit, own).styled[index].labels != edited.labels and edited.shape == before.shape:
        kit = replace(kit, dice=replace(kit, edges="").styled, logo=None)
        own = own.with_labels(edited.labels)
    return holding(kit, own)


class DieDialog(QDialog):
    """The window's own die is left alone. If the dialog is accepted, `kit` has the edited die in it."""

    def __init__(self, parent: QWidget, window_bench: Workbench, kit: Kit, index: int) -> None:
        super().__init__(parent)
        self.kit, self._index = kit, index
        self.setWindowTitle(f"Edit {kit.dice[index].name}")
        bench = self._workbench = Workbench(self, Session(kit.styled[index]), window_bench.palette)
        bench.is_for_kit, bench.recent_dice, bench.folder = (
            True,
            window_bench.recent_dice,
            window_bench.folder,
        )
        self._notice = Notice()
        bench.saved.connect(window_bench.saved)
        bench.warned.connect(self._notice.say)
        bench.die_edited.connect(self._notice.say)
        undo, redo = undo_buttons(bench.history, "Take back the last change", "Make that change again")
        QShortcut(QKeySequence.StandardKey.Undo, self, undo.click)
        QShortcut(QKeySequence.StandardKey.Redo, self, redo.click)
        note = shrinkable(label("The colours, and the signs on 6 and 9, apply to the whole kit.", "muted"))
        keep = button("Back to the kit", "Put the die into the kit as it is here", self._keep, "primary")
        buttons = row(undo, redo, (note, 1), keep, cancel_button("Leave the die as it was", self.reject))
        below = column(self._notice, buttons)
        below.setContentsMargins(WIDE, 0, WIDE, WIDE)
        self.setLayout(column((TABS[0].create(bench), 1), below, spacing=0))
        self.resize(parent.size())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter finishes a number, and presses only a button that has the focus."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif isinstance(focus := self.focusWidget(), QPushButton):
            focus.click()

    def _keep(self) -> None:
        with self._notice.catching():
            if not self._workbench.is_current(self.kit.styled[self._index]):
                self.kit = with_edited_die(self.kit, self._index, self._workbench.die.without_body_odds())
            self.accept()

    def done(self, result: int) -> None:
        for job in self.findChildren(Job):
            job.stop()
        super().done(result)
