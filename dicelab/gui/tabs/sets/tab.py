"""The tab has a set of dice on the left, and a page for each question about it."""

from dicelab.gui.tabs.sets.draft import Draft
from dicelab.gui.tabs.sets.duel_pages import DuelsPage, GamePage
from dicelab.gui.tabs.sets.editor import SetEditor
from dicelab.gui.tabs.sets.order_page import OrderPage
from dicelab.gui.tabs.sets.sums_page import SumsPage, is_pair
from dicelab.gui.widgets.tab import Tab
from dicelab.gui.workbench import Workbench
from dicelab.sets.sicherman import is_sicherman


class SetsTab(Tab):
    # A class cannot reason about dice whose faces it does not see.
    presents_own_controls = True

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench)
        draft = self.draft = Draft(self, workbench)
        self.arrange_pages(
            "Sets pages",
            SetEditor(workbench, draft),
            {
                "Who beats whom": lambda: DuelsPage(workbench, draft),
                "Play": lambda: GamePage(workbench, draft),
                "Turn order": lambda: OrderPage(workbench, draft),
                "Same sums": lambda: SumsPage(workbench, draft),
            },
        )
        draft.picked.connect(self._turn)

    def _turn(self) -> None:
        """Sicherman dice open on their sums, and a set that is no pair leaves that page."""
        dice_set = self.draft.dice_set
        if is_pair(dice_set) and is_sicherman(dice_set.dice):
            self.pages.turn_to("Same sums")
        elif not is_pair(dice_set) and isinstance(self.page, SumsPage):
            self.pages.turn_to("Who beats whom")
