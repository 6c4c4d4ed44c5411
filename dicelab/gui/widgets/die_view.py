"""A die is shown as a small picture, or in 3D, where the mouse or the keyboard turns it."""

import math
import time
from dataclasses import replace
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QPushButton

from dicelab.core.die import Die
from dicelab.figures.die.model import Camera
from dicelab.figures.die.picture import PLAIN, DicePair, DiePicture
from dicelab.figures.drawing import Figure, pen
from dicelab.figures.palette import LIGHT
from dicelab.gui.widgets.basics import button, keep_room
from dicelab.gui.widgets.figure_card import FigureView
from dicelab.gui.workbench import Workbench
from dicelab.shapes.dice import shape_of
from dicelab.shapes.geometry import turn
from dicelab.shapes.lessons import Scene

if TYPE_CHECKING:
    from dicelab.gui.widgets.mesh_view import MeshView

_Key = Qt.Key
KEY_TURN = math.radians(10)
ARROWS = {_Key.Key_Left: (0, -1), _Key.Key_Right: (0, 1), _Key.Key_Up: (-1, 0), _Key.Key_Down: (1, 0)}
ZOOM_KEYS = {_Key.Key_Plus: 1, _Key.Key_Equal: 1, _Key.Key_Minus: -1}
FACE_KEYS = {_Key.Key_PageDown: 1, _Key.Key_PageUp: -1}
_ZOOM_STEP, _LEAST_ZOOM, _MOST_ZOOM = 1.15, 0.4, 12.0
_SPIN_RADIANS_A_SECOND = 0.35
_SPIN_FRAME_MS = 20

_MOST_LEGIBLE_FACES = 30
# Faces are filled without smoothing, which shows at this size.
_OVERSAMPLING = 2


def zoomed(zoom: float, steps: float) -> float:
    return float(min(max(zoom * _ZOOM_STEP**steps, _LEAST_ZOOM), _MOST_ZOOM))


def reset_button(view: "DieView | MeshView") -> QPushButton:
    """Return a button that shows only while the view is turned or zoomed."""
    reset = keep_room(button("Reset view", "Back to the first angle and zoom (Home)", view.reset, "quiet"))
    reset.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    reset.hide()
    view.moved.connect(reset.setVisible)
    return reset


@lru_cache(maxsize=256)
def thumbnail(die: Die, size: int, pixel_ratio: float) -> QImage:
    pixels = round(size * pixel_ratio)
    image = QImage(_OVERSAMPLING * pixels, _OVERSAMPLING * pixels, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(_OVERSAMPLING * pixel_ratio)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        # Neither the marks nor the rounded edges of many small faces would show.
        is_legible = len(die.labels) <= _MOST_LEGIBLE_FACES
        scene = PLAIN if is_legible else Scene(body=shape_of(die).sharp.body)
        picture = DiePicture(die, zoom=1.06, scene=scene)
        picture.paint(painter, QRectF(0, 0, size, size), LIGHT)
    image = image.scaledToWidth(pixels, Qt.TransformationMode.SmoothTransformation)
    image.setDevicePixelRatio(pixel_ratio)
    return image


class DieView(FigureView):
    face_changed = Signal()
    face_opened = Signal()
    face_clicked = Signal(int)
    moved = Signal(bool)

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench)
        self.setAccessibleName("Die in 3D")
        self.setAccessibleDescription(
            "Arrow keys turn the die, plus and minus zoom, Page Up and Page Down pick a face, Home resets."
        )
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(240, 200)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.figure = self.picture = DiePicture(workbench.die)
        self.companion: Die | None = None
        self._pointer: QPointF | None = None
        self._pressed_at: QPointF | None = None
        self._dragging = False
        self._spun_at = 0.0
        self._spinner = QTimer(self, interval=_SPIN_FRAME_MS)
        self._spinner.timeout.connect(self._spin)

    @property
    def zoom(self) -> float:
        """Return 1, since the die fills the view anyway, and the pointer is in the view's own pixels."""
        return 1.0

    def change(self, **changes: Any) -> None:
        """Change fields of the picture."""
        before = self.picture
        self.picture = replace(before, **changes)
        if self._pointer is not None and not self._dragging:
            self.picture = replace(self.picture, hovered=self._face_at(self._pointer))
        self.show_figure(DicePair(self.picture, self.companion) if self.companion else self.picture)
        if (before.die, before.hovered, before.selected) != (
            self.picture.die,
            self.picture.hovered,
            self.picture.selected,
        ):
            self.face_changed.emit()
        # A sketch may be blank, and then has no usual view.
        if not self.picture.sketch_of:
            usual = replace(self.picture, rotation=None).orientation
            self.moved.emit(self.picture.zoom != 1 or not np.allclose(self.picture.orientation, usual))

    def show_die(self, die: Die, scene: Scene = PLAIN) -> None:
        """The view stays as it is while only the proportions, the numbers or the weights change."""
        before, after, old = shape_of(self.picture.die), shape_of(die), self.picture.scene
        same_footing = (scene.view is None, scene.resting is None) == (old.view is None, old.resting is None)
        show = partial(self.change, die=die, scene=scene, sketch_of=None)
        same_faces = (before.kind, before.faces) == (after.kind, after.faces)
        # An isohedron morphs in place, though its faces come and go.
        if not (same_footing and (same_faces or (before.form and after.form))):
            show(rotation=None, zoom=1.0, focus=(0, 0), selected=None, hovered=None)
            return
        kept = self.picture.orientation if scene.view is None else self.picture.rotation
        if same_faces:
            show(rotation=kept)
        else:
            show(rotation=kept, selected=None, hovered=None)

    def show_sketch(self, sketch: Die) -> None:
        """The current die's shape is being dragged, and the view stays as it is."""
        picture, die = self.picture, self.workbench.seen_die
        selected = picture.selected if len(sketch.labels) == len(die.labels) else None
        self.change(
            die=sketch,
            sketch_of=die,
            scene=PLAIN,
            rotation=picture.orientation,
            selected=selected,
            hovered=None,
        )

    def plain_picture(self, die: Die) -> DiePicture:
        """Return the die in its usual view, with the options that are set."""
        return DiePicture(die, see_through=self.picture.see_through, show_weights=self.picture.show_weights)

    def show_picture(self, picture: DiePicture) -> None:
        self.picture = picture
        self.change()

    def reset(self) -> None:
        self.change(rotation=None, zoom=1.0, focus=(0, 0), selected=None)

    def set_spinning(self, spinning: bool) -> None:
        self._spun_at = time.monotonic()
        if spinning:
            self._spinner.start()
        else:
            self._spinner.stop()

    def figure_to_export(self) -> Figure:
        picture = replace(self.picture, hovered=None)
        return DicePair(picture, self.companion) if self.companion else picture

    def _turn(self, about_x: float, about_y: float) -> None:
        self.change(rotation=turn((about_x, about_y, 0)) @ self.picture.orientation)

    def _zoom(self, steps: float, towards: QPointF | None = None) -> None:
        picture = self.picture
        zoom = zoomed(picture.zoom, steps)
        focus = np.array(picture.focus)
        if towards is not None and zoom > max(picture.zoom, 1):
            # Shift the focus so that what is under the pointer stays there.
            camera, before = picture.camera(QRectF(self.rect())), max(picture.zoom, 1)
            aim = np.clip((np.array([towards.x(), towards.y()]) - camera.centre) / camera.scale, -1, 1)
            focus = (focus * (before - 1) + aim * (zoom - before)) / (zoom - 1)
        self.change(zoom=zoom, focus=tuple(focus))

    def _spin(self) -> None:
        before, self._spun_at = self._spun_at, time.monotonic()
        if self.isVisible() and not self._dragging:
            angle = _SPIN_RADIANS_A_SECOND * min(self._spun_at - before, 0.1)
            self._turn(0.25 * angle, angle)

    def _face_at(self, point: QPointF) -> int | None:
        return None if self.companion else self.picture.label_at(QRectF(self.rect()), point)

    def step_face(self, step: int) -> None:
        labels = self.picture.die.labels
        order = sorted(range(len(labels)), key=lambda face: labels[face].value)
        selected = self.picture.selected
        self.present(order[min(step, 0) if selected is None else (order.index(selected) + step) % len(order)])

    def present(self, face: int) -> None:
        """Select a face, and turn it to the front."""
        self._pointer = None
        rotation = self.picture.showing(face)
        focus = Camera(rotation, (0, 0), 1, self.picture.body.solid.radius).project(
            self.picture.model.placement_of(face).origin
        )
        self.change(selected=face, hovered=None, rotation=rotation, focus=tuple(focus))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed_at = self._pointer = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = event.position()
        if self._pressed_at is None or self._pointer is None:
            self._pointer = position
            if self._face_at(position) != self.picture.hovered:
                self.change()
        elif (
            self._dragging
            or (position - self._pressed_at).manhattanLength() >= QApplication.startDragDistance() / 2
        ):
            self._dragging = True
            self.setCursor(Qt.CursorShape.ClosedHandCursor)
            moved = (position - self._pointer) / self.picture.camera(QRectF(self.rect())).scale
            self._pointer = position
            self._turn(moved.y(), moved.x())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        was_dragging, self._dragging, self._pressed_at = self._dragging, False, None
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.change(selected=self.picture.selected if was_dragging else self._face_at(event.position()))
        if not was_dragging and self.picture.selected is not None:
            self.face_clicked.emit(self.picture.selected)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
        if self.picture.selected is not None:
            self.face_opened.emit()

    def leaveEvent(self, _event: QEvent) -> None:
        if self._pressed_at is None:
            self._pointer = None
            self.change(hovered=None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom(event.angleDelta().y() / 120, event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = _Key(event.key())
        if key in ARROWS:
            self._turn(*(KEY_TURN * part for part in ARROWS[key]))
        elif key in ZOOM_KEYS:
            self._zoom(ZOOM_KEYS[key])
        elif key in FACE_KEYS:
            self.step_face(FACE_KEYS[key])
        elif key == _Key.Key_Home:
            self.reset()
        elif key == _Key.Key_Return and self.picture.selected is not None:
            self.face_opened.emit()
        elif key == _Key.Key_Escape and self.picture.selected is not None:
            self.change(selected=None)
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.hasFocus() and self.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange):
            with QPainter(self) as painter:
                painter.setPen(pen(self.workbench.palette.accent, dashed=True))
                painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
