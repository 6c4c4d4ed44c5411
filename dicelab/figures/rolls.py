"""The figures of rolls: as small tiles, as a run's two charts, and as many groups.

A `value` of None stands for the mean.
"""

import math
from collections.abc import Iterable
from dataclasses import replace
from enum import Enum, auto
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from dicelab.core.comparison import Followed, followed_in
from dicelab.core.rolling import OPENING_THROWS, Groups, RollSeries, history_of, run_of, spread_of
from dicelab.core.text import approximate, counted, percent, plural_of
from dicelab.fairness.record import ClassOfDice
from dicelab.fairness.run_words import shared_unit
from dicelab.figures.charts.chart import FAIR, FAIR_RANGE, TRUE, Chart, count_chart
from dicelab.figures.charts.layers import Axis, Floats, Layer, LayerForm, Scale, Style, layer
from dicelab.figures.comparison import (
    COLOURS,
    as_open_question,
    comparison_caption,
    lanes_plot,
    paired_histogram,
)
from dicelab.figures.drawing import CENTRE, SMALL, font, pen, text_width, write
from dicelab.figures.palette import Palette
from dicelab.shapes.dice import compared_names, die_title
from dicelab.store.tables import Table

CHIP_HEIGHT = 20
CHIP_GAP = 3

_DECADES = 4
_MOST_POINTS = 400
_TRUE_RANGE = "Usual range"

_MOST_STACKS = 36
_FAR_TAIL = 0.0005


class Role(Enum):
    PLAIN = auto()
    SPENT = auto()
    RESULT = auto()
    REPEAT = auto()
    AWAITED = auto()
    GAP = auto()


Chip = tuple[str, Role]


def chip_width(values: Iterable[int | str]) -> float:
    return max(CHIP_HEIGHT, text_width(max(map(str, values), key=len), font(SMALL, bold=True)) + 8)


@lru_cache(maxsize=4)
def _looks(palette: Palette) -> dict[Role, tuple[QPen, str, str]]:
    """Return the rim, the fill and the ink for each role. Each has its own outline as well as its colour."""
    return {
        Role.PLAIN: (pen(palette.faint), palette.surface, palette.text),
        Role.SPENT: (pen(palette.line), palette.surface, palette.muted),
        Role.RESULT: (pen(palette.accent), palette.accent, palette.on_accent),
        Role.REPEAT: (pen(palette.muted, 1.6), palette.line, palette.text),
        Role.AWAITED: (pen(palette.faint, dashed=True), palette.surface, palette.muted),
        Role.GAP: (pen(palette.surface), palette.surface, palette.muted),
    }


def paint_chips(
    painter: QPainter, row: QRectF, chips: Iterable[Chip], width: float, palette: Palette
) -> float:
    """Paint as many chips as fit in `row`, from its left, and return where the next would start."""
    looks = _looks(palette)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    box = QRectF(
        round(row.left()) + 0.5, round(row.center().y() - CHIP_HEIGHT / 2) + 0.5, round(width), CHIP_HEIGHT
    )
    for text, role in chips:
        if box.right() > row.right() + 1:
            break
        rim, fill, ink = looks[role]
        if role is not Role.GAP:
            corner = CHIP_HEIGHT / 2 if role is Role.RESULT else 1 if role is Role.REPEAT else 4
            painter.setPen(rim)
            painter.setBrush(QColor(fill))
            painter.drawRoundedRect(box, corner, corner)
        write(painter, box, text, ink, font(SMALL, bold=role in (Role.RESULT, Role.REPEAT)), CENTRE)
        box.translate(box.width() + CHIP_GAP, 0)
    return box.left()


def as_question(chart: Chart, series: RollSeries, amount: str) -> Chart:
    """Return the chart of a run that is `kept_secret`, with a question for its title."""
    return replace(chart, title=f"Is this {'coin' if series.die.is_coin else 'die'} fair?", caption=amount)


def _caption(series: RollSeries) -> str:
    weights = "" if series.die.is_fair else f" · {series.die.weights_text}"
    return f"n = {series.amount} · seed {series.seed}{weights}"


def _histogram_of(
    series: RollSeries, counts: tuple[int, ...], title: str, caption: str, shares: bool
) -> Chart:
    """Return a histogram of any counts of the run's values."""
    return count_chart(
        f"{die_title(series.die)}: {title}",
        caption,
        values=series.values,
        marks=series.marks,
        counts=counts,
        fair=series.fair_probabilities,
        true=None if series.die.is_fair else series.probabilities,
        x_label="Sum" if series.dice > 1 and not series.counts_a_mark else "Value",
        unit=plural_of(series.unit),
        shares=shares,
        secret=series.is_secret,
    )


def histogram(series: RollSeries, shares: bool = False) -> Chart:
    if series.versus:
        return paired_histogram(series, shares)
    title = "how often each value came up" if series.dice == 1 else f"sums of {series.dice} dice"
    return replace(
        _histogram_of(series, series.counts, title, _caption(series), shares),
        worksheet=lambda: as_question(histogram(series.kept_secret(), shares), series, series.amount),
    )


def _averages(followed: Followed) -> tuple[Floats, Floats]:
    """Return numbers of throws, and the average after each. On a linear axis they are evenly spaced."""
    series = followed.series
    if series.n > OPENING_THROWS:
        return series.history_throws.astype(float), history_of(series, followed.value)
    totals = spread_of(series, followed.value).scores[list(series.opening)].cumsum()
    throws = np.linspace(1, series.n, min(series.n, _MOST_POINTS)).round()
    return throws, totals[throws.astype(int) - 1] / throws


def _throws_axis(series: RollSeries) -> Axis:
    """Return an axis that is linear, as pupils expect, until the first throws would be lost in its corner."""
    label = f"{plural_of(shared_unit(series)).capitalize()} so far"
    if series.n <= OPENING_THROWS:
        return Axis(label, 0, 1.03 * max(series.n, 10 if series.n else 100))
    right = 1.03 * math.log10(series.n)
    return Axis(label, max(math.ceil(right) - 1 - _DECADES, 0), right, Scale.LOG)


def convergence(series: RollSeries, value: int | None) -> Chart:
    """Chart each die's average so far, inside the funnel where it should stay. The axes hold whole lines."""
    dice, axis, unit = followed_in(series, value), _throws_axis(series), shared_unit(series)
    marks = " and ".join(dict.fromkeys(one.mark for one in dice))
    name = "Mean" if value is None else f"Share of {marks}"
    labels = compared_names(series) if series.versus else [name]
    if dice[0].mark != dice[-1].mark:
        labels = [f"{label}: {one.mark}" for label, one in zip(labels, dice, strict=True)]
    is_log, ends = axis.scale is Scale.LOG, (axis.low, axis.high)
    along = np.linspace(*ends, 120) if is_log else np.geomspace(1, axis.high, 120)
    lines, guides, held, funnels = [], [], [], set()
    for one, label, colour, symbol in zip(dice, labels, COLOURS, "os", strict=False):
        throws, y = _averages(one)
        x = np.log10(throws) if is_log else throws
        # The wild first throws would only be a spike on a linear axis, and would squash all the rest.
        is_seen = x >= (axis.low if is_log else series.n // 100)
        x, y = x[is_seen], y[is_seen]
        lines += [
            layer(label, Style(LayerForm.LINE, colour, symbol if series.versus else ""), x, y),
            layer(label, Style(LayerForm.POINTS, colour, symbol), x[-1:], y[-1:]),
        ]
        true, fair = spread_of(one.series, one.value), spread_of(one.series, one.value, fair=True)
        if not one.series.die.is_fair:
            guides.append(layer(TRUE, Style(LayerForm.LINE, "contrast"), ends, [true.mean] * 2))
        # Beside another die, a biased one is seen against the funnel of a fair one.
        is_fair = one.series.die.is_fair or series.versus is not None
        low, high = (fair if is_fair else true).funnel(10**along if is_log else along)
        # The funnel's mouth is far wider than the rest, and may be cut off.
        beyond = along > axis.low + (axis.high - axis.low) / 4
        held += [y, low[beyond], high[beyond], np.array([fair.mean, true.mean])]
        if (known := np.round([low, high], 9).tobytes()) not in funnels:
            funnels.add(known)
            funnel = Style(LayerForm.AREA, "faint" if is_fair else "contrast")
            guides.insert(0, layer(FAIR, Style(LayerForm.DASHES, "text"), ends, [fair.mean] * 2))
            guides.append(layer(FAIR_RANGE if is_fair else _TRUE_RANGE, funnel, along, high, low))
    reached = np.concatenate(held)
    margin = 0.06 * float(np.ptp(reached)) or 0.5
    bottom, top = reached.min() - margin, reached.max() + margin
    if value is not None:
        bottom, top = max(bottom, -margin / 2), min(top, 1 + margin / 2)

    def rows() -> Table:
        throws, averages = _averages(dice[0])
        columns = {
            plural_of(unit): throws.astype(np.int64),
            labels[0] if series.versus else name.lower(): averages,
        }
        if series.versus:
            columns[labels[1]] = _averages(dice[1])[1]
        else:
            columns["usually at least"], columns["usually at most"] = spread_of(series, value).funnel(throws)
        return [tuple(columns), *zip(*(column.tolist() for column in columns.values()), strict=True)]

    def describe(position: float) -> str:
        if not len(x):
            return ""
        at = int(np.abs(x - position).argmin())
        amounts = (
            approximate(line.y[at], 4) if value is None else percent(line.y[at]) for line in lines[::2]
        )
        throws = round(10 ** x[at] if is_log else x[at])
        return f"{name} after {counted(throws, unit)}: {' against '.join(amounts)}"

    def worksheet() -> Chart:
        if series.versus:
            return as_open_question(convergence(series.kept_secret(), value), series.kept_secret())
        return as_question(convergence(series.kept_secret(), value), series, series.amount)

    owner = " against ".join(compared_names(series)) if series.versus else die_title(series.die)
    return Chart(
        f"{owner}: the {name[0].lower()}{name[1:]} as the {plural_of(unit)} add up",
        comparison_caption(series) if series.versus else _caption(series),
        axis,
        Axis(
            name if series.versus or value is None else "Share",
            bottom,
            top,
            Scale.DECIMAL if value is None else Scale.SHARE,
        ),
        (*lines, *guides),
        rows,
        describe,
        worksheet=worksheet,
    )


def group_histogram(groups: Groups, group: int) -> Chart:
    if groups.versus:
        return replace(paired_histogram(run_of(groups, group)), title=f"Group {group + 1:,} with each die")
    counts = tuple(groups.counts[group].tolist())
    pooled, amount = groups.pooled, counted(sum(counts), groups.pooled.unit)
    return replace(
        _histogram_of(pooled, counts, f"group {group + 1:,}", groups.caption, shares=False),
        worksheet=lambda: as_question(group_histogram(groups.kept_secret(), group), pooled, amount),
    )


def dot_plot(groups: Groups, value: int | None, picked: int | None = None, expected: int = 0) -> Chart:
    """Chart a dot for each group. While they are still rolling, the axes suit the `expected` number."""
    if groups.versus:
        return lanes_plot(groups, value, picked=picked)
    pooled, size, number = groups.pooled, groups.size, max(len(groups.counts), expected)
    true, fair = spread_of(pooled, value), spread_of(pooled, value, fair=True)
    totals, step, per_total = groups.counts @ fair.scores, fair.step, 1 / size if value is None else 1
    reached = [*totals.tolist(), *true.usual_totals(size, _FAR_TAIL), *fair.usual_totals(size, _FAR_TAIL)]
    width = step * math.ceil((max(reached) - min(reached) + step) / step / _MOST_STACKS)
    starts = np.arange(min(reached), max(reached) + width + 1, width)
    x, pitch = (starts[:-1] + (width - step) / 2) * per_total, width * per_total
    stacks = (totals - starts[0]) // width
    levels = np.array([np.count_nonzero(stacks[:group] == stack) for group, stack in enumerate(stacks)])
    true_heights, fair_heights = (number * np.diff(one.at_most(size, starts - 1)) for one in (true, fair))
    tallest = max(true_heights.max(), fair_heights.max())
    top = max(tallest + 2 * math.sqrt(tallest), levels.max(initial=0) + 2)
    name = "Mean" if value is None else f"Times that {pooled.marks[pooled.values.index(value)]} came up"
    amounts = [approximate(total / size, 4) if value is None else f"{total:,}" for total in totals.tolist()]
    texts = tuple(f"Group {group:,}: {amount}" for group, amount in enumerate(amounts, start=1))
    usual = (np.array(fair.usual_totals(size)) + np.array([-step, step]) / 2) * per_total
    layers = [
        Layer("A group", Style(LayerForm.DOTS, "accent"), x[stacks], levels + 1.0, texts=texts, pitch=pitch)
    ]
    if picked is not None:
        dot = (x[stacks[[picked]]], levels[[picked]] + 1.0)
        layers.append(Layer("Picked", Style(LayerForm.DOTS, "text"), *dot, pitch=pitch))
    layers += [
        layer(FAIR, Style(LayerForm.DASHES, "text"), x, fair_heights),
        layer(FAIR_RANGE, Style(LayerForm.AREA, "faint"), usual, (top, top)),
    ]
    if not pooled.die.is_fair:
        layers.append(layer(TRUE, Style(LayerForm.LINE, "contrast"), x, true_heights))

    def rows() -> Table:
        columns = zip((totals * per_total).tolist(), groups.counts.tolist(), strict=True)
        body = [(group, total, *counts) for group, (total, counts) in enumerate(columns, start=1)]
        return [("group", name.lower(), *(f"count of {mark}" for mark in pooled.marks)), *body]

    return Chart(
        f"{die_title(pooled.die)}: {groups.amount}",
        groups.caption,
        Axis(name, x[0] - pitch / 2, x[-1] + pitch / 2, Scale.DECIMAL if value is None else Scale.COUNT),
        Axis("Groups", 0, top),
        tuple(layers),
        rows,
        worksheet=lambda: as_question(dot_plot(groups.kept_secret(), value), pooled, groups.amount),
    )


def class_plot(rolled: ClassOfDice, value: int | None, picked: str = "") -> Chart:
    """Return the dot plot of real dice, each under its name.

    It has no usual range, since some fair dice of a class fall outside that, against their verdicts.
    """
    groups, names = rolled.groups, rolled.names
    chart = dot_plot(groups, value, names.index(picked) if picked in names else None)
    dots, *others = (one for one in chart.layers if one.label != FAIR_RANGE)
    texts = tuple(f"{name}: {text.partition(': ')[2]}" for name, text in zip(names, dots.texts, strict=True))

    def rows() -> Table:
        return [(name, *row[1:]) for name, row in zip(("die", *names), chart.rows(), strict=True)]

    named = replace(
        chart,
        title=f"{len(names):,} d{groups.pooled.die.sides}, with {counted(groups.size, 'roll')} each",
        caption=rolled.remark,
        x=replace(chart.x, label="Average") if value is None else chart.x,
        y=replace(chart.y, label="Dice"),
        layers=(replace(dots, label="A die", texts=texts), *others),
        rows=rows,
    )
    # It shows only what was rolled, and passes no judgement.
    return replace(named, worksheet=lambda: named)
