"""A diverging colour scale for how far each face is from its fair share."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from dicelab.core.die import Die
from dicelab.core.text import approximate
from dicelab.figures.drawing import CENTRE, LEFT, RIGHT, write
from dicelab.figures.palette import Palette
from dicelab.shapes.geometry.polyhedron import Points

KEY_HEIGHT = 40

NEUTRAL = (232, 234, 238)
_LESS_FAIR_MORE = np.array([(43, 108, 212), NEUTRAL, (240, 130, 20)])
_KEY_STEPS = 11


def _colours(positions: Points) -> Points:
    return np.column_stack([np.interp(positions, (-1, 0, 1), channel) for channel in _LESS_FAIR_MORE.T])


class WeightColours:
    """`excess` is each label's share against its due, less 1. `words` are for below, at and above that."""

    def __init__(self, excess: Points, words: tuple[str, str, str], least_scale: float = 0) -> None:
        self._excess, self._words = np.round(excess, 12), words
        self._most = max(float(np.abs(self._excess).max()), least_scale) or 0.1
        self._least = min(self._most, 1.0)

    @classmethod
    def of(cls, die: Die, least_scale: float = 0, is_assumed: bool = False) -> "WeightColours":
        excess = np.array(die.probabilities, dtype=float) / np.array(die.fair_probabilities, dtype=float) - 1
        of_labels = excess[np.searchsorted(die.values, [label.value for label in die.labels])]
        return cls(
            of_labels, ("less likely", "assumed even" if is_assumed else "fair", "more likely"), least_scale
        )

    def of_labels(self) -> Points:
        """Red, green and blue from 0 to 255, (L, 3)."""
        return _colours(self._excess / np.where(self._excess < 0, self._least, self._most))

    def paint_key(self, painter: QPainter, box: QRectF, palette: Palette) -> None:
        width = min(box.width() - 16, 330)
        key = QRectF(box.center().x() - width / 2, box.bottom() - KEY_HEIGHT + 8, width, 10)
        for step, colour in enumerate(_colours(np.linspace(-1, 1, _KEY_STEPS)).astype(int).tolist()):
            # Each reaches a little under the next, so that no seam shows.
            swatch = QRectF(key.left() + step * width / _KEY_STEPS, key.top(), width / _KEY_STEPS + 1, 10)
            painter.fillRect(swatch & key, QColor(*colour))
        labels = QRectF(key.left(), key.bottom(), width, 20)
        less, due, more = self._words
        for text, align in (
            ("never" if self._least == 1 else f"{approximate(100 * self._least, 2)}% {less}", LEFT),
            (due, CENTRE),
            (f"{approximate(100 * self._most, 2)}% {more}", RIGHT),
        ):
            write(painter, labels, text, palette.muted, align=align)
