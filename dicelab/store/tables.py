"""Tables as CSV that spreadsheets open correctly and safely."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

import numpy as np

from dicelab.core import limits
from dicelab.core.die import Die
from dicelab.core.errors import DiceError, LimitError
from dicelab.core.processes import UNWANTED
from dicelab.core.rolling import RollSeries
from dicelab.core.sampling import StickySampler, batches
from dicelab.fairness.record import Record
from dicelab.shapes.dice import compared_names
from dicelab.store.files import PathLike, write_atomically

Cell = str | int | float
Table = Sequence[Sequence[Cell]]

_ROWS_AT_A_TIME = 2000
_LINE_BREAK = "\r\n"
_NUMERAL = re.compile(r"[-−+]?\d+")


def _as_text(cell: Cell) -> Cell:
    """Return the cell with an apostrophe before any text that a spreadsheet would run as a formula."""
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell


def table_text(rows: Iterable[Sequence[Cell]], delimiter: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([_as_text(cell) for cell in row] for row in rows)
    return text.getvalue()


@dataclass(frozen=True)
class Thrown:
    """A run has `n` throws of so many `dice`, whose values `throws` yields anew at each call.

    The `die` is known where they are all alike.
    """

    name: str
    n: int
    dice: int
    throws: Callable[[], Iterable[Sequence[int]]]
    die: Die | None = None

    @classmethod
    def of(cls, name: str, die: Die, n: int, seed: int, dice: int = 1, stickiness: float = 0.0) -> "Thrown":
        """Return the run that the seed gives."""

        def throws() -> Iterator[list[int]]:
            sampler, values = StickySampler(die.probabilities, seed, stickiness), np.array(die.values)
            for size in batches(n, _ROWS_AT_A_TIME):
                yield from values[sampler.take(size * dice)].reshape(size, dice).tolist()

        return cls(name, n, dice, throws, die)

    @property
    def marks(self) -> dict[int, str]:
        """Return each value's mark, unless all are numerals, which tell no more than the values."""
        if self.die is None or all(_NUMERAL.fullmatch(mark) for mark in self.die.marks):
            return {}
        return dict(zip(self.die.values, self.die.marks, strict=True))


def thrown_in(series: RollSeries) -> tuple[Thrown, ...]:
    """Return the run of each die of the series, which must not have been `kept_secret`."""
    if any(run.is_secret for run in series.each):
        raise DiceError("The weights of this run are secret, so its rolls cannot be made again.")
    named = zip(compared_names(series), series.each, strict=True)
    return tuple(Thrown.of(name, run.die, run.n, run.seed, run.dice) for name, run in named)


def check_rolls_fit(throws: int, dice: Sequence[int]) -> None:
    """Refuse a run that is too long for a file. `dice` has the number thrown of each die that is compared."""
    if throws * len(dice) > limits.MAX_CSV_ROWS or throws * sum(dice) > limits.MAX_CSV_DICE:
        raise LimitError(
            f"That is too many rolls for a spreadsheet. A file may have {limits.MAX_CSV_ROWS:,} rows, "
            f"and {limits.MAX_CSV_DICE:,} dice in all. Make a shorter run."
        )


class RollTable(Sequence[Sequence[Cell]]):
    """Every roll of a run, a row each under a heading. The rows are made as they are read.

    Dice that are compared have a row each for every throw, with their names in one column: that is how CODAP
    and pivot tables tell groups apart, and it keeps `test` from pooling them.
    """

    def __init__(self, *runs: Thrown, group_size: int = 0) -> None:
        self._runs, self._group_size = runs, group_size
        self._most_dice, self._has_marks = max(run.dice for run in runs), any(run.marks for run in runs)
        check_rolls_fit(runs[0].n, [run.dice for run in runs])

    @property
    def is_ascii(self) -> bool:
        return all(text.isascii() for run in self._runs for text in (*self._names, *run.marks.values()))

    @property
    def _names(self) -> list[str]:
        return [run.name for run in self._runs] if len(self._runs) > 1 else []

    def _headings(self) -> list[str]:
        # With the size in a heading, a short run is not taken for that of a smaller die.
        values = {run.die.values if run.die else () for run in self._runs}
        sides = max(*map(len, values), 1)
        size = f" (d{sides})" if values == {tuple(range(1, sides + 1))} else ""
        each = [f"die {number}{size}" for number in range(1, self._most_dice + 1)]
        return [
            "roll" if self._most_dice == 1 else "throw",
            *["group"] * bool(self._group_size),
            *["name"] * bool(self._names),
            *([f"result{size}"] if self._most_dice == 1 else [*each, "sum"]),
            *["mark" if self._most_dice == 1 else "marks"] * self._has_marks,
        ]

    def _rows_of(self, run: Thrown, name: Sequence[str]) -> Iterator[list[Cell]]:
        marks, gaps = run.marks, [""] * (self._most_dice - run.dice)
        for number, throw in enumerate(run.throws()):
            group = [number // self._group_size + 1] if self._group_size else []
            row: list[Cell] = [number + 1, *group, *name, *throw, *gaps]
            if self._most_dice > 1:
                row.append(sum(throw))
            if self._has_marks:
                row.append(" ".join([marks.get(value) or str(value) for value in throw]))
            yield row

    def __iter__(self) -> Iterator[Sequence[Cell]]:
        yield self._headings()
        each = [self._rows_of(run, self._names[at : at + 1]) for at, run in enumerate(self._runs)]
        yield from chain.from_iterable(zip(*each, strict=True))

    def __len__(self) -> int:
        return 1 + sum(run.n for run in self._runs)

    def __getitem__(self, at: Any) -> Any:
        places = range(len(self))[at]
        if isinstance(places, range):
            return list(islice(self, places.start, places.stop, places.step))
        return next(islice(self, places, None))


def _pieces(rows: Table) -> Iterator[bytes]:
    is_ascii = rows.is_ascii if isinstance(rows, RollTable) else table_text(rows).isascii()
    # Excel reads UTF-8 only after a byte-order mark, which plain ASCII is better without.
    before = "" if is_ascii else "\N{BYTE ORDER MARK}"
    unread, unwanted = iter(rows), UNWANTED.get()
    while some := list(islice(unread, _ROWS_AT_A_TIME)):
        if unwanted and unwanted.is_set():
            raise CancelledError
        yield (before + table_text(some).removesuffix(_LINE_BREAK)).encode(errors="replace")
        before = _LINE_BREAK
    # CODAP would take a line break after the last roll for one more case, which is empty.
    if rows and not isinstance(rows, RollTable):
        yield _LINE_BREAK.encode()


def save_table(rows: Table, path: PathLike) -> None:
    write_atomically(path, _pieces(rows))


def save_rolls(record: Record, path: PathLike) -> None:
    """Write the rolls in order, or their tally if some have no order. dicelab reads both back."""
    if record.tally:
        save_table([("face", "count"), *zip(record.die.values, record.counts, strict=True)], path)
    else:
        lines = (f"{number},{value}\r\n" for number, value in enumerate(record.values.tolist(), start=1))
        write_atomically(path, ("roll,result\r\n" + "".join(lines)).encode())
