"""In black and white, every figure survives a photocopier that is set light or dark."""

import re
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from dicelab import DiceError, Page, roll
from dicelab.figures.charts.chart import Chart
from dicelab.figures.charts.layers import Axis, LayerForm, Style, layer
from dicelab.figures.charts.plot import paint_legend
from dicelab.figures.drawing import BODY, CENTRE, font, with_alpha, write
from dicelab.figures.rolls import histogram
from tests.figures.samples import LOADED, SAMPLES
from tests.figures.test_every_figure import REACH, SHEETS, of_neighbours, rendered

pytestmark = pytest.mark.usefixtures("qapp", "qtlog")

DPI = 150
PAGE = Page(900, 600, DPI, mono=True)
BARE = replace(PAGE, title="", caption=False)
# A photocopier prints what is darker than this share of white, and nothing else.
LIGHT_COPY, DARK_COPY = 0.5, 0.75
ENDINGS = ("png", "svg", "pdf")
each_copy = pytest.mark.parametrize("setting", [LIGHT_COPY, DARK_COPY])
each_ending = pytest.mark.parametrize("ending", ENDINGS)


def copied(image, setting):
    return image.mean(axis=0) < 255 * setting


def lost(ink, other):
    """The share of the ink that has none near it in `other`."""
    near = of_neighbours(np.maximum, other[None])[0]
    return (ink[REACH:-REACH, REACH:-REACH] & ~near).sum() / ink.sum()


def longest_run(line):
    return max(map(len, "".join("#" if is_inked else " " for is_inked in line).split()), default=0)


def runs_in(line):
    return np.count_nonzero(np.diff(line.astype(int)) == 1)


@pytest.mark.thorough(every=8)
@pytest.mark.parametrize("name", SAMPLES)
def test_no_ink_is_lost_at_any_setting_or_in_any_program(tmp_path, name):
    figure = SAMPLES[name]()
    sheet = SHEETS.get(name) or getattr(figure, "page", PAGE)
    width, height = (round(side * DPI / sheet.dpi) for side in (sheet.width, sheet.height))
    page = replace(sheet, width=width, height=height, dpi=DPI, mono=True)
    images = [rendered(figure, tmp_path / f"figure.{ending}", page) for ending in ENDINGS]
    faintest = copied(images[0], 0.95)
    for image in images:
        assert np.ptp(image, axis=0).max() == 0, "It has colour."
        assert lost(faintest, copied(image, LIGHT_COPY)) < 0.002
        assert lost(copied(image, DARK_COPY), faintest) < 0.002
    assert not re.search(r"\b(blue|orange|grey) (is|means|marks|tabs)|the blue", figure.caption, re.I)


def test_that_check_would_fail_a_chart_in_colour(tmp_path):
    image = rendered(SAMPLES["histogram"](), tmp_path / "colour.png", replace(PAGE, mono=False))
    assert lost(copied(image, 0.95), copied(image, LIGHT_COPY)) > 0.1


class Painted:
    title = caption = ""

    def __init__(self, paint):
        self.paint = paint


def swatch(style):
    return Painted(lambda painter, box, palette: paint_legend(painter, box, [("", style)], palette))


def check_all_differ(pictures, least):
    for (one, first), (other, second) in combinations(pictures.items(), 2):
        assert np.count_nonzero(first ^ second) >= least, f"{one} looks like {other}"


@pytest.mark.thorough(every=8)
@pytest.mark.parametrize("name", SAMPLES)
def test_each_series_shows_and_has_a_key_of_its_own(tmp_path, name):
    chart, path = SAMPLES[name](), tmp_path / "chart.png"
    entries = chart.legend if isinstance(chart, Chart) else []
    keys = {label: copied(rendered(swatch(style), path, BARE), LIGHT_COPY) for label, style in entries}
    assert all(key.sum() >= 30 for key in keys.values())
    check_all_differ(keys, least=25)

    def without(label):
        layers = tuple(replace(one, label="") for one in chart.layers if one.label != label)
        return copied(rendered(replace(chart, layers=layers), path, BARE), LIGHT_COPY)

    whole = without(None) if entries else None
    for label, _ in entries:
        assert np.count_nonzero(whole ^ without(label)) >= 30, f"{label} cannot be seen"


@each_ending
@each_copy
@pytest.mark.parametrize("form", [LayerForm.BARS, LayerForm.LINE])
def test_six_series_differ_by_more_than_colour(tmp_path, ending, setting, form):
    styles = [Style(form, colour) for colour in range(6)]
    styles += [Style(other, "faint") for other in (LayerForm.BAND, LayerForm.DASHES, LayerForm.DOTTED)]
    path = tmp_path / f"key.{ending}"
    check_all_differ({style: copied(rendered(swatch(style), path, BARE), setting) for style in styles}, 12)


@each_ending
@each_copy
def test_the_axes_the_band_and_the_fair_line_survive(tmp_path, ending, setting):
    chart = Chart(
        "",
        "",
        Axis("", -0.5, 1.5),
        Axis("", 0, 10),
        (
            layer("", Style(LayerForm.BARS, "accent"), [0], [9]),
            layer("", Style(LayerForm.DASHES, "text"), [-0.5, 1.5], [5, 5]),
            layer("", Style(LayerForm.BAND, "faint"), [0, 1], [7, 7], [3, 3]),
        ),
        list,
    )
    ink = copied(rendered(chart, tmp_path / f"chart.{ending}", BARE), setting)
    left = next(x for x in range(ink.shape[1]) if longest_run(ink[:, x]) > 400)
    floor = next(y for y in reversed(range(len(ink))) if longest_run(ink[y]) > 700)
    top, right = np.flatnonzero(ink[:, left])[0], np.flatnonzero(ink[floor])[-1]

    def row(value):
        return round(floor + (top - floor) * value / 10)

    def columns(start, end):
        return slice(*(round(left + (right - left) * (x + 0.5) / 2) for x in (start, end)))

    bar, beside = columns(-0.2, 0.2), columns(0.6, 1.4)
    hatching, band, paper = (ink[row(high) : row(low), x].mean() for low, high, x in (
        (1, 2, bar), (5.5, 6.5, beside), (8, 9, beside)
    ))  # fmt: skip
    assert paper == 0 < 0.02 < band < 0.8 * hatching < 0.35
    # Within the bar, the fair line is dashes with clear paper on both sides.
    near = ink[row(5) - 6 : row(5) + 7, bar]
    fullest = near.mean(axis=1).argmax()
    assert 0.5 < near[fullest].mean() < 0.7
    assert runs_in(near[fullest]) >= 5
    assert not near[:fullest].any(axis=1).all()
    assert not near[fullest:].any(axis=1).all()


@each_ending
@pytest.mark.parametrize("ground", ["solid", "hatched", "blank"])
def test_text_shows_on_any_fill(tmp_path, ending, ground):
    def paint(painter, box, palette, text):
        cell = QRectF(box.left(), box.top(), 120, 60)
        fills = {"solid": palette.accent, "hatched": with_alpha(palette.contrast, 0.9), "blank": palette.grid}
        painter.fillRect(cell, QColor(fills[ground]))
        write(painter, cell, text, palette.on_accent, font(BODY, bold=True), CENTRE)

    def picture(text):
        figure = Painted(lambda *given: paint(*given, text))
        return copied(rendered(figure, tmp_path / f"cell.{ending}", BARE), LIGHT_COPY)

    check_all_differ({text: picture(text) for text in ("", "888", "000")}, least=40)


def test_hatching_is_real_lines(tmp_path):
    rendered(histogram(roll(LOADED, 60, seed=1)), tmp_path / "chart.svg", PAGE)
    svg = (tmp_path / "chart.svg").read_text(encoding="utf-8")
    assert set(re.findall(r"#[0-9a-f]{6}", svg)) == {"#000000", "#ffffff"}
    assert not re.search(r"<(pattern|image|mask)|opacity=\"0\.", svg)


def test_a_page_cannot_be_dark_too():
    with pytest.raises(DiceError, match="either dark or black and white"):
        Page(dark=True, mono=True)
