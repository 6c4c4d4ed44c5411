"""These widgets keep an answer back while the workbench `hides_answer`, so that a class can predict it."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from dicelab.figures.questions import Cover
from dicelab.gui.widgets.basics import GAP, PlainLabel, button, described, label, row
from dicelab.gui.workbench import Workbench

HIDING_KEY = "Ctrl+R"


class AnswerLabel(PlainLabel):
    """The label's text is an answer. While that is hidden it shows its question, which may be empty."""

    def __init__(self, workbench: Workbench, question: str = "", style: str = "", wrap: bool = True) -> None:
        super().__init__(wrap=wrap)
        self.setObjectName(style)
        self.setMinimumWidth(1)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._workbench, self.answer = workbench, ""
        self._question: str | None = question
        workbench.hiding_changed.connect(self._follow_switch)
        self._show()

    def _follow_switch(self) -> None:
        """Keep the room that the answer had, so that the switch moves nothing."""
        if self.minimumHeight() != self.maximumHeight():
            keeps_room = self._workbench.hides_answer and self.isVisible()
            self.setMinimumHeight(max(self.heightForWidth(self.width()), 0) if keeps_room else 0)
        self._show()

    def setText(self, text: str) -> None:
        self.answer = text
        self._show()

    def ask(self, question: str | None) -> None:
        """Take another question. With None, the text gives nothing away, and stays."""
        self._question = question
        self._show()

    def _show(self) -> None:
        question = self._question if self._workbench.hides_answer else None
        super().setText(self.answer if question is None else question)


class CoverView(QWidget):
    def __init__(self, workbench: Workbench) -> None:
        super().__init__()
        self._workbench = workbench
        described(self, "The answer is hidden", f"Reveal shows it ({HIDING_KEY})")
        workbench.look_changed.connect(self.update)

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            zoom = self._workbench.control_scale
            painter.scale(zoom, zoom)
            box = QRectF(0, 0, self.width() / zoom, self.height() / zoom)
            Cover().paint(painter, box, self._workbench.palette)


class Covered(QStackedWidget):
    """A cover takes the place and the size of a widget that is all answer, such as a table."""

    def __init__(self, workbench: Workbench, answer: QWidget) -> None:
        super().__init__()
        self._workbench = workbench
        self.addWidget(answer)
        self.addWidget(CoverView(workbench))
        self.setSizePolicy(answer.sizePolicy())
        workbench.hiding_changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        self.setCurrentIndex(int(self._workbench.hides_answer))


class RevealBar(QFrame):
    """The bar says that the answer is hidden, for as long as it is, and offers to reveal it."""

    def __init__(self, workbench: Workbench) -> None:
        super().__init__()
        self.setObjectName("hiding")
        self._workbench = workbench
        tooltip = f"Show the true chances and the answers, in every tab ({HIDING_KEY})"
        reveal = button("Reveal", tooltip, lambda: workbench.hide_answer(False), "primary")
        # The bar goes with the click, and must not take the keyboard from the tab in doing so.
        reveal.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        layout = row(label("The answer is hidden"), reveal)
        layout.setContentsMargins(GAP, 0, 0, 0)
        self.setLayout(layout)
        workbench.hiding_changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        self.setHidden(not self._workbench.hides_answer)
