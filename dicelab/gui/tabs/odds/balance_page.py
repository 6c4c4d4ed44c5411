"""What the rule for ties does to a game."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLineEdit

from dicelab.core import limits
from dicelab.core.die import Die
from dicelab.figures.charts.chart import Chart
from dicelab.figures.odds import distribution_chart
from dicelab.figures.sets import NO_TIE_DICE, RULE_NAMES, balance_chart
from dicelab.gui.jobs import LatestJob
from dicelab.gui.tabs.odds.rule_list import TYPING_MS
from dicelab.gui.widgets.basics import STRETCH, TIGHT, Notice, card, column, described, form, label, whole_box
from dicelab.gui.widgets.chart_view import ChartView
from dicelab.gui.widgets.figure_card import FigureCard
from dicelab.gui.widgets.offers import Offers
from dicelab.gui.widgets.tab import Pages, TabPage
from dicelab.gui.widgets.text_table import TextTable
from dicelab.gui.workbench import Workbench
from dicelab.odds.worksheet.answers import Answer, read
from dicelab.sets.balance import (
    CONTEST_HEADINGS,
    tie_rules,
)

_NO_TIES = (
    f"{NO_TIE_DICE} never give both sides the same number. If a modifier makes the totals equal, "
    "the side with the higher bonus wins, so nothing is rerolled."
)
_HEADINGS = (CONTEST_HEADINGS[0], *RULE_NAMES, *CONTEST_HEADINGS[1 + len(RULE_NAMES) :])


class _Contest(NamedTuple):
    """In words already, as long fractions are slow to write."""

    finding: str
    chart: Chart
    rows: list[Sequence[str]]


def _work_out(
    attacker: str, defender: str, reach: int, die: Die
) -> Iterator[tuple[list[Answer], _Contest | None]]:
    """Yield the readings of the two sides, and then those with the contest."""
    sides = [read(text, None, die, {}) for text in (attacker, defender)]
    yield sides, None
    balance = tie_rules(sides[0].program, sides[1].program, reach)
    yield (
        sides,
        _Contest(balance.finding, balance_chart(balance), [contest.texts for contest in balance.contests]),
    )


class BalancePage(TabPage):
    question = "How much does the rule for ties change the attacker's chance?"

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench, workbench.die_changed)
        self._settings = workbench.odds
        self._typing = QTimer(self, singleShot=True, interval=TYPING_MS)
        self._typing.timeout.connect(self.refresh)
        self._sides = {
            role: described(
                QLineEdit(maxLength=limits.MAX_EXPRESSION_LENGTH + 1),
                role.capitalize(),
                "An expression; “die” is the current die",
            )
            for role in ("attacker", "defender")
        }
        self._readings = [
            described(label(style="muted", wrap=True), f"Reading of the {role}", "") for role in self._sides
        ]
        self._offers = [Offers(partial(self._reread, role)) for role in self._sides]
        reach = whole_box(
            "Modifiers", "The range of modifiers to the attacker", 1, limits.MAX_MODIFIER, 4, "± "
        )
        fields = form(*self._sides.values(), self._settings.tie("modifiers", reach))
        for place, (role, box) in enumerate(self._sides.items()):
            box.textEdited.connect(partial(self._take_side, role))
            fields.insertRow(2 * place + 1, column(self._readings[place], self._offers[place], spacing=TIGHT))
        self._settings.changed.connect(self._follow_settings)
        self._notice = Notice()
        contest = card(
            label("A contest", "heading"), self._notice, fields, label(_NO_TIES, "muted", wrap=True)
        )
        self.set_controls(contest, STRETCH)
        self._chart = FigureCard("The attacker's chance", ChartView(workbench))
        self._chart.view.question = self.question
        self._contests = TextTable(workbench, "Contests", text_columns=())
        self.arrange(
            Pages(workbench, "Balance pages", {"Contest": self._chart, "By modifier": card(self._contests)})
        )
        self._contest_job = LatestJob(self)
        self._contest_job.answered.connect(self._show_balance)
        self._contest_job.refused.connect(self._show_refusal)
        self._follow_settings()

    def _take_side(self, role: str, text: str) -> None:
        self._typing.start()
        self._settings.change(**{role: text})

    def _follow_settings(self) -> None:
        for role, box in self._sides.items():
            if box.text() != (text := getattr(self._settings.value, role)):
                box.setText(text)
        if not self._typing.isActive():
            self.refresh()

    def _reread(self, role: str, text: str, _dialect: str | None) -> None:
        self._settings.change(**{role: text})

    def _show_readings(self, answers: list[Answer]) -> None:
        for reading, offers, answer in zip(self._readings, self._offers, answers, strict=True):
            reading.setText(answer.reading)
            reading.setVisible(bool(answer.reading))
            # A contest is always read as dicelab reads it.
            offers.show_offers([offer for offer in answer.offers if offer.note.dialect is None])

    def _show_refusal(self, cause: str) -> None:
        # The lines after the first spell out what the buttons offer.
        self._notice.say(cause.partition("\n")[0])
        self.say("No answer yet. The note beside the expressions says why.")
        self._chart.view.show_figure(distribution_chart([]))
        self._contests.show_rows(_HEADINGS, [])

    def show_now(self) -> None:
        settings, die = self._settings.value, self.workbench.die
        key = settings.attacker, settings.defender, settings.modifiers, die
        self._contest_job.request(key, _work_out(*key))

    def _show_balance(self, answer: tuple[list[Answer], _Contest | None]) -> None:
        sides, contest = answer
        self._show_readings(sides)
        if contest is None:
            return
        self._notice.say()
        self.say(contest.finding)
        self._chart.view.show_figure(contest.chart)
        level = len(contest.rows) // 2
        self._contests.show_rows(_HEADINGS, contest.rows, [level], wide=range(1, 5))
        self._contests.centre_on(level)
