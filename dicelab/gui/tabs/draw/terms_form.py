"""The form asks for a draw's players, its die and its pool."""

from contextlib import suppress
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, QTimer, Signal
from PySide6.QtWidgets import QMenu, QPlainTextEdit, QWidget

from dicelab.core.errors import DiceError
from dicelab.core.text import abridged, counted, listed
from dicelab.draws.terms import WHEN_EMPTY, Terms, typed_sides
from dicelab.gui.widgets.basics import (
    STRETCH,
    OpenChoice,
    checkbox,
    column,
    described,
    drop_down,
    form,
    label,
    menu_button,
    panel,
    row,
)
from dicelab.gui.widgets.offers import ListQuestion
from dicelab.importing.entrants import Entrants, entrants_text, parse_entrants

_LOTTERY = (140, 140, 140, 125, 105, 90, 75, 60, 45, 30, 20, 15, 10, 5)
_EXAMPLES = {
    "Four players": "Red\nGreen\nBlue\nYellow",
    "A weighted lottery of 14 teams": "\n".join(
        f"Team {n}, {weight}" for n, weight in enumerate(_LOTTERY, start=1)
    ),
}
_TYPING_MS = 300
_HINT = "One name to a line. With weights: Red, 3"


class TermsForm(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._names = described(
            QPlainTextEdit(next(iter(_EXAMPLES.values())), tabChangesFocus=True),
            "Names",
            "One name to a line. For a weighted draw, follow each with a comma and its weight",
        )
        typing = QTimer(self, singleShot=True, interval=_TYPING_MS)
        # A text that dicelab wrote into the box, and its entrants, about which nothing need be asked.
        self._settled: tuple[str, Entrants] | None = None
        self._question, self._understood = ListQuestion(), label(_HINT, "muted", wrap=True)
        self._question.answered.connect(self._take_answer)
        typing.timeout.connect(self._follow_typing)
        self._names.textChanged.connect(typing.start)
        menu = QMenu(self)
        for name, text in _EXAMPLES.items():
            menu.addAction(name, partial(self._replace_names, text))
        self._die = OpenChoice(
            "Die",
            "Pick a die, or type any number of sides",
            ["d6", "d20", "d60", "d100", "d1000", "1,000,000,000"],
        )
        self._die.setCurrentText("d60")
        self._die.chosen.connect(self.changed)
        self._pool = checkbox(
            "Pool die: no repeats in later draws", "Numbers stay out until all are used, also after a restart"
        )
        self._when_empty = drop_down("When empty", "What the pool does once it is used up", WHEN_EMPTY)
        when_empty = panel(form(self._when_empty))
        when_empty.hide()
        self._pool.toggled.connect(when_empty.setVisible)
        self._pool.toggled.connect(self.changed)
        self.setLayout(
            column(
                row(label("Names", "heading"), STRETCH, menu_button("Examples", "Fill in an example", menu)),
                (self._names, 1),
                self._understood,
                self._question,
                form(self._die),
                self._pool,
                when_empty,
            )
        )

    def _replace_names(self, text: str) -> None:
        """Replace the names, in a way that Ctrl+Z takes back."""
        self._names.selectAll()
        self._names.insertPlainText(text)
        self._names.setFocus()

    def _entrants(self) -> Entrants:
        """Return the entrants in the box, and say who they are if the box holds more than them."""
        text = self._names.toPlainText()
        self._understood.setText(_HINT)
        with self._question.asking_about(text) as answers:
            is_settled = self._settled and self._settled[0] == text
            found = self._settled[1] if self._settled and is_settled else parse_entrants(text, answers)
            if found.names and entrants_text(found).split() != text.split():
                names = listed([abridged(name, 20) for name in found.names[:4]] + found.names[4:], most=4)
                weighted = ", with weights" if found.weights else ""
                self._understood.setText(f"Read as {counted(len(found.names), 'name')}{weighted}: {names}.")
            return found
        raise DiceError("Answer the question about the names first.")

    def _follow_typing(self) -> None:
        # A fault is told by whoever asks for the arguments.
        with suppress(DiceError):
            self._entrants()
        self.changed.emit()

    def _take_answer(self) -> None:
        """Once nothing is left to ask, the box shows only the names that will be drawn."""
        with suppress(DiceError):
            entrants = self._entrants()
            self._settled = entrants_text(entrants), entrants
            self._replace_names(self._settled[0])
        self.changed.emit()

    def show_terms(self, terms: Terms) -> None:
        with QSignalBlocker(self):
            entrants = Entrants(list(terms.players), list(map(str, terms.weights)) or None)
            self._settled = entrants_text(entrants), entrants
            self._names.setPlainText(self._settled[0])
            self._die.setCurrentText(f"d{terms.sides}")
            self._pool.setChecked(terms.pool is not None)
            if terms.pool:
                self._when_empty.setCurrentIndex(self._when_empty.findData(terms.pool.when_empty))

    def arguments(self) -> dict[str, Any]:
        """Return what `DrawLog.terms` takes. Each size of die has one pool, named after it."""
        names, weights = self._entrants()
        sides = typed_sides(self._die.currentText())
        pool = f"d{sides}" if self._pool.isChecked() else None
        return {
            "names": names,
            "weights": weights,
            "sides": sides,
            "pool": pool,
            "when_empty": self._when_empty.currentData(),
        }
