"""The cells of a table, held so that each different text is examined only once."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import count

import numpy as np
from numpy.typing import NDArray

from dicelab.core import limits
from dicelab.core.errors import LimitError

Ints = NDArray[np.int64]

HUGE = 10**17


class Kind(IntEnum):
    BLANK = 0
    WHOLE = 1
    FRACTION = 2
    TIME = 3
    TEXT = 4


_WHOLE = re.compile(r"""(?:'|=")?([-+]?\d+)(?:[.,](?:0{1,2}|0{4,})?|\)|")?""")
_GROUPED = re.compile(r"[1-9]\d{0,2}([, '’])\d{3}(?:\1\d{3})*(?:\.0+)?")
_FRACTION = re.compile(r"[-+]?(?:\d*[.,]\d+|\d+)(?:e[-+]?\d+)? ?%?", re.I)
_SCIENTIFIC = re.compile(r"\d(?:[.,](\d{1,14}))?e\+?(\d\d?)", re.I)
_TIME = re.compile(
    r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}(?:[ T,].*)?|\d+:\d\d(?::\d\d)?(?:[.,]\d+)? ?(?:[ap]m|z)?", re.I
)
_NOTHING = re.compile(r"[-–—:. ]*|n/?a|nan|null|none", re.I)


def _examined(text: str) -> tuple[Kind, int]:
    if text.isdecimal():
        return Kind.WHOLE, int(text) if len(text) < 18 else HUGE
    if _TIME.fullmatch(text):
        return Kind.TIME, 0
    if match := _WHOLE.fullmatch(text):
        return Kind.WHOLE, int(match[1]) if len(match[1]) < 18 else HUGE
    if _GROUPED.fullmatch(text) and len(text) < 22:
        return Kind.WHOLE, int(re.sub(r"\D", "", text.partition(".")[0]))
    if _FRACTION.fullmatch(text):
        # 1.4E+01 is 14, but 6.41E+09 has lost digits.
        if (match := _SCIENTIFIC.fullmatch(text)) and (value := float(text.replace(",", "."))).is_integer():
            is_exact = int(match[2]) <= len(match[1] or "") or value <= limits.MAX_FACES
            return (Kind.WHOLE, int(value)) if is_exact else (Kind.FRACTION, 0)
        return Kind.FRACTION, 0
    return (Kind.BLANK if _NOTHING.fullmatch(text) else Kind.TEXT), 0


def check_amount(cells: int) -> None:
    if cells > limits.MAX_ROLL_FILE_CELLS:
        raise LimitError(
            f"It has over {limits.MAX_ROLL_FILE_CELLS:,} entries, which is the limit. Split it up."
        )


@dataclass(frozen=True, eq=False)
class Cells:
    """The cells that are not blank, in reading order. `words` index `texts`, and `lines` count from 1."""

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
        found: list[str] = []
        widths = []
        for row in table:
            found += row
            widths.append(len(row))
            if len(found) > limits.MAX_ROLL_FILE_CELLS:
                check_amount(len(found))
        positions = dict(zip(dict.fromkeys(found), count()))
        words = np.fromiter(map(positions.__getitem__, found), np.int64, len(found))
        texts = [text.strip() for text in positions]
        examined = np.fromiter((part for text in texts for part in _examined(text)), np.int64).reshape(-1, 2)
        rows = np.repeat(np.arange(len(widths)), widths)
        columns = np.arange(len(found)) - np.searchsorted(rows, np.arange(len(widths)))[rows]
        kinds = examined[:, 0].astype(np.int8)[words]
        cells = cls(texts, words, kinds, examined[words, 1], rows + 1, rows, columns, line_name, spaced)
        return cells[kinds != Kind.BLANK]

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, chosen: NDArray[np.bool_] | Ints | slice) -> "Cells":
        names = ("words", "kinds", "numbers", "lines", "rows", "columns")
        return replace(self, **{name: getattr(self, name)[chosen] for name in names})

    @property
    def is_number(self) -> NDArray[np.bool_]:
        return np.asarray((self.kinds == Kind.WHOLE) | (self.kinds == Kind.FRACTION))

    def text(self, index: int) -> str:
        return self.texts[int(self.words[index])]

    def place(self, index: int) -> str:
        """`Line 42`."""
        return f"{self.line_name} {self.lines[index]:,}"

    def joined(self) -> str:
        return " ".join(self.texts[word] for word in self.words[:40])

    def transposed(self) -> "Cells":
        return replace(self, rows=self.columns, columns=self.rows, spaced=False)[
            np.lexsort((self.rows, self.columns))
        ]
