"""The Unbias tab rolls one die by the chosen methods.

Its pages share that, and the controls for the die's bias and for the range of the results.
"""

import math
from fractions import Fraction

from PySide6.QtCore import QObject, QSignalBlocker, Signal
from PySide6.QtWidgets import QWidget

from dicelab.core.die import Die, disguised
from dicelab.core.rolling import unit_of
from dicelab.core.simulation import Subject, run_key
from dicelab.core.text import abridged, short_percent
from dicelab.gui.widgets.basics import OpenChoice, keep_room, label, row, slider
from dicelab.gui.workbench import Workbench
from dicelab.shapes.bias import BENT_COIN, ready_dice, with_chance
from dicelab.unbias.cost import von_neumann_cost
from dicelab.unbias.methods import METHODS, VON_NEUMANN, typed_range
from dicelab.unbias.race import Race
from dicelab.unbias.von_neumann import VonNeumann

RACE = "race"
# The example coin stands in for a die that accepts a smaller share of trials than this.
_WORTH_WATCHING = 1 / 2000
_EXAMPLE_RESULTS, _MOST_EXAMPLE_TRIALS, _EXAMPLE_ROLLS = 300, 30_000, 20_000

# Twentieths keep the working in small fractions.
_STOPS = {Fraction(twentieths, 20) for twentieths in range(1, 20)}


class UnbiasedDie(QObject):
    """The die to unbias is the current die, or an example coin in its place."""

    changed = Signal()

    def __init__(self, parent: QObject, workbench: Workbench) -> None:
        super().__init__(parent)
        self._workbench, self.settings = workbench, workbench.unbias
        for changed in (workbench.die_changed, workbench.hiding_changed, self.settings.changed):
            changed.connect(self.changed)

    @property
    def methods(self) -> tuple[str, ...]:
        method = self.settings.value.method
        return tuple(METHODS) if method == RACE else (method,)

    @property
    def is_von_neumann(self) -> bool:
        return self.methods == (VON_NEUMANN,)

    @property
    def is_example(self) -> bool:
        die = self._workbench.die
        if die.sides == 1 or not self.is_von_neumann:
            return die.sides == 1
        seen = disguised(die) if self._workbench.hides_answer else die
        return von_neumann_cost(seen).accept < _WORTH_WATCHING and self.settings.value.insisted_on != run_key(
            die
        )

    @property
    def example_coin(self) -> Die:
        return with_chance(ready_dice()[BENT_COIN], Fraction(self.settings.value.heads_percent, 100))

    @property
    def die(self) -> Die:
        return self.example_coin if self.is_example else self._workbench.die

    def insist(self) -> None:
        """Roll the current die, however seldom it gives a result."""
        self.settings.change(insisted_on=run_key(self._workbench.die))

    def bend(self, die: Die, chance: Fraction, gesture: object) -> None:
        """Give the highest value of `die` this chance, be it the current die or the example."""
        if die is self._workbench.die:
            self._workbench.edit_die(die, with_chance(die, chance), "change of bias", gesture)
        else:
            self.settings.change(heads_percent=round(100 * chance))

    @property
    def subject(self) -> Subject:
        settings, die, methods = self.settings.value, self.die, self.methods
        sticky = settings.sticky_percent / 100
        to = None if VON_NEUMANN in methods or settings.to == 1 else settings.to
        key = run_key(die, methods, to, settings.sticky_percent)
        if self.is_von_neumann:
            return Subject(key, lambda seed: VonNeumann(die, seed, sticky), die, "trial", die.sides)
        return Subject(key, lambda seed: Race(die, methods, seed, to, sticky), die, unit_of(die, 1))

    @property
    def example_size(self) -> int:
        if not self.is_von_neumann:
            return _EXAMPLE_ROLLS
        accept = von_neumann_cost(self.die).accept
        trials = math.ceil(_EXAMPLE_RESULTS / accept) if accept >= _WORTH_WATCHING else _EXAMPLE_RESULTS
        return min(trials * (20 if self.settings.value.sticky_percent else 1), _MOST_EXAMPLE_TRIALS)


class BiasSlider(QWidget):
    moved = Signal(Fraction, object)
    """The signal brings the chance, and what tells one drag from the next."""

    def __init__(self, workbench: Workbench) -> None:
        super().__init__()
        self._workbench = workbench
        self._stops: list[Fraction] = []
        self._gesture = object()
        self._name, self._chance = label(), label(style="heading")
        self._slider = slider("Bias", "How likely this value is. The method is never told", 1, 0)
        self._slider.setMinimumWidth(80)
        self._slider.valueChanged.connect(lambda stop: self.moved.emit(self._stops[stop], self._gesture))
        self._slider.sliderPressed.connect(self._begin_gesture)
        self.setLayout(row(self._name, (keep_room(self._slider), 1), self._chance))

    def _begin_gesture(self) -> None:
        self._gesture = object()

    def show_die(self, die: Die) -> None:
        chance = die.probabilities[-1]
        is_hidden = self._workbench.hides_answer
        self._name.setText(f"Chance of {abridged(die.marks[-1], 4)}{': ?' if is_hidden else ''}")
        self._chance.setText("" if is_hidden else short_percent(chance))
        self._slider.setHidden(is_hidden)
        self._chance.setMinimumWidth(self._chance.fontMetrics().horizontalAdvance("00.0%_"))
        self._stops = sorted(_STOPS | {die.fair_probabilities[-1]})
        with QSignalBlocker(self._slider):
            self._slider.setMaximum(len(self._stops) - 1)
            self._slider.setValue(self._stops.index(min(self._stops, key=lambda stop: abs(stop - chance))))


class RangeBox(OpenChoice):
    def __init__(self, name: str, first: str) -> None:
        usual = ["coin", "d4", "d6", "d8", "d10", "d12", "d20", "d100", "52", "1,000,000", "128 bits"]
        super().__init__(name, "Pick a die, or type how many results there are to choose among", usual)
        self.setCurrentText(first)

    def range(self) -> int:
        return typed_range(self.currentText())
