"""Any triangle mesh in 3D, such as an engraved die on the printer's bed.

Such a mesh is not convex, so it is drawn into a depth buffer, with numpy and without a graphics driver.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from dicelab.figures.die.model import polygon
from dicelab.figures.drawing import fill_with, pen
from dicelab.figures.palette import Palette
from dicelab.shapes.colours import channels
from dicelab.shapes.geometry import Points, turn, unit
from dicelab.store.tables import Table

Indices = NDArray[np.int64]
_Plane = NDArray[np.float32]

FROM_ABOVE = turn((-1.1, 0, 0)) @ turn((0, 0, -0.5))
_FILL, _FILL_ON_A_BED = 0.47, 0.39
_LIGHT = unit(np.array([-0.4, 0.5, 0.77]))
BED_SQUARE_MM = 5
_SEEN_THROUGH = 0.7
# A pixel of the buffer holds its depth, in steps of this share of a pixel, above its triangle's number.
_DEPTH_STEPS, _NUMBER_BITS = 2**16, 26
_NOTHING = np.iinfo(np.int64).min
_STEEPEST = 1e3
# A bend in the surface gets a line from the first of these angles, and the darkest line at the second.
_FAINTEST_BEND, _SHARPEST_BEND = 0.2, 1.2
# A hollow is shaded by how far it lies under what is this share of the radius away on both sides.
_HOLLOW_REACH = 0.05


class MeshPart(NamedTuple):
    """A part is a mesh of one colour, wound outward. One that `shows_through` is seen inside the others."""

    vertices: Points
    faces: Indices
    colour: str
    shows_through: bool = False


class MeshModel:
    """A model is some meshes made ready for drawing. Its triangles are numbered through them in order."""

    def __init__(self, parts: Sequence[MeshPart], centre: Points | None = None) -> None:
        points = np.concatenate([part.vertices for part in parts])
        self.bounds = np.array([points.min(axis=0), points.max(axis=0)])
        self.centre = self.bounds.mean(axis=0) if centre is None else centre
        self.radius = float(np.linalg.norm(points - self.centre, axis=1).max()) or 1.0
        self.points = (points - self.centre).T.copy()
        firsts = np.cumsum([0, *(len(part.vertices) for part in parts[:-1])])
        self.faces = np.concatenate([part.faces + at for part, at in zip(parts, firsts, strict=True)])
        corners = points[self.faces]
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        self.normals = normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-300)
        counts = [len(part.faces) for part in parts]
        self.colours = np.repeat([channels(part.colour) for part in parts], counts, axis=0).astype(np.float32)
        self.shows_through = np.repeat([part.shows_through for part in parts], counts)


def _runs(counts: Indices) -> tuple[Indices, Indices]:
    """Return, for runs of these lengths laid end to end, each item's run and its place in that run."""
    runs = np.repeat(np.arange(len(counts)), counts)
    return runs, np.arange(len(runs)) - (np.cumsum(counts) - counts)[runs]


def _depth_buffer(points: Points, faces: Indices, numbers: Indices, width: int, height: int) -> Indices:
    """Return the depth and number of the nearest triangle at each pixel, packed so that the nearest is most.

    `points` has rows of x, y and depth, in pixels, whose middles lie at whole numbers.
    """
    xs, ys, zs = points
    a, b, c = faces[numbers].T
    # Most triangles of a fine mesh fall between the pixels.
    is_seen = np.ones(len(numbers), dtype=bool)
    for along, size in ((xs, width), (ys, height)):
        pixel = np.ceil(along).clip(0, size).astype(np.int32)
        is_seen &= (pixel[a] != pixel[b]) | (pixel[a] != pixel[c])
    a, b, c, numbers = a[is_seen], b[is_seen], c[is_seen], numbers[is_seen]

    def in_order(one: Indices, other: Indices) -> tuple[Indices, Indices]:
        swap = (other - one) * (ys[one] > ys[other])
        return one + swap, other - swap

    a, b = in_order(a, b)
    b, c = in_order(b, c)
    a, b = in_order(a, b)
    row_of = np.ceil(ys).clip(0, height).astype(np.int64)
    triangle, row = _runs(row_of[c] - row_of[a])
    a, b, c = a[triangle], b[triangle], c[triangle]
    row += row_of[a]

    def crossing(top: Indices, bottom: Indices) -> tuple[Points, Points]:
        x, y, z = xs[top], ys[top], zs[top]
        share = (row - y) / (ys[bottom] - y)
        return x + share * (xs[bottom] - x), z + share * (zs[bottom] - z)

    is_upper = row < row_of[b]
    (x, z), (other_x, other_z) = crossing(a, c), crossing(np.where(is_upper, a, b), np.where(is_upper, b, c))
    left, right = (np.ceil(end(x, other_x)).clip(0, width).astype(np.int64) for end in (np.fmin, np.fmax))
    slope = ((other_z - z) / np.where(left < right, other_x - x, 1)).clip(-_STEEPEST, _STEEPEST)
    first = ((z + slope * (left - x)) * _DEPTH_STEPS).astype(np.int64) << _NUMBER_BITS | numbers[triangle]
    step = (slope * _DEPTH_STEPS).astype(np.int64) << _NUMBER_BITS
    span, across = _runs(right - left)
    buffer = np.full(width * height, _NOTHING)
    np.maximum.at(buffer, (row * width + left)[span] + across, first[span] + step[span] * across)
    return buffer.reshape(height, width)


def _relief(buffer: Indices, radius: float, line_strength: float) -> _Plane:
    """Return how much light each pixel keeps: less at a bend and in a hollow, so that cuts can be read."""
    depth = (buffer >> _NUMBER_BITS).astype(np.float32) / _DEPTH_STEPS
    bend, hollow = np.zeros_like(depth), np.zeros_like(depth)
    reach = max(round(_HOLLOW_REACH * radius), 1)
    for along, bent, sunk in ((depth, bend, hollow), (depth.T, bend.T, hollow.T)):
        angles = np.arctan(np.diff(along, axis=0))
        np.maximum(bent[1:-1], np.abs(np.diff(angles, axis=0)), out=bent[1:-1])
        for far in (reach, -(-reach // 3)):
            under = (along[: -2 * far] + along[2 * far :]) / 2 - along[far:-far]
            # What stands far in front, such as a fin, casts no shade.
            sunk[far:-far] += (under * (4 / reach)).clip(0, 1) * (under < 2 * reach)
    lines = ((bend - _FAINTEST_BEND) / (_SHARPEST_BEND - _FAINTEST_BEND)).clip(0, 1)
    return np.asarray((1 - line_strength * lines) * (1 - 0.16 * hollow.clip(0, 2)), dtype=np.float32)


@dataclass(frozen=True, eq=False)
class MeshPicture:
    """One view of a model, without perspective. A bed is level with its lowest point, and ruled in mm.

    `tints` gives other colours to the triangles of these numbers. `radius` is the length that fills the
    picture, if not the model's own. `detail` is the number of pixels that are drawn for one of the box.
    """

    model: MeshModel
    title: str = ""
    caption: str = ""
    rotation: Points = field(default_factory=FROM_ABOVE.copy)
    zoom: float = 1.0
    has_bed: bool = False
    tints: Mapping[str, Indices] = field(default_factory=dict)
    radius: float = 0.0
    detail: float = 3.0

    def table(self) -> Table:
        sizes = np.ptp(self.model.bounds, axis=0).round(3).tolist()
        return [("width in mm", "depth in mm", "height in mm"), tuple(sizes)]

    def scale(self, box: QRectF) -> float:
        """Return the length in the box of one unit of the model."""
        fill = _FILL_ON_A_BED if self.has_bed else _FILL
        return fill * self.zoom * max(min(box.width(), box.height()), 1) / (self.radius or self.model.radius)

    def project(self, box: QRectF, points: Points) -> Points:
        """Return where in the box these points of the meshes are drawn."""
        turned = (points - self.model.centre) @ self.rotation[:2].T
        return np.asarray(turned * (1, -1) * self.scale(box) + (box.center().x(), box.center().y()))

    def _buffer(self, box: QRectF, window: QRectF, detail: float, shows_through: bool = False) -> Indices:
        """Return the depth buffer of a `window` of the box, for the inner parts or for the others."""
        model, corner = self.model, (box.center() - window.topLeft()) * detail
        points = (self.rotation * [[1], [-1], [1]] * self.scale(box) * detail) @ model.points
        points[:2] += [[corner.x() - 0.5], [corner.y() - 0.5]]
        is_drawn = (model.normals @ self.rotation[2] > 0) & (model.shows_through == shows_through)
        size = (window.size() * detail).toSize()
        return _depth_buffer(points, model.faces, np.flatnonzero(is_drawn), size.width(), size.height())

    def triangles_seen(self, box: QRectF) -> Indices:
        """Return the number of the triangle at each of the box's fine pixels, or −1."""
        buffer = self._buffer(box, box, self.detail)
        return np.where(buffer == _NOTHING, -1, buffer % 2**_NUMBER_BITS)

    def triangle_at(self, box: QRectF, point: QPointF) -> int | None:
        """Return the number of the triangle that is seen at a point of the box."""
        found = int(self._buffer(box, QRectF(point.x() - 0.5, point.y() - 0.5, 1, 1), 1)[0, 0])
        return None if found == _NOTHING else found % 2**_NUMBER_BITS

    def _lit_colours(self) -> NDArray[np.uint8]:
        """Return each triangle's red, green, blue and alpha."""
        colours = self.model.colours.copy()
        for colour, triangles in self.tints.items():
            colours[triangles] = channels(colour)
        facing = (self.model.normals @ (_LIGHT @ self.rotation)).astype(np.float32).clip(0, 1)
        lit = np.full((len(colours), 4), 255, dtype=np.uint8)
        # The sheen keeps the faces of a black die apart.
        lit[:, :3] = colours * (0.56 + 0.24 * facing)[:, None] + (12 + 38 * facing * facing)[:, None]
        return lit

    def _layer(self, box: QRectF, window: QRectF, shows_through: bool) -> QImage:
        buffer = self._buffer(box, window, self.detail, shows_through)
        is_covered = buffer != _NOTHING
        packed = self._lit_colours().view(np.uint32).ravel()[buffer & (2**_NUMBER_BITS - 1)] * is_covered
        radius = self.model.radius * self.scale(box) * self.detail
        light = _relief(buffer, radius, 0.3 if self.detail < 2 else 0.55)
        height, width = buffer.shape
        pixels = packed.view(np.uint8).reshape(height, width, 4)
        for channel in range(3):
            pixels[..., channel] = pixels[..., channel] * light
        image = QImage(pixels.data, width, height, QImage.Format.Format_RGBA8888_Premultiplied)
        return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)

    @cached_property
    def _drawn(self) -> dict[tuple[float, float], QImage]:
        """Return the store for the last image, by its size, so that a repaint draws nothing anew."""
        return {}

    def _image(self, box: QRectF, window: QRectF) -> QImage:
        if (size := (box.width(), box.height())) not in self._drawn:
            image = self._layer(box, window, False)
            if self.model.shows_through.any():
                with QPainter(image) as painter:
                    painter.setOpacity(_SEEN_THROUGH)
                    painter.drawImage(0, 0, self._layer(box, window, True))
            self._drawn.clear()
            self._drawn[size] = image
        return self._drawn[size]

    def _paint_bed(self, painter: QPainter, box: QRectF, palette: Palette) -> None:
        model = self.model
        middle = np.array([*model.centre[:2], model.bounds[0, 2]])
        reach = model.radius
        angles = np.linspace(0, 2 * np.pi, 90)
        rim = reach * np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
        fill_with(painter, palette.grid)
        painter.drawPolygon(polygon(self.project(box, middle + rim)))
        painter.setPen(pen(palette.line))
        most = math.floor(reach / BED_SQUARE_MM)
        for offset in range(-most * BED_SQUARE_MM, most * BED_SQUARE_MM + 1, BED_SQUARE_MM):
            half = math.sqrt(reach**2 - offset**2)
            ends = np.array([(offset, -half, 0), (offset, half, 0), (-half, offset, 0), (half, offset, 0)])
            for line in self.project(box, middle + ends).reshape(2, 4).tolist():
                painter.drawLine(QLineF(*line))

    def paint(self, painter: QPainter, box: QRectF, palette: Palette) -> None:
        painter.save()
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.setClipRect(box, Qt.ClipOperation.IntersectClip)
        if self.has_bed:
            self._paint_bed(painter, box, palette)
        across, up = (self.rotation[:2] * self.scale(box)) @ self.model.points
        filled = QRectF(QPointF(across.min() - 2, -up.max() - 2), QPointF(across.max() + 2, 2 - up.min()))
        window = QRectF(filled.translated(box.center()).intersected(box).toAlignedRect())
        if not window.isEmpty():
            painter.drawImage(window, self._image(box, window))
        painter.restore()
