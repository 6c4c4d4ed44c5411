"""The audit log on disk, and the pools, whose state is whatever the log last said."""

import json
import os
import secrets
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from dicelab.core import limits
from dicelab.core.errors import DiceError, FileError, quoted
from dicelab.core.weights import WeightLike
from dicelab.draws.audit import TIME_FORMAT, Audit, audit, entry_lines, parse_entry
from dicelab.draws.entries import (
    FORMAT,
    NO_PREVIOUS,
    REFILLED,
    SOLO,
    STOPPED,
    Entry,
    Fields,
    PoolState,
    chained,
    content,
    follow_pool,
)
from dicelab.draws.picking import PoolEmptyError
from dicelab.draws.stream import SECRET_BYTES
from dicelab.draws.terms import REFILL, Pool, Terms
from dicelab.store.files import PathLike, append_durably, check_writable, decode, locked, read_bytes
from dicelab.store.session import home, make_home

_OPENING = f'{{"format":"{FORMAT}"'.encode()


def log_text(path: PathLike | None) -> str:
    if path is None and not DrawLog().path.exists():
        return ""
    return decode(read_bytes(DrawLog().path if path is None else path, limits.MAX_LOG_BYTES))


def verify_log(path: PathLike | None = None, receipts: Iterable[str] = ()) -> Audit:
    """Replay every entry of a log, the user's own unless one is named, and check receipts against it.

    >>> receipt = DrawLog("league.jsonl").draw(["Red", "Green"]).receipt
    >>> verify_log("league.jsonl", [receipt]).ok
    True
    """
    return audit(log_text(path), [receipts] if isinstance(receipts, str) else receipts)


class DrawLog:
    """The log in the user's data folder, or at `path`. Entries are on the disk before they are returned.

    >>> entry = DrawLog("club.jsonl").draw(["Red", "Green"], sides=2)
    >>> list(entry.values.values()), sorted(entry.order)
    ([2, 1], ['Green', 'Red'])
    """

    def __init__(self, path: PathLike | None = None) -> None:
        self.is_own = path is None
        self.path = home() / "draws.jsonl" if path is None else Path(os.path.realpath(path))
        self.warning = ""

    def _read(self) -> tuple[list[str], bytes, int]:
        """The whole lines, what a crash left of one more, and the length of the file without that."""
        data = read_bytes(self.path, limits.MAX_LOG_BYTES) if os.access(self.path, os.F_OK) else b""
        whole, _, rest = data.rpartition(b"\n")
        start = rest.rstrip(b"\0")[: len(_OPENING)]
        if rest and _OPENING.startswith(start):
            try:
                json.loads(rest)
            except ValueError:
                return list(entry_lines(decode(whole))), rest, len(data) - len(rest)
        return list(entry_lines(data.decode("utf-8-sig", "replace"))), b"", len(data)

    def _parsed(self, line: str) -> Fields:
        try:
            fields = parse_entry(line)
            follow_pool({}, fields)
            limits.whole_number("Its number", fields["number"], 1, limits.MAX_ROLLS)
        except (DiceError, KeyError, TypeError) as error:
            cause = error if isinstance(error, DiceError) else "It is incomplete."
            raise FileError(
                f"Cannot use {self.path}, which has a bad entry. {cause} Verify it, or choose another log."
            ) from error
        return fields

    def _newest_with(self, words: str) -> Iterator[Fields]:
        return (self._parsed(line) for line in reversed(self._read()[0]) if words in line)

    def find(self, draw_id: str) -> Entry | None:
        return next(
            (Entry(fields) for fields in self._newest_with(draw_id) if fields["terms"]["id"] == draw_id), None
        )

    def latest(self) -> Entry | None:
        return next((Entry(fields) for fields in self._newest_with('"order"') if "order" in fields), None)

    def pool(self, name: str) -> PoolState | None:
        """How it stands, if it has been drawn from."""
        pools: dict[str, PoolState] = {}
        for fields in reversed(list(self._newest_with('"when_empty"'))):
            follow_pool(pools, fields)
        return pools.get(name)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """No other program can write meanwhile."""
        if self.is_own:
            make_home()
        check_writable(self.path)
        with locked(self.path):
            yield

    def append(self, fields: Fields) -> Entry:
        """To be called while `writing`."""
        lines, torn, length = self._read()
        last: Fields = self._parsed(lines[-1]) if lines else {"number": 0, "hash": NO_PREVIOUS}
        entry = chained(fields, last["number"] + 1, last["hash"], time.strftime(TIME_FORMAT, time.gmtime()))
        line = json.dumps(entry, separators=(",", ":")).encode() + b"\n"
        if length + len(line) > limits.MAX_LOG_BYTES:
            raise FileError(f"{self.path} is full. Move it elsewhere, and a new log begins.")
        if torn:
            kept = self.path.with_name(f"{self.path.name}.unfinished")
            append_durably(kept, torn + b"\n")
            self.warning = f"An entry that was never finished has been moved from the log to {kept}."
        append_durably(self.path, line, length)
        return Entry(entry)

    def terms(
        self,
        names: Iterable[str],
        sides: int | None = None,
        weights: str | Iterable[WeightLike] | None = None,
        pool: str | None = None,
        when_empty: str | None = None,
    ) -> Terms:
        """New terms, with the pool as it now stands. It keeps its last rule for `when_empty`."""
        if pool is None:
            return Terms.new(names, sides, weights)
        own_sides, used, rule = self.pool(pool.strip()) or (sides, (), REFILL)
        if sides not in (None, own_sides):
            raise DiceError(f"The pool {quoted(pool)} is a d{own_sides}. For a d{sides}, name another pool.")
        return Terms.new(names, own_sides, weights, Pool(pool.strip(), when_empty or rule, used))

    def _check_pool_is_free(self, pool: Pool | None) -> None:
        from dicelab.store.joint_draws import JointDraws

        if pool:
            JointDraws(self).check_pool_is_free(pool.name)

    def draw(self, names: Iterable[str], *arguments: Any, **options: Any) -> Entry:
        """Give each name a different number, from a fresh seed. It takes what `terms` takes."""
        with self.writing():
            terms = self.terms(names, *arguments, **options)
            self._check_pool_is_free(terms.pool)
            try:
                return self.append(content(SOLO, terms, secrets=[secrets.token_bytes(SECRET_BYTES)]))
            except PoolEmptyError:
                self.append(content(STOPPED, terms))
                raise

    def refill(self, pool: str) -> Entry:
        with self.writing():
            if self.pool(pool) is None:
                raise DiceError(f"This log has no pool {quoted(pool)}.")
            terms = self.terms([pool], pool=pool)
            self._check_pool_is_free(terms.pool)
            return self.append(content(REFILLED, terms))
