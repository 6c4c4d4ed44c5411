"""Comparisons, logic, named rolls, pools and words."""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import example, given, reject, settings
from hypothesis import strategies as st

from dicelab import DiceError, Label, exact_odds, get_die, roll_expression, sweep_odds
from dicelab.odds import effort, pools
from dicelab.odds.bounds import extent_of
from dicelab.odds.dialects import DIALECTS
from dicelab.odds.notation.source import AmbiguityError
from dicelab.odds.operators import Bounds
from dicelab.odds.program import parse
from dicelab.odds.questions import FUNCTIONS, Question
from tests.odds.programs import TooManyThrows, by_brute_force, programs

PIECES = [
    *(
        "let a=",
        "let b = ",
        "if ",
        "then ",
        " else ",
        " and ",
        " or ",
        "not ",
        "d6",
        "2d4",
        "die",
        "d{hit,miss}",
    ),
    *("..", ">=", "==", "!=", "!!", "kh", "dl", "ro", "cs", "min", "[[", "]]", "[a]", "/r", ".5", '"hit"'),
    *("count(", "nth(", "matches(", "run(", "ceil(", *"ab;\nd310(){},+-*/<!rxfp# %"),
]


@given(programs())
@settings(max_examples=150)
def test_random_programs_against_brute_force(program):
    try:
        expected = by_brute_force(program)
    except TooManyThrows:
        reject()
    parsed = parse(program.text)
    while "the same roll" in str(parsed.problem):
        *same, separate = parsed.problem.notes
        assert all(isinstance(parse(one.expression).problem, AmbiguityError | None) for one in same)
        parsed = parse(separate.expression)
    assert parsed.odds().outcomes == expected
    # Brute force reaches only small pools, which would otherwise seldom go to Icepool.
    with patch.object(pools, "MOST_WAYS", -1):
        assert parsed.odds().outcomes == expected
    bounds = extent_of(parsed.node).bounds
    assert bounds.low <= min(expected) <= max(expected) <= bounds.high
    sample = roll_expression(parsed.text, 2000, seed=1)
    assert set(sample.values) <= set(expected)
    for value, count in zip(sample.values, sample.counts, strict=True):
        assert count / 2000 == pytest.approx(float(expected[value]), abs=0.06)
    assert sample.reading[-1] in ".?"


@pytest.mark.thorough
@given(
    st.lists(st.sampled_from(PIECES), max_size=9).map("".join)
    | st.text("0123456789dddkhlro!<>=+-*/(){},%fminax ²٣İ", max_size=12)
    | st.text(max_size=20),
    st.sampled_from([None, *DIALECTS]),
)
@example("-" * 599 + "1", None)
@example("not " * 149 + "d6", None)
@example("if d2 then 1 else " * 33 + "0", None)
@example("+".join(["d6"] * 200), None)
@settings(max_examples=1500)
def test_random_text_is_read_or_refused(text, dialect):
    # Without any time, only small work is done.
    with suppress(DiceError), patch.object(effort, "GRACE", 0):
        program = parse(text, get_die("d4"), dialect=dialect)
        assert program.reading
        assert all(note.text for note in program.notes)
        odds = program.odds()
        assert sum(odds.outcomes.values()) + odds.tail == 1
        assert odds.summary


def test_a_named_roll_may_name_rolls_of_its_own():
    assert exact_odds("let a = (let b = d4; b + b); a").outcomes == exact_odds("2 * d4").outcomes
    with pytest.raises(DiceError, match="“b” has no value"):
        exact_odds("let a = (let b = d4; b + b); a + b")


@pytest.mark.parametrize(
    ("text", "dialect", "missing"),
    [
        ("d20 + bonus + known >= ac", None, ("bonus", "ac")),
        ("(n)d(sides)!kh(keep) + known", None, ("n", "sides", "keep")),
        ("let a = a + known; let b = d6; a + b + c", None, ("a", "c")),
        ("(d{hit, miss} == hit) + known + extra", None, ("extra",)),
        ("(n)d6 + known + bonus", "foundry", ("n", "bonus")),
    ],
)
def test_all_names_are_known_after_one_reading(text, dialect, missing):
    program = parse(text, dialect=dialect, defaults={"known": 3, "unused": 4})
    assert (program.values, program.missing) == ((("known", 3),), missing)
    with pytest.raises(DiceError, match=f"“{missing[0]}” has no value"):
        program.odds()
    assert parse(text, dialect=dialect, defaults=dict.fromkeys(program.names, 3)).odds().outcomes


def test_programs_are_equal_if_they_differ_only_in_what_they_do_not_use():
    d4, d6 = get_die("d4"), get_die("d6")
    assert parse("d8 + a", d4, defaults={"a": 1, "b": 2}) == parse("d8 + a ", d6, defaults={"a": 1})
    assert parse("d8 + a", defaults={"a": 1}) != parse("d8 + a", defaults={"a": 2})
    assert parse("die", d4) != parse("die", d6)


def test_a_new_question_needs_only_its_class(monkeypatch):
    @dataclass(frozen=True)
    class Different(Question):
        example, start = "different(3d6)", 0

        def step(self, state, face, dice):
            return state + (dice > 0)

        def bounds(self, pool):
            return Bounds(0, pool.most)

        def simulate(self, dice):
            return np.array([len(set(dice.faces[dice.throw == throw])) for throw in range(dice.throws)])

        def instructions(self, wording):
            return ["count the different faces"]

        def noun(self, dice, wording):
            return f"the number of different faces in {dice}"

    monkeypatch.setitem(FUNCTIONS, "different", Different)
    odds = exact_odds("different(3d6)")
    assert odds.outcomes == {1: Fraction(6, 216), 2: Fraction(90, 216), 3: Fraction(120, 216)}
    assert odds.reading == "Roll three d6, and count the different faces."
    assert exact_odds("different(12d6)").mean == 6 * (1 - Fraction(5, 6) ** 12)
    assert roll_expression("different(3d6)", 2000, seed=1).mean == pytest.approx(91 / 36, abs=0.05)


def test_risk_against_the_published_table():
    # J. A. Osborne, Markov chains for the RISK board game revisited, Mathematics Magazine 76 (2003), table 2.
    odds = exact_odds("let a = 3d6\nlet b = 2d6\n(nth(a,1) > nth(b,1)) + (nth(a,2) > nth(b,2))")
    assert [7776 * odds.outcomes[wins] for wins in (0, 1, 2)] == [2275, 2611, 2890]


@pytest.mark.parametrize(
    ("text", "chance"),
    [
        ("d20+5 >= 15", "11/20"),
        ("2d6 >= 7", "7/12"),
        ("3d6 <= 10", "1/2"),
        ("d20+d4>=15", "17/40"),
        ("(2d6) >= 5", "5/6"),
        ("d6 > d6", "5/12"),
        ("d6 + 1 != 2", "5/6"),
        ("let t = 5; 2d6 >= t", "5/6"),
        ("matches(5d6) == 5", "1/1296"),
        ("run(5d6) == 5", "240/7776"),
        ("d{hit, hit, miss} == hit", "2/3"),
        ("(d6!) >= 7", "1/6"),
    ],
)
def test_questions_of_yes_or_no(text, chance):
    odds = exact_odds(text)
    assert (odds.is_yes_or_no, odds.chance) == (True, Fraction(chance))


def test_dice_after_the_sign_are_a_contest():
    ours, theirs = exact_odds("5d6").outcomes, exact_odds("3d4").outcomes
    expected = sum(p * q for a, p in ours.items() for b, q in theirs.items() if a > b)
    assert exact_odds("5d6 > 3d4").chance == expected
    assert exact_odds("5d6 > 3d4").verdict.startswith("98.8%")


def test_words_as_outcomes():
    text = 'let p = 2d6; if count(p, 6) == 2 then "Critical" else if nth(p, 1) >= 4 then "fine" else "bad"'
    odds, sample = exact_odds(text), roll_expression(text, 500, seed=1)
    assert odds.outcomes == {"Critical": Fraction(1, 36), "fine": Fraction(26, 36), "bad": Fraction(1, 4)}
    assert (odds.mean, odds.spread) == (None, None)
    assert {sample.label(value) for value in sample.values} == set(odds.outcomes)
    with pytest.raises(DiceError, match="no order"):
        odds.at_least(1)


def test_the_marks_of_the_current_die_are_words():
    marks = ["hit", "hit", "hit", "Crit", "blank", "blank"]
    die = get_die("d6").with_labels([Label(value, mark) for value, mark in enumerate(marks, 1)])
    mine = exact_odds('let p = 3die; count(p, "hit") + 2 * count(p, crit)', die)
    assert mine.outcomes == exact_odds("3d{1,1,1,2,0,0}").outcomes
    assert exact_odds("matches(3die)", die).outcomes == exact_odds("matches(3d{1,1,1,2,0,0})").outcomes
    assert {face.split()[0] for face in parse("3die", die).roll(seed=1).dice[0].faces} <= set(marks)
    with pytest.raises(DiceError, match=r"never “hti”\. It can be “hit”, “Crit” or “blank”"):
        exact_odds('count(3die, "hti")', die)


def test_one_roll_shows_the_dice_behind_its_result():
    for seed in range(20):
        result, (dice,), _ = parse("4d6kh3 + 2").roll(seed)
        counted = [int(face) for face, is_kept in zip(dice.faces, dice.kept, strict=True) if is_kept]
        assert sorted(counted) == sorted(map(int, dice.faces))[1:]
        assert int(result) == sum(counted) + 2


def test_a_sweep_of_damage_against_armour_class():
    text = "let a = d20; if a == 20 then 2d8+3 else if a + 5 >= AC then d8+3 else 0"
    sweep = sweep_odds(text, "ac", range(10, 21))
    assert [odds.mean for odds in sweep.odds] == [
        (12 + (25 - ac) * Fraction(15, 2)) / 20 for ac in range(10, 21)
    ]
    assert sweep_odds("let ac = 3; 2d6 >= ac", "ac", [5]).odds[0].chance == Fraction(5, 6)


@pytest.mark.parametrize(
    ("text", "over", "cause"),
    [
        ("d6", [1], "does not use the name"),
        ("let n = d6; n", [1], "names a roll"),
        ("d6 + n", range(10**9), "1 to 200 values"),
        ("d6 + n", [1.5], "whole number"),
        ("n d100", range(200, 400), "over 3 seconds"),
    ],
)
def test_sweeps_that_are_refused(text, over, cause, short_deadline):
    with pytest.raises(DiceError, match=cause):
        sweep_odds(text, "n", over)
