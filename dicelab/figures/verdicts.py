"""The charts behind a verdict, and the page that reports it."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter

from dicelab.core.die import size_name
from dicelab.core.resources import VERSION
from dicelab.core.text import counted, percent, signed_percent
from dicelab.fairness.answer import Answer
from dicelab.fairness.evidence import THRESHOLD
from dicelab.fairness.play import EFFECT_HEADINGS, table_effects
from dicelab.fairness.record import Progress, Record
from dicelab.fairness.verdict import Judgement, Verdict
from dicelab.figures.charts.chart import FAIR, MOST_WITH_CAPS, Chart, count_chart, level_steps, whiskers
from dicelab.figures.charts.layers import Axis, LayerForm, Scale, Style, bar_axis, layer
from dicelab.figures.drawing import BODY, LEFT, RIGHT, SMALL, font, pen, write, write_wrapped
from dicelab.figures.flat_die import axis_note, bias_picture
from dicelab.figures.page import Page
from dicelab.figures.palette import Palette
from dicelab.figures.questions import IS_IT_FAIR
from dicelab.store.tables import Table

REPORT_PAGE = Page(2100, 2970, dpi=254, margin=44)
_LINE, _GAP = 20, 14
_MOST_COUNTS_LISTED = 24
_METHOD = (
    "The verdict and each interval are wrong at most 5% of the time, however often one looks at the rolls, "
    "provided that the throws are independent."
)


def _face_rows(judged: Judgement) -> Table:
    shares = np.array(judged.counts) / max(judged.n, 1)
    columns = (shares.tolist(), *judged.intervals.tolist(), judged.shares.tolist())
    headings = ("value", "count", "share", "lowest probability", "highest probability", "fair probability")
    rows = zip(judged.values, judged.counts, *columns, judged.likely_shares.tolist(), strict=True)
    return [(*headings, "likely share"), *rows]


def face_chart(judged: Judgement, name: str) -> Chart:
    x, fair, (low, high) = np.arange(len(judged.values), dtype=float), judged.shares, judged.intervals
    seen = np.array(judged.counts) / max(judged.n, 1)
    highest = high.max() if judged.n else 2 * fair.max()
    top = min(1.04, 1.06 * max(highest, fair.max() * (1 + judged.tolerance)))
    is_telling = len(x) <= MOST_WITH_CAPS and judged.bound < 2
    whisker = Style(LayerForm.LINE, "text") if is_telling else Style(LayerForm.THREADS, "text")
    expected = "Predicted" if judged.is_of_prediction else FAIR
    level = Style(LayerForm.THREADS if judged.is_of_prediction else LayerForm.DASHES, "muted")
    layers = [
        layer("Rolled", Style(LayerForm.BARS, "accent", is_pale=True), x, seen),
        layer("95% interval", whisker, *whiskers(x, low, high if judged.n else low)),
        layer(expected, level, *level_steps(x, fair)),
    ]
    # Until the die is shown to be within the tolerance, chance alone takes bars outside it.
    if judged.verdict is Verdict.FAIR:
        edges = fair * (1 + judged.tolerance), fair * (1 - judged.tolerance)
        layers.append(layer(f"Within {percent(judged.tolerance)}", Style(LayerForm.BAND, "faint"), x, *edges))
    if culprits := judged.culprit_positions:
        layers.append(
            layer("Shown to be off", Style(LayerForm.POINTS, "contrast", "d"), x[culprits], seen[culprits])
        )

    def describe(position: float) -> str:
        face = round(position)
        if not 0 <= face < len(x):
            return ""
        least, most = map(signed_percent, judged.excess_intervals[:, face])
        count, excess = judged.counts[face], signed_percent(judged.excess[face])
        return (
            f"Value {judged.marks[face]}: {count:,}, which is {excess} against its share ({least} to {most})"
        )

    return Chart(
        f"{name}: each value's share of the rolls",
        judged.finding if judged.is_of_prediction else Answer(judged).text,
        bar_axis("Value", judged.marks),
        Axis("Share of rolls", 0, top, Scale.SHARE),
        tuple(layers),
        lambda: _face_rows(judged),
        describe,
        worksheet=None if judged.is_of_prediction else lambda: _counts_alone(judged),
    )


def _counts_chart(judged: Judgement, title: str, caption: str, shares: bool) -> Chart:
    return count_chart(
        title,
        caption,
        values=judged.values,
        counts=judged.counts,
        marks=judged.marks,
        fair=judged.shares,
        shares=shares,
        secret=True,
        has_range=False,
    )


def rolled_chart(judged: Judgement, name: str) -> Chart:
    """Chart how often each value came up, beside a fair die. Only values shown to be off are marked."""
    chart = _counts_chart(judged, f"{name}: how often each value came up", Answer(judged).text, shares=False)
    layers = chart.layers
    if culprits := judged.culprit_positions:
        counts = np.array(judged.counts)[culprits]
        layers += (layer("Shown to be off", Style(LayerForm.POINTS, "contrast", "d"), culprits, counts),)
    return replace(chart, layers=layers, worksheet=lambda: _counts_alone(judged))


def _counts_alone(judged: Judgement) -> Chart:
    """Chart what was rolled beside a fair die, with nothing that passes judgement."""
    return _counts_chart(judged, IS_IT_FAIR, counted(judged.n, "roll"), shares=True)


def evidence_chart(judged: Judgement, progress: Progress, name: str) -> Chart:
    rolls, height = progress.rolls, progress.log_evidence / math.log(10)
    right, enough = max(1.03 * rolls[-1], 10), (THRESHOLD + math.log(judged.among)) / math.log(10)
    level = "Enough, for independent throws" if judged.objection else "Enough to call it biased"
    bottom, top = min(height.min(), -1) - 0.2, max(1.08 * height.max(), enough + 0.9)

    def rows() -> Table:
        return [
            ("rolls", "log10 of the e-value", "most that a value can be off"),
            *zip(rolls.astype(int).tolist(), height.tolist(), progress.bound.tolist(), strict=True),
        ]

    layers = (
        layer("Evidence", Style(LayerForm.LINE, "accent"), rolls, height),
        layer("Evidence", Style(LayerForm.POINTS, "accent", "o"), rolls[-1:], height[-1:]),
        layer(level, Style(LayerForm.DOTTED, "contrast"), (0, right), (enough, enough)),
    )
    return Chart(
        f"{name}: the evidence of bias",
        Answer(judged).text,
        Axis("Rolls so far", 0, right),
        Axis("Times likelier if biased", bottom, top, Scale.LOG),
        layers,
        rows,
    )


@dataclass(frozen=True, eq=False)
class VerdictReport:
    record: Record
    tolerance: float
    among: int = 1

    @cached_property
    def _judged(self) -> Judgement:
        return self.record.judged(self.tolerance, among=self.among)

    @property
    def title(self) -> str:
        return self.record.die.name

    @property
    def caption(self) -> str:
        today = time.strftime("%Y-%m-%d")
        return f"A test of a {size_name(self.record.die.values)}, by dicelab {VERSION} on {today}"

    def table(self) -> Table:
        return _face_rows(self._judged)

    def paint(self, painter: QPainter, box: QRectF, palette: Palette) -> None:
        record, judged, rest = self.record, self._judged, QRectF(box)

        def take(height: float) -> QRectF:
            taken = QRectF(rest.left(), rest.top(), rest.width(), math.ceil(height))
            rest.setTop(taken.bottom())
            return taken

        def paragraph(text: str, colour: str = palette.text, pixels: int = BODY, bold: bool = False) -> None:
            take(write_wrapped(painter, rest, text, colour, font(pixels, bold)))

        def heading(text: str) -> None:
            take(_GAP)
            paragraph(text, bold=True)

        order, answer = record.order(), Answer(judged)
        paragraph(answer.text, palette.accent, 17, bold=True)
        paragraph(" ".join(dict.fromkeys([answer.limit, answer.value_by_value])).strip())
        heading("Each value's share")
        face_chart(judged, self.title).paint(painter, take(254), palette)
        if len(judged.values) <= _MOST_COUNTS_LISTED:
            counts = ", ".join(
                f"{value}:\N{NO-BREAK SPACE}{count:,}"
                for value, count in zip(judged.marks, judged.counts, strict=True)
            )
            paragraph(f"Counts. {counts}.", palette.muted, SMALL)
        heading("The rolls on the die, and the evidence as it grew")
        pair = take(250)
        painted = bias_picture(record, judged)
        painted.paint(painter, pair.adjusted(0, 0, -pair.width() / 2 - _GAP, 0), palette)
        evidence_chart(judged, record.progress(), self.title).paint(
            painter, pair.adjusted(pair.width() / 2, 0, 0, 0), palette
        )
        paragraph(painted.legend, palette.muted, SMALL)
        paragraph(axis_note(record, judged))
        if effects := table_effects(judged):
            heading("At the table")
            for index, cells in enumerate([EFFECT_HEADINGS, *(effect.texts() for effect in effects)]):
                _paint_row(painter, take(_LINE), cells, palette.text if index else palette.muted, palette)
        heading("For one planned look only")
        paragraph(f"{judged.classical_text}. {order.finding}")
        take(_GAP)
        paragraph(_METHOD, palette.muted, SMALL)


def _paint_row(painter: QPainter, line: QRectF, cells: Sequence[str], colour: str, palette: Palette) -> None:
    width = line.width() / len(cells)
    for index, cell in enumerate(cells):
        write(
            painter,
            QRectF(line.left() + index * width, line.top(), width, line.height()),
            cell,
            colour,
            font(),
            RIGHT if index else LEFT,
        )
    painter.setPen(pen(palette.grid))
    painter.drawLine(QLineF(line.bottomLeft(), line.bottomRight()))
