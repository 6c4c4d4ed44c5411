"""The logbook's SQLite file: opening it safely, keeping its schema current, and explaining its failures."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from dicelab.core.errors import FileError

APPLICATION_ID = 0x44494345  # "DICE"
_PATIENCE_SECONDS = 4.0

# The n-th entry takes a logbook from version n to n + 1. Released entries must never change.
MIGRATIONS = [
    (
        """CREATE TABLE dice (
            id INTEGER PRIMARY KEY,
            name TEXT NOT NULL,
            die TEXT NOT NULL,
            revision INTEGER NOT NULL DEFAULT 0,
            deleted TEXT
        )""",
        """CREATE TABLE entries (
            id INTEGER PRIMARY KEY,
            die_id INTEGER NOT NULL REFERENCES dice (id),
            kind TEXT NOT NULL,
            data BLOB NOT NULL,
            target INTEGER REFERENCES entries (id),
            position INTEGER,
            source TEXT NOT NULL,
            made TEXT NOT NULL,
            undone INTEGER NOT NULL DEFAULT 0
        )""",
        "CREATE INDEX entries_by_die ON entries (die_id, id)",
    ),
]


class DamagedError(FileError):
    """The logbook cannot be trusted, and is not written to."""


def now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S%z")


class Database:
    """Each transaction has its own connection, so any thread may use it, and no lock outlasts its work."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._is_checked = False

    def damaged(self, detail: object) -> DamagedError:
        return DamagedError(f"The logbook {self.path} is damaged ({detail}). It has been left as it is.")

    def _explained(self, error: sqlite3.Error | OSError) -> FileError:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR):
            return self.damaged(error)
        cause = {
            sqlite3.SQLITE_BUSY: "another window or program is using it. Try again in a moment",
            sqlite3.SQLITE_FULL: "the disk is full. Free some space, and try again",
            sqlite3.SQLITE_IOERR: "the disk is full or failing",
            sqlite3.SQLITE_READONLY: "it or its folder is read-only",
            sqlite3.SQLITE_CANTOPEN: "it cannot be opened, or its folder is read-only",
        }.get(code, str(getattr(error, "strerror", None) or error).lower())
        return FileError(f"Cannot use the logbook {self.path}: {cause}. Nothing in it was changed.")

    def _connect(self, path: Path | str) -> sqlite3.Connection:
        return sqlite3.connect(path, _PATIENCE_SECONDS, isolation_level=None)

    def _version(self, connection: sqlite3.Connection) -> int:
        (version,), (owner,) = (
            connection.execute(f"PRAGMA {name}").fetchone() for name in ("user_version", "application_id")
        )
        if owner != APPLICATION_ID and (
            version or connection.execute("SELECT 1 FROM sqlite_master").fetchone()
        ):
            raise self.damaged("it is another program's database")
        if version > len(MIGRATIONS):
            raise FileError(
                f"A newer dicelab wrote the logbook {self.path} (format {version}; this one reads up to "
                f"{len(MIGRATIONS)}). It has been left as it is. Update dicelab."
            )
        return int(version)

    def _migrate(self, connection: sqlite3.Connection) -> None:
        version = self._version(connection)
        if 0 < version < len(MIGRATIONS):
            backup = self.path.with_name(
                f"{self.path.stem}-v{version}-{time.strftime('%Y%m%d-%H%M%S')}.sqlite"
            )
            with closing(self._connect(self.path)) as source, closing(self._connect(backup)) as copy:
                source.backup(copy)
        for reached, statements in enumerate(MIGRATIONS[version:], start=version + 1):
            for statement in (
                *statements,
                f"PRAGMA user_version = {reached}",
                f"PRAGMA application_id = {APPLICATION_ID}",
            ):
                connection.execute(statement)

    @contextmanager
    def transaction(self, writing: bool = False) -> Iterator[sqlite3.Connection]:
        """When the block ends without an error, its changes are on the disk. Reading creates no file."""
        try:
            if writing:
                self.path.parent.mkdir(parents=True, exist_ok=True)
            exists = writing or (os.access(self.path, os.F_OK) and self.path.stat().st_size > 0)
            with closing(self._connect(self.path if exists else ":memory:")) as connection:
                connection.execute("PRAGMA synchronous = EXTRA")
                connection.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
                is_current = self._version(connection) == len(MIGRATIONS)
                if exists and not self._is_checked:
                    if (report := connection.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                        raise self.damaged(report.splitlines()[-1])
                    self._is_checked = True
                if not is_current:
                    connection.execute("COMMIT")
                    connection.execute("BEGIN IMMEDIATE")
                    self._migrate(connection)
                yield connection
                connection.execute("COMMIT")
        except (sqlite3.Error, OSError) as error:
            raise self._explained(error) from error

    def set_aside(self) -> Path:
        """Keep a damaged file under another name, so that a new logbook can begin."""
        kept = self.path.with_name(f"{self.path.stem}-damaged-{time.strftime('%Y%m%d-%H%M%S')}.sqlite")
        try:
            for ending in ("-journal", ""):
                if os.access(old := f"{self.path}{ending}", os.F_OK):
                    Path(old).rename(f"{kept}{ending}")
        except OSError as error:
            raise self._explained(error) from error
        return kept
