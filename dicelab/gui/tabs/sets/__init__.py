"""The Sets tab."""

from dicelab.gui.tabs.sets.tab import SetsTab

create = SetsTab
