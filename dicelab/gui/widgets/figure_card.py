"""A figure has a view, a card round it with Copy, Export and Enlarge, and a stage on which it is enlarged."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Generic, TypeVar

from PySide6.QtCore import QPointF, QRectF, QSize, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QGuiApplication,
    QHideEvent,
    QIcon,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QAbstractButton, QButtonGroup, QFrame, QLayout, QWidget

from dicelab.core.resources import resource
from dicelab.figures.drawing import Figure
from dicelab.figures.page import Page
from dicelab.figures.questions import without_answer
from dicelab.gui.widgets.basics import (
    GAP,
    TIGHT,
    WIDE,
    Part,
    button,
    choice_of,
    column,
    label,
    panel,
    row,
    scrolled,
    shrinkable,
)
from dicelab.gui.workbench import Workbench

View = TypeVar("View", bound="FigureView")

_CONFIRMATION_MS = 1500
_ENLARGED_TEXT = 1.3
_BUTTONS_WIDTH = 190


def _icon(name: str) -> QIcon:
    return QIcon(str(resource(f"icons/{name}.svg")))


class FigureView(QWidget):
    """The view shows a figure by letting it paint itself.

    Large type never leaves it less than `least_room`.
    """

    least_room = (280, 160)
    least_zoom = 1.0

    def __init__(self, workbench: Workbench) -> None:
        super().__init__()
        self.workbench = workbench
        self.figure: Figure | None = None
        self.is_enlarged = False
        self.question = ""
        """The question heads the cover of a figure that cannot be shown without its answer."""
        self._asked: tuple[Figure, Figure] | None = None
        workbench.look_changed.connect(self.redraw)
        workbench.hiding_changed.connect(self.redraw)

    @property
    def shown(self) -> Figure | None:
        """Return the figure as it may be seen, which is without its answer while that is hidden."""
        if self.figure is None or not self.workbench.hides_answer:
            return self.figure
        if self._asked is None or self._asked[0] is not self.figure:
            self._asked = self.figure, without_answer(self.figure, self.question)
        return self._asked[1]

    @property
    def zoom(self) -> float:
        wanted = self.workbench.text_scale * (_ENLARGED_TEXT if self.is_enlarged else 1)
        return max(
            min(wanted, self.width() / self.least_room[0], self.height() / self.least_room[1]),
            self.least_zoom,
        )

    def show_figure(self, figure: Figure) -> None:
        self.figure = figure
        self.redraw()

    def figure_to_export(self) -> Figure | None:
        return self.figure

    def redraw(self) -> None:
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self.workbench.palette.surface))
            if figure := self.shown:
                painter.scale(self.zoom, self.zoom)
                box = QRectF(QPointF(), self.size().toSizeF() / self.zoom)
                figure.paint(painter, box, self.workbench.palette)


class FigureStage(QFrame):
    """The stage is the part of a tab that holds its figures, any of which can fill it alone."""

    changed = Signal()

    def __init__(self, workbench: Workbench, figures: QLayout) -> None:
        super().__init__()
        self._figures = panel(figures)
        self.setLayout(column(self._figures))
        self.enlarged: QWidget | None = None
        self._stand_in = QWidget(self)
        self._stand_in.hide()
        # The rest stays shown beneath the cover, because a hidden page stops renewing its figures.
        self._front = column()
        self._cover = panel(self._front)
        self._cover.setParent(self)
        self._cover.setAutoFillBackground(True)
        self._cover.hide()
        workbench.look_changed.connect(self._cover.update)

    def enlarge(self, card: QWidget) -> None:
        self.restore()
        self._stand_in.setSizePolicy(card.sizePolicy())
        _swap(card, self._stand_in)
        self._front.addWidget(card)
        self.enlarged = card
        self._cover.setGeometry(self.rect())
        self._cover.show()
        card.show()
        self._cover.raise_()
        self.changed.emit()

    def restore(self) -> None:
        if card := self.enlarged:
            self.enlarged = None
            self._front.removeWidget(card)
            _swap(self._stand_in, card)
            self._stand_in.hide()
            self._stand_in.setParent(self)
            self._cover.hide()
            self.changed.emit()

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._cover.setGeometry(self.rect())

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.restore()


def _swap(old: QWidget, new: QWidget) -> None:
    if (parent := old.parentWidget()) and (layout := parent.layout()):
        layout.replaceWidget(old, new)
        new.show()


class FigureCard(QFrame, Generic[View]):
    def __init__(
        self,
        heading: str,
        view: View,
        *,
        page: Page | None = None,
        below: tuple[Part, ...] = (),
        scrolls: bool = False,
    ) -> None:
        super().__init__()
        self.setObjectName("card")
        self.view = view
        self.name = heading
        """A lesson knows the card by this name, which stays when its heading changes."""
        self.heading = shrinkable(label(heading, "heading"))
        self._page = self._copied_page = page or Page()
        self._wordings: dict[str, dict[str, str | bool]] = {}
        self._copy = button("Copy", "Copy this figure to the clipboard as an image", self.copy, "quiet")
        self._export = button(
            "Export…", "Save this figure as PNG, SVG or PDF, or its numbers as CSV", self.export, "quiet"
        )
        self._enlarge = button("", "Show this figure alone, or go back (Esc)", self._toggle_size, "quiet")
        self._enlarge.setIcon(_icon("enlarge"))
        self._enlarge.setCheckable(True)
        self._stage: FigureStage | None = None
        self._choices: list[QAbstractButton] = []
        self._name(heading)
        self.header = row((self.heading, 1), self._copy, self._export, self._enlarge, spacing=0)
        shown = scrolled(column(view), f"{heading}, scrolling") if scrolls else view
        layout = column(self.header, (shown, 1), *below, spacing=TIGHT)
        layout.setContentsMargins(WIDE, GAP, WIDE - TIGHT, GAP)
        self.setLayout(layout)
        view.workbench.look_changed.connect(self._follow_look)
        self._follow_look()

    def _follow_look(self) -> None:
        for control in (self._copy, self._export):
            control.setVisible(not self.view.workbench.is_presenting)

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._fit_buttons()

    def _fit_buttons(self) -> None:
        """Where words would crowd the heading out, icons stand in for them."""
        metrics, scale = self.heading.fontMetrics(), self.view.workbench.control_scale
        choices = sum(choice.sizeHint().width() for choice in self._choices)
        has_room = (
            metrics.horizontalAdvance(self.heading.text()) + choices + _BUTTONS_WIDTH * scale < self.width()
        )
        for control, word, icon in ((self._copy, "Copy", "copy"), (self._export, "Export…", "export")):
            control.setText(word if has_room else "")
            control.setIcon(QIcon() if has_room else _icon(icon))
        for control in (self._copy, self._export, self._enlarge):
            control.setIconSize(QSize(16, 16) * scale)

    def showEvent(self, _event: QShowEvent) -> None:
        above = self.parentWidget()
        while above and not (isinstance(above, FigureStage) or above.isWindow()):
            above = above.parentWidget()
        if self._stage is None and isinstance(above, FigureStage):
            self._stage = above
            above.changed.connect(self._follow_stage)
        self._enlarge.setVisible(self._stage is not None)

    def _toggle_size(self) -> None:
        if self._stage and self.view.is_enlarged:
            self._stage.restore()
        elif self._stage:
            self._stage.enlarge(self)
        self._enlarge.setFocus()

    def _follow_stage(self) -> None:
        self.view.is_enlarged = self._stage is not None and self._stage.enlarged is self
        self._enlarge.setChecked(self.view.is_enlarged)
        self.view.redraw()

    def show_as(self, heading: str, figure: Figure, page: Page | None = None) -> None:
        if page and page != self._page:
            self._page = self._copied_page = page
        if heading != self.accessibleName():
            self._name(heading)
            self._fit_buttons()
        self.view.show_figure(figure)

    def _name(self, heading: str) -> None:
        self.setAccessibleName(heading)
        self.heading.setText(heading)
        self._copy.setAccessibleName(f"Copy {heading}")
        self._export.setAccessibleName(f"Export {heading}")
        self._enlarge.setAccessibleName(f"Enlarge {heading}")

    def add_choice(
        self, tooltips: Mapping[str, str], action: Callable[[], object], is_heading: bool = False
    ) -> QButtonGroup:
        """Add a button for each way to show the figure, in the header or as its heading. Ids count from 0."""
        group = choice_of(self, tooltips, action)
        self._choices = group.buttons()
        following = self.heading if is_heading else self._copy
        for choice in self._choices:
            self.header.insertWidget(self.header.indexOf(following), choice)
        self.header.insertSpacing(self.header.indexOf(following), GAP)
        if is_heading:
            self.heading.clear()
        return group

    def copy(self) -> None:
        from dicelab.figures.export import to_image

        if figure := self.view.figure_to_export():
            if self.view.workbench.hides_answer:
                figure = without_answer(figure, self.view.question)
            QGuiApplication.clipboard().setImage(to_image(figure, self._copied_page))
            self._copy.setText("Copied")
            QTimer.singleShot(_CONFIRMATION_MS, self, self._fit_buttons)

    def export(self, ending: str = "") -> None:
        from dicelab.gui.widgets.export_dialog import ExportDialog

        if figure := self.view.figure_to_export():
            # What was typed for one die's figure would be wrong on another's.
            wording = self._wordings.setdefault(figure.title, {})
            dialog = ExportDialog(
                self, self.view.workbench, figure, self._page, self.view.question, wording, ending
            )
            if dialog.exec():
                self._copied_page = replace(dialog.page, title=None, caption=True)
            dialog.deleteLater()
