import pytest

from dicelab import get_die
from dicelab.odds.program import parse
from dicelab.odds.worksheet.rewrites import fair_lookalike, namings, offer_of_die


@pytest.mark.parametrize(
    "text",
    ["4d6kh3", "d20+5 >= 15", "2d6ro<=2 - 1", "5d10cs>=8", "let hp = 30; hp - 2d8 # 7", "count(3d6, 2..5)"],
)
def test_naming_a_number_leaves_the_odds_as_they_were(text):
    program = parse(text)
    found = namings(program, {"n"})
    assert len(found) > 1
    for text, number, _ in found:
        assert (number.name != "n", number.value in number.sweep) == (True, True)
        assert parse(text, defaults={number.name: number.value}).odds().outcomes == program.odds().outcomes


def test_a_number_keeps_the_name_that_its_let_gave_it():
    first = namings(parse("let ac = 15\nd20 >= ac"), ())[0]
    assert (first.text, first.number.name, first.number.sweep) == ("d20 >= ac", "ac", range(10, 21))


def unfair(name):
    die = get_die(name)
    return die.with_weights([2] + [1] * (die.sides - 1))


@pytest.mark.parametrize(
    ("name", "text", "dialect", "offered"),
    [
        ("d20", "2d20kh1 + d200 + D20 # d20", None, "2die kh1 + d200 + die # d20"),
        ("d6", "4d6d1", None, "4died1"),
        ("d100", "d% <= 50", None, "die <= 50"),
        ("d20", "1d20+5", "roll20", "1die+5"),
        ("d6", "3d6>4", "roll20", ""),
        ("d20", "output d20", None, ""),
    ],
)
def test_die_is_offered_only_where_it_changes_nothing_else(name, text, dialect, offered):
    program = parse(text, unfair(name), dialect=dialect)
    assert fair_lookalike(program, unfair(name))
    assert offer_of_die(program, unfair(name), {}).expression == offered
    assert not fair_lookalike(program, get_die(name))


@pytest.mark.parametrize("text", ["d6 + 20", "die - d20", "d200", "let sad20 = d4; sad20"])
def test_other_dice_are_not_taken_for_the_current_one(text):
    assert not fair_lookalike(parse(text, unfair("d20")), unfair("d20"))
