"""Shapes and a kit share these choices for making a die: size, depth, font, symbol and printer."""

import os
import sys
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import get_args

import numpy as np
from PySide6.QtCore import QSignalBlocker, QSize, QStandardPaths, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPixmap
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDoubleSpinBox,
    QGridLayout,
    QLabel,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QSpinBox,
    QWidget,
)

from dicelab.core import limits
from dicelab.core.die import Making
from dicelab.core.errors import DiceError
from dicelab.core.text import displayed
from dicelab.figures.die.model import outline_path
from dicelab.gui.jobs import Job, LatestJob, once
from dicelab.gui.widgets.basics import (
    GAP,
    STRETCH,
    TIGHT,
    WIDE,
    Notice,
    button,
    cancel_button,
    checkbox,
    column,
    described,
    form,
    label,
    number_box,
    row,
    shrinkable,
)
from dicelab.gui.widgets.dialogs import ask_what_to_open
from dicelab.gui.workbench import Workbench
from dicelab.shapes.marks.fonts import (
    BUNDLED_FONTS,
    SYMBOL_ROWS,
    InstalledFont,
    font_title,
    fonts_to_choose_from,
    installed_fonts,
    typeface,
)
from dicelab.shapes.marks.outlines import Outline
from dicelab.shapes.printing.mesh import Printing
from dicelab.store.settings import Printer

SIX_AND_NINE = {"dot": "With a dot", "underline": "Underlined", "none": "Plain"}

# This keeps a picture sharp on a screen at 200%.
_PIXEL_RATIO = 2

_FONT_SAMPLE = "1 2 3 4 5 6 7 8 9 12 20"
_PREVIEW_SIZE = QSize(400, 56)
_PATH_ROLE = Qt.ItemDataRole.UserRole

_INSTALLED, _FROM_FILE = "An installed font…", "A font file…"

_SYMBOL_SIZE = 26

_PRINTERS = ("Filament", "Two filaments", "Resin")
_FILAMENT, _TWO_FILAMENTS, _RESIN = range(len(_PRINTERS))
_DEEPEST_BLANK_MM = 20


def size_box(name: str, tooltip: str) -> QDoubleSpinBox:
    box = QDoubleSpinBox(decimals=1, minimum=limits.MIN_SIZE_MM, maximum=limits.MAX_SIZE_MM, suffix=" mm")
    return number_box(box, name, tooltip)


def depth_box() -> QDoubleSpinBox:
    box = QDoubleSpinBox(maximum=limits.MAX_DEPTH_MM, singleStep=0.1, suffix=" mm")
    box.setSpecialValueText("Automatic")
    return number_box(box, "Depth", "How deep the marks are cut. At 0, dicelab chooses a depth that fits.")


def outline_picture(outline: Outline, size: QSize, colour: QColor) -> QPixmap:
    picture = QPixmap(size * _PIXEL_RATIO)
    picture.fill(Qt.GlobalColor.transparent)
    if outline:
        points = np.concatenate(outline)
        room, extent = np.array([picture.width(), picture.height()]), np.ptp(points, axis=0)
        scale = 0.94 * float((room / np.maximum(extent, 1e-6)).min())
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(*room / 2)
            painter.scale(scale, -scale)
            painter.translate(*-(points.min(axis=0) + extent / 2))
            painter.fillPath(outline_path(outline), colour)
    picture.setDevicePixelRatio(_PIXEL_RATIO)
    return picture


def _font_folders() -> list[str]:
    folders = QStandardPaths.standardLocations(QStandardPaths.StandardLocation.FontsLocation)
    if sys.platform == "win32":
        # Qt leaves out the fonts that were installed for one user.
        folders.append(str(Path(os.environ.get("LOCALAPPDATA", ""), "Microsoft/Windows/Fonts")))
    return folders


def _sample_in(path: str) -> Outline:
    font = typeface(path)
    font.check([_FONT_SAMPLE])
    return font.outline(_FONT_SAMPLE)


class _FontDialog(QDialog):
    """The dialog lists the fonts that a search finds, with a preview of the outlines that would be cut.

    If it is accepted, `path` is the font's file.
    """

    def __init__(self, parent: QWidget, workbench: Workbench, path: str, search: Iterator[object]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Choose a font")
        self._workbench, self.path = workbench, path
        self._fonts: list[InstalledFont] = []
        self._search = described(
            QLineEdit(placeholderText="Search", clearButtonEnabled=True),
            "Search fonts",
            "Part of a font's name",
        )
        self._search.textChanged.connect(self._list_fonts)
        self._list = described(
            QListWidget(), "Installed fonts", "The fonts on this computer that have digits"
        )
        self._list.setUniformItemSizes(True)
        self._list.currentItemChanged.connect(self._ask_for_preview)
        self._preview = described(QLabel(alignment=Qt.AlignmentFlag.AlignCenter), "Preview", "As it is cut")
        self._preview.setMinimumSize(_PREVIEW_SIZE)
        self._status, self._notice = label("Looking for fonts…", "muted"), Notice()
        self._use = button("Use font", "Set the marks in this font", self.accept, "primary")
        self._use.setEnabled(False)
        self._list.itemDoubleClicked.connect(lambda: self._use.click())
        cancel = cancel_button("Keep the present font", self.reject)
        buttons = row(self._status, STRETCH, self._use, cancel)
        self.setLayout(
            column(self._search, (self._list, 1), self._preview, self._notice, buttons, margin=WIDE)
        )
        self._use.setDefault(True)
        self.resize(440, 480)

        self._scan, self._sample = Job(self), LatestJob(self)
        self._scan.progressed.connect(self._take_fonts)
        self._sample.answered.connect(self._show_preview)
        self._sample.refused.connect(self._notice.say)
        self.finished.connect(self._stop)
        self._scan.start(search)

    def _stop(self) -> None:
        self._scan.stop()
        self._sample.stop()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The arrows walk the list while the search box has the focus."""
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) and self._search.hasFocus():
            wanted = self._list.currentRow() + (1 if event.key() == Qt.Key.Key_Down else -1)
            self._list.setCurrentRow(min(max(wanted, 0), self._list.count() - 1))
        else:
            super().keyPressEvent(event)

    def _take_fonts(self, fonts: list[InstalledFont]) -> None:
        self._fonts = fonts
        self._list_fonts()

    def _list_fonts(self) -> None:
        words, wanted = self._search.text().casefold().split(), self.path
        fonts = [font for font in self._fonts if all(word in font.title.casefold() for word in words)]
        self._list.clear()
        for font in fonts:
            item = QListWidgetItem(displayed(font.title), self._list)
            item.setData(_PATH_ROLE, font.path)
        self._list.setCurrentRow(next((n for n, font in enumerate(fonts) if font.path == wanted), 0))
        if not self._scan.is_running:
            self._status.setText("" if fonts else "No font was found.")

    def _ask_for_preview(self, item: QListWidgetItem | None) -> None:
        self._use.setEnabled(False)
        self._preview.clear()
        self._notice.say()
        if item is None:
            self._sample.forget()
        else:
            self.path = item.data(_PATH_ROLE)
            self._sample.request(self.path, once(partial(_sample_in, self.path)))

    def _show_preview(self, sample: Outline) -> None:
        self._preview.setPixmap(outline_picture(sample, _PREVIEW_SIZE, QColor(self._workbench.palette.text)))
        self._use.setEnabled(True)


class FontChoice(QWidget):
    """This chooses a font, and its weight if it is a variable one.

    Give it a `Making` with `show_making`. `changed` brings that back with the user's font and weight.
    """

    changed = Signal(object)

    def __init__(self, workbench: Workbench) -> None:
        super().__init__()
        self._workbench, self._making = workbench, Making()
        self._font = shrinkable(
            described(QComboBox(), "Font", "The typeface of the marks, here and on the print")
        )
        self._font.activated.connect(self._choose_font)
        self._weight = number_box(
            QSpinBox(prefix="Weight ", singleStep=50), "Font weight", "400 is regular, and 700 bold"
        )
        self._weight.valueChanged.connect(
            lambda weight: self._emit(replace(self._making, font_weight=weight))
        )
        self._notice = Notice()
        self.setLayout(column(self._font, self._weight, self._notice, spacing=TIGHT))
        self.show_making(self._making)

    def show_making(self, making: Making) -> None:
        self._making = making
        self._notice.say()
        self._font.clear()
        for font in dict.fromkeys([*BUNDLED_FONTS, making.font]):
            self._font.addItem(displayed(font_title(font)), font)
        self._font.addItems([_INSTALLED, _FROM_FILE])
        self._font.setCurrentIndex(self._font.findData(making.font))
        try:
            weights = typeface(making.font, making.font_weight).weights
        except DiceError:
            weights = None
            if making.kept_font:
                self._notice.say("This font is not on this computer, so its saved outlines are used.")
        self._weight.setVisible(weights is not None)
        if weights:
            with QSignalBlocker(self._weight):
                self._weight.setRange(max(round(weights.least), 1), min(round(weights.most), 1000))
                self._weight.setValue(round(making.font_weight or weights.usual))

    def _emit(self, making: Making) -> None:
        self.show_making(making)
        self.changed.emit(making)

    def _ask_for_installed(self) -> str | None:
        return self._ask_among(installed_fonts(_font_folders()))

    def _ask_among(self, search: Iterator[object]) -> str | None:
        dialog = _FontDialog(self, self._workbench, self._making.font, search)
        path = dialog.path if dialog.exec() else None
        dialog.deleteLater()
        return path

    def _ask_for_file(self) -> str | None:
        folder = self._workbench.folder
        path = ask_what_to_open(self, self._workbench, "Choose a font", "Fonts (*.ttf *.otf *.ttc *.otc)")
        # Nobody wants to save among their fonts.
        self._workbench.folder = folder
        if path and (fonts := fonts_to_choose_from(str(path))):
            return self._ask_among(iter([fonts]))
        return str(path) if path else None

    def _choose_font(self) -> None:
        ask = self._ask_for_installed if self._font.currentText() == _INSTALLED else self._ask_for_file
        font = self._font.currentData() or ask()
        self.show_making(self._making)
        if font and font != self._making.font:
            with self._notice.catching():
                typeface(font)
                self._emit(replace(self._making, font=font, font_weight=None))


def ask_for_symbol(parent: QWidget, workbench: Workbench) -> str | None:
    dialog, chosen = QDialog(parent), []
    dialog.setWindowTitle("Choose a symbol")

    def choose(symbol: str) -> None:
        chosen.append(symbol)
        dialog.accept()

    grid = QGridLayout(dialog)
    grid.setSpacing(0)
    grid.setContentsMargins(GAP, GAP, GAP, GAP)
    size, font = QSize(_SYMBOL_SIZE, _SYMBOL_SIZE) * workbench.control_scale, typeface(Making().font)
    for line, symbols in enumerate(SYMBOL_ROWS):
        for place, symbol in enumerate(symbols):
            name = unicodedata.name(symbol).capitalize()
            key = described(button("", name, partial(choose, symbol), "quiet"), name, name)
            key.setIcon(outline_picture(font.outline(symbol), size, QColor(workbench.palette.text)))
            key.setIconSize(size)
            key.setMinimumHeight(size.height() + GAP)
            grid.addWidget(key, line, place)
    dialog.exec()
    dialog.deleteLater()
    return chosen[0] if chosen else None


class PrinterChoice(QWidget):
    changed = Signal()

    def __init__(self, workbench: Workbench) -> None:
        super().__init__()
        self._workbench = workbench
        self._printer = shrinkable(
            described(QComboBox(), "Printer", "With two filaments, the marks are inlaid")
        )
        self._printer.addItems(_PRINTERS)
        self._printer.setCurrentIndex(get_args(Printer).index(workbench.export.printer))
        self._printer.activated.connect(self._remember)
        self._engrave = checkbox("Engrave", "Cut the marks into the faces")
        self._fins = checkbox("Fins", "Stand the die on a point, on thin fins and a base")
        self._bumpers = checkbox("Bumpers", "Raise a ridge along the edges, to be sanded off")
        self._blank = number_box(
            QDoubleSpinBox(maximum=_DEEPEST_BLANK_MM, singleStep=0.25, suffix=" mm smaller on each face"),
            "Blank",
            "An unmarked core, to cast a shell round",
        )
        self._blank.setSpecialValueText("None: print the die itself")
        for option in (self._engrave, self._fins):
            option.setChecked(True)
        options = (self._engrave, self._fins, self._bumpers)
        self._fields = form(self._printer, shrinkable(self._blank))
        self.setLayout(column(self._fields, row(*options, spacing=TIGHT)))
        for changed in (self._printer.activated, self._blank.valueChanged, *(o.toggled for o in options)):
            changed.connect(self._take)
        self._take()

    @property
    def printing(self) -> Printing:
        printer = self._printer.currentIndex()
        is_resin, is_inlaid = printer == _RESIN, printer == _TWO_FILAMENTS
        fins, blank = is_resin and self._fins.isChecked(), self._blank.value() if is_resin else 0.0
        return Printing(
            engrave=self._engrave.isChecked() and not blank,
            inlay=is_inlaid,
            fins=fins,
            bumpers=is_resin and self._bumpers.isChecked(),
            blank=blank,
            resin=is_resin,
        )

    def _remember(self, index: int) -> None:
        self._workbench.export = replace(self._workbench.export, printer=get_args(Printer)[index])

    def _take(self) -> None:
        printing = self.printing
        self._engrave.setVisible(not (printing.inlay or printing.blank))
        for option in (self._fins, self._bumpers):
            option.setVisible(printing.resin)
        self._fields.setRowVisible(self._blank, printing.resin)
        self.changed.emit()
