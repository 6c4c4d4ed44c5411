"""A die made ready for painting: its camera, its colours, and flat Qt paths for its faces and marks."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPolygonF

from dicelab.core.die import Die, Label, Making
from dicelab.core.errors import DiceError
from dicelab.core.marks import Adjustment
from dicelab.core.text import approximate
from dicelab.figures.drawing import CENTRE, LEFT, RIGHT, write
from dicelab.figures.palette import Palette
from dicelab.shapes.dice import shape_of
from dicelab.shapes.geometry import Points, Polyhedron, unit
from dicelab.shapes.marks.fonts import Typeface, typeface, typeface_of
from dicelab.shapes.marks.layout import Mark, Placement, lay_out, mark_of
from dicelab.shapes.marks.outlines import Outline
from dicelab.shapes.shape import Shape

_DISTANCE = 6.0
_EYE = np.array([0.0, 0.0, _DISTANCE])

KEY_HEIGHT = 40

NEUTRAL = (232, 234, 238)
_LESS_FAIR_MORE = np.array([(43, 108, 212), NEUTRAL, (240, 130, 20)])
_KEY_STEPS = 11

_NOTE_SCALE, _NOTE_DROP = 0.42, 0.92
# A mark on a rim is drawn flat, and would stick out of the silhouette if turned further away than this.
_LEAST_COSINE_ON_A_CURVE = 0.35


@dataclass(frozen=True, eq=False)
class Camera:
    """A view down the z axis. The origin lands at `centre`, where a length of `radius` is `scale` pixels.

    The `rotation` may also mirror the die, or squeeze it on its way through a mirror.
    """

    rotation: Points
    centre: tuple[float, float]
    scale: float
    radius: float = 1.0

    @cached_property
    def _undoing(self) -> Points:
        return np.asarray(np.linalg.inv(self.rotation), dtype=float)

    def turned(self, normals: Points) -> Points:
        return unit(normals @ self._undoing)

    @property
    def eye(self) -> Points:
        """Return the viewer's place in the die's axes."""
        return np.asarray(self._undoing @ _EYE * self.radius)

    def homogeneous(self, vectors: Points, is_point: ArrayLike = 1) -> Points:
        """Return picture coordinates (x·w, y·w, w) of points, or of directions where `is_point` is 0."""
        x, y, z = np.moveaxis(vectors @ self.rotation.T / self.radius, -1, 0)
        w = np.asarray(is_point) - z / _DISTANCE
        return np.stack(
            [self.centre[0] * w + self.scale * x, self.centre[1] * w - self.scale * y, w], axis=-1
        )

    def project(self, points: Points) -> Points:
        projected = self.homogeneous(points)
        return projected[..., :2] / projected[..., 2:]

    def sees(self, solid: Polyhedron) -> NDArray[np.bool_]:
        """Return which faces are turned towards the viewer."""
        return np.asarray(solid.normals @ self.eye > solid.offsets + 1e-4)

    def face_at(self, solid: Polyhedron, x: float, y: float) -> int | None:
        """Return the face under a point of the picture: the last whose plane the ray crosses going in."""
        target = np.array([x - self.centre[0], self.centre[1] - y, 0]) / self.scale
        eye, direction = self.eye, self._undoing @ (target - _EYE)
        slopes = solid.normals @ direction
        slopes[slopes == 0] = 1e-12
        distances = (solid.offsets - solid.normals @ eye) / slopes
        entries = np.where(slopes < 0, distances, -np.inf)
        return int(entries.argmax()) if entries.max() <= distances[slopes > 0].min() else None


def _colours(positions: Points) -> Points:
    return np.column_stack([np.interp(positions, (-1, 0, 1), channel) for channel in _LESS_FAIR_MORE.T])


class WeightColours:
    """A diverging colour scale for how far each face is from its fair share.

    `excess` is each label's share against its due, less 1. `words` are for below, at and above that.
    """

    def __init__(self, excess: Points, words: tuple[str, str, str], least_scale: float = 0) -> None:
        self._excess, self._words = np.round(excess, 12), words
        self._most = max(float(np.abs(self._excess).max()), least_scale) or 0.1
        self._least = min(self._most, 1.0)

    @classmethod
    def of(cls, die: Die) -> "WeightColours":
        excess = np.array(die.probabilities, dtype=float) / np.array(die.fair_probabilities, dtype=float) - 1
        of_labels = excess[np.searchsorted(die.values, [label.value for label in die.labels])]
        return cls(of_labels, ("less likely", "estimate" if die.is_estimate else "fair", "more likely"))

    def of_labels(self) -> Points:
        """Return red, green and blue from 0 to 255, (L, 3)."""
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
    """Return the mark with a small note beneath it."""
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
    """A die ready to paint, with a mark and an adjustment for each label, which may be in several spots."""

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
        """Return the right, up and origin vectors of the mark in each spot, (S, 3, 3)."""
        return np.array([(p.right, p.up, p.origin) for p in self.placements])

    @cached_property
    def spot_labels(self) -> NDArray[np.intp]:
        return np.array([placement.label for placement in self.placements])

    @cached_property
    def spot_faces(self) -> NDArray[np.intp]:
        return np.array([placement.region.spot.face for placement in self.placements])

    @cached_property
    def shares_faces(self) -> bool:
        """Return whether some face carries several labels, as on a d4."""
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
    """Return the die's font, or the usual one if that has gone missing, so that the die is still shown."""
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
    """Return the die's model, with the `notes` beneath its marks."""
    return _shared_model(shape_of(die), font_to_draw(die.making), die.labels, die.making, notes)
