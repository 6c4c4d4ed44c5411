"""The window has a light or a dark palette and a size of type, and can present on the whole screen."""

import math
import re
import sys
from dataclasses import asdict
from string import Template

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QColor, QGuiApplication, QKeySequence, QPalette
from PySide6.QtWidgets import QApplication, QMainWindow, QWidget

from dicelab.core.resources import resource
from dicelab.figures.palette import DARK, LIGHT, Palette
from dicelab.gui.workbench import Workbench
from dicelab.store.settings import TEXT_SIZES

THEMES = {"system": "&System", "light": "&Light", "dark": "&Dark"}

_Role = QPalette.ColorRole
_ROLES = {
    "window": (_Role.Window,),
    "surface": (_Role.Base, _Role.ToolTipBase, _Role.Light),
    "control": (_Role.Button, _Role.AlternateBase),
    "text": (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText),
    "muted": (_Role.PlaceholderText,),
    "line": (_Role.Mid, _Role.Midlight, _Role.Dark),
    "accent": (_Role.Highlight, _Role.Link, _Role.Accent),
    "on_accent": (_Role.HighlightedText,),
}

# The least room, at the usual size of type, in which every tab's controls fit.
_LEAST_ROOM = (1000, 560)
_PRESENTED_SCALE = 1.15
# The teacher reads the rows of titles from nearby, and the class needs their height.
_PRESENTED_TITLES = 0.7
_SETTLING_MS = 60


def presenting_keys() -> list[QKeySequence]:
    """Return the system's keys for full screen and F11, with the one to name first. A Mac keeps F11."""
    usual = QKeySequence(Qt.Key.Key_F11)
    system = [key for key in QKeySequence.keyBindings(QKeySequence.StandardKey.FullScreen) if key != usual]
    return [*system, usual] if sys.platform == "darwin" else [usual, *system]


def palette_for(theme: str) -> Palette:
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    return DARK if theme == "dark" or (theme != "light" and system_is_dark) else LIGHT


def apply_theme(window: QWidget, workbench: Workbench) -> None:
    """Style the application. Lengths in `tx` follow the text, in `px` the controls, in `nx` the titles."""
    palette, controls = workbench.palette, workbench.control_scale
    titles = controls * _PRESENTED_TITLES if workbench.is_presenting else controls
    scales = {"tx": workbench.text_scale, "px": controls, "nx": max(titles, 1)}
    colours = QPalette(QColor(palette.window))
    for name, roles in _ROLES.items():
        for role in roles:
            colours.setColor(role, QColor(palette.colour(name)))
    for role in _ROLES["text"]:
        colours.setColor(QPalette.ColorGroup.Disabled, role, QColor(palette.faint))
    QApplication.setPalette(colours)

    def scaled(length: re.Match[str]) -> str:
        return f"{round(int(length[1]) * scales[length[2]])}px"

    sheet = Template(
        re.sub(r"\b([2-9]|\d\d+)(px|tx|nx)", scaled, resource("style.qss").read_text(encoding="utf-8"))
    )
    window.setStyleSheet(sheet.safe_substitute(asdict(palette), icons=resource("icons").as_posix()))


class Presenter(QObject):
    """Figures and findings take the scale that is asked for. Controls grow only as far as they fit."""

    def __init__(self, window: QMainWindow, workbench: Workbench, size: int, spare: list[QWidget]) -> None:
        super().__init__(window)
        self._window, self._workbench, self._spare = window, workbench, spare
        self.size = size
        self._is_presenting = self._wants_controls = False
        self._settled = QTimer(self, singleShot=True, interval=_SETTLING_MS)
        self._settled.timeout.connect(self._apply)
        window.installEventFilter(self)

    def eventFilter(self, _window: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self._apply()
        elif event.type() == QEvent.Type.Resize:
            self._settled.start()
        elif event.type() == QEvent.Type.WindowStateChange and not self._window.isFullScreen():
            self.present(False)
        return False

    def change_size(self, steps: int) -> None:
        """Change the size of type by so many steps, or back to the usual size with none."""
        at = TEXT_SIZES.index(self.size) + steps if steps else 0
        self.size = TEXT_SIZES[min(max(at, 0), len(TEXT_SIZES) - 1)]
        self._apply()

    def present(self, is_presenting: bool) -> None:
        if is_presenting == self._is_presenting:
            return
        self._is_presenting, self._wants_controls = is_presenting, False
        for widget in self._spare:
            widget.setVisible(not is_presenting)
        state, full = self._window.windowState(), Qt.WindowState.WindowFullScreen
        self._window.setWindowState(state | full if is_presenting else state & ~full)
        self._apply()

    def toggle_controls(self) -> None:
        self._wants_controls = not self._wants_controls
        self._apply()

    def _apply(self) -> None:
        fits = min(self._window.width() / _LEAST_ROOM[0], self._window.height() / _LEAST_ROOM[1])
        # In steps, because each change restyles the whole window.
        fits = max(math.floor(fits * 20) / 20, 1)
        scale = self.size / 100
        if self._is_presenting:
            # The type is large already, and the figures must keep some room.
            scale = math.sqrt(scale) * fits * _PRESENTED_SCALE
        hides_controls = self._is_presenting and not self._wants_controls
        self._workbench.set_scales(scale, min(scale, fits), self._is_presenting, hides_controls)
