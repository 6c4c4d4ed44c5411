"""These controls give a bias a physical cause: a ball inside the die, or a pair of faces shaved."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QAbstractSpinBox, QComboBox, QDoubleSpinBox, QWidget

from dicelab.core import limits
from dicelab.core.die import BALL_DENSITIES, Die, Load
from dicelab.core.errors import DiceError
from dicelab.core.text import displayed, percent
from dicelab.gui.jobs import Job
from dicelab.gui.odds_of_bodies import until_compiled
from dicelab.gui.widgets.basics import (
    TIGHT,
    Notice,
    column,
    described,
    drop_down,
    label,
    number_box,
    panel,
    row,
    shrinkable,
    slider,
)
from dicelab.gui.workbench import Workbench
from dicelab.shapes.bias import (
    Shave,
    most_shave,
    pairs_to_shave,
    renamed_if_untrue,
    share_in_words,
    shave_of,
    strongest_ball,
)
from dicelab.shapes.dice import shape_of
from dicelab.shapes.loading import checked_load, shaved

_SOLID = 100.0
_INFILLS = (_SOLID, 50.0, 30.0, 20.0, 15.0, 10.0, 5.0)
_SHAVE_STEPS_A_MM = 10
_CAPTION_WIDTH, _AMOUNT_WIDTH = 48, 46
_NO_LOAD_MEASURED = "No loaded die has been measured."
_FEW_SHAVES_MEASURED = "No shaved die has been measured, but cuboids have."


def _fill(choice: QComboBox, entries: Mapping[Any, str], chosen: object) -> None:
    """List the entries, unless they are there already, since a list that is open must stay as it is."""
    texts = list(map(displayed, entries.values()))
    if [(choice.itemData(at), choice.itemText(at)) for at in range(choice.count())] != [
        *zip(entries, texts, strict=True)
    ]:
        choice.clear()
        for data, text in zip(entries, texts, strict=True):
            choice.addItem(text, data)
    choice.setCurrentIndex(max(choice.findData(chosen), 0))


def _caption(text: str) -> QWidget:
    made = label(text)
    made.setMinimumWidth(_CAPTION_WIDTH)
    return made


# The physics is imported on the job's thread, so that the tab opens without it.
def _appraising(die: Die, value: int) -> Iterator[str | None]:
    from dicelab.physics.loaded_odds import catching, shares_on_surfaces

    yield from until_compiled()
    shares = (yield from shares_on_surfaces(die, value)).values()
    caught = catching(die)
    yield f"Depending on the surface, it is {percent(min(shares))} to {percent(max(shares))}. {caught}"


def _fitting(die: Die, load: Load, share: float) -> Iterator[Die | None]:
    from dicelab.physics.loaded_odds import fitting

    yield from until_compiled()
    yield from fitting(die, load.value, share, load.metal, load.infill)


class _Cause(QWidget):
    """A cause has a slider in millimetres, and says what it does to the odds. It rests while it is hidden."""

    def __init__(self, workbench: Workbench, name: str, tooltip: str) -> None:
        super().__init__()
        self._workbench, self._notice = workbench, Notice()
        self._slider, self._amount = slider(name, tooltip, 0, 0), label()
        self._amount.setMinimumWidth(_AMOUNT_WIDTH)
        self._drag, self._keys = object(), object()
        self._slider.sliderPressed.connect(self._begin_drag)
        self._slider.valueChanged.connect(
            lambda stop: self._slide(stop, self._drag if self._slider.isSliderDown() else self._keys)
        )
        self._slider_row = panel(row(_caption(name), (self._slider, 1), self._amount))
        self._effect = described(label(wrap=True), "Effect", "The surfaces are a table, felt and a hard one")
        self._share = ""
        self._appraised: tuple[Die, int] | None = None
        self._appraisal = Job(self)
        self._appraisal.progressed.connect(self._say_effect)
        self._appraisal.refused.connect(self._notice.say)
        workbench.die_edited.connect(self._notice.say)
        workbench.die_changed.connect(self._follow)

    def _slide(self, stop: int, gesture: object) -> None:
        """Give the die the amount at this stop of the slider."""
        raise NotImplementedError

    def _show_die(self, die: Die) -> None:
        raise NotImplementedError

    def _begin_drag(self) -> None:
        self._drag = object()

    def _follow(self) -> None:
        if self.isVisible():
            self._slider_row.setHidden(shape_of(self._workbench.die).kind.is_opened)
            self._show_die(self._workbench.die)

    def showEvent(self, _event: QShowEvent) -> None:
        self._follow()

    def hideEvent(self, _event: QHideEvent) -> None:
        if self._appraisal.is_running:
            self._say("")

    def _show_amount(self, millimetres: float, steps_a_mm: int, most: float) -> None:
        with QSignalBlocker(self._slider):
            self._slider.setMaximum(round(max(most, millimetres) * steps_a_mm))
            self._slider.setValue(round(millimetres * steps_a_mm))
        self._slider.setEnabled(self._slider.maximum() > 0)
        self._amount.setText(f"{millimetres:g} mm" if millimetres else "none")

    def _say(self, words: str) -> None:
        self._appraisal.cancel()
        self._appraised = None
        self._effect.setText(words)
        self._effect.show()

    def _say_effect(self, appraisal: str) -> None:
        caveat = _NO_LOAD_MEASURED if self._workbench.die.load else _FEW_SHAVES_MEASURED
        self._effect.setText(f"{self._share} {appraisal} {caveat}")

    def _appraise(self, die: Die, value: int) -> None:
        """Say the value's share at once, and the rest when the die has been thrown on every surface."""
        if (die, value) == self._appraised:
            return
        self._say("")
        self._appraised, self._share = (die, value), share_in_words(die, value)
        if die.is_estimate:
            self._say_effect("That is a quick estimate, until the throws are counted.")
        else:
            self._say_effect("It is being thrown on other surfaces…")
            self._appraisal.start(_appraising(die, value))


class Loading(_Cause):
    """Only the slider shows at first. The other controls come with the first ball, or on `unfold`."""

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench, "Ball", "The diameter of a ball inside the die, as far out as will print")
        metals = {metal: "Bubble" if metal == "air" else metal.capitalize() for metal in BALL_DENSITIES}
        self._value = described(QComboBox(maxVisibleItems=20), "Favours", "The value that comes more often")
        self._metal = drop_down("Metal", "What the ball is made of, or a bubble of air in its place", metals)
        self._infill = described(QComboBox(), "Body", "The lighter the printed body, the more a ball does")
        for choice in (self._value, self._metal, self._infill):
            choice.activated.connect(self._choose)
        size = QDoubleSpinBox(decimals=1, suffix=" mm")
        size.setRange(limits.MIN_SIZE_MM, limits.MAX_SIZE_MM)
        self._size = number_box(size, "Size of the die", "Its least height at rest")
        self._size.valueChanged.connect(self._resize)
        wanted = QDoubleSpinBox(maximum=100, decimals=1, suffix="%")
        wanted.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
        self._wanted = number_box(wanted, "Share wanted", "Type a share and Enter, to get the ball for it")
        self._wanted.valueChanged.connect(self._search)
        for control in (self._value, self._metal, self._size, self._infill, self._wanted):
            shrinkable(control)
        self._details = panel(
            column(
                row(_caption("Favours"), (self._value, 1), (self._metal, 1)),
                row(_caption("Die"), (self._size, 1), (self._infill, 1)),
                row(label("Or type a share"), (self._wanted, 1)),
                spacing=TIGHT,
            )
        )
        self._details.hide()
        self.setLayout(column(self._slider_row, self._details, self._notice, self._effect, spacing=TIGHT))
        self._lineage: object = None
        self._fitting = Job(self)
        self._fitting.progressed.connect(self._take_fitted)
        self._fitting.refused.connect(self._refuse)
        workbench.die_edited.connect(self._fitting.cancel)

    def unfold(self) -> None:
        self._details.show()

    def match_weights(self) -> None:
        """Look for the ball that gives the most favoured value the share that the die's weights give it."""
        die = self._workbench.die
        at = max(
            reversed(range(die.sides)), key=lambda at: die.probabilities[at] / die.fair_probabilities[at]
        )
        self._show_choices(die)
        self._value.setCurrentIndex(self._value.findData(die.values[at]))
        self._show_die(die)
        self._search(100 * float(die.probabilities[at]))

    def _chosen(self, ball: float) -> Load:
        value, metal, infill = (choice.currentData() for choice in (self._value, self._metal, self._infill))
        return Load(value, ball, metal, infill=infill)

    def _refuse(self, cause: str) -> None:
        self._follow()
        self._notice.say(cause)
        # A small screen has no room for both.
        self._effect.hide()

    def _apply(self, die: Die, action: str, gesture: object = None) -> None:
        try:
            self._workbench.edit_die(self._workbench.die, checked_load(die), action, gesture)
        except DiceError as error:
            self._refuse(str(error))

    def _load(self, load: Load | None, gesture: object = None) -> None:
        self._apply(renamed_if_untrue(self._workbench.die.with_load(load)), "change of load", gesture)

    def _slide(self, stop: int, gesture: object) -> None:
        self._load(self._chosen(stop) if stop else None, gesture)

    def _choose(self) -> None:
        self._fitting.cancel()
        self._notice.say()
        self._effect.show()
        load = self._workbench.die.load
        if load and replace(load, depth=None) != self._chosen(load.ball):
            self._load(self._chosen(load.ball))
        else:
            self._follow()

    def _resize(self, size: float) -> None:
        die = self._workbench.die
        # A depth was found for one size, and may not fit another.
        die = die.with_load(replace(die.load, depth=None)) if die.load and die.load.depth else die
        self._apply(die.made(size=size), "change of size", self._size)

    def _search(self, percentage: float) -> None:
        self._notice.say("Looking for the ball…")
        die = self._workbench.die
        self._fitting.start(_fitting(die, self._chosen(limits.MIN_BALL_MM), percentage / 100))

    def _take_fitted(self, fitted: Die) -> None:
        self._notice.say()
        self._load(fitted.load)
        self._follow()

    def _show_choices(self, die: Die) -> None:
        """Show the die's load. Without one, the choices stay as they are, for the next ball."""
        is_same_die, self._lineage = self._lineage is self._workbench.lineage, self._workbench.lineage
        value = self._value.currentData() if is_same_die else None
        metal, infill = self._metal.currentData(), self._infill.currentData() or _SOLID
        if load := die.load:
            value, metal, infill = load.value, load.metal, load.infill
            self.unfold()
        _fill(self._value, dict(zip(die.values[::-1], die.marks[::-1], strict=True)), value)
        self._metal.setCurrentIndex(self._metal.findData(metal))
        infills = {one: f"{one:g}% infill" for one in sorted({*_INFILLS, infill}, reverse=True)}
        _fill(self._infill, infills | {_SOLID: "Solid"}, infill)
        share = 100 * float(die.probability_of(self._value.currentData()))
        for box, number in ((self._size, die.making.size), (self._wanted, share)):
            is_being_typed = box.hasFocus() and box.text() != box.textFromValue(box.value()) + box.suffix()
            # An estimate in place of the share that was typed would look like a failed search.
            is_awaited = box is self._wanted and (self._fitting.is_running or die.is_estimate)
            if not (is_being_typed or is_awaited):
                with QSignalBlocker(box):
                    box.setValue(number)

    def _show_die(self, die: Die) -> None:
        self._show_choices(die)
        ball, chosen = die.load.ball if die.load else 0, self._chosen(limits.MIN_BALL_MM)
        try:
            self._show_amount(ball, 1, strongest_ball(die.made_fair(), chosen))
            checked_load(die.without_body_odds())
        except DiceError as error:
            self._show_amount(ball, 1, 0)
            self._say(str(error))
            # Another size or value may make room for a ball, but not in an opened mesh.
            self._details.setHidden(shape_of(die).kind.is_opened)
            return
        if die.load and not die.has_own_weights:
            self._appraise(die, die.load.value)
        else:
            what = "a bubble" if chosen.is_bubble else f"a {chosen.metal} ball"
            instead = ", in place of its weights" if die.has_own_weights else ""
            self._say(f"Drag to put in {what} that favours {die.mark_of(chosen.value)}{instead}.")


class Shaving(_Cause):
    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench, "Shave", "How much thinner the die is made between two opposite faces")
        self._shown = Shave(workbench.die, workbench.die.values[-1], 0.0)
        self._made: Die | None = None
        self._pair = described(QComboBox(maxVisibleItems=20), "Faces", "These two then come more often")
        self._pair.activated.connect(lambda: self._shave(self._shown.millimetres))
        self._pair_row = panel(row(_caption("Faces"), (shrinkable(self._pair), 1)))
        self.setLayout(column(self._slider_row, self._pair_row, self._notice, self._effect, spacing=TIGHT))

    def _slide(self, stop: int, gesture: object) -> None:
        self._shave(stop / _SHAVE_STEPS_A_MM, gesture)

    def _shave(self, millimetres: float, gesture: object = None) -> None:
        shave = self._shown._replace(value=self._pair.currentData(), millimetres=millimetres)
        with self._notice.catching():
            if millimetres or self._shown.millimetres:
                whole = renamed_if_untrue(shave.whole.with_load(shave.whole.load))
                self._made = shaved(whole, shave.value, millimetres)
                self._shown = shave
                self._workbench.edit_die(self._workbench.die, self._made, "shave", gesture)
        self._follow()

    def _show_die(self, die: Die) -> None:
        # Not every shaved die tells what it was shaved from, so that is remembered for as long as it lasts.
        if not self._workbench.is_current(self._made):
            self._shown, self._made = shave_of(die.without_body_odds()), None
        whole, value, millimetres = self._shown
        try:
            pairs = pairs_to_shave(whole)
        except DiceError as error:
            self._pair_row.hide()
            self._show_amount(0, _SHAVE_STEPS_A_MM, 0)
            self._say(str(error))
            return
        names = {first: Shave(whole, first, millimetres).faces for first in pairs}
        _fill(self._pair, names, value if millimetres else self._pair.currentData())
        self._pair_row.show()
        value = self._pair.currentData()
        self._show_amount(millimetres, _SHAVE_STEPS_A_MM, most_shave(whole, value))
        if millimetres and not die.has_own_weights:
            self._appraise(die, value)
        else:
            instead = ", in place of its weights" if die.has_own_weights else ""
            self._say(f"Drag to make the die thinner between them{instead}.")
