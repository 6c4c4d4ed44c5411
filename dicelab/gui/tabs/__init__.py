"""The tabs are registered here, in order. The tab bar, the View menu, F1 and the manual follow this list."""

from pkgutil import resolve_name
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from dicelab.gui.workbench import Workbench


class TabEntry(NamedTuple):
    title: str
    question: str
    widget: str
    """It names the tab's class, which is imported on first use so that the window opens quickly."""
    manual_pages: tuple[str, ...]
    """F1 opens the first of them."""

    def create(self, workbench: Workbench) -> QWidget:
        tab: QWidget = resolve_name(f"{__name__}.{self.widget}")(workbench)
        return tab


TABS = (
    TabEntry(
        "Shapes",
        "What dice exist, and why are they fair?",
        "shapes.tab:ShapesTab",
        ("shapes", "isohedra", "making", "kits"),
    ),
    TabEntry("Roller", "What does a biased die look like?", "roller.tab:RollerTab", ("roller", "loading")),
    TabEntry(
        "Unbias",
        "How do I get fair results from an unfair die?",
        "unbias.tab:UnbiasTab",
        ("unbias", "unbias-proof"),
    ),
    TabEntry(
        "Odds",
        "What are the chances of this rule in my game?",
        "odds.tab:OddsTab",
        ("odds", "notation", "dialects"),
    ),
    TabEntry("Test", "Is my real die fair?", "test.tab:VerdictTab", ("test", "importing", "tabletop")),
    TabEntry("Throw", "What will this shape do on a table?", "throw.tab:ThrowTab", ("throw", "physics")),
    TabEntry(
        "Sets",
        "Which dice never tie, beat each other in a circle, or sum alike?",
        "sets.tab:SetsTab",
        ("sets",),
    ),
    TabEntry(
        "Draw",
        "Who goes first, with no ties, and can everyone check it?",
        "draw.tab:DrawTab",
        ("draw", "draw-protocol"),
    ),
)
