"""Rules, repeats, deals, faces with several symbols, and chances given a condition."""

import math
import random
import re
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from dicelab import DiceError, exact_odds, get_die, roll_expression, sweep_odds
from dicelab.odds.bounds import extent_of
from dicelab.odds.program import parse
from tests.odds.programs import Part, by_brute_force, longest_run

PACK = "d{1..13, 1..13, 1..13, 1..13}"
SYMBOLS = "d{hit, hit+hit, hit+boost, blank}"
WEIGHTED = get_die("d4").with_weights([1, 2, 0, 4])

SELECTIONS = {"": slice(None), "kh2": slice(-2, None), "dh1": slice(-1), "dl1dh1": slice(1, -1)}
QUESTIONS = {
    "({})": sum,
    "count({}, 2..3)": lambda dice: sum(2 <= face <= 3 for face in dice),
    "count({}, 1, 4)": lambda dice: sum(face in (1, 4) for face in dice),
    "nth({}, 2)": lambda dice: sorted(dice)[-2] if dice[1:] else 0,
    "matches({})": lambda dice: max(Counter(dice).values(), default=0),
    "run({})": longest_run,
}
# Each has the cards of a deck. A card that is listed twice is twice as likely, and is still one card.
DECKS = {
    "d4": [(1, "a"), (2, "a"), (3, "a"), (4, "a")],
    "d{-1,2,2,2,4}": [(-1, "a"), (2, "a"), (2, "b"), (2, "c"), (4, "a")],
    "d{1,1,3,900}": [(1, "a"), (1, "b"), (3, "a"), (900, "a")],
    "die": [(1, "a"), *[(2, "a")] * 2, *[(4, "a")] * 4],
}
RULES = "rule twice(x) = x + x; rule hit(ac) = if d3 >= ac then twice(d2) else 1; let n = d2\n"
RESULTS = {
    "2d2kh1": lambda roll, n: max(roll([1, 2]), roll([1, 2])),
    "hit(3)": lambda roll, n: 2 * roll([1, 2]) if roll([1, 2, 3]) >= 3 else 1,
    "hit(n + 1)": lambda roll, n: 2 * roll([1, 2]) if roll([1, 2, 3]) > n else 1,
    "n + d2": lambda roll, n: n + roll([1, 2]),
}


def random_pool(chance):
    """Returns the text of a pool, and a function that throws it."""
    deck, result = chance.choice(list(DECKS)), chance.choice(list(RESULTS))
    size = chance.choice(["3", "n + 1"])

    def dealt(roll, n):
        left, hand = DECKS[deck], []
        for _ in range(3 if size == "3" else n + 1):
            hand.append(roll(left))
            left = [card for card in left if card != hand[-1]]
        return [value for value, _ in hand]

    def repeated(roll, n):
        return [RESULTS[result](roll, n) for _ in range(3 if size == "3" else n + 1)]

    return chance.choice(
        [
            (f"deal({size}, {deck})", dealt),
            (f"repeat({size}, {result})", repeated),
            (f"pool(deal({size}, {deck}), d2)", lambda roll, n: [*dealt(roll, n), roll([1, 2])]),
            (f"pool(repeat({size}, {result}), n)", lambda roll, n: [*repeated(roll, n), n]),
        ]
    )


@pytest.mark.parametrize("seed", range(120))
def test_random_programs_against_brute_force_and_the_simulation(seed):
    chance = random.Random(seed)
    (pool, throw), selection = random_pool(chance), chance.choice(list(SELECTIONS))
    first, second = chance.choices(list(QUESTIONS), k=2)
    ending, result = chance.choice(
        [
            (first.format("p"), lambda a, b, n: a),
            (f"{first.format('p')} * 7 + {second.format('p')}", lambda a, b, n: a * 7 + b),
            (f"{first.format('p')} given {second.format('p')} > n", lambda a, b, n: a if b > n else None),
        ]
    )

    def play(roll, _):
        dice = sorted(throw(roll, n := roll([1, 2])))[SELECTIONS[selection]]
        return result(QUESTIONS[first](dice), QUESTIONS[second](dice), n)

    text = f"{RULES}let p = {pool}{selection}\n{ending}"
    program, chances = parse(text, WEIGHTED), by_brute_force(Part(text, play))
    kept = 1 - chances.pop(None, 0)
    if not kept:
        with pytest.raises(DiceError, match="never holds"):
            program.odds()
        return
    expected = {value: share / kept for value, share in chances.items()}
    assert program.odds().outcomes == expected
    bounds = extent_of(program.node).bounds
    assert bounds.low <= min(expected) <= max(expected) <= bounds.high
    sample = roll_expression(text, 4000, seed=seed, die=WEIGHTED)
    assert sample.n == 4000
    for value, count in zip(sample.values, sample.counts, strict=True):
        assert count / 4000 == pytest.approx(float(expected[value]), abs=0.035)
    assert program.roll(seed).result in map(program.label, expected)
    assert program.reading.endswith(".")


@pytest.mark.parametrize(
    ("text", "written_out"),
    [
        ("rule a = d6; a + a", "2d6"),
        ("rule a() = d6; a() - a", "d6 - d6"),
        ("rule double(x) = x + x; double(d6)", "2 * d6"),
        ("rule net(p) = count(p, 5, 6) - count(p, 1); net(4d6)", "4d6>=5f1"),
        ("rule dice(n) = n d6; matches(dice(d4))", "matches((d4)d6)"),
        ("rule best(n, k) = n d6 kh(k); best(4, 3) - best(3, 1)", "4d6kh3 - 3d6kh1"),
        ("rule hits = 5d10cs>=8; let h = hits; h * h", "let h = 5d10cs>=8; h * h"),
        ('rule harm(kind) = if kind == "fire" then 2d6 else d4; harm("ice") + harm("fire")', "d4 + 2d6"),
        ('rule crits(p) = count(p, "crit"); crits(2d{hit, miss}) + crits(d{hit, crit})', "d{0,1}"),
        ("rule shown(w) = count(2d{a, b}, w); shown(a)", "2d{0,1}"),
        ("let n = 1; rule a = n d6; rule b(n) = a + n; b(3)", "d6 + 3"),
        ("rule hit = d20 >= ac; let ac = 15; hit", "d20 >= 15"),
        ("rule a(n) = rule b = n d4; b - b; a(2)", "2d4 - 2d4"),
        ("rule half(x) = x / 2; ceil(half(d6))", "d6 / 2"),
        ("repeat(3, d6)!", "3d6!"),
        ("repeat(2, 2d2)r2kh1", "2d{3,3,4}kh1"),
        ("repeat(2, d4 + 1)min3", "2d{3,3,4,5}"),
        ("repeat(4, d10)>=6f1", "4d10>=6f1"),
        ("repeat(10, d20 >= 10) >= 1", "count(10d20, >=10) >= 1"),
        ("repeat(d3 - 1, repeat(2, d4))", "(2 * (d3 - 1))d4"),
        ("deal(6, d6)", "21"),
        ("deal(0, d6)", "0"),
        ("rule hand(deck) = deal(2, deck); hand(d3)", "d{3,4,5}"),
        (f'count(2{SYMBOLS}, "hit")', "2d{1,2,1,0}"),
        (f"count(2{SYMBOLS}, hit, boost)", "2d{1,2,2,0}"),
        (f'count(repeat(2, {SYMBOLS}), "Boost + Hit")', "2d{0,0,1,0}"),
        (f"count(deal(3, {SYMBOLS}), hit)", "d{3,2,3,4}"),
        ("count(2d{0, 3, a+a}, a, 3)", "2d{0,1,2}"),
        ('count(d{"a+b", a, A+}, "a")', "d{0,1,0}"),
        ("let hp = 3; rule hurt = hp - d2; until hp <= 0 do set hp = hurt end; turns", "d{2,2,2,3}"),
        ("rule fight(hp) = until hp <= 0 do set hp = hp - d2 end; turns\nrepeat(2, fight(3))", "2d{2,2,2,3}"),
        ("let hp = 3; until hp <= 0 do set hp = hp - d2 end; turns given hp == 0", "d{2,2,2,2,3}"),
        ("let a = d6 - 1; 6 / a given a > 0", "6 / d5"),
        ("let a = d6\na\ngiven a > 2 given a < 6", "d{3..5}"),
        ("let a = d6; if a > 4 then 1 else 0 given a > 2", "d{0,1}"),
        (
            "let rule = 2; let given = 1; let repeat = 3; let deal = 1\ngiven d4 + rule d6 + repeat - deal",
            "d4 + 2d6 + 2",
        ),
        ("let until = 2; let do = 1; let set = 3; let end = 4\nuntil d6 + do + set - end", "2d6"),
    ],
)
def test_it_has_the_odds_of_what_it_stands_for(text, written_out):
    assert exact_odds(text).outcomes == exact_odds(written_out).outcomes


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("rule f(n) = if n == 0 then 0 else f(n - 1); f(3)", "uses itself"),
        ("rule a = b; rule b = a; a", "uses itself"),
        ("rule a0x = 1;" + "".join(f"rule a{n + 1}x = a{n}x + a{n}x;" for n in range(30)) + "a30x", "20,000"),
        ("rule a(x) = x; a(1, 2)", "takes 1 argument: a(x)"),
        ("rule a(x, x) = x; a(1, 2)", "name of its own"),
        ("rule max(x) = x; max(1)", "function already"),
        ("rule best(x) = max(x, x); best(d20)", "rolled once"),
        ("rule best(x) = repeat(2, x)kh1; best(d20)", "rolled once"),
        ("let a = d6; repeat(3, a)", "with rule"),
        ("rule again(n) = 2d6ro<=n; again(2)", "written as a number"),
        ("let n = 9; 5d10!>=n", "written as a number"),
        ("let a = d6; a given a > 3; a", "Only the last line"),
        ("let a = 1; until a == 6\nset a = d6 end; a", "“do”"),
        ("let a = 1; set a = d6; a", "between until"),
        ("count()", "between the brackets"),
        ("repeat(4d6kh3, 6)", "How many comes first"),
        ("repeat(6)", "how many"),
        ("repeat 6 4d6", "repeat(6, 4d6kh3)"),
        ("repeat(3, d6!)r1", "inside repeat()"),
        ("deal(7, d6)", "Cannot deal 7"),
        ("deal(d8, d6)", "Cannot deal 7"),
        ("deal(2, 2d6)", "one plain die"),
        ("deal(2, d6r1)", "one plain die"),
        ("deal(2, d6)!", "rolled again"),
        (f"2{SYMBOLS}", "cannot be added"),
        (f"matches(2{SYMBOLS})", "partly alike"),
        (f'{SYMBOLS} == "hit"', "among other symbols"),
        (f'count({SYMBOLS}, "miss")', "never “miss”"),
        (f"let w = d{{hit, boost}}; count({SYMBOLS}, w)", "Write out the symbols"),
        ("let a = d6; a given a > 6", "never holds,"),
        ("let a = d6!; a given (a) == 6", "never holds, or less than"),
        ("2d6 == 12 given 2d6 >= 10", "Name the roll"),
        ("let a = d6 given a > 3; a", "last line"),
        ("1 + (let a = d6; a given a > 3)", "last line"),
        ("let a = d6; a | a > 3", "write given"),
    ],
)
def test_what_has_no_right_answer_is_refused(text, cause):
    with pytest.raises(DiceError, match=re.escape(cause)):
        exact_odds(text)


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        ("let hit(ac) = d20 >= ac; hit(3)", "rule hit(ac) = d20 >= ac; hit(3)"),
        ("hit(ac) = d20 >= ac; hit(3)", "rule hit(ac) = d20 >= ac; hit(3)"),
        ("rule hit(ac): d20 >= ac; hit(3)", "rule hit(ac) = d20 >= ac; hit(3)"),
        ("rule hits(n) = 5d10cs>=n; hits(8)", "rule hits(n) = count(5d10, >=n); hits(8)"),
        ("repeat(9, d6 > 3)d6", "(repeat(9, d6 > 3))d6"),
        ("rule green = d6; 3 green", "rule green = d6; repeat(3, green)"),
        ("repeat(6, 4d6kh3) >= 15", "count(repeat(6, 4d6kh3), >=15)"),
    ],
)
def test_a_slip_is_offered_its_mend(text, mended):
    assert parse(text).problem.notes[0].expression == mended
    assert parse(mended).problem is None


def test_a_sweep_reaches_an_argument_but_not_a_parameter():
    sweep = sweep_odds("rule hit(ac) = d20 >= ac; hit(ac) and hit(11)", "ac", [1, 16])
    assert [odds.chance for odds in sweep.odds] == [Fraction(1, 2), Fraction(1, 8)]
    with pytest.raises(DiceError, match="nothing to sweep"):
        sweep_odds("rule hit(ac) = d20 >= ac; hit(11)", "ac", [1, 16])


def test_a_program_can_have_many_lines():
    text = "".join(f"rule step_{n}x = d6 + {n}\n" for n in range(140)) + "step_139x"
    assert exact_odds(text).mean == Fraction(285, 2)


def test_poker_hands_are_as_published():
    hands = math.comb(52, 5)
    alike = exact_odds(f"matches(deal(5, {PACK}))").outcomes
    assert (alike[4], alike[3]) == (Fraction(624, hands), Fraction(54_912 + 3_744, hands))
    assert exact_odds(f"run(deal(5, {PACK})) == 5").chance == Fraction(9 * 4**5, hands)


def test_large_decks_follow_the_formulas():
    wins = Fraction(math.comb(100, 2) * math.comb(9_900, 48), math.comb(10_000, 50))
    assert exact_odds("count(deal(50, d10000), 1..100)").outcomes[2] == wins
    assert exact_odds("deal(50, d100)").spread == pytest.approx(math.sqrt(50 * 50 * 101 / 12))
    assert exact_odds("deal(10, d300)kh3").mean == Fraction(301 * (10 + 9 + 8), 11)


def test_a_simulated_deal_from_a_large_deck_has_no_card_twice():
    assert list(roll_expression("matches(deal(4, d40))", 5000, seed=1).values) == [1]
    assert roll_expression("nth(deal(4, d40), 1)", 20_000, seed=1).mean == pytest.approx(32.8, abs=0.2)
    with pytest.raises(DiceError, match="Cannot deal"):
        roll_expression("deal(d8, d6)", 100, seed=1)
    with pytest.raises(DiceError, match="3 faces that can come up"):
        exact_odds("deal(4, die)", die=WEIGHTED)


def test_symbols_of_mixed_dice_against_every_throw():
    good, bad = ["x", "s", "s", "s+s", "a", "a", "s+a", "a+a"], ["x", "f", "f+f", "t", "t", "t", "t+t", "f+t"]
    text = (
        f"rule good = d{{{','.join(good)}}}; let p = pool(repeat(2, good), 2d{{{','.join(bad)}}})\n"
        "count(p, s) > count(p, f) and count(p, a) >= count(p, t)"
    )
    throws = [Counter("".join(faces)) for faces in product(good, good, bad, bad)]
    chance = Fraction(sum(one["s"] > one["f"] and one["a"] >= one["t"] for one in throws), len(throws))
    assert exact_odds(text).chance == chance
    assert roll_expression(text, 20_000, seed=1).mean == pytest.approx(chance, abs=0.015)


@pytest.mark.parametrize("sixes", [1, 10, 30])
def test_the_tail_stays_small_beside_a_rare_condition(sixes):
    odds = exact_odds(f"let a = d6!; a given (a) > {6 * sixes}")
    assert 0 < odds.tail < 1e-12
    assert 0 <= Fraction(1, 6) - odds.outcomes[6 * sixes + 1] < odds.tail


def test_the_mean_and_the_tail_of_exploding_results():
    odds = exact_odds("repeat(200, d6!)")
    assert (odds.mean, odds.ends) == (840, ("200", "no limit"))
    assert odds.tail < 1e-12
    assert exact_odds("let a = d4; a + d6! given a > 2").mean == Fraction(7, 2) + Fraction(21, 5)


def test_turns_given_a_long_game_forget_its_start():
    odds = exact_odds("let x = 0; until x == 6 do set x = d6 end; turns given turns > 200")
    assert odds.tail < 1e-12
    assert 0 <= Fraction(1, 6) - odds.outcomes[201] <= odds.tail
    assert float(odds.mean) == pytest.approx(206, abs=1e-8)


def test_a_simulation_gives_up_on_a_condition_that_is_too_rare():
    with pytest.raises(DiceError, match="too rare"):
        roll_expression("let a = 20d6; a given a == 120", 10, seed=1)
    assert list(roll_expression("let a = 4d6; a given a == 24", 50, seed=1).counts) == [50]


def test_roll_once_shows_each_result_and_only_the_roll_that_counts():
    *scores, results = parse("repeat(3, 4d6kh3)kh2").roll(1).dice
    totals = [sum(int(face) for face, kept in zip(*dice[1:3], strict=True) if kept) for dice in scores]
    assert (list(map(int, results.faces)), sum(results.kept)) == (totals, 2)
    assert [dice.faces for dice in parse("let a = 2d6; a given a == 12").roll(1).dice] == [("6", "6")]


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        (
            "rule hit(ac) = d20 + 7 - ac; hit(16) + hit(12)",
            "HIT(AC) is a d20 plus 7 minus AC, rolled afresh at each use. Take HIT(16), and add HIT(12).",
        ),
        (
            "rule double(x) = x + x; double(2d6)",
            "DOUBLE(X) is X plus X, with one roll for X. Take DOUBLE(two d6).",
        ),
        ("repeat(4, 2d6)kh1", "Roll four separate results of (the total of two d6), and keep the highest."),
        ("deal(7, d60)", "Deal seven faces from a d60 (none twice), and add them up."),
        ("count(2d{a, a+b}, a)", "Roll two d{a, a+b}, and count each “a” on the faces."),
        (
            "let a = d6; a given a > 2",
            "Roll a d6, and call that A. Count only the rolls where A is more than 2. Take A.",
        ),
    ],
)
def test_readings(text, reading):
    assert parse(text).reading == reading


@pytest.mark.parametrize(
    ("text", "marked", "advice"),
    [
        ("let a = 3; until a == 0 do if d6 > 3 then set a = 0 end; a", "if", "set x = if … then … else x"),
        ("let a = 3\nuntil a == 0 do\n  let b = d6\n  if b > 3 then set a = 0\nend\na", "if", "set x = if"),
        ("let a = 3; until a == 0 do a -= 1 end; a", "a -=", "set x = x - 1"),
        ('let a = 3d{skull, skull+skull}; count(a, "skulls")', '"skulls"', "never"),
        ('count(3d{skull, blank}, "skull", "blnk")', '"blnk"', "never"),
    ],
)
def test_a_slip_is_marked_and_explained(text, marked, advice):
    with pytest.raises(DiceError, match=advice) as refusal:
        exact_odds(text)
    assert text[refusal.value.position :].startswith(marked)


@pytest.mark.parametrize(
    ("before", "last", "name"),
    [
        ("", "; turns", "turns"),
        ("", "\nif r > 1 then 1\n  else 0 # Or so.\n", "if r > 1 then 1 else 0"),
        ("# Wait for a six.\n", "\nturns", "Wait for a six"),
    ],
)
def test_a_game_goes_by_its_first_comment_or_its_last_line(before, last, name):
    assert exact_odds(f"{before}let r = 0; until r == 6 do set r = d6 end{last}").short_name(40) == name
