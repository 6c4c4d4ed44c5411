"""The tab biases the current die, and rolls it alone or beside a second one."""

from dataclasses import replace

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QBoxLayout

from dicelab.core import limits
from dicelab.core.comparison import has_mean, values_to_follow
from dicelab.core.die import disguised
from dicelab.core.errors import DiceError
from dicelab.core.rolling import Roller, RollSeries, Sums, unit_of
from dicelab.core.simulation import Subject
from dicelab.core.statistics import p_equation
from dicelab.core.text import approximate, counted
from dicelab.fairness.run_words import (
    describe_comparison,
    describe_evidence,
    describe_gap,
    describe_run,
)
from dicelab.figures.comparison import BARS, comparison_caption
from dicelab.figures.die.picture import DiePicture
from dicelab.figures.die.tray import Toss, Tray
from dicelab.figures.page import SQUARE_PAGE
from dicelab.figures.questions import IS_IT_FAIR, is_it_fair
from dicelab.figures.rolls import convergence, histogram
from dicelab.gui.runner import Moment, Runner
from dicelab.gui.tabs.roller.groups_page import GroupsPage
from dicelab.gui.tabs.roller.outcomes_page import OutcomesPage
from dicelab.gui.tabs.roller.subject import MYSTERY_RULES, MysteryBar, RolledDie
from dicelab.gui.tabs.roller.versus import CompareBar
from dicelab.gui.tabs.roller.weights import Bias
from dicelab.gui.widgets.answers import Covered
from dicelab.gui.widgets.basics import (
    GAP,
    STRETCH,
    WIDE,
    Notice,
    button,
    card,
    column,
    described,
    disclosure,
    label,
    panel,
    row,
    scrolled,
    whole_box,
)
from dicelab.gui.widgets.chart_view import ChartView
from dicelab.gui.widgets.figure_card import FigureCard, FigureView
from dicelab.gui.widgets.keypad import LatestRolls
from dicelab.gui.widgets.ready_dice import DieMenu, loading, ready_buttons
from dicelab.gui.widgets.tab import Tab, TabPage
from dicelab.gui.widgets.transport import EXAMPLE_RUN, NOT_YET_ROLLED, Transport, TrayView
from dicelab.gui.workbench import Workbench
from dicelab.shapes.bias import BENT_COIN, FAIR_COIN, FAIR_D6, SHAVED_D20, WEIGHTED_D6
from dicelab.shapes.colours import PRESETS
from dicelab.shapes.dice import compared_names
from dicelab.store.tables import thrown_in

_EXAMPLE_ROLLS_A_SIDE = 50
_MYSTERY_DIE = "Mystery die"
_ON_BUTTONS = (FAIR_D6, WEIGHTED_D6, BENT_COIN, _MYSTERY_DIE)
_NOT_THE_MYSTERY_DIE = "This is not the mystery die, which waits in the Roller"
_ABOUT_THE_TEST = (
    "Pearson's test of the single dice. p is how often a fair die gives a χ² so large. It holds for one "
    "look: watch long enough, and a fair die too dips below 0.05"
)


def _tray(series: RollSeries, colour: str = "") -> Tray:
    die, colours = series.die, PRESETS.get(colour)
    if series.versus:
        named = zip(series.each, compared_names(series), BARS, ("Blue", "Green"), strict=True)
        first, second = (replace(_tray(one, hue), name=name, key=key) for one, name, key, hue in named)
        return replace(first, beside=(second,), caption=comparison_caption(series))
    if not series.n:
        return Tray(Toss(die, die.values[-1:] * series.dice, colours=colours), note=NOT_YET_ROLLED)
    throw = series.latest[-1]
    result = series.marks[series.values.index(sum(throw))]
    return Tray(Toss(die, throw, series.seed + series.n, colours), result, caption=series.caption)


class _RollsPage(TabPage):
    question = IS_IT_FAIR

    def __init__(self, workbench: Workbench, rolled: RolledDie) -> None:
        super().__init__(workbench, workbench.look_changed)
        self._rolled, settings = rolled, rolled.settings
        self._charted: Moment | None = None
        self._landing: Moment | None = None
        self._latest = LatestRolls(workbench)
        self._tray = FigureCard("Tray", TrayView(workbench), below=(self._latest,))
        self._tray.view.clock.ended.connect(self._land)
        self._inside = FigureCard("Inside", FigureView(workbench), page=SQUARE_PAGE)
        self._inside.hide()
        self._histogram = FigureCard("Histogram", ChartView(workbench, is_pickable=True))
        shares = button("Shares", "Show each value's share in place of its count", lambda: None, "quiet")
        shares.setCheckable(True)
        self._histogram.header.insertWidget(1, settings.tie("shows_shares", shares))
        self._long_run = FigureCard("Long run", ChartView(workbench))
        self._followed = self._long_run.add_choice(
            {"Share": "Follow one value: click its bar to choose it", "Mean": "Follow the mean"},
            lambda: settings.change(follows_mean=self._followed.checkedId() == 1),
        )
        self._histogram.view.picked.connect(self._pick)
        self._histogram.view.stepped.connect(
            lambda step: self._pick(round(self._histogram.view.marked or 0) + step)
        )
        for chart in (self._histogram, self._long_run):
            chart.view.hidden_changed.connect(lambda hidden: settings.change(hidden=hidden))
        self._top = row((self._inside, 1), (self._tray, 1))
        self._left = column((self._top, 3), (self._long_run, 4))
        self._across = row((self._left, 9), (self._histogram, 11), spacing=GAP)
        self.arrange(self._across)
        self._switches = [
            button(text, f"Show the {text.lower()} beside the dice", self._switch_chart, "quiet")
            for text in ("Long run", "Histogram")
        ]
        for chart, switch in zip((self._histogram, self._long_run), self._switches, strict=True):
            switch.setAccessibleName(f"Show the {switch.text().lower()}")
            chart.header.insertWidget(1, switch)

    def _switch_chart(self) -> None:
        settings = self._rolled.settings
        settings.change(presents_long_run=not settings.value.presents_long_run)
        self._switches[settings.value.presents_long_run].setFocus()

    def _present(self, shows_inside: bool) -> None:
        """In Present, the tray takes the whole height, beside one chart."""
        is_tall = self.workbench.hides_controls and self.workbench.roller_runs.value.shows_dice
        chosen = self._long_run if self._rolled.settings.value.presents_long_run else self._histogram
        for chart, switch in zip((self._histogram, self._long_run), self._switches, strict=True):
            is_enlarged = not self.isAncestorOf(chart)
            chart.setVisible(chart is chosen or is_enlarged or not is_tall)
            switch.setVisible(is_tall and not is_enlarged)
        self._left.setDirection(
            QBoxLayout.Direction.LeftToRight if is_tall else QBoxLayout.Direction.TopToBottom
        )
        if is_tall:
            tray = 3 + 2 * shows_inside + bool(self._rolled.versus)
            self._left.setStretch(0, tray)
            self._across.setStretch(0, 2 * tray)
        self._left.setStretch(1, 6 if is_tall else 4)

    def _show_inside(self) -> None:
        """A loaded die is shown beside the tray, and the histogram gives up some room for it."""
        die = self._rolled.die
        is_shown = (die.load is not None and not self._rolled.is_secret) or self._inside.view.is_enlarged
        if is_shown:
            self._inside.view.show_figure(DiePicture(die, see_through=True))
        self._inside.setVisible(is_shown)
        self._top.setStretch(0, 2)
        self._top.setStretch(1, 3 if self._rolled.versus else 2)
        self._left.setStretch(0, 4 if is_shown else 3)
        self._across.setStretch(0, 13 if is_shown else 9)
        self._present(is_shown)

    def _pick(self, position: int) -> None:
        if self._charted and 0 <= position < len(values := values_to_follow(self._charted.state)[0]):
            self._rolled.follow(values[position])

    def _disguised(self, series: RollSeries) -> RollSeries:
        return series.kept_secret() if self._rolled.is_secret else series

    def show_moment(self, moment: Moment) -> None:
        """A single roll joins the charts when its dice have landed, or when the next is thrown."""
        tray, shows_dice = self._tray.view, self.workbench.roller_runs.value.shows_dice
        self._tray.setVisible(shows_dice)
        seconds = moment.seconds if self.isVisible() else 0
        if seconds and moment.added == 1 and self._charted and not self._charted.is_example:
            self._land()
            self._landing = moment
        else:
            self._landing, self._charted = None, moment
            self.refresh()
        # Only the true weights make the same rolls again.
        shown = replace(_tray(self._disguised(moment.state)), run=thrown_in(moment.state))
        if moment.is_rushing:
            tray.rush(shown)
        else:
            tray.show_tray(shown, seconds)

    def _land(self) -> None:
        if self._landing:
            self._charted, self._landing = self._landing, None
            self.refresh()

    def show_now(self) -> None:
        self._show_inside()
        if not self._charted:
            return
        series, settings = self._disguised(self._charted.state), self._rolled.settings.value
        value = self._rolled.followed(series)
        if series.versus:
            names = compared_names(series)
            sentence, aside = describe_comparison(series, names, value), describe_gap(series, names, value)
            question = f"How do {names[0]} and {names[1]} differ?"
        else:
            sentence, aside, question = (
                describe_run(series, value),
                describe_evidence(series),
                is_it_fair(series.die),
            )
        self.say(*self._rolled.headed(sentence, EXAMPLE_RUN if self._charted.is_example else aside))
        self.ask(question, f"{sentence} Simulated." if series.n else sentence)
        self._latest.setVisible(series.versus is None)
        marks = dict(zip(series.values, series.marks, strict=True))
        self._latest.show_texts([marks[sum(throw)] for throw in reversed(series.latest)])
        self._followed.button(int(value is None)).setChecked(True)
        self._followed.button(1).setEnabled(has_mean(series))
        for chart in (self._histogram, self._long_run):
            chart.view.hidden = frozenset(settings.hidden)
        values = values_to_follow(series)[0]
        self._histogram.view.marked = None if value is None or not series.n else values.index(value)
        self._histogram.view.show_figure(replace(histogram(series, settings.shows_shares), labels_bars=True))
        self._long_run.view.show_figure(convergence(series, value))


def _statistics(series: RollSeries) -> str:
    if series.is_secret:
        return "The χ² test would give the game away."
    test, freedom = series.test, counted(series.die.sides - 1, "degree")
    if not test.is_reliable:
        return f"The χ² test needs {test.rolls_needed:,} rolls."
    owner = f"{compared_names(series)[0]}: " if series.versus else ""
    return f"{owner}χ² = {approximate(test.chi2)} with {freedom} of freedom,\n{p_equation(test.p_value)}"


class RollerTab(Tab):
    series: RollSeries

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench)
        rolled = self._rolled = RolledDie(self, workbench)
        self._runner = Runner(self, workbench, workbench.roller_runs)
        self._transport = Transport(self._runner)
        ready = loading(rolled.choose, FAIR_D6, WEIGHTED_D6, FAIR_COIN, BENT_COIN, SHAVED_D20) | {
            _MYSTERY_DIE: rolled.hide_weights
        }
        self._menus = [DieMenu(self, workbench, ready) for _ in range(3)]
        self._bias = Covered(workbench, Bias(workbench))
        self._rules = panel(column(label("Mystery die", "heading"), label(MYSTERY_RULES, wrap=True), STRETCH))
        self._statistics = described(label(style="muted", wrap=True), "Statistics", _ABOUT_THE_TEST)
        more = disclosure("Options", "The tray, the seed and χ²", self._transport.options(), self._statistics)
        self._run_options = panel(more)
        buttons = ready_buttons({name: ready[name] for name in _ON_BUTTONS}, 2)
        controls = card(buttons, (self._bias, 1), (self._rules, 1), self._run_options)

        dice = whole_box("Dice", "Throw several together, and plot their sum", 1, limits.MAX_DICE, 1)
        self._rolls = _RollsPage(workbench, rolled)
        several = row(self._menus[0], label("Dice"), workbench.roller.tie("dice", dice), spacing=GAP)
        several.setContentsMargins(0, 0, 0, 5)
        self._rolls.footer = panel(row(several, (self._transport, 1), spacing=2 * WIDE))
        self._groups = GroupsPage(workbench, rolled, self._menus[1])
        self._mystery = MysteryBar(rolled)
        self.footer.addWidget(self._mystery)
        self.arrange_pages(
            "Roller pages",
            scrolled(column(controls), "Controls"),
            {
                "Rolls": self._rolls,
                "Many groups": self._groups,
                "Sum of two": OutcomesPage(workbench, rolled, self._menus[2]),
            },
        )
        self._notice = Notice()
        self.footer.insertWidget(0, self._notice)
        compare = CompareBar(workbench, rolled.compared, self._notice)
        self.pages.header.addWidget(compare)
        # Real rolls are always set against a fair die.
        for changed in (self.pages.said, rolled.changed):
            changed.connect(
                lambda: compare.setDisabled(self.page is self._groups and bool(self._groups.real))
            )
        self.pages.turned.connect(self._show_mystery)
        for page in (self._rolls, self._groups):
            self.stage.changed.connect(page.refresh)
        self._runner.moved.connect(self._show)
        rolled.changed.connect(self._follow)

    def _follow(self, is_arriving: bool = False) -> None:
        """Turn to the run of the rolled die.

        A user who is watching starts from nothing. One who comes to a new die finds an example.
        """
        if not self.isVisible():
            self._runner.leave()
            self._show_mystery()
            return
        rolled = self._rolled
        die, dice = rolled.die, rolled.settings.value.dice
        try:
            Sums(die.values, dice)
        except DiceError as error:
            rolled.settings.change(dice=1)
            self._transport.notice.say(str(error))
            return
        try:
            if versus := rolled.versus:
                Sums(versus[0].values, versus[1])
        except DiceError as error:
            rolled.settings.change(versus=None)
            self._notice.say(f"The comparison has ended. {error}")
            return
        for menu in self._menus:
            menu.show_die(disguised(die) if rolled.is_secret else die)
        self._show_mystery()
        unit = unit_of(die, dice) if versus is None or unit_of(*versus) == unit_of(die, dice) else "throw"
        subject = Subject(rolled.key, lambda seed: Roller(die, seed, dice, versus), die, unit, versus=versus)
        is_new = is_arriving and not rolled.mystery
        self._runner.open(subject, _EXAMPLE_ROLLS_A_SIDE * die.sides if is_new else 0)

    def _show_mystery(self) -> None:
        mystery = self._rolled.mystery
        self._bias.setVisible(mystery is None)
        for part in (self._rules, self._mystery):
            part.setVisible(mystery is not None)
        self._run_options.setVisible(self.page is self._rolls)
        if mystery and self.isVisible():
            self.workbench.substituted.emit(
                mystery.die.name, "" if self._rolled.is_secret else mystery.answer
            )
        else:
            is_elsewhere = self._rolled.is_secret and self._rolled.die != self.workbench.die
            self.workbench.substituted.emit("", _NOT_THE_MYSTERY_DIE if is_elsewhere else "")

    def showEvent(self, _event: QShowEvent) -> None:
        self._follow(is_arriving=True)

    def hideEvent(self, _event: QHideEvent) -> None:
        self._show_mystery()

    def _show(self, moment: Moment) -> None:
        self.series = moment.state
        self._statistics.setText(
            _statistics(self.series.kept_secret() if self._rolled.is_secret else self.series)
        )
        self._rolls.show_moment(moment)
