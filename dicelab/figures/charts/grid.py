"""Tables of shaded cells: of any numbers, and of all the outcomes of two dice."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QFont, QPainter

from dicelab.figures.drawing import (
    BODY,
    CENTRE,
    LARGE,
    RIGHT,
    SMALL,
    fill_with,
    font,
    pen,
    text_width,
    with_alpha,
    write,
    write_name,
)
from dicelab.figures.palette import Palette
from dicelab.shapes.colours import Colours
from dicelab.store.tables import Table

_LINE, _LARGEST_CELL, _WIDEST_LABEL = 15, (130, 96), 130
_TINY = 11
_DEEPEST_SHADE = 0.5
_KEY_ROW, _HEADING, _LARGEST_TEXT, _LEAST_RULED = 22, 20, 26, 5


@dataclass(frozen=True, eq=False)
class Grid:
    """A table whose `shades` run from −1 (orange) to 1 (blue). With NaN there is no cell.

    `texts` gives a cell's lines, of which the first is large, and bold where the shade is above 0.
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
    down: str = ""

    def without_answer(self) -> "Grid | None":
        return self.worksheet() if self.worksheet else None

    def table(self) -> Table:
        return self.numbers()

    def _layout(self, box: QRectF) -> tuple[QRectF, float]:
        """Return the first cell, and the room for the names of the rows."""
        stub = min(max(text_width(row, self._bold) for row in self.rows) + 10, _WIDEST_LABEL, box.width() / 4)
        cells = box.adjusted(
            stub + (_HEADING if self.down else 0), _HEADING + 2 + (18 if self.across else 0), 0, 0
        )
        width = min(cells.width() / len(self.columns), _LARGEST_CELL[0])
        height = min(cells.height() / len(self.rows), _LARGEST_CELL[1])
        return QRectF(cells.center().x() - width * len(self.columns) / 2, cells.top(), width, height), stub

    @property
    def _bold(self) -> QFont:
        names = (*self.rows, *self.columns)
        return font(LARGE if len(names) <= 14 and max(map(len, names)) <= 3 else SMALL, bold=True)

    def cells(self, box: QRectF) -> dict[tuple[int, int], QRectF]:
        """Return where each cell lies, by its row and column."""
        first, _ = self._layout(box)
        gap = 1.0 if min(first.width(), first.height()) > 10 else 0.0
        return {
            (row, column): first.translated(column * first.width(), row * first.height()).adjusted(
                0, 0, -gap, -gap
            )
            for row, column in np.argwhere(~np.isnan(self.shades)).tolist()
        }

    def paint(self, painter: QPainter, box: QRectF, palette: Palette) -> None:
        (first, stub), bold = self._layout(box), self._bold
        width, height = first.width(), first.height()
        top = QRectF(first.left(), box.top(), width * len(self.columns), 18)
        write(painter, top, self.across, palette.muted, align=CENTRE)
        if self.down:
            middle = QPointF(first.left() - stub - _HEADING, first.top() + height * len(self.rows) / 2)
            _write_upwards(painter, middle, box.height() - 2 * _HEADING, self.down, palette)
        widest = min(max(text_width(column, bold) for column in self.columns), 24) + 2
        stride = int(np.ceil(widest / width))
        for column in range(0, len(self.columns), stride):
            left = first.left() + (column - (stride - 1) / 2) * width
            place = QRectF(left, first.top() - _HEADING - 2, stride * width, _HEADING)
            write_name(painter, place.adjusted(1, 0, -1, 0), self.columns[column], palette.text, bold, CENTRE)
        for row in range(0, len(self.rows), int(np.ceil(12 / height))):
            place = QRectF(first.left() - stub, first.top() + row * height, stub - 8, height)
            write_name(painter, place, self.rows[row], palette.text, bold, RIGHT)
        cells = self.cells(box)
        texts = {at: self.texts(*at) for at in cells} if min(width, height) >= _TINY + 3 else {}
        size = _size_for(first, list(texts.values()))
        for at, cell in cells.items():
            shade = self.shades[at]
            colour = palette.accent if shade > 0 else palette.contrast
            painter.fillRect(
                cell,
                with_alpha(colour, _DEEPEST_SHADE * min(abs(shade), 1))
                if shade
                else with_alpha(palette.grid, 1),
            )
            if texts:
                _paint_texts(painter, cell, texts[at], font(size, bold=bool(shade > 0)), palette)


def _write_upwards(painter: QPainter, middle: QPointF, length: float, text: str, palette: Palette) -> None:
    """Write the name of a table's rows, to the right of this point."""
    painter.save()
    painter.translate(middle)
    painter.rotate(-90)
    write(painter, QRectF(-length / 2, 0, length, _HEADING), text, palette.muted, align=CENTRE)
    painter.restore()


def _size_for(cell: QRectF, texts: Sequence[Sequence[str]]) -> int:
    """Return the largest type in which the first line of every cell fits."""
    longest = max((lines[0].split("\t")[0] for lines in texts), key=len, default="")
    by_width = 100 * (cell.width() - 8) / max(text_width(longest, font(100, bold=True)), 1)
    by_height = min(0.55 * cell.height(), cell.height() - 4 - _LINE * (max(map(len, texts), default=1) - 1))
    return int(np.clip(min(by_width, by_height), _TINY, _LARGEST_TEXT))


def _paint_texts(
    painter: QPainter, cell: QRectF, lines: Sequence[str], first: QFont, palette: Palette
) -> None:
    typefaces = [first] + [font(min(first.pixelSize(), BODY) - 1)] * (len(lines) - 1)
    if sum(typeface.pixelSize() + 1 for typeface in typefaces) > cell.height():
        typefaces = [first]
    top = cell.center().y() - sum(typeface.pixelSize() + 1 for typeface in typefaces) / 2
    for line, typeface in zip(lines, typefaces, strict=False):
        fitting = (text for text in line.split("\t") if text_width(text, typeface) <= cell.width() - 1)
        place = QRectF(cell.left(), top, cell.width(), typeface.pixelSize() + 1)
        write(painter, place, next(fitting, ""), palette.text, typeface, CENTRE)
        top = place.bottom()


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
    In a duel, the solid and the cornered cells take the colours of the `dice` that win them.
    """

    title: str
    caption: str
    down: Side
    across: Side
    texts: Callable[[int, int], str]
    shadings: NDArray[np.int64]
    key: Mapping[Shading, str]
    colour: str | int = "accent"
    task: str = "Add the two dice, and write each sum in its cell"
    dice: tuple[Colours, Colours] | None = None

    def without_answer(self) -> "OutcomeGrid":
        """Return the grid with empty cells of one size, for a class to fill in."""
        down, across = (Side(side.name, side.marks) for side in (self.down, self.across))
        return OutcomeGrid(self.task, "", down, across, lambda _i, _j: "", self.shadings * 0, {})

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

    def _colours(self, palette: Palette) -> tuple[str, str, str]:
        """Return the colour of a solid cell, of the text on it, and of a cornered cell."""
        if self.dice and not palette.is_mono:
            return self.dice[0].body, self.dice[0].ink, self.dice[1].body
        return palette.colour(self.colour), palette.on_accent, palette.contrast

    def _paint_cell(self, painter: QPainter, cell: QRectF, shading: Shading, palette: Palette) -> None:
        solid, _, cornered = self._colours(palette)
        if shading is Shading.SOLID:
            painter.fillRect(cell, QColor(solid))
        elif shading is Shading.CORNERED:
            painter.fillRect(cell, with_alpha(cornered, 0.25))
            corner, reach = (
                cell.topRight(),
                min(0.4 * min(cell.width(), cell.height()) + 2, cell.height(), 16),
            )
            fill_with(painter, cornered)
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
        middle = QPointF(square.left() - stub - _HEADING, square.center().y())
        _write_upwards(painter, middle, square.height(), self.down.name, palette)

    def _paint_texts(self, painter: QPainter, xs: list[float], ys: list[float], palette: Palette) -> None:
        widths, heights = np.diff(xs), np.diff(ys)
        usual = min(np.median(widths), np.median(heights))
        size = int(np.clip(0.42 * usual, _TINY, _LARGEST_TEXT))
        for i in np.flatnonzero(heights > size).tolist():
            for j in np.flatnonzero(widths > size).tolist():
                is_solid = self.shadings[i, j] == Shading.SOLID
                cell, typeface = QRectF(xs[j], ys[i], widths[j], heights[i]), font(size, bold=bool(is_solid))
                forms = (one for one in self.texts(i, j).split("\t") if text_width(one, typeface) < widths[j])
                ink = self._colours(palette)[1] if is_solid else palette.text
                write(painter, cell, next(forms, ""), ink, typeface, CENTRE)
