"""A die's weights, or its real rolls, painted on all its faces at once."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF

from dicelab.core.die import Die, Source
from dicelab.core.text import short_percent
from dicelab.fairness.play import flattened_axis
from dicelab.fairness.record import Record
from dicelab.fairness.verdict import Judgement
from dicelab.figures.die.model import KEY_HEIGHT, NEUTRAL, WeightColours, polygon
from dicelab.figures.die.picture import DiePicture
from dicelab.figures.drawing import CENTRE, font, pen, text_width, write
from dicelab.figures.palette import LIGHT, Palette
from dicelab.shapes.bias import opposite_pairs
from dicelab.shapes.body import reading_of
from dicelab.shapes.dice import die_title, shape_of
from dicelab.shapes.geometry import Points
from dicelab.shapes.printing.net import FlatLayout, in_rows, unfolded
from dicelab.store.tables import Table

_MARGIN = 4
# Sizes of type, in pixels.
_LEGIBLE, _LARGEST = 9, 30
# Against the size of a mark's type: the height of a digit with some air, and the type of the chance beneath.
_MARK_HEIGHT, _NOTE = 0.85, 0.62
_MEASURING_SIZE = 100

# So that a lean of a few in a hundred stays pale.
_LEAST_SCALE = 0.25


@dataclass(frozen=True, eq=False)
class _Plan:
    """A layout, its pixels to a unit, and the size of each face's type."""

    layout: FlatLayout
    scale: float
    sizes: Points
    has_notes: bool


@dataclass(frozen=True, eq=False)
class FlatDie:
    """The die unfolded, or its faces in rows where the marks would then be too small to read.

    `outlined` holds the values that are shown to be off. Without `colours`, every face is plain.
    """

    die: Die
    show_weights: bool = True
    colours: WeightColours | None = None
    outlined: frozenset[int] = frozenset()

    @property
    def title(self) -> str:
        return die_title(self.die)

    @property
    def legend(self) -> str:
        parts = ["A thick border marks a value that is shown to be off."] if self.outlined else []
        if any(spot.beside for spot in reading_of(shape_of(self.die).sharp.body).spots):
            parts.append("A number that is read at an edge or corner is shown on the face underneath.")
        return " ".join(parts)

    @property
    def caption(self) -> str:
        return ". ".join(filter(None, [DiePicture(self.die).caption, self.legend]))

    def table(self) -> Table:
        return DiePicture(self.die).table()

    @cached_property
    def _texts(self) -> list[tuple[str, str]]:
        """Return each face's mark and chance."""
        die = self.die
        texts = zip(die.marks, map(short_percent, die.probabilities), strict=True)
        of_value = dict(zip(die.values, texts, strict=True))
        return [of_value[label.value] for label in die.labels]

    def _plan_on(self, layout: FlatLayout, box: QRectF) -> _Plan:
        scale = float(min(box.width() / layout.size[0], box.height() / layout.size[1]))
        typeface = font(_MEASURING_SIZE, bold=True)
        widths = [[text_width(text, typeface) / _MEASURING_SIZE for text in pair] for pair in self._texts]

        def sizes(note: float) -> Points:
            rooms = [
                layout.room(face, max(mark, note * chance) + 0.15, _MARK_HEIGHT + note)
                for face, (mark, chance) in enumerate(widths)
            ]
            # One long mark shrinks no other, and a short one does not tower over the rest.
            return np.asarray(np.minimum(scale * np.minimum(rooms, np.median(rooms)), _LARGEST))

        if self.show_weights and (noted := sizes(_NOTE)).min() * _NOTE >= _LEGIBLE:
            return _Plan(layout, scale, noted, True)
        return _Plan(layout, scale, sizes(0), False)

    def _plan(self, box: QRectF) -> _Plan:
        # In steps, so that the faces keep their places while a window is resized.
        aspect = 2 ** (round(2 * math.log2(box.width() / box.height())) / 2)
        net = unfolded(shape_of(self.die).sharp.body, aspect)
        plans = [self._plan_on(net, box)] if net else []
        if not plans or plans[0].sizes.min() < _LEGIBLE:
            values = tuple(label.value for label in self.die.labels)
            plans.append(self._plan_on(in_rows(values, aspect), box))
        return max(plans, key=lambda plan: plan.sizes.min())

    def paint(self, painter: QPainter, box: QRectF, palette: Palette) -> None:
        self.paint_faces(painter, box.adjusted(0, 0, 0, -KEY_HEIGHT if self.colours else 0), palette)
        if self.colours:
            self.colours.paint_key(painter, box, palette)

    def paint_faces(self, painter: QPainter, box: QRectF, palette: Palette) -> None:
        box = box.adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
        if box.isEmpty():
            return
        plan, labels = self._plan(box), self.die.labels
        colours = self.colours.of_labels().astype(int) if self.colours else np.full((len(labels), 3), NEUTRAL)

        def placed(points: Points) -> QPolygonF:
            return polygon(points * (plan.scale, -plan.scale)).translated(box.center())

        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen(palette.line))
        painter.setBrush(QColor(palette.window))
        for blank in plan.layout.blanks:
            painter.drawPolygon(placed(blank))
        painter.setPen(pen(LIGHT.muted))
        for corners, colour in zip(plan.layout.faces, colours.tolist(), strict=True):
            painter.setBrush(QColor(*colour))
            painter.drawPolygon(placed(corners))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        # With a halo, so that it shows against faces of any colour.
        width = float(np.clip(plan.sizes.max() / 6, 2, 3))
        for stroke in (pen(palette.surface, width + 2), pen(palette.text, width)):
            painter.setPen(stroke)
            for corners, label in zip(plan.layout.faces, labels, strict=True):
                if label.value in self.outlined:
                    painter.drawPolygon(placed(corners))
        for face, colour in enumerate(colours):
            ink = LIGHT.text if colour @ (0.3, 0.59, 0.11) > 130 else LIGHT.surface
            self._write_on(painter, plan, face, placed(plan.layout.middle(face)[None]).at(0), ink)
        painter.restore()

    def _write_on(self, painter: QPainter, plan: _Plan, face: int, middle: QPointF, ink: str) -> None:
        size, (mark, chance) = plan.sizes[face], self._texts[face]
        lines = [(mark, size, -size * _NOTE / 2 if plan.has_notes else 0, True)]
        if plan.has_notes:
            lines.append((chance, size * _NOTE, size * _MARK_HEIGHT / 2, False))
        for text, pixels, drop, bold in lines:
            typeface = font(max(int(pixels), 1), bold)
            line = QRectF(0, 0, text_width(text, typeface) + 2, 2 * pixels)
            line.moveCenter(middle + QPointF(0, drop))
            write(painter, line, text, ink, typeface, CENTRE)


@dataclass(frozen=True, eq=False)
class WeightedDie:
    """The die in 3D, and beside or below it laid flat."""

    die: Die
    see_through: bool = False

    @property
    def title(self) -> str:
        return die_title(self.die)

    @property
    def caption(self) -> str:
        return FlatDie(self.die).caption

    def table(self) -> Table:
        return FlatDie(self.die).table()

    def paint(self, painter: QPainter, box: QRectF, palette: Palette) -> None:
        solid, flat = QRectF(box), QRectF(box)
        if box.width() > 1.3 * box.height():
            solid.setWidth(0.46 * box.width())
            flat.setLeft(solid.right())
        else:
            solid.setHeight(0.5 * box.height())
            flat.setTop(solid.bottom())
        DiePicture(self.die, see_through=self.see_through, show_weights=True).paint(painter, solid, palette)
        FlatDie(self.die, colours=WeightColours.of(self.die)).paint_faces(painter, flat, palette)


def bias_picture(record: Record, judged: Judgement) -> FlatDie:
    """Return the die laid flat, with each value's share of the rolls. Only a shown bias gets colours."""
    if not record.n:
        return FlatDie(record.die.made_fair(), show_weights=False)
    die = replace(record.die.with_weights(record.counts), source=Source.MEASURED, measured_rolls=record.n)
    excess = judged.excess[np.searchsorted(die.values, [label.value for label in die.labels])]
    colours = WeightColours(excess, ("less often", "fair", "more often"), max(judged.tolerance, _LEAST_SCALE))
    return FlatDie(die, colours=colours if judged.shows_bias else None, outlined=frozenset(judged.culprits))


def axis_note(record: Record, judged: Judgement) -> str:
    return flattened_axis(judged, opposite_pairs(record.die))
