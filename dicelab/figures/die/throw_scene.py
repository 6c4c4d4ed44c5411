"""One moment of a filmed throw. The camera follows the die, and closes in as it settles."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from dicelab.figures.die.frame import DieFrame, Look, outline_from_above
from dicelab.figures.die.model import Camera, DieModel, polygon
from dicelab.figures.die.opened_mesh import CHOSEN, mesh_faces
from dicelab.figures.die.picture import DiePicture
from dicelab.figures.drawing import fill_with, pen
from dicelab.figures.palette import Palette
from dicelab.physics.rigid import COCKED, die_body
from dicelab.physics.throwing import Film
from dicelab.shapes.bias import shave_of
from dicelab.shapes.colours import colours_of
from dicelab.shapes.geometry import Points, turn
from dicelab.shapes.marks.layout import Placement
from dicelab.store.tables import Table

_SIDE_TILT, _TOP_TILT = math.radians(66), math.radians(38)
_SMOOTHING, _HIGHEST_IN_VIEW, _TILE = 25, 7.0, 2.0


@dataclass(frozen=True, eq=False)
class Framing:
    """The framing of a film, which holds for all of its frames. `marks` may replace its body's own."""

    film: Film
    marks: tuple[str, ...] = ()

    @cached_property
    def model(self) -> DieModel | None:
        die = self.film.body.die
        return DiePicture(die.made_fair()).model if die else None

    @cached_property
    def unshaved(self) -> "Framing":
        """Return the same throw, with the whole die drawn in place of a shaved one."""
        shave = self.film.body.die and shave_of(self.film.body.die)
        return (
            Framing(self.film._replace(body=die_body(shave.whole))) if shave and shave.millimetres else self
        )

    @property
    def value(self) -> int | None:
        return None if self.film.place == COCKED else self.film.body.places[self.film.place].value

    @cached_property
    def mark(self) -> Placement | None:
        """Return the highest mark that shows the result."""
        die, up = self.film.body.die, self.film.rotations[-1][2]
        marks = (
            [p for p in self.model.placements if die.labels[p.label].value == self.value]
            if self.model and die
            else []
        )
        return max(marks, key=lambda mark: float(mark.normal @ up), default=None)

    @cached_property
    def heading(self) -> Points:
        """Return a turn of the whole table that leaves that mark upright for the viewer."""
        if self.mark is None:
            return np.eye(3)
        x, y, _ = self.film.rotations[-1] @ self.mark.right
        return turn((0, 0, 0.25 - math.atan2(y, x)))

    @cached_property
    def reaches(self) -> Points:
        """Return, for each frame and smoothed, how far above its resting height the die has yet to go."""
        heights = self.film.centres[:, 2]
        ahead = np.minimum(np.maximum.accumulate(heights[::-1])[::-1] - heights[-1], _HIGHEST_IN_VIEW)
        padded = np.append(np.full(_SMOOTHING - 1, ahead[0]), ahead)
        return np.convolve(padded, np.ones(_SMOOTHING) / _SMOOTHING, "valid")

    @property
    def first_frame(self) -> int:
        """Return the first frame in which the die is no longer above the picture."""
        return int((self.film.centres[:, 2] < 1.6 * _HIGHEST_IN_VIEW).argmax())

    @property
    def result_text(self) -> str:
        if self.value is None:
            return "Cocked: it came to rest on no numbered face."
        body = self.film.body
        mark = (self.marks or body.marks)[body.values.index(self.value)]
        if body.mesh:
            mark, hidden = f"face {mark}", mesh_faces(body).is_read_underneath
        else:
            hidden = self.mark is None or self.mark.normal @ self.film.rotations[-1][2] < -0.9
        return f"It rests on {mark}, which is read underneath." if hidden else f"It shows {mark}."


@dataclass(frozen=True, eq=False)
class ThrowScene:
    framing: Framing
    frame: int
    caption: str = ""
    is_secret: bool = False

    @property
    def title(self) -> str:
        body = self.framing.film.body
        return "One simulated throw" if self.is_secret else f"{body.name}: one simulated throw"

    def without_answer(self) -> "ThrowScene":
        return replace(self, framing=self.framing.unshaved, is_secret=True)

    @property
    def is_over(self) -> bool:
        return self.frame >= len(self.framing.film.centres) - 1

    def later(self, frames: int) -> "ThrowScene":
        return replace(self, frame=min(self.frame + frames, len(self.framing.film.centres) - 1))

    def table(self) -> Table:
        film = self.framing.film
        rows = np.column_stack([film.centres, film.energies]).tolist()
        return [("frame", "x", "y", "height", "energy"), *((frame, *row) for frame, row in enumerate(rows))]

    def paint(self, painter: QPainter, box: QRectF, palette: Palette) -> None:
        framing, film = self.framing, self.framing.film
        body, reach = film.body, float(framing.reaches[self.frame])
        tilt = _TOP_TILT + (_SIDE_TILT - _TOP_TILT) * min(reach / 2, 1)
        view = turn((-tilt, 0, 0)) @ framing.heading
        pixels = min(box.width(), box.height()) / (3.2 * body.hull.radius + 1.05 * reach)
        centre, rotation = film.centres[self.frame], film.rotations[self.frame]
        foot = centre * (1, 1, 0)
        anchor = (box.center().x(), box.center().y() + pixels * (0.45 * reach + 0.4 * film.centres[-1, 2]))

        def projected(points: Points) -> Points:
            return np.asarray(anchor + ((points - foot) @ view.T)[..., :2] * (pixels, -pixels))

        painter.save()
        painter.setClipRect(box)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(box, QColor(palette.window))
        half = _TILE * math.ceil(math.hypot(box.width(), box.height() / math.cos(tilt)) / pixels / _TILE)
        ends = np.array(
            [[(at, side, 0) for side in (-half, half)] for at in np.arange(-half, half + 1, _TILE)]
        )
        lines = projected(np.concatenate([ends, ends[..., [1, 0, 2]]]) + np.round(foot / _TILE) * _TILE)
        painter.setPen(pen(palette.line))
        painter.drawLines([QLineF(*line) for line in lines.reshape(-1, 4).tolist()])
        solid = body.body.solid
        rim = (outline_from_above(solid, rotation) - rotation[:2] @ body.mass.centre) / body.size
        fill_with(painter, QColor(0, 0, 0, round(70 / (1 + centre[2] / 6))))
        painter.drawPolygon(polygon(projected(foot + np.pad(1.08 * rim, ((0, 0), (0, 1))))))
        x, y = projected(centre - rotation @ body.mass.centre / body.size).tolist()
        if body.mesh:
            result = {film.place: CHOSEN} if self.is_over and film.place != COCKED else {}
            picture = mesh_faces(body).picture(result, view @ rotation)
            square = box.translated(QPointF(x, y) - box.center())
            zoom = pixels / body.size / picture.scale(square)
            replace(picture, zoom=zoom, detail=2 if self.is_over else 1).paint(painter, square, palette)
        else:
            # A distant eye, to match the table, which has no perspective.
            camera = Camera(view @ rotation, (x, y), 4 * pixels * solid.radius / body.size, 4 * solid.radius)
            look = Look(colours_of(body.die)) if body.die else Look()
            frame = DieFrame(body.body, framing.model, look, camera, painter, palette)
            frame.paint_near_side()
            if self.is_over and framing.mark:
                frame.highlight(framing.mark.label, 3.0)
        painter.restore()
