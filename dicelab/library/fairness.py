"""Records of real rolls, and the verdict on them."""

from collections.abc import Iterable

from dicelab.core.errors import DiceError
from dicelab.core.limits import as_list, checked
from dicelab.core.rolling import Groups, RollSeries
from dicelab.core.text import counted
from dicelab.fairness import play, verdict
from dicelab.fairness.order import OrderCheck, OrderReport
from dicelab.fairness.play import Effect
from dicelab.fairness.record import Progress, Record
from dicelab.fairness.verdict import USUAL_TOLERANCE, Judgement, PlannedLook, Verdict
from dicelab.library.arguments import checked_path, takes
from dicelab.library.dice import DieLike, get_die
from dicelab.library.notebook import show
from dicelab.store import tables
from dicelab.store.files import PathLike

__all__ = [
    "Effect",
    "Judgement",
    "OrderCheck",
    "OrderReport",
    "PlannedLook",
    "Progress",
    "Record",
    "Verdict",
    "judge",
    "judge_prediction",
    "record",
    "save_rolls",
    "table_effects",
]


def as_record(given: object) -> Record:
    """Return the record, or the one in what `read_rolls` or the logbook gave."""
    return checked("The rolls", getattr(given, "record", given), Record)


def record(die: DieLike, rolls: int | Iterable[int]) -> Record:
    """Returns a record of real rolls, to be judged, unbiased, saved or logged.

    die: a `Die`, its name or its file's path.
    rolls: the numbers that came up, oldest first.

    >>> record("d4", [4, 1, 4]).counts
    (1, 0, 0, 2)
    """
    return Record(get_die(die), rolls)


def _as_counts(counts: Iterable[int]) -> list[int]:
    if isinstance(counts, str | bytes | dict | set) or not isinstance(counts, Iterable):
        raise DiceError("Give the counts as a list, with one for each value in rising order.")
    return as_list(counts)


def judge(
    counts: Iterable[int], tolerance: float | str = USUAL_TOLERANCE, die: DieLike | None = None
) -> Judgement:
    """Returns the verdict on a die's counts: fair within the tolerance, biased or undecided.

    counts: how often each value came up, in rising order of the values.
    tolerance: how far from its share a fair die's value may be, as 0.1 or `10%`.
    die: a `Die`, its name or its file's path. Without one, the values are 1, 2, 3… and equally likely.

    >>> judge([63, 57, 72, 113, 75, 81, 39]).finding
    'Biased after 500 rolls: 4 comes up 58% too often and 7 is 45% too seldom.'
    """
    return verdict.judge(_as_counts(counts), tolerance, None if die is None else get_die(die))


def judge_prediction(
    counts: Iterable[int], predicted: DieLike, tolerance: float | str = USUAL_TOLERANCE
) -> Judgement:
    """Returns the verdict on real rolls against a die's own weights, in place of equal ones.

    counts, tolerance: as for `judge`.
    predicted: a `Die`, its name or its file's path, such as the `predicted_die` of some throws.

    >>> import dicelab
    >>> judge_prediction([3000, 1000], dicelab.get_die("d2").with_weights("3,1")).title
    'As predicted within 10%'
    """
    return verdict.judge_prediction(_as_counts(counts), get_die(predicted), tolerance)


def table_effects(judgement: Judgement, target: int | None = None) -> list[Effect]:
    """Returns the mean, and the chances of `target` or more, of the highest value and of the lowest.

    judgement: from `judge`.
    target: the least roll that succeeds; by default the least of the upper half.

    >>> import dicelab
    >>> len(table_effects(dicelab.judge([100] * 20))) > 0
    True
    """
    return play.table_effects(checked("The judgement", judgement, Judgement), target)


def save_rolls(record: Record | RollSeries | Groups, path: PathLike) -> None:
    """Write the rolls in order, or their tally if some have no order. dicelab reads both back.

    record: from `record`, `read_rolls` or the logbook; or a run from `roll` or `roll_groups`, of up to
        1,000,000 rows.
    path: the CSV file to write.

    >>> save_rolls(Record("d2", tally=(60, 40)), "coin.csv")
    """
    if isinstance(record, RollSeries | Groups):
        run, size = (record.pooled, record.size) if isinstance(record, Groups) else (record, 0)
        tables.save_table(tables.RollTable(*tables.thrown_in(run), group_size=size), checked_path(path))
    else:
        tables.save_rolls(as_record(record), checked_path(path))


takes(Record, "__init__", die=get_die)


show(OrderReport, lambda report: report.finding)
show(Effect, lambda effect: "{} {} (95% interval {}), against a fair {}".format(*effect.texts()))
show(Progress, lambda progress: f"{len(progress.rolls)} checkpoints up to {progress.rolls[-1]:,.0f} rolls")
show(Record, lambda made: f"{counted(made.n, 'roll')} of {made.die.name} · counts {made.counts}")
show(Judgement, lambda judged: judged.finding)
