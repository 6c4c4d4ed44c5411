"""A preview of how a file or a pasted text was understood, with the choices that change it."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QWidget

from dicelab.core import limits
from dicelab.core.errors import DiceError
from dicelab.core.text import abridged
from dicelab.figures.histogram import count_chart
from dicelab.gui.jobs import Errand, once
from dicelab.gui.tabs.test.desk import Desk
from dicelab.gui.tabs.test.forms import DieBox, Form, name_box
from dicelab.gui.widgets.basics import (
    STRETCH,
    WIDE,
    Notice,
    card,
    checkbox,
    column,
    described,
    form,
    keep_room,
    label,
    panel,
    row,
    shrinkable,
)
from dicelab.gui.widgets.chart_view import ChartView
from dicelab.gui.workbench import Workbench
from dicelab.store.rolls.choices import ALL_COLUMNS, LAYOUTS, Choices, UnclearError
from dicelab.store.rolls.reader import Imported, RollReader

_AUTOMATIC = "Automatic"
_ROLLS_SHOWN = 60


def _choice(name: str, tooltip: str) -> QComboBox:
    box = shrinkable(described(QComboBox(), name, tooltip))
    box.addItem(_AUTOMATIC)
    return box


def _offer(box: QComboBox, choices: dict[str, str]) -> None:
    for data, text in choices.items():
        if box.findData(data) < 0:
            box.addItem(text, data)


class ImportDialog(Form):
    def __init__(
        self, parent: QWidget, workbench: Workbench, desk: Desk, reader: RollReader, path: Path | None
    ) -> None:
        super().__init__(parent, "Import rolls" if path else "Paste rolls", "Add")
        self._desk, self._reader, self._source = desk, reader, path.name if path else "pasted"
        self._log = desk.log
        self._imported: Imported | None = None
        self._target = shrinkable(described(QComboBox(), "Add to", "The die in hand, or a new one"))
        self._target.addItems([*([desk.log.name] if desk.log else []), "A new die"])
        self._name = name_box(path.stem[: limits.MAX_NAME_LENGTH] if path else "")
        self._die = DieBox(workbench.die, _AUTOMATIC)
        self._sheet = _choice("Sheet", "Which sheet of the workbook to read")
        self._column = _choice("Column", "Which column holds the rolls or the counts")
        self._layout = _choice("Layout", "What the numbers are")
        _offer(self._layout, LAYOUTS)
        self._skip = checkbox(
            "Leave out lines of words", "Such as notes among the rolls", lambda _on: self._read()
        )
        self._zero = checkbox(
            "The die is numbered from 0", "So that 0 is its lowest face", lambda _on: self._read()
        )
        self._fields = form(self._target, self._name, self._die, self._sheet, self._column, self._layout)
        for box in (self._target, self._sheet, self._column, self._layout):
            box.activated.connect(self._read)
        self._die.currentTextChanged.connect(self._read)

        self._account = label(style="heading", wrap=True)
        self._account.setAccessibleName("Account")
        self._notes, self._doubt, self._start = label(wrap=True), Notice(), label(style="muted", wrap=True)
        self._chart = keep_room(ChartView(workbench))
        opening = shrinkable(label(reader.opening(), "muted"))
        controls = panel(
            column(self._fields, self._skip, self._zero, label("It begins", "heading"), opening, STRETCH)
        )
        controls.setFixedWidth(300)
        preview = card(self._account, self._doubt, self._notes, (self._chart, 1), self._start)
        self.arrange((row(controls, (preview, 1), spacing=WIDE), 1))
        self.resize(860, 520)

        self._errand = Errand(self)
        self._errand.waiting.connect(lambda: self._show_doubt("Reading…", ""))
        self._errand.answered.connect(self._show)
        self._errand.refused.connect(lambda cause: self._show_doubt("It cannot be read like this.", cause))
        self._read()

    @property
    def _is_new(self) -> bool:
        return self._target.currentIndex() == self._target.count() - 1

    def _read(self) -> None:
        for control in (self._name, self._die):
            self._fields.setRowVisible(control, self._is_new)
        known = None if self._is_new or not self._log else self._log.record.die
        typed = None if known or self._die.is_blank else self._die.currentText()
        boxes = (self._column, self._layout, self._sheet)
        column, layout, sheet = (box.currentData() for box in boxes)
        choices = Choices(known, column, layout, sheet, self._skip.isChecked(), self._zero.isChecked())
        try:
            choices = replace(choices, die=self._die.die()) if typed else choices
        except DiceError as error:
            self._errand.want(typed, once(partial(_raise, error)))
        else:
            self._errand.want(choices, once(partial(_read_or_ask, self._reader, choices)))

    def _show_choices(self) -> None:
        reader = self._reader
        _offer(self._sheet, {name: name for name in reader.sheets})
        _offer(
            self._column,
            {name: name for name in reader.columns}
            | ({ALL_COLUMNS: "All, pooled"} if reader.columns else {}),
        )
        self._fields.setRowVisible(self._sheet, self._sheet.count() > 2)
        self._column.setEnabled(self._column.count() > 1)

    def _show_doubt(self, account: str, cause: str) -> None:
        self._imported = None
        self._account.setText(account)
        self._doubt.say(cause)
        self.confirm.setEnabled(False)
        self._chart.hide()
        for text in (self._notes, self._start):
            text.clear()
        self._show_choices()

    def _show(self, imported: Imported) -> None:
        self._imported, record = imported, imported.record
        is_repeat = bool(self._log and not self._is_new and self._log.has(record))
        self._account.setText(imported.account)
        self._doubt.say("These very rolls were added to this die before. They would count twice." * is_repeat)
        self._notes.setText("\n".join(imported.notes))
        first = " ".join(str(record.die.values[face]) for face in record.rolls[:_ROLLS_SHOWN])
        self._start.setText(first and f"In order: {abridged(first, 2 * _ROLLS_SHOWN)}")
        fair = [float(share) for share in record.die.fair_probabilities]
        self._chart.show_figure(
            count_chart("", "", values=record.die.values, counts=record.counts, fair=fair, secret=True)
        )
        self._chart.show()
        self.confirm.setEnabled(True)
        self._show_choices()

    def add(self) -> None:
        if imported := self._imported:
            book, record = self._desk.book, imported.record
            if self._is_new or not self._log:
                self._desk.hold(book.create(record.die.named(self._name.text()), record, self._source))
            else:
                self._desk.undone = []
                self._desk.hold(book.add(self._log, record, self._source))


def _raise(error: DiceError) -> None:
    raise error


def _read_or_ask(reader: RollReader, choices: Choices) -> Imported:
    try:
        return reader.read(choices)
    except UnclearError as error:
        raise DiceError(f"{error.cause} Settle it with the choices on the left.") from error
