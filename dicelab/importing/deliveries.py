"""The dice in a file, each on its way to a die of the logbook."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dicelab.core import limits
from dicelab.core.errors import quoted
from dicelab.fairness.record import Record
from dicelab.importing.sheets.choices import Imported
from dicelab.importing.sheets.sizes import common_size, looks_like_totals
from dicelab.store.logbook.book import Logbook
from dicelab.store.logbook.entries import Log, in_own_numbers, is_from_zero, numbered_from_zero
from dicelab.store.logbook.repeats import Repeat, find_repeat

_CHANCE_OF_STAYING_LOW = 1e-6
# A batch's source tells what its log left unread, so that the logbook's table of luck can say so too.
_UNREAD = re.compile(r", without (\d+) unread$")
_NOTES_THAT_COUNT_FROM_1 = ("A 0 counts as", "No roll is above", "It has no count for", "The die is numbered")


class Delivery(NamedTuple):
    """A delivery holds rolls for the die called `name`.

    Of them, `new` are not known by a key. A `repeat` is a question.
    """

    name: str
    imported: Imported
    new: int
    repeat: Repeat | None = None


def fitted_to(log: Log | None, imported: Imported) -> Imported:
    """Return the rolls as that die of the logbook, or a new one, is numbered, with a note if that matters."""
    record, notes = log.fitted(imported.record) if log else imported.record, list(imported.notes)
    name, top = quoted(log.name) if log else "The die", record.die.sides - 1
    if is_from_zero(record):
        notes = [note for note in notes if not note.startswith(_NOTES_THAT_COUNT_FROM_1)]
        notes.append(f"{name} is numbered from 0 to {top}.")
        if log and log.record.n and not (log.is_from_zero or log.record.counts[-1]):
            notes.append(
                f"The earlier rolls of {name} have no {top + 1}. If they were numbered from 0 too, remove "
                "them and import them again."
            )
    return replace(imported, record=record, notes=tuple(notes))


def delivery_to(log: Log, imported: Imported, source: str) -> Delivery:
    imported = fitted_to(log, imported)
    record, keys = imported.record, imported.keys
    new = record.n if keys is None else log.count_new(record, keys)
    return Delivery(log.name, imported, new, find_repeat(log, record, source, keys))


def sign_of_another_die(log: Log, record: Record) -> str:
    """Return a sentence on why a file that was read as rolls of this die seems not to be, or nothing."""
    sides, counts = record.die.sides, np.array(record.counts)
    seen = np.flatnonzero(counts) + 1
    if numbered_from_zero(record.die).values != tuple(range(sides)) or len(seen) < 2:
        return ""
    doubt, top = f"These may not be rolls of {quoted(log.name)}, which is a d{sides}", int(seen[-1])
    if seen[0] > 1 and looks_like_totals(seen, counts[seen - 1]):
        return f"{doubt}: they gather in the middle, like totals of several dice."
    if common_size(top) < sides and (top / sides) ** record.n < _CHANCE_OF_STAYING_LOW:
        return f"{doubt}: none of the {record.n:,} is above {in_own_numbers(record).die.values[top - 1]}."
    return ""


def planned(book: Logbook, prefix: str, dice: Sequence[Imported], source: str) -> list[Delivery]:
    """Return where each die's rolls go. Whatever one of the logbook's dice could not take is refused."""
    deliveries = []
    for one in dice:
        own = "".join(filter(str.isprintable, one.name))[: limits.MAX_NAME_LENGTH - 20]
        name = f"{prefix.strip()[: limits.MAX_NAME_LENGTH - len(own) - 1]} {own}".strip()
        known = book.find(name)
        deliveries.append(
            delivery_to(known, one, source) if known else Delivery(name, fitted_to(None, one), one.record.n)
        )
    return deliveries


def deliver(
    book: Logbook, deliveries: Sequence[Delivery], source: str, again: bool = False, only_new: bool = False
) -> list[tuple[Log, int]]:
    """Return each die, with the number of rolls that it gained. A repeat in one stops them all."""
    gains = [
        one.repeat.only_the_rest(only_new).n if one.repeat and not again else one.new for one in deliveries
    ]
    logs = []
    for name, one, *_ in deliveries:
        whence = f"{source}, without {one.unread} unread" if one.unread else source
        logs.append(book.add_by_name(name, one.record, whence, one.keys, again=again, only_new=only_new))
    return list(zip(logs, gains, strict=True))


def unread_in(log: Log) -> int:
    """Return the most dice that any import left unread. A longer copy of a chat has the same ones again."""
    return max((int(said[1]) for entry in log.counted if (said := _UNREAD.search(entry.source))), default=0)
