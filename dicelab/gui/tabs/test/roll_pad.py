"""Entering rolls without looking up: by keys, or by large buttons."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QGridLayout, QLabel, QSizePolicy, QWidget

from dicelab.core.errors import DiceError
from dicelab.core.text import counted
from dicelab.fairness.record import typed_value
from dicelab.gui.tabs.test.desk import Desk
from dicelab.gui.widgets.basics import (
    TIGHT,
    Notice,
    button,
    clear,
    column,
    described,
    label,
    row,
    scrolled,
    shrinkable,
)
from dicelab.gui.widgets.latest_rolls import LatestRolls
from dicelab.gui.workbench import Workbench

_Key = Qt.Key
_FINISHING_KEYS = (_Key.Key_Return, _Key.Key_Enter, _Key.Key_Space, _Key.Key_Comma)
_LONGEST_NUMBER = 8
_LATEST = 12
# Whoever is not looking up must still find a refusal on the screen a few rolls later.
_REFUSAL_MS = 15_000


class RollPad(QWidget):
    def __init__(self, workbench: Workbench, desk: Desk, notice: Notice) -> None:
        super().__init__()
        self._desk, self._notice = desk, notice
        self._typed = ""
        self._shown: object = None
        self._display = described(
            QLabel(alignment=Qt.AlignmentFlag.AlignCenter),
            "Type a roll",
            "Backspace takes the last roll back",
        )
        self._display.setObjectName("entry")
        self._display.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setFocusProxy(self._display)
        self._keys = QGridLayout()
        self._keys.setSpacing(TIGHT)
        keypad = scrolled(column((self._keys, 1)), "Keypad")
        keypad.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        keypad.setMinimumHeight(60)
        self._latest, self._count = LatestRolls(workbench), shrinkable(label(style="muted"))
        self._undo = button("Undo", "", lambda: self._step(desk.undo), "quiet")
        self._redo = button("Redo", "", lambda: self._step(desk.redo), "quiet")
        self._calm = QTimer(self, singleShot=True, interval=_REFUSAL_MS)
        self.setLayout(
            column(
                self._display,
                (keypad, 1),
                self._latest,
                row((self._count, 1), self._undo, self._redo, spacing=0),
                spacing=TIGHT + 2,
            )
        )
        desk.changed.connect(self._show)
        self._show()

    @property
    def _takes_one_key(self) -> bool:
        values = self._desk.record.die.values
        return values == tuple(range(1, 11)) or 0 <= values[0] <= values[-1] <= 9

    def _show(self) -> None:
        desk, record = self._desk, self._desk.record
        die = record.die
        if self._shown != (shown := (desk.key, die.values)):
            self._shown, self._typed = shown, ""
            self._lay_out_keys(die.values)
        self._show_typing()
        self._latest.show_texts([str(die.values[face]) for face in record.rolls[: -_LATEST - 1 : -1]])
        self._count.setText(f"{counted(record.n, 'roll')} saved")
        entries = desk.log.entries if desk.log else ()
        for control, verb, pending in ((self._undo, "Undo", entries), (self._redo, "Redo", desk.undone)):
            control.setEnabled(bool(pending))
            described(
                control,
                f"{verb} entry",
                f"{verb} {pending[-1].describe(die)}" if pending else f"Nothing to {verb.lower()}",
            )

    def _show_typing(self) -> None:
        hint = "Press a number key for each roll" if self._takes_one_key else "Type each roll, then Enter"
        self._display.setText(f"{self._typed} _" if self._typed else hint)

    def _lay_out_keys(self, values: tuple[int, ...]) -> None:
        clear(self._keys)
        across = min(math.ceil(math.sqrt(len(values))), 5)
        for index, value in enumerate(values):
            key = button(str(value), f"Enter a roll of {value}", partial(self._enter, str(value)), "key")
            key.setAccessibleName(f"Rolled {value}")
            key.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            key.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
            self._keys.addWidget(key, *divmod(index, across))

    def _step(self, action: Callable[[], None]) -> None:
        with self._notice.catching():
            action()
        self.setFocus()

    def _enter(self, text: str) -> None:
        desk, self._typed = self._desk, ""
        self.setFocus()
        try:
            desk.change(lambda log: desk.book.add_values(log, [typed_value(log.record.die, text)]))
        except DiceError as error:
            QApplication.beep()
            self._notice.say(f"Not entered after roll {desk.record.n:,}. {error}")
            self._calm.start()
        if not self._calm.isActive():
            self._notice.say()
        self._show_typing()

    def take_key(self, event: QKeyEvent) -> bool:
        """Whether the key was one for the pad. A key that is held down counts once."""
        text, key = event.text(), event.key()
        if event.matches(QKeySequence.StandardKey.Undo) or (key == _Key.Key_Backspace and not self._typed):
            action = partial(self._step, self._desk.undo)
        elif event.matches(QKeySequence.StandardKey.Redo):
            action = partial(self._step, self._desk.redo)
        elif key in (_Key.Key_Backspace, _Key.Key_Escape):
            action = partial(self._type, self._typed[:-1] if key == _Key.Key_Backspace else "")
        elif text.isdecimal() and self._takes_one_key:
            action = partial(self._enter, text)
        elif text.isdecimal() or (text == "-" and not self._typed and not self._takes_one_key):
            action = partial(self._type, (self._typed + text)[:_LONGEST_NUMBER])
        elif key in _FINISHING_KEYS and self._typed:
            action = partial(self._enter, self._typed)
        else:
            return False
        if not event.isAutoRepeat():
            action()
        return True

    def _type(self, text: str) -> None:
        self._typed = text
        self.setFocus()
        self._show_typing()
