"""The page lays out every outcome of two dice, to show why some sums are commoner than others."""

import numpy as np
from PySide6.QtWidgets import QWidget

from dicelab.core.errors import DiceError
from dicelab.core.rolling import Roller, RollSeries
from dicelab.fairness.run_words import AWAITING_ODDS, describe_ways
from dicelab.figures.comparison import outcomes_grid, sum_chances
from dicelab.gui.tabs.roller.subject import RolledDie
from dicelab.gui.widgets.basics import GAP, STRETCH, panel, row
from dicelab.gui.widgets.chart_view import ChartView
from dicelab.gui.widgets.figure_card import FigureCard, FigureView
from dicelab.gui.widgets.tab import TabPage
from dicelab.gui.workbench import Workbench
from dicelab.shapes.dice import compared_names

_QUESTION = "Which sum of two dice is the commonest, and why?"


class OutcomesPage(TabPage):
    question = _QUESTION

    def __init__(self, workbench: Workbench, rolled: RolledDie, die_menu: QWidget) -> None:
        super().__init__(workbench, rolled.changed)
        self._rolled = rolled
        self._sums: tuple[int, ...] = ()
        self._grid = FigureCard("Every outcome", FigureView(workbench))
        self._chances = FigureCard("Chance of each sum", ChartView(workbench, is_pickable=True))
        self._chances.view.question = _QUESTION
        self._chances.view.picked.connect(self._pick)
        self._chances.view.stepped.connect(
            lambda step: self._pick(round(self._chances.view.marked or 0) + step)
        )
        self.footer = panel(row(die_menu, STRETCH))
        self.arrange(row((self._grid, 1), (self._chances, 1), spacing=GAP))

    def _pick(self, position: int) -> None:
        if 0 <= position < len(self._sums):
            self._rolled.settings.change(explained_sum=self._sums[position])

    def _pair(self) -> tuple[RollSeries, int]:
        """Return two of the rolled die, or of the second if only that is thrown in pairs, and which it is."""
        rolled, versus = self._rolled, self._rolled.versus
        if versus and versus[1] == 2 and rolled.settings.value.dice != 2:
            return Roller(versus[0], 0, 2).snapshot(), 1
        return Roller(rolled.die, 0, 2).snapshot(), 0

    def show_now(self) -> None:
        try:
            pair, side = self._pair()
        except DiceError:
            self.say("This die's values are too far apart to lay out the sums of two.")
            self._grid.hide()
            self._chances.hide()
            return
        self._grid.show()
        self._chances.show()
        (name,), self._sums = compared_names(pair), pair.values
        total = self._rolled.settings.value.explained_sum
        if total is None or total not in pair.values:
            total = pair.values[int(np.round(pair.probabilities, 12).argmax())]
        hint = "Each cell is one outcome, and its area is its chance. Click a bar for another sum."
        self.say(describe_ways(pair, name, total), AWAITING_ODDS if pair.die.is_estimate else hint)
        self._grid.view.show_figure(outcomes_grid(pair, name, total, side))
        self._chances.view.marked = pair.values.index(total)
        self._chances.view.show_figure(sum_chances(pair, name, side))
