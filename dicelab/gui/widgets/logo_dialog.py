"""Choosing a logo's file, and seeing what of it will be cut."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDialog, QLabel, QWidget

from dicelab.core import limits
from dicelab.core.marks import Logo
from dicelab.gui.jobs import Job, LatestJob, once
from dicelab.gui.widgets.basics import (
    STRETCH,
    WIDE,
    Notice,
    button,
    cancel_button,
    checkbox,
    column,
    described,
    label,
    row,
    slider,
)
from dicelab.gui.widgets.dialogs import ask_what_to_open
from dicelab.gui.widgets.making import outline_picture
from dicelab.gui.workbench import Workbench
from dicelab.shapes.marks.outlines import outline_from_text

if TYPE_CHECKING:
    from dicelab.shapes.marks.logos import Artwork

_PREVIEW_SIZE = QSize(400, 300)
# These are the same in both themes, since a picture in reverse would seem to be inverted.
_FACE, _CUT = "#f2efe8", "#22252b"


def _artwork(path: Path) -> "Artwork":
    # The libraries that read pictures are slow to import.
    from dicelab.shapes.marks.logos import Artwork

    return Artwork(path)


class _LogoDialog(QDialog):
    """The dialog shows the outline that would be cut. If it is accepted, that is its `logo`."""

    def __init__(self, parent: QWidget, path: Path) -> None:
        super().__init__(parent)
        self.setWindowTitle("What will be cut")
        self.logo: Logo | None = None
        self._preview = described(QLabel(alignment=Qt.AlignmentFlag.AlignCenter), "Preview", "As it is cut")
        self._preview.setMinimumSize(_PREVIEW_SIZE + QSize(WIDE, WIDE))
        self._preview.setStyleSheet(f"QLabel[accessibleName=Preview] {{ background: {_FACE}; }}")
        self._status, self._notice = label("Reading…", "muted"), Notice()
        self._invert = checkbox("Invert", "Cut the rest of the picture instead", lambda _: self._trace())
        least, most = limits.LOGO_THRESHOLDS
        self._threshold = slider("Threshold", "How far from the background's colour a cut part is", most, 50)
        self._threshold.setMinimum(least)
        self._threshold.valueChanged.connect(self._trace)
        self._percent = label()
        self._percent.setMinimumWidth(self._percent.fontMetrics().horizontalAdvance("100%"))
        self._use = button("Use logo", "Cut what is shown", self.accept, "primary")
        for control in (self._invert, self._threshold, self._use):
            control.setEnabled(False)
        choices = row(self._invert, label("Threshold"), (self._threshold, 1), self._percent, spacing=WIDE)
        buttons = row(self._status, STRETCH, self._use, cancel_button("Leave the marks alone", self.reject))
        # A refusal takes the picture's place, so that the slider does not move while it is dragged.
        self._preview.setLayout(column(STRETCH, self._notice, STRETCH, margin=WIDE))
        self.setLayout(column((self._preview, 1), choices, buttons, margin=WIDE))
        self._use.setDefault(True)

        self._reading, self._tracing = Job(self), LatestJob(self)
        self._reading.progressed.connect(self._take_artwork)
        self._reading.refused.connect(self._refuse)
        self._tracing.answered.connect(self._show)
        self._tracing.refused.connect(self._refuse)
        self.finished.connect(self._stop)
        self._reading.start(once(partial(_artwork, path)))

    def _stop(self) -> None:
        self._reading.stop()
        self._tracing.stop()

    def _take_artwork(self, artwork: "Artwork") -> None:
        self._artwork = artwork
        with QSignalBlocker(self._threshold):
            self._threshold.setValue(artwork.usual_threshold)
        self._invert.setEnabled(True)
        self._threshold.setEnabled(True)
        self._invert.setFocus()
        self._trace()

    def _trace(self) -> None:
        choices = self._invert.isChecked(), self._threshold.value()
        self._percent.setText(f"{self._threshold.value()}%")
        self._use.setEnabled(False)
        self._tracing.request(choices, once(partial(self._artwork.logo, *choices)))

    def _show(self, logo: Logo) -> None:
        self.logo = logo
        self._preview.setPixmap(outline_picture(outline_from_text(logo.outline), _PREVIEW_SIZE, QColor(_CUT)))
        self._status.setText("The dark parts are cut.")
        self._notice.say()
        self._use.setEnabled(True)

    def _refuse(self, cause: str) -> None:
        self._preview.clear()
        self._status.setText("")
        self._notice.say(cause)


def ask_for_logo(parent: QWidget, workbench: Workbench) -> Logo | None:
    path = ask_what_to_open(parent, workbench, "Choose a logo", "Pictures (*.svg *.png *.jpg *.jpeg)")
    if not path:
        return None
    dialog = _LogoDialog(parent, path)
    logo = dialog.logo if dialog.exec() else None
    dialog.deleteLater()
    return logo
