"""A mesh is shown in 3D, where the mouse or the keyboard turns it."""

from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from dicelab.core.text import displayed
from dicelab.figures.die.mesh_picture import FROM_ABOVE, MeshPicture
from dicelab.figures.drawing import Figure, font, pen, with_alpha
from dicelab.gui.widgets.die_view import ARROWS, KEY_TURN, ZOOM_KEYS, zoomed
from dicelab.gui.widgets.figure_card import FigureView
from dicelab.gui.workbench import Workbench
from dicelab.shapes.geometry import turn

_RESTING_MS = 150
_VEIL = 0.85


class MeshView(FigureView):
    """The view draws coarsely while the mesh moves, and finely once it rests.

    `clicked` brings the number of the triangle that was clicked, or with Space the one in the middle.
    """

    clicked = Signal(int)
    moved = Signal(bool)

    def __init__(self, workbench: Workbench, name: str) -> None:
        super().__init__(workbench)
        self.setAccessibleName(name)
        self.setAccessibleDescription("Arrow keys turn the mesh, plus and minus zoom, Home resets.")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(240, 200)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.picture: MeshPicture | None = None
        self.words = ""
        self._pointer: QPointF | None = None
        self._is_dragging = False
        self._resting = QTimer(self, singleShot=True, interval=_RESTING_MS)
        self._resting.timeout.connect(self.change)

    @property
    def zoom(self) -> float:
        """Return 1, since the mesh fills the view anyway, and the pointer is in the view's own pixels."""
        return 1.0

    @property
    def box(self) -> QRectF:
        """Return where the picture that turns is drawn."""
        return QRectF(self.rect())

    @property
    def detail(self) -> float:
        return 1.0 if self._resting.isActive() else self.devicePixelRatioF() + 1

    def show_picture(self, picture: MeshPicture) -> None:
        self.words, self.picture = "", picture
        self.change()

    def say(self, words: str, keeps_picture: bool = False) -> None:
        """Show words in place of the picture, or over a veiled one that is about to be replaced."""
        self.words = words
        if not keeps_picture:
            self.picture = self.figure = None
        self.update()

    def change(self, **changes: Any) -> None:
        """Change fields of the picture."""
        if self.picture:
            self.picture = replace(self.picture, detail=self.detail, **changes)
            self._show(self.picture)
            self.moved.emit(self.picture.zoom != 1 or not np.allclose(self.picture.rotation, FROM_ABOVE))

    def _show(self, picture: MeshPicture) -> None:
        self.show_figure(picture)

    def figure_to_export(self) -> Figure | None:
        return replace(self.picture, detail=MeshPicture.detail) if self.picture and not self.words else None

    def reset(self) -> None:
        self.change(rotation=FROM_ABOVE, zoom=1.0)

    def _turn(self, about_x: float, about_y: float) -> None:
        if picture := self.picture:
            self._resting.start()
            if picture.has_bed:
                # The bed stays level, as it does in a slicer.
                self.change(rotation=turn((about_x, 0, 0)) @ picture.rotation @ turn((0, 0, about_y)))
            else:
                self.change(rotation=turn((about_x, about_y, 0)) @ picture.rotation)

    def _zoom(self, steps: float) -> None:
        if self.picture:
            self._resting.start()
            self.change(zoom=zoomed(self.picture.zoom, steps))

    def _click(self, point: QPointF) -> None:
        if self.picture and (triangle := self.picture.triangle_at(self.box, point)) is not None:
            self.clicked.emit(triangle)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pointer, self._is_dragging = event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pointer is None:
            return
        moved = event.position() - self._pointer
        if self._is_dragging or moved.manhattanLength() >= QApplication.startDragDistance() / 2:
            self._pointer, self._is_dragging = event.position(), True
            moved /= max(min(self.box.width(), self.box.height()) / 2, 1)
            self._turn(moved.y(), moved.x())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._pointer is not None:
            self._pointer = None
            if not self._is_dragging:
                self._click(event.position())

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom(event.angleDelta().y() / 120)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in ARROWS:
            self._turn(*(KEY_TURN * part for part in ARROWS[key]))
        elif key in ZOOM_KEYS:
            self._zoom(ZOOM_KEYS[key])
        elif key == Qt.Key.Key_Home:
            self.reset()
        elif key == Qt.Key.Key_Space:
            self._click(self.box.center())
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        palette = self.workbench.palette
        with QPainter(self) as painter:
            if self.words:
                painter.fillRect(self.rect(), with_alpha(palette.surface, _VEIL))
                painter.setFont(font(round(16 * self.workbench.text_scale)))
                painter.setPen(QColor(palette.text))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(24, 0, -24, 0), flags, displayed(self.words))
            if self.hasFocus() and self.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange):
                painter.setPen(pen(palette.accent, dashed=True))
                painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
