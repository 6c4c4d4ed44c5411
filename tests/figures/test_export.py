import xml.etree.ElementTree as ET
from contextlib import closing

import numpy as np
import pypdfium2
import pytest
from PySide6.QtGui import QImage

from dicelab import (
    DiceError,
    Page,
    die_net,
    get_die,
    roll,
    roll_groups,
    save_net,
    simulate_von_neumann,
)
from dicelab.figures.export import save_figure, to_image
from dicelab.figures.rolls import convergence, dot_plot, histogram
from dicelab.figures.unbias import cost_chart, output_histogram
from dicelab.unbias.cost import SPEEDS, yield_table
from tests.figures.reading import svg_picture

pytestmark = pytest.mark.usefixtures("qapp", "qtlog")

LOADED = get_die("d6").with_weights("1,1,1,1,1,2").named("<b>x & =1+1")
PAGE = Page(1400, 900, dpi=200)


def loaded_histogram():
    return histogram(roll(LOADED, 600, seed=42))


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(float)


@pytest.mark.thorough(every=6)
@pytest.mark.parametrize(
    ("paper", "sheet"), [("a4", (210, 297)), ("letter", (215.9, 279.4)), ("a3", (297, 420))]
)
@pytest.mark.parametrize("ending", ["svg", "pdf"])
def test_a_net_prints_at_true_scale(tmp_path, ending, paper, sheet):
    net, path = die_net(get_die("d20").made(size=50), paper), tmp_path / f"net.{ending}"
    save_net(net, path)
    if ending == "svg":
        image = pixels(svg_picture(path, dpi=254))
    else:
        with closing(pypdfium2.PdfDocument(path)) as document:
            image = np.array(document[0].render(scale=254 / 72).to_numpy())[..., :3]
    assert image.shape[1::-1] == pytest.approx(10 * np.array(sheet), abs=3)
    rows, columns = np.nonzero(image[225:-190].min(axis=2) < 160)
    assert np.array([np.ptp(columns), np.ptp(rows)]) / 10 == pytest.approx(
        np.ptp(net.cuts, axis=(0, 1)) + 0.1, abs=0.2
    )


def test_the_bars_in_the_picture_are_as_tall_as_the_counts():
    series = roll(get_die("d4").with_weights("1,2,3,4"), 4000, seed=3)
    image = pixels(to_image(histogram(series), PAGE))[220:]
    heights = (image[..., 2] - image[..., 0] > 70).sum(axis=0)
    edges = np.flatnonzero(np.diff(heights > 0)).reshape(-1, 2)
    measured = np.array([np.median(heights[left:right]) for left, right in edges])
    assert measured / measured.sum() == pytest.approx(np.array(series.counts) / 4000, abs=0.005)


@pytest.mark.parametrize("page", [Page(), Page(640, 480, 72), Page(100, 100, 2400), Page(300, 3000, 96)])
def test_a_png_has_the_size_and_resolution_asked_for(tmp_path, page):
    save_figure(loaded_histogram(), tmp_path / "chart.png", page)
    image = QImage(str(tmp_path / "chart.png"))
    assert (image.width(), image.height()) == (page.width, page.height)
    assert round(image.dotsPerMeterX() * 0.0254) == page.dpi
    assert image.pixelColor(0, 0).name() == "#ffffff"


def test_the_export_says_what_it_shows_and_a_name_stays_text(tmp_path):
    for ending in ("svg", "pdf"):
        save_figure(loaded_histogram(), tmp_path / f"chart.{ending}", PAGE)
    assert ET.parse(tmp_path / "chart.svg").find("{*}title").text.startswith("<b>x & =1+1")
    with closing(pypdfium2.PdfDocument(tmp_path / "chart.pdf")) as document:
        words = " ".join(document[0].get_textpage().get_text_bounded().split())
    for expected in (
        "<b>x & =1+1",
        "n = 600 rolls",
        "seed 42",
        "Value",
        "Rolls",
        "Observed",
        "Usual range if fair",
    ):
        assert expected in words


@pytest.mark.thorough(every=4)
@pytest.mark.parametrize("rolls", [0, 1, 5000])
@pytest.mark.parametrize("weights", [[1, 0], [10**12, 1e-12], [1] * 240, [1e-12] * 119 + [10**12]], ids=len)
def test_extreme_dice_have_finite_charts(weights, rolls):
    die = get_die(f"d{len(weights)}").with_weights(weights)
    series, trials = roll(die, rolls, seed=1), simulate_von_neumann(die, rolls, seed=1)
    for chart in (
        histogram(series),
        convergence(series, 1),
        convergence(series, None),
        dot_plot(roll_groups(die, 3, rolls or 2, seed=1), 1),
        dot_plot(roll_groups(die, 3, rolls or 2, seed=1), None),
        output_histogram(trials, 0),
        cost_chart(yield_table(die)[:-1], yield_table(die)[-1], SPEEDS[-1]),
    ):
        assert -np.inf < chart.y.low < chart.y.high < np.inf
        assert pixels(to_image(chart, Page(480, 320, 96))).std() > 5
        assert len(set(map(len, chart.table()))) == 1


@pytest.mark.parametrize("fields", [{"width": 0}, {"height": 10**6}, {"dpi": 1}])
def test_absurd_pages_are_refused(fields):
    with pytest.raises(DiceError, match="must be from"):
        Page(**fields)
