"""The charts of von Neumann's method: what goes in, what comes out, and what it costs."""

import math
from collections.abc import Sequence

import numpy as np

from dicelab.core.text import LIFETIME, exact, log10, percent
from dicelab.figures.chart import Chart
from dicelab.figures.histogram import count_chart
from dicelab.figures.layers import Axis, Form, Scale, Style, layer
from dicelab.store.tables import Table
from dicelab.unbias.cost import Cost, Speed
from dicelab.unbias.von_neumann import TrialSeries

# Below this an axis in percent would be all zeros and exponents.
_SMALLEST_RATE_AXIS = 1e-4


def input_histogram(series: TrialSeries) -> Chart:
    die = series.die
    return count_chart(
        f"{die.title}: the rolls that go into von Neumann's method",
        series.caption,
        values=die.values,
        counts=series.input_counts,
        fair=np.full(die.sides, 1 / die.sides),
        true=np.array(die.probabilities, dtype=float),
        shares=True,
        brief=True,
        colour="muted",
    )


def output_histogram(series: TrialSeries, top: float) -> Chart:
    """`top` is the height of the input's axis, so that the two can be compared by eye."""
    die = series.die
    return count_chart(
        f"{die.title}: the fair results of von Neumann's method",
        series.caption,
        values=die.values,
        counts=series.counts,
        fair=np.full(die.sides, 1 / die.sides),
        unit="results",
        shares=True,
        brief=True,
        least_top=top,
    )


def acceptance_chart(series: TrialSeries) -> Chart:
    x, rate = np.log10(series.history_trials), series.history_rate
    exact_rate = float(series.cost.accept)
    right = max(float(x.max(initial=0)) * 1.02, 1)
    top = min(
        1.04, max(2.5 * exact_rate, 1.2 * float(rate[-len(rate) // 3 :].max(initial=0)), _SMALLEST_RATE_AXIS)
    )

    def rows() -> Table:
        body = [
            (n, r, exact_rate) for n, r in zip(series.history_trials.tolist(), rate.tolist(), strict=True)
        ]
        return [("trials", "share accepted", "exact share"), *body]

    return Chart(
        f"{series.die.title}: the share of trials accepted",
        series.caption,
        Axis("Trials so far", 0, right, Scale.LOG),
        Axis("Accepted", -0.02 * top, top, Scale.SHARE),
        (
            layer("Observed", Style(Form.LINE, "accent"), x, rate),
            layer(
                f"n!·∏p = {percent(series.cost.accept)}",
                Style(Form.DASHES, "text"),
                (0, right),
                [exact_rate] * 2,
            ),
        ),
        rows,
    )


def cost_rows(costs: Sequence[Cost], speed: Speed) -> Table:
    heading = ("die", "sides", "share discarded", "rolls per result", f"wait at {speed.name}")
    return [
        heading,
        *(
            (
                c.name,
                c.sides,
                exact(c.discard),
                exact(c.rolls_per_result) if c.rolls_per_result else "never",
                c.wait_text(speed),
            )
            for c in costs
        ),
    ]


def cost_chart(fair: Sequence[Cost], current: Cost, speed: Speed) -> Chart:
    def points(costs: Sequence[Cost]) -> tuple[list[float], list[float]]:
        finite = [(math.log10(c.sides), log10(c.rolls_per_result)) for c in costs if c.rolls_per_result]
        return [x for x, _ in finite], [y for _, y in finite]

    left, right = math.log10(1.8), math.log10(1.15 * max(c.sides for c in (*fair, current)))
    ends = np.array([left, right])
    in_a_lifetime = log10(LIFETIME * speed.per_second) + ends * speed.in_trials
    layers = (
        layer(f"100 years at {speed.name}", Style(Form.DASHES, "muted"), ends, in_a_lifetime),
        layer("", Style(Form.LINE, "accent"), *points(fair)),
        layer("Fair dice", Style(Form.POINTS, "accent", "o"), *points(fair)),
        layer(
            current.name if current.accept else "", Style(Form.POINTS, "contrast", "d"), *points([current])
        ),
    )
    top = 1.06 * max(float(shown.y.max(initial=0)) for shown in layers)
    return Chart(
        "The cost of von Neumann's method",
        "Rolls per fair result: n / (n!·∏p) for a die with n sides",
        Axis("Sides", left, right, names={math.log10(c.sides): str(c.sides) for c in fair}),
        Axis("Rolls per result", -0.03 * top, top, Scale.LOG),
        layers,
        lambda: cost_rows([*fair, current], speed),
    )
