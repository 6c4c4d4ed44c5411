"""These pages make fair results from real rolls: from a file, from the logbook, or typed at the table.

What is typed at the table is never stored.
"""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QComboBox, QPlainTextEdit, QTabBar

from dicelab.core import limits
from dicelab.core.die import size_name
from dicelab.core.errors import DiceError
from dicelab.core.sampling import Sampler
from dicelab.core.text import approximate
from dicelab.fairness.record import Record, typed_value
from dicelab.figures.charts.chart import count_chart
from dicelab.figures.unbias import CARD_PAGE, LookupCard
from dicelab.gui.jobs import LatestJob, once
from dicelab.gui.tabs.unbias.subject import RangeBox
from dicelab.gui.widgets.basics import (
    STRETCH,
    Notice,
    button,
    card,
    described,
    disclosure,
    form,
    label,
    row,
    shrinkable,
)
from dicelab.gui.widgets.chart_view import ChartView
from dicelab.gui.widgets.dialogs import DieBox, ask_where_to_save
from dicelab.gui.widgets.export_dialog import ExportDialog
from dicelab.gui.widgets.figure_card import FigureCard
from dicelab.gui.widgets.keypad import Keypad, LatestRolls
from dicelab.gui.widgets.reading_dialog import ReadingDialog, ask_for_rolls
from dicelab.gui.widgets.tab import TabPage
from dicelab.gui.widgets.text_table import TextTable
from dicelab.gui.workbench import Workbench
from dicelab.library.unbias import unbias_record
from dicelab.shapes.bias import WEIGHTED_D6, ready_dice
from dicelab.store.logbook.book import Logbook
from dicelab.store.tables import save_table
from dicelab.unbias.cost import quick_cost
from dicelab.unbias.extraction import ONE_FACE
from dicelab.unbias.methods import (
    METHODS,
    THRIFTY,
    VON_NEUMANN,
    Unbiased,
    UnfitRollsError,
    fault_in_order,
    typed_range,
)
from dicelab.unbias.quick import STEP_HEADINGS, Step, amount, quick_steps, result_text, state_of_play

_EXAMPLE, _EXAMPLE_ROLLS = "Example: a simulated weighted d6", 600
_MOST_SHOWN = 2000
_ADVICE = (
    "Settle on the rolls before you look at the results. More rolls can change thrifty's results, and "
    "the same rolls always give the same ones, so use them only once."
)

_INTRODUCTION = (
    "Whatever the die's bias, the same rolls are equally likely in any order. After each roll, the orders "
    "are dealt evenly among the results, and you see here where yours falls."
)
_ABOUT_THE_CARD = "On paper, another method turns a d6 or larger into a fair d6 or d20."
_START_AGAIN = "They give no fair result. Press Start again, and type each roll as it falls."
_NOT_FAIR = "This result may not be fair."
_LONGEST_IN_LARGE_TYPE = 16


class RecordedRollsPage(TabPage):
    question = None

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench)
        die = ready_dice()[WEIGHTED_D6]
        self._records: dict[str, Any] = {
            _EXAMPLE: Record(die, positions=Sampler(die.probabilities, 1).take(_EXAMPLE_ROLLS))
        }
        self._found: Unbiased | None = None
        self._source = shrinkable(described(QComboBox(), "Rolls", "A die of the logbook, or an opened file"))
        self._method = described(QComboBox(), "Method", "Thrifty gets the most results")
        for name, method in METHODS.items():
            self._method.addItem(method.title, name)
        self._method.setCurrentIndex(self._method.findData(THRIFTY))
        self._want = RangeBox("Results", "d20")
        for chosen in (self._source.activated, self._method.activated, self._want.chosen):
            chosen.connect(lambda: self._work())
        sources = row(
            (button("Open…", "Read rolls from a spreadsheet or a text", self._open), 1),
            (button("Paste…", "Read rolls from the clipboard", self._paste), 1),
        )
        self.set_controls(
            card(label("Rolls", "heading"), self._source, sources),
            card(form(self._method, self._want), label(_ADVICE, "muted", wrap=True)),
            STRETCH,
        )
        self._notice = Notice()
        self._anyway = button(
            "Use them anyway", "Show the results, though they are not fair", lambda: self._work(anyway=True)
        )
        self._list = described(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "Fair results", "")
        self._actions = (
            button("Copy results", "Copy every result, one to a line", self._copy, "quiet"),
            button("Save…", "Save every result as CSV", self._save, "quiet"),
        )
        self._chart = FigureCard("How often each came", ChartView(workbench))
        header = row(label("Results, in order", "heading"), STRETCH, *self._actions, spacing=0)
        self.arrange(
            row((self._notice, 1), self._anyway), (card(header, (self._list, 1)), 1), (self._chart, 1)
        )
        self._latest_job = LatestJob(self)
        self._latest_job.waiting.connect(lambda: self._show_nothing("Working…"))
        self._latest_job.answered.connect(self._show)
        self._latest_job.refused.connect(self._refuse)

    def show_now(self) -> None:
        self._list_sources(self._source.currentData())

    def _list_sources(self, chosen: int | str | None) -> None:
        self._source.clear()
        with self._notice.catching():
            for die in Logbook().listings():
                if not die.deleted:
                    self._source.addItem(die.name, die.id)
            chosen = chosen or Logbook().last_used()
        for name in self._records:
            self._source.addItem(name, name)
        self._source.setCurrentIndex(max(self._source.findData(chosen), 0))
        self._work()

    def _open(self) -> None:
        if path := ask_for_rolls(self, self.workbench):
            self._read(path)

    def _paste(self) -> None:
        self._read(QGuiApplication.clipboard().text())

    def _read(self, source: Path | str) -> None:
        with self._notice.catching():
            dialog = ReadingDialog(self, self.workbench, source, "Use")

            def use() -> None:
                if dialog.imported:
                    name = f"File: {source.name}" if isinstance(source, Path) else "Pasted rolls"
                    self._records[name] = dialog.imported
                    self._list_sources(name)

            dialog.read()
            dialog.run(use)

    def _work(self, anyway: bool = False) -> None:
        key, method, wanted = self._source.currentData(), self._method.currentData(), self._want.currentText()
        self._want.setEnabled(method != VON_NEUMANN)
        record = self._records.get(key)

        def work() -> Unbiased | UnfitRollsError:
            to = None if method == VON_NEUMANN else typed_range(wanted)
            try:
                return unbias_record(record or Logbook().read(key).record, to, method, anyway=anyway)
            except UnfitRollsError as error:
                return error

        self._latest_job.request(object(), once(work))

    def _show_nothing(self, finding: str) -> None:
        self._found = None
        self.say(finding)
        self._list.clear()
        self._anyway.hide()
        for action in self._actions:
            action.setEnabled(False)

    def _refuse(self, cause: str) -> None:
        self._show_nothing("There are no results.")
        self._notice.say(cause)
        self._chart.hide()

    def _show(self, found: Unbiased | UnfitRollsError) -> None:
        if isinstance(found, UnfitRollsError):
            self._refuse(f"{found.cause} Fair results need one die's rolls, in the order that they fell.")
            self._anyway.show()
            return
        self._found, results = found, found.results
        self.say(found.finding)
        self._notice.say(" ".join(found.warnings))
        more = f"  … and {len(results) - _MOST_SHOWN:,} more" if len(results) > _MOST_SHOWN else ""
        self._list.setPlainText(",  ".join(map(str, results[:_MOST_SHOWN])) + more)
        for action in self._actions:
            action.setEnabled(bool(results))
        self._chart.setVisible(found.to <= limits.MAX_FACES)
        if found.to <= limits.MAX_FACES:
            chart = count_chart(
                f"{self._source.currentText()}: the results of {METHODS[found.method].phrase}",
                found.finding,
                values=range(1, found.to + 1),
                counts=np.bincount(np.array(results, dtype=int), minlength=found.to + 1)[1:].tolist(),
                fair=np.full(found.to, 1 / found.to),
                unit="results",
            )
            # These results were all observed, so there is nothing to hide.
            self._chart.view.show_figure(replace(chart, worksheet=lambda: chart))

    def _copy(self) -> None:
        if self._found:
            QGuiApplication.clipboard().setText("\n".join(map(str, self._found.results)))

    def _save(self) -> None:
        path = ask_where_to_save(self, self.workbench, "Save the results", "results", {"csv": "CSV table"})
        if path and self._found:
            with self._notice.catching():
                save_table([("result",), *((result,) for result in self._found.results)], path)
                self.workbench.saved.emit(path)


class AtTheTablePage(TabPage):
    question = None

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench)
        self._rolls: list[int] = []
        self._steps: list[Step] = []
        self._fault, self._is_insisting = "", False
        self._have, self._want = DieBox(workbench.die), RangeBox("I want", "d20")
        self._have.setAccessibleName("I have")
        self._die, self._to = self._have.die(), self._want.range()
        for box in (self._have, self._want):
            box.chosen.connect(self._choose)
        self._notice, self._pad = Notice(), Keypad()
        self._pad.offer(self._die)
        self._pad.entered.connect(self._enter)
        self._pad.taken_back.connect(self._take_back)
        self._pad.installEventFilter(self)
        self._back = button("Take back", "Mend a mistyped roll (Backspace)", self._take_back, "quiet")
        self._forget = button("Start again", "Forget all rolls and results", self._start_again, "quiet")
        self._anyway = button("Use them anyway", "Show the result, though it is not fair", self._insist)
        promise = label("These rolls are never stored.", "muted")
        paper = button("Card to print…", "See the card, and save it", self._offer_card, "quiet")
        self.set_controls(
            card(form(self._have, self._want)),
            (card((self._pad, 1), row(self._back, STRETCH, self._forget), promise), 1),
            are_presented=True,
        )

        self._answer = described(label(style="answer", wrap=True), "Result", "")
        self._answer.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._answer.setMinimumHeight(110)
        self._copy = button("Copy results", "Copy the results, oldest first", self._copy_results, "quiet")
        self._earlier = shrinkable(LatestRolls(workbench))
        self._earlier.setAccessibleName("Results so far")
        self._account = described(label(wrap=True), "Account", "")
        self._account.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._account.setMinimumHeight(62)
        self._table = TextTable(workbench, "Steps", text_columns=())
        self._table.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        earlier = row(label("Results so far", "muted"), (self._earlier, 1), self._copy)
        self.arrange(
            (card((self._answer, 1), earlier), 1),
            row((self._notice, 1), self._anyway),
            card(disclosure("Why it is fair", "The arithmetic, roll by roll", self._account, self._table)),
            row(label(_ABOUT_THE_CARD, "muted"), paper, STRETCH),
        )
        workbench.die_changed.connect(self._follow_die)
        self._show()

    def show_now(self) -> None:
        # Not from someone who is stepping through the tabs with the arrow keys.
        if not isinstance(QApplication.focusWidget(), QTabBar) or QApplication.mouseButtons():
            QTimer.singleShot(0, self, self._pad.setFocus)

    def eventFilter(self, _watched: object, event: QEvent) -> bool:
        """On the keypad, Undo is about the rolls, and not about the current die."""
        is_undo = isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Undo)
        if is_ours := is_undo and event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
        return is_ours

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self._pad.take_key(event):
            super().keyPressEvent(event)

    def _offer_card(self) -> None:
        dialog = ExportDialog(self, self.workbench, LookupCard(), CARD_PAGE, "", {}, "pdf")
        dialog.exec()
        dialog.deleteLater()

    def _follow_die(self) -> None:
        self._have.follow(self.workbench.die)
        self._choose()

    def _choose(self) -> None:
        with self._notice.catching():
            die, to = self._have.die(), self._want.range()
            if (die.values, die.marks, to) != (self._die.values, self._die.marks, self._to):
                self._die, self._to = die, to
                self._pad.offer(die)
                self._start_again()
        self._pad.setEnabled(self._notice.isHidden())
        if self._have.hasFocus() or self._want.hasFocus():
            self._pad.setFocus()

    def _start_again(self) -> None:
        self._rolls.clear()
        self._is_insisting = False
        self._show()

    def _insist(self) -> None:
        self._is_insisting = True
        self._pad.setFocus()
        self._show()

    def _take_back(self) -> None:
        del self._rolls[-1:]
        self._pad.setFocus()
        self._show()

    def _enter(self, text: str) -> None:
        if self._is_withheld:
            QApplication.beep()
            return
        try:
            self._rolls += Record(self._die, [typed_value(self._die, text)]).values.tolist()
        except DiceError as error:
            QApplication.beep()
            self._notice.say(f"Not entered. {error}")
        else:
            self._notice.say()
            self._show()

    @property
    def _is_withheld(self) -> bool:
        return bool(self._fault) and not self._is_insisting

    @property
    def _results(self) -> list[int]:
        return [step.result for step in self._steps if step.result]

    def _copy_results(self) -> None:
        QGuiApplication.clipboard().setText("\n".join(map(str, self._results)))

    def _show(self) -> None:
        steps = self._steps = list(quick_steps(self._rolls, self._to))
        is_due = bool(steps and steps[-1].result)
        self._fault = fault_in_order(Record(self._die, self._rolls).positions) if is_due else ""
        self._anyway.setVisible(self._is_withheld)
        if self._is_withheld:
            steps.pop()
        last = steps[-1] if steps else None
        for control in (self._back, self._forget):
            control.setEnabled(bool(steps))
        self._copy.setEnabled(bool(self._results))
        self._earlier.show_texts([amount(result) for result in reversed(self._results)])
        answer, kind = "No result" if self._is_withheld else "Roll again" if last else "Roll", ""
        if last and last.result:
            answer = result_text(last.result, self._to)
            kind = "long" if len(answer) > _LONGEST_IN_LARGE_TYPE else "result"
        self._answer.setText(answer)
        self._answer.setProperty("kind", kind)
        self._answer.style().polish(self._answer)
        self._account.setText(last.account(self._die.mark_of) if last else _INTRODUCTION)
        this_round = steps[-len(last.rolls) :] if last else []
        self._table.show_rows(
            STEP_HEADINGS,
            [(step.texts[0], self._die.mark_of(step.rolls[-1]), *step.texts[2:]) for step in this_round],
        )
        self._table.scrollToBottom()
        if self._die.sides == 1:
            self.say(ONE_FACE)
        elif self._fault:
            self.say(self._fault, _NOT_FAIR if self._is_insisting else _START_AGAIN)
        elif last:
            self.say(state_of_play(last))
        else:
            cost = quick_cost(self._die.fair_probabilities, self._to)
            price = (
                f": about {approximate(cost, 2)} rolls, or more if it is biased"
                if math.isfinite(cost)
                else ""
            )
            roll = "Toss your coin" if self._die.is_coin else f"Roll your {size_name(self._die.values)}"
            self.say(f"{roll} for a fair result from 1 to {amount(self._to)}{price}.")
