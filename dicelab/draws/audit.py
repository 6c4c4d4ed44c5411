"""The audit, which replays a log and holds it against receipts and whatever was pasted with them."""

import json
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime

from dicelab.core.errors import DiceError, quoted
from dicelab.core.text import counted, listed, without_repeats
from dicelab.draws.announcements import DrawComparison, compare
from dicelab.draws.entries import (
    FORMAT,
    JOINT,
    NO_PREVIOUS,
    RECEIPT,
    RECEIPT_DIGITS,
    VERSION,
    DrawEntry,
    Fields,
    PoolState,
    canonical,
    chained,
    content,
    follow_pool,
    hash_of,
)
from dicelab.draws.joint import without_noise
from dicelab.draws.terms import Terms

TIME_FORMAT = "%Y-%m-%dT%H:%M:%SZ"
_MOST_PROBLEMS = 50


@dataclass(frozen=True)
class Audit:
    """The result of verifying a log, and the texts that were pasted with its receipts.

    `problems` come in the order of the log. `first_bad` is the place of the first bad entry, from 1.
    If the log is sound, `draws` has the logged draw of each receipt.
    """

    entries: int
    receipts: int
    problems: tuple[str, ...]
    first_bad: int | None = None
    draws: tuple[DrawComparison, ...] = ()

    @property
    def ok(self) -> bool:
        return not self.problems

    @property
    def _was_compared(self) -> bool:
        return any(draw.was_compared for draw in self.draws)

    @property
    def _replayed(self) -> str:
        replayed = f"The log checks out: {counted(self.entries, 'entry', 'entries')} replayed"
        if self.receipts:
            return f"{replayed}, and {counted(self.receipts, 'receipt')} matched."
        return f"{replayed}. Only a receipt can show that it was not cut short or rewritten."

    @property
    def finding(self) -> str:
        if self.problems:
            return self.problems[0]
        truth = f" {self.draws[0].truth}" if len(self.draws) == 1 else ""
        return ("The pasted draw agrees with the log." if self._was_compared else self._replayed) + truth

    @property
    def scope(self) -> str:
        """Return what a clean result does and does not say about the pasted text."""
        if not (self.ok and self.draws):
            return ""
        if self._was_compared:
            return f"{self._replayed} A title is not in the log, and says nothing about the draw."
        return "Only the receipt was pasted. Paste the whole message to have its order compared."


def parse_entry(line: str) -> Fields:
    """Return the entry on a line, and refuse one whose own hash is wrong."""
    try:
        fields = json.loads(line, object_pairs_hook=without_repeats)
    except (ValueError, RecursionError):
        raise DiceError("It is cut short or damaged, and is no longer JSON.") from None
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise DiceError("It is not an entry of a dicelab log.")
    if fields.get("version") != VERSION:
        raise DiceError(f"Its version is {quoted(fields.get('version'))}, and this dicelab reads {VERSION}.")
    if fields.get("hash") != hash_of(fields):
        raise DiceError("It was changed: its hash does not match its content.")
    return fields


def row_of(line: str) -> tuple[str, str, str, str]:
    """Return the time, kind, die and outcome of a line, for a listing."""
    try:
        entry = DrawEntry(fields := parse_entry(line))
        outcome = " ".join(filter(None, (", ".join(entry.order[:20]), entry.note)))
        return str(fields["time"]), str(fields["kind"]), f"d{fields['terms']['sides']}", outcome
    except (DiceError, KeyError, TypeError):
        return "", "", "", "This entry is damaged."


def _replay(fields: Fields, number: int, previous: str) -> None:
    if fields.get("number") != number or fields.get("previous") != previous:
        raise DiceError("It does not follow the entry before: one was dropped, moved, repeated or rewritten.")
    terms = Terms.of_fields(fields.get("terms"))
    try:
        time = datetime.strptime(fields["time"], TIME_FORMAT).strftime(TIME_FORMAT)
        given = [
            [None if v is None else bytes.fromhex(v) for v in fields[name]]
            for name in ("commitments", "secrets")
        ]
        kind = str(fields["kind"])
    except (KeyError, TypeError, ValueError):
        raise DiceError("Its time, kind, commitments or secrets are missing or damaged.") from None
    expected = chained(content(kind, terms, *given), number, previous, time)
    if expected["hash"] != fields["hash"]:
        names = (expected | fields).keys() - {"hash"}
        wrong = sorted(
            n
            for n in names
            if canonical([expected.get(n), n in expected]) != canonical([fields.get(n), n in fields])
        )
        raise DiceError(f"Replaying it gives another {listed(wrong)}.")


def _receipts_in(text: str) -> list[re.Match[str]]:
    found = list(RECEIPT.finditer(plain := without_noise(text)))
    if not found or len(found) < plain.count("dicelab-receipt"):
        raise DiceError(f"{quoted(text)} holds no whole receipt. One begins with dicelab-receipt-1.")
    return found


def entry_lines(text: str) -> Iterator[str]:
    return filter(str.strip, re.split("[\r\n]", text))


class _Auditor:
    def __init__(self, receipts: Collection[re.Match[str]]) -> None:
        # Only the entries that receipts are for are kept, by the digits of their hash or joint seed.
        self._wanted = {receipt[2] for receipt in receipts}
        self._entries: dict[str, DrawEntry] = {}
        self.problems: list[tuple[int, str]] = []
        self.hashes: list[str] = []
        self._ids: set[str] = set()
        self._pools: dict[str, PoolState] = {}

    def _check(self, line: str, place: int, previous: str) -> None:
        fields = parse_entry(line)
        self.hashes[-1] = fields["hash"]
        if self.problems:
            # After a fault, later entries are judged on their own, so that one fault is told once.
            place, previous = fields.get("number", 0), fields.get("previous", "")
        _replay(fields, place, previous)
        if fields["terms"]["id"] in self._ids:
            raise DiceError("The same draw is in the log twice.")
        self._ids.add(fields["terms"]["id"])
        if (start := fields["hash"][:RECEIPT_DIGITS]) in self._wanted:
            self._entries[start] = DrawEntry(fields)
        if fields["kind"] == JOINT and (start := fields["seed"][:RECEIPT_DIGITS]) in self._wanted:
            self._entries[JOINT + start] = DrawEntry(fields)
        if not (follow_pool(self._pools, fields) or self.problems):
            raise DiceError("Its pool is not as the entries before left it.")

    def take_line(self, line: str) -> None:
        previous = self.hashes[-1] if self.hashes else NO_PREVIOUS
        self.hashes.append("")
        try:
            if len(self.problems) < _MOST_PROBLEMS:
                self._check(line, len(self.hashes), previous)
        except DiceError as error:
            self.problems.append((len(self.hashes), f"Entry {len(self.hashes):,} is bad. {error}"))

    def entry_of(self, receipt: re.Match[str]) -> DrawEntry:
        number, start = receipt.groups()
        return self._entries[JOINT + start if number == JOINT else start]

    def take_receipt(self, number: str, start: str) -> None:
        count = len(self.hashes)

        def object_to(place: int, mismatch: str, fate: str) -> None:
            causes = f"the receipt was changed, or the log was {fate}, or is another"
            self.problems.append((place, f"{mismatch}: {causes}."))

        if number == JOINT:
            if JOINT + start not in self._entries:
                object_to(count + 1, "A receipt's joint draw is missing", "cut short or rewritten")
        elif not 1 <= int(number) <= count:
            object_to(count + 1, f"A receipt is for entry {number}, and the log has {count}", "cut short")
        elif not self.hashes[int(number) - 1].startswith(start):
            object_to(int(number), f"Entry {number} does not match its receipt", "rewritten up to there")


def audit(text: str, receipts: Iterable[str] = ()) -> Audit:
    pastes = [(pasted, _receipts_in(pasted)) for pasted in receipts]
    wanted = [receipt for _, found in pastes for receipt in found]
    auditor = _Auditor(wanted)
    for line in entry_lines(text):
        auditor.take_line(line)
    for receipt in wanted:
        auditor.take_receipt(*receipt.groups())
    counts = len(auditor.hashes), len(wanted)
    if problems := sorted(auditor.problems, key=lambda problem: problem[0]):
        return Audit(*counts, tuple(problem for _, problem in problems), problems[0][0])
    if not auditor.hashes:
        return Audit(*counts, ("The log is empty, so nothing was verified.",))
    draws = [
        draw
        for pasted, found in pastes
        for draw in compare(pasted, {r[0]: auditor.entry_of(r) for r in found})
    ]
    return Audit(*counts, tuple(f"{d.problem} {d.truth}" for d in draws if d.problem), None, tuple(draws))
