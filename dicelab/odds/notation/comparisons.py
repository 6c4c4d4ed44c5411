"""Whether a comparison is between two totals, or counts dice as players mean by `5d10>=8`.

It is between totals unless a term of several dice stands straight against a written number that only some of
their faces meet. That counts where the total makes no sense, and is a question anywhere else.
"""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple, NoReturn

from dicelab.core.errors import quoted
from dicelab.odds.dice import CURRENT_DIE, DieKind
from dicelab.odds.notation.context import Context, Value
from dicelab.odds.notation.pools import as_single_dice, as_totals
from dicelab.odds.notation.source import COUNTING, Edit, Note, ReadAgain, Span, offered
from dicelab.odds.operators import COMPARISONS
from dicelab.odds.tree import Chain, Deal, Dice, DicePool, Name, Repeat

_AS_GOOD_AS_CERTAIN = Fraction(99, 100)
_TAKES_FACES = re.compile(r"(cs|r[ro]?|!!?|!p|xo?|(?<=[0-9])e)\Z")
_TWO_AT_A_TIME = "Only two things can be compared at a time. Join comparisons with “and”, or use brackets."


class Comparison(NamedTuple):
    """What stands straight before a comparison's sign, and the plain number straight after it, if any.

    They are `alone` if each is the whole of its side. A name for the number may be swept over `numbers`.
    """

    left: Value
    left_span: Span
    is_left_named: bool
    sign: str
    sign_span: Span
    number: int | None
    number_span: Span
    is_number_named: bool
    numbers: Sequence[int]
    is_alone: bool

    @property
    def is_written_out(self) -> bool:
        """Return whether dice stand against a number, with no name for either."""
        is_named = self.is_left_named or self.is_number_named
        return self.left.term is not None and self.number is not None and not is_named


def _faces(context: Context, kind: DieKind, number: int) -> Iterable[int]:
    yield from context.die.values if kind.title == CURRENT_DIE and context.die else kind.faces.values
    if kind.before or kind.after or kind.explosion:
        yield from kind.possible
    if kind.explodes and not kind.adds_dice:
        # A die that compounds has no highest face.
        yield from (face for face in (number, number + 1) if face > kind.possible[0])


def _truths(context: Context, pool: DicePool | Name, sign: str, number: int) -> set[bool]:
    """Return the answers that one of the pool's dice can give to the comparison."""
    truths: set[bool] = set()
    for member in (context.pool_of(pool) if isinstance(pool, Name) else pool).members:
        if isinstance(member, Dice | Deal):
            truths |= {COMPARISONS[sign](face, number) for face in _faces(context, member.kind, number)}
        elif isinstance(member, Name):
            truths |= _truths(context, member, sign, number)
        else:
            result = member.result if isinstance(member, Repeat) else member
            # The total of answers that are yes or no is their count already.
            if result is not member and context.chance_of(Chain((result, 1), (">",))) == 0:
                continue
            chance = context.chance_of(Chain((result, number), (sign,)))
            truths |= {chance == 1} if chance in (0, 1) else {False, True}
    return truths


def _could_count(context: Context, comparison: Comparison, pool: DicePool | Name | None) -> bool:
    if pool is None or comparison.left.is_one or comparison.number is None or comparison.sign == "!=":
        return False
    return len(_truths(context, pool, comparison.sign, comparison.number)) > 1


def _is_surely_a_count(context: Context, comparison: Comparison) -> bool:
    if not (
        comparison.is_alone
        and comparison.left.is_fixed
        and _could_count(context, comparison, comparison.left.term)
    ):
        return False
    chances = (
        context.chance_of(Chain((comparison.left.node, n), (comparison.sign,))) for n in comparison.numbers
    )
    return all(chance is not None and not 0 < chance < _AS_GOOD_AS_CERTAIN for chance in chances)


def _counting(context: Context, comparison: Comparison, sign: str) -> Edit:
    source, (start, _) = context.source, comparison.sign_span
    while source.typed[source.places[start - 1]].isspace():
        start -= 1
    gap = " " if source.bare[start - 1] in "lh" else ""
    return (start, comparison.number_span[0]), f"{gap}cs{sign.replace('==', '=')}"


def _total(context: Context, comparison: Comparison) -> Note:
    return offered("Compare the total", context.source.wrapped(comparison.left_span))


def _count_offer(context: Context, comparison: Comparison, sign: str) -> str:
    assert comparison.number is not None
    return f"Count the dice that show {context.wording.faces_that_are(sign, comparison.number)}"


def _ask(context: Context, comparison: Comparison, *readings: Note) -> NoReturn:
    part = quoted(context.source.typed_in((comparison.left_span[0], comparison.number_span[1])))
    context.ask(f"Does {part} count dice, or compare their total?", comparison.sign_span[0], *readings)


def _ask_about_name(context: Context, comparison: Comparison, dice: Span) -> NoReturn:
    source, sign = context.source, "" if comparison.sign == "==" else comparison.sign
    count = f"count({source.typed_in(dice).strip()}, {sign}{source.typed_in(comparison.number_span)})"
    counted = source.replaced((comparison.left_span[0], comparison.number_span[1]), count)
    _ask(context, comparison, offered("Count the dice that meet it", counted), _total(context, comparison))


def _ask_count_or_total(context: Context, comparison: Comparison) -> NoReturn:
    source, sign, doubt = context.source, comparison.sign, comparison.left.doubt
    counting, offer = _counting(context, comparison, sign), _count_offer(context, comparison, sign)
    if doubt:
        readings = [
            offered(
                offer.replace("dice", "single dice"), source.edited(*as_single_dice(source, doubt), counting)
            ),
            offered(offer.replace("dice", "totals"), source.edited(*as_totals(source, doubt), counting)),
        ]
    else:
        readings = [offered(offer, source.edited(counting))]
    readings.append(_total(context, comparison))
    if sign in ("<", ">") and not doubt:
        offer = f"{_count_offer(context, comparison, sign + '=')}, as Roll20 does"
        readings.append(offered(offer, source.edited(_counting(context, comparison, sign + "="))))
    _ask(context, comparison, *readings)


def _is_in_doubt(context: Context, comparison: Comparison) -> bool:
    left = comparison.left
    pools = (left.term, left.doubt and left.doubt.totals)
    return comparison.is_written_out and any(_could_count(context, comparison, pool) for pool in pools)


def _check_named_faces(context: Context, comparison: Comparison) -> None:
    """Ask about `5d10cs>=n` and `2d6ro<=n`, where a written number would belong to the modifier."""
    source, (start, stop), sign = context.source, comparison.left_span, comparison.sign
    left, right = source.bare[start:stop], source.bare[slice(*comparison.number_span)]
    is_named = comparison.is_number_named or (right[0], right[-1]) == ("(", ")")
    found = None if comparison.is_left_named and left.isidentifier() else _TAKES_FACES.search(left)
    if not (found and is_named) or sign == "!=":
        return
    if found[1] == "cs":
        _ask_about_name(context, comparison, (start, start + found.start()))
    if stop == comparison.sign_span[0]:
        number = source.typed_in(comparison.number_span)
        cause = f"The faces after {found[1]} must be written as a number, and not as {quoted(number)}."
        context.fail(cause, comparison.number_span[0], _total(context, comparison))


def check_is_between_totals(context: Context, comparison: Comparison) -> None:
    """Raise `ReadAgain` if the comparison counts dice, and ask if it may."""
    _check_named_faces(context, comparison)
    if comparison.left.term is None or comparison.number is None:
        return
    if not comparison.is_written_out:
        if _is_surely_a_count(context, comparison):
            _ask_about_name(context, comparison, comparison.left_span)
    elif not comparison.left.doubt and _is_surely_a_count(context, comparison):
        raise ReadAgain(context.source.marked(COUNTING, comparison.sign_span[0]))
    elif _is_in_doubt(context, comparison):
        _ask_count_or_total(context, comparison)
    elif comparison.left.is_one and comparison.is_alone and comparison.sign in ("<", ">"):
        context.may_differ_in("roll20")


def read_as_counts(context: Context, comparisons: Sequence[Comparison]) -> NoReturn:
    """Raise `ReadAgain` with the counts in a chain of comparisons, or refuse one that they do not explain."""
    counts = [comparison for comparison in comparisons if _is_in_doubt(context, comparison)]
    others = [comparison for comparison in comparisons if comparison not in counts]
    # Dice against a number may be one more count. In `1 < 3d6 < 5`, they may lie between two numbers.
    may_count = any(other.left.term is not None and other.number is not None for other in others)
    may_lie_between = others[:1] == list(comparisons[:1]) and comparisons[0].sign[0] == comparisons[1].sign[0]
    if others[1:] or may_count or may_lie_between:
        context.fail(_TWO_AT_A_TIME, comparisons[1].sign_span[0])
    raise ReadAgain(context.source.marked(COUNTING, *(comparison.sign_span[0] for comparison in counts)))
