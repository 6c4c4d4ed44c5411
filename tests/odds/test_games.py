"""Games that go on until something happens, against closed forms, a plain solver and the simulation."""

import math
import random
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import product

import pytest

import dicelab
from dicelab import DiceError, exact_odds
from dicelab.odds import simulate
from dicelab.odds.effort import Deadline, TooLargeError
from dicelab.odds.program import parse
from dicelab.odds.worksheet.answers import Request, work_out
from dicelab.odds.worksheet.findings import chance_finding
from dicelab.odds.worksheet.shares import Shares

SIX = "let r = 0; until r == 6 do set r = d6 end; "
CRAPS = """let point = 0; let state = "open"
until state == "won" or state == "lost" do
  let r = (2d6)
  set state = if point == 0 then (if r == 7 or r == 11 then "won" else if r < 4 or r == 12 then "lost"
    else "on")
    else if r == point then "won" else if r == 7 then "lost" else "on"
  set point = if point == 0 then r else point
end
"""


def ruin(start, goal, wins="d2 == 1"):
    return f"let m = {start}; until m == 0 or m == {goal} do set m = m + (if {wins} then 1 else -1) end; "


def test_craps_is_exact_though_its_states_come_round_again():
    assert exact_odds(CRAPS + "state").outcomes == {"won": Fraction(244, 495), "lost": Fraction(251, 495)}
    assert exact_odds(CRAPS + "turns").mean == Fraction(557, 165)


def test_a_long_gamblers_ruin_has_no_tail():
    odds, ratio = exact_odds(ruin(10, 200, "d3 == 1") + "m == 200"), Fraction(2)
    assert (odds.chance, odds.tail) == ((ratio**10 - 1) / (ratio**200 - 1), 0)


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        (SIX + "turns", 6),
        (SIX + "2*turns + 1", 13),
        (SIX + "10 - turns", 4),
        (SIX + "turns * d4", 15),
        (SIX + "let first = turns; until d4 == 1 do set r = 0 end; first + turns", 9),
        (ruin(3, 8) + "turns", 15),
        (ruin(3, 8) + "turns given m == 8", Fraction(55, 3)),
        # A game that is won takes (8² − 3²) / 3 turns, and three in eight are.
        (ruin(3, 8) + "if m == 8 then turns else 0", Fraction(55, 3) * Fraction(3, 8)),
        ("let n = 0; until n == 6 do set n = n + (d6 > n) end; turns", Fraction(147, 10)),
        ("let s = d4; let r = 0; until r == 1 do set r = d6; set s = s + r end; s", Fraction(47, 2)),
        ("let s = 0; until d3 == 1 do set s = if d2 == 1 then s + 1 else s end; s - turns", -1),
        ("rule hit = d20 >= 11; let n = 0; until n == 3 do set n = n + hit end; turns", 6),
        ("let n = 0; rule hit = d6 > n; until n == 6 do set n = n + hit end; turns", Fraction(147, 10)),
    ],
)
def test_a_mean_includes_the_tail(text, mean):
    odds = exact_odds(text)
    assert (odds.mean, odds.is_mean_exact) == (mean, True)
    assert 0 < odds.tail < 1e-12
    assert float(odds.distribution.mean) == pytest.approx(float(mean))


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        (SIX + "turns * turns", 66),
        ("let s = 0; until d2 == 1 do set s = s + turns end; s", 1),
        ("let s = 0; until d4 > 1 do set s = s + d6! end; s", 1.4),
        ("let m = 2; until m == 0 do set m = m + (if d4 == 1 then 1 else -1) end; turns", 4),
    ],
)
def test_a_mean_without_the_tail_is_not_called_exact(text, mean):
    odds = exact_odds(text)
    assert not odds.is_mean_exact
    assert 0 < odds.tail < 1e-12
    assert float(odds.mean) == pytest.approx(mean)
    assert odds.ends[1] == "no limit" != odds.ends[0]


@pytest.mark.parametrize(
    ("text", "chance"),
    [
        (SIX + "turns <= 3", 1 - Fraction(5, 6) ** 3),
        (SIX + "turns > 200", Fraction(5, 6) ** 200),
        (ruin(1, 3) + "m == 3 and turns > 2", Fraction(1, 12)),
        (ruin(1, 3) + "turns == 2 given m == 3", Fraction(3, 4)),
        ("let r = 0; until r == 6 or turns == 2 do set r = d6 end; r == 6", Fraction(11, 36)),
        ("let r = 0; until r do set r = if turns == 0 then d2 - 1 else 2 * (d9 == 1) end; r == 1", 0.5),
        ('let s = 0; until s != 0 do set s = if d2 == 1 then d{a, a, a, b} else 0 end; s == "a"', 0.75),
        ("let x = 2d6; until 1 do set x = 0 end; x == 7", Fraction(1, 6)),
        ("let r = d2; let n = 0; until n do let r = 5; set n = r end; r == 1", 0.5),
        ("let x = 0; until x > 9 do set x = if x then 20 // x + 9 else d2 end; x == 19", 0.5),
        ("let p = 3d2; let n = 0; until turns do let r = d2; set n = count(p, r) end; n == 3", 0.125),
    ],
)
def test_a_chance_is_exact_and_has_no_tail(text, chance):
    odds = exact_odds(text)
    assert (odds.chance, odds.tail) == (chance, 0)


def test_deuce_by_the_score_agrees_with_deuce_by_the_lead():
    turn = "let p = d5 <= 3; set a = a + p; set b = b + 1 - p"
    odds = exact_odds(f"let a = 0; let b = 0; until abs(a - b) == 2 do {turn} end; a > b")
    assert 0 <= Fraction(9, 13) - odds.chance <= odds.tail < 1e-12


def test_a_large_score_is_not_taken_for_a_game_without_end():
    odds = exact_odds("let n = 0; let s = 0; until n == 90 do set n = n + d2 - 1; set s = s + 9 end; s")
    assert odds.mean == 9 * 180


def test_a_game_can_be_a_rule_and_be_repeated():
    odds = exact_odds(f"rule wait = ({SIX}turns); nth(repeat(2, wait), 2)")
    assert float(odds.mean) == pytest.approx(36 / 11)
    assert exact_odds(f"rule wait = ({SIX}turns); wait + wait").mean == 12


def test_a_loop_can_be_swept():
    sweep = dicelab.sweep_odds(
        "let hp = 9; until hp <= 0 do set hp = hp - (d2 - 1) end; turns", "hp", [0, 2, 5]
    )
    assert [odds.mean for odds in sweep.odds] == [0, 4, 10]


@pytest.mark.parametrize(
    "text",
    [
        "let x = 0; until x < 0 do set x = d6 end; turns",
        "let x = 0; until x < 0 do set x = d6! end; turns",
        "let x = 1; until x < 0 do set x = x * 2 end; turns",
        "let x = 0; let s = 0; until x < 0 do set s = s + d6 end; s",
        "let x = 0; until x == 1 do set x = if x == 2 or (12d6) == 72 then 2 else 1 end; x",
        pytest.param("let x = 0; until x == 10 do set x = x + d6 end; turns", marks=pytest.mark.thorough),
    ],
)
def test_a_game_that_may_never_end_is_refused_however_it_is_asked(text):
    for asking in (parse(text).odds, parse(text).roller, parse(text).roll):
        with pytest.raises(DiceError, match="may never end") as refusal:
            asking()
        assert not isinstance(refusal.value, TooLargeError)


def test_the_simulation_gives_up_rather_than_drop_unfinished_games():
    endless = parse("let x = 0; until x < 0 do set x = d6 end; turns")
    with pytest.raises(DiceError, match="Time ran out"):
        simulate.ExpressionRoller(endless, 1, Deadline(4.4), simulate.Figures())


def test_the_windows_exact_odds_do_not_wait_for_the_simulation(monkeypatch):
    monkeypatch.delattr(simulate.TreeRoller, "throw")
    *_, answers = work_out(Request(((ruin(100, 200) + "m == 200", None),), dicelab.get_die("d6"), {}))
    assert [(answer.problem, answer.shares.yes) for answer in answers.each] == [("", 0.5)]


@pytest.mark.parametrize(("result", "mean"), [("turns", "10,000"), ("3 * turns given m == 200", "30,000")])
def test_too_many_turns_to_list_still_have_an_exact_mean(result, mean):
    with pytest.raises(TooLargeError, match=f"too many to list exactly. .* Its exact mean is {mean}.$"):
        exact_odds(ruin(100, 200) + result)


@pytest.mark.parametrize("ending", ["d2 == 1", "d3 > 1"])
def test_a_mean_that_rests_on_the_tail_is_not_given(ending):
    odds = exact_odds(f"let p = 1; until {ending} do set p = 2 * p end; p")
    assert (odds.mean, odds.spread) == (None, None)
    assert "mean unknown" in odds.summary
    with pytest.raises(DiceError, match="means are unknown"):
        dicelab.sweep_odds(odds.expression, "p", [1, 2])
    assert "mean is unknown" in chance_finding(Shares.of(odds))


def test_a_simulation_gives_no_figure_that_the_game_may_lack():
    doubling = "let p = 1; until {} do set p = 2 * p end; p"
    sample = dicelab.roll_expression(doubling.format("d2 == 1"), 500, seed=1)
    assert (math.isnan(sample.mean), math.isnan(sample.spread)) == (True, True)
    assert "mean unknown" in sample.summary
    assert "mean is unknown" in chance_finding(Shares.of(sample))
    # Here the prize has the mean 3/2, and its square has none.
    sample = dicelab.roll_expression(doubling.format("d4 > 1"), 4000, seed=1)
    assert (sample.mean, math.isnan(sample.spread)) == (pytest.approx(1.5, abs=0.2), True)


def test_a_game_that_is_too_long_to_list_answers_the_question_that_is_advised():
    # It ends within 100 turns only if they all go one way.
    assert exact_odds(ruin(100, 200) + "turns <= 100").chance == Fraction(2, 2**100)


def test_a_number_that_must_grow_far_is_not_taken_for_one_without_end():
    assert exact_odds("let x = 0; until x // 100 >= 120 do set x = x + 1 end; x").outcomes == {12000: 1}


@pytest.mark.thorough
def test_a_d20_is_summed_until_it_shows_1(monkeypatch):
    monkeypatch.setattr("dicelab.core.limits.MAX_ODDS_SECONDS", 60)
    odds = exact_odds("let s = 0; let r = 0; until r == 1 do set r = d20; set s = s + r end; s")
    assert (odds.mean, odds.outcomes[3]) == (210, Fraction(1, 400))


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        ("let u = 8; until u == 2 do set u = u - 2 * (d(u) < 3) end; turns", 4 + 3 + 2),
        ("let u = 6; until u == 2 do set u = u - 2 * (2d(u)kh1 <= 2) end; turns", 9 + 4),
        ("let u = 4; let s = 0; until u == 0 do set s = s + d(u); set u = u - 1 end; s", 7),
        ("let u = d4; count(4d(u), 2..3)", Fraction(5, 3)),
        ("rule hit(n) = d6 > n; let k = 0; until k == 2 do set k = k + hit(k + 3) end; turns", 2 + 3),
        (SIX + "turns given turns <= 2", Fraction(16, 11)),
        ("let s = 0; until turns == 3 do set s = s + repeat(2, 2d2)kh1 end; s", 3 * Fraction(27, 8)),
        ("let n = 0; until n == 2 do set n = count(deal(2, d{1,1,2,3}), 1) end; turns", 6),
        ("let x = 0; until x > 8 do set x = d6! end; turns", 9),
        ('let s = "a"; until s == "c" do set s = if s == "a" then d{a, b} else d{a, c} end; turns', 6),
        ("let s = 0; until d2 == 1 or turns == 3 do set s = s + turns + 1 end; s", Fraction(11, 8)),
        (SIX + "let n = turns; until n == 0 or turns == 2 do set n = n - 1 end; turns", Fraction(11, 6)),
        ("let p = 2d2; let r = 0; until r do set r = d4 <= count(p, 2) + 1 end; turns", Fraction(7, 3)),
        ("let r = 0; until r == 6 do set r = die end; turns", Fraction(8, 3)),
        ("let h = 3; until h <= 0 do set h = h + (if d4 == 1 then 1 else -1) end; turns", 6),
    ],
)
def test_games_that_were_worked_out_by_hand(text, mean):
    program = parse(text, dicelab.get_die("d6").with_weights([1, 1, 1, 1, 1, 3]))
    odds, roller = program.odds(), program.roller(1)
    assert float(odds.mean) == pytest.approx(float(mean), abs=1e-8)
    roller.advance(4000)
    assert abs(roller.snapshot().mean - float(mean)) < 4.5 * odds.spread / math.sqrt(4000)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("until x > 3 do set x = d6 end; 1", "no value|first value"),
        ("until d2 == 1 do set x = d6 end; 1", "first value"),
        ("until d2 == 1 do set turns = 1 end; 1", "cannot be set"),
        ("let turns = 0; until d2 == 1 do let x = 1 end; 1", "by itself"),
        ("let x = 0; until x do let x = d6; set x = 1 end; 1", "before the loop"),
        ("let u = 8; until u == 2 do set u = u - 2 * (d(u)! < 3) end; turns", "Choose the die"),
        ("let u = d6; pool(d(u), d6)r1", "Choose the die"),
        ("let u = 2; until u < 0 do set u = u - d(u) end; turns", "number of sides"),
        pytest.param(f"let x=0; until x do {'set x=d2;' * 1000} end; x", "at most .* lines", id="long"),
        ("rule x = d6; until d2 == 1 do set x = 1 end; x", "is a rule"),
        ("let x = 0; until x do let r = d6; set x = r end; r", "no value"),
        ("let x = 0; until x do set x = (until d2 == 1 do let y = 1 end; 1) end; x", "inside another"),
        ("let x = 0; until x do until x do set x = 1 end end; x", "inside another"),
        ('let s = "on"; until s == "of" do set s = "off" end; s', "never “of”"),
        ("let x = 0; until x do set x = d2 end; x * 10000000000 * 10000000000", "limit"),
    ],
)
def test_a_slip_is_named(text, words):
    with pytest.raises(DiceError, match=words):
        exact_odds(text)


def test_a_game_is_read_back_line_by_line():
    assert parse("let hp = 30; until hp <= 0 do let hit = d8; set hp = hp - hit end; turns").reading == (
        "Start HP at 30.\nUntil HP is at most 0, take turns:\n"
        "    Roll a d8, and call that HIT.\n    Set HP to HP minus HIT.\nTake TURNS."
    )


def test_one_roll_tells_each_turn():
    roll = parse("let hp = 30; until hp <= 0 do set hp = hp - d8 end; turns").roll(1)
    start, *turns = roll.turns
    assert (start, len(turns)) == ("Start. HP 30", int(roll.result))
    left = 30
    for number, line in enumerate(turns, 1):
        left -= (face := int(line.split()[3]))
        assert line == f"Turn {number}. d8: {face} → HP {left}"


def test_a_long_game_is_abridged():
    turns = parse("let n = 0; until n == 100 do set n = n + 1 end; n").roll(1).turns
    assert turns[20:23] == ("Turn 20. N 20", "… 70 more turns …", "Turn 91. N 91")
    assert turns[-1] == "Turn 100. N 100"


def random_game(generator):
    """Return a game's text, with its start, its end and its turn as Python. It is played on two counters."""
    top, sides, step, needed = (generator.randint(2, 4) for _ in range(4))
    rules = [
        (f"min(a + r, {top})", lambda a, b, r: min(a + r, top)),
        (f"if r >= {needed} then min(a + 1, {top}) else 0", lambda a, b, r: min(a + 1, top) * (r >= needed)),
        (f"max(0, min(b + r - {step}, {top}))", lambda a, b, r: max(0, min(b + r - step, top))),
        ("abs(a - r)", lambda a, b, r: abs(a - r)),
        ("if a > b then r else b", lambda a, b, r: r if a > b else b),
    ]
    (first, one), (second, two) = generator.choice(rules), generator.choice(rules)
    ending, is_over = generator.choice(
        [
            (f"a >= {top}", lambda a, b: a >= top),
            ("a + b == 3", lambda a, b: a + b == 3),
            ("b > a", int.__lt__),
        ]
    )
    text = (
        f"let a = d2 - 1; let b = 0; let s = 0; until {ending} do let r = d{sides}; set a = {first}; "
        f"set s = s + a; let r = d2; set b = {second} end; "
    )

    def turn(a, b):
        return [(new := one(a, b, r), two(new, b, q)) for r, q in product(range(1, sides + 1), (1, 2))]

    return text, is_over, turn


def solved(is_over, turn, at_end, in_turn):
    """Return the mean reward by dense elimination, or None if the game may never end."""
    states = [(0, 0), (1, 0)]
    for state in states:
        states += [] if is_over(*state) else sorted(set(turn(*state)) - set(states))
    rows = []
    for state in states:
        after = [] if is_over(*state) else turn(*state)
        row = [(state == other) - Fraction(after.count(other), len(after) or 1) for other in states]
        rows.append(
            [*row, Fraction(sum(in_turn(*one) for one in after), len(after)) if after else at_end(*state)]
        )
    for column in range(len(states)):
        pivot = next((place for place in range(column, len(rows)) if rows[place][column]), None)
        if pivot is None:
            return None
        rows[column], rows[pivot] = rows[pivot], rows[column]
        own = rows[column] = [value / rows[column][column] for value in rows[column]]
        rows = [
            row if row is own else [x - row[column] * y for x, y in zip(row, own, strict=True)]
            for row in rows
        ]
    return (rows[0][-1] + rows[1][-1]) / 2


@pytest.mark.parametrize("seed", range(30))
def test_random_games_agree_with_a_plain_solver_and_the_simulation(seed):
    text, is_over, turn = random_game(random.Random(seed))
    ending = solved(is_over, turn, lambda a, b: 10 * a + b, lambda a, b: 0)
    if ending is None:
        with pytest.raises(DiceError, match="may never end"):
            exact_odds(text + "a")
        return
    assert exact_odds(text + "10*a + b").mean == ending
    assert exact_odds(text + "s").mean == solved(is_over, turn, lambda a, b: 0, lambda a, b: a)
    odds = exact_odds(text + "100*turns + 10*a + b")
    assert odds.mean == 100 * solved(is_over, turn, lambda a, b: 0, lambda a, b: 1) + ending

    going, ended = {(0, 0): Fraction(1, 2), (1, 0): Fraction(1, 2)}, Counter()
    for turns in range(4):
        later = defaultdict(Fraction)
        for (a, b), chance in going.items():
            ended[100 * turns + 10 * a + b] += chance * is_over(a, b)
            for after in () if is_over(a, b) else turn(a, b):
                later[after] += chance / len(turn(a, b))
        going = later
    assert {value: chance for value, chance in odds.outcomes.items() if value < 400} == +ended

    roller = odds.program.roller(seed)
    roller.advance(4000)
    assert abs(roller.snapshot().mean - float(odds.mean)) <= 4.5 * odds.spread / math.sqrt(4000) + 1e-9
