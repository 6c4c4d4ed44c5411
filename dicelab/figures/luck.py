"""The table of luck, as a picture for a group's chat."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter

from dicelab.core import limits
from dicelab.core.text import sorting_key
from dicelab.fairness.luck import LuckTable, PlayerLuck
from dicelab.figures.drawing import (
    BODY,
    CENTRE,
    LEFT,
    RIGHT,
    SMALL,
    fill_with,
    font,
    pen,
    text_width,
    write,
    write_name,
)
from dicelab.figures.page import Page
from dicelab.figures.palette import Palette
from dicelab.store.tables import Table

ROW_HEIGHT = 26
_LEAST_ROW_HEIGHT, _MOST_ROW_HEIGHT, _GAP = 16, 40, 12
_LEAST_NAME_WIDTH, _LEAST_BAR_WIDTH = 90, 50
_WIDTH, _DPI, _HEADING_HEIGHT, _LEAST_HEIGHT = 1520, 192, 130, 230
# Bars are drawn to this scale at least, so that ordinary luck looks ordinary.
_USUAL_REACH = 4.0
_KEY = "← Unlucky · Lucky →"
_MEAN_COLUMN, _ANSWER_COLUMN = 2, 5


@dataclass(frozen=True, eq=False)
class LuckPicture:
    """Without its answer, it has the players by name, and only how often each rolled."""

    luck: LuckTable
    is_question: bool = False

    @property
    def name(self) -> str:
        return f"Luck with the d{self.luck.sides}" if self.luck.sides else "Luck of each die"

    @property
    def title(self) -> str:
        if not self.is_question:
            return self.luck.headline
        return (
            "Who is the unluckiest, and is it more than luck?"
            if self.luck.sides
            else "Which dice are biased?"
        )

    @property
    def caption(self) -> str:
        return self.luck.caption

    @property
    def page(self) -> Page:
        """Return a page that is long enough for the players."""
        height = max(_HEADING_HEIGHT + ROW_HEIGHT * (len(self.luck.players) + 1), _LEAST_HEIGHT)
        return Page(_WIDTH, min(2 * height, limits.MAX_PIXELS), _DPI)

    def without_answer(self) -> "LuckPicture":
        return replace(self, is_question=True)

    @property
    def texts(self) -> list[tuple[str, ...]]:
        if not self.is_question:
            return self.luck.texts
        return sorted(((*row[:2], *"????") for row in self.luck.texts), key=lambda row: sorting_key(row[0]))

    def table(self) -> Table:
        sides, players = self.luck.sides, self.luck.players
        who = self.luck.headings[0].lower()
        if self.is_question:
            by_name = sorted(players, key=lambda one: sorting_key(one.name))
            return [(who, "rolls"), *((one.name, one.rolls) for one in by_name)]
        top, bottom = (f"{sides}s", "1s") if sides else ("highest", "lowest")
        return [
            (who, "rolls", "mean", top, bottom, f"expected {top}", "answer"),
            *(
                (
                    one.name,
                    one.rolls,
                    one.mean if one.has_mean else "",
                    one.highest,
                    one.lowest,
                    one.expected,
                    one.answer,
                )
                for one in players
            ),
        ]

    def lines(self, box: QRectF) -> dict[int | None, QRectF]:
        """Return the box of each row of `texts` that fits. None stands for the rows that do not."""
        shown: list[int | None] = list(range(len(self.luck.players)))
        if len(shown) > (fitting := max(int(box.height() / _LEAST_ROW_HEIGHT) - 1, 3)):
            # The unluckiest and the luckiest are what a reader looks for.
            shown = [*shown[: fitting // 2], None, *shown[-((fitting - 1) // 2) :]]
        height = min(box.height() / (len(shown) + 1), _MOST_ROW_HEIGHT)
        top = QRectF(box.left(), box.top(), box.width(), height)
        return {index: top.translated(0, line * height) for line, index in enumerate(shown, start=1)}

    def _columns(self, box: QRectF, texts: list[tuple[str, ...]]) -> tuple[list[QRectF], QRectF]:
        """Return the box of each column of text, and that of the bars, which give way in a narrow one."""
        columns = zip(self.luck.headings, *texts, strict=True)
        widths = [
            max(text_width(text, font(BODY, bold=True)) for text in column) + _GAP for column in columns
        ]
        room = max(box.width() - sum(widths[1:]) - _GAP, _LEAST_NAME_WIDTH)
        widths[0] = min(widths[0], max(0.65 * room, _LEAST_NAME_WIDTH))
        bar = room - widths[0]
        if bar < _LEAST_BAR_WIDTH or self.is_question:
            widths[0], bar = room, 0
        scale = min(box.width() / (sum(widths) + bar + _GAP), 1)
        boxes, left = [], box.left()
        for index, width in enumerate(widths):
            left += scale * {_MEAN_COLUMN + 1: bar, _ANSWER_COLUMN: _GAP}.get(index, 0)
            boxes.append(QRectF(left, box.top(), scale * width, box.height()))
            left += scale * width
        return boxes, QRectF(boxes[_MEAN_COLUMN].right() + _GAP, box.top(), scale * bar - _GAP, box.height())

    def paint(self, painter: QPainter, box: QRectF, palette: Palette) -> None:
        texts, players = self.texts, self.luck.players
        columns, bars = self._columns(box, texts)
        shown = self.lines(box)
        height = shown[0].height()
        reach = max(_USUAL_REACH, *(abs(player.luck) for player in players))

        def cell(column: QRectF, line: int) -> QRectF:
            return QRectF(column.left(), box.top() + line * height, column.width(), height)

        def write_row(line: int, row: tuple[str, ...], colour: str, size: int, bold: bool = False) -> None:
            for index, (column, text) in enumerate(zip(columns, row, strict=True)):
                side = LEFT if index in (0, _ANSWER_COLUMN) else RIGHT
                write_name(painter, cell(column, line), text, colour, font(size, bold), side)

        write_row(0, self.luck.headings, palette.muted, SMALL)
        if bars.width() > 0:
            key = _KEY if text_width(_KEY, font(SMALL)) <= bars.width() else "Luck"
            write(painter, cell(bars, 0), key, palette.muted, font(SMALL), CENTRE)
        for line, (index, whole) in enumerate(shown.items(), start=1):
            painter.setPen(pen(palette.line if line == 1 else palette.grid))
            painter.drawLine(QLineF(whole.topLeft(), whole.topRight()))
            if index is None:
                more = len(texts) - len(shown) + 1
                write(painter, whole, f"… {more:,} more …", palette.muted, font(SMALL), CENTRE)
                continue
            stands_out = players[index].is_more_than_luck and not self.is_question
            write_row(line, texts[index], palette.text, BODY, stands_out)
            if bars.width() > 0:
                _paint_bar(painter, cell(bars, line), players[index], reach, palette)


def _paint_bar(painter: QPainter, box: QRectF, player: PlayerLuck, reach: float, palette: Palette) -> None:
    middle, length = box.center().x(), player.luck / reach * box.width() / 2
    fill_with(painter, palette.contrast if length < 0 else palette.accent)
    painter.drawRect(QRectF(middle, box.top() + box.height() / 4, length, box.height() / 2).normalized())
    painter.setPen(pen(palette.muted, dashed=True))
    painter.drawLine(QLineF(middle, box.top(), middle, box.bottom()))
