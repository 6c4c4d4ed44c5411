"""What a figure must offer, and the fonts, pens and plain text for everything that paints."""

import sys
from functools import cache
from typing import Protocol

from PySide6.QtCore import QByteArray, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QFontMetricsF,
    QGuiApplication,
    QPainter,
    QPainterPath,
    QPen,
    QRawFont,
    QTextLayout,
)

from dicelab.core.resources import resource, windows_fonts
from dicelab.core.text import RIGHT_TO_LEFT, displayed, printable
from dicelab.figures.palette import Palette
from dicelab.store.tables import Table

LEFT = Qt.AlignmentFlag.AlignLeft
CENTRE = Qt.AlignmentFlag.AlignHCenter
RIGHT = Qt.AlignmentFlag.AlignRight
_WRAPPED = LEFT | Qt.TextFlag.TextWordWrap | Qt.TextFlag.TextDontClip

SMALL, BODY, LARGE = 13, 14, 18


class Figure(Protocol):
    @property
    def title(self) -> str: ...

    @property
    def caption(self) -> str:
        """Return what a reader needs to repeat it, such as n and the seed."""

    def paint(self, painter: QPainter, box: QRectF, palette: Palette) -> None:
        """Draw everything but the title and the caption."""

    def table(self) -> Table:
        """Return the numbers behind the picture, under a row of headings."""


@cache
def _family() -> str:
    if sys.platform == "win32" and QGuiApplication.platformName() == "offscreen":
        # Qt passes over collections there, and the fonts for Chinese and Japanese are collections.
        for collection in sorted(windows_fonts().glob("*.ttc")):
            QFontDatabase.addApplicationFont(str(collection))
    # Qt falls back on it for a symbol that this computer has no font for.
    QFontDatabase.addApplicationFont(str(resource("fonts/DicelabSymbols.ttf")))
    regular, _ = (
        QFontDatabase.addApplicationFont(str(resource(f"fonts/SourceSans3-{weight}.ttf")))
        for weight in ("Regular", "Semibold")
    )
    return QFontDatabase.applicationFontFamilies(regular)[0]


@cache
def font(pixels: int = BODY, bold: bool = False) -> QFont:
    """Return the bundled typeface, with tabular numerals. It is unhinted, to scale exactly on export."""
    chosen = QFont(_family())
    chosen.setPixelSize(pixels)
    chosen.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    chosen.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    # In a PDF, a word with a ligature cannot be searched for or copied.
    chosen.setFeature(QFont.Tag("liga"), 0)
    return chosen


@cache
def _own_copy(style: str, pixels: float) -> QRawFont:
    data = resource(f"fonts/SourceSans3-{style}.ttf").read_bytes()
    return QRawFont(QByteArray(data), pixels, QFont.HintingPreference.PreferNoHinting)


def forget_fonts() -> None:
    """Drop the cached fonts, which belong to one QApplication and must go before it does."""
    for cached in (_family, font, _own_copy):
        cached.cache_clear()


def text_outline(text: str, typeface: QFont) -> QPainterPath:
    """Return the outline of one line of text, with its baseline at y = 0.

    Outlines from the font that the screen uses shift a little with whatever was last drawn there.
    """
    layout, path = QTextLayout(text, typeface), QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    layout.beginLayout()
    line = layout.createLine()
    layout.endLayout()
    for run in layout.glyphRuns():
        raw = run.rawFont()
        if raw.familyName() == _family():
            raw = _own_copy(
                "Semibold" if raw.weight() > QFont.Weight.Normal.value else "Regular", raw.pixelSize()
            )
        for glyph, place in zip(run.glyphIndexes(), run.positions(), strict=True):
            path.addPath(raw.pathForGlyph(glyph).translated(place.x(), place.y() - line.ascent()))
    return path


def text_width(text: str, typeface: QFont) -> float:
    return QFontMetricsF(typeface).horizontalAdvance(displayed(text))


def fitted(name: str, width: float, typeface: QFont) -> str:
    """Return the name cut short in the middle, because names often differ only at the end."""
    return QFontMetricsF(typeface).elidedText(name, Qt.TextElideMode.ElideMiddle, width + 1)


def write_name(
    painter: QPainter, box: QRectF, name: str, colour: str, typeface: QFont, align: Qt.AlignmentFlag
) -> None:
    """Write a name in smaller type if that keeps it whole, and else cut short in the middle."""
    smaller = (
        font(size, typeface.weight() > QFont.Weight.Normal) for size in range(typeface.pixelSize(), 8, -1)
    )
    typeface = next((one for one in smaller if text_width(name, one) <= box.width()), typeface)
    write(painter, box, fitted(name, box.width(), typeface), colour, typeface, align)


def with_alpha(colour: str | QColor, alpha: float) -> QColor:
    translucent = QColor(colour)
    translucent.setAlphaF(alpha)
    return translucent


def pen(colour: str | QColor, width: float = 1.0, dashed: bool = False, cosmetic: bool = False) -> QPen:
    made = QPen(QColor(colour), width, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.RoundJoin)
    made.setCosmetic(cosmetic)
    if dashed:
        made.setDashPattern([4, 3])
    return made


def fill_with(painter: QPainter, colour: str | QColor) -> None:
    """Make the painter fill shapes with this colour, without an outline."""
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))


def write(
    painter: QPainter,
    box: QRectF,
    text: str,
    colour: str,
    typeface: QFont | None = None,
    align: Qt.AlignmentFlag = LEFT,
) -> None:
    """Write one line of plain text, centred in the box's height and cut short to its width."""
    typeface = typeface or font(SMALL)
    painter.setFont(typeface)
    painter.setPen(QColor(colour))
    fitted = QFontMetricsF(typeface).elidedText(displayed(text), Qt.TextElideMode.ElideRight, box.width() + 1)
    painter.drawText(box, align | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, fitted)


def wrapped_height(text: str, width: float, typeface: QFont) -> float:
    return QFontMetricsF(typeface).boundingRect(QRectF(0, 0, width, 0), _WRAPPED, displayed(text)).height()


def write_wrapped(
    painter: QPainter, box: QRectF, text: str, colour: str, typeface: QFont, right_to_left: bool = False
) -> float:
    """Write plain text from the top of the box, over as many lines as it needs, and return their height."""
    if not text:
        return 0.0
    text = RIGHT_TO_LEFT + printable(text) if right_to_left else displayed(text)
    painter.setFont(typeface)
    painter.setPen(QColor(colour))
    painter.drawText(box, _WRAPPED, text)
    return QFontMetricsF(typeface).boundingRect(box, _WRAPPED, text).height()
