"""The dialog chooses an exported figure's format, size and words, with a preview of the result."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QPainter, QPixmap, QTransform
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QDoubleSpinBox, QLabel, QLineEdit, QWidget

from dicelab.core import limits
from dicelab.core.text import displayed
from dicelab.figures.charts.chart import Chart
from dicelab.figures.die.tray import Tray
from dicelab.figures.drawing import Figure
from dicelab.figures.export import save_figure, to_image
from dicelab.figures.luck import LuckPicture
from dicelab.figures.page import SLIDE_PAGE, WORKSHEET_PAGE, Page
from dicelab.figures.questions import without_answer
from dicelab.gui.jobs import Job
from dicelab.gui.widgets.answers import HIDING_KEY
from dicelab.gui.widgets.basics import (
    GAP,
    STRETCH,
    TIGHT,
    WIDE,
    Notice,
    button,
    cancel_button,
    checkbox,
    clear,
    column,
    described,
    drop_down,
    form,
    label,
    number_box,
    row,
    scrolled,
    whole_box,
)
from dicelab.gui.widgets.dialogs import ask_where_to_save
from dicelab.gui.workbench import Workbench
from dicelab.store.files import file_format
from dicelab.store.settings import ExportSettings
from dicelab.store.tables import Table, save_table

_LONGEST_NAME, _LONGEST_TITLE = 60, 160

_PRESETS = {"Worksheet": WORKSHEET_PAGE, "Slide": SLIDE_PAGE}
_OWN_SIZE = "Your own"
# How many there are to an inch (pixels go by the resolution), and the decimals to show.
_UNITS = {"mm": (25.4, 0), "inches": (1.0, 2), "pixels": (None, 0)}

FORMATS = {
    "png": "PNG image",
    "svg": "SVG drawing",
    "pdf": "PDF document",
    "csv": "CSV table of the numbers",
}
_COLOURS = {"light": "Light", "dark": "Dark", "mono": "Black and white"}
_PREVIEW_SIZE = QSize(560, 530)
_FIELDS_WIDTH = 360
_MOST_ROWS_AT_ONCE = 5000
_CHECK_COLOUR, _CHECK_PIXELS = QColor(128, 128, 128, 40), 10


Wording = dict[str, str | bool]
"""What the user has typed or ticked for a figure, by the name of the control."""


def _worded_box(wording: Wording, name: str, tooltip: str, usual: str, longest: int) -> QLineEdit:
    text = str(wording.get(name, usual))
    box = described(QLineEdit(text, maxLength=max(longest, len(text))), name, tooltip)
    box.setCursorPosition(0)
    box.textEdited.connect(partial(wording.__setitem__, name))
    return box


class _ChartWords(QWidget):
    changed = Signal()

    def __init__(self, chart: Chart, wording: Wording) -> None:
        super().__init__()
        self._chart, self._wording = chart, wording
        numbers = checkbox("Numbers on the bars", "Write each bar's height on it, where there is room")
        self._numbers = self._tick_box(numbers, chart.labels_bars)
        self._x, self._y = self._name_box("Across", chart.x.label), self._name_box("Up", chart.y.label)
        self._series: dict[str, tuple[QCheckBox, QLineEdit]] = {}
        layout = column(self._numbers, form(self._x, self._y), label("Series", "heading"))
        self.setLayout(layout)
        self._numbers.setVisible(chart.has_bars)
        series = column(spacing=TIGHT)
        layout.addLayout(series)
        for name in chart.series:
            shown = described(QCheckBox(), f"Show {name}", "Draw this series")
            self._tick_box(shown, name not in chart.hidden)
            self._series[name] = shown, self._name_box(f"Name of {name}", name)
            series.addLayout(row(*self._series[name], spacing=0))

    def _tick_box(self, box: QCheckBox, usual: bool) -> QCheckBox:
        box.setChecked(bool(self._wording.get(box.accessibleName(), usual)))
        box.toggled.connect(partial(self._wording.__setitem__, box.accessibleName()))
        box.toggled.connect(self.changed)
        return box

    def _name_box(self, name: str, text: str) -> QLineEdit:
        box = _worded_box(self._wording, name, "Type other words", text, _LONGEST_NAME)
        box.textChanged.connect(self.changed)
        return box

    @property
    def chart(self) -> Chart:
        hidden = [name for name, (shown, _) in self._series.items() if not shown.isChecked()]
        names = {name: box.text().strip() for name, (_, box) in self._series.items()}
        chart = replace(self._chart, hidden=hidden, labels_bars=self._numbers.isChecked())
        return chart.renamed(self._x.text(), self._y.text(), names)


class _PageSize(QWidget):
    changed = Signal()

    def __init__(self, page: Page, unit: str) -> None:
        super().__init__()
        self.page = page
        self._preset = described(QComboBox(), "Size", "The width of a printed page, or a whole 16:9 slide")
        self._preset.addItems(list(_PRESETS))
        self._preset.setPlaceholderText(_OWN_SIZE)
        self._preset.textActivated.connect(self._take_preset)
        self._unit = described(QComboBox(), "Unit", "What the width and the height are given in")
        self._unit.addItems(list(_UNITS))
        self._unit.setCurrentText(unit)
        self._unit.currentIndexChanged.connect(self._show)
        self._sides = {}
        for side in ("width", "height"):
            box = self._sides[side] = number_box(QDoubleSpinBox(), side.capitalize(), f"The picture's {side}")
            box.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
            box.valueChanged.connect(partial(self._take_side, side))
        self._dpi = whole_box("Resolution", "Dots per inch", limits.MIN_DPI, limits.MAX_DPI, page.dpi)
        self._dpi.setSuffix(" dpi")
        self._dpi.setSingleStep(50)
        self._dpi.valueChanged.connect(self._take_dpi)
        self._other_size = label(style="muted")
        fields = form(self._preset)
        fields.addRow("", row((self._sides["width"], 1), label("×"), (self._sides["height"], 1), self._unit))
        fields.addRow("", row(self._dpi, self._other_size, STRETCH))
        self.setLayout(column(fields))
        self._show()

    @property
    def unit(self) -> str:
        return self._unit.currentText()

    @property
    def _pixels_per_unit(self) -> float:
        per_inch, _ = _UNITS[self.unit]
        return self.page.dpi / per_inch if per_inch else 1.0

    def _set(self, page: Page) -> None:
        self.page = page
        self._show()
        self.changed.emit()

    def _take_preset(self, name: str) -> None:
        self._set(_PRESETS[name])

    def _take_side(self, side: str, length: float) -> None:
        pixels = _within_limits(length * self._pixels_per_unit)
        self._set(replace(self.page, width=pixels) if side == "width" else replace(self.page, height=pixels))

    def _take_dpi(self, dpi: int) -> None:
        """Take another resolution. The size stays the same in the unit that is shown."""
        page = self.page
        finer = 1 if self.unit == "pixels" else dpi / page.dpi
        self._set(
            replace(
                page,
                width=_within_limits(page.width * finer),
                height=_within_limits(page.height * finer),
                dpi=dpi,
            )
        )

    def _show(self) -> None:
        page, unit = self.page, self.unit
        size = (page.width, page.height, page.dpi)
        named = (name for name, one in _PRESETS.items() if (one.width, one.height, one.dpi) == size)
        self._preset.setCurrentIndex(self._preset.findText(next(named, _OWN_SIZE)))
        for box, pixels in zip(self._sides.values(), size, strict=False):
            with QSignalBlocker(box):
                box.setDecimals(_UNITS[unit][1])
                box.setRange(0, 10 * limits.MAX_PIXELS)
                box.setValue(pixels / self._pixels_per_unit)
        with QSignalBlocker(self._dpi):
            self._dpi.setValue(page.dpi)
        printed = "{:,.0f} × {:,.0f} mm".format(*page.millimetres)
        self._other_size.setText(printed if unit == "pixels" else f"{page.width:,} × {page.height:,} pixels")


def _within_limits(pixels: float) -> int:
    return min(max(round(pixels), limits.MIN_PIXELS), limits.MAX_PIXELS)


def _put_checks_behind(pixmap: QPixmap) -> None:
    """Put checks behind the picture, as the usual sign of a clear background."""
    checks = QBrush(_CHECK_COLOUR, Qt.BrushStyle.Dense4Pattern)
    checks.setTransform(QTransform.fromScale(_CHECK_PIXELS, _CHECK_PIXELS))
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.NonCosmeticBrushPatterns)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationOver)
        painter.fillRect(pixmap.rect(), checks)


class Preview(QLabel):
    def __init__(self, room: QSize) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, margin=GAP - 1)
        self._room = room
        self.setObjectName("card")
        self.setAccessibleName("Preview")
        self.setFixedSize(room + QSize(2 * GAP, 2 * GAP))

    def show_page(self, figure: Figure, page: Page) -> None:
        fitted = QSize(page.width, page.height).scaled(self._room, Qt.AspectRatioMode.KeepAspectRatio)
        pixmap = QPixmap.fromImage(to_image(figure, page, round(fitted.width() * self.devicePixelRatio())))
        pixmap.setDevicePixelRatio(self.devicePixelRatio())
        if page.clear:
            _put_checks_behind(pixmap)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setPixmap(pixmap)

    def show_numbers(self, rows: Table) -> None:
        lines = (", ".join(f"{c:.4g}" if isinstance(c, float) else str(c) for c in r) for r in rows[:14])
        more = f"\n… {len(rows) - 1:,} rows in all" if len(rows) > 14 else ""
        self.setText(displayed("\n".join(line[:80] for line in lines)) + more)
        self.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)


def _as_last_time(page: Page, last: ExportSettings) -> Page:
    """Return the page at the size that was last chosen. A wide margin marks a sheet of paper, which stays."""
    if last.size is None or page.margin > WORKSHEET_PAGE.margin:
        return page
    width, height, dpi, text_scale = last.size
    return replace(page, width=width, height=height, dpi=dpi, text_scale=text_scale)


class ExportDialog(QDialog):
    """The dialog opens with the choices of the last export, and with the `wording` given to this figure."""

    def __init__(
        self,
        parent: QWidget,
        workbench: Workbench,
        figure: Figure,
        page: Page,
        question: str,
        wording: Wording,
        ending: str = "",
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export")
        self._workbench, self._wording = workbench, wording
        self._whole, self._asked = figure, without_answer(figure, question)
        self._choices = last = workbench.export
        self._format = drop_down("Format", "SVG and PDF stay sharp at any size", FORMATS)
        if isinstance(figure, Tray):
            self._format.setItemText(self._format.findData("csv"), "CSV table of every roll")
        self._format.setCurrentIndex(self._format.findData(ending or last.format))
        self._size = _PageSize(_as_last_time(page, last), last.unit)
        self._colours = drop_down("Colours", "Dark suits dark slides, and hatching a photocopier", _COLOURS)
        self._colours.setCurrentIndex(self._colours.findData(last.colours))
        self._title = _worded_box(wording, "Title", "The heading of the picture", "", _LONGEST_TITLE)
        self._caption = checkbox("Caption", "The line under the title, with n, the seed and any weights")
        self._caption.setChecked(page.caption if last.caption is None else last.caption)
        self._clear = checkbox("Clear background", "Let whatever lies behind the picture show through")
        self._clear.setChecked(last.clear)
        self._asking = checkbox("Hide the answer", "For a worksheet: nothing tells the true chances")
        self._asking.setChecked(workbench.hides_answer or last.hides_answer)
        if workbench.hides_answer:
            # Some pages do not even make the answer then, and the class may be watching the preview.
            self._asking.setEnabled(False)
            self._asking.setToolTip(f"The window hides the answer. Reveal it there first ({HIDING_KEY})")
        self._notice, self._preview = Notice(), Preview(_PREVIEW_SIZE)
        self._words_place = column()
        self._words: _ChartWords | None = None
        self._saving = Job(self)
        self._save_button = button("Save…", "Choose where to save the file", self._save, "primary")
        self._arrange()
        self._connect()
        self._follow_hiding()

    def _arrange(self) -> None:
        fields = column(
            form(self._format, self._colours),
            self._size,
            form(self._title),
            row(self._caption, self._clear, STRETCH),
            self._words_place,
        )
        fields.addStretch()
        area = scrolled(fields, "Options")
        area.setMinimumWidth(round(_FIELDS_WIDTH * self._workbench.control_scale))
        cancel = cancel_button("Close without saving", self.reject)
        buttons = row(self._asking, STRETCH, self._save_button, cancel)
        self.setLayout(
            row(column((area, 1), self._notice, buttons), self._preview, spacing=WIDE, margin=WIDE)
        )
        self._save_button.setDefault(True)
        self._asking.setVisible(self._asked is not self._whole)

    def _connect(self) -> None:
        # These three differ from figure to figure, so only a change by the user is a choice.
        self._size.changed.connect(self._choose_size)
        self._caption.toggled.connect(lambda is_on: self._choose(caption=is_on))
        self._asking.toggled.connect(lambda is_on: self._choose(hides_answer=is_on))
        self._asking.toggled.connect(self._follow_hiding)
        for changed in (
            self._format.currentIndexChanged,
            self._colours.currentIndexChanged,
            self._title.textEdited,
            self._size.changed,
            self._caption.toggled,
            self._clear.toggled,
        ):
            changed.connect(self._refresh)
        self._saving.progressed.connect(self._finish)
        self._saving.refused.connect(self._notice.say)
        self._saving.ended.connect(self._refresh)
        self.finished.connect(self._saving.stop)

    def _choose(self, **fields: Any) -> None:
        self._choices = replace(self._choices, **fields)

    def _choose_size(self) -> None:
        page = self._size.page
        self._choose(size=(page.width, page.height, page.dpi, page.text_scale))

    @property
    def page(self) -> Page:
        return replace(
            self._size.page,
            dark=self._colours.currentData() == "dark",
            mono=self._colours.currentData() == "mono",
            title=self._title.text(),
            caption=self._caption.isChecked(),
            clear=self._clear.isChecked(),
        )

    @property
    def _unworded(self) -> Figure:
        return self._asked if self._asking.isChecked() else self._whole

    @property
    def figure(self) -> Figure:
        return self._words.chart if self._words else self._unworded

    def _follow_hiding(self) -> None:
        """Show the words of the whole figure or of its question, but for those that the user has typed."""
        figure = self._unworded
        clear(self._words_place)
        self._words = _ChartWords(figure, self._wording) if isinstance(figure, Chart) else None
        if self._words:
            self._words.changed.connect(self._refresh)
            self._words_place.addWidget(self._words)
        self._title.setText(str(self._wording.get("Title", figure.title)))
        self._title.setCursorPosition(0)
        self._refresh()

    def _refresh(self) -> None:
        is_picture = self._format.currentData() != "csv"
        for part in (self._size, self._colours, self._title, self._caption, self._clear, self._words):
            if part:
                part.setEnabled(is_picture)
        self._save_button.setEnabled(False)
        with self._notice.catching():
            if is_picture:
                self._preview.show_page(self.figure, self.page)
            else:
                self._preview.clear()
                self._preview.show_numbers(self._unworded.table())
            self._save_button.setEnabled(not self._saving.is_running)

    def _save(self) -> None:
        ending = self._format.currentData()
        figure = self._unworded
        name = figure.table_title if isinstance(figure, Tray) and ending == "csv" else self._title.text()
        if isinstance(figure, LuckPicture) and name == figure.title:
            name = figure.name
        path = ask_where_to_save(self, self._workbench, "Export", name, {ending: FORMATS[ending], **FORMATS})
        if path is None:
            return
        with self._notice.catching():
            if file_format(path, list(FORMATS)) != "csv":
                save_figure(self.figure, path, self.page)
                self._finish(path)
            elif len(rows := self._unworded.table()) <= _MOST_ROWS_AT_ONCE:
                save_table(rows, path)
                self._finish(path)
            else:
                self._saving.start(_saved(rows, path))
                self._save_button.setEnabled(False)
                self._preview.setText(f"Saving {len(rows) - 1:,} rows…")

    def _finish(self, path: Path) -> None:
        self._choose(format=file_format(path, list(FORMATS)), unit=self._size.unit)
        self._choose(colours=self._colours.currentData(), clear=self._clear.isChecked())
        self._workbench.export = self._choices
        self._workbench.saved.emit(path)
        self.accept()


def _saved(rows: Table, path: Path) -> Iterator[Path]:
    save_table(rows, path)
    yield path
