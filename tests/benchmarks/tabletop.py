"""Reading a tabletop's log takes linear time: 20 MB against 2 MB of each form, and a long world."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from dicelab.importing.tabletop.formats import read_log
from dicelab.importing.tabletop.foundry import read_world
from tests.benchmarks.measure import Result, race
from tests.importing.tabletop.samples import WRITERS, throws
from tests.importing.tabletop.worlds import long_world


def log_of(write, megabytes):
    """Every message is a roll, which is more work for its size than a real chat."""
    size_of_one = len(write(throws(1000))) / 1000
    return write(throws(round(megabytes * 1e6 / size_of_one)))


def worlds():
    with TemporaryDirectory() as folder:
        chats = [long_world(Path(folder, str(count)), count) / "data/messages" for count in (50_000, 5000)]
        long, short = race(*(partial(read_world, chat) for chat in chats), rounds=1)
    return Result("Foundry's world: 50,000 messages, against 5,000", long, short, "ms", within=13)


def run():
    yield worlds()
    for form, write in WRITERS.items():
        long, short = race(*(partial(read_log, log_of(write, size)) for size in (20, 2)), rounds=1)
        yield Result(f"{form}: 20 MB, against 2 MB", long, short, "ms", within=13)
