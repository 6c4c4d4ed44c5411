"""One view of a die in 3D, or of two side by side, with what a lesson adds."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from dicelab.core.die import Die, disguised
from dicelab.core.text import exact_decimal, percent, short_percent
from dicelab.figures.die.ball import Ball, ball_of
from dicelab.figures.die.frame import SELECTION, DieFrame, Look, selection_on
from dicelab.figures.die.model import KEY_HEIGHT, Camera, DieModel, WeightColours, die_model, polygon
from dicelab.figures.drawing import BODY, CENTRE, SMALL, fill_with, font, pen, text_width, with_alpha, write
from dicelab.figures.palette import Palette
from dicelab.figures.questions import is_it_fair
from dicelab.shapes.body import Body
from dicelab.shapes.colours import colours_of
from dicelab.shapes.dice import Fairness, die_title, entry_for, fairness_of
from dicelab.shapes.facts import die_facts, fact_rows, summary
from dicelab.shapes.geometry import OFF_AXIS, TOLERANCE, Points, Polyhedron, turn, unit
from dicelab.shapes.lessons import Scene
from dicelab.store.tables import Table

_BADGE = 7.0
_MOST_BADGE_CORNERS = 8
_MOST_FILLED_SECTIONS = 6

PLAIN = Scene()
_FILL = 0.445
_SHADOW = QColor(0, 0, 0, 7)
_LAST_ANGLE_IN_VIEW = np.radians(79)

_NAME_HEIGHT = 24
WHICH_IS_FAIR = "Which of these two dice are fair, and why?"


def _axis_colour(rank: int, palette: Palette) -> str:
    return palette.series[(1, 2, 3, 4)[rank % 4]]


def _paint_badge(painter: QPainter, at: QPointF, order: int, colour: str, palette: Palette) -> None:
    """Paint an axis's sign, as in crystallography: a polygon with `order` corners, or a lens for 2."""
    painter.setPen(pen(palette.surface))
    painter.setBrush(QColor(colour))
    if 2 < order <= _MOST_BADGE_CORNERS:
        angles = 2 * np.pi * np.arange(order) / order
        corners = (1 + 1 / order) * _BADGE * np.column_stack([np.sin(angles), -np.cos(angles)])
        painter.drawPolygon(polygon(corners).translated(at))
    else:
        painter.drawEllipse(at, _BADGE * (0.55 if order == 2 else 1), _BADGE)


def _paint_axis_key(painter: QPainter, box: QRectF, scene: Scene, palette: Palette) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    step = text_width("order 100", font(SMALL)) + 34
    left = box.center().x() - step * len(scene.axes) / 2 + 2 * _BADGE
    for rank, order in enumerate(scene.axes):
        _paint_badge(painter, QPointF(left, box.center().y()), order, _axis_colour(rank, palette), palette)
        write(
            painter, QRectF(left + 2 * _BADGE, box.top(), step, box.height()), f"order {order}", palette.text
        )
        left += step


class _ScenePainter:
    def __init__(
        self,
        scene: Scene,
        solid: Polyhedron,
        glassy: bool,
        camera: Camera,
        painter: QPainter,
        palette: Palette,
    ) -> None:
        self._scene, self._solid, self._glassy = scene, solid, glassy
        self._camera, self._painter, self._palette = camera, painter, palette

    def paint_behind(self) -> None:
        if self._scene.resting is not None:
            self._table(self._scene.resting)
        self._axes(front=False)

    def paint_inside(self) -> None:
        scene, painter = self._scene, self._painter
        if scene.inner:
            look = Look(face_groups=np.ones(len(scene.inner.faces), dtype=np.intp))
            DieFrame(Body.of(scene.inner), None, look, self._camera, painter, self._palette).paint_near_side()
        if not self._glassy:
            return
        for rank, directions in enumerate(scene.axes.values()):
            painter.setPen(pen(with_alpha(_axis_colour(rank, self._palette), 0.6), 1))
            for line in zip(self._surface(directions), self._surface(-directions), strict=True):
                self._line(*line)
        if len(scene.sections) <= _MOST_FILLED_SECTIONS:
            for rank, section in enumerate(scene.sections):
                painter.setPen(pen(with_alpha(self._section_colour(rank), 0.6)))
                painter.setBrush(with_alpha(self._section_colour(rank), 0.22))
                painter.drawPolygon(polygon(self._camera.project(section)))

    def paint_in_front(self) -> None:
        scene, painter = self._scene, self._painter
        for rank, section in enumerate(scene.sections):
            ring = np.concatenate([section, section[:1]])
            painter.setPen(pen(self._section_colour(rank), 2.5 if len(scene.sections) <= 15 else 1.2))
            for side, seen in zip(pairwise(ring), self._in_view((ring[1:] + ring[:-1]) / 2), strict=True):
                if seen:
                    self._line(*side)
        self._axes(front=True)
        if scene.stressed is not None and (
            self._glassy or self._in_view(scene.stressed.mean(axis=0)[None])[0]
        ):
            painter.setPen(pen(self._palette.contrast if self._glassy else SELECTION, 3.5))
            painter.setBrush(with_alpha(SELECTION, 0.9))
            painter.drawPolygon(polygon(self._camera.project(scene.stressed)))
        if scene.plumb_line and scene.resting is not None:
            self._plumb_line(self._foot(scene.resting))

    def _section_colour(self, rank: int) -> str:
        if not self._glassy:
            return SELECTION
        return _axis_colour(rank if len(self._scene.sections) <= 3 else 0, self._palette)

    def _line(self, start: Points, end: Points) -> None:
        self._painter.drawLine(QLineF(self._point(start), self._point(end)))

    def _point(self, point: Points) -> QPointF:
        return QPointF(*self._camera.project(point).tolist())

    def _surface(self, directions: Points) -> Points:
        return np.asarray(directions / self._solid.gauge(directions).max(axis=1, keepdims=True))

    def _in_view(self, points: Points) -> list[bool]:
        """Return, for points on the surface, whether they lie on a face that looks at the viewer."""
        on_face = self._solid.gauge(points) > 1 - 100 * TOLERANCE
        return [bool(faces.any()) for faces in on_face & self._camera.sees(self._solid)]

    def _axes(self, front: bool) -> None:
        for rank, (order, directions) in enumerate(self._scene.axes.items()):
            colour, roots = (
                _axis_colour(rank, self._palette),
                self._surface(np.concatenate([directions, -directions])),
            )
            for root, seen in zip(roots, self._in_view(roots), strict=True):
                if seen == front:
                    tip = unit(root) * self._scene.radius
                    self._painter.setPen(pen(colour, 2.2))
                    self._line(root, tip)
                    _paint_badge(self._painter, self._point(tip), order, colour, self._palette)

    def _foot(self, face: int) -> Points:
        """Return the point of the table below the centre of mass."""
        return np.asarray(self._solid.normals[face] * self._solid.offsets[face])

    def _table(self, face: int) -> None:
        foot, down = self._foot(face), self._solid.normals[face]
        across = unit(np.cross(down, (0.3, 0.5, 0.7)))
        angles = np.linspace(0, 2 * np.pi, 90, endpoint=False)[:, None]
        reach = np.sqrt(max(self._camera.radius**2 - float(foot @ foot), 0))
        rim = foot + reach * (np.cos(angles) * across + np.sin(angles) * np.cross(down, across))
        self._painter.setPen(pen(self._palette.faint))
        self._painter.setBrush(QColor(self._palette.grid))
        self._painter.drawPolygon(polygon(self._camera.project(rim)))

    def _plumb_line(self, foot: Points) -> None:
        painter, ink, centre = self._painter, self._palette.text, self._point(np.zeros(3))
        painter.setPen(pen(ink, 1.6, dashed=True))
        self._line(np.zeros(3), foot)
        fill_with(painter, ink)
        painter.drawEllipse(centre, 5, 5)
        painter.drawEllipse(self._point(foot), 3, 3)
        write(painter, QRectF(centre.x() + 9, centre.y() - 10, 120, 20), "centre of mass", ink)


@dataclass(frozen=True, eq=False)
class DiePicture:
    """One view of a die in 3D. Without a `rotation`, the highest value faces the viewer.

    A loaded die that is seen through shows its ball, and lies as it does when its favoured value is read.
    `selected` and `hovered` count its labels.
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
    sketch_of: Die | None = None
    """The die that this one roughly stands for while its shape is dragged. A sketch has no notes."""
    is_secret: bool = False

    def without_answer(self) -> "DiePicture":
        """Return the die as it looks from outside, with no proof, no shares and nothing said of its odds."""
        scene = replace(self.scene, move=None, shares=None)
        return replace(self, die=disguised(self.die), show_weights=False, scene=scene, is_secret=True)

    @property
    def title(self) -> str:
        return is_it_fair(self.die) if self.is_secret else die_title(self.die)

    @property
    def caption(self) -> str:
        return "" if self.is_secret else self.scene.caption or summary(self.die)

    def table(self) -> Table:
        if self.is_secret:
            return [("value", "your prediction"), *((value, "") for value in self.die.values)]
        rows = zip(self.die.values, self.die.as_rolled.weights, self.die.probabilities, strict=True)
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
        return WeightColours.of(self.die)

    @property
    def ball(self) -> Ball | None:
        is_the_die = not (self.scene.body or self.sketch_of or self.scene.move)
        return ball_of(self.die) if self.see_through and is_the_die else None

    @property
    def orientation(self) -> Points:
        for chosen in (self.rotation, self.scene.view):
            if chosen is not None:
                return chosen
        if ball := self.ball:
            return self._lying(ball)
        labels, found = self.die.labels, self.model.shape
        highest = max(range(len(labels)), key=lambda label: labels[label].value)
        if found.kind.is_two_ended:
            return self._standing(highest)
        return self.showing(highest)

    def _lying(self, ball: Ball) -> Points:
        """Return a view from the side, where the ball's offset shows, but high enough to read the top."""
        label = [label.value for label in self.die.labels].index(ball.load.value)
        right = unit(self.model.placement_of(label).right)
        front = np.cross(right, ball.up)
        front = unit(front if np.linalg.norm(front) > 0.1 else np.cross(OFF_AXIS, ball.up))
        level = [np.cross(ball.up, front), ball.up, front]
        return np.asarray(turn((0.45, 0, 0)) @ turn((0, -0.35, 0)) @ level)

    def _standing(self, label: int) -> Points:
        """Return a rotation with the z axis upright, so that both ends show, and a face towards the front."""
        x, y, z = self.model.placement_of(label).normal
        front, up = unit((x, y, 0)), np.array([0, 0, -1.0 if z < 0 else 1.0])
        return np.asarray(turn((0.3, 0, 0)) @ turn((0, -0.25, 0)) @ [np.cross(up, front), up, front])

    def showing(self, label: int) -> Points:
        """Return a rotation that presents a label upright, tilted enough to show the faces beside it."""
        placement, body = self.model.placement_of(label), self.model.shape.sharp.body
        cosines = body.solid.normals[~body.curved] @ placement.normal
        nearest = np.arccos(max(cosines[cosines < 0.999].max(), -1))
        # Neighbours that can all be seen at once stay in view.
        most = _LAST_ANGLE_IN_VIEW - nearest if nearest < _LAST_ANGLE_IN_VIEW else 0.56
        tilt = min(max(0.36 * nearest, 0.2), most)
        facing = [unit(placement.right), unit(placement.up), placement.normal]
        return np.asarray(turn((0.75 * tilt, 0, 0)) @ turn((0, -tilt, 0)) @ facing)

    def _above_key(self, box: QRectF) -> QRectF:
        return box.adjusted(0, 0, 0, -KEY_HEIGHT if self._colours or self.scene.axes or self.ball else 0)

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
        """Return the numbered face that looks most nearly at the viewer."""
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
        colours, ball = colours_of(self.die), self.ball
        favoured = (at for at, label in enumerate(self.die.labels) if ball and label.value == ball.load.value)
        look = Look(
            colours,
            glassy=self.see_through or scene.glassy,
            marked=self.marked and not (scene.glassy or scene.sections),
            label_colours=self._colours.of_labels() if self._colours else None,
            face_groups=scene.colours,
            lit_label=scene.move.start if scene.move else None,
            selection=SELECTION if self._colours else selection_on(colours.body),
            bold_labels=frozenset(() if self._colours else favoured),
        )
        model = None if scene.body or self.is_blank_sketch else self.model
        frame = DieFrame(self.body, model, look, self._moved(camera), painter, palette)
        if self.zoom <= 1 and not (look.glassy or self._colours or scene.resting is not None or scene.axes):
            frame.shadow(_SHADOW)
        extras = _ScenePainter(scene, self.body.solid, look.glassy, camera, painter, palette)
        extras.paint_behind()
        frame.paint_far_side()
        extras.paint_inside()
        if ball:
            ball.paint(painter, camera, palette)
        frame.paint_near_side()
        if ball:
            ball.paint_centres(painter, camera, palette)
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
            _paint_axis_key(painter, box.adjusted(0, box.height() - KEY_HEIGHT, 0, 0), scene, palette)
        elif self._colours:
            self._colours.paint_key(painter, box, palette)
        elif ball := self.ball:
            ball.paint_key(painter, box, palette)


@lru_cache(maxsize=4)
def _probability_notes(die: Die) -> tuple[str, ...]:
    return tuple(short_percent(die.probability_of(label.value)) for label in die.labels)


def _names(first: Die, second: Die) -> tuple[str, str]:
    """Return two names that differ, though solids of other proportions can share one."""
    one, other = entry_for(first).title, entry_for(second).title
    return (f"{one} (first)", f"{other} (second)") if one == other else (one, other)


def compared_facts(first: Die, second: Die) -> list[tuple[str, str, str]]:
    """Return a row of names, and one for each fact that either die has."""
    one, other = (
        {"": name, **dict(fact_rows(die)), "Fairness": fairness_of(die).value}
        for name, die in zip(_names(first, second), (first, second), strict=True)
    )
    # Only a die from the map states its class, and a dash would say that the other has none.
    names = [name for name in one | other if name != "Class" or (name in one and name in other)]
    names.sort(key=lambda name: name == "Fairness")
    return [(name, one.get(name, "–"), other.get(name, "–")) for name in names]


def describe_pair(first: Die, second: Die) -> str:
    one, other = (f"{facts.faces} faces ({facts.face_shape})" for facts in map(die_facts, (first, second)))
    fair = [fairness_of(die) is Fairness.SYMMETRY for die in (first, second)]
    which = (
        "Both are"
        if all(fair)
        else f"Only the {'first' if fair[0] else 'second'} is"
        if any(fair)
        else "Neither is"
    )
    faces = f"Each has {one}" if one == other else f"{one} beside {other}"
    return f"{faces}. {which} fair by symmetry."


@dataclass(frozen=True, eq=False)
class DicePair:
    first: DiePicture
    second: Die
    caption: str = ""

    @property
    def title(self) -> str:
        return f"{entry_for(self.first.die).title} and {entry_for(self.second).title.lower()}"

    def without_answer(self) -> "DicePair":
        return DicePair(self.first.without_answer(), disguised(self.second), WHICH_IS_FAIR)

    def table(self) -> Table:
        rows = compared_facts(self.first.die, self.second)
        return [*rows[: 1 if self.first.is_secret else None]]

    @property
    def pictures(self) -> tuple[DiePicture, DiePicture]:
        """Return both pictures. The second is turned from its usual view as the first is from its own."""
        turned = self.first.orientation @ DiePicture(self.first.sketch_of or self.first.die).orientation.T
        rotation = turned @ DiePicture(self.second).orientation
        marked = self.first.marked and not self.first.is_blank_sketch
        second = replace(self.first, die=self.second, rotation=rotation, show_weights=False, marked=marked)
        return self.first, second

    def paint(self, painter: QPainter, box: QRectF, palette: Palette) -> None:
        is_wide = box.width() >= 0.9 * box.height()
        width, height = (box.width() / 2, box.height()) if is_wide else (box.width(), box.height() / 2)
        tall = min(height, width + _NAME_HEIGHT)
        names = _names(self.first.die, self.second)
        for index, picture in enumerate(self.pictures):
            half = QRectF(box.left(), box.top() + (height - tall) / 2, width, tall)
            half.translate(*((index * width, 0) if is_wide else (0, index * height)))
            picture.paint(painter, half.adjusted(0, 0, 0, -_NAME_HEIGHT), palette)
            half.setTop(half.bottom() - _NAME_HEIGHT)
            write(painter, half, names[index], palette.text, font(BODY, bold=True), CENTRE)
