"""What the method costs for the usual dice and for the current one."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QComboBox, QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from dicelab.core.die import Die
from dicelab.core.text import abridged, exact, percent
from dicelab.figures.drawing import font
from dicelab.figures.unbias_charts import cost_chart, cost_rows
from dicelab.gui.widgets.basics import (
    GAP,
    STRETCH,
    WIDE,
    button,
    column,
    described,
    label,
    panel,
    plain_tooltip,
    row,
)
from dicelab.gui.widgets.chart_view import ChartView
from dicelab.gui.widgets.figure_card import FigureCard
from dicelab.gui.workbench import Workbench
from dicelab.store.tables import table_text
from dicelab.unbias.cost import SPEEDS, Cost, Speed, cost_table

_HEADINGS = ("Die", "Discarded, exactly", "Discarded", "Rolls per result", "Wait per result")
_EXACT = 1
_ROW = 21
_LONGEST_SHOWN, _LONGEST_TOOLTIP = 37, 600


class _CostTable(QTableWidget):
    def __init__(self, rows: int) -> None:
        super().__init__(rows, len(_HEADINGS))
        described(self, "Costs", "")
        self.setHorizontalHeaderLabels(_HEADINGS)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(_ROW)
        self.verticalHeader().setDefaultSectionSize(_ROW)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(_EXACT, QHeaderView.ResizeMode.Stretch)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setFixedHeight(rows * _ROW + 28)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy) and (cell := self.currentItem()):
            QGuiApplication.clipboard().setText(cell.data(Qt.ItemDataRole.UserRole))
        else:
            super().keyPressEvent(event)


class CostPage(QWidget):
    def __init__(self, workbench: Workbench) -> None:
        super().__init__()
        self._workbench = workbench
        self._costs = cost_table([workbench.die])
        self._speed = described(QComboBox(), "Rolling speed", "The speed for which waiting times are given")
        self._speed.addItems([speed.name for speed in SPEEDS])
        self._speed.setCurrentIndex(1)
        self._speed.currentIndexChanged.connect(self._fill)
        self._table = _CostTable(len(self._costs))
        copy = button("Copy table", "Copy the table, with every digit of the fractions", self._copy, "quiet")
        header = row(label("One fair result, at", "heading"), self._speed, STRETCH, copy)
        content = column(header, self._table, spacing=0)
        content.setContentsMargins(WIDE, GAP - 2, GAP, 0)
        self._chart = FigureCard("Rolls per result, on a logarithmic scale", ChartView(workbench))
        self.setLayout(column(panel(content, "card"), (self._chart, 1)))
        workbench.palette_changed.connect(self._fill)

    @property
    def _chosen_speed(self) -> Speed:
        return SPEEDS[self._speed.currentIndex()]

    def show_die(self, die: Die) -> None:
        self._costs = cost_table([die])
        self._fill()

    def _fill(self) -> None:
        *fair, current = self._costs
        for index, cost in enumerate(self._costs):
            self._fill_row(index, cost, cost is current)
        self._chart.view.show_figure(cost_chart(fair, current, self._chosen_speed))

    def _fill_row(self, index: int, cost: Cost, is_current: bool) -> None:
        texts = (
            cost.name,
            exact(cost.discard),
            percent(cost.discard),
            cost.rolls_text,
            cost.wait_text(self._chosen_speed),
        )
        for position, text in enumerate(texts):
            cell = QTableWidgetItem(abridged(text, _LONGEST_SHOWN if position else 16))
            cell.setData(Qt.ItemDataRole.UserRole, text)
            cell.setToolTip(plain_tooltip(abridged(text, _LONGEST_TOOLTIP).replace("/", " / ")))
            cell.setFont(font(13, bold=is_current))
            if is_current:
                cell.setForeground(QColor(self._workbench.palette.contrast))
            self._table.setItem(index, position, cell)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(table_text(cost_rows(self._costs, self._chosen_speed), "\t"))
