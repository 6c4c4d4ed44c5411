"""Paints a group's triangle: its mirrors, its axes, its named solids and the point."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from dicelab.figures.die.model import polygon
from dicelab.figures.drawing import font, pen
from dicelab.figures.palette import Palette
from dicelab.shapes.geometry.polyhedron import TOLERANCE, Points, unit
from dicelab.shapes.solids.classes import class_at, stops_of, title_of
from dicelab.shapes.solids.groups import Group

# The corners, as shares of the map's width and height. Every group's triangle is stretched to these.
_CORNERS = np.array([(0.47, 0.11), (0.15, 0.84), (0.83, 0.84)])
# The long names of the trapezohedra need room on the right.
_TWO_ENDED_CORNERS = np.array([(0.42, 0.11), (0.15, 0.84), (0.72, 0.84)])
# A label goes outside the sides that its stop is on if it can, and may slide by some pixels.
_BELOW, _ABOVE, _LEFT, _RIGHT = (0, 1), (0, -1), (-1, 0), (1, 0)
_WAYS = {(1, 2): (_ABOVE,), (1,): (_RIGHT, _LEFT), (2,): (_LEFT, _RIGHT)}
_SLIDES = (0, 6, -6, 12, -12)
_TYPE = 11
_MOST_CORNERS_OF_A_SIGN = 8
# Two lines of a name lie closer than lines of prose.
_LEADING = 0.78


@dataclass(frozen=True)
class MapDrawing:
    group: Group
    width: int
    height: int
    scale: float

    @cached_property
    def corners(self) -> Points:
        return np.asarray(
            (_TWO_ENDED_CORNERS if self.group.turns > 2 else _CORNERS) * (self.width, self.height)
        )

    def place_of(self, point: Points) -> Points:
        """Where a point of the group's triangle is drawn."""
        weights = np.linalg.solve(self.group.corners.T, point)
        return np.asarray(weights / weights.sum() @ self.corners)

    def point_at(self, place: Points) -> Points:
        weights = np.linalg.solve(np.vstack([self.corners.T, np.ones(3)]), [*place, 1])
        return unit(np.where(weights < 1e-9, 0, weights) @ self.group.corners)

    def nearest_on_sides(self, place: Points) -> Points:
        start, along = np.roll(self.corners, 1, axis=0), self.corners - np.roll(self.corners, 1, axis=0)
        shares = np.clip(((place - start) * along).sum(axis=1) / (along**2).sum(axis=1), 0, 1)
        feet = start + shares[:, None] * along
        return np.asarray(feet[np.linalg.norm(feet - place, axis=1).argmin()])

    def contains(self, place: Points) -> bool:
        return polygon(self.corners).containsPoint(QPointF(*place), Qt.FillRule.OddEvenFill)

    @cached_property
    def stop_places(self) -> Points:
        return np.array([self.place_of(stop.point) for stop in stops_of(self.group)])

    def _boxes_beside(self, place: Points, lines: list[str]) -> Iterator[QRectF]:
        """The places for a label, best first."""
        metrics = QFontMetricsF(font(round(_TYPE * self.scale)))
        size = np.array(
            [max(map(metrics.horizontalAdvance, lines)), _LEADING * metrics.height() * len(lines)]
        )
        on_sides = np.flatnonzero(self.group.sides @ self.point_at(place) < TOLERANCE).tolist()
        for way in np.array(_WAYS.get(tuple(on_sides), (_BELOW, _ABOVE))):
            for slide in _SLIDES:
                left, top = (
                    place + way * (size / 2 + 11 * self.scale) - size / 2 + slide * self.scale * way[::-1]
                )
                yield QRectF(min(max(left, 0), self.width - size[0]), top, *size)

    def _crosses_a_side(self, box: QRectF) -> bool:
        corners = (box.topLeft(), box.topRight(), box.bottomLeft(), box.bottomRight())
        is_inside = {self.contains(np.array([corner.x(), corner.y()])) for corner in corners}
        return len(is_inside) > 1

    @cached_property
    def _labels(self) -> list[tuple[QRectF, list[str]]]:
        """Each name beside its stop. Where there is no room for it, its number of faces stands in."""
        reach = 6 * self.scale
        taken = [
            QRectF(x - reach, y - reach, 2 * reach, 2 * reach) for x, y in (*self.stop_places, *self.corners)
        ]
        labels, whole = [], QRectF(0, 0, self.width, self.height)
        for stop, place in zip(stops_of(self.group), self.stop_places, strict=True):
            for lines in (title_of(stop.name).split(), [f"d{len(self.group.images(stop.point))}"]):
                boxes = (box for box in self._boxes_beside(place, lines) if whole.contains(box))
                if free := [box for box in boxes if not any(map(box.intersects, taken))]:
                    best = next((box for box in free if not self._crosses_a_side(box)), free[0])
                    labels.append((best, lines))
                    taken.append(best.adjusted(-3, 0, 3, 0))
                    break
        return labels

    def _paint_sides(self, painter: QPainter, palette: Palette) -> None:
        for side, is_mirror in enumerate(self.group.mirrors):
            ends = [QPointF(*end) for end in np.delete(self.corners, side, axis=0)]
            painter.setPen(
                pen(palette.accent if is_mirror else palette.faint, (1 + 2 * is_mirror) * self.scale)
            )
            painter.drawLine(*ends)
            if not class_at(self.group, tuple(int(other != side) for other in range(3))):
                hatching = pen(palette.contrast, 7 * self.scale)
                hatching.setDashPattern([0.2, 0.6])
                painter.setPen(hatching)
                painter.drawLine(*ends)

    def _paint_axes(self, painter: QPainter, palette: Palette) -> None:
        """As crystallographers do: a lens for a half turn, a triangle for a third, and so on."""
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(palette.muted))
        size = 8.5 * self.scale
        for corner, order in zip(self.corners, self.group.axis_orders, strict=True):
            if 2 < order <= _MOST_CORNERS_OF_A_SIGN:
                angles = 2 * np.pi * np.arange(order) / order
                painter.drawPolygon(
                    polygon(corner + size * np.column_stack([np.sin(angles), -np.cos(angles)]))
                )
            elif order > 1:
                painter.drawEllipse(QPointF(*corner), size * (0.55 if order == 2 else 1), size)

    def paint(self, painter: QPainter, palette: Palette, point: Points, is_die: bool, focused: bool) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(palette.accent_wash))
        painter.drawPolygon(polygon(self.corners))
        self._paint_sides(painter, palette)
        self._paint_axes(painter, palette)
        painter.setPen(pen(palette.text, 1.2 * self.scale))
        painter.setBrush(QColor(palette.surface))
        for place in self.stop_places:
            painter.drawEllipse(QPointF(*place), 3.2 * self.scale, 3.2 * self.scale)
        painter.setFont(font(round(_TYPE * self.scale)))
        for box, lines in self._labels:
            for index, line in enumerate(lines):
                height = box.height() / len(lines)
                row = QRectF(box.left(), box.top() + index * height, box.width(), height)
                painter.drawText(row, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, line)
        centre, radius = QPointF(*self.place_of(point)), 6 * self.scale
        painter.setPen(pen(palette.surface if is_die else palette.contrast, 2 * self.scale))
        painter.setBrush(QColor(palette.contrast if is_die else palette.surface))
        painter.drawEllipse(centre, radius, radius)
        if focused:
            painter.setPen(pen(palette.contrast, 1.5 * self.scale))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(centre, 1.6 * radius, 1.6 * radius)
