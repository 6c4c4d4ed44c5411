"""Text as outlines: in a bundled font, a font file or kept glyphs, and the fonts on this computer."""

import io
import logging
import os
import re
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path, PureWindowsPath
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from fontTools.ttLib import TTFont
from fontTools.ttLib.sfnt import readTTCHeader

from dicelab.core import limits
from dicelab.core.die import PIPS, Making
from dicelab.core.errors import DiceError, LimitError, quoted, reported_as_damage
from dicelab.core.marks import OUTLINE_UNITS, KeptFont, KeptGlyph
from dicelab.core.resources import resource
from dicelab.shapes.geometry import SQUARE, Points
from dicelab.shapes.marks.outlines import (
    Outline,
    Point,
    PolygonPen,
    checked_file,
    in_unit_square,
    outline_from_text,
    outline_to_text,
    reported_as_unreadable,
)

# The picker offers these. The bundled font of symbols has more.
SYMBOL_ROWS = ("★☆✦✪✶✹☀☾⚡❄", "☠⚔🗡🛡⚑⚒⚓⚖⚙⚜", "♥♦♣♠♡❤☘❀🌢🕷", "♚♛♜♝♞♟👁🗝⌛🏆", "●○■□▲▼◆⬟⬢◎", "✔✖✚⬆⬇⬅⮕☯☢☣")
SYMBOLS = frozenset("".join(SYMBOL_ROWS))

BUNDLED_FONTS = {"semibold": "Source Sans Semibold", "black": "Source Sans Black"}

_PIP_RADIUS = 0.125
_PIP_PAIRS = (((-1, -1), (1, 1)), ((-1, 1), (1, -1)), ((-1, 0), (1, 0)))
# They ask for a symbol as an emoji or as text, and come along unseen when one is pasted.
_VARIATION_SELECTORS = dict.fromkeys((0xFE0E, 0xFE0F))
_SYMBOL_MARGIN = 0.08

# With these, a die can be renumbered without its font.
_ALWAYS_KEPT = "0123456789.-"
# What a glyph takes in a file besides its outline.
_ENTRY_CHARACTERS = 80

_SINGLE_SUBSTITUTION = 1
_ENDINGS = (".ttf", ".otf", ".ttc", ".otc")
# One font of a collection is named as in `fonts.ttc#2`, counting from 1. Without a number it is the first.
_NUMBERED = re.compile(r"(.+\.[ot]t[cf])#([0-9]{1,9})", re.I | re.S)
_MOST_IN_COLLECTION = 1000
_OUTLINE_TABLES = ("glyf", "CFF ", "CFF2")


# fontTools would print its doubts about a font's tables to the terminal.
logging.getLogger("fontTools").addHandler(logging.NullHandler())


class Glyph(NamedTuple):
    """A character's outline and width, in heights of a digit, with y = 0 at half that height."""

    outline: Outline
    advance: float


# Shown on the screen for a character that no font has.
_EMPTY_BOX = Glyph((SQUARE * (0.3, 0.5) + (0.4, 0), SQUARE[::-1] * (0.22, 0.42) + (0.4, 0)), 0.8)


class Weights(NamedTuple):
    """The range of a variable font, where 400 is regular and 700 bold."""

    least: float
    usual: float
    most: float


class _GlyphPen(PolygonPen):
    """A pen that gives up on an endless glyph. With nested parts, a tiny font can hold a billion corners."""

    _steps = 0

    def _count_step(self) -> None:
        self._steps += 1
        if self._steps > limits.MAX_GLYPH_STEPS:
            raise LimitError(
                f"A glyph of the font has over {limits.MAX_GLYPH_STEPS:,} lines, curves and parts. "
                "Choose another font."
            )

    def addComponent(self, name: str, transformation: Any) -> None:
        self._count_step()
        super().addComponent(name, transformation)

    def _moveTo(self, point: Point) -> None:
        self._count_step()
        super()._moveTo(point)

    def _lineTo(self, point: Point) -> None:
        self._count_step()
        super()._lineTo(point)

    def _curveToOne(self, first: Point, second: Point, end: Point) -> None:
        self._count_step()
        super()._curveToOne(first, second, end)


def _weights(font: Any) -> Weights | None:
    axes = font["fvar"].axes if "fvar" in font else ()
    return next((Weights(a.minValue, a.defaultValue, a.maxValue) for a in axes if a.axisTag == "wght"), None)


def _lining_figures(font: Any) -> dict[str, str]:
    """Return the glyphs that the font's `lnum` feature puts in place of others."""
    exchanges: dict[str, str] = {}
    try:
        table = font["GSUB"].table
        records = table.FeatureList.FeatureRecord
        features = [record.Feature for record in records if record.FeatureTag == "lnum"]
        for index in sorted({index for feature in features for index in feature.LookupListIndex}):
            for part in table.LookupList.Lookup[index].SubTable:
                inner = getattr(part, "ExtSubTable", part)
                if inner.LookupType == _SINGLE_SUBSTITUTION:
                    exchanges = inner.mapping | exchanges
    except Exception:
        # The table is absent or damaged, and the glyphs can do without it.
        return {}
    return exchanges


def _font_count(file: BinaryIO) -> int:
    return min(int(readTTCHeader(file).numFonts), _MOST_IN_COLLECTION) if file.read(4) == b"ttcf" else 1


class _FontFile:
    """The glyphs of a TrueType or OpenType font.

    `weight` matters only to a variable font. With `lining`, old-style figures give way to level ones.
    """

    def __init__(
        self, data: bytes, name: str, weight: float | None = None, lining: bool = True, number: int = 1
    ) -> None:
        # fontTools reads lazily from one stream, and both the window and its jobs ask for glyphs.
        self._reading = threading.Lock()
        with reported_as_damage(f"The font {name} is damaged, or is not a TTF or OTF font."):
            if not 1 <= number <= (count := _font_count(io.BytesIO(data))):
                raise DiceError(f"There is no font {name}. Those in the file are numbered from 1 to {count}.")
            font = TTFont(io.BytesIO(data), lazy=True, fontNumber=number - 1)
            self.weights = _weights(font)
            self._glyphs = font.getGlyphSet(location={"wght": weight} if weight and self.weights else None)
            self._names = dict(font.getBestCmap() or {})
            exchanges = _lining_figures(font) if lining else {}
            for digit in self._names.keys() & b"0123456789":
                self._names[digit] = exchanges.get(self._names[digit], self._names[digit])
            zero = self._drawn("0")
            heights = np.concatenate(zero.outline)[:, 1] if zero and zero.outline else np.zeros(1)
            low, high = heights.min(), heights.max()
            if low == high:
                low, high = 0, 0.7 * max(font["head"].unitsPerEm, 1)
        self._middle, self._height = np.array([0, (low + high) / 2]), float(high - low)

    @property
    def characters(self) -> str:
        return "".join(map(chr, self._names))

    def _drawn(self, character: str) -> Glyph | None:
        pen = _GlyphPen(self._glyphs)
        try:
            with self._reading:
                glyph = self._glyphs[self._names[ord(character)]]
                glyph.draw(pen)
            return Glyph(pen.outline, glyph.width)
        except LimitError:
            raise
        except Exception:
            return None

    def glyph(self, character: str) -> Glyph | None:
        """Return a glyph, or None if it is absent, damaged or endless. Only an endless 0 refuses the font."""
        try:
            drawn = self._drawn(character)
        except LimitError:
            return None
        if drawn is None:
            return None
        outline = tuple((contour - self._middle) / self._height for contour in drawn.outline)
        return Glyph(outline, drawn.advance / self._height)


def _pips(count: int) -> Outline:
    places = [place for pair in _PIP_PAIRS[: count // 2] for place in pair] + [(0, 0)] * (count % 2)
    angles = np.linspace(0, 2 * np.pi, 40, endpoint=False)
    circle = _PIP_RADIUS * np.column_stack([np.cos(angles), np.sin(angles)])
    return tuple(circle + (0.5 - _PIP_RADIUS) * np.array(place) for place in places)


def _is_pips(mark: str) -> bool:
    return len(mark) == 1 and mark in PIPS


def visible(mark: str) -> str:
    return mark.translate(_VARIATION_SELECTORS)


@cache
def _symbol_font() -> _FontFile:
    return _FontFile(resource("fonts/DicelabSymbols.ttf").read_bytes(), "of symbols", lining=False)


def _symbol(character: str) -> Glyph | None:
    """Return one of the bundled symbols, as large as a digit."""
    if (glyph := _symbol_font().glyph(character)) is None or not glyph.outline:
        return None
    outline = in_unit_square(glyph.outline)
    advance = float(np.ptp(np.concatenate(outline)[:, 0])) + 2 * _SYMBOL_MARGIN
    return Glyph(tuple(contour + np.array([advance / 2, 0]) for contour in outline), advance)


class Typeface:
    """A font that sets text. The bundled symbols stand in for what `own_glyph` lacks."""

    def __init__(
        self, name: str, own_glyph: Callable[[str], Glyph | None], weights: Weights | None = None
    ) -> None:
        self.name, self.weights = name, weights
        self.own_glyph = cache(own_glyph)
        self._outlines: dict[str, Outline] = {}

    def _glyph(self, character: str) -> Glyph | None:
        own = None if character in PIPS else self.own_glyph(character)
        if character.isspace():
            return own or Glyph((), 0)
        return own if own and own.outline else _symbol(character)

    def check(self, marks: Iterable[str]) -> None:
        """Refuse marks that the font cannot draw."""
        for mark in marks:
            for character in "" if _is_pips(mark) else visible(mark):
                if self._glyph(character) is None:
                    raise DiceError(
                        f"The font {self.name} has no {quoted(character)}, which the mark {quoted(mark)} "
                        "needs. Choose another font or mark."
                    )

    def outline(self, text: str) -> Outline:
        """Return the text as closed contours (k, 2), to fill by the non-zero rule.

        A digit is 1 high, y points up, and the text is centred on the origin but for a full stop at its end.
        """
        if text not in self._outlines:
            self._outlines[text] = (
                _pips(PIPS.index(text) + 1) if _is_pips(text) else self._line(visible(text))
            )
        return self._outlines[text]

    def characters(self, text: str) -> list[tuple[str, Points]]:
        """Return each character that has ink, and how far its outline is moved in that of the text."""
        contours, first, found = self.outline(text), 0, []
        for character in text:
            if own := self.outline(character):
                found.append((character, contours[first][0] - own[0][0]))
                first += len(own)
        return found

    def _line(self, text: str) -> Outline:
        contours: list[Points] = []
        advance, centred = 0.0, 0
        for position, character in enumerate(text):
            glyph = self._glyph(character) or _EMPTY_BOX
            contours += [contour + np.array([advance, 0]) for contour in glyph.outline]
            advance += glyph.advance
            if character != "." or position < len(text) - 1 or not centred:
                centred = len(contours)
        if not contours:
            return ()
        across = np.concatenate(contours[:centred])[:, 0]
        return tuple(contour - np.array([(across.min() + across.max()) / 2, 0]) for contour in contours)


@cache
def _bundled(font: str) -> Typeface:
    data = resource(f"fonts/SourceSans3-{font.capitalize()}.ttf").read_bytes()
    file = _FontFile(data, BUNDLED_FONTS[font], lining=False)
    # Source Sans has a few symbols of its own, which would not match the others.
    return Typeface(BUNDLED_FONTS[font], lambda sign: None if sign in SYMBOLS else file.glyph(sign))


@lru_cache(maxsize=8)
def _from_file(path: Path, _modified: int, number: int, title: str, weight: float | None) -> Typeface:
    file = _FontFile(path.read_bytes(), title, weight, number=number)
    return Typeface(title, file.glyph, file.weights)


@lru_cache(maxsize=4)
def _from_kept(kept: KeptFont) -> Typeface:
    glyphs = {
        g.character: Glyph(outline_from_text(g.outline), g.advance / OUTLINE_UNITS) for g in kept.glyphs
    }
    return Typeface(f"{font_title(kept.font)}, as far as it was saved with the die,", glyphs.get)


def font_title(font: str) -> str:
    # A Windows path takes both kinds of slash, and the die may come from either kind of computer.
    return BUNDLED_FONTS.get(font) or PureWindowsPath(font).name


def typeface(font: str, weight: float | None = None) -> Typeface:
    """Return a bundled font by its name, or a font file."""
    if font in BUNDLED_FONTS:
        return _bundled(font)
    name, number = match.groups() if (match := _NUMBERED.fullmatch(font)) else (font, 1)
    with reported_as_unreadable("font", name):
        path = checked_file("font", name, limits.MAX_FONT_BYTES)
        return _from_file(path, path.stat().st_mtime_ns, int(number), font_title(font), weight)


def check_weight(font: str, weight: float) -> None:
    """Refuse a weight that would be passed over."""
    if (weights := typeface(font, weight).weights) is None:
        raise DiceError(f"The font {font_title(font)} has only one weight. Choose a variable font.")
    limits.real_number(f"The weight of {font_title(font)}", weight, weights.least, weights.most)


def typeface_of(making: Making) -> Typeface:
    """Return the making's font, or where that cannot be read, the glyphs that were saved with it."""
    try:
        return typeface(making.font, making.font_weight)
    except DiceError:
        if making.kept_font is None:
            raise
        return _from_kept(making.kept_font)


def glyphs_to_keep(making: Making, marks: Iterable[str]) -> list[KeptGlyph]:
    """Return the glyphs that a file needs to draw these marks without the font, within the limit."""
    if making.font in BUNDLED_FONTS:
        return []
    try:
        font = typeface_of(making)
    except DiceError:
        return []
    earlier = [glyph.character for glyph in making.kept_font.glyphs] if making.kept_font else []
    kept, room = [], limits.MAX_KEPT_FONT_CHARACTERS
    for character in dict.fromkeys([*sorted(set("".join(marks))), *_ALWAYS_KEPT, *earlier]):
        if glyph := font.own_glyph(character):
            outline = outline_to_text(glyph.outline)
            try:
                one = KeptGlyph(character, outline, round(glyph.advance * OUTLINE_UNITS))
            except DiceError:
                # A glyph that could not be read back must not spoil the whole file.
                continue
            if (size := len(outline) + _ENTRY_CHARACTERS) <= room:
                kept.append(one)
                room -= size
    return sorted(kept, key=lambda glyph: glyph.character)


class InstalledFont(NamedTuple):
    family: str
    style: str
    path: str
    is_variable: bool

    @property
    def title(self) -> str:
        style = "" if self.style == "Regular" else f" {self.style}"
        return f"{self.family}{style}{' (variable)' if self.is_variable else ''}"


def _described(font: Any, path: str) -> InstalledFont | None:
    """Describe a font, or return None if it could not number a die."""
    if not any(table in font for table in _OUTLINE_TABLES):
        return None
    # Glyphs need no real names for this, and finding those would take most of the time.
    font.setGlyphOrder([str(index) for index in range(font["maxp"].numGlyphs)])
    if not font.getBestCmap().keys() >= set(b"0123456789"):
        return None
    family, style = font["name"].getBestFamilyName(), font["name"].getBestSubFamilyName()
    return InstalledFont(family or font_title(path), style or "Regular", path, "fvar" in font)


def _fonts_in(path: Path) -> list[InstalledFont]:
    """Return the fonts of a file that could number a die. One that is damaged does not hide the others."""
    found = []
    with suppress(Exception), checked_file("font", str(path), limits.MAX_FONT_BYTES).open("rb") as file:
        for index in range(count := _font_count(file)):
            name = f"{path}#{index + 1}" if count > 1 else str(path)
            with suppress(Exception):
                found.append(_described(TTFont(file, lazy=True, fontNumber=index), name))
    return [font for font in found if font]


def fonts_to_choose_from(font: str) -> list[InstalledFont]:
    """Return the fonts that a collection's path may mean, or none if the name leaves no choice."""
    fonts = [] if font in BUNDLED_FONTS else _fonts_in(Path(font))
    return [one for one in fonts if _NUMBERED.fullmatch(one.path)]


# The dialog searches the same folders each time that it opens.
_installed_in = cache(_fonts_in)


def installed_fonts(folders: Iterable[str]) -> Iterator[list[InstalledFont] | None]:
    """Yield None after each file, so that the search can be stopped, and then the fonts by name.

    Qt knows their names too, but not the files that their outlines are read from.
    """
    found: dict[str, InstalledFont] = {}
    for folder in folders:
        for parent, _, names in os.walk(folder):
            for name in sorted(names):
                for font in _installed_in(Path(parent, name)) if name.lower().endswith(_ENDINGS) else ():
                    found.setdefault(font.title, font)
                yield None
    yield sorted(found.values(), key=lambda font: font.title.casefold())
