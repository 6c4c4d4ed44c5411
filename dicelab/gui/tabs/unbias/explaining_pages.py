"""These pages show why the methods work, and what they cost."""

import math
from fractions import Fraction

from PySide6.QtWidgets import QComboBox, QStackedWidget

from dicelab.core.die import Die
from dicelab.core.text import abridged, exact, percent
from dicelab.figures.trials import AcceptedOrders, Reorderings, TrialTable
from dicelab.figures.unbias import HOW_MANY_ROLLS, CoinSquare, cost_chart
from dicelab.gui.tabs.unbias.subject import BiasSlider, UnbiasedDie
from dicelab.gui.widgets.answers import AnswerLabel, Covered
from dicelab.gui.widgets.basics import (
    GAP,
    STRETCH,
    WIDE,
    column,
    described,
    explanation,
    label,
    panel,
    row,
)
from dicelab.gui.widgets.chart_view import ChartView
from dicelab.gui.widgets.figure_card import FigureCard, FigureView
from dicelab.gui.widgets.ready_dice import shape_menu
from dicelab.gui.widgets.tab import TabPage
from dicelab.gui.widgets.text_table import TextTable
from dicelab.gui.workbench import Workbench
from dicelab.shapes.bias import BENT_COIN, WEIGHTED_D3, WEIGHTED_D6, ready_dice, with_chance
from dicelab.unbias.cost import SPEEDS, Cost, cost_finding, yield_table
from dicelab.unbias.methods import QUICK, THRIFTY

_ASSUMPTIONS = (
    "Rolls are independent: one does not sway the next. The bias is constant: the die does not wear, and "
    "the throw does not change."
)
_WHY_TRIALS_ARE_EQUAL = (
    "Each is the product of the same three chances, and each value comes first in two of them."
)
_MOST_SIDES_EXPLAINED, _EVERY_TRIAL = 8, "Every possible trial"
_READY = (BENT_COIN, WEIGHTED_D3, WEIGHTED_D6)
_INDEPENDENCE = "This assumes that tosses do not affect each other."
_WHY_ORDERS_WORK = {
    "Every order is equally likely": "The rolls 1, 1, 2, 3 have the same chance in any order, whatever the "
    "bias: it is the product of the same four numbers. Von Neumann's method uses this only when no value "
    "repeats. These two use it always.",
    "Quick": "After each roll, line up the orders that are still undecided. Deal as many as will go evenly "
    "among the results. If yours is dealt, you have a result; if it is left over, roll again.",
    "Thrifty": "Wait for a long block of rolls, and take its number among all its own orders: a huge, "
    "perfectly fair number. Pool these, and draw results from the pool. It must be given a finished list: "
    "stopping as soon as it has a result is biased.",
    "What they assume": _ASSUMPTIONS,
}

_VON_NEUMANN_HEADINGS = ("Die", "Discarded", "Rolls per result", "Wait")
_COMPARISON_HEADINGS: tuple[str, ...] = ("Die", "Von Neumann", "Quick", "Thrifty", "Least possible")
_ABOUT_OTHER_METHODS = (
    "Quick and Thrifty are two cleverer methods, which are just as fair and discard nothing."
)
_LONGEST_NAME, _LONGEST_FRACTION = 16, 1000
_NEXT_TO_NONE = 1e-8


class WhyPage(TabPage):
    question = "With a biased die, is one order of the same rolls likelier than another?"

    def __init__(self, workbench: Workbench, rolled: UnbiasedDie) -> None:
        super().__init__(workbench, rolled.changed)
        self._rolled, self._example_d3 = rolled, ready_dice()[WEIGHTED_D3].named("Example d3")
        self._trials = FigureCard(_EVERY_TRIAL, FigureView(workbench))
        self._trials.view.least_room = (480, 260)
        self._sides = self._trials.add_choice(
            {
                "This die": "Show an accepted trial of the current die for each result",
                "A coin": "Show two tosses as a square",
                "Three sides": "Show all 27 trials of a d3",
            },
            self._choose_example,
        )
        self._bias = BiasSlider(workbench)
        self._bias.moved.connect(self._bend)
        self._slider_row = panel(row(shape_menu(self, workbench, *_READY), STRETCH, (self._bias, 2), STRETCH))
        self._slider_row.setParent(self)
        self._slider_row.hide()
        caption = AnswerLabel(workbench, style="muted")
        caption.setText(Reorderings.caption)
        self._orders = FigureCard("All 12 orders", FigureView(workbench), below=(caption,))
        self._trials.view.question = self._orders.view.question = self.question
        self._layouts = QStackedWidget()
        self._layouts.addWidget(panel(row(self._trials)))
        self._layouts.addWidget(
            panel(
                row((Covered(workbench, explanation(_WHY_ORDERS_WORK)), 2), (self._orders, 3), spacing=WIDE)
            )
        )
        self.arrange(self._layouts)

    @property
    def _die(self) -> Die:
        """Return the die itself, unless it has too many sides or an example has been asked for."""
        die, settings = self.workbench.die, self._rolled.settings.value
        sides = settings.example_sides if settings.example_beside == die.sides else die.sides
        if sides == die.sides and 2 <= sides <= _MOST_SIDES_EXPLAINED:
            return die
        return self._example_d3 if sides == 3 else self._rolled.example_coin

    def _choose_example(self) -> None:
        choice = self._sides.checkedId()
        beside = self.workbench.die.sides if choice else 0
        self._rolled.settings.change(example_sides=3 if choice == 2 else 2, example_beside=beside)

    def _bend(self, chance: Fraction, gesture: object) -> None:
        if self._die is self._example_d3:
            self._example_d3 = with_chance(self._example_d3, chance)
            self.refresh()
        else:
            self._rolled.bend(self._die, chance, gesture)

    def show_now(self) -> None:
        rolled = self._rolled
        self.ask(WhyPage.question)
        self._layouts.setCurrentIndex(not rolled.is_von_neumann)
        self.footer = self._slider_row if rolled.is_von_neumann else None
        if not rolled.is_von_neumann:
            self._orders.view.show_figure(Reorderings(QUICK if QUICK in rolled.methods else THRIFTY))
            self.say("The same rolls are equally likely in any order, whatever the bias.")
            return
        die = self._die
        self._bias.show_die(die)
        example = (
            "" if die is self.workbench.die else f"This {'coin' if die.sides == 2 else 'd3'} is an example. "
        )
        self._sides.button(0).setVisible(3 < self.workbench.die.sides <= _MOST_SIDES_EXPLAINED)
        self._sides.button(die.sides - 1 if die.sides <= 3 else 0).setChecked(True)
        each = percent(math.prod(die.probabilities, start=Fraction(1)))
        if die.sides > 3:
            self._trials.show_as("Accepted trials", orders := AcceptedOrders(die))
            self.say(
                f"All {math.factorial(die.sides):,} accepted trials are equally likely, whatever the bias: "
                f"here {each} each.",
                f"Each is the product of the same {die.sides} chances. {orders.caption}",
            )
            return
        if die.sides == 3:
            self._trials.show_as(_EVERY_TRIAL, TrialTable(die))
            self.say(
                f"The six accepted trials are equally likely, whatever the bias: here {each} each.",
                example + _WHY_TRIALS_ARE_EQUAL,
            )
            return
        self._trials.show_as(_EVERY_TRIAL, square := CoinSquare(die))
        first, second = (pair for pair in square.pairs if pair.result)
        self.ask(f"With a bent coin, which is likelier: {first.name} or {second.name}?")
        self.say(
            f"{first.name} and {second.name} are equally likely, whatever the bias: here {each} each.",
            f"{example}Move the slider, and the two blue areas stay equal. {_INDEPENDENCE}",
        )


def _discarded(cost: Cost) -> str:
    share = "nearly all" if 0 < cost.accept < _NEXT_TO_NONE else percent(cost.discard)
    return f"{share} ({exact(cost.discard)})" if 1 < cost.discard.denominator < _LONGEST_FRACTION else share


class CostPage(TabPage):
    question = HOW_MANY_ROLLS

    def __init__(self, workbench: Workbench, rolled: UnbiasedDie) -> None:
        super().__init__(workbench, rolled.changed)
        self._rolled = rolled
        self._heading = label(style="heading")
        self._speed = described(QComboBox(), "Rolling speed", "The speed for which waiting times are given")
        self._speed.addItems([speed.name for speed in SPEEDS])
        self._speed.setCurrentIndex(1)
        self._speed.setMinimumWidth(120)
        self._speed.currentIndexChanged.connect(self.refresh)
        self._table = TextTable(workbench, "Costs", longest=37)
        heading = row(self._heading, self._speed, STRETCH, shape_menu(self, workbench, *_READY))
        content = column(heading, Covered(workbench, self._table), spacing=0)
        content.setContentsMargins(WIDE, GAP - 2, GAP, 0)
        self._chart = FigureCard("Rolls per result", ChartView(workbench))
        self._chart.view.least_room = (440, 300)
        self._chart.view.question = HOW_MANY_ROLLS
        self._chart.setMinimumWidth(300)
        self.arrange(row((self._chart, 4), (panel(content, "card"), 5)))

    def show_now(self) -> None:
        """List every method, or else von Neumann's in detail."""
        die, compares = self.workbench.die, not self._rolled.is_von_neumann
        *fair, current = yields = yield_table(die)
        speed = SPEEDS[self._speed.currentIndex()]
        self._heading.setText("Rolls per fair result" if compares else "Waiting, at")
        self._speed.setVisible(not compares)
        if compares:
            headings, rows = _COMPARISON_HEADINGS, [one.texts for one in yields]
        else:
            costs = (one.von_neumann for one in yields)
            headings = _VON_NEUMANN_HEADINGS
            rows = [(c.name, _discarded(c), c.rolls_text, c.wait_text(speed)) for c in costs]
        shown = [(abridged(name, _LONGEST_NAME), *rest) for name, *rest in rows]
        # A fair die of a usual size is listed already.
        own = shown.index(shown[-1])
        self._table.show_rows(
            headings, shown[:-1] if own < len(fair) else shown, marked=[own], wide=[len(headings) - 1]
        )
        self._chart.view.show_figure(cost_chart(fair, current, speed))
        self.say(cost_finding(current), _ABOUT_OTHER_METHODS)
