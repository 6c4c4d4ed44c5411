"""A game for classrooms: roll a die with hidden weights, guess, and reveal them."""

from fractions import Fraction

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QFrame

from dicelab.gui.widgets.basics import STRETCH, WIDE, button, column, described, form, label, row, shrinkable
from dicelab.gui.workbench import Workbench
from dicelab.shapes.bias import Mystery

_STRENGTHS = {"Easy: × 2": Fraction(2), "Medium: × 1.5": Fraction(3, 2), "Hard: × 1.2": Fraction(6, 5)}
_GUESSES = {"Fair": 0, "Too many": 1, "Too few": -1}
_RULES = "It is fair, or one value comes up too often or too seldom. Roll until you dare to guess."


class MysteryCard(QFrame):
    changed = Signal()
    revealed = Signal()

    def __init__(self, workbench: Workbench) -> None:
        super().__init__()
        self.setObjectName("card")
        self._workbench = workbench
        self.mystery: Mystery | None = None
        self.is_hidden = False
        self._level = described(QComboBox(), "Level", "How far the hidden weight is from fair, if it is")
        self._level.addItems(list(_STRENGTHS))
        self._level.activated.connect(self.begin)
        self._guess = described(QComboBox(), "Guess", "What you think is hidden")
        self._guess.addItems(list(_GUESSES))
        self._value = shrinkable(described(QComboBox(), "Of the value", "Which value you think is off"))
        self._guess.currentIndexChanged.connect(self._show_state)
        self._story = label(wrap=True)
        self._story.setAccessibleName("Mystery")
        self._reveal = button("Reveal", "Show the hidden weights", self._show_answer, "primary")
        again = button("Another", "Hide new weights, and start a new run", self.begin)
        leave = button("Leave", "Back to the current die", self._leave, "quiet")
        self.setLayout(
            column(
                row(label("Mystery die", "heading"), STRETCH, leave),
                self._story,
                form(self._level, self._guess, self._value),
                row((self._reveal, 1), (again, 1)),
                STRETCH,
                margin=WIDE,
            )
        )
        workbench.die_changed.connect(self._leave)
        self.hide()

    def begin(self) -> None:
        self.mystery = Mystery.drawn(self._workbench.die, _STRENGTHS[self._level.currentText()])
        self.is_hidden = True
        self._guess.setCurrentIndex(0)
        self._value.clear()
        self._value.addItems(list(map(str, self.mystery.plain.values)))
        self._story.setText(_RULES)
        self._show_state()
        self.changed.emit()
        self.show()

    def _show_state(self) -> None:
        self._guess.setEnabled(self.is_hidden)
        self._value.setEnabled(self.is_hidden and self._guess.currentIndex() > 0)
        self._reveal.setEnabled(self.is_hidden)

    def _show_answer(self) -> None:
        if self.mystery:
            is_right = self.mystery.is_solved_by(
                _GUESSES[self._guess.currentText()], int(self._value.currentText())
            )
            self._story.setText(f"{'Right!' if is_right else 'Not quite.'} {self.mystery.answer}")
            self.is_hidden = False
            self._show_state()
            self.revealed.emit()

    def _leave(self) -> None:
        if self.mystery:
            self.mystery, self.is_hidden = None, False
            self.hide()
            self.changed.emit()
