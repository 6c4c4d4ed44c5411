"""The page predicts the odds of a real die from the distances across its faces."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QGridLayout, QLineEdit, QProgressBar, QWidget

from dicelab.core.die import Die, size_name
from dicelab.core.errors import DiceError
from dicelab.core.text import counted
from dicelab.figures.page import SQUARE_PAGE
from dicelab.figures.throws import HOW_IT_LANDS, measured_chart
from dicelab.gui.jobs import Job
from dicelab.gui.tabs.throw.setup import SurfaceChooser
from dicelab.gui.tabs.throw.throws_page import throwing_once_loaded
from dicelab.gui.widgets.basics import (
    GAP,
    STRETCH,
    TIGHT,
    Notice,
    button,
    card,
    clear,
    described,
    follow_layout_with_tab_key,
    label,
    row,
)
from dicelab.gui.widgets.chart_view import ChartView
from dicelab.gui.widgets.die_view import DieView
from dicelab.gui.widgets.figure_card import FigureCard
from dicelab.gui.widgets.ready_dice import ready_buttons
from dicelab.gui.widgets.tab import TabPage
from dicelab.gui.workbench import Workbench
from dicelab.physics.design.calipers import (
    UNSEEN,
    FarReadingError,
    MeasuredOdds,
    measured_die,
    pair_names,
)
from dicelab.physics.rigid import die_body
from dicelab.physics.throwing import ThrowSeries
from dicelab.shapes.dice import shape_of, standard_die
from dicelab.shapes.loading import face_pairs, own_spans

_BOXES_ACROSS = 2

_PROGRESS_STEPS = 1000
_USUAL_DICE = ("d6", "d8", "d10", "d12", "d20")
# The error is shared among the faces, since the same one does more to a die that has many.
_EXAMPLE_ERROR, _EXAMPLE_THROWS = 0.2, 10_000
_WHAT_NEXT = (
    "This is now the current die. To check it, log its rolls as a new die in Test, and on Faces tick "
    "“Against the prediction”."
)
_HOW_TO_ENTER = "Measure your own across each pair of opposite faces, and press Enter after each reading."


def _readings_in(text: str) -> list[str]:
    """Split a text into readings.

    A comma is a decimal point in “15,98” and “15,98 16,02”, but not in “16,16,17”.
    """
    parts = re.split(r"[\s;]+|,\s+", text.lower().replace("mm", "").strip())
    lists = (part.split(",") if "." in part or part.count(",") > 1 else [part] for part in parts)
    return [reading for listed in lists for reading in listed]


class _Readings(QWidget):
    """There is a box for each pair of opposite faces.

    Enter goes on to the next box, as calipers with a cable press it. A pasted list fills several.
    """

    typed = Signal()
    entered = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._names: Sequence[str] = ()
        self._boxes: list[QLineEdit] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(GAP)
        self._grid.setVerticalSpacing(TIGHT)

    @property
    def texts(self) -> tuple[str, ...]:
        """Return the readings as they were typed. A comma in one reading is a decimal point."""
        return tuple(box.text().lower().replace("mm", "").replace(",", ".").strip() for box in self._boxes)

    def show_readings(self, names: Sequence[str], texts: Sequence[str], example: Sequence[str]) -> None:
        if names != self._names:
            self._names, self._boxes = names, []
            clear(self._grid)
            for index, name in enumerate(names):
                self._add_box(index, name)
        for index, (box, shown, text) in enumerate(zip(self._boxes, self.texts, texts, strict=True)):
            box.setPlaceholderText(example[index] if example else "mm")
            if shown != text and not box.isModified():
                box.setText(text)

    def focus_on(self, index: int) -> None:
        self._boxes[index].setFocus()

    def _add_box(self, index: int, name: str) -> None:
        box = described(QLineEdit(), f"Across {name}", "In mm, from middle to middle")
        box.editingFinished.connect(partial(self._finish, index))
        box.returnPressed.connect(box.focusNextChild)
        box.installEventFilter(self)
        line, place = divmod(index, _BOXES_ACROSS)
        self._grid.addWidget(label(name), line, 2 * place, Qt.AlignmentFlag.AlignRight)
        self._grid.addWidget(box, line, 2 * place + 1)
        self._boxes.append(box)

    def _finish(self, index: int) -> None:
        # A box that is being cleared away finishes its editing too.
        if index < len(self._boxes) and self._boxes[index].isModified():
            text = self._boxes[index].text()
            self._boxes[index].setModified(False)
            # A list that is too long stays in its box and is refused, since its end would be lost unseen.
            if 1 < len(several := _readings_in(text)) <= len(self._boxes) - index:
                for box, reading in zip(self._boxes[index:], several, strict=False):
                    box.setText(reading)
            self.typed.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusIn and isinstance(watched, QLineEdit) and watched in self._boxes:
            self.entered.emit(self._boxes.index(watched))
        return False


def _example(die: Die) -> tuple[str, ...]:
    """Return the readings of a die that left its mould a little out of true."""
    spans = np.array(own_spans(die))
    errors = np.random.default_rng(1).permutation(np.linspace(-1, 1, len(spans)))
    return tuple(f"{span:.2f}" for span in spans * (1 + _EXAMPLE_ERROR / len(die.labels) * errors))


class CalipersPage(TabPage):
    """The page shows an example until a reading is typed."""

    question: str | None = HOW_IT_LANDS

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench, workbench.die_edited, workbench.throw.changed)
        self._settings, self._notice = workbench.throw, Notice()
        self._subject: object = None
        self._series: ThrowSeries | None = None
        self._measured: Die | None = None
        self._die, self._refusal = workbench.die, ""
        self._confirmed: tuple[str, ...] = ()
        self._readings, self._answers = _Readings(), row()
        self._readings.typed.connect(lambda: self._keep(self._readings.texts))
        self._readings.entered.connect(self._point_at)
        dice = {name: partial(workbench.choose_shape, name) for name in _USUAL_DICE}
        self._next = label(_WHAT_NEXT, "muted", wrap=True)
        self._apply = button("Apply", "Give the current die this shape and these odds", self._use, "primary")
        self._progress = described(QProgressBar(maximum=_PROGRESS_STEPS, textVisible=False), "Progress", "")
        self.set_controls(
            card(
                label("Your die", "heading"),
                ready_buttons(dice, len(dice)),
                self._readings,
                self._notice,
                self._answers,
            ),
            card(SurfaceChooser(self._settings), self._apply, self._next, self._progress),
            STRETCH,
            are_presented=True,
        )
        self._view = DieView(workbench)
        self._chart = FigureCard("The odds", ChartView(workbench))
        die = FigureCard("The die", self._view, page=SQUARE_PAGE)
        self.arrange((row((die, 2), (self._chart, 3)), 1), card(label(UNSEEN, wrap=True)))
        self._job = Job(self)
        self._job.progressed.connect(self._take)
        self._job.ended.connect(self.refresh)

    @property
    def _owner(self) -> str:
        return f"{self._die.shape} {[label.value for label in self._die.labels]}"

    @property
    def _texts(self) -> tuple[str, ...]:
        """Return the readings that were typed for this die. One that was measured before brings its own."""
        settings, die = self._settings.value, self._die
        pairs = len(face_pairs(die))
        if settings.spans_of == self._owner and len(settings.spans) == pairs:
            return settings.spans
        is_measured = shape_of(die).kind.is_measured
        return tuple(f"{span:g}" for span in own_spans(die)) if is_measured else ("",) * pairs

    def _keep(self, texts: tuple[str, ...]) -> None:
        """Keep the readings, as a step for Undo."""

        def show(state: tuple[tuple[str, ...], str]) -> None:
            self._settings.change(spans=state[0], spans_of=state[1])

        settings = self._settings.value
        self.workbench.step("reading", show, (settings.spans, settings.spans_of), (texts, self._owner))

    def _point_at(self, pair: int) -> None:
        self._view.present(face_pairs(self._view.picture.die)[pair][0])

    def _choose_die(self) -> None:
        """Take the current die, or a usual one if calipers cannot measure that."""
        self._die, self._refusal = self.workbench.seen_die, ""
        try:
            face_pairs(self._die)
        except DiceError as error:
            name = f"d{self._die.sides}"
            self._die, self._refusal = standard_die(name if name in _USUAL_DICE else "d6"), str(error)

    def show_now(self) -> None:
        self._choose_die()
        die, texts = self._die, self._texts
        example = () if any(texts) else _example(die)
        self._readings.show_readings(pair_names(die), texts, example)
        clear(self._answers)
        measured = doubt = None
        with self._notice.catching():
            try:
                if example:
                    measured = measured_die(die.made_fair(), example).named(
                        f"Example {size_name(die.values)}"
                    )
                elif all(texts):
                    measured = measured_die(die, texts, anyway=texts == self._confirmed)
            except FarReadingError as error:
                doubt = error
        if (measured or die) != self._view.picture.die:
            self._view.show_die(measured or die)
        self._predict(measured)
        self.ask(HOW_IT_LANDS if measured else None, "Make your prediction from the readings.")
        if doubt:
            self._ask_about(doubt, texts)
        elif measured is None:
            self._ask_for(texts.count(""))
        if self.controls:
            follow_layout_with_tab_key(self.controls)
        self._show()

    def _ask_about(self, doubt: FarReadingError, texts: tuple[str, ...]) -> None:
        self.say("Is a reading mistyped?" if not doubt.pairs[1:] else "Are some readings mistyped?")
        self._notice.say(doubt.question)
        mended = list(texts)
        for pair in doubt.pairs:
            mended[pair] = f"{doubt.mended[pair]:g}" if doubt.mended else ""
        first = doubt.pairs[0]
        if doubt.pairs[1:]:
            mend, keep = "Mend them" if doubt.mended else "Measure again", "They are right"
        else:
            mend, keep = (
                f"Use {mended[first]}" if doubt.mended else "Measure again",
                f"{texts[first]} is right",
            )

        def take(readings: tuple[str, ...]) -> None:
            self._readings.focus_on(first)
            if readings == texts:
                self._confirmed = texts
                self.refresh()
            else:
                self._keep(readings)

        self._answers.addWidget(button(mend, "It was a slip", partial(take, tuple(mended))))
        self._answers.addWidget(button(keep, "The die really has this shape", partial(take, texts)))

    def _ask_for(self, missing: int) -> None:
        finding = f"{counted(missing, 'reading')} to go." if missing else "These readings make no die."
        self.say(finding, _HOW_TO_ENTER)

    @property
    def _throws(self) -> int:
        throws = self._settings.value.throws
        return throws if any(self._texts) else min(throws, _EXAMPLE_THROWS)

    def _predict(self, measured: Die | None) -> None:
        settings = self._settings.value
        solid = measured and (measured.shape, measured.labels, measured.load)
        how = self._throws, settings.surface, settings.seed
        if self._subject != (solid, how):
            self._subject, self._series = (solid, how), None
            self._job.cancel()
            if measured:
                self._job.start(throwing_once_loaded(die_body(measured), *how))
        self._measured = measured

    def _take(self, series: ThrowSeries) -> None:
        self._series = series
        if self.isVisible():
            self._show()

    @property
    def _result(self) -> Die | None:
        """Return the predicted die, with the name and the making that the die has now."""
        if self._job.is_running or not (self._measured and self._series and any(self._series.counts)):
            return None
        return replace(self._series.predicted_die, name=self._measured.name, making=self._measured.making)

    def _no_throws(self) -> ThrowSeries:
        body, settings = die_body(self._die.made_fair()), self._settings.value
        return ThrowSeries(body, settings.surface, settings.seed, (0,) * len(body.places))

    def _show(self) -> None:
        series, result, is_example = self._series, self._result, not any(self._texts)
        is_new = result not in (None, self.workbench.die)
        self._apply.setEnabled(is_new and not (is_example or self.workbench.hides_answer))
        self._next.setVisible(result == self.workbench.die)
        self._progress.setVisible(self._job.is_running)
        self._progress.setValue(_PROGRESS_STEPS * series.n // self._throws if series else 0)
        self._chart.view.show_figure(measured_chart(series or self._no_throws()))
        odds = MeasuredOdds(series) if series and result else None
        finding = odds.finding if odds else "Throwing a die with these readings…"
        if is_example and self._measured:
            self.say(
                f"An example: a made-up {size_name(self._die.values)}. {finding}",
                self._refusal or _HOW_TO_ENTER,
            )
        elif self._measured:
            self.say(finding, odds.in_play if odds else "The bars settle as the simulated throws add up.")

    def _use(self) -> None:
        if (result := self._result) and self._refusal:
            self.workbench.choose_die(result)
        elif result:
            self.workbench.edit_die(self.workbench.die, result, "measurement")
