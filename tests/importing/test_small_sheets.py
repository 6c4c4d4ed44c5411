"""A small sheet often has two readings. It is read as its writer meant it, or else asked about."""

from collections import Counter

import numpy as np
import pytest

from dicelab import DiceError
from dicelab.importing.sheets.choices import UnclearError
from tests.importing.test_roll_sheets import read, table


def sheets(rolls, sides, rng):
    """Yield each way of writing the rolls down, as its layout and its rows."""
    seen = Counter(rolls)
    whole = [(face, seen[face]) for face in range(1, sides + 1)]
    numbered = list(enumerate(rolls, start=1))
    width = int(rng.integers(2, 6))
    yield "rolls", list(zip(rolls))
    yield "rolls", [rolls[start : start + width] for start in range(0, len(rolls), width)]
    yield "rolls", numbered
    yield "rolls", [("Roll", "Result"), *numbered]
    yield "counts", [[count for _, count in whole]]
    for tally in (whole, sorted(seen.items()), seen.most_common(), list(seen.items())):
        yield "tally", tally
        yield "tally", [("Face", "Count"), *tally]
        yield "tally", list(zip(("Face", "Count"), *tally, strict=True))
    for tally in (whole, sorted(seen.items())):
        yield "tally", list(zip(*tally, strict=True))
        yield "tally", [row[::-1] for row in tally]


def misreadings(seed):
    rng = np.random.default_rng(seed)
    sides = int(rng.choice([4, 6, 6, 8, 10, 12, 20, 100]))
    rolls = rng.integers(1, sides + 1, rng.integers(3, rng.choice([13, 60]))).tolist()
    if len(set(rolls)) == 1:
        # A tally of one row is just two numbers.
        return
    for layout, rows in sheets(rolls, sides, rng):
        text = table(rows).replace(",", rng.choice([",", ";", "\t", " "]))
        for die in (None, f"d{sides}"):
            try:
                record = read(text, die).record
            except DiceError:
                continue
            counted = Counter(dict(zip(record.die.values, record.counts, strict=True)))
            if counted != Counter(rolls) or record.die.sides not in (2, 4, 6, 8, 10, 12, 20, 100):
                yield layout, die, text


@pytest.mark.parametrize("seed", range(25))
def test_a_small_sheet_is_never_misread(seed):
    assert list(misreadings(seed)) == []


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        (
            "1,14\n2,9\n3,12\n4,8\n5,10\n6,17\n",
            {"tally": {1: 14, 2: 9, 3: 12, 4: 8, 5: 10, 6: 17}, "rolls": Counter([14, 9, 12, 8, 10, 17])},
        ),
        ("5,3\n2,2\n6,1\n", {"tally": {5: 3, 2: 2, 6: 1}, "rolls": Counter([5, 3, 2, 2, 6, 1])}),
        ("2,5,6\n1,3,1\n", {"tally": {2: 1, 5: 3, 6: 1}, "rolls": Counter([2, 5, 6, 1, 3, 1])}),
    ],
)
def test_each_answer_gives_its_reading(text, answers):
    with pytest.raises(UnclearError, match="--layout") as caught:
        read(text)
    assert [layout for _, layout in caught.value.readings.values()] == list(answers)
    for layout, expected in answers.items():
        counts = read(text, "d20", layout=layout).record.counts
        assert {face: count for face, count in enumerate(counts, start=1) if count} == expected


@pytest.mark.parametrize(
    "counts",
    [
        (48, 52),
        (27, 22, 30, 21),
        (52, 47, 55, 43, 54, 49),
        (9, 12, 8, 11, 14, 7, 10, 10, 13, 6, 9, 11, 12, 8, 15, 9, 7, 10, 11, 8),
    ],
)
def test_a_bare_tally_of_a_common_die_is_not_asked_about(counts):
    assert tuple(read(table(list(enumerate(counts, start=1)))).record.counts) == counts


def test_a_few_numbered_rolls_of_a_d100_are_no_tally():
    with pytest.raises(UnclearError, match="--layout"):
        read(table(list(enumerate((52, 7, 95, 33, 81, 19), start=1))))
