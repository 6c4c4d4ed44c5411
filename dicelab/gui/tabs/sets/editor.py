"""The editor has the published sets, a table with a column for each die, and the ways in and out."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from string import ascii_uppercase
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QObject, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QFrame,
    QHeaderView,
    QLineEdit,
    QMenu,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from dicelab.core import limits
from dicelab.core.text import abridged, displayed
from dicelab.figures.drawing import LARGE, SMALL, font, text_width
from dicelab.gui.kit import open_kit
from dicelab.gui.tabs.sets.draft import Draft
from dicelab.gui.widgets.basics import (
    WIDE,
    Notice,
    WideChoice,
    button,
    column,
    described,
    label,
    menu_button,
    panel,
    plain_tooltip,
    row,
    shrinkable,
)
from dicelab.gui.widgets.dialogs import ask_what_to_open, ask_where_to_save
from dicelab.gui.widgets.offers import ListQuestion
from dicelab.gui.widgets.tab import swap_in_present
from dicelab.gui.widgets.text_table import ROOT, Index
from dicelab.gui.workbench import Workbench
from dicelab.importing.sets import open_set, parse_set, set_text
from dicelab.sets.dice_set import OWN_SET, DiceSet, kit_of_set, preset_sets
from dicelab.store.set_file import SET_FILE

_LETTERS_OF_A_NAME = 4
_Role = Qt.ItemDataRole

_LONGEST_ENTRY = 90


class _Faces(QAbstractTableModel):
    """Row 0 holds the names, and the last row is always free for one more face."""

    def __init__(self, parent: QObject, draft: Draft) -> None:
        super().__init__(parent)
        self._draft, self._size = draft, (0, 0)
        self.gesture: object = None
        self.face_size = self.name_size = SMALL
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
            return font(self.face_size) if index.row() else font(self.name_size, bold=True)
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


class _FaceTable(QTableView):
    def __init__(self, workbench: Workbench, draft: Draft) -> None:
        super().__init__(wordWrap=False)
        self._workbench = workbench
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
        self.verticalHeader().setHighlightSections(False)
        self.verticalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignCenter)
        draft.changed.connect(self._fit_columns)
        workbench.look_changed.connect(self._fit_columns)
        self._fit_columns()

    def _fit_columns(self) -> None:
        """Fit the cells to their type, which for a class is as large as any number on the screen."""
        bench, faces, dice = self._workbench, self._faces, self._draft.cells.dice
        faces.name_size = round(SMALL * bench.control_scale)
        faces.face_size = round(LARGE * bench.text_scale) if bench.is_presenting else faces.name_size
        # A name such as “magenta” takes the room that it needs, and the other columns share the rest.
        are_fitted = [_LETTERS_OF_A_NAME < len(die[0]) <= 2 * _LETTERS_OF_A_NAME for die in dice]
        modes = QHeaderView.ResizeMode
        for die, is_fitted in enumerate(are_fitted[: faces.columnCount()]):
            self.horizontalHeader().setSectionResizeMode(
                die, modes.ResizeToContents if is_fitted else modes.Stretch
            )
        name = max(
            ("" if fit else die[0][:_LETTERS_OF_A_NAME] for die, fit in zip(dice, are_fitted, strict=True)),
            key=len,
        )
        face = max((text for die in dice for text in die[1:]), key=len, default="")
        widest = max(text_width(name, font(faces.name_size)), text_width(face, font(faces.face_size)))
        self.horizontalHeader().setMinimumSectionSize(max(round(widest) + 10, 30))
        self.verticalHeader().setDefaultSectionSize(faces.face_size + 11)
        self.verticalHeader().setHidden(bench.is_presenting)
        self.viewport().update()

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


def _menu_entry(dice_set: DiceSet) -> str:
    faces = " / ".join(
        " ".join(map(str, (name, *die))) for name, die in zip(dice_set.names, dice_set.dice, strict=True)
    )
    return displayed(abridged(f"{dice_set.name} · {faces}", _LONGEST_ENTRY))


class SetEditor(QFrame):
    def __init__(self, workbench: Workbench, draft: Draft) -> None:
        super().__init__()
        self.setObjectName("card")
        self._workbench, self._draft = workbench, draft
        self._sets = shrinkable(
            described(WideChoice(maxVisibleItems=20), "Set", "Published sets, and your own")
        )
        self._listed: dict[str, DiceSet] = {}
        self._sets.textActivated.connect(lambda name: draft.choose(self._listed[name]))
        self._credit, self._notice = label(style="muted", wrap=True), Notice()
        self._source: Callable[[list[str]], DiceSet] = lambda _answers: draft.dice_set
        self._question = ListQuestion()
        self._question.answered.connect(self._read_on)
        self._table = _FaceTable(workbench, draft)
        self._add = button("Add die", "Add a copy of the selected die", self._add_die)
        self._remove = button("Remove die", "Remove the selected die", self._remove_die)
        menu = QMenu(self)
        menu.addAction("&Open…", self._open)
        menu.addAction("&Save…", self._save)
        menu.addAction("&Paste, a die to a line", self._paste)
        menu.addAction("Paste co&lumns, a die to each", partial(self._paste, in_columns=True))
        menu.addAction("&Copy as text", lambda: QGuiApplication.clipboard().setText(set_text(draft.dice_set)))
        menu.addSeparator()
        menu.addAction("Make and print it as a &kit…", self._open_as_kit)
        files = menu_button("File", "Open, save, paste or export the set", menu)
        use = button("Show in Shapes", "Make the selected die the current die, and look at it", self._use)
        tools = panel(column(row((self._add, 1), (self._remove, 1)), row((use, 1), (files, 1))))
        self.setLayout(
            column(
                self._sets,
                self._credit,
                (self._table, 1),
                self._notice,
                self._question,
                tools,
                margin=WIDE,
            )
        )

        swap_in_present(workbench, away=[tools])
        draft.typed.connect(self._show)
        self._show()

    def _show(self) -> None:
        cells = self._draft.cells
        self._list_sets()
        self._question.forget()
        self._credit.setText(cells.credit or "Your own set.")
        self._notice.say(self._draft.problem)
        self._add.setEnabled(len(cells.dice) < limits.MAX_SET_DICE)
        self._remove.setEnabled(len(cells.dice) > 2)

    def _list_sets(self) -> None:
        published = {preset.name: preset for preset in preset_sets().values()}
        own = self._draft.recent_sets.by_name(_menu_entry)
        if list(self._listed.items()) != list((listed := published | own).items()):
            self._listed = listed
            self._sets.clear()
            self._sets.addItems(list(listed))
            if own:
                self._sets.insertSeparator(len(published))
        # The box has room only for the name of a set of the user's own.
        self._sets.setPlaceholderText(name := self._draft.cells.name)
        self._sets.setCurrentIndex(self._sets.findText(name) if self._draft.cells.credit else -1)

    def _add_die(self) -> None:
        dice = self._draft.cells.dice
        name = next(letter for letter in ascii_uppercase if letter not in [die[0] for die in dice])
        self._draft.edit((*dice, (name, *dice[self._table.die][1:])))

    def _remove_die(self) -> None:
        dice, chosen = self._draft.cells.dice, self._table.die
        self._draft.edit(dice[:chosen] + dice[chosen + 1 :])

    def _is_whole(self) -> bool:
        """Return whether the cells make a set, and otherwise say why not.

        While a cell is wrong, what is saved would not be what is shown.
        """
        self._notice.say(self._draft.problem)
        return not self._draft.problem

    def _use(self) -> None:
        if self._is_whole():
            with self._notice.catching():
                die = self._draft.dice_set.as_die(self._table.die)
                self._workbench.choose_die(replace(die, making=self._workbench.die.making))
                self._workbench.tab_wanted.emit("Shapes")

    def _read(self, source: Callable[[list[str]], DiceSet]) -> None:
        """Take the set that `source` gives for the user's answers, or ask the next question about it."""
        self._source = source
        self._question.forget()
        self._read_on()

    def _read_on(self) -> None:
        with self._notice.catching(), self._question.asking_about("") as answers:
            self._draft.choose(self._source(answers))

    def _paste(self, *, in_columns: bool = False) -> None:
        text = QGuiApplication.clipboard().text()
        self._read(lambda answers: parse_set(text, read_as=["columns", *answers] if in_columns else answers))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            self._paste()
        else:
            super().keyPressEvent(event)

    def _open(self) -> None:
        if path := ask_what_to_open(self, self._workbench, "Open a set", "Sets (*.json *.txt *.csv *.tsv)"):
            self._read(partial(open_set, path))

    def _save(self) -> None:
        dice_set = self._draft.dice_set
        if self._is_whole() and (
            path := ask_where_to_save(self, self._workbench, "Save the set", dice_set.name, {"json": "Sets"})
        ):
            with self._notice.catching():
                if dice_set.name == OWN_SET:
                    dice_set = replace(dice_set, name=path.stem[: limits.MAX_NAME_LENGTH])
                SET_FILE.write(dice_set, path)
                self._workbench.saved.emit(path)
                self._draft.choose(dice_set)

    def _open_as_kit(self) -> None:
        if self._is_whole():
            with self._notice.catching():
                open_kit(self, self._workbench, kit_of_set(self._draft.dice_set))
