"""The Throw tab."""

from dicelab.gui.tabs.throw.tab import ThrowTab

create = ThrowTab
