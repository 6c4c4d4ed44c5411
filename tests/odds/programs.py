"""Random programs, each with a plain function that plays it, and their odds by trying every throw."""

import math
import operator
from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from hypothesis import strategies as st

COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq}
ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}
ROUNDINGS = {"floor": math.floor, "ceil": math.ceil, "round": lambda x: math.floor(x + Fraction(1, 2))}
SELECTIONS = {"": slice(None), "kh1": slice(-1, None), "kl2": slice(2), "dl1": slice(1, None)}
FACES = {"d2": [1, 2], "d3": [1, 2, 3], "dF": [-1, 0, 1], "d{1,1,4}": [1, 1, 4], "d{2,3,5,6}": [2, 3, 5, 6]}
MOST_THROWS = 1500


class Part(NamedTuple):
    """`play(roll, names)` gives a number or a list of dice. `roll(faces)` picks one of them."""

    text: str
    play: object


class TooManyThrows(Exception):
    pass


def by_brute_force(program):
    """Plays it once for every way in which its dice can fall."""
    chances, waiting = Counter(), [()]
    for _ in range(MOST_THROWS):
        if not waiting:
            return dict(chances)
        given, taken, ways = waiting.pop(), [], []

        def roll(faces, given=given, taken=taken, ways=ways):
            if len(taken) >= len(given):
                waiting.extend((*taken, other) for other in range(1, len(faces)))
            taken.append(given[len(taken)] if len(taken) < len(given) else 0)
            ways.append(len(faces))
            return faces[taken[-1]]

        result = program.play(roll, {})
        chances[result] += Fraction(1, math.prod(ways))
    raise TooManyThrows


def longest_run(dice):
    return max(
        (n for face in dice for n in range(1, 9) if set(range(face, face + n)) <= set(dice)), default=0
    )


def one_of(draw, choices):
    return draw(st.sampled_from(list(choices)))


def pool(draw, names, depth):
    way = one_of(draw, ["plain", "mixed", "rolled", "rerolled"] + ["named"] * 4 * bool(names))
    title, other, selection = one_of(draw, FACES), one_of(draw, FACES), one_of(draw, SELECTIONS)
    faces, kept, dice = FACES[title], SELECTIONS[selection], draw(st.integers(2, 3))
    if way == "named":
        name = one_of(draw, names)
        return Part(name, lambda roll, known: known[name])
    if way == "mixed":
        text = f"pool({dice - 1}{title}, {other}){selection}"
        return Part(text, lambda roll, _: sorted(map(roll, [faces] * (dice - 1) + [FACES[other]]))[kept])
    if way == "rolled":
        count = number(draw, names, depth - 1)
        return Part(
            f"(min(2, {count.text})){title}{selection}",
            lambda roll, known: sorted(roll(faces) for _ in range(min(2, count.play(roll, known))))[kept],
        )
    if way == "rerolled":
        return Part(
            f"2{title}ro<2{selection}",
            lambda roll, _: sorted(face if (face := roll(faces)) >= 2 else roll(faces) for _ in range(2))[
                kept
            ],
        )
    return Part(f"{dice}{title}{selection}", lambda roll, _: sorted(map(roll, [faces] * dice))[kept])


def question(draw, names, depth):
    dice, low, place = pool(draw, names, depth), draw(st.integers(0, 3)), draw(st.integers(1, 3))
    asked = {
        "{}": sum,
        f"count({{}}, {low})": lambda shown: shown.count(low),
        f"count({{}}, {low}..{low + 2})": lambda shown: sum(low <= face <= low + 2 for face in shown),
        f"nth({{}}, {place})": lambda shown: shown[-place] if place <= len(shown) else 0,
        "matches({})": lambda shown: max(Counter(shown).values(), default=0),
        "run({})": longest_run,
    }
    form = one_of(draw, asked)
    return Part(form.format(dice.text), lambda roll, known: asked[form](dice.play(roll, known)))


def combined(form, function, *parts):
    text = form.format(*(part.text for part in parts))
    return Part(text, lambda roll, known: int(function(*[part.play(roll, known) for part in parts])))


def named(draw, names, depth):
    name, dice = "pqrs"[len(names)], pool(draw, names, depth - 1)
    body = number(draw, [*names, name], depth - 1)
    return Part(
        f"(let {name} = {dice.text}; {body.text})",
        lambda roll, known: body.play(roll, known | {name: dice.play(roll, known)}),
    )


def number(draw, names, depth):
    deeper = ["let", "let", "sign", "compare", "logic", "if", "round", "function"] * (depth > 0)
    way = one_of(draw, ["question", "question", "plain", *deeper])
    if way == "plain":
        value = draw(st.integers(-1, 4))
        return Part(str(value), lambda roll, known: value)
    if way == "question":
        return question(draw, names, depth)
    if way == "let":
        return named(draw, names, depth)
    first = number(draw, names, depth - 1)
    if way == "round":
        name = one_of(draw, ROUNDINGS)
        return combined(name + "(({}) / 2)", lambda value: ROUNDINGS[name](Fraction(value, 2)), first)
    if way == "function":
        forms = {
            "abs({})": abs,
            "(not ({}))": operator.not_,
            "-({})": operator.neg,
            "(({})/2)": lambda n: n // 2,
        }
        return combined(form := one_of(draw, forms), forms[form], first)
    second = number(draw, names, depth - 1)
    if way == "if":
        third = number(draw, names, depth - 1)
        return Part(
            f"(if ({first.text}) > 1 then {second.text} else {third.text})",
            lambda roll, known: (second if first.play(roll, known) > 1 else third).play(roll, known),
        )
    logic = {"and": lambda a, b: bool(a and b), "or": lambda a, b: bool(a or b)}
    signs = {"sign": ARITHMETIC, "compare": COMPARISONS, "logic": logic}[way]
    sign = one_of(draw, signs)
    # A side that is always yes is refused, unless it is written as a comparison.
    side = "({}) != 0" if way == "logic" else "({})"
    return combined(f"({side} {sign} {side})", signs[sign], first, second)


@st.composite
def programs(draw):
    return (named if draw(st.booleans()) else number)(draw, [], 3)
