"""The gallery lists the everyday dice, and then every family folded to one line, under a search box."""

import re
from collections import defaultdict
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from PySide6.QtCore import (
    QItemSelectionModel,
    QPointF,
    QRectF,
    QSignalBlocker,
    QSize,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QColor, QImage, QKeyEvent, QKeySequence, QPainter, QPolygonF, QShortcut, QShowEvent
from PySide6.QtWidgets import (
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from dicelab.core import limits
from dicelab.core.die import Die
from dicelab.core.errors import DiceError, quoted
from dicelab.figures.drawing import BODY, RIGHT, SMALL, font, pen, text_width, write
from dicelab.gui.jobs import Job, once
from dicelab.gui.widgets.basics import Notice, column, described, plain_tooltip
from dicelab.gui.widgets.die_view import thumbnail
from dicelab.gui.widgets.text_table import Index
from dicelab.gui.workbench import Workbench
from dicelab.shapes.dice import (
    MARKED_DICE,
    MARKED_FAMILY,
    CatalogueEntry,
    catalogue,
    entry_for,
    gallery_key,
    marked_entries,
    named_shape,
    standard_die,
)
from dicelab.shapes.facts import polygon_name
from dicelab.shapes.lessons import family_title
from dicelab.shapes.shape import Shape

_EVERYDAY = ("d4", "d6", "d8", "d10", "d12", "d20", "d%", "disc")
# As in "a 12-sided die".
_FILLER_WORDS = {"a", "the", "with", "d", "die", "dice", "side", "sides", "sided", "face", "faces"}
_OTHER_NAMES = {
    "coin:thickness=0.5": "thick three-sided",
    "d%": "tens",
    "dF": "fate plus minus",
    "d6-pips": "spots spotted dots",
    "d10-spindown": "spin down life counter countdown",
    "d20-spindown": "spin down life counter countdown",
}


_SCROLL_BAR_WIDTH = 12
_LINE_HEIGHT, _INDENT = 16, 18
_ARROW = ((-2, -4), (2, 0), (-2, 4))
_SMALLEST_TYPE = 11

_Key = Qt.Key


def _everyday_dice() -> list[CatalogueEntry]:
    entries = {entry.id: entry for entry in catalogue()}
    return [entries.get(name) or entries[named_shape(name).id] for name in _EVERYDAY]


def _entry_of(die: Die) -> CatalogueEntry:
    """Return the line that stands for a die: one with the same marks if there is one, or else its shape's."""
    entry = entry_for(die)
    # Numbering a spindown takes a search, for which the first die does not wait.
    if die.labels == standard_die(entry.id).labels:
        return entry
    for marked in marked_entries():
        if gallery_key(marked.id) == gallery_key(entry.id) and standard_die(marked.id).labels == die.labels:
            return marked
    return entry


def _short_name(entry: CatalogueEntry) -> str:
    """Return what a player calls the die."""
    if entry.id in MARKED_DICE:
        return entry.id.partition("-")[0]
    return "Coin" if named_shape(entry.id).faces == 2 else f"d{entry.outcomes}"


@lru_cache(maxsize=256)
def _tile_key(entry: CatalogueEntry) -> object:
    """Return a key that is equal for dice that one tile stands for."""
    return entry.title, gallery_key(entry.id)


@lru_cache(maxsize=256)
def _face_shape(found: Shape) -> str:
    # A sphere-cut die is slow to build, and its flats are always round.
    if found.kind.is_ball:
        return "round ball"
    return "round" if found.body.has_rim else polygon_name(found.body.solid.corners(0))


def _looseness_of_fit(entry: CatalogueEntry, word: str) -> int | None:
    """Return 0 if the word begins a word of the die's name, more for a looser fit, and None for no fit."""
    name = f"{_short_name(entry)} {entry.title} {_OTHER_NAMES.get(entry.id, '')}".casefold()
    if re.search(rf"\b{word}", name):
        return 0
    if word in name:
        return 1
    # The title of the marked dice names them all, so it would find them all.
    family = "" if entry.family == MARKED_FAMILY else family_title(entry.family)
    about = f"{family} {_face_shape(named_shape(entry.id))}".casefold()
    return 2 if re.search(rf"\b{word}", about) else None


def _with_sides(number: str) -> list[CatalogueEntry]:
    """Return the dice with so many sides, beginning with the one that is usually meant."""
    sides = limits.typed_number("The number of sides", number, 2, limits.MAX_FACES)
    if not (entries := catalogue(sides)):
        raise DiceError(f"dicelab has no die with {sides} sides.")
    try:
        usual = _tile_key(entry_for(standard_die(f"d{sides}")))
    except DiceError:
        return entries
    return sorted(entries, key=lambda entry: _tile_key(entry) != usual)


def found_dice(search: str) -> list[CatalogueEntry]:
    """Return the dice that fit every word, best first.

    A word is a number of sides, a name, a family or a face.
    """
    spelled = re.sub(r"%|(?<!\d)00(?!\d)", " percentile ", search.casefold())
    words = [word for word in re.findall(r"\d+|[^\W\d_]+", spelled) if word not in _FILLER_WORDS]
    numbers = {word for word in words if word.isdecimal()}
    if len(numbers) > 1:
        raise DiceError("Search for one number of sides at a time.")
    stems = [word.removesuffix("s") or word for word in words if word not in numbers]
    entries = _with_sides(*numbers) if numbers else catalogue()
    fits = {entry: [_looseness_of_fit(entry, stem) for stem in stems] for entry in entries}
    scores = {entry: sum(filter(None, fit)) for entry, fit in fits.items() if None not in fit}
    if not scores:
        raise DiceError(f"No die fits {quoted(search.strip())}. Try a name, a family, a face or a number.")
    return sorted(scores, key=scores.__getitem__)


class _TileForm(Enum):
    """An everyday die takes half a row. A `FAMILY` is a heading that folds its `MEMBER` rows away."""

    EVERYDAY = auto()
    FAMILY = auto()
    MEMBER = auto()
    FOUND = auto()


# The height of each form, and the size of its picture.
_SIZES = {
    _TileForm.EVERYDAY: (46, 38),
    _TileForm.FAMILY: (26, 22),
    _TileForm.MEMBER: (46, 40),
    _TileForm.FOUND: (46, 40),
}


@dataclass(frozen=True)
class _Tile:
    """A family's `entry` is the die in its picture, and `members` counts its dice."""

    form: _TileForm
    entry: CatalogueEntry
    members: int = 0

    @property
    def lines(self) -> tuple[str, str]:
        entry = self.entry
        if self.form is _TileForm.FAMILY:
            return family_title(entry.family), str(self.members)
        family = f" · {family_title(entry.family)}" if self.form is _TileForm.FOUND else ""
        return _short_name(entry) + family, entry.title


def _load_mesh_libraries() -> None:
    import scipy.optimize  # noqa: F401
    import trimesh  # noqa: F401


class _TilePainter(QStyledItemDelegate):
    """Thumbnails are drawn when they first come into view, one at a time between other events.

    The everyday polyhedra come first. Other dice may need trimesh and SciPy, which a job then loads.
    """

    def __init__(self, view: QListWidget, workbench: Workbench) -> None:
        super().__init__(view)
        self.tiles: list[_Tile] = []
        self.open_families: set[str] = set()
        self.current: object = None
        self._view, self._workbench = view, workbench
        self._images: dict[tuple[str, int, float], QImage] = {}
        self._wanted: dict[tuple[str, int, float], None] = {}
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._draw_one)
        self._loader, self._has_libraries = Job(self), False
        self._loader.ended.connect(self._draw_the_rest)

    def _draw_one(self) -> None:
        if not self._wanted:
            self._timer.stop()
            if not (self._has_libraries or self._loader.is_running):
                self._loader.start(once(_load_mesh_libraries))
            return
        name, size, pixel_ratio = key = next(iter(self._wanted))
        del self._wanted[key]
        self._images[key] = thumbnail(standard_die(name), size, pixel_ratio)
        self._view.viewport().update()

    def _draw_the_rest(self) -> None:
        self._has_libraries = True
        self._view.viewport().update()

    def sizeHint(self, _option: QStyleOptionViewItem, index: Index) -> QSize:
        form, scale = self.tiles[index.row()].form, self._workbench.control_scale
        # Qt wraps as if the scroll bar were always there.
        width = self._view.width() - round(_SCROLL_BAR_WIDTH * scale)
        return QSize(width // 2 if form is _TileForm.EVERYDAY else width, round(_SIZES[form][0] * scale))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        tile, scale = self.tiles[index.row()], self._workbench.control_scale
        box = QRectF(QPointF(), option.rect.size().toSizeF() / scale)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(option.rect.topLeft())
        painter.scale(scale, scale)
        is_current = tile.form is not _TileForm.FAMILY and _tile_key(tile.entry) == self.current
        self._paint_ground(painter, box, option.state, is_current)
        if tile.form is _TileForm.FAMILY:
            self._paint_heading(painter, box, tile)
        else:
            self._paint_die(painter, box, tile)
        painter.restore()

    def _paint_ground(self, painter: QPainter, box: QRectF, state: QStyle.StateFlag, current: bool) -> None:
        palette, focused = self._workbench.palette, bool(state & QStyle.StateFlag.State_HasFocus)
        if current or focused or state & QStyle.StateFlag.State_MouseOver:
            painter.setPen(pen(palette.accent if current or focused else palette.window, 1 + focused))
            painter.setBrush(QColor(palette.accent_wash if current else palette.window))
            painter.drawRoundedRect(box.adjusted(1, 1, -1, -1), 6, 6)

    def _paint_picture(self, painter: QPainter, box: QRectF, tile: _Tile) -> QRectF:
        """Paint the die at the left of the box, and return the room that is left."""
        size = _SIZES[tile.form][1]
        key = (tile.entry.id, size, self._view.devicePixelRatio() * self._workbench.control_scale)
        if key in self._images:
            painter.drawImage(QRectF(box.left(), (box.height() - size) / 2, size, size), self._images[key])
        else:
            if self._has_libraries or (tile.form is _TileForm.EVERYDAY and tile.entry.outcomes > 2):
                self._wanted[key] = None
            self._timer.start()
        return box.adjusted(size + (2 if tile.form is _TileForm.EVERYDAY else 6), 0, 0, 0)

    def _paint_heading(self, painter: QPainter, box: QRectF, tile: _Tile) -> None:
        palette, (title, count) = self._workbench.palette, tile.lines
        is_open = tile.entry.family in self.open_families
        painter.setPen(pen(palette.muted, 1.5))
        arrow = QPolygonF([QPointF(y, x) if is_open else QPointF(x, y) for x, y in _ARROW])
        painter.drawPolyline(arrow.translated(10, box.center().y()))
        rest = self._paint_picture(painter, box.adjusted(_INDENT, 0, -6, 0), tile)
        _write_whole(painter, rest.adjusted(0, 0, -17, 0), title, palette.text, BODY)
        write(painter, rest, count, palette.muted, align=RIGHT)

    def _paint_die(self, painter: QPainter, box: QRectF, tile: _Tile) -> None:
        palette, short = self._workbench.palette, _short_name(tile.entry)
        indent = _INDENT if tile.form is _TileForm.MEMBER else 3
        rest = self._paint_picture(painter, box.adjusted(indent, 0, -3, 0), tile)
        upper = QRectF(rest.left(), rest.center().y() - _LINE_HEIGHT, rest.width(), _LINE_HEIGHT)
        write(painter, upper, short, palette.text, bold := font(SMALL, bold=True))
        if tile.form is _TileForm.FOUND:
            beside = upper.adjusted(text_width(short, bold) + 6, 0, 0, 0)
            _write_whole(painter, beside, family_title(tile.entry.family), palette.muted, SMALL - 1)
        size = SMALL - 1 if tile.form is _TileForm.EVERYDAY else SMALL
        _write_whole(painter, upper.translated(0, _LINE_HEIGHT), tile.entry.title, palette.text, size)


def _write_whole(painter: QPainter, box: QRectF, text: str, colour: str, largest: int) -> None:
    """Write the text, in smaller type rather than cut short."""
    sizes = range(largest, _SMALLEST_TYPE, -1)
    size = next((size for size in sizes if text_width(text, font(size)) <= box.width()), _SMALLEST_TYPE)
    write(painter, box, text, colour, font(size))


def _all_tiles() -> list[_Tile]:
    families = defaultdict(list)
    for entry in catalogue():
        families[entry.family].append(entry)
    tiles = [_Tile(_TileForm.EVERYDAY, entry) for entry in _everyday_dice()]
    for members in families.values():
        tiles.append(_Tile(_TileForm.FAMILY, members[len(members) // 2], len(members)))
        tiles += [_Tile(_TileForm.MEMBER, entry) for entry in members]
    return tiles


class _SearchBox(QLineEdit):
    left_downward = Signal()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == _Key.Key_Down:
            self.left_downward.emit()
        elif event.key() == _Key.Key_Escape and self.text():
            self.clear()
        else:
            super().keyPressEvent(event)


class _TileList(QListWidget):
    pressed_enter = Signal(QListWidgetItem)
    typed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setFlow(QListWidget.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setMouseTracking(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (_Key.Key_Return, _Key.Key_Enter, _Key.Key_Space) and self.currentItem():
            self.pressed_enter.emit(self.currentItem())
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        if search.isalnum():
            self.typed.emit(search)


class Gallery(QWidget):
    question = None

    def __init__(self, workbench: Workbench) -> None:
        super().__init__()
        self._workbench = workbench
        self._search = described(
            _SearchBox(clearButtonEnabled=True, maxLength=limits.MAX_NAME_LENGTH),
            "Search the gallery",
            f"Find dice by name, family, shape of face, or number of sides up to {limits.MAX_FACES} (Ctrl+F)",
        )
        self._search.setPlaceholderText("Search: d7, 24, kite…")
        self._search.textChanged.connect(self._fill)
        self._search.returnPressed.connect(self._choose_first)
        self._search.left_downward.connect(self._enter_list)
        QShortcut(QKeySequence.StandardKey.Find, self, self._start_search)
        self._notice = Notice()
        self._list = described(_TileList(), "Gallery", "")
        self._painter = _TilePainter(self._list, workbench)
        self._list.setItemDelegate(self._painter)
        self._list.itemSelectionChanged.connect(self._choose_selected)
        self._list.itemClicked.connect(self._fold)
        self._list.pressed_enter.connect(self._activate)
        self._list.typed.connect(self._start_search)
        self.setLayout(column(self._search, self._notice, (self._list, 1)))
        for changed in (workbench.die_changed, workbench.hiding_changed):
            changed.connect(self._mark_current)
        workbench.look_changed.connect(self._list.doItemsLayout)
        self._fill()

    def showEvent(self, _event: QShowEvent) -> None:
        QTimer.singleShot(0, self, lambda: self._list.scrollTo(self._list.currentIndex()))

    def _tile(self, item: QListWidgetItem) -> _Tile:
        return self._painter.tiles[self._list.row(item)]

    def _fill(self) -> None:
        search = self._search.text()
        with self._notice.catching(), QSignalBlocker(self._list):
            self._list.clear()
            self._painter.tiles = []
            self._painter.tiles = (
                [_Tile(_TileForm.FOUND, entry) for entry in found_dice(search)]
                if search.strip()
                else _all_tiles()
            )
            for tile in self._painter.tiles:
                item = QListWidgetItem(", ".join(tile.lines), self._list)
                if tile.form is _TileForm.FAMILY:
                    item.setFlags(Qt.ItemFlag.ItemIsEnabled)
                else:
                    item.setToolTip(plain_tooltip(tile.entry.title))
        self._mark_current()
        if search.strip():
            # The best fit is first, and it is the one that Enter takes.
            self._list.scrollToTop()

    def _show_open_families(self) -> None:
        for at, tile in enumerate(self._painter.tiles):
            is_open = tile.entry.family in self._painter.open_families
            self._list.setRowHidden(at, tile.form is _TileForm.MEMBER and not is_open)
            if tile.form is _TileForm.FAMILY:
                state = "open" if is_open else "folded"
                self._list.item(at).setData(Qt.ItemDataRole.AccessibleDescriptionRole, state)
        self._list.viewport().update()

    def _mark_current(self) -> None:
        """The current die's family opens, unless the die is among the everyday ones."""
        tiles = self._painter.tiles
        current = self._painter.current = _tile_key(_entry_of(self._workbench.seen_die))
        rows = [
            n for n, t in enumerate(tiles) if t.form is not _TileForm.FAMILY and _tile_key(t.entry) == current
        ]
        if rows and tiles[rows[0]].form is _TileForm.MEMBER:
            self._painter.open_families.add(tiles[rows[0]].entry.family)
        self._show_open_families()
        with QSignalBlocker(self._list):
            self._list.clearSelection()
            if rows:
                at = self._list.currentRow() if self._list.currentRow() in rows else rows[0]
                self._list.setCurrentRow(at, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def _fold(self, item: QListWidgetItem) -> None:
        if (tile := self._tile(item)).form is _TileForm.FAMILY:
            self._painter.open_families ^= {tile.entry.family}
            self._show_open_families()
            # As many of its dice as fit come into view, under their heading.
            self._list.scrollToItem(self._list.item(self._list.row(item) + tile.members))
            self._list.scrollToItem(item)

    def _activate(self, item: QListWidgetItem) -> None:
        if (tile := self._tile(item)).form is _TileForm.FAMILY:
            self._fold(item)
        else:
            self._workbench.choose_shape(tile.entry.id)

    def _choose_selected(self) -> None:
        for item in self._list.selectedItems():
            self._activate(item)

    def _choose_first(self) -> None:
        if self._search.text().strip() and self._list.count():
            self._activate(self._list.item(0))

    def _enter_list(self) -> None:
        if self._list.count():
            self._list.setFocus()

    def _start_search(self, text: str = "") -> None:
        self._search.setFocus()
        self._search.selectAll()
        if text:
            self._search.insert(text)
