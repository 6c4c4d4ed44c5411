"""The expressions of the Odds tab and what is asked about them, as plain values that are stored."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Annotated, Any, Literal

from msgspec import Meta, toml

from dicelab.core import limits
from dicelab.core.resources import resource
from dicelab.odds.notation.source import name_of_text

MOST_RULES, MOST_COMPARED, MOST_NUMBERS = 60, 4, 100
LARGEST_NUMBER, LONGEST_NAME = 1_000_000, 40

Whole = Annotated[int, Meta(ge=-LARGEST_NUMBER, le=LARGEST_NUMBER)]
Dialect = Literal["roll20", "foundry", "avrae", "anydice"]
Side = Literal["attacker", "defender"]
SIDES: tuple[Side, Side] = ("attacker", "defender")


@dataclass(frozen=True)
class Rule:
    """A named expression. An example stops being one when it is edited.

    Of an AnyDice program, `outputs` has the title of the one in front, and then those that are ticked.
    """

    text: str = ""
    name: str = ""
    dialect: Dialect | None = None
    is_compared: bool = True
    is_example: bool = False
    outputs: tuple[str, ...] = ()
    # The sides that the user has given it in Game balance.
    sides: tuple[Side, ...] = ()

    @property
    def title(self) -> str:
        return self.name.strip() or name_of_text(self.text, LONGEST_NAME) or "Empty"

    @property
    def is_users(self) -> bool:
        """Return whether the user would lose anything with the rule."""
        return bool(self.text.strip() or self.name) and not self.is_example


@dataclass(frozen=True)
class NamedNumber:
    """What a name such as `ac` stands for in every expression, and the range over which it is swept."""

    name: str
    value: Whole = 5
    low: Whole = 1
    high: Whole = 10

    @property
    def sweep(self) -> range:
        return range(min(self.low, self.high), max(self.low, self.high) + 1)


@dataclass(frozen=True)
class Example:
    group: str
    title: str
    rules: tuple[Rule, ...]
    numbers: tuple[NamedNumber, ...] = ()
    is_swept: bool = False
    target: int | None = None


@cache
def examples() -> tuple[Example, ...]:
    found = toml.decode(resource("odds-examples.toml").read_bytes(), type=dict[str, list[Example]])
    return tuple(
        replace(one, rules=tuple(replace(rule, is_example=True) for rule in one.rules))
        for one in found["example"]
    )


def with_numbers(first: Iterable[NamedNumber], rest: Iterable[NamedNumber]) -> tuple[NamedNumber, ...]:
    """Return one number for each name, preferring those among the `first`."""
    numbers: dict[str, NamedNumber] = {}
    for number in (*first, *rest):
        numbers.setdefault(number.name, number)
    return tuple(numbers.values())[:MOST_NUMBERS]


@dataclass(frozen=True)
class OddsSettings:
    """All that the tab keeps.

    `rules` is None until the first examples are touched. `chosen` is the one in front. Without a `target`,
    the chart chooses one.
    """

    rules: tuple[Rule, ...] | None = None
    chosen: Annotated[int, Meta(ge=0)] = 0
    numbers: Annotated[tuple[NamedNumber, ...], Meta(max_length=MOST_NUMBERS)] = ()
    swept: str = ""
    swept_across: str = ""
    view: Literal["Exactly", "At least", "At most"] = "Exactly"
    target: Annotated[int, Meta(ge=-limits.MAX_RESULT, le=limits.MAX_RESULT)] | None = None
    shows_target: bool = True
    is_simulated: bool = False
    # Only older files fill these two, which are then read as rules.
    attacker: str = ""
    defender: str = ""
    modifiers: Annotated[int, Meta(ge=1, le=limits.MAX_MODIFIER)] = 4

    def __post_init__(self) -> None:
        texts = self.attacker, self.defender
        # Those files have 2d6 on both sides unless the user typed something.
        if any(texts) and texts != ("2d6", "2d6"):
            typed = (
                Rule(text, side.capitalize(), is_compared=False, sides=(side,))
                for side, text in zip(SIDES, texts, strict=True)
            )
            vars(self).update(rules=(*self.listed, *typed))
        vars(self).update(attacker="", defender="")

    @property
    def listed(self) -> tuple[Rule, ...]:
        """Return the rules, or the first examples in their place."""
        return examples()[0].rules if self.rules is None else self.rules

    @property
    def compared(self) -> list[int]:
        return [index for index, rule in enumerate(self.listed) if rule.is_compared][:MOST_COMPARED]

    @property
    def front(self) -> int | None:
        """Return the index of the rule in front, which is always one of those that are compared."""
        return self.chosen if self.chosen in self.compared else next(iter(self.compared), None)

    def contest(self, unfit: Collection[int] = ()) -> list[int]:
        """Return the indexes of the attacker and the defender: as chosen, or the first compared that fit."""
        written = [index for index in self.compared if self.listed[index].text.strip()]
        usual = ([index for index in written if index not in unfit] or written)[:2] or [0]
        return [
            next((index for index, rule in enumerate(self.listed) if side in rule.sides), otherwise)
            for side, otherwise in zip(SIDES, (usual[0], usual[-1]), strict=True)
            if self.listed
        ]

    def with_contest(self, indexes: Sequence[int]) -> "OddsSettings":
        chosen = dict(zip(SIDES, indexes, strict=True))
        rules = (
            replace(rule, sides=tuple(side for side in SIDES if chosen[side] == index))
            for index, rule in enumerate(self.listed)
        )
        return replace(self, rules=tuple(rules))

    def number(self, name: str, guesses: Iterable[NamedNumber] = ()) -> NamedNumber:
        known = (*self.numbers, *(number for one in examples() for number in one.numbers), *guesses)
        return next((number for number in known if number.name == name), NamedNumber(name))

    def numbers_with(
        self, names: Iterable[str], guesses: Sequence[NamedNumber] = (), **fields: Any
    ) -> tuple[NamedNumber, ...]:
        """Return the numbers, with these names among them and given these fields."""
        return with_numbers((replace(self.number(name, guesses), **fields) for name in names), self.numbers)

    def _with_rules(self, rules: Sequence[Rule], chosen: int) -> "OddsSettings":
        # The chosen one is sure of its place among those that are compared.
        others = [index for index, rule in enumerate(rules) if rule.is_compared and index != chosen]
        is_among = chosen < len(rules) and rules[chosen].is_compared
        spare = others[: max(len(others) + is_among - MOST_COMPARED, 0)]
        after = (
            replace(rule, is_compared=False) if index in spare else rule for index, rule in enumerate(rules)
        )
        return replace(self, rules=tuple(after), chosen=chosen)

    def edited(self, index: int, **fields: Any) -> "OddsSettings":
        rules = list(self.listed)
        rules[index] = replace(rules[index], **fields)
        return self._with_rules(rules, index if rules[index].is_compared else self.chosen)

    def rewritten(self, index: int, **fields: Any) -> "OddsSettings":
        """Return the settings with another expression. An example loses its name and its companions."""
        if not self.listed[index].is_example:
            return self.edited(index, **fields)
        # Those above it are only folded away, so that the box that is being typed in stays the same one.
        above = [replace(one, is_compared=False) if one.is_example else one for one in self.listed[:index]]
        below = [one for one in self.listed[index + 1 :] if not one.is_example]
        own = replace(self.listed[index], name="", is_example=False, **fields)
        return self._with_rules([*above, own, *below], index)

    def with_new_rule(self) -> "OddsSettings":
        dialect = None if self.front is None else self.listed[self.front].dialect
        # An AnyDice program is recognised anyway, and anything else would be refused.
        dialect = None if dialect == "anydice" else dialect
        return self._with_rules([*self.listed, Rule(dialect=dialect)], len(self.listed))

    def without_rule(self, index: int) -> "OddsSettings":
        front = self.front or 0
        return self._with_rules(self.listed[:index] + self.listed[index + 1 :], front - (index < front))

    def with_example(self, example: Example) -> "OddsSettings":
        """Return the settings with it in place of other examples, and the user's rules folded away below."""
        own = [replace(rule, is_compared=False, sides=()) for rule in self.listed if rule.is_users]
        numbers = self.numbers_with(number.name for number in example.numbers)
        return replace(self, numbers=numbers, target=example.target)._with_rules([*example.rules, *own], 0)

    def keeping(self, earlier: "OddsSettings") -> "OddsSettings":
        """Return these settings, as of a lesson, followed by the expressions that the user had written."""
        if self.rules is None:
            return replace(self, rules=earlier.rules, chosen=earlier.chosen, numbers=earlier.numbers)
        given = {(rule.text, rule.name, rule.dialect) for rule in self.rules}
        own = tuple(
            replace(rule, is_compared=False, sides=())
            for rule in earlier.rules or ()
            if rule.is_users and (rule.text, rule.name, rule.dialect) not in given
        )
        return replace(self, rules=self.rules + own, numbers=with_numbers(self.numbers, earlier.numbers))
