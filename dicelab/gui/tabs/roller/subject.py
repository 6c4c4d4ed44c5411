"""The Roller's pages share the die that is rolled and the value that the charts follow.

In a game for classrooms it is a mystery die, whose weights are guessed while the answer is hidden.
"""

import secrets
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QComboBox, QFrame

from dicelab.core.comparison import has_mean, most_shifted_value, standing_out, values_to_follow
from dicelab.core.die import Die
from dicelab.core.rolling import RollSeries, Versus
from dicelab.core.simulation import run_key
from dicelab.core.text import displayed
from dicelab.gui.tabs.roller.versus import ComparedDie
from dicelab.gui.widgets.basics import GAP, STRETCH, TIGHT, button, described, drop_down, label, row
from dicelab.gui.workbench import Workbench
from dicelab.shapes.bias import Mystery
from dicelab.store.settings import MYSTERY_STRENGTHS, HiddenWeights

MYSTERY_RULES = "Is it fair, or does a value come up too often or too seldom? Roll until you dare to guess."
_LEVELS = {name: name.capitalize() for name in MYSTERY_STRENGTHS} | {"own": "My own weights"}
_GUESSES = {"None yet": None, "It is fair": 0, "Too many of": 1, "Too few of": -1}


class RolledDie(QObject):
    """The rolled die is the current die, or a mystery die made from it."""

    changed = Signal()

    def __init__(self, parent: QObject, workbench: Workbench) -> None:
        super().__init__(parent)
        self._workbench, self.settings = workbench, workbench.roller
        self._held: dict[object, int] = {}
        self.compared = ComparedDie(self, workbench)
        self.compared.odds_arrived.connect(self.changed)
        workbench.hiding_changed.connect(self._turn_to_answer)
        for changed in (workbench.die_changed, workbench.hiding_changed, self.settings.changed):
            changed.connect(self.changed)

    def _turn_to_answer(self) -> None:
        """Let the charts of a mystery that is revealed follow the value that is most off."""
        if self.game and not self.is_secret:
            self.settings.change(followed=None)

    @property
    def _source_key(self) -> str:
        """Return what a game knows its die by. The arrival of predicted odds must not end it."""
        die = self._workbench.die
        return run_key(die.with_weights(die.fair_weights) if die.has_body_odds else die)

    @property
    def game(self) -> HiddenWeights | None:
        hidden = self.settings.value.mystery
        return hidden if hidden and hidden.made_from == self._source_key else None

    @property
    def mystery(self) -> Mystery | None:
        game, die = self.game, self._workbench.die
        if game and game.level in MYSTERY_STRENGTHS:
            return Mystery.hidden_in(game.secret, die, MYSTERY_STRENGTHS[game.level])
        return Mystery(die) if game else None

    @property
    def is_secret(self) -> bool:
        return self._workbench.hides_answer

    @property
    def die(self) -> Die:
        return self.mystery.die if self.mystery else self._workbench.die

    @property
    def versus(self) -> Versus | None:
        return self.compared.beside(self.die)

    @property
    def key(self) -> str:
        """Return what tells this run from others.

        A mystery die shares its run with no other, or a fair one would show itself by the rolls it has.
        """
        return run_key(self.die, self.settings.value.dice, self.game and self.game.secret)

    def choose(self, die: Die) -> None:
        self.leave_mystery()
        self.settings.change(followed=None, follows_mean=False)
        self._workbench.choose_die(die)

    def headed(self, sentence: str, aside: str) -> tuple[str, str]:
        """Return the finding and the aside.

        Once a mystery is revealed, its answer comes first, and the sentence moves down a line.
        """
        game, mystery = self.game, self.mystery
        if self.is_secret or not (game and mystery):
            return sentence, aside
        verdict = ""
        if game.lean is not None:
            value = mystery.die.values[0] if game.value is None else game.value
            verdict = "Right! " if mystery.is_solved_by(game.lean, value) else "Not quite. "
        return verdict + mystery.answer, f"{sentence} Simulated."

    def hide_weights(self, **level: Any) -> None:
        """Start a new game, at the level of the last unless another is given."""
        key, last = self._source_key, self.game
        game = HiddenWeights(key, secrets.randbits(48), last.level if last else "easy")
        self._set_mystery(replace(game, **level), "mystery die")

    def play(self, **changes: Any) -> None:
        if self.game:
            self.settings.change(mystery=replace(self.game, **changes))

    def leave_mystery(self) -> None:
        if self.game:
            self._set_mystery(None, "end of the mystery")
        else:
            self.settings.change(mystery=None)

    def _set_mystery(self, game: HiddenWeights | None, action: str) -> None:
        """Start a game and hide the answer, or end it and show the answer, as one step for Undo."""
        other = game, game is not None

        def swap() -> None:
            nonlocal other
            (game, is_hidden), other = other, (self.settings.value.mystery, self.is_secret)
            self.settings.change(mystery=game, followed=None)
            self._workbench.hide_answer(is_hidden)

        self._workbench.exchange(action, swap)

    def followed(self, series: RollSeries) -> int | None:
        """Return the value that the charts follow, or None for the mean.

        In a secret run it is what stands out in the rolls, which gives nothing away.
        """
        settings = self.settings.value
        if settings.follows_mean and has_mean(series):
            return None
        if settings.followed in values_to_follow(series)[0]:
            return settings.followed
        if series.is_secret:
            run = (self.key, series.seed, series.values)
            held = self._held.get(run, most_shifted_value(series)) if series.n else most_shifted_value(series)
            self._held = {run: standing_out(series, held)}
            return self._held[run]
        load = series.die.load
        return load.value if load and series.dice == 1 else most_shifted_value(series)

    def follow(self, value: int | None) -> None:
        if value is None:
            self.settings.change(follows_mean=True)
        else:
            self.settings.change(follows_mean=False, followed=value)


class MysteryBar(QFrame):
    def __init__(self, rolled: RolledDie) -> None:
        super().__init__()
        self.setObjectName("card")
        self._rolled, self._known = rolled, object()
        self._level = drop_down(
            "Level", "A new game: the harder, the smaller any bias. Or hide the current die's own", _LEVELS
        )
        self._level.activated.connect(lambda: rolled.hide_weights(level=self._level.currentData()))
        self._guess = described(QComboBox(), "Guess", "What you think is hidden")
        for text, lean in _GUESSES.items():
            self._guess.addItem(text, lean)
        self._guess.activated.connect(lambda: rolled.play(lean=self._guess.currentData()))
        self._value = described(QComboBox(), "Of the value", "Which value you think is off")
        self._value.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._value.activated.connect(lambda: rolled.play(value=self._value.currentData()))
        again = button("Another", "Start a new game, with a new run", rolled.hide_weights)
        leave = button("End game", "Back to the current die", rolled.leave_mystery, "quiet")
        layout = row(label("Our guess"), self._guess, self._value, STRETCH, self._level, again, leave)
        layout.setContentsMargins(GAP, TIGHT, GAP, TIGHT)
        self.setLayout(layout)
        rolled.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        game, die = self._rolled.game, self._rolled.die
        if game is None:
            return
        if self._known != (known := (die.values, die.marks)):
            self._known = known
            self._value.clear()
            for value, mark in zip(*known, strict=True):
                self._value.addItem(displayed(mark), value)
        for choice, data in ((self._level, game.level), (self._guess, game.lean), (self._value, game.value)):
            choice.setCurrentIndex(max(choice.findData(data), 0))
        for control in (self._guess, self._value):
            control.setEnabled(self._rolled.is_secret)
        self._value.setVisible(bool(game.lean))
