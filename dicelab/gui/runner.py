"""A runner runs a tab's simulation, and keeps a run for each thing that has been rolled."""

import math
import time
from collections import OrderedDict
from dataclasses import replace
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from dicelab.core import limits
from dicelab.core.sampling import new_seed
from dicelab.core.simulation import LiveRun, Run, Subject, paced, run_key, with_run
from dicelab.gui.jobs import Job
from dicelab.gui.workbench import Watched, Workbench
from dicelab.store.settings import RATES, Playing

_MOST_IN_MEMORY = 8
_FASTEST_ANIMATED_RATE = 2
_EXAMPLE_SEED = 1
_RECORDING_SECONDS = 2


class Moment(NamedTuple):
    """A moment is a state with so many steps `added` to the last, and so many `seconds` to animate them."""

    state: Any
    added: int = 0
    seconds: float = 0.0
    is_rushing: bool = False
    is_example: bool = False


class Runner(QObject):
    """A runner plays, pauses and resets one simulation at a time.

    The runs in `settings` are the truth. Those in memory only spare the time to make them again.
    """

    moved = Signal(object)
    activity_changed = Signal()
    refused = Signal(str)

    _subject: Subject
    _live: LiveRun

    def __init__(
        self, parent: QObject, workbench: Workbench, settings: Watched[Playing], batches_at_once: int = 4
    ) -> None:
        """Make up to `batches_at_once` on the window's thread, and leave more to a job."""
        super().__init__(parent)
        self._batches_at_once = batches_at_once
        self.workbench, self.settings, self._known = workbench, settings, settings.value
        self._in_memory: OrderedDict[Run, LiveRun] = OrderedDict()
        self._is_open, self._example = False, 0
        self._target = self._shown = 0
        self._recorded_at = 0.0
        self._owed, self._is_to_play, self._owed_to = 0, False, workbench.lineage
        """The steps, and the playing, that were asked for while the die had only estimated odds."""
        self.progress: float | None = None
        self._job = Job(self)
        self._job.progressed.connect(self._show_progress)
        self._job.ended.connect(self.pause)
        self._job.refused.connect(self.refused)
        settings.changed.connect(self._follow_settings)
        workbench.gathering.connect(self._record)

    @property
    def rate(self) -> float:
        """Return the steps a second, or infinity for full speed."""
        return RATES[self.settings.value.speed]

    @property
    def is_playing(self) -> bool:
        return self._is_to_play or (self._job.is_running and not self._target)

    @property
    def _awaits_odds(self) -> bool:
        return self._subject.awaits_odds

    @property
    def seed(self) -> int:
        return self._live.recorded.seed if self._is_open else 0

    @property
    def run(self) -> Run | None:
        """Return the run in hand, which may be empty or an example."""
        return self._live.record if self._is_open else None

    @property
    def unit(self) -> str:
        return self._subject.unit if self._is_open else "roll"

    def leave(self) -> None:
        """Pause, because the subject may change while nobody is looking."""
        if self.is_playing:
            self.pause()

    def open(self, subject: Subject, example: int = 0) -> None:
        """Turn to the subject's run. If it has none, show so many steps as an example, or else nothing."""
        # A class predicts before it has seen any rolls.
        example = 0 if self.workbench.hides_answer else example
        if subject.die and subject.awaits_odds:
            # No rolls are counted under an estimate, so it must find no run.
            subject = replace(subject, key=run_key(subject.die, subject.key))
        is_same_run = self._is_open and subject.key == self._subject.key
        if is_same_run and subject.versus == self._subject.versus:
            self._subject = subject
            self._live.follow(subject)
            self.show()
            return
        if is_same_run and self._live.is_example:
            example = self._example
        was_playing, self._is_to_play = self.is_playing, False
        is_same_wait = self._is_open and self._awaits_odds and self._owed_to is self.workbench.lineage
        owed, example = (self._owed, example or self._example) if is_same_wait else (0, example)
        self._put_away()
        self._subject, self._example = subject, 0 if was_playing or owed else example
        self._owed, self._owed_to = 0, self.workbench.lineage
        self._load()
        if owed:
            self.make(owed)
        elif was_playing and not self._job.is_running:
            self._start(0)

    def _put_away(self) -> None:
        self._job.stop()
        self._record()
        if self._is_open and self._live.done and not self._live.is_example:
            self._in_memory[self._live.record] = self._live
            while len(self._in_memory) > _MOST_IN_MEMORY:
                self._in_memory.popitem(last=False)

    def _new_run(self, seed: int | None = None) -> Run:
        seeds = (self.settings.value.kept_seed, seed, new_seed())
        return Run(self._subject.key, next(seed for seed in seeds if seed is not None))

    def _load(self) -> None:
        subject = self._subject
        record = next((run for run in self.settings.value.runs if run.key == subject.key), None)
        is_example = record is None and self._example > 0 and not self._awaits_odds
        if record is None:
            record = (
                replace(self._new_run(_EXAMPLE_SEED), steps=self._example) if is_example else self._new_run()
            )
        kept = None if is_example else self._in_memory.pop(record, None)
        self._live = kept if kept and kept.versus == subject.versus else LiveRun(subject, record, is_example)
        self._live.follow(subject)
        self._is_open = True
        self._make(self._live.behind, 0)

    def _set_runs(self, runs: tuple[Run, ...]) -> None:
        self._known = replace(self._known, runs=runs)
        self.settings.change(runs=runs)

    def _record(self) -> None:
        self._recorded_at = time.monotonic()
        if self._is_open and self._live.done and not self._live.is_example:
            self._set_runs(with_run(self.settings.value.runs, self._live.record))

    def _follow_settings(self) -> None:
        before, self._known = self._known, self.settings.value
        if self._is_open and before.runs != self._known.runs:
            self._job.stop()
            self._load()
        elif self.is_playing and before.speed != self._known.speed:
            self._start(0)
        elif before.shows_dice != self._known.shows_dice:
            self.show()

    def reset(self) -> None:
        """Start afresh, as a step that Undo takes back."""
        self._job.stop()
        self._owed, self._is_to_play = 0, False
        other = self._new_run()

        def exchange() -> None:
            nonlocal other
            if is_in_front := other.key == self._subject.key:
                self._put_away()
            runs = self.settings.value.runs
            present = next((run for run in runs if run.key == other.key), Run(other.key, other.seed))
            self._set_runs(with_run(runs, other))
            other = present
            if is_in_front:
                self._load()

        if self._live.record.steps and not self._live.is_example:
            self.workbench.exchange("reset", exchange)
        else:
            exchange()

    def _begin_rolling(self) -> None:
        """A die that the user has rolled stays in the menus, even if it is then weighted afresh."""
        if self.workbench.is_current(self._subject.die):
            self.workbench.recent_dice.hold()
        if self._live.is_example:
            self._live = LiveRun(self._subject, self._new_run())

    def make(self, amount: int) -> None:
        if self._awaits_odds:
            self._owed += amount
            return
        self._job.stop()
        self._begin_rolling()
        self._make(self._live.behind + amount, amount)

    def _make(self, steps: int, added: int) -> None:
        if steps > self._batches_at_once * self._live.batch:
            self.show(is_rushing=True)
            self._start(steps)
        else:
            self._live.advance(steps)
            self._rest()
            self.show(added, math.inf if added else 0)

    def toggle(self) -> None:
        if self._is_to_play:
            self.pause()
        elif not self._job.is_running:
            self._begin_rolling()
            self._start(0)
        elif self._live.behind and not self._live.is_example:
            self.reset()
        else:
            self.pause()

    def _start(self, target: int) -> None:
        """Take `target` steps at full speed, or with 0 play on at the chosen speed."""
        self._job.stop()
        self._target, self._shown, self._is_to_play = target, 0, self._awaits_odds
        if not self._awaits_odds:
            self._job.start(paced(self._live, target or limits.MAX_ROLLS, math.inf if target else self.rate))
        self.progress = 0 if target else None
        self.activity_changed.emit()

    def _rest(self) -> None:
        self._job.stop()
        self.progress, self._is_to_play = None, False
        self._record()
        self.activity_changed.emit()

    def pause(self) -> None:
        self._rest()
        self.show()

    def show(self, added: int = 0, seconds: float = 0.0, is_rushing: bool = False) -> None:
        """Announce the present state. While a job has the simulation, its next report will do."""
        if self._is_open and not self._job.is_running:
            self._announce(self._live.snapshot(), added, seconds, is_rushing)

    def _announce(self, state: object, added: int, seconds: float, is_rushing: bool) -> None:
        seconds = seconds if self.settings.value.shows_dice else 0
        self.moved.emit(Moment(state, added, seconds, is_rushing, self._live.is_example))

    def _show_progress(self, progress: tuple[int, object]) -> None:
        done, state = progress
        added, self._shown = done - self._shown, done
        if self._target:
            self.progress = done / self._target
            self.activity_changed.emit()
        if time.monotonic() - self._recorded_at > _RECORDING_SECONDS:
            self._record()
        is_slow = not self._target and self.rate <= _FASTEST_ANIMATED_RATE
        self._announce(state, added, 1 / self.rate if is_slow else 0, not is_slow)
