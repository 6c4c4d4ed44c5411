"""Any figure as PNG, SVG or PDF, laid out afresh so that the window's size and theme do not matter.

pyqtgraph draws with cosmetic pens under stretching transforms. Those become hairlines at 300 dpi, and
most programs misread them in SVG. So a relay transforms every shape first, and draws it with a real pen.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from PySide6.QtCore import QBuffer, QLineF, QMarginsF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QGuiApplication,
    QImage,
    QImageWriter,
    QPageSize,
    QPaintDevice,
    QPaintEngine,
    QPaintEngineState,
    QPainter,
    QPainterPath,
    QPdfWriter,
    QPen,
    QPolygonF,
    QTextItem,
    QTransform,
)
from PySide6.QtSvg import QSvgGenerator

from dicelab.core.text import RIGHT_TO_LEFT, is_right_to_left, printable
from dicelab.figures.drawing import LARGE, SMALL, Figure, font, text_outline, write_wrapped
from dicelab.figures.page import IMAGE_FORMATS, Page
from dicelab.figures.palette import DARK, LIGHT, MONO
from dicelab.figures.photocopy import Photocopy
from dicelab.store.files import PathLike, file_format, write_atomically

_Metric = QPaintDevice.PaintDeviceMetric
_Dirty = QPaintEngine.DirtyFlag
_HAIRLINE = 0.7

_INCHES_PER_METRE = 1 / 0.0254


class _RelayEngine(QPaintEngine):
    def __init__(self, target: QPainter, keep_text: bool, mono: bool) -> None:
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self._target = target
        self._keep_text = keep_text
        self._photocopy = Photocopy() if mono else None
        self._transform = QTransform()
        self._clip: QPainterPath | None = None

    def begin(self, _device: QPaintDevice) -> bool:
        return True

    def end(self) -> bool:
        return True

    def type(self) -> QPaintEngine.Type:
        return QPaintEngine.Type.User

    def updateState(self, state: QPaintEngineState) -> None:
        """Follow only the clip, because the painter rounds it to whole data units if it is asked later."""
        changed = state.state()
        if changed & _Dirty.DirtyTransform:
            self._transform = state.transform()
        if not changed & (_Dirty.DirtyClipPath | _Dirty.DirtyClipRegion):
            return
        clip = QPainterPath()
        if changed & _Dirty.DirtyClipPath:
            clip = state.clipPath()
        else:
            clip.addRegion(state.clipRegion())
        clip, operation = self._transform.map(clip), state.clipOperation()
        if operation == Qt.ClipOperation.IntersectClip and self._clip is not None:
            clip = self._clip.intersected(clip)
        self._clip = None if operation == Qt.ClipOperation.NoClip else clip

    @contextmanager
    def _passing_on(self, bounds: QRectF) -> Iterator[tuple[QPainter, QPainter, QTransform]]:
        """Prepare the target, clipped only where that cuts something: some programs lose or misread clips."""
        source, target = self.painter(), self._target
        transform = source.combinedTransform()
        target.save()
        clip = self._clip if source.hasClipping() else None
        if clip is not None and not clip.contains(transform.mapRect(bounds).adjusted(0, 0, 0.01, 0.01)):
            target.setClipPath(clip)
        yield source, target, transform
        target.restore()

    def _draw(self, path: QPainterPath, filled: bool, is_polygon: bool = False) -> None:
        if path.boundingRect().isNull():
            return
        with self._passing_on(path.boundingRect()) as (source, target, transform):
            pen, brush = QPen(source.pen()), source.brush()
            scale = 1.0 if pen.isCosmetic() else abs(transform.determinant()) ** 0.5
            pen.setWidthF(pen.widthF() * scale or _HAIRLINE)
            pen.setCosmetic(False)
            if self._photocopy:
                fill = brush.color() if filled and brush.style() != Qt.BrushStyle.NoBrush else None
                self._photocopy.draw(target, transform.map(path), pen, fill)
                return
            # Fills that are drawn unsmoothed tile exactly. Other programs smooth them, which opens seams.
            tiles = (
                not source.testRenderHint(QPainter.RenderHint.Antialiasing) and brush.color().alpha() == 255
            )
            if tiles and is_polygon and pen.style() == Qt.PenStyle.NoPen:
                pen = QPen(brush, _HAIRLINE, j=Qt.PenJoinStyle.BevelJoin)
            target.setPen(pen)
            target.setBrush(brush if filled else Qt.BrushStyle.NoBrush)
            target.drawPath(transform.map(path))

    def drawPath(self, path: QPainterPath) -> None:
        self._draw(path, filled=True)

    def drawPolygon(self, points: Iterable[Any], mode: QPaintEngine.PolygonDrawMode) -> None:
        path = QPainterPath()
        path.addPolygon(QPolygonF([QPointF(point) for point in points]))
        closed = mode != QPaintEngine.PolygonDrawMode.PolylineMode
        if closed:
            path.closeSubpath()
        self._draw(path, filled=closed, is_polygon=closed)

    def drawLines(self, lines: Sequence[Any], *_: Any) -> None:  # type: ignore[override]
        path = QPainterPath()
        for line in map(QLineF, lines):
            path.moveTo(line.p1())
            path.lineTo(line.p2())
        self._draw(path, filled=False)

    def drawRects(self, boxes: Sequence[Any], *_: Any) -> None:  # type: ignore[override]
        path = QPainterPath()
        path.setFillRule(Qt.FillRule.WindingFill)
        for box in boxes:
            path.addRect(QRectF(box))
        self._draw(path, filled=True)

    def drawImage(self, box: QRectF, image: QImage, *_: Any) -> None:  # type: ignore[override]
        if self._photocopy:
            colours, image = image, image.convertToFormat(QImage.Format.Format_Grayscale8)
            image.setAlphaChannel(colours.convertToFormat(QImage.Format.Format_Alpha8))
        with self._passing_on(box) as (_source, target, transform):
            target.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            target.drawImage(transform.mapRect(box), image)

    def drawTextItem(self, point: QPointF, item: QTextItem) -> None:  # type: ignore[override]
        # An item may be only the brackets or stops between two words, and cannot tell its own direction.
        is_turned = item.renderFlags() & QTextItem.RenderFlag.RightToLeft
        text = RIGHT_TO_LEFT + item.text() if is_turned else item.text()
        with self._passing_on(QRectF(point, QSizeF(item.width(), 0))) as (source, target, transform):
            ink = source.pen().color()
            if self._photocopy:
                outline = text_outline(text, source.font()).translated(point)
                ink = self._photocopy.prepare_for_text(target, transform.map(outline))
            if self._keep_text:
                target.setTransform(transform, combine=True)
                target.setPen(ink)
                target.setFont(source.font())
                target.drawText(point, text)
            else:
                outline = text_outline(text, source.font()).translated(point)
                target.fillPath(transform.map(outline), ink)


class _RelayDevice(QPaintDevice):
    def __init__(self, engine: _RelayEngine, size: QSizeF) -> None:
        super().__init__()
        self._engine = engine
        # The screen's own figure, because Qt rescales recorded pictures by the ratio of the two.
        dpi = round(QGuiApplication.primaryScreen().logicalDotsPerInch())
        self._metrics = {
            _Metric.PdmWidth: round(size.width()),
            _Metric.PdmHeight: round(size.height()),
            _Metric.PdmDepth: 32,
            _Metric.PdmDevicePixelRatioScaled: round(self.devicePixelRatioFScale()),
            **dict.fromkeys((_Metric.PdmDpiX, _Metric.PdmDpiY), dpi),
            **dict.fromkeys((_Metric.PdmPhysicalDpiX, _Metric.PdmPhysicalDpiY), dpi),
        }

    def paintEngine(self) -> QPaintEngine:
        return self._engine

    def metric(self, metric: QPaintDevice.PaintDeviceMetric) -> int:
        return self._metrics.get(metric, 1)


@contextmanager
def relayed(target: QPainter, size: QSizeF, keep_text: bool, mono: bool) -> Iterator[QPainter]:
    """Yield a painter whose drawing reaches `target`. Text arrives as outlines unless `keep_text`."""
    device = _RelayDevice(_RelayEngine(target, keep_text, mono), size)
    with QPainter(device) as painter:
        yield painter


def _title(figure: Figure, page: Page) -> str:
    return printable(figure.title if page.title is None else page.title)


def _caption(figure: Figure, page: Page) -> str:
    """Return the caption. If it is left off the picture, it is left out of the file's description too."""
    return printable(figure.caption) if page.caption else ""


def _paint_page(target: QPainter, figure: Figure, page: Page, width: float, keep_text: bool = False) -> None:
    palette = MONO if page.mono else DARK if page.dark else LIGHT
    size = QSizeF(*page.layout_size)
    whole = QRectF(0, 0, size.width(), size.height())
    target.setRenderHint(QPainter.RenderHint.Antialiasing)
    target.scale(width / size.width(), width / size.width())
    if not page.clear:
        target.fillRect(whole.adjusted(-1, -1, 1, 1), QColor(palette.surface))
    with relayed(target, size, keep_text, page.mono) as painter:
        box = whole.adjusted(page.margin, page.margin * 0.75, -page.margin, -page.margin / 2)
        # A title that the user wrote in Hebrew or Arabic is no English sentence with a name in it.
        is_turned = page.title not in (None, figure.title) and is_right_to_left(_title(figure, page))
        for text, colour, typeface, right_to_left in (
            (_title(figure, page), palette.text, font(LARGE, bold=True), is_turned),
            (_caption(figure, page), palette.muted, font(SMALL), False),
        ):
            box.setTop(box.top() + write_wrapped(painter, box, text, colour, typeface, right_to_left))
        figure.paint(painter, box.adjusted(0, 6, 0, 0), palette)


def to_image(figure: Figure, page: Page, width: int | None = None) -> QImage:
    """Return the page in pixels, or a likeness of it that is `width` pixels wide."""
    width = width or page.width
    pixels = QImage.Format.Format_ARGB32_Premultiplied if page.clear else QImage.Format.Format_RGB32
    image = QImage(width, max(1, round(page.height * width / page.width)), pixels)
    image.fill(0)
    with QPainter(image) as painter:
        _paint_page(painter, figure, page, width)
    image.setDotsPerMeterX(round(page.dpi * _INCHES_PER_METRE))
    image.setDotsPerMeterY(round(page.dpi * _INCHES_PER_METRE))
    return image


def to_png(figure: Figure, page: Page, width: int) -> bytes:
    """Return the PNG file of a likeness of the page that is `width` pixels wide."""
    output = QBuffer()
    QImageWriter(output, b"png").write(to_image(figure, page, width))
    return bytes(output.data().data())


def _write_png(figure: Figure, page: Page, output: QBuffer) -> None:
    image = to_image(figure, page)
    image.setText("Title", _title(figure, page))
    image.setText("Description", _caption(figure, page))
    QImageWriter(output, b"png").write(image)


def _write_svg(figure: Figure, page: Page, output: QBuffer) -> None:
    width, height = page.layout_size
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(output)
    generator.setViewBox(QRectF(0, 0, width, height))
    generator.setSize(QSizeF(width, height).toSize())
    generator.setTitle(_title(figure, page))
    generator.setDescription(_caption(figure, page))
    with QPainter(generator) as painter:
        _paint_page(painter, figure, page, width)
    svg = bytes(output.data().data()).decode()
    # Qt takes only whole pixels for the size, and opens a group at every change of state.
    size = 'width="{:.2f}mm" height="{:.2f}mm"'.format(*page.millimetres)
    svg = re.sub(r'<svg width="[^"]*" height="[^"]*"', f"<svg {size}", svg, count=1)
    output.close()
    output.setData(re.sub(r"<g [^>]*>\s*</g>\s*", "", svg).encode())


def _write_pdf(figure: Figure, page: Page, output: QBuffer) -> None:
    writer = QPdfWriter(output)
    writer.setTitle(_title(figure, page))
    writer.setCreator("dicelab")
    exactly = QPageSize.SizeMatchPolicy.ExactMatch
    writer.setPageSize(QPageSize(QSizeF(*page.millimetres), QPageSize.Unit.Millimeter, "", exactly))
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        # The writer's own width is rounded to whole points, which would spoil a true scale.
        _paint_page(painter, figure, page, page.width / page.dpi * writer.resolution(), keep_text=True)


def save_figure(figure: Figure, path: PathLike, page: Page) -> None:
    """Write the figure in the format that the file's ending names."""
    write = {"png": _write_png, "svg": _write_svg, "pdf": _write_pdf}[file_format(path, IMAGE_FORMATS)]
    output = QBuffer()
    output.open(QBuffer.OpenModeFlag.WriteOnly)
    write(figure, page, output)
    write_atomically(path, bytes(output.data().data()))
