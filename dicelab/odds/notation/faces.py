"""Reads the faces of a die: a number of sides, a letter, the current die, or a list in braces."""

import re
from itertools import product
from typing import Any, NamedTuple

from dicelab.core import limits
from dicelab.core.text import abridged
from dicelab.odds.dice import CURRENT_DIE, DieKind
from dicelab.odds.distribution import Distribution
from dicelab.odds.notation.context import Context
from dicelab.odds.notation.grammar import SIDES
from dicelab.odds.notation.hints import EXPECTED_SIDES
from dicelab.odds.notation.source import SourceText, offered, span_of
from dicelab.odds.tree import FIRST_WORD, Node


class Faces(NamedTuple):
    """The faces of a die that has been read. `printed` includes any that never come up."""

    kind: DieKind
    printed: Any
    words: frozenset[int] = frozenset()
    sides: Node | None = None


def _even(title: str, values: range) -> Faces:
    return Faces(DieKind(title, Distribution(values, (1,) * len(values), len(values))), values)


def numbered(context: Context, sides: int, at: int, title: str = "") -> Faces:
    if sides < 1:
        context.fail(EXPECTED_SIDES, at)
    context.bounded("The number of sides", sides, limits.MAX_SIDES_IN_TERM, at)
    return _even(title or f"d{sides}", range(1, sides + 1))


def named(context: Context, token: Any) -> Faces:
    sides = token[1:].strip()
    if sides == "ie":
        if context.die is None:
            context.fail("No die was given for the word “die” to stand for.", token.start_pos)
        context.uses_die = True
        faces = Distribution.of_chances(context.die.values, context.die.probabilities)
        return Faces(DieKind(CURRENT_DIE, faces), context.die.values)
    if sides == "f":
        return _even("dF", range(-1, 2))
    return numbered(context, 100 if sides == "%" else int(sides), token.end_pos - len(sides))


def check_is_not_digits(context: Context, dice: Any) -> None:
    """Ask about `d66` and `d666`. In most games they are d6s that are read as the digits of a number."""
    number, sides, modifiers = dice.children
    token = sides.children[0]
    if not (found := isinstance(token, str) and re.fullmatch("d *(666?)", token)):
        return
    source, span, digits = context.source, span_of(sides), len(found[1])
    if (number is None or number.children == ["1"]) and not modifiers.children:
        added = " + ".join(f"{10**place}*d6" if place else "d6" for place in reversed(range(digits)))
        whole = span_of(dice)
        as_digits = source.replaced(whole, added if whole[1] - whole[0] == len(source.bare) else f"({added})")
    else:
        openings = map("".join, product("123456", repeat=digits - 1))
        as_digits = source.replaced(span, f"d{{{','.join(f'{one}1..{one}6' for one in openings)}}}")
    how_many = "two" if digits == 2 else "three"
    context.ask(
        f"Is d{found[1]} {how_many} d6 read as digits, or one die with {found[1]} sides?",
        span[0],
        offered("Read d6s as digits", as_digits),
        offered(f"Roll a die with {found[1]} sides", source.replaced(span, f"d{{1..{found[1]}}}")),
    )


def _face_number(context: Context, token: Any) -> int:
    return context.bounded("A face", int(token.replace(" ", "")), limits.MAX_FACE_VALUE, token.start_pos)


def word_in(source: SourceText, token: Any) -> str:
    """Return a word as it was typed, without any quotation marks."""
    text = source.typed_in((token.start_pos, token.start_pos + len(token.rstrip())))
    return text[1:-1] if token.type == "WORD" else text


def face_word(context: Context, token: Any) -> int:
    if re.match(rf"{SIDES}(?![a-z])", token) and token.strip() != "die":
        context.fail("A face cannot be a die. For a pool of mixed dice, leave out the d.", token.start_pos)
    read = context.word if token.type == "WORD" else context.face
    return read(word_in(context.source, token), token.start_pos)


def listed(context: Context, tree: Any) -> Faces:
    faces: list[int] = []
    for face in tree.children:
        if face.data == "face_word":
            faces.append(face_word(context, face.children[0]))
            continue
        ends = [_face_number(context, token) for token in face.children if token]
        run = range(min(ends), max(ends) + 1)
        context.bounded(
            "The number of sides", len(faces) + len(run), limits.MAX_SIDES_IN_TERM, face.meta.start_pos
        )
        faces += run
    typed = " ".join(context.source.typed_in(span_of(tree)).split())
    distribution = Distribution.of_faces(faces)
    words = frozenset(face for face in distribution.values if face >= FIRST_WORD)
    return Faces(DieKind(abridged("d" + typed[1:].lstrip(), 60), distribution), distribution.values, words)
