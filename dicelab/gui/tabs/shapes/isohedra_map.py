"""A point is dragged over the map of a symmetry group, and words say which solid it makes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QHideEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QWidget

from dicelab.core.errors import DiceError
from dicelab.figures.die.model import polygon
from dicelab.figures.drawing import font, pen
from dicelab.figures.palette import Palette
from dicelab.gui.widgets.basics import (
    TIGHT,
    button,
    column,
    described,
    disclosure,
    form,
    label,
    number_box,
    row,
    whole_box,
)
from dicelab.gui.workbench import Workbench
from dicelab.shapes.facts import describe_form
from dicelab.shapes.geometry import TOLERANCE, Points, unit
from dicelab.shapes.kinds import ISOHEDRON
from dicelab.shapes.parameters import Settings
from dicelab.shapes.shape import Shape
from dicelab.shapes.solids.isohedra import (
    MOST_TURNS,
    Group,
    class_at,
    classic_stops,
    direction,
    form_of,
    group_named,
    lat_lon,
    stops_of,
    title_of,
)

# The corners, as shares of the map's width and height. Every group's triangle is stretched to these.
_CORNERS = np.array([(0.47, 0.11), (0.15, 0.84), (0.83, 0.84)])
# The long names of the trapezohedra need room on the right.
_TWO_ENDED_CORNERS = np.array([(0.42, 0.11), (0.15, 0.84), (0.72, 0.84)])
# A label goes outside the sides that its stop is on if it can, and may slide by some pixels.
_BELOW, _ABOVE, _LEFT, _RIGHT = (0, 1), (0, -1), (-1, 0), (1, 0)
_LABEL_DIRECTIONS = {(1, 2): (_ABOVE,), (1,): (_RIGHT, _LEFT), (2,): (_LEFT, _RIGHT)}
_LABEL_SLIDES = (0, 6, -6, 12, -12)
_TYPE_SIZE = 11
_MOST_CORNERS_OF_A_SIGN = 8
# Two lines of a name lie closer than lines of prose.
_LEADING = 0.78

_Key = Qt.Key
_ARROWS = {_Key.Key_Left: (-1, 0), _Key.Key_Right: (1, 0), _Key.Key_Up: (0, -1), _Key.Key_Down: (0, 1)}
_STOP_KEYS = {_Key.Key_N: 1, _Key.Key_P: -1}
# In pixels. A key's step is longer than its reach, or it could never leave a stop.
_HEIGHT, _STOP_REACH, _SIDE_REACH, _KEY_STEP, _KEY_REACH = 250, 9, 6, 6, 2.5
_ABOUT_THE_KEYS = "Arrow keys move the point, and N and P go to the named solids. Shift stops it snapping."

_GROUPS = {
    "Td": "Like a d4",
    "T": "Like a d4, no mirrors",
    "Th": "Like pyrite",
    "Oh": "Like a d6",
    "O": "Like a d6, no mirrors",
    "Ih": "Like a d20",
    "I": "Like a d20, no mirrors",
    "Dnh": "Two ends, in line",
    "Dnd": "Two ends, staggered",
    "Dn": "Two ends, no mirrors",
}
_ABOUT_THE_MAP = (
    "The point is the way that one face looks, and the symmetry copies that face. Thick lines are mirrors, "
    "and the signs at the corners are axes. On a hatched line the planes enclose nothing."
)


@dataclass(frozen=True)
class _MapDrawing:
    group: Group
    width: int
    height: int
    scale: float

    @cached_property
    def corners(self) -> Points:
        return np.asarray(
            (_TWO_ENDED_CORNERS if self.group.turns > 2 else _CORNERS) * (self.width, self.height)
        )

    def place_of(self, point: Points) -> Points:
        """Return where a point of the group's triangle is drawn."""
        weights = np.linalg.solve(self.group.corners.T, point)
        return np.asarray(weights / weights.sum() @ self.corners)

    def point_at(self, place: Points) -> Points:
        weights = np.linalg.solve(np.vstack([self.corners.T, np.ones(3)]), [*place, 1])
        return unit(np.where(weights < 1e-9, 0, weights) @ self.group.corners)

    def nearest_on_sides(self, place: Points) -> Points:
        start, along = np.roll(self.corners, 1, axis=0), self.corners - np.roll(self.corners, 1, axis=0)
        shares = np.clip(((place - start) * along).sum(axis=1) / (along**2).sum(axis=1), 0, 1)
        feet = start + shares[:, None] * along
        return np.asarray(feet[np.linalg.norm(feet - place, axis=1).argmin()])

    def contains(self, place: Points) -> bool:
        return polygon(self.corners).containsPoint(QPointF(*place), Qt.FillRule.OddEvenFill)

    @cached_property
    def stop_places(self) -> Points:
        return np.array([self.place_of(stop.point) for stop in stops_of(self.group)])

    def _boxes_beside(self, place: Points, lines: list[str]) -> Iterator[QRectF]:
        """Yield the places for a label, best first."""
        metrics = QFontMetricsF(font(round(_TYPE_SIZE * self.scale)))
        size = np.array(
            [max(map(metrics.horizontalAdvance, lines)), _LEADING * metrics.height() * len(lines)]
        )
        on_sides = np.flatnonzero(self.group.sides @ self.point_at(place) < TOLERANCE).tolist()
        for way in np.array(_LABEL_DIRECTIONS.get(tuple(on_sides), (_BELOW, _ABOVE))):
            for slide in _LABEL_SLIDES:
                left, top = (
                    place + way * (size / 2 + 11 * self.scale) - size / 2 + slide * self.scale * way[::-1]
                )
                yield QRectF(min(max(left, 0), self.width - size[0]), top, *size)

    def _crosses_a_side(self, box: QRectF) -> bool:
        corners = (box.topLeft(), box.topRight(), box.bottomLeft(), box.bottomRight())
        is_inside = {self.contains(np.array([corner.x(), corner.y()])) for corner in corners}
        return len(is_inside) > 1

    @cached_property
    def _labels(self) -> list[tuple[QRectF, list[str]]]:
        """Return each name with a box beside its stop.

        Where there is no room for it, its number of faces stands in.
        """
        reach = 6 * self.scale
        taken = [
            QRectF(x - reach, y - reach, 2 * reach, 2 * reach) for x, y in (*self.stop_places, *self.corners)
        ]
        labels, whole = [], QRectF(0, 0, self.width, self.height)
        for stop, place in zip(stops_of(self.group), self.stop_places, strict=True):
            for lines in (title_of(stop.name).split(), [f"d{len(self.group.images(stop.point))}"]):
                boxes = (box for box in self._boxes_beside(place, lines) if whole.contains(box))
                if free := [box for box in boxes if not any(map(box.intersects, taken))]:
                    best = next((box for box in free if not self._crosses_a_side(box)), free[0])
                    labels.append((best, lines))
                    taken.append(best.adjusted(-3, 0, 3, 0))
                    break
        return labels

    def _paint_sides(self, painter: QPainter, palette: Palette) -> None:
        for side, is_mirror in enumerate(self.group.mirrors):
            ends = [QPointF(*end) for end in np.delete(self.corners, side, axis=0)]
            painter.setPen(
                pen(palette.accent if is_mirror else palette.faint, (1 + 2 * is_mirror) * self.scale)
            )
            painter.drawLine(*ends)
            if not class_at(self.group, tuple(int(other != side) for other in range(3))):
                hatching = pen(palette.contrast, 7 * self.scale)
                hatching.setDashPattern([0.2, 0.6])
                painter.setPen(hatching)
                painter.drawLine(*ends)

    def _paint_axes(self, painter: QPainter, palette: Palette) -> None:
        """Mark the axes as crystallographers do: a lens for a half turn, a triangle for a third."""
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(palette.muted))
        size = 8.5 * self.scale
        for corner, order in zip(self.corners, self.group.axis_orders, strict=True):
            if 2 < order <= _MOST_CORNERS_OF_A_SIGN:
                angles = 2 * np.pi * np.arange(order) / order
                painter.drawPolygon(
                    polygon(corner + size * np.column_stack([np.sin(angles), -np.cos(angles)]))
                )
            elif order > 1:
                painter.drawEllipse(QPointF(*corner), size * (0.55 if order == 2 else 1), size)

    def paint(self, painter: QPainter, palette: Palette, point: Points, is_die: bool, focused: bool) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(palette.accent_wash))
        painter.drawPolygon(polygon(self.corners))
        self._paint_sides(painter, palette)
        self._paint_axes(painter, palette)
        painter.setPen(pen(palette.text, 1.2 * self.scale))
        painter.setBrush(QColor(palette.surface))
        for place in self.stop_places:
            painter.drawEllipse(QPointF(*place), 3.2 * self.scale, 3.2 * self.scale)
        painter.setFont(font(round(_TYPE_SIZE * self.scale)))
        for box, lines in self._labels:
            for index, line in enumerate(lines):
                height = box.height() / len(lines)
                row = QRectF(box.left(), box.top() + index * height, box.width(), height)
                painter.drawText(row, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, line)
        centre, radius = QPointF(*self.place_of(point)), 6 * self.scale
        painter.setPen(pen(palette.surface if is_die else palette.contrast, 2 * self.scale))
        painter.setBrush(QColor(palette.contrast if is_die else palette.surface))
        painter.drawEllipse(centre, radius, radius)
        if focused:
            painter.setPen(pen(palette.contrast, 1.5 * self.scale))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(centre, 1.6 * radius, 1.6 * radius)


class _GroupMap(QWidget):
    dragged = Signal()
    placed = Signal()
    """The point was let go, or moved by a key."""

    def __init__(self, workbench: Workbench) -> None:
        super().__init__()
        described(self, "Map of shapes", f"Drag the point. {_ABOUT_THE_KEYS}")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self._workbench = workbench
        self.gesture = object()
        self.group, self.is_die = group_named("T"), True
        self._folded, self._folding = self.group.corners[0], np.eye(3)
        self._drawing = _MapDrawing(self.group, 1, 1, 1)
        self._is_dragging = False
        workbench.look_changed.connect(self._fit)
        self._fit()

    def _fit(self) -> None:
        self.setFixedHeight(round(_HEIGHT * self._workbench.control_scale))
        self.update()

    @property
    def drawing(self) -> _MapDrawing:
        """Return the map's drawing, which is kept while it holds, with the places of its labels."""
        wanted = _MapDrawing(self.group, self.width(), self.height(), self._workbench.control_scale)
        if wanted != self._drawing:
            self._drawing = wanted
        return self._drawing

    @property
    def point(self) -> Points:
        return np.asarray(self._folded @ self._folding)

    @property
    def place(self) -> Points:
        return self.drawing.place_of(self._folded)

    def show_point(self, group: Group, point: Points) -> None:
        # A point on a side lies in two triangles, whose solids may differ in hand. Stay in the same one.
        if group is not self.group or (group.sides @ self._folding @ point).min() < -TOLERANCE:
            self._folding = group.folding(point)
        self.group, self._folded = group, self._folding @ point
        self.update()

    def _move_to(self, place: Points, stop_reach: float, side_reach: float) -> None:
        drawing = self.drawing
        foot = drawing.nearest_on_sides(place)
        place = place if drawing.contains(place) else foot
        distances = np.linalg.norm(drawing.stop_places - place, axis=1)
        if distances.min() <= stop_reach * drawing.scale:
            self._folded = stops_of(self.group)[distances.argmin()].point
        else:
            is_near_side = np.linalg.norm(foot - place) <= side_reach * drawing.scale
            self._folded = drawing.point_at(foot if is_near_side else place)
        self.update()

    def _follow(self, event: QMouseEvent) -> None:
        snaps = not event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        place = np.array([event.position().x(), event.position().y()])
        self._move_to(place, _STOP_REACH if snaps else 0, _SIDE_REACH if snaps else 0)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._is_dragging = True
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._is_dragging:
            self._follow(event)
            self.dragged.emit()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._is_dragging and event.button() == Qt.MouseButton.LeftButton:
            self._is_dragging, self.gesture = False, object()
            self._follow(event)
            self.placed.emit()
            self.gesture = object()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, drawing = _Key(event.key()), self.drawing
        if key in _ARROWS:
            is_fine = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            step, reach = (1, 0.0) if is_fine else (_KEY_STEP, _KEY_REACH)
            self._move_to(self.place + np.array(_ARROWS[key]) * step * drawing.scale, reach, reach)
        elif key in _STOP_KEYS:
            distances = np.linalg.norm(drawing.stop_places - self.place, axis=1)
            index = distances.argmin() + (_STOP_KEYS[key] if distances.min() < 1 else 0)
            self._move_to(drawing.stop_places[index % len(distances)], 1, 0)
        else:
            super().keyPressEvent(event)
            return
        self.placed.emit()

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.drawing.paint(painter, self._workbench.palette, self._folded, self.is_die, self.hasFocus())


def _most_faces(group: Group) -> int:
    return len(group.images(group.point_at((1, 1, 1))))


class IsohedronControls(QWidget):
    sketched = Signal(object)
    chosen = Signal(object, object)
    """The signal brings the settings, and the gesture that chose them."""
    given_up = Signal()
    pointed = Signal(bool)
    """The signal tells whether the point makes a die."""

    def __init__(self, workbench: Workbench) -> None:
        super().__init__()
        group, *angles = ISOHEDRON.parameters
        self._series = described(QComboBox(), "Symmetry", group.meaning)
        self._series.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        for series, title in _GROUPS.items():
            most = "" if "n" in series else f": up to d{_most_faces(group_named(series))}"
            self._series.addItem(f"{title} ({series}){most}", series)
        self._series.activated.connect(self._change_group)
        self._turns = whole_box(
            "Repeats round the axis", "The n of the group's name", 2, MOST_TURNS, 3, "n = "
        )
        self._turns.valueChanged.connect(self._change_group)
        self._turns_label = label(self._turns.accessibleName())
        self._map = _GroupMap(workbench)
        self.setFocusProxy(self._map)
        self._map.dragged.connect(self._sketch)
        self._map.placed.connect(lambda: self._choose(self._settings(), self._map.gesture))
        self._name = described(label(style="heading", wrap=True), "Solid at the point", "")
        self._about = described(label(wrap=True), "About the solid", "")
        self._about.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._angles = {}
        for angle, title in zip(angles, ("Latitude", "Longitude"), strict=True):
            box = QDoubleSpinBox(decimals=3, minimum=angle.least, maximum=angle.most, suffix="°")
            self._angles[angle.name] = number_box(box, title, angle.meaning)
            box.valueChanged.connect(lambda: self._type_point(1))
        self._flip = button(
            "Mirror image", "Change the die for that of the other hand", lambda: self._type_point(-1), "quiet"
        )
        exact = (label(_ABOUT_THE_MAP, "muted", wrap=True), form(*self._angles.values()), self._flip)
        self.setLayout(
            column(
                label("Choose a symmetry, and drag the point.", "muted", wrap=True),
                self._series,
                row((self._turns_label, 1), self._turns),
                self._map,
                column(self._name, self._about, spacing=0),
                disclosure("About the map", "What its signs mean, and the point in degrees", *exact),
                spacing=TIGHT,
            )
        )

    def _settings(self) -> Settings:
        return {"group": self._map.group.name, **lat_lon(self._map.point)}

    def _tell(self, settings: Settings) -> bool:
        """Say what the settings make, and return whether it is a die."""
        try:
            found = form_of(str(settings["group"]), float(settings["lat"]), float(settings["lon"]))
            name, about, self._map.is_die = title_of(found.name), describe_form(found), True
        except DiceError as error:
            name, about, self._map.is_die = "No die here", str(error), False
        self._name.setText(name)
        self._about.setText(about)
        # Room for the usual sentence, so that what is below stays still.
        self._about.setMinimumHeight(2 * self._about.fontMetrics().lineSpacing())
        self._map.setAccessibleDescription(f"{name}. {about} {_ABOUT_THE_KEYS}")
        for key, box in self._angles.items():
            with QSignalBlocker(box):
                box.setValue(float(settings[key]))
        self.pointed.emit(self._map.is_die)
        return self._map.is_die

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.pointed.emit(True)

    def _sketch(self) -> None:
        if self._tell(settings := self._settings()):
            self.sketched.emit(settings)

    def _choose(self, settings: Settings, gesture: object) -> None:
        if self._tell(settings):
            self.chosen.emit(settings, gesture)
        else:
            # The die comes back, but the point stays where it was put, beside the reason.
            self.given_up.emit()
            self._show(settings)

    def _type_point(self, hand: int) -> None:
        lat, lon = (box.value() for box in self._angles.values())
        self._choose({"group": self._map.group.name, "lat": lat, "lon": hand * lon}, None)

    def _same_solid_in(self, group: Group) -> list[Points]:
        """Return where another group makes the classic solid that the point is on, if it does."""
        here = self._map.group.folding(self._map.point) @ self._map.point
        names = [stop.name for stop in classic_stops(self._map.group) if np.allclose(stop.point, here)]
        return [stop.point for stop in classic_stops(group) if stop.name in names]

    def _change_group(self) -> None:
        """Take the group that was chosen.

        A classic solid stays if it can. Else the point keeps its place, unless there is no die there.
        """
        group, place = (
            group_named(self._series.currentData().replace("n", str(self._turns.value()))),
            self._map.place,
        )
        same = self._same_solid_in(group)
        self._map.show_point(group, group.corners[0])
        for point in (*same, self._map.drawing.point_at(place), *(stop.point for stop in stops_of(group))):
            settings: Settings = {"group": group.name, **lat_lon(point)}
            if self._tell(settings):
                self._show(settings)
                self.chosen.emit(settings, None)
                return

    def _show_group(self, group: Group) -> None:
        self._series.setCurrentIndex(self._series.findData(group.series))
        for part in (self._turns_label, self._turns):
            part.setVisible(bool(group.turns))
        self._flip.setVisible(not any(group.mirrors))
        with QSignalBlocker(self._turns):
            self._turns.setValue(group.turns or self._turns.value())

    def _show(self, settings: Settings) -> None:
        group = group_named(str(settings["group"]))
        self._show_group(group)
        self._map.show_point(group, direction(float(settings["lat"]), float(settings["lon"])))
        self._tell(settings)

    def show_shape(self, found: Shape) -> None:
        if found.form:
            self._show_group(found.form.group)
            self._map.show_point(found.form.group, found.form.point)
            self._tell(found.settings)
