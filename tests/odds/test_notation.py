"""How a text is read: counts and totals, pools, pasted rolls, questions, advice and refusals."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dicelab import DiceError, exact_odds, sweep_odds
from dicelab.odds.notation.source import AmbiguityError, NotationError


def by_listing(rule, *sides):
    """Return the odds of `rule`, which is given the face of each die."""
    throws = list(product(*(range(1, count + 1) for count in sides)))
    return {result: Fraction(n, len(throws)) for result, n in Counter(int(rule(*t)) for t in throws).items()}


def outcomes_unless_asked(text):
    try:
        return exact_odds(text).outcomes
    except AmbiguityError:
        return None


@pytest.mark.parametrize(
    ("text", "rule", "sides"),
    [
        ("d100 <= 60/2", lambda a: a <= 30, [100]),
        ("d20 >= 8+3+2", lambda a: a >= 13, [20]),
        ("5+d20>=15", lambda a: a >= 10, [20]),
        ("d8+d10 >= 10", lambda a, b: a + b >= 10, [8, 10]),
        ("d10+d8 >= 10", lambda a, b: a + b >= 10, [8, 10]),
        ("2d20k>=15", lambda a, b: max(a, b) >= 15, [20, 20]),
        ("2d6 == 7", lambda a, b: a + b == 7, [6, 6]),
        ("2d6+1 >= 5", lambda a, b: a + b >= 4, [6, 6]),
        ("5 <= 2d6", lambda a, b: a + b >= 5, [6, 6]),
        ("2d6 >= 2d4", lambda a, b, c, d: a + b >= c + d, [6, 6, 4, 4]),
        ("d6 != 3", lambda a: a != 3, [6]),
        ("2d6!=7", lambda a, b: a + b != 7, [6, 6]),
        ("{2d6, d4} >= 14", lambda a, b, c: a + b + c >= 14, [6, 6, 4]),
        ("let p = 2d6; p <= 3", lambda a, b: a + b <= 3, [6, 6]),
        ("let h = 1; 2d6 >= 7-h", lambda a, b: a + b >= 6, [6, 6]),
        ("let h = d4; 2d6 - h", lambda a, b, h: a + b - h, [6, 6, 4]),
    ],
)
def test_a_comparison_is_between_the_whole_sums(text, rule, sides):
    assert exact_odds(text).outcomes == by_listing(rule, *sides)


@pytest.mark.parametrize(
    ("text", "rule", "sides"),
    [
        ("4d10>=8", lambda *dice: sum(die >= 8 for die in dice), [10] * 4),
        ("3d6 == 1", lambda *dice: dice.count(1), [6] * 3),
        ("3d6>4+2d8>4", lambda *dice: sum(die > 4 for die in dice), [6, 6, 6, 8, 8]),
        ("3d6>=5 >= 2", lambda *dice: sum(die >= 5 for die in dice) >= 2, [6] * 3),
        ("2d6cs>=7", lambda *_: 0, [6, 6]),
        ("2d6>=5f1", lambda *dice: sum((die >= 5) - (die == 1) for die in dice), [6, 6]),
        ("3d6>=5 kh2", lambda *dice: sum(die >= 5 for die in sorted(dice)[1:]), [6] * 3),
        ("3d6>=5-L", lambda *dice: sum(die >= 5 for die in sorted(dice)[1:]), [6] * 3),
        ("{(2d4), (2d4), (2d4)} >= 6", lambda *d: sum(d[i] + d[i + 1] >= 6 for i in (0, 2, 4)), [4] * 6),
    ],
)
def test_dice_are_counted_where_that_is_written_or_a_total_makes_no_sense(text, rule, sides):
    assert exact_odds(text).outcomes == by_listing(rule, *sides)


@pytest.mark.parametrize(
    ("text", "rule", "sides"),
    [
        ("pool(2d6, d8)kh1", max, [6, 6, 8]),
        ("pool(3d4kh2, d6)kl1", lambda a, b, c, d: min(sorted([a, b, c])[1], d), [4, 4, 4, 6]),
        ("let a = 2d6; pool(a, d8)kh1 + a", lambda a, b, c: max(a, b, c) + a + b, [6, 6, 8]),
        ("{pool(2d6), d8}kh1", max, [6, 6, 8]),
        ("{(2d6), d8}kh1", lambda a, b, c: max(a + b, c), [6, 6, 8]),
        ("{2d6kh1, d4+1}kl1", lambda a, b, c: min(max(a, b), c + 1), [6, 6, 4]),
        ("let a = 3d4kh2; {a, d8}kh1", lambda a, b, c, d: max(a + b + c - min(a, b, c), d), [4, 4, 4, 8]),
        ("matches({(2d4), (2d4)})", lambda a, b, c, d: 1 + (a + b == c + d), [4] * 4),
        ("{2d6, d8} + 1", lambda *dice: sum(dice) + 1, [6, 6, 8]),
        ("let p = 3d6; {p}kh1", max, [6] * 3),
        ("let pool = 2; pool d6", lambda a, b: a + b, [6, 6]),
    ],
)
def test_pools_of_single_dice_and_of_totals(text, rule, sides):
    assert exact_odds(text).outcomes == by_listing(rule, *sides)


def test_one_exploding_die_competes_with_all_that_follows_from_it():
    for text in ("{d8!, d6!}kh1", "{d8, d6}!kh1", "let a = d8!; let b = d6!; {a, b}kh1"):
        assert (
            exact_odds(text).at_most(7) == exact_odds("max(d8!, d6!)").at_most(7) == Fraction(7 * 31, 8 * 36)
        )


def test_keeping_first_and_exploding_after():
    assert float(exact_odds("{8d4kh4}!").mean) == pytest.approx(19.9495, abs=5e-5)


@pytest.mark.parametrize(
    ("text", "spellings"),
    [
        ("2d6 >= 5", ["2d6cs>=5", "(2d6) >= 5"]),
        ("2d6 == 6", ["2d6cs=6", "(2d6) == 6"]),
        ("3d6>4", ["3d6cs>4", "(3d6)>4", "3d6cs>=4"]),
        ("5d10>=8+2", ["5d10cs>=8+2", "(5d10)>=8+2"]),
        ("3+2d10>=10", ["3+2d10cs>=10", "3+(2d10)>=10"]),
        ("4d6-L >= 6", ["4d6-L cs>=6", "(4d6-L) >= 6"]),
        ("let n = 5; n d10>=8", ["let n = 5; n d10cs>=8", "let n = 5; (n d10)>=8"]),
        ("let p = 5d10; p>=8", ["let p = 5d10; count(p, >=8)", "let p = 5d10; (p)>=8"]),
        ("let t = 8; 5d10>=t", ["let t = 8; count(5d10, >=t)", "let t = 8; (5d10)>=t"]),
        ("d8! >= 4", ["d8!>=4", "(d8!) >= 4"]),
        ("5d10! >= 8", ["5d10!>=8", "5d10!cs>=8", "(5d10!) >= 8"]),
        ("d8!>=10", ["(d8!)>=10"]),
        ("d6ro <3", ["d6ro<3", "(d6ro) <3"]),
        ("d6!=3", ["d6!3", "(d6)!=3"]),
        ("{2d6, d8}kh1", ["pool(2d6, d8)kh1", "{(2d6), d8}kh1"]),
        ("{2d6, 4d6kh3}kh1", ["pool(2d6, (4d6kh3))kh1", "{(2d6), 4d6kh3}kh1"]),
        ("let a = 2d6; {a, d8}kh1", ["let a = 2d6; pool(a, d8)kh1", "let a = 2d6; {(a), d8}kh1"]),
        ("let p = {2d6, d8}; run(p)", ["let p = pool(2d6, d8); run(p)", "let p = {(2d6), d8}; run(p)"]),
        ("{2d8, 2d8}>=12", ["pool(2d8, 2d8)cs>=12", "{(2d8), (2d8)}cs>=12", "({2d8, 2d8})>=12"]),
        ("{2d6+d8}kh2", ["(2d6+d8)", "{2d6+d8}kh2"]),
        ("d66", ["10*d6 + d6", "d{1..66}"]),
        ("2*d666", ["2*(100*d6 + 10*d6 + d6)", "2*d{1..666}"]),
        ("2d66kh1", ["2d{11..16,21..26,31..36,41..46,51..56,61..66}kh1", "2d{1..66}kh1"]),
        ("6#4d6kh3", ["4d6kh3", "repeat(6, 4d6kh3)", "6 # 4d6kh3"]),
        ("1d20cs>19+5", ["1d20+5", "count(1d20, >19)+5"]),
        ("2d20kh1cs20", ["2d20kh1", "count(2d20kh1, 20)"]),
        ("8d4kh4!", ["8d4!kh4", "{8d4kh4}!"]),
        ("max(2d6)", ["({2d6}kh1)", "(2d6)"]),
        ("3d6x2", ["3d6*2", "3d6!2"]),
    ],
)
def test_two_readings_get_no_answer_and_each_has_a_spelling(text, spellings):
    with pytest.raises(AmbiguityError, match=r"\?") as question:
        exact_odds(text)
    readings = question.value.notes
    assert [reading.expression for reading in readings] == spellings
    assert all(spelling in str(question.value) for spelling in spellings)
    answers = [exact_odds(reading.expression, dialect=reading.dialect).outcomes for reading in readings]
    assert all(answers.count(answer) == 1 for answer in answers)


def test_a_sweep_reads_its_text_alike_for_every_value():
    totals = sweep_odds("2d6 >= dc", "dc", range(2, 13))
    assert [36 * odds.chance for odds in totals.odds] == [36, 35, 33, 30, 26, 21, 15, 10, 6, 3, 1]
    for text, name in (("5d10 >= n", "n"), ("n d10 >= 8", "n"), ("5d(n) >= 8", "n")):
        with pytest.raises(AmbiguityError, match="count dice"):
            sweep_odds(text, name, range(1, 11))


ROLLS = st.sampled_from(
    ["d4", "d6", "2d4", "2d6", "4d4", "5d6", "3d4kh2", "2d6kl1", "2dF", "2d4ro1", "(2d4)"]
)
MEMBERS = ["d4", "2d4", "3d2", "3d3kh2", "2d4kl1", "2dF", "(2d4)", "d4+1", "3", "pool(2d4)", "{d4,d3}"]
TERMS = st.lists(ROLLS | st.integers(0, 7).map(str), min_size=1, max_size=3)
SIGNS = st.sampled_from(["<", "<=", ">", ">=", "==", "!="])
SETTINGS = st.sampled_from(["{}", "if {} then d4 else 0", "({}) + 1", "not {}"])


def compared(setting, left, sign, right, gap=""):
    return setting.format(gap.join([f"{gap}+{gap}".join(left), sign, f"{gap}+{gap}".join(right)]))


def assert_alike_unless_asked(*texts):
    first, second = map(outcomes_unless_asked, texts)
    assert first is None or second is None or first == second, texts


@given(SETTINGS, TERMS, SIGNS, TERMS, st.randoms())
@settings(max_examples=300)
def test_swapping_the_terms_of_a_sum_gives_no_other_answer(setting, left, sign, right, chooser):
    swapped = [chooser.sample(side, len(side)) for side in (left, right)]
    assert_alike_unless_asked(
        compared(setting, left, sign, right), compared(setting, swapped[0], sign, swapped[1])
    )


@given(SETTINGS, TERMS, SIGNS, TERMS, st.data())
@settings(max_examples=300)
def test_naming_a_term_of_a_comparison_gives_no_other_answer(setting, left, sign, right, data):
    terms = [*left, *right]
    place = data.draw(st.integers(0, len(terms) - 1))
    named, terms[place] = terms[place], "it"
    with_name = compared(setting, terms[: len(left)], sign, terms[len(left) :], " ")
    assert_alike_unless_asked(compared(setting, left, sign, right, " "), f"let it = {named}; {with_name}")


@given(
    st.lists(st.sampled_from(MEMBERS), min_size=1, max_size=3),
    st.sampled_from(["{%s}kh1", "{%s}>=4", "{%s}==2", "matches({%s})", "count(pool(%s), 2)", "pool(%s)kl1"]),
    st.data(),
)
@settings(max_examples=300)
def test_naming_a_member_of_a_pool_gives_no_other_answer(members, form, data):
    place = data.draw(st.integers(0, len(members) - 1))
    with_name = form % ",".join([*members[:place], "it", *members[place + 1 :]])
    assert_alike_unless_asked(form % ",".join(members), f"let it = {members[place]}; {with_name}")


@given(
    st.sampled_from(["d6", "2d4", "5d6", "1+3d6", "{d4,d6}"]),
    st.sampled_from(["", "kh1", "xo", "r", "ro", "ro1", "cs", "min2", "dl1"]),
    SIGNS,
    st.integers(2, 7).map(str),
    st.sampled_from(["", "+1", "+d4", "d4"]),
    st.lists(st.sampled_from(["", " "]), min_size=4, max_size=4),
)
@settings(max_examples=400)
def test_adding_spaces_gives_no_other_answer(dice, modifier, sign, number, rest, gaps):
    pieces, answers = (modifier, sign, number, rest), []
    for text in (dice + "".join(pieces), dice + "".join(map(str.__add__, gaps, pieces))):
        try:
            answers.append(exact_odds(text).outcomes)
        except NotationError:
            continue
    assert answers[1:] in ([], answers[:1])


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        ("/r d8 + 2[strength] # damage", "6.5"),
        ("[[2d4]]", "5"),
        ("!roll 2d6 [fire] + d4 [cold]", "9.5"),
        ("d20 + 5 #2d6 on a hit", "15.5"),
        ("d6min2", "22/6"),
        ("d6mi2", "22/6"),
        ("4d10>=7f1", "1.2"),
        ("d10!>=7", "55/6"),
        ("5d10!10>=8", "5/3"),
        ("d6!p", "4"),
        ("d6x", "4.2"),
        ("4d6-L", "15869/1296"),
    ],
)
def test_what_players_paste(text, mean):
    assert exact_odds(text).mean == Fraction(mean)


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("2d6cs>=5", "Roll two d6, and count those that show 5 or more."),
        ("2d6 >= 7", "Roll two d6, and add them up. Is the result at least 7?"),
        ("d20+5 >= 15", "Roll a d20, and add 5. Is the result at least 15?"),
    ],
)
def test_readings(text, reading):
    assert exact_odds(text).reading == reading


@pytest.mark.parametrize(("text", "mean"), [("2d6r<2", "9"), ("10d6>4", "5"), ("d6!>5", "21/4")])
def test_a_note_tells_where_a_sign_means_more_in_roll20(text, mean):
    (note,) = exact_odds(text).notes
    assert note.offer == "Read as Roll20"
    assert exact_odds(note.expression, dialect=note.dialect).mean == Fraction(mean)


@pytest.mark.parametrize(
    "text", ["3d6+2", "4d6kh3", "d20+5>15", "2d6r<=2", "2d6r1", "5d10cs>7", "5d10>=8", "d6!"]
)
def test_no_other_text_has_a_note(text):
    assert exact_odds(text).notes == ()


@pytest.mark.parametrize(
    ("text", "cause", "mended"),
    [
        ("a = d20; a+5", "start with let", "let a = d20; a+5"),
        ("let a = d4\nB = d20\na+B", "start with let", "let a = d4\nlet B = d20\na+B"),
        ("2d6 // cold", "comment starts with #", "2d6 # cold"),
        ("4d6 t5 f1", "target number", "4d6cs>=5f<=1"),
        ("4dF.2", "Fate dice", "4dF"),
        ("dF.1", "Fate dice", "d{-1,0,0,0,0,1}"),
        ("2d6>=7 for damage", "means nothing", "2d6>=7 # for damage"),
        ("d20 res", "means nothing", "d20 # res"),
        ("d8+d6 + 2d10 keep highest 2", "after their pool", "pool(d8, d6, 2d10)kh2"),
        ("4d6+2 drop lowest", "after the dice", "4d6dl1+2"),
        ("d20+2 + highest of 2d6 >= 15", "keep the highest", "d20+2 + 2d6kh1 >= 15"),
        ("d20 + highest(2d6)", "keep the highest", "d20 + 2d6kh1"),
        ("best 3 of 4d6", "keep the best", "4d6kh3"),
        ("worst of 12d20", "keep the worst", "12d20kl1"),
        ("8d6 count 5+", "count dice", "8d6cs>=5"),
        ("8d6! hits on 5+", "count dice", "8d6!cs>=5"),
        ("8d6 count 6s", "count dice", "8d6cs=6"),
        ("2d12 doubles", "alike", "matches(2d12) >= 2"),
        ("5d6 triples", "alike", "matches(5d6) >= 3"),
        ("let n = 3; nd6", "Put a space", "let n = 3; n d6"),
    ],
)
def test_advice_names_the_cause_and_its_mend_works(text, cause, mended):
    with pytest.raises(NotationError, match=cause) as refusal:
        exact_odds(text)
    assert [note.expression for note in refusal.value.notes] == [mended]
    assert exact_odds(mended).reading


def readings_of_like_dice(text):
    with pytest.raises(AmbiguityError, match="same roll") as question:
        exact_odds(text)
    return {note.offer: exact_odds(note.expression).mean for note in question.value.notes}


@pytest.mark.parametrize(
    ("text", "same", "separate"),
    [
        ("d12 = d12 or 2d12+1 >= 15", "1/2", "145/288"),
        ("2d6 == 7 or 2d6 == 11", "2/9", "23/108"),
        ("(2d6) <= 3 or (2d6) >= 11", "1/6", "23/144"),
        ("d100 <= 5 or D% >= 96", "1/10", "39/400"),
        ("/r 1d20+5>=15 or d20[crit]=20 # hit", "11/20", "229/400"),
        ("3<d6and not(d6 == 6)", "1/3", "5/12"),
        ("d6 == 1 or d4 > 2 and d6 == 2", "1/4", "17/72"),
        ("if d20 == 1 then 0 else if d20 > 10 then d20 else 0", "21/4", "399/80"),
        ("if d4 == 4 then 1 else d4 == 3", "1/2", "7/16"),
        ("2d4kh1 == 4 and 2d4kl1 == 1", "1/8", "49/256"),
        ("matches(2d6) == 2 and d6 + d6 == 12", "1/36", "1/216"),
        ("{d4, d6}kh1 == 1 or {d4, d6}kh1 == 6", "5/24", "29/144"),
        ("count(deal(2, d4), 1) and count(deal(2, d4), 2)", "1/6", "1/4"),
        ('d{a, b} == "a" or d{a,b} == "b"', "1", "3/4"),
        ("let roll = d2\nroll == 1 and (d4 == 1 or d4 == 2)", "1/4", "7/32"),
        ("rule hit(n) = d4 == 4 or d4 >= n; hit(3) + hit(3)", "1", "5/4"),
        ("(d20+9 >= 25) + (d20+9 >= 20) == 2", "1/4", "1/8"),
        ("(d4 >= 2) * (d4 <= 3)", "1/2", "9/16"),
        ("((d4 == 4) * d6 + (d4 >= 2) * d6) == 0", "1/4", "3/16"),
        ("let n = 0; until n do set n = d4 == 1 or d4 == 2 end; turns", "2", "16/7"),
    ],
)
def test_like_dice_in_two_conditions_are_a_question(text, same, separate):
    assert readings_of_like_dice(text) == {
        "The same roll": Fraction(same),
        "Separate rolls": Fraction(separate),
    }


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        ("2d6 = 7 or 11", "2/9"),
        ("let r = 2d6; r = 2 or 3 or 12", "1/9"),
        ("3d6kh1 = 4 or 5", "49/108"),
        ("if d20 = 19 or 20 then 2d8+3 else d8+3", "159/20"),
        ("dF == 1 or -1", "2/3"),
        ("d{0..9} == 1 or 0", "1/5"),
        ("5d6cs=5 or 6", "5/3"),
    ],
)
def test_a_list_of_results_is_offered_as_one_roll(text, mean):
    with pytest.raises(NotationError, match="is no condition") as refusal:
        exact_odds(text)
    assert [exact_odds(note.expression).mean for note in refusal.value.notes] == [Fraction(mean)]


@pytest.mark.parametrize(
    ("text", "means"),
    [
        ("d20 = 19-20", ["1/10", "0"]),
        ("2d6 == 6 \u2013 8", ["4/9", "1/3", "0"]),
        ("count(5d6, 5-6)", ["5/3", "0"]),
        ("let a = d20; if a = 19-20 then 2 else 1", ["11/10", "1"]),
        ("dF == 0-1", ["2/3", "1/3"]),
    ],
)
def test_a_dash_between_two_results_may_be_a_range(text, means):
    with pytest.raises(AmbiguityError, match="a range") as question:
        exact_odds(text)
    assert [exact_odds(note.expression).mean for note in question.value.notes] == list(map(Fraction, means))
    assert exact_odds("d6 == 7-2").mean == Fraction(1, 6)


@pytest.mark.parametrize(
    "text",
    [
        "d6 != 1 or 2",
        "d6 == 5 and 6",
        "1 or 2 == d6",
        "d6 or d8 >= 5",
        "let a = d6; let b = d8; a and b == 6",
    ],
)
def test_a_side_that_is_always_yes_is_refused(text):
    with pytest.raises(NotationError, match="is no condition") as refusal:
        exact_odds(text)
    assert not refusal.value.notes


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        ("count(4d6, 5 or 6)", "4/3"),
        ("count(3d6, 1 and 6, 3)", "3/2"),
        ("count(3d{hit, crit, miss}, hit or crit)", "2"),
        ("let p = 2d6; count(p, 1) or count(p, 6)", "5/9"),
        ("let lucky = 1; d6 == 6 or lucky", "1"),
        ("let left = 2; until not (left and turns < 9) do set left = left - 1 end; turns", "2"),
    ],
)
def test_faces_can_be_listed_with_or_and_a_number_that_may_be_0_is_a_condition(text, mean):
    assert exact_odds(text).mean == Fraction(mean)


def test_where_no_one_roll_fits_both_conditions_the_question_shows_how_to_name_one():
    text = "d4 == 4 or 2d4 == 8"
    assert readings_of_like_dice(text) == {"Separate rolls": Fraction(19, 64)}
    with pytest.raises(AmbiguityError, match="name it, as in let a = "):
        exact_odds(text)


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        ("d20 > 10 and d6 > 3", "1/4"),
        ("d6 == d6 or d4 == 1", "3/8"),
        ("let a = d20; a == 20 or a + 5 >= 15", "11/20"),
        ("rule hit = d20 > 10; hit and hit", "1/4"),
        ("(d6 > 3) + (d6 > 3)", "1"),
        ("(d20+7 >= 15) * d8 + (d20+2 >= 15) * d8", "189/40"),
        ("if d6 > 3 then d6 else 0", "7/4"),
        ("if d2 == 1 then d6 > 3 else d6 > 5", "1/3"),
    ],
)
def test_dice_that_are_plainly_apart_are_no_question(text, mean):
    assert exact_odds(text).mean == Fraction(mean)


def test_a_contest_leaves_its_ties_to_the_user():
    with pytest.raises(NotationError, match="who wins") as refusal:
        exact_odds("d6 vs d6")
    assert [36 * exact_odds(note.expression).chance for note in refusal.value.notes] == [21, 15]


@pytest.mark.parametrize(
    "text", ["4d6 q5", "d20 plus 2d4", "4d6 ie6", "2d6+3 reroll ones", "d20+5 crit on 19"]
)
def test_no_comment_is_offered_that_would_swallow_part_of_the_rule(text):
    with pytest.raises(NotationError, match="means nothing") as refusal:
        exact_odds(text)
    assert refusal.value.notes == ()


@pytest.mark.parametrize(
    ("text", "position", "cause"),
    [
        ("d1!", 2, "never end"),
        ("d6r<7", 2, "never end"),
        ("d6r<6!", 5, "never end"),
        ("2d6 + ", 6, "At the end"),
        ("2d6 3", 4, "side by side"),
        ("8d6 d4", 4, "to add more"),
        ("4d6kh5", 3, "keep 5 of 4"),
        ("(d6", 3, "closing bracket"),
        ("d6)", 2, "never opened"),
        ("d0", 1, "sides"),
        ("d6*1.5", 4, "whole numbers"),
        ("d{1,,2}", 4, "whole number"),
        ("2die", 1, "No die"),
        ("(" * 40, 30, "nested"),
        ("d20 + @str", 6, "character sheet"),
        ("d20 + ?{bonus}", 6, "queries"),
        ("5d6mt", 3, "matching"),
        ("3d6ms>10", 3, "margin of success"),
        ("d20 adv", 4, "2d20kh1"),
        ("d6^2", 2, "Powers"),
        ("d20 >= ac", 7, "has no value"),
        ("1 < d6 + 1 < 5", 11, "two things"),
        ("1 < 3d6 < 5", 8, "two things"),
        ("3d6>4+d8>4", 8, "two things"),
        ("d6!!p", 2, "compound and penetrate"),
        ("if d2 == 1 then 3", 17, "else"),
        ("2d{hit,miss}", 0, "cannot be added"),
        ("nth(d6 + d6, 1)", 4, "not about a total"),
    ],
)
def test_errors_point_at_the_place(text, position, cause):
    with pytest.raises(NotationError, match=cause) as refusal:
        exact_odds(text)
    assert refusal.value.position == position


def test_thirty_brackets_are_within_the_limit():
    assert exact_odds("(1+" * 30 + "d2" + ")" * 30).mean == Fraction(63, 2)
    assert exact_odds("max(1," * 30 + "d2" + ")" * 30).mean == Fraction(3, 2)


def test_an_unknown_dialect():
    with pytest.raises(DiceError, match="Choose roll20, foundry, avrae or anydice"):
        exact_odds("d6", dialect="roll21")
