"""The user's own mesh, turned to each way in which it can lie, so that its numbers can be read off it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from dicelab.core.errors import DiceError
from dicelab.figures.die.mesh_picture import Indices, MeshModel, MeshPart, MeshPicture
from dicelab.figures.drawing import CENTRE, LARGE, font, pen, write
from dicelab.figures.palette import Palette
from dicelab.physics.numbered_meshes import is_read_underneath, is_rim
from dicelab.physics.rigid import OpenedMesh, RigidBody, flats_of
from dicelab.shapes.colours import DARK_INK, channels
from dicelab.shapes.geometry import OFF_AXIS, Points, turn, unit
from dicelab.store.tables import Table

BARE, CHOSEN, NUMBERED = "#dfe3ea", "#ffc247", "#8fb8f5"
# A triangle lies in a face if it turns from it by less than this, and lies less than this much off it.
_PARALLEL, _SUNK = math.cos(math.radians(3)), 0.008
# Seen straight on, a cube would be a mere square.
_ASKEW, _STEEP = (-0.14, 0.1, 0), 0.55
_RING_PIXELS, _LETTER_PIXELS = 9, 22


class MeshFaces:
    """These are a mesh's faces as a player sees them: for each place, what is on top when it lies there."""

    def __init__(self, body: RigidBody, mesh: OpenedMesh) -> None:
        import trimesh
        from scipy.sparse.csgraph import connected_components

        self.body, self._hull = body, body.body.solid
        self.model = MeshModel([MeshPart(mesh.vertices, mesh.triangles.astype(np.int64), BARE)], np.zeros(3))
        self._middles = mesh.vertices[mesh.triangles].mean(axis=1)
        self._flats = self._hull.normals[[flat[0] for flat in flats_of(self._hull)]]
        self.is_read_underneath = is_read_underneath(body)
        self._ups = np.array([place.normal for place in body.places]) * (1 if self.is_read_underneath else -1)
        self._reaches = (self._ups @ self._hull.vertices.T).max(axis=1)
        surface = trimesh.Trimesh(mesh.vertices, mesh.triangles, process=False)
        self._areas = surface.area_faces
        parts = connected_components(surface.edges_sparse, directed=False)[1][mesh.triangles[:, 0]]
        self._is_inlay = parts != np.bincount(parts, self._areas).argmax()
        # Inlays, the floors of cuts and the tops of raised marks are inked, as on the finished die.
        for inked in (self._is_inlay, *(self._face_and_marks(normal)[1] for normal in self._flats)):
            self.model.colours[inked] = channels(DARK_INK)

    def _face_and_marks(self, normal: Points) -> tuple[Indices, Indices]:
        """Return the triangles that look this way: those at the level of the face, and those off it."""
        alike = np.flatnonzero((self.model.normals @ normal > _PARALLEL) & ~self._is_inlay)
        if not len(alike):
            return alike, alike
        heights = self._middles[alike] @ normal
        order = np.argsort(-heights)
        areas = np.cumsum(self._areas[alike[order]])
        is_level = np.abs(heights - heights[order[np.searchsorted(areas, areas[-1] / 3)]]) < _SUNK
        return alike[is_level], alike[~is_level]

    def _top_flat(self, place: int) -> Points:
        return np.asarray(self._flats[(self._flats @ self._ups[place]).round(3).argmax()])

    @cached_property
    def tops(self) -> list[Indices]:
        """Return for each place the triangles of the face on top. A vertex or an edge on top has none."""

        def top(place: int) -> Indices:
            if is_rim(self.body, place):
                return np.flatnonzero(np.abs(self.model.normals @ self._ups[0]) < 0.02)
            flat = self._top_flat(place)
            slopes = np.sort(np.arccos((self._flats @ self._ups[place]).clip(-1, 1)))
            is_plain = slopes[0] < min(slopes[1] / 2, math.radians(20)) or flat @ self._ups[place] > _PARALLEL
            return self._face_and_marks(flat)[0] if is_plain else np.empty(0, dtype=np.int64)

        return list(map(top, range(len(self._ups))))

    def summit(self, place: int) -> Points:
        """Return a highest corner. At the end of a ridge, a ring hides no number."""
        corners = self._hull.vertices
        return np.asarray(corners[(corners @ (self._ups[place] + 0.02 * np.array(OFF_AXIS))).argmax()])

    def view_of(self, place: int) -> Points:
        """Return the rotation that shows the top from nearly above, or a steep one from its side."""
        up, sides = (
            self._ups[place],
            np.array([one.normal for one in self.body.places[: self.body.main_places]]),
        )
        next_flat, flat = sides[np.argsort(sides @ up)[-2:]]
        if flat @ up < _STEEP and not len(self.tops[place]):
            eye, upright = unit(up + 2 * flat), up
        else:
            eye, upright = up, next_flat if abs(next_flat @ up) < 0.1 else self.summit(place)
        if np.linalg.norm(right := np.cross(upright, eye)) < 1e-6:
            right = np.cross(OFF_AXIS, eye)
        return np.asarray(turn(_ASKEW) @ [unit(right), np.cross(eye, unit(right)), eye])

    def place_at(self, triangle: int, point: Points | None = None) -> int:
        """Return the place that has this triangle on top, or else whose top is nearest to a point on it."""
        own = [place for place, top in enumerate(self.tops) if triangle in top]
        nearness = self._ups @ (self._middles[triangle] if point is None else point) / self._reaches
        return own[0] if len(own) == 1 else int(nearness.argmax())

    def point_at(self, picture: MeshPicture, box: QRectF, triangle: int, at: QPointF) -> Points:
        """Return the point of a triangle that is drawn at a point of the box."""
        middle, normal = self._middles[triangle], self.model.normals[triangle]
        right, down = ((at.x(), at.y()) - picture.project(box, middle)) / picture.scale(box)
        across, eye = np.array([right, -down]) @ picture.rotation[:2], picture.rotation[2]
        return np.asarray(middle + across - eye * (across @ normal) / max(eye @ normal, 0.01))

    def picture(self, colours: Mapping[int, str], rotation: Points) -> "MarkedMesh":
        """Return the mesh with a colour on the tops of some places, or a ring round a vertex or an edge."""
        tints = {
            colour: np.concatenate([self.tops[place] for place in colours if colours[place] == colour])
            for colour in dict.fromkeys(colours.values())
        }
        rings = [(self.summit(place), colours[place]) for place in colours if not len(self.tops[place])]
        return MarkedMesh(self.model, self.body.name, rotation=rotation, tints=tints, rings=rings)


@lru_cache(maxsize=2)
def mesh_faces(body: RigidBody) -> MeshFaces:
    if body.mesh is None:
        raise DiceError(f"{body.name} is no opened mesh.")
    return MeshFaces(body, body.mesh)


@dataclass(frozen=True, eq=False)
class MarkedMesh(MeshPicture):
    """A mesh has `rings` of a colour round some of its points, where those are on the near side."""

    rings: list[tuple[Points, str]] = field(default_factory=list)

    def table(self) -> Table:
        return [("triangles",), (len(self.model.faces),)]

    def _line_drawing(self, box: QRectF) -> QImage:
        """Return the edges and the marks in black, with tinted faces hatched, for a photocopier."""
        seen = self.triangles_seen(box)
        normals = np.vstack([self.model.normals, np.zeros(3)]).astype(np.float32)[seen]
        is_edge = np.any([np.abs(normals - np.roll(normals, 1, way)).max(axis=2) > 0.2 for way in (0, 1)], 0)
        is_ink = np.append(self.model.colours.max(axis=1) < 128, False)[seen]
        is_tinted = np.isin(seen, np.concatenate([np.empty(0), *self.tints.values()]))
        is_hatch = np.indices(seen.shape).sum(axis=0) % round(12 * self.detail) == 0
        is_line = is_edge | (is_tinted & is_hatch)
        # Lines are thickened, so that they are as wide on paper at any resolution.
        for _ in range(round(self.detail / 2)):
            is_line = np.any([np.roll(is_line, step, way) for step in (-1, 0, 1) for way in (0, 1)], 0)
        pixels = np.where(is_ink | is_line, 0xFF000000, 0).astype(np.uint32)
        height, width = seen.shape
        return QImage(pixels.data, width, height, QImage.Format.Format_ARGB32_Premultiplied).copy()

    def paint(self, painter: QPainter, box: QRectF, palette: Palette) -> None:
        if palette.is_mono:
            painter.drawImage(box, self._line_drawing(box))
        else:
            super().paint(painter, box, palette)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for point, colour in self.rings:
            if unit(point) @ self.rotation[2] > -0.2:
                for stroke in (pen(DARK_INK, 6), pen(DARK_INK if palette.is_mono else colour, 4)):
                    painter.setPen(stroke)
                    painter.drawEllipse(
                        QPointF(*self.project(box, point).tolist()), _RING_PIXELS, _RING_PIXELS
                    )
        painter.restore()


@dataclass(frozen=True, eq=False)
class FaceSheet:
    """The sheet shows every way in which a mesh can lie, each above its letter."""

    faces: MeshFaces

    @property
    def title(self) -> str:
        return f"{self.faces.body.name}: the letters of its faces"

    @property
    def caption(self) -> str:
        return f"Each is seen from {'below' if self.faces.is_read_underneath else 'above'}, as it is read."

    def table(self) -> Table:
        body = self.faces.body
        rows: Table = [[mark, *place.normal] for mark, place in zip(body.marks, body.places, strict=True)]
        return [("face", "x underneath", "y underneath", "z underneath"), *rows]

    def paint(self, painter: QPainter, box: QRectF, palette: Palette) -> None:
        letters = self.faces.body.marks
        columns = math.ceil(math.sqrt(len(letters) * box.width() / box.height()))
        width, height = box.width() / columns, box.height() / math.ceil(len(letters) / columns)
        for place, letter in enumerate(letters):
            down, across = divmod(place, columns)
            cell = QRectF(box.left() + across * width, box.top() + down * height, width, height)
            picture = self.faces.picture({place: CHOSEN}, self.faces.view_of(place))
            picture.paint(painter, cell.adjusted(0, 0, 0, -_LETTER_PIXELS), palette)
            cell.setTop(cell.bottom() - _LETTER_PIXELS)
            write(painter, cell, letter, palette.text, font(LARGE, bold=True), CENTRE)
