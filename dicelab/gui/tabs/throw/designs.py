"""The Design page works out a die for any odds, or the proportions for equal ones."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from dicelab.core.die import Die, Making
from dicelab.core.errors import DiceError
from dicelab.core.text import signed_percent
from dicelab.figures.charts.chart import Chart
from dicelab.figures.throws import design_chart, surface_colour, tuning_chart, wanted_chart
from dicelab.gui.jobs import Job, LatestJob, once
from dicelab.gui.workbench import Workbench
from dicelab.odds.program import AnyDiceProgram, Program, parse
from dicelab.odds.worksheet.answers import Offer, explained
from dicelab.odds.worksheet.settings import NamedNumber
from dicelab.physics.design.designs import Design, Target, target_of_die, target_of_odds
from dicelab.physics.design.shaping import (
    exact_design,
    is_exact_first,
    shaped_faces,
    shaping,
    why_hard_to_read,
    why_not_exact,
)
from dicelab.physics.models import study_of, with_length
from dicelab.physics.surfaces import SURFACES, Surface
from dicelab.physics.throwing import load_engine
from dicelab.physics.tuning import (
    Tuning,
    fair_lengths,
    fair_proportions,
    finding_in_millimetres,
    length_name,
    millimetres_per_length,
    tunable,
    tuned_die,
    tuning,
    width_name,
)
from dicelab.shapes.dice import die_provenance, die_title, reshaped
from dicelab.shapes.printing.mesh import dimensions

_HOW_IT_IS_SHAPED = "It is thrown in rounds, and after each the faces that came too seldom are made larger."

_PURPOSE = "Choose a shape on the left, and this page finds the proportions that make it fair."
_HOW_IT_IS_TUNED = "The die is thrown in many proportions, to find those at which no value is favoured."


@dataclass(frozen=True)
class Showing:
    """What the Design page shows, whichever odds are wanted.

    `result` is the die for Apply, once there is one. `progress` is None unless work is under way.

    The first of `table` is its headings, and `colours` gives each other row that of its line in the chart.
    """

    finding: str
    aside: str = ""
    die: Die | None = None
    heading: str = ""
    chart: Chart | None = None
    caveat: str = ""
    table: tuple[tuple[str, ...], ...] = ()
    colours: tuple[int, ...] = ()
    progress: float | None = None
    result: Die | None = None
    is_stopped: bool = False


@dataclass(frozen=True)
class DesignChoices:
    """These are the dice that can be had for a target. Where one kind of die cannot, there is a reason."""

    target: Target
    reading: str
    notes: tuple[Offer, ...]
    exact: Design | None
    why_not_exact: str
    shaped_faces: int
    why_not_shaped: str


class _Refusal(NamedTuple):
    problem: str
    offers: tuple[Offer, ...]


def _offer_and_outputs(
    text: str | None, dialect: str | None, output: str | None, die: Die, numbers: tuple[NamedNumber, ...]
) -> tuple[DesignChoices | _Refusal, list[str]]:
    """Return what can be had for the text, and the titles of its outputs if it has several."""
    known = {number.name: number.value for number in numbers}
    program = None if text is None else parse(text, die, dialect=dialect, defaults=known)
    titles: list[str] = []
    if isinstance(program, AnyDiceProgram) and (outputs := program.outputs())[1:]:
        titles = [one.title for one in outputs]
        program = replace(program, pick=output if output in titles else None)
    try:
        return _offer(program, die, known), titles
    except DiceError as error:
        return _Refusal(str(error), ()), titles


def _offer(program: Program | None, die: Die, known: dict[str, int]) -> DesignChoices | _Refusal:
    """Return what can be had for the program, or without one for the die's weights."""
    odds = None
    if die.is_estimate and (program is None or program.die):
        return _Refusal("The design waits for the die's predicted odds, which are under way.", ())
    if program:
        try:
            odds = program.odds()
        except DiceError as error:
            return _Refusal(*explained(error, die, known))
    target = target_of_die(die) if odds is None else target_of_odds(odds)
    inexact = why_not_exact(target)
    exact = None if inexact else exact_design(target, SURFACES["table"], die.making)
    try:
        faces, unshaped = shaped_faces(target), ""
    except DiceError as error:
        faces, unshaped = 0, str(error)
    reading, notes = (
        (f"{die_title(die)}, {die_provenance(die)}.", ()) if odds is None else (odds.reading, odds.notes)
    )
    return DesignChoices(target, reading, tuple(map(Offer, notes)), exact, inexact, faces, unshaped)


def _shaping(target: Target, surface: Surface, making: Making) -> Iterator[Design]:
    load_engine()
    yield from shaping(target, surface, 0, making)


class AnyOdds(QObject):
    """This finds a die for an expression, or for the current die's weights.

    `problem` says why what was typed has no `offer`.
    """

    changed = Signal()

    def __init__(self, parent: QObject, workbench: Workbench) -> None:
        super().__init__(parent)
        self._workbench, self._settings = workbench, workbench.throw
        self.offer: DesignChoices | None = None
        self.problem = self._refusal = ""
        self.other_readings: tuple[Offer, ...] = ()
        self.outputs: list[str] = []
        self._source, self._applied = workbench.die, list[Die]()
        self._shaped: Design | None = None
        self._subject: object = None
        self._tried = self._making
        self._reading, self._job = LatestJob(self), Job(self)
        self._reading.waiting.connect(self._drop_offer)
        self._reading.answered.connect(self._take_offer)
        self._reading.refused.connect(self._take_problem)
        self._job.progressed.connect(self._take_design)
        self._job.ended.connect(self.changed)
        self._job.refused.connect(self._refuse)

    def remember(self, applied: Die) -> None:
        """The die that Apply makes current must not become the target in its turn."""
        self._applied = [applied]

    def follow(self) -> None:
        settings, die = self._settings.value, self._workbench.die
        if not any(
            (die.shape, die.labels, die.weights) == (d.shape, d.labels, d.weights) for d in self._applied
        ):
            self._source, self._applied = die, []
        text = settings.expression if settings.aim == "expression" else None
        asked = text, settings.dialect, settings.output, self._source, self._workbench.odds.value.numbers
        self._reading.request(asked, once(partial(_offer_and_outputs, *asked)))
        self._shape_if_wanted()

    @property
    def is_exact(self) -> bool:
        offer, settings = self.offer, self._settings.value
        if not (offer and offer.exact and offer.shaped_faces):
            return bool(offer and offer.exact)
        return settings.is_exact or (not settings.is_shaped and is_exact_first(offer.target))

    @property
    def _making(self) -> Making:
        return self._source.made(size=self._settings.value.size).making

    def _shape_if_wanted(self) -> None:
        """Start or stop the shaping, as the settings ask.

        A new size needs no new shape, but may end a refusal.
        """
        if (offer := self.offer) and offer.shaped_faces and not self.is_exact:
            subject = offer.target, self._settings.value.surface, self._making.font
            if subject != self._subject or (self._refusal and self._making != self._tried):
                self._subject = subject
                self.start()
        elif (offer or self.problem) and self._job.is_running:
            self._job.cancel()
            self._subject = None
        self.changed.emit()

    def start(self) -> None:
        if self.offer:
            self._shaped, self._refusal, self._tried = None, "", self._making
            self._job.start(_shaping(self.offer.target, self._settings.value.surface, self._making))
            self.changed.emit()

    def stop(self) -> None:
        self._job.cancel()
        self.changed.emit()

    def forget(self) -> None:
        self._reading.forget()
        self._job.cancel()
        self._subject = None

    def _drop_offer(self) -> None:
        self.offer, self.problem, self.other_readings = None, "", ()

    def _take_offer(self, answer: tuple[DesignChoices | _Refusal, list[str]]) -> None:
        offer, self.outputs = answer
        if isinstance(offer, _Refusal):
            self.problem, self.other_readings = offer
        else:
            self.offer, self.other_readings = offer, offer.notes
        self._shape_if_wanted()

    def _take_problem(self, cause: str) -> None:
        self.problem, self.outputs = cause, []
        self._shape_if_wanted()

    def _take_design(self, made: Design) -> None:
        self._shaped = made
        self.changed.emit()

    def _refuse(self, cause: str) -> None:
        self._refusal = cause
        self.changed.emit()

    def _without_a_die(self, offer: DesignChoices) -> Showing:
        title, chart = offer.target.title, wanted_chart(offer.target)
        bare = Showing(f"Shaping a die to roll as {title}…", offer.why_not_exact, None, "The odds", chart)
        if self._job.is_running:
            return replace(bare, progress=0)
        if refusal := offer.why_not_shaped or self._refusal:
            reasons = f"{refusal} {offer.why_not_exact}".strip()
            return replace(bare, finding=f"No die can be shaped to roll as {title}.", aside=reasons)
        return replace(bare, finding="The shaping was stopped.", is_stopped=True)

    @property
    def showing(self) -> Showing:
        if (offer := self.offer) is None:
            if any(one.answer for one in self.other_readings):
                return Showing(
                    "This can be read in more than one way. Choose a reading under the expression."
                )
            if self.problem and self.outputs and self._settings.value.output not in self.outputs:
                return Showing("Pick the output that the die is to roll.")
            return Showing("No die can be designed for that." if self.problem else "Working out the odds…")
        made = offer.exact if self.is_exact else self._shaped if offer.shaped_faces else None
        is_running = self._job.is_running and not self.is_exact
        if made is None or not (is_running or made.is_ready):
            return self._without_a_die(offer)
        made = made.made_as(self._making)
        caveat = f"{made.caveat} {why_hard_to_read(offer.target)}".strip() if made.is_exact else made.caveat
        return Showing(
            made.finding,
            made.size_note if made.is_ready else offer.why_not_exact or _HOW_IT_IS_SHAPED,
            made.die,
            "The odds",
            design_chart(made),
            caveat if made.is_ready else "",
            progress=made.progress if is_running else None,
            result=made.die if made.is_ready else None,
        )


def _across_surfaces(die: Die, first: Surface) -> Iterator[list[Tuning]]:
    load_engine()
    done: list[Tuning] = []
    for surface in dict.fromkeys([first] if tunable(die).is_list else [first, *SURFACES.values()]):
        for state in tuning(die, surface):
            yield [*done, state]
        done.append(state)


class EqualOdds(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, workbench: Workbench) -> None:
        super().__init__(parent)
        self._workbench = workbench
        self._tunings: list[Tuning] = []
        self._subject: object = None
        self._refusal = ""
        self._job = Job(self)
        self._job.progressed.connect(self._take)
        self._job.ended.connect(self.changed)
        self._job.refused.connect(self._refuse)

    def follow(self) -> None:
        """Tune the current die if need be.

        A tuning still holds when only the tuned measure has changed, as it does on Apply.
        """
        die = self._workbench.die
        try:
            parameter = tunable(die)
        except DiceError as error:
            self.forget()
            self._refuse(str(error))
            return
        plain = reshaped(die, {parameter.name: parameter.default})
        if self._subject != (subject := (plain.shape, plain.labels, self._workbench.throw.value.surface)):
            self._subject = subject
            self.start()
        self.changed.emit()

    def start(self) -> None:
        self._tunings, self._refusal = [], ""
        self._job.start(_across_surfaces(self._workbench.die, self._workbench.throw.value.surface))
        self.changed.emit()

    def stop(self) -> None:
        self._job.cancel()
        self.changed.emit()

    def forget(self) -> None:
        self._job.cancel()
        self._subject, self._tunings = None, []

    def _take(self, tunings: list[Tuning]) -> None:
        self._tunings = tunings
        self.changed.emit()

    def _refuse(self, cause: str) -> None:
        self._refusal = cause
        self.changed.emit()

    def _table(self, millimetres: float) -> tuple[tuple[str, ...], ...]:
        """Return the fair proportions on each surface, and the length that they give at one width."""
        first, rows = self._tunings[0], []
        for one in self._tunings:
            if proportions := fair_proportions(one):
                (value, low, high), length = proportions, fair_lengths(one, millimetres)[0]
                change = "" if one is first else signed_percent(value / fair_proportions(first)[0] - 1)
                interval = f"{low:.3f} to {high:.3f}"
                rows.append((one.surface.title, f"{value:.3f}", interval, f"{length:.2f} mm", change))
        if not rows:
            return ()
        length_title = length_name(first).capitalize()
        return (
            "Surface",
            f"{length_title} ÷ {width_name(first)}",
            "95% interval",
            length_title,
            "Change",
        ), *rows

    @property
    def showing(self) -> Showing:
        die = self._workbench.die.made(size=self._workbench.throw.value.size)
        first, is_running = next(iter(self._tunings), None), self._job.is_running
        result = tuned_die(die, first) if first and first.progress == 1 else None
        if result is None and not is_running:
            return Showing(
                self._refusal or "The tuning was stopped.", _PURPOSE, die, is_stopped=not self._refusal
            )
        if first is None:
            return Showing("Tuning for equal odds…", _HOW_IT_IS_TUNED, die, progress=0)
        unmeasured = "" if study_of(die) else ", and no such die has been measured"
        millimetres = 0 if tunable(die).is_list else millimetres_per_length(result or die)
        return Showing(
            finding_in_millimetres(die, first),
            f"It is {dimensions(result)}." if result else _HOW_IT_IS_TUNED,
            result or (with_length(die, first.points[-1].length) if first.points else die),
            "Before and after" if first.before else "How often it lands on an end",
            tuning_chart(self._tunings, millimetres),
            f"{self._refusal} It is fair on one surface only{unmeasured}.".strip(),
            self._table(millimetres),
            tuple(surface_colour(one.surface.title) for one in self._tunings),
            self._tunings[-1].progress if is_running else None,
            result,
        )
