"""One view of a die in 3D."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from dicelab.core.die import Die
from dicelab.core.text import exact_decimal, percent, short_percent
from dicelab.figures.die.camera import Camera
from dicelab.figures.die.colours import colours_of
from dicelab.figures.die.frame import SELECTION, DieFrame, Look, selection_on
from dicelab.figures.die.model import DieModel, die_model
from dicelab.figures.die.scene_parts import ScenePainter, paint_axis_key
from dicelab.figures.die.weight_colours import KEY_HEIGHT, WeightColours
from dicelab.figures.palette import Palette
from dicelab.shapes.body import Body
from dicelab.shapes.descriptions import assumption, summary
from dicelab.shapes.geometry.polyhedron import Points, turn, unit
from dicelab.shapes.lessons.scenes import Scene
from dicelab.store.tables import Table

PLAIN = Scene()
_FILL = 0.445
_SHADOW = QColor(0, 0, 0, 7)
_LAST_ANGLE_IN_VIEW = np.radians(79)


@dataclass(frozen=True, eq=False)
class DiePicture:
    """Without a `rotation`, the highest value faces the viewer. `selected` and `hovered` count its labels.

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
    scene: Scene = PLAIN
    least_scale: float = 0.0
    """The least difference in weight that gets the full colour."""
    sketch_of: Die | None = None
    """The die that this one roughly stands for while its shape is dragged. A sketch has no notes."""

    @property
    def title(self) -> str:
        return self.die.title

    @property
    def caption(self) -> str:
        return self.scene.caption or summary(self.die)

    def table(self) -> Table:
        rows = zip(self.die.values, self.die.weights, self.die.probabilities, strict=True)
        return [("value", "weight", "probability"), *((v, exact_decimal(w), float(p)) for v, w, p in rows)]

    @cached_property
    def model(self) -> DieModel:
        die, shares = self.die, self.scene.shares
        if shares is not None:
            notes = tuple(map(percent, shares.tolist()))
        elif self.show_weights and not self.sketch_of:
            notes = _probability_notes(die)
        else:
            notes = ("",) * len(die.labels)
        return die_model(die, notes)

    @property
    def is_blank_sketch(self) -> bool:
        return self.sketch_of is not None and self.model.is_blank

    @property
    def body(self) -> Body:
        return self.scene.body or self.model.shape.body

    @cached_property
    def _colours(self) -> WeightColours | None:
        if self.scene.shares is not None:
            return WeightColours(
                self.scene.shares * len(self.scene.shares) - 1, ("smaller", "even", "larger")
            )
        if not self.show_weights or self.scene.body:
            return None
        return WeightColours.of(self.die, self.least_scale, bool(assumption(self.sketch_of or self.die)))

    @property
    def orientation(self) -> Points:
        for chosen in (self.rotation, self.scene.view):
            if chosen is not None:
                return chosen
        labels, found = self.die.labels, self.model.shape
        highest = max(range(len(labels)), key=lambda label: labels[label].value)
        if found.kind.family in ("trapezohedron", "bipyramid"):
            return self._standing(highest)
        return self.showing(highest)

    def _standing(self, label: int) -> Points:
        """The z axis upright, so that both ends of the die show, with a face towards the front."""
        x, y, z = self.model.placement_of(label).normal
        front, up = unit((x, y, 0)), np.array([0, 0, -1.0 if z < 0 else 1.0])
        return np.asarray(turn((0.3, 0, 0)) @ turn((0, -0.25, 0)) @ [np.cross(up, front), up, front])

    def showing(self, label: int) -> Points:
        """A rotation that presents a label upright, tilted enough to show the faces beside it."""
        placement, body = self.model.placement_of(label), self.model.shape.sharp.body
        cosines = body.solid.normals[~body.curved] @ placement.normal
        nearest = np.arccos(max(cosines[cosines < 0.999].max(), -1))
        # Neighbours that can all be seen at once stay in view.
        most = _LAST_ANGLE_IN_VIEW - nearest if nearest < _LAST_ANGLE_IN_VIEW else 0.56
        tilt = min(max(0.36 * nearest, 0.2), most)
        facing = [unit(placement.right), unit(placement.up), placement.normal]
        return np.asarray(turn((0.75 * tilt, 0, 0)) @ turn((0, -tilt, 0)) @ facing)

    def _above_key(self, box: QRectF) -> QRectF:
        return box.adjusted(0, 0, 0, -KEY_HEIGHT if self._colours or self.scene.axes else 0)

    def camera(self, box: QRectF) -> Camera:
        box = self._above_key(box)
        pixels = _FILL * max(min(box.width(), box.height()), 1)
        centre = box.center() - QPointF(*self.focus) * pixels * max(self.zoom - 1, 0)
        radius = self.scene.radius or self.body.solid.radius
        return Camera(self.orientation, (centre.x(), centre.y()), pixels * self.zoom, radius)

    def _moved(self, camera: Camera) -> Camera:
        move = self.scene.move
        return replace(camera, rotation=camera.rotation @ move.at(self.scene.progress)) if move else camera

    @property
    def front_face(self) -> int:
        """The numbered face that looks most nearly at the viewer."""
        body = self.model.shape.body
        return int(
            body.owners[np.where(body.owners < 0, -2, body.solid.normals @ self.orientation[2]).argmax()]
        )

    def label_at(self, box: QRectF, point: QPointF) -> int | None:
        if self.scene.body or self.sketch_of:
            return None
        return self.model.label_at(self._moved(self.camera(box)), point)

    def _paint_die(self, painter: QPainter, box: QRectF, palette: Palette) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self.zoom > 1 or self.scene.resting is not None:
            painter.setClipRect(self._above_key(box))
        camera, scene = self.camera(box), self.scene
        colours = colours_of(self.die)
        look = Look(
            colours,
            glassy=self.see_through or scene.glassy,
            marked=self.marked and not (scene.glassy or scene.sections),
            label_colours=self._colours.of_labels() if self._colours else None,
            face_groups=scene.colours,
            lit_label=scene.move.start if scene.move else None,
            selection=SELECTION if self._colours else selection_on(colours.body),
        )
        model = None if scene.body or self.is_blank_sketch else self.model
        frame = DieFrame(self.body, model, look, self._moved(camera), painter, palette)
        if self.zoom <= 1 and not (look.glassy or self._colours or scene.resting is not None or scene.axes):
            frame.shadow(_SHADOW)
        extras = ScenePainter(scene, self.body.solid, look.glassy, camera, painter, palette)
        extras.paint_behind()
        frame.paint_far_side()
        extras.paint_inside()
        frame.paint_near_side()
        extras.paint_in_front()
        if scene.move:
            unmoved = DieFrame(self.body, None, look, camera, painter, palette)
            unmoved.outline(QColor(palette.text), 2.5)
            unmoved.border(scene.move.end, QColor(palette.contrast), 4.5)
        frame.highlight(self.hovered, 1.5)
        frame.highlight(self.selected, 3.0)
        painter.restore()

    def paint(self, painter: QPainter, box: QRectF, palette: Palette) -> None:
        self._paint_die(painter, box, palette)
        if (scene := self.scene).axes:
            paint_axis_key(painter, box.adjusted(0, box.height() - KEY_HEIGHT, 0, 0), scene, palette)
        elif self._colours:
            self._colours.paint_key(painter, box, palette)


@lru_cache(maxsize=4)
def _probability_notes(die: Die) -> tuple[str, ...]:
    return tuple(short_percent(die.probability_of(label.value)) for label in die.labels)


def showing_value(die: Die, value: int) -> DiePicture:
    """The die with a face of this value turned to the front."""
    face = [label.value for label in die.labels].index(value)
    return DiePicture(die, rotation=DiePicture(die).showing(face), selected=face)
