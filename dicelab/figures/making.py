"""The figures of things to make: a kit's dice to one scale, and a net on a sheet of paper."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter

from dicelab.core.text import counted
from dicelab.figures.die.model import outline_path, polygon
from dicelab.figures.die.picture import DiePicture
from dicelab.figures.drawing import CENTRE, SMALL, fill_with, font, pen, write
from dicelab.figures.page import Page
from dicelab.figures.palette import Palette
from dicelab.shapes.dice import shape_of
from dicelab.shapes.kits import Kit
from dicelab.shapes.printing.mesh import millimetres_per_unit
from dicelab.shapes.printing.net import PAPERS, Net
from dicelab.store.tables import Table

_NAME_HEIGHT = 20

_PIXELS_A_MILLIMETRE = 10
_RULER_MM = 50


@dataclass(frozen=True, eq=False)
class KitPicture:
    kit: Kit

    @property
    def title(self) -> str:
        return self.kit.name

    @property
    def caption(self) -> str:
        return f"{counted(len(self.kit.dice), 'die', 'dice')}, to one scale"

    def without_answer(self) -> "KitPicture":
        return self

    def table(self) -> Table:
        return [("die", "shape", "size in mm"), *((d.name, d.shape, d.making.size) for d in self.kit.styled)]

    @cached_property
    def pictures(self) -> list[tuple[DiePicture, float]]:
        """Return each die's picture and radius in mm. All that is slow is done here, and not in painting."""
        found = []
        for die in self.kit.styled:
            shape, picture = shape_of(die), DiePicture(die)
            _ = picture.orientation
            found.append((picture, shape.body.solid.radius * millimetres_per_unit(shape, die.making.size)))
        return found

    def paint(self, painter: QPainter, box: QRectF, palette: Palette) -> None:
        count, largest = len(self.pictures), max(radius for _, radius in self.pictures)

        def side(columns: int) -> float:
            return min(box.width() / columns, box.height() / math.ceil(count / columns) - _NAME_HEIGHT)

        columns = max(range(1, count + 1), key=side)
        cell, rows = max(side(columns), 1), math.ceil(count / columns)
        top = box.center().y() - rows * (cell + _NAME_HEIGHT) / 2
        for index, (picture, radius) in enumerate(self.pictures):
            row, column = divmod(index, columns)
            left = box.center().x() - min(columns, count - row * columns) * cell / 2
            room = QRectF(left + column * cell, top + row * (cell + _NAME_HEIGHT), cell, cell)
            spare = cell * (1 - radius / largest) / 2
            picture.paint(painter, room.adjusted(spare, spare, -spare, -spare), palette)
            name = QRectF(room.left(), room.bottom(), cell, _NAME_HEIGHT)
            write(painter, name, picture.die.name, palette.muted, font(SMALL), CENTRE)


@dataclass(frozen=True, eq=False)
class NetSheet:
    net: Net

    @property
    def page(self) -> Page:
        width, height = (round(side * _PIXELS_A_MILLIMETRE) for side in PAPERS[self.net.paper])
        return Page(width, height, dpi=254, margin=32)

    @property
    def title(self) -> str:
        return self.net.title

    @property
    def caption(self) -> str:
        return (
            f"Folds into a die {self.net.size:g} mm high. Cut the solid lines, fold the dashed "
            "ones away from you, and glue the shaded tabs inside."
        )

    def table(self) -> Table:
        corners = (
            (face + 1, x, y) for face, outline in enumerate(self.net.faces) for x, y in outline.tolist()
        )
        return [("face", "x in mm", "y in mm"), *corners]

    def paint(self, painter: QPainter, box: QRectF, palette: Palette) -> None:
        net, (width, height) = self.net, self.page.layout_size
        scale = width / self.page.millimetres[0]
        painter.save()
        painter.translate(width / 2, height / 2 + 2 * scale)
        painter.scale(scale, -scale)
        fill_with(painter, palette.faint if palette.is_mono else palette.line)
        for tab in net.tabs:
            painter.drawPolygon(polygon(tab))
        painter.setBrush(QColor(palette.text))
        for mark in net.marks:
            painter.drawPath(outline_path(mark))
        for lines, stroke in (
            (net.folds, pen(palette.muted, 0.15, dashed=True)),
            (net.cuts, pen(palette.text, 0.2)),
        ):
            painter.setPen(stroke)
            painter.drawLines([QLineF(*line) for line in lines.reshape(-1, 4).tolist()])
        painter.restore()

        left, level = 10 * scale, height - 12 * scale
        ticks = [QLineF(x, level, x, level - 5) for x in left + scale * np.arange(0, _RULER_MM + 1, 10)]
        painter.setPen(pen(palette.text, 0.8))
        painter.drawLines([QLineF(left, level, left + _RULER_MM * scale, level), *ticks])
        advice = f"Print at 100%, not “fit to page”: this ruler is then {_RULER_MM} mm long."
        write(
            painter, QRectF(left + _RULER_MM * scale + 10, level - 13, box.width(), 20), advice, palette.muted
        )
