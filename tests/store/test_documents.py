"""Every JSON file is held to its schema, and a refusal names the field."""

import json
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from dicelab import DiceError, Making, get_die
from dicelab.store.die_file import DIE_FILE
from dicelab.store.draws.joint_folder import JOINT_DRAW_FILE
from dicelab.store.kit_file import KIT_FILE
from dicelab.store.lessons import LESSON_FILE, WRITTEN_LESSONS
from dicelab.store.set_file import RECENT_SETS, SET_FILE
from dicelab.store.settings import RECENT_DICE, SETTINGS

SAMPLES = Path(__file__).parent / "samples"
FORMATS = {
    "die-v2": DIE_FILE,
    "kit-v1": KIT_FILE,
    "set-v1": SET_FILE,
    "lesson-v1": LESSON_FILE,
    "lesson-v2": LESSON_FILE,
    "lessons-v1": WRITTEN_LESSONS.format,
    "joint-draw-v1": JOINT_DRAW_FILE,
    "settings-v2": SETTINGS.format,
    "recent-dice-v1": RECENT_DICE.format,
    "recent-sets-v1": RECENT_SETS.format,
}


def parsed_with(sample, path, written):
    """Return the sample's value, with the JSON text `written` in the place that `path` leads to."""
    owner = document = json.loads((SAMPLES / f"{sample}.json").read_bytes())
    for step in path[:-1]:
        owner = owner[step]
    owner[path[-1]] = "HERE"
    return FORMATS[sample].parse(json.dumps(document).replace('"HERE"', written), "it")


@pytest.mark.parametrize("sample", FORMATS)
def test_a_sample_survives_saving(sample):
    value = FORMATS[sample].read(SAMPLES / f"{sample}.json")
    assert FORMATS[sample].parse(FORMATS[sample].contents(value).decode(), "it") == value


@pytest.mark.parametrize("sample", ["die-v2", "kit-v1", "set-v1", "lesson-v2", "joint-draw-v1"])
def test_the_same_fields_are_written_as_in_the_sample(sample):
    path = SAMPLES / f"{sample}.json"
    assert json.loads(FORMATS[sample].contents(FORMATS[sample].read(path))) == json.loads(path.read_bytes())


@pytest.mark.parametrize(
    ("sample", "path", "written", "sentence"),
    [
        (
            "die-v2",
            ["faces", 1, "value"],
            "true",
            "“value” in entry 2 of “faces” must be a whole number, not “true”.",
        ),
        ("die-v2", ["faces", 0], "{}", "“value” is missing from entry 1 of “faces”."),
        ("die-v2", ["making", "size"], "true", "“making.size” must be a number, not “true”."),
        ("die-v2", ["making", "size"], "1" + "0" * 400, "“making.size” cannot be “1000"),
        ("die-v2", ["making", "depth"], "0", "The depth must be from"),
        ("die-v2", ["making", "six_nine"], '""', "Choose dot, underline or none"),
        (
            "die-v2",
            ["source"],
            '"guessed"',
            "“source” must be by-hand, ideal, measured or predicted, not “guessed”.",
        ),
        ("kit-v1", ["dice", 1, "source"], '"x"', "“source” in entry 2 of “dice” must be by-hand, ideal,"),
        ("lesson-v1", ["tabs", "roller", "mystery", "lean"], "2", "must be -1, 0 or 1, not “2”."),
        (
            "lesson-v1",
            ["tabs", "throw", "dialect"],
            '"x"',
            "must be anydice, avrae, foundry or roll20, not “x”.",
        ),
        ("die-v2", ["x` - at `$.faces[99].y"], "1", "needs a newer dicelab"),
        ("kit-v1", ["logo"], "7", "“logo” must be a text or an object, not “7”."),
        (
            "kit-v1",
            ["style", "shine"],
            "1",
            "“shine”, which needs a newer dicelab or is misspelt, in “style”.",
        ),
        ("set-v1", ["dice", 1, "faces", 0], "2.5", "Entry 1 of “faces” in entry 2 of “dice” must be a whole"),
        ("lesson-v2", ["steps"], "[]", "The lesson has no steps."),
        ("lesson-v2", ["steps"], json.dumps([{"title": "", "tab": "Draw"}] * 101), "at most 100 entries."),
        ("lesson-v2", ["steps", 0, "text"], f'"{"x" * 301}"', "can have at most 300 characters."),
        ("lesson-v2", ["steps", 0, "rolls"], "[0]", "entry 1 of “steps” must be at least 1, not “0”."),
        ("lesson-v2", ["steps", 0, "tab"], '"Dice"', "Test, Throw or Unbias, not “Dice”."),
        ("lesson-v2", ["steps", 0, "die"], "null", "In step 1: A step in Roller needs a “die”."),
        ("lesson-v2", ["steps", 1, "die"], '"d1000"', "In step 2: "),
        ("lesson-v2", ["steps", 0, "roles"], "[1]", "“roles”, which needs a newer dicelab or is misspelt"),
        ("lesson-v1", ["tabs", "roller", "dice"], "0", "“tabs.roller.dice” must be at least 1, not “0”."),
        ("lesson-v1", ["tabs", "throw", "seed"], "-1", "In “tabs.throw”: The seed must be from 0"),
        ("joint-draw-v1", ["secret"], '"xyz"', "“secret” is damaged"),
        ("joint-draw-v1", ["reveals", "Red"], "1", "Each entry of “reveals” must be a text"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_refusal_names_the_field(sample, path, written, sentence):
    with pytest.raises(DiceError, match=r"^Cannot open it\. ") as refusal:
        parsed_with(sample, path, written)
    assert sentence in str(refusal.value)


def test_a_weight_that_is_written_as_a_number_keeps_every_digit():
    digits = "0.1000000000000000000000001"
    assert parsed_with("die-v2", ["weights", 0], digits).weights[0] == Fraction(digits)


def test_numbers_and_texts_from_numpy_are_saved():
    die = replace(get_die("d6"), name=np.str_("Blue"), making=Making(np.float64(18.5)))
    assert DIE_FILE.parse(DIE_FILE.contents(die).decode(), "it") == die


def test_commands_that_read_no_file_start_without_msgspec():
    program = """
import contextlib, sys
from dicelab.cli import main
for line in ("roll d6", "draw a b", "set check efron", "kit --help", "mesh --help", "design --help"):
    with contextlib.suppress(SystemExit):
        main(line.split())
print("msgspec" in sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    assert done.stdout.splitlines()[-1] == b"False"
