"""Pages that follow changes, but only while they can be seen."""

from PySide6.QtCore import SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from dicelab.core.die import Die
from dicelab.gui.widgets.basics import GAP, STRETCH, Part, column, scrolled
from dicelab.gui.workbench import Workbench


class LivePage(QWidget):
    def __init__(self, changed: SignalInstance) -> None:
        super().__init__()
        changed.connect(self.refresh)

    def show_now(self) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        if self.isVisible():
            self.show_now()

    def showEvent(self, _event: QShowEvent) -> None:
        self.refresh()


class DiePage(LivePage):
    """Controls for the current die."""

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench.die_changed)
        self.workbench = workbench

    def arrange(self, name: str, *parts: Part) -> None:
        self.setLayout(column(scrolled(column(*parts, STRETCH, spacing=GAP), name)))

    def show_die(self, die: Die) -> None:
        raise NotImplementedError

    def show_now(self) -> None:
        self.show_die(self.workbench.die)
