"""The painting of a body. Dice are convex, so leaving out the back faces is all the sorting they need."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPolygonF, QTransform

from dicelab.figures.die.model import NEUTRAL, Camera, DieModel, polygon
from dicelab.figures.drawing import fill_with, pen, with_alpha
from dicelab.figures.palette import Palette
from dicelab.shapes.body import Body
from dicelab.shapes.colours import DARK_INK, PALE_INK, PRESETS, Colours, channels, is_pale
from dicelab.shapes.geometry import Points, Polyhedron, unit

SELECTION, _SELECTION_ON_YELLOW = "#ffc247", "#4db8ff"
_NEAREST_TO_SELECTION = 90
_GROUPS = np.array(
    [(44, 110, 222), (236, 128, 30), (24, 168, 128), (208, 116, 176), (230, 200, 60), (120, 130, 150)]
)
_LIGHT = unit([-0.45, 0.65, 0.75])
_GLINT = unit(_LIGHT + np.array([0, 0, 1]))
_PALE_INK, _DARK_INK = QColor(PALE_INK), QColor(DARK_INK)
# A cut's wall shows as a sliver on the side of the light: this share of the mark's height, and these pixels.
_WALL, _THINNEST_WALL, _THICKEST_WALL = 0.03, 0.6, 3.0
_TOWARDS_THE_LIGHT = (-0.57, -0.82)

Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Look:
    """The look of a die. `label_colours` has RGB for each label, and `face_groups` a number for each face.

    The face of `lit_label` is picked out in the colour `selection`. If a glassy die has `bold_labels`,
    its other marks fade, so that they do not hide what is inside.
    """

    colours: Colours = PRESETS["Blue"]
    glassy: bool = False
    marked: bool = True
    label_colours: Points | None = None
    face_groups: NDArray[np.intp] | None = None
    lit_label: int | None = None
    selection: str = SELECTION
    bold_labels: frozenset[int] = frozenset()


def selection_on(body: str) -> str:
    """Return a colour that picks out a face of such a body."""
    is_alike = math.dist(channels(body), channels(SELECTION)) < _NEAREST_TO_SELECTION
    return _SELECTION_ON_YELLOW if is_alike else SELECTION


def outline_from_above(solid: Polyhedron, rotation: Points) -> Points:
    """Return the corners (n, 2) of a turned solid's shadow on the plane z = 0, in order."""
    faces_up = (solid.normals @ rotation[2] > 0)[solid.edge_table[:, 2:]]
    rim = solid.vertices[np.unique(solid.edges[faces_up.sum(axis=1) == 1])] @ rotation[:2].T
    return np.asarray(rim[np.argsort(np.arctan2(*(rim - rim.mean(axis=0)).T))])


class DieFrame:
    """The painting of one body through one camera. Without a `model` it is blank."""

    def __init__(
        self,
        body: Body,
        model: DieModel | None,
        look: Look,
        camera: Camera,
        painter: QPainter,
        palette: Palette,
    ) -> None:
        self._body, self._solid, self._model, self._look = body, body.solid, model, look
        self._camera, self._painter, self._palette = camera, painter, palette
        self._places = camera.project(self._solid.vertices)
        self._front = camera.sees(self._solid)
        self._sides_seen = self._front[self._solid.edge_table[:, 2:]].sum(axis=1)
        normals = camera.turned(self._solid.normals)
        self._facing = normals[:, 2]
        self._light = (0.5 + 0.5 * normals @ _LIGHT)[:, None]
        self._colours = self._shaded(np.maximum(normals @ _GLINT, 0)[:, None] ** 12)
        self._is_lit = body.owners == look.lit_label
        self._colours[self._is_lit] = (channels(look.selection) * self._faint_shade)[self._is_lit]

    def paint_far_side(self) -> None:
        if self._look.glassy:
            self._fill(~self._front, 0.1)
            self._edges(
                (self._sides_seen == 0) & self._body.creases,
                with_alpha(self._palette.muted, 0.7),
                0,
                dashed=True,
            )
            if not (self._look.bold_labels or self._palette.is_mono):
                self._marks(False, with_alpha(self._palette.text, 0.22))

    def paint_near_side(self) -> None:
        look, inner, rim = self._look, (self._sides_seen == 2) & self._body.creases, self._sides_seen == 1
        tinted = look.label_colours is not None
        if self._palette.is_mono:
            self._fill(self._front, 0.45 if look.glassy else 1.0)
            self._marks(True, _DARK_INK)
            self._edges(inner, _DARK_INK, 1)
            self._edges(rim, _DARK_INK, 1.8)
        elif look.glassy:
            usual = 0.26 if look.marked and not look.bold_labels else 0.1
            self._fill(self._front, 0.45 if tinted or look.face_groups is not None else usual)
            self._edges(inner | rim, QColor(self._palette.accent), 1.5)
            self._marks(True, QColor(self._palette.text))
        else:
            self._fill(self._front, 1.0)
            is_light = tinted or (look.face_groups is None and is_pale(*channels(look.colours.body)))
            self._edges(inner, with_alpha(_DARK_INK if is_light else _PALE_INK, 0.42 if tinted else 0.3), 0)
            self._edges(rim, QColor(*(0.7 * self._colours.mean(axis=0)).astype(int).tolist()), 1.2)
            self._marks(True, None)

    def highlight(self, label: int | None, width: float) -> None:
        if label is None or (model := self._model) is None:
            return
        for front in (False, True) if self._look.glassy else (True,):
            self._painter.setPen(pen(self._look.selection, width, dashed=not front))
            if model.shares_faces:
                self._painter.setBrush(with_alpha(_PALE_INK, 0.1))
                for spot in np.flatnonzero(
                    (model.spot_labels == label) & (self._front[model.spot_faces] == front)
                ):
                    self._painter.drawPolygon(self._region(model, int(spot)))
            else:
                self._edges(self._rim_of(label, front), QColor(self._look.selection), width, dashed=not front)

    def _rim_of(self, label: int, front: bool) -> Mask:
        own = ((self._body.owners == label) & (self._front == front))[self._solid.edge_table[:, 2:]]
        return np.asarray(own.sum(axis=1) == 1)

    def _shaded(self, glint: Points) -> Points:
        look = self._look
        if look.label_colours is not None:
            shared = self._model is not None and self._model.shares_faces
            colours = np.where(
                ((self._body.owners < 0) | shared)[:, None],
                channels(PALE_INK) if self._palette.is_mono else NEUTRAL,
                look.label_colours[self._body.owners],
            )
            return np.asarray(colours * self._faint_shade)
        if self._palette.is_mono:
            # A die is a line drawing there, on which only groups of faces are hatched.
            white = np.full((len(glint), 3), 255.0)
            return (
                white if look.face_groups is None else (white + _GROUPS[look.face_groups % len(_GROUPS)]) / 2
            )
        body = (
            channels(look.colours.body)
            if look.face_groups is None
            else _GROUPS[look.face_groups % len(_GROUPS)]
        )
        # A pale die would look dirty in a deep shade, and the sheen keeps the faces of a black one apart.
        ambient = 0.72 if look.face_groups is None and is_pale(*body) else 0.5
        lit = body * (ambient + (1.02 - ambient) * self._light**2) + 14 * self._light**2 + 22 * glint
        return np.asarray(np.minimum(lit, 255))

    @property
    def _faint_shade(self) -> Points:
        """Return a shade for each face, so faint that shadow cannot pass for weight."""
        return np.ones_like(self._light) if self._palette.is_mono else 0.8 + 0.2 * self._light

    def _region(self, model: DieModel, spot: int) -> QPolygonF:
        return polygon(self._camera.project(model.placements[spot].region.corners))

    def _fill(self, faces: Mask, opacity: float) -> None:
        painter, corners, alpha = self._painter, self._solid.faces, round(255 * opacity)
        used = np.unique(self._solid.edges[faces[self._solid.edge_table[:, 2:]].any(axis=1)])
        points = dict(zip(used.tolist(), map(QPointF, *self._places[used].T.tolist()), strict=True))
        painter.setPen(Qt.PenStyle.NoPen)
        # Antialiased fills take half of a frame, and leave seams between the facets of a curve.
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for face, (red, green, blue) in zip(
            np.flatnonzero(faces).tolist(), self._colours[faces].astype(int).tolist(), strict=True
        ):
            painter.setBrush(QColor(red, green, blue, alpha))
            # PySide takes a list three times as fast as a QPolygonF.
            painter.drawConvexPolygon([points[corner] for corner in corners[face]])
        model, colours = self._model, self._look.label_colours
        if colours is not None and model and model.shares_faces:
            for spot in np.flatnonzero(faces[model.spot_faces]).tolist():
                colour = colours[model.spot_labels[spot]] * self._faint_shade[model.spot_faces[spot]]
                painter.setBrush(with_alpha(QColor(*colour.astype(int).tolist()), opacity))
                painter.drawConvexPolygon(self._region(model, spot))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def _edges(self, edges: Mask, colour: QColor, width: float, dashed: bool = False) -> None:
        stroke = pen(colour, width, dashed)
        if width > 1.4 and not dashed:
            stroke.setCapStyle(Qt.PenCapStyle.RoundCap)
        self._painter.setPen(stroke)
        if lines := [
            QLineF(*ends) for ends in self._places[self._solid.edges[edges]].reshape(-1, 4).tolist()
        ]:
            self._painter.drawLines(lines)

    def _marks(self, front: bool, ink: QColor | None) -> None:
        model, colours = self._model, self._look.label_colours
        if model is None or not self._look.marked:
            return
        spots = np.flatnonzero(model.spots_in_view(self._camera) if front else ~self._front[model.spot_faces])
        matrices = self._camera.homogeneous(model.mark_planes[spots], (0, 0, 1)).reshape(-1, 9).tolist()
        paths = [QTransform(*m).map(model.paths[spot]) for m, spot in zip(matrices, spots, strict=True)]
        self._painter.setPen(Qt.PenStyle.NoPen)
        if ink is None and colours is None:
            self._cut(paths, model.spot_faces[spots], np.linalg.norm(model.mark_planes[spots, 1], axis=1))
            return
        for path, label in zip(paths, model.spot_labels[spots], strict=True):
            on_pale = colours is not None and is_pale(*colours[label])
            own = ink or (_DARK_INK if on_pale else _PALE_INK)
            is_faded = self._look.bold_labels and label not in self._look.bold_labels
            if self._palette.is_mono and is_faded:
                continue
            if self._palette.is_mono:
                # A rim of paper keeps the mark apart from any hatching.
                self._painter.strokePath(path, pen(PALE_INK, min(path.boundingRect().height() / 5, 5)))
            self._painter.fillPath(path, with_alpha(own, 0.16) if is_faded else own)

    def _cut(self, paths: list[QPainterPath], faces: NDArray[np.intp], heights: Points) -> None:
        """Paint marks that are cut in, with their walls in shadow and their floors inked."""
        # A wall is foreshortened with its mark.
        pixels = heights * self._facing[faces] * self._camera.scale / self._camera.radius
        widths = np.minimum(_WALL * pixels, _THICKEST_WALL)
        is_lit, ink, body = self._is_lit[faces, None], channels(self._look.colours.ink), self._colours[faces]
        floors = np.where(is_lit, channels(DARK_INK), ink) * self._faint_shade[faces]
        # Against dark ink it is the far wall that shows, where the light falls on it.
        is_far = is_lit | (not is_pale(*ink))
        walls = np.where(is_far, 0.4 * body + 153, 0.45 * body).astype(int)
        shifts = np.where(is_far, -1, 1) * widths[:, None] * _TOWARDS_THE_LIGHT
        for index in np.flatnonzero(widths >= _THINNEST_WALL).tolist():
            self._painter.fillPath(
                paths[index].translated(*shifts[index].tolist()), QColor(*walls[index].tolist())
            )
        for path, floor in zip(paths, np.rint(floors).astype(int).tolist(), strict=True):
            self._painter.fillPath(path, QColor(*floor))

    def outline(self, colour: QColor, width: float) -> None:
        """Draw only the edges that can be seen, and the silhouette more boldly."""
        self._edges(
            (self._sides_seen == 2) & self._body.creases, with_alpha(QColor("#7b8494"), 0.8), width / 2
        )
        self._edges(self._sides_seen == 1, QColor(self._palette.surface), width + 2)
        self._edges(self._sides_seen == 1, colour, width)

    def border(self, label: int, colour: QColor, width: float) -> None:
        """Draw round the face that carries a label, in dashes where it is on the far side."""
        for front in (False, True):
            self._edges(self._rim_of(label, front), colour, width if front else width / 2, dashed=not front)

    def shadow(self, colour: QColor) -> None:
        """Paint a soft pool beneath the die, of rings that each darken it a little."""
        (left, _), (right, bottom) = self._places.min(axis=0), self._places.max(axis=0)
        width = right - left
        middle = QPointF((left + right) / 2 + 0.03 * width, bottom - 0.01 * width)
        fill_with(self._painter, colour)
        # The rings are too faint for their steps to show, and smooth ones take six times as long.
        self._painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for share in np.linspace(0.15, 0.46, 12).tolist():
            self._painter.drawEllipse(middle, share * width, 0.11 * share * width)
        self._painter.setRenderHint(QPainter.RenderHint.Antialiasing)
