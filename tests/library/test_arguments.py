"""Every public callable takes names and single values, and refuses only with a `DiceError`."""

import contextlib
import inspect
import math
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import get_args, get_origin

import pytest

import dicelab
from dicelab import DiceError
from tests.library.public import (
    CLASSES,
    FUNCTIONS,
    MADE_BY_HAND,
    PUBLIC,
    good_arguments,
    hints,
    is_value,
    methods,
    named_in,
    signatures,
)

NAMES = {dicelab.Die: "d6", dicelab.DiceSet: "sicherman", dicelab.Surface: "felt", dicelab.Odds: "2d6"}
OUT_OF_RANGE = [-1, -99, 99, 10**30, math.nan, math.inf]
WRONG = [None, 2.5, "nonsense", "a\0b", [], [None], object()]


@pytest.fixture(autouse=True)
def _quick_tuning(monkeypatch):
    monkeypatch.setattr("dicelab.physics.tuning._tuning_length", lambda state, *_: iter([state]))


def parameters(name):
    thing = PUBLIC[name]
    found = hints(thing.__init__ if inspect.isclass(thing) and inspect.isfunction(thing.__init__) else thing)
    return {parameter: found[parameter] for parameter in inspect.signature(thing).parameters}


def call(name, /, **changes):
    return PUBLIC[name](**good_arguments(name) | changes)


TAKERS = [
    pytest.param(name, parameter, kind, id=f"{name}-{parameter}")
    for name in FUNCTIONS + MADE_BY_HAND
    for parameter, hint in parameters(name).items()
    for kind in named_in(hint) & set(NAMES)
]


@pytest.mark.parametrize(("name", "parameter", "kind"), TAKERS)
def test_a_name_or_a_file_will_do(name, parameter, kind, qapp):
    text = "cuboid" if (name, parameter) == ("tune", "die") else NAMES[kind]
    forms = [text]
    if name == "loaded_odds":
        # No name stands for a loaded die.
        text, forms = good_arguments(name)["die"], []
    if save := {dicelab.Die: dicelab.save_die, dicelab.DiceSet: dicelab.save_set}.get(kind):
        save(text, "saved.json")
        forms += ["saved.json", Path("saved.json")]
    for form in forms:
        made = call(name, **{parameter: form})
        held = getattr(made, parameter) if name in CLASSES else None
        assert name not in CLASSES or isinstance(held[0] if name == "Kit" else held, kind)
    with pytest.raises(DiceError, match=r"Give an? (die|set|expression)|no surface"):
        call(name, **{parameter: 6})


def test_the_walk_finds_what_it_should():
    assert {"roll-die", "duels-dice_set", "tune-surface", "Record-die", "save_odds_chart-odds"} <= {
        taker.id for taker in TAKERS
    }


def test_a_name_gives_what_the_thing_gives():
    assert dicelab.roll("d20", 50, seed=1).counts == dicelab.roll(dicelab.get_die("d20"), 50, seed=1).counts
    assert dicelab.duels("efron").wins == dicelab.duels(dicelab.preset_sets()["efron"]).wins
    assert dicelab.exact_odds("2 * die", "d4").mean == 5
    assert dicelab.DiceSet(["d3", [5]]).dice == ((1, 1, 2, 2, 3, 3), (5,))
    with pytest.raises(DiceError, match="those of “d2” are not"):
        dicelab.DiceSet([dicelab.get_die("d2").with_weights("1,2"), "d6"])


def test_a_single_value_will_do_for_a_list(qapp):
    receipt = dicelab.DrawLog("log.jsonl").draw("Red, Green").receipt
    singles = {
        ("cost_table", "dice"): "d7",
        ("fair_results", "rolls"): 1,
        ("place_chances", "weights"): 3,
        ("race_methods", "methods"): "quick",
        ("read_all_rolls", "column"): "1",
        ("read_rolls", "column"): "1",
        ("record", "rolls"): 6,
        ("save_odds_chart", "odds"): dicelab.exact_odds("3d6"),
        ("save_sweep_chart", "sweeps"): dicelab.sweep_odds("n d6", "n", [1, 2]),
        ("sweep_odds", "over"): 3,
        ("verify_log", "receipts"): receipt,
    }
    takes_lists = {
        (name, parameter)
        for name in FUNCTIONS
        for parameter, hint in parameters(name).items()
        if {get_origin(part) for part in (hint, *get_args(hint))} & {Iterable, Sequence}
    }
    # One count is never enough to judge, nor one span or number to make a die.
    assert takes_lists - set(singles) == {
        *(("judge", "counts"), ("judge_prediction", "counts")),
        *(("measured_die", "spans"), ("throw_measured", "spans"), ("mesh_die", "numbers")),
    }
    for (name, parameter), single in singles.items():
        seed = {"seed": 1} if name == "race_methods" else {}
        alone, listed = (call(name, **{parameter: given}, **seed) for given in (single, [single]))
        assert repr(alone) == repr(listed)
    assert dicelab.place_chances("2,1,1") == dicelab.place_chances([2, 1, 1])
    assert sorted(dicelab.JointDraws("log.jsonl").log.latest().order) == ["Green", "Red"]
    book = dicelab.Logbook("book.sqlite")
    book.create("d6")
    assert book.add_values("d6", 4).record.values.tolist() == [4]


def other_errors(function, good, tried):
    found = []
    for parameter, values in tried.items():
        for value in values:
            try:
                with contextlib.suppress(DiceError):
                    repr(function(**good | {parameter: value}))
            except Exception as error:
                found.append(f"{parameter}={value!r}: {error!r}")
    return found


@pytest.mark.parametrize("name", FUNCTIONS + MADE_BY_HAND)
def test_a_function_refuses_only_with_a_dice_error(name, qapp):
    good = good_arguments(name)
    PUBLIC[name](**good)
    tried = {
        parameter: OUT_OF_RANGE + WRONG for parameter, hint in parameters(name).items() if hint is not bool
    }
    assert other_errors(PUBLIC[name], good, tried) == []


METHODS = [f"{name}.{method}" for name, cls in CLASSES.items() if is_value(cls) for method in methods(cls)]


@pytest.mark.parametrize("name", METHODS)
def test_a_method_refuses_only_with_a_dice_error(name, results):
    owner, _, method = name.partition(".")
    book, draws = dicelab.Logbook("book.sqlite"), dicelab.JointDraws("log.jsonl")
    log = book.create(dicelab.get_die("d6").named("Blue"), dicelab.record("d6", [1, 2]))
    draw = draws.join(draws.log.terms(["Red", "Green"]), "Red")
    small = {
        "Die": log.record.die, "Record": log.record, "Logbook": book, "Log": log, "DrawLog": draws.log,
        "JointDraws": draws, "JointDraw": draw, "Distribution": dicelab.exact_odds("d4").distribution,
        "Duels": dicelab.duels("efron"),
    }  # fmt: skip
    function = getattr(small.get(owner) or results[owner], method)
    at_hand = {
        "log": log, "entry": log.last_entry, "last": log.last_entry, "draw": draw, "terms": draw.terms,
        "i": 0, "j": 1, "circle": (0, 1), "picked": [0], "share": 0.1, "players": ["Red", "Green"],
        "fingerprint": "", "revision": 0, "entries": (), "weighted": [(1, 1)],
        "keys": None,
    }  # fmt: skip
    signature = inspect.signature(function).parameters
    good = good_arguments(name) | {key: value for key, value in at_hand.items() if key in signature}
    # `append` and `of_cells` take what the program itself has put together.
    takes_anything = owner in MADE_BY_HAND and method not in ("append", "of_cells")
    tried = {}
    for parameter, hint in hints(function).items():
        if parameter in signature and hint is not bool and takes_anything:
            tried[parameter] = OUT_OF_RANGE + WRONG
        elif parameter in signature and hint in (int, float, int | None):
            tried[parameter] = OUT_OF_RANGE
    assert (
        other_errors(function, good, {p: v for p, v in tried.items() if p not in ("arguments", "options")})
        == []
    )


@pytest.mark.parametrize(
    ("refused", "words"),
    [
        (lambda: dicelab.relabelled("d6", 6, value=1), "The face, counted from 0, must be from 0 to 5"),
        (lambda: dicelab.get_die("d6").probability_of(7), "cannot show “7”. It shows 1 to 6"),
        (lambda: dicelab.die_body("d6").favouring(7, 0.1), "cannot show “7”"),
        (lambda: dicelab.duels("efron").best_answer([0, 1, 2, 3]), "leave at least one"),
        (lambda: dicelab.duels("efron").finding((0, 9)), "from 0 to 3"),
        (lambda: dicelab.save_die("d6", "a\0b"), "Give a file's path"),
        (lambda: dicelab.roll(6, 10), "Give a die, a name such as “d6”"),
        (lambda: dicelab.save_histogram([1, 2], "a.png"), "must be a RollSeries"),
    ],
)
def test_a_refusal_says_what_is_wanted(refused, words, qapp):
    with pytest.raises(DiceError, match=words):
        refused()


def test_a_position_still_counts_from_the_end():
    assert dicelab.relabelled("d6", -1, value=9) == dicelab.relabelled("d6", 5, value=9)
    assert dicelab.get_set("efron").as_die(-1) == dicelab.get_set("efron").as_die(3)


def test_every_type_in_a_public_signature_is_exported():
    # The working parts of a body, a race and an expression, which may change.
    internal = {"Body", "Hull", "OpenedMesh", "Outputs", "RollGroup", "Program", "Bounds"}
    used = {
        kind
        for thing in PUBLIC.values()
        for signature in signatures(thing)
        for hint in signature.values()
        for kind in named_in(hint)
        if inspect.isclass(kind) and kind.__module__.startswith("dicelab")
    }
    assert {kind.__name__ for kind in used - set(CLASSES.values())} == internal


@pytest.mark.parametrize("name", sorted({*FUNCTIONS, *MADE_BY_HAND}))
def test_a_docstring_gives_each_parameter(name):
    prose = inspect.getdoc(PUBLIC[name]).partition(">>>")[0]
    described = re.findall(r"\w+", " ".join(re.findall(r"^[\w, ]+:|`\w+`", prose, re.MULTILINE)))
    assert set(parameters(name)) <= set(described)
