"""The dialog previews how a file or a pasted text was read, with the choices that change it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QComboBox, QProgressBar, QWidget

from dicelab.core.die import Die
from dicelab.core.errors import DiceError
from dicelab.core.text import abridged, displayed
from dicelab.figures.charts.chart import count_chart
from dicelab.gui.jobs import LatestJob, once
from dicelab.gui.widgets.basics import (
    STRETCH,
    WIDE,
    Notice,
    card,
    checkbox,
    column,
    described,
    follow_layout_with_tab_key,
    form,
    label,
    panel,
    row,
    shrinkable,
)
from dicelab.gui.widgets.chart_view import ChartView
from dicelab.gui.widgets.column_roles import ColumnRoles
from dicelab.gui.widgets.dialogs import DieBox, FormDialog, ask_what_to_open
from dicelab.gui.widgets.offers import Question
from dicelab.gui.widgets.text_table import TextTable
from dicelab.gui.workbench import Workbench
from dicelab.importing.rolls import RollReader
from dicelab.importing.sheets.choices import ALL_COLUMNS, LAYOUTS, Choices, ColumnRole, Imported, UnclearError

_AUTOMATIC, _UNREADABLE = "Automatic", "It cannot be read like this."
_FILE_KINDS = "Rolls and chat logs (*.txt *.csv *.tsv *.xlsx *.xls *.ods *.html *.htm *.db *.ldb world.json)"
_ROLLS_SHOWN, _LONGEST_NOTES = 60, 900
_PROGRESS_STEPS, _PROGRESS_MS = 100, 100
_EACH_PLAYER = 1


def _choice(name: str, tooltip: str) -> QComboBox:
    box = shrinkable(described(QComboBox(), name, tooltip))
    box.addItem(_AUTOMATIC)
    return box


def _offer(box: QComboBox, choices: dict[str, str]) -> None:
    for data, text in choices.items():
        if box.findData(data) < 0:
            box.addItem(text, data)


def ask_for_rolls(parent: QWidget, workbench: Workbench) -> Path | None:
    return ask_what_to_open(parent, workbench, "Import rolls", _FILE_KINDS)


class ReadingDialog(FormDialog):
    """`source` is a file or a pasted text. `imported` is what it holds, once that is clear."""

    takes_several = False

    def __init__(self, parent: QWidget, workbench: Workbench, source: Path | str, verb: str) -> None:
        reader = RollReader.of_file(source) if isinstance(source, Path) else RollReader(source)
        super().__init__(parent, "Import rolls" if isinstance(source, Path) else "Paste rolls", verb)
        self._reader = reader
        self.imported: Imported | None = None
        self._done, self._is_closed = 0.0, False
        reader.watch = self._watch
        self._die = DieBox(workbench.die, _AUTOMATIC)
        self._sheet = _choice("Sheet", "Which sheet of the workbook to read")
        self._column = _choice("Column", "Which column holds the rolls or the counts")
        self._layout = _choice("Layout", "What the numbers are")
        _offer(self._layout, LAYOUTS)
        self._skip = checkbox(
            "Leave out lines of words", "Such as notes among the rolls", lambda _on: self.read()
        )
        self._zero = checkbox(
            "The die is numbered from 0", "So that 0 is its lowest face", lambda _on: self.read()
        )
        self._impossible = checkbox(
            "Leave out impossible rolls", "If they are under one in a hundred", lambda _on: self.read()
        )
        self._player = shrinkable(described(QComboBox(), "Player", "Whose rolls to read"))
        self._player.addItems(["Everyone", *(["Each player apart"] if self.takes_several else [])])
        self._fields = form(self._die, self._player, self._sheet, self._column, self._layout)
        self._roles = ColumnRoles()
        self._roles.changed.connect(self._take_roles)
        for box in (self._player, self._sheet, self._column, self._layout):
            box.activated.connect(partial(self._take_choice, box))
        self._die.currentTextChanged.connect(self.read)

        self._account = label(style="heading", wrap=True)
        self._account.setAccessibleName("Account")
        self._notes, self._doubt, self._start = label(wrap=True), Notice(), label(style="muted", wrap=True)
        self._question = Question()
        self._chart = ChartView(workbench)
        self._table = TextTable(workbench, "The dice in it", text_columns=(0, 2))
        self._progress = described(QProgressBar(maximum=_PROGRESS_STEPS, textVisible=False), "Reading", "")
        self._ticks = QTimer(self, interval=_PROGRESS_MS)
        self._ticks.timeout.connect(self._show_progress)
        self._ticks.start()
        self._opening = panel(
            column(label("It begins", "heading"), shrinkable(label(reader.opening(), "muted")))
        )
        controls = panel(
            column(self._fields, self._skip, self._impossible, self._zero, self._opening, STRETCH)
        )
        controls.setFixedWidth(300)
        self._previews = column(self._chart, self._table)
        preview = card(
            self._account,
            self._progress,
            self._doubt,
            self._question,
            self._notes,
            (panel(self._previews), 1),
            self._start,
        )
        self.arrange((row(controls, (preview, 1), spacing=WIDE), 1), self._roles)
        self.resize(940, 600)

        self._latest_job = LatestJob(self)
        self._latest_job.waiting.connect(lambda: self._show_account("Reading…", ""))
        self._latest_job.answered.connect(self._take_reading)
        self._latest_job.refused.connect(lambda cause: self._show_account(_UNREADABLE, cause))

    def _watch(self, done: float) -> None:
        """Note the progress, on the job's thread."""
        self._done = done
        if self._is_closed:
            raise DiceError("The reading was cancelled.")

    def _show_progress(self) -> None:
        self._progress.setVisible(0 < self._done < 1)
        self._progress.setValue(round(_PROGRESS_STEPS * self._done))

    def done(self, result: int) -> None:
        self._is_closed = True
        self._latest_job.forget()
        super().done(result)

    def _take_choice(self, box: QComboBox, _index: int = 0) -> None:
        """Read again. A choice that says which columns to read replaces the roles that were given."""
        data = box.currentData()
        if (
            box is self._sheet
            or data in ("tally", "counts")
            or (box is self._column and self._roles.has(data))
        ):
            self._roles.given = ()
        self.read()

    def _take_roles(self) -> None:
        if self._roles.has(self._column.currentData()):
            self._column.setCurrentIndex(0)
        if self._layout.currentData() in ("tally", "counts"):
            self._layout.setCurrentIndex(0)
        self.read()

    def _settle(self, choice: str, value: str) -> None:
        """Set the control that gives a reading, so that the user sees it and can take it back."""
        if choice == "die":
            self._die.setEditText(value)
        elif choice == "skip_text":
            self._skip.click()
        elif choice == "skip_impossible":
            self._impossible.click()
        else:
            box = self._layout if choice == "layout" else self._column
            _offer(box, {value: value})
            box.setCurrentIndex(box.findData(value))
            self._take_choice(box)

    def _take_reading(self, reading: tuple[object, tuple[ColumnRole, ...]]) -> None:
        found, roles = reading
        self._roles.show_columns(roles)
        if isinstance(found, UnclearError) and found.readings:
            self._show_account("How should it be read?", "")
            answers = {text: partial(self._settle, *choice) for text, choice in found.readings.items()}
            self.ask(found.cause, answers)
        elif isinstance(found, UnclearError):
            self._show_account(_UNREADABLE, f"{found.cause} Settle it with the choices here.")
        elif isinstance(found, DiceError):
            self._show_account(_UNREADABLE, str(found))
        else:
            self.take(found)
        follow_layout_with_tab_key(self)

    def known_die(self) -> Die | None:
        return None

    def work(self, choices: Choices) -> Callable[[], object]:
        """Return the work for the job, whose result `take` is given."""
        return partial(self._reader.read, choices)

    def read(self) -> None:
        known = self.known_die()
        self._fields.setRowVisible(self._die, known is None)
        typed = None if known or self._die.is_blank else self._die.currentText()
        column, layout, sheet = (box.currentData() for box in (self._column, self._layout, self._sheet))
        ticks = (box.isChecked() for box in (self._skip, self._zero, self._impossible))
        skip_text, from_zero, skip_impossible = ticks
        choices = Choices(known, column, layout, sheet, skip_text, from_zero, skip_impossible)
        is_by_player = self.takes_several and self._player.currentIndex() == _EACH_PLAYER
        choices = replace(
            choices, player=self._player.currentData(), is_by_player=is_by_player, roles=self._roles.given
        )
        try:
            work = self.work(replace(choices, die=self._die.die()) if typed else choices)
        except DiceError as error:
            work = partial(_raise, error)
        self._latest_job.request(work, once(partial(_with_roles, self._reader, work)))

    def _show_choices(self) -> None:
        reader, log = self._reader, self._reader.log
        _offer(self._sheet, {name: name for name in reader.sheets})
        _offer(self._player, {name: displayed(name) for name in (log.players if log else ())})
        _offer(
            self._column,
            {name: name for name in reader.columns}
            | ({ALL_COLUMNS: "All, pooled"} if reader.columns else {}),
        )
        self._fields.setRowVisible(self._player, bool(log and log.players))
        self._fields.setRowVisible(self._sheet, self._sheet.count() > 2)
        self._fields.setRowVisible(self._column, self._column.count() > 1)
        self._fields.setRowVisible(self._layout, log is None)
        self._zero.setVisible(log is None)
        self._opening.setVisible(log is None and self._roles.isHidden() and bool(reader.opening()))
        self._skip.setVisible(log is None or self._skip.isChecked() or "can be read" in self._doubt.text())
        if log:
            self._skip.setText("Go on with the rolls that were read")
            described(self._skip, self._skip.text(), "The answers are then about those alone")
        self._impossible.setVisible(self._impossible.isChecked() or "cannot show" in self._doubt.text())

    def _show_account(self, account: str, doubt: str, notes: Iterable[str] = ()) -> None:
        self.imported = None
        self._account.setText(account)
        self._doubt.say(doubt)
        self._notes.setText(abridged("\n".join(dict.fromkeys(notes)), _LONGEST_NOTES))
        self._start.clear()
        self._question.withdraw()
        self.confirm.setEnabled(False)
        for part in (self._chart, self._table, self._progress):
            part.hide()
        self._show_choices()

    def ask(self, question: str, answers: Mapping[str, Callable[[], object]]) -> None:
        """Show a question with a button for each answer, which take the place of the usual one."""
        self._doubt.say()
        self._question.ask(question, answers)
        self.confirm.setEnabled(False)
        follow_layout_with_tab_key(self)

    def take(self, imported: Any) -> None:
        self._show_account(imported.account, "", imported.notes)
        self.imported, record = imported, imported.record
        first = " ".join(str(record.die.values[face]) for face in record.positions[:_ROLLS_SHOWN])
        self._start.setText(first and f"In order: {abridged(first, 2 * _ROLLS_SHOWN)}")
        values, fair = record.die.values, record.die.fair_probabilities
        self._chart.show_figure(
            count_chart("", "", values=values, counts=record.counts, fair=fair, secret=True, has_range=False)
        )
        self._chart.show()
        self.confirm.setEnabled(True)


def _raise(error: DiceError) -> None:
    raise error


def _with_roles(reader: RollReader, work: Callable[[], object]) -> tuple[object, tuple[ColumnRole, ...]]:
    """Return what the work found, or its refusal, which a change of the columns' roles may settle."""
    try:
        found = work()
    except DiceError as error:
        found = error
    return found, reader.roles()
