"""This starts the application.

Faults go to `errors.log`: the window outlives an exception, and reports a crash at its next start.
"""

import faulthandler
import re
import signal
import sys
import time
import traceback
from contextlib import ExitStack, suppress
from types import TracebackType
from typing import TextIO

from PySide6.QtCore import QLocale, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QWidget

from dicelab.core.die import Die
from dicelab.core.errors import DiceError
from dicelab.core.resources import VERSION, resource
from dicelab.figures.drawing import font
from dicelab.gui.odds_of_bodies import plan_compiling, start_compiling
from dicelab.gui.widgets.dialogs import tell
from dicelab.gui.window import MainWindow
from dicelab.store.kept_files import home, make_home

_LOG = "errors.log"
# How faulthandler opens a trace. On Windows it also lists, by their codes, exceptions that do no harm.
_CRASH = re.compile(r"^(?:Fatal Python error: |Windows fatal exception: (?!code))", re.MULTILINE)
_REPORTED = "The crash above was reported at this start."

_THREAD_TURN_SECONDS = 0.0005


def _open_log() -> TextIO:
    return (make_home() / _LOG).open("a+", encoding="utf-8", errors="replace")


def _log(report: str) -> str:
    """Append to the log, and say where the report can be found."""
    try:
        with _open_log() as log:
            log.write(f"{time.strftime('%Y-%m-%dT%H:%M:%S%z')} dicelab {VERSION}\n{report}\n")
    except (OSError, DiceError):
        return "The error log could not be written, so the details are only here."
    return f"The details are in {home() / _LOG}."


def _unreported_crash(log: TextIO) -> str:
    log.seek(0)
    news = log.read().rpartition(_REPORTED)[2]
    return news[crash.start() :] if (crash := _CRASH.search(news)) else ""


class CrashReporter:
    """While entered, the reporter is `sys.excepthook`, and a native crash leaves its trace in the log."""

    def __init__(self) -> None:
        self._window: QWidget | None = None
        self._seen: set[str] = set()
        self._last_crash = ""
        self._on_exit = ExitStack()

    def __enter__(self) -> "CrashReporter":
        # A home folder that cannot be written must not keep the window from opening.
        with suppress(OSError, DiceError):
            log = self._on_exit.enter_context(_open_log())
            self._last_crash = _unreported_crash(log)
            faulthandler.enable(log)
            self._on_exit.callback(faulthandler.disable)
        return self

    def __exit__(self, *_: object) -> None:
        self._on_exit.close()

    def report_in(self, window: QWidget) -> None:
        """Tell of the last crash in this window, and of every exception from now on."""
        self._window = window
        self._on_exit.callback(setattr, sys, "excepthook", sys.excepthook)
        sys.excepthook = self._report
        if self._last_crash:
            news = "dicelab crashed when it was last used. Your work has been brought back."
            tell(window, f"{news}\n\n{_log(_REPORTED)}", self._last_crash)

    def _report(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        # A fault in painting comes again with every frame: one dialog for it at a time is enough.
        place, window = "".join(traceback.format_tb(trace)), self._window
        if place in self._seen or window is None:
            return
        self._seen.add(place)
        report = "".join(traceback.format_exception(kind, error, trace))
        if isinstance(error, DiceError):
            message, report = str(error), ""
        else:
            fault = f"Something went wrong inside dicelab: {kind.__name__}: {error}"
            message = f"{fault}\n\nYou can carry on. {_log(report)}"

        def show() -> None:
            tell(window, message, report).finished.connect(lambda: self._seen.discard(place))

        QTimer.singleShot(0, window, show)


def prepare(app: QApplication) -> None:
    # Many calls into Qt and NumPy hand Python over to a busy job. It would keep it for 5 ms each time.
    sys.setswitchinterval(_THREAD_TURN_SECONDS)
    app.setApplicationName("dicelab")
    app.setDesktopFileName("org.dicelab.dicelab")
    app.setStyle("Fusion")
    app.setFont(font())
    app.setWindowIcon(QIcon(str(resource("icons/dicelab.svg"))))
    # Spin boxes then write numbers as the rest of the window does.
    QLocale.setDefault(QLocale(QLocale.Language.English))


def run(die: Die | None) -> int:
    app = QApplication(["dicelab"])
    prepare(app)
    # Python's own handler would only raise inside the next Qt callback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with CrashReporter() as reporter:
        plan_compiling()
        window = MainWindow(die)
        window.opened.connect(start_compiling)
        window.show()
        reporter.report_in(window)
        return app.exec()
