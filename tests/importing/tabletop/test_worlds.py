import json
import random

import pytest
from filelock import FileLock

import dicelab
from dicelab.core import limits
from dicelab.core.errors import DiceError
from dicelab.importing.rolls import RollReader
from dicelab.importing.sheets.choices import Choices
from dicelab.importing.tabletop.foundry import read_world
from tests.importing.tabletop.samples import die, roll, row
from tests.importing.tabletop.worlds import deletion, long_world, message, write_database, write_world

ROLLS = [11, 12, 3, 20, 6, 7]


@pytest.fixture
def world(tmp_path):
    """Messages are edited and deleted in a later table and in the log, and one comes back."""
    first = [message(number, number + 1) for number in range(6)]
    second = [message(0, 9), message(0, 11), deletion(3), deletion(2)]
    log = [message(1, 12), deletion(4), message(2, 3), message(6, 7, "u2"), message(4, 20), message(7, 1)]
    return write_world(tmp_path / "world", [first, second], [*log, deletion(7)], u1="Red", u2="Зоя")


def values(path, **choices):
    return dicelab.read_rolls(path, "d20", **choices).record.values.tolist()


def test_the_newest_of_each_message_counts_from_any_part_of_the_world(world):
    chat = world / "data/messages"
    for path in (world, world / "world.json", world / "data", chat, *chat.iterdir()):
        assert values(path) == ROLLS
        assert values(path, player="Зоя") == [7]
    assert dicelab.read_rolls(world).notes == ("Left out 2 dice from messages that were deleted.",)


@pytest.mark.parametrize("seed", range(5))
def test_any_history_gives_what_a_dictionary_holds(tmp_path, seed):
    rng, held, changes = random.Random(seed), {}, []
    for _ in range(300):
        number, value = rng.randrange(60), rng.randint(-4, 20)
        held[number] = value
        # A long message spans several blocks of the log.
        padding = "x" * rng.choice([0] * 30 + [70_000]) if len(changes) >= 200 else ""
        changes.append(message(number, value, flavor=padding) if value > 0 else deletion(number))
    world = write_world(tmp_path / "world", [changes[:90], changes[90:200]], changes[200:])
    assert values(world) == [value for _, value in sorted(held.items()) if value > 0]


def test_a_world_is_only_read_even_if_it_is_locked_and_read_only(world):
    def state():
        stats = {path: path.stat() for path in (world, *world.rglob("*"))}
        return {
            p: (s.st_mtime_ns, s.st_ctime_ns, s.st_size and p.is_file() and p.read_bytes())
            for p, s in stats.items()
        }

    with FileLock(world / "data/messages/LOCK"):
        before = state()
        assert values(world) == ROLLS
        assert state() == before
    for path in state():
        path.chmod(0o555)
    before = state()
    assert values(world) == ROLLS
    assert state() == before
    for path in before:
        path.chmod(0o755)


def test_players_are_users_and_else_characters_or_ids(tmp_path):
    speaker = {"speaker": {"alias": "Dwarf"}}
    log = [message(0, 1, **speaker), message(1, 2), message(2, 3, "u2", **speaker), message(3, 4, "u3")]
    world = write_world(tmp_path / "world", log=log, u1="Red")
    each = dicelab.read_all_rolls(world, by_player=True)
    assert {one.name: one.record.n for one in each} == {"d20, Red": 2, "d20, Dwarf": 1, "d20, u3": 1}
    (world / "data/users/000005.ldb").write_bytes(b"damaged")
    assert values(world, player="Dwarf") == [1, 3]
    assert "users cannot be read" in dicelab.read_rolls(world).notes[-1]


def test_an_old_world_is_read_until_it_has_been_migrated(tmp_path):
    (data := tmp_path / "data").mkdir()
    (data / "messages.db").write_text(row("a", roll(die(20, 5))))
    (data / "users.db").write_text(json.dumps({"_id": "u1", "name": "Red"}))
    assert values(tmp_path, player="Red") == [5]
    write_database(data / "messages", log=[message(0, 8)])
    assert values(tmp_path) == [8]


def test_tables_and_logs_that_are_not_in_use_do_not_count(world, tmp_path):
    write_database(old := tmp_path / "old", [[message(50, 2)]], [message(51, 2)])
    (old / "000005.ldb").rename(world / "data/messages/000001.ldb")
    (old / "000004.log").rename(world / "data/messages/000003.log")
    (world / "data/messages/000009.ldb").write_bytes(b"half written")
    assert values(world) == ROLLS


@pytest.mark.parametrize("name", ["000004.log", "000005.ldb", "000006.ldb", "MANIFEST-000002", "CURRENT"])
def test_damage_is_refused_or_noted_and_never_changes_a_roll_in_silence(world, name):
    path, rng = world / "data/messages" / name, random.Random(0)
    whole, outcomes = path.read_bytes(), []
    for at in rng.choices(range(len(whole)), k=60):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 1 << at % 8]) + whole[at + 1 :]):
            path.write_bytes(damaged)
            try:
                found = dicelab.read_rolls(world, "d20")
                outcomes.append(found.record.values.tolist() == ROLLS or "half-written" in str(found.notes))
            except DiceError as error:
                outcomes.append("is damaged" in str(error) or "is missing" in str(error))
    assert all(outcomes)


def test_a_half_written_message_and_a_lost_file_are_named(tmp_path):
    log = [message(1, 2), message(2, 3, flavor="x" * 40_000)]
    chat = write_world(tmp_path / "world", [[message(0, 1)]], log) / "data/messages"
    (chat / "000004.log").write_bytes((chat / "000004.log").read_bytes()[:35_000] + bytes(9000))
    assert values(chat) == [1, 2]
    assert "half-written bytes at the end of 000004.log" in dicelab.read_rolls(chat).notes[0]
    (chat / "000004.log").unlink()
    assert "000004.log is missing" in dicelab.read_rolls(chat).notes[0]
    (chat / "000005.ldb").unlink()
    with pytest.raises(DiceError, match=r"“000005\.ldb” is missing"):
        values(chat)


def test_other_folders_are_refused_and_other_files_are_themselves(world, monkeypatch):
    with pytest.raises(DiceError, match="the folder has no Foundry chat"):
        values(world.parent)
    with pytest.raises(DiceError, match="no messages of a Foundry chat"):
        values(world / "data/users")
    for path in (world / "202501.log", world / "data/messages/rolls.csv"):
        path.write_text("4\n5\n")
        assert values(path) == [4, 5]
    monkeypatch.setattr(limits, "MAX_ROLL_FILE_BYTES", 2000)
    with pytest.raises(DiceError, match="over the limit"):
        values(world)


def test_progress_rises_to_the_end_and_can_be_cancelled(tmp_path):
    def cancel(share):
        if share > 0.3:
            raise DiceError("Cancelled.")

    reader, shares = RollReader.of_file(long_world(tmp_path / "world", 200)), []
    reader.watch = cancel
    with pytest.raises(DiceError, match="Cancelled"):
        reader.read(Choices())
    reader.watch = shares.append
    assert reader.read(Choices()).record.counts == (10,) * 20
    assert shares == sorted(shares)
    assert len(set(shares)) > 20
    assert shares[-1] == 1


def test_what_looks_like_a_roll_and_is_not_read_is_counted(tmp_path):
    card = '<div class="dice-formula">2d6 + 1</div><h4 class="dice-total">9</h4>'
    odd = [
        message(50, 1, content=""),
        (b"!messages!a", row("a", {"formula": "1d20", "total": 4}).encode()),
        (b"!messages!b", row("b", content=card).encode()),
        (b"!messages!c", row("c", {"formula": "7", "total": 7}).encode()),
        (b"!messages!d", b"{"),
    ]
    log = read_world(write_world(tmp_path / "world", log=odd) / "data/messages")
    assert (log.record(20).n, log.unread(20), log.unread(6)) == (1, 2, 3)
