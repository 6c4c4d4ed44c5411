"""Every result of the expression in front, with its chances."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QPushButton

from dicelab.core.text import abridged
from dicelab.figures.odds import odds_table
from dicelab.gui.jobs import Job, LatestJob, once
from dicelab.gui.tabs.odds.rule_list import RuleList
from dicelab.gui.widgets.answers import Covered
from dicelab.gui.widgets.basics import card, described, label, row, shrinkable
from dicelab.gui.widgets.tab import TabPage
from dicelab.gui.widgets.text_table import LazyRows, TextTable
from dicelab.gui.workbench import Workbench
from dicelab.odds.exact import Odds
from dicelab.odds.simulate import Sample
from dicelab.odds.worksheet.findings import WORKING, why_nothing
from dicelab.odds.worksheet.shares import share_text
from dicelab.store.tables import Table, table_text

_WORDS, _CONFIRMATION_MS = "Copy table", 1500

Rows = dict[int, Sequence[str]]

_SIMULATED_HEADINGS = ("Result", "Simulated rolls", "Their share")
# So many rows on either side of the view are written with it.
_REACH, _STRIDE = 70, 20
_LONGEST_SUMMARY = 160


class CopyTable(QPushButton):
    def __init__(self, workbench: Workbench) -> None:
        super().__init__(_WORDS)
        self._workbench = workbench
        workbench.hiding_changed.connect(self._enable)
        described(self, _WORDS, "Copy all the numbers, to paste into a spreadsheet").setObjectName("quiet")
        self._job = Job(self)
        self._job.progressed.connect(self._hand_over)
        self.clicked.connect(self._copy)
        self.offer(None)

    def offer(self, rows: Callable[[], Table] | None) -> None:
        """`rows` is called on a job's thread."""
        self._rows = rows
        self._enable()

    def _enable(self) -> None:
        self.setEnabled(self._rows is not None and not self._workbench.hides_answer)

    def _copy(self) -> None:
        if rows := self._rows:
            self._job.start(once(lambda: table_text(rows(), "\t")))

    def _hand_over(self, text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        self.setText("Copied")
        QTimer.singleShot(_CONFIRMATION_MS, self, lambda: self.setText(_WORDS))


def _length(source: Odds | Sample) -> int:
    return len(source.distribution.values if isinstance(source, Odds) else source.values)


def _row(source: Odds | Sample, index: int) -> Sequence[str]:
    if isinstance(source, Odds):
        return source.row(index)
    value, count = int(source.values[index]), int(source.counts[index])
    reach = f" to {source.label(value + source.width - 1)}" if source.width > 1 else ""
    return source.label(value) + reach, f"{count:,}", share_text(count / source.n)


def _rows_around(source: Odds | Sample, middle: int) -> tuple[Odds | Sample, Rows]:
    indices = range(max(middle - _REACH, 0), min(middle + _REACH, _length(source)))
    return source, {index: _row(source, index) for index in indices}


class TablePage(TabPage):
    """A fraction can take long to write, so a job writes the rows as they come into view."""

    question: str | None = "What is the chance of each result?"

    def __init__(self, rules: RuleList) -> None:
        super().__init__(rules.workbench, rules.changed)
        self._rules = rules
        self._source: Odds | Sample | None = None
        self._listed: Odds | Sample | None = None
        self._written: Rows = {}
        self._headings: Sequence[str] = ()
        self._table = TextTable(self.workbench, "Table of the odds", text_columns=(), longest=23)
        self._heading, self._copy = shrinkable(label(style="heading")), CopyTable(self.workbench)
        self.arrange(card(row((self._heading, 1), self._copy), Covered(self.workbench, self._table)))
        self._job = LatestJob(self)
        self._job.answered.connect(self._take)
        self._table.verticalScrollBar().valueChanged.connect(self._fetch)

    def show_now(self) -> None:
        if not self._rules.sheet.is_answered:
            if self._rules.sheet.is_read or not self.finding:
                self.say(WORKING)
            return
        shown = self._rules.sheet.shown
        lead = shown[0].named(shares) if shown and (shares := shown[0].answer.shares) else None
        finding = f"{lead.name}: {abridged(lead.summary, _LONGEST_SUMMARY)}." if lead else why_nothing(shown)
        self.say(self._rules.sheet.caveat + finding)
        self.ask(f"{lead.name}: what is the chance of each result?" if lead else None)
        self._heading.setText(lead.label if lead else "")
        self._copy.offer(partial(odds_table, [lead]) if lead else None)
        if (source := lead.source if lead else None) is not self._source:
            self._source, self._listed = source, None
            self._table.show_rows((), ())
            self._job.forget()
            self._fetch(0)

    def _fetch(self, top: int) -> None:
        if source := self._source:
            middle = top - top % _STRIDE + 2 * _STRIDE
            self._job.request((source, middle), once(partial(_rows_around, source, middle)))

    def _row_at(self, index: int) -> Sequence[str]:
        return self._written.get(index) or ["…"] * len(self._headings)

    def _take(self, answer: tuple[Odds | Sample, Rows]) -> None:
        source, self._written = answer
        if source is self._listed:
            self._table.viewport().update()
            return
        self._listed = source
        self._headings = source.headings if isinstance(source, Odds) else _SIMULATED_HEADINGS
        self._table.show_rows(self._headings, LazyRows(_length(source), self._row_at, remembered=0))
        self._table.scrollToTop()
