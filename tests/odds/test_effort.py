"""Small work on the spot, large work in a second process, and a reading that never asks the clock."""

import subprocess
import sys
from fractions import Fraction

import psutil
import pytest

from dicelab import DiceError, exact_odds, get_die, roll_expression, sweep_odds, tie_rules
from dicelab.core import limits
from dicelab.odds import effort
from dicelab.odds.effort import TooLargeError
from dicelab.odds.program import parse


@pytest.fixture
def no_time(monkeypatch):
    monkeypatch.setattr(effort, "GRACE", 0)


@pytest.mark.parametrize(
    "text",
    ["3d6", "100d100", "1000d6", "20d20kh5", "10d10!kh5", "20d6!", "run(10d10)", "(d10)d6", "d100*d100"],
)
def test_small_answers_need_neither_a_process_nor_time(text, no_time):
    odds = exact_odds(text)
    assert sum(odds.outcomes.values()) + odds.tail == 1


@pytest.mark.parametrize("text", ["100d10>=8", "5d10!10>=8", "20d10kh5>=8", "10d10!kh5>=8", "100000d10>=8"])
def test_a_text_is_read_alike_without_any_time(text, no_time):
    assert parse(text).reading.endswith("count those that show 8 or more.")


@pytest.mark.parametrize(
    "text",
    [
        'let p = 9die!; if count(p, 4) > nth(p, 2) then "many" else "few"',
        "rule flip = d2; " + "if flip == 1 then 1 else " * 80 + "d6",
        "".join(f"let a{index} = d2; " for index in range(90)) + "a0 * a0 + a89",
        "(" * 29 + "d2" + ")d1" * 29,
    ],
    ids=["words", "choices", "names", "brackets"],
)
def test_the_second_process_gives_the_same_odds(text, monkeypatch):
    program = parse(text, get_die("d4").with_weights("1,2,3,1"))
    here = program.odds()
    monkeypatch.setattr(effort, "SMALL_STEPS", 0)
    there = program.odds()
    assert (there.outcomes, there.tail, there.summary) == (here.outcomes, here.tail, here.summary)


def test_sweeps_contests_and_refusals_come_from_the_second_process_too(monkeypatch):
    monkeypatch.setattr(effort, "SMALL_STEPS", 0)
    assert [odds.mean for odds in sweep_odds("n d6", "n", [2, 4]).odds] == [7, 14]
    assert tie_rules("d20", "d20", reach=0).contests[0].wins[0] == Fraction(21, 40)
    with pytest.raises(DiceError, match="divide by zero"):
        exact_odds("d6/(d6-1)")


def test_work_is_ended_at_the_deadline(short_deadline):
    others = set(psutil.Process().children())
    with pytest.raises(TooLargeError, match="over 3 seconds"):
        exact_odds("matches(300d300)")
    with pytest.raises(TooLargeError, match="over 3 seconds"):
        tie_rules("d50000", "d50000", reach=50)
    assert set(psutil.Process().children()) <= others


def test_work_is_ended_when_it_takes_too_much_memory(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ODDS_BYTES", 5_000_000)
    with pytest.raises(TooLargeError, match="over 5 MB of memory"):
        exact_odds("200d100kh100")


@pytest.mark.parametrize("text", ["100000d2", "100000d100000kh1", "1000d6!"])
def test_numbers_too_long_to_hold_are_refused_without_a_process(text, no_time):
    with pytest.raises(TooLargeError, match="too many digits"):
        exact_odds(text)


def test_named_dice_cannot_be_copied_without_limit():
    with pytest.raises(DiceError, match="At most 100,000 named dice"):
        roll_expression("let a = 100000d6; pool(a, a, a)kh1", 1)


def test_a_script_without_a_guard_runs_once(tmp_path):
    lines = [
        "import dicelab, dicelab.odds.effort as effort",
        "effort.SMALL_STEPS, effort.GRACE = 0, 20",
        "print(dicelab.exact_odds('2d6').mean)",
    ]
    (tmp_path / "script.py").write_text("\n".join(lines))
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("7\n", "")
