"""The set as a table to type in, with a column for each die."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from dicelab.core import limits
from dicelab.figures.drawing import SMALL, font, text_width
from dicelab.gui.tabs.sets.draft import Draft
from dicelab.gui.widgets.basics import described, plain_tooltip
from dicelab.gui.widgets.text_table import ROOT, Index

_NAME_ROOM = 5
_Role = Qt.ItemDataRole


class _Faces(QAbstractTableModel):
    """Row 0 holds the names, and the last row is always free for one more face."""

    def __init__(self, parent: QObject, draft: Draft) -> None:
        super().__init__(parent)
        self._draft, self._size = draft, (0, 0)
        self.gesture: object = None
        draft.typed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        dice = self._draft.cells.dice
        rows, old = max(map(len, dice)) + 1, self._size[0]
        if len(dice) != self._size[1]:
            self.beginResetModel()
            self._size = rows, len(dice)
            self.endResetModel()
        elif rows != old:
            (self.beginInsertRows if rows > old else self.beginRemoveRows)(
                ROOT, min(rows, old), max(rows, old) - 1
            )
            self._size = rows, len(dice)
            (self.endInsertRows if rows > old else self.endRemoveRows)()
        self.dataChanged.emit(self.index(0, 0), self.index(rows - 1, len(dice) - 1))

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._size[0]

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._size[1]

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        return (str(section) if section else "Name") if role == _Role.DisplayRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role in (_Role.DisplayRole, _Role.EditRole):
            dice = self._draft.cells.dice[index.column() : index.column() + 1]
            return "".join(text for die in dice for text in die[index.row() : index.row() + 1])
        if role == _Role.ToolTipRole:
            return plain_tooltip(self._draft.cells.dice[index.column()][0])
        if role == _Role.FontRole:
            return font(SMALL, bold=not index.row())
        return Qt.AlignmentFlag.AlignCenter if role == _Role.TextAlignmentRole else None

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        dice = list(self._draft.cells.dice)
        die = [*dice[index.column()], *[""] * index.row()]
        die[index.row()] = str(value)
        while len(die) > 1 and not die[-1]:
            die.pop()
        dice[index.column()] = tuple(die)
        self._draft.edit(tuple(dice), self.gesture)
        return True


class _AsTyped(QStyledItemDelegate):
    def __init__(self, parent: QObject, faces: _Faces) -> None:
        super().__init__(parent)
        self._faces = faces

    def createEditor(self, parent: QWidget, _option: QStyleOptionViewItem, _index: Index) -> QWidget:
        editor = QLineEdit(parent, maxLength=limits.MAX_NAME_LENGTH)
        self._faces.gesture = object()
        editor.textEdited.connect(lambda: self.commitData.emit(editor))
        return editor

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        if isinstance(editor, QLineEdit) and editor.text() != index.data():
            editor.setText(index.data())


class FaceTable(QTableView):
    def __init__(self, draft: Draft) -> None:
        super().__init__(wordWrap=False)
        described(self, "Faces", "A column for each die. Type over a face, or below the last to add one")
        self._draft, self._faces = draft, _Faces(self, draft)
        self.setModel(self._faces)
        self.setItemDelegate(_AsTyped(self, self._faces))
        self.setTabKeyNavigation(False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setCornerButtonEnabled(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(24)
        self.verticalHeader().setHighlightSections(False)
        self.verticalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignCenter)
        draft.changed.connect(self._fit_columns)
        self._fit_columns()

    def _fit_columns(self) -> None:
        longest = max(
            (text for die in self._draft.cells.dice for text in (die[0][:_NAME_ROOM], *die[1:])),
            key=len,
            default="",
        )
        self.horizontalHeader().setMinimumSectionSize(max(round(text_width(longest, font(SMALL))) + 10, 30))

    @property
    def die(self) -> int:
        return max(self.currentIndex().column(), 0)

    def closeEditor(self, editor: QWidget, hint: QStyledItemDelegate.EndEditHint) -> None:
        """Enter goes down, as in a spreadsheet."""
        super().closeEditor(editor, hint)
        below = self.currentIndex().siblingAtRow(self.currentIndex().row() + 1)
        if hint == QStyledItemDelegate.EndEditHint.SubmitModelCache and below.isValid():
            self.setCurrentIndex(below)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        index = self.currentIndex()
        if self.state() == QTableView.State.EditingState:
            event.accept()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and index.isValid():
            self.edit(index)
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and index.isValid():
            self._faces.gesture = None
            self._faces.setData(index, "")
        else:
            super().keyPressEvent(event)
