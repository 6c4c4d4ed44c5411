"""Named dice and their real rolls. Every change is on the disk before the call that makes it returns."""

import difflib
import json
import sqlite3
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dicelab.core import limits
from dicelab.core.die import Die
from dicelab.core.errors import DiceError, quoted
from dicelab.fairness.record import Record
from dicelab.fairness.verdict import NOTHING_TO_JUDGE
from dicelab.store.database import Database, now
from dicelab.store.die_file import die_from_fields, die_to_fields
from dicelab.store.files import PathLike
from dicelab.store.log_entries import STRUCK_OUT, Act, Entry, Log, entry_data
from dicelab.store.session import home

_ENTRY_FIELDS = ", ".join(Entry._fields)


class Listing(NamedTuple):
    id: int
    name: str
    revision: int
    deleted: str | None


def _listings(connection: sqlite3.Connection) -> list[Listing]:
    return [
        Listing(*row)
        for row in connection.execute("SELECT id, name, revision, deleted FROM dice ORDER BY id")
    ]


def _find(connection: sqlite3.Connection, name: str) -> Listing | None:
    key = name.strip().casefold()
    return next(
        (die for die in _listings(connection) if not die.deleted and die.name.casefold() == key), None
    )


class Logbook:
    """The logbook in the user's data folder, or at `path`. Each change gives the die's new `Log`.

    >>> import dicelab
    >>> book = Logbook("mine.sqlite")
    >>> log = book.create(dicelab.get_die("d6").named("Blue"))
    >>> book.add_values(log, [6, 6, 1]).record.counts
    (1, 0, 0, 0, 0, 2)
    """

    def __init__(self, path: PathLike | None = None) -> None:
        self.database = Database(home() / "logbook.sqlite" if path is None else Path(path))

    def listings(self) -> list[Listing]:
        """Every die, deleted ones included. It is quick, and differs after any change by any program."""
        with self.database.transaction() as connection:
            return _listings(connection)

    def last_used(self) -> int | None:
        """The id of the die with the newest entry, or else of the newest die."""
        with self.database.transaction() as connection:
            newest_entry = "(SELECT max(id) FROM entries WHERE die_id = dice.id)"
            query = f"SELECT id FROM dice WHERE deleted IS NULL ORDER BY {newest_entry} DESC, id DESC"
            return next((int(die_id) for (die_id,) in connection.execute(query)), None)

    def _read(self, connection: sqlite3.Connection, die_id: int) -> Log:
        found = connection.execute("SELECT name, die, revision FROM dice WHERE id = ?", (die_id,)).fetchone()
        if found is None:
            raise DiceError("This die is no longer in the logbook.")
        rows = connection.execute(
            f"SELECT {_ENTRY_FIELDS} FROM entries WHERE die_id = ? AND NOT undone ORDER BY id", (die_id,)
        )
        try:
            die = die_from_fields(json.loads(found[1])).named(found[0])
            return Log.replayed(die_id, found[2], die, map(Entry._make, rows))
        except (ValueError, TypeError, IndexError) as error:
            raise self.database.damaged(str(error).rstrip(".")) from error

    def read(self, die: int | str) -> Log:
        """The log of a die, by its name or its id."""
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

    def find(self, name: str) -> Log | None:
        with self.database.transaction() as connection:
            found = _find(connection, name)
            return self._read(connection, found.id) if found else None

    def logs(self) -> list[Log]:
        with self.database.transaction() as connection:
            return [self._read(connection, die.id) for die in _listings(connection) if not die.deleted]

    def _insert_die(self, connection: sqlite3.Connection, die: Die) -> Log:
        if die.sides == 1:
            raise DiceError(NOTHING_TO_JUDGE)
        self._check_name(connection, die.name, None)
        fields = json.dumps(die_to_fields(die))
        cursor = connection.execute("INSERT INTO dice (name, die) VALUES (?, ?)", (die.name, fields))
        return Log(cursor.lastrowid or 0, 0, (), Record(die))

    @staticmethod
    def _check_name(connection: sqlite3.Connection, name: str, own_id: int | None) -> None:
        if (found := _find(connection, name)) and found.id != own_id:
            raise DiceError(
                f"The logbook already has a die called {quoted(found.name)}. Choose another name."
            )

    def create(self, die: Die, record: Record | None = None, source: str = "") -> Log:
        """Start a log under the die's name, with or without a first batch."""
        with self.database.transaction(writing=True) as connection:
            log = self._insert_die(connection, die)
            return self._add(connection, log, record, source) if record else log

    def _touch(self, connection: sqlite3.Connection, log: Log) -> bool:
        """Count a change, and tell whether anyone else made one since `log` was read."""
        found = connection.execute("SELECT revision, deleted FROM dice WHERE id = ?", (log.id,)).fetchone()
        if found is None or found[1]:
            raise DiceError(
                f"{quoted(log.name)} has been deleted, perhaps in another window. Restore it first."
            )
        connection.execute("UPDATE dice SET revision = revision + 1 WHERE id = ?", (log.id,))
        return bool(found[0] != log.revision)

    def _append(self, connection: sqlite3.Connection, log: Log, entry: Entry) -> Log:
        is_stale = self._touch(connection, log)
        statement = f"INSERT INTO entries (die_id, {_ENTRY_FIELDS}) VALUES (?, NULL, ?, ?, ?, ?, ?, ?)"
        entry = entry._replace(id=connection.execute(statement, (log.id, *entry[1:])).lastrowid or 0)
        if is_stale or entry.kind != Act.ROLLS:
            return self._read(connection, log.id)
        record = log.record.followed_by(np.frombuffer(entry.data, np.uint8))
        return replace(log, revision=log.revision + 1, entries=(*log.entries, entry), record=record)

    def _add(self, connection: sqlite3.Connection, log: Log, record: Record, source: str) -> Log:
        if record.die.values != log.record.die.values:
            raise DiceError(
                f"{quoted(log.name)} is a d{log.record.die.sides} with other values than these rolls have."
            )
        if not record.n:
            raise DiceError("There are no rolls to add.")
        limits.whole_number("The number of rolls in a log", log.record.n + record.n, 1, limits.MAX_ROLLS)
        printable = source.encode(errors="replace").decode()
        return self._append(connection, log, Entry(0, *entry_data(record), None, None, printable, now()))

    def add(self, log: Log, record: Record, source: str = "") -> Log:
        """Add rolls or a tally. `source` says where they came from."""
        with self.database.transaction(writing=True) as connection:
            return self._add(connection, log, record, source)

    def add_by_name(self, name: str, record: Record, source: str = "") -> Log:
        """Add to the die of that name, which is created if it is new."""
        die = record.die.named(name)
        with self.database.transaction(writing=True) as connection:
            found = _find(connection, name)
            log = self._read(connection, found.id) if found else self._insert_die(connection, die)
            return self._add(connection, log, record, source)

    def add_values(self, log: Log, values: Iterable[int]) -> Log:
        return self.add(log, Record.of_values(log.record.die, values))

    def correct(self, log: Log, roll: int, value: int | None) -> Log:
        """Change the roll at a position, counted from 0, or with None delete it."""
        limits.whole_number("The position of the roll", roll, 0, len(log.record.rolls) - 1)
        data = (
            bytes([STRUCK_OUT])
            if value is None
            else Record.of_values(log.record.die, [value]).rolls.tobytes()
        )
        with self.database.transaction(writing=True) as connection:
            return self._append(connection, log, Entry(0, Act.CORRECTION, data, *log.locate(roll), "", now()))

    def remove(self, log: Log, entry: Entry) -> Log:
        """Stop counting a batch or a tally."""
        with self.database.transaction(writing=True) as connection:
            return self._append(connection, log, Entry(0, Act.REMOVAL, b"", entry.id, None, "", now()))

    def set_undone(self, log: Log, entry: Entry, undone: bool = True) -> Log:
        """Undo an entry of any kind, or bring it back."""
        with self.database.transaction(writing=True) as connection:
            self._touch(connection, log)
            connection.execute(
                "UPDATE entries SET undone = ? WHERE id = ? AND die_id = ?", (undone, entry.id, log.id)
            )
            return self._read(connection, log.id)

    def rename(self, log: Log, name: str) -> Log:
        name = log.record.die.named(name).name
        with self.database.transaction(writing=True) as connection:
            self._check_name(connection, name, log.id)
            self._touch(connection, log)
            connection.execute("UPDATE dice SET name = ? WHERE id = ?", (name, log.id))
            return self._read(connection, log.id)

    def delete(self, log: Log) -> None:
        """Hide a die. Its rolls are kept, for `restore`."""
        with self.database.transaction(writing=True) as connection:
            self._touch(connection, log)
            connection.execute("UPDATE dice SET deleted = ? WHERE id = ?", (now(), log.id))

    def restore(self, die_id: int) -> Log:
        """Bring a deleted die back, under a numbered name if its own has been taken since."""
        with self.database.transaction(writing=True) as connection:
            stem = name = self._read(connection, die_id).name
            copy = 1
            while (found := _find(connection, name)) and found.id != die_id:
                copy += 1
                name = f"{stem[: limits.MAX_NAME_LENGTH - 8]} ({copy})"
            statement = "UPDATE dice SET deleted = NULL, name = ?, revision = revision + 1 WHERE id = ?"
            connection.execute(statement, (name, die_id))
            return self._read(connection, die_id)
