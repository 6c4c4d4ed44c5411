"""The page shows the whole logbook in one table, and a class of like dice as a dot plot.

The answers are worked out away from the window's thread.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QComboBox, QHeaderView, QTableView

from dicelab.core.text import displayed, sorting_key
from dicelab.fairness.answer import Answer, summary
from dicelab.fairness.record import ClassOfDice, Record, class_of, judged_together
from dicelab.figures.rolls import class_plot
from dicelab.gui.jobs import LatestJob
from dicelab.gui.tabs.test.open_logbook import Key, OpenLogbook, examples
from dicelab.gui.widgets.basics import WIDE, Notice, card, column, described, label, plain_tooltip, row
from dicelab.gui.widgets.chart_view import ChartView
from dicelab.gui.widgets.die_view import thumbnail
from dicelab.gui.widgets.figure_card import FigureCard
from dicelab.gui.widgets.tab import TabPage
from dicelab.gui.widgets.text_table import ROOT, Index
from dicelab.gui.workbench import Workbench
from dicelab.store.logbook.book import Listing, Logbook
from dicelab.store.logbook.database import DamagedError

_HEADINGS = ("Die", "Rolls", "Answer", "Why")

_Role = Qt.ItemDataRole
_THUMBNAIL_SIZE = 28
_ROLLS_COLUMN = _HEADINGS.index("Rolls")


class _Row(NamedTuple):
    """A row is one die of the logbook.

    A damaged die has no `record`. `ranks` sort the rows by each column.
    """

    key: Key
    record: Record | None
    cells: tuple[str, ...]
    ranks: tuple[str, int, float, float]

    def without_verdict(self) -> "_Row":
        cells = (*self.cells[:2], "?", "?") if self.record else self.cells
        return self._replace(cells=cells, ranks=(*self.ranks[:2], 0, 0))


class _AllDice(NamedTuple):
    """This is all that the page shows. `known` spares reading a die again while it is unchanged."""

    rows: list[_Row]
    finding: str
    aside: str
    known: dict[Listing, Record]


def _judging_all(
    listings: Sequence[Listing], known: dict[Listing, Record], tolerance: float
) -> Iterator[_AllDice | None]:
    """Judge every die of the logbook, or the published examples if the user has none."""
    book, read = Logbook(), {}
    for listing in listings:
        with suppress(DamagedError):
            read[listing] = known.get(listing) or book.read(listing.id).record
        yield None
    records: dict[Key, Record] = {listing.id: record for listing, record in read.items()}
    if not listings:
        records = {name: record for name, (record, _) in examples().items()}
    rows, judged = [], judged_together(list(records.values()), tolerance)
    answers = list(map(Answer, judged))
    for (key, record), answer in zip(records.items(), answers, strict=True):
        name, one = record.die.name, answer.judged
        cells = (name, f"{one.n:,}", *answer.cells)
        rows.append(
            _Row(key, record, cells, (sorting_key(name), one.n, answer.outcome.value, one.log_evidence))
        )
        yield None
    for listing in listings:
        if listing not in read:
            cells = (listing.name, "", "Damaged: open it to mend that", "")
            rows.append(_Row(listing.id, None, cells, (sorting_key(listing.name), 0, 0, 0)))
    aside = "Among many dice some look odd by chance, and this allows for that." if judged[1:] else ""
    if not listings:
        aside = "These are published examples. Your own dice will take their place."
    yield _AllDice(rows, summary(answers, [one.die.name for one in records.values()]), aside, read)


class _Rows(QAbstractTableModel):
    def __init__(self, view: QTableView) -> None:
        super().__init__(view)
        self._view = view
        self.rows: list[_Row] = []

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(_HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.TextAlignmentRole:
            side = Qt.AlignmentFlag.AlignRight if section == _ROLLS_COLUMN else Qt.AlignmentFlag.AlignLeft
            return side | Qt.AlignmentFlag.AlignVCenter
        is_wanted = orientation == Qt.Orientation.Horizontal and role == _Role.DisplayRole
        return _HEADINGS[section] if is_wanted else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        _, record, cells, _ = self.rows[index.row()]
        if role == _Role.DecorationRole and record and not index.column():
            die = record.die.made_fair()
            return QPixmap.fromImage(thumbnail(die, _THUMBNAIL_SIZE, self._view.devicePixelRatio()))
        if role == _Role.TextAlignmentRole:
            return self.headerData(index.column(), Qt.Orientation.Horizontal, role)
        if role == _Role.ToolTipRole:
            return plain_tooltip(cells[index.column()])
        return displayed(cells[index.column()]) if role == _Role.DisplayRole else None

    def show_rows(self, rows: list[_Row]) -> None:
        self.beginResetModel()
        self.rows = rows
        self.endResetModel()


class AllDicePage(TabPage):
    picked = Signal(object)
    opened = Signal()
    question, observed = "Which of these dice are biased?", "Among many dice, some look odd by chance."

    def __init__(self, workbench: Workbench, logbook: OpenLogbook) -> None:
        super().__init__(workbench, logbook.changed, logbook.listings_changed)
        self._logbook, self._all = logbook, _AllDice([], "", "", {})
        self._class: ClassOfDice | None = None
        self._table = described(QTableView(showGrid=False, wordWrap=False), "All my dice", "")
        self._rows = _Rows(self._table)
        self._set_up_table()
        self._notice, self._remark = Notice(), label(style="muted", wrap=True)
        self._counted = described(QComboBox(), "What to count", "A value, or the mean of the rolls")
        self._counted.activated.connect(self._show_plot)
        choice = row(label("Count"), self._counted, (self._remark, 1))
        self._plot = FigureCard("Like dice, side by side", ChartView(workbench), below=(choice,))
        self._plot.hide()
        self.setLayout(column((card((self._table, 1), self._notice), 1), (self._plot, 1), spacing=WIDE))
        self._job = LatestJob(self)
        self._job.answered.connect(self._take)
        self._job.refused.connect(self._notice.say)
        workbench.hiding_changed.connect(self._show_rows)

    def _set_up_table(self) -> None:
        table, header = self._table, self._table.horizontalHeader()
        table.setObjectName("texts")
        table.setModel(self._rows)
        table.setTabKeyNavigation(False)
        table.setIconSize(QSize(_THUMBNAIL_SIZE, _THUMBNAIL_SIZE))
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(_THUMBNAIL_SIZE + 6)
        header.setHighlightSections(False)
        header.setSectionsClickable(True)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        header.setResizeContentsPrecision(0)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(len(_HEADINGS) - 1, QHeaderView.ResizeMode.Stretch)
        header.sortIndicatorChanged.connect(self._show_rows)
        table.selectionModel().selectionChanged.connect(self._pick)
        table.activated.connect(self.opened)

    def show_now(self) -> None:
        logbook = self._logbook
        listings = [listing for listing in logbook.listings if not listing.deleted]
        self._job.request(
            (listings, logbook.tolerance), _judging_all(listings, self._all.known, logbook.tolerance)
        )
        self._follow_die()

    def _take(self, found: _AllDice) -> None:
        self._all = found
        self._notice.say()
        self.say(found.finding, found.aside)
        self._show_rows()

    def _show_rows(self) -> None:
        header = self._table.horizontalHeader()
        by, is_falling = (
            header.sortIndicatorSection(),
            header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder,
        )
        rows = [one.without_verdict() if self.workbench.hides_answer else one for one in self._all.rows]
        self._rows.show_rows(sorted(rows, key=lambda one: one.ranks[by], reverse=is_falling))
        self._follow_die()

    def _pick(self) -> None:
        for index in self._table.selectionModel().selectedRows():
            if (key := self._rows.rows[index.row()].key) != self._logbook.key:
                self.picked.emit(key)

    def _follow_die(self) -> None:
        keys, record = [one.key for one in self._rows.rows], self._logbook.record
        if self._logbook.key in keys:
            self._table.selectRow(keys.index(self._logbook.key))
        self._class = class_of(record, [one.record for one in self._all.rows if one.record])
        self._plot.setVisible(self._class is not None)
        choices = [*reversed(record.die.marks), "The mean"]
        if choices != [self._counted.itemText(at) for at in range(self._counted.count())]:
            with QSignalBlocker(self._counted):
                self._counted.clear()
                for text, value in zip(choices, (*reversed(record.die.values), None), strict=True):
                    self._counted.addItem(text, value)
        self._show_plot()

    def _show_plot(self) -> None:
        if self._class:
            chart = class_plot(self._class, self._counted.currentData(), self._logbook.record.die.name)
            self._plot.show_as(chart.title, chart)
            self._remark.setText(self._class.remark)
