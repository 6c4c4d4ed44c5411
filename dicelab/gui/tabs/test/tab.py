"""The tab takes a real die's rolls, typed or imported, and shows the verdict. Each is saved as it comes."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, QStandardPaths, QTimer
from PySide6.QtGui import (
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QHideEvent,
    QKeyEvent,
    QKeySequence,
    QShowEvent,
)
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from dicelab.core import limits
from dicelab.core.errors import DiceError
from dicelab.core.text import counted
from dicelab.fairness.order import OrderReport
from dicelab.fairness.record import typed_value
from dicelab.gui.jobs import LatestJob, once
from dicelab.gui.tabs.test.all_dice_page import ALL_DICE, AllDicePage, as_players_die
from dicelab.gui.tabs.test.die_picker import DamagePanel, DiePicker, TallyDialog
from dicelab.gui.tabs.test.history_dialog import HistoryDialog
from dicelab.gui.tabs.test.import_dialog import ImportDialog
from dicelab.gui.tabs.test.open_logbook import OpenLogbook, examples
from dicelab.gui.tabs.test.verdict_pages import EvidencePage, FacesPage, PlayPage
from dicelab.gui.widgets.basics import (
    GAP,
    STRETCH,
    TIGHT,
    WIDE,
    Notice,
    button,
    card,
    column,
    described,
    label,
    menu_button,
    panel,
    row,
    shrinkable,
)
from dicelab.gui.widgets.dialogs import ask_for_folder, ask_where_to_save
from dicelab.gui.widgets.keypad import Keypad, LatestRolls
from dicelab.gui.widgets.reading_dialog import ask_for_rolls
from dicelab.gui.widgets.tab import Pages, Tab, swap_in_present
from dicelab.gui.workbench import Workbench
from dicelab.library.pictures import save_report
from dicelab.store.tables import save_rolls

_LATEST_ROLLS_SHOWN = 12
# Whoever is not looking up must still find a refusal on the screen a few rolls later.
_REFUSAL_MS = 15_000

_FIRST_PAGE = "In play"
_LOOK_FOR_CHANGES_MS = 1000
_Key = QKeySequence.StandardKey
_INVITATION = (
    "This is a published example. To test a die of your own, start a new one and type its rolls, or drop a "
    "file of them here. A chat log of Roll20, Foundry or Avrae will do too."
)


class _RollPad(QWidget):
    def __init__(self, workbench: Workbench, logbook: OpenLogbook, notice: Notice) -> None:
        super().__init__()
        self._logbook, self._notice = logbook, notice
        self._shown: object = None
        self._keypad = Keypad()
        self._keypad.entered.connect(self._enter)
        self._keypad.taken_back.connect(lambda: self._step(logbook.undo))
        self.setFocusProxy(self._keypad)
        self._latest, self._count = LatestRolls(workbench), shrinkable(label(style="muted"))
        self._undo = button("Undo", "", lambda: self._step(logbook.undo), "quiet")
        self._redo = button("Redo", "", lambda: self._step(logbook.redo), "quiet")
        self._calm = QTimer(self, singleShot=True, interval=_REFUSAL_MS)
        footer = row((self._count, 1), self._undo, self._redo, spacing=0)
        self.setLayout(column((self._keypad, 1), self._latest, footer, spacing=TIGHT + 2))
        logbook.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        logbook, record = self._logbook, self._logbook.record
        die = record.die
        if self._shown != (shown := (logbook.key, die.values, die.marks)):
            self._shown = shown
            self._keypad.offer(die)
        self._latest.show_texts(
            [die.marks[face] for face in record.positions[: -_LATEST_ROLLS_SHOWN - 1 : -1]]
        )
        self._count.setText(f"{counted(record.n, 'roll')} saved")
        to_undo = logbook.log.last_entry if logbook.log else None
        to_redo = logbook.undone[-1] if logbook.undone else None
        for control, verb, entry in ((self._undo, "Undo", to_undo), (self._redo, "Redo", to_redo)):
            control.setEnabled(entry is not None)
            tooltip = f"{verb} {entry.describe(die)}" if entry else f"Nothing to {verb.lower()}"
            described(control, f"{verb} entry", tooltip)

    def _step(self, action: Callable[[], None]) -> None:
        with self._notice.catching():
            action()
        self.setFocus()

    def _enter(self, text: str) -> None:
        logbook = self._logbook
        try:
            logbook.change(lambda log: logbook.file.add_values(log, [typed_value(log.record.die, text)]))
        except DiceError as error:
            QApplication.beep()
            self._notice.say(f"One entry was left out, after roll {logbook.record.n:,}. {error}")
            self._calm.start()
        if not self._calm.isActive():
            self._notice.say()

    def take_key(self, event: QKeyEvent) -> bool:
        if not event.matches(QKeySequence.StandardKey.Redo):
            return self._keypad.take_key(event)
        if not event.isAutoRepeat():
            self._step(self._logbook.redo)
        return True


class VerdictTab(Tab):
    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench)
        self.setAcceptDrops(True)
        logbook = self.logbook = OpenLogbook(self)
        self._notice = Notice()
        self._picker, self._pad = (
            DiePicker(workbench, logbook, self._notice),
            _RollPad(workbench, logbook, self._notice),
        )
        self._picker.picked.connect(self._turn_to_die)
        self._invitation = panel(column(label(_INVITATION, wrap=True), STRETCH))
        self._own = (
            button("Tally…", "Type how often each value came up", self._add_tally),
            button("All rolls…", "Correct or delete past rolls", self._show_history),
        )
        sources = (
            button("Import…", "Read a spreadsheet, a text, or a saved chat log", self._choose_file),
            button("Foundry…", "Read the chat in a Foundry world's folder", self._choose_world),
            button("Paste…", "Read rolls from the clipboard (Ctrl+V)", self._paste),
        )
        # The rows stand on the bottom edge, so the one that comes and goes is on top.
        rows = column(
            *(row(*((control, 1) for control in pair)) for pair in (self._own, sources)), spacing=TIGHT + 2
        )
        entering = card((self._pad, 1), (self._invitation, 1), rows)

        self._evidence, self._all_dice = EvidencePage(workbench, logbook), AllDicePage(workbench, logbook)
        self._pages = Pages(
            workbench,
            "Test pages",
            {
                _FIRST_PAGE: lambda: PlayPage(workbench, logbook),
                "Faces": lambda: FacesPage(workbench, logbook),
                "Evidence": self._evidence,
                ALL_DICE: self._all_dice,
            },
        )
        self._pages.said.connect(self._say)
        self._all_dice.picked.connect(self._picker.choose)
        self._all_dice.table.opened.connect(lambda: self._pages.turn_to(_FIRST_PAGE))
        self._add_header()
        controls = panel(column(card(self._picker), (entering, 1), spacing=WIDE))
        # Beside the keypad, a notice would move the keys under the user's hand.
        damage = DamagePanel(logbook)
        damage.rescued.connect(self._reopen)
        self.aside.show()
        self.arrange(controls, (self._pages, 1), self._notice, damage)

        self._order = LatestJob(self)
        self._order.answered.connect(self._show_order)
        self._watch = QTimer(self, interval=_LOOK_FOR_CHANGES_MS)
        self._watch.timeout.connect(self._catch_up)
        self._watch.start()
        self._trouble = ""
        logbook.changed.connect(self._show)
        self._show()
        self._picker.open_logbook()
        if as_players_die(logbook.log):
            self._pages.turn_to(ALL_DICE)

    @property
    def example(self) -> str:
        return key if isinstance(key := self.logbook.key, str) else ""

    def show_example(self, name: str) -> None:
        with self._notice.catching():
            if name:
                self.logbook.choose(limits.chosen("published die", name, examples()))
            elif self.example:
                self._picker.open_logbook()

    def _turn_to_die(self) -> None:
        """A die without rolls is about to get them, and the table of all dice would not answer about it."""
        if self._pages.front is self._all_dice and not self.logbook.record.n:
            self._pages.turn_to(_FIRST_PAGE)
        self._pad.setFocus()

    def _add_header(self) -> None:
        self._use = button(
            "Use this die",
            "Make it the current die, weighted by its likely shares, for Roller, Unbias and Odds",
            self._use_die,
        )
        menu = QMenu(self)
        report = menu.addAction("&Report as PDF…", self._save_report)
        menu.aboutToShow.connect(lambda: report.setEnabled(not self.workbench.hides_answer))
        menu.addAction("Rolls as &CSV…", self._save_rolls)
        save = menu_button("Save", "Save a one-page report, or the rolls", menu)
        self._pages.header.addLayout(row(self._use, save, spacing=GAP))
        swap_in_present(self.workbench, away=[self._use, save])

    def _say(self) -> None:
        pages, logbook = self._pages, self.logbook
        self.finding.ask(pages.question)
        self.aside.ask(pages.observed or f"It was rolled {counted(logbook.record.n, 'time')}.")
        answer = logbook.answer
        self.finding.say(pages.finding or answer.text)
        self.aside.setText(pages.aside if pages.finding else answer.value_by_value)

    def showEvent(self, _event: QShowEvent) -> None:
        self.workbench.tested.emit(self.logbook.record.die)

    def hideEvent(self, _event: QHideEvent) -> None:
        self.workbench.tested.emit(None)

    def _show(self) -> None:
        logbook, is_own = self.logbook, self.logbook.log is not None
        self._say()
        if self.isVisible():
            self.workbench.tested.emit(logbook.record.die)
        self.presents_own_controls = is_own
        self.fit_controls()
        self._pad.setVisible(is_own)
        self._invitation.setVisible(not is_own)
        for control in self._own:
            control.setVisible(is_own)
        self._use.setEnabled(logbook.record.n > 0)
        self._order.request(logbook.record, once(logbook.record.order))

    def _show_order(self, report: OrderReport) -> None:
        self._evidence.show_order(report)
        self.logbook.take_objection(report.dependence)

    def _catch_up(self) -> None:
        """Take in changes to the logbook, but not under a dialog, whose die must stay the same."""
        if not self.isVisible() or QGuiApplication.modalWindow():
            return
        try:
            if self.logbook.catch_up():
                self._notice.say("Another window or program changed this die. What you see includes that.")
            self._trouble = ""
        except DiceError as error:
            if self._trouble != str(error):
                self._trouble = str(error)
                self._picker.show_trouble(error)

    def _reopen(self) -> None:
        self._notice.say()
        self.logbook.undone = []
        self._picker.open_logbook()
        self._pad.setFocus()

    def _use_die(self) -> None:
        with self._notice.catching():
            die = self.logbook.record.measured_die
            self.workbench.choose_die(die)
            self._notice.say(f"{die.name} is now the current die, with weights estimated from its rolls.")

    def _save_report(self) -> None:
        record = self.logbook.record
        if path := ask_where_to_save(
            self, self.workbench, "Save the report", record.die.name, {"pdf": "PDF document"}
        ):
            with self._notice.catching():
                save_report(record, path, self.logbook.tolerance)
                self.workbench.saved.emit(path)

    def _save_rolls(self) -> None:
        record = self.logbook.record
        if path := ask_where_to_save(
            self, self.workbench, "Save the rolls", record.die.name, {"csv": "CSV table"}
        ):
            with self._notice.catching():
                save_rolls(record, path)
                self.workbench.saved.emit(path)
                if record.tally and len(record.positions):
                    self._notice.say("Some of these rolls have no order, so all were saved as a tally.")

    def _add_tally(self) -> None:
        logbook, dialog = self.logbook, TallyDialog(self, self.logbook.record.die)
        # Counts that are typed one by one are no slip with a file, even if an earlier tally had the same.
        dialog.run(
            lambda: logbook.change(lambda log: logbook.file.add(log, dialog.record(), "typed", again=True))
        )
        self._pad.setFocus()

    def _show_history(self) -> None:
        dialog = HistoryDialog(self, self.logbook)
        dialog.exec()
        dialog.deleteLater()
        self._pad.setFocus()

    def _import(self, source: Path | str) -> None:
        with self._notice.catching():
            dialog = ImportDialog(self, self.workbench, self.logbook, source)
            dialog.run(dialog.add)
            if dialog.added[1:] or any(map(as_players_die, dialog.added)):
                self._all_dice.shows_all = False
                self._all_dice.refresh()
                self._pages.turn_to(ALL_DICE)
            elif dialog.added and self._pages.front is self._all_dice:
                self._pages.turn_to(_FIRST_PAGE)
            self._pad.setFocus()

    def _choose_file(self) -> None:
        if path := ask_for_rolls(self, self.workbench):
            self._import(path)

    def _choose_world(self) -> None:
        # Foundry keeps its worlds in a folder that every system hides.
        user_data = QStandardPaths.StandardLocation.GenericDataLocation
        worlds = QStandardPaths.locate(
            user_data, "FoundryVTT/Data/worlds", QStandardPaths.LocateOption.LocateDirectory
        )
        title = "Choose a world's folder, in Foundry's Data/worlds"
        if path := ask_for_folder(self, self.workbench, title, worlds):
            self._import(path)

    def _take(self, data: QMimeData | None) -> None:
        files = [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()] if data else []
        sources: list[Path] | list[str] = files or ([data.text()] if data and data.text().strip() else [])
        self._notice.say("" if sources else "There is no text or file to read rolls from.")

        def import_each() -> None:
            for source in sources:
                self._import(source)

        # Later, so that the program that a file was dragged from is not kept waiting.
        QTimer.singleShot(0, self, import_each)

    def _paste(self) -> None:
        self._take(QGuiApplication.clipboard().mimeData())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasUrls() or event.mimeData().hasText())

    def dropEvent(self, event: QDropEvent) -> None:
        event.accept()
        self._take(event.mimeData())

    def event(self, event: QEvent) -> bool:
        """Here Undo is about the rolls, and not about the current die."""
        is_undo = isinstance(event, QKeyEvent) and (event.matches(_Key.Undo) or event.matches(_Key.Redo))
        if event.type() == QEvent.Type.ShortcutOverride and is_undo and self.logbook.log:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(_Key.Paste):
            self._paste()
        elif not (self.logbook.log and self._pad.take_key(event)):
            super().keyPressEvent(event)
