"""The tab runs the methods on simulated rolls of the current die, and holds the pages for real rolls."""

import math
from dataclasses import replace
from fractions import Fraction

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QBoxLayout, QStackedWidget, QWidget

from dicelab.core import limits
from dicelab.core.die import disguised
from dicelab.core.text import approximate, plural_of
from dicelab.fairness.run_words import AWAITING_ODDS, simulated
from dicelab.figures.die.tray import Toss, Tray
from dicelab.figures.trials import Lanes, TrialShares
from dicelab.figures.unbias import (
    HOW_MANY_ACCEPTED,
    HOW_MANY_ROLLS,
    input_histogram,
    output_histogram,
)
from dicelab.gui.runner import Moment, Runner
from dicelab.gui.tabs.unbias.explaining_pages import CostPage, WhyPage
from dicelab.gui.tabs.unbias.real_rolls import AtTheTablePage, RecordedRollsPage
from dicelab.gui.tabs.unbias.subject import RACE, BiasSlider, UnbiasedDie
from dicelab.gui.widgets.basics import (
    GAP,
    STRETCH,
    WIDE,
    Notice,
    button,
    card,
    column,
    disclosure,
    drop_down,
    form,
    label,
    panel,
    row,
    scrolled,
    whole_box,
)
from dicelab.gui.widgets.chart_view import ChartView
from dicelab.gui.widgets.figure_card import FigureCard, FigureView
from dicelab.gui.widgets.ready_dice import DieMenu, loading, ready_buttons
from dicelab.gui.widgets.tab import Pages, Tab, TabPage, swap_in_present
from dicelab.gui.widgets.transport import EXAMPLE_RUN, NOT_YET_ROLLED, SceneClock, Transport, TrayView
from dicelab.gui.workbench import Workbench
from dicelab.shapes.bias import BENT_COIN, WEIGHTED_D3, WEIGHTED_D6
from dicelab.store.settings import MOST_STICKY_PERCENT
from dicelab.store.tables import Thrown
from dicelab.unbias.cost import FULL_SPEED, Speed, outlook, von_neumann_cost
from dicelab.unbias.extraction import ONE_FACE
from dicelab.unbias.methods import METHODS, QUICK, THRIFTY, VON_NEUMANN
from dicelab.unbias.race import RaceSeries
from dicelab.unbias.von_neumann import TrialSeries, rule_for

_LANE_HEIGHT = 88
_TRIAL_SECONDS = 1.7

_RULES = {
    QUICK: "One result as early as possible, for play at the table. No roll is thrown away.",
    THRIFTY: "The most results from a long run. They are shown as if the rolls ended now.",
    RACE: "Each method gets the very same rolls, and needs no knowledge of the bias.",
}
_REPEATS_BREAK_METHODS = "Rolls that depend on each other break every method."
_HARD_TO_SEE = "It does not show yet: roll more, or try the bent coin."


def _tray(series: RaceSeries) -> Tray:
    die = series.die
    if not series.tape:
        return Tray(Toss(die, die.values[-1:]), note=NOT_YET_ROLLED)
    last = series.tape[-1]
    toss = Toss(die, (last,), series.seed + series.rolls)
    run = Thrown.of(die.name, die, series.rolls, series.seed, stickiness=series.stickiness)
    return Tray(toss, die.mark_of(last), caption=series.caption, run=(run,))


class _TrialsPage(TabPage):
    question = HOW_MANY_ROLLS

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench, workbench.look_changed)
        self._charted: Moment | None = None
        self._landing: Moment | None = None
        self._is_stand_in = False
        self._clock = SceneClock(self, _TRIAL_SECONDS)
        self._clock.moved.connect(self._show_trials)
        self._clock.ended.connect(self._land)
        self._main = FigureCard("Trials", FigureView(workbench))
        self._tray = FigureCard("Tray", TrayView(workbench))
        self._input = FigureCard("In", ChartView(workbench))
        self._output = FigureCard("Out", ChartView(workbench))
        self._left = column((self._tray, 1), (self._main, 2))
        right = column((self._input, 1), (self._output, 1))
        self._lanes = FigureCard("The same rolls, three ways", FigureView(workbench))
        self._lanes.view.least_room = (600, len(METHODS) * _LANE_HEIGHT)
        self._lanes.view.least_zoom = 0.7
        self._outputs = [FigureCard(method.title, ChartView(workbench)) for method in METHODS.values()]
        self._layouts = QStackedWidget()
        self._layouts.addWidget(panel(row((self._left, 13), (right, 7), spacing=GAP)))
        outputs = panel(row(*((chart, 1) for chart in self._outputs)))
        self._layouts.addWidget(panel(column((self._lanes, 5), (outputs, 4))))
        self.arrange(self._layouts)
        swap_in_present(workbench, away=[outputs])

    def show_moment(self, moment: Moment, is_stand_in: bool) -> None:
        """A single trial is acted out, and joins the sentence and the charts once it is over."""
        series, self._is_stand_in = moment.state, is_stand_in
        seconds = moment.seconds if self.isVisible() else 0
        is_animated = bool(seconds and moment.added == 1 and isinstance(series, TrialSeries))
        if is_animated and self._charted and not self._charted.is_example:
            self._land()
            self._landing = moment
        else:
            self._landing, self._charted = None, moment
            self.refresh()
        self._clock.play(seconds if is_animated else 0)
        self._tray.setVisible(isinstance(series, RaceSeries) and self.workbench.unbias_runs.value.shows_dice)
        if isinstance(series, RaceSeries) and moment.is_rushing:
            self._tray.view.rush(_tray(series))
        elif isinstance(series, RaceSeries):
            self._tray.view.show_tray(_tray(series), seconds)

    def _land(self) -> None:
        if self._landing:
            self._charted, self._landing = self._landing, None
            self.refresh()
        self._show_trials()

    def _show_trials(self) -> None:
        if (moment := self._landing or self._charted) and isinstance(moment.state, TrialSeries):
            shows_dice = self.workbench.unbias_runs.value.shows_dice
            self._main.show_as(
                "Trials", TrialShares(moment.state, self._clock.progress, shows_dice, moment.is_rushing)
            )

    def show_now(self) -> None:
        if not self._charted:
            return
        series: TrialSeries | RaceSeries = self._charted.state
        aside = EXAMPLE_RUN if self._charted.is_example else f"{simulated(series.die)}. {series.outlook}"
        if self.workbench.is_presenting and isinstance(series, TrialSeries):
            kind = "A simulated example." if self._charted.is_example else "Simulated."
            aside = f"{rule_for(series.die)} {kind}"
        aside = AWAITING_ODDS if series.die.is_estimate else aside
        self.say(("With a coin as an example: " if self._is_stand_in else "") + series.finding, aside)
        question = HOW_MANY_ACCEPTED if isinstance(series, TrialSeries) else HOW_MANY_ROLLS
        seen = series.finding.replace("fair result", "result")
        self.ask(question, f"{seen} Simulated." if series.rolls else seen)
        rolls = replace(input_histogram(series), labels_bars=True)
        is_race = isinstance(series, RaceSeries) and len(series.lanes) > 1
        self._layouts.setCurrentIndex(is_race)
        self._main.view.least_room = (480, 280) if isinstance(series, TrialSeries) else (340, 200)
        # In Present, the tray takes the whole height.
        ways = QBoxLayout.Direction
        self._left.setDirection(ways.LeftToRight if self.workbench.hides_controls else ways.TopToBottom)
        if isinstance(series, RaceSeries) and is_race:
            heading = f"The same {plural_of(series.unit)}, three ways, newest group first"
            self._lanes.show_as(heading, Lanes(series))
            for lane, chart in enumerate(self._outputs):
                chart.view.show_figure(output_histogram(series, rolls.y.high, lane))
            return
        if isinstance(series, RaceSeries):
            self._main.show_as(f"The last {plural_of(series.unit)}", Lanes(series))
        self._input.view.show_figure(rolls)
        heading = "Out: results" if series.stickiness or self.workbench.hides_answer else "Out: fair results"
        self._output.show_as(heading, replace(output_histogram(series, rolls.y.high), labels_bars=True))


class UnbiasTab(Tab):
    series: TrialSeries | RaceSeries | None = None

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench)
        # Before anything else follows the die: whoever changes it here means to see that die.
        workbench.die_changed.connect(self._insist_if_watched)
        workbench.hiding_changed.connect(self._stay_with_run)
        rolled = self._rolled = UnbiasedDie(self, workbench)
        self._runner = Runner(self, workbench, workbench.unbias_runs)
        self._transport, self._bias = Transport(self._runner), BiasSlider(workbench)
        self._bias.moved.connect(self._bend)
        ready = loading(workbench.choose_die, BENT_COIN, WEIGHTED_D3, WEIGHTED_D6)
        self._menu = DieMenu(self, workbench, ready)
        self._trials = _TrialsPage(workbench)
        bias = row(self._menu, (self._bias, 1))
        bias.setContentsMargins(0, 0, 0, 5)
        self._trials.footer = panel(row((bias, 1), (self._transport, 2), spacing=2 * WIDE))

        self._rule, self._example_note = label(wrap=True), label(style="muted", wrap=True)
        self._use_current = button("Use the current die", "Leave the example", rolled.insist)
        self._warning = Notice()
        controls = card(
            ready_buttons(ready, 2),
            self._method_fields(),
            self._rule,
            self._example_note,
            self._use_current,
            self._warning,
            options := self._options(),
        )
        self.arrange_pages(
            "Unbias pages",
            scrolled(column(controls, STRETCH), "Controls"),
            {
                "Trials": self._trials,
                "Why it works": lambda: WhyPage(workbench, rolled),
                "What it costs": lambda: CostPage(workbench, rolled),
                "Real dice": self._real_dice,
            },
        )
        self.pages.turned.connect(lambda page: options.setVisible(page is self._trials))
        self._runner.moved.connect(self._show)
        workbench.unbias_runs.changed.connect(self._warn)
        rolled.changed.connect(self._follow)

    def _method_fields(self) -> QWidget:
        titles = {name: one.title for name, one in METHODS.items()} | {RACE: "Race all three"}
        method = drop_down("Method", "How fair results are got from the rolls", titles)
        self._to = whole_box("Results", "The range of the fair results", 1, limits.MAX_FACES, 1, "1 to ")
        self._to.setSpecialValueText("The die's own")
        self._fields = form(
            self._rolled.settings.tie("method", method), self._rolled.settings.tie("to", self._to)
        )
        return panel(self._fields)

    def _options(self) -> QWidget:
        tooltip = "A die that often just repeats itself breaks the methods"
        sticky = whole_box("Repeats its last roll", tooltip, 0, MOST_STICKY_PERCENT, 0)
        sticky.setSingleStep(10)
        sticky.setSuffix("%")
        repeating = form(self._rolled.settings.tie("sticky_percent", sticky))
        return panel(
            disclosure(
                "Options", "The tray, the seed, and a die that repeats", self._transport.options(), repeating
            )
        )

    def _real_dice(self) -> QWidget:
        workbench = self.workbench
        pages = {
            "At the table": lambda: AtTheTablePage(workbench),
            "Recorded rolls": lambda: RecordedRollsPage(workbench),
        }
        return Pages(workbench, "Real dice pages", pages)

    def _insist_if_watched(self) -> None:
        if self.isVisible():
            self._rolled.insist()

    def _stay_with_run(self) -> None:
        """Keep an example from taking the place of the die whose answer is revealed."""
        if self.series and self.series.rolls and self.workbench.is_current(self.series.die):
            self._rolled.insist()

    def _bend(self, chance: Fraction, gesture: object) -> None:
        with self._transport.notice.catching():
            self._rolled.bend(self._rolled.die, chance, gesture)

    def showEvent(self, _event: QShowEvent) -> None:
        self._follow()

    def _follow(self) -> None:
        if not self.isVisible():
            self._runner.leave()
            return
        rolled, current = self._rolled, self.workbench.die
        die, method = rolled.die, rolled.settings.value.method
        self._fields.setRowVisible(self._to, VON_NEUMANN not in rolled.methods)
        self._rule.setText(_RULES.get(method) or rule_for(die))
        self._menu.show_die(disguised(die) if self.workbench.hides_answer else die)
        self._bias.show_die(die)
        for widget in (self._example_note, self._use_current):
            widget.setVisible(rolled.is_example)
        if rolled.is_example:
            accept = von_neumann_cost(current).accept
            rate = f"only 1 trial in {approximate(1 / accept)}" if accept else "no trial at all"
            reason = ONE_FACE if current.sides == 1 else f"The current die accepts {rate}."
            reason = "" if self.workbench.hides_answer else f" {reason}"
            self._example_note.setText(f"This coin is an example.{reason}")
            self._use_current.setEnabled(current.sides > 1)
        self._runner.open(rolled.subject, rolled.example_size)

    def _warn(self) -> None:
        rolled, rate = self._rolled, self._runner.rate
        if self.workbench.hides_answer:
            self._warning.say()
        elif self.series and self.series.stickiness:
            self._warning.say(" ".join([_REPEATS_BREAK_METHODS, *(self.series.flaws or [_HARD_TO_SEE])]))
        elif rolled.is_von_neumann:
            self._warning.say(outlook(rolled.die, FULL_SPEED if math.isinf(rate) else Speed.of_trials(rate)))
        else:
            self._warning.say()

    def _show(self, moment: Moment) -> None:
        self.series = moment.state
        self._trials.show_moment(moment, self._rolled.is_example)
        self._warn()
