"""A second die is thrown beside the Roller's own, and a row of controls chooses it."""

import re
from dataclasses import replace
from functools import lru_cache

from PySide6.QtCore import QObject, QSignalBlocker, Signal
from PySide6.QtWidgets import QWidget

from dicelab.core import limits
from dicelab.core.die import Die
from dicelab.core.rolling import Sums, Versus
from dicelab.core.text import abridged
from dicelab.gui.jobs import Job
from dicelab.gui.odds_of_bodies import predicting_at_rest, with_odds_at_hand
from dicelab.gui.widgets.basics import TIGHT, Notice, button, described, label, row, whole_box
from dicelab.gui.widgets.ready_dice import DieChooser
from dicelab.gui.workbench import Workbench
from dicelab.shapes.dice import die_title, fair_twin, typed_die
from dicelab.store.die_file import die_as_json
from dicelab.store.settings import SecondDie

_FAIR, _SAME = "A fair one", "More of the same"
_LONGEST_NAME = 16

_twin_of = lru_cache(maxsize=4)(fair_twin)


class ComparedDie(QObject):
    """This is the second die, with its odds filled in as the workbench does for the current one."""

    odds_arrived = Signal()

    def __init__(self, parent: QObject, workbench: Workbench) -> None:
        super().__init__(parent)
        self._workbench, self._settings = workbench, workbench.roller
        self._chosen: Die | None = None
        self._with_odds: Die | None = None
        self._predicting = Job(self)
        self._predicting.progressed.connect(self._take_prediction)
        self._predicting.refused.connect(workbench.warned)

    def _take_prediction(self, die: Die) -> None:
        self._with_odds = die
        self.odds_arrived.emit()

    def beside(self, first: Die) -> Versus | None:
        """Return the die that is thrown beside this one, and how many of it."""
        second = self._settings.value.versus
        if second is None:
            return None
        dice = second.dice or self._settings.value.dice
        if second.other is None:
            # The twin is made from the current die, so that it tells nothing of a mystery die.
            return first if second.die == "same" else _twin_of(self._workbench.die), dice
        if second.other != self._chosen or self._with_odds is None:
            self._chosen, self._with_odds = second.other, with_odds_at_hand(second.other)
            self._predicting.cancel()
            if self._with_odds.is_estimate:
                self._predicting.start(predicting_at_rest(self._with_odds))
        return self._with_odds, dice

    def choose(self, second: SecondDie | None) -> None:
        """Compare with this die or with none, as a step for Undo. Too many sums are refused."""
        settings = self._settings
        if second:
            Sums((second.other or self._workbench.die).values, second.dice or settings.value.dice)
        action = "comparison" if second else "end of the comparison"
        self._workbench.step(action, lambda one: settings.change(versus=one), settings.value.versus, second)


class CompareBar(QWidget):
    def __init__(self, workbench: Workbench, compared: ComparedDie, notice: Notice) -> None:
        super().__init__()
        self._workbench, self._compared, self._notice = workbench, compared, notice
        self._start = button(
            "Compare with a fair die", "Throw a fair one of its kind beside it", self._toggle
        )
        self._stop = button("Stop comparing", "Throw one die alone", self._toggle)
        self._with = label()
        self._chooser = described(
            DieChooser(workbench, _FAIR, _SAME),
            "Compare with",
            "Pick another second die, or type any, such as d12 or 2d6",
        )
        self._chooser.setMinimumWidth(0)
        self._chooser.setMinimumContentsLength(6)
        self._chooser.show_hint("Change")
        self._chooser.chosen.connect(self._choose)
        self._dice = whole_box(
            "Second dice", "How many of the second die are thrown", 1, limits.MAX_DICE, 1, "× "
        )
        self._dice.valueChanged.connect(self._count)
        layout = row(self._start, self._with, self._dice, self._chooser, self._stop, spacing=TIGHT)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        for changed in (workbench.roller.changed, workbench.hiding_changed):
            changed.connect(self._show)
        self._show()

    def _take(self, second: SecondDie | None) -> None:
        with self._notice.catching():
            self._compared.choose(second)
        self._show()

    def _toggle(self) -> None:
        self._take(None if self._workbench.roller.value.versus else SecondDie())

    def _count(self, dice: int) -> None:
        if second := self._workbench.roller.value.versus:
            self._take(replace(second, dice=dice))

    def _choose(self, text: str) -> None:
        with self._notice.catching():
            self._compared.choose(self._second_for(text))
            self._chooser.setCurrentIndex(-1)
            self._stop.setFocus()

    def _second_for(self, text: str) -> SecondDie:
        if text == _FAIR:
            return SecondDie()
        if text == _SAME:
            return SecondDie("same", min(self._workbench.roller.value.dice + 1, limits.MAX_DICE))
        if die := self._chooser.listed_die(text):
            return SecondDie(die_as_json(die))
        several = re.fullmatch(r"([0-9]+) *(d.+)", text, re.IGNORECASE)
        number, name = several.groups() if several else ("1", text)
        dice = limits.typed_number("The number of dice", number, 1, limits.MAX_DICE)
        return SecondDie(die_as_json(typed_die(name)), dice)

    def _show(self) -> None:
        settings = self._workbench.roller.value
        second = settings.versus
        coming, going = (self._stop, self._start) if second else (self._start, self._stop)
        coming.show()
        if going.hasFocus() or (self._chooser.hasFocus() and not second):
            coming.setFocus()
        going.hide()
        for part in (self._with, self._dice, self._chooser):
            part.setVisible(second is not None)
        if second:
            name = (
                die_title(second.other)
                if second.other
                else {"fair": "a fair one"}.get(second.die, "the same")
            )
            # A mystery is guessed against a known die. Otherwise either die may be the answer.
            is_secret = self._workbench.hides_answer and not settings.mystery
            self._with.setText(
                f"Compared with {'a second die' if is_secret else abridged(name, _LONGEST_NAME)}"
            )
            with QSignalBlocker(self._dice):
                self._dice.setValue(second.dice or settings.dice)
