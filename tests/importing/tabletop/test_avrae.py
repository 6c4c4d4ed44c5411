import pytest

from dicelab.importing.tabletop.formats import read_log
from tests.importing.tabletop.samples import found


@pytest.mark.parametrize(
    ("result", "dice", "left_out"),
    [
        ("2d20kh1 (~~4~~, **20**) + 3", {20: [4, 20]}, 0),
        ("2d20kl1 (4, 20) + 1d4 (2) [bless] = `6`", {20: [4, 20], 4: [2]}, 0),
        ("3d6mi2mi3 (1 -> 2 -> 3, **6**, 2 -> 3)", {6: [1, 6, 2]}, 0),
        ("2d4rr1 (~~**1**~~, 2, 3) + 1d6e6 (**6!**, 2)", {4: [1, 2, 3], 6: [6, 2]}, 0),
        ("2 * (~~1d8 (3)~~, 1d8ro<3 (~~2~~, 5))kh1", {8: [3, 2, 5]}, 0),
        ("2d6 (7)", {}, 2),
        ("40d6 (1, 2, 3, ...", {}, 40),
        ("1d% (40)", {}, 1),
        ("1d6 (9)", {}, 1),
        ("1d6*(2)", {}, 1),
        ("(~~1d6 (3)~~, 1d8 (4), 1d10 (**10**))kh2", {6: [3], 8: [4], 10: [10]}, 0),
    ],
)
def test_each_die_counts_as_it_fell(result, dice, left_out):
    text = f"@Red 🎲\n**Result**: {result}\n**Total**: 7\nResult: 1d12 (12)\nTotal: 12"
    assert found(text) == {**dice, 12: [12]}
    assert sum(int(note.split()[2]) for note in read_log(text).notes) == left_out


def test_rolls_alone_are_enough():
    assert found("2d20kh1 (~~4~~, **20**) + 3\n1d20 (7)") == {20: [4, 20, 7]}


@pytest.mark.parametrize(
    ("bot", "person"),
    [
        ("Avrae BOT - Today at 8:10 PM\n", "GM - Today at 8:11 PM\n"),
        ("Avrae\nAPP\n — 3/1/2025 8:10 PM\n", "GM — 3/1/2025 8:11 PM\n"),
        ("Dice\nAPP\n — 20:10\n", "GM\n — 20:11\n"),
        ("AvraeBOTYesterday at 8:10 PM\n", "GMYesterday at 8:11 PM\n"),
        ("Avrae BOT — 01/03/2025\n", "GM — 01/03/2025\n"),
        ("[8:10 PM] BOT Avrae: ", "[8:11 PM] GM: "),
        ("[01-Mar-25 08:10 PM] Avrae#6944\n", "[01-Mar-25 08:11 PM] GM#1\n"),
    ],
)
def test_who_rolled_and_who_only_talked(bot, person):
    text = (
        f"{bot}@Red :game_die:\nResult: 1d20 (3) + 1\nTotal: 4\n"
        f"{person}@Red I wish it were 1d20 (20)\n"
        f"{bot}Green attacks with a Dagger!\nTo Hit: 1d20 (15) + 4 = 19\nDamage: 1d4 (2) [piercing] = 2\n"
    )
    assert found(text) == {20: [3, 15], 4: [2]}
    assert (found(text, "Red"), read_log(text).players) == ({20: [3]}, ("Green", "Red"))
    assert read_log(text).notes == ("Left out 1 die that a person typed or quoted.",)


def test_a_message_that_goes_on_under_a_bare_time():
    text = "Avrae APP — Today at 8:10 PM\n@Red\nResult: 1d6 (3)\n[8:11 PM]\n@Green\nResult: 1d6 (4)"
    assert (found(text, "Red"), found(text, "Green")) == ({6: [3]}, {6: [4]})


@pytest.mark.parametrize("opening", ["(", "(2, ", "((1 + "])
def test_a_set_of_dice_is_told_from_a_table_and_its_total_is_no_roll(opening):
    closing = ")" * opening.count("(")
    text = f"Result: {opening}1d6 (3), 1d8 (2), 1d10 (1){closing}kh2\nTotal: 5"
    assert found(text) == {6: [3], 8: [2], 10: [1]}


def test_a_result_that_shows_no_dice_is_counted_as_unread():
    log = read_log("Result: (1d6,1d8)kh1\nTotal: 6\nResult: 1d6 (3) [fire, cold]\nTotal: 3")
    assert (log.record(6).n, log.unread(6), log.unread(8), log.unread(20)) == (1, 1, 1, 0)


def test_omitted_results_are_counted():
    log = read_log(
        "Rolling 90 iterations...\n2d6 (3, 4) = 7\n[89 results omitted for output size.]\n630 total."
    )
    assert log.record(6).n == 2
    assert log.notes == ("Left out 178 dice from results that Avrae omitted, to keep its message short.",)
