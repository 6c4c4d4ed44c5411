import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

from dicelab import Page, get_die, roll, roll_groups
from dicelab.figures.charts.chart import Chart
from dicelab.figures.charts.layers import Axis, LayerForm, Scale, Style, clipped, layer
from dicelab.figures.export import save_figure
from dicelab.figures.rolls import convergence, dot_plot
from dicelab.figures.unbias import CoinSquare
from tests.figures.samples import SAMPLES

pytestmark = pytest.mark.usefixtures("qapp", "qtlog")

UNIT = Axis("", 0, 1)
COORDINATE = st.integers(-20, 30).map(lambda tenths: tenths / 10 + 0.013)


@given(st.lists(st.tuples(COORDINATE, COORDINATE), min_size=2, max_size=8))
def test_a_clipped_line_is_exactly_its_part_within_the_axes(points):
    start, end = np.array(points[:-1]), np.array(points[1:])
    samples = start + np.linspace(0, 1, 4001)[:, None, None] * (end - start)
    inside = ((samples >= 0) & (samples <= 1)).all(axis=2).mean(axis=0)
    cut = clipped(layer("", Style(LayerForm.LINE, "text"), *np.array(points).T), UNIT, UNIT)
    assert np.nansum(np.hypot(np.diff(cut.x), np.diff(cut.y))) == pytest.approx(
        inside @ np.linalg.norm(end - start, axis=1), abs=0.03
    )
    assert not (np.abs(np.concatenate([cut.x, cut.y]) - 0.5) > 0.5 + 1e-6).any()


@pytest.mark.parametrize("name", ["convergence", "evidence", "tuning"])
def test_a_chart_needs_no_clip_path(tmp_path, name):
    save_figure(SAMPLES[name](), tmp_path / "chart.svg", Page())
    svg = (tmp_path / "chart.svg").read_text(encoding="utf-8")
    assert "clip-path" not in svg


def test_dashes_mean_fair_and_nothing_else():
    charts = [figure for figure in (build() for build in SAMPLES.values()) if isinstance(figure, Chart)]
    dashed = {one.label for chart in charts for one in chart.layers if one.style.form is LayerForm.DASHES}
    assert {label[:4] for label in dashed} == {"Fair"}


@pytest.mark.parametrize("rolls", [0, 1, 5, 1000, 200_000])
@pytest.mark.parametrize("value", [None, 1, 20])
def test_the_long_run_never_leaves_its_plot(rolls, value):
    for seed in range(5):
        series = roll(get_die("d20").with_weights([1] * 19 + [9]), rolls, seed)
        chart = convergence(series, value)
        line = chart.layers[0]
        assert clipped(line, chart.x, chart.y) is line
        scores = series.rolls if value is None else series.rolls == value
        throws = 10**line.x if chart.x.scale is Scale.LOG else line.x
        assert line.y == pytest.approx([scores[: round(n)].mean() for n in throws])
        assert bool(len(line.x)) == bool(rolls)


def test_the_theory_in_the_dot_plot_is_binomial():
    chart = dot_plot(roll_groups(get_die("d6").with_weights("1,1,1,1,1,2"), 30, 60, seed=1), 6)
    lines = {one.label: one for one in chart.layers}
    for name, chance in (("Fair", 1 / 6), ("With its bias", 2 / 7)):
        assert lines[name].y == pytest.approx(30 * binom.pmf(lines[name].x.round(), 60, chance), abs=1e-9)
    dots = lines["A group"]
    assert len(set(zip(dots.x, dots.y, strict=True))) == 30


@given(st.integers(1, 99))
def test_the_two_accepted_rectangles_are_equal_and_all_four_fill_the_square(heads):
    pairs = CoinSquare(get_die("disc").with_weights([100 - heads, heads])).pairs
    areas = {pair.name: pair.area.width() * pair.area.height() for pair in pairs}
    assert areas["HT"] == pytest.approx(areas["TH"]) == heads * (100 - heads) / 10_000
    assert (sum(areas.values()), areas["HH"]) == pytest.approx((1, (heads / 100) ** 2))
