import random
from pathlib import Path

import pytest

from dicelab import get_die, reshaped, throw


def shuffled(rolls):
    return " ".join(random.Random(1).sample(rolls, len(rolls)))


def test_throw(run):
    printed = run("throw prism:sides=3,length=1 -n 999 --seed 1 --save d5.json --json").json
    assert sum(face["count"] for face in printed["faces"]) + printed["cocked"] == 999
    assert [(face["value"], face["normal"]) for face in printed["faces"][3:]] == [
        (4, [0, 0, -1]),
        (5, [0, 0, 1]),
    ]
    Path("rolls.txt").write_text(shuffled("123" * 50))
    assert run("test rolls.txt --die d5.json --json").json["prediction"]["verdict"] == "biased"
    assert len(run("throw coin -n 20 --json").json["faces"]) == 3
    assert "In 100 simulated throws" in run("throw d6 -n 100 --load 0,0,0.1 --engraved --bounce 0.1").out


def test_commands_go_by_the_odds_of_the_shape(run):
    pencil = "prism:length=8"
    assert run(f"roll {pencil} -n 500 --json").json["counts"][-2:] == [0, 0]
    printed = run(f"roll {pencil} -n 500").out
    assert ("predicted probability" in printed, "by hand" in printed) == (True, False)
    assert "mean 3," in run(f"odds die --die {pencil}").out
    Path("rolls.txt").write_text(shuffled("12345" * 60))
    judged = run(f"test rolls.txt --die {pencil} --json").json
    assert (judged["verdict"], judged["prediction"]["verdict"] == "biased") == ("biased", False)


def test_tune_a_cuboid_into_a_cube(run):
    printed = run("tune cuboid --surface hard --json").json
    assert (printed["parameter"], printed["low"] <= 1 <= printed["high"] < 1.02) == ("z", True)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("tune d6", "fair by symmetry"),
        ("design 3d6 --exact", "takes 216 equal faces"),
        ("design 5d6", "a factor of 780"),
        ("design d100", "at most 48. Group them into fewer. A fair d100"),
        ("design d6!", "has no end"),
        ("design 7", "only one outcome"),
        ("throw d4 --spans 16,16", "each opposite another"),
        ("throw d6 --spans 16,16", "needs 3 spans, not 2: one across each of 1–6, 2–5 and 3–4"),
        ("throw d6 --spans 16,16,x", "number of millimetres"),
        ("throw d6 --spans 16,163,16.1", "If it is a slip, give 16,16.3,16.1."),
        ("throw d8 --spans 16,16,16,160 --anyway", "span of 160 is too wide"),
        ("throw d6 --load up", "--load takes three numbers"),
        ("throw d6 --friction 0", "friction must be from 0.05"),
        ("throw absent.stl", "Cannot read absent.stl: no such file"),
        ("throw d6 -n 1e9", "number of throws must be from 0"),
    ],
)
def test_refusals(refusal, line, cause):
    assert cause in refusal(line)


@pytest.mark.thorough
def test_a_designed_2d6_throws_as_wanted_and_can_be_made(run):
    printed = run("design 2d6 -o 2d6.json --json").json
    wanted = {str(total): (6 - abs(total - 7)) / 36 for total in range(2, 13)}
    assert (list(printed), printed["wanted"]) == (["wanted", "predicted", "distance"], wanted)
    assert printed["distance"] == pytest.approx(
        sum(abs(printed["predicted"][v] - wanted[v]) for v in wanted) / 2
    )
    die = get_die("2d6.json")
    fresh = throw(die, 30_000, seed=7).predicted_die.probabilities
    assert sum(abs(share - want) for share, want in zip(fresh, wanted.values(), strict=True)) / 2 < 0.01
    assert {low.value + high.value for low, high in zip(die.labels[:6], die.labels[6:], strict=True)} == {14}
    assert (die.tuned_for, reshaped(die, "chamfer=0.1").tuned_for) == ("2d6 on a table", "")
    for line in ("mesh 2d6.json --engrave -o a.stl", "net 2d6.json -o a.svg", "render 2d6.json -o a.png"):
        assert run(line).err == ""


def test_an_exact_design_in_words(run):
    printed = run("design d{hit,hit,miss} --exact --json").json
    assert printed["predicted"] == printed["wanted"] == {"hit": 2 / 3, "miss": 1 / 3}
    assert "right on every table" in run("design 2d4 --exact -o a.json").out
    assert "16 faces" in run("design a.json --exact").out


@pytest.mark.parametrize(("expression", "faces"), [("2d4", 16), ("d{hit,hit,miss}", 6), ("d100", 100)])
def test_an_exact_die_has_the_fewest_faces(run, expression, faces):
    assert f"A fair die with {faces} faces" in run(f"design {expression} --exact").out


def test_calipers(run):
    printed = run("throw d6 --spans 16,12,16 --anyway -n 500 --seed 1 --save d6.json --json").json
    assert [face["count"] > 100 for face in printed["faces"]] == [False, True, False, False, True, False]
    assert get_die("d6.json").making.size == 12
    assert "only real rolls can confirm" in run("throw d8 --spans 16,16,16,16.1 -n 50").out
