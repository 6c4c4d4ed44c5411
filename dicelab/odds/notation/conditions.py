"""In a condition, a player's words can mean something other than the notation does.

By `2d6 == 7 or 2d6 == 11` a player means one roll, by `2d6 == 7 or 11` a second result of it, and by
`d20 == 19-20` a range.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import count, islice
from typing import Any, NoReturn

from lark import Tree

from dicelab.core.errors import quoted
from dicelab.odds.bounds import extent_of
from dicelab.odds.formulas import constant
from dicelab.odds.notation.context import Context, Value
from dicelab.odds.notation.source import Note, SourceText, offered, span_of
from dicelab.odds.tree import dependencies_of, with_late_rolls

_ARITHMETIC = ("sum", "product")
_JOINING = ("both", "either", "choice", *_ARITHMETIC)
_TERMS = ("dice", "pool", "pooled", "modified_brackets", "repeated", "dealt")
_NAMING = ("let", "rule", "loop")
_KEEPS_OR_COUNTS = re.compile(r"(?:(?:[kd][hl]?|cs[<>=]*)[0-9]*)*")
_COUNTS_A_FACE = re.compile(r"([0-9]*d[0-9]+) *cs *==? *([0-9]+)")
_RANGE = re.compile(r"([0-9]{1,9}) *- *([0-9]{1,9})")
_MOST_DICE_NAMED = 6
_EXAMPLES = {
    "either": ("or", "let a = d6; a == 1 or a == 6"),
    "both": ("and", "let a = d6; let b = d8; a >= 5 and b >= 5"),
}

# The rolls to be named, and for each term the places among them of those that it stands for.
Naming = tuple[list[str], list[range]]


def _comparisons(conditions: Sequence[Any]) -> list[Any]:
    return [one for one in conditions if one.data == "comparison"]


def _sides(tree: Any) -> list[list[Any]]:
    """Return the conditions in each of the parts that `and`, `or`, `if` or arithmetic joins."""
    sides = [_conditions(part) for part in tree.children if isinstance(part, Tree)]
    # Other dice beside the comparisons, as for damage, are plainly new.
    if tree.data in _ARITHMETIC:
        return list(map(_comparisons, sides))
    if tree.data == "choice":
        # The branches are one side, as only one is taken.
        sides[1:] = [_comparisons(sides[1] + sides[2])]
    return sides


def _conditions(tree: Any) -> list[Any]:
    if tree.data in (*_JOINING, "opposite", "brackets"):
        return [one for side in _sides(tree) for one in side]
    return [tree]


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


def _new_names(source: SourceText, are_numbered: bool) -> Iterator[str]:
    words = (f"roll{number or ''}" for number in count(int(are_numbered)))
    return (word for word in words if not re.search(rf"\b{word}\b", source.bare))


def _rewritten(
    source: SourceText, whole: Any, is_last_line: bool, terms: Sequence[Any], naming: Naming
) -> str:
    """Return the text with a `let` for each roll straight before the `whole`, as its dice may use names."""
    rolls, places = naming
    names = list(islice(_new_names(source, len(rolls) > 1), len(rolls)))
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
    question = (
        f"Is {quoted(source.typed_in(span_of(terms[0])))} the same roll in each condition, or a new one?"
    )
    namings = {"The same roll": _shared(source, conditions), "Separate rolls": _one_by_one(source, terms)}
    if not namings["The same roll"]:
        question += " To use a roll twice, name it, as in let a = d6; a == 6 or a + d6 >= 9."
    readings = (
        offered(offer, _rewritten(source, whole, is_last_line, terms, naming))
        for offer, naming in namings.items()
        if naming
    )
    source.ask(question, span_of(terms[0])[0], *readings)


def _has_one_target(source: SourceText, whole: Any, kind: str) -> bool:
    """Return whether a sum only counts the tries that pass one test, as several attacks on one armour do."""
    tries = (one for one in _conditions(whole) if kind in _kinds(source, one))
    return len({(one.children[-2], _spelling(source, one.children[-1])) for one in tries}) == 1


def check_like_dice(source: SourceText, tree: Any, last_line: Any) -> None:
    """Ask about the first kind of die that two joined conditions throw. A rule's name is no die."""
    for whole in tree.iter_subtrees_topdown():
        if whole.data not in _JOINING:
            continue
        kinds = [kind for side in _sides(whole) for kind in sorted(_kinds(source, *side))]
        for kind in (kind for kind in kinds if kinds.count(kind) > 1):
            if not (whole.data in _ARITHMETIC and _has_one_target(source, whole, kind)):
                _ask(source, whole, whole is last_line, kind)


def is_written_number(tree: Any) -> bool:
    return bool((tree.children[1] if tree.data == "signed" else tree).data == "number")


def _is_never_zero(context: Context, value: Value, is_in_game: bool) -> bool:
    # What a loop will set a name to is not known yet.
    if value.is_truth or constant(value.node) is not None or (is_in_game and dependencies_of(value.node)):
        return False
    bounds = extent_of(with_late_rolls(context.after_rolls(value.node))).bounds
    return bool(bounds.low > 0)


def _is_equality(tree: Any) -> bool:
    return tree.data == "comparison" and tree.children[1:-1] in (["="], ["=="])


def _of_one_roll(source: SourceText, whole: Any, is_last_line: bool, rolled: Any, condition: str) -> str:
    """Return the text with the `condition` for the `whole`, and one name for the roll at each `{0}`."""
    roll = source.typed_in(span_of(rolled))
    name = roll if rolled.data == "name" else next(_new_names(source, False))
    text = ("" if name == roll else f"let {name} = {roll}; ") + condition.replace("{0}", name)
    return source.replaced(span_of(whole), text if is_last_line else f"({text})")


def _written_out(source: SourceText, tree: Any, is_last_line: bool) -> list[Note]:
    """Return the offer to write `2d6 == 7 or 11` or `5d6cs=5 or 6` so that it asks for each result."""
    first, *others = tree.children
    if tree.data != "either" or not all(map(is_written_number, others)):
        return []
    results = [source.typed_in(span_of(one)) for one in others]
    if counting := _COUNTS_A_FACE.fullmatch(source.typed_in(span_of(first))):
        counted = f"count({counting[1]}, {' or '.join([counting[2], *results])})"
        return [offered("Count the dice that show any of these", source.replaced(span_of(tree), counted))]
    if not _is_equality(first):
        return []
    rolled, _, result = first.children
    condition = " or ".join(f"{{0}} == {one}" for one in (source.typed_in(span_of(result)), *results))
    return [offered("Ask for any of these", _of_one_roll(source, tree, is_last_line, rolled, condition))]


def _ends_of_range(source: SourceText, tree: Any) -> tuple[int, int] | None:
    ends = _RANGE.fullmatch(source.bare[slice(*span_of(tree))]) if tree.data == "sum" else None
    return (int(ends[1]), int(ends[2])) if ends and int(ends[1]) < int(ends[2]) else None


def _ask_about_range(source: SourceText, part: Any, low: int, high: int, *readings: Note) -> NoReturn:
    question = f"Is {quoted(source.typed_in(span_of(part)))} a range, or a subtraction?"
    subtracted = offered(f"{low} minus {high}", source.wrapped(span_of(part)))
    source.ask(question, span_of(part)[0], *readings, subtracted)


def _check_compared_range(source: SourceText, equality: Any, is_last_line: bool) -> None:
    rolled, _, results = equality.children
    if not (ends := _ends_of_range(source, results)):
        return
    low, high = ends
    between = _of_one_roll(source, equality, is_last_line, rolled, f"{{0}} >= {low} and {{0}} <= {high}")
    readings = [offered(f"A result from {low} to {high}", between)]
    if _number_of_dice(source, rolled) > 1:
        counted = source.replaced(
            span_of(equality), f"count({source.typed_in(span_of(rolled))}, {low}..{high})"
        )
        readings.append(offered(f"Count the dice that show {low} to {high}", counted))
    _ask_about_range(source, results, low, high, *readings)


def _check_counted_range(source: SourceText, faces: Any) -> None:
    if ends := _ends_of_range(source, faces):
        low, high = ends
        between = source.replaced(span_of(faces), f"{low}..{high}")
        _ask_about_range(source, faces, low, high, offered(f"From {low} to {high}", between))


def check_ranges(source: SourceText, tree: Any) -> None:
    """Ask about `19-20` where a roll is to equal it, or dice are to show it."""
    for whole in tree.iter_subtrees_topdown():
        if _is_equality(whole):
            _check_compared_range(source, whole, whole is tree)
        elif whole.data == "call" and whole.children[0] == "count":
            for faces in whole.children[2:]:
                _check_counted_range(source, faces)


def check_are_conditions(
    context: Context, tree: Any, values: Sequence[Value], is_last_line: bool, is_in_game: bool
) -> None:
    """Refuse a side of `and` or `or` that is a mere number, which would count as yes whatever is rolled."""
    for part, value in zip(tree.children, values, strict=True):
        if is_written_number(part) or _is_never_zero(context, value, is_in_game):
            word, example = _EXAMPLES[tree.data]
            context.fail(
                f"{quoted(context.source.typed_in(span_of(part)))} is no condition. "
                f"Each side of “{word}” needs its own comparison, as in {example}.",
                span_of(part)[0],
                *_written_out(context.source, tree, is_last_line),
            )
