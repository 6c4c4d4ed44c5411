"""The workbench holds what all tabs share: the current die, its undo history, the look and the settings."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from statistics import mode
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from PySide6.QtCore import QObject, QSignalBlocker, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QUndoStack
from PySide6.QtWidgets import QAbstractButton, QComboBox, QSlider, QSpinBox

from dicelab.core.die import Die, Making, disguised
from dicelab.core.errors import DiceError
from dicelab.core.text import abridged, displayed, exact_decimal
from dicelab.figures.palette import Palette
from dicelab.gui.autosave import Autosave, Recents
from dicelab.gui.jobs import Job
from dicelab.gui.odds_of_bodies import predicting_at_rest, with_odds_at_hand
from dicelab.gui.undo import UndoStep
from dicelab.shapes.bias import ready_dice, shave_of
from dicelab.shapes.dice import MARKED_DICE, die_title, rolls_as_it_lands, standard_die, typed_die
from dicelab.shapes.facts import summary
from dicelab.store.settings import RECENT_DICE, Session, TabSettings

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Fields = TypeVar("Fields", bound="DataclassInstance")
Control = TypeVar("Control", bound=QAbstractButton | QComboBox | QSlider | QSpinBox)
T = TypeVar("T")

_UNDO_LIMIT = 500
_DRAG_POLL_MS = 40
_FIRST_DIE = "d20"
_LONGEST_ENTRY, _MOST_WEIGHTS_LISTED = 70, 8


class Watched(QObject, Generic[Fields]):
    changed = Signal()

    def __init__(self, parent: QObject, value: Fields) -> None:
        super().__init__(parent)
        self.value = value

    def set(self, value: Fields) -> None:
        if value != self.value:
            self.value = value
            self.changed.emit()

    def change(self, **fields: Any) -> None:
        self.set(replace(self.value, **fields))

    def tie(self, name: str, control: Control) -> Control:
        """The control shows the field, and changes it. A list stands for the data of its entries."""

        def show() -> None:
            value = getattr(self.value, name)
            with QSignalBlocker(control):
                if isinstance(control, QComboBox):
                    control.setCurrentIndex(control.findData(value))
                elif isinstance(control, QAbstractButton):
                    control.setChecked(value)
                else:
                    control.setValue(value)

        def take(value: object) -> None:
            self.change(**{name: value})

        if isinstance(control, QComboBox):
            control.currentIndexChanged.connect(lambda index: take(control.itemData(index)))
        else:
            (control.toggled if isinstance(control, QAbstractButton) else control.valueChanged).connect(take)
        self.changed.connect(show)
        show()
        return control


def _is_ready_made(die: Die) -> bool:
    """Return whether a menu or the gallery gives this die. Its style does not count, as that carries over."""
    plain = replace(die, making=Making())
    for name in (die.shape, f"d{die.sides}", *MARKED_DICE):
        with suppress(DiceError):
            if plain == replace(standard_die(name), making=Making()):
                return True
    return any(plain == replace(ready, making=Making()) for ready in ready_dice().values())


def _menu_entry(die: Die) -> str:
    """Return a line that tells the die from its like. Of many weights, it gives those that stand out."""
    if rolls_as_it_lands(die) or die.is_fair or die.measured_rolls:
        detail = summary(die)
    elif die.sides <= _MOST_WEIGHTS_LISTED:
        detail = die.weights_text
    else:
        usual, weighted = mode(die.weights), zip(die.marks, die.weights, strict=True)
        detail = ", ".join(f"{mark} weighs {exact_decimal(own)}" for mark, own in weighted if own != usual)
    return displayed(abridged(f"{die_title(die)} · {detail or die.weights_text}", _LONGEST_ENTRY))


class Workbench(QObject):
    die_changed = Signal()
    """The signal follows each change of the current die, and the arrival of its predicted odds."""
    die_edited = Signal()
    """The signal follows only the changes. It is for controls in which the arrival would undo typing."""
    sketched = Signal(object)
    """The signal brings a rough die to draw while a shape is being dragged.

    The current die follows on release.
    """
    warned = Signal(str)
    """The signal brings a message for the bar above the tabs."""
    look_changed = Signal()
    hiding_changed = Signal()
    """The signal follows each change of `hides_answer`."""
    saved = Signal(Path)
    substituted = Signal(str, str)
    """The signal brings the name and the summary to show in place of the current die's, or nothing."""
    tested = Signal(object)
    """The signal brings the real die that the tab in front is about, or None."""
    gathering = Signal()
    """The settings are about to be read, and must be brought up to date."""
    closing = Signal()
    tab_wanted = Signal(str)
    page_wanted = Signal(str, str)
    """The signal brings the titles of a tab and of one of its pages."""
    roll_wanted = Signal("qlonglong")  # type: ignore[arg-type]
    """The page in front is to roll so many, if it can roll."""
    load_wanted = Signal()
    """The Roller is to look for a ball that does what the current die's weights say."""
    is_for_kit = False
    """Such a workbench edits one die of a kit. That die is not printed alone, nor kept as a recent one."""

    def __init__(self, parent: QObject, session: Session, palette: Palette) -> None:
        super().__init__(parent)
        self._predicting, self._arrived = Job(self), list[Die]()
        self._predicting.progressed.connect(self._take_prediction)
        self._predicting.refused.connect(self.warned)
        self._after_drag = QTimer(self, singleShot=True, interval=_DRAG_POLL_MS)
        self._after_drag.timeout.connect(self._show_prediction)
        self._hold(session.die or standard_die(_FIRST_DIE))
        self.lineage = object()
        """The lineage stays the same while the die is only edited, and not exchanged for another."""
        self.palette = palette
        self.text_scale = self.control_scale = 1.0
        self.is_presenting = self.hides_controls = False
        self.folder, self.export = session.folder, session.export
        tabs = session.tabs
        self.roller, self.roller_runs = Watched(self, tabs.roller), Watched(self, tabs.roller_runs)
        self.unbias, self.unbias_runs = Watched(self, tabs.unbias), Watched(self, tabs.unbias_runs)
        self.odds, self.odds_runs = Watched(self, tabs.odds), Watched(self, tabs.odds_runs)
        self.throw, self.draw = Watched(self, tabs.throw), Watched(self, tabs.draw)
        self.shapes = Watched(self, tabs.shapes)
        self.answer = Watched(self, tabs.answer)
        self.answer.changed.connect(self.hiding_changed)
        self.sets, self.sets_runs = Watched(self, tabs.sets), Watched(self, tabs.sets_runs)
        self.sums_runs = Watched(self, tabs.sums_runs)
        self.settings: dict[str, Watched[Any]] = {name: getattr(self, name) for name in vars(tabs)}
        self.history = QUndoStack(self, undoLimit=_UNDO_LIMIT)

    @property
    def tabs(self) -> TabSettings:
        self.gathering.emit()
        return TabSettings(**{name: watched.value for name, watched in self.settings.items()})

    @property
    def hides_answer(self) -> bool:
        """Return whether the true chances and the answers are hidden, for a class to predict."""
        return self.answer.value.is_hidden

    @property
    def seen_die(self) -> Die:
        """Return the current die, or while the answer is hidden the plain die that it passes for."""
        return disguised(shave_of(self.die).whole) if self.hides_answer else self.die

    def hide_answer(self, is_hidden: bool = True) -> None:
        self.answer.change(is_hidden=is_hidden)

    @cached_property
    def recent_dice(self) -> Recents[Die]:
        """Return the user's own dice. They are read on first use, so that the window opens quickly."""
        recents = Recents(self, RECENT_DICE, _is_ready_made)
        recents.note(self.die.without_body_odds(), is_edit=False)
        self.watch(recents.autosave, recents.problem)
        return recents

    def own_dice(self) -> dict[str, Die]:
        """Return the user's recent dice by their entries in a menu."""
        if not self.hides_answer:
            return self.recent_dice.by_name(_menu_entry)
        # To be listed at all would tell that the current die is no plain one.
        named = self.recent_dice.by_name(lambda die: disguised(die).name)
        return {name: die for name, die in named.items() if not self.is_current(die)}

    def watch(self, autosave: Autosave[Any], problem: str) -> None:
        """Show what goes wrong with a kept file, and save it a last time when the window closes."""
        autosave.warned.connect(self.warned)
        self.closing.connect(autosave.now)
        if problem:
            # The change of die in hand would otherwise clear the message.
            QTimer.singleShot(0, self, lambda: self.warned.emit(problem))

    def step(
        self, action: str, show: Callable[[T], None], before: T, after: T, gesture: object = None
    ) -> None:
        """Show `after`, as a step that Undo knows by the name `action`. One `gesture` is one step."""
        if after != before:
            self.history.push(UndoStep(action, show, before, after, gesture))

    def exchange(self, action: str, swap: Callable[[], None]) -> None:
        """Take a step that `swap` both does and undoes, by putting the present state aside for another."""
        self.step(action, lambda _: swap(), False, True)

    def take_over(self, die: Die | None, parts: Mapping[str, Any], lineage: object = None) -> None:
        """Show a lesson's die and settings, or the user's own again. No recent die is pushed off the list."""
        self.recent_dice.hold()
        self.lineage = lineage or object()
        if die and not self.is_current(die):
            self._hold(die)
            self.die_edited.emit()
            self.die_changed.emit()
        # What the tabs made of the new die must be on record, or an equal setting would pass for no change.
        self.gathering.emit()
        for name, part in parts.items():
            self.settings[name].set(part)

    def _hold(self, die: Die) -> None:
        """Make the die current, with its odds filled in, so that no tab ever waits for them."""
        self.die = with_odds_at_hand(die)
        self._predicting.cancel()
        self._arrived.clear()
        if self.die.is_estimate:
            self._predicting.start(predicting_at_rest(self.die))

    def _show_prediction(self) -> None:
        if self._arrived and QGuiApplication.mouseButtons():
            # The controls must not move under a drag.
            self._after_drag.start()
        elif self._arrived:
            self.die = self._arrived.pop()
            self.die_changed.emit()

    def _take_prediction(self, die: Die) -> None:
        self._arrived.append(die)
        self._show_prediction()

    def is_current(self, die: Die | None) -> bool:
        """Return whether this is the current die, before or after its predicted odds arrived."""
        return die is not None and die.without_body_odds() == self.die.without_body_odds()

    def _show(self, state: tuple[Die, object]) -> None:
        die, lineage = state
        if not self.is_for_kit:
            self.recent_dice.note(die.without_body_odds(), is_edit=lineage is self.lineage)
        self._hold(die)
        self.lineage = lineage
        self.die_edited.emit()
        self.die_changed.emit()

    def edit_die(self, original: Die, edited: Die, action: str, gesture: object = None) -> None:
        """Make `edited` current, but only if its `original` still is. Work that ends late cannot land."""
        if self.is_current(original):
            before, after = ((die.without_body_odds(), self.lineage) for die in (original, edited))
            self.step(action, self._show, before, after, gesture)
        else:
            self.warned.emit(f"The {action} was not applied, because the die was changed meanwhile.")

    def choose_die(self, die: Die) -> None:
        """Put the current die aside for another."""
        if not self.is_current(die):
            self.step("change of die", self._show, (self.die, self.lineage), (die, object()))

    def choose_shape(self, name: str) -> None:
        """Go on to a standard die at its customary size, in the same style, as for the next of a set."""
        die = typed_die(name)
        self.choose_die(replace(die, making=replace(self.die.making, size=die.making.size)))

    def set_palette(self, palette: Palette) -> None:
        self.palette = palette
        self.look_changed.emit()

    def set_scales(self, text: float, controls: float, is_presenting: bool, hides_controls: bool) -> None:
        wanted = (text, controls, is_presenting, hides_controls)
        if wanted != (self.text_scale, self.control_scale, self.is_presenting, self.hides_controls):
            self.text_scale, self.control_scale, self.is_presenting, self.hides_controls = wanted
            self.look_changed.emit()
