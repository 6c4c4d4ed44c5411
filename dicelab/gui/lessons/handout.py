"""A lesson is printed by showing each step in an unseen tab, and taking its figures.

That happens in a second process with an empty home folder. So the window stays live, the user's files stay as
they are, and no private record reaches the paper.
"""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QAbstractAnimation, QCoreApplication, QSize, QTimer
from PySide6.QtWidgets import QApplication, QProgressBar, QWidget

from dicelab.core.errors import DiceError, LimitError, quoted
from dicelab.core.processes import bounded
from dicelab.core.sampling import repeat_seeds
from dicelab.figures.charts.chart import Chart
from dicelab.figures.charts.grid import OutcomeGrid
from dicelab.figures.charts.layers import LayerForm, Style, layer
from dicelab.figures.die.throw_scene import ThrowScene
from dicelab.figures.die.tray import Tray
from dicelab.figures.drawing import Figure, font
from dicelab.figures.handout import Task, handout_pdf, local_paper
from dicelab.figures.palette import LIGHT
from dicelab.figures.qt_setup import qt_running
from dicelab.figures.questions import Cover, without_answer
from dicelab.gui.jobs import Job
from dicelab.gui.lessons.screens import tab_showing
from dicelab.gui.widgets.basics import checkbox, column, described, drop_down, form, label
from dicelab.gui.widgets.dialogs import FormDialog, ask_where_to_save
from dicelab.gui.widgets.figure_card import FigureCard
from dicelab.gui.widgets.tab import Tab
from dicelab.gui.workbench import Workbench
from dicelab.store.files import PathLike, check_writable, file_format, write_atomically
from dicelab.store.kept_files import home
from dicelab.store.lessons import Lesson, Screen, Step
from dicelab.store.predictions import FOLDER as PREDICTIONS

PAPER_NAMES = {"a4": "A4", "letter": "US Letter"}

_TAB_SIZE, _GRID_PIXELS = QSize(1366, 680), 240
_MOST_SECONDS_A_STEP, _MOST_BYTES = 120, 3_000_000_000
_POLL_SECONDS, _LONGEST_DELAY_MS = 0.01, 600
# A second figure is printed if the tab gives it this share of the room that the first has.
_LEAST_SHARE_OF_ROOM = 0.8


def _settle(host: QWidget, deadline: float) -> None:
    """Let the tab finish its work, and skip its animations."""
    calm_rounds = 0
    while calm_rounds < 3:
        if time.monotonic() > deadline:
            raise LimitError(f"It takes over {_MOST_SECONDS_A_STEP} seconds to show. Make it roll less.")
        QCoreApplication.processEvents()
        moving = [one for one in host.findChildren(QAbstractAnimation) if one.state() == one.State.Running]
        for animation in moving:
            animation.setCurrentTime(animation.totalDuration())
        delays = (one for one in host.findChildren(QTimer) if one.isSingleShot() and one.isActive())
        is_waiting = any(delay.interval() <= _LONGEST_DELAY_MS for delay in delays)
        is_busy = moving or is_waiting or any(job.is_running for job in host.findChildren(Job))
        calm_rounds = 0 if is_busy else calm_rounds + 1
        time.sleep(_POLL_SECONDS)


def _main_figures(tab: Tab, only_charts: bool = False) -> tuple[Figure, ...]:
    """Return the enlarged figure, or else the one or two with the most room. A single throw comes last."""
    cards = [card for card in tab.findChildren(FigureCard) if card.isVisible()]
    areas: list[tuple[int, Figure]] = []
    for card in [card for card in cards if card is tab.stage.enlarged] or cards:
        if (figure := card.view.figure_to_export()) and tab.workbench.hides_answer:
            figure = without_answer(figure, card.view.question)
        if (
            figure
            and (isinstance(figure, Chart | OutcomeGrid) or not only_charts)
            and not isinstance(figure, Cover)
        ):
            areas.append(
                (0 if isinstance(figure, Tray | ThrowScene) else card.width() * card.height(), figure)
            )
    areas.sort(key=lambda pair: pair[0], reverse=True)
    return tuple(figure for area, figure in areas[:2] if area >= _LEAST_SHARE_OF_ROOM * areas[0][0])


def _to_fill_in(figure: Figure) -> Figure:
    """Return the figure, with gridlines if it is a chart that has no data yet."""
    guides = (LayerForm.DASHES, LayerForm.NOTES)
    if isinstance(figure, Chart) and not any(
        one.y.any() for one in figure.layers if one.style.form not in guides
    ):
        # This loads pyqtgraph, which the window opens without.
        from dicelab.figures.charts.plot import ticks

        x, y = figure.x, replace(figure.y, names=ticks(figure.y, _GRID_PIXELS, True))
        lines = (
            layer("", Style(LayerForm.THREADS, "faint"), (x.low, x.high), (at, at)) for at in y.names or ()
        )
        return replace(figure, y=y, layers=(*lines, *(one for one in figure.layers if one.label)))
    return figure


def _needs_its_rolls(screen: Screen) -> bool:
    """Return whether the step rolls a die with secret weights, of which only its rolls can tell."""
    is_loaded = screen.die is not None and len(set(screen.die.weights)) > 1
    return screen.tab == "Roller" and (is_loaded or screen.tabs.roller.mystery is not None)


def _task(step: Step, has_answers: bool) -> Task:
    """Return the step as it ends, or for pupils as they first see it, with its answer hidden."""
    host, deadline = QWidget(), time.monotonic() + _MOST_SECONDS_A_STEP
    workbench, tab = tab_showing(step.screen, host, LIGHT)
    assert isinstance(tab, Tab)
    host.setLayout(column(tab))
    host.resize(_TAB_SIZE)
    host.show()
    try:
        _settle(host, deadline)
        # In Shapes a press only plays a film, which paper cannot show.
        rolls = () if step.screen.tab == "Shapes" else step.rolls
        is_prediction = bool(rolls) and not (has_answers or _needs_its_rolls(step.screen))
        for amount in () if is_prediction else rolls:
            workbench.roll_wanted.emit(amount)
            _settle(host, deadline)
        workbench.hide_answer()
        _settle(host, deadline)
        question = step.text or (tab.finding.text() if tab.finding.text() != tab.finding.answer else "")
        if not has_answers:
            # Before the rolls, only a chart or grid is of use. Those in Unbias do not show what is accepted.
            if is_prediction and step.screen.tab == "Unbias":
                return Task(step.title, question, ())
            figures = _main_figures(tab, only_charts=is_prediction)
            return Task(step.title, question, tuple(map(_to_fill_in, figures)))
        workbench.hide_answer(False)
        _settle(host, deadline)
        return Task(step.title, question, _main_figures(tab), step.answer or tab.finding.answer)
    finally:
        host.hide()
        for job in host.findChildren(Job):
            job.stop()
        host.deleteLater()


def _without_repeated_grids(task: Task, last: Task) -> Task:
    """Return the task without the grids that the one before it has had the pupils fill in."""
    done = [(one.title, one.table()) for one in last.figures if isinstance(one, OutcomeGrid)]
    return replace(task, figures=tuple(one for one in task.figures if (one.title, one.table()) not in done))


def _printed(lesson: Lesson, has_answers: bool, paper: str | None, empty_home: str) -> bytes:
    os.environ["DICELAB_HOME"] = empty_home
    with qt_running():
        QApplication.setFont(font())
        tasks = []
        for number, step in enumerate(lesson.steps, start=1):
            # The teacher's sheet must have the same rolls as the pupils'.
            repeat_seeds(number)
            try:
                tasks.append(_task(step, has_answers))
            except DiceError as error:
                raise DiceError(f"Cannot print step {number}, {quoted(step.title)}. {error}") from error
        tasks[1:] = [_without_repeated_grids(task, last) for last, task in pairwise(tasks)]
        return handout_pdf(lesson.title, tasks, paper or local_paper(), has_answers)


def save_handout(lesson: Lesson, path: PathLike, has_answers: bool, paper: str | None = None) -> None:
    """Write the lesson as a PDF, by default on the paper of the user's country."""
    file_format(path, ("pdf",))
    check_writable(path)
    with TemporaryDirectory(prefix="dicelab-", ignore_cleanup_errors=True) as empty_home:
        # They only spare the time to throw a loaded die again.
        with suppress(OSError):
            shutil.copytree(home() / PREDICTIONS, Path(empty_home, PREDICTIONS))
        try:
            pdf = bounded(partial(_printed, lesson, has_answers, paper, empty_home), _MOST_BYTES)
        except MemoryError as error:
            raise LimitError(
                f"Printing this lesson takes over {_MOST_BYTES // 10**9} GB of memory."
            ) from error
        except ChildProcessError as error:
            # It is a bug, which must not pass for a failure to write the file.
            raise RuntimeError(f"The handout could not be drawn. {error}") from error
    write_atomically(path, pdf)


class HandoutDialog(FormDialog):
    def __init__(self, parent: QWidget, workbench: Workbench, lesson: Lesson) -> None:
        super().__init__(parent, "Print handout", "Save as PDF…")
        self._workbench, self._lesson = workbench, lesson
        self._answers = checkbox("With the answers", "For the teacher: the same rolls, with all revealed")
        self._paper = drop_down("Paper", "The size of the sheets", PAPER_NAMES)
        self._paper.setCurrentIndex(self._paper.findData(local_paper()))
        self._progress = described(QProgressBar(maximum=0, textVisible=False), "Progress", "")
        self._job = Job(self)
        self._job.progressed.connect(self._finish)
        self._job.refused.connect(self.notice.say)
        self._job.ended.connect(partial(self._show_work, False))
        self.finished.connect(self._job.stop)
        about = label("Each step gets its question, its figure and room to write,\nin black and white.")
        self.arrange(about, form(self._paper), self._answers, self._progress)
        self._show_work(False)

    def _show_work(self, is_working: bool) -> None:
        self._progress.setVisible(is_working)
        for control in (self._answers, self._paper, self.confirm):
            control.setEnabled(not is_working)

    def _try(self) -> None:
        has_answers = self._answers.isChecked()
        name = self._lesson.title + " answers" * has_answers
        if path := ask_where_to_save(
            self, self._workbench, "Save the handout", name, {"pdf": "PDF document"}
        ):
            self.notice.say()
            self._show_work(True)
            self._job.start(self._saving(path, has_answers, self._paper.currentData()))

    def _saving(self, path: Path, has_answers: bool, paper: str) -> Iterator[Path]:
        save_handout(self._lesson, path, has_answers, paper)
        yield path

    def _finish(self, path: Path) -> None:
        self._workbench.saved.emit(path)
        self.accept()
