"""Text, CSV and TSV as cells, whatever separates them.

Comments after # or // are removed, but never from a row that fits the table.
"""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product, repeat

from dicelab.core.errors import FileError, quoted
from dicelab.core.text import counted
from dicelab.importing.sheets.cells import Cells, check_amount

COIN_NOTE = "Tails counts as 1, and heads as 2."
_DELIMITERS = "\t;,|"
_SAMPLE_LINES, _SAMPLE_WIDTH = 300, 2000
_LONGEST_ROW = 20_000
_MOST_TITLES = 5
_PIECE = 100_000

# Not comments: a heading such as "#" or "Die #2", and a spreadsheet's errors.
_COMMENT = re.compile(
    r'("[^"\n]*")|(?:(?<![^\W\d])(?<![^\W\d] )#|#(?!\d))(?! *(?:[,;\t|]|$)|N/A|[A-Z/0]+[!?]).*|(?<!:)//.*',
    re.M,
)
_NUMBER = re.compile(r"[-+]?\d+(?:[.,]\d+)?")
_NO_ROW = re.compile(r" *(?:[\[({].*[\])}],? *$|[^,;\t|]*\d(?: *[:=-] +| +|=)\d{1,3},\d{3})")
_INVISIBLE = re.compile("[\ufeff\u200b-\u200f\u2060\x1a]")
_KEYED = re.compile(
    r"^( *(?:[^\W\d]+ *)?\d+)(?: *(?:=>|->|→|=|×) *| *(?::|\.|\)|-|–|x) +| *:(?= *\d+ *$))(?=\d)", re.M
)
_HASH_NUMBER = re.compile(r"^ *#(?=\d+[.:)]?[ ,;\t|]+\d)", re.M)
_PAIR = r'"?(\d+)"? *[:=] *(\d+)'
_PAIRS_ON_A_LINE = re.compile(rf"^[{{ ]*{_PAIR}(?:[,;] *{_PAIR})+[}} .]*$", re.M)
_REMARK = re.compile(r"\([^()\n]*(?:[^\W\d]|%)[^()\n]*\)")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_SPACED_NUMBERS = re.compile(r"[\d,;\t ]*\d +\d{1,2}\b[\d,;\t ]*")
_COIN = re.compile(r"(?i:\b(?:heads?|tails?)\b)|\b[HT]+\b|\b[ht]+\b")
# A Fudge die's faces: one by itself, or several in a row. A spreadsheet may put an apostrophe in front.
_SIGNS = re.compile(r"""(?<![^\s,;|:"\[(])'?([-+0−–]+|blank|plus|minus)(?![^\s,;|:"\])])""", re.I)
_DASH_IN_A_TITLE = re.compile(r"(?<=\w )(?<!blank |minus )(?<!plus )[-–] (?!blank|plus|minus)[^\W\d]", re.I)
_SIGN_VALUES = {"+": "1", "plus": "1", "0": "0", "blank": "0"}
# A fair Fudge die goes so long without a blank less than one time in a hundred.
_MOST_SIGNS_WITHOUT_A_BLANK = 12


def _without_any_comments(text: str) -> str:
    return _COMMENT.sub(r"\1", text)


def _split(line: str, delimiter: str | None) -> list[str]:
    if delimiter is None:
        return line.split()
    cells = next(csv.reader([line[:_LONGEST_ROW]], delimiter=delimiter, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def _is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


@dataclass(frozen=True)
class _TableShape:
    """This tells what most rows are like.

    `widths` are theirs and the heading's; `numeric` are columns of numbers.
    """

    delimiter: str | None
    widths: set[int]
    numeric: set[int]

    @classmethod
    def of(cls, lines: list[str], delimiter: str | None) -> "_TableShape":
        sample = [line for line in lines[:_SAMPLE_LINES] if line.strip()]
        plain = [line for line in sample if _without_any_comments(line) == line]
        rows = [_split(line, delimiter) for line in plain if re.search(r"\d", line)]
        rows = rows if any(any(map(_is_number, row)) for row in rows) else []
        rows = rows or [_split(line, delimiter) for line in sample]
        widths = {width for width, _ in Counter(map(len, rows)).most_common(1)}
        if delimiter:
            widths |= {len(_split(line, delimiter)) for line in plain if delimiter in line}
        numbers = Counter(at for row in rows for at, cell in enumerate(row) if _is_number(cell))
        return cls(delimiter, widths, {at for at, count in numbers.items() if 2 * count > len(rows)})

    def fits(self, line: str, kept: str) -> bool:
        """Return whether the whole line is a row. `kept` is what comes before its # or //."""
        cells = _split(line, self.delimiter)
        *earlier, opening = _split(f"{kept}x", self.delimiter)
        at, is_tight = len(earlier), re.match(r"#\d", line[len(kept) :]) is not None
        if len(cells) < 2 or len(cells) not in self.widths:
            return False
        if self.delimiter is None:
            # Any sentence splits at its spaces, so it takes a sign such as “#2” to be a cell.
            return is_tight and any(column > at for column in self.numeric)
        if _is_number(opening[:-1].strip()):
            return False
        if not any(map(_is_number, cells)):
            return at > 0 or is_tight
        if at in self.numeric and not is_tight:
            return at > 0 and any(map(_is_number, cells[at + 1 :]))
        return at > 0 or any(_is_number(cells[column]) for column in self.numeric if column < len(cells))


def _without_comments(text: str, delimiter: str | None, notes: list[str]) -> str:
    lines = text.split("\n")
    table = _TableShape.of(lines, delimiter)
    with_numbers: list[str] = []
    in_quotes = False
    for index, line in enumerate(lines):
        if not in_quotes and ("#" in line or "//" in line):
            kept = _without_any_comments(line)
            if kept != line and kept.count('"') % 2 == 0 and not table.fits(line, kept):
                lines[index], comment = kept, line[len(kept) :]
                if re.search(r"\d", comment):
                    with_numbers.append(f"{quoted(comment)} on line {index + 1:,}")
        if delimiter and lines[index].count('"') % 2:
            # A quoted cell may run over several lines. A mark inside a cell, as in 5" cup, opens none.
            in_quotes = not in_quotes and bool(re.search(rf'(^|{re.escape(delimiter)}) *"', lines[index]))
    if with_numbers:
        notes.append(
            f"Left out {counted(len(with_numbers), 'comment')} with numbers, from {with_numbers[0]}."
        )
    return "\n".join(lines)


def _first_lines(text: str) -> list[str]:
    return [line[:_SAMPLE_WIDTH] for line in text.split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES]]


def _sample(text: str) -> list[str]:
    return [line.strip() for line in _first_lines(text) if any(map(str.isdigit, line))]


def _delimiter(sample: list[str]) -> str | None:
    """Return the sign that separates the cells, or None where spaces separate numbers."""
    if 2 * sum(bool(_SPACED_NUMBERS.fullmatch(line)) for line in sample) > len(sample):
        return None
    bare = [re.sub(r'"[^"]*"', "", line) for line in sample]
    lines_with = {mark: sum(mark in line for line in bare) for mark in _DELIMITERS}
    most = max(lines_with.values())
    if 2 * most < len(sample) or not most:
        return None
    return next(mark for mark in _DELIMITERS if lines_with[mark] >= 0.8 * most)


def _headed_delimiter(text: str) -> str | None:
    """Return the separator of a plain table: headings, and rows that mostly have as many cells."""
    lines = [line for line in _first_lines(text) if line.strip()]
    lines = [
        re.sub(r'"[^"]*"', lambda cell: "0" if cell[0][1:-1].isdecimal() else "x", line) for line in lines
    ]
    for at, mark in product(range(min(len(lines) - 2, _MOST_TITLES)), _DELIMITERS):
        headings = lines[at].split(mark)
        if len(headings) < 2 or any(map(_is_digits, headings)) or re.search(r"[:=[({] *\d", lines[at]):
            continue
        # Neither “4: 1,020” nor “[3, 1, 4]” is a row of cells.
        rows = [line.split(mark) for line in lines[at + 1 :] if not _NO_ROW.match(line)]
        fitting = [row for row in rows if len(row) == len(headings) and any(map(_is_digits, row))]
        if len(fitting) >= 0.8 * len(lines[at + 1 :]):
            return mark
    return None


def _is_digits(cell: str) -> bool:
    return cell.strip().isdecimal()


def _coin_as_numbers(text: str, notes: list[str]) -> str:
    start = text[: 10 * _SAMPLE_WIDTH]
    tosses = sum(
        1 if len(word) > 3 and word.lower()[:4] in ("head", "tail") else len(word)
        for word in _COIN.findall(start)
    )
    if tosses < 3 or 2 * tosses < len(re.findall(r"\d+", start)):
        return text
    notes.append(COIN_NOTE)

    def as_numbers(match: re.Match[str]) -> str:
        letters = re.sub("eads?|ails?", "", match[0].lower())
        return " ".join(letters.replace("t", "1").replace("h", "2"))

    return _COIN.sub(as_numbers, text)


def sign_as_number(cell: str) -> str:
    """Return a Fudge die's face as a number, and any other text as it is."""
    match = _SIGNS.fullmatch(cell.strip())
    is_face = match is not None and (len(match[1]) == 1 or match[1].isalpha())
    return _SIGN_VALUES.get(match[1].lower(), "-1") if match and is_face else cell


def has_signs(text: str) -> bool:
    """Return whether a Fudge die's rolls are signs. Among −1, 0 and 1, a lone dash is only an empty cell."""
    has_plus = any("+" in word or word.lower() == "plus" for word in _SIGNS.findall(text))
    return has_plus or not re.search(r"[-−]1\b", text)


def signs_as_numbers(text: str) -> str:
    """Return the rolls of a Fudge die as numbers."""
    found = [word.lower() for word in _SIGNS.findall(text)]
    if not has_signs(text):
        return text
    if len(found) > _MOST_SIGNS_WITHOUT_A_BLANK and not any("0" in word or word == "blank" for word in found):
        raise FileError(
            "It has signs, but no blank face. Write 0 for each blank, or all the rolls as −1, 0 and 1."
        )
    # Without a blank before a sign, a row of signs may only be a table's border.
    has_rows = any(re.search("0[-+−–]", word) for word in found)

    def as_numbers(match: re.Match[str]) -> str:
        if _DASH_IN_A_TITLE.match(text, match.start()):
            return match[0]
        is_row = has_rows and not match[1].isalpha()
        return " ".join(map(sign_as_number, match[1])) if is_row else sign_as_number(match[0])

    return _SIGNS.sub(as_numbers, text)


def _lines(text: str) -> Iterator[str]:
    """Yield the lines of a piece at a time. Millions at once would take ten times the text's memory."""
    start = 0
    while (end := text.find("\n", start + _PIECE)) >= 0:
        yield from text[start:end].split("\n")
        start = end + 1
    yield from text[start:].split("\n")


def _quoted_rows(lines: Iterator[str], delimiter: str) -> Iterator[list[str]]:
    # A note such as "big" cup is no quoted cell, though it begins like one.
    mark = re.escape(delimiter)
    begins_quoted = re.compile(rf'((?:^|{mark}) *)"([^"{mark}]+)"(?=[^"{mark}]+(?:{mark}|$))')
    mended = (begins_quoted.sub(r"\1\2", line) + "\n" for line in lines)
    reader, done = csv.reader(mended, delimiter=delimiter, skipinitialspace=True, strict=True), 0
    try:
        for row in reader:
            yield row
            # A quoted cell may span lines, and later ones must keep their numbers.
            yield from [[]] * (reader.line_num - done - 1)
            done = reader.line_num
    except csv.Error as error:
        raise FileError(f"Line {done + 1:,} has a quotation mark that is stray or never closed.") from error


def _without_marks(text: str, notes: list[str]) -> str:
    """Return the text without its comments, and without the # of a list numbered #1, #2, #3."""
    sample = _sample(text)
    if 2 * sum(bool(_HASH_NUMBER.match(line)) for line in sample) > len(sample):
        text = _HASH_NUMBER.sub("", text)
    bare = _sample(_without_any_comments("\n".join(sample)))
    return _without_comments(text, _headed_delimiter(text) or _delimiter(bare) or _delimiter(sample), notes)


def _table_cells(text: str, delimiter: str) -> Cells:
    lines = _lines(text)
    return Cells.of(
        _quoted_rows(lines, delimiter) if '"' in text else map(str.split, lines, repeat(delimiter))
    )


def text_cells(text: str, notes: list[str]) -> Cells:
    check_amount(
        max(text.count("\n"), text.count("\r"), sum(map(text.count, _DELIMITERS)), text.count(" ") // 4)
    )
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("“", '"').replace("”", '"')
    text = _INVISIBLE.sub("", text)
    if "#" in text or "//" in text:
        text = _without_marks(text, notes)
    text = _coin_as_numbers(re.sub(r'\A"?sep=."?', "", text), notes)
    if delimiter := _headed_delimiter(text):
        # What a note holds, such as brackets or a colon, must not move the cells beside it.
        return _table_cells(text, delimiter)
    if any(_PAIRS_ON_A_LINE.fullmatch(line) for line in _sample(text)):
        text = _PAIRS_ON_A_LINE.sub(lambda line: "\n".join(map(": ".join, re.findall(_PAIR, line[0]))), text)

    sample = _sample(text)
    keyed = 2 * sum(bool(_KEYED.match(line)) for line in sample) > len(sample)
    if keyed:
        text = _KEYED.sub(r"\1 ", _THOUSANDS.sub("", text))
    if any(re.match(r"[^,;\t]*[\[({] *[\"']?\d|[\[({]$", line) for line in sample):
        text = re.sub(r"[][(){}]", " ", _REMARK.sub(" ", text))
    if delimiter := None if keyed else _delimiter(sample):
        # A label before a list is a cell of its own.
        text = (
            re.sub(r"^([^\W\d][^:,;\t|\n\"]*): +(?=\d+ *[,;])", rf"\1{delimiter}", text, flags=re.M)
            if ": " in text
            else text
        )
        return _table_cells(text, delimiter)
    text = re.sub(r'"[1-9]\d{0,2}(?:,\d{3})+"', lambda number: number[0].replace(",", ""), text)
    text = re.sub(r'[,;"|]', " ", _REMARK.sub(" ", text))
    return Cells.of(map(str.split, _lines(text)), spaced=True)
