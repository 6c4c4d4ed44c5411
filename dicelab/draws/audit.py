"""Replays a log, and holds it against receipts."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime

from dicelab.core.errors import DiceError, quoted
from dicelab.core.text import counted, listed, without_repeats
from dicelab.draws.entries import (
    FORMAT,
    JOINT,
    NO_PREVIOUS,
    RECEIPT_DIGITS,
    VERSION,
    VOID,
    Entry,
    Fields,
    canonical,
    chained,
    content,
    hash_of,
    pool_after,
)
from dicelab.draws.terms import Terms
from dicelab.draws.tokens import without_noise

TIME_FORMAT = "%Y-%m-%dT%H:%M:%SZ"
_RECEIPT = re.compile(rf"dicelab-receipt-1:(\d{{1,12}}):([0-9a-f]{{{RECEIPT_DIGITS}}})")
_MOST_PROBLEMS = 50


@dataclass(frozen=True)
class Audit:
    """`problems` come in the order of the log. `first_bad` is the place of the first bad entry, from 1."""

    entries: int
    receipts: int
    problems: tuple[str, ...]
    first_bad: int | None = None

    @property
    def ok(self) -> bool:
        return not self.problems

    @property
    def finding(self) -> str:
        if self.problems:
            return self.problems[0]
        replayed = f"The log holds: {counted(self.entries, 'entry', 'entries')} replayed"
        if self.receipts:
            return f"{replayed}, and {counted(self.receipts, 'receipt')} matched."
        return f"{replayed}. Only a receipt can show that it was not cut short or rewritten."


def parse_entry(line: str) -> Fields:
    """An entry whose own hash is right."""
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
    """The time, kind, die and outcome of a line, for a listing."""
    try:
        entry = Entry(fields := parse_entry(line))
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


def parse_receipts(texts: Iterable[str]) -> list[tuple[int, str]]:
    receipts = []
    for text in texts:
        found = _RECEIPT.findall(without_noise(text))
        if not found or len(found) < without_noise(text).count("dicelab-receipt"):
            raise DiceError(f"{quoted(text)} holds no whole receipt. One begins with dicelab-receipt-1.")
        receipts += [(int(number), start) for number, start in found]
    return receipts


def entry_lines(text: str) -> Iterator[str]:
    return filter(str.strip, re.split("[\r\n]", text))


def audit(text: str, receipts: Iterable[str] = ()) -> Audit:
    wanted = parse_receipts(receipts)
    problems: list[tuple[int, str]] = []
    hashes: list[str] = []
    ids: set[str] = set()
    pools: dict[str, tuple[int, list[int]]] = {}
    for place, line in enumerate(entry_lines(text), start=1):
        previous = hashes[-1] if hashes else NO_PREVIOUS
        hashes.append("")
        if len(problems) >= _MOST_PROBLEMS:
            continue
        try:
            fields = parse_entry(line)
            hashes[-1] = fields["hash"]
            # After a fault, later entries are judged on their own, so that one fault is told once.
            _replay(
                fields,
                *((fields.get("number", 0), fields.get("previous", "")) if problems else (place, previous)),
            )
            terms = fields["terms"]
            if terms["id"] in ids:
                raise DiceError("The same draw is in the log twice.")
            ids.add(terms["id"])
            if after := pool_after(fields):
                # The players of a joint draw agreed to its pool, which may come from another log.
                known: tuple[int, list[int]] = pools.get(after[0], (terms["sides"], []))
                if (
                    known != (terms["sides"], terms["pool"]["used"])
                    and fields["kind"] not in (JOINT, VOID)
                    and not problems
                ):
                    raise DiceError("Its pool is not as the entries before left it.")
                pools[after[0]] = after[1:]
        except DiceError as error:
            problems.append((place, f"Entry {place:,} is bad. {error}"))
    for number, start in wanted:
        if not 1 <= number <= len(hashes):
            problems.append(
                (
                    len(hashes) + 1,
                    f"The log was cut short, or is another: a receipt is for entry {number:,}, and it "
                    f"has {len(hashes):,}.",
                )
            )
        elif not hashes[number - 1].startswith(start):
            problems.append(
                (
                    number,
                    f"Entry {number:,} does not match its receipt: the log was rewritten at or before "
                    "it, or is another.",
                )
            )
    problems.sort(key=lambda problem: problem[0])
    return Audit(
        len(hashes), len(wanted), tuple(text for _, text in problems), problems[0][0] if problems else None
    )
