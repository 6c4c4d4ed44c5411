"""Makes a pool of dice and its modifiers into a part of the tree."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from dicelab.core import limits
from dicelab.core.errors import quoted
from dicelab.odds.dice import NEVER, Condition, DieKind, Explosion, FaceChange, Reroll
from dicelab.odds.distribution import Distribution
from dicelab.odds.notation.context import Context, Value
from dicelab.odds.notation.modifiers import (
    CLAMPS,
    COUNTS,
    EACH_DIE,
    EXPLOSIONS,
    REROLLS,
    SELECTIONS,
    Modifier,
    Operation,
)
from dicelab.odds.notation.source import APART, ReadAgain, Span, offered
from dicelab.odds.questions import SUM, Nth, Points, Score
from dicelab.odds.tree import (
    Ask,
    Chain,
    Dice,
    DicePool,
    Let,
    Name,
    Node,
    Phrase,
    Selection,
    is_one_die,
    size_of,
)

_MOST_STEPS = 8

_ROLLS_AGAIN = REROLLS | EXPLOSIONS


def condition_of(modifier: Modifier, faces: Sequence[int]) -> Condition:
    """Return the modifier's condition.

    If none is written, good things come on the highest face, and bad things on the lowest.
    """
    is_good = modifier.job in EXPLOSIONS or modifier.job is Operation.COUNT
    return modifier.condition or Condition.compared("==", faces[-1 if is_good else 0])


def _without(context: Context, faces: Distribution, condition: Condition, at: int) -> Distribution:
    rest = faces.where(condition.fails)
    if not rest.values:
        context.fail("Every face is rerolled, so the rolling would never end.", at)
    return rest.rescaled()


def _adjustment(context: Context, modifier: Modifier) -> FaceChange:
    number = context.bounded("A face", modifier.number or 0, limits.MAX_FACE_VALUE, modifier.at)
    return FaceChange(low=number) if modifier.job is Operation.AT_LEAST else FaceChange(high=number)


def _exploding(context: Context, kind: DieKind, modifier: Modifier, faces: Sequence[int]) -> DieKind:
    if kind.explosion:
        context.fail("These dice explode already.", modifier.at)
    job = modifier.job
    flags = job is Operation.COMPOUND, job is Operation.PENETRATE, job is Operation.EXPLODE_ONCE
    kind = replace(kind, explosion=Explosion(condition_of(modifier, faces), *flags))
    if not kind.extra.last.values:
        context.fail("Every face explodes, so the rolling would never end.", modifier.at)
    return kind


def _rerolled_first(context: Context, kind: DieKind, rerolls: Sequence[Modifier]) -> DieKind:
    """Apply rerolls in the fixed order: the repeated ones first, and then one for all the others."""
    printed, once = kind.faces.values, NEVER
    for modifier in rerolls:
        condition = condition_of(modifier, printed)
        if modifier.job is Operation.REROLL_ONCE:
            once = once.either(condition)
        else:
            faces = _without(context, kind.faces, condition, modifier.at)
            kind = replace(kind, faces=faces, avoided=condition.either(kind.avoided or NEVER))
    return replace(kind, before=(*kind.before, Reroll(once, kind.faces))) if once.ranges else kind


def modified_kind(context: Context, kind: DieKind, modifiers: Sequence[Modifier]) -> DieKind:
    printed = kind.faces.values
    if len(printed) > limits.MAX_SIDES_REROLLED:
        cause = f"Dice that are rolled again or adjusted can have {limits.MAX_SIDES_REROLLED:,} sides."
        context.fail(cause, modifiers[0].at)
    kind = _rerolled_first(context, kind, [modifier for modifier in modifiers if modifier.job in REROLLS])
    for modifier in (
        modifier for jobs in (EXPLOSIONS, CLAMPS) for modifier in modifiers if modifier.job in jobs
    ):
        if len(kind.before + kind.after) >= _MOST_STEPS:
            context.fail(f"A die can be rerolled or adjusted in at most {_MOST_STEPS} steps.", modifier.at)
        if modifier.job in EXPLOSIONS:
            kind = _exploding(context, kind, modifier, printed)
        elif kind.explosion and kind.explosion.compounds:
            context.fail("Changing a die after it has compounded is not supported.", modifier.at)
        elif kind.explosion:
            kind = replace(kind, after=(*kind.after, _adjustment(context, modifier)))
        else:
            kind = replace(kind, before=(*kind.before, _adjustment(context, modifier)))
    return kind


class Term(NamedTuple):
    """A pool before its modifiers. `faces` are those on its dice, in rising order, if they are known."""

    pool: DicePool
    faces: Sequence[int]
    span: Span
    words: frozenset[int] = frozenset()
    has_marks: bool = False
    is_fixed: bool = True


def _selected(context: Context, pool: DicePool, modifier: Modifier) -> DicePool:
    keeps = modifier.job in (Operation.KEEP_HIGHEST, Operation.KEEP_LOWEST)
    number = 1 if modifier.number is None else modifier.number
    if not 0 <= number <= limits.MAX_DICE_IN_TERM:
        context.fail(f"The number of dice can be 0 to {limits.MAX_DICE_IN_TERM:,}.", modifier.at)
    is_exploding = any(isinstance(member, Dice) and member.kind.explosion for member in pool.members)
    if not is_exploding and (left := size_of(pool)) is not None and number > left:
        context.fail(f"Cannot {'keep' if keeps else 'drop'} {number} of {left} dice.", modifier.at)
    selection = Selection(keeps, modifier.job in (Operation.KEEP_HIGHEST, Operation.DROP_HIGHEST), number)
    return DicePool(pool.members, (*pool.selections, selection))


def _score(context: Context, term: Term, modifiers: Sequence[Modifier]) -> Score:
    score, failing = SUM, Condition()
    for modifier in (modifier for modifier in modifiers if modifier.job in COUNTS):
        if not (modifier.condition or (term.faces and modifier.job is Operation.COUNT)):
            context.fail(f"Expected the faces after {modifier.word}, such as 1 or <3.", modifier.span[1])
        condition = condition_of(modifier, term.faces)
        if modifier.job is Operation.COUNT:
            score = Score.counting(condition)
        elif modifier.word == "f" and score == SUM:
            context.fail("Failures are taken from successes, so count those first: 3d10>=6f1.", modifier.at)
        else:
            failing = failing.either(condition)
    return (
        Score((*score.among(failing.opposite()).rules, Points(failing, 0, -1))) if failing.ranges else score
    )


def _kept_first(context: Context, pool: DicePool, late: Sequence[Modifier], score: Score) -> Node:
    """Return a term whose kept dice are named, so that as many more are rolled as meet the condition."""
    (dice, *others), (modifier, *rest) = pool.members, late
    is_simple = isinstance(dice, Dice) and not (others or rest or dice.kind.explosion)
    if (
        not is_simple
        or modifier.job is Operation.PENETRATE
        or (modifier.job is Operation.COMPOUND and score != SUM)
    ):
        context.fail(
            "After keeping, only one kind of dice can be rerolled or exploded, and once.", modifier.at
        )
    assert isinstance(dice, Dice)
    plain = DieKind(dice.kind.title, dice.kind.faces)
    changed, condition = modified_kind(context, plain, [modifier]), condition_of(modifier, plain.faces.values)
    if changed.explosion:
        staying, added = score, plain if changed.explosion.is_once else changed
    else:
        faces = next((step.faces for step in changed.before if isinstance(step, Reroll)), changed.faces)
        staying, added = score.among(condition.opposite()), DieKind(plain.title, faces)
    name = Name("kept")
    more = DicePool((Dice(Ask(name, Score.counting(condition)), added),))
    meaning = Let(name, pool, SUM, Chain((Ask(name, staying), Ask(more, score)), ("+",)))
    return Phrase(context.wording.kept_first(pool, changed, score), meaning)


def _check_point(context: Context, term: Term, modifiers: Sequence[Modifier], modifier: Modifier) -> None:
    """Ask whose a comparison is, unless it touches the reroll or explosion and names some of the faces."""
    source, condition = context.source, modifier.condition
    assert condition is not None
    can_happen, is_last = any(map(condition.holds, term.faces)), modifier is modifiers[-1]
    is_not = modifier.word == "!" and modifier.sign == "=" and not modifier.is_spaced
    if is_not and is_last and not can_happen:
        raise ReadAgain(source.marked(APART, modifier.at))
    # A reroll that never comes changes nothing, but an explosion that never comes was surely not meant.
    is_harmless = can_happen or modifier.job in REROLLS
    if is_harmless and not (modifier.is_spaced or (is_last and (is_not or modifier.sign == "=="))):
        return
    point = source.bare[modifier.sign_at : modifier.span[1]].replace(" ", "").lstrip("=")
    faces, readings = context.wording.condition(condition), []
    if can_happen:
        verb = "Reroll" if modifier.job in REROLLS else "Explode on"
        readings.append(offered(f"{verb} {faces}", source.replaced(modifier.span, modifier.word + point)))
    is_counted = any(other.job is Operation.COUNT for other in modifiers)
    if can_happen and not (is_not or is_counted or size_of(term.pool) == 1):
        counting = f"{modifier.word}cs{'=' if modifier.sign[0] == '=' else ''}{point}"
        readings.append(
            offered(f"Count the dice that show {faces}", source.replaced(modifier.span, counting))
        )
    if is_last:
        stop = modifier.at if is_not else modifier.sign_at
        dice = term.span[0], len(source.bare[:stop].rstrip())
        readings.append(offered("Is not" if is_not else "Compare the total", source.wrapped(dice)))
    part = quoted(source.typed_in(term.span))
    if can_happen:
        fate = "are rerolled" if modifier.job in REROLLS else "explode"
        context.ask(f"In {part}, does the comparison say which faces {fate}?", modifier.sign_at, *readings)
    if readings:
        question = f"No face is {faces}, so {part} would roll nothing again. Is the total meant?"
        context.ask(question, modifier.sign_at, *readings)


def _check_order(context: Context, term: Term, modifiers: Sequence[Modifier]) -> None:
    """Ask about an explosion that is written after the keeping, but would apply before it."""
    keeping = next((modifier for modifier in modifiers if modifier.job in SELECTIONS), None)
    if keeping is None or term.pool.selections or len(term.pool.members) > 1:
        return
    for late in (one for one in modifiers if one.job is Operation.EXPLODE and one.at > keeping.at):
        source, kept = context.source, (keeping.at, late.at)
        exploding = late.span, source.typed_in(kept)
        context.ask(
            f"In {quoted(source.typed_in(term.span))}, do the dice explode before they are kept, or after?",
            late.at,
            offered("Explode first", source.edited((kept, source.typed_in(late.span)), exploding)),
            offered("Keep first", source.wrapped((term.span[0], late.at), "{", "}")),
        )


def _check_colouring(context: Context, term: Term, modifiers: Sequence[Modifier], count: Modifier) -> None:
    """Ask about `cs` where one die counts. In Roll20 it only colours a critical hit."""
    is_roll20s_form = isinstance(term.faces, range) and len(count.sign) < 2
    if size_of(term.pool) != 1 and not is_roll20s_form:
        return
    source = context.source
    rest = source.typed_in((term.span[0], count.at)).strip()
    if count is not modifiers[-1]:
        rest += source.typed_in((count.span[1], term.span[1]))
    faces = condition_of(count, term.faces)
    ((low, high),) = faces.ranges
    wanted = f"{count.sign}{count.number}" if low != high else f"{low}"
    context.ask(
        f"In {quoted(source.typed_in(term.span))}, does cs count a success, or only colour it as in Roll20?",
        count.at,
        offered("Only colour it", source.replaced(term.span, rest)),
        offered(
            f"Count 1 for {context.wording.condition(faces)}",
            source.replaced(term.span, f"count({rest}, {wanted})"),
        ),
    )


def _late(context: Context, term: Term, modifiers: Sequence[Modifier]) -> list[Modifier]:
    """Return the rerolls and explosions of dice that were kept inside braces."""
    late: list[Modifier] = []
    for modifier in modifiers if term.pool.selections else ():
        if modifier.job in _ROLLS_AGAIN:
            late.append(modifier)
        elif late and modifier.job in SELECTIONS | CLAMPS:
            context.fail(
                "After keeping and rolling again, the dice can only be added or counted.", modifier.at
            )
    return late


def modified(context: Context, term: Term, modifiers: Sequence[Modifier]) -> Value:
    pool = term.pool
    if term.words:
        for modifier in modifiers:
            context.fail(
                "Dice with words cannot be kept, rerolled or exploded. Ask with count().", modifier.at
            )
        return Value(Ask(pool, Nth(1)), pool, is_one_die(pool), term.words)
    if any(isinstance(member, Dice) and member.sides is not None for member in pool.members):
        for modifier in (modifier for modifier in modifiers if modifier.job not in SELECTIONS):
            cause = "Dice whose sides change can only be kept or dropped. Choose the die with “if”."
            context.fail(cause, modifier.at)
    if not modifiers:
        return Value(Ask(pool), pool, is_one_die(pool), has_marks=term.has_marks, term=pool)
    for modifier in modifiers:
        if modifier.job in _ROLLS_AGAIN and modifier.sign and term.faces:
            _check_point(context, term, modifiers, modifier)
    _check_order(context, term, modifiers)
    late = _late(context, term, modifiers)
    if early := [modifier for modifier in modifiers if modifier.job in EACH_DIE and modifier not in late]:
        dice = [member for member in pool.members if isinstance(member, Dice)]
        if len(dice) < len(pool.members):
            context.fail(
                "Only dice can be rerolled, exploded or adjusted, and not totals or names.", early[0].at
            )
        members = tuple(Dice(member.number, modified_kind(context, member.kind, early)) for member in dice)
        pool = DicePool(members, pool.selections)
    for modifier in modifiers:
        if modifier.job in SELECTIONS:
            pool = _selected(context, pool, modifier)
    score, is_one = _score(context, term, modifiers), is_one_die(pool) and not late
    if is_one and score.is_count and term.is_fixed:
        for count in (modifier for modifier in modifiers if modifier.word == "cs"):
            _check_colouring(context, term, modifiers, count)
    added = pool if score == SUM else None
    if late:
        return Value(_kept_first(context, pool, late, score), is_one=False, term=added)
    has_marks = term.has_marks and not any(modifier.job is Operation.COMPOUND for modifier in modifiers)
    return Value(Ask(pool, score), pool, is_one, frozenset(), has_marks, is_one and score.is_count, added)
