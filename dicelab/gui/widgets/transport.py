"""A row of controls runs a simulation, and each new roll tumbles in a tray.

Scenes play by the clock, so that a slow computer drops frames and is never late.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QVariantAnimation, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLayout,
    QLineEdit,
    QProgressBar,
    QWidget,
)

from dicelab.core import limits
from dicelab.core.text import counted, plural_of
from dicelab.figures.die.tray import Tray
from dicelab.gui.runner import Runner
from dicelab.gui.widgets.basics import (
    STRETCH,
    TIGHT,
    WIDE,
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
from dicelab.gui.widgets.figure_card import FigureView
from dicelab.gui.workbench import Workbench
from dicelab.store.settings import RATES

EXAMPLE_RUN = "This is an example, with simulated rolls. Press +1 or Space to start your own run."
NOT_YET_ROLLED = "Press +1\nor Space"

_TABBING = (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)

_AMOUNTS = (1, 10, 100, 1000)
_LARGER_AMOUNTS = [f"{10**power:,}" for power in (4, 5, 6, 7, 9)]
_PROGRESS_STEPS = 1000

# The rest of the time until the next is left to read the result.
_SHARE_OF_TIME = 0.75

_TUMBLE_SECONDS = 0.85
_TOO_FAST = "Too fast\nto watch"


class SpaceKey(QObject):
    """Space rolls, unless the user has tabbed to a control in order to press it.

    It works while its `owner` can be seen, and so does a clicker. That asks for so many rolls, which `make`
    makes. Without `make`, the action does for any number. `words` say what the clicker's press will do.
    """

    def __init__(
        self,
        owner: QWidget,
        workbench: Workbench,
        action: Callable[[], object],
        words: Callable[[int], str] = lambda _amount: "Roll again",
        make: Callable[[int], object] | None = None,
    ) -> None:
        super().__init__(owner)
        self._owner, self._action, self._make, self.words = owner, action, make, words
        self._space = QShortcut(QKeySequence(Qt.Key.Key_Space), owner, action)
        self._has_tabbed = False
        workbench.roll_wanted.connect(self._obey)
        if isinstance(app := QApplication.instance(), QApplication):
            app.focusChanged.connect(self._watch)
            self._watch(None, app.focusWidget())

    @classmethod
    def found_in(cls, tab: QWidget) -> "SpaceKey | None":
        """Return the key of the page in front, if that page can roll."""
        return next((key for key in tab.findChildren(cls) if key._owner.isVisibleTo(tab)), None)

    def _obey(self, amount: int) -> None:
        if self._owner.isVisible():
            self._make(amount) if self._make else self._action()

    def _watch(self, _old: QWidget | None, new: QWidget | None) -> None:
        if new is not None:
            new.installEventFilter(self)
        self._space.setEnabled(not (self._has_tabbed and isinstance(new, QAbstractButton | QComboBox)))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFocusEvent) and event.lostFocus():
            self._has_tabbed = event.reason() in _TABBING
        elif event.type() == QEvent.Type.MouseButtonPress:
            self._space.setEnabled(True)
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            # A box for numbers would claim the key, and has no use for it.
            return event.key() == Qt.Key.Key_Space and isinstance(watched, QAbstractSpinBox)
        return False


class Transport(QWidget):
    def __init__(self, runner: Runner, is_brief: bool = False) -> None:
        """A brief row, as for a game, has neither larger amounts nor a choice of speed."""
        super().__init__()
        self._runner, settings = runner, runner.settings
        self._adding = [
            button(f"+{amount:,}", "", partial(runner.make, amount), "primary" if amount == 1 else "")
            for amount in _AMOUNTS
        ]
        self._more = OpenChoice("More", "Pick or type a larger number to add", _LARGER_AMOUNTS)
        self._more.setCurrentIndex(-1)
        self._more.setMinimumContentsLength(6)
        self._more.activated.connect(self._make_more)
        if editor := self._more.lineEdit():
            editor.setPlaceholderText("More")
            editor.returnPressed.connect(self._make_more)
        self._play = button("Play", "Keep rolling, or pause", runner.toggle)
        speed = settings.tie("speed", slider("Speed", "How fast Play rolls", len(RATES) - 1, 0))
        speed.setMinimumWidth(60)
        speed.setMaximumWidth(280)
        self._speed_text = label(style="muted")
        reset = button("Reset", "Start a new run. Undo brings this one back", runner.reset)
        self._progress = described(QProgressBar(maximum=_PROGRESS_STEPS, textVisible=False), "Progress", "")
        self.notice = Notice()
        adding = row(*self._adding, self._more, spacing=TIGHT)
        playing = row(self._play, (speed, 100), self._speed_text, STRETCH)
        self.setLayout(
            column(self.notice, row(adding, (playing, 1), reset, spacing=WIDE), self._progress, spacing=1)
        )

        for control in (self._more, speed, self._speed_text) if is_brief else ():
            control.hide()

        self._seed = described(QLineEdit(), "Seed", "The same seed gives the same rolls at any speed")
        self._seed.editingFinished.connect(self._take_seed)
        self._keep = checkbox("Keep", "Use this seed for every new run, to replay the same rolls")
        self._keep.clicked.connect(lambda on: settings.change(kept_seed=runner.seed if on else None))
        self.seed_row = row(label("Seed"), (self._seed, 1), self._keep)

        SpaceKey(
            self, runner.workbench, self._adding[0].click, lambda n: counted(n, runner.unit), runner.make
        )
        runner.refused.connect(self.notice.say)
        for changed in (runner.activity_changed, settings.changed, runner.workbench.look_changed):
            changed.connect(self._show)

    def options(self) -> QLayout:
        """Return the controls that few need, for the tab to fold away."""
        tray = checkbox("Show the dice", "Let the dice tumble, when they are rolled slowly enough")
        return column(self._runner.settings.tie("shows_dice", tray), self.seed_row)

    def _show(self) -> None:
        runner, unit = self._runner, self._runner.unit
        for amount, control in zip(_AMOUNTS, self._adding, strict=True):
            described(
                control, control.text(), f"Make {counted(amount, unit)}{' (Space)' if amount == 1 else ''}"
            )
        word = "Cancel" if runner.progress is not None else "Pause" if runner.is_playing else "Play"
        self._play.setText(word)
        self._play.setAccessibleName(word)
        self._progress.setValue(round(_PROGRESS_STEPS * (runner.progress or 0)))
        self._speed_text.setText(_speed_text(runner.rate))
        # Neither may move the slider under the pointer.
        for steady, longest in ((self._speed_text, "100,000 a second"), (self._play, "  Cancel  __")):
            steady.setMinimumWidth(steady.fontMetrics().horizontalAdvance(longest))
        self._keep.setChecked(runner.settings.value.kept_seed is not None)
        if not self._seed.isModified() and self._seed.text() != str(runner.seed):
            self._seed.setText(str(runner.seed))

    def _make_more(self) -> None:
        if text := self._more.currentText().strip().removeprefix("+"):
            with self.notice.catching():
                amount = limits.typed_number(
                    f"The number of {plural_of(self._runner.unit)}", text, 1, limits.MAX_ROLLS
                )
                self._more.setCurrentIndex(-1)
                self._more.clearEditText()
                self._adding[0].setFocus()
                self._runner.make(amount)

    def _take_seed(self) -> None:
        if self._seed.isModified():
            self._seed.setModified(False)
            with self.notice.catching():
                seed = limits.typed_number("The seed", self._seed.text(), 0, limits.MAX_SEED)
                self._runner.settings.change(kept_seed=seed)
                self._runner.reset()
            self._show()


def _speed_text(rate: float) -> str:
    if math.isinf(rate):
        return "full speed"
    return f"1 in {1 / rate:g} seconds" if rate < 1 else f"{rate:,.0f} a second"


class SceneClock(QObject):
    moved = Signal()
    ended = Signal()

    def __init__(self, parent: QObject, longest_seconds: float) -> None:
        super().__init__(parent)
        self._longest = longest_seconds
        self._clock = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self._clock.valueChanged.connect(self.moved)
        self._clock.finished.connect(self.ended)

    @property
    def is_under_way(self) -> bool:
        return self._clock.state() == QVariantAnimation.State.Running

    @property
    def progress(self) -> float:
        return float(self._clock.currentValue()) if self.is_under_way else 1.0

    def stop(self) -> None:
        self._clock.stop()

    def play(self, seconds: float) -> None:
        """Play the scene within so many seconds. With none, it is over at once."""
        self._clock.stop()
        if seconds:
            self._clock.setDuration(round(1000 * min(self._longest, _SHARE_OF_TIME * seconds)))
            self._clock.start()
        self.moved.emit()


class TrayView(FigureView):
    least_room = (260, 100)

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench)
        self.setMinimumSize(200, 80)
        self.tray: Tray | None = None
        self.clock = SceneClock(self, _TUMBLE_SECONDS)
        self.clock.moved.connect(self._show_frame)
        self.clock.ended.connect(self._show_frame)

    def show_tray(self, tray: Tray, seconds: float = 0.0) -> None:
        self.tray = tray
        self.setAccessibleDescription(tray.in_words)
        self.clock.play(seconds)

    def rush(self, tray: Tray) -> None:
        """The dice step aside, and are not drawn again until the rolls slow down."""
        if self.tray is None or self.tray.note != _TOO_FAST or self.tray.dice != tray.dice:
            self.show_tray(replace(tray, result="", note=_TOO_FAST))

    def figure_to_export(self) -> Tray | None:
        return self.tray

    def _show_frame(self) -> None:
        if self.tray:
            self.show_figure(replace(self.tray, progress=self.clock.progress))
