"""What a picture must offer to be shown, exported and copied."""

from typing import Protocol

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from dicelab.figures.palette import Palette
from dicelab.store.tables import Table


class Figure(Protocol):
    @property
    def title(self) -> str: ...

    @property
    def caption(self) -> str:
        """What a reader needs to repeat it, such as n and the seed."""

    def paint(self, painter: QPainter, box: QRectF, palette: Palette) -> None:
        """Draw everything but the title and the caption."""

    def table(self) -> Table:
        """The numbers behind the picture, under a row of headings."""
