"""The pages behind a verdict show each value's share, what it means in play, and how the evidence grew."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDoubleSpinBox, QFrame, QGridLayout

from dicelab.core import limits
from dicelab.core.die import Source
from dicelab.core.statistics import p_equation
from dicelab.fairness.answer import Highlight
from dicelab.fairness.order import SUSPICIOUS, OrderReport
from dicelab.fairness.record import Progress
from dicelab.fairness.verdict import judge_prediction
from dicelab.figures.flat_die import axis_note, bias_picture
from dicelab.figures.questions import IS_IT_FAIR
from dicelab.figures.verdicts import evidence_chart, face_chart, rolled_chart
from dicelab.gui.jobs import LatestJob, once
from dicelab.gui.tabs.test.open_logbook import OpenLogbook
from dicelab.gui.widgets.answers import Covered
from dicelab.gui.widgets.basics import (
    STRETCH,
    TIGHT,
    WIDE,
    button,
    checkbox,
    clear,
    column,
    disclosure,
    label,
    number_box,
    panel,
    row,
)
from dicelab.gui.widgets.chart_view import ChartView
from dicelab.gui.widgets.figure_card import FigureCard, FigureView
from dicelab.gui.widgets.tab import TabPage
from dicelab.gui.workbench import Workbench

_FIGURES_WIDTH = 200

_ONE_LOOK = (
    "These hold for one planned look only: watched after each of 1,000 rolls, χ² condemns about 40% of fair "
    "d6. Each p of the order is multiplied by the number of checks."
)


class FacesPage(TabPage):
    question = IS_IT_FAIR

    def __init__(self, workbench: Workbench, logbook: OpenLogbook) -> None:
        super().__init__(workbench, logbook.changed, workbench.die_changed)
        self._logbook = logbook
        self._chart, self._view, self._axis = ChartView(workbench), FigureView(workbench), label(wrap=True)
        self._view.setAccessibleName("The die laid flat")
        self._view.question = "Which faces of this die are heavy, if any?"
        self._legend = label(style="muted", wrap=True)
        tolerance = number_box(
            QDoubleSpinBox(decimals=1, suffix="%"),
            "Tolerance",
            "How far a value may be from its share on a die that counts as fair",
        )
        tolerance.setRange(100 * limits.MIN_TOLERANCE, 100 * limits.MAX_TOLERANCE)
        tolerance.setValue(100 * logbook.tolerance)
        tolerance.valueChanged.connect(lambda value: logbook.set_tolerance(round(value / 100, 3)))
        self._predicted = checkbox(
            "Against the prediction",
            "Hold the rolls against the odds that are predicted for the current die",
            lambda _on: self.refresh(),
        )
        options = row(label("Fair within"), tolerance, STRETCH, self._predicted)
        shares = FigureCard("Each value's share", self._chart, below=(options,))
        painted = FigureCard("The rolls on the die", self._view, below=(self._legend, self._axis))
        self.setLayout(row((shares, 3), (painted, 2), spacing=WIDE))

    def show_now(self) -> None:
        record, judged, die = self._logbook.record, self._logbook.judged, self.workbench.die
        is_hidden = self.workbench.hides_answer
        is_thrown = die.has_body_odds and not die.is_estimate and not die.is_fair
        has_prediction = (is_thrown or die.source is Source.PREDICTED) and die.values == record.die.values
        has_prediction &= not is_hidden
        self._predicted.setVisible(has_prediction)
        if has_prediction and self._predicted.isChecked():
            held = replace(judge_prediction(record.counts, die, judged.tolerance), objection=judged.objection)
            self.say(held.finding, f"These rolls are held against the odds predicted for {die.name}.")
        else:
            held = judged
            self.say("")
        self._chart.show_figure(face_chart(held, record.die.name))
        picture = bias_picture(record, judged)
        self._view.show_figure(picture)
        self._view.setAccessibleDescription("" if is_hidden else self._logbook.answer.text)
        for note, text in ((self._legend, picture.legend), (self._axis, axis_note(record, judged))):
            note.setText(text)
            note.setVisible(bool(text) and not is_hidden)


class _HighlightFigure(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self._name, self._measured = label(style="heading"), label(style="figure")
        self._words = label(style="muted", wrap=True)
        self.setLayout(column(self._name, self._measured, self._words, spacing=0))

    def show_highlight(self, highlight: Highlight) -> None:
        self._name.setText(highlight.name)
        self._measured.setText(": ".join(filter(None, [highlight.seen, highlight.flag])))
        self._words.setText(f"A fair die gives about {highlight.fair}.")


class PlayPage(TabPage):
    question = "Is this die fair enough to play with?"

    def __init__(self, workbench: Workbench, logbook: OpenLogbook) -> None:
        super().__init__(workbench, logbook.changed)
        self._logbook, self._chart = logbook, ChartView(workbench)
        self._figures = [_HighlightFigure() for _ in range(3)]
        self._beside = Covered(
            workbench, panel(column(*self._figures, STRETCH, spacing=2 * WIDE, margin=WIDE), "card")
        )
        self.setLayout(row((FigureCard("The rolls", self._chart), 1), self._beside, spacing=WIDE))
        workbench.look_changed.connect(self.refresh)

    def show_now(self) -> None:
        judged, answer, name = self._logbook.judged, self._logbook.answer, self._logbook.record.die.name
        self._chart.show_figure(rolled_chart(judged, name))
        highlights = answer.highlights
        for at, figure in enumerate(self._figures):
            figure.setVisible(at < len(highlights))
        for figure, highlight in zip(self._figures, highlights, strict=False):
            figure.show_highlight(highlight)
        self._beside.setVisible(bool(highlights))
        self._beside.setFixedWidth(round(_FIGURES_WIDTH * self.workbench.control_scale))
        self.say(answer.text, f"{answer.limit} {answer.outlook}".strip())


class EvidencePage(TabPage):
    question = "Are these rolls enough to tell whether the die is fair?"

    def __init__(self, workbench: Workbench, logbook: OpenLogbook) -> None:
        super().__init__(workbench, logbook.changed)
        self._logbook = logbook
        self._evidence = ChartView(workbench)
        self._note = label("A tally has no order, so its rolls come all at once.", "muted")
        self._order, self._classical = label(wrap=True), label(wrap=True)
        self._evidence.question = self.question
        self._checks = QGridLayout()
        self._ask = button("Work out χ²", "Pearson's χ² and its p, for the rolls so far", self._look)
        classical = column(
            label(_ONE_LOOK, "muted", wrap=True), row(self._ask, STRETCH), self._classical, STRETCH
        )
        order = column(self._order, self._checks, STRETCH, spacing=TIGHT)
        tests = Covered(workbench, panel(row((classical, 1), (order, 1), spacing=2 * WIDE)))
        self.setLayout(
            column(
                (FigureCard("Evidence of bias", self._evidence), 1),
                self._note,
                disclosure("Classical tests", "χ², and the order of the rolls", tests),
            )
        )
        self._progress_job, self._classical_job = LatestJob(self), LatestJob(self)
        self._progress_job.answered.connect(self._show_progress)
        self._classical_job.answered.connect(self._classical.setText)

    def show_now(self) -> None:
        self._progress_job.request(self._logbook.judged, once(self._logbook.record.progress))
        self._note.setVisible(bool(self._logbook.record.tally))
        self._classical_job.forget()
        self._classical.clear()
        self._ask.setEnabled(self._logbook.judged.n > 0)

    def _show_progress(self, progress: Progress) -> None:
        record, judged = self._logbook.record, self._logbook.judged
        self._evidence.show_figure(evidence_chart(judged, progress, record.die.name))

    def _look(self) -> None:
        judged = self._logbook.judged
        self._ask.setEnabled(False)
        self._classical.setText("Working…")
        self._classical_job.request(judged, once(lambda: f"{judged.classical_text}."))

    def show_order(self, report: OrderReport) -> None:
        self._order.setText(report.finding)
        clear(self._checks)
        self._checks.setVerticalSpacing(0)
        for down, check in enumerate(report.checks):
            cells = (
                check.name,
                p_equation(check.p_value),
                "suspicious" if check.p_value < SUSPICIOUS else "fine",
            )
            for across, text in enumerate(cells):
                side = Qt.AlignmentFlag.AlignRight if across else Qt.AlignmentFlag.AlignLeft
                self._checks.addWidget(label(text, "muted"), down, across, side)
