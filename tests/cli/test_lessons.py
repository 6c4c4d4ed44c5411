"""`lesson list`, and the handouts of `lesson print`."""

import re
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pypdfium2
import pytest

from dicelab import get_die
from dicelab.store.kept_files import home
from dicelab.store.lessons import LESSON_FILE, Lesson, Screen, Step, bundled_lessons

LOADED = get_die("d6").with_weights("1,1,1,1,1,3")
ROLLING = Step(
    "A suspect",
    Screen("Roller", LOADED, pages=("Rolls",), enlarged="Histogram"),
    "Would you play with <b>this</b> die?",
    "No, for it favours sixes.",
    rolls=(1, 599),
)
LESSON = Lesson(
    "Zoë's dice",
    (
        ROLLING,
        Step("Its shape", Screen("Shapes", LOADED), "What can you see from outside?", "Nothing at all."),
        Step("Real rolls", Screen("Test"), "Is it fair?"),
    ),
)
A4, LETTER = (595, 842), (612, 792)


def pages_of(path):
    """The words, the size in points and the picture of each page."""
    with closing(pypdfium2.PdfDocument(path)) as document:
        return [
            (
                " ".join(page.get_textpage().get_text_range().split()),
                tuple(map(round, page.get_size())),
                np.array(page.render().to_numpy())[..., :3],
            )
            for page in document
        ]


def words_of(path):
    return " ".join(words for words, _, _ in pages_of(path))


def test_the_list_has_each_lesson_with_its_number_of_steps(run):
    listed = run("lesson list --json").json
    assert listed == [
        {"id": name, "title": one.title, "steps": len(one.steps)} for name, one in bundled_lessons().items()
    ]
    assert len(listed) == 4
    assert all(one["title"] in run("lesson list").out for one in listed)


def test_a_handout_and_its_key(run):
    LESSON_FILE.write(LESSON, "mine.json")
    Path("rolls.txt").write_text("3 1 4 1 5 6 2 6 5 3 5 2")
    run("log add Private rolls.txt --die d6")
    before = {path: path.read_bytes() for path in home().rglob("*") if path.is_file()}
    assert run("lesson print mine.json -o sheet.pdf --paper a4 --json").json == {"file": "sheet.pdf"}
    run("lesson print mine.json -o key.pdf --answers --paper letter")
    assert {path: path.read_bytes() for path in home().rglob("*") if path.is_file()} == before

    sheet, key = words_of("sheet.pdf"), words_of("key.pdf")
    for step in LESSON.steps:
        assert all(f"{step.title} {step.text}" in words for words in (sheet, key))
        assert step.answer in key
    assert ("Name" in sheet, "Name" in key, "Private" in sheet + key) == (True, False, False)
    assert not re.search(r"sixes|nothing at all|weight|bias|answer|42\.9", sheet, re.I)
    assert "weights 1 : 1 : 1 : 1 : 1 : 3" in key
    assert [size for _, size, _ in pages_of("sheet.pdf")] == [A4] * 2
    assert [size for _, size, _ in pages_of("key.pdf")] == [LETTER] * 2
    assert all(np.ptp(picture, axis=2).max() == 0 for _, _, picture in pages_of("sheet.pdf"))

    # The key's seed gives the counts that stand on the pupils' bars.
    seed = re.search(r"n = 600 rolls · seed (\d+)", key)[1]
    counts = run(f"roll d6 -n 600 --weights 1,1,1,1,1,3 --seed {seed} --json").json["counts"]
    assert " ".join(map(str, counts)) in sheet


def test_a_prediction_is_printed_before_its_rolls_and_asked_only_once(run):
    LESSON_FILE.write(Lesson("A duel", bundled_lessons()["circles-and-ties"].steps[:1]), "mine.json")
    run("lesson print mine.json -o sheet.pdf")
    sheet = words_of("sheet.pdf")
    assert ("Share of rounds" in sheet, sheet.count("?")) == (True, 1)
    assert not re.search("seed|300", sheet)


@pytest.mark.thorough
@pytest.mark.skipif("sys.platform != 'linux'", reason="Elsewhere the country is a setting of the system.")
@pytest.mark.parametrize(("locale", "size"), [("en_US", LETTER), ("es_MX", LETTER), ("en_GB", A4), ("C", A4)])
def test_the_paper_is_that_of_the_country(run, monkeypatch, locale, size):
    monkeypatch.setenv("LC_ALL", f"{locale}.UTF-8")
    LESSON_FILE.write(replace(LESSON, steps=(ROLLING,)), "mine.json")
    run("lesson print mine.json -o sheet.pdf")
    assert pages_of("sheet.pdf")[0][1] == size


@pytest.mark.thorough
@pytest.mark.parametrize("name", bundled_lessons())
def test_each_lesson_prints_with_and_without_its_answers(run, name):
    run(f"lesson print {name} -o sheet.pdf")
    run(f"lesson print {name} -o key.pdf --answers")
    sheet, key = (re.sub(r"\W", "", words_of(path)) for path in ("sheet.pdf", "key.pdf"))
    for step in bundled_lessons()[name].steps:
        text, answer = (re.sub(r"\W", "", words) for words in (step.text, step.answer))
        assert (text in sheet, text in key, answer in key) == (True, True, True), step.title
        assert not answer or answer not in sheet


def test_refusals_name_their_cause(refusal):
    first = next(iter(bundled_lessons()))
    assert first in refusal("lesson print nonsense -o sheet.pdf")
    assert "missing.json" in refusal("lesson print missing.json -o sheet.pdf")
    assert ".pdf" in refusal(f"lesson print {first} -o sheet.png")
    assert "Cannot write" in refusal(f"lesson print {first} -o nowhere/sheet.pdf")
