"""Choosing how to export a figure, with a preview of the result."""

from dataclasses import replace

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPixmap, QTransform
from PySide6.QtWidgets import QComboBox, QDialog, QLabel, QLineEdit, QWidget

from dicelab.core.display import displayed
from dicelab.figures.charts.chart import Chart
from dicelab.figures.export.formats import save_figure, to_image
from dicelab.figures.figure import Figure
from dicelab.figures.page import Page
from dicelab.gui.widgets.basics import (
    GAP,
    STRETCH,
    WIDE,
    Notice,
    button,
    checkbox,
    clear,
    column,
    described,
    form,
    row,
    scrolled,
)
from dicelab.gui.widgets.chart_words import ChartWords
from dicelab.gui.widgets.dialogs import ask_where_to_save
from dicelab.gui.widgets.page_size import PageSize
from dicelab.gui.workbench import Workbench
from dicelab.store.files import file_format
from dicelab.store.tables import save_table

FORMATS = {
    "png": "PNG image",
    "svg": "SVG drawing",
    "pdf": "PDF document",
    "csv": "CSV table of the numbers",
}
_PREVIEW = QSize(560, 490)
_FIELDS_WIDTH = 360
_CHECK_COLOUR, _CHECK_PIXELS = QColor(128, 128, 128, 40), 10


def _put_checks_behind(pixmap: QPixmap) -> None:
    """The usual sign of a clear background."""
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

    def show_numbers(self, figure: Figure) -> None:
        rows = figure.table()
        lines = (", ".join(f"{c:.4g}" if isinstance(c, float) else str(c) for c in r) for r in rows[:14])
        self.setText(displayed("\n".join(line[:80] for line in lines)) + ("\n…" if len(rows) > 14 else ""))
        self.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)


class ExportDialog(QDialog):
    def __init__(self, parent: QWidget, workbench: Workbench, figure: Figure, page: Page) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export")
        self._workbench, self._whole, self._figure = workbench, figure, figure
        self._format = described(QComboBox(), "Format", "SVG and PDF stay sharp at any size")
        for ending, description in FORMATS.items():
            self._format.addItem(description, ending)
        self._size = PageSize(page)
        self._title = described(QLineEdit(figure.title, maxLength=160), "Title", "The heading of the picture")
        self._caption = checkbox("Caption", "The line under the title, with n, the seed and any weights")
        self._dark = checkbox("Dark", "For dark slides; light suits paper")
        self._clear = checkbox("Clear background", "Let whatever lies behind the picture show through")
        self._clear.setChecked(page.clear)
        self._caption.setChecked(page.caption)
        self._dark.setChecked(page.dark)
        self._notice, self._preview = Notice(), Preview(_PREVIEW)
        self._picture_parts = [self._size, self._title, self._caption, self._dark, self._clear]
        asking = checkbox("Hide the answer", "For a worksheet: nothing tells the die's weights", self._ask)
        self._words_place = column()
        self._words: ChartWords | None = None
        fields = column(
            form(self._format),
            self._size,
            form(self._title),
            row(self._caption, self._dark, self._clear),
            self._words_place,
        )
        fields.addStretch()
        area = scrolled(fields, "Options")
        area.setMinimumWidth(round(_FIELDS_WIDTH * workbench.control_scale))
        save = button("Save…", "Choose where to save the file", self._save, "primary")
        buttons = row(asking, STRETCH, button("Cancel", "Close without saving", self.reject), save)
        self.setLayout(
            row(column((area, 1), self._notice, buttons), self._preview, spacing=WIDE, margin=WIDE)
        )
        save.setDefault(True)
        for changed in (self._format.currentIndexChanged, self._title.textChanged, self._size.changed):
            changed.connect(self._refresh)
        for box in (self._caption, self._dark, self._clear):
            box.toggled.connect(self._refresh)
        asking.setVisible(isinstance(figure, Chart) and figure.worksheet is not None)
        self._ask(False)

    @property
    def page(self) -> Page:
        dark, caption = self._dark.isChecked(), self._caption.isChecked()
        return replace(
            self._size.page,
            dark=dark,
            title=self._title.text(),
            caption=caption,
            clear=self._clear.isChecked(),
        )

    @property
    def figure(self) -> Figure:
        return self._words.chart if self._words else self._figure

    def _ask(self, is_asking: bool) -> None:
        """A worksheet is another chart, with its own title, series and numbers."""
        self._figure = whole = self._whole
        if isinstance(whole, Chart):
            chart = whole.worksheet() if is_asking and whole.worksheet else whole
            self._figure = replace(chart, hidden=whole.hidden, labels_bars=whole.labels_bars)
            clear(self._words_place)
            self._words = ChartWords(self._figure)
            self._words.changed.connect(self._refresh)
            self._words_place.addWidget(self._words)
        self._title.setText(self._figure.title)
        self._title.setCursorPosition(0)
        self._refresh()

    def _refresh(self) -> None:
        is_picture = self._format.currentData() != "csv"
        for part in filter(None, [*self._picture_parts, self._words]):
            part.setEnabled(is_picture)
        if is_picture:
            self._preview.show_page(self.figure, self.page)
        else:
            self._preview.show_numbers(self._figure)

    def _save(self) -> None:
        ending = self._format.currentData()
        path = ask_where_to_save(
            self, self._workbench, "Export", self._title.text(), {ending: FORMATS[ending], **FORMATS}
        )
        if path is None:
            return
        with self._notice.catching():
            if file_format(path, list(FORMATS)) == "csv":
                save_table(self._figure.table(), path)
            else:
                save_figure(self.figure, path, self.page)
            self._workbench.saved.emit(path)
            self.accept()
