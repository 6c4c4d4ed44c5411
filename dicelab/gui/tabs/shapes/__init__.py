"""The Shapes tab."""

from dicelab.gui.tabs.shapes.tab import ShapesTab

create = ShapesTab
