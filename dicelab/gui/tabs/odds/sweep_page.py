"""How the answer changes with a named number, as a chart, or with two, as a shaded table."""

import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial, reduce

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QHeaderView, QWidget

from dicelab.core.errors import DiceError
from dicelab.core.text import displayed, whole_text
from dicelab.figures.charts.chart import Chart
from dicelab.figures.charts.grid import Grid
from dicelab.figures.odds import distribution_chart
from dicelab.figures.page import Page
from dicelab.figures.sweeps import curves_of, grid_finding, shaded_table, sweep_chart, sweep_finding
from dicelab.gui.jobs import LatestJob
from dicelab.gui.tabs.odds.rule_list import RuleList
from dicelab.gui.tabs.odds.table_page import CopyTable
from dicelab.gui.widgets.answers import Covered
from dicelab.gui.widgets.basics import (
    STRETCH,
    Notice,
    card,
    clear,
    column,
    described,
    label,
    panel,
    row,
    whole_box,
)
from dicelab.gui.widgets.chart_view import ChartView
from dicelab.gui.widgets.figure_card import FigureCard
from dicelab.gui.widgets.offers import offer_button
from dicelab.gui.widgets.tab import TabPage
from dicelab.gui.widgets.text_table import TextTable
from dicelab.odds.anydice import NO_NAMES
from dicelab.odds.program import AnyDiceProgram, Program, sweep, sweep_both
from dicelab.odds.worksheet.findings import WORKING, left_out
from dicelab.odds.worksheet.rewrites import Naming, namings
from dicelab.odds.worksheet.settings import LARGEST_NUMBER
from dicelab.odds.worksheet.shares import Swept, one_line

_NO_NAME = "To sweep an expression, write a name in it in place of a number, as in d20 + 5 >= ac."
_HEADING_WIDTH = 11

# An expression, its name, and its place among the colours.
Entry = tuple[Program, str, int]


@dataclass(frozen=True)
class _Result:
    """A chart with its table, or shaded `tables`, each with its name and finding, or else `namings`."""

    chart: Chart | None = None
    headings: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    finding: str = "No answer yet. The note under the chart says why."
    aside: str = ""
    problem: str = ""
    tables: Sequence[tuple[str, Grid, str]] = ()
    namings: Sequence[Naming] | None = None
    asked: object = None


@lru_cache(maxsize=4)
def _swept(program: Program, over: str, values: range) -> Swept:
    return Swept.of(
        sweep(program.text, over, values, program.die, dialect=program.dialect, values=dict(program.values))
    )


def _lines(entries: tuple[Entry, ...], over: str, values: range) -> Iterator[_Result | None]:
    asked, sweeps, problems = (entries, over, values), [], []
    for program, name, place in entries:
        try:
            sweeps.append(_swept(program, over, values).named(name, place))
        except DiceError as error:
            problems.append(f"{name}: {error}")
        yield None
    if not sweeps:
        yield _Result(problem=problems[0], asked=asked)
        return
    drawn = [one for one in sweeps if one.kind is sweeps[0].kind]
    finding, aside = sweep_finding(curves_of(drawn), over)
    aside = " ".join([aside, *left_out([one.first for one in sweeps if one not in drawn])]).strip()
    drawn.sort(key=lambda one: one.first.place)
    curves = curves_of(drawn)
    rows = [(whole_text(value), *(one.text(index) for one in curves)) for index, value in enumerate(values)]
    headings = (over, *(curve.label for curve in curves))
    yield _Result(sweep_chart(drawn), headings, rows, finding, aside, " ".join(problems), asked=asked)


def _tables(entry: Entry, swept: tuple[tuple[str, range], ...]) -> Iterator[_Result]:
    (program, name, _), asked = entry, (entry, swept)
    try:
        values = dict(program.values)
        grid = sweep_both(program.text, dict(swept), program.die, dialect=program.dialect, values=values)
    except DiceError as error:
        yield _Result(problem=f"{name}: {error}", asked=asked)
        return
    tables = [(one, shaded_table(grid, name, one), grid_finding(grid, name, one)) for one in grid.tables]
    yield _Result(tables=tables, asked=asked)


def _offers(shown: tuple[Program, ...], taken: frozenset[str]) -> Iterator[_Result]:
    """Yield the ways to sweep a number of the first program, which has no name for any."""
    found = namings(shown[0], taken) if shown else []
    finding = "Which number do you want to sweep?" if found else "There is nothing to sweep yet."
    aside = _NO_NAME
    if shown and shown[0].problem:
        aside = "The note under the expression says what it needs first."
    elif shown and isinstance(shown[0], AnyDiceProgram):
        finding, aside = NO_NAMES, ""
    yield _Result(finding=finding, aside=aside, namings=found, asked=(shown, taken))


class _Range(QWidget):
    """It has a choice among the names, which is kept in this field of the settings, and that name's range."""

    def __init__(self, rules: RuleList, field: str, word: str, titles: tuple[str, str, str]) -> None:
        super().__init__()
        self._rules, self._over = rules, ""
        self._name = described(QComboBox(), titles[0], "A name whose value is varied")
        self._name.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._name.activated.connect(lambda: rules.settings.change(**{field: self._name.currentData()}))
        self._low, self._high = (
            whole_box(title, "An end of the range", -LARGEST_NUMBER, LARGEST_NUMBER, 0)
            for title in titles[1:]
        )
        self._low.valueChanged.connect(lambda low: rules.set_numbers(self._over, low=low))
        self._high.valueChanged.connect(lambda high: rules.set_numbers(self._over, high=high))
        self._ends = panel(row(label("from"), self._low, label("to"), self._high))
        self.setLayout(row(label(word), self._name, self._ends, STRETCH))

    def show_range(self, names: list[str], over: str) -> None:
        self._over = over
        self.setVisible(any(names))
        self._ends.setVisible(bool(over))
        if names != [self._name.itemData(index) for index in range(self._name.count())]:
            self._name.clear()
            for name in names:
                self._name.addItem(one_line(name, 16) or "no other name", name)
        self._name.setCurrentIndex(self._name.findData(over))
        number = self._rules.settings.value.number(over)
        for box, end in ((self._low, number.low), (self._high, number.high)):
            if box.value() != end:
                with QSignalBlocker(box):
                    box.setValue(end)


class SweepPage(TabPage):
    question: str | None = "How does the answer change with the number?"

    def __init__(self, rules: RuleList) -> None:
        super().__init__(rules.workbench, rules.changed)
        self._rules, self._is_arriving = rules, False
        self._asked: object = ()
        self._result = _Result()
        self._down = _Range(rules, "swept", "Sweep", ("Swept number", "From", "To"))
        self._across = _Range(
            rules, "swept_across", "and", ("Second swept number", "Across from", "Across to")
        )
        self._word = described(QComboBox(), "Shaded result", "The result whose chance is in the table")
        self._word.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._word.activated.connect(self._draw)
        self._notice, self._copy = Notice(), CopyTable(self.workbench)
        below = self._notice, self._down, row((self._across, 1), self._word)
        # The caption is the expressions as typed, which the reader of a rulebook has no use for.
        self._chart = FigureCard("Sweep", ChartView(self.workbench), page=Page(caption=False), below=below)
        self._table = TextTable(self.workbench, "Table of the sweep", text_columns=())
        self._table.setHorizontalScrollMode(TextTable.ScrollMode.ScrollPerPixel)
        self._table.horizontalHeader().setStretchLastSection(True)
        self._table_card = card((Covered(self.workbench, self._table), 1))
        self._chart.header.insertWidget(1, self._copy)
        self._buttons = column()
        self._offers = card(self._buttons, STRETCH)
        self._side = panel(column(self._offers, (self._table_card, 1)))
        self.arrange(row((self._chart, 3), (self._side, 2)))
        for part in (self._word, self._offers):
            part.hide()
        self._job = LatestJob(self)
        self._job.answered.connect(self._take)

    def showEvent(self, event: QShowEvent) -> None:
        self._is_arriving = True
        super().showEvent(event)

    def _entries(self, *swept: str) -> tuple[Entry, ...]:
        """Return the expressions that use the swept names, without the single values of those."""
        return tuple(
            (reduce(Program.without, swept, program), one.name_or(one.rule.title), one.place)
            for one in self._rules.sheet.shown
            if set(swept) <= set((program := one.answer.program).names) and not program.missing
        )

    def show_now(self) -> None:
        rules, settings = self._rules, self._rules.settings.value
        if not rules.sheet.is_read:
            self.say(self.finding or WORKING, self.aside)
            return
        names, wanted = rules.sheet.names, settings.swept
        lacking = [one.answer.program for one in rules.sheet.shown if one.answer.program.missing]
        if self._is_arriving and lacking:
            # One who comes here with a name that has no value means to sweep it, unless another was chosen.
            self._is_arriving = False
            rules.set_numbers(*(name for program in lacking for name in program.missing))
            if wanted not in dict(lacking[0].values):
                rules.sweep(lacking[0].missing[0])
            return
        self._is_arriving = False
        shown = rules.sheet.shown
        if (
            shown
            and shown[0].rule.is_users
            and not any(one.answer.program.names and one.rule.is_users for one in shown)
        ):
            # An example's chart would be taken for that of the user's expression.
            names = []
        over = wanted if wanted in names else next(iter(names), "")
        others = [name for name in names if name != over and self._entries(over, name)]
        across = settings.swept_across if settings.swept_across in others else ""
        self._down.show_range(names, over)
        self._across.show_range(["", *others], across)
        if across:
            swept = tuple((name, settings.number(name).sweep) for name in (over, across))
            self._request(_tables, self._entries(over, across)[0], swept)
        elif entries := self._entries(over):
            self._request(_lines, entries, over, settings.number(over).sweep)
        else:
            # A name has one value for all, so a new one must not be that of another expression.
            others_texts = (
                rule.text for index, rule in enumerate(settings.listed) if index != settings.front
            )
            taken = frozenset(re.findall(r"[^\W\d]\w*", " ".join(others_texts).lower()))
            self._request(_offers, tuple(one.answer.program for one in shown[:1]), taken)
        self._say_finding()

    def _request(self, work: Callable[..., Iterator[_Result | None]], *asked: object) -> None:
        self._asked = asked
        self._job.request(asked, work(*asked))

    def _name_number(self, naming: Naming) -> None:
        front = self._rules.settings.value.front
        if front is not None and self._rules.sheet.is_read and self._result.asked == self._asked:
            self._rules.name_number(front, naming)

    def _take(self, result: _Result) -> None:
        self._result, has_focus = result, self._offers.isAncestorOf(self.window().focusWidget() or self)
        has_figure = result.namings is None
        self._chart.setVisible(has_figure)
        self._table_card.setVisible(has_figure)
        self._side.setVisible(not result.tables)
        if has_focus:
            self._chart.view.setFocus()
        self._offers.setVisible(bool(result.namings))
        clear(self._buttons)
        for naming in result.namings or ():
            number, take = naming.number, partial(self._name_number, naming)
            text = f"Sweep the {number.value} in {naming.excerpt}"
            reach = f"As “{number.name}”, from {number.low} to {number.high}"
            self._buttons.addWidget(offer_button(text, "It gets a name. Undo takes that back", take, reach))
        word = self._word.currentText()
        self._word.clear()
        self._word.addItems([displayed(one_line(title)) for title, _, _ in result.tables])
        self._word.setCurrentText(word)
        self._word.setVisible(len(result.tables) > 1)
        headings = [textwrap.fill(name, _HEADING_WIDTH, break_long_words=False) for name in result.headings]
        self._table.show_rows(headings, result.rows)
        # With many lines, the table scrolls sideways rather than cut their names short.
        self._table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self._notice.say(result.problem)
        self._draw()

    def _draw(self) -> None:
        figure: Chart | Grid | None = self._result.chart
        if self._result.tables:
            _, figure, finding = self._result.tables[self._word.currentIndex()]
            self._result = replace(self._result, finding=finding)
        self._copy.offer(figure.table if figure else None)
        asked = figure and figure.without_answer()
        self.ask(asked.title if asked else None)
        self._chart.view.show_figure(figure or distribution_chart([]))
        self._say_finding()

    def _say_finding(self) -> None:
        if self._result.asked != self._asked:
            self.say(WORKING, self.aside and " ")
        else:
            self.say(self._result.finding, self._result.aside)
