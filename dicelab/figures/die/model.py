"""A die made ready for painting: flat Qt paths, each with the plane in space that it lies in."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainterPath, QPolygonF

from dicelab.core.die import Die, Label, Making
from dicelab.core.errors import DiceError
from dicelab.core.marks import Adjustment
from dicelab.figures.die.camera import Camera
from dicelab.shapes.catalogue import Shape
from dicelab.shapes.dice import shape_of
from dicelab.shapes.geometry.polyhedron import Points, unit
from dicelab.shapes.marks.glyphs import Typeface, typeface, typeface_of
from dicelab.shapes.marks.layout import Mark, lay_out, mark_of
from dicelab.shapes.marks.outlines import Outline
from dicelab.shapes.marks.placement import Placement

_NOTE_SCALE, _NOTE_DROP = 0.42, 0.92
# A mark on a rim is drawn flat, and would stick out of the silhouette if turned further away than this.
_LEAST_COSINE_ON_A_CURVE = 0.35


def polygon(points: Points) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in points.tolist()])


def outline_path(outline: Outline) -> QPainterPath:
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    for contour in outline:
        path.addPolygon(polygon(contour))
        path.closeSubpath()
    return path


@lru_cache(maxsize=1024)
def _annotated(mark: Mark, note: str) -> Mark:
    """A mark with a small note beneath it."""
    if not note:
        return mark
    below = [contour * _NOTE_SCALE - (0, _NOTE_DROP) for contour in typeface(Making().font).outline(note)]
    outline = tuple(contour + np.array([0, _NOTE_DROP / 3]) for contour in (*mark.outline, *below))
    return replace(mark, outline=outline, parts=())


@lru_cache(maxsize=1024)
def _mark_path(mark: Mark) -> QPainterPath:
    return outline_path(mark.outline)


@dataclass(frozen=True, eq=False)
class DieModel:
    """It has a mark and an adjustment for each label. A label may be in several spots."""

    shape: Shape
    marks: tuple[Mark, ...]
    adjustments: tuple[Adjustment, ...]
    for_all: Adjustment

    @cached_property
    def is_blank(self) -> bool:
        return not any(mark.outline for mark in self.marks)

    @cached_property
    def placements(self) -> tuple[Placement, ...]:
        layout = lay_out(self.shape, self.marks, self.adjustments, self.for_all)
        return tuple(placed.placement for placed in layout)

    @cached_property
    def mark_planes(self) -> Points:
        """The right, up and origin vectors of the mark in each spot, (S, 3, 3)."""
        return np.array([(p.right, p.up, p.origin) for p in self.placements])

    @cached_property
    def spot_labels(self) -> NDArray[np.intp]:
        return np.array([placement.label for placement in self.placements])

    @cached_property
    def spot_faces(self) -> NDArray[np.intp]:
        return np.array([placement.region.spot.face for placement in self.placements])

    @cached_property
    def shares_faces(self) -> bool:
        """Whether some face carries several labels, as on a d4."""
        return any(placement.region.spot.beside for placement in self.placements)

    @cached_property
    def paths(self) -> list[QPainterPath]:
        return [_mark_path(self.marks[placement.label]) for placement in self.placements]

    def spots_in_view(self, camera: Camera) -> NDArray[np.bool_]:
        body, faces = self.shape.body, self.spot_faces
        cosines = (body.solid.normals[faces] * unit(camera.eye - self.mark_planes[:, 2])).sum(axis=1)
        return np.asarray(cosines > np.where(body.curved[faces], _LEAST_COSINE_ON_A_CURVE, 1e-4))

    def placement_of(self, label: int) -> Placement:
        return self.placements[int((self.spot_labels == label).argmax())]

    def label_at(self, camera: Camera, point: QPointF) -> int | None:
        face = camera.face_at(self.shape.body.solid, point.x(), point.y())
        if face is None:
            return None
        for placement in self.placements if self.shares_faces else ():
            if placement.region.spot.face == face:
                area = polygon(camera.project(placement.region.corners))
                if area.containsPoint(point, Qt.FillRule.WindingFill):
                    return placement.label
        owner = int(self.shape.body.owners[face])
        return None if owner < 0 or self.shares_faces else owner


def font_to_draw(making: Making) -> Typeface:
    """A die whose font has gone missing is still shown, in the usual one."""
    try:
        return typeface_of(making)
    except DiceError:
        return typeface(Making().font)


@lru_cache(maxsize=64)
def _shared_model(
    shape: Shape, font: Typeface, labels: tuple[Label, ...], style: Making, notes: tuple[str, ...]
) -> DieModel:
    marks = (_annotated(mark_of(label, style, font), note) for label, note in zip(labels, notes, strict=True))
    return DieModel(shape, tuple(marks), tuple(label.adjustment for label in labels), style.adjustment)


def die_model(die: Die, notes: tuple[str, ...]) -> DieModel:
    """`notes` go beneath the marks."""
    return _shared_model(shape_of(die), font_to_draw(die.making), die.labels, die.making, notes)
