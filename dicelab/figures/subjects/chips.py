"""Rolls drawn as small tiles. Each role has its own outline or shape as well as its colour."""

from collections.abc import Iterable
from enum import Enum, auto
from functools import lru_cache

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from dicelab.core.die import Die
from dicelab.figures.drawing import CENTRE, SMALL, font, pen, text_width, write
from dicelab.figures.palette import Palette
from dicelab.unbias.von_neumann import Trial

CHIP_HEIGHT = 20
CHIP_GAP = 3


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
    """The rim, the fill and the ink."""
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
    """As many chips as fit in `row`, from its left. Returns where the next would start."""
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


def trial_chips(trial: Trial, room: int, die: Die) -> list[Chip]:
    """A trial in at most `room` chips. What is left out is never the result or the repeat."""
    repeat = trial.repeat or ()
    chips = [
        (die.mark_of(value), Role.REPEAT if position in repeat else Role.SPENT if repeat else Role.PLAIN)
        for position, value in enumerate(trial.rolls)
    ]
    if trial.result is not None:
        chips[0] = (die.mark_of(trial.result), Role.RESULT)
    chips += [("", Role.AWAITED)] * (trial.sides - len(chips))
    if trial.sides <= room:
        return chips
    for leading in range(room - 1, -1, -1):
        kept = sorted({*range(leading), *repeat})
        shortened: list[Chip] = []
        for previous, position in zip([-1, *kept], [*kept, trial.sides], strict=True):
            shortened += ([("…", Role.GAP)] if position > previous + 1 else []) + chips[
                position : position + 1
            ]
        if len(shortened) <= room:
            break
    return shortened
