"""Dice tumbling in a tray, and their result in large type.

The table is the plane z = 0, with x to the right and y away from the viewer. Lengths are in the die's radii.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import cycle

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from dicelab.core.die import Die, disguised
from dicelab.figures.charts.layers import Style
from dicelab.figures.die.frame import DieFrame, Look, outline_from_above
from dicelab.figures.die.model import Camera, DieModel, polygon
from dicelab.figures.die.picture import DiePicture
from dicelab.figures.drawing import BODY, CENTRE, fill_with, fitted, font, pen, text_width, write
from dicelab.figures.palette import Palette
from dicelab.shapes.bias import shave_of
from dicelab.shapes.body import reading_of
from dicelab.shapes.colours import Colours, colours_of
from dicelab.shapes.dice import die_title
from dicelab.shapes.geometry import Points, turn, unit
from dicelab.shapes.marks.layout import Placement
from dicelab.store.tables import RollTable, Table, Thrown

MOST_DICE = 10
_UP = np.array([0.0, 0.0, 1.0])
# The share of its time after which a die only rocks on its last face.
_ROCKING = 0.8
# Each flight's start, end and height. A die is already falling when it comes into view.
_BOUNCES = ((-0.2, 0.2, 1.0), (0.2, 0.46, 0.45), (0.46, 0.62, 0.14))
_FLIP = ((0.0, 0.66, 1.6), (0.66, _ROCKING, 0.16))

_PITCH = 2.15
_NEARER, _RISE = 0.1, 0.05
_SHADOW_WAY = np.array([0.22, -0.3])
_MOST_SPELLED_OUT = 4
_NAME_HEIGHT, _KEY_WIDTH = 20, 22


@dataclass(frozen=True, eq=False)
class _Tumble:
    """One die's motion. It ends in the rotation `rest`, showing `mark`, after the share `end` of the time."""

    mark: Placement
    rest: Points
    start: Points
    axis: Points
    rolling: float
    spin: float
    end: float
    flights: tuple[tuple[float, float, float], ...]

    @property
    def is_read_underneath(self) -> bool:
        return bool((self.rest @ self.mark.normal)[2] < -0.9)

    def turning_over(self, progress: float) -> Points:
        """Return the rotation that turns over a die which is read underneath, once it has landed."""
        share = (
            min(max(progress / self.end - _ROCKING, 0) / (1 - _ROCKING), 1) if self.is_read_underneath else 0
        )
        return turn((-math.pi * share**2 * (3 - 2 * share), 0, 0))

    def pose(self, progress: float) -> tuple[Points, Points]:
        """Return the rotation, and the way from its place of rest, with z its clearance above the table."""
        time = min(progress / self.end, 1)
        left = max(1 - time / _ROCKING, 0)
        settling = max(time - _ROCKING, 0) / (1 - _ROCKING)
        rocking = 0.3 * math.sin(3 * math.pi * settling) * (1 - settling) ** 2
        # A die topples onto its last face, so the turning must not fade away entirely.
        angle = rocking - self.rolling * (0.8 * left**1.8 + 0.2 * left)
        rotation = turn(_UP * self.spin * (1 - time) ** 2) @ turn(self.axis * angle) @ self.rest
        lift = max(4 * high * (time - a) * (b - time) / (b - a) ** 2 for a, b, high in self.flights)
        return rotation, self.start * left**1.7 + _UP * max(lift, 0)


@dataclass(frozen=True, eq=False)
class Toss:
    """A scripted tumble onto `values`, which needs no physics. `variation` picks one of the many ways."""

    die: Die
    values: tuple[int, ...]
    variation: int = 0
    colours: Colours | None = None
    """These stand in for the die's own, so that it matches its bars in a chart."""

    @cached_property
    def model(self) -> DieModel:
        return DiePicture(self.die).model

    @cached_property
    def tumbles(self) -> list[_Tumble]:
        random = np.random.default_rng(self.variation)
        heading = math.pi + random.uniform(-0.12, 0.12)
        return [self._tumble(value, heading, random) for value in self.values[:MOST_DICE]]

    def _landing(self, value: int, random: np.random.Generator) -> tuple[Placement, Points]:
        """Return a mark that shows the value, and the way that is up in the die's own axes when it does."""
        body, labels, weights = self.model.shape.sharp.body, self.die.labels, self.die.face_weights
        faces = [face for face, label in enumerate(labels) if label.value == value]
        label = int(random.choice([face for face in faces if weights[face]] or faces))
        marks = [mark for mark in self.model.placements if mark.label == label]
        mark = marks[random.integers(len(marks))]
        beneath = [face for face, result in reading_of(body).results.items() if result == label]
        ups = -body.skeleton.normals[beneath]
        return mark, ups[(ups @ mark.normal).argmax()]

    def _tumble(self, value: int, heading: float, random: np.random.Generator) -> _Tumble:
        mark, up = self._landing(value, random)
        right = unit(mark.right - (mark.right @ up) * up)
        rest = turn(_UP * random.uniform(0.15, 0.45) * random.choice((-1, 1))) @ [
            right,
            np.cross(up, right),
            up,
        ]
        end, spin = random.uniform(0.85, 1), random.uniform(-1, 1)
        if self.model.shape.body.is_disc:
            return _Tumble(mark, rest, np.zeros(3), np.array([-1.0, 0, 0]), 5 * math.pi, spin, end, _FLIP)
        way = np.array([math.cos(heading), math.sin(heading), 0])
        rolling = random.uniform(2.4, 3.2) * math.pi
        return _Tumble(mark, rest, -2.4 * way, np.cross(_UP, way), rolling, 2.5 * spin, end, _BOUNCES)

    @cached_property
    def tilt(self) -> float:
        """Return how far from straight above to look, so that no neighbour faces us more than the result."""
        body, tumble = self.model.shape.sharp.body, self.tumbles[0]
        slope = math.acos(min(abs(float((tumble.rest @ tumble.mark.normal)[2])), 1))
        cosines = body.solid.normals[~body.curved] @ tumble.mark.normal
        nearest = math.acos(max(cosines[cosines < 0.999].max(), -1))
        return max(0.72 * slope, min(0.33 * nearest, 0.5))


def paint_floor(painter: QPainter, box: QRectF, palette: Palette) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    fill_with(painter, palette.window)
    painter.drawRoundedRect(box, 8, 8)


def _places(count: int, room: QRectF, in_a_row: bool) -> tuple[list[tuple[float, float]], float]:
    """Return where each die comes to rest, in reading order, and the pixels to its radius."""

    def radius(across: int) -> float:
        return min(room.width() / across, room.height() / math.ceil(count / across)) / _PITCH

    across = count if in_a_row else max(range(count, 0, -1), key=radius)
    rows, pixels = math.ceil(count / across), radius(across) * (0.92 if count == 1 else 0.96)
    places = []
    for index in range(count):
        row, place = divmod(index, across)
        in_row = min(across, count - row * across)
        x, y = (place - (in_row - 1) / 2) * _PITCH * pixels, (row - (rows - 1) / 2) * _PITCH * pixels
        places.append((room.center().x() + x, room.center().y() + y))
    return places, pixels


def paint_dice(
    painter: QPainter, room: QRectF, toss: Toss, progress: float, palette: Palette, in_a_row: bool = False
) -> None:
    """Paint the dice, which come to rest within `room`, and fly beyond it."""
    body, (places, pixels) = toss.model.shape.body, _places(len(toss.tumbles), room, in_a_row)
    solid, view = body.solid, turn((-toss.tilt, 0, 0))
    flat = np.array([pixels, -pixels * math.cos(toss.tilt)])
    cameras: list[tuple[_Tumble, Camera]] = []
    painter.setPen(Qt.PenStyle.NoPen)
    for tumble, place in zip(toss.tumbles, places, strict=True):
        rotation, way = tumble.pose(progress)
        rotation = tumble.turning_over(progress) @ rotation
        resting, height = (-(solid.vertices @ r[2]).min() / solid.radius for r in (tumble.rest, rotation))
        height += way[2]
        # The die keeps to its line and grows as it rises, while its shadow falls away from it.
        centre = place + way[:2] * flat - (0, _RISE * pixels * (height - resting))
        foot = place + (way[:2] + _SHADOW_WAY * (0.2 + 0.4 * height + 0.5 * way[2])) * flat
        foot[1] += 0.5 * resting * pixels * math.sin(toss.tilt)
        shadow = outline_from_above(solid, rotation) / solid.radius * flat
        painter.setBrush(QColor(0, 0, 0, round(18 / (1 + way[2]))))
        for blur in (1.0, 0.95, 0.9):
            painter.drawPolygon(polygon(foot + blur * shadow))
        size = pixels * (1 + _NEARER * (height - resting))
        cameras.append((tumble, Camera(view @ rotation, tuple(centre), size, solid.radius)))
    for tumble, camera in cameras:
        frame = DieFrame(
            body, toss.model, Look(toss.colours or colours_of(toss.die)), camera, painter, palette
        )
        frame.paint_near_side()
        if progress >= tumble.end and not body.is_disc:
            frame.highlight(tumble.mark.label, min(max(pixels / 22, 1.5), 3.5))


def _shared(room: QRectF, count: int) -> list[QRectF]:
    """Return so many equal parts of the room, along its longer side."""
    part = QRectF(room)
    if room.width() >= room.height():
        part.setWidth(room.width() / max(count, 1))
        return [part.translated(at * part.width(), 0) for at in range(count)]
    part.setHeight(room.height() / max(count, 1))
    return [part.translated(0, at * part.height()) for at in range(count)]


def _write_large(painter: QPainter, box: QRectF, text: str, colour: str) -> None:
    size = min(box.height(), box.width() * 100 / max(text_width(text, font(100, bold=True)), 1))
    write(painter, box, text, colour, font(max(4 * int(size / 4.2), 8), bold=True), CENTRE)


@dataclass(frozen=True, eq=False)
class Tray:
    """A tray, whose `result` shows once the dice are still. Without one, they only lie beside the `note`.

    The trays `beside` it are thrown with it onto the same floor. Each then shows its `name` and its result,
    and the `key` that stands for it in the charts. A toss without values leaves its place empty.
    The tosses that are `added` are of other dice in the same hand, and count towards its result.
    The `run` has all the throws so far, of this tray and of those beside it.
    """

    toss: Toss
    result: str = ""
    note: str = ""
    progress: float = 1.0
    caption: str = ""
    name: str = ""
    key: Style | None = None
    beside: tuple["Tray", ...] = ()
    added: tuple[Toss, ...] = ()
    run: tuple[Thrown, ...] = ()

    @property
    def _values(self) -> list[int]:
        return [value for toss in (self.toss, *self.added) for value in toss.values]

    @property
    def _names(self) -> str:
        return " and ".join(one.name or die_title(one.toss.die) for one in (self, *self.beside))

    @property
    def title(self) -> str:
        return f"{self._names}: the last roll"

    @property
    def table_title(self) -> str:
        return f"{self._names}: every roll"

    def without_answer(self) -> "Tray":
        """Return the same throw of dice that tell nothing of their odds. A `name` is the caller's care."""
        toss = replace(self.toss, die=disguised(shave_of(self.toss.die).whole))
        beside = tuple(one.without_answer() for one in self.beside)
        run = tuple(
            replace(one, name=f"Die {letter}") if one.die else one
            for one, letter in zip(self.run, cycle("AB"))
        )
        return replace(self, toss=toss, caption="", beside=beside, run=run)

    @property
    def dice(self) -> list[tuple[Die, int]]:
        """Return each die that is thrown, and how many of it."""
        return [(one.toss.die, len(one.toss.values)) for one in (self, *self.beside)]

    @property
    def in_words(self) -> str:
        if not (self.result and self.beside):
            return self.result or self.note
        return ", ".join(f"{one.name}: {one.result}" for one in (self, *self.beside))

    def table(self) -> Table:
        """Return every roll of the run. A tray without one has been thrown once at most."""
        return RollTable(*(self.run or [one._only_throw for one in (self, *self.beside)]))

    @property
    def _only_throw(self) -> Thrown:
        throws = [self._values] if self.result else []
        return Thrown(self.name, len(throws), len(self._values), lambda: throws)

    @property
    def _explanation(self) -> str:
        toss = self.toss
        if len(toss.values) > MOST_DICE:
            return f"from {len(toss.values)} dice"
        if any(tumble.is_read_underneath for tumble in toss.tumbles):
            return "read underneath"
        if not toss.die.has_numbers:
            return ""
        if self.added:
            return " + ".join(map(str, self._values))
        if len(toss.values) == 1:
            return (
                ""
                if self.result.lstrip("0") == str(toss.values[0]).lstrip("0")
                else f"counts {toss.values[0]}"
            )
        return " + ".join(map(str, toss.values)) if len(toss.values) <= _MOST_SPELLED_OUT else "in all"

    def paint(self, painter: QPainter, box: QRectF, palette: Palette) -> None:
        paint_floor(painter, box, palette)
        inner = box.adjusted(8, 8, -8, -8)
        trays = (self, *self.beside)
        width = inner.width() / len(trays)
        places = [
            QRectF(inner.left() + at * width, inner.top(), width, inner.height()) for at in range(len(trays))
        ]
        if self.beside:
            painter.setPen(pen(palette.line))
            for place in places[1:]:
                painter.drawLine(place.topLeft(), place.bottomLeft())
            for tray, place in zip(trays, places, strict=True):
                tray._paint_name(painter, place, palette)
                place.adjust(4, _NAME_HEIGHT, -4, 0)
        parts = [tray._divided(place, bool(self.beside)) for tray, place in zip(trays, places, strict=True)]
        painter.save()
        if self.progress < 1:
            painter.setClipRect(box)
        painter.setOpacity(1 if self.result else 0.55)
        for tray, (room, _) in zip(trays, parts, strict=True):
            tosses = [toss for toss in (tray.toss, *tray.added) if toss.values]
            for toss, part in zip(tosses, _shared(room, len(tosses)), strict=True):
                paint_dice(painter, part, toss, self.progress, palette)
        painter.restore()
        if not self.result:
            side = parts[-1][1]
            for index, line in enumerate(lines := self.note.splitlines()):
                top = side.center().y() + 20 * (index - len(lines) / 2)
                row = QRectF(side.left() - 6, top, side.width() + 12, 20)
                write(painter, row, line, palette.muted, font(BODY), CENTRE)
        elif self.progress >= 1:
            # Results of one size do not make one die look more important.
            height = min(min(0.62 * side.height(), 0.9 * side.width()) for _, side in parts)
            for tray, (_, side) in zip(trays, parts, strict=True):
                number = QRectF(side.left(), side.center().y() - height / 2 - 4, side.width(), height)
                _write_large(painter, number, tray.result, palette.text)
                below = QRectF(side.left() - 6, number.bottom(), side.width() + 12, 18)
                if text_width(tray._explanation, font(BODY)) <= below.width() or not self.beside:
                    write(painter, below, tray._explanation, palette.muted, font(BODY), CENTRE)

    def _divided(self, place: QRectF, is_shared: bool) -> tuple[QRectF, QRectF]:
        """Return the room for the dice and that for the result, which goes below them in a narrow place."""
        room, side = QRectF(place), QRectF(place)
        if place.height() > place.width():
            room.setBottom(place.top() + 0.62 * place.height())
            side.setTop(room.bottom())
        else:
            room.setWidth(place.width() * (0.6 if is_shared or len(self.toss.values) == 1 else 0.72))
            side.setLeft(room.right())
        return room, side

    def _paint_name(self, painter: QPainter, place: QRectF, palette: Palette) -> None:
        bold, key = font(BODY, bold=True), _KEY_WIDTH if self.key else 0
        name = fitted(self.name, place.width() - key - 6, bold)
        width = text_width(name, bold) + key
        row = QRectF(place.center().x() - width / 2, place.top() - 2, width + 1, _NAME_HEIGHT)
        if self.key:
            # This loads pyqtgraph, which the window opens without.
            from dicelab.figures.charts.plot import paint_legend

            paint_legend(painter, row, [("", self.key)], palette)
        write(painter, row.adjusted(key, 0, 0, 0), name, palette.text, bold)
