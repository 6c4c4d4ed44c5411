"""A die made ready for painting: flat Qt paths, each with the plane in space that it lies in."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainterPath, QPolygonF

from dicelab.shapes.catalogue import shape
from dicelab.shapes.glyphs import Outline, outline
from dicelab.shapes.marks import place_marks
from dicelab.shapes.polyhedron import Points, Polyhedron, unit

_NOTE_SCALE, _NOTE_DROP = 0.42, 0.92


def polygon(points: Points) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in points.tolist()])


@lru_cache(maxsize=1024)
def _annotated(mark: str, note: str) -> Outline:
    """A mark with a small note beneath it."""
    if not note:
        return outline(mark)
    below = [contour * _NOTE_SCALE - (0, _NOTE_DROP) for contour in outline(note)]
    return tuple(contour + np.array([0, _NOTE_DROP / 3]) for contour in (*outline(mark), *below))


@lru_cache(maxsize=1024)
def _mark_path(mark: str, note: str) -> QPainterPath:
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    for contour in _annotated(mark, note):
        path.addPolygon(polygon(contour))
        path.closeSubpath()
    return path


@dataclass(frozen=True, eq=False)
class DieModel:
    """`mark_planes[i]` is (3, 3): the right, up and origin vectors of the mark on face i."""

    solid: Polyhedron
    texts: tuple[tuple[str, str], ...]

    @cached_property
    def mark_planes(self) -> Points:
        placements = place_marks(self.solid, [_annotated(*text) for text in set(self.texts)])
        return np.array([(p.right, p.up, p.origin) for p in placements])

    def mark_path(self, face: int) -> QPainterPath:
        return _mark_path(*self.texts[face])

    def facing(self, face: int) -> Points:
        """The rotation that turns a face to the viewer with its mark upright."""
        return np.array([*unit(self.mark_planes[face, :2]), self.solid.normals[face]])


@lru_cache(maxsize=64)
def die_model(shape_id: str, texts: tuple[tuple[str, str], ...]) -> DieModel:
    """`texts` holds each face's mark, and a note to go beneath it."""
    solid = shape(shape_id).solid
    return DieModel(solid.scaled(1 / solid.radius), texts)
