"""What the rule for ties does to a game."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from dicelab.core import limits
from dicelab.core.die import Die
from dicelab.core.errors import DiceError
from dicelab.core.text import displayed, percent
from dicelab.figures.charts.chart import Chart
from dicelab.figures.odds import distribution_chart
from dicelab.figures.sets import NO_TIE_DICE, balance_chart
from dicelab.gui.jobs import LatestJob
from dicelab.gui.tabs.odds.rule_list import RuleList
from dicelab.gui.widgets.basics import (
    Notice,
    WideChoice,
    card,
    described,
    label,
    row,
    shrinkable,
    whole_box,
)
from dicelab.gui.widgets.chart_view import ChartView
from dicelab.gui.widgets.figure_card import FigureCard
from dicelab.gui.widgets.tab import TabPage, swap_in_present
from dicelab.odds.program import AnyDiceProgram, Program
from dicelab.odds.worksheet.answers import Request, Shown, read
from dicelab.odds.worksheet.rewrites import fair_lookalike
from dicelab.odds.worksheet.settings import SIDES, Rule
from dicelab.sets.balance import tie_rules

_NO_TIES = (
    f"{NO_TIE_DICE} never give both sides the same number. If a modifier makes the totals equal, "
    "the side with the higher bonus wins, so nothing is rerolled."
)
_TWO_SIDES = "Give each side an expression of its own, such as d20 + 5 and d20 + 3."


class _Contest(NamedTuple):
    """In words already, as long fractions are slow to write."""

    finding: str
    aside: str
    chart: Chart


def _is_unfit(program: Program) -> bool:
    """Return whether the program cannot be a side, for another cause than a slip in its text."""
    if program.problem:
        return bool(program.missing)
    return isinstance(program, AnyDiceProgram) or program.meaning.is_yes_or_no or program.meaning.has_words


def _work_out(
    rules: tuple[Rule, ...], reach: int, die: Die, numbers: Mapping[str, int], is_hidden: bool
) -> Iterator[_Contest]:
    programs, names = [], []
    for side, rule in zip(SIDES, rules, strict=True):
        answer = read(rule.text, rule.dialect, die, numbers)
        program = answer.program
        if answer.problem:
            advice = "" if rule.is_compared else " Tick it in the list to mend it."
            raise DiceError(f"The {side}: {answer.problem}{advice}")
        if not program.problem and program.meaning.is_yes_or_no:
            raise DiceError(f"The {side}: Its answer is yes or no, and a contest needs numbers. {_TWO_SIDES}")
        programs.append(program)
        shown = Shown(rule, replace(answer, fair_die="" if is_hidden else fair_lookalike(program, die)), 0)
        names.append(shown.name_or(rule.title))
    attacker, defender = names
    balance = replace(tie_rules(programs[0], programs[1], reach), attacker=attacker, defender=defender)
    most, *_, least = (percent(share) for share in balance.contests[reach].wins if share is not None)
    ties = (
        "under every rule for ties" if least == most else f"if it wins the ties, and {least} if it loses them"
    )
    finding = f"“{attacker}” beats “{defender}” in {most} of contests {ties}."
    yield _Contest(finding, f"“{attacker}” is the attacker.", balance_chart(balance))


class BalancePage(TabPage):
    question = "How much does the rule for ties change the attacker's chance?"

    def __init__(self, rules: RuleList) -> None:
        super().__init__(workbench := rules.workbench, rules.changed)
        self._rules = rules
        self._sides = [
            shrinkable(described(WideChoice(), side.capitalize(), "One of the expressions in the list"))
            for side in SIDES
        ]
        controls = row()
        for box in self._sides:
            box.activated.connect(lambda: rules.choose_contest([one.currentIndex() for one in self._sides]))
            controls.addLayout(row(label(box.accessibleName()), (box, 1)), 1)
        reach = whole_box(
            "Modifiers", "The range of modifiers to the attacker", 1, limits.MAX_MODIFIER, 4, "± "
        )
        controls.addLayout(row(label("Modifiers"), rules.settings.tie("modifiers", reach)))
        self._notice = Notice()
        self._chart = FigureCard("The attacker's chance", ChartView(workbench))
        self._chart.view.question = self.question
        choices = card(controls, label(_NO_TIES, "muted", wrap=True))
        self.arrange((self._chart, 1), self._notice, choices)
        swap_in_present(workbench, [choices])
        self._contest_job = LatestJob(self)
        self._contest_job.answered.connect(self._show_balance)
        self._contest_job.refused.connect(self._show_refusal)

    def _show_refusal(self, cause: str) -> None:
        self._notice.say(cause)
        self.say("No answer yet. The note under the chart says why.")
        self._chart.view.show_figure(distribution_chart([]))

    def show_now(self) -> None:
        settings, die = self._rules.settings.value, self.workbench.die
        # The list is read once the typing pauses.
        if not (sheet := self._rules.sheet).is_read:
            return
        answers = zip(settings.compared, sheet.answers.each, strict=True)
        contest = settings.contest([index for index, answer in answers if _is_unfit(answer.program)])
        names = [displayed(rule.title) for rule in settings.listed]
        for box, index in zip(self._sides, contest or [-1, -1], strict=True):
            if names != [box.itemText(entry) for entry in range(box.count())]:
                box.clear()
                box.addItems(names)
            box.setCurrentIndex(index)
        sides = tuple(settings.listed[index] for index in contest) or (Rule(), Rule())
        key = (sides, settings.modifiers, die, Request.of(settings, die).numbers, self.workbench.hides_answer)
        self._contest_job.request(key, _work_out(*key))

    def _show_balance(self, contest: _Contest) -> None:
        self._notice.say()
        self.say(contest.finding, contest.aside)
        self._chart.view.show_figure(contest.chart)
