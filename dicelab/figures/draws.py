"""The figures of a draw: its order, pairs or teams, and what is left of a pool."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from dicelab.core.text import exact, ordinal
from dicelab.draws.chances import Seeding
from dicelab.draws.picking import pool_remark
from dicelab.figures.charts.grid import Grid
from dicelab.figures.drawing import CENTRE, RIGHT, fill_with, font, pen, text_width, write
from dicelab.figures.palette import Palette
from dicelab.store.tables import Cell, Table

_LEAST_ROW, _LARGEST_ROW, _ROW_SHAPE = 22, 150, 7
_MOST_PLACES_SHOWN, _PLACES_OF_A_LARGE_FIELD = 14, 10

# A line is this many times as wide as it is high.
_LINE_SHAPE = 5
_LEAST_LINE, _LARGEST_LINE, _GAP = 16, 110, 8


@dataclass(frozen=True, eq=False)
class Board:
    """A draw's order, large enough for a room, winner first. What does not fit is counted in the last row."""

    ranking: Sequence[tuple[str, int]]
    caption: str = ""
    title: str = "The order of the draw"

    def without_answer(self) -> "Board":
        return self

    def table(self) -> Table:
        return [("place", "name", "number"), *((n, *pair) for n, pair in enumerate(self.ranking, start=1))]

    def paint(self, painter: QPainter, box: QRectF, palette: Palette) -> None:
        count = len(self.ranking)
        if not count:
            return

        def row_height(columns: int) -> float:
            return min(
                box.height() / math.ceil(count / columns), box.width() / columns / _ROW_SHAPE, _LARGEST_ROW
            )

        most_columns = max(int(box.width() / (_LEAST_ROW * _ROW_SHAPE)), 1)
        columns = max(range(1, most_columns + 1), key=row_height)
        height = max(row_height(columns), _LEAST_ROW)
        rows = max(min(math.ceil(count / columns), int(box.height() / height + 1e-6)), 1)
        width = min(box.width() / columns, 2 * _ROW_SHAPE * height)
        left, top = box.center().x() - width * columns / 2, box.center().y() - height * rows / 2
        shown = count if count <= rows * columns else rows * columns - 1
        large, small = font(round(0.55 * height), bold=True), font(max(round(0.38 * height), 11))
        place_room = text_width(f"{shown}nd0", small)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for index in range(min(count, shown + 1)):
            column, row = divmod(index, rows)
            cell = QRectF(left + column * width, top + row * height, width - 6, 0.92 * height)
            if index == shown:
                write(painter, cell, f"and {count - shown:,} more", palette.muted, small, CENTRE)
                break
            (name, value), ink = self.ranking[index], palette.text if index else palette.on_accent
            fill_with(painter, palette.accent_wash if index else palette.accent)
            painter.drawRoundedRect(cell, height / 8, height / 8)
            cell.adjust(height / 4, 0, -height / 4, 0)
            number_font = large if text_width(f"{value:,}", large) < cell.width() / 3 else small
            write(painter, cell, ordinal(index + 1), ink, small)
            write(painter, cell, f"{value:,}", ink, number_font, RIGHT)
            cell.adjust(place_room, 0, -text_width(f"{value:,} ", number_font), 0)
            write(painter, cell, name, ink, large if text_width(name, large) <= cell.width() else small)


@dataclass(frozen=True, eq=False)
class PoolPicture:
    """The numbers of a pool, with the used ones struck out."""

    sides: int
    used: Sequence[int]
    title: str = "What is left in the pool"

    @property
    def caption(self) -> str:
        return pool_remark(self.sides, self.used)

    def without_answer(self) -> "PoolPicture":
        return self

    def table(self) -> Table:
        gone = set(self.used)
        return [
            ("number", "state"),
            *((n, "used" if n in gone else "left") for n in range(1, self.sides + 1)),
        ]

    def paint(self, painter: QPainter, box: QRectF, palette: Palette) -> None:
        def size(across: int) -> float:
            return min(box.width() / across / 1.3, box.height() / math.ceil(self.sides / across), 40)

        across = max(range(10, 410, 10), key=size)
        height, gone = size(across), set(self.used)
        typeface = font(max(round(0.5 * height), 1))
        left, gap = box.center().x() - 1.3 * height * min(across, self.sides) / 2, min(height / 10, 2)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for number in range(1, self.sides + 1):
            row, column = divmod(number - 1, across)
            cell = QRectF(
                left + 1.3 * height * column, box.top() + height * row, 1.3 * height - gap, height - gap
            )
            painter.fillRect(cell, QColor(palette.grid if number in gone else palette.accent))
            if height >= 16:
                write(
                    painter,
                    cell,
                    str(number),
                    palette.muted if number in gone else palette.on_accent,
                    typeface,
                    CENTRE,
                )
                if number in gone:
                    painter.setPen(pen(palette.faint))
                    painter.drawLine(cell.bottomLeft(), cell.topRight())


def seeding_grid(names: Sequence[str], seeding: Seeding) -> Grid:
    chances = seeding.chances
    across = len(names) if len(names) <= _MOST_PLACES_SHOWN else _PLACES_OF_A_LARGE_FIELD
    shown = np.array([row[:across] for row in chances], dtype=float)
    part = " The export as CSV has every place." if len(names) > _MOST_PLACES_SHOWN else ""
    places = [ordinal(place + 1) for place in range(len(names))]
    written: Callable[[Fraction], Cell] = float if seeding.simulated else exact
    return Grid(
        "Each entrant's chance of each place",
        f"{seeding.method}.{part}",
        "",
        places[:across],
        names,
        np.sqrt(shown / shown.max()),
        lambda row, place: [f"{shown[row, place]:.2%}\t{shown[row, place]:.0%}"],
        lambda: [
            ("entrant", *places),
            *((name, *map(written, row)) for name, row in zip(names, chances, strict=True)),
        ],
    )


@dataclass(frozen=True, eq=False)
class TeamBoard:
    teams: Mapping[str, Sequence[str]]
    caption: str = ""
    title: str = "The teams of the draw"

    def without_answer(self) -> "TeamBoard":
        return self

    def table(self) -> Table:
        return [("team", "name"), *((team, name) for team, names in self.teams.items() for name in names)]

    def paint(self, painter: QPainter, box: QRectF, palette: Palette) -> None:
        count, lines = len(self.teams), 1.2 + max(map(len, self.teams.values()), default=0)

        def line_height(columns: int) -> float:
            room = box.height() / math.ceil(count / columns) - _GAP
            return min(room / lines, box.width() / columns / _LINE_SHAPE, _LARGEST_LINE)

        most_columns = min(max(int(box.width() / (_LEAST_LINE * _LINE_SHAPE)), 1), count)
        columns = max(range(1, most_columns + 1), key=line_height, default=0)
        if not columns or (line := line_height(columns)) < _LEAST_LINE:
            write(painter, box, "Too many to draw. Export them as CSV.", palette.muted, font(), CENTRE)
            return
        width, height = min(box.width() / columns, 2 * _LINE_SHAPE * line), lines * line + _GAP
        left, top = (
            box.center().x() - width * columns / 2,
            box.center().y() - height * math.ceil(count / columns) / 2,
        )
        large, small = font(round(0.62 * line), bold=True), font(max(round(0.42 * line), 11))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for index, (team, names) in enumerate(self.teams.items()):
            row, column = divmod(index, columns)
            cell = QRectF(left + column * width, top + row * height, width - _GAP, height - _GAP)
            fill_with(painter, palette.accent_wash)
            painter.drawRoundedRect(cell, line / 6, line / 6)
            room = QRectF(cell.left() + line / 3, cell.top(), cell.width() - 2 * line / 3, line)
            write(painter, room, team, palette.muted, small)
            for name in names:
                room.translate(0, line)
                # A long name shrinks only as far as it must, and stays as bold as the others.
                fit = min(0.97 * room.width() / max(text_width(name, large), 1), 1)
                size = max(int(round(0.62 * line) * fit), round(0.36 * line), 10)
                write(painter, room, name, palette.text, font(size, bold=True))
