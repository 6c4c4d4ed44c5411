"""The Roller tab."""

from dicelab.gui.tabs.roller.tab import RollerTab

create = RollerTab
