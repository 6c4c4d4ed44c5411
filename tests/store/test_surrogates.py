"""Half a character in a file, or a name that is not UTF-8, costs nothing else."""

import json
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import dicelab
from dicelab import DiceError, DrawLog, JointDraws, verify_log
from dicelab.draws.entries import hash_of
from dicelab.store.kept_files import make_home
from dicelab.store.lessons import LESSON_FILE
from dicelab.store.settings import SETTINGS, Session
from dicelab.store.tables import save_table
from tests.wine import skip_without_surrogates_in_names

SAMPLES = Path(__file__).parent / "samples"
each_surrogate = pytest.mark.parametrize("half", [chr(0xD800), chr(0xDCE9)], ids=ascii)


def with_each_text_ending_in(value, ending):
    """Yield the value with one of its texts lengthened, or with one more field."""
    if isinstance(value, str):
        yield value + ending
    elif isinstance(value, list) and value:
        yield from ([changed, *value[1:]] for changed in with_each_text_ending_in(value[0], ending))
    elif isinstance(value, dict):
        yield {**value, ending: 1}
        for name, item in value.items():
            yield from ({**value, name: changed} for changed in with_each_text_ending_in(item, ending))


def use_settings(document):
    (path := make_home() / "settings.json").write_text(json.dumps(document))
    SETTINGS.format.write(SETTINGS.format.read(path), path)


def use_joint_draw(document):
    name = json.loads((SAMPLES / "joint-draw-v1.json").read_bytes())["terms"]["id"]
    (make_home("joint-draws") / f"{name}.json").write_text(json.dumps(document))
    JointDraws().void(JointDraws().get())


def use_log(entry):
    (make_home() / "draws.jsonl").write_text(json.dumps(entry | {"hash": hash_of(entry)}) + "\n")
    verify_log()
    DrawLog().draw(["Red", "Green"], pool="bag")


def opening_and_saving(open_file, save_file):
    def use(document):
        (path := make_home() / "file.json").write_text(json.dumps(document))
        save_file(open_file(path), path)

    return use


USES = {
    "settings-v2.json": use_settings,
    "die-v2-marks.json": opening_and_saving(dicelab.get_die, dicelab.save_die),
    "kit-v1.json": opening_and_saving(dicelab.get_kit, dicelab.save_kit),
    "set-v1.json": opening_and_saving(dicelab.get_set, dicelab.save_set),
    "lesson-v1.json": opening_and_saving(LESSON_FILE.read, LESSON_FILE.write),
    "joint-draw-v1.json": use_joint_draw,
    "draws-v1.jsonl": use_log,
}


@each_surrogate
@pytest.mark.parametrize("sample", USES)
def test_a_file_with_a_surrogate_is_as_usable_as_one_with_any_other_sign(tmp_path, monkeypatch, sample, half):
    document, _ = json.JSONDecoder().raw_decode((SAMPLES / sample).read_text(encoding="utf-8"))
    monkeypatch.chdir(tmp_path)
    if sample.startswith("joint-draw"):
        # One of its texts is the name of its log.
        skip_without_surrogates_in_names(tmp_path)

    def outcomes(ending):
        for place, changed in enumerate(with_each_text_ending_in(document, ending)):
            monkeypatch.setenv("DICELAB_HOME", str(tmp_path / f"{ord(ending)}-{place}"))
            try:
                USES[sample](changed)
                yield "used"
            except DiceError:
                yield "refused"

    found = list(outcomes(half))
    assert found == list(outcomes("�"))
    assert "used" in found


@each_surrogate
def test_settings_lose_only_the_half_character(half):
    document = json.loads((SAMPLES / "settings-v2.json").read_bytes())
    use_settings(document)
    before, _ = SETTINGS.restore()
    document["die"]["name"] = document["folder"] = f"🎲{half}"
    use_settings(document)
    assert SETTINGS.restore() == (replace(before, die=before.die.named("🎲�"), folder="🎲�"), "")


@each_surrogate
def test_a_surrogate_from_elsewhere_stops_no_save(tmp_path, half):
    SETTINGS.keep(Session(), Session(tab="Roller", folder=f"\\{half}"))
    assert SETTINGS.restore() == (Session(tab="Roller", folder="\\�"), "")
    save_table([(f"a{half}", 1)], tmp_path / "table.csv")
    assert (tmp_path / "table.csv").read_text(encoding="utf-8-sig") == "a?,1\n"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_joint_draw_finds_its_log_in_a_folder_whose_name_is_not_utf_8(tmp_path):
    (folder := tmp_path / "caf\udce9").mkdir()
    log = DrawLog(folder / "club.jsonl")
    draw = JointDraws(log).join(log.terms(["Red", "Green"]), "Red")
    JointDraws().void(JointDraws().get())
    assert log.find(draw.terms.id).fields["terms"]["id"] == draw.terms.id
