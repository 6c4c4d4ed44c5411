"""Says in words what a tree does."""

import math
from collections.abc import Sequence

from dicelab.core import limits
from dicelab.core.text import listed, whole_text
from dicelab.odds.dice import CURRENT_DIE, Condition, DieKind, Explosion, Reroll, Step
from dicelab.odds.operators import COMPARISONS
from dicelab.odds.questions import SUM, Nth, Question, Score
from dicelab.odds.tree import (
    FIRST_WORD,
    SET_ASIDE,
    Apply,
    Ask,
    Chain,
    Choice,
    Deal,
    Dice,
    DicePool,
    Let,
    Line,
    Loop,
    Member,
    Name,
    Node,
    Phrase,
    Repeat,
    RuleUse,
    Selection,
    is_one_die,
    is_rolled,
    loop_after,
    walk,
)

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_IS = {
    "<": "less than",
    "<=": "at most",
    ">": "more than",
    ">=": "at least",
    "==": "exactly",
    "!=": "other than",
}
_JOINED = {
    "+": "plus {}",
    "-": "minus {}",
    "*": "times {}",
    "/": "divided by {}",
    "//": "divided by {} (rounding down)",
}
_DONE = {
    "+": "add {}",
    "-": "subtract {}",
    "*": "multiply by {}",
    "/": "divide by {}",
    "//": "divide by {} (rounding down)",
}
_ROUNDED = {"floor": "down", "ceil": "up", "round": "to the nearest whole number", "trunc": "towards 0"}
_ALL = 10**6
_INDENT = "    "


def _spelt(number: int) -> str:
    return _NUMBERS[number] if 0 <= number < len(_NUMBERS) else f"{number:,}"


def _sentence(steps: Sequence[str]) -> str:
    text = f"{', '.join(steps[:-1])}, and {steps[-1]}" if steps[1:] else steps[0]
    return f"{text[0].upper()}{text[1:]}."


def _picked(selection: Selection) -> str:
    end = "the highest" if selection.highest else "the lowest"
    return end if selection.number == 1 else f"{end} {_spelt(selection.number) if selection.number else 0}"


def _called(rule: str, arguments: Sequence[str]) -> str:
    return rule.upper() + (f"({', '.join(arguments)})" if arguments else "")


def _is_test(node: Node) -> bool:
    if isinstance(node, Chain):
        return node.signs[0] in (*COMPARISONS, "and", "or")
    return isinstance(node, Apply) and node.function == "not"


class Wording:
    """The words for the parts of one tree. Names are in capitals, and `words` in quotation marks."""

    def __init__(self, words: Sequence[str]) -> None:
        self._words = words
        self._meant: dict[Name, Question] = {}

    def word(self, number: int) -> str:
        return self._words[number - FIRST_WORD]

    def _number(self, number: float) -> str:
        return f"“{self.word(int(number))}”" if number >= FIRST_WORD else whole_text(int(number))

    def ranges(self, ends: Sequence[Node]) -> str:
        """Return the words for ranges of faces, whose lower and upper ends come in turn."""
        said = []
        for low, high in zip(ends[::2], ends[1::2], strict=True):
            if low == high:
                said.append(self.inner(low))
            elif low == -limits.MAX_RESULT:
                said.append("anything" if high == limits.MAX_RESULT else f"{self.inner(high)} or less")
            else:
                said.append(
                    f"{self.inner(low)} "
                    + ("or more" if high == limits.MAX_RESULT else f"to {self.inner(high)}")
                )
        return listed(said, "or", _ALL) or "nothing"

    def faces_that_are(self, sign: str, number: int) -> str:
        return self.condition(Condition.compared(sign, number))

    def condition(self, condition: Condition) -> str:
        ends = [end for pair in condition.ranges for end in pair]
        return self.ranges(
            [int(math.copysign(limits.MAX_RESULT, end) if math.isinf(end) else end) for end in ends]
        )

    def _step(self, step: Step) -> str:
        if isinstance(step, Reroll):
            return f"reroll {self.condition(step.condition)} " + (
                "as often as it comes" if step.repeats else "once"
            )
        side, number = ("under", step.low) if step.low > -math.inf else ("over", step.high)
        return f"count anything {side} {self._number(number)} as {self._number(number)}"

    def _explosion(self, explosion: Explosion) -> str:
        faces = self.condition(explosion.condition)
        text = (
            f"roll again and add to the same die on {faces}"
            if explosion.compounds
            else f"roll another die for every {faces}"
        )
        remarks = {
            "each new roll counts 1 less": explosion.penetrates,
            "the new dice do not explode": explosion.is_once,
            "the earlier steps leave the new dice alone": not explosion.alike,
        }
        return text + "".join(f" ({remark})" for remark, holds in remarks.items() if holds)

    def _handling(self, kind: DieKind) -> list[str]:
        avoiding = [Reroll(kind.avoided, kind.faces, repeats=True)] if kind.avoided else []
        exploding = [self._explosion(kind.explosion)] if kind.explosion else []
        return [*map(self._step, (*avoiding, *kind.before)), *exploding, *map(self._step, kind.after)]

    def _group(self, dice: Dice) -> str:
        number, title = dice.number, dice.kind.title
        if number == 1:
            return "your die" if title == CURRENT_DIE else f"a {title}"
        title = "of your die" if title == CURRENT_DIE else title
        if isinstance(number, int | Phrase):
            return f"{_spelt(number) if isinstance(number, int) else self.inner(number)} {title}"
        if isinstance(number, Ask) and isinstance(score := number.question, Score) and score.is_count:
            return f"one {title} for each of {self._pool(number.pool)} that shows {score.counted_faces(self)}"
        is_die = isinstance(number, Ask) and isinstance(number.pool, DicePool) and is_one_die(number.pool)
        return f"as many {title} as {self.inner(number)}{' shows' if is_die else ''}"

    def _argument(self, node: Node) -> str:
        """Return the words for an argument of a rule, which is given the dice and not just their total."""
        return self._pool(node.pool) if isinstance(node, Ask) and node.question == SUM else self.noun(node)

    def _drawn(self, member: Repeat | Deal, dealt: str = "dealt ") -> str:
        number = _spelt(member.number) if isinstance(member.number, int) else self.inner(member.number)
        if isinstance(member.number, Ask):
            number = f"({number})"
        if isinstance(member, Repeat):
            results = "result" if member.number == 1 else "separate results"
            result = self.noun(member.result)
            return f"{number} {results} of {result if isinstance(member.result, Phrase) else f'({result})'}"
        die = "your die" if member.kind.title == CURRENT_DIE else f"a {member.kind.title}"
        return f"{number} {'face' if member.number == 1 else 'faces'} {dealt}from {die} (none twice)"

    def _member(self, member: Member) -> str:
        if isinstance(member, Repeat | Deal):
            return self._drawn(member)
        if isinstance(member, Name):
            return member.text.upper()
        if not isinstance(member, Dice):
            # Without brackets, “the total of” would seem to cover the members after it.
            is_total = isinstance(member, Ask) and not (self._is_just_the_die(member) or self._shows(member))
            return f"({self.noun(member)})" if is_total else self.inner(member)
        handling, group = self._handling(member.kind), self._group(member)
        return (group if isinstance(member.number, int | Phrase) else f"({group})") + (
            f" ({'; '.join(handling)})" if handling else ""
        )

    def _pool(self, pool: DicePool | Name) -> str:
        if isinstance(pool, Name):
            return self._member(pool)
        text = listed(list(map(self._member, pool.members)), most=_ALL)
        for selection in pool.selections:
            text = f"{'' if selection.keeps else 'all but '}{_picked(selection)} of {text}"
        return text

    def _is_just_the_die(self, ask: Ask) -> bool:
        if isinstance(ask.pool, Name):
            return ask.question == self._meant.get(ask.pool, SUM)
        return ask.question in (SUM, Nth(1)) and is_one_die(ask.pool)

    def _shows(self, node: Node) -> str | None:
        """Return the faces that the part looks for, if it asks whether a single die shows one of them."""
        match node:
            case Ask(DicePool() as pool, Score() as score) if score.is_count and is_one_die(pool):
                return score.counted_faces(self)
        return None

    def _answer(self, ask: Ask) -> str:
        dice, question = self._pool(ask.pool), ask.question
        return dice if self._is_just_the_die(ask) else question.noun(dice, self)

    def inner(self, node: Node) -> str:
        """Return the part's noun, in brackets if it could otherwise run into its neighbours."""
        is_compound = isinstance(node, Chain | Choice | Let | Apply) or self._shows(node)
        return f"({self.noun(node)})" if is_compound else self.noun(node)

    def _arithmetic(self, chain: Chain) -> str:
        first, *others = map(self.inner, chain.parts)
        if chain.signs[0] in ("min", "max"):
            end = ("low" if chain.signs[0] == "min" else "high") + ("est" if others[1:] else "er")
            return f"the {end} of {listed([first, *others], most=_ALL)}"
        return " ".join(
            [first, *(_JOINED[sign].format(part) for sign, part in zip(chain.signs, others, strict=True))]
        )

    def noun(self, node: Node) -> str:
        if _is_test(node) or self._shows(node):
            return f"1 if {self._clause(node)}, else 0"
        match node:
            case Ask():
                return self._answer(node)
            case Chain():
                return self._arithmetic(node)
            case Apply("-", part):
                return f"minus {self.inner(part)}"
            case Apply(function, part):
                return f"{self.inner(part)} " + (
                    f"rounded {_ROUNDED[function]}" if function in _ROUNDED else "without its sign"
                )
            case RuleUse(words=rule, arguments=arguments):
                return _called(rule, list(map(self._argument, arguments)))
            case Choice(condition, then, otherwise):
                return f"{self.inner(then)} if {self._clause(condition)}, else {self.inner(otherwise)}"
            case Let() if loop_after(node):
                return f"the result of a game ({' '.join(map(str.strip, self.sentences(node, False)))})"
            case Let(name, pool, question, body):
                self._meant[name] = question
                return f"{self.noun(body)}, where {self._member(name)} is {self.inner(Ask(pool, question))}"
            case Phrase(words):
                return words
        assert isinstance(node, int)
        return self._number(node)

    def _compared(self, sign: str, right: Node) -> str:
        if sign in ("==", "!=") and isinstance(right, int):
            return ("" if sign == "==" else "not ") + self.noun(right)
        if sign == "==" and is_rolled(right):
            return f"the same as {self.inner(right) if _is_test(right) else self.noun(right)}"
        return f"{_IS[sign]} {self.inner(right) if _is_test(right) else self.noun(right)}"

    def _clause(self, node: Node) -> str:
        """Return the statement that a part which is 1 or 0 makes."""
        match node:
            case Chain((left, right), (sign,)) if sign in COMPARISONS:
                subject = (
                    self.inner(left) if _is_test(left) or isinstance(left, Choice | Let) else self.noun(left)
                )
                return f"{subject} is {self._compared(sign, right)}"
            case Chain(parts, (sign, *_)) if sign in ("and", "or"):
                is_joined = (isinstance(part, Chain) and part.signs[0] in ("and", "or") for part in parts)
                clauses = map(self._clause, parts)
                return f" {sign} ".join(
                    f"({text})" if joined else text for text, joined in zip(clauses, is_joined, strict=True)
                )
            case Apply("not", part):
                return f"it is not so that ({self._clause(part)})"
            case Ask(pool, Score() as score) if score.is_count and not self._is_just_the_die(node):
                return f"{self._pool(pool)} shows {score.counted_faces(self)}"
        return f"{self.inner(node)} holds"

    def _rolling(self, pool: DicePool) -> list[str]:
        match pool.members:
            case (Dice() as dice,):
                steps = [f"roll {self._group(dice)}", *self._handling(dice.kind)]
            case (Deal() as deal,):
                steps = [f"deal {self._drawn(deal, dealt='')}"]
            case (only,) if isinstance(only, Node):
                steps = self._steps(only)
            case members:
                steps = [f"{'roll' if is_rolled(pool) else 'take'} {self._pool(DicePool(members))}"]
        return steps + [
            f"{'keep' if selection.keeps else 'drop'} {_picked(selection)}" for selection in pool.selections
        ]

    def _steps(self, node: Node) -> list[str]:
        if _is_test(node):
            return [f"see whether {self._clause(node)}"]
        match node:
            case Ask(DicePool() as pool, question) if not self._shows(node):
                return self._rolling(pool) + (
                    [] if self._is_just_the_die(node) else question.instructions(self)
                )
            case Ask(DicePool() as pool):
                return [*self._rolling(pool), f"count 1 if it shows {self._shows(node)} (else 0)"]
            case Chain((first, *others), signs) if signs[0] in _DONE:
                start = (
                    [f"take {self.inner(first)}"]
                    if _is_test(first) or isinstance(first, Choice | Let)
                    else self._steps(first)
                )
                return start + [
                    _DONE[sign].format(self.inner(part)) for sign, part in zip(signs, others, strict=True)
                ]
            case Apply(function, part) if isinstance(part, Ask | Chain) and not _is_test(part):
                ending = {"-": "change the sign", "abs": "drop any minus sign"}.get(function)
                return [*self._steps(part), ending or f"round {_ROUNDED[function]}"]
        return [f"take {self.noun(node)}"]

    def kept_first(self, pool: DicePool, kind: DieKind, score: Score) -> str:
        """Return the noun for a pool whose dice are handled as `kind` says only once they are kept."""
        steps = "; ".join([*self._handling(kind), *score.instructions(self)])
        return f"{self._pool(pool)} (and only then {steps})"

    def _question(self, node: Node) -> str:
        match node:
            case Ask(DicePool() as pool) if faces := self._shows(node):
                return f"{_sentence(self._rolling(pool))} Does it show {faces}?"
            case Chain((left, right), (sign,)) if sign in COMPARISONS and not _is_test(left):
                if is_rolled(left):
                    return f"{_sentence(self._steps(left))} Is the result {self._compared(sign, right)}?"
                return f"Is {self.noun(left)} {self._compared(sign, right)}?"
        return f"Is it so that {self._clause(node)}?"

    def rules(self, node: Node) -> list[str]:
        """Return a sentence for each rule that is used, or for each use if its arguments change the words."""
        parts = list(walk(node))
        self._meant.update({let.name: let.question for let in parts if isinstance(let, Let)})
        meanings: dict[str, dict[str, RuleUse]] = {}
        for use in (part for part in parts if isinstance(part, RuleUse)):
            meanings.setdefault(use.words, {}).setdefault(self.noun(use.body), use)
        said = []
        for uses in meanings.values():
            for meaning, use in uses.items():
                parameters = [name.upper() for name in use.parameters]
                title = self.noun(use) if len(uses) > 1 else _called(use.words, parameters)
                rolled = [
                    name for name, given in zip(parameters, use.arguments, strict=True) if is_rolled(given)
                ]
                once = f", with one roll for {listed(rolled, most=_ALL)}" if rolled else ""
                afresh = ", rolled afresh at each use" if is_rolled(use.body) else ""
                said.append(f"{title} is {meaning}{afresh}{once}.")
        return said

    def _line(self, line: Line) -> str:
        name, pool, question, is_set = line
        self._meant[name], called = question, self._member(name)
        if is_set and line.only is not None:
            return f"Set {called} to {self.noun(line.only)}."
        is_plain = question in (SUM, Nth(1))
        steps = self._rolling(pool) if is_plain else self._steps(Ask(pool, question))
        return _sentence([*steps, f"call {'them' if is_plain and not is_one_die(pool) else 'that'} {called}"])

    def _before_loop(self, line: Line, loop: Loop) -> list[str]:
        """Return the words for a name's first value, unless that goes without saying."""
        start = line.only
        if line.name is loop.turns:
            return []
        if line.name not in loop.names or start is None:
            return [self._line(line)]
        if isinstance(start, Ask) and isinstance(start.pool, Name) and start.pool.text == line.name.text:
            return []
        called, value = self._member(line.name), self.noun(start)
        return [f"Start {called} at {'its given value' if value == called else value}."]

    def sentences(self, node: Node, is_yes_or_no: bool) -> list[str]:
        """Return a sentence or two for each line of a program. Those within a loop are indented."""
        said = []
        while isinstance(node, Let | Loop):
            if isinstance(node, Loop):
                said.append(f"Until {self._clause(node.condition)}, take turns:")
                said += [_INDENT + self._line(line) for line in node.lines]
            else:
                line, loop = Line(node.name, node.pool, node.question), loop_after(node)
                said += self._before_loop(line, loop) if loop else [self._line(line)]
            node = node.body
        if isinstance(node, Choice) and node.otherwise == SET_ASIDE:
            said.append(f"Count only the rolls where {self._clause(node.condition)}.")
            node = node.then
        if not isinstance(node, Choice):
            return [*said, self._question(node) if is_yes_or_no else _sentence(self._steps(node))]
        opening = "If"
        while isinstance(node, Choice):
            said.append(f"{opening} {self._clause(node.condition)}, take {self.noun(node.then)}.")
            node, opening = node.otherwise, "Otherwise, if"
        return [*said, f"Otherwise take {self.noun(node)}."]
