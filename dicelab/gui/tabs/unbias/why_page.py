"""Why the method works: every possible trial of a coin and of a d3."""

from PySide6.QtWidgets import QWidget

from dicelab.core.die import Die
from dicelab.figures.trials import TrialTable
from dicelab.gui.widgets.basics import GAP, STRETCH, TIGHT, WIDE, column, label, panel, row, scrolled
from dicelab.gui.widgets.figure_card import FigureCard, FigureView
from dicelab.gui.workbench import Workbench
from dicelab.shapes.bias import teaching_dice

_ARGUMENT = (
    "An accepted trial holds every value once, so its probability is the product of all their chances, in "
    "whatever order they came. Each value comes first in equally many orders, so the first roll is fair. "
    "You need not know the bias."
)
_ASSUMPTIONS = (
    "Rolls are independent: one does not sway the next. The bias is constant: the die does not wear, and "
    "the throw does not change. And a trial is discarded whole, not just its repeat."
)


class WhyPage(QWidget):
    def __init__(self, workbench: Workbench) -> None:
        super().__init__()
        self._weights = {sides: label(style="muted", wrap=True) for sides in (2, 3)}
        self._cards = {
            sides: FigureCard(f"All {sides**sides} trials", FigureView(workbench), below=(weights,))
            for sides, weights in self._weights.items()
        }
        self._cards[2].view.setMinimumHeight(4 * 24)
        self._cards[3].view.setMinimumHeight(9 * 24)
        self._cards[3].setMinimumWidth(470)
        words = column(
            label("The argument", "heading"),
            label(_ARGUMENT, wrap=True),
            label("What it assumes", "heading"),
            label(_ASSUMPTIONS, wrap=True),
            STRETCH,
            spacing=TIGHT,
            margin=GAP,
        )
        explanation = panel(column(scrolled(words, "Explanation"), margin=TIGHT), "card")
        self.setLayout(
            row((column((self._cards[2], 2), (explanation, 3)), 2), (self._cards[3], 3), spacing=WIDE)
        )

    def show_die(self, die: Die) -> None:
        """The die itself where it is small enough, and otherwise an example."""
        for sides, card in self._cards.items():
            shown = die if die.sides == sides else teaching_dice()[sides]
            self._weights[sides].setText(f"{shown.title}, with {shown.weights_text}")
            card.view.show_figure(TrialTable(shown))
