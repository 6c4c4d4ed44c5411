"""A page of controls that follows the current die, but only while it can be seen."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from dicelab.core.die import Die
from dicelab.gui.widgets.basics import GAP, STRETCH, Part, column, scrolled
from dicelab.gui.workbench import Workbench


class DiePage(QWidget):
    def __init__(self, workbench: Workbench) -> None:
        super().__init__()
        self.workbench = workbench
        workbench.die_changed.connect(self.refresh)

    def arrange(self, name: str, *parts: Part) -> None:
        self.setLayout(column(scrolled(column(*parts, STRETCH, spacing=GAP), name)))

    def show_die(self, die: Die) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        if self.isVisible():
            self.show_die(self.workbench.die)

    def showEvent(self, _event: QShowEvent) -> None:
        self.refresh()
