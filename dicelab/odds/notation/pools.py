"""Pools in braces, `pool()`, `repeat()` and `deal()`, and the questions about a pool."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NoReturn

from dicelab.core import limits
from dicelab.core.errors import DiceError, quoted
from dicelab.core.text import abridged, listed
from dicelab.odds.decks import Deck
from dicelab.odds.dice import CURRENT_DIE, NEVER, Condition, DieKind
from dicelab.odds.formulas import constant
from dicelab.odds.notation.context import AmbiguousBraces, Context, Value
from dicelab.odds.notation.hints import ARGUMENT_IS_ROLLED_ONCE
from dicelab.odds.notation.modifiers import COUNTS, EACH_DIE, SELECTIONS, Modifier, Operation
from dicelab.odds.notation.source import Edit, SourceText, Span, offered
from dicelab.odds.notation.terms import Term, modified
from dicelab.odds.questions import FUNCTIONS, SUM, OpenQuestion, Points, Question, Score
from dicelab.odds.tree import (
    FIRST_WORD,
    Ask,
    Chain,
    Deal,
    Dice,
    DicePool,
    Let,
    Member,
    Name,
    Node,
    Phrase,
    Repeat,
    dependencies_of,
    is_rolled,
    meaning_of,
)

LOWEST, HIGHEST = -limits.MAX_RESULT, limits.MAX_RESULT


def as_single_dice(source: SourceText, doubt: AmbiguousBraces) -> list[Edit]:
    """Return the edits that turn the braces into `pool()`."""
    start, stop = doubt.braces
    totals = _bracketing(source, doubt.kept)
    return [((start, start + 1), "pool("), *totals, ((stop - 1, stop), ")")]


def _bracketing(source: SourceText, spans: Sequence[Span]) -> list[Edit]:
    return [(span, f"({source.typed_in(span)})") for span in spans]


def as_totals(source: SourceText, doubt: AmbiguousBraces) -> list[Edit]:
    """Return the edits that put each member in doubt into brackets."""
    return _bracketing(source, doubt.members)


def ask_about_members(context: Context, doubt: AmbiguousBraces) -> NoReturn:
    source = context.source
    member = quoted(source.typed_in(doubt.members[0]))
    context.ask(
        f"In {quoted(source.typed_in(doubt.braces))}, is {member} single dice, or one total?",
        doubt.members[0][0],
        offered("Take each die by itself", source.edited(*as_single_dice(source, doubt))),
        offered("Take the totals", source.edited(*as_totals(source, doubt))),
    )


def _single_dice(context: Context, value: Value) -> Sequence[Member]:
    """Return what stands for the value's dice in a larger pool. Dice that are kept must be named for that."""
    if isinstance(value.dice, Name):
        return (value.dice,)
    assert value.dice is not None
    return (context.name_roll("kept", value.dice, SUM),) if value.dice.selections else value.dice.members


def _is_kept(context: Context, value: Value) -> bool:
    pool = context.pool_of(value.dice) if isinstance(value.dice, Name) else value.dice
    return pool is None or bool(pool.selections)


def _is_one_exploding_die(context: Context, value: Value) -> bool:
    match context.pool_of(value.dice) if isinstance(value.dice, Name) else value.dice:
        case DicePool((Dice(1, kind),)):
            return kind.explosion is not None
    return False


def _as_total(value: Value) -> Member:
    match value.dice:
        case DicePool((Dice(1, kind),)) if kind.explosion:
            return Dice(1, replace(kind, explosion=kind.explosion._replace(compounds=True)))
    return value.node


def _term(pool: DicePool, values: Sequence[Value], span: Span, modifiers: Sequence[Modifier]) -> Term:
    dice = [member for member in pool.members if isinstance(member, Dice)]
    are_all_dice = len(dice) == len(pool.members)
    kinds = [member.kind for member in dice] if are_all_dice and modifiers else []
    faces = sorted({face for kind in kinds for face in (*kind.faces.values, *kind.possible)})
    words = frozenset(word for value in values for word in value.words)
    return Term(pool, faces, span, words, are_all_dice and all(value.has_marks for value in values))


def pooled(context: Context, values: Sequence[Value], modifiers: Sequence[Modifier], span: Span) -> Value:
    """Return the single dice of several terms as one pool. What is no dice term takes part as a total."""
    members: list[Member] = []
    for value in values:
        if value.doubt and value.term:
            ask_about_members(context, value.doubt)
        is_dice = value.dice is not None and (value.term is not None or bool(value.words))
        members += _single_dice(context, value) if is_dice else [value.node]
    term = _term(DicePool(tuple(members)), values, span, modifiers)
    return modified(context, term, modifiers)._replace(is_pooled=True)


def _alone(context: Context, only: Value, modifiers: Sequence[Modifier], span: Span, inside: Span) -> Value:
    """Return a single member with its dice, if it only adds them up."""
    picks = [modifier for modifier in modifiers if modifier.job in SELECTIONS | COUNTS]
    if only.doubt and picks:
        ask_about_members(context, only.doubt)
    if isinstance(only.node, Chain) and picks:
        context.ask(
            f"Is {quoted(context.source.typed_in(inside))} one total, or single dice as in Roll20?",
            picks[0].at,
            offered("Take the total", context.source.replaced(span, f"({context.source.typed_in(inside)})")),
            offered("Read as Roll20", context.source.typed.strip(), "roll20"),
        )
    is_added = isinstance(meaning := meaning_of(only.node), Ask) and meaning.question == SUM
    if only.dice is None or not (is_added or only.words):
        pool = DicePool((only.node,))
    else:
        pool = only.dice if isinstance(only.dice, DicePool) else DicePool((only.dice,))
    value = modified(context, _term(pool, [only], span, modifiers), modifiers)
    return value if modifiers else value._replace(is_one=only.is_one or not is_added, doubt=only.doubt)


def group(
    context: Context,
    values: Sequence[Value],
    spans: Sequence[Span],
    modifiers: Sequence[Modifier],
    span: Span,
) -> Value:
    """Return a pool in braces. `spans` are those of the members, and then that of the braces."""
    *places, braces = spans
    if len(values) == 1:
        return _alone(context, values[0], modifiers, span, places[0])
    single: list[Member] = []
    totals: list[Member] = []
    doubtful, kept, are_lone = [], [], True
    for value, place in zip(values, places, strict=True):
        is_dice = bool(value.words and value.dice) or (
            value.term is not None and not _is_kept(context, value)
        )
        if value.term is not None and value.is_pooled:
            is_dice = value.dice is not None
        own = _single_dice(context, value) if is_dice else [value.node]
        is_in_doubt = is_dice and not (value.is_one or value.is_pooled or value.words)
        single += own
        totals += [_as_total(value)] if is_in_doubt else own
        if is_in_doubt:
            doubtful.append(place)
            are_lone &= _is_one_exploding_die(context, value)
        elif value.term is not None and not (is_dice or value.is_one):
            kept.append(place)
    doubt = (
        AmbiguousBraces(DicePool(tuple(totals)), braces, tuple(doubtful), tuple(kept)) if doubtful else None
    )
    pool, jobs = DicePool(tuple(single)), {modifier.job for modifier in modifiers}
    if doubt and are_lone and jobs & SELECTIONS and not jobs & EACH_DIE:
        # One exploding die competes with all that follows from it, as the wild die does in Savage Worlds.
        pool, doubt = doubt.totals, None
    elif doubt and jobs:
        if not jobs & EACH_DIE or jobs - EACH_DIE:
            ask_about_members(context, doubt)
        doubt = None
    if jobs & SELECTIONS and all(isinstance(member, Dice) and member.number == 1 for member in pool.members):
        modifiers = [
            one._replace(job=Operation.COMPOUND) if one.job is Operation.EXPLODE else one for one in modifiers
        ]
    return modified(context, _term(pool, values, span, modifiers), modifiers)._replace(doubt=doubt)


def repeated(
    context: Context, number: Node, value: Value, modifiers: Sequence[Modifier], span: Span, inside: Span
) -> Value:
    """Return a pool of so many separate results of the value, which stands `inside` the call."""
    typed = " ".join(context.source.typed_in(inside).split())
    if dependencies_of(value.node) and not is_rolled(value.node):
        cause = f"{quoted(typed)} is rolled once, so all repeats would be alike. Name it with rule, not let."
        context.fail(ARGUMENT_IS_ROLLED_ONCE if value.is_argument else cause, inside[0])
    member: Member = Repeat(number, value.node)
    # Rerolls and explosions need to know the faces, so for them the results become those of a die.
    needing = [one for one in modifiers if one.job in EACH_DIE or (one.job in COUNTS and not one.condition)]
    if needing and not value.words:
        if (faces := context.faces_of(value.node)) is None:
            cause = "These results are too many, or depend on a named roll. Change them inside repeat()."
            context.fail(cause, needing[0].at)
        member = Dice(number, DieKind(f"({abridged(typed, 60)})", faces))
    term = _term(DicePool((member,)), [value], span, modifiers)._replace(has_marks=value.has_marks)
    return modified(context, term, modifiers)._replace(is_pooled=True)


def dealt(
    context: Context, number: Node, value: Value, modifiers: Sequence[Modifier], span: Span, inside: Span
) -> Value:
    """Return a pool of so many faces of the die that the value rolls, which stands `inside` the call."""
    match context.pool_of(value.dice) if isinstance(value.dice, Name) else value.dice:
        case DicePool((Dice(1, DieKind(avoided=None, before=(), explosion=None) as kind, None),), ()) if (
            value.term or value.words
        ):
            pass
        case _:
            context.fail("deal() takes one plain die, as in deal(5, d52) or deal(2, d{1,1,2,3}).", inside[0])
    for modifier in (modifier for modifier in modifiers if modifier.job in EACH_DIE):
        context.fail(
            "Dealt faces can be kept, dropped and counted, but not changed or rolled again.", modifier.at
        )
    if kind.title == CURRENT_DIE and context.die:
        total = math.lcm(*(chance.denominator for chance in context.die.probabilities))
        faces = zip(context.die.values, context.die.probabilities, strict=True)
        deck = Deck(Counter((face, int(chance * total)) for face, chance in faces if chance))
    else:
        deck = Deck(Counter({(face, 1): copies for face, copies in kind.faces.items()}))
    try:
        deck.check(constant(number) or 0)
    except DiceError as error:
        context.fail(str(error), span[0])
    term = Term(DicePool((Deal(number, kind, deck),)), kind.faces.values, span, value.words, value.has_marks)
    return modified(context, term, modifiers)._replace(is_pooled=True)


def is_word(node: Node) -> bool:
    return isinstance(node, int) and node >= FIRST_WORD


def showing(context: Context, value: Value, word: int, at: int) -> Condition:
    """Return the faces on which the value shows this word. A word that it never shows is likely a slip."""
    if context.is_trial:
        return Condition.compared("==", word)
    text, at = context.words[word - FIRST_WORD], context.word_places.get(word, at)
    if any(word in context.symbols.get(face, ()) for face in value.words):
        context.fail(f'A face can have {quoted(text)} among other symbols. Ask count(…, "{text}") >= 1.', at)
    # A rule may well look for a word that only some of its uses are given.
    if word in value.words or (value.words and value.is_argument):
        return Condition.compared("==", word)
    if value.has_marks and (marked := context.values_marked(text, at)).ranges:
        return marked
    known = [context.words[own - FIRST_WORD] for own in sorted(value.words)]
    if value.has_marks and context.die:
        known = list(dict.fromkeys(label.mark for label in context.die.labels))
    can_be = listed([quoted(own) for own in known], "or") if known else "a number"
    return context.fail(f"This is never {quoted(text)}. It can be {can_be}.", at)


@dataclass(frozen=True)
class Call:
    """A use of one of `questions.FUNCTIONS`, as its question is given it to read.

    `value` is the pool with its `dice`. Of the `arguments` after it, each range of faces makes two.
    """

    context: Context
    value: Value
    dice: DicePool | Name
    arguments: tuple[Node, ...]
    at: int

    def fail(self, cause: str) -> NoReturn:
        self.context.fail(cause, self.at)

    def ask(self, question: Question | OpenQuestion) -> Node:
        return Ask(self.dice, question)

    @property
    def has_symbols(self) -> bool:
        """Return whether any face of the dice has several symbols."""
        return not self.value.words.isdisjoint(self.context.symbols)

    def symbols(self) -> tuple[Points, ...]:
        """Return what each face adds to a count, if any face has several symbols."""
        if not self.has_symbols:
            return ()
        wanted = [constant(end) for end in self.arguments]
        if None in wanted:
            self.fail('Write out the symbols to count, as in count(p, "hit").')
        shown = {face: self.context.symbols.get(face, [face]) for face in sorted(self.value.words)}
        symbols = {symbol for own in shown.values() for symbol in own}
        others = tuple(end for end in self.arguments if end not in symbols)
        faces = replace(self, arguments=others).faces() or NEVER
        counts = {face: sum(symbol in wanted for symbol in own) for face, own in shown.items()}
        points = [Points(Condition.compared("==", face), 0, count) for face, count in counts.items() if count]
        rest = Condition.of(rule.condition.ranges[0] for rule in points).opposite()
        return *points, Points(faces.both(rest), 0, 1)

    def faces(self) -> Condition | None:
        """Return the faces within the arguments' ranges, or None if they depend on named rolls."""
        condition, ends = NEVER, self.arguments
        numbers = [number for end in ends if (number := constant(end)) is not None]
        if len(numbers) < len(ends):
            if self.value.has_marks and any(map(is_word, ends)):
                self.fail("Count marks and named rolls apart, and add the counts.")
            return None
        for first, last, low, high in zip(ends[::2], ends[1::2], numbers[::2], numbers[1::2], strict=True):
            if low > high and isinstance(first, int) and isinstance(last, int):
                self.fail(f"Write the lower end first: {high}..{low}.")
            wanted = Condition.of([(-math.inf if low == LOWEST else low, high)])
            condition = condition.either(
                showing(self.context, self.value, low, self.at) if is_word(low) else wanted
            )
        return condition

    def faces_by_mark(self) -> list[Condition] | None:
        """Return the groups of faces that look alike, or None if those are just the equal ones."""
        labels = self.context.die.labels if self.value.has_marks and self.context.die else ()
        faces = {(label.mark.casefold(), label.value) for label in labels}
        marks = sorted({mark for mark, _ in faces if mark})
        unmarked = sorted(number for mark, number in faces if not mark)
        if len(marks) + len(unmarked) == len(faces) == len({number for _, number in faces}):
            return None
        marked = [self.context.values_marked(mark, self.at) for mark in marks]
        return marked + [Condition.compared("==", number) for number in unmarked]

    def highest_count(self, groups: Sequence[Condition], said_as: Question) -> Node:
        """Return the most dice that fall into any one of the groups."""
        name = self.dice if isinstance(self.dice, Name) else Name("roll")
        counts = tuple(Ask(name, Score.counting(group)) for group in groups)
        most = Chain(counts, ("max",) * (len(counts) - 1)) if counts[1:] else counts[0]
        meaning = Let(name, self.dice, SUM, most) if isinstance(self.dice, DicePool) else most
        return Phrase(self.context.wording.noun(self.ask(said_as)), meaning)


def asked(context: Context, function: str, value: Value, arguments: Sequence[Node], at: int) -> Value:
    """Return the answer to a function's question about the value's dice."""
    question = FUNCTIONS[function]
    if value.dice is None:
        context.fail(f"{function}() asks about dice, and not about a total, as in {question.example}.", at)
    if value.doubt:
        ask_about_members(context, value.doubt)
    if value.words and question.needs_order:
        context.fail(f"Words have no order, so {function}() cannot ask about them.", at)
    if any(map(is_rolled, arguments)):
        context.fail(f"Name this roll first, as in let t = d6; and give {function}() the name.", at)
    node = question.read(Call(context, value, value.dice, tuple(arguments), at))
    return Value(node, has_marks=value.has_marks and question.gives_a_face)
