"""The Unbias tab."""

from dicelab.gui.tabs.unbias.tab import UnbiasTab

create = UnbiasTab
