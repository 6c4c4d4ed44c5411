"""Named dice and their real rolls, and the rescue of a damaged logbook.

Every change is on the disk before the call that makes it returns.
"""

import difflib
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from dicelab.core import limits
from dicelab.core.die import Die
from dicelab.core.errors import DiceError, quoted
from dicelab.core.text import counted, listed
from dicelab.fairness.record import Record
from dicelab.fairness.verdict import NOTHING_TO_JUDGE
from dicelab.store.die_file import die_as_json, needs_newest
from dicelab.store.files import PathLike, draft_beside
from dicelab.store.kept_files import home
from dicelab.store.logbook.database import DamagedError, Database, now, rows_in
from dicelab.store.logbook.entries import (
    STRUCK_OUT,
    Act,
    Log,
    LogbookEntry,
    entry_data,
    is_from_zero,
    part_of,
)
from dicelab.store.logbook.integrity import (
    DieRow,
    EntryRow,
    Fault,
    SoundDie,
    die_in,
    insert_entries,
    read_dice,
    read_die,
    read_entries,
    read_entry,
    renumbered,
    rewrite_entries,
    sealed,
    survey,
    write_die,
)
from dicelab.store.logbook.overlap import Keys, checked_keys, remembered
from dicelab.store.logbook.repeats import find_repeat

_MOST_LOSSES_NAMED = 8


class Listing(NamedTuple):
    """A die in the logbook's list. `deleted` is the time of its deletion, or None."""

    id: int
    name: str
    revision: int
    deleted: str | None


def _listings(connection: sqlite3.Connection) -> list[Listing]:
    return [Listing(die.id, die.name, die.revision, die.deleted) for die in read_dice(connection)]


def _find(connection: sqlite3.Connection, name: str) -> Listing | None:
    key = name.strip().casefold()
    return next(
        (die for die in _listings(connection) if not die.deleted and die.name.casefold() == key), None
    )


@dataclass(frozen=True)
class Rescue:
    """This tells what a rescue carried over and left out.

    `kept` is where the damaged file now is, or None if it was not damaged and nothing was done.
    """

    kept: Path | None = None
    carried: tuple[Log, ...] = ()
    deleted: tuple[Log, ...] = ()
    """These dice were carried too, and can still be restored."""
    left_out: tuple[str, ...] = ()
    is_verified: bool = True
    """It is false for a logbook from before checksums."""

    @property
    def finding(self) -> str:
        if self.kept is None:
            return "The logbook is not damaged, and has been left as it is."
        return "\n".join([*self._outcome(), f"The damaged file is kept as {self.kept}."])

    def _outcome(self) -> list[str]:
        dice = [f"{quoted(log.name)} with {counted(log.record.n, 'roll')}" for log in self.carried]
        if self.deleted:
            dice.append(counted(len(self.deleted), "deleted die", "deleted dice"))
        if dice:
            lines = [f"Carried into a new logbook: {listed(dice)}."]
        else:
            lines = ["No die could be read, so the new logbook is empty."]
        if self.left_out:
            lines.append(f"Left out: {listed(list(self.left_out), most=_MOST_LOSSES_NAMED)}.")
            if dice:
                lines.append("If you still have those rolls or corrections, enter them again.")
        elif dice and self.is_verified:
            lines.append("Nothing was left out.")
        if dice and not self.is_verified:
            lines.append("The old logbook had no checksums, so other rolls may be changed or missing.")
        return lines


def _carry(sound: SoundDie, new: Database) -> Log:
    ids = {entry.id for entry in sound.entries}
    # A correction or a removal goes with the entry that it was about.
    entries = [entry for entry in sound.entries if entry.target is None or entry.target in ids]
    # The new revision makes other windows read the die again.
    row, entries = renumbered(sound.row._replace(revision=sound.row.revision + 1), entries)
    with new.transaction(writing=True) as connection:
        if needs_newest(sound.die):
            new.allow_loads(connection)
        write_die(connection, row)
        insert_entries(connection, entries)
    return Log.replayed(row.id, row.revision, sound.die, (e.entry for e in entries if not e.undone))


def rescue(database: Database) -> Rescue:
    """Carry what is sound into a new logbook.

    The new logbook is complete on the disk before the damaged one is replaced.
    """
    with database.explaining():
        contents = database.contents()
        found = survey(rows_in(contents))
        with draft_beside(database.path) as draft:
            new = Database(draft)
            logs = [(_carry(sound, new), sound.row.deleted) for sound in found.dice]
            kept = database.replace_damaged(contents, draft if logs else None)
    return Rescue(
        kept,
        carried=tuple(log for log, deleted in logs if not deleted),
        deleted=tuple(log for log, deleted in logs if deleted),
        left_out=tuple(found.losses),
        is_verified=found.has_checksums,
    )


class Logbook:
    """Named dice and their real rolls. A change takes a die's `Log` or its name, and returns the new `Log`.

    path: the SQLite file; by default the one in the user's data folder.

    Damage raises a `DiceError` that names it, and `rescue` carries the rest into a new logbook.

    >>> import dicelab
    >>> book = Logbook("mine.sqlite")
    >>> log = book.create(dicelab.get_die("d6").named("Blue"))
    >>> book.add_values(log, [6, 6, 1]).record.counts
    (1, 0, 0, 0, 0, 2)
    """

    def __init__(self, path: PathLike | None = None) -> None:
        self.database = Database(home() / "logbook.sqlite" if path is None else Path(path))

    def listings(self) -> list[Listing]:
        """Return every die, deleted ones included.

        It is quick, and differs after any change by any program.
        """
        with self.database.transaction() as connection:
            return _listings(connection)

    def last_used(self) -> int | None:
        """Return the id of the die with the newest entry, or else of the newest die."""
        with self.database.transaction() as connection:
            dice = [die for die in read_dice(connection) if not die.deleted]
        return max(dice, key=lambda die: (die.last_entry, die.id)).id if dice else None

    @staticmethod
    def _row(connection: sqlite3.Connection, die_id: int) -> DieRow:
        if row := read_die(connection, limits.whole_number("A die's id", die_id, 0, 2**63 - 1)):
            return row
        raise DiceError("This die is no longer in the logbook.")

    def _read(self, connection: sqlite3.Connection, die_id: int) -> Log:
        row = self._row(connection, die_id)
        entries = read_entries(connection, row)
        try:
            return Log.replayed(die_id, row.revision, die_in(row), entries)
        except (ValueError, TypeError, IndexError) as error:
            raise Fault(f"{quoted(row.name)} is unreadable") from error

    def read(self, die: int | str) -> Log:
        """Return the log of a die, by its name or its id."""
        with self.database.transaction() as connection:
            if isinstance(die, int):
                return self._read(connection, die)
            if found := _find(connection, die):
                return self._read(connection, found.id)
            close = difflib.get_close_matches(
                die, [d.name for d in _listings(connection) if not d.deleted], n=1
            )
            hint = f" Did you mean {quoted(close[0])}?" if close else ""
            raise DiceError(f"The logbook has no die called {quoted(die)}.{hint}")

    def _log(self, log: Log | str) -> Log:
        return log if isinstance(log, Log) else self.read(log)

    def find(self, name: str) -> Log | None:
        with self.database.transaction() as connection:
            found = _find(connection, name)
            return self._read(connection, found.id) if found else None

    def logs(self) -> list[Log]:
        with self.database.transaction() as connection:
            return [self._read(connection, die.id) for die in _listings(connection) if not die.deleted]

    def check(self) -> None:
        """Raise a `DiceError` if anything is damaged, deleted dice included."""
        with self.database.transaction() as connection:
            self.database.check_structure(connection)
            dice = read_dice(connection)
            for die in dice:
                self._read(connection, die.id)
            (entries,) = connection.execute("SELECT count(*) FROM entries").fetchone()
            if entries != sum(die.entry_count for die in dice):
                raise Fault("it has entries that belong to no die")

    def rescue(self) -> Rescue:
        """Keep a damaged logbook under another name, and carry all that is sound into a new one."""
        try:
            self.check()
        except DamagedError:
            return rescue(self.database)
        return Rescue()

    def _insert_die(self, connection: sqlite3.Connection, die: Die) -> Log:
        if die.sides == 1:
            raise DiceError(NOTHING_TO_JUDGE)
        self._check_name(connection, die.name, None)
        die_id = max((listing.id for listing in _listings(connection)), default=0) + 1
        if needs_newest(die):
            self.database.allow_loads(connection)
        write_die(connection, DieRow(die_id, die.name, die_as_json(die)))
        return Log(die_id, 0, (), Record(die))

    @staticmethod
    def _check_name(connection: sqlite3.Connection, name: str, own_id: int | None) -> None:
        if (found := _find(connection, name)) and found.id != own_id:
            raise DiceError(
                f"The logbook already has a die called {quoted(found.name)}. Choose another name."
            )

    def create(
        self, die: Die, record: Record | None = None, source: str = "", keys: Keys | None = None
    ) -> Log:
        """Start a log under the die's name, with or without a first batch. `keys` are as in `add_new`."""
        with self.database.transaction(writing=True) as connection:
            log = self._insert_die(connection, die)
            return log if record is None else self._add(connection, log, record, source, keys)

    @staticmethod
    def _revised(connection: sqlite3.Connection, log: Log) -> tuple[DieRow, bool]:
        """Return the die's row with one more change counted, and whether `log` is out of date."""
        row = read_die(connection, log.id)
        if row is None or row.deleted:
            raise DiceError(
                f"{quoted(log.name)} has been deleted, perhaps in another window. Restore it first."
            )
        return row._replace(revision=row.revision + 1), row.revision != log.revision

    def _append(self, connection: sqlite3.Connection, log: Log, entry: LogbookEntry) -> Log:
        die, is_stale = self._revised(connection, log)
        (newest,) = connection.execute("SELECT max(id) FROM entries").fetchone()
        entry = entry._replace(id=max(newest or 0, die.last_entry) + 1)
        row = sealed(EntryRow(die_id=log.id, number=die.entry_count + 1, **entry._asdict()))
        insert_entries(connection, [row])
        write_die(connection, die.with_entry(row))
        is_renumbered = entry.position == 0 and not log.is_from_zero
        if is_stale or is_renumbered or entry.kind != Act.ROLLS:
            return self._read(connection, log.id)
        return log.with_rolls(entry)

    def _add(
        self,
        connection: sqlite3.Connection,
        log: Log,
        record: Record,
        source: str,
        keys: Keys | None = None,
        again: bool = False,
        only_new: bool = False,
    ) -> Log:
        if not record.n:
            raise DiceError("There are no rolls to add.")
        source = source.encode(errors="replace").decode()
        _, is_stale = self._revised(connection, log)
        # Another window may have added the same rolls meanwhile.
        log = self._read(connection, log.id) if is_stale else log
        record = log.fitted(record)
        lowest = 0 if is_from_zero(record) or log.is_from_zero else None
        if not again and (repeat := find_repeat(log, record, source, keys)):
            record = repeat.only_the_rest(only_new)
        memory = None
        if keys is not None:
            are_new = log.are_new(record, keys)
            record, memory = part_of(record, are_new), remembered(keys, are_new)
        if not record.n:
            return log
        limits.whole_number("The number of rolls in a log", log.record.n + record.n, 1, limits.MAX_ROLLS)
        return self._append(
            connection, log, LogbookEntry(0, *entry_data(record), None, lowest, source, now(), memory)
        )

    def add(
        self, log: Log | str, record: Record, source: str = "", *, again: bool = False, only_new: bool = False
    ) -> Log:
        """Add rolls or a tally. `source` says where they came from.

        Rolls that the die has already are refused. With `again` they count once more, and with `only_new`
        just those that follow them are added, as from a file that has grown.
        """
        log = self._log(log)
        with self.database.transaction(writing=True) as connection:
            return self._add(connection, log, record, source, None, again, only_new)

    def add_new(
        self, log: Log | str, record: Record, keys: Keys, source: str = "", *, again: bool = False
    ) -> Log:
        """Add those rolls of a tabletop's log that the die does not have yet, which may be none.

        `keys` are the tabletop log's for this record. `Log.count_new` tells beforehand how many are new.
        Rolls that the die has from another form of the log are refused, short of `again`.
        """
        log = self._log(log)
        keys = checked_keys(keys, record.n)
        with self.database.transaction(writing=True) as connection:
            return self._add(connection, log, record, source, keys, again)

    def add_by_name(
        self,
        name: str,
        record: Record,
        source: str = "",
        keys: Keys | None = None,
        *,
        again: bool = False,
        only_new: bool = False,
    ) -> Log:
        """Add to the die of that name, which is made if it is new: as `add`, or with `keys` as `add_new`."""
        die = record.die.named(name)
        with self.database.transaction(writing=True) as connection:
            found = _find(connection, name)
            log = self._read(connection, found.id) if found else self._insert_die(connection, die)
            return self._add(connection, log, record, source, keys, again, only_new)

    def add_values(self, log: Log | str, values: int | Iterable[int], *, again: bool = False) -> Log:
        """Add the numbers that came up. A long run that the die has already is refused, short of `again`."""
        log = self._log(log)
        return self.add(log, Record(log.record.die, values), again=again)

    def correct(self, log: Log | str, *, position: int, value: int | None) -> Log:
        """Change the roll at a position, counted from 0, or with None delete it."""
        log = self._log(log)
        limits.whole_number("The position of the roll", position, 0, len(log.record.positions) - 1)
        data = bytes([STRUCK_OUT]) if value is None else Record(log.record.die, [value]).positions.tobytes()
        with self.database.transaction(writing=True) as connection:
            return self._append(
                connection,
                log,
                LogbookEntry(0, Act.CORRECTION, data, *log.locate(position=position), "", now()),
            )

    def remove(self, log: Log | str, entry: LogbookEntry) -> Log:
        """Stop counting a batch or a tally."""
        log = self._log(log)
        with self.database.transaction(writing=True) as connection:
            return self._append(connection, log, LogbookEntry(0, Act.REMOVAL, b"", entry.id, None, "", now()))

    def set_undone(self, log: Log | str, entry: LogbookEntry, undone: bool = True) -> Log:
        """Undo an entry of any kind, or bring it back."""
        log = self._log(log)
        with self.database.transaction(writing=True) as connection:
            die, is_stale = self._revised(connection, log)
            if old := read_entry(connection, log.id, entry.id):
                new = sealed(old._replace(undone=int(bool(undone))))
                rewrite_entries(connection, [new])
                die = die._replace(entry_sum=die.entry_sum - old.checksum + new.checksum)
            write_die(connection, die)
            # Taking back the last roll is common, and needs no new reading unless it may renumber the die.
            is_last_roll = entry.kind == Act.ROLLS and entry == log.last_entry
            if old and undone and is_last_roll and not (is_stale or log.is_from_zero):
                return log.without_rolls(entry)
            log = self._read(connection, log.id)
            if old and log.repeats_rolls(old.target if old.kind == Act.REMOVAL else old.id):
                raise DiceError("Some of those rolls have been imported again since, and would count twice.")
            return log

    def rename(self, log: Log | str, name: str) -> Log:
        log = self._log(log)
        name = log.record.die.named(name).name
        with self.database.transaction(writing=True) as connection:
            self._check_name(connection, name, log.id)
            die, _ = self._revised(connection, log)
            write_die(connection, die._replace(name=name))
            return self._read(connection, log.id)

    def delete(self, log: Log | str) -> None:
        """Hide a die. Its rolls are kept, for `restore`."""
        log = self._log(log)
        with self.database.transaction(writing=True) as connection:
            die, _ = self._revised(connection, log)
            write_die(connection, die._replace(deleted=now()))

    def restore(self, die_id: int) -> Log:
        """Bring a deleted die back, under a numbered name if its own has been taken since."""
        with self.database.transaction(writing=True) as connection:
            die = self._row(connection, die_id)
            stem = name = die.name
            copy = 1
            while (found := _find(connection, name)) and found.id != die_id:
                copy += 1
                name = f"{stem[: limits.MAX_NAME_LENGTH - 8]} ({copy})"
            write_die(connection, die._replace(name=name, deleted=None, revision=die.revision + 1))
            return self._read(connection, die_id)
