"""A die's log as a list of entries, none of which is ever erased, and the rolls that they add up to."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np

from dicelab.core import limits
from dicelab.core.die import Die, Label
from dicelab.core.errors import DiceError, quoted
from dicelab.core.sampling import Indices
from dicelab.core.text import counted
from dicelab.fairness.record import Record, with_further_rolls
from dicelab.store.logbook import overlap
from dicelab.store.logbook.overlap import Keys

TALLY_TYPE = np.dtype("<i8")
STRUCK_OUT = 255


class WrittenRolls(Record):
    """These rolls of a die that counts from 1 were read from numbers, which may have counted from 0."""

    is_from_zero = False
    """They were read as counting from 0."""
    shows_top = False
    """One of the numbers is the die's size, so they cannot have counted from 0."""


def as_written(record: Record, is_from_zero: bool, shows_top: bool = False) -> Record:
    """Return the record with how its numbers were read, which a die of the logbook heeds and remembers."""
    if record.die.values != tuple(range(1, record.die.sides + 1)):
        return record
    written = WrittenRolls(record.die, tally=record.tally, positions=record.positions)
    vars(written).update(is_from_zero=is_from_zero, shows_top=shows_top)
    return written


def is_from_zero(record: Record) -> bool:
    return isinstance(record, WrittenRolls) and record.is_from_zero


def numbered_from_zero(die: Die) -> Die:
    """Return a die that counts from 1 with each value one lower. Any other die stays as it is."""
    if die.values != tuple(range(1, die.sides + 1)):
        return die
    labels = tuple(
        Label(one.value - 1, str(one.value - 1))
        if die.mark_of(one.value).isdigit()
        else replace(one, value=one.value - 1)
        for one in die.labels
    )
    return replace(die, labels=labels, load=die.load and replace(die.load, value=die.load.value - 1))


def in_own_numbers(record: Record) -> Record:
    """Return the rolls with the numbers that their file gave them, as a die of the logbook shows them."""
    die = numbered_from_zero(record.die) if is_from_zero(record) else record.die
    return Record(die, tally=record.tally, positions=record.positions)


class Act(StrEnum):
    ROLLS = "rolls"
    """`data` has a byte for each roll: its position among the die's values."""
    TALLY = "tally"
    """`data` has a little-endian 64-bit count for each value."""
    CORRECTION = "correction"
    """The roll at `position` in the entry `target` becomes the one byte of `data`."""
    REMOVAL = "removal"
    """The entry `target` no longer counts."""


class LogbookEntry(NamedTuple):
    """One change to a die's log. `kind` is `rolls`, `tally`, `correction` or `removal`."""

    id: int
    kind: str
    data: bytes
    target: int | None
    position: int | None
    """For rolls or a tally, it is 0 if the die is numbered from 0."""
    source: str
    made: str
    roll_keys: bytes | None = None
    """Rolls from a tabletop's log are known by these in another copy of it."""

    @property
    def rolls(self) -> int:
        return int(np.frombuffer(self.data, TALLY_TYPE).sum()) if self.kind == Act.TALLY else len(self.data)

    def describe(self, die: Die) -> str:
        if self.kind == Act.ROLLS and len(self.data) == 1:
            return f"the roll of {die.values[self.data[0]]}"
        if self.kind in (Act.ROLLS, Act.TALLY):
            return f"the {'tally' if self.kind == Act.TALLY else 'batch'} of {counted(self.rolls, 'roll')}"
        return "the deletion" if self.kind == Act.REMOVAL or self.data[0] == STRUCK_OUT else "the correction"


@dataclass(frozen=True, eq=False, init=False)
class Log:
    """One die's log at one `revision`.

    Entries `added` since it was read are kept apart, so that a new roll need not copy a million others.
    """

    id: int
    revision: int
    record: Record
    _earlier: tuple[LogbookEntry, ...]
    _added: tuple[LogbookEntry, ...]

    def __init__(
        self,
        id: int,
        revision: int,
        entries: tuple[LogbookEntry, ...],
        record: Record,
        added: tuple[LogbookEntry, ...] = (),
    ) -> None:
        vars(self).update(id=id, revision=revision, record=record, _earlier=entries, _added=added)

    @cached_property
    def entries(self) -> tuple[LogbookEntry, ...]:
        """Return the entries that have not been undone, oldest first."""
        return self._earlier + self._added

    @property
    def last_entry(self) -> LogbookEntry | None:
        newest = self._added or self._earlier
        return newest[-1] if newest else None

    def with_rolls(self, entry: LogbookEntry) -> "Log":
        record = with_further_rolls(self.record, np.frombuffer(entry.data, np.uint8))
        return Log(self.id, self.revision + 1, self._earlier, record, (*self._added, entry))

    def without_rolls(self, last: LogbookEntry) -> "Log":
        record = replace(self.record, positions=self.record.positions[: -len(last.data)])
        earlier = self._earlier if self._added else self._earlier[:-1]
        return Log(self.id, self.revision + 1, earlier, record, self._added[:-1])

    @property
    def name(self) -> str:
        return self.record.die.name

    @classmethod
    def replayed(cls, die_id: int, revision: int, die: Die, entries: Iterable[LogbookEntry]) -> "Log":
        log = cls(die_id, revision, tuple(entries), Record(die))
        rolls, tally = log._as_written()[0], np.zeros(die.sides, dtype=np.int64)
        for entry in log.counted:
            if entry.kind == Act.TALLY:
                tally += np.frombuffer(entry.data, TALLY_TYPE)
        rolls = rolls[rolls != STRUCK_OUT]
        if any(entry.position == 0 for entry in log.counted):
            die = numbered_from_zero(die)
        record = Record(die, positions=rolls, tally=tuple(tally.tolist()) if tally.any() else ())
        return cls(die_id, revision, log.entries, record)

    @property
    def counted(self) -> list[LogbookEntry]:
        """Return the rolls and tallies that have not been removed."""
        removed = {entry.target for entry in self.entries if entry.kind == Act.REMOVAL}
        return [e for e in self.entries if e.kind in (Act.ROLLS, Act.TALLY) and e.id not in removed]

    def _as_written(self) -> tuple[Indices, dict[int, int]]:
        """Return the corrected rolls, struck-out ones included, and where each entry's rolls start."""
        written, starts = bytearray(), {}
        for entry in self.counted:
            if entry.kind == Act.ROLLS:
                starts[entry.id] = len(written)
                written += entry.data
        for entry in self.entries:
            if entry.kind == Act.CORRECTION and entry.target in starts:
                written[starts[entry.target] + (entry.position or 0)] = entry.data[0]
        return np.frombuffer(written, np.uint8), starts

    def batches(self) -> list[Record]:
        """Return each batch or tally as a record. Single rolls in a row make one batch."""
        written, starts = self._as_written()
        die, batches = self.record.die, []
        for are_single, entries in groupby(self.counted, lambda e: e.kind == Act.ROLLS and len(e.data) == 1):
            for batch in [list(entries)] if are_single else [[entry] for entry in entries]:
                first, last = batch[0], batch[-1]
                if first.kind == Act.TALLY:
                    batches.append(Record(die, tally=np.frombuffer(first.data, TALLY_TYPE).tolist()))
                else:
                    rolls = written[starts[first.id] : starts[last.id] + len(last.data)]
                    batches.append(Record(die, positions=rolls[rolls != STRUCK_OUT]))
        return [batch for batch in batches if batch.n]

    def locate(self, *, position: int) -> tuple[int, int]:
        """Return the entry that holds the record's roll at a position, and the roll's position in it."""
        roll = limits.position("The roll", position, len(self.record.positions))
        written, starts = self._as_written()
        at = int(np.flatnonzero(written != STRUCK_OUT)[roll])
        holder = max(entry for entry, start in starts.items() if start <= at)
        return holder, at - starts[holder]

    def check_takes(self, record: Record) -> None:
        """Raise a `DiceError` if these are the rolls of a die with other values."""
        theirs, own = record.die, self.record.die
        if is_from_zero(record):
            theirs, own = numbered_from_zero(theirs), numbered_from_zero(own)
        if theirs.values != own.values:
            raise DiceError(
                f"{quoted(self.name)} is a d{self.record.die.sides} with other values than these rolls have."
            )

    @property
    def is_from_zero(self) -> bool:
        return self.record.die.values == tuple(range(self.record.die.sides))

    def fitted(self, record: Record) -> Record:
        """Return a file's rolls as this die is numbered, since one without a 0 seems to count from 1."""
        sides = record.die.sides
        is_like = self.is_from_zero and sides == self.record.die.sides
        if not (is_like and isinstance(record, WrittenRolls)) or record.is_from_zero:
            self.check_takes(record)
            return record
        if record.shows_top:
            raise DiceError(
                f"{quoted(self.name)} is numbered from 0 to {sides - 1}, and these rolls have a {sides}. "
                "Correct them, or add them to another die."
            )
        # On a d10, a 0 was taken for the top face, and so it wraps round.
        tally = record.tally[-1:] + record.tally[:-1]
        return as_written(Record(record.die, tally=tally, positions=(record.positions + 1) % sides), True)

    def are_new(self, record: Record, keys: Keys) -> overlap.Mask:
        """Return for each roll from a tabletop's log whether no batch that still counts has brought it."""
        self.check_takes(record)
        keys = overlap.checked_keys(keys, record.n)
        memories = [entry.roll_keys for entry in self.counted if entry.roll_keys]
        overlap.check_counts_grew(memories, keys)
        return ~overlap.known_rolls(memories, keys)

    def count_new(self, record: Record, keys: Keys) -> int:
        """Return how many rolls `Logbook.add_new` would add."""
        return int(self.are_new(record, keys).sum())

    def repeats_rolls(self, entry_id: int | None) -> bool:
        """Return whether that entry counts, and holds rolls of a tabletop's log that another holds too."""
        memories = {entry.id: entry.roll_keys for entry in self.counted if entry.roll_keys}
        if entry_id not in memories:
            return False
        return overlap.repeats_rolls(memories.pop(entry_id), list(memories.values()))


def part_of(record: Record, is_wanted: overlap.Mask) -> Record:
    """Return the wanted rolls. A tally's rolls are taken to be in the order of their faces."""
    if not record.tally:
        return replace(record, positions=record.positions[is_wanted])
    faces = np.repeat(np.arange(record.die.sides, dtype=np.uint8), record.counts)
    return Record(record.die, tally=Record(record.die, positions=faces[is_wanted]).counts)


def entry_data(record: Record) -> tuple[Act, bytes]:
    if record.tally:
        return Act.TALLY, np.array(record.counts, dtype=TALLY_TYPE).tobytes()
    return Act.ROLLS, record.positions.astype(np.uint8).tobytes()
