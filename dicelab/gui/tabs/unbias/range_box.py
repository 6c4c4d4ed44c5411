"""Choosing the die that one wants."""

from dicelab.gui.widgets.basics import OpenChoice
from dicelab.unbias.methods import typed_range


class RangeBox(OpenChoice):
    def __init__(self, name: str, first: str) -> None:
        usual = ["coin", "d4", "d6", "d8", "d10", "d12", "d20", "d100", "52", "1,000,000", "128 bits"]
        super().__init__(name, "Pick a die, or type how many results there are to choose among", usual)
        self.setCurrentText(first)

    def range(self) -> int:
        return typed_range(self.currentText())
