"""The keypad takes rolls from someone who is not looking up, and a row of chips shows the last few."""

import math
from functools import partial

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QSizePolicy, QWidget

from dicelab.core.die import Die
from dicelab.core.text import listed
from dicelab.figures.rolls import CHIP_HEIGHT, Role, chip_width, paint_chips
from dicelab.gui.widgets.basics import TIGHT, button, clear, column, control_text, described, scrolled
from dicelab.gui.workbench import Workbench

_Key = Qt.Key
_FINISHING_KEYS = (_Key.Key_Return, _Key.Key_Enter, _Key.Key_Space, _Key.Key_Comma)
_LONGEST_NUMBER = 8


class Keypad(QWidget):
    entered = Signal(str)
    taken_back = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._typed = ""
        self._takes_one_key, self._follows_sign = True, False
        self._letters: dict[str, int] = {}
        self._display = described(
            QLabel(alignment=Qt.AlignmentFlag.AlignCenter, textFormat=Qt.TextFormat.PlainText),
            "Type a roll",
            "Backspace takes the last roll back",
        )
        self._display.setObjectName("entry")
        self._display.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setFocusProxy(self._display)
        self._keys = QGridLayout()
        self._keys.setSpacing(TIGHT)
        keys = scrolled(column((self._keys, 1)), "Keypad")
        keys.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        keys.setMinimumHeight(60)
        self.setLayout(column(self._display, (keys, 1), spacing=TIGHT + 2))

    def offer(self, die: Die) -> None:
        values = die.values
        self._takes_one_key = values == tuple(range(1, 11)) or 0 <= values[0] <= values[-1] <= 9
        self._letters = {
            m.lower(): v for m, v in zip(die.marks, values, strict=True) if len(m) == 1 and m.isalpha()
        }
        if die.marks == ("−", "0", "+"):
            self._letters = dict(zip("-0+", values, strict=True))
        self._show_typed("")
        clear(self._keys)
        across = min(math.ceil(math.sqrt(len(values))), 5)
        for index, (value, mark) in enumerate(zip(values, die.marks, strict=True)):
            key = button(
                control_text(mark),
                f"Enter a roll of {mark}",
                partial(self._enter, str(value)),
                "key",
            )
            key.setAccessibleName(f"Rolled {mark}")
            key.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            key.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
            self._keys.addWidget(key, *divmod(index, across))

    def _show_typed(self, text: str) -> None:
        self._typed = text
        hint = "Press a number key for each roll" if self._takes_one_key else "Type each roll, then Enter"
        if self._letters:
            hint = f"Press {listed([letter.upper() for letter in self._letters], 'or', most=4)} for each roll"
        self._display.setText(f"{text} _" if text else hint)

    def _enter(self, text: str) -> None:
        self._show_typed("")
        self.setFocus()
        self.entered.emit(text)

    def take_key(self, event: QKeyEvent) -> bool:
        """Act on a key, and return whether it was one for the pad. A key that is held down counts once."""
        text, key = event.text(), event.key()
        if event.matches(QKeySequence.StandardKey.Undo) or (key == _Key.Key_Backspace and not self._typed):
            action = partial(self.taken_back.emit)
        elif key in (_Key.Key_Backspace, _Key.Key_Escape):
            action = partial(self._show_typed, self._typed[:-1] if key == _Key.Key_Backspace else "")
        elif text.lower() in self._letters:
            action = partial(self._enter, str(self._letters[text.lower()]))
        elif text == "1" and "+" in self._letters:
            # The 1 of a typed −1 or +1 is no roll of its own.
            action = partial(self._show_typed, "") if self._follows_sign else partial(self._enter, text)
        elif text.isdecimal() and self._takes_one_key:
            action = partial(self._enter, text)
        elif text.isdecimal() or (text == "-" and not self._typed and not self._takes_one_key):
            action = partial(self._show_typed, (self._typed + text)[:_LONGEST_NUMBER])
        elif key in _FINISHING_KEYS and self._typed:
            action = partial(self._enter, self._typed)
        else:
            return False
        if not event.isAutoRepeat():
            self.setFocus()
            action()
            self._follows_sign = text in ("-", "+")
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.take_key(event):
            super().keyPressEvent(event)


class LatestRolls(QWidget):
    def __init__(self, workbench: Workbench) -> None:
        super().__init__()
        described(self, "Latest rolls", "The newest is on the left")
        self._workbench = workbench
        self.texts: list[str] = []
        workbench.look_changed.connect(self._fit)
        self._fit()

    def _fit(self) -> None:
        self.setMinimumHeight(round((CHIP_HEIGHT + 4) * self._workbench.control_scale))

    def show_texts(self, texts: list[str]) -> None:
        self.texts = texts
        self.setAccessibleDescription(", ".join(self.texts[:5]))
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        if self.texts:
            chips = [(text, Role.PLAIN if index else Role.RESULT) for index, text in enumerate(self.texts)]
            with QPainter(self) as painter:
                painter.scale(scale := self._workbench.control_scale, scale)
                row = QRectF(0, 0, self.width() / scale - 2, self.height() / scale)
                paint_chips(painter, row, chips, chip_width(self.texts), self._workbench.palette)
