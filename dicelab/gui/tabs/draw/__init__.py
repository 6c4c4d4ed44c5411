"""The Draw tab."""

from dicelab.gui.tabs.draw.tab import DrawTab

create = DrawTab
