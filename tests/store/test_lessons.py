import json
import math
import re
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

from dicelab import DiceError, Surface, get_die
from dicelab.core.simulation import Run, run_key
from dicelab.shapes.bias import Mystery
from dicelab.shapes.loading import centre_of_mass
from dicelab.store.die_file import DIE_FILE
from dicelab.store.lessons import LESSON_FILE, Lesson, Screen, Step
from dicelab.store.settings import (
    SETTINGS,
    AnswerSettings,
    HiddenWeights,
    Playing,
    RollerSettings,
    Session,
    TabSettings,
    ThrowSettings,
    UnbiasSettings,
)

SAMPLES = Path(__file__).with_name("samples")
DIE = get_die("disc").made(size=16.0).with_weights("1,4").named("Bent coin")
TABS = TabSettings(
    roller=RollerSettings(
        dice=2, followed=3, hidden=("Fair",), mystery=HiddenWeights(run_key(DIE), 5, "hard", -1, 2)
    ),
    roller_runs=Playing((Run(run_key(DIE, 2, None), 2**64 - 1, 1300),), speed=11, kept_seed=0),
    unbias=UnbiasSettings(method="race", sticky_percent=30),
    unbias_runs=Playing(shows_dice=False),
    throw=ThrowSettings(Surface(0.6, 0.25)),
    answer=AnswerSettings(is_hidden=True),
)


def test_a_lesson_of_version_1_opens_with_the_keys_of_its_runs(tmp_path):
    lesson = LESSON_FILE.read(SAMPLES / "lesson-v1.json")
    assert lesson == Lesson("Bent coin", (Step("Bent coin", Screen("Roller", DIE, TABS, is_whole=True)),))
    LESSON_FILE.write(lesson, tmp_path / "again.json")
    assert LESSON_FILE.read(tmp_path / "again.json") == lesson


def old_lesson_on_throw(tmp_path, **throw):
    document = json.loads((SAMPLES / "lesson-v1.json").read_bytes())
    document |= {"tab": "Throw", "die": json.loads(DIE_FILE.contents(get_die("d6")))}
    document["tabs"]["throw"] |= throw
    (tmp_path / "lesson.json").write_text(json.dumps(document))
    (step,) = LESSON_FILE.read(tmp_path / "lesson.json").steps
    return step


@pytest.mark.parametrize("percent", [3, 10])
def test_an_old_lesson_with_a_shifted_centre_gets_a_ball_that_shifts_it_as_far(tmp_path, percent):
    step = old_lesson_on_throw(tmp_path, favoured=2, load_percent=percent)
    assert step.screen.die.load.value == 2
    # The faces of a 16 mm cube are 8 mm from its centre.
    assert math.hypot(*centre_of_mass(step.screen.die)) == pytest.approx(8 * percent / 100, abs=0.02)
    assert step.text.endswith(f"moves it {percent}%.")


def test_an_old_lesson_says_when_no_ball_reaches_its_shift(tmp_path):
    step = old_lesson_on_throw(tmp_path, favoured=None, load_percent=50)
    assert step.screen.die.load.value == 6
    assert re.search(r"50% of the way.* moves it [12]\d%", step.text)


def test_an_old_lesson_with_an_even_mass_gets_no_ball(tmp_path):
    step = old_lesson_on_throw(tmp_path, mass="even")
    assert (step.screen.die.load, step.text) == (None, "")


def test_settings_of_version_2_open_and_survive_saving(home):
    home.mkdir()
    (home / "settings.json").write_bytes((SAMPLES / "settings-v2.json").read_bytes())
    session, _ = SETTINGS.restore()
    assert session == Session(DIE, "Unbias", "dark", text_size=130, tabs=TABS)
    SETTINGS.keep(session, replace(session, tab="Test"))
    assert SETTINGS.restore() == (replace(session, tab="Test"), "")


@pytest.mark.parametrize(
    ("tabs", "cause"),
    [
        ({"roller": {"dice": 0}}, "roller.dice"),
        ({"roller": {"mystery": {"made_from": "", "secret": 1, "level": "evil"}}}, "mystery.level"),
        ({"roller_runs": {"speed": 99}}, "speed"),
        ({"roller_runs": {"runs": [{"key": "a", "seed": -1}]}}, "seed must be"),
        ({"unbias_runs": {"runs": [{"key": "a", "seed": 1, "steps": 10**30}]}}, "length of a run"),
        ({"throw": {"surface": {"bounce": 5, "friction": 1}}}, "bounce must be"),
        ([], "must be an object"),
    ],
)
def test_a_damaged_lesson_is_refused_with_its_cause(tmp_path, tabs, cause):
    document = json.loads((SAMPLES / "lesson-v1.json").read_bytes()) | {"tabs": tabs}
    (tmp_path / "lesson.json").write_text(json.dumps(document))
    with pytest.raises(DiceError, match=cause):
        LESSON_FILE.read(tmp_path / "lesson.json")


@pytest.mark.parametrize(
    ("name", "weights", "answer", "right"),
    [
        ("d6", "2,2,2,2,2,2", "fair.", {(0, 1)}),
        ("d6", "1,1,3,1,1,1", "biased: 3 was 3 times as likely as each other face.", {(1, 3)}),
        ("d4", "2,1,2,2", "biased: 2 was half as likely as each other face.", {(-1, 2)}),
        ("d4", "1,1,0,1", "biased. Too unlikely: 3 (0%).", {(-1, 3)}),
        ("d2", "1,4", "biased: 2 was 4 times as likely as the other side.", {(1, 2), (-1, 1)}),
        ("d2", "0,1", "biased. Too likely: 2 (100%). Too unlikely: 1 (0%).", {(1, 2), (-1, 1)}),
        ("d3", "1,2,3", "biased. Too likely: 3 (50%). Too unlikely: 1 (16.7%).", {(1, 3), (-1, 1)}),
    ],
)
def test_a_mystery_tells_the_truth_about_any_weights(name, weights, answer, right):
    mystery = Mystery(get_die(name).with_weights(weights))
    guesses = [(0, 1), *((lean, value) for lean in (1, -1) for value in mystery.die.values)]
    assert mystery.answer == f"It was {answer}"
    assert {guess for guess in guesses if mystery.is_solved_by(*guess)} == right


def test_a_saved_secret_stands_for_the_same_die_in_every_release():
    games = [Mystery.hidden_in(secret, get_die("d6"), Fraction(2)) for secret in range(1800)]
    assert [game.odd_values for game in games[:3]] == [{4: 2}, {}, {4: 0.5}]
    assert min(Counter(game.die.weights for game in games).values()) > 70
