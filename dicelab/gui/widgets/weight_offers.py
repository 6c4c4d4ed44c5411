"""The ways on for a die whose weights a print would not have: load it, design it, or print it fair."""

from PySide6.QtCore import Signal

from dicelab.core.die import Die
from dicelab.gui.widgets.offers import Question
from dicelab.gui.workbench import Workbench


class WeightOffers(Question):
    """The offers take no room until they have a die to be about."""

    leaving = Signal()
    """The window is about to turn to another tab."""
    dropped = Signal()
    """The die is to be printed without its weights."""

    def __init__(self, workbench: Workbench) -> None:
        super().__init__()
        self._workbench, self._die = workbench, workbench.die

    def offer(self, die: Die, cause: str) -> None:
        """Show the offers for a die, or hide them if there is no `cause`."""
        self._die = die
        if cause:
            ways = {"Load it": self._go_to_load, "Design it": self._go_to_design}
            self.ask(cause, {**ways, "Print it fair": self.dropped.emit})
        else:
            self.withdraw()

    def _go_to(self, tab: str, page: str) -> None:
        self.leaving.emit()
        self._workbench.choose_die(self._die)
        self._workbench.page_wanted.emit(tab, page)

    def _go_to_load(self) -> None:
        self._go_to("Roller", "Rolls")
        self._workbench.load_wanted.emit()

    def _go_to_design(self) -> None:
        self._workbench.throw.change(aim="weights")
        self._go_to("Throw", "Design")
