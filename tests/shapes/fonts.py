"""Small fonts whose glyphs are as awkward as real ones."""

import io
from pathlib import Path

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTCollection, TTFont
from fontTools.ttLib.tables.TupleVariation import TupleVariation

# Boxes (left, bottom, right, top): two that overlap, and one that touches them only at a corner.
BOXES = ((0, 200, 400, 400), (100, 0, 300, 600), (300, 600, 400, 700))
INK = (400 * 200 + 200 * 400 + 100 * 100) / 700**2


def write_font(path, characters="0123456789."):
    """Every character is the same boxes. A TrueType font winds them clockwise, and an OTF the other way."""
    is_ttf = path.suffix == ".ttf"
    pen = TTGlyphPen(None) if is_ttf else T2CharStringPen(500, None)
    for left, bottom, right, top in BOXES:
        first, *rest = [(left, bottom), (right, bottom), (right, top), (left, top)][:: -1 if is_ttf else 1]
        pen.moveTo(first)
        for corner in rest:
            pen.lineTo(corner)
        pen.closePath()
    builder, names = FontBuilder(1000, isTTF=is_ttf), [".notdef", "boxes"]
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap(dict.fromkeys(map(ord, characters), "boxes"))
    if is_ttf:
        builder.setupGlyf(dict.fromkeys(names, pen.glyph()))
    else:
        builder.setupCFF("Boxes", {}, dict.fromkeys(names, pen.getCharString()), {})
    builder.setupHorizontalMetrics(dict.fromkeys(names, (500, 0)))
    builder.setupHorizontalHeader()
    builder.setupNameTable({"familyName": "Boxes", "styleName": "Regular"})
    builder.setupPost()
    builder.save(path)
    return str(path)


def write_collection(path):
    """Write a collection of the boxes and the bars."""
    collection = TTCollection()
    collection.fonts = [
        TTFont(io.BytesIO(Path(write(path.with_suffix(".ttf"))).read_bytes()))
        for write in (write_font, write_variable_font)
    ]
    path.with_suffix(".ttf").unlink()
    collection.save(path)
    return str(path)


def write_nested_font(path, character):
    """Write a font in which one character is a billion copies of the boxes, in nine levels of ten."""
    font, inner = TTFont(write_font(path), recalcBBoxes=False), "boxes"
    font.ensureDecompiled()
    for level in range(9):
        pen = TTGlyphPen({inner: None})
        for _ in range(10):
            pen.addComponent(inner, (1, 0, 0, 1, 0, 0))
        inner, glyph = f"level{level}", pen.glyph()
        glyph.xMin, glyph.yMin, glyph.xMax, glyph.yMax = 0, 0, 400, 700
        font["glyf"][inner], font["hmtx"][inner] = glyph, (500, 0)
    for table in font["cmap"].tables:
        table.cmap[ord(character)] = inner
    font.save(path)
    return str(path)


def write_variable_font(path):
    """Digits are bars, 100 wide at weight 400 and 300 at 900. The 1 is short but for the `lnum` feature."""

    def bar(height):
        pen = TTGlyphPen(None)
        pen.moveTo((0, 0))
        for corner in ((0, height), (100, height), (100, 0)):
            pen.lineTo(corner)
        pen.closePath()
        return pen.glyph()

    builder, glyphs = FontBuilder(1000), {".notdef": bar(700), "tall": bar(700), "short": bar(400)}
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap(dict.fromkeys(b"023456789.", "tall") | {ord("1"): "short"})
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (400, 0)))
    builder.setupHorizontalHeader()
    builder.setupNameTable({"familyName": "Bars", "styleName": "Regular"})
    builder.setupFvar([("wght", 400, 400, 900, "Weight")], [])
    wider = [(0, 0), (0, 0), (200, 0), (200, 0), *[(0, 0)] * 4]
    builder.setupGvar({"tall": [TupleVariation({"wght": (0, 1, 1)}, wider)]})
    builder.addOpenTypeFeatures("feature lnum { sub short by tall; } lnum;")
    builder.setupPost()
    builder.save(path)
    return str(path)
