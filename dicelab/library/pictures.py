"""Pictures for scripts and commands. Qt is loaded, without a display, only when one is drawn."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from dicelab.core import limits
from dicelab.core.comparison import most_shifted_value, values_to_follow
from dicelab.core.errors import DiceError
from dicelab.core.limits import as_list, checked
from dicelab.core.rolling import Groups, RollSeries
from dicelab.fairness.luck import LuckTable
from dicelab.fairness.record import Record
from dicelab.fairness.verdict import USUAL_TOLERANCE, parse_tolerance
from dicelab.figures.page import SQUARE_PAGE, Page
from dicelab.figures.qt_setup import qt_running
from dicelab.library.arguments import checked_path
from dicelab.library.dice import DieLike, get_die
from dicelab.library.fairness import as_record
from dicelab.store.files import PathLike

if TYPE_CHECKING:
    from dicelab.figures.drawing import Figure
    from dicelab.odds.exact import Odds, Sweep, SweepGrid
    from dicelab.odds.simulate import Sample
    from dicelab.physics.rigid import RigidBody
    from dicelab.shapes.printing.net import Net

__all__ = [
    "Page",
    "save_card",
    "save_die_picture",
    "save_dot_plot",
    "save_histogram",
    "save_luck_table",
    "save_mesh_faces",
    "save_net",
    "save_odds_chart",
    "save_report",
    "save_sweep_chart",
]


def _save(figure: "Figure", path: PathLike, page: Page | None) -> None:
    from dicelab.figures.export import save_figure

    save_figure(figure, checked_path(path), Page() if page is None else checked("The page", page, Page))


@qt_running()
def save_die_picture(
    die: DieLike,
    path: PathLike,
    page: Page = SQUARE_PAGE,
    *,
    see_through: bool = False,
    show_weights: bool = False,
) -> None:
    """Draw the die in 3D.

    die: a `Die`, its name or its file's path.
    path: ending in `.png`, `.svg` or `.pdf`.
    page: its size, resolution, theme and title.
    see_through: whether to show the far side too.
    show_weights: whether to colour the faces by weight, and note their chances. So that none is hidden,
        the die is then also shown laid flat.

    >>> save_die_picture("d20", "d20.svg")
    """
    from dicelab.figures.die.model import font_to_draw
    from dicelab.figures.die.picture import DiePicture
    from dicelab.figures.flat_die import WeightedDie
    from dicelab.shapes.marks.marking import check_marks

    die = get_die(die)
    check_marks(die, font_to_draw(die.making))
    drawn = WeightedDie if show_weights else DiePicture
    _save(drawn(die.as_rolled if show_weights else die, see_through=see_through), path, page)


@qt_running()
def save_mesh_faces(mesh: "PathLike | RigidBody", path: PathLike, page: Page = SQUARE_PAGE) -> None:
    """Draw each face of a mesh above its letter, so that its numbers can be read off for `mesh_die`.

    mesh: a path as for `open_mesh`, or the body that it gave.
    path: ending in `.png`, `.svg` or `.pdf`.
    page: its size, resolution, theme and title.

    >>> import dicelab
    >>> dicelab.save_mesh("d4", "d4.stl")
    >>> save_mesh_faces("d4.stl", "faces.png")
    """
    from dicelab.figures.die.opened_mesh import FaceSheet, mesh_faces
    from dicelab.library.physics import as_opened

    _save(FaceSheet(mesh_faces(as_opened(mesh))), path, page)


@qt_running()
def save_histogram(
    series: RollSeries, path: PathLike, page: Page | None = None, *, shares: bool = False
) -> None:
    """Draw the histogram of a run, with that of any die beside it.

    series: from `roll`.
    path: ending in `.png`, `.svg` or `.pdf`.
    page: its size, resolution, theme and title.
    shares: whether to show shares, and not counts.

    >>> import dicelab
    >>> save_histogram(dicelab.roll("d6", 600), "rolls.png")
    """
    from dicelab.figures.rolls import histogram

    _save(histogram(checked("The run", series, RollSeries), shares), path, page)


@qt_running()
def save_dot_plot(
    groups: Groups, path: PathLike, page: Page | None = None, *, value: int | None = None
) -> None:
    """Draw a dot for each group's count of one value, against what a fair die or a second die gives.

    groups: from `roll_groups`.
    path: ending in `.png`, `.svg` or `.pdf`.
    page: its size, resolution, theme and title.
    value: the one to count; by default the one that the weights shift most.

    >>> import dicelab
    >>> save_dot_plot(dicelab.roll_groups("d6", groups=30, n=60), "groups.png", value=6)
    """
    from dicelab.figures.rolls import dot_plot

    pooled = checked("The groups", groups, Groups).pooled
    if value is not None and checked("The value", value, int) not in values_to_follow(pooled)[0]:
        raise DiceError(f"The value {value} cannot come up in these rolls.")
    _save(dot_plot(groups, most_shifted_value(pooled) if value is None else value), path, page)


@qt_running()
def save_net(
    net: "Net | DieLike", path: PathLike, *, ignore_weights: bool = False, mono: bool = False
) -> None:
    """Draw a net on its sheet of paper, at true scale.

    net: from `die_net`; or a `Die`, its name or its file's path, for its net on A4.
    path: ending in `.png`, `.svg` or `.pdf`.
    ignore_weights: whether to draw a die whose odds paper would not have. Otherwise it is refused.
    mono: whether to use black and white alone, for a photocopier.

    >>> save_net("d12", "d12.pdf")
    """
    from dicelab.figures.making import NetSheet
    from dicelab.library.nets import Net, die_net
    from dicelab.shapes.printing.mesh import refuse_unprinted

    net = net if isinstance(net, Net) else die_net(net)
    if not ignore_weights:
        refuse_unprinted([net.unprinted])
    sheet = NetSheet(net)
    _save(sheet, path, replace(sheet.page, mono=mono))


@qt_running()
def save_report(
    record: Record,
    path: PathLike,
    tolerance: float | str = USUAL_TOLERANCE,
    *,
    among: int = 1,
    mono: bool = False,
) -> None:
    """Draw the verdict on a die's rolls, and all that stands behind it, on one A4 page.

    record: from `record`, `read_rolls` or the logbook.
    path: ending in `.png`, `.svg` or `.pdf`.
    tolerance: as for `judge`.
    among: from how many dice this one was picked, as `Imported.among` gives it.
    mono: whether to use black and white alone, for a photocopier.

    >>> save_report(Record("d2", tally=(60, 40)), "coin.pdf")
    """
    from dicelab.figures.verdicts import REPORT_PAGE, VerdictReport

    among = limits.whole_number("The number of dice", among, 1, limits.MAX_COUNT)
    _save(
        VerdictReport(as_record(record), parse_tolerance(tolerance), among),
        path,
        replace(REPORT_PAGE, mono=mono),
    )


@qt_running()
def save_luck_table(luck: LuckTable, path: PathLike, page: Page | None = None) -> None:
    """Draw a table of luck, for the group's chat.

    luck: from `read_luck`.
    path: ending in `.png`, `.svg` or `.pdf`.
    page: its size, resolution, theme and title; by default it is as long as the table.

    >>> import dicelab, pathlib
    >>> _ = pathlib.Path("chat.txt").write_text("@Red\\nResult: 1d20 (3)\\nTotal: 3")
    >>> save_luck_table(dicelab.read_luck("chat.txt"), "luck.png")
    """
    from dicelab.figures.luck import LuckPicture

    picture = LuckPicture(checked("The table of luck", luck, LuckTable))
    _save(picture, path, picture.page if page is None else page)


@qt_running()
def save_card(path: PathLike, *, mono: bool = False) -> None:
    """Draw the card for fair results without a computer, on an A4 page.

    path: ending in `.png`, `.svg` or `.pdf`.
    mono: whether to use black and white alone, for a photocopier.

    >>> save_card("card.pdf")
    """
    from dicelab.figures.unbias import CARD_PAGE, LookupCard

    _save(LookupCard(), path, replace(CARD_PAGE, mono=mono))


@qt_running()
def save_odds_chart(
    odds: "Odds | str | Sequence[Odds | str]",
    path: PathLike,
    page: Page | None = None,
    *,
    sample: "Sample | None" = None,
) -> None:
    """Draw exact distributions, or the answers to questions of yes or no as large numbers.

    odds: one or more expressions, or results of `exact_odds`.
    path: ending in `.png`, `.svg` or `.pdf`.
    page: its size, resolution, theme and title.
    sample: from `roll_expression`, laid over the bars of its expression.

    >>> save_odds_chart(["4d6kh3", "3d6"], "odds.svg")
    """
    from dicelab.figures.odds import odds_picture
    from dicelab.library.odds import Odds, Sample, exact_odds

    exact = [one if isinstance(one, Odds) else exact_odds(one) for one in as_list(odds)]
    _save(
        odds_picture(exact, None if sample is None else checked("The sample", sample, Sample)),
        path,
        page,
    )


@qt_running()
def save_sweep_chart(
    sweeps: "Sweep | Sequence[Sweep] | SweepGrid", path: PathLike, page: Page | None = None
) -> None:
    """Draw the mean, the chance of yes or the chance of each word against the number that was swept.

    sweeps: one or more results of `sweep_odds`. Means and chances cannot share a chart.
        A result of `sweep_grid` is drawn alone, as a table with shaded cells.
    path: ending in `.png`, `.svg` or `.pdf`.
    page: its size, resolution, theme and title.

    >>> import dicelab
    >>> save_sweep_chart(dicelab.sweep_odds("d20 + 5 >= ac", "ac", range(10, 21)), "to-hit.svg")
    """
    from dicelab.figures.sweeps import shaded_table, sweep_chart
    from dicelab.odds.exact import Sweep, SweepGrid
    from dicelab.odds.worksheet.shares import Swept

    if isinstance(sweeps, SweepGrid):
        _save(shaded_table(sweeps), path, page)
        return
    if not (given := [checked("A sweep", one, Sweep) for one in as_list(sweeps)]):
        raise DiceError("Give at least one sweep to draw.")
    _save(sweep_chart([Swept.of(one, place=place) for place, one in enumerate(given)]), path, page)
