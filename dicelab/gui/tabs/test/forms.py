"""The small dialogs of the Test tab: a die's name, and a tally."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QGridLayout, QLineEdit, QSpinBox, QWidget

from dicelab.core import limits
from dicelab.core.die import Die
from dicelab.core.text import counted
from dicelab.fairness.record import Record
from dicelab.gui.widgets.basics import (
    GAP,
    STRETCH,
    WIDE,
    Notice,
    Part,
    button,
    column,
    described,
    form,
    label,
    row,
    scrolled,
)
from dicelab.shapes.dice import typed_die
from dicelab.shapes.numbering.schemes import renumbered

_COMMON_DICE = ("d2", "d4", "d6", "d8", "d10", "d12", "d20", "d100")
_PERCENTILE = "Percentile d10"
_MOST_IN_A_COLUMN, _MOST_COLUMNS = 10, 4


class Form(QDialog):
    """It stays open, with all that was typed, for as long as what it is for is refused."""

    def __init__(self, parent: QWidget, title: str, verb: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.notice = Notice()
        self._action: Callable[[], object] = self.accept
        self.confirm = button(verb, title, self._try, "primary")
        self.buttons = row(STRETCH, button("Cancel", "Close, and change nothing", self.reject), self.confirm)

    def arrange(self, *parts: Part) -> None:
        self.setLayout(column(*parts, self.notice, self.buttons, spacing=WIDE, margin=WIDE))
        self.confirm.setDefault(True)

    def _try(self) -> None:
        with self.notice.catching():
            self._action()
            self.accept()

    def run(self, action: Callable[[], object]) -> None:
        self._action = action
        self.exec()
        self.deleteLater()


class DieBox(QComboBox):
    """Any die by its name, or the current one with its own numbers."""

    def __init__(self, current: Die, blank: str = "") -> None:
        super().__init__(editable=True, maxVisibleItems=12)
        described(self, "Die", "Pick a die, or type any from d2 to d120, or a shape's name")
        self._current, self._blank = current, blank
        self._own = f"The current die: {current.name}"
        self.addItems([*filter(None, [blank]), self._own, *_COMMON_DICE, _PERCENTILE])
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.setCompleter(None)  # type: ignore[arg-type]
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)

    @property
    def is_blank(self) -> bool:
        return self.currentText().strip() in ("", self._blank)

    def die(self) -> Die:
        if self.currentText() == _PERCENTILE:
            return renumbered(typed_die("d10"), "percentile")
        return self._current if self.currentText() == self._own else typed_die(self.currentText())


def name_box(name: str) -> QLineEdit:
    box = QLineEdit(name, maxLength=limits.MAX_NAME_LENGTH, placeholderText="Such as Blue d20")
    return described(box, "Name", "What the logbook calls this die")


class NameDialog(Form):
    """With a `current` die, it asks for the kind of die too."""

    def __init__(self, parent: QWidget, title: str, name: str, current: Die | None = None) -> None:
        super().__init__(parent, title, "Create" if current else "Rename")
        self.name = name_box(name)
        self.name.setMinimumWidth(260)
        self._kinds = [DieBox(current)] if current else []
        self.arrange(form(self.name, *self._kinds))
        self.name.setFocus()
        self.name.selectAll()

    def die(self) -> Die:
        return self._kinds[0].die().named(self.name.text())


class TallyDialog(Form):
    def __init__(self, parent: QWidget, die: Die) -> None:
        super().__init__(parent, "Add a tally", "Add")
        self._die, self._total = die, label(counted(0, "roll"), "heading")
        self._boxes = [
            described(QSpinBox(maximum=10**9), f"Count of {value}", f"How often {value} came up")
            for value in die.values
        ]
        grid = QGridLayout()
        grid.setSpacing(GAP)
        height = max(_MOST_IN_A_COLUMN, -(-die.sides // _MOST_COLUMNS))
        for index, (value, box) in enumerate(zip(die.values, self._boxes, strict=True)):
            across, down = divmod(index, height)
            box.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
            box.setFixedWidth(92)
            # Blank, so that a count typed after a click does not end in the old 0.
            box.setSpecialValueText(" ")
            box.valueChanged.connect(lambda: self._total.setText(counted(self.record().n, "roll")))
            grid.addWidget(label(str(value), "heading"), down, 2 * across, Qt.AlignmentFlag.AlignRight)
            grid.addWidget(box, down, 2 * across + 1)
        area = scrolled(column(row(grid, STRETCH), STRETCH), "Counts")
        area.setMinimumSize(
            max(grid.sizeHint().width() + 2 * WIDE, 280), min(grid.sizeHint().height() + GAP, 400)
        )
        self.arrange(
            label("How often did each value come up? Tab goes on to the next.", wrap=True),
            (area, 1),
            self._total,
        )
        self._boxes[0].setFocus()
        self._boxes[0].selectAll()

    def record(self) -> Record:
        return Record(self._die, tally=tuple(box.value() for box in self._boxes))
