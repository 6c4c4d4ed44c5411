"""An SVG, PNG or JPEG file as pixels on their background. Nothing is fetched, and no other file is opened.

A small file can ask for any amount of time and memory, so this runs in a bounded process.
"""

import base64
import io
import math
import os
import re
import warnings
from typing import Any
from urllib.parse import unquote_to_bytes

import numpy as np
from lxml import etree
from numpy.typing import NDArray
from PIL import Image, ImageOps

from dicelab.core import limits
from dicelab.core.errors import DiceError, LimitError, quoted, reported_as_damage
from dicelab.core.resources import resource

_SVG = "http://www.w3.org/2000/svg"
JPEG_START = b"\xff\xd8\xff"
_BITMAP_STARTS = (b"\x89PNG", JPEG_START)
_DAMAGED = "It is damaged, or is not an SVG, PNG or JPEG file."
_LIVE_TEXT = "It has live text. Turn that into outlines, as with Inkscape's Path ▸ Object to Path."
_OTHER_FILE = re.compile(r"""(?:url\(|@import\s*(?=["']))[\s"']*+(?!#|data:)([^"')]+)""", re.I)
_UNUSED_CSS = re.compile(r"/\*.*?\*/|@(?:font-face[^}]*|namespace[^;]*)", re.S)

# These are in pixels.
_DRAWN_SIDE, _LONGEST_SIDE = 1536, 2048
# These are distances between colours, of which the first is no more than a JPEG's noise.
_ALIKE, _NEARLY_WHITE, _FAR, _EVEN = 0.08, 0.15, 0.25, 0.01
# Anything less opaque is a shadow or a tint.
_SHADOW = 0.4
_LUMA, _LIGHT = (0.299, 0.587, 0.114), 0.85 * 255
_WHITE, _BLACK = (255, 255, 255), (0, 0, 0)

_Colour = tuple[int, ...]
_Box = tuple[int, int, int, int]


def _bitmap(data: bytes) -> Image.Image:
    Image.MAX_IMAGE_PIXELS = limits.MAX_LOGO_PIXELS
    try:
        with warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning):
            picture = ImageOps.exif_transpose(Image.open(io.BytesIO(data), formats=("PNG", "JPEG")))
    except (Image.DecompressionBombWarning, Image.DecompressionBombError) as error:
        raise LimitError(f"It has over {limits.MAX_LOGO_PIXELS:,} pixels. Make it smaller.") from error
    if picture.mode == "I;16":
        # Pillow would clip these greys to 8 bits, and not scale them.
        greys = np.asarray(picture)
        is_opaque = greys != picture.info.get("transparency", -1)
        picture = Image.fromarray(np.dstack([greys >> 8, is_opaque * np.uint8(255)]).astype(np.uint8))
    return picture.convert("RGBA")


def _data_address(kind: str, data: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"


def _other_file(name: str) -> DiceError:
    return DiceError(f"It refers to another file, {quoted(name)}. Embed that part.")


def _checked_address(tag: str, address: str) -> str:
    """Return an address that stays inside the drawing. resvg would take any other for a file's path."""
    if tag != "image" and re.fullmatch(r"#[^/\\]*", address):
        return address
    if not (match := re.fullmatch(r"data:([^,]*),(.*)", address, re.S)):
        raise _other_file(address)
    # resvg would leave out a picture that it cannot read, without a word.
    with reported_as_damage("A picture in it is damaged, or is not an SVG, PNG or JPEG."):
        data = unquote_to_bytes(match[2])
        data = base64.b64decode(data + b"==") if match[1].endswith("base64") else data
        if not data.startswith(_BITMAP_STARTS):
            return _data_address("svg+xml", _self_contained(data))
        _bitmap(data).save(png := io.BytesIO(), "PNG", compress_level=1)
    return _data_address("png", png.getvalue())


def _self_contained(data: bytes, is_whole: bool = False) -> bytes:
    """Return an SVG with its entities written out, or refuse one that needs another file or a font."""
    # Illustrator defines its namespaces as entities inside the file.
    parser = etree.XMLParser(resolve_entities="internal", no_network=True, remove_comments=True)
    root = etree.fromstring(data.lstrip(), parser)
    if root.tag not in ("svg", f"{{{_SVG}}}svg"):
        raise DiceError(_DAMAGED)
    for sheet in root.xpath("/processing-instruction('xml-stylesheet')"):
        raise _other_file(sheet.get("href"))
    if is_whole and root.get("viewBox") and not root.get("preserveAspectRatio"):
        # A page of other proportions would leave bars beside a backdrop.
        root.attrib.update({"width": "100%", "height": "100%"})
    etree.strip_elements(root, "{*}metadata", "{*}script", with_tail=False)
    for element in root.iter(f"{{{_SVG}}}*", "{}*"):
        tag = etree.QName(element).localname
        element.tag = f"{{{_SVG}}}{tag}"
        for key, value in element.items():
            if key.rpartition("}")[2] == "href" and tag != "a" and value:
                element.set(key, _checked_address(tag, value.strip()))
        styles = [*element.values(), *(element.itertext() if tag == "style" else ())]
        if match := _OTHER_FILE.search(_UNUSED_CSS.sub("", " ".join(styles))):
            raise _other_file(match[1])
    _check_no_text(root)
    return bytes(etree.tostring(root))


def _drawn(svg: bytes, **fonts: Any) -> Image.Image:
    import resvg_py

    try:
        png = resvg_py.svg_to_bytes(
            svg.decode(),
            width=_DRAWN_SIDE,
            height=_DRAWN_SIDE,
            dpi=96,
            skip_system_fonts=True,
            resources_dir=os.devnull,
            **fonts,
        )
    except ValueError as error:
        raise DiceError(f"It cannot be drawn: {str(error).rstrip('.')}.") from error
    return _bitmap(png)


def _check_no_text(root: Any) -> None:
    """Refuse text that shows, since its shapes depend on the computer's fonts."""
    # resvg draws neither of these, but in a switch something else stands in.
    for element in root.iter("{*}flowRoot", "{*}foreignObject"):
        has_words = "".join(element.itertext()).strip()
        if has_words and etree.QName(element.getparent()).localname != "switch":
            raise DiceError(_LIVE_TEXT)
    if root.find(".//{*}text") is not None:
        svg, font = etree.tostring(root), str(resource("fonts/SourceSans3-Black.ttf"))
        if _drawn(svg, font_files=[font], serif_family="Source Sans 3") != _drawn(svg):
            raise DiceError(_LIVE_TEXT)


def _enlarged(svg: bytes, page: Image.Image, box: _Box) -> Image.Image:
    left, top, right, bottom = box
    return _drawn(
        f'<svg xmlns="{_SVG}" viewBox="{left} {top} {right - left} {bottom - top}">'
        f'<image width="{page.width}" height="{page.height}" href="{_data_address("svg+xml", svg)}"/>'
        "</svg>".encode()
    )


def _distances(colours: NDArray[Any], colour: Any) -> NDArray[np.float32]:
    """Return how far colours are from one, where black is 1 from white."""
    differences = colours[..., :3] - np.asarray(colour, np.float32)
    return np.asarray(np.sqrt(np.einsum("...c,...c", differences, differences) / 3) / 255)


def _background(pixels: NDArray[np.uint8]) -> _Colour:
    """Return the colour of a plain backdrop, or else white, or black if the logo is all light."""
    # The last pixels of a drawn page may be only partly covered.
    page = pixels[1:-1, 1:-1] if min(pixels.shape[:2]) > 100 else pixels
    opacity = page[..., 3]
    if (opacity > 127).all():
        rim = np.concatenate([page[0], page[-1], page[:, 0], page[:, -1]])[:, :3]
        backdrop = np.median(rim, axis=0)
        share = (_distances(rim, backdrop) < _ALIKE).mean()
        # A logo that is cropped closely may take up much of the rim, and then the white is its paper.
        is_backdrop = share > 0.8 or (
            share > 0.5 and (_distances(page, _WHITE) < _NEARLY_WHITE).mean() < 0.01
        )
        if is_backdrop and _distances(page, backdrop).max() > _ALIKE:
            return tuple(map(int, backdrop))
        return _WHITE
    colours = page[opacity > opacity.max() // 2][:, :3]
    is_dark = (colours @ np.array(_LUMA, np.float32) < _LIGHT) & (_distances(colours, _WHITE) > _FAR)
    return _WHITE if is_dark.sum() > 0.001 * is_dark.size else _BLACK


def _contrast(picture: Image.Image, background: _Colour) -> NDArray[np.float32]:
    laid = Image.alpha_composite(Image.new("RGBA", picture.size, background), picture)
    return _distances(np.asarray(laid), background)


def _small_part(contrast: NDArray[np.float32]) -> _Box | None:
    """Return the box round a logo, with a margin, if it is small on its page."""
    rows, columns = np.nonzero(contrast > min(_ALIKE, contrast.max() / 2))
    if not len(rows) or 2 * (size := max(np.ptp(rows), np.ptp(columns))) > max(contrast.shape):
        return None
    margin, (height, width) = size // 10 + 2, contrast.shape
    left, top = (max(int(places.min() - margin), 0) for places in (columns, rows))
    return left, top, min(int(columns.max() + margin + 1), width), min(int(rows.max() + margin + 1), height)


def _reduction(picture: Image.Image) -> int:
    return math.ceil(max(picture.size) / _LONGEST_SIDE)


def _usual_level(contrast: NDArray[np.float32], opacity: NDArray[np.uint8]) -> float:
    """Return half the contrast of the faintest colour that is far, since its true edge lies there."""
    far, around = min(_FAR, float(contrast.max()) / 2), np.pad(contrast, 1)
    around = np.maximum.reduce([around[:-2], around[1:-1], around[2:]])
    around = np.maximum.reduce([around[:, :-2], around[:, 1:-1], around[:, 2:]])
    # The shades along an edge are no colours of the logo's own.
    colours = contrast[(contrast > around - _EVEN) & (contrast > far) & (opacity > _SHADOW * opacity.max())]
    return max(far, float(np.quantile(colours, 0.001)) / 2) if colours.size else far


def contrast_of(data: bytes) -> tuple[NDArray[np.float32], float]:
    """Return how far each pixel is from the background's colour, from 0 to 1, and the level to cut at."""
    with reported_as_damage(_DAMAGED):
        if data.startswith(_BITMAP_STARTS):
            svg, whole = None, _bitmap(data)
        elif len(data) > limits.MAX_SVG_BYTES:
            raise LimitError(f"It is over the limit of {limits.MAX_SVG_BYTES:,} bytes for an SVG.")
        else:
            whole = _drawn(svg := _self_contained(data, is_whole=True))
    page = whole.reduce(step := _reduction(whole))
    background = _background(np.asarray(page))
    contrast = _contrast(page, background)
    if box := _small_part(contrast):
        left, top, right, bottom = (step * side for side in box)
        within = (left, top, min(right, whole.width), min(bottom, whole.height))
        part = _enlarged(svg, page, box) if svg else whole.crop(within)
        page = part.reduce(_reduction(part))
        contrast = _contrast(page, background)
    return contrast, _usual_level(contrast, np.asarray(page.getchannel("A")))
