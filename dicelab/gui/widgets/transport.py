"""The controls that run a simulation: step, so many at once, run at a speed, pause, reset and seed."""

import math
from collections.abc import Callable
from typing import Any, Protocol, runtime_checkable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QProgressBar, QWidget

from dicelab.core import limits
from dicelab.core.die import Die
from dicelab.core.sampling import new_seed
from dicelab.core.simulation import Simulation, paced
from dicelab.core.text import counted
from dicelab.gui.jobs import Job
from dicelab.gui.widgets.basics import (
    STRETCH,
    TIGHT,
    Notice,
    OpenChoice,
    button,
    checkbox,
    column,
    described,
    label,
    row,
    slider,
)

_RATES = (1, 2, 5, 10, 20, 50, 100, 300, 1000, 10_000, 100_000, 1_000_000, math.inf)
_PROGRESS_STEPS = 1000


@runtime_checkable
class _OfOneDie(Protocol):
    die: Die


class Transport(QWidget):
    """`create` makes a simulation from a seed. `steps_for` turns the user's `unit`s into its steps."""

    state_changed = Signal(object)
    speed_changed = Signal()

    def __init__(
        self,
        create: Callable[[int], Simulation[Any]],
        unit: str,
        one: str,
        rate: int,
        steps_for: Callable[[Any, int], int] = lambda _simulation, amount: amount,
    ) -> None:
        super().__init__()
        self._create, self._steps_for = create, steps_for
        self._simulation: Simulation[Any] | None = None
        self._seed = new_seed()
        self._target = 0
        self._job = Job(self)
        self._job.progressed.connect(self._show_progress)
        self._job.ended.connect(self._show_idle)

        self._run = button("Run", "Keep rolling at the speed below, or pause", self._toggle, "primary")
        self._amount = OpenChoice("", "", [f"{10**power:,}" for power in (1, 2, 3, 4, 5, 6, 9)])
        self._amount.setCurrentText("1,000")
        if editor := self._amount.lineEdit():
            editor.returnPressed.connect(self._make_many)
        self._speed = slider("Speed", "How fast Run rolls", len(_RATES) - 1, _RATES.index(rate))
        self._speed.valueChanged.connect(self._change_speed)
        self._speed_text = label(style="muted")
        self._seed_box = described(
            QLineEdit(str(self._seed)), "Seed", "The same seed gives the same rolls at any speed"
        )
        self._seed_box.editingFinished.connect(self._take_seed)
        self._keep = checkbox("Keep", "Keep this seed on Reset, to replay the same rolls")
        self._progress = QProgressBar(maximum=_PROGRESS_STEPS, textVisible=False, value=0)
        self._progress.setAccessibleName("Progress")
        self.notice = Notice()
        self._job.refused.connect(self.notice.say)
        self._single = button("", "", lambda: self.make(1))
        reset = button("Reset", "Forget the rolls and start a new run", self._reset)
        self._many, self._units = button("Roll", "", self._make_many), label()
        self.setLayout(
            column(
                row((self._run, 1), (self._single, 1), (reset, 1)),
                column(
                    row(self._many, (self._amount, 1), self._units),
                    self._progress,
                    spacing=1,
                ),
                column(row(label("Speed"), STRETCH, self._speed_text), self._speed, spacing=0),
                row(label("Seed"), (self._seed_box, 1), self._keep),
                self.notice,
                spacing=TIGHT + 2,
            )
        )
        self.count_in(unit, one)
        self._change_speed()

    def count_in(self, unit: str, one: str) -> None:
        self._unit = unit
        described(self._single, one, f"Make a single {unit}").setText(one)
        described(self._many, "Roll", f"Make this many {unit}s at full speed")
        described(self._amount, f"Number of {unit}s", f"How many {unit}s to make at once")
        self._units.setText("times" if unit == "roll" else f"{unit}s")

    @property
    def rate(self) -> float:
        """Rolls a second, or infinity for full speed."""
        return _RATES[self._speed.value()]

    @property
    def _is_running_on(self) -> bool:
        return self._job.is_running and not self._target

    def restart(self, example_size: int = 0) -> None:
        """Begin a new run. It goes on running if the last one was, and otherwise makes an example."""
        resume = self._is_running_on
        simulation = self._create(self._seed)
        self._job.stop()
        self._simulation = simulation
        simulation.advance(0 if resume else self._steps_for(simulation, example_size))
        self.pause()
        if resume:
            self._start(0)

    def follow(self, die: Die, example_size: int) -> None:
        """Start a new run for a changed die, unless it rolls just as the last one did."""
        if isinstance(self._simulation, _OfOneDie) and self._simulation.die.rolls_like(die):
            self._simulation.die = die
            if not self._job.is_running:
                self.pause()
        else:
            self.restart(example_size)

    def pause(self) -> None:
        self._job.stop()
        self._show_idle()
        if self._simulation:
            self.state_changed.emit(self._simulation.snapshot())

    def make(self, amount: int) -> None:
        self._job.stop()
        if self._simulation:
            steps = self._steps_for(self._simulation, amount)
            if steps > self._simulation.batch:
                self._start(steps)
            else:
                self._simulation.advance(steps)
                self.pause()

    def _start(self, target: int) -> None:
        """Take `target` steps at full speed, or with 0 run on at the chosen speed."""
        self._job.stop()
        if self._simulation:
            self._target = target
            self._job.start(
                paced(self._simulation, target or limits.MAX_ROLLS, math.inf if target else self.rate)
            )
            self._name_run_button("Cancel" if target else "Pause")

    def _name_run_button(self, text: str) -> None:
        self._run.setText(text)
        self._run.setAccessibleName(text)

    def _show_idle(self) -> None:
        self._name_run_button("Run")
        self._progress.setValue(0)

    def _show_progress(self, progress: tuple[int, object]) -> None:
        done, state = progress
        self._progress.setValue(_PROGRESS_STEPS * done // self._target if self._target else 0)
        self.state_changed.emit(state)

    def _toggle(self) -> None:
        if self._job.is_running:
            self.pause()
        else:
            self._start(0)

    def _make_many(self) -> None:
        with self.notice.catching():
            what = f"The number of {self._unit}s"
            self.make(limits.typed_number(what, self._amount.currentText(), 1, limits.MAX_ROLLS))

    def _change_speed(self) -> None:
        rate = self.rate
        self._speed_text.setText(
            "full speed" if math.isinf(rate) else f"{counted(int(rate), 'roll')} a second"
        )
        if self._is_running_on:
            self._start(0)
        self.speed_changed.emit()

    def _take_seed(self) -> None:
        if self._seed_box.isModified():
            self._seed_box.setModified(False)
            with self.notice.catching():
                self._seed = limits.typed_number("The seed", self._seed_box.text(), 0, limits.MAX_SEED)
                self._keep.setChecked(True)
                self.restart()
            self._seed_box.setText(str(self._seed))

    def _reset(self) -> None:
        self._job.stop()
        if not self._keep.isChecked():
            self._seed = new_seed()
            self._seed_box.setText(str(self._seed))
        self.notice.say()
        self.restart()
