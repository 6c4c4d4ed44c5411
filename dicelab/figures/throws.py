"""The charts of the physics: a body's odds, a tuning, a design, and the comparison with real throws."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dicelab.core.statistics import share_interval
from dicelab.core.text import counted, percent
from dicelab.figures.charts.chart import MOST_WITH_CAPS, Chart, level_steps, whiskers
from dicelab.figures.charts.layers import (
    SYMBOLS,
    Axis,
    Floats,
    Layer,
    LayerForm,
    Scale,
    Style,
    bar_axis,
    layer,
)
from dicelab.figures.questions import invitation
from dicelab.physics.design.designs import Design, Target
from dicelab.physics.models import MODELS, Study, StudyComparison, gibbs, solid_angles, study_of
from dicelab.physics.rigid import RigidBody
from dicelab.physics.surfaces import SURFACES, surface_in_words
from dicelab.physics.throwing import ThrowSeries
from dicelab.physics.tuning import Tuning, length_name, side_width
from dicelab.shapes.dice import standard_die
from dicelab.store.tables import Table

# The first four of the palette's series stand for surfaces, so nothing else here may take them.
_MODEL_STYLES = {MODELS[1]: (4, "p"), MODELS[2]: (5, "t")}

HOW_IT_LANDS = "How often will this die land on each value?"
HOW_CLOSE = "How close will simulated throws come to these real ones?"

_HALF_TICK, _HEADROOM = 0.46, 1.2


def surface_colour(title: str) -> int:
    """Return a surface's place among the palette's series, which it keeps whichever comes first."""
    return list(SURFACES).index(title) if title in SURFACES else len(SURFACES)


def _surface_symbol(title: str) -> str:
    """Return a surface's symbol. It is never the diamond, which stands for a measurement."""
    return [symbol for symbol in SYMBOLS if symbol != "d"][surface_colour(title)]


def _settled_share(series: ThrowSeries) -> float:
    """Return the share of throws that were not cocked."""
    return 1 - series.cocked / max(series.n, 1)


def _noun(body: RigidBody) -> str:
    return "face" if body.mesh else "value"


def _outcomes(body: RigidBody) -> Sequence[int | str]:
    return body.marks if body.mesh else body.values


def _share_axes(body: RigidBody, highest: float = 0) -> tuple[Axis, Axis]:
    """Return axes that leave room for a guess, and keep their scale when the answer comes, if it fits."""
    top = max(min(1.0, 2 * float(body.fair_shares.max())), 1.08 * highest)
    return bar_axis(_noun(body).capitalize(), body.marks), Axis("Share of throws", 0, top, Scale.SHARE)


def _share_chart(title: str, series: ThrowSeries, bars: str, *others: Layer) -> Chart:
    """Chart each value's share. Each of the `others` has a share for every value too."""
    body, (low, high) = series.body, series.intervals
    x, is_few = np.arange(len(body.values), dtype=float), len(body.values) <= MOST_WITH_CAPS
    whisker = Style(LayerForm.LINE, "text") if is_few else Style(LayerForm.THREADS, "muted")
    thrown = (
        layer(bars, Style(LayerForm.BARS, surface_colour(series.surface.title)), x, series.shares),
        layer("95% interval", whisker, *whiskers(x, low, high)),
    )
    steps = level_steps(x, body.fair_shares * _settled_share(series))
    layers = (*(thrown if series.n else ()), *others, layer("Fair", Style(LayerForm.DASHES, "muted"), *steps))

    def rows() -> Table:
        columns = (part.tolist() for part in (series.shares, low, high, *(one.y for one in others)))
        table: Table = list(zip(_outcomes(body), series.value_counts, *columns, strict=True))
        return [
            (_noun(body), "count", "share", "at least", "at most", *(one.label.lower() for one in others)),
            *table,
            ("cocked", series.cocked),
        ]

    def describe(position: float) -> str:
        if not (series.n and 0 <= (at := round(position)) < len(x)):
            return ""
        beside = "".join(f"; {one.label} {percent(one.y[at])}" for one in others)
        return (
            f"{body.marks[at]}: {percent(series.shares[at])} ({percent(low[at])} to "
            f"{percent(high[at])}){beside}"
        )

    highest = max(float(y.max()) for y in (high if series.n else low, *(one.y for one in others)))
    axes = _share_axes(body, highest)
    return Chart(title, series.caption, *axes, layers, rows, describe, worksheet=lambda: _to_guess(body))


def _to_guess(body: RigidBody) -> Chart:
    """Chart only what a fair die would give, with room to draw a prediction."""
    x, fair = np.arange(len(body.values), dtype=float), body.fair_shares
    axes = _share_axes(body)
    return Chart(
        HOW_IT_LANDS,
        "",
        *axes,
        (layer("Fair", Style(LayerForm.DASHES, "muted"), *level_steps(x, fair)), invitation(*axes)),
        lambda: [(_noun(body), "fair probability"), *zip(_outcomes(body), fair.tolist(), strict=True)],
    )


def odds_of_throws(series: ThrowSeries) -> Chart:
    """Chart the throws. Until there are some, a formula stands in, so that the bars follow a slider."""
    body = series.body
    if body.mesh and body.mesh.small_places:
        # Dozens of chamfers would crowd out the faces, so they count as cocked.
        main = body.main_places
        body = replace(body, places=body.places[:main], mesh=body.mesh._replace(small_places=0))
        cocked = series.cocked + sum(series.counts[main:])
        series = replace(series, body=body, counts=series.counts[:main], cocked=cocked)
    title = f"{body.name}: predicted odds"
    if series.n or len(set(body.kinds)) == 1:
        return _share_chart(title, series, "Simulated")
    shares, pale = gibbs(body), Style(LayerForm.BARS, surface_colour(series.surface.title), is_pale=True)
    estimate = body.by_value(solid_angles(body) if shares is None else shares)
    return _share_chart(title, series, "", layer("Rough estimate", pale, np.arange(len(estimate)), estimate))


def measured_chart(series: ThrowSeries) -> Chart:
    """Chart a measured die. Opposite faces are alike, so they share their counts, as in the prediction."""
    pooled = series
    if any(series.counts):
        weights = series.predicted_die.face_weights
        pooled = replace(series, counts=tuple(round(weights[face]) for face in series.body.faces_read))
    chart = _share_chart(f"{series.body.name}: predicted odds", pooled, "Predicted")
    return replace(chart, caption=series.caption)


def _measured_layers(study: Study, scale: float = 1) -> list[Layer]:
    lengths, throws, ends = np.array(study.points).T
    lengths = lengths * scale
    across, up = (
        np.repeat(lengths, 3),
        np.column_stack([*share_interval(ends, throws), np.full(len(ends), np.nan)]),
    )
    return [
        layer("Measured", Style(LayerForm.POINTS, "text", "d"), lengths, ends / throws),
        layer("Measured", Style(LayerForm.THREADS, "text"), across, up.ravel()),
    ]


def _length_chart(
    title: str, caption: str, name: str, layers: Sequence[Layer], reach: Floats, rows: Table
) -> Chart:
    x = Axis(name.capitalize(), 0.9 * float(reach.min()), 1.04 * float(reach.max()), Scale.DECIMAL)
    return Chart(
        title, caption, x, Axis("Share on the two ends", -0.02, 1.0, Scale.SHARE), tuple(layers), lambda: rows
    )


def tuning_chart(tunings: Sequence[Tuning], millimetres: float = 0) -> Chart | None:
    """Chart the tunings, of which the first counts. Return None until that has thrown anything.

    `millimetres` is what one unit of length comes to. Without it, lengths are in the shape's own units.
    """
    first, scale = tunings[0], millimetres or 1
    if first.before and first.after:
        before = first.before.shares
        return _share_chart(
            f"{first.die.name}: before and after tuning",
            first.after,
            "Tuned" if first.progress == 1 else "So far",
            layer("Before", Style(LayerForm.POINTS, "muted", "o"), np.arange(len(before)), before),
        )
    if not first.points:
        return None
    study, layers = study_of(first.die), []
    lengths = np.array([point.length for point in first.points])
    if isinstance(first.value, float) and first.progress == 1:
        lengths = first.value * np.array([0.45, 1.6])
    for one in tunings:
        x, y = np.array([(p.length, p.share) for p in sorted(one.points)]).reshape(-1, 2).T
        surface = one.surface.title
        style = Style(LayerForm.LINE, surface_colour(surface), _surface_symbol(surface))
        layers.append(layer(surface.capitalize(), style, x * scale, y))
    fair = f"Fair: {percent(first.fair_end_share)}"
    layers += [
        layer(fair, Style(LayerForm.DASHES, "muted"), (0, 10 * scale), [first.fair_end_share] * 2),
        *(_measured_layers(study, scale) if study else ()),
    ]
    points = [(one.surface.title, point) for one in tunings for point in sorted(one.points)]
    points += [("measured", point) for point in (study.points if study else ())]
    name = f"{length_name(first)} in mm" if millimetres else first.parameter
    rows: Table = [
        ("source", name, "throws", "on the ends"),
        *((source, round(p.length * scale, 4), p.throws, p.on_ends) for source, p in points),
    ]
    credit = study.credit if study else "No measurement stands behind this shape."
    caption = credit if millimetres else f"{first.finding} {credit}"
    return _length_chart(
        f"{first.die.name}: how often it lands on an end", caption, name, layers, lengths * scale, rows
    )


def comparison_chart(comparison: StudyComparison, with_models: bool = True) -> Chart:
    """Chart predictions against real throws, or the measurements alone until anything is simulated."""
    study, shares, surface = comparison.study, comparison.shares, comparison.surface.title
    scale = 1 / side_width(standard_die(study.shape))
    lengths = scale * np.array([point.length for point in study.points])
    marks = {MODELS[0]: (surface_colour(surface), _surface_symbol(surface))} | _MODEL_STYLES
    layers = [
        layer(
            f"{name} (off by {100 * comparison.errors[index]:.1f} points)",
            Style(LayerForm.LINE, *marks[name]),
            lengths[: len(shares)],
            shares[:, index],
        )
        for index, name in enumerate(MODELS if with_models else MODELS[:1])
        if len(shares)
    ]
    body = [(*point, *row) for point, row in zip(study.points, shares.tolist(), strict=False)]
    chart = _length_chart(
        f"{study.name}: predictions against real throws",
        f"Simulated on {comparison.surface.in_words}. Errors are root mean squares. {study.credit}",
        "length ÷ width of a side",
        [*layers, *_measured_layers(study, scale)],
        lengths,
        [("length", "throws", "on the ends", *map(str.lower, MODELS)), *body],
    )
    measured = replace(
        chart,
        title=HOW_CLOSE,
        caption=f"{study.name}. {study.credit}",
        layers=tuple(_measured_layers(study, scale)),
        rows=lambda: [("length", "throws", "on the ends"), *study.points],
    )
    return replace(chart, worksheet=lambda: measured)


def _ticks(shares: Floats) -> tuple[Floats, Floats]:
    """Return a level stroke across each bar."""
    x = np.arange(len(shares), dtype=float)[:, None] + (-_HALF_TICK, _HALF_TICK, np.nan)
    return x.ravel(), (shares[:, None] + (0, 0, np.nan)).ravel()


def wanted_chart(target: Target) -> Chart:
    """Chart the wanted odds, while there is no die to hold against them."""
    wanted = np.array(target.chances, dtype=float)
    marks = [label.mark.rstrip(".") for label in target.labels]
    return Chart(
        f"{target.title}: the odds that are wanted",
        "Exact chances",
        bar_axis("Value", marks),
        Axis("Chance", 0, _HEADROOM * float(wanted.max()), Scale.SHARE),
        (layer("Wanted", Style(LayerForm.LINE, "text"), *_ticks(wanted)),),
        lambda: [("value", "wanted"), *zip(target.outcomes, wanted.tolist(), strict=True)],
    )


def design_chart(made: Design) -> Chart:
    x, wanted = np.arange(len(made.wanted), dtype=float), np.array(list(made.wanted.values()))
    surface = made.surface.title
    bars = "This die" if made.is_exact else f"On {surface_in_words(surface)}"
    others = {name: f"On {surface_in_words(name)}" for name in made.elsewhere}
    found = {bars: made.predicted} | {others[name]: shares for name, shares in made.elsewhere.items()}
    columns = {name: np.array(list(shares.values())) for name, shares in found.items()}
    layers = [
        layer(
            bars,
            Style(LayerForm.BARS, "accent" if made.is_exact else surface_colour(surface)),
            x,
            columns[bars],
        ),
        layer("Wanted", Style(LayerForm.LINE, "text"), *_ticks(wanted)),
    ]
    for name, side in zip(made.elsewhere, (-0.2, 0.2, 0), strict=False):
        style = Style(LayerForm.POINTS, surface_colour(name), _surface_symbol(name))
        layers.append(layer(others[name], style, x + side, columns[others[name]]))

    def rows() -> Table:
        cells = zip(made.wanted, wanted.tolist(), *(y.tolist() for y in columns.values()), strict=True)
        names = ["this die"] if made.is_exact else [f"on {name.lower()}" for name in (surface, *others)]
        return [("value", "wanted", *names), *cells]

    def describe(position: float) -> str:
        if not 0 <= (at := round(position)) < len(x):
            return ""
        shares = "".join(f"; {name.lower()} {percent(y[at])}" for name, y in columns.items())
        return f"{made.die.marks[at]}: wanted {percent(wanted[at])}{shares}"

    # The scale stands still while the bars move, unless they would leave it.
    top = max(_HEADROOM * wanted.max(), *(1.04 * y.max() for y in columns.values()))
    return Chart(
        f"{made.die.name}: its odds against those wanted",
        "Exact, by symmetry"
        if made.is_exact
        else f"n = {counted(made.throws, 'simulated throw')} on {made.surface.in_words}",
        bar_axis("Value", made.die.marks),
        Axis("Chance", 0, float(top), Scale.SHARE),
        tuple(layers),
        rows,
        describe,
    )
