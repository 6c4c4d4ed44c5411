"""The page numbers the current die, by a scheme or face by face, and adjusts the look of its marks."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QObject,
    QSignalBlocker,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QGuiApplication, QKeyEvent, QKeySequence, QStandardItemModel
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QComboBox,
    QGridLayout,
    QHeaderView,
    QPushButton,
    QSpinBox,
    QTableView,
    QWidget,
)

from dicelab.core import limits
from dicelab.core.die import Die
from dicelab.core.errors import DiceError
from dicelab.core.marks import Adjustment, Logo
from dicelab.core.text import displayed
from dicelab.gui.jobs import Job, LatestJob, once
from dicelab.gui.widgets.basics import (
    TIGHT,
    Notice,
    button,
    column,
    described,
    disclosure,
    drop_down,
    form,
    label,
    number_box,
    panel,
    row,
    scrolled,
    shrinkable,
)
from dicelab.gui.widgets.die_view import DieView
from dicelab.gui.widgets.logo_dialog import ask_for_logo
from dicelab.gui.widgets.making import SIX_AND_NINE, ask_for_symbol, outline_picture
from dicelab.gui.widgets.tab import TabPage
from dicelab.gui.widgets.text_table import ROOT, ROW_HEIGHT, Index
from dicelab.gui.workbench import Workbench
from dicelab.shapes.facts import balance_score, opposite_sums
from dicelab.shapes.marks.marking import adjusted, check_marks, faces_of, with_faces, with_mark
from dicelab.shapes.marks.outlines import outline_from_text
from dicelab.shapes.numbering import (
    HEADINGS,
    MARK,
    SCHEMES,
    VALUE,
    Cell,
    hand_of,
    mirrored,
    numbering_of,
    pasted_cells,
    renumbered,
    suits,
    with_cells,
)

_MOST_OFFSET = limits.MAX_MARK_OFFSET
# For each field of an `Adjustment`: its caption, tooltip and range.
_ADJUSTMENT_FIELDS = {
    "scale": ("Size", "Against the size that fits", limits.MIN_MARK_SCALE, limits.MAX_MARK_SCALE),
    "turn": ("Turn", "Clockwise", -360, 360),
    "right": ("Right", "How far to move it, against its own height", -_MOST_OFFSET, _MOST_OFFSET),
    "up": ("Up", "How far to move it, against its own height", -_MOST_OFFSET, _MOST_OFFSET),
}
_ALL, _CHOSEN = range(2)

_Role = Qt.ItemDataRole
_LEAST_ROWS = 4

_HANDS = {
    "right": "Right-handed: 1, 2 and 3 run anticlockwise.",
    "left": "Left-handed: 1, 2 and 3 run clockwise.",
}
_WHERE_A_MARK_GOES = "on the chosen faces, or else on the highest"


def _shown_per_unit(name: str) -> int:
    return 1 if name == "turn" else 100


class _AdjustmentBox(QWidget):
    def __init__(self, workbench: Workbench) -> None:
        super().__init__()
        self._workbench = workbench
        self._faces: list[int] = []
        self._scope = shrinkable(
            described(QComboBox(), "Marks to adjust", "A face's own changes add to those for all")
        )
        self._scope.addItems(["All marks", "The chosen faces"])
        self._scope.activated.connect(lambda: self.show_faces(self._faces))
        self._reset = described(
            button("Reset", "", lambda: self._apply(None, 0), "quiet"), "Reset marks", "Back to the usual fit"
        )
        grid = QGridLayout()
        grid.setSpacing(TIGHT)
        self._boxes = {}
        for place, (name, (caption, tooltip, least, most)) in enumerate(_ADJUSTMENT_FIELDS.items()):
            box = QSpinBox(suffix="°" if name == "turn" else "%", singleStep=15 if name == "turn" else 5)
            box.setRange(round(least * _shown_per_unit(name)), round(most * _shown_per_unit(name)))
            box.valueChanged.connect(partial(self._apply, name))
            self._boxes[name] = shrinkable(number_box(box, f"Mark {caption.lower()}", tooltip))
            grid.addWidget(label(caption), place // 2, place % 2 * 2)
            grid.addWidget(box, place // 2, place % 2 * 2 + 1)
            grid.setColumnStretch(place % 2 * 2 + 1, 1)
        self.setLayout(column(row((self._scope, 1), self._reset), grid, spacing=TIGHT))

    def show_faces(self, faces: list[int]) -> None:
        self._faces, die = faces, self._workbench.die
        is_for_all = self._scope.currentIndex() == _ALL
        own = die.labels[faces[0]].adjustment if faces else Adjustment()
        shown = die.making.adjustment if is_for_all else own
        for name, box in self._boxes.items():
            box.setEnabled(is_for_all or bool(faces))
            with QSignalBlocker(box):
                box.setValue(round(getattr(shown, name) * _shown_per_unit(name)))

    def _apply(self, name: str | None, shown: int) -> None:
        """Set one field of the marks' adjustment, or without a `name` reset all four."""

        def changed(old: Adjustment) -> Adjustment:
            return replace(old, **{name: shown / _shown_per_unit(name)}) if name else Adjustment()

        die = self._workbench.die
        if self._scope.currentIndex() == _ALL:
            edited, whose = adjusted(die, changed(die.making.adjustment)), None
        else:
            labels = {face: die.labels[face] for face in self._faces}
            labels = {face: replace(old, adjustment=changed(old.adjustment)) for face, old in labels.items()}
            edited, whose = with_faces(die, labels), self._faces
        self._workbench.edit_die(die, edited, "adjustment of marks", (self, name, whose))


class _Labels(QAbstractTableModel):
    typed = Signal(object)

    def __init__(self, parent: QObject, workbench: Workbench) -> None:
        super().__init__(parent)
        self._workbench = workbench
        self.die = workbench.die
        self.order: list[int] = []

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(HEADINGS)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Horizontal and role == _Role.DisplayRole:
            return HEADINGS[section]
        is_alignment = role == _Role.TextAlignmentRole
        return Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter if is_alignment else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        label = self.die.labels[self.order[index.row()]]
        text = str(label.value) if index.column() == VALUE else label.mark
        if role == _Role.DecorationRole and index.column() == MARK and label.logo:
            side = round(0.8 * ROW_HEIGHT * self._workbench.control_scale)
            ink = QColor(self._workbench.palette.text)
            return outline_picture(outline_from_text(label.logo.outline), QSize(side, side), ink)
        return displayed(text) if role == _Role.DisplayRole else text if role == _Role.EditRole else None

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        self.typed.emit([Cell(self.order[index.row()], index.column(), str(value))])
        return True


class _LabelTable(QTableView):
    """The table has the value and the mark of every face, to type into or paste.

    The rows keep their order while values are typed, so that going down meets each face once.
    """

    edited = Signal(object)
    """The signal brings a list of `Cell`."""
    refused = Signal(str)
    face_chosen = Signal(int)

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        tip = "Type into a cell, or paste from a spreadsheet. Delete brings back the usual mark."
        described(self, "Faces", tip).setObjectName("texts")
        self._workbench, self._faces = workbench, _Labels(self, workbench)
        self._faces.typed.connect(self.edited)
        self.setModel(self._faces)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(ROW_HEIGHT)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.selectionModel().selectionChanged.connect(self._tell_face)
        workbench.look_changed.connect(self._fit_rows)
        self._fit_rows()

    def _fit_rows(self) -> None:
        height = round((ROW_HEIGHT + 2) * self._workbench.control_scale)
        self.verticalHeader().setDefaultSectionSize(height)
        self.setMinimumHeight((_LEAST_ROWS + 1) * height)

    def sizeHint(self) -> QSize:
        return QSize(super().sizeHint().width(), self.minimumHeight())

    @property
    def die(self) -> Die:
        return self._faces.die

    @property
    def selected_faces(self) -> list[int]:
        return [self._faces.order[row] for row in sorted({cell.row() for cell in self.selectedIndexes()})]

    def show_die(self, die: Die, sort: bool) -> None:
        faces, order = self._faces, self._faces.order
        if sort or len(order) != len(die.labels):
            order = sorted(range(len(die.labels)), key=lambda face: die.labels[face].value)
        if order == faces.order:
            faces.die = die
            faces.dataChanged.emit(faces.index(0, VALUE), faces.index(len(order) - 1, MARK))
        else:
            faces.beginResetModel()
            faces.die, faces.order = die, order
            faces.endResetModel()

    def select_face(self, face: int | None) -> None:
        if face is None or face not in self._faces.order:
            self.clearSelection()
        elif face not in self.selected_faces:
            column = self.currentIndex().column() if self.currentIndex().isValid() else MARK
            cell = self._faces.index(self._faces.order.index(face), column)
            self.selectionModel().setCurrentIndex(cell, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def _tell_face(self) -> None:
        if faces := self.selected_faces:
            current = self._faces.order[self.currentIndex().row()]
            self.face_chosen.emit(current if current in faces else faces[0])

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        # That hint comes with Enter. The last row has no row below it, and nothing wraps round.
        below = self.currentIndex().siblingAtRow(self.currentIndex().row() + 1)
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache and below.isValid():
            self.setCurrentIndex(below)

    def _copy(self) -> None:
        rows: dict[int, list[str]] = {}
        for cell in sorted(self.selectedIndexes(), key=lambda cell: (cell.row(), cell.column())):
            rows.setdefault(cell.row(), []).append(cell.data(_Role.EditRole))
        QGuiApplication.clipboard().setText("\n".join(map("\t".join, rows.values())))

    def _paste(self) -> None:
        cells = self.selectedIndexes() or [self._faces.index(0, MARK)]
        row, column = min((cell.row(), cell.column()) for cell in cells)
        text, faces = QGuiApplication.clipboard().text(), self._faces.order[row:]
        try:
            self.edited.emit(pasted_cells(text, faces, column, self.selected_faces))
        except DiceError as error:
            self.refused.emit(str(error))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_editing = self.state() == QTableView.State.EditingState
        if event.matches(QKeySequence.StandardKey.Copy):
            self._copy()
        elif event.matches(QKeySequence.StandardKey.Paste):
            self._paste()
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and not is_editing:
            self.edited.emit([Cell(face, MARK, None) for face in self.selected_faces])
        else:
            super().keyPressEvent(event)


def _check_marks(die: Die) -> str:
    check_marks(die)
    return ""


class NumbersPage(TabPage):
    def __init__(self, workbench: Workbench, view: DieView) -> None:
        super().__init__(workbench, workbench.die_edited)
        self.setProperty("help", "making")
        self._view = view
        self._chosen: str | None = None
        self._lineage: object = None
        self._is_typing = False
        self._scheme = described(
            QComboBox(placeholderText="Custom"), "Numbering", "Number all the faces at once"
        )
        self._choices = QStandardItemModel(self)
        self._scheme.setModel(self._choices)
        for name, scheme in SCHEMES.items():
            self._scheme.addItem(scheme.title, name)
        self._scheme.activated.connect(self._search)
        self._meaning = label(style="muted", wrap=True)

        # One is for input that was refused, and the other for what is amiss with the die as it is.
        self._notice, self._fault = Notice(), Notice()
        self._job, self._check = Job(self), LatestJob(self)
        self._job.progressed.connect(self._renumber)
        self._job.refused.connect(self._notice.say)
        self._check.answered.connect(self._fault.say)
        self._check.refused.connect(self._fault.say)

        self._table = _LabelTable(workbench)
        self._table.edited.connect(self._edit_cells)
        self._table.refused.connect(self._notice.say)
        self._table.face_chosen.connect(self._present)
        view.face_changed.connect(self._follow_view)
        symbol = button("Symbol…", f"Put a symbol {_WHERE_A_MARK_GOES}", self._choose_symbol)
        logo = button("Logo…", f"Put an SVG, PNG or JPEG picture {_WHERE_A_MARK_GOES}", self._choose_logo)

        self._adjustments = _AdjustmentBox(workbench)
        self._six_nine = shrinkable(
            drop_down("6 and 9", "For numbers that read as another when upside down", SIX_AND_NINE)
        )
        self._six_nine.activated.connect(self._choose_six_nine)

        self._hand = described(label(wrap=True), "Hand", "Western dice are mostly right-handed")
        mirror = button("Mirror", "Number the die as its mirror image", self._mirror, "quiet")
        self._handedness = panel(row((self._hand, 1), mirror, spacing=0))
        self._opposites = label(wrap=True)
        self._score = described(
            label(wrap=True), "Balance", "The closer to the ideal, the less a flaw can favour high numbers"
        )
        self._balance = panel(column(label("Sums round the vertices", "heading"), self._score, spacing=TIGHT))
        sums = disclosure("Sums", "On opposite faces, and round the vertices", self._opposites, self._balance)
        parts = column(
            column(self._scheme, self._meaning, spacing=TIGHT),
            (self._table, 1),
            row((symbol, 1), (logo, 1)),
            self._notice,
            self._fault,
            self._handedness,
            disclosure(
                "Size and place",
                "Resize, move, turn or underline marks",
                self._adjustments,
                form(self._six_nine),
            ),
            sums,
            spacing=TIGHT,
        )
        self.arrange(scrolled(parts, "Numbers"))
        (self._sums,) = (key for key in self.findChildren(QPushButton) if key.accessibleName() == "Sums")

    def edit_face(self) -> None:
        self._follow_view()
        self._table.setFocus()

    def _search(self) -> None:
        die, name = self.workbench.die, self._scheme.currentData()
        self._notice.say()
        self._meaning.setText("Searching…")
        self._job.start(once(lambda: (die, renumbered(die, name), name)))

    def _renumber(self, found: tuple[Die, Die, str]) -> None:
        original, edited, self._chosen = found
        self.workbench.edit_die(original, edited, "renumbering")
        if self._chosen == "balanced" and not self._sums.isChecked():
            self._sums.click()
        self.refresh()

    def _edit_cells(self, cells: list[Cell]) -> None:
        die = self.workbench.die
        self._is_typing = True
        with self._notice.catching():
            self.workbench.edit_die(die, with_cells(die, cells), "change of a face")
        self._is_typing = False

    def _put(self, mark: str | Logo) -> None:
        die = self.workbench.die
        faces = self._table.selected_faces or faces_of(die, "top")
        with self._notice.catching():
            edited = with_faces(die, {face: with_mark(die.labels[face], mark) for face in faces})
            self.workbench.edit_die(die, edited, "change of a face")
            if self.workbench.is_current(edited) and self._view.picture.selected not in faces:
                self._view.present(faces[0])

    def _choose_symbol(self) -> None:
        if symbol := ask_for_symbol(self, self.workbench):
            self._put(symbol)

    def _choose_logo(self) -> None:
        if logo := ask_for_logo(self, self.workbench):
            self._put(logo)

    def _choose_six_nine(self) -> None:
        die = self.workbench.die
        making = replace(die.making, six_nine=self._six_nine.currentData())
        self.workbench.edit_die(die, replace(die, making=making), "change of 6 and 9")

    def _mirror(self) -> None:
        self.workbench.edit_die(self.workbench.die, mirrored(self.workbench.die), "mirroring")
        self._table.show_die(self.workbench.die, sort=True)
        self._follow_view()

    def _present(self, face: int) -> None:
        if face != self._view.picture.selected and self._view.picture.die == self.workbench.die:
            self._view.present(face)
        self._adjustments.show_faces(self._table.selected_faces)

    def _follow_view(self) -> None:
        if self.isVisible() and self.workbench.is_current(self._table.die):
            with QSignalBlocker(self._table):
                self._table.select_face(self._view.picture.selected)
            self._adjustments.show_faces(self._table.selected_faces)

    def show_now(self) -> None:
        die = self.workbench.die
        current = numbering_of(die, self._chosen)
        self._notice.say()
        for index, (name, scheme) in enumerate(SCHEMES.items()):
            item = self._choices.item(index)
            item.setEnabled(suits(die, name))
            item.setToolTip(scheme.meaning if item.isEnabled() else f"Needs {scheme.needs}.")
        self._scheme.setCurrentIndex(self._scheme.findData(current))
        self._chosen = current
        self._meaning.setText(SCHEMES[current].meaning if current else "Set face by face.")
        # Rows stay where they are while faces are typed.
        is_new = self._lineage is not self.workbench.lineage
        self._table.show_die(die, sort=is_new or (current is not None and not self._is_typing))
        self._lineage = self.workbench.lineage
        self._follow_view()
        self._six_nine.setCurrentIndex(self._six_nine.findData(die.making.six_nine))
        self._hand.setText(_HANDS.get(hand_of(die) or "", ""))
        self._handedness.setVisible(bool(self._hand.text()))
        self._opposites.setText(opposite_sums(die))
        self._score.setText(balance_score(die))
        self._balance.setVisible(bool(self._score.text()))
        self._check.request((die.shape, die.labels, die.making), once(partial(_check_marks, die)))
