"""Where input has several readings, or there are several ways on, each gets a button."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from dicelab.gui.widgets.basics import TIGHT, clear, column, described, label
from dicelab.importing.typed_lists import TwoReadingsError

if TYPE_CHECKING:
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
        super().__init__(autoDefault=False)
        self.setObjectName("offer")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def sizeHint(self) -> QSize:
        return QWidget.sizeHint(self)

    def minimumSizeHint(self) -> QSize:
        return QWidget.minimumSizeHint(self)


class Question(QWidget):
    """A question has a button for each answer, and takes no room while nothing is asked."""

    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[object, ...] = ()
        self._column = column(spacing=TIGHT)
        self.setLayout(self._column)
        self.hide()

    def _make_room_for(self, *content: object) -> bool:
        """Return whether the content is new. If it is not, the buttons stay, and keep the focus."""
        if content == self._shown:
            return False
        self._shown = content
        clear(self._column)
        self.setVisible(bool(content))
        return True

    def ask(self, question: str, answers: Mapping[str, Callable[[], object]]) -> None:
        if self._make_room_for(question, *answers):
            self._column.addWidget(label(question, "notice", wrap=True))
            for text, action in answers.items():
                self._column.addWidget(offer_button(text, question, action))

    def withdraw(self) -> None:
        self._make_room_for()


class Offers(Question):
    """These are an expression's other readings and mends. A press hands one and its dialect to `take`."""

    def __init__(self, take: Callable[[str, str | None], object]) -> None:
        super().__init__()
        self._take = take

    def show_offers(self, offers: Sequence["Offer"]) -> bool:
        """Return whether the buttons are new ones."""
        if not self._make_room_for(*offers):
            return False
        for note, answer in offers:
            if note.text:
                self._column.addWidget(label(note.text, "note", wrap=True))
            if note.offer:
                take = partial(self._take, note.expression, note.dialect)
                self._column.addWidget(offer_button(note.offer, note.expression, take, answer))
        return True


class ListQuestion(Question):
    """It asks how to read a list of names or dice. The answers hold for one text only."""

    answered = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._text = ""
        self._answers: list[str] = []

    def forget(self) -> None:
        self._answers = []
        self.withdraw()

    @contextmanager
    def asking_about(self, text: str) -> Iterator[list[str]]:
        """Yield the answers so far, and show the question that the block raises, if it raises one."""
        if text != self._text:
            self._text = text
            self.forget()
        try:
            yield self._answers
        except TwoReadingsError as error:
            readings = error.readings.items()
            self.ask(error.question, {meaning: partial(self._answer, word) for word, meaning in readings})
        else:
            self.withdraw()

    def _answer(self, word: str) -> None:
        self._answers.append(word)
        self.withdraw()
        self.answered.emit()
