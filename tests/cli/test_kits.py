from dataclasses import replace
from pathlib import Path

import pytest
import trimesh

from dicelab import DiceError, Kit, get_die, get_kit, save_die, save_kit
from dicelab.core.die import Load, Source

SAMPLES = Path(__file__).parents[2] / "tests/store/samples"


def heights(files):
    return [round(float(trimesh.load(file).extents[2]), 3) for file in files]


def test_the_rpg_kit_lies_flat_at_its_customary_sizes(run):
    files = run("kit rpg -o new/set --json").json["files"]
    assert [Path(file).name for file in files[3:5]] == ["rpg-set-d10.stl", "rpg-set-d00.stl"]
    assert heights(files) == [16, 16, 15, 16, 16, 18, 20]
    assert all(len(trimesh.load(file).faces) > 200 for file in files)


def test_a_kit_is_saved_with_its_style_and_opens_the_same(run):
    first = run(
        "kit rpg -o a --mark 20=★ --underline --font black --edges chamfer=0.1 --save kit.json --json"
    )
    kit, again = get_kit("kit.json"), run("kit kit.json -o b --json")
    assert [die.marks[die.values.index(20)] for die in kit.styled if 20 in die.values] == ["★", "★"]
    for one, other in zip(first.json["files"], again.json["files"], strict=True):
        assert Path(one).read_bytes() == Path(other).read_bytes()


def test_a_set_of_blanks_on_one_plate(run):
    (file,) = run("kit efron -o . --plate --blank 1 --size 20 --json").json["files"]
    plate = trimesh.load(file).to_geometry()
    assert (plate.body_count, plate.volume) == (4, pytest.approx(4 * 18**3))
    assert plate.bounds.min() >= 0


def test_a_mesh_lies_flat_unless_told_otherwise(run):
    assert run("mesh d8 -o plain.stl").err == run("mesh d8 -o flat.stl --flat").err == ""
    assert "slicers refuse" in run("mesh d8 -o own.stl --no-flat").err
    plain, flat, own = (trimesh.load_mesh(f"{name}.stl").bounds[:, 2] for name in ("plain", "flat", "own"))
    assert plain == pytest.approx((0, 15), abs=1e-4)
    assert flat == pytest.approx(plain)
    assert own == pytest.approx((-7.5 * 3**0.5, 7.5 * 3**0.5))
    (file, *_) = run("kit efron -o . --no-flat --blank 1 --size 20 --json").json["files"]
    assert trimesh.load_mesh(file).bounds[:, 2] == pytest.approx((-9, 9))


def test_the_first_version_of_a_kit_file():
    kit = get_kit(SAMPLES / "kit-v1.json")
    assert [(die.shape, die.making.size) for die in kit.styled] == [
        ("tetrahedron:round=0.1", 16),
        ("cube:round=0.1", 12),
    ]
    assert (kit.styled[1].marks[-1], kit.style.font) == ("wedge", "black")


def test_a_field_of_a_later_release_is_not_dropped(tmp_path):
    (tmp_path / "kit.json").write_text(
        (SAMPLES / "kit-v1.json").read_text().replace('"edges"', '"shine": 1, "edges"')
    )
    with pytest.raises(DiceError, match="needs a newer dicelab"):
        get_kit(tmp_path / "kit.json")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("kit rgp -o out", "no kit or file"),
        ("kit rpg -o out --mark 21=X", "No die of this kit has the value 21"),
        ("kit rpg -o out --inlay --format stl", "Only 3MF"),
        ("kit rpg -o out --depth 9", "“d4”: A cut of 9 mm"),
        ("kit rpg -o out --blank 1 --underline", "unmarked"),
        ("kit rpg -o out --edges sharp", "sharp"),
        ("kit rpg -o out --plate --depth 9", "“d4”: A cut of 9 mm"),
        ("kit rpg -o out --save absent/kit.json", "its folder does not exist"),
        ("kit rpg -o out --save out/rpg-set-d6.stl", "Cannot write two files"),
        ("mesh d6 -o out.stl --blank 0", "over 0"),
    ],
)
def test_refusals_write_nothing(refusal, line, cause):
    assert cause in refusal(line)
    assert not Path("out").exists()


def test_a_logo_goes_on_one_die_unless_it_is_asked_for_on_all():
    for is_on_all, starred in ((False, [0, 1, 0]), (True, [1, 1, 1])):
        kit = Kit(["d4", "d6", "d6"], logo="★", is_logo_on_all=is_on_all)
        assert [die.marks.count("★") for die in kit.styled] == starred


@pytest.mark.parametrize(
    "line", ["kit sicherman -o .", "kit sicherman -o . --plate", "set mesh sicherman -o ."]
)
def test_names_that_were_not_typed_are_replaced_only_on_request(run, refusal, monkeypatch, line):
    paths = list(map(Path, run(f"{line} --json").json["files"]))
    for path in paths:
        path.write_bytes(b"mine")
    with monkeypatch.context() as patch:
        patch.setattr("dicelab.store.meshes.printable", lambda *_: pytest.fail("It engraved first."))
        message = refusal(line)
    assert all(word in message for word in ("--replace", *(path.name for path in paths)))
    assert {path.read_bytes() for path in paths} == {b"mine"}
    run(f"{line} --replace")
    assert b"mine" not in {path.read_bytes() for path in paths}


def test_the_kit_file_may_go_in_the_new_folder_and_be_saved_again(run):
    run("kit sicherman -o out --save out/kit.json")
    run("kit sicherman -o other --font black --save out/kit.json")
    assert get_kit("out/kit.json").style.font == "black"


def save_loaded(name="d6", **others):
    die = get_die(name).with_load(Load(6, 8, **others))
    save_die(die, "loaded.json")
    return die


def test_mesh_gives_the_pause_and_the_infill(run):
    save_loaded(infill=20)
    made = run("mesh loaded.json -o d6.stl --engrave --json")
    assert (made.json["pause_at"], made.json["infill"], made.err) == (9.8, 20, "")
    said = run("mesh loaded.json -o d6.stl").out
    assert all(words in said for words in ("Pause at 9.8 mm", "20% infill", "a steel ball of 8 mm"))
    assert "fair" not in said
    assert "100% infill" in run("mesh prism:sides=5 -o d7.stl").out
    assert run("mesh d6 -o d6.stl --json").json["pause_at"] is None


def test_a_pocket_that_is_not_laid_flat_says_which_way_is_up(run):
    save_loaded("d12")
    assert "lies so that it reads 6" in run("mesh loaded.json -o own.stl --no-flat").err


def test_a_load_is_refused_where_it_cannot_be(run, refusal):
    save_loaded()
    assert "does not fit" in refusal("mesh loaded.json -o d6.stl --size 10")
    assert "resin" in refusal("mesh loaded.json -o d6.stl --fins")
    assert "Paper cannot hold a steel ball" in refusal("net loaded.json -o d6.svg")
    assert list(Path().glob("d6.*")) == []


def test_ignoring_weights_keeps_a_load(run):
    save_die(replace(save_loaded(), source=Source.BY_HAND), "both.json")
    assert run("mesh both.json -o d6.stl --ignore-weights --json").json["pause_at"] == 9.8


def test_a_plate_has_a_pause_for_each_loaded_die(run):
    save_kit(Kit(["d4", save_loaded()]), "kit.json")
    made = run("kit kit.json -o . --plate --edges round=0.1 --json").json
    assert made["pause_at"] == [None, 9.8]
    assert "Pause at 9.8 mm" in made["warnings"][0]
    assert trimesh.load_mesh(made["files"][0]).body_count == 3
