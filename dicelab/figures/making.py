"""The figures of things to make: a die or a kit on the printer's bed, and a net on a sheet of paper."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from dicelab.core.die import Die
from dicelab.core.text import counted
from dicelab.figures.die.mesh_picture import BED_SQUARE_MM, MeshModel, MeshPart, MeshPicture
from dicelab.figures.die.model import outline_path, polygon
from dicelab.figures.drawing import CENTRE, SMALL, fill_with, font, pen, write, write_name
from dicelab.figures.page import Page
from dicelab.figures.palette import Palette
from dicelab.shapes.colours import colours_of
from dicelab.shapes.kits import Kit
from dicelab.shapes.printing.mesh import PrintableDie
from dicelab.shapes.printing.net import PAPERS, Net
from dicelab.store.tables import Table

_NAME_HEIGHT = 20
_MOST_IN_ONE_ROW = 8
_POCKET_COLOUR = "#ffb347"

_PIXELS_A_MILLIMETRE = 10
_RULER_MM = 50


def on_the_bed(die: Die, made: PrintableDie) -> MeshPicture:
    """Return the picture of the very triangles that are written, with any pocket seen through the body."""
    colours, points, faces = colours_of(die), np.asarray(made.mesh.vertices), np.asarray(made.mesh.faces)
    caption = f"{made.measures}, on squares of {BED_SQUARE_MM} mm."
    parts = [MeshPart(points, faces, colours.body)]
    if die.load:
        from scipy.sparse.csgraph import connected_components

        _, shells = connected_components(made.mesh.edges_sparse, directed=False)
        is_outside = shells[faces[:, 0]] == shells[points[:, 2].argmax()]
        pocket = MeshPart(points, faces[~is_outside], _POCKET_COLOUR, shows_through=True)
        parts = [MeshPart(points, faces[is_outside], colours.body), pocket]
        caption += " The pocket inside shows through."
    if made.inlay is not None:
        parts.append(MeshPart(np.asarray(made.inlay.vertices), np.asarray(made.inlay.faces), colours.ink))
    return MeshPicture(MeshModel(parts), die.name, caption, has_bed=True)


@lru_cache(maxsize=1)
def _at_own_scale(cell: MeshPicture | str) -> MeshPicture | str:
    """Return the same object each time, because a picture remembers what it has drawn."""
    return cell if isinstance(cell, str) else replace(cell, radius=0)


def _paint_cell(cell: MeshPicture | str, painter: QPainter, room: QRectF, palette: Palette) -> None:
    if isinstance(cell, str):
        write_name(painter, room, cell, palette.text, font(SMALL), CENTRE)
    else:
        cell.paint(painter, room, palette)


@dataclass(frozen=True, eq=False)
class KitPicture:
    """Each die has a cell, with its picture or with words that say why there is none.

    A `chosen` die is also shown large, above the cells.
    """

    kit: Kit
    cells: tuple[MeshPicture | str, ...]
    chosen: int | None = None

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

    def stage(self, box: QRectF) -> QRectF:
        """Return the part of the box in which the chosen die is shown large."""
        share = 0 if self.chosen is None else 0.8 if len(self.cells) <= _MOST_IN_ONE_ROW else 0.55
        return QRectF(box.left(), box.top(), box.width(), round(share * box.height()))

    def rooms(self, box: QRectF) -> list[QRectF]:
        """Return the square in which each die is drawn. Its name goes under that."""
        count, box = len(self.cells), box.adjusted(0, self.stage(box).height(), 0, 0)

        def side(columns: int) -> float:
            return min(box.width() / columns, box.height() / math.ceil(count / columns) - _NAME_HEIGHT)

        columns = max(range(1, count + 1), key=side)
        cell, rows = max(side(columns), 1), math.ceil(count / columns)
        top = box.center().y() - rows * (cell + _NAME_HEIGHT) / 2
        rooms = []
        for index in range(count):
            row, column = divmod(index, columns)
            left = box.center().x() - min(columns, count - row * columns) * cell / 2
            rooms.append(QRectF(left + column * cell, top + row * (cell + _NAME_HEIGHT), cell, cell))
        # On whole pixels, the pictures stay crisp.
        return [QRectF(room.toRect()) for room in rooms]

    def paint(self, painter: QPainter, box: QRectF, palette: Palette) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self.chosen is not None:
            _paint_cell(_at_own_scale(self.cells[self.chosen]), painter, self.stage(box), palette)
        for index, (cell, room) in enumerate(zip(self.cells, self.rooms(box), strict=True)):
            if is_chosen := index == self.chosen:
                painter.setPen(pen(palette.accent, 1.5))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(room.adjusted(1, 1, -1, _NAME_HEIGHT - 1), 6, 6)
            _paint_cell(cell, painter, room, palette)
            name = QRectF(room.left(), room.bottom() - 2, room.width(), _NAME_HEIGHT)
            write(painter, name, self.kit.dice[index].name, palette.muted, font(SMALL, is_chosen), CENTRE)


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
