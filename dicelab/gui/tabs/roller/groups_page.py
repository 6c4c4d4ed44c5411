"""Many groups roll the same dice, to show what chance alone can do. A real class can take their place."""

import math
from collections.abc import Iterator
from dataclasses import replace

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QWidget

from dicelab.core import limits
from dicelab.core.comparison import has_mean, lanes_of, values_to_follow
from dicelab.core.die import Die
from dicelab.core.rolling import GroupRoller, Groups, Roller
from dicelab.core.sampling import new_seed
from dicelab.core.simulation import paced
from dicelab.core.text import abridged, displayed
from dicelab.fairness.record import ClassOfDice, Record, whole_class
from dicelab.fairness.run_words import (
    AWAITING_ODDS,
    describe_groups,
    describe_lanes,
    describe_outliers,
    describe_real,
    lane_amount,
    simulated,
)
from dicelab.figures.comparison import REAL, real_histogram, real_plot
from dicelab.figures.rolls import dot_plot, group_histogram, histogram
from dicelab.gui.jobs import Job
from dicelab.gui.tabs.roller.subject import RolledDie
from dicelab.gui.widgets.basics import (
    GAP,
    STRETCH,
    Notice,
    WideChoice,
    button,
    described,
    label,
    panel,
    row,
    whole_box,
)
from dicelab.gui.widgets.chart_view import ChartView
from dicelab.gui.widgets.figure_card import FigureCard
from dicelab.gui.widgets.tab import TabPage, swap_in_present
from dicelab.gui.widgets.transport import SpaceKey
from dicelab.gui.workbench import Workbench
from dicelab.shapes.dice import compared_names
from dicelab.store.settings import MOST_GROUP_ROLLS, MOST_GROUPS

_FILLING_SECONDS = 0.7
_MOST_VALUES_LISTED = 300
_LONGEST_NAME = 30
_ALL_DICE = ""
_NO_CLASS = (
    "Test has no real rolls to show here. It needs two or more dice like this one, or one with several "
    "batches or tallies, and Dice must be 1."
)

# Each die of the logbook, with its batches.
Logged = list[tuple[Record, list[Record]]]


def _reading_logbook() -> Iterator[Logged]:
    from dicelab.store.logbook.book import Logbook

    yield [(log.record, log.batches()) for log in Logbook().logs()]


def _classes_like(die: Die, logged: Logged) -> dict[str, ClassOfDice]:
    """Return the ways to make groups of real rolls: from all like dice, or from one die's batches."""
    classes = {_ALL_DICE: whole_class(die, [record for record, _ in logged])}
    for record, batches in logged:
        if found := whole_class(die, batches):
            names = tuple(f"Batch {number:,}" for number in range(1, len(batches) + 1))
            classes[record.die.name] = found._replace(names=names)
    return {key: one for key, one in classes.items() if one and len(one.names) <= limits.MAX_GROUPS}


class GroupsPage(TabPage):
    question = "How much do the groups differ, and is the die fair?"

    def __init__(self, workbench: Workbench, rolled: RolledDie, die_menu: QWidget) -> None:
        super().__init__(workbench, rolled.changed)
        self._rolled, settings = rolled, rolled.settings
        self.groups: Groups | None = None
        self._known: object = None
        self._picked: int | None = None
        self._is_watched = False
        self._logged: Logged | None = None
        self.real: ClassOfDice | None = None
        number = settings.tie(
            "groups", whole_box("Number of groups", "How many groups roll", 1, MOST_GROUPS, 1)
        )
        size = whole_box("Rolls for each group", "How often each group rolls", 1, MOST_GROUP_ROLLS, 1)
        again = button("Roll again", "Let every group roll afresh (Space)", self._roll_again, "primary")
        self._source = described(
            WideChoice(),
            "Real rolls",
            "Set a class's real rolls from Test against what a fair die gives",
        )
        self._source.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._source.setMinimumContentsLength(13)
        self._source.activated.connect(self._choose_source)
        self._plotted = described(
            QComboBox(maxVisibleItems=20), "Plotted", "What each group's dot stands for"
        )
        self._plotted.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._plotted.activated.connect(self._choose_plotted)
        self._listed: object = None
        self._sizes = panel(
            row(number, label("groups roll"), settings.tie("group_rolls", size), label("times each"), again)
        )
        self.footer = panel(row(die_menu, self._sizes, STRETCH, self._source, label("Plot"), self._plotted))
        swap_in_present(workbench, away=[self._source])
        SpaceKey(self.footer, workbench, lambda: None if self.real else again.click())
        self._dots = FigureCard("Groups", ChartView(workbench, is_pickable=True))
        self._dots.view.picked.connect(self._pick)
        self._dots.view.stepped.connect(lambda step: self._pick((self._picked or 0) + step))
        self._one = FigureCard("One group", ChartView(workbench))
        self._notice = Notice()
        self.arrange(self._notice, (row((self._dots, 3), (self._one, 2), spacing=GAP), 1))
        self._job, self._reading = Job(self), Job(self)
        self._job.progressed.connect(self._take)
        self._reading.progressed.connect(self._take_logbook)
        self._reading.refused.connect(self._refuse_logbook)

    def showEvent(self, event: QShowEvent) -> None:
        self._reading.start(_reading_logbook())
        super().showEvent(event)

    def _take_logbook(self, logged: Logged) -> None:
        self._logged = logged
        self.refresh()

    def _refuse_logbook(self, cause: str) -> None:
        self._take_logbook([])
        if self._rolled.settings.value.real_rolls is not None:
            self._notice.say(cause)

    def _choose_source(self) -> None:
        settings, after = self._rolled.settings, self._source.currentData()
        before = settings.value.real_rolls
        self.workbench.step(
            "choice of real rolls", lambda key: settings.change(real_rolls=key), before, after
        )

    def _choose_plotted(self) -> None:
        self._picked = None if self.real else self._picked
        self._rolled.follow(self._plotted.currentData())

    def _list_sources(self) -> None:
        settings = self._rolled.settings.value
        classes = _classes_like(self._rolled.die, self._logged or []) if settings.dice == 1 else {}
        self.real = None if settings.real_rolls is None else classes.get(settings.real_rolls)
        entries: dict[str | None, str] = {None: "Simulated only", _ALL_DICE: "Real dice from Test"}
        for key in classes.keys() - {_ALL_DICE}:
            entries[key] = f"Batches of {abridged(key, _LONGEST_NAME)}"
        keys = [None, *sorted(key for key in entries if key is not None)]
        if keys != [self._source.itemData(at) for at in range(self._source.count())]:
            self._source.clear()
            for listed in keys:
                self._source.addItem(displayed(entries[listed]), listed)
        self._source.setCurrentIndex(keys.index(settings.real_rolls) if settings.real_rolls in keys else -1)
        self._sizes.setVisible(self.real is None)

    def _roll_again(self) -> None:
        settings, self._is_watched = self._rolled.settings, True
        before, after = settings.value.groups_seed, new_seed()
        self.workbench.step("groups' rolls", lambda seed: settings.change(groups_seed=seed), before, after)

    def show_now(self) -> None:
        self._list_sources()
        settings, die, versus = self._rolled.settings.value, self._rolled.die, self._rolled.versus
        lacks_class = settings.real_rolls is not None and self.real is None and self._logged is not None
        wanted = (die, settings.groups, settings.group_rolls, settings.groups_seed, settings.dice, versus)
        if (known := (wanted, lacks_class, self.real and self.real.names)) == self._known:
            self._draw()
            return
        self._known, self.groups = known, None
        self._picked = None if self.real else self._picked
        self._job.cancel()
        with self._notice.catching():
            if self.real:
                self._draw()
                return
            if die.is_estimate or (versus and versus[0].is_estimate):
                self.say(AWAITING_ODDS)
                waiting = Roller(die, settings.groups_seed, settings.dice, versus).snapshot()
                for chart in (self._dots, self._one):
                    chart.view.show_figure(histogram(waiting))
                return
            roller = GroupRoller(*wanted)
            is_animated = self._is_watched and self.workbench.roller_runs.value.shows_dice
            self._job.start(
                paced(roller, roller.steps, roller.steps / _FILLING_SECONDS if is_animated else math.inf)
            )
            self._notice.say(_NO_CLASS if lacks_class else "")
        self._is_watched = False

    def _take(self, progress: tuple[int, Groups]) -> None:
        self.groups = progress[1]
        self._draw()

    def _pick(self, dot: int) -> None:
        self._picked = dot
        self._draw()

    def _list_values(self, groups: Groups, followed: int | None) -> None:
        values, marks = values_to_follow(groups.pooled)
        at = 0 if followed is None else values.index(followed)
        near = slice(max(at - _MOST_VALUES_LISTED, 0), at + _MOST_VALUES_LISTED)
        amount = "share" if groups.are_uneven else "count"
        entries: list[tuple[str, int | None]] = [("mean", None)] if has_mean(groups.pooled) else []
        entries += [
            (f"{amount} of {mark}", value) for mark, value in zip(marks[near], values[near], strict=True)
        ]
        if entries != self._listed:
            self._listed = entries
            self._plotted.clear()
            for text, value in entries:
                self._plotted.addItem(displayed(text), value)
        self._plotted.setCurrentIndex([value for _, value in entries].index(followed))

    def _draw(self) -> None:
        real, groups = self.real, self.real.groups if self.real else self.groups
        if groups is None or not len(groups.counts):
            return
        groups = groups.kept_secret() if self._rolled.is_secret else groups
        value = self._rolled.followed(groups.pooled)
        lanes = lanes_of(groups, [REAL] if real else compared_names(groups.pooled), value)
        lane = lanes[0]
        if real and self._picked is None:
            self._picked = lane.furthest
        picked = (self._picked or 0) % len(groups.counts)
        self._list_values(groups, value)
        if real:
            heading, one, dots = (
                real.names[picked],
                real_histogram(real, picked),
                real_plot(real, value, picked),
            )
            sentence = describe_real(lane, heading, picked)
            mean, spread = (lane_amount(lane, amount) for amount in (lane.mean, lane.spread))
            self.say(
                sentence, f"These real rolls have mean {mean} and spread {spread}. {describe_outliers(lane)}"
            )
        else:
            heading, one = f"Group {picked + 1:,}", group_histogram(groups, picked)
            # An enlarged plot has no histogram beside it, for which a dot would have to be marked.
            marked = picked if self.isAncestorOf(self._dots) or self._picked is not None else None
            dots = dot_plot(groups, value, marked, self._rolled.settings.value.groups)
            if groups.versus:
                sentence, aside = describe_lanes(lanes)
            else:
                sentence = describe_groups(groups, value)
                aside = f"{simulated(groups.pooled.die)}. {describe_outliers(lane)}"
            self.say(*self._rolled.headed(sentence, aside))
        self.ask(
            "Do these dice differ by more than chance?" if real or lanes[1:] else GroupsPage.question,
            sentence,
        )
        self._dots.view.show_figure(dots)
        values = values_to_follow(groups.pooled)[0]
        self._one.heading.setText(heading)
        self._one.view.marked = values.index(value) if value in values else None
        self._one.view.show_figure(replace(one, labels_bars=True))
