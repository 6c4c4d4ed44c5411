import html
import json
from urllib.parse import quote

import pytest

from dicelab.core.errors import DiceError
from dicelab.importing.tabletop.formats import read_log
from tests.importing.tabletop.samples import RULE, dice_stats, die, found, roll, row, tooltip

POOL = {"class": "PoolTerm", "rolls": [roll(die(6, 6, 2)), roll(die(20, 7))], "results": [{"result": 8}]}
D20 = json.dumps(roll(die(20, 9)))


@pytest.mark.parametrize(
    ("line", "dice", "note"),
    [
        (row("a", roll(POOL)), {6: [6, 2], 20: [7]}, ""),
        (row("a", roll=D20, content="one\u2028line"), {20: [9]}, ""),
        (row("a", roll(die(20, 9)), roll=D20), {20: [9]}, ""),
        (row("a", roll(dice=[die(8, 3)], options={"copy": die(8, 3)})), {8: [3]}, ""),
        (row("a", roll({"operands": [{"term": die(4, 1, kind="BasicDie")}]})), {4: [1]}, ""),
        (row("a", {"dice": [{"faces": 20, "rolls": [{"roll": 4}]}], "parts": ["_d0"]}), {20: [4]}, ""),
        (row("a", roll(die(3, 1, kind="FateDie"), die(2, 1, kind="Coin"))), {}, "2 dice with symbols"),
        (row("a", roll(die(20, 1, 9)), content=tooltip("die d20", 9)), {20: [1, 9]}, ""),
        (row("a", roll(), content=tooltip("die d20 discarded", 3, 9)), {20: [3, 9]}, ""),
        (row("a", roll=D20, content=tooltip("die d20", 9) + tooltip("die d8", 2)), {20: [9], 8: [2]}, ""),
        (row("a", roll=D20, content=tooltip("die d20", 10)), {20: [9]}, "1 die shown in the text"),
        (row("a", content=tooltip("fatedie d3", "+")), {}, "1 die with symbols"),
        (row("a", content=f'<a class="inline-roll" data-roll="{quote(D20)}">9</a>'), {20: [9]}, ""),
        (row("a", roll=D20, content=f'<p data-roll-data="{html.escape(D20)}">'), {20: [9]}, ""),
        (row("a", roll=D20) * 2, {20: [9]}, ""),
        (row("a", roll=D20) + row("a", roll(die(20, 3))) * 2, {20: [3]}, "1 die that a later edit"),
        (row("a", roll=D20) + row("a", content="Hidden"), {20: [9]}, ""),
        (row("a", roll=D20) + '{"$$deleted":true,"_id":"a"}\n', {20: [9]}, "Counted 1 die from messages"),
        ('{"$$indexCreated":{}}\n{"$$deleted":true,"_id":"b"}\n', {}, ""),
        (row("a", roll=D20)[:40] + "\n", {}, "1 damaged line"),
        (row("a", roll=D20[:30]), {}, "1 roll that could not be read"),
    ],
    ids=lambda value: "" if isinstance(value, str) else None,
)
def test_what_a_line_of_the_database_counts_for(line, dice, note):
    text = line + row("last", roll(die(12, 12)))
    assert found(text) == {**dice, 12: [12]}
    assert [note in said for said in read_log(text).notes] == ([True] if note else [])


def test_messages_go_by_their_time_and_a_user_may_speak_as_several():
    text = (
        row("a", roll(die(6, 3)), timestamp=30, speaker={"alias": "Red"})
        + row("b", roll(die(6, 1)), timestamp=10, speaker={"alias": "Green"})
        + row("c", roll(die(6, 2)), timestamp=20, author="u2")
    )
    assert (found(text), found(text, "red"), found(text, "u1")) == ({6: [1, 2, 3]}, {6: [3]}, {6: [1, 3]})
    assert read_log(text).players == ("Green", "u2", "Red")


@pytest.mark.parametrize(
    ("line", "dice", "left_out"),
    [
        ("1d20 + 2 = 17 + 2 = 19", {20: [17]}, 0),
        ("d20 + -1 - 1d4[bane + 1d6] = 17 + -1 - 3 = 13", {20: [17], 4: [3]}, 0),
        ("2d6 + 1d8 + (1d4 + 2) * 2 = 7 + 8 + 3 * 2 = 21", {8: [8]}, 3),
        ("{1d20,1d20}kh + 1d4 = 15 + 2 = 17", {4: [2]}, 2),
        ("2d20kh = 17 = 17", {}, 2),
        ("1d20r1 + 1d6x + 1d20min10 = 5 + 3 + 10 = 18", {}, 3),
        ("1d20 + 2 = 19 = 19", {}, 1),
        ("1d20 + 2 = 2 + 17 = 19", {}, 1),
        ("1d6 = 9 = 9", {}, 1),
        ("I need 1d20 = luck = 20", {}, 0),
    ],
)
def test_an_export_shows_only_plain_single_dice(line, dice, left_out):
    text = RULE.join([f"[1.3.2025, 20:10:07] Red\n19\n{line}", "[1.3.2025, 20:11:00] GM\n1d12 = 12 = 12"])
    assert found(text.replace("\n", "\r\n")) == {**dice, 12: [12]}
    assert sum(int(note.split()[2]) for note in read_log(text).notes) == left_out


def test_the_same_roll_twice_in_a_second_is_two_rolls():
    log = read_log(RULE.join(["[3/1/2025, 8:10:07 PM] Red\n4\n1d6 = 4 = 4"] * 2))
    assert (log.players, len(set(log.keys(6).tolist()))) == (("Red",), 2)


@pytest.mark.parametrize("separator", ",;")
def test_dice_stats_gives_a_tally_for_each_size_that_was_rolled(separator):
    text = dice_stats(D2=[0, 0], D3=[1, 0, 0, "", ""], D4=[4, 3, 2, 0]).replace(",", separator)
    log = read_log(text)
    assert (log.sizes(), log.players, log.record(4).tally) == ((4, 3), (), (4, 3, 2, 0))
    assert len(set(log.keys(4).tolist())) == 9
    with pytest.raises(DiceError, match="does not say who rolled"):
        log.record(4, "Red")


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ({"D4": [1, 2, 3]}, "needs 4 counts, and line 2 has 3"),
        ({"D2": [1, -2]}, "Line 2 holds “-2”"),
        ({"D2": [1, 2], "d2": [1, 2]}, "Line 3 is a second row"),
        ({"D2": [1, 2], "Sum": [3]}, "Line 3 begins with “Sum”"),
        ({"D2": [0, 0]}, "no dice in it"),
        ({"D2": [10**12, 0]}, "the limit"),
    ],
)
def test_doubtful_counts_are_refused(rows, cause):
    with pytest.raises(DiceError, match=cause):
        read_log(dice_stats(**rows))
