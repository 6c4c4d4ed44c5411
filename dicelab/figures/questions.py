"""A figure can be shown without its answer, for a class to predict. One that does not say how is covered."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from dicelab.core.die import Die
from dicelab.figures.charts.layers import Axis, Layer, LayerForm, Style
from dicelab.figures.drawing import BODY, CENTRE, Figure, font, pen, write
from dicelab.figures.palette import Palette
from dicelab.store.tables import Table

ANY_QUESTION = "What do you predict?"
IS_IT_FAIR = "Is this die fair?"
_MARK_SIZE, _LINE = 44, 22


def is_it_fair(die: Die) -> str:
    return "Is this coin fair?" if die.is_coin else IS_IT_FAIR


def invitation(x: Axis, y: Axis) -> Layer:
    """Return a note for the top corner of a chart that is left empty, so that it does not look broken."""
    corner = np.array([x.low + 0.02 * (x.high - x.low)]), np.array([0.97 * y.high])
    return Layer("", Style(LayerForm.NOTES, "muted"), *corner, texts=("Sketch your prediction with a pen.",))


@dataclass(frozen=True)
class Cover:
    """An empty frame with a question mark stands in for a figure that is all answer."""

    title: str = ANY_QUESTION
    caption: str = ""
    words: str = "The answer is hidden"

    def without_answer(self) -> "Cover":
        return self

    def table(self) -> Table:
        return [("question",), (self.title,)]

    def paint(self, painter: QPainter, box: QRectF, palette: Palette) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen(palette.faint, dashed=True))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(box.adjusted(1, 1, -1, -1), 6, 6)
        words = QRectF(box.left(), box.center().y() - _LINE / 2, box.width(), _LINE)
        if box.height() > 2 * _MARK_SIZE:
            write(painter, words.translated(0, -16), "?", palette.muted, font(_MARK_SIZE, bold=True), CENTRE)
            words.translate(0, _LINE)
        write(painter, words, self.words, palette.muted, font(BODY), CENTRE)


def without_answer(figure: Figure, question: str = "") -> Figure:
    """Return what the figure's own `without_answer` gives, or else a cover with the question.

    A figure that has nothing to hide returns itself from that method.
    """
    asked: Figure | None = figure.without_answer() if hasattr(figure, "without_answer") else None
    return asked or Cover(question or ANY_QUESTION)
