"""Tables of shaded cells: of any numbers, and of all the outcomes of two dice."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from dicelab.figures.drawing import (
    BODY,
    CENTRE,
    RIGHT,
    SMALL,
    fill_with,
    fitted,
    font,
    pen,
    text_width,
    with_alpha,
    write,
)
from dicelab.figures.palette import Palette
from dicelab.store.tables import Table

_LINE, _LARGEST_CELL, _WIDEST_LABEL = 15, (130, 76), 130
_TINY = 11
_DEEPEST_SHADE = 0.5
_KEY_ROW, _HEADING, _LARGEST_TEXT, _LEAST_RULED = 22, 20, 26, 5


@dataclass(frozen=True, eq=False)
class Grid:
    """A table whose `shades` run from −1 (orange) to 1 (blue). `texts` gives a cell's lines, the first bold.

    A line may offer a shorter form after a tab. What does not fit is left out.
    """

    title: str
    caption: str
    across: str
    columns: Sequence[str]
    rows: Sequence[str]
    shades: NDArray[np.float64]
    texts: Callable[[int, int], Sequence[str]]
    numbers: Callable[[], Table]
    worksheet: "Callable[[], Grid] | None" = None

    def without_answer(self) -> "Grid | None":
        return self.worksheet() if self.worksheet else None

    def table(self) -> Table:
        return self.numbers()

    def paint(self, painter: QPainter, box: QRectF, palette: Palette) -> None:
        bold = font(SMALL, bold=True)
        stub = min(max(text_width(row, bold) for row in self.rows) + 8, _WIDEST_LABEL, box.width() / 4)
        cells = box.adjusted(stub, 20 + (18 if self.across else 0), 0, 0)
        width = min(cells.width() / len(self.columns), _LARGEST_CELL[0])
        height = min(cells.height() / len(self.rows), _LARGEST_CELL[1])
        cells.translate((cells.width() - width * len(self.columns)) / 2, 0)
        top = QRectF(cells.left(), box.top(), width * len(self.columns), 18)
        write(painter, top, self.across, palette.muted, align=CENTRE)
        widest = min(max(text_width(column, bold) for column in self.columns), 24) + 2
        stride = int(np.ceil(widest / width))
        for column in range(0, len(self.columns), stride):
            place = QRectF(
                cells.left() + (column - (stride - 1) / 2) * width, cells.top() - 20, stride * width, 18
            )
            write(
                painter, place, fitted(self.columns[column], place.width(), bold), palette.text, bold, CENTRE
            )
        for row in range(0, len(self.rows), int(np.ceil(12 / height))):
            place = QRectF(cells.left() - stub, cells.top() + row * height, stub - 6, height)
            write(painter, place, fitted(self.rows[row], place.width(), bold), palette.text, bold, RIGHT)
        gap = 1.0 if min(width, height) > 10 else 0.0
        for (row, column), shade in np.ndenumerate(self.shades):
            cell = QRectF(
                cells.left() + column * width, cells.top() + row * height, width - gap, height - gap
            )
            colour = palette.accent if shade > 0 else palette.contrast
            painter.fillRect(
                cell,
                with_alpha(colour, _DEEPEST_SHADE * min(abs(shade), 1))
                if shade
                else with_alpha(palette.grid, 1),
            )
            if min(width, height) >= _TINY + 2:
                _paint_texts(painter, cell, self.texts(row, column), palette)


def _paint_texts(painter: QPainter, cell: QRectF, lines: Sequence[str], palette: Palette) -> None:
    lines = lines if len(lines) * (_TINY + 0.5) <= cell.height() else lines[:1]
    pitch = min(cell.height() / len(lines), _LINE)
    size = BODY if cell.width() >= 64 else SMALL if min(cell.width(), cell.height() + 8) >= 26 else _TINY
    size = _TINY + 1 if pitch < _LINE and len(lines) > 1 else size
    for index, line in enumerate(lines):
        typeface = font(size, bold=len(lines) > 1) if not index else font(min(size, SMALL) - 1)
        fitting = (text for text in line.split("\t") if text_width(text, typeface) <= cell.width() - 1)
        top = cell.center().y() + (index - len(lines) / 2) * pitch
        write(
            painter,
            QRectF(cell.left(), top, cell.width(), pitch),
            next(fitting, ""),
            palette.text,
            typeface,
            CENTRE,
        )


class Shading(IntEnum):
    """The classes of outcomes. They differ in lightness and in form, and not only in colour."""

    PLAIN = 0
    SOLID = 1
    CORNERED = 2


class Side(NamedTuple):
    """A die along one side of a grid of outcomes. Without `chances`, its `marks` are equally likely."""

    name: str
    marks: Sequence[str]
    chances: Sequence[float] = ()

    @property
    def shares(self) -> NDArray[np.float64]:
        weights = np.array(self.chances or [1] * len(self.marks), dtype=float)
        return np.asarray(weights / weights.sum())


@dataclass(frozen=True, eq=False)
class OutcomeGrid:
    """Every outcome of two dice, as a square in which each cell's area is its chance.

    `shadings` has a `Shading` for each row and column, and `key` says what they mean. `texts` gives a
    cell's text, which is left out if it does not fit. A text may offer a shorter form after a tab.
    """

    title: str
    caption: str
    down: Side
    across: Side
    texts: Callable[[int, int], str]
    shadings: NDArray[np.int64]
    key: Mapping[Shading, str]
    colour: str | int = "accent"

    def table(self) -> Table:
        chances = np.outer(self.down.shares, self.across.shares)
        body = (
            (self.down.marks[i], self.across.marks[j], self.texts(i, j).split("\t")[0], float(chance))
            for (i, j), chance in np.ndenumerate(chances)
        )
        return [(self.down.name, self.across.name, "outcome", "probability"), *body]

    def paint(self, painter: QPainter, box: QRectF, palette: Palette) -> None:
        box = box.adjusted(0, self._paint_key(painter, box, palette) + 2 * _HEADING, 0, -1)
        bold = font(BODY, bold=True)
        stub = min(max(text_width(mark, bold) for mark in self.down.marks), box.width() / 5) + 8
        size = max(min(box.width() - stub - _HEADING - 1, box.height()), 1)
        square = QRectF(box.center().x() + (stub + _HEADING - size) / 2, box.top(), size, size)
        ys, xs = (
            (start + size * np.append(0, side.shares.cumsum())).tolist()
            for start, side in ((square.top(), self.down), (square.left(), self.across))
        )
        self._paint_headings(painter, square, xs, ys, stub, palette)
        is_ruled = size / max(self.shadings.shape) >= _LEAST_RULED
        for i, shadings in enumerate(self.shadings.tolist()):
            # Cells too small to tell apart are painted a stretch at a time.
            for _, stretch in groupby(range(len(shadings)), None if is_ruled else shadings.__getitem__):
                j, *rest = stretch
                cell = QRectF(QPointF(xs[j], ys[i]), QPointF(xs[j + len(rest) + 1], ys[i + 1]))
                self._paint_cell(painter, cell, Shading(shadings[j]), palette)
        painter.setPen(pen(palette.faint))
        for x in xs if is_ruled else (xs[0], xs[-1]):
            painter.drawLine(QLineF(x, ys[0], x, ys[-1]))
        for y in ys if is_ruled else (ys[0], ys[-1]):
            painter.drawLine(QLineF(xs[0], y, xs[-1], y))
        self._paint_texts(painter, xs, ys, palette)

    def _paint_key(self, painter: QPainter, box: QRectF, palette: Palette) -> float:
        """Paint what the shadings mean, in as many rows as that takes, and return their height."""
        entry = QRectF(box.left(), box.top(), 0, _KEY_ROW)
        for shading, words in self.key.items():
            entry.setWidth(min(text_width(words, font(SMALL)) + _KEY_ROW, box.width()))
            if entry.right() > box.right() + 1:
                entry.moveTo(box.left(), entry.bottom())
            swatch = QRectF(entry.left() + 1, entry.top() + 4, 14, 14)
            self._paint_cell(painter, swatch, shading, palette)
            painter.setPen(pen(palette.faint))
            painter.setBrush(QColor(0, 0, 0, 0))
            painter.drawRect(swatch)
            write(painter, entry.adjusted(_KEY_ROW, 0, 0, 0), words, palette.text)
            entry.translate(entry.width() + 12, 0)
        return entry.bottom() - box.top() if self.key else 0

    def _paint_cell(self, painter: QPainter, cell: QRectF, shading: Shading, palette: Palette) -> None:
        if shading is Shading.SOLID:
            painter.fillRect(cell, QColor(palette.colour(self.colour)))
        elif shading is Shading.CORNERED:
            painter.fillRect(cell, with_alpha(palette.contrast, 0.25))
            corner, reach = (
                cell.topRight(),
                min(0.4 * min(cell.width(), cell.height()) + 2, cell.height(), 16),
            )
            fill_with(painter, palette.contrast)
            painter.drawPolygon(
                [corner, corner - QPointF(min(reach, cell.width()), 0), corner + QPointF(0, reach)]
            )

    def _paint_headings(
        self,
        painter: QPainter,
        square: QRectF,
        xs: list[float],
        ys: list[float],
        stub: float,
        palette: Palette,
    ) -> None:
        """Paint the dice's names, and as many of their marks as have room."""
        bold, reached = font(BODY, bold=True), -np.inf
        for mark, left, right in zip(self.across.marks, xs, xs[1:], strict=False):
            width = min(text_width(mark, bold), max(right - left, 40)) + 4
            place = QRectF((left + right - width) / 2, square.top() - _HEADING, width, _HEADING)
            if right > left and place.left() >= reached:
                write(painter, place, mark, palette.text, bold, CENTRE)
                reached = place.right()
        reached = -np.inf
        for mark, top, bottom in zip(self.down.marks, ys, ys[1:], strict=False):
            place = QRectF(square.left() - stub, (top + bottom - _LINE) / 2, stub - 6, _LINE)
            if bottom > top and place.top() >= reached:
                write(painter, place, mark, palette.text, bold, RIGHT)
                reached = place.bottom()
        name = QRectF(square.left(), square.top() - 2 * _HEADING, square.width(), _HEADING)
        write(painter, name, self.across.name, palette.muted, align=CENTRE)
        painter.save()
        painter.translate(square.left() - stub - _HEADING, square.bottom())
        painter.rotate(-90)
        write(painter, QRectF(0, 0, square.height(), _HEADING), self.down.name, palette.muted, align=CENTRE)
        painter.restore()

    def _paint_texts(self, painter: QPainter, xs: list[float], ys: list[float], palette: Palette) -> None:
        widths, heights = np.diff(xs), np.diff(ys)
        usual = min(np.median(widths), np.median(heights))
        size = int(np.clip(0.42 * usual, _TINY, _LARGEST_TEXT))
        for i in np.flatnonzero(heights > size).tolist():
            for j in np.flatnonzero(widths > size).tolist():
                is_solid = self.shadings[i, j] == Shading.SOLID
                cell, typeface = QRectF(xs[j], ys[i], widths[j], heights[i]), font(size, bold=bool(is_solid))
                forms = (one for one in self.texts(i, j).split("\t") if text_width(one, typeface) < widths[j])
                ink = palette.on_accent if is_solid else palette.text
                write(painter, cell, next(forms, ""), ink, typeface, CENTRE)
