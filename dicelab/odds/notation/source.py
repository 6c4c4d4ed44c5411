"""The text as it was typed, the bare text that the grammar sees, and the errors that point into it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, NoReturn

from dicelab.core import limits
from dicelab.core.errors import DiceError, quoted
from dicelab.core.text import abridged

_CONTEXT = 14

# Marks in the bare text. They say that the next sign is no part of the dice before it, or that it is.
APART, COUNTING = "\0", "\1"

_PASTED = {
    **dict.fromkeys("−–—", "-"),
    **dict.fromkeys("×·", "*"),
    **dict.fromkeys("\u200b\u2060\ufeff" + APART + COUNTING, ""),
    **{"÷": "/", "≤": "<=", "≥": ">=", "≠": "!=", "…": "..", "\n": "\n"},
}
_COMMAND = r"[/!](?:gm|blind|self|public|[gbsp])?r(?:oll)?(?![a-z])"
_SPECIAL = re.compile(
    rf"""(?P<word>["“„”][^"“”\n]*["“”]|['‘][^'’\n]*['’])
    |(?P<opening>\[\[(?:\s*{_COMMAND})?)
    |(?P<closing>\]\])
    |(?P<label>\[[^\[\]\n]*\])
    |(?P<comment>\#[^\n]*)|\A\s*{_COMMAND}""",
    re.VERBOSE | re.IGNORECASE,
)
_ENDS_IN_TERM = re.compile(r"[\w)}%!]\s*\Z")
_HAS_DICE = re.compile(r"\b\d*d\d", re.IGNORECASE)
# A line goes on after an opening or a sign, and before a word or a sign that cannot start one.
_BROKEN_LINE = re.compile(
    r"([-+*/,({=<>]|\b(?:then|else|and|or))\s*\n|\n\s*(?=[-+*/)}]|(?:then|else|and|or|given)\b)"
)

Span = tuple[int, int]
# A part of the bare text, and what is to be typed in its place.
Edit = tuple[Span, str]


def span_of(tree: Any) -> Span:
    return tree.meta.start_pos, tree.meta.end_pos


class Note(NamedTuple):
    """A way to read or to mend a text. Its `offer` stands for `expression`, as `dialect` reads it.

    A result has one only where a sign means something else in another program. A refusal's `notes` are its
    ways out, and those of a text with two readings are the readings.

    >>> import dicelab
    >>> try:
    ...     dicelab.exact_odds("2d6 >= 5")
    ... except dicelab.DiceError as question:
    ...     print([note.expression for note in question.notes])
    ['2d6cs>=5', '(2d6) >= 5']
    """

    text: str
    offer: str = ""
    expression: str = ""
    dialect: str | None = None


def offered(offer: str, expression: str, dialect: str | None = None) -> Note:
    """Return a note that needs no words but those of its offer."""
    return Note("", offer, expression, dialect)


def name_of_text(text: str, longest: int) -> str:
    """Return what to call a text on one line. A long program goes by its first comment, or its last line."""
    if len(" ".join(text.split())) > longest and re.search(r"\n|\buntil\b", text.strip()):
        code = _SPECIAL.sub(lambda found: "" if found["comment"] else found[0], text)
        lines = re.findall(r'(?:"[^"\n]*"|[^;\n])+', _BROKEN_LINE.sub(r"\1 ", code).rstrip("; \t\n"))
        text = next(iter(re.findall(r"(?m)^[ \t]*#[^\w\n]*(\w.*)", text) or lines[-1:]), text).rstrip(". ")
    return abridged(" ".join(text.split()), longest)


def _spelling(note: Note) -> str:
    return f"{note.offer}: {note.expression}" + (f" (dialect {note.dialect})" if note.dialect else "")


class NotationError(DiceError):
    """The text cannot be read. `position` counts the characters before the fault, and `notes` offer mends.

    The message spells out each of them. `problem` is the message without them, for a window that has buttons.
    `brief` does not quote the text either, for a box that marks the fault.
    """

    def __init__(self, cause: str, text: str, position: int, notes: tuple[Note, ...] = ()) -> None:
        line = text.count("\n", 0, min(position, len(text.rstrip()))) + 1 if "\n" in text.rstrip() else None
        self.position, self.notes = position, notes
        self.brief = f"Line {line}: {cause}" if line else cause
        self.problem = self._placed(cause, text, line)
        super().__init__("\n".join([self.problem, *(_spelling(note) for note in notes if note.offer)]))

    def _placed(self, cause: str, text: str, line: int | None) -> str:
        before, after = text[: self.position].rpartition("\n")[2], text[self.position :]
        marked = f"{'…' * (len(before) > _CONTEXT)}{before[-_CONTEXT:]}»{after}".partition("\n")[0]
        where = f"In line {line}" if line else f"At character {self.position + 1}"
        return f"{cause} {where if after.strip() else 'At the end'}: {quoted(marked, 2 * _CONTEXT + 2)}."


class AmbiguityError(NotationError):
    """The text has several likely readings, which are its `notes`. The question names the part in doubt."""

    def _placed(self, cause: str, text: str, line: int | None) -> str:
        return cause


class MissingNameError(NotationError):
    def __init__(self, name: str, text: str, position: int) -> None:
        cause = f"{quoted(name)} has no value. Sweep it, or start with {quoted(f'let {name} = 10;')}."
        super().__init__(cause, text, position)
        self.name = name


class ReadAgain(Exception):
    """What a sign means has turned out to differ from what the grammar took it for. `source` marks that."""

    def __init__(self, source: "SourceText") -> None:
        self.source = source


def _letters(typed: str, start: int, stop: int) -> list[tuple[str, int]]:
    return [
        (letter, place)
        for place in range(start, stop)
        for letter in _PASTED.get(typed[place], " " if typed[place].isspace() else typed[place].lower())
    ]


def _stand_in(found: re.Match[str]) -> list[tuple[str, int]]:
    first, last = found.start(), found.end() - 1
    if found["word"]:
        return [('"', first), ('"', last)]
    if found["opening"] or found["closing"]:
        return [("(", first)] if found["opening"] else [(")", last)]
    # Dice in square brackets, with nothing before them to label, must not be dropped as a label.
    is_roll = (
        found["label"] and _HAS_DICE.search(found[0]) and not _ENDS_IN_TERM.search(found.string, 0, first)
    )
    return [("[" if is_roll else " ", first)]


class SourceText(NamedTuple):
    """A text in two forms. `places` has the place in `typed` of each character of `bare`, and of its end."""

    typed: str
    bare: str
    places: tuple[int, ...]

    @classmethod
    def of(cls, typed: str) -> "SourceText":
        letters, done = [], 0
        for found in _SPECIAL.finditer(typed):
            letters += _letters(typed, done, found.start()) + _stand_in(found)
            done = found.end()
        letters += _letters(typed, done, len(typed))
        bare = "".join([letter for letter, _ in letters]).rstrip(" \n;")
        source = cls(typed, bare, (*(place for _, place in letters[: len(bare)]), len(typed)))
        source._check_nesting()
        return source

    def _check_nesting(self) -> None:
        depth = 0
        for bracket in re.finditer("[(){}]", self.bare):
            depth += 1 if bracket[0] in "({" else -1
            if depth > limits.MAX_NESTING:
                self.fail(f"Brackets can be nested at most {limits.MAX_NESTING} deep.", bracket.start())

    def marked(self, mark: str, *positions: int) -> "SourceText":
        bare, places = self.bare, self.places
        for at in sorted(positions, reverse=True):
            bare, places = bare[:at] + mark + bare[at:], places[: at + 1] + places[at:]
        return SourceText(self.typed, bare, places)

    def typed_span(self, span: Span) -> Span:
        start, stop = span
        return self.places[start], self.places[stop - 1] + 1

    def typed_in(self, span: Span) -> str:
        return self.typed[slice(*self.typed_span(span))]

    def edited(self, *edits: Edit) -> str:
        """Return the typed text with these edits, which must not overlap."""
        typed = self.typed
        for span, text in sorted(edits, reverse=True):
            start, stop = self.typed_span(span)
            typed = typed[:start] + text + typed[stop:]
        return typed.strip()

    def replaced(self, span: Span, text: str) -> str:
        """Return the typed text, with another in place of this part."""
        return self.edited((span, text))

    def wrapped(self, span: Span, opening: str = "(", closing: str = ")") -> str:
        return self.replaced(span, opening + self.typed_in(span) + closing)

    @property
    def comments(self) -> list[re.Match[str]]:
        return [found for found in _SPECIAL.finditer(self.typed) if found["comment"]]

    def ask(self, question: str, at: int, *readings: Note) -> NoReturn:
        raise AmbiguityError(question, self.typed, self.places[at], readings)

    def fail(self, cause: str, at: int, *notes: Note) -> NoReturn:
        raise NotationError(cause, self.typed, self.places[at], notes)


@dataclass
class Names:
    """The numbers that names may stand for, and those that a text has `used` or is `missing`.

    The `given` ones take the place of any `let`, and the `defaults` do not. `swept` has all the values of a
    name that is swept. A missing name is kept with its place in the bare text.
    """

    given: Mapping[str, int]
    defaults: Mapping[str, int]
    swept: Mapping[str, Sequence[int]]
    used: dict[str, int] = field(default_factory=dict)
    missing: dict[str, int] = field(default_factory=dict)

    def __contains__(self, name: str) -> bool:
        return name in self.given or name in self.defaults

    def look_up(self, name: str, at: int) -> int | None:
        if name not in self:
            self.missing.setdefault(name, at)
            return None
        return self.used.setdefault(name, self.given[name] if name in self.given else self.defaults[name])

    def check(self, source: SourceText) -> None:
        """Refuse a text that has a name without a value."""
        for name, at in self.missing.items():
            raise MissingNameError(name, source.typed, source.places[at])
