"""The cells of a table, held so that each different text is examined only once."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import compress, count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dicelab.core import limits
from dicelab.core.errors import LimitError

Ints = NDArray[np.int64]

_HUGE = 10**17
_BATCH = 20_000
_ARRAYS = ("words", "kinds", "numbers", "lines", "rows", "columns")

_WHOLE = re.compile(r"""(?:'|=")?([-+]?\d+)(?:[.,](?:0{1,2}|0{4,})?|\)|")?""")
_GROUPED = re.compile(r"[1-9]\d{0,2}([, '’])\d{3}(?:\1\d{3})*(?:\.0+)?")
_TWICE_POINTED = re.compile(r"[1-9]\d{0,2}(?:\.\d{3}){2,4}")
_FRACTION = re.compile(r"[-+]?(?:\d*[.,]\d+|\d+)(?:e[-+]?\d+)? ?%?", re.I)
_SCIENTIFIC = re.compile(r"\d(?:[.,](\d{1,14}))?e\+?(\d\d?)", re.I)
_TIME = re.compile(
    r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}(?:[ T,].*)?|\d+:\d\d(?::\d\d)?(?:[.,]\d+)? ?(?:[ap]m|z)?", re.I
)
_NOTHING = re.compile(r"[-–—:. ]*|n/?a|nan|null|none", re.I)


class CellKind(IntEnum):
    BLANK = 0
    WHOLE = 1
    FRACTION = 2
    TIME = 3
    TEXT = 4


def _examined(text: str) -> tuple[CellKind, int]:
    if text.isdecimal():
        return CellKind.WHOLE, int(text) if len(text) < 18 else _HUGE
    if _TIME.fullmatch(text):
        return CellKind.TIME, 0
    if match := _WHOLE.fullmatch(text):
        return CellKind.WHOLE, int(match[1]) if len(match[1]) < 18 else _HUGE
    if _GROUPED.fullmatch(text) and len(text) < 22:
        return CellKind.WHOLE, int(re.sub(r"\D", "", text.partition(".")[0]))
    if _TWICE_POINTED.fullmatch(text):
        return CellKind.WHOLE, int(text.replace(".", ""))
    if _FRACTION.fullmatch(text):
        # 1.4E+01 is 14, but 6.41E+09 has lost digits.
        if (match := _SCIENTIFIC.fullmatch(text)) and (value := float(text.replace(",", "."))).is_integer():
            is_exact = int(match[2]) <= len(match[1] or "") or value <= limits.MAX_FACES
            return (CellKind.WHOLE, int(value)) if is_exact else (CellKind.FRACTION, 0)
        return CellKind.FRACTION, 0
    return (CellKind.BLANK if _NOTHING.fullmatch(text) else CellKind.TEXT), 0


def counts_up(numbers: Ints) -> bool:
    return len(numbers) > 1 and numbers[0] in (0, 1) and bool((np.diff(numbers) == 1).all())


def rises(numbers: Ints) -> bool:
    return len(numbers) > 1 and bool((np.diff(numbers) > 0).all())


def check_amount(cells: int) -> None:
    if cells > limits.MAX_ROLL_FILE_CELLS:
        raise LimitError(
            f"It has over {limits.MAX_ROLL_FILE_CELLS:,} entries, which is the limit. Split it up."
        )


def _batches(table: Iterable[Sequence[str]], widths: list[int]) -> Iterator[list[str]]:
    """Yield few enough cells at a time to stay in the processor's cache. Each row's length joins `widths`."""
    batch: list[str] = []
    total = 0
    for row in table:
        batch += row
        widths.append(len(row))
        if len(batch) > _BATCH:
            check_amount(total := total + len(batch))
            yield batch
            batch = []
    check_amount(total + len(batch))
    yield batch


def _as_words(batch: list[str], known: dict[str, int]) -> Ints:
    """Return a number for each text, which is called its word.

    A plainly written number n is the word ~n, so that a million row numbers fill no dictionary.
    """
    positions = dict(zip(dict.fromkeys(batch), count()))
    lengths = np.fromiter(map(len, positions), np.int64, len(positions))
    is_plain = np.fromiter(map(str.isdecimal, positions), bool, len(positions)) & (lengths < 18)
    numbers = np.zeros(len(positions), np.int64)
    numbers[is_plain] = list(map(int, compress(positions, is_plain.tolist())))
    is_plain[is_plain] = numbers[is_plain] >= 10 ** (lengths[is_plain] - 1)
    words = ~numbers
    words[~is_plain] = [known.setdefault(text, len(known)) for text in compress(positions, ~is_plain)]
    return words[np.fromiter(map(positions.__getitem__, batch), np.int64, len(batch))]


def _as_slice(chosen: np.ndarray) -> slice | None:
    """Return the chosen cells as a slice if they are evenly spaced, as a column is. That needs no copying."""
    total = int(np.count_nonzero(chosen))
    if total < 2:
        return None
    first = int(chosen.argmax())
    step = 1 + int(chosen[first + 1 :].argmax())
    even = slice(first, first + step * total, step)
    return even if np.count_nonzero(chosen[even]) == total else None


@dataclass(frozen=True, eq=False)
class Cells:
    """These are the cells that are not blank, in reading order.

    Equal texts are equal `words`. `lines` count from 1.
    """

    texts: Sequence[str]
    words: Ints
    kinds: NDArray[np.int8]
    numbers: Ints
    lines: Ints
    rows: Ints
    columns: Ints
    line_name: str = "Line"
    spaced: bool = False
    """Spaces separate the cells, so that a heading's words need not line up with the columns."""

    @classmethod
    def of(cls, table: Iterable[Sequence[str]], line_name: str = "Line", spaced: bool = False) -> "Cells":
        widths: list[int] = []
        known: dict[str, int] = {}
        words = np.concatenate([_as_words(batch, known) for batch in _batches(table, widths)])
        texts = [text.strip() for text in known]
        examined = np.fromiter((part for text in texts for part in _examined(text)), np.int64).reshape(-1, 2)
        kinds, numbers, is_text = np.full(len(words), CellKind.WHOLE, np.int8), ~words, words >= 0
        kinds[is_text], numbers[is_text] = examined[words[is_text]].T
        sizes = np.array(widths, np.int64)
        rows = np.repeat(np.arange(len(sizes)), sizes)
        columns = np.arange(len(words)) - np.repeat(sizes.cumsum() - sizes, sizes)
        cells = cls(texts, words, kinds, numbers, rows + 1, rows, columns, line_name, spaced)
        return cells[kinds != CellKind.BLANK]

    @classmethod
    def chained(cls, parts: "Sequence[Cells]") -> "Cells":
        """Return parts of one table, one after another."""
        arrays: dict[str, Any] = {
            name: np.concatenate([getattr(part, name) for part in parts]) for name in _ARRAYS
        }
        return replace(parts[0], **arrays)

    @classmethod
    def merged(cls, parts: "Sequence[Cells]") -> "Cells":
        """Return parts of one table, in reading order again."""
        cells = cls.chained(parts)
        return cells[np.lexsort((cells.columns, cells.rows))]

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, chosen: NDArray[np.bool_] | Ints | slice) -> "Cells":
        if isinstance(chosen, np.ndarray) and chosen.dtype == bool:
            chosen = _as_slice(chosen) or np.flatnonzero(chosen)
        return replace(self, **{name: getattr(self, name)[chosen] for name in _ARRAYS})

    @property
    def is_number(self) -> NDArray[np.bool_]:
        return np.asarray((self.kinds == CellKind.WHOLE) | (self.kinds == CellKind.FRACTION))

    def row(self, row: int) -> "Cells":
        start, end = np.searchsorted(self.rows, [row, row + 1]).tolist()
        return self[start:end]

    def matching(self, pattern: re.Pattern[str], among: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Return which cells, `among` some, begin with the pattern."""
        words = self.words[among]
        matches = [word for word in np.unique(words).tolist() if pattern.match(self.spelled(word))]
        found = np.zeros(len(self), bool)
        found[among] = np.isin(words, matches)
        return found

    def reading(self, text: str) -> NDArray[np.bool_]:
        """Return which cells hold this text, in capitals or not."""
        return self.matching(re.compile(f"{re.escape(text.strip())}$", re.I), self.kinds != CellKind.WHOLE)

    def text(self, index: int) -> str:
        return self.spelled(int(self.words[index]))

    def spelled(self, word: int) -> str:
        return self.texts[word] if word >= 0 else str(~word)

    def place(self, index: int) -> str:
        """Return where a cell is, such as `Line 42`."""
        return f"{self.line_name} {self.lines[index]:,}"

    def joined(self) -> str:
        return " ".join(map(self.spelled, self.words[:40].tolist()))

    def transposed(self) -> "Cells":
        return replace(self, rows=self.columns, columns=self.rows, spaced=False)[
            np.lexsort((self.rows, self.columns))
        ]
