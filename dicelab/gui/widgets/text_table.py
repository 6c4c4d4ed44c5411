"""This table is for reading and for copying from."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QColor, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from dicelab.core.text import abridged, displayed
from dicelab.figures.drawing import SMALL, font
from dicelab.gui.widgets.basics import described, plain_tooltip
from dicelab.gui.workbench import Workbench

Index = QModelIndex | QPersistentModelIndex
ROW_HEIGHT = 21
ROOT = QModelIndex()
_Role = Qt.ItemDataRole
_LONGEST_TOOLTIP, _SHORTEST_FRACTION, _PADDING = 600, 7, 16


class LazyRows(Sequence[Sequence[str]]):
    """These rows are written out only when they are seen."""

    def __init__(self, length: int, row: Callable[[int], Sequence[str]], remembered: int = 200) -> None:
        self._length, self._row = length, lru_cache(maxsize=remembered)(row)

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, index: Any) -> Any:
        return self._row(range(self._length)[index])


class _Texts(QAbstractTableModel):
    def __init__(self, parent: QObject, workbench: Workbench, text_columns: Collection[int]) -> None:
        super().__init__(parent)
        self._workbench, self._text_columns = workbench, text_columns
        self.longest = 0
        self.headings: Sequence[str] = ()
        self.rows: Sequence[Sequence[str]] = ()
        self.marked: Collection[int] = ()
        self.colours: Sequence[int] = ()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.headings)

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        side = Qt.AlignmentFlag.AlignLeft if column in self._text_columns else Qt.AlignmentFlag.AlignRight
        return side | Qt.AlignmentFlag.AlignVCenter

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Horizontal and role == _Role.DisplayRole:
            return displayed(self.headings[section])
        return self._alignment(section) if role == _Role.TextAlignmentRole else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.DisplayRole:
            return displayed(abridged(self.rows[index.row()][index.column()], self.longest))
        if role == _Role.UserRole:
            return self.rows[index.row()][index.column()]
        if role == _Role.ToolTipRole:
            text = abridged(self.rows[index.row()][index.column()], _LONGEST_TOOLTIP)
            return plain_tooltip(text.replace("/", " / "))
        if role == _Role.DecorationRole and self.colours and not index.column():
            return QColor(self._workbench.palette.colour(self.colours[index.row()]))
        if role == _Role.FontRole:
            return font(round(SMALL * self._workbench.control_scale), bold=index.row() in self.marked)
        if role == _Role.ForegroundRole and index.row() in self.marked:
            return QColor(self._workbench.palette.contrast)
        return self._alignment(index.column()) if role == _Role.TextAlignmentRole else None


class _FractionFitter(QStyledItemDelegate):
    """Qt would cut the middle out of a fraction that is too wide, and the slash with it."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        full, room = index.data(_Role.UserRole), option.rect.width() - _PADDING
        if room > 0 and "/" in full and full.replace("/", "", 1).isdigit():
            for longest in range(len(option.text), _SHORTEST_FRACTION - 1, -1):
                if option.fontMetrics.horizontalAdvance(option.text) > room:
                    option.text = abridged(full, longest)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        option.rect = QRect()
        return super().sizeHint(option, index)


class TextTable(QTableView):
    """Columns hold numbers, set to the right, but for `text_columns`. Ctrl+C copies a cell in full."""

    def __init__(
        self, workbench: Workbench, name: str, text_columns: Collection[int] = (0,), longest: int = 120
    ) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        described(self, name, "").setObjectName("texts")
        self._texts = _Texts(self, workbench, text_columns)
        self._texts.longest = longest
        self.setModel(self._texts)
        self.setItemDelegate(_FractionFitter(self))
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(ROW_HEIGHT)
        self._workbench, self._fits_rows = workbench, False
        workbench.look_changed.connect(self._fit_rows)
        self._fit_rows()
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setResizeContentsPrecision(30)

    @property
    def rows(self) -> Sequence[Sequence[str]]:
        return self._texts.rows

    def show_rows(
        self,
        headings: Sequence[str],
        rows: Sequence[Sequence[str]],
        marked: Collection[int] = (),
        wide: Iterable[int] = (),
        colours: Sequence[int] = (),
    ) -> None:
        """Fill the table.

        The `wide` columns share the room that the others leave. Without any, all are equally wide.

        With `colours`, each row begins with a patch in that of its series in a chart.
        """
        self._texts.beginResetModel()
        self._texts.colours = colours
        self._texts.headings, self._texts.rows, self._texts.marked = headings, rows, marked
        self._texts.endResetModel()
        header, stretched = self.horizontalHeader(), list(wide) or range(len(headings))
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        for column in stretched:
            header.setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)

    def fit_height(self) -> None:
        self._fits_rows = True
        self._fit_rows()

    def _fit_rows(self) -> None:
        height = round(ROW_HEIGHT * self._workbench.control_scale)
        self.verticalHeader().setDefaultSectionSize(height)
        if self._fits_rows:
            self.setFixedHeight((3 * len(self.rows) + 4) * height // 3)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy) and (cell := self.currentIndex()).isValid():
            QGuiApplication.clipboard().setText(self.rows[cell.row()][cell.column()])
        else:
            super().keyPressEvent(event)
