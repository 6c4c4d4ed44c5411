"""The Test tab."""

from dicelab.gui.tabs.test.tab import VerdictTab

create = VerdictTab
