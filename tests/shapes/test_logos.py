"""Pictures as outlines, against areas and corners worked out by hand, and against Qt's picture of them."""

import base64
import io
import math
import random

import numpy as np
import pytest
from manifold3d import CrossSection
from PIL import ExifTags, Image, ImageDraw
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from dicelab import Adjustment, DiceError, Logo, adjusted, marked, read_logo
from dicelab.core import limits
from dicelab.figures.die.model import outline_path
from dicelab.shapes.marks import logos
from dicelab.shapes.marks.outlines import in_unit_square, outline_from_text
from dicelab.shapes.printing.assembly import printable
from dicelab.shapes.printing.mesh import Printing
from tests.shapes.test_engraving import assert_printable
from tests.wine import skip_without_rust

SQUARE = '<rect width="10" height="10"/>'
HOLE = '<rect x="2" y="2" width="6" height="6" {}/>'
PAGE = '<rect x="-50" y="-50" width="100" height="100" fill="{}"/>'
RING = "M0 0H10V10H0Z M2 2H8V8H2Z"


def write_svg(path, body, page='viewBox="-50 -50 100 100"'):
    skip_without_rust()
    namespaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    path.write_text(f"<svg {namespaces} {page}>{body}</svg>", encoding="utf-8")
    return path


@pytest.fixture
def here(monkeypatch):
    """Draw in this process, which is quicker."""
    monkeypatch.setattr(logos, "bounded", lambda work, *limits: work())


def corners(logo):
    return sorted(map(len, outline_from_text(logo.outline)))


def embedded(kind, data):
    return (
        f'<image width="40" height="40" href="data:image/{kind};base64,{base64.b64encode(data).decode()}"/>'
    )


def letter(ink="black", paper="white", mode="RGB", scale=10):
    """Return an L that is 4 wide and 6 high, and covers a quarter of the square on its height."""
    picture = Image.new(mode, (8 * scale, 10 * scale), paper)
    picture.paste(ink, (2 * scale, 2 * scale, 3 * scale, 8 * scale))
    picture.paste(ink, (2 * scale, 7 * scale, 6 * scale, 8 * scale))
    return picture


def saved(picture, kind="PNG", **options):
    picture.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def area(logo):
    return CrossSection.non_zero(list(outline_from_text(logo.outline))).area()


@pytest.mark.parametrize(
    ("body", "share"),
    [
        (f'<path d="{RING}"/>', 1),
        (f'<path d="{RING}" fill-rule="evenodd"/>', 0.64),
        (f'{SQUARE}<rect x="2" y="2" width="6" height="6" fill="#fff"/>', 0.64),
        ('<rect x="-50" y="-50" width="100%" height="100%" fill="white"/><circle r="3"/>', math.pi / 4),
        ('<circle r="3" fill="white"/>', math.pi / 4),
        (f'{SQUARE}<rect x="30" width="10" height="10" fill="yellow"/>', 1 / 8),
        (f'{SQUARE}<rect x="5" y="5" width="10" height="10"/>', 175 / 225),
        (f'<g transform="scale(2 1)"><g transform="rotate(45)">{SQUARE}</g></g>', 1 / 4),
        ('<rect width="8" height="8" fill="none" stroke="red" stroke-width="2px"/>', 0.64),
        ('<path d="M0 0H8" stroke="#000" stroke-width="2" stroke-linecap="round"/>', (16 + math.pi) / 100),
        ('<path d="M0 0H10" stroke="#000" stroke-width="2" stroke-dasharray="2"/>', 0.12),
        (f'<path class="a" d="{RING}"/><style>.a{{fill-rule:evenodd}}</style>', 0.64),
        (
            '<defs><rect id="a" width="1" height="1"/></defs><use href="#a"/><use xlink:href="#a" x="3"/>',
            1 / 8,
        ),
        (f'<symbol id="a" viewBox="0 0 10 10">{SQUARE}</symbol><use href="#a" width="5" height="5"/>', 1),
        (
            f'<g transform="translate(9)" clip-path="url(#c)"><circle r="5"/></g>'
            f'<clipPath id="c">{SQUARE}</clipPath>',
            math.pi / 4,
        ),
        (f'<mask id="m"><circle r="5" fill="#fff"/></mask><g mask="url(#m)">{SQUARE}</g>', math.pi / 4),
        (f'{SQUARE}<circle cx="500" r="9"/><g display="none"><text>x</text><circle r="40"/></g><text/>', 1),
        (f'<switch><foreignObject requiredExtensions="x">a</foreignObject><g>{SQUARE}</g></switch>', 1),
        (f'{SQUARE}<circle r="30" opacity="0.1"/><circle r="30" visibility="hidden"/>', 1),
        (
            '<linearGradient id="g"><stop stop-color="red"/></linearGradient><circle r="3" fill="url(#g)"/>',
            math.pi / 4,
        ),
        (f"<style>g g rect{{fill:#fff}}</style><g>{SQUARE}<g>{HOLE.format('')}</g></g>", 0.64),
        ("<style>#h{fill:#fff!important}</style>" + SQUARE + HOLE.format('id="h" style="fill:red"'), 0.64),
        (SQUARE + '<g fill="rgb(255 255 255)">' + HOLE.format('fill="inherit"') + "</g>", 0.64),
        (f'<g transform="translate(5 5)">{SQUARE}</g><g fill="orange">{SQUARE}</g>', 175 / 225),
        (f'{SQUARE}<rect x="30" width="10" height="10" fill="#999"/>', 1 / 8),
        (f'<g fill="#fff">{SQUARE}</g><rect x="30" width="10" height="10" fill="#fe8"/>', 1 / 8),
        (PAGE.format("navy") + '<circle r="30" fill="white"/>', math.pi / 4),
        (PAGE.format("orange") + '<circle r="30"/>', math.pi / 4),
        (PAGE.format("#222") + '<circle r="30" fill="#444"/>', math.pi / 4),
        (PAGE.format("black"), 1),
        ('<path d="M-50-50H50V50H-50Z M0 0H40V40H0Z" fill-rule="evenodd"/>', 0.84),
        (PAGE.format("white") + '<path d="M-50-50H-30V-10H30V-50H50V50H30V10H-30V50H-50Z"/>', 0.52),
        (f'<g transform="translate(3 3)" opacity=".3">{SQUARE}</g>{SQUARE}', 1),
        (f'<g fill="gold">{SQUARE}</g>' + HOLE.format('fill="white"'), 0.64),
        ('<circle r="0.5"/>', math.pi / 4),
        (f'<a href="other.svg">{SQUARE}</a><style>@font-face{{src:url(a.woff)}}</style>', 1),
        (embedded("jpeg", saved(letter(), "JPEG")), 1 / 4),
        (embedded("svg+xml", b'<svg viewBox="0 0 4 4"><circle cx="2" cy="2" r="1"/></svg>'), math.pi / 4),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_what_is_cut(here, tmp_path, body, share):
    assert area(read_logo(write_svg(tmp_path / "a.svg", body))) == pytest.approx(share, rel=0.01)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (f"{SQUARE}<text><tspan>Hi</tspan></text>", "live text"),
        ('<text font-family="Nowhere" font-weight="100" font-style="italic">龍</text>', "live text"),
        (f"{SQUARE}<flowRoot><flowPara>Hi</flowPara></flowRoot>", "live text"),
        (
            f'{SQUARE}<foreignObject><p xmlns="http://www.w3.org/1999/xhtml">Hi</p></foreignObject>',
            "live text",
        ),
        (embedded("svg+xml", b'<svg viewBox="0 0 20 20"><text y="15">A</text></svg>'), "live text"),
        (embedded("png", b"\x89PNG"), "A picture in it is damaged"),
        ('<use href="other.svg#a"/>', "another file, “other.svg#a”"),
        ('<image xlink:href="FOLDER/other.png" width="9" height="9"/>', "another file"),
        ('<image href="#/../other.png" width="9" height="9"/>', "another file"),
        ('<filter id="f"><feImage href="FOLDER/other.png"/></filter><g filter="url(#f)"/>', "another file"),
        (embedded("svg+xml", b'<svg><image href="other.png"/></svg>'), "another file"),
        ('<circle r="1" fill="url(other.svg#a)"/>', "another file"),
        (f'{SQUARE}<style>@import "other.css";</style>', "another file, “other.css”"),
        (f"{SQUARE}<style>rect{{fill:url( 'other.svg#a')}}</style>", "another file"),
        ('<g id="a"><use href="#a"/></g>', "no shape"),
        ('<path d="M0 0H9V9" fill="none"/>', "no shape"),
        (PAGE.format("white"), "no shape"),
        (
            "".join(f'<circle cx="{n % 64 - 32}" cy="{n // 64 - 32}" r=".4"/>' for n in range(4000)),
            "6,000 corners",
        ),
        ("<g>", "not an SVG"),
    ],
    ids=lambda text: text[-30:],
)
def test_what_cannot_be_cut_is_refused(here, tmp_path, monkeypatch, body, cause):
    monkeypatch.chdir(tmp_path)
    write_svg(tmp_path / "other.svg", '<circle id="a" r="1"/>')
    letter().save(tmp_path / "other.png")
    with pytest.raises(DiceError, match=f"The logo a.svg cannot be cut.*{cause}"):
        read_logo(write_svg(tmp_path / "a.svg", body.replace("FOLDER", str(tmp_path))))


@pytest.mark.parametrize(("limit", "value"), [("MAX_LOGO_SECONDS", 1), ("MAX_LOGO_MEMORY", 10**7)])
def test_a_costly_drawing_is_stopped(tmp_path, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    noise = '<filter id="f"><feTurbulence baseFrequency="0.1" numOctaves="9999"/></filter>'
    with pytest.raises(DiceError, match="Drawing it takes over"):
        read_logo(write_svg(tmp_path / "a.svg", f'{noise}<circle r="50" filter="url(#f)"/>'))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("radii", [(1,) * 3, (1,) * 4, (1, 0.382) * 5], ids=len)
def test_corners_stay_sharp(here, tmp_path, radii, seed):
    chance = random.Random(seed)
    angles = chance.uniform(0, 7) * bool(seed) + 2 * np.pi * (np.arange(len(radii)) + 0.5) / len(radii)
    points = np.column_stack([np.cos(angles), np.sin(angles)]) * np.array(radii)[:, None]
    numbers = " ".join(map(str, (chance.uniform(5, 49) * points).ravel()))
    path = write_svg(
        tmp_path / "a.svg", f'<polygon points="{numbers}" fill="{chance.choice(["red", "#000"])}"/>'
    )
    fine = Image.new("L", (1600, 1600), "white")
    ImageDraw.Draw(fine).polygon((800 + 700 * points).ravel().tolist(), "black")
    fine.reduce(8).save(tmp_path / "a.png")
    fine.reduce(4).save(tmp_path / "a.jpg", quality=60)
    (true,) = in_unit_square((points * (1, -1),))
    for file, error in ((path, 0.001), (tmp_path / "a.png", 0.005), (tmp_path / "a.jpg", 0.005)):
        (found,) = outline_from_text(read_logo(file).outline)
        assert len(found) == len(true)
        assert np.linalg.norm(true[:, None] - found, axis=2).min(axis=1).max() < error


def turned_by_exif():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    return saved(letter().rotate(90, expand=True), "JPEG", exif=exif)


BITMAPS = {
    "clear": lambda: saved(letter("black", (0, 0, 0, 0), "RGBA")),
    "white on clear": lambda: saved(letter("white", (255, 255, 255, 0), "RGBA")),
    "palette": lambda: saved(letter(1, 0, "P"), transparency=0),
    "one bit": lambda: saved(letter(mode="1")),
    "sixteen bits": lambda: saved(Image.fromarray(np.asarray(letter(20, 250, "L")) * np.uint16(257))),
    "tiny": lambda: saved(letter(scale=1)),
    "large": lambda: saved(letter(mode="L", scale=450)),
    "small on its page": lambda: saved(letter("white", "black").crop((-2000, -900, 1000, 900))),
    "noisy": lambda: saved(letter("orange", scale=43), "JPEG", quality=50),
    "backdrop": lambda: saved(letter("yellow", "navy", scale=43), "JPEG"),
    "CMYK": lambda: saved(letter().convert("CMYK"), "JPEG"),
    "EXIF": turned_by_exif,
}


@pytest.mark.parametrize("kind", BITMAPS)
def test_bitmaps(here, tmp_path, kind):
    (tmp_path / "a.png").write_bytes(BITMAPS[kind]())
    logo = read_logo(tmp_path / "a.png")
    assert (corners(logo), area(logo)) == ([6], pytest.approx(1 / 4, rel=0.03))
    path = outline_path(outline_from_text(logo.outline))
    assert [path.contains(QPointF(x, y)) for x, y in ((-0.25, 0.4), (0.25, -0.4), (0.25, 0.4))] == [1, 1, 0]


def test_invert_and_threshold(here, tmp_path):
    picture = letter()
    picture.paste("orange", (50, 20, 60, 40))
    picture.save(path := tmp_path / "a.png")
    assert corners(read_logo(path)) == [4, 6]
    assert corners(read_logo(path, threshold=80)) == [6]
    assert area(read_logo(path, invert=True)) == pytest.approx(0.69, rel=0.01)
    with pytest.raises(DiceError, match="from 1 to 99%"):
        read_logo(path, threshold=0.5)
    letter("orange").save(path)
    with pytest.raises(DiceError, match="Nothing is left at a threshold of 90%"):
        read_logo(path, threshold=90)


def test_files_that_are_no_logo(here, tmp_path):
    (tmp_path / "part.txt").write_text(SQUARE)
    for content, cause in (
        (b"\x89PNG\r\n", "is damaged"),
        (saved(letter(scale=50), "JPEG")[:-900], "is damaged"),
        (saved(letter(), "GIF"), "not an SVG, PNG or JPEG"),
        (saved(Image.new("1", (8000, 8000))), "over 50,000,000 pixels"),
        (b'<?xml-stylesheet href="part.txt"?><svg/>', "another file"),
        (b"<html/>", "not an SVG"),
        (b" " * (limits.MAX_SVG_BYTES + 1), "over the limit"),
        (
            f'<!DOCTYPE svg [<!ENTITY a SYSTEM "{tmp_path}/part.txt">]><svg>&a;</svg>'.encode(),
            "cannot be cut",
        ),
    ):
        (tmp_path / "a.svg").write_bytes(content)
        with pytest.raises(DiceError, match=cause):
            read_logo(tmp_path / "a.svg")
    with pytest.raises(DiceError, match="no such file"):
        read_logo(tmp_path / "none.svg")
    with pytest.raises(DiceError, match="“flat” has no area"):
        printable(marked("d6", 1, Logo("flat", "M0 0 5 5 9 9Z")), Printing(engrave=True))


def random_shape(chance):
    def numbers(count):
        return " ".join(str(chance.randint(-15, 15)) for _ in range(count))

    path = f"M{numbers(2)}L{numbers(4)}C{numbers(6)}Q{numbers(4)}A9 6 20 0 1 {numbers(2)}Z"
    return (
        f'<path d="{path}" transform="rotate({numbers(1)}) skewX({numbers(1)}) translate({numbers(2)})" '
        f'fill="{chance.choice(["none", "black"])}" fill-rule="{chance.choice(["nonzero", "evenodd"])}" '
        f'stroke="black" stroke-width="{chance.choice([0.5, 1, 3])}" '
        f'stroke-linejoin="{chance.choice(["round", "bevel"])}"/>'
    )


@pytest.mark.parametrize("seed", range(6))
def test_random_drawings_match_another_renderer_and_engrave(qapp, here, tmp_path, seed):
    chance = random.Random(seed)
    # Two specks at the page's corners fix the outline's place on it.
    corners = '<path d="M-50 -50h1v1h-1zM49 49h1v1h-1z"/>'
    body = "".join(random_shape(chance) for _ in range(3))
    path = write_svg(tmp_path / "a.svg", body + corners)
    ours = outline_path(outline_from_text(read_logo(path).outline))
    theirs = QImage(500, 500, QImage.Format.Format_ARGB32)
    theirs.fill(0)
    with QPainter(theirs) as painter:
        QSvgRenderer(str(path)).render(painter)
    pixels = [(chance.randrange(125, 375), chance.randrange(125, 375)) for _ in range(300)]
    clear = [(x, y, alpha) for x, y in pixels if (alpha := theirs.pixelColor(x, y).alpha()) in (0, 255)]
    assert [ours.contains(QPointF((x - 249.5) / 500, (249.5 - y) / 500)) for x, y, _ in clear] == [
        alpha == 255 for _, _, alpha in clear
    ]
    die = marked(
        chance.choice(["d4", "d6:round=0.1", "d10", "d12", "coin"]), "top", read_logo(write_svg(path, body))
    )
    assert_printable(adjusted(die, Adjustment(0.8, turn=chance.uniform(-180, 180)), "top"))


def test_shapes_that_touch_at_corners_engrave_the_right_way_round(tmp_path):
    logo = read_logo(write_svg(tmp_path / "12 steps-final.svg", '<path d="M0 0h9v9h-9zM9 9h3v3h-3z"/>'))
    assert logo.name == "steps"
    assert_printable(marked("d8", "top", logo))
    # The large square is at the top left.
    assert outline_path(outline_from_text(logo.outline)).contains(QPointF(-0.4, 0.4))
