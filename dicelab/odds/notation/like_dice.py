"""Asks whether like dice in two conditions are one roll, as a player means by `2d6 == 7 or 2d6 == 11`."""

import re
from collections.abc import Iterator, Sequence
from itertools import count, islice
from typing import Any, NoReturn

from lark import Tree

from dicelab.core.errors import quoted
from dicelab.odds.notation.source import SourceText, offered, span_of

_JOINING = ("both", "either", "opposite", "brackets", "choice")
_TERMS = ("dice", "pool", "pooled", "modified_brackets", "repeated", "dealt")
_NAMING = ("let", "rule", "loop")
_KEEPS_OR_COUNTS = re.compile(r"(?:(?:[kd][hl]?|cs[<>=]*)[0-9]*)*")
_MOST_DICE_NAMED = 6

# The rolls to be named, and for each term the places among them of those that it stands for.
Naming = tuple[list[str], list[range]]


def _sides(tree: Any) -> list[list[Any]]:
    """Return the conditions in each of the parts that `and`, `or` or `if` joins."""
    sides = list(map(_conditions, tree.children))
    if tree.data == "choice":
        # The branches are one side, as only one is taken. Their other dice, as for damage, are plainly new.
        sides[1:] = [[one for one in sides[1] + sides[2] if one.data == "comparison"]]
    return sides


def _conditions(tree: Any) -> list[Any]:
    return [one for side in _sides(tree) for one in side] if tree.data in _JOINING else [tree]


def _terms(tree: Any) -> Iterator[Any]:
    """Yield the dice terms in the order of the text, without those in a part that names its own rolls."""
    if tree.data in _TERMS:
        yield tree
    elif tree.data not in _NAMING:
        yield from (term for part in tree.children if isinstance(part, Tree) for term in _terms(part))


def _spelling(source: SourceText, tree: Any) -> str:
    """Return a part's text, written alike for `1d100` and `D%`."""
    text = "" if tree.meta.empty else "".join(source.typed_in(span_of(tree)).lower().split())
    return re.sub(r"\b1d", "d", text).replace("d%", "d100")


def _kinds(source: SourceText, *trees: Any) -> set[str]:
    terms = (term for tree in trees for term in _terms(tree))
    return {_spelling(source, dice.children[1]) for term in terms for dice in term.find_data("dice")}


def _one_by_one(source: SourceText, terms: Sequence[Any]) -> Naming:
    rolls = [source.typed_in(span_of(term)) for term in terms]
    return rolls, [range(place, place + 1) for place in range(len(terms))]


def _number_of_dice(source: SourceText, term: Any) -> int:
    """Return how many single dice could stand for the term, or 0 if it is more than such dice."""
    if term.data != "dice" or not _KEEPS_OR_COUNTS.fullmatch(_spelling(source, term.children[2])):
        return 0
    number = term.children[0]
    return 1 if number is None else int(number.children[0]) if number.data == "number" else 0


def _shared(source: SourceText, conditions: Sequence[Sequence[Any]]) -> Naming | None:
    """Return one roll for all the conditions, if each has the same terms, or else as many dice."""
    if len({tuple(_spelling(source, term) for term in terms) for terms in conditions}) == 1:
        rolls, places = _one_by_one(source, conditions[0])
        return rolls, places * len(conditions)
    numbers = [[_number_of_dice(source, term) for term in terms] for terms in conditions]
    total = sum(numbers[0])
    if total > _MOST_DICE_NAMED or any(0 in own or sum(own) != total for own in numbers):
        return None
    places = [range(sum(own[:at]), sum(own[: at + 1])) for own in numbers for at in range(len(own))]
    return [source.typed_in(span_of(conditions[0][0].children[1]))] * total, places


def _rewritten(
    source: SourceText, whole: Any, is_last_line: bool, terms: Sequence[Any], naming: Naming
) -> str:
    """Return the text with a `let` for each roll straight before the `whole`, as its dice may use names."""
    rolls, places = naming
    words = (f"roll{number or ''}" for number in count(len(rolls) > 1))
    names = list(islice((word for word in words if not re.search(rf"\b{word}\b", source.bare)), len(rolls)))
    start, stop = source.typed_span(span_of(whole))
    text = source.typed[:stop]
    for term, own in reversed(list(zip(terms, places, strict=True))):
        used = ", ".join(names[place] for place in own)
        used = f"pool({used}){_spelling(source, term.children[2])}" if own[1:] else used
        left, right = source.typed_span(span_of(term))
        # A name must not run into a word beside it, as dice may.
        before, after = (" " * text[at : at + 1].isalpha() for at in (left - 1, right))
        text = text[:left] + before + used + after + text[right:]
    named = "".join(f"let {name} = {roll}; " for name, roll in zip(names, rolls, strict=True)) + text[start:]
    return f"{text[:start]}{named if is_last_line else f'({named})'}{source.typed[stop:]}".strip()


def _ask(source: SourceText, whole: Any, is_last_line: bool, kind: str) -> NoReturn:
    found = ([term for term in _terms(one) if kind in _kinds(source, term)] for one in _conditions(whole))
    conditions = [terms for terms in found if terms]
    terms = [term for own in conditions for term in own]
    question = f"Is {quoted(kind)} the same roll in each condition, or a new one?"
    namings = {"The same roll": _shared(source, conditions), "Separate rolls": _one_by_one(source, terms)}
    if not namings["The same roll"]:
        question += " To use a roll twice, name it, as in let a = d6; a == 6 or a + d6 >= 9."
    readings = (
        offered(offer, _rewritten(source, whole, is_last_line, terms, naming))
        for offer, naming in namings.items()
        if naming
    )
    source.ask(question, span_of(terms[0])[0], *readings)


def check_like_dice(source: SourceText, tree: Any, last_line: Any) -> None:
    """Ask about the first kind of die that two joined conditions throw. A rule's name is no die."""
    for whole in tree.iter_subtrees_topdown():
        if whole.data not in ("both", "either", "choice"):
            continue
        kinds = [kind for side in _sides(whole) for kind in sorted(_kinds(source, *side))]
        for kind in (kind for kind in kinds if kinds.count(kind) > 1):
            _ask(source, whole, whole is last_line, kind)
