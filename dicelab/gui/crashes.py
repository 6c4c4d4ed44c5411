"""An unexpected exception goes to a log file and a dialog, and the window lives on."""

import sys
import time
import traceback
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

import dicelab
from dicelab.core.errors import DiceError
from dicelab.gui.widgets.dialogs import tell
from dicelab.store.session import make_home


def _log(report: str) -> str:
    """Append to the log, and say where the report can be found."""
    try:
        path = make_home() / "errors.log"
        with path.open("a", encoding="utf-8", errors="replace") as log:
            log.write(f"{time.strftime('%Y-%m-%dT%H:%M:%S%z')} dicelab {dicelab.__version__}\n{report}\n")
    except (OSError, DiceError):
        return "The error log could not be written, so the details are only here."
    return f"The details are in {path}."


class CrashReporter:
    """While entered, it is `sys.excepthook`."""

    def __init__(self, window: QWidget) -> None:
        self._window = window
        self._seen: set[str] = set()

    def __enter__(self) -> None:
        self._previous, sys.excepthook = sys.excepthook, self._report

    def __exit__(self, *_: object) -> None:
        sys.excepthook = self._previous

    def _report(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        # A fault in painting comes again with every frame: one dialog for it at a time is enough.
        place = "".join(traceback.format_tb(trace))
        if place in self._seen:
            return
        self._seen.add(place)
        report = "".join(traceback.format_exception(kind, error, trace))
        if isinstance(error, DiceError):
            message, report = str(error), ""
        else:
            fault = f"Something went wrong inside dicelab: {kind.__name__}: {error}"
            message = f"{fault}\n\nYou can carry on. {_log(report)}"

        def show() -> None:
            tell(self._window, message, report).finished.connect(lambda: self._seen.discard(place))

        QTimer.singleShot(0, self._window, show)
