"""A die in 3D. Dice are convex, so leaving out the faces that look away is all the sorting they need."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF, QTransform

from dicelab.core.die import Die
from dicelab.core.text import exact_decimal, short_percent
from dicelab.figures.camera import Camera, turn
from dicelab.figures.die_model import DieModel, die_model
from dicelab.figures.drawing import pen, with_alpha
from dicelab.figures.palette import Palette
from dicelab.figures.weight_colours import KEY_HEIGHT, WeightColours
from dicelab.shapes.catalogue import shape
from dicelab.shapes.dice import entry_for
from dicelab.shapes.polyhedron import Points, unit
from dicelab.store.tables import Table

_BODY = np.array([44.0, 110.0, 222.0])
_LIGHT = unit([-0.45, 0.65, 0.75])
_GLINT = unit(_LIGHT + np.array([0, 0, 1]))
_PALE_INK, _DARK_INK = QColor("#ffffff"), QColor("#141a24")
_SELECTION = "#ffc247"
_FILL = 0.46
_THUMBNAIL_SCALE = 100


@dataclass(frozen=True, eq=False)
class DiePicture:
    """One view of a die. Without a `rotation`, its highest value faces the viewer.

    `focus` is the point that stays in place on zooming in, from the picture's centre, in the die's radii.
    """

    die: Die
    rotation: Points | None = None
    zoom: float = 1.0
    focus: tuple[float, float] = (0.0, 0.0)
    see_through: bool = False
    show_weights: bool = False
    marked: bool = True
    selected: int | None = None
    hovered: int | None = None

    @property
    def title(self) -> str:
        return self.die.title

    @property
    def caption(self) -> str:
        return f"{entry_for(self.die).title} · {len(self.die.labels)} faces · {self.die.provenance}"

    def table(self) -> Table:
        rows = zip(self.die.values, self.die.weights, self.die.probabilities, strict=True)
        return [("value", "weight", "probability"), *((v, exact_decimal(w), float(p)) for v, w, p in rows)]

    @cached_property
    def model(self) -> DieModel:
        die = self.die
        notes = _probability_notes(die) if self.show_weights else {}
        return die_model(die.shape, tuple((label.mark, notes.get(label.value, "")) for label in die.labels))

    @property
    def orientation(self) -> Points:
        if self.rotation is not None:
            return self.rotation
        labels = self.die.labels
        face = max(range(len(labels)), key=lambda face: labels[face].value)
        return self._standing(face) if shape(self.die.shape).kind.has_axis else self.showing(face)

    def _standing(self, face: int) -> Points:
        """The z axis upright, so that both ends of the die show, with a face towards the front."""
        x, y, z = self.model.solid.normals[face]
        front, up = unit((x, y, 0)), np.array([0, 0, -1.0 if z < 0 else 1.0])
        return np.asarray(turn((0.3, 0, 0)) @ turn((0, -0.25, 0)) @ [np.cross(up, front), up, front])

    def showing(self, face: int) -> Points:
        """A rotation that presents a face, tilted enough to show its neighbours."""
        normals = self.model.solid.normals
        nearest = np.sort(normals @ normals[face])[-2]
        tilt = np.clip(0.36 * np.arccos(nearest), 0.2, 0.8)
        return turn((0.75 * tilt, 0, 0)) @ turn((0, -tilt, 0)) @ self.model.facing(face)

    def camera(self, box: QRectF) -> Camera:
        box = box.adjusted(0, 0, 0, -KEY_HEIGHT if self.show_weights else 0)
        radius = _FILL * max(min(box.width(), box.height()), 1)
        centre = box.center() - QPointF(*self.focus) * radius * max(self.zoom - 1, 0)
        return Camera(self.orientation, (centre.x(), centre.y()), radius * self.zoom)

    def paint(self, painter: QPainter, box: QRectF, palette: Palette) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self.zoom > 1:
            painter.setClipRect(box.adjusted(0, 0, 0, -KEY_HEIGHT if self.show_weights else 0))
        _Frame(self, self.camera(box), painter, palette).paint()
        painter.restore()
        if self.show_weights:
            WeightColours(self.die).paint_key(painter, box, palette)


@lru_cache(maxsize=4)
def _probability_notes(die: Die) -> dict[int, str]:
    return dict(zip(die.values, map(short_percent, die.probabilities), strict=True))


class _Frame:
    """The painting of one picture through one camera."""

    def __init__(self, picture: DiePicture, camera: Camera, painter: QPainter, palette: Palette) -> None:
        self._picture, self._camera, self._painter, self._palette = picture, camera, painter, palette
        self._solid = picture.model.solid
        self._points = [QPointF(x, y) for x, y in camera.project(self._solid.vertices).tolist()]
        self._front = camera.sees(self._solid)
        self._colours = self._shaded()

    def paint(self) -> None:
        picture, front = self._picture, self._front
        sides = front[self._solid.edge_table[:, 2:]].sum(axis=1)
        if picture.see_through:
            ink = QColor(self._palette.text)
            self._fill(~front, 0.1)
            self._edges(sides == 0, with_alpha(self._palette.muted, 0.7), 0, dashed=True)
            self._marks(~front, with_alpha(ink, 0.22))
            self._fill(front, 0.45 if picture.show_weights else 0.26)
            self._edges(sides > 0, QColor(self._palette.accent), 1.5)
            self._marks(front, ink)
        else:
            self._fill(front, 1.0)
            self._edges(sides == 2, with_alpha(_DARK_INK if picture.show_weights else _PALE_INK, 0.42), 0)
            self._edges(sides == 1, QColor(*(0.7 * self._colours.mean(axis=0)).astype(int).tolist()), 1.2)
            self._marks(front, None)
        for face, width in ((picture.hovered, 1.5), (picture.selected, 3.0)):
            if face is not None and (front[face] or picture.see_through):
                self._painter.setPen(pen(_SELECTION, width, dashed=not front[face]))
                self._painter.setBrush(with_alpha(_PALE_INK, 0.1))
                self._painter.drawPolygon(self._outline(face))

    def _shaded(self) -> Points:
        normals = self._solid.normals @ self._camera.rotation.T
        light = (0.5 + 0.5 * normals @ _LIGHT)[:, None]
        if self._picture.show_weights:
            # Faint shading only, or shadow would pass for weight.
            return np.asarray(WeightColours(self._picture.die).of_faces() * (0.8 + 0.2 * light))
        glint = np.maximum(normals @ _GLINT, 0)[:, None] ** 12
        return np.asarray(np.minimum(_BODY * (0.34 + 0.76 * light**2) + 26 * glint, 255))

    def _outline(self, face: int) -> QPolygonF:
        return QPolygonF([self._points[corner] for corner in self._solid.faces[face]])

    def _fill(self, faces: NDArray[np.bool_], opacity: float) -> None:
        self._painter.setPen(Qt.PenStyle.NoPen)
        # Antialiased fills take half of a frame, and the edges drawn over them hide the difference.
        self._painter.setRenderHint(QPainter.RenderHint.Antialiasing, self._camera.scale < _THUMBNAIL_SCALE)
        colours = self._colours.astype(int).tolist()
        for face in np.flatnonzero(faces).tolist():
            red, green, blue = colours[face]
            self._painter.setBrush(QColor(red, green, blue, round(255 * opacity)))
            self._painter.drawConvexPolygon(self._outline(face))
        self._painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def _edges(self, edges: NDArray[np.bool_], colour: QColor, width: float, dashed: bool = False) -> None:
        self._painter.setPen(pen(colour, width, dashed))
        self._painter.drawLines(
            [QLineF(self._points[a], self._points[b]) for a, b in self._solid.edges[edges]]
        )

    def _marks(self, faces: NDArray[np.bool_], ink: QColor | None) -> None:
        if not self._picture.marked:
            return
        model = self._picture.model
        matrices = self._camera.homogeneous(model.mark_planes, (0, 0, 1)).reshape(-1, 9).tolist()
        is_pale = (self._colours @ (0.3, 0.59, 0.11) > 138) & self._picture.show_weights
        self._painter.setPen(Qt.PenStyle.NoPen)
        for face in np.flatnonzero(faces).tolist():
            self._painter.setBrush(ink or (_DARK_INK if is_pale[face] else _PALE_INK))
            self._painter.drawPath(QTransform(*matrices[face]).map(model.mark_path(face)))
