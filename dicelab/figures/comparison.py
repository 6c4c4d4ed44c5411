"""The figures that set two dice side by side, and the grid that explains the sum of two.

The first die is solid blue, a second is hollow green, and real rolls are pink. A `value` of None stands
for the mean.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dicelab.core.comparison import Lane, have_equal_fair_odds, lanes_of, outcomes_of
from dicelab.core.rolling import Groups, RollSeries, run_of
from dicelab.core.statistics import chance_band
from dicelab.core.text import abridged, counted, listed, percent, plural_of
from dicelab.fairness.record import ClassOfDice
from dicelab.fairness.run_words import describe_real, lane_amount, shared_unit
from dicelab.figures.charts.chart import (
    FAIR,
    FAIR_RANGE,
    MOST_WITH_POINTS,
    TRUE,
    Chart,
    count_chart,
    level_steps,
    worth_showing,
)
from dicelab.figures.charts.grid import OutcomeGrid, Shading, Side
from dicelab.figures.charts.layers import (
    Axis,
    Floats,
    Layer,
    LayerForm,
    Scale,
    Style,
    bar_axis,
    bar_width,
    layer,
)
from dicelab.figures.charts.plot import round_step
from dicelab.shapes.dice import compared_names
from dicelab.store.tables import Table

COLOURS: tuple[str | int, ...] = ("accent", 2)
BARS = (Style(LayerForm.BARS, COLOURS[0]), Style(LayerForm.BARS, COLOURS[1], is_hollow=True))
_DOTS = tuple(replace(style, form=LayerForm.DOTS) for style in BARS)
_REAL_DOTS = Style(LayerForm.DOTS, 3)
REAL = "Real dice"
_SPREAD, _SPREAD_MEANS = "Mean ± spread", "The spread is the standard deviation"
_LONGEST_NAME = 16

_BAR_WIDTH = 0.42
_MOST_STACKS = 44
# The room under a lane's dots for its mean, and above them for its name, as shares of its tallest stack.
_FOOT, _HEAD = 0.16, 0.3


def odds_caption(series: RollSeries) -> str:
    """Return the seed, and the weights of each die that has any."""
    named = zip(compared_names(series), series.each, strict=True)
    weights = (f"{name}: {one.die.weights_text}" for name, one in named if not one.die.is_fair)
    return " · ".join([f"seed {series.seed}", *weights])


def comparison_caption(series: RollSeries) -> str:
    return f"n = {counted(series.n, shared_unit(series))} each · {odds_caption(series)}"


def as_open_question(chart: Chart, series: RollSeries) -> Chart:
    """Return the chart of a run that is `kept_secret` as a question. Unlike dice hide their fair odds too."""
    first, *_, last = series.each
    answers = () if have_equal_fair_odds(first, last) else (FAIR, FAIR_RANGE)
    return replace(
        chart,
        title=f"How do {' and '.join(compared_names(series))} differ?",
        caption=f"{counted(series.n, shared_unit(series))} each",
        layers=tuple(one for one in chart.layers if one.label not in answers),
    )


def paired_histogram(series: RollSeries, shares: bool = False) -> Chart:
    """Chart two dice's bars side by side. Where they are too many for that, the second die is a line."""
    both, names, n, unit = series.each, compared_names(series), series.n, plural_of(shared_unit(series))
    outcomes, shares = outcomes_of(*both), shares or not n
    counts, true, fair = (
        [outcomes.spread_out(side, getattr(one, amounts)) for side, one in enumerate(both)]
        for amounts in ("counts", "probabilities", "fair_probabilities")
    )
    part = worth_showing(counts[0] + counts[1], *true, *fair)
    x = np.arange(len(outcomes.values), dtype=float)[part]
    per_share, per_count = (1.0, 1 / max(n, 1)) if shares else (float(n), 1.0)
    is_roomy = len(x) <= MOST_WITH_POINTS
    places = [x + side * _BAR_WIDTH / 2 * is_roomy for side in (-1, 1)]
    can_give = [outcomes.spread_out(side, 1)[part] > 0 for side in range(2)]
    layers = []
    for side, (at, count, own) in enumerate(zip(places, counts, can_give, strict=True)):
        bars = layer(names[side], BARS[side], at[own], count[part][own] * per_count)
        layers.append(replace(bars, pitch=_BAR_WIDTH / bar_width(bars)) if is_roomy else bars)
    if not is_roomy:
        line = level_steps(x, np.where(can_give[1], counts[1][part] * per_count, np.nan))
        pale = replace(layers[0], style=replace(BARS[0], is_pale=True))
        layers = [pale, layer(names[1], Style(LayerForm.LINE, COLOURS[1]), *line)]
    dashes = Style(LayerForm.DASHES, "text")
    if have_equal_fair_odds(*both):
        layers.append(layer(FAIR, dashes, *level_steps(x, fair[0][part] * per_share)))
        if n:
            low, high = (edge * per_count for edge in chance_band(n, fair[0][part]))
            edges = np.hstack([level_steps(x, low), [[np.nan]] * 2, level_steps(x, high)])
            layers += [
                layer(FAIR_RANGE, Style(LayerForm.BAND, "faint"), x, high, low),
                layer(FAIR_RANGE, Style(LayerForm.THREADS, "faint"), *edges),
            ]
    else:
        for chances in fair:
            y = np.where(chances[part] > 0, chances[part] * per_share, np.nan)
            layers.append(layer(FAIR, dashes, *level_steps(x, y)))
    for one, at, chances, own in zip(both, places, true, can_give, strict=True):
        if not one.die.is_fair:
            y = np.where(own, chances[part] * per_share, np.nan)
            layers.append(
                layer(TRUE, Style(LayerForm.POINTS, "contrast", "d"), at, y)
                if is_roomy
                else layer(TRUE, Style(LayerForm.LINE, "contrast"), *level_steps(x, y))
            )

    def rows() -> Table:
        columns: dict[str, Sequence[str | float]] = {"outcome": outcomes.marks}
        for name, count, chances in zip(names, counts, true, strict=True):
            columns[f"count with {name}"] = count.astype(np.int64).tolist()
            if not series.is_secret:
                columns[f"true probability with {name}"] = chances.tolist()
        return [tuple(columns), *zip(*columns.values(), strict=True)]

    def describe(position: float) -> str:
        if not x[0] <= (at := round(position)) <= x[-1]:
            return ""
        seen = (
            f"{name}: {count[at]:,.0f} of {n:,}"
            + ("" if series.is_secret else f", chance {percent(chances[at])}")
            for name, count, chances in zip(names, counts, true, strict=True)
        )
        return f"{outcomes.marks[at]}. {'. '.join(seen)}."

    top = (1.08 if n else 1.6) * max(float(np.nanmax(one.y, initial=0)) for one in layers)
    are_sums = any(one.dice > 1 and not one.counts_a_mark for one in both)
    marks = {at: outcomes.marks[int(at)] for at in x.tolist()}
    return Chart(
        f"{names[0]} against {names[1]}: how often each result came up",
        comparison_caption(series),
        Axis("Value or sum" if are_sums else "Value", x[0] - 0.5, x[-1] + 0.5, names=marks),
        Axis(f"Share of {unit}", 0, min(top, 1.08), Scale.SHARE)
        if shares
        else Axis(unit.capitalize(), 0, max(top, 2.2)),
        tuple(layers),
        rows,
        describe,
        worksheet=lambda: as_open_question(
            paired_histogram(series.kept_secret(), shares), series.kept_secret()
        ),
    )


def _stacked(lanes: Sequence[Lane]) -> tuple[list[Floats], list[Floats], float]:
    """Return where each lane's dots stand, how high up their stacks, and the pitch of the stacks."""
    first, reached = lanes[0], np.concatenate([lane.amounts for lane in lanes])
    span, size = float(np.ptp(reached)), first.groups.size
    step: float = math.gcd(*(lane.fair.step for lane in lanes))
    step = step / size if first.followed.value is None else step
    # Each stack takes equally many of the possible amounts, or some would be taller for no reason.
    steps = max(math.ceil(span / step / _MOST_STACKS), 1)
    least = reached.min()
    places, levels = [], []
    for lane in lanes:
        stacks = np.round((lane.amounts - least) / step) // steps
        places.append(least + step * (stacks * steps + (steps - 1) / 2))
        levels.append(
            np.array([np.count_nonzero(stacks[: at + 1] == one) for at, one in enumerate(stacks)], float)
        )
    return places, levels, step * steps


def _plotted(lanes: Sequence[Lane]) -> tuple[str, Scale]:
    marks = listed(list(dict.fromkeys(lane.followed.mark for lane in lanes)), "or")
    if lanes[0].followed.value is None:
        return "Mean", Scale.DECIMAL
    return (
        (f"Share of {marks}", Scale.SHARE)
        if lanes[0].is_share
        else (f"Times that {marks} came up", Scale.COUNT)
    )


def lanes_plot(groups: Groups, value: int | None, picked: int | None = None) -> Chart:
    """Chart a row of dots for each die, one above the other on one axis, each with its mean and spread."""
    lanes, pooled = lanes_of(groups, compared_names(groups.pooled), value), groups.pooled
    (places, levels, pitch), (name, scale) = _stacked(lanes), _plotted(lanes)
    tallest = max(*(float(level.max()) for level in levels), 5) + 0.5
    # A lane is only as high as its own stacks, which leaves the dots larger.
    heights = [max(float(level.max()), 2) + 0.5 + (_FOOT + _HEAD) * tallest for level in levels]
    ends = [lane.mean + side * lane.spread for lane in lanes for side in (-1, 1)]
    reached = np.concatenate([*places, ends])
    left, right = reached.min() - pitch, reached.max() + pitch
    layers, marks, ticks = [], [], dict[float, str]()
    for row, (lane, x, level) in enumerate(zip(lanes, places, levels, strict=True)):
        floor = sum(heights[row + 1 :]) + _FOOT * tallest
        size = counted(groups.size, lane.groups.pooled.unit)
        texts = tuple(
            f"{lane.name}, group {at:,}: {lane_amount(lane, amount)} in {size}"
            for at, amount in enumerate(lane.amounts.tolist(), start=1)
        )
        y = floor + level
        layers.append(Layer(lane.name, _DOTS[row], x, y, texts=texts, pitch=pitch))
        if picked is not None and picked < len(x):
            marks.append(
                Layer("Picked", Style(LayerForm.DOTS, "text"), x[[picked]], y[[picked]], pitch=pitch / 2)
            )
        under, mark = floor - _FOOT * tallest / 2, f" ({lane.followed.mark})" if " or " in name else ""
        note = (
            f"{lane.name}{mark}: mean {lane_amount(lane, lane.mean)}, spread {lane_amount(lane, lane.spread)}"
        )
        corner = np.array([[left + (right - left) / 100], [sum(heights[row:]) - 0.03 * tallest]])
        marks += [
            layer("", Style(LayerForm.THREADS, "faint"), [left, right], [floor] * 2),
            layer(_SPREAD, Style(LayerForm.POINTS, "text", "t1"), [lane.mean], [under]),
            layer(_SPREAD, Style(LayerForm.LINE, "text"), ends[2 * row : 2 * row + 2], [under] * 2),
            Layer("", Style(LayerForm.NOTES, "text"), corner[0], corner[1], texts=(note,)),
        ]
        counted_up = round_step(0.35 * max(level.max(), 3))
        ticks |= {floor: "0", floor + counted_up: f"{counted_up:,.0f}"}

    def rows() -> Table:
        body = [
            (lane.name, str(group), groups.size, amount)
            for lane in lanes
            for group, amount in enumerate(lane.amounts.tolist(), start=1)
        ]
        return [("die", "group", plural_of(shared_unit(pooled)), name.lower()), *body]

    def worksheet() -> Chart:
        chart = lanes_plot(groups.kept_secret(), value)
        return replace(chart, title="Do these dice differ?", caption=f"{groups.amount} · {_SPREAD_MEANS}")

    return Chart(
        f"{' against '.join(lane.name for lane in lanes)}: {groups.amount}",
        f"{_SPREAD_MEANS} · {odds_caption(pooled)}",
        Axis(name, left, right, scale),
        Axis("Groups", 0, sum(heights), names=dict(sorted(ticks.items()))),
        (*layers, *marks),
        rows,
        worksheet=worksheet,
    )


def real_plot(real: ClassOfDice, value: int | None, picked: int | None = None) -> Chart:
    """Chart a named row for each real die or batch, against what a fair die gives in as many rolls."""
    (lane,), number = lanes_of(real.groups, [REAL], value), len(real.names)
    (name, scale), x, y = _plotted([lane]), lane.amounts, np.arange(number - 0.5, 0, -1, dtype=float)
    # Half a step at each end keeps a dot that is just inside the range off its edge.
    low, high = (lane.usual_totals + np.array([-0.5, 0.5]) * lane.fair.step).T / lane.divisors
    outline = np.repeat([*low[::-1], *high], 2), np.repeat([*range(number), *range(number, -1, -1)], 2)[1:-1]
    fair = lane.fair.mean * real.groups.sizes[0] / lane.divisors[0]
    left, right = min(x.min(), low.min()), max(x.max(), high.max())
    pitch = (right - left) / 20
    texts = tuple(describe_real(lane, one, at) for at, one in enumerate(real.names))
    layers = [
        Layer(REAL, _REAL_DOTS, x, y, texts=texts, pitch=pitch),
        layer(FAIR, Style(LayerForm.DASHES, "text"), [fair] * 2, [0, number]),
        layer(FAIR_RANGE, Style(LayerForm.AREA, "faint"), *outline),
    ]
    if picked is not None:
        layers.append(
            Layer("Picked", Style(LayerForm.DOTS, "text"), x[[picked]], y[[picked]], pitch=pitch / 2)
        )
    names = {
        float(at): abridged(one, _LONGEST_NAME) for at, one in zip(y[::-1], real.names[::-1], strict=True)
    }
    columns = (real.groups.sizes, x, *(lane.usual_totals.T / lane.divisors))
    headings = (
        "group",
        plural_of(real.groups.pooled.unit),
        name.lower(),
        "usually at least",
        "usually at most",
    )
    weighing = ", with each group counted by its size" if real.groups.are_uneven else ""
    chart = Chart(
        f"{REAL}: {real.groups.amount}",
        f"Mean {lane_amount(lane, lane.mean)} and spread {lane_amount(lane, lane.spread)}{weighing}"
        f" · {_SPREAD_MEANS}",
        Axis(name, left - pitch, right + pitch, scale),
        Axis("", 0, number, names=names),
        tuple(layers),
        lambda: [headings, *zip(real.names, *(column.tolist() for column in columns), strict=True)],
    )
    return replace(chart, worksheet=lambda: chart)


def real_histogram(real: ClassOfDice, group: int) -> Chart:
    """Chart the counts of one real die or batch, whose true chances nobody knows."""
    run = run_of(real.groups, group)
    chart = count_chart(
        f"{real.names[group]}: how often each value came up",
        f"n = {run.amount}",
        values=run.values,
        marks=run.marks,
        counts=run.counts,
        fair=run.fair_probabilities,
        unit=plural_of(run.unit),
        secret=True,
    )
    bars, *guides = chart.layers
    chart = replace(chart, layers=(replace(bars, style=replace(_REAL_DOTS, form=LayerForm.BARS)), *guides))
    return replace(chart, worksheet=lambda: chart)


def outcomes_grid(pair: RollSeries, name: str, total: int, side: int = 0) -> OutcomeGrid:
    """Return every outcome of the two dice that a run throws, with those that give one sum picked out."""
    die, marks = pair.die, dict(zip(pair.values, pair.marks, strict=True))
    sums, chances = np.add.outer(die.values, die.values), [float(p) for p in die.probabilities]
    noun = "coin" if die.is_coin else "die"
    return OutcomeGrid(
        f"{name}: every outcome",
        "A cell's area is its chance" + ("" if die.is_fair else f" · {die.weights_text}"),
        Side(f"First {noun}", die.marks, chances),
        Side(f"Second {noun}", die.marks, chances),
        lambda row, column: marks[sums[row, column]],
        np.where(sums == total, Shading.SOLID, Shading.PLAIN),
        {Shading.SOLID: f"Gives {marks[total]}"},
        COLOURS[side],
        f"Write in each cell how many of the two show {die.marks[1]}"
        if pair.counts_a_mark
        else OutcomeGrid.task,
    )


def sum_chances(pair: RollSeries, name: str, side: int = 0) -> Chart:
    """Chart the chance of each sum of the two dice that a run throws."""
    chances = pair.probabilities

    def describe(position: float) -> str:
        at = round(position)
        return f"{pair.marks[at]}: {percent(chances[at])}" if 0 <= at < len(chances) else ""

    return Chart(
        f"{name}: the chance of each sum",
        "" if pair.die.is_fair else pair.die.weights_text,
        bar_axis("Sum", pair.marks),
        Axis("Chance", 0, 1.08 * float(chances.max()), Scale.SHARE),
        (layer("", BARS[side], np.arange(len(chances)), chances),),
        lambda: [("sum", "probability"), *zip(pair.marks, chances.tolist(), strict=True)],
        describe,
        labels_bars=True,
    )
