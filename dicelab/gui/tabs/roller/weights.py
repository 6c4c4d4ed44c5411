"""A die's bias comes from a ball, a shave or a preset, or from weights that are dragged, typed or pasted."""

from fractions import Fraction
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QLineF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QResizeEvent,
)
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QAbstractScrollArea,
    QComboBox,
    QHeaderView,
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from dicelab.core.die import Die
from dicelab.core.sampling import new_seed
from dicelab.core.text import chance, displayed, exact_decimal, short_percent
from dicelab.core.weights import WeightLike, bar_step
from dicelab.figures.drawing import RIGHT, font, pen, text_width, write
from dicelab.gui.tabs.roller.causes import Loading, Shaving
from dicelab.gui.widgets.basics import Notice, column, described, label, row
from dicelab.gui.widgets.text_table import ROOT, Index
from dicelab.gui.workbench import Workbench
from dicelab.shapes.bias import real_dice, renamed_if_untrue, shave_of, with_small_flaw
from dicelab.shapes.dice import rolls_as_it_lands

_LOAD, _SHAVE, _TYPED = "Load it", "Shave it", "Type weights"
# It is no entry, because it cannot be chosen: it shows while none of the entries is true.
_OWN_SHAPE = "From its shape"
_FAIR, _FLAW = "Fair", "Random small flaw"

VALUE, BAR, WEIGHT, SHARE = range(4)
_HEADINGS = ("Value", "Drag", "Weight", "Chance")
_WIDTHS = {VALUE: 40, WEIGHT: 52, SHARE: 54}
_Role = Qt.ItemDataRole
_Hint = QAbstractItemDelegate.EndEditHint
_BAR_INSET = 8
_LONGEST_WEIGHT = 6


def _is_alike(one: Die, other: Die) -> bool:
    """Return whether two dice differ at most in their marks and colours."""
    return (one.name, one.values, one.weights) == (other.name, other.values, other.weights)


class Bias(QWidget):
    """One list chooses the way to bias the die. The table beneath takes weights, or only shows chances."""

    def __init__(self, workbench: Workbench) -> None:
        super().__init__()
        self._workbench, self._notice = workbench, Notice()
        self._made: Die | None = None
        self._lineage, self._last_way = workbench.lineage, _LOAD
        self._real = {real.name: real for real in real_dice()}
        self._choice = described(
            QComboBox(maxVisibleItems=20), "Bias", "A ball inside, a shave, weights, or a real die"
        )
        self._choice.addItems([_LOAD, _SHAVE, _TYPED])
        for group in ([_FAIR, _FLAW], list(self._real)):
            self._choice.insertSeparator(self._choice.count())
            self._choice.addItems(group)
        self._choice.setPlaceholderText(_OWN_SHAPE)
        self._choice.activated.connect(self._choose)
        self._loading, self._shaving = Loading(workbench), Shaving(workbench)
        self._credit = label(style="muted", wrap=True)
        self._table = WeightTable(workbench, self._notice)
        options = (self._loading, self._shaving, self._credit)
        heading = row(label("Bias", "heading"), (self._choice, 1))
        self.setLayout(column(heading, *options, (self._table, 1), self._notice))
        workbench.die_edited.connect(self._follow)
        workbench.load_wanted.connect(self._load_for_weights)
        self._follow()

    def _load_for_weights(self) -> None:
        self._choice.setCurrentText(_LOAD)
        self._choose()
        self._loading.match_weights()

    def _way_of(self, die: Die) -> str:
        """Return the entry that tells where the die's odds come from. The present one stays if it can."""
        if die.has_own_weights:
            real = (name for name, real in self._real.items() if _is_alike(real.die, die))
            return next(real, _TYPED) if die.measured_rolls else _TYPED
        is_shaved = shave_of(die).millimetres
        causes = [way for way, is_there in ((_LOAD, die.load), (_SHAVE, is_shaved)) if is_there]
        # Another die, as after a lesson, goes back to the way that the user last chose.
        present = self._choice.currentText() if self._lineage is self._workbench.lineage else self._last_way
        if present in (causes or (_LOAD, _SHAVE)):
            return present
        return causes[0] if causes else _OWN_SHAPE if rolls_as_it_lands(die) else _TYPED

    def _follow(self) -> None:
        if not self._workbench.is_current(self._made):
            self._made = None
            self._choice.setCurrentIndex(self._choice.findText(self._way_of(self._workbench.die)))
            self._show_options()
        self._lineage = self._workbench.lineage

    def _show_options(self) -> None:
        choice = self._choice.currentText()
        self._loading.setVisible(choice == _LOAD)
        self._shaving.setVisible(choice == _SHAVE)
        self._table.allow_editing(choice not in (_LOAD, _SHAVE, ""))
        self._credit.setText(self._real[choice].credit if choice in self._real else "")
        self._credit.setVisible(choice in self._real)

    def _apply(self, die: Die) -> None:
        die = self._made = renamed_if_untrue(die)
        self._workbench.edit_die(self._workbench.die, die, "change of bias")

    def _choose(self) -> None:
        die, choice = self._workbench.die, self._choice.currentText()
        self._notice.say()
        self._show_options()
        self._made = None
        self._last_way = choice if choice in (_LOAD, _SHAVE, _TYPED) else self._last_way
        if choice in self._real:
            self._made = self._real[choice].die
            self._workbench.choose_die(self._made)
        elif choice == _LOAD:
            self._loading.unfold()
        elif choice == _FAIR:
            self._apply(shave_of(die.made_fair()).whole)
        elif choice == _FLAW:
            self._apply(with_small_flaw(die.made_fair(), new_seed()))


class _Weights(QAbstractTableModel):
    def __init__(self, table: "WeightTable", workbench: Workbench) -> None:
        super().__init__(table)
        self._table, self._workbench, self._die = table, workbench, workbench.die
        workbench.die_changed.connect(self._follow)

    def _follow(self) -> None:
        die = self._workbench.die
        if die.values == self._die.values:
            self._die = die
            self.dataChanged.emit(self.index(0, VALUE), self.index(die.sides - 1, SHARE))
        else:
            self.beginResetModel()
            self._die = die
            self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._die.sides

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(_HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Horizontal and role == _Role.TextAlignmentRole:
            return self._alignment(section)
        is_shown = orientation == Qt.Orientation.Horizontal and (self._table.is_editable or section != BAR)
        return _HEADINGS[section] if is_shown and role == _Role.DisplayRole else None

    @staticmethod
    def _alignment(column: int) -> Qt.AlignmentFlag:
        side = Qt.AlignmentFlag.AlignHCenter if column == BAR else Qt.AlignmentFlag.AlignRight
        return side | Qt.AlignmentFlag.AlignVCenter

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled
        return (
            flags | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable
            if index.column() == WEIGHT
            else flags
        )

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        die, at = self._die, index.row()
        if role in (_Role.DisplayRole, _Role.EditRole):
            return (
                displayed(die.marks[at]),
                "",
                exact_decimal(die.weights[at]),
                short_percent(die.probabilities[at]),
            )[index.column()]
        if role == _Role.ToolTipRole:
            return f"Weight {exact_decimal(die.weights[at])}, chance {chance(die.probabilities[at])}"
        return self._alignment(index.column()) if role == _Role.TextAlignmentRole else None

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        if value != self.data(index):
            self._table.set_weight(index.row(), str(value))
        return True


class _Bars(QStyledItemDelegate):
    def __init__(self, table: "WeightTable", workbench: Workbench) -> None:
        super().__init__(table)
        self._table, self._workbench = table, workbench

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        palette, die = self._workbench.palette, self._workbench.die
        cell = QRectF(option.rect).adjusted(_BAR_INSET, 0, -_BAR_INSET, 0)
        track = QRectF(cell.left(), cell.center().y() - 5, cell.width(), 10)
        painter.fillRect(track, QColor(palette.grid))
        if not self._table.is_editable:
            # The scale is a fair die's, so that it holds still while the chances move.
            scale = track.width() / float(max(2 * max(die.fair_probabilities), *die.probabilities))
            track.setWidth(scale * float(die.probabilities[index.row()]))
            painter.fillRect(track, QColor(palette.contrast))
            fair = track.left() + scale * float(die.fair_probabilities[index.row()])
            painter.setPen(pen(palette.text, dashed=True))
            painter.drawLine(QLineF(fair, cell.top(), fair, cell.bottom()))
            return
        track.setWidth(track.width() * float(die.weights[index.row()] / self._table.full_scale))
        painter.fillRect(track, QColor(palette.accent))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen(palette.accent, 1.5))
        painter.setBrush(QColor(palette.surface))
        painter.drawRoundedRect(QRectF(track.right() - 3, track.top() - 3, 6, 16), 2, 2)


class _Boxes(QStyledItemDelegate):
    """This delegate frames each weight, so that it looks like something to type in."""

    def __init__(self, table: QTableView, workbench: Workbench) -> None:
        super().__init__(table)
        self._workbench = workbench

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        palette, box = self._workbench.palette, QRectF(option.rect).adjusted(0.5, 1.5, -0.5, -1.5)
        focused = bool(option.state & QStyle.StateFlag.State_HasFocus)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen(palette.accent if focused else palette.line))
        painter.setBrush(QColor(palette.control))
        painter.drawRoundedRect(box, 4, 4)
        text = index.data()
        if len(text) > _LONGEST_WEIGHT:
            weight = float(Fraction(text))
            text = f"{weight:.5g}" if 1 <= weight < 10**5 - 1 else f"{weight:.2g}".replace("e+", "e")
        write(painter, box.adjusted(1, 0, -4, 0), text, palette.text, option.font, RIGHT)


class WeightTable(QTableView):
    def __init__(self, workbench: Workbench, notice: Notice) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.is_editable = True
        self._workbench, self._notice = workbench, notice
        self._drag: tuple[int, object] | None = None
        self.setModel(_Weights(self, workbench))
        self.setItemDelegateForColumn(BAR, _Bars(self, workbench))
        self.setItemDelegateForColumn(WEIGHT, _Boxes(self, workbench))
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setEditTriggers(QTableView.EditTrigger.AnyKeyPressed | QTableView.EditTrigger.EditKeyPressed)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumHeight(72)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setSectionsClickable(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setSectionResizeMode(BAR, QHeaderView.ResizeMode.Stretch)
        workbench.die_changed.connect(self._rescale)
        workbench.die_changed.connect(self._show_favoured)
        for changed in (workbench.die_changed, workbench.look_changed):
            changed.connect(self._fit)
        self._rescale()
        self._fit()

    def allow_editing(self, is_editable: bool) -> None:
        self.is_editable = is_editable
        if is_editable:
            described(self, "Weights", "Drag a bar, type a weight, or paste a list of them")
        else:
            described(self, "Chances", "How often each value comes up. The dashed line is a fair die")
        self.setColumnHidden(WEIGHT, not is_editable)
        self.model().headerDataChanged.emit(Qt.Orientation.Horizontal, BAR, BAR)
        self.viewport().update()

    def _show_favoured(self) -> None:
        die = self._workbench.die
        if die.load and not self.is_editable:
            self.scrollTo(self.model().index(die.position_of(die.load.value), VALUE))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._show_favoured()

    def _fit(self) -> None:
        scale, longest = self._workbench.control_scale, max(self._workbench.die.marks, key=len)
        self.verticalHeader().setDefaultSectionSize(round(24 * scale))
        widths = _WIDTHS | {VALUE: max(_WIDTHS[VALUE], text_width(longest, font()) + 10)}
        for section, width in widths.items():
            self.horizontalHeader().resizeSection(section, round(width * scale))

    def _rescale(self) -> None:
        """The scale holds still during a drag, and afterwards leaves room to drag further."""
        if self._drag is None:
            self.full_scale = 2 * max(self._workbench.die.weights)
            self._step = bar_step(self.full_scale)
            self.viewport().update()

    def set_weight(self, position: int, weight: WeightLike, gesture: object = None) -> None:
        weights: list[WeightLike] = list(self._workbench.die.weights)
        weights[position] = weight
        self._set_weights(weights, gesture)

    def _set_weights(self, weights: str | list[WeightLike], gesture: object = None) -> None:
        with self._notice.catching():
            die = self._workbench.die
            # A ball that stayed inside would contradict the weights.
            weighted = renamed_if_untrue(die.made_fair().with_weights(weights))
            self._workbench.edit_die(die, weighted, "change of weights", gesture)

    def _drag_to(self, x: float) -> None:
        if self._drag:
            position, gesture = self._drag
            along = (x - self.columnViewportPosition(BAR) - _BAR_INSET) / (
                self.columnWidth(BAR) - 2 * _BAR_INSET
            )
            weight = Fraction(min(max(along, 0), 1)) * self.full_scale
            self.set_weight(position, min(round(weight / self._step) * self._step, self.full_scale), gesture)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        if not (self.is_editable and index.isValid()) or event.button() != Qt.MouseButton.LeftButton:
            return
        self.setCurrentIndex(index.siblingAtColumn(WEIGHT))
        if index.column() == BAR:
            self._drag = index.row(), object()
            self._drag_to(event.position().x())
        elif index.column() == WEIGHT:
            self.edit(index)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._drag_to(event.position().x())

    def mouseReleaseEvent(self, _event: QMouseEvent) -> None:
        self._drag = None
        self._rescale()

    def currentChanged(self, current: Index, previous: Index) -> None:
        """The cursor stays in the one column that can be edited."""
        super().currentChanged(current, previous)
        if current.isValid() and current.column() != WEIGHT:
            self.setCurrentIndex(self.model().index(current.row(), WEIGHT))

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """Enter and Tab go on to the next weight, as in a spreadsheet."""
        super().closeEditor(editor, _Hint.NoHint)
        step = {_Hint.SubmitModelCache: 1, _Hint.EditNextItem: 1, _Hint.EditPreviousItem: -1}.get(hint, 0)
        following = self.model().index(self.currentIndex().row() + step, WEIGHT)
        if following.isValid() and not self._notice.text():
            self.setCurrentIndex(following)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        weights, index = self._workbench.die.weights, self.currentIndex()
        editing = self.state() == QTableView.State.EditingState
        if not self.is_editable:
            QAbstractScrollArea.keyPressEvent(self, event)
        elif event.matches(QKeySequence.StandardKey.Paste):
            self._set_weights(QGuiApplication.clipboard().text())
        elif event.matches(QKeySequence.StandardKey.Copy):
            QGuiApplication.clipboard().setText(", ".join(map(exact_decimal, weights)))
        elif event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right) and index.isValid():
            step = self._step if event.key() == Qt.Key.Key_Right else -self._step
            self.set_weight(index.row(), max(weights[index.row()] + step, Fraction(0)), ("keys", index.row()))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and index.isValid() and not editing:
            self.edit(index)
        else:
            super().keyPressEvent(event)
