"""The tab biases the current die and rolls it: in one long run, or in many groups.

The groups show what chance alone can do.
"""

import math
from dataclasses import replace

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QWidget

from dicelab.core import limits
from dicelab.core.die import disguised
from dicelab.core.errors import DiceError
from dicelab.core.rolling import GroupRoller, Groups, Roller, RollSeries, Sums, unit_of
from dicelab.core.sampling import new_seed
from dicelab.core.simulation import Subject, paced
from dicelab.core.statistics import p_equation
from dicelab.core.text import approximate, counted, displayed
from dicelab.fairness.run_words import (
    AWAITING_ODDS,
    describe_evidence,
    describe_groups,
    describe_outliers,
    describe_run,
)
from dicelab.figures.die.picture import DiePicture
from dicelab.figures.die.tray import Toss, Tray
from dicelab.figures.page import SQUARE_PAGE
from dicelab.figures.questions import IS_IT_FAIR, is_it_fair
from dicelab.figures.rolls import convergence, dot_plot, group_histogram, histogram
from dicelab.gui.jobs import Job
from dicelab.gui.runner import Moment, Runner
from dicelab.gui.tabs.roller.subject import MYSTERY_RULES, MysteryBar, RolledDie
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
from dicelab.gui.widgets.transport import EXAMPLE_RUN, NOT_YET_ROLLED, SpaceKey, Transport, TrayView
from dicelab.gui.workbench import Workbench
from dicelab.shapes.bias import BENT_COIN, FAIR_COIN, FAIR_D6, LOADED_D6, SHAVED_D20
from dicelab.store.settings import MOST_GROUP_ROLLS, MOST_GROUPS

_FILLING_SECONDS = 0.7
_MOST_VALUES_LISTED = 300

_EXAMPLE_ROLLS_A_SIDE = 50
_NOT_THE_MYSTERY_DIE = "This is not the mystery die, which waits in the Roller"
_ABOUT_THE_TEST = (
    "Pearson's test of the single dice. p is how often a fair die gives a χ² so large. It holds for one "
    "look: watch long enough, and a fair die too dips below 0.05"
)


def _tray(series: RollSeries) -> Tray:
    die = series.die
    if not series.n:
        return Tray(Toss(die, die.values[-1:] * series.dice), note=NOT_YET_ROLLED)
    throw = series.latest[-1]
    result = series.marks[series.values.index(sum(throw))]
    return Tray(Toss(die, throw, series.seed + series.n), result, caption=series.caption)


class _RollsPage(TabPage):
    question = IS_IT_FAIR

    def __init__(self, workbench: Workbench, rolled: RolledDie) -> None:
        super().__init__(workbench)
        self._rolled, settings = rolled, rolled.settings
        self._charted: Moment | None = None
        self._landing: Moment | None = None
        self._latest = LatestRolls(workbench)
        self._tray = FigureCard("Tray", TrayView(workbench), below=(self._latest,))
        self._tray.view.clock.ended.connect(self._land)
        self._inside = FigureCard("Inside", FigureView(workbench), page=SQUARE_PAGE)
        self._inside.hide()
        self._histogram = FigureCard("Histogram", ChartView(workbench, is_pickable=True))
        self._scale = self._histogram.add_choice(
            {"Counts": "Show how many times each value came up", "Shares": "Show each value's share"},
            lambda: settings.change(shows_shares=self._scale.checkedId() == 1),
        )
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
        self._left = column((row((self._inside, 1), (self._tray, 1)), 3), (self._long_run, 4))
        self._across = row((self._left, 9), (self._histogram, 11), spacing=GAP)
        self.arrange(self._across)

    def _show_inside(self) -> None:
        """A loaded die is shown beside the tray, and the histogram gives up some room for it."""
        die = self._rolled.die
        is_shown = (die.load is not None and not self._rolled.is_secret) or self._inside.view.is_enlarged
        if is_shown:
            self._inside.view.show_figure(DiePicture(die, see_through=True))
        self._inside.setVisible(is_shown)
        self._left.setStretch(0, 4 if is_shown else 3)
        self._across.setStretch(0, 13 if is_shown else 9)

    def _pick(self, position: int) -> None:
        if self._charted and 0 <= position < len(values := self._charted.state.values):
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
        if moment.is_rushing:
            tray.rush(_tray(self._disguised(moment.state)))
        else:
            tray.show_tray(_tray(self._disguised(moment.state)), seconds)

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
        aside = EXAMPLE_RUN if self._charted.is_example else describe_evidence(series)
        self.say(*self._rolled.headed(describe_run(series, value), aside))
        self.ask(is_it_fair(series.die), f"{describe_run(series, value)} These rolls are simulated.")
        marks = dict(zip(series.values, series.marks, strict=True))
        self._latest.show_texts([marks[sum(throw)] for throw in reversed(series.latest)])
        self._scale.button(int(settings.shows_shares)).setChecked(True)
        self._followed.button(int(value is None)).setChecked(True)
        self._followed.button(1).setEnabled(series.die.has_numbers)
        for chart in (self._histogram, self._long_run):
            chart.view.hidden = frozenset(settings.hidden)
        self._histogram.view.marked = None if value is None or not series.n else series.values.index(value)
        self._histogram.view.show_figure(replace(histogram(series, settings.shows_shares), labels_bars=True))
        self._long_run.view.show_figure(convergence(series, value))


class _GroupsPage(TabPage):
    question = "How much do the groups differ, and is the die fair?"

    def __init__(self, workbench: Workbench, rolled: RolledDie, die_menu: QWidget) -> None:
        super().__init__(workbench, rolled.changed)
        self._rolled, settings = rolled, rolled.settings
        self.groups: Groups | None = None
        self._known: object = None
        self._picked, self._is_watched = 0, False
        number = settings.tie(
            "groups", whole_box("Number of groups", "How many groups roll", 1, MOST_GROUPS, 1)
        )
        size = whole_box("Rolls for each group", "How often each group rolls", 1, MOST_GROUP_ROLLS, 1)
        again = button("Roll again", "Let every group roll afresh (Space)", self._roll_again, "primary")
        self._plotted = described(
            QComboBox(maxVisibleItems=20), "Plotted", "What each group's dot stands for"
        )
        self._plotted.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._plotted.activated.connect(lambda: rolled.follow(self._plotted.currentData()))
        self._listed: object = None
        sentence = (number, label("groups roll"), settings.tie("group_rolls", size), label("times each"))
        self.footer = panel(
            row(die_menu, *sentence, again, STRETCH, label("Plot each group's"), self._plotted)
        )
        SpaceKey(self.footer, workbench, again.click)
        self._dots = FigureCard("Groups", ChartView(workbench, is_pickable=True))
        self._dots.view.picked.connect(self._pick)
        self._dots.view.stepped.connect(lambda step: self._pick(self._picked + step))
        self._one = FigureCard("One group", ChartView(workbench))
        self._notice = Notice()
        self.arrange(self._notice, (row((self._dots, 3), (self._one, 2), spacing=GAP), 1))
        self._job = Job(self)
        self._job.progressed.connect(self._take)

    def _roll_again(self) -> None:
        settings, self._is_watched = self._rolled.settings, True
        before, after = settings.value.groups_seed, new_seed()
        self.workbench.step("groups' rolls", lambda seed: settings.change(groups_seed=seed), before, after)

    def show_now(self) -> None:
        settings, die = self._rolled.settings.value, self._rolled.die
        wanted = (die, settings.groups, settings.group_rolls, settings.groups_seed, settings.dice)
        if wanted == self._known:
            self._draw()
            return
        self._known, self.groups = wanted, None
        self._job.cancel()
        if die.is_estimate:
            self.say(AWAITING_ODDS)
            for chart in (self._dots, self._one):
                chart.view.show_figure(histogram(Roller(die, settings.groups_seed, settings.dice).snapshot()))
            return
        with self._notice.catching():
            roller = GroupRoller(*wanted)
            is_animated = self._is_watched and self.workbench.roller_runs.value.shows_dice
            self._job.start(
                paced(roller, roller.steps, roller.steps / _FILLING_SECONDS if is_animated else math.inf)
            )
        self._is_watched = False

    def _take(self, progress: tuple[int, Groups]) -> None:
        self.groups = progress[1]
        self._draw()

    def _pick(self, group: int) -> None:
        self._picked = group % self._rolled.settings.value.groups
        self._draw()

    def _list_values(self, groups: Groups, followed: int | None) -> None:
        pooled = groups.pooled
        at = 0 if followed is None else pooled.values.index(followed)
        near = slice(max(at - _MOST_VALUES_LISTED, 0), at + _MOST_VALUES_LISTED)
        counts = zip(pooled.marks[near], pooled.values[near], strict=True)
        entries: list[tuple[str, int | None]] = [("mean", None)] if pooled.die.has_numbers else []
        entries += [(f"count of {mark}", value) for mark, value in counts]
        if entries != self._listed:
            self._listed = entries
            self._plotted.clear()
            for text, value in entries:
                self._plotted.addItem(displayed(text), value)
        self._plotted.setCurrentIndex([value for _, value in entries].index(followed))

    def _draw(self) -> None:
        if self.groups is None or not len(self.groups.counts):
            return
        groups = self.groups.kept_secret() if self._rolled.is_secret else self.groups
        value, wanted = self._rolled.followed(groups.pooled), self._rolled.settings.value.groups
        picked = min(self._picked, len(groups.counts) - 1)
        self._list_values(groups, value)
        self.say(*self._rolled.headed(describe_groups(groups, value), describe_outliers(groups, value)))
        self.ask(self.question, describe_groups(groups, value))
        self._dots.view.show_figure(dot_plot(groups, value, picked, wanted))
        self._one.heading.setText(f"Group {picked + 1:,}")
        self._one.view.marked = None if value is None else groups.pooled.values.index(value)
        self._one.view.show_figure(replace(group_histogram(groups, picked), labels_bars=True))


def _statistics(series: RollSeries) -> str:
    if series.is_secret:
        return "The χ² test would give the game away."
    test, freedom = series.test, counted(series.die.sides - 1, "degree")
    if not test.is_reliable:
        return f"The χ² test needs {test.rolls_needed:,} rolls."
    return f"χ² = {approximate(test.chi2)} with {freedom} of freedom,\n{p_equation(test.p_value)}"


class RollerTab(Tab):
    presents_own_controls = False
    series: RollSeries

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench)
        rolled = self._rolled = RolledDie(self, workbench)
        self._runner = Runner(self, workbench, workbench.roller_runs)
        self._transport = Transport(self._runner)
        ready = loading(rolled.choose, FAIR_D6, LOADED_D6, FAIR_COIN, BENT_COIN, SHAVED_D20) | {
            "Mystery die": rolled.hide_weights
        }
        self._menus = [DieMenu(self, workbench, ready) for _ in range(2)]
        self._bias = Covered(workbench, Bias(workbench))
        self._rules = panel(column(label("Mystery die", "heading"), label(MYSTERY_RULES, wrap=True), STRETCH))
        self._statistics = described(label(style="muted", wrap=True), "Statistics", _ABOUT_THE_TEST)
        more = disclosure("Options", "The tray, the seed and χ²", self._transport.options(), self._statistics)
        self._run_options = panel(more)
        controls = card(ready_buttons(ready, 2), (self._bias, 1), (self._rules, 1), self._run_options)

        dice = whole_box("Dice", "Throw several together, and plot their sum", 1, limits.MAX_DICE, 1)
        self._rolls = _RollsPage(workbench, rolled)
        several = row(self._menus[0], label("Dice"), workbench.roller.tie("dice", dice), spacing=GAP)
        several.setContentsMargins(0, 0, 0, 5)
        self._rolls.footer = panel(row(several, (self._transport, 1), spacing=2 * WIDE))
        self._groups = _GroupsPage(workbench, rolled, self._menus[1])
        self._mystery = MysteryBar(rolled)
        self.footer.addWidget(self._mystery)
        self.arrange_pages(
            "Roller pages",
            scrolled(column(controls), "Controls"),
            {"Rolls": self._rolls, "Many groups": self._groups},
        )
        self.pages.turned.connect(self._show_mystery)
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
        for menu in self._menus:
            menu.show_die(disguised(die) if rolled.is_secret else die)
        self._show_mystery()
        subject = Subject(rolled.key, lambda seed: Roller(die, seed, dice), die, unit_of(die, dice))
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
