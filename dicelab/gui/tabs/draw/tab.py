"""The tab has pages for a draw on this computer alone, for a joint draw, and for verifying the log."""

import re
import secrets
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPlainTextEdit

from dicelab.core import limits
from dicelab.core.errors import DiceError
from dicelab.core.text import counted
from dicelab.draws import entries
from dicelab.draws.audit import Audit, entry_lines, row_of
from dicelab.draws.chances import place_chances, tie_remark
from dicelab.draws.entries import DrawEntry
from dicelab.draws.picking import outcome_of
from dicelab.draws.terms import Terms
from dicelab.figures.charts.grid import Grid
from dicelab.figures.draws import Board, PoolPicture, seeding_grid
from dicelab.gui.jobs import Job, LatestJob, once
from dicelab.gui.tabs.draw.joint_page import JointPage
from dicelab.gui.tabs.draw.result_card import ResultCard, settings_for
from dicelab.gui.tabs.draw.terms_form import TermsForm
from dicelab.gui.widgets.answers import AnswerLabel, Covered
from dicelab.gui.widgets.basics import Notice, button, card, described, label, row, shrinkable
from dicelab.gui.widgets.dialogs import ask_what_to_open, ask_where_to_save
from dicelab.gui.widgets.figure_card import FigureCard, FigureView
from dicelab.gui.widgets.tab import Tab, TabPage, swap_in_present
from dicelab.gui.widgets.text_table import LazyRows, TextTable
from dicelab.gui.workbench import Watched, Workbench
from dicelab.library.draws import verify_log
from dicelab.store.draws.log import DrawLog, log_text
from dicelab.store.files import read_bytes, write_atomically
from dicelab.store.settings import DrawSettings

_MOST_NAMES_RECALLED, _MOST_IN_THE_GRID = 5000, 14

_WHAT_IS_NOT_PROVED = (
    "A draw on one computer shows that the log is consistent, not that the organiser did not try again. In a "
    "joint draw nobody can choose the result, but the last to reveal can see it first and walk away."
)
_MOST_PROBLEMS_SHOWN = 3
_ENTRY_KINDS = {
    entries.SOLO: "Draw",
    entries.JOINT: "Joint draw",
    entries.VOID: "Void",
    entries.WITHDRAWN: "Withdrawn",
    entries.STOPPED: "Pool ran out",
    entries.REFILLED: "Pool refilled",
}


def _chances_of(terms: Terms) -> Grid:
    return seeding_grid(terms.players, place_chances(terms.weights))


class _SoloPage(TabPage):
    question = None

    def __init__(self, workbench: Workbench, form: TermsForm) -> None:
        super().__init__(workbench)
        self._form, self._log = form, DrawLog()
        self._notice, self._faults = Notice(), Notice()
        self._go = button("Draw", "Give each name a different number, and log it", self._draw, "primary")
        self.left = card((form, 1), self._faults, self._go)
        self.result = ResultCard(workbench, workbench.draw)
        self._ties = AnswerLabel(workbench, "With an ordinary die each, how often would some players tie?")
        self._pool_note, self._method = label(style="muted", wrap=True), label(style="muted", wrap=True)
        self._pool = FigureCard("Left in the pool", FigureView(workbench), below=(self._pool_note,))
        self._refill = button("Refill", "Put every number back. The log says so", self._put_back, "quiet")
        self._pool.header.insertWidget(1, self._refill)
        self._listing = TextTable(workbench, "All chances")
        self._long_list = Covered(workbench, self._listing)
        self._long_list.hide()
        self._chances = FigureCard(
            "The chance of each place", FigureView(workbench), below=((self._long_list, 1), self._method)
        )
        presented = button("Draw", "Draw again, and log it", self._go.click, "primary")
        self.result.header.insertWidget(1, presented)
        self._chances.view.question = "What is each entrant's chance of each place?"
        self.arrange((self.result, 5), self._notice, self._ties, (self._pool, 3), (self._chances, 8))
        swap_in_present(workbench, instead=[presented])
        self._job, self._latest_job = Job(self), LatestJob(self)
        self._job.progressed.connect(self._show_entry)
        self._job.refused.connect(self._notice.say)
        self._job.ended.connect(self.refresh)
        self._latest_job.answered.connect(self._show_chances)
        form.changed.connect(self.refresh)
        self._is_recalled = True
        workbench.draw.changed.connect(self._say_result)
        workbench.draw.changed.connect(self._show_ties)
        self._has_ties = False
        self._open()

    def _open(self) -> None:
        """Open on the last draw, or else on an example."""
        with self._notice.catching():
            if (last := self._log.latest()) and len(last.order) <= _MOST_NAMES_RECALLED:
                self._form.show_terms(Terms.of_fields(last.fields["terms"]))
                self.result.show_entry(last)
                self._say_result()
        if not self.result.entry:
            example = outcome_of(self._log.terms(**self._form.arguments()), secrets.randbelow)
            self.result.show_board(Board(example.ranking, "This is an example, and is not in the log."))
            self.say("This is an example. Type your players' names, and press Draw: nobody ever ties.")

    def show_now(self) -> None:
        self._go.setEnabled(not self._job.is_running)
        terms = None
        with self._faults.catching():
            terms = self._log.terms(**self._form.arguments())
        is_seeded = bool(terms and 0 < len(terms.weights) <= limits.MAX_SEEDED_ENTRANTS)
        self._pool.setVisible(bool(terms and terms.pool))
        self._chances.setVisible(is_seeded)
        self._has_ties = terms is not None and not is_seeded
        self._show_ties()
        if terms:
            self._ties.setText(tie_remark(len(terms.players), terms.sides))
        if terms and terms.pool:
            self._pool.view.show_figure(picture := PoolPicture(terms.sides, terms.pool.used))
            self._pool_note.setText(picture.caption)
            self._refill.setEnabled(bool(terms.pool.used))
        if terms and is_seeded:
            self._latest_job.request((terms.players, terms.weights), once(partial(_chances_of, terms)))

    def _show_ties(self) -> None:
        """Show the remark about ties only under an order, since pairs and teams show no numbers."""
        self._ties.setVisible(self._has_ties and not self.result.teams_in_words)

    def _show_chances(self, grid: Grid) -> None:
        self._chances.view.show_figure(grid)
        self._method.setText(grid.caption)
        names, is_long = grid.rows, len(grid.rows) > _MOST_IN_THE_GRID
        rows = LazyRows(
            len(names),
            lambda n: [
                names[n],
                *(grid.texts(n, place)[0].split("\t")[0] for place in range(len(grid.columns))),
            ],
        )
        self._listing.show_rows(["Entrant", *grid.columns], rows, wide=[0])
        self._listing.horizontalHeader().setMinimumSectionSize(44)
        self._long_list.setVisible(is_long)
        self._chances.view.setVisible(not is_long)

    def _draw(self) -> None:
        self._notice.say()
        try:
            arguments = self._form.arguments()
            self._log.terms(**arguments)
        except DiceError as error:
            (self._faults if self.left.isVisible() else self._notice).say(str(error))
        else:
            self._job.start(once(partial(self._log.draw, **arguments)))
            self._go.setEnabled(False)

    def _say_result(self) -> None:
        if (entry := self.result.entry) is None:
            return
        (name, value), teams = next(iter(entry.values.items())), self.result.teams_in_words
        if self._is_recalled:
            self.say(f"From the last draw: {teams}" if teams else f"In the last draw, {name} came first.")
        elif teams:
            self.say(teams)
        else:
            self.say(
                f"{name} comes first, with {value:,}." if len(entry.order) > 1 else f"{name} draws {value:,}."
            )

    def _show_entry(self, entry: DrawEntry) -> None:
        self.result.show_entry(entry)
        self._is_recalled = False
        self._say_result()
        self._notice.say(f"{entry.note} {self._log.warning}".strip())
        self._log.warning = ""

    def _put_back(self) -> None:
        with self._notice.catching():
            self._log.refill(self._form.arguments()["pool"])
        self.refresh()


def _cells(line: str) -> tuple[str, ...]:
    time, kind, *rest = row_of(line)
    return re.sub(r"^([\d-]+)T([\d:]+)Z$", r"\1 \2 UTC", time), _ENTRY_KINDS.get(kind, kind), *rest


class _LogPage(TabPage):
    question = None

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench)
        self._path: Path | None = None
        self._lines: list[str] = []
        self._name = shrinkable(label(style="heading"))
        self._own = button("My own log", "Back to the log of this computer", partial(self._turn_to, None))
        self._save = button("Save a copy…", "For the players to verify", self._save_copy)
        self._receipts = described(
            QPlainTextEdit(tabChangesFocus=True), "Receipts", "Paste receipts, or whole messages with them"
        )
        self._receipts.setPlaceholderText(
            "Paste the message that announced a draw, or its receipt, to check it against the log."
        )
        self._receipts.textChanged.connect(self._forget_audit)
        self.set_controls(
            card(
                self._name,
                row((button("Open another…", "Someone else's log", self._open), 1), (self._save, 1)),
                self._own,
            ),
            (
                card(
                    label("Check an announcement", "heading"),
                    (self._receipts, 1),
                    button("Verify", "Replay every entry", self._verify, "primary"),
                    label(_WHAT_IS_NOT_PROVED, "muted", wrap=True),
                ),
                1,
            ),
        )
        self._notice = Notice()
        self._table = TextTable(workbench, "Entries", text_columns=(1, 2, 3, 4), longest=600)
        self._table.setTextElideMode(Qt.TextElideMode.ElideRight)
        self._table.setSelectionBehavior(TextTable.SelectionBehavior.SelectRows)
        self._showing = Watched(self, DrawSettings())
        self._true_draw = ResultCard(workbench, self._showing, is_fixed=True)
        entries_card = card(label("Entries", "heading"), (self._table, 1))
        self.arrange(self._notice, (self._true_draw, 2), (entries_card, 1))
        self._latest_job = LatestJob(self)
        self._latest_job.waiting.connect(lambda: self.say("Replaying…"))
        self._latest_job.answered.connect(self._show_audit)
        self._latest_job.refused.connect(self._refuse)

    def _turn_to(self, path: Path | None) -> None:
        self._path = path
        self.refresh()

    def _open(self) -> None:
        if path := ask_what_to_open(self, self.workbench, "Open a log", "Logs (*.jsonl)"):
            self._turn_to(path)

    def show_now(self) -> None:
        self._latest_job.stop()
        self._lines = []
        with self._notice.catching():
            self._lines = list(entry_lines(log_text(self._path)))
        self._name.setText(self._path.name if self._path else "The log of this computer")
        self._own.setVisible(self._path is not None)
        self._save.setEnabled(bool(self._lines))
        self._list(None)
        self._forget_audit()

    def _forget_audit(self) -> None:
        """Put the last verification away, since a tick must not stand beside a text that it is not for."""
        self._latest_job.forget()
        self._true_draw.hide()
        if self._lines:
            self._notice.say()
        count = counted(len(self._lines), "entry", "entries")
        self.say(
            f"This log has {count}. Paste an announcement, and press Verify."
            if self._lines
            else "Each draw will be written here."
        )

    def _list(self, bad: int | None) -> None:
        lines = self._lines
        rows = LazyRows(len(lines), lambda index: (f"{index + 1:,}", *_cells(lines[index])))
        self._table.show_rows(
            ("Entry", "Time", "Kind", "Die", "Order"), rows, [bad - 1] if bad else [], wide=[4]
        )
        self._table.selectRow(min(bad or len(lines), len(lines)) - 1)

    def _verify(self) -> None:
        self.show_now()
        receipts = list(filter(None, [self._receipts.toPlainText().strip()]))
        self._latest_job.request(object(), once(partial(verify_log, self._path, receipts)))

    def _refuse(self, cause: str) -> None:
        self.say("✗ Nothing was verified.")
        self._notice.say(cause)

    def _show_audit(self, found: Audit) -> None:
        self.say(f"{'✓' if found.ok else '✗'} {found.finding}", found.scope)
        self._notice.say("\n".join(found.problems[1:_MOST_PROBLEMS_SHOWN]))
        self._list(found.first_bad)
        if found.draws:
            draw = next((draw for draw in found.draws if draw.problem), found.draws[-1])
            number = draw.entry.fields["number"]
            self._table.selectRow(number - 1)
            self._showing.set(settings_for(draw.dealing))
            self._true_draw.show_entry(draw.entry)
            self._true_draw.heading.setText(f"Entry {number:,}, as the log has it")
            self._true_draw.setVisible(bool(draw.entry.order))

    def _save_copy(self) -> None:
        if path := ask_where_to_save(
            self, self.workbench, "Save a copy of the log", "draws", {"jsonl": "Logs"}
        ):
            with self._notice.catching():
                if path.resolve() != (source := self._path or DrawLog().path).resolve():
                    write_atomically(path, read_bytes(source, limits.MAX_LOG_BYTES))
                self.workbench.saved.emit(path)


class DrawTab(Tab):
    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench)
        form = TermsForm()
        solo = _SoloPage(workbench, form)
        self.arrange_pages(
            "Draw pages",
            solo.left,
            {
                "On this computer": solo,
                "Joint draw": lambda: JointPage(workbench, form),
                "Log": lambda: _LogPage(workbench),
            },
        )
