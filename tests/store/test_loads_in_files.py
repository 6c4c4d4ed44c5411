"""A load is kept in every file that holds a die, in such a way that dicelab 0.1 refuses the file."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from dicelab import DiceError, Kit, Logbook
from dicelab.core.die import Load
from dicelab.shapes.dice import standard_die
from dicelab.store.die_file import DIE_FILE
from dicelab.store.kit_file import KIT_FILE
from dicelab.store.settings import RECENT_DICE, SETTINGS, Session

SAMPLES = Path(__file__).parent / "samples"
PLAIN, LOAD = standard_die("d6"), Load(6, 8, "brass", 2.5, 40)
LOADED = PLAIN.named("Loaded").with_load(LOAD)
# The format, how it holds a die and gives it back, and the newest version that 0.1 reads.
HOLDERS = {
    "kit": (KIT_FILE, lambda die: Kit((PLAIN, die)), lambda kit: kit.styled[-1], 1),
    "settings": (SETTINGS.format, Session, lambda session: session.die, 2),
    "recent-dice": (RECENT_DICE.format, lambda die: (PLAIN, die), lambda dice: dice[-1], 1),
}


def test_a_die_file_has_a_load_only_if_the_die_has():
    sample = SAMPLES / "die-v2-load.json"
    assert DIE_FILE.read(sample).load == LOAD
    assert json.loads(DIE_FILE.contents(LOADED)) == json.loads(sample.read_bytes())
    assert "load" not in json.loads(DIE_FILE.contents(PLAIN))


@pytest.mark.parametrize("kind", HOLDERS)
def test_only_a_loaded_die_raises_the_version(kind):
    form, holding, die_in, released = HOLDERS[kind]
    for die, version in ((PLAIN, released), (LOADED, released + 1)):
        text = form.contents(holding(die)).decode()
        assert (json.loads(text)["version"], die_in(form.parse(text, "it")).load) == (version, die.load)
    assert die_in(form.read(SAMPLES / f"{kind}-v{released + 1}.json")).load == LOAD


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"metal": "gold"}, "no metal “gold”"),
        ({"value": 7}, "cannot show “7”"),
        ({"ball": 0}, "The ball must be from 1"),
        ({"ball": "8"}, "“load.ball” must be a number"),
        ({"infill": 0.2}, "The infill must be from 5 to 100%"),
        ({"spring": 1}, "needs a newer dicelab"),
    ],
)
def test_a_damaged_load_is_refused(change, cause):
    document = json.loads(DIE_FILE.contents(LOADED))
    document["load"] |= change
    with pytest.raises(DiceError, match=cause):
        DIE_FILE.parse(json.dumps(document), "it")


def version_of(book, statement="PRAGMA user_version"):
    with closing(sqlite3.connect(book.database.path)) as connection:
        return connection.execute(statement).fetchone()


def test_the_logbook_goes_on_to_version_4_with_its_first_loaded_die(tmp_path):
    book = Logbook(tmp_path / "book.sqlite")
    book.add_values(book.create(PLAIN), [1, 2])
    with pytest.raises(DiceError, match="already has"):
        book.create(LOADED.named("d6"))
    assert version_of(book) == (3,)
    book.create(LOADED)
    book.add_values("d6", [3])
    assert (version_of(book), book.read("Loaded").record.die.load) == ((4,), LOAD)
    assert book.read("d6").record.values.tolist() == [1, 2, 3]


def test_a_rescue_keeps_the_load_and_the_version(tmp_path):
    book = Logbook(shutil.copy(SAMPLES / "logbook-v4.sqlite", tmp_path))
    version_of(book, "PRAGMA user_version = 3")
    assert book.rescue().left_out == ()
    assert (version_of(book), book.read("Loaded").record.die.load) == ((4,), LOAD)
