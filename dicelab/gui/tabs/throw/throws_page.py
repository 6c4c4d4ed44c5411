"""One page shows a throw and the odds from many, and another the predictions beside real throws."""

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLineEdit, QProgressBar

from dicelab.core import limits
from dicelab.core.die import Source
from dicelab.core.text import counted, listed
from dicelab.figures.die.throw_scene import Framing, ThrowScene
from dicelab.figures.page import SQUARE_PAGE
from dicelab.figures.throws import HOW_CLOSE, HOW_IT_LANDS, comparison_chart, odds_of_throws
from dicelab.gui.jobs import Job, LatestJob
from dicelab.gui.odds_of_bodies import until_compiled
from dicelab.gui.tabs.throw.numbering import NumberingCard
from dicelab.gui.tabs.throw.setup import Setup, SurfaceChooser
from dicelab.gui.widgets.basics import (
    STRETCH,
    TIGHT,
    Notice,
    OpenChoice,
    button,
    card,
    checkbox,
    column,
    described,
    disclosure,
    label,
    panel,
    row,
)
from dicelab.gui.widgets.chart_view import ChartView
from dicelab.gui.widgets.figure_card import FigureCard, FigureView
from dicelab.gui.widgets.ready_dice import shape_menu
from dicelab.gui.widgets.tab import TabPage, swap_in_present
from dicelab.gui.widgets.transport import SpaceKey
from dicelab.gui.workbench import Workbench
from dicelab.physics.models import MODELS, StudyComparison, comparing, studies, study_of
from dicelab.physics.rigid import RigidBody
from dicelab.physics.surfaces import Surface
from dicelab.physics.throwing import ThrowSeries, film_of, is_engine_loaded, load_engine, throwing
from dicelab.shapes.dice import Fairness, fairness_of
from dicelab.store.settings import MassChoice

_FIRST_THROWS = 3000
_SETTLING_MS, _FRAME_MS, _FRAMES_A_SECOND = 250, 20, 45
_PROGRESS_STEPS = 1000
_FAIR_BY_SYMMETRY = (
    "This shape is fair by symmetry, so no table can favour a face. Load or shave it in Roller."
)
_LETTERS_ONLY = "A face goes by a letter until you type its number."

_THROWS_PER_LENGTH = 4000
_ABOUT_THE_COMPARISON = "The longer a die is, the less often it lands on an end."
_FITTED = (
    "A point is 1 throw in 100. It was fitted to these very throws, so expect larger errors on other dice."
)


def _loading_engine() -> Iterator[None]:
    yield from until_compiled()
    load_engine()


def _filming(
    body: RigidBody, surface: Surface, seed: int, number: int, marks: tuple[str, ...]
) -> Iterator[ThrowScene | None]:
    yield from _loading_engine()
    framing = Framing(film_of(body, surface, seed, number), marks)
    yield ThrowScene(
        framing,
        framing.first_frame,
        f"Throw {number + 1:,} of seed {seed}, on {surface.in_words}. {framing.result_text}",
    )


def throwing_once_loaded(
    body: RigidBody, n: int, surface: Surface, seed: int
) -> Iterator[ThrowSeries | None]:
    yield from _loading_engine()
    yield from throwing(body, n, surface, seed)


class ThrowsPage(TabPage):
    question, observed = HOW_IT_LANDS, "Watch a few throws, and then make your prediction."
    series: ThrowSeries

    def __init__(self, workbench: Workbench, setup: Setup) -> None:
        super().__init__(workbench)
        self._setup, self._settings = setup, workbench.throw
        self._wanted = self._watched = 0
        self._is_stale = True
        self._notice = Notice()
        self._amount = OpenChoice(
            "Number of throws", "How many to simulate", ["1,000", "10,000", "100,000", "1,000,000"]
        )
        self._amount.setCurrentText(f"{self._settings.value.throws:,}")
        if editor := self._amount.lineEdit():
            editor.returnPressed.connect(self._throw_many)
        self._many = button("Throw", "Throw it so many times, on every core", self._toggle)
        self._seed_box = described(QLineEdit(str(self._seed)), "Seed", "The same seed gives the same throws")
        self._seed_box.editingFinished.connect(self._take_seed)
        self._progress = described(QProgressBar(maximum=_PROGRESS_STEPS, textVisible=False), "Progress", "")
        watch = partial(
            button, "Watch a throw", "Show the next of the throws that are counted", self._watch, "primary"
        )
        self.left = card(
            watch(),
            column(row(self._many, (self._amount, 1), label("times")), self._progress, spacing=TIGHT),
            disclosure("Options", "The seed", row(label("Seed"), (self._seed_box, 1))),
            self._notice,
        )
        self._result = described(label(wrap=True), "Result", "")
        self._scene = FigureCard("One throw", FigureView(workbench), page=SQUARE_PAGE, below=(self._result,))
        self._chart = FigureCard("The odds", ChartView(workbench))
        self._presented_many = button("Throw", "Throw it many times", self._toggle)
        presented = panel(row(shape_menu(self, workbench), watch(), self._presented_many, STRETCH))
        SpaceKey(self, workbench, self._watch, partial(counted, noun="throw"), self._make)
        self._numbering = NumberingCard(workbench)
        self._numbering.numbered.connect(setup.use_die)
        self._numbering.typed.connect(lambda: self._show(self.series))
        setup.opened.connect(self._numbering.show_mesh)
        self.arrange((row((self._numbering, 5), (self._scene, 4), (self._chart, 5)), 1), presented)
        self._numbering.hide()
        swap_in_present(workbench, instead=[presented])
        self._job, self._filming = Job(self), LatestJob(self)
        self._job.progressed.connect(self._show)
        self._job.ended.connect(self._show_activity)
        self._filming.answered.connect(self._play)
        self._player = QTimer(self, interval=_FRAME_MS)
        self._player.timeout.connect(self._next_frame)
        self._calm = QTimer(self, singleShot=True, interval=_SETTLING_MS)
        self._calm.timeout.connect(self.refresh)
        setup.changed.connect(self._start_afresh)
        self._start_afresh()

    @property
    def _seed(self) -> int:
        return self._settings.value.seed

    @property
    def _basis(self) -> str:
        body = self._setup.body
        if body.mesh:
            return _LETTERS_ONLY
        if body.die is not None and self.workbench.die.source in (Source.BY_HAND, Source.MEASURED):
            return "These throws go by the die's body alone, and not by the weights that it was given."
        is_even = self._settings.value.mass == MassChoice.EVEN and not body.is_off_centre
        if body.die is not None and is_even and fairness_of(body.die) is Fairness.SYMMETRY:
            return _FAIR_BY_SYMMETRY
        if body.die is not None and study_of(body.die) is not None and not body.is_off_centre:
            return "Against real throws has measurements of this shape."
        return "No measurement stands behind these odds."

    def _start_afresh(self) -> None:
        """An estimate follows at once, and the throws when the slider rests."""
        self._job.cancel()
        self._filming.forget()
        self._is_stale, self._watched, body = True, 0, self._setup.body
        self._show(ThrowSeries(body, self._setup.surface, self._seed, (0,) * len(body.places)))
        # A mesh has a picture of its own, and makes room for a throw only when one is asked for.
        self._scene.setVisible(body.mesh is None)
        self._calm.start()

    def show_now(self) -> None:
        if self._is_stale:
            self._start(_FIRST_THROWS)
            if self._setup.body.mesh is None:
                self._watch()

    def _start(self, throws: int) -> None:
        self._is_stale, self._wanted = False, throws
        self._job.start(throwing_once_loaded(self._setup.body, throws, self._setup.surface, self._seed))
        self._show_activity()
        if not is_engine_loaded():
            self.say(
                "Starting the physics engine. The very first time, that takes some seconds.", self._basis
            )
            self._progress.setMaximum(0)
            self._result.setText("A throw will show here once the engine has started.")

    def _make(self, throws: int) -> None:
        """Show one throw, or count many."""
        if throws == 1:
            self._watch()
        else:
            self._start(min(throws, limits.MAX_THROWS))
            self._amount.setCurrentText(f"{self._wanted:,}")

    def _toggle(self) -> None:
        if self._job.is_running:
            self._job.cancel()
            self._show_activity()
        else:
            self._throw_many()

    def _typed_throws(self) -> int:
        throws = limits.typed_number("The number of throws", self._amount.currentText(), 1, limits.MAX_THROWS)
        self._settings.change(throws=throws)
        return throws

    def _throw_many(self) -> None:
        with self._notice.catching():
            self._start(self._typed_throws())

    def _take_seed(self) -> None:
        if self._seed_box.isModified():
            self._seed_box.setModified(False)
            with self._notice.catching():
                seed = limits.typed_number("The seed", self._seed_box.text(), 0, limits.MAX_SEED)
                self._settings.change(seed=seed)
            self._seed_box.setText(str(self._seed))

    def _show_activity(self) -> None:
        is_running, series = self._job.is_running, self.series
        for many in (self._many, self._presented_many):
            many.setText("Cancel" if is_running else "Throw")
            many.setAccessibleName(many.text())
        self._progress.setMaximum(_PROGRESS_STEPS)
        self._progress.setValue(_PROGRESS_STEPS * series.n // self._wanted if is_running else 0)

    def _show(self, series: ThrowSeries) -> None:
        self.series, series = series, replace(series, body=self._numbering.with_numbers(series.body))
        self._chart.view.show_figure(odds_of_throws(series))
        finding = series.finding if series.n else "The simulated throws are on their way…"
        self.say(finding, self._basis)
        self._show_activity()

    def _watch(self) -> None:
        self._scene.show()
        body, surface = self._setup.body, self._setup.surface
        marks = self._numbering.with_numbers(body).marks
        self._filming.request(object(), _filming(body, surface, self._seed, self._watched, marks))
        self._watched += 1

    def _play(self, scene: ThrowScene) -> None:
        self._opening, self._began = scene, time.monotonic()
        self._player.start()

    def _next_frame(self) -> None:
        frames = round((time.monotonic() - self._began) * _FRAMES_A_SECOND) if self.isVisible() else 10**6
        scene = self._opening.later(frames)
        self._scene.view.show_figure(scene)
        self._result.setText(scene.framing.result_text if scene.is_over else "In slow motion…")
        if scene.is_over:
            self._player.stop()


def _compare(surface: Surface) -> Iterator[list[StudyComparison] | None]:
    yield from _loading_engine()
    done: list[StudyComparison] = []
    for study in studies():
        for comparison in comparing(study, surface, _THROWS_PER_LENGTH):
            yield [*done, comparison]
        done.append(comparison)


class RealThrowsPage(TabPage):
    question, observed = HOW_CLOSE, _ABOUT_THE_COMPARISON

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench, workbench.throw.changed)
        self._surface: Surface | None = None
        self._comparisons: list[StudyComparison] = []
        self._models = checkbox(
            "Show two simple formulas",
            "The Gibbs and solid-angle models, which need no throws",
            lambda _: self._draw(),
        )
        self.set_controls(
            card(SurfaceChooser(workbench.throw), disclosure("Options", "Simpler models", self._models)),
            STRETCH,
        )
        self._cards = [
            FigureCard(study.name, ChartView(workbench), below=(label(study.credit, "muted", wrap=True),))
            for study in studies()
        ]
        self.arrange((row(*((one, 1) for one in self._cards)), 1))
        self._job = Job(self)
        self._job.progressed.connect(self._show)

    def show_now(self) -> None:
        if self._surface != (surface := self.workbench.throw.value.surface):
            self._surface = surface
            self._comparisons = [
                StudyComparison(one, surface, np.empty((0, len(MODELS)))) for one in studies()
            ]
            self._draw()
            self.say("Throwing the dice that were measured…", _ABOUT_THE_COMPARISON)
            self._job.start(_compare(surface))

    def _draw(self) -> None:
        for one, comparison in zip(self._cards, self._comparisons, strict=True):
            one.view.show_figure(comparison_chart(comparison, self._models.isChecked()))

    def _show(self, comparisons: list[StudyComparison]) -> None:
        self._comparisons[: len(comparisons)] = comparisons
        self._draw()
        if len(comparisons[-1].shares) == len(studies()[-1].points) and len(comparisons) == len(self._cards):
            errors = listed(
                [f"{100 * one.errors[0]:.1f} points on {one.study.name.lower()}" for one in comparisons]
            )
            self.say(f"The simulation is typically off by {errors}.", _FITTED)
