"""How the answer changes with a named number, as a chart and a table."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QHeaderView

from dicelab.core.errors import DiceError
from dicelab.figures.charts.chart import Chart
from dicelab.figures.odds import distribution_chart
from dicelab.figures.page import Page
from dicelab.figures.sweeps import curves_of, sweep_chart, sweep_finding
from dicelab.gui.jobs import LatestJob
from dicelab.gui.tabs.odds.rule_list import RuleList
from dicelab.gui.tabs.odds.table_page import CopyTable
from dicelab.gui.widgets.answers import Covered
from dicelab.gui.widgets.basics import STRETCH, Notice, button, card, described, label, panel, row, whole_box
from dicelab.gui.widgets.chart_view import ChartView
from dicelab.gui.widgets.figure_card import FigureCard
from dicelab.gui.widgets.tab import TabPage
from dicelab.gui.widgets.text_table import TextTable
from dicelab.odds.program import Program, parse
from dicelab.odds.worksheet.findings import WORKING, left_out
from dicelab.odds.worksheet.settings import LARGEST_NUMBER, sweep_example
from dicelab.odds.worksheet.shares import Swept, number_text, one_line

_EXAMPLE = "This is an example. To sweep an expression of your own, write a name in it in place of a number."
_HEADING_WIDTH = 11

# An expression, its name, and its place among the colours.
Entry = tuple[Program, str, int]


@dataclass(frozen=True)
class _Result:
    asked: object
    chart: Chart | None = None
    headings: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    finding: str = "No answer yet. The note under the chart says why."
    aside: str = ""
    problem: str = ""


@lru_cache(maxsize=4)
def _swept(program: Program, over: str, values: range) -> Swept:
    return Swept.of(program.sweep(over, values))


def _work_out(entries: tuple[Entry, ...], over: str, values: range) -> Iterator[_Result | None]:
    """Yield the sweep of the entries, or without any that of the example."""
    asked, sweeps, problems = (entries, over, values), [], []
    example = ((parse(rule.text), rule.name, place) for place, rule in enumerate(sweep_example().rules))
    for program, name, place in entries or example:
        try:
            sweeps.append(_swept(program, over, values).named(name, place))
        except DiceError as error:
            problems.append(f"{name}: {error}")
        yield None
    if not sweeps:
        yield _Result(asked, problem=problems[0])
        return
    drawn = [one for one in sweeps if one.kind is sweeps[0].kind]
    finding, aside = sweep_finding(curves_of(drawn), over)
    aside = " ".join([aside, *left_out([one.first for one in sweeps if one not in drawn])]).strip()
    drawn.sort(key=lambda one: one.first.place)
    curves = curves_of(drawn)
    rows = [(number_text(value), *(one.text(index) for one in curves)) for index, value in enumerate(values)]
    headings = (over, *(curve.label for curve in curves))
    yield _Result(asked, sweep_chart(drawn), headings, rows, finding, aside, " ".join(problems))


class SweepPage(TabPage):
    question: str | None = "How does the answer change with the number?"

    def __init__(self, rules: RuleList) -> None:
        super().__init__(rules.workbench, rules.changed)
        self._rules, self._over, self._is_arriving = rules, "", False
        self._asked: object = None
        self._result = _Result(None)
        self._name = described(QComboBox(), "Swept number", "The name whose value is varied")
        self._name.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._name.activated.connect(lambda: rules.settings.change(swept=self._name.currentData()))
        self._low, self._high = (
            whole_box(name, "An end of the range", -LARGEST_NUMBER, LARGEST_NUMBER, 0)
            for name in ("From", "To")
        )
        self._low.valueChanged.connect(lambda low: rules.set_numbers(self._over, low=low))
        self._high.valueChanged.connect(lambda high: rules.set_numbers(self._over, high=high))
        self._range = panel(
            row(label("Sweep"), self._name, label("from"), self._low, label("to"), self._high)
        )
        self._adopt = button(
            "Open this example",
            "Put it in the list, to change it",
            partial(rules.show_example, sweep_example()),
        )
        self._notice, self._copy = Notice(), CopyTable(self.workbench)
        controls = row(self._range, self._adopt, STRETCH)
        # The caption is the expressions as typed, which the reader of a rulebook has no use for.
        self._chart = FigureCard(
            "Sweep", ChartView(self.workbench), page=Page(caption=False), below=(self._notice, controls)
        )
        self._table = TextTable(self.workbench, "Table of the sweep", text_columns=())
        self._table.setHorizontalScrollMode(TextTable.ScrollMode.ScrollPerPixel)
        self._table.horizontalHeader().setStretchLastSection(True)
        self.arrange(
            row(
                (self._chart, 3),
                (card((Covered(self.workbench, self._table), 1), row(STRETCH, self._copy)), 2),
            )
        )
        self._job = LatestJob(self)
        self._job.answered.connect(self._take)

    def showEvent(self, event: QShowEvent) -> None:
        self._is_arriving = True
        super().showEvent(event)

    def _entries(self) -> tuple[Entry, ...]:
        """The expressions that use the swept name, without its one value, which does not matter here."""
        entries = []
        for rule, answer, place in self._rules.sheet.shown:
            if self._over in answer.program.names and not answer.program.missing:
                entries.append(
                    (answer.program.without(self._over), rule.name.strip() or one_line(rule.text), place)
                )
        return tuple(entries)

    def show_now(self) -> None:
        rules = self._rules
        if not rules.sheet.is_read:
            self.say(self.finding or WORKING, self.aside)
            return
        names, wanted = rules.sheet.names, rules.settings.value.swept
        lacking = [one.answer.program for one in rules.sheet.shown if one.answer.program.missing]
        if self._is_arriving and lacking:
            # One who comes here with a name that has no value means to sweep it, unless another was chosen.
            self._is_arriving = False
            rules.set_numbers(*(name for program in lacking for name in program.missing))
            if wanted not in dict(lacking[0].values):
                rules.sweep(lacking[0].missing[0])
            return
        self._is_arriving = False
        self._over = wanted if wanted in names else next(iter(names), "")
        entries, example = self._entries(), sweep_example()
        self._show_range(names if entries else [])
        if entries:
            self._asked = asked = entries, self._over, rules.settings.value.number(self._over).sweep
        else:
            self._asked = asked = entries, example.numbers[0].name, example.numbers[0].sweep
        self._job.request(asked, _work_out(*asked))
        self._show_result()

    def _show_range(self, names: list[str]) -> None:
        self._range.setVisible(bool(names))
        self._adopt.setVisible(not names)
        if names != [self._name.itemData(index) for index in range(self._name.count())]:
            self._name.clear()
            for name in names:
                self._name.addItem(one_line(name, 16), name)
        self._name.setCurrentIndex(self._name.findData(self._over))
        number = self._rules.settings.value.number(self._over)
        for box, end in ((self._low, number.low), (self._high, number.high)):
            if box.value() != end:
                with QSignalBlocker(box):
                    box.setValue(end)

    def _take(self, result: _Result) -> None:
        self._result = result
        asked = result.chart and result.chart.without_answer()
        self.ask(asked.title if asked else None, "" if self._adopt.isHidden() else _EXAMPLE)
        self._chart.view.show_figure(result.chart or distribution_chart([]))
        headings = [textwrap.fill(name, _HEADING_WIDTH, break_long_words=False) for name in result.headings]
        self._table.show_rows(headings, result.rows)
        # With many lines, the table scrolls sideways rather than cut their names short.
        self._table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self._copy.offer(result.chart.rows if result.chart else None)
        self._notice.say(result.problem)
        self._show_result()

    def _show_result(self) -> None:
        if self._result.asked != self._asked:
            self.say(WORKING, self.aside and " ")
        else:
            self.say(self._result.finding, self._result.aside if self._adopt.isHidden() else _EXAMPLE)
