"""Buttons under an expression, for its other readings and for ways to mend it."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from dicelab.gui.widgets.basics import TIGHT, clear, column, described, label
from dicelab.odds.worksheet.answers import Offer


def offer_button(text: str, tooltip: str, action: Callable[[], object], answer: str = "") -> QPushButton:
    """Return a button whose words wrap, as a plain one's do not."""
    made = described(_WrappingButton(), text, tooltip)
    made.setAccessibleDescription(answer)
    lines = [label(text, "offered", wrap=True), *([label(answer, wrap=True)] if answer else [])]
    for line in lines:
        line.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    made.setLayout(column(*lines, spacing=0, margin=TIGHT + 2))
    made.clicked.connect(lambda: action())
    return made


class _WrappingButton(QPushButton):
    """It takes the size that its layout wants."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("offer")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def sizeHint(self) -> QSize:
        return QWidget.sizeHint(self)

    def minimumSizeHint(self) -> QSize:
        return QWidget.minimumSizeHint(self)


class Offers(QWidget):
    """A press hands an offer's expression and dialect to `take`."""

    def __init__(self, take: Callable[[str, str | None], object]) -> None:
        super().__init__()
        self._take, self._shown, self._column = take, tuple[Offer, ...](), column(spacing=TIGHT)
        self.setLayout(self._column)
        self.hide()

    def show_offers(self, offers: Sequence[Offer]) -> bool:
        """Return whether the buttons are new ones."""
        if tuple(offers) == self._shown:
            return False
        self._shown = tuple(offers)
        clear(self._column)
        for note, answer in offers:
            if note.text:
                self._column.addWidget(label(note.text, "note", wrap=True))
            if note.offer:
                take = partial(self._take, note.expression, note.dialect)
                self._column.addWidget(offer_button(note.offer, note.expression, take, answer))
        self.setVisible(bool(offers))
        return True
