"""Finds what a text means, in dicelab's own notation or in a dialect."""

import re
from typing import Any, NamedTuple

from lark import Tree, UnexpectedInput

from dicelab.core import limits
from dicelab.core.die import Die
from dicelab.core.errors import DiceError, LimitError, quoted
from dicelab.core.text import listed
from dicelab.odds.anydice import ANYDICE
from dicelab.odds.dialects import DIALECTS, is_yes_or_no
from dicelab.odds.effort import Allowance
from dicelab.odds.notation.building import MISTYPED_DICE, Builder
from dicelab.odds.notation.conditions import check_like_dice, check_ranges
from dicelab.odds.notation.context import STEPS_TO_DECIDE, Context, symbols_in
from dicelab.odds.notation.faces import word_in
from dicelab.odds.notation.grammar import parsed
from dicelab.odds.notation.hints import check_repeats, complain
from dicelab.odds.notation.source import APART, Names, ReadAgain, SourceText
from dicelab.odds.tree import Node

_NAMING = ("let", "let_line", "rule")


class Meaning(NamedTuple):
    """A text as a tree. It names the `words`, and `has_words` if its result can be one.

    In the `other_dialects`, one of its signs means something else.
    """

    node: Node
    is_yes_or_no: bool
    words: tuple[str, ...] = ()
    has_words: bool = False
    uses_die: bool = False
    other_dialects: tuple[str, ...] = ()


def _look_up_names(tree: Any, source: SourceText, die: Die | None, names: Names) -> None:
    """Look up every name that the text does not explain itself, by a `let` or as a word that came before."""
    words: set[str] = set()
    arguments: set[int] = set()
    waiting = [(tree, frozenset[str]())]
    while waiting:
        part, bound = waiting.pop()
        first = part.children[0] if part.children else None
        if id(part) in arguments:
            continue
        if part.data == "name":
            name = str(first)
            if name in names.given or not (
                name in bound or name.casefold() in words or MISTYPED_DICE.fullmatch(name)
            ):
                names.look_up(name, part.meta.start_pos)
        elif part.data == "let":
            waiting += [(part.children[2], bound | {str(first)}), (part.children[1], bound)]
        elif part.data == "rule":
            _, parameters, body, rest = part.children
            arguments |= {id(one) for one in body.find_data("name") if one.children[0] in parameters.children}
            # A rule sees the names as they are where it is used.
            later = {str(one.children[0]) for one in rest.find_pred(lambda one: one.data in _NAMING)}
            waiting += [(rest, bound | {str(first)}), (body, bound | later | {str(first), "turns"})]
        elif part.data == "loop":
            condition, lines, rest = part.children
            inside = bound = bound | {"turns"}
            in_order = [(condition, bound)]
            for line in lines.children:
                in_order.append((line.children[1], inside))
                inside |= {str(line.children[0])}
            waiting += [(rest, bound), *reversed(in_order)]
        elif part.data in ("word", "face_word"):
            word = " ".join(word_in(source, first).split()).casefold()
            words.update([word, *symbols_in(word)])
        elif part.data == "sides" and isinstance(first, str) and first.endswith("ie") and die:
            words.update(label.mark.casefold() for label in die.labels)
        else:
            waiting += [(child, bound) for child in reversed(part.children) if isinstance(child, Tree)]


def _in_own_notation(source: SourceText, die: Die | None, names: Names) -> Meaning:
    # `-L` and `-H` drop a die, unless the letter is a name.
    letters = {*names.given, *re.findall(r"(?:^|[^-\w ]|\w ) *([hl])\b(?<!k [hl])(?<!d [hl])", source.bare)}
    subtractions = (found for found in re.finditer(r"- *([hl])\b", source.bare) if found[1] in letters)
    source = source.marked(APART, *(found.start() for found in subtractions))
    allowance = Allowance(STEPS_TO_DECIDE)
    while True:
        try:
            tree = parsed(source.bare)
        except UnexpectedInput as error:
            complain(source, error)
        check_ranges(source, tree)
        _look_up_names(tree, source, die, names)
        context = Context(source, die, names.swept, allowance)
        try:
            value = (builder := Builder(context, names)).result(tree)
        except ReadAgain as again:
            source = again.source
        else:
            check_like_dice(source, tree, builder.last_line)
            words, others = tuple(context.words), tuple(context.others)
            return Meaning(value.node, value.is_truth, words, bool(value.words), context.uses_die, others)


def _in_dialect(source: SourceText, dialect: str, names: Names) -> Meaning:
    if not isinstance(dialect, str) or dialect.lower() not in DIALECTS:
        raise DiceError(
            f"There is no dialect {quoted(dialect)}. Choose {listed([*DIALECTS, ANYDICE], 'or')}."
        )
    try:
        node = DIALECTS[dialect.lower()](source, names).read()
        return Meaning(node, is_yes_or_no(node))
    finally:
        # The reader goes on past a name without a value, and any later fault may come from just that.
        names.check(source)


def meaning_of_text(text: str, die: Die | None, dialect: str | None, names: Names) -> Meaning:
    """Return what the text means, or refuse it. Either way, `names` is told of the names in it."""
    if len(text) > limits.MAX_EXPRESSION_LENGTH:
        raise LimitError(f"An expression can be at most {limits.MAX_EXPRESSION_LENGTH:,} characters long.")
    if not (source := SourceText.of(text)).bare:
        raise DiceError("Give an expression, such as 3d6+2.")
    check_repeats(source)
    return _in_own_notation(source, die, names) if dialect is None else _in_dialect(source, dialect, names)
