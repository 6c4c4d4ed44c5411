"""The page shows the table of luck, for a log's players or the whole logbook, and a class as a dot plot.

The answers are worked out away from the window's thread.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QComboBox, QScrollArea

from dicelab.core.text import displayed, listed, sorting_key
from dicelab.fairness.answer import Answer
from dicelab.fairness.luck import DiceTable, LuckTable, PlayerLuck, unluckiest_first
from dicelab.fairness.record import ClassOfDice, Record, class_of
from dicelab.figures.luck import ROW_HEIGHT, LuckPicture
from dicelab.figures.rolls import class_plot
from dicelab.gui.jobs import LatestJob
from dicelab.gui.tabs.test.open_logbook import Key, OpenLogbook, examples
from dicelab.gui.widgets.basics import WIDE, Notice, column, described, label, row
from dicelab.gui.widgets.chart_view import ChartView
from dicelab.gui.widgets.figure_card import FigureCard, FigureView
from dicelab.gui.widgets.tab import TabPage
from dicelab.gui.workbench import Workbench
from dicelab.importing.deliveries import unread_in
from dicelab.importing.tabletop.log import NAMELESS
from dicelab.store.logbook.book import Listing, Logbook
from dicelab.store.logbook.database import DamagedError
from dicelab.store.logbook.entries import Log

ALL_DICE = "All my dice"
_MOST_ROWS, _MOST_NAMED, _CHOICE_WIDTH = 400, 3, 180
# An import names a player's die so, and finds it again by that name.
_PLAYERS_DIE = re.compile(r"(?P<table>(?P<game>.*?)\bd\d+), (?P<player>.+)")
_STEPS = {Qt.Key.Key_Up.value: -1, Qt.Key.Key_Down.value: 1}


def as_players_die(log: Log | None) -> re.Match[str] | None:
    """Return the parts of the die's name, if it holds one player's rolls from a tabletop's log."""
    is_from_chat = log and log.record.n and any(entry.roll_keys for entry in log.counted)
    return _PLAYERS_DIE.fullmatch(log.name) if log and is_from_chat else None


class _AllDice(NamedTuple):
    """This is all that the page shows. `known` spares reading a die again while it is unchanged."""

    tables: dict[str, LuckTable]
    keys: dict[PlayerLuck, Key]
    records: list[Record]
    note: str
    known: dict[Listing, Log]


def _judging_all(
    listings: Sequence[Listing], known: dict[Listing, Log], tolerance: float
) -> Iterator[_AllDice | None]:
    """Judge every die of the logbook, or the published examples if the user has none."""
    book, read = Logbook(), {}
    for listing in listings:
        with suppress(DamagedError):
            read[listing] = known.get(listing) or book.read(listing.id)
        yield None
    records: dict[Key, Record] = {log.id: log.record for log in read.values()}
    note = ""
    if not read:
        records = {name: record for name, (record, _) in examples().items()}
        note = "These are published examples. Your own dice will take their place."
    if damaged := [displayed(listing.name) for listing in listings if listing not in read]:
        note += f" Damaged, and so left out: {listed(damaged, most=_MOST_NAMED)}."
    dice: dict[Key, PlayerLuck] = {}
    for key, record in records.items():
        dice[key] = PlayerLuck(record.die.name, record.judged(tolerance, among=len(records)))
        yield None
    keys = {die: key for key, die in dice.items()}
    tables: dict[str, LuckTable] = {ALL_DICE: DiceTable(0, unluckiest_first(keys))}
    names = {log.id: parts for log in read.values() if (parts := as_players_die(log))}
    games, groups = [parts["game"] for parts in names.values()], dict[str, list[PlayerLuck]]()
    for key, parts in names.items():
        # As in the preview, a player's die is one among all those of its game.
        player = PlayerLuck(parts["player"], replace(dice[key].judged, among=games.count(parts["game"])))
        keys[player] = key
        if player.name != NAMELESS:
            groups.setdefault(parts["table"], []).append(player)
    unread: dict[Key, int] = {log.id: unread_in(log) for log in read.values()}
    for name in sorted(groups, key=sorting_key):
        players = unluckiest_first(groups[name])
        tables[name] = LuckTable(
            len(players[0].judged.values), players, max(unread[keys[one]] for one in players)
        )
    yield _AllDice(tables, keys, list(records.values()), note.strip(), read)


class LuckView(FigureView):
    """The view shows a table of luck. If one name is `marked`, the mouse and the arrow keys pick others."""

    picked = Signal(str)
    opened = Signal()
    marked = ""

    def show_luck(self, card: FigureCard["LuckView"], luck: LuckTable) -> None:
        picture = LuckPicture(luck)
        self.setAccessibleName("Table of luck")
        self.setMinimumHeight(ROW_HEIGHT * min(len(luck.players) + 1, _MOST_ROWS))
        card.show_as(picture.name, picture, picture.page)

    def redraw(self) -> None:
        super().redraw()
        if isinstance(shown := self.shown, LuckPicture):
            rows = (shown.luck.headings, *shown.texts)
            self.setAccessibleDescription("\n".join(", ".join(cells) for cells in rows))

    def lines(self) -> dict[str, QRectF]:
        """Return the box of each name's row, from the top down."""
        if not isinstance(shown := self.shown, LuckPicture):
            return {}
        zoom, texts = self.zoom, shown.texts
        lines = shown.lines(QRectF(QPointF(), self.size().toSizeF() / zoom))
        return {
            texts[index][0]: QRectF(box.topLeft() * zoom, box.size() * zoom)
            for index, box in lines.items()
            if index is not None
        }

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if box := self.lines().get(self.marked):
            tint = QColor(self.workbench.palette.accent)
            tint.setAlphaF(0.2 if self.hasFocus() else 0.1)
            with QPainter(self) as painter:
                painter.fillRect(box, tint)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for name, box in self.lines().items():
            if box.contains(event.position()):
                self.picked.emit(name)

    def mouseDoubleClickEvent(self, _event: QMouseEvent) -> None:
        self.opened.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        names = list(self.lines())
        if event.key() in _STEPS and names:
            at = names.index(self.marked) + _STEPS[event.key()] if self.marked in names else 0
            self.picked.emit(names[min(max(at, 0), len(names) - 1)])
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.opened.emit()
        else:
            super().keyPressEvent(event)


class AllDicePage(TabPage):
    """The table is that of the players beside the die in hand, unless it has none or the page `shows_all`."""

    picked = Signal(object)
    observed = "Among many dice, some look odd by chance."
    question = "Which dice are biased?"
    shows_all = False

    def __init__(self, workbench: Workbench, logbook: OpenLogbook) -> None:
        super().__init__(workbench, logbook.changed, logbook.listings_changed)
        self._logbook, self._all = logbook, _AllDice({}, {}, [], "", {})
        self._class: ClassOfDice | None = None
        self.table, self._caption = LuckView(workbench), label(style="muted", wrap=True)
        self.table.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.table.picked.connect(self._pick)
        self._notice, self._remark = Notice(), label(style="muted", wrap=True)
        self._card = FigureCard("Luck", self.table, scrolls=True, below=(self._caption, self._notice))
        self._which = described(QComboBox(), "Which dice", "A log's players, or all your dice")
        self._which.setFixedWidth(_CHOICE_WIDTH)
        self._which.activated.connect(self._choose_table)
        self._card.header.insertWidget(1, self._which)
        self._counted = described(QComboBox(), "What to count", "A value, or the average of the rolls")
        self._counted.activated.connect(self._show_plot)
        choice = row(label("Count"), self._counted, (self._remark, 1))
        self._plot = FigureCard("Like dice, side by side", ChartView(workbench), below=(choice,))
        self._plot.hide()
        self.setLayout(column((self._card, 1), (self._plot, 1), spacing=WIDE))
        self._job = LatestJob(self)
        self._job.answered.connect(self._take)
        self._job.refused.connect(self._notice.say)

    def show_now(self) -> None:
        logbook = self._logbook
        listings = [listing for listing in logbook.listings if not listing.deleted]
        self._job.request(
            (listings, logbook.tolerance), _judging_all(listings, self._all.known, logbook.tolerance)
        )
        if self._all.tables:
            self._follow_die()

    def _take(self, found: _AllDice) -> None:
        self._all = found
        self._notice.say()
        self._which.clear()
        for name in found.tables:
            self._which.addItem(displayed(name), name)
        self._which.setVisible(len(found.tables) > 1)
        self._follow_die()

    @property
    def _luck(self) -> LuckTable:
        return self._all.tables[self._which.currentData()]

    def _choose_table(self) -> None:
        self.shows_all = not self._luck.sides
        if not self.shows_all:
            self._pick(self._luck.players[0].name)
        self._follow_die()

    def _pick(self, name: str) -> None:
        key = next(self._all.keys[one] for one in self._luck.players if one.name == name)
        if key != self._logbook.key:
            self.picked.emit(key)

    def _follow_die(self) -> None:
        parts = None if self.shows_all else as_players_die(self._logbook.log)
        self._which.setCurrentIndex(max(self._which.findData(parts["table"]), 0) if parts else 0)
        luck, record, self.table.marked, aside = self._luck, self._logbook.record, "", ""
        for one in luck.players:
            if self._all.keys[one] == self._logbook.key:
                self.table.marked, aside = one.name, f"{displayed(one.name)} · {Answer(one.judged).text}"
        self.table.show_luck(self._card, luck)
        if (box := self.table.lines().get(self.table.marked)) and (area := self._card.findChild(QScrollArea)):
            area.ensureVisible(0, round(box.center().y()), 0, 2 * ROW_HEIGHT)
        self._caption.setText(f"{self._all.note} {luck.caption}".strip())
        self.ask(LuckPicture(luck, is_question=True).title, self.observed)
        self.say(displayed(luck.headline), aside)
        self._class = None if luck.sides else class_of(record, self._all.records)
        self._plot.setVisible(self._class is not None)
        choices = [*reversed(record.die.marks), "The average"]
        if choices != [self._counted.itemText(at) for at in range(self._counted.count())]:
            with QSignalBlocker(self._counted):
                self._counted.clear()
                for text, value in zip(choices, (*reversed(record.die.values), None), strict=True):
                    self._counted.addItem(text, value)
        self._show_plot()

    def _show_plot(self) -> None:
        if self._class:
            chart = class_plot(self._class, self._counted.currentData(), self._logbook.record.die.name)
            self._plot.show_as(chart.title, chart)
            self._remark.setText(self._class.remark)
