"""The answer as a picture: a large number for yes or no, and otherwise bars with a target."""

import hashlib
from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QDoubleSpinBox, QPlainTextEdit, QWidget

from dicelab.core.simulation import Subject, run_key
from dicelab.core.text import abridged
from dicelab.figures.drawing import BODY, CENTRE, LARGE, SMALL, font, pen, text_width, write
from dicelab.figures.odds import Bins, Frame, YesChances, distribution_chart
from dicelab.gui.jobs import Job, once
from dicelab.gui.runner import Moment, Runner
from dicelab.gui.tabs.odds.rule_list import RuleList
from dicelab.gui.widgets.basics import (
    GAP,
    STRETCH,
    TIGHT,
    WIDE,
    button,
    checkbox,
    column,
    described,
    disclosure,
    label,
    number_box,
    panel,
    row,
)
from dicelab.gui.widgets.chart_view import ChartView
from dicelab.gui.widgets.figure_card import FigureCard
from dicelab.gui.widgets.tab import TabPage
from dicelab.gui.widgets.transport import Transport
from dicelab.gui.workbench import Workbench
from dicelab.odds.anydice import NO_DICE
from dicelab.odds.program import AnyDiceProgram, Program
from dicelab.odds.simulate import ExpressionRoller, OneRoll
from dicelab.odds.worksheet.answers import Answer, Shown
from dicelab.odds.worksheet.findings import (
    WORKING,
    chance_finding,
    chance_question,
    is_front_unanswered,
    left_out,
    others_finding,
    why_nothing,
)
from dicelab.odds.worksheet.shares import ResultKind, Shares, View

_TILE, _MOST_DICE, _LONGEST_WORD = 30, 60, 24
_TURNS_IN_VIEW = 6
_HINT = "See the dice of one roll, and what they come to."

_EXAMPLE_ROLLS, _EXAMPLE_BATCHES = 2000, 10


class OddsView(ChartView):
    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench, is_pickable=True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Chart of the odds")

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_dragging = event.buttons() & Qt.MouseButton.LeftButton
        if is_dragging and (bar := self._thing_at(event.position().toPoint())):
            self.picked.emit(bar[0])
        super().mouseMoveEvent(event)


class _Dice(QWidget):
    def __init__(self, workbench: Workbench) -> None:
        super().__init__()
        self._workbench, self._words = workbench, _HINT
        self.roll: OneRoll | None = None
        self.setAccessibleName("One roll")
        workbench.look_changed.connect(self._fit)
        self._fit()

    def _fit(self) -> None:
        self.setFixedHeight(round((_TILE + 2) * self._workbench.control_scale))
        self.update()

    def show_roll(self, roll: OneRoll | None, words: str = _HINT) -> None:
        self.roll, self._words = roll, roll.in_words(_MOST_DICE) if roll else words
        described(self, "One roll", self._words).setAccessibleDescription(self._words)
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        palette, scale = self._workbench.palette, self._workbench.control_scale
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(scale, scale)
            box = QRectF(0, 1, self.width() / scale, _TILE)
            if self.roll is None:
                write(painter, box, self._words, palette.muted)
                return
            result, large = f"→ {abridged(self.roll.result, _LONGEST_WORD)}", font(LARGE + 4, True)
            room = box.adjusted(0, 0, -text_width(result, large) - 2 * WIDE, 0)
            box.setLeft(self._paint_dice(painter, room, self.roll))
            write(painter, box, result, palette.accent, large)

    def _paint_dice(self, painter: QPainter, box: QRectF, roll: OneRoll) -> float:
        """Paint as many as fit, and return where they end."""
        palette, left = self._workbench.palette, box.left()
        for dice in roll.dice:
            title = abridged(dice.title, _LONGEST_WORD)
            for face, is_kept in zip(dice.faces, dice.kept, strict=True):
                before = text_width(title, font(SMALL)) + GAP if title else 0
                face = abridged(face, _LONGEST_WORD)
                width = max(text_width(face, font(BODY + 2, True)) + GAP, _TILE)
                tile = QRectF(left + before + 1, box.top(), width, _TILE)
                if tile.right() > box.right():
                    write(painter, QRectF(left, box.top(), 2 * WIDE, _TILE), "…", palette.muted, font(LARGE))
                    return left + 2 * WIDE
                write(painter, QRectF(left, box.top(), before, _TILE), title, palette.muted)
                self._paint_die(painter, tile, face, is_kept)
                left, title = tile.right() + TIGHT, ""
            left += GAP
        return left

    def _paint_die(self, painter: QPainter, tile: QRectF, face: str, is_kept: bool) -> None:
        palette = self._workbench.palette
        painter.setPen(pen(palette.accent if is_kept else palette.faint, 1.5 if is_kept else 1))
        painter.setBrush(QColor(palette.accent_wash if is_kept else palette.surface))
        painter.drawRoundedRect(tile, 6, 6)
        if not is_kept:
            inner = tile.adjusted(TIGHT, TIGHT, -TIGHT, -TIGHT)
            painter.drawLine(inner.bottomLeft(), inner.topRight())
        write(
            painter, tile, face, palette.text if is_kept else palette.muted, font(BODY + 2, is_kept), CENTRE
        )


class RollOnce(QWidget):
    def __init__(self, workbench: Workbench) -> None:
        super().__init__()
        self._program: Program | None = None
        self._why_not = ""
        self._dice, self._job = _Dice(workbench), Job(self)
        self._turns = described(QPlainTextEdit(), "Turns of the game", "")
        self._turns.setReadOnly(True)
        self._turns.setTabChangesFocus(True)
        self._turns.hide()
        self._job.progressed.connect(self._show)
        self._job.refused.connect(partial(self._show, None))
        self._button = button("Roll once", "Roll the expression in front", self._roll, "primary")
        self._button.setEnabled(False)
        # The turns open above the button, so that it stays under the mouse.
        rolling = row(self._button, (self._dice, 1), spacing=WIDE)
        self.setLayout(column(panel(column(self._turns, rolling, spacing=TIGHT, margin=GAP), "card")))

    def _show(self, roll: OneRoll | None, words: str = _HINT) -> None:
        self._dice.show_roll(roll, words)
        turns = roll.turns if roll else ()
        self._turns.setPlainText("\n".join(turns))
        self._turns.setFixedHeight(_TURNS_IN_VIEW * self._turns.fontMetrics().lineSpacing() + GAP)
        self._turns.setVisible(bool(turns))

    def follow(self, program: Program | None, why_not: str = "") -> None:
        if (program, why_not) != (self._program, self._why_not):
            self._program, self._why_not = program, why_not
            self._job.cancel()
            self._show(None, why_not or _HINT)
            self._button.setEnabled(program is not None)

    def _roll(self) -> None:
        if self._program:
            self._job.start(once(self._program.roll))


class _SimulatedRolls:
    """A simulation that is set up only at the first roll, when a job has it."""

    def __init__(self, program: Program, batch: int, seed: int) -> None:
        self._program, self.batch, self._seed = program, batch, seed
        self._roller: ExpressionRoller | None = None
        self._shares: Shares | None = None

    def advance(self, steps: int, /) -> None:
        if steps:
            self._roller = self._roller or self._program.roller(self._seed)
            self._roller.advance(steps)
            self._shares = None

    def snapshot(self) -> Shares | None:
        if self._roller and not self._shares:
            self._shares = Shares.of(self._roller.snapshot())
        return self._shares


def _key(program: Program) -> str:
    die = program.die
    rolled = run_key(die, *map(die.mark_of, die.values)) if die else ""
    parts = (program.text, program.dialect, program.values, rolled)
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


class SimulatedLayer(QWidget):
    """Its controls are shown while it has an expression to roll."""

    rolled = Signal()

    def __init__(self, workbench: Workbench) -> None:
        super().__init__()
        self.shares: Shares | None = None
        self._program: Program | None = None
        self._runner = Runner(self, workbench, workbench.odds_runs, batches_at_once=0)
        self._runner.moved.connect(self._take)
        self._transport = Transport(self._runner)
        seed = disclosure("Options", "The seed", self._transport.seed_row)
        self._controls = panel(row((self._transport, 1), seed, spacing=WIDE))
        self.setLayout(column(self._controls))
        self._controls.hide()

    def follow(self, answer: Answer | None) -> None:
        program = answer.program if answer else None
        if program == self._program:
            return
        self._program, self.shares = program, None
        self._controls.setVisible(answer is not None)
        self._transport.notice.say()
        if answer is None:
            self._runner.pause()
            return
        # What is too large for exact odds comes with rolls of its own.
        is_exact = answer.shares and answer.shares.is_exact
        example = min(_EXAMPLE_ROLLS, _EXAMPLE_BATCHES * answer.batch) if is_exact else 0
        subject = Subject(
            _key(answer.program),
            lambda seed: _SimulatedRolls(answer.program, answer.batch, seed),
            answer.program.die,
        )
        self._runner.open(subject, example)

    def _take(self, moment: Moment) -> None:
        if self._program:
            self.shares = moment.state
            self.rolled.emit()


def _first_target(lead: Shares) -> int:
    """The lowest result that is reached no more than half of the time, or else the highest.

    Where a bar stands for several results, it is moved to the nearest edge of one.
    """
    below = lead.chances.cumsum()
    middle = lead.values[min(int(np.searchsorted(below, 0.5 - 1e-9)) + 1, len(below) - 1)]
    starts = Bins.of([lead]).starts
    return int(max(starts[abs(starts - middle).argmin()], lead.values[0]))


class ChancesPage(TabPage):
    """`series` are the odds that are drawn, the one with the bars first."""

    question: str | None = "What are the chances?"

    def __init__(self, rules: RuleList) -> None:
        super().__init__(rules.workbench, rules.changed)
        self._rules, self._settings = rules, rules.settings
        self._shown: list[Shown] = []
        self.series: list[Shares] = []
        self.rolled: Shares | None = None
        self.target: int | None = None
        self._aimed_for: Program | None = None
        self._bins = Bins.of([])
        # These were shown while the answer was hidden. Their axes and their target stay when it is revealed.
        self._predicted: set[Program] = set()
        # A QSpinBox ends at two thousand million.
        self._target_box = number_box(QDoubleSpinBox(decimals=0), "Target", "Or drag it in the chart")
        self._target_box.valueChanged.connect(lambda value: self._set_target(round(value)))
        self._target_box.setMinimumWidth(90)
        self._direction = label()
        shows_target = checkbox("Target", "Give the chance of reaching a result")
        shows_target.setAccessibleName("Show the target")
        self._aiming = panel(
            row(self._settings.tie("shows_target", shows_target), self._target_box, self._direction)
        )
        self._simulate = checkbox("Simulate", "Roll it many times, and lay the rolls over the exact odds")
        self._simulate.clicked.connect(lambda is_on: self._settings.change(is_simulated=is_on))
        view = OddsView(self.workbench)
        view.picked.connect(self._aim_at)
        view.stepped.connect(self._step)
        self._card = FigureCard("Chances", view, below=(row(self._aiming, STRETCH, self._simulate),))
        tooltips = {one.value: f"Show the chance of {one.value.lower()} each result" for one in View}
        self._views = self._card.add_choice(tooltips, self._take_view)
        self._roll_once = RollOnce(self.workbench)
        self.footer = self._layer = SimulatedLayer(self.workbench)
        self._layer.rolled.connect(self._draw)
        self.arrange((self._card, 1), self._roll_once)
        self.say(WORKING)

    @property
    def _view(self) -> View:
        is_yes_or_no = self.series and self.series[0].is_zero_or_one
        return View.EXACTLY if is_yes_or_no else View(self._settings.value.view)

    def _take_view(self) -> None:
        self._settings.change(view=list(View)[self._views.checkedId()].value)

    def _set_target(self, target: int) -> None:
        self._aimed_for = self._shown[0].answer.program if self._shown else None
        self._settings.change(target=target, shows_target=True)
        # The same number may have been passed over until now.
        if self.target != target:
            self._draw()

    def _aim_at(self, bar: int) -> None:
        starts = self._bins.starts
        if self._aiming.isVisible():
            self._set_target(int(starts[min(max(bar, 0), len(starts) - 1)]))

    def _step(self, bars: int) -> None:
        if self.target is not None:
            bar = np.searchsorted(self._bins.starts, self.target, "right" if bars > 0 else "left")
            self._aim_at(int(bar) - (bars < 0))

    def show_now(self) -> None:
        if not self._rules.sheet.is_answered:
            if self._rules.sheet.is_read:
                self.say(WORKING, self.aside and " ")
            return
        self._shown = [one for one in self._rules.sheet.shown if one.answer.shares]
        lead = self._rules.sheet.shown[0].answer if self._shown else None
        can_roll = lead is not None and lead.batch > 0
        is_forced = bool(lead and lead.shares and not lead.shares.is_exact)
        self._simulate.setChecked(can_roll and (is_forced or self._settings.value.is_simulated))
        self._simulate.setEnabled(can_roll and not is_forced)
        why_not = NO_DICE if lead and isinstance(lead.program, AnyDiceProgram) else ""
        self._roll_once.follow(lead.program if lead and can_roll else None, why_not)
        self._layer.follow(lead if self._simulate.isChecked() else None)
        self._draw()

    def _draw(self) -> None:
        if not self._rules.sheet.is_answered:
            return
        every = [one.named(shares) for one in self._shown if (shares := one.answer.shares)]
        self.rolled = self._shown[0].named(self._layer.shares) if every and self._layer.shares else None
        if self.rolled and not every[0].is_exact:
            every[0], self.rolled = self.rolled, None
        kind = every[0].kind if every else None
        self.series = [one for one in every if one.kind is kind]
        programs = {one.answer.program for one in self._shown}
        if self.workbench.hides_answer:
            self._predicted = programs
        is_predicted = bool(programs) and programs == self._predicted
        can_aim = kind is ResultKind.NUMBERS and not every[0].is_zero_or_one
        self._show_target(self.series if can_aim else [], is_predicted)
        is_unanswered = is_front_unanswered(self._rules.sheet.shown)
        if kind is ResultKind.YES_OR_NO:
            # A bare number would be taken for that of the expression in front, or of the current die.
            is_named = is_unanswered or bool(self._shown[0].answer.fair_die)
            self._card.view.show_figure(YesChances.of(self.series, self.rolled, is_named))
        else:
            shown = self.series, self.rolled, self._view
            frame = Frame.to_predict(*shown) if is_predicted else Frame(Bins.of(self.series, self.rolled))
            self._bins = frame.bins
            self._card.view.show_figure(distribution_chart(*shown, self.target, frame))
        if not every:
            self.ask(None)
            self.say(why_nothing(self._rules.sheet.shown))
            return
        first = chance_finding(self.series[0], self._view, self.target)
        others = [] if kind is ResultKind.YES_OR_NO else self.series[1:]
        rest = [others_finding(others, self._view, self.target)] if others else []
        if is_unanswered:
            first, rest = why_nothing(self._rules.sheet.shown), [first, *rest]
        first = self._rules.sheet.caveat + first
        question = chance_question(self.series, self._view, self.target)
        self.ask(why_nothing(self._rules.sheet.shown) if is_unanswered else question)
        self.say(first, " ".join([*rest, *left_out([one for one in every if one.kind is not kind])]))

    def _show_target(self, series: Sequence[Shares], is_predicted: bool) -> None:
        settings, box = self._settings.value, self._target_box
        self._aiming.setVisible(bool(series))
        for view, choice in zip(View, self._views.buttons(), strict=True):
            choice.setVisible(bool(series))
            choice.setChecked(view is self._view)
        self.target = None
        for part in (box, self._direction):
            part.setVisible(settings.shows_target)
        if not (series and settings.shows_target):
            return
        low, high = min(int(one.values[0]) for one in series), max(int(one.values[-1]) for one in series)
        # A target that was meant for another expression is kept only if this one can reach it.
        lead, is_its_own = series[0], self._aimed_for == self._shown[0].answer.program
        least, most = (low, high) if is_its_own else lead.values[[0, -1]]
        program, first = self._shown[0].answer.program, min(series, key=lambda one: one.place)
        # The usual target would tell which way the die leans.
        midway = (int(least) + int(most)) // 2 + 1 if is_predicted and program.die else None
        targets = settings.target, midway, _first_target(first), _first_target(lead)
        self.target = next(one for one in targets if one is not None and least <= one <= most)
        self._direction.setText("or less" if self._view is View.AT_MOST else "or more")
        # Only on a change, because a running simulation would wipe out what is being typed.
        if (box.minimum(), box.maximum(), box.value()) != (low, high, self.target):
            with QSignalBlocker(box):
                box.setRange(low, high)
                box.setValue(self.target)
