"""Walks what the grammar found, and builds the tree. Each method is named after a rule of the grammar."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from dicelab.core import limits
from dicelab.core.errors import quoted
from dicelab.core.text import counted
from dicelab.odds.dice import CURRENT_DIE, DieKind
from dicelab.odds.distribution import Distribution
from dicelab.odds.formulas import constant
from dicelab.odds.notation.comparisons import Comparison, check_is_between_totals, read_as_counts
from dicelab.odds.notation.conditions import check_are_conditions, is_written_number
from dicelab.odds.notation.context import Context, Rule, Value
from dicelab.odds.notation.faces import (
    Faces,
    check_is_not_digits,
    face_word,
    listed,
    named,
    numbered,
    word_in,
)
from dicelab.odds.notation.grammar import SIDES
from dicelab.odds.notation.hints import (
    ARGUMENT_IS_ROLLED_ONCE,
    EXPECTED_SIDES,
    GIVEN_COMES_LAST,
    NO_NESTED_LOOPS,
    fail_with_advice,
)
from dicelab.odds.notation.modifiers import Modifier, effective, read_modifier
from dicelab.odds.notation.pools import (
    HIGHEST,
    LOWEST,
    asked,
    dealt,
    group,
    is_word,
    pooled,
    repeated,
    showing,
)
from dicelab.odds.notation.source import MissingNameError, Names, offered, span_of
from dicelab.odds.notation.terms import Term, modified
from dicelab.odds.operators import ROUNDINGS
from dicelab.odds.questions import FUNCTIONS, SUM, Nth, OpenQuestion, Question, Score
from dicelab.odds.tree import (
    SET_ASIDE,
    Apply,
    Ask,
    Chain,
    Choice,
    Dice,
    DicePool,
    Line,
    Loop,
    Node,
    Phrase,
    RuleUse,
    dependencies_of,
    is_rolled,
    meaning_of,
)

# These look like names, but are dice without sides, or a name and its dice without a space between.
MISTYPED_DICE = re.compile(r"d|([^\W\d]+)d[0-9]+.*")

_FUNCTIONS = f"min, max, abs, floor, ceil, round, {', '.join(FUNCTIONS)}, pool, repeat and deal"
_TAKEN = {"min", "max", "abs", "pool", "repeat", "deal", *ROUNDINGS, *FUNCTIONS}
# Within a rule, so many faces that must be gone through count as one part.
_FACES_A_PART = 10


def _at(tree: Any) -> int:
    return span_of(tree)[0]


def _standing_for(value: Value) -> Question:
    """Return what a name for this value tells of its roll, where it stands alone."""
    node = meaning_of(value.node)
    if value.dice and isinstance(node, Ask) and not isinstance(node.question, OpenQuestion):
        return node.question
    return Nth(1) if value.words else SUM


def _edge(tree: Any, end: int) -> Any:
    """Return the first or the last term of a sum, as `end` is 0 or -1."""
    while tree.data in ("sum", "product") or (end and tree.data == "signed"):
        tree = tree.children[end]
    return tree


class Builder:
    """A builder makes one tree. Throughout, `is_exact` tells whether a quotient stays a fraction."""

    def __init__(self, context: Context, names: Names) -> None:
        self._context, self._names, self._depth = context, names, 0
        self._given = given = names.given
        self._fail = context.fail
        self._built: dict[int, Value] = {}
        self._is_in_loop = False
        self._counts_of_turns: list[Node] = []
        # The rules that are being used, each with the names at the place of its use.
        self._uses: list[tuple[Rule, dict[str, Value]]] = []
        self._lines = self._parts_of_rules = 0
        self.last_line: Any = None
        context.names.update({name: Value(Phrase(name.upper(), number)) for name, number in given.items()})

    def _value(self, tree: Any, is_exact: bool) -> Value:
        self._depth += (step := tree.data != "brackets")
        self._parts_of_rules += bool(self._uses)
        if self._depth + len(self._context.rolls) > limits.MAX_DEPTH:
            self._fail(f"Its parts can be nested at most {limits.MAX_DEPTH} deep.", _at(tree))
        value: Value = getattr(self, f"_{tree.data}")(tree, is_exact)
        self._depth -= step
        self._built[id(tree)] = value
        return value

    def _whole(self, tree: Any) -> Value:
        """Return the value of a part in which every quotient is rounded down."""
        return self._value(tree, False)

    def _as_outcome(self, value: Value, tree: Any) -> Value:
        if value.words and not value.is_one:
            example = f'count(…, "{self._context.wording.word(min(value.words))}")'
            self._fail(f"Words cannot be added up. Ask about the dice, as in {example}.", _at(tree))
        return value

    def _as_number(self, value: Value, tree: Any) -> Node:
        if self._as_outcome(value, tree).words:
            self._fail(
                "A word is no number. It can only be compared with ==, counted, or be the result.", _at(tree)
            )
        return value.node

    def _numeric(self, tree: Any, is_exact: bool) -> Node:
        return self._as_number(self._value(tree, is_exact), tree)

    def _fixed(self, tree: Any) -> int:
        number = constant(self._as_number(self._whole(tree), tree))
        if number is None:
            self._fail("This cannot be rolled. It must be a plain number, or a name for one.", _at(tree))
        return number

    def _truth(self, tree: Any) -> Node:
        value = self._whole(tree)
        node = self._as_number(value, tree)
        return node if value.is_truth else Chain((node, 0), ("!=",))

    def result(self, tree: Any) -> Value:
        self.last_line = tree
        while self.last_line.data in ("let", "rule", "loop"):
            self.last_line = self.last_line.children[-1]
        value = self._as_outcome(self._whole(tree), tree)
        return value._replace(node=self._context.after_rolls(value.node))

    def _number(self, tree: Any, _: bool) -> Value:
        return Value(self._context.bounded("A number", int(tree.children[0]), limits.MAX_RESULT, _at(tree)))

    def _decimal(self, tree: Any, is_exact: bool) -> Value:
        (text,) = tree.children
        if not is_exact:
            cause = "Only whole numbers can be used, except inside floor(), ceil() or round()."
            self._fail(cause, _at(tree) + text.index("."))
        parts = Fraction(text).as_integer_ratio()
        if max(parts) > limits.MAX_RESULT:
            self._fail("This number has too many digits.", _at(tree))
        return Value(Phrase(str(text), Chain(parts, ("/",))))

    def _worded(self, text: str, at: int) -> Value:
        word = self._context.word(text, at)
        self._context.word_places[word] = at
        return Value(word, words=frozenset([word]))

    def _word(self, tree: Any, _: bool) -> Value:
        return self._worded(word_in(self._context.source, tree.children[0]), _at(tree))

    def _name(self, tree: Any, _: bool) -> Value:
        name, source = str(tree.children[0]), self._context.source
        if name in self._context.names:
            value = self._context.names[name]
            return self._used(tree, value.rule) if value.rule else value
        if self._context.is_word(name):
            return self._worded(source.typed_in(span_of(tree)), _at(tree))
        if name == "d":
            self._fail(EXPECTED_SIDES, span_of(tree)[1])
        if found := MISTYPED_DICE.fullmatch(name):
            typed = source.typed_in(span_of(tree))
            spaced = f"{typed[: len(found[1])]} {typed[len(found[1]) :]}"
            mend = offered("Write it so", source.replaced(span_of(tree), spaced))
            self._fail(f"Put a space between a name and its dice: {spaced}.", _at(tree), mend)
        if (number := self._names.look_up(name, _at(tree))) is not None:
            return Value(Phrase(name.upper(), number))
        fail_with_advice(source, _at(tree))
        raise MissingNameError(name, source.typed, source.places[_at(tree)])

    def _signed(self, tree: Any, is_exact: bool) -> Value:
        sign, part = tree.children
        node = self._numeric(part, is_exact)
        return Value(node if sign == "+" else -node if isinstance(node, int) else Apply("-", node))

    def _sum(self, tree: Any, is_exact: bool) -> Value:
        parts = tree.children[::2]
        values = [self._value(part, is_exact) for part in parts]
        signs = tuple("//" if sign == "/" and not is_exact else str(sign) for sign in tree.children[1::2])
        return Value(Chain(tuple(map(self._as_number, values, parts)), signs))

    _product = _sum

    def _as_comparison(self, before: Any, sign: Any, after: Any) -> Comparison:
        left, right = _edge(before, -1), _edge(after, 0)
        is_named, node = right.data == "name", self._built[id(right)].node
        number = constant(node) if (is_named or is_written_number(right)) and not is_word(node) else None
        swept = self._context.swept.get(right.children[0], ()) if is_named else ()
        return Comparison(
            self._built[id(left)],
            span_of(left),
            left.data in ("name", "call", "repeated", "dealt"),
            "==" if sign == "=" else str(sign),
            (sign.start_pos, sign.end_pos),
            number,
            span_of(right),
            is_named,
            swept or ([] if number is None else [number]),
            left is before and right is after,
        )

    def _comparison(self, tree: Any, _: bool) -> Value:
        parts = tree.children[::2]
        values = [self._as_outcome(self._whole(part), part) for part in parts]
        comparisons = list(map(self._as_comparison, parts, tree.children[1::2], parts[1:]))
        if comparisons[1:]:
            read_as_counts(self._context, comparisons)
        check_is_between_totals(self._context, comparisons[0])
        sign = comparisons[0].sign
        if sign not in ("==", "!="):
            return Value(Chain(tuple(map(self._as_number, values, parts)), (sign,)), is_truth=True)
        for (one, other), part in zip((values, values[::-1]), parts[::-1], strict=True):
            is_either_given = other.is_argument and one.words and one.words.isdisjoint(self._context.symbols)
            if isinstance(other.node, int) and other.words and not is_either_given:
                condition = showing(self._context, one, other.node, _at(part))
                if one.has_marks:
                    if not one.is_one:
                        self._fail("Several dice have no one mark. Ask about them with count().", _at(tree))
                    score = Score.counting(condition, self._context.wording.noun(other.node))
                    shows = Ask(one.dice or DicePool((one.node,)), score)
                    return Value(shows if sign == "==" else Apply("not", shows), is_truth=True)
        return Value(Chain((values[0].node, values[1].node), (sign,)), is_truth=True)

    def _joined(self, tree: Any, sign: str) -> Value:
        truths, values = (
            tuple(map(self._truth, tree.children)),
            [self._built[id(one)] for one in tree.children],
        )
        check_are_conditions(self._context, tree, values, tree is self.last_line, bool(self._counts_of_turns))
        return Value(Chain(truths, (sign,) * len(truths[1:])), is_truth=True)

    def _both(self, tree: Any, _: bool) -> Value:
        return self._joined(tree, "and")

    def _either(self, tree: Any, _: bool) -> Value:
        return self._joined(tree, "or")

    def _opposite(self, tree: Any, _: bool) -> Value:
        return Value(Apply("not", self._truth(tree.children[0])), is_truth=True)

    def _choice(self, tree: Any, is_exact: bool) -> Value:
        condition = self._truth(tree.children[0])
        then, otherwise = (self._as_outcome(self._value(part, is_exact), part) for part in tree.children[1:])
        node, is_truth = Choice(condition, then.node, otherwise.node), then.is_truth and otherwise.is_truth
        return Value(node, words=then.words | otherwise.words, is_truth=is_truth)

    def _new_name(self, token: Any) -> str:
        if re.match(SIDES, text := str(token)) or text == "d":
            self._fail(f"{quoted(text)} reads as dice, so it cannot be a name.", token.start_pos)
        return text

    def _rolled_once(self, text: str, value: Value) -> Value:
        """Return what stands for the value, once its roll has been given this name."""
        pool = value.dice if isinstance(value.dice, DicePool) else DicePool((value.dice or value.node,))
        name = self._context.name_roll(text, pool, question := _standing_for(value))
        term = value.term and (name if value.dice else value.term)
        return value._replace(node=Ask(name, question), dice=value.dice and name, term=term)

    def _with_its_rolls(self, value: Value, first_roll: int) -> Value:
        """Return the value with the rolls that were named from this one on, which then go out of scope."""
        context = self._context
        if len(context.rolls) == first_roll:
            return value
        node, context.rolls[first_roll:] = context.after_rolls(value.node, first_roll), []
        return Value(node, words=value.words, is_truth=value.is_truth)

    def _following(self, tree: Any, is_exact: bool) -> Value:
        """Return the value of the lines after one that gives a name. They count as no deeper than that."""
        self._lines, self._depth = self._lines + 1, self._depth - 1
        if self._lines > limits.MAX_NAMING_LINES:
            self._fail(f"At most {limits.MAX_NAMING_LINES} lines can give names.", _at(tree))
        value = self._as_outcome(self._value(tree, is_exact), tree)
        self._lines, self._depth = self._lines - 1, self._depth + 1
        return value

    def _rule(self, tree: Any, is_exact: bool) -> Value:
        token, heading, body, rest = tree.children
        text, parameters = self._new_name(token), tuple(map(self._new_name, heading.children))
        if text in _TAKEN and parameters:
            self._fail(f"{text}() is a function already. Give the rule another name.", token.start_pos)
        if text in self._given:
            self._fail(f"{quoted(text)} names a rule, so it cannot be swept.", token.start_pos)
        if len(set(parameters)) < len(parameters):
            self._fail("Each argument of a rule needs a name of its own.", _at(heading))
        context, outer = self._context, self._context.names
        for face in body.find_data("face_word"):
            # An argument may be one of these words, and is read before the body.
            face_word(context, face.children[0])
        context.names = {**outer, text: Value(0, rule=Rule(parameters, body, len(self._uses)))}
        result = self._following(rest, is_exact)
        context.names = outer
        return result._replace(term=None)

    def _argument(self, text: str, value: Value) -> Value:
        if isinstance(value.node, int) and value.words:
            return value._replace(is_argument=True)
        if not value.words and (number := constant(value.node)) is not None:
            return Value(Phrase(text.upper(), number), is_truth=value.is_truth)
        return self._rolled_once(text, value)._replace(is_argument=True)

    def _check_use(self, tree: Any, rule: Rule) -> None:
        text, *arguments = tree.children
        if len(arguments) != len(rule.parameters):
            written = f"{text}({', '.join(rule.parameters)})" if rule.parameters else text
            takes = counted(len(rule.parameters), "argument") if rule.parameters else "no arguments"
            self._fail(f"The rule {quoted(str(text))} takes {takes}: {written}.", _at(tree))
        if any(used.body is rule.body for used, _ in self._uses):
            cause = (
                f"The rule {quoted(str(text))} uses itself. To go on until something happens, write a loop"
            )
            self._fail(f"{cause}: until … do … end.", _at(tree))
        if self._parts_of_rules > limits.MAX_PARTS_OF_RULES:
            cause = f"Written out, the uses of rules would have over {limits.MAX_PARTS_OF_RULES:,} parts."
            self._fail(f"{cause} For many separate results, write repeat().", _at(tree))

    def _used(self, tree: Any, rule: Rule) -> Value:
        """Return one use of a rule. Each argument is rolled once, as by `let`."""
        self._check_use(tree, rule)
        context, first_roll = self._context, len(self._context.rolls)
        values = list(map(self._whole, tree.children[1:]))
        arguments = dict(zip(rule.parameters, map(self._argument, rule.parameters, values), strict=True))
        self._uses.append((rule, context.names))
        # It sees the names around it as they are now, but not those within any rule that uses it.
        context.names = {**self._uses[rule.uses][1], **arguments}
        body = self._whole(rule.body)
        _, context.names = self._uses.pop()
        if body.dice and not body.is_one and len(context.rolls) > first_roll:
            # Its dice may still be asked about, so the rolls behind them keep their names.
            return body
        result = self._with_its_rolls(body, first_roll)
        if is_word(result.node):
            return result
        nodes = tuple(value.node for value in values)
        return result._replace(
            node=RuleUse(str(tree.children[0]), result.node, rule.parameters, nodes, body.node)
        )

    def _given_that(self, tree: Any, is_exact: bool) -> Value:
        first, *others = tree.children
        if tree is not self.last_line:
            self._fail(GIVEN_COMES_LAST, _at(others[0]))
        value, truths = self._as_outcome(self._value(first, is_exact), first), tuple(map(self._truth, others))
        condition = Chain(truths, ("and",) * len(truths[1:])) if truths[1:] else truths[0]
        if is_rolled(condition) and not dependencies_of(condition):
            cause = "The dice after “given” are a new roll, which tells nothing of the first."
            self._fail(f"{cause} Name the roll, as in let a = 2d6; a == 12 given a >= 10.", _at(others[0]))
        return Value(Choice(condition, value.node, SET_ASIDE), words=value.words, is_truth=value.is_truth)

    def _give_name(self, token: Any, named: Any) -> None:
        text, value = self._new_name(token), self._whole(named)
        names = self._context.names
        if not value.words and (number := constant(value.node)) is not None:
            names[text] = names[text] if text in self._given else Value(number, is_truth=value.is_truth)
        elif text in self._given:
            self._fail(f"{quoted(text)} names a roll, so it cannot be swept.", token.start_pos)
        else:
            names[text] = self._rolled_once(text, value)

    def _let(self, tree: Any, is_exact: bool) -> Value:
        token, named, body = tree.children
        context, outer, first_roll = self._context, dict(self._context.names), len(self._context.rolls)
        self._give_name(token, named)
        result = self._following(body, is_exact)
        context.names = outer
        return self._with_its_rolls(result, first_roll)._replace(term=None)

    def _held(self, text: str, value: Value) -> Value:
        """Give the name to one number or word, as `set` does, and return what it then stands for."""
        name = self._context.name_roll(text, DicePool((value.node,)), SUM)
        has_marks = value.has_marks and value.is_one
        held = Value(Ask(name), words=value.words, has_marks=has_marks, is_truth=value.is_truth)
        self._context.names[text] = held
        return held

    def _start_of(self, token: Any, lines: Sequence[Any]) -> Value:
        """Return the value, before the loop, of a name that it sets."""
        text, at = str(token), token.start_pos
        if text == "turns":
            self._fail("“turns” counts the turns by itself, so it cannot be set.", at)
        if any(line.data == "let_line" and line.children[0] == text for line in lines):
            self._fail(f"{quoted(text)} is set, so its “let” belongs before the loop, and only there.", at)
        if text in self._context.names:
            if self._context.names[text].rule:
                self._fail(f"{quoted(text)} is a rule, so it cannot be set.", at)
            return self._context.names[text]
        if (number := self._names.look_up(text, at)) is None:
            self._fail(f"Give {quoted(text)} a first value before the loop, as in let {text} = 0.", at)
        return Value(Phrase(text.upper(), number))

    def _turn(self, lines: Sequence[Any], held: dict[str, Value]) -> tuple[list[Line], dict[str, Value]]:
        """Return the lines of a turn, and the `held` names with all that those can set them to."""
        context, outer, first_roll = self._context, dict(self._context.names), len(self._context.rolls)
        widened, are_set = dict(held), []
        for line in lines:
            token, named = line.children
            if line.data == "let_line":
                self._give_name(token, named)
                continue
            new, old = self._held(str(token), self._as_outcome(self._whole(named), named)), widened[token]
            are_set.append(context.rolls[-1][0])
            old = widened[token] = old._replace(
                words=old.words | new.words,
                has_marks=old.has_marks or new.has_marks,
                is_truth=old.is_truth and new.is_truth,
            )
            # A later line may ask for any word that the name can hold, and not only for this line's.
            context.names[str(token)] = new._replace(words=new.words and old.words)
        built = [Line(*roll, is_set=roll[0] in are_set) for roll in context.rolls[first_roll:]]
        context.names, context.rolls[first_roll:] = outer, []
        return built, widened

    def _loop(self, tree: Any, is_exact: bool) -> Value:
        condition, block, rest = tree.children
        context, outer, first_roll = self._context, dict(self._context.names), len(self._context.rolls)
        if self._is_in_loop:
            self._fail(NO_NESTED_LOOPS, _at(tree))
        if "turns" in outer and outer["turns"].node not in self._counts_of_turns:
            self._fail(
                "A loop counts “turns” by itself. Leave your own out, or give it another name.", _at(tree)
            )
        if len(lines := block.children) > limits.MAX_NAMING_LINES:
            self._fail(f"A loop can have at most {limits.MAX_NAMING_LINES} lines.", _at(tree))
        tokens = {str(line.children[0]): line.children[0] for line in lines if line.data == "set_line"}
        starts = {
            text: self._as_outcome(self._start_of(token, lines), tree) for text, token in tokens.items()
        }
        held = {text: self._held(text, start) for text, start in starts.items()}
        self._counts_of_turns.append(self._held("turns", Value(0)).node)
        *names, turns = (name for name, _, _ in context.rolls[first_roll:])
        self._is_in_loop = context.is_trial = True
        while (widened := self._turn(lines, held)[1]) != held:
            context.names.update(held := widened)
        context.is_trial = False
        last_roll = len(context.rolls)
        test = self._with_its_rolls(Value(self._truth(condition)), last_roll).node
        turn, self._is_in_loop = self._turn(lines, held)[0], False
        result = self._with_its_rolls(self._following(rest, is_exact), last_roll)
        loop = Loop(tuple(names), turns, test, tuple(turn), result.node, tuple(context.words))
        context.names = outer
        return self._with_its_rolls(result._replace(node=loop), first_roll)

    def _brackets(self, tree: Any, is_exact: bool) -> Value:
        if tree.children[1:]:
            return self._group(tree, tree, [])
        return self._value(tree.children[0], is_exact)._replace(term=None)

    def _modifiers(self, trees: Sequence[Any]) -> list[Modifier]:
        modifiers = []
        for tree in trees:
            token, *rest = tree.children
            number = None if not rest else int(rest[0]) if isinstance(rest[0], str) else self._fixed(rest[0])
            modifiers.append(read_modifier(self._context, token, number, span_of(tree)))
        return effective(self._context, modifiers)

    def _is_fixed(self, tree: Any) -> bool:
        """Return whether no number in the term has a name, so that a sweep cannot change how it is read."""
        values = (self._built.get(id(name)) for name in tree.find_data("name"))
        return all(constant(value.node) is None for value in values if value)

    def _faces(self, tree: Any) -> Faces:
        (sides, *_), context = tree.children, self._context
        if tree.data == "faces":
            return listed(context, tree)
        if isinstance(sides, str):
            return named(context, sides)
        node, title = self._numeric(sides, False), f"d{context.source.typed_in(span_of(sides)).upper()}"
        if is_rolled(node):
            self._fail("Name the roll that gives the sides, as in let size = d6; d(size).", _at(sides))
        if (number := constant(node)) is None:
            ends = (1, limits.MAX_SIDES_IN_TERM)
            return Faces(DieKind(title, Distribution.of_faces(ends)), (), sides=node)
        return numbered(context, number, _at(sides), title if self._given else "")

    def _number_of_dice(self, tree: Any) -> Node:
        number = self._numeric(tree, False)
        if isinstance(number, int) and not 0 <= number <= limits.MAX_DICE_IN_TERM:
            most = limits.MAX_DICE_IN_TERM
            self._fail(f"At most {most:,} dice can be rolled together, and no fewer than 0.", _at(tree))
        return number

    def _check_is_not_number_of_dice(self, tree: Any, modifiers: Sequence[Any]) -> None:
        """Ask about `repeat(9, hit)d6`, in which the d may drop results or start dice."""
        if modifiers and modifiers[0].children[0] == "d" and modifiers[0].children[1:]:
            source, at = self._context.source, _at(modifiers[0])
            self._context.ask(
                f"Does {quoted(source.typed_in(span_of(modifiers[0])))} roll that many dice, or drop some?",
                at,
                offered("Roll that many dice", source.wrapped((_at(tree), at))),
                offered("Drop the lowest", source.replaced((at, at + 1), "dl")),
            )

    def _repeated(self, tree: Any, _: bool) -> Value:
        *arguments, modifiers = tree.children
        context, is_deal = self._context, tree.data == "dealt"
        if len(arguments) != 2:
            example = "deal(5, d52)" if is_deal else "repeat(6, 4d6kh3)"
            self._fail(f"Give how many, and then of what, as in {example}.", _at(tree))
        number, first_roll = self._number_of_dice(arguments[0]), len(context.rolls)
        value = self._whole(arguments[1])
        if not is_deal:
            value = self._with_its_rolls(self._as_outcome(value, arguments[1]), first_roll)
            if isinstance(value.node, int) and not value.words and not isinstance(number, int):
                self._fail("How many comes first, as in repeat(6, 4d6kh3).", _at(arguments[0]))
        self._check_is_not_number_of_dice(tree, modifiers.children)
        read = self._modifiers(modifiers.children)
        return (dealt if is_deal else repeated)(
            context, number, value, read, span_of(tree), span_of(arguments[1])
        )

    _dealt = _repeated

    def _dice(self, tree: Any, _: bool) -> Value:
        how_many, sides, modifiers = tree.children
        number = 1 if how_many is None else self._number_of_dice(how_many)
        check_is_not_digits(self._context, tree)
        kind, printed, words, size = self._faces(sides)
        if self._uses and (modifiers.children or sides.data == "faces"):
            self._parts_of_rules += len(printed) // _FACES_A_PART
        read = self._modifiers(modifiers.children)
        is_fixed = (how_many is None or how_many.data == "number") and size is None and self._is_fixed(tree)
        pool, has_marks = DicePool((Dice(number, kind, size),)), kind.title == CURRENT_DIE
        term = Term(pool, printed, span_of(tree), words, has_marks, is_fixed)
        return modified(self._context, term, read)._replace(is_fixed=is_fixed)

    def _group(self, tree: Any, braces: Any, modifiers: Sequence[Any]) -> Value:
        values, spans = (
            list(map(self._whole, braces.children)),
            [*map(span_of, braces.children), span_of(braces)],
        )
        value = group(self._context, values, spans, self._modifiers(modifiers), span_of(tree))
        return value._replace(is_fixed=all(one.is_fixed for one in values) and self._is_fixed(tree))

    def _pool(self, tree: Any, _: bool) -> Value:
        braces, modifiers = tree.children
        return self._group(tree, braces, modifiers.children)

    def _modified_brackets(self, tree: Any, _: bool) -> Value:
        brackets, first, others = tree.children
        return self._group(tree, brackets, [first, *others.children])

    def _pooled(self, tree: Any, _: bool) -> Value:
        *members, modifiers = tree.children
        values = list(map(self._whole, members))
        value = pooled(self._context, values, self._modifiers(modifiers.children), span_of(tree))
        return value._replace(is_fixed=all(one.is_fixed for one in values) and self._is_fixed(tree))

    def _between(self, tree: Any, _: bool) -> Value:
        self._fail("A range of faces belongs in count(), as in count(5d10, 8..10).", _at(tree))

    _compared = _between

    def _range(self, tree: Any) -> tuple[Node, Node]:
        if tree.data not in ("between", "compared"):
            face = self._as_outcome(self._whole(tree), tree).node
            return face, face
        *first, last = (
            part if isinstance(part, str) else self._as_number(self._whole(part), part)
            for part in tree.children
        )
        assert not isinstance(last, str)
        if not isinstance(first[0], str):
            return first[0], last
        sign = first[0]
        if sign == "!=":
            self._fail("Count the faces that are wanted, as in count(5d6, 1..5).", _at(tree))
        if sign in ("<", ">"):
            step = 1 if sign == ">" else -1
            last = last + step if isinstance(last, int) else Chain((last, 1), ("+" if sign == ">" else "-",))
        return LOWEST if sign[0] == "<" else last, HIGHEST if sign[0] == ">" else last

    def _question(self, function: str, arguments: Sequence[Any], at: int) -> Value:
        question, (first, *others) = FUNCTIONS[function], arguments
        if not question.fewest <= len(others) <= question.most:
            self._fail(f"{function}() is written as in {question.example}.", at)
        value = self._whole(first)
        if question.takes_faces:
            # Faces may be listed as they are spoken, as in count(4d6, 5 or 6).
            lists = (other.children if other.data in ("either", "both") else [other] for other in others)
            numbers = [end for faces in lists for face in faces for end in self._range(face)]
        else:
            numbers = [self._numeric(other, False) for other in others]
        return asked(self._context, function, value, numbers, _at(first))

    def _extreme(self, tree: Any, function: str, is_exact: bool) -> Value:
        name, *arguments = tree.children
        values = [self._value(argument, is_exact) for argument in arguments]
        nodes = tuple(map(self._as_number, values, arguments))
        if nodes[1:]:
            if values[0].is_argument and all(node is nodes[0] for node in nodes):
                self._fail(ARGUMENT_IS_ROLLED_ONCE, _at(tree))
            return Value(Chain(nodes, (function,) * len(nodes[1:])))
        if values[0].dice and not values[0].is_one:
            way, source = "highest" if function == "max" else "lowest", self._context.source
            dice = source.typed_in(span_of(arguments[0]))
            self._context.ask(
                f"Is {name}() of one term its {way} die, or its total?",
                _at(tree),
                offered(f"Take the {way} die", source.replaced(span_of(tree), f"({{{dice}}}k{way[0]}1)")),
                offered("Take the total", source.replaced(span_of(tree), f"({dice})")),
            )
        return Value(nodes[0])

    def _call(self, tree: Any, is_exact: bool) -> Value:
        function, arguments = str(tree.children[0]), tree.children[1:]
        if (known := self._context.names.get(function)) and known.rule:
            return self._used(tree, known.rule)
        if function in _TAKEN and not arguments:
            self._fail(f"Expected something between the brackets of {function}().", _at(tree))
        if function in FUNCTIONS:
            return self._question(function, arguments, _at(tree))
        if function in ("min", "max"):
            return self._extreme(tree, function, is_exact)
        if function != "abs" and function not in ROUNDINGS:
            fail_with_advice(self._context.source, _at(tree))
            self._fail(f"There is no function {quoted(function)}. There are {_FUNCTIONS}.", _at(tree))
        if arguments[1:]:
            self._fail(f"{function}() takes one number.", _at(arguments[1]))
        return Value(Apply(function, self._numeric(arguments[0], is_exact or function in ROUNDINGS)))
