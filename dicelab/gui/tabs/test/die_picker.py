"""The dice of the logbook are chosen, created, renamed, deleted and restored here.

The small dialogs for a name and a tally are here too, and the offer to rescue a damaged logbook.
"""

from contextlib import suppress
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit, QMenu, QSpinBox, QWidget

from dicelab.core import limits
from dicelab.core.die import Die
from dicelab.core.errors import DiceError, quoted
from dicelab.core.text import counted, displayed, sorting_key
from dicelab.fairness.record import Record
from dicelab.gui.jobs import Job, once
from dicelab.gui.tabs.test.open_logbook import Key, OpenLogbook, examples
from dicelab.gui.widgets.basics import (
    GAP,
    STRETCH,
    WIDE,
    Notice,
    button,
    column,
    control_text,
    described,
    form,
    label,
    menu_button,
    number_box,
    row,
    scrolled,
    shrinkable,
)
from dicelab.gui.widgets.dialogs import DieBox, FormDialog
from dicelab.gui.workbench import Workbench
from dicelab.store.logbook.book import Logbook, Rescue
from dicelab.store.logbook.database import DamagedError

_MOST_IN_A_COLUMN, _MOST_COLUMNS = 10, 4


def name_box(name: str) -> QLineEdit:
    box = QLineEdit(name, maxLength=limits.MAX_NAME_LENGTH, placeholderText="Such as Blue d20")
    return described(box, "Name", "What the logbook calls this die")


class _NameDialog(FormDialog):
    """The dialog asks for a name, and with a `current` die for the kind of die too."""

    def __init__(self, parent: QWidget, title: str, name: str, current: Die | None = None) -> None:
        super().__init__(parent, title, "Create" if current else "Rename")
        self.name = name_box(name)
        self.name.setMinimumWidth(260)
        self._kinds = [DieBox(current)] if current else []
        for kind in self._kinds:
            self.name.textEdited.connect(kind.follow_name)
        self.arrange(form(self.name, *self._kinds))
        self.name.setFocus()
        self.name.selectAll()

    def die(self) -> Die:
        return self._kinds[0].die().named(self.name.text())


class TallyDialog(FormDialog):
    def __init__(self, parent: QWidget, die: Die) -> None:
        super().__init__(parent, "Add a tally", "Add")
        self._die, self._total = die, label(counted(0, "roll"), "heading")
        self._boxes = [
            number_box(QSpinBox(maximum=10**9), f"Count of {value}", f"How often {value} came up")
            for value in die.marks
        ]
        grid = QGridLayout()
        grid.setSpacing(GAP)
        height = max(_MOST_IN_A_COLUMN, -(-die.sides // _MOST_COLUMNS))
        for index, (value, box) in enumerate(zip(die.marks, self._boxes, strict=True)):
            across, down = divmod(index, height)
            box.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
            box.setFixedWidth(92)
            box.setKeyboardTracking(True)
            # Blank, so that a count typed after a click does not end in the old 0.
            box.setSpecialValueText(" ")
            box.valueChanged.connect(lambda: self._total.setText(counted(self.record().n, "roll")))
            grid.addWidget(label(str(value), "heading"), down, 2 * across, Qt.AlignmentFlag.AlignRight)
            grid.addWidget(box, down, 2 * across + 1)
        area = scrolled(column(row(grid, STRETCH), STRETCH), "Counts")
        area.setMinimumSize(
            max(grid.sizeHint().width() + 2 * WIDE, 280), min(grid.sizeHint().height() + GAP, 400)
        )
        self.arrange(
            label("How often did each value come up? Tab goes on to the next.", wrap=True),
            (area, 1),
            self._total,
        )
        self._boxes[0].setFocus()
        self._boxes[0].selectAll()

    def record(self) -> Record:
        return Record(self._die, tally=tuple(box.value() for box in self._boxes))


class DamagePanel(QWidget):
    """The panel tells of damage to the logbook.

    It stays while other dice are used, until the rest has been carried over.
    """

    rescued = Signal()

    def __init__(self, logbook: OpenLogbook) -> None:
        super().__init__()
        self._path = logbook.file.database.path
        self._notice = Notice()
        self._offer = button(
            "Carry the rest into a new logbook",
            "Copy every undamaged die and roll, and keep the damaged file under another name",
            self._rescue,
            "primary",
        )
        self._close = button("Close", "Put this message away", self.hide)
        self.setLayout(column(self._notice, row(self._offer, self._close, STRETCH)))
        self._job = Job(self)
        self._job.progressed.connect(self._show_rescue)
        self._job.refused.connect(self._show_offer)
        logbook.damaged.connect(self._show_damage)
        self.hide()

    def _show(self, message: str, offered: bool = False, closable: bool = False) -> None:
        self._notice.say(message)
        self._offer.setVisible(offered)
        self._close.setVisible(closable)
        self.show()

    def _show_offer(self, message: str) -> None:
        self._show(message, offered=True)

    def _show_damage(self, message: str) -> None:
        if not self._job.is_running:
            self._show_offer(message)

    def _rescue(self) -> None:
        self._show("Carrying the rest into a new logbook…")
        self._job.start(once(Logbook(self._path).rescue))

    def _show_rescue(self, rescue: Rescue) -> None:
        self._show(rescue.finding, closable=True)
        self.rescued.emit()


class DiePicker(QWidget):
    picked = Signal()

    def __init__(self, workbench: Workbench, logbook: OpenLogbook, notice: Notice) -> None:
        super().__init__()
        self._workbench, self._logbook, self._notice = workbench, logbook, notice
        self._listed: object = None
        self._deleted: int | None = None
        self._choice = shrinkable(
            described(QComboBox(maxVisibleItems=20), "Logbook", "Your dice, and published examples")
        )
        self._choice.activated.connect(self._choose)
        self._new = button("New die…", "Start a log for a real die", self.add_die)
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._fill_menu)
        more = menu_button("More", "Rename, delete or restore a die", self._menu)
        self._credit = label(style="muted", wrap=True)
        self._undelete = button(
            "Undo the deletion",
            "Bring back the die that was just deleted",
            lambda: self._restore(self._deleted),
        )
        self.setLayout(column(self._choice, row((self._new, 1), more), self._credit, self._undelete))
        logbook.changed.connect(self._show)
        logbook.listings_changed.connect(self._show)
        self._show()

    def open_logbook(self) -> None:
        try:
            self._logbook.open()
        except DiceError as error:
            self.show_trouble(error)

    def show_trouble(self, error: DiceError) -> None:
        """Show the error, unless it is damage, which has a panel of its own."""
        self._notice.say("" if isinstance(error, DamagedError) else str(error))

    def _show(self) -> None:
        logbook = self._logbook
        own = sorted(
            ((die.name, die.id) for die in logbook.listings if not die.deleted),
            key=lambda die: sorting_key(die[0]),
        )
        if own != self._listed:
            self._listed = own
            self._choice.clear()
            for name, die_id in own:
                self._choice.addItem(displayed(name), die_id)
            if own:
                self._choice.insertSeparator(len(own))
            for name in examples():
                self._choice.addItem(f"Example: {name}", name)
        self._choice.setCurrentIndex(self._choice.findData(logbook.key))
        self._credit.setText("" if logbook.log else examples()[str(logbook.key)][1])
        self._credit.setVisible(logbook.log is None)
        self._undelete.setVisible(any(die.id == self._deleted and die.deleted for die in logbook.listings))

    def choose(self, key: Key) -> None:
        self._deleted = None
        with self._notice.catching(), suppress(DamagedError):
            self._logbook.choose(key)
        self._show()

    def _choose(self) -> None:
        self.choose(self._choice.currentData())
        self.picked.emit()

    def add_die(self) -> None:
        dialog = _NameDialog(self, "New die", "", self._workbench.die)
        dialog.run(lambda: self._logbook.hold(self._logbook.file.create(dialog.die())))
        self.picked.emit()

    def _fill_menu(self) -> None:
        self._menu.clear()
        for text, action in (("&Rename…", self._rename), ("&Delete", self._delete)):
            self._menu.addAction(text, action).setEnabled(self._logbook.log is not None)
        self._menu.addSeparator()
        for die in self._logbook.listings:
            if die.deleted:
                text = f"Restore {quoted(die.name)}, deleted {die.deleted[:10]}"
                self._menu.addAction(control_text(text), partial(self._restore, die.id))

    def _rename(self) -> None:
        dialog = _NameDialog(self, "Rename", self._logbook.record.die.name)
        dialog.run(
            lambda: self._logbook.change(lambda log: self._logbook.file.rename(log, dialog.name.text()))
        )

    def _delete(self) -> None:
        self._deleted = self._logbook.log.id if self._logbook.log else None
        with self._notice.catching():
            self._logbook.delete()

    def _restore(self, die_id: int | None) -> None:
        if die_id is not None:
            with self._notice.catching():
                self._logbook.hold(self._logbook.file.restore(die_id))
