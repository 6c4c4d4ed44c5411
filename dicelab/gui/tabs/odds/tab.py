"""Expressions on the left, and a page for each way to see their odds."""

from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent

from dicelab.gui.tabs.odds.balance_page import BalancePage
from dicelab.gui.tabs.odds.cards import RulePanel
from dicelab.gui.tabs.odds.chances_page import ChancesPage
from dicelab.gui.tabs.odds.rule_list import RuleList
from dicelab.gui.tabs.odds.sweep_page import SweepPage
from dicelab.gui.tabs.odds.table_page import TablePage
from dicelab.gui.widgets.tab import Tab
from dicelab.gui.workbench import Workbench

_USUAL_WIDTH, _PROGRAMS_WIDTH, _LARGEST_SHARE = 348, 540, 0.4
_LONGEST_EXPRESSION = 200


class OddsTab(Tab):
    controls_width = _USUAL_WIDTH

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench)
        rules = self.rules = RuleList(self, workbench)
        self.arrange_pages(
            "Odds pages",
            RulePanel(rules),
            {
                "Chances": ChancesPage(rules),
                "Table": lambda: TablePage(rules),
                "Sweep": lambda: SweepPage(rules),
                "Game balance": lambda: BalancePage(rules),
            },
        )
        # Otherwise the page titles and the chart jump by a line whenever there is more to say.
        policy = self.aside.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.aside.setSizePolicy(policy)
        rules.sweep_wanted.connect(self._turn)
        rules.settings.changed.connect(self._make_room)

    def _make_room(self) -> None:
        """Widen the list while it shows a program, as far as the picture can spare the room."""
        settings = self.rules.settings.value
        is_long = any(len(settings.listed[index].text) > _LONGEST_EXPRESSION for index in settings.compared)
        spare = round(_LARGEST_SHARE * self.width() / self.workbench.control_scale)
        self.controls_width = max(_USUAL_WIDTH, min(_PROGRAMS_WIDTH, spare) if is_long else 0)
        self.fit_controls()

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._make_room()

    def _turn(self, is_swept: bool) -> None:
        if is_swept or isinstance(self.page, SweepPage):
            self.pages.turn_to("Sweep" if is_swept else "Chances")

    def showEvent(self, _event: QShowEvent) -> None:
        self.rules.watch(True)

    def hideEvent(self, _event: QHideEvent) -> None:
        self.rules.watch(False)
