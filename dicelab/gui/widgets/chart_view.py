"""A live chart has a legend, where a click hides a series, above a pyqtgraph plot."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QMenu, QToolTip

from dicelab.figures.charts.chart import Chart
from dicelab.figures.charts.layers import LayerForm
from dicelab.figures.charts.plot import Entries, Plot, entry_places, legend_height, paint_legend
from dicelab.figures.drawing import Figure, pen
from dicelab.gui.widgets.basics import control_text, plain_tooltip
from dicelab.gui.widgets.figure_card import FigureView
from dicelab.gui.workbench import Workbench

_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}


class ChartView(FigureView):
    picked = Signal(int)
    """The signal brings the position of a bar that was clicked, or the number of a dot."""
    stepped = Signal(int)
    hidden_changed = Signal(object)

    def __init__(self, workbench: Workbench, is_pickable: bool = False) -> None:
        super().__init__(workbench)
        self.setMinimumSize(200, 110)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._is_pickable = is_pickable
        self._plot = Plot(self)
        self._pointer: QPoint | None = None
        self._painted: object = None
        self.hidden: frozenset[str] = frozenset()
        self.marked: float | None = None

    @property
    def _entries(self) -> Entries:
        return list(chart.series.items()) if isinstance(chart := self.shown, Chart) else []

    def figure_to_export(self) -> Figure | None:
        return replace(self.figure, hidden=self.hidden) if isinstance(self.figure, Chart) else self.figure

    def redraw(self) -> None:
        if not (self.isVisible() and (chart := self.shown)):
            return
        self.setAccessibleDescription(f"{chart.title}. {chart.caption}")
        self._plot.setVisible(isinstance(chart, Chart))
        if not isinstance(chart, Chart):
            self._painted = None
            self.update()
            return
        chart = replace(chart, hidden=self.hidden)
        zoom, palette = self.zoom, self.workbench.palette
        if self._painted != (legend := (self._entries, self.hidden, zoom, palette)):
            self._painted = legend
            self.update()
        top = round(zoom * legend_height(self._entries, self.width() / zoom))
        self._plot.setGeometry(self.rect().adjusted(0, top, 0, 0))
        self._plot.set_zoom(zoom)
        self._plot.show_layers(chart.drawn_layers, chart.x, chart.y, palette, self.devicePixelRatio())
        self._plot.mark_column(self.marked, chart.y)
        if self._pointer is not None and QToolTip.isVisible():
            self._tell(self._pointer)

    def pixel_of(self, x: float, y: float) -> QPoint:
        return QPoint(self._plot.mapToParent(self._plot.pixel_of(x, y)))

    def legend_places(self) -> dict[str, QRectF]:
        places = entry_places(self._entries, self.width() / self.zoom)
        return {
            label: QRectF(place.topLeft() * self.zoom, place.size() * self.zoom)
            for (label, _), place in zip(self._entries, places, strict=True)
        }

    def _series_at(self, pixel: QPoint) -> str:
        return next((label for label, place in self.legend_places().items() if place.contains(pixel)), "")

    def _thing_at(self, pixel: QPoint) -> tuple[int, str] | None:
        """Return the bar or dot there, and the words for it."""
        chart, place = self.shown, self._plot.place_of(self._plot.mapFromParent(pixel))
        if not isinstance(chart, Chart) or place is None:
            return None
        if (dot := self._plot.overlay.dot_at(place)) is not None:
            dots = (
                one
                for one in chart.layers
                if one.style.form is LayerForm.DOTS and one.label not in self.hidden
            )
            return dot, [text for one in dots for text in one.texts][dot]
        words = chart.describe(place.x()) if chart.describe else ""
        return (round(place.x()), words) if words else None

    def _tell(self, pixel: QPoint) -> None:
        series, thing = self._series_at(pixel), self._thing_at(pixel)
        words = thing[1] if thing else ""
        if series:
            words = "Click to show this" if series in self.hidden else "Click to hide this"
        can_click = series or (thing and self._is_pickable)
        self.setCursor(Qt.CursorShape.PointingHandCursor if can_click else Qt.CursorShape.ArrowCursor)
        QToolTip.showText(self.mapToGlobal(pixel), plain_tooltip(words), self)

    def _toggle(self, series: str) -> None:
        self.hidden ^= {series}
        self.redraw()
        self.hidden_changed.emit(tuple(sorted(self.hidden)))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position().toPoint()
        self._tell(self._pointer)

    def leaveEvent(self, _event: QEvent) -> None:
        self._pointer = None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        pixel = event.position().toPoint()
        if series := self._series_at(pixel):
            self._toggle(series)
        elif thing := self._thing_at(pixel):
            self.picked.emit(thing[0])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._is_pickable and event.key() in _STEPS:
            self.stepped.emit(_STEPS[Qt.Key(event.key())])
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        """Offer the legend as a menu, for the keyboard."""
        if not self._entries:
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for label, _ in self._entries:
            action = menu.addAction(control_text(label), partial(self._toggle, label))
            action.setCheckable(True)
            action.setChecked(label not in self.hidden)
        menu.popup(event.globalPos())

    def showEvent(self, _event: QShowEvent) -> None:
        self.redraw()

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self.redraw()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not isinstance(self.shown, Chart):
            super().paintEvent(event)
            return
        if event.rect().top() >= self._plot.y():
            return
        with QPainter(self) as painter:
            if self.hasFocus():
                painter.setPen(pen(self.workbench.palette.accent, dashed=True))
                painter.drawRect(0, 0, self.width() - 1, self._plot.y() - 1)
            painter.scale(self.zoom, self.zoom)
            box = QRectF(QPointF(), self.size().toSizeF() / self.zoom)
            paint_legend(painter, box, self._entries, self.workbench.palette, self.hidden)
