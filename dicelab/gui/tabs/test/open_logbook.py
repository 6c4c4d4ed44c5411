"""The parts of the Test tab share the logbook, the die in hand, and the tolerance."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from PySide6.QtCore import QObject, Signal

from dicelab.fairness.answer import Answer
from dicelab.fairness.record import Record
from dicelab.fairness.verdict import USUAL_TOLERANCE, judge
from dicelab.shapes.bias import real_dice
from dicelab.store.logbook.book import Listing, Logbook
from dicelab.store.logbook.database import DamagedError
from dicelab.store.logbook.entries import Log, LogbookEntry

Key = int | str
"""A key is a logbook die's id, or an example's name."""

_FIRST_EXAMPLE = "A collector's d7"


@cache
def examples() -> dict[str, tuple[Record, str]]:
    """Return each published die's record and credit, by its name."""
    return {real.name: (Record(real.die.made_fair(), tally=real.counts), real.credit) for real in real_dice()}


class OpenLogbook(QObject):
    """The methods here raise a `DiceError` and change nothing if the logbook refuses."""

    changed = Signal()
    listings_changed = Signal()
    damaged = Signal(str)
    """The signal brings the message, wherever damage was met."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.file = Logbook()
        self.file.database.on_damage = lambda error: self.damaged.emit(str(error))
        self._damaged_state: tuple[int, int] | None = None
        self.listings: list[Listing] = []
        self.log: Log | None = None
        self.undone: list[LogbookEntry] = []
        self._example = _FIRST_EXAMPLE
        self.tolerance = USUAL_TOLERANCE
        self._objections: dict[Key, str] = {}
        self._judge()

    @property
    def key(self) -> Key:
        return self.log.id if self.log else self._example

    @property
    def record(self) -> Record:
        return self.log.record if self.log else examples()[self._example][0]

    def _judge(self) -> None:
        # Checking a long log's order is slow, so the last result stands until `take_objection` renews it.
        by_counts = judge(self.record.counts, self.tolerance, self.record.die)
        self.judged = replace(by_counts, objection=self._objections.get(self.key, ""))
        self.answer = Answer(self.judged)

    def _announce(self) -> None:
        self._judge()
        self.changed.emit()

    def take_objection(self, objection: str) -> None:
        if objection != self.judged.objection:
            self._objections[self.key] = objection
            self._announce()

    def set_tolerance(self, tolerance: float) -> None:
        self.tolerance = tolerance
        self._announce()

    def _list(self, listings: list[Listing]) -> None:
        if listings != self.listings:
            self.listings = listings
            self.listings_changed.emit()

    def hold(self, log: Log | None) -> None:
        """Show a log that has just been read or written."""
        if log is None or log.id != self.key:
            self.undone = []
        self.log = log
        if log:
            others = [listing for listing in self.listings if listing.id != log.id]
            self._list(sorted([*others, Listing(log.id, log.name, log.revision, None)]))
        self._announce()

    def choose(self, key: Key | None) -> None:
        if isinstance(key, str):
            self._example = key
        self.hold(self.file.read(key) if isinstance(key, int) else None)

    def open(self) -> None:
        self._list(self.file.listings())
        self.choose(self.file.last_used())

    def _file_state(self) -> tuple[int, int]:
        try:
            status = self.file.database.path.stat()
        except OSError:
            return 0, 0
        return status.st_mtime_ns, status.st_size

    def catch_up(self) -> bool:
        """Take in what other windows and programs wrote, and return whether that touched the die in hand."""
        state = self._file_state()
        # Naming damage reads the whole file, which is too much for every second.
        if state == self._damaged_state:
            return False
        try:
            return self._take_in_changes()
        except DamagedError:
            self._damaged_state = state
            raise

    def _take_in_changes(self) -> bool:
        self._list(self.file.listings())
        if self.log is None or Listing(self.log.id, self.log.name, self.log.revision, None) in self.listings:
            return False
        self.undone = []
        is_there = any(listing.id == self.log.id and not listing.deleted for listing in self.listings)
        self.choose(self.log.id if is_there else self.file.last_used())
        return True

    def change(self, edit: Callable[[Log], Log]) -> None:
        if self.log:
            log = edit(self.log)
            self.undone = []
            self.hold(log)

    def undo(self) -> None:
        if self.log and (entry := self.log.last_entry):
            log = self.file.set_undone(self.log, entry)
            self.undone.append(entry)
            self.hold(log)

    def redo(self) -> None:
        if self.log and self.undone:
            log = self.file.set_undone(self.log, self.undone[-1], undone=False)
            self.undone.pop()
            self.hold(log)

    def delete(self) -> None:
        if self.log:
            self.file.delete(self.log)
            self.open()
