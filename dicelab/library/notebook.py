"""How a result shows itself: in one line, and in Jupyter as a picture or a table."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import fields
from fractions import Fraction
from html import escape
from typing import TYPE_CHECKING, TypeVar

from dicelab.core.die import Die
from dicelab.core.errors import SetupError
from dicelab.core.text import abridged, approximate, chance, counted, displayed, ordinal, printable
from dicelab.figures.page import Page
from dicelab.figures.qt_setup import qt_running

if TYPE_CHECKING:
    from dicelab.figures.drawing import Figure

_CHART_PAGE, _DIE_PAGE = Page(720, 440, 96), Page(480, 400, 96)
_MOST_ROWS, _MOST_COLUMNS, _LONGEST_CELL = 24, 12, 120
_LONGEST_LINE = 220
# By name, so that showing a table imports nothing for the pictures.
_PICTURED = {
    *("Die", "RealDie", "Net", "RollSeries", "Odds", "Sample", "Judgement", "Record", "Imported", "Log"),
    *("TrialSeries", "ThrowSeries", "Tuning", "Duels", "Groups", "Sweep", "SweepGrid"),
}

Rows = Sequence[Sequence[object]]
Result = TypeVar("Result")


def _figure(result: object) -> "Figure | None":
    from dicelab.core.comparison import most_shifted_value
    from dicelab.core.rolling import Groups, RollSeries
    from dicelab.fairness.record import Record
    from dicelab.fairness.verdict import Judgement
    from dicelab.figures.die.picture import DiePicture
    from dicelab.figures.flat_die import WeightedDie
    from dicelab.figures.making import NetSheet
    from dicelab.figures.odds import odds_picture
    from dicelab.figures.rolls import dot_plot, histogram
    from dicelab.figures.sets import duel_grid
    from dicelab.figures.sweeps import shaded_table, sweep_chart
    from dicelab.figures.throws import odds_of_throws, tuning_chart
    from dicelab.figures.unbias import output_histogram
    from dicelab.figures.verdicts import face_chart
    from dicelab.importing.sheets.choices import Imported
    from dicelab.odds.exact import Odds, Sweep, SweepGrid
    from dicelab.odds.simulate import Sample
    from dicelab.odds.worksheet.shares import Swept
    from dicelab.physics.throwing import ThrowSeries
    from dicelab.physics.tuning import Tuning
    from dicelab.sets.duels import Duels
    from dicelab.shapes.bias import RealDie
    from dicelab.shapes.printing.net import Net
    from dicelab.store.logbook.entries import Log
    from dicelab.unbias.von_neumann import TrialSeries

    match result:
        case Die():
            return DiePicture(result) if result.is_fair else WeightedDie(result.as_rolled)
        case RealDie():
            return _figure(result.die)
        case Net():
            return NetSheet(result)
        case RollSeries():
            return histogram(result)
        case Groups():
            return dot_plot(result, most_shifted_value(result.pooled))
        case Odds() if result.distribution.values:
            return odds_picture([result])
        case Sample():
            return odds_picture([], result)
        case Sweep():
            return sweep_chart([Swept.of(result)])
        case SweepGrid():
            return shaded_table(result)
        case Judgement():
            return face_chart(result, result.title)
        case Record() if result.die.sides > 1:
            return face_chart(result.judged(), result.die.name)
        case Imported() | Log():
            return _figure(result.record)
        case TrialSeries():
            return output_histogram(result, 0)
        case ThrowSeries():
            return odds_of_throws(result)
        case Tuning():
            return tuning_chart([result])
        case Duels():
            return duel_grid(result)
    return None


def png(result: object) -> bytes | None:
    """None for a result without a picture, or if this computer cannot draw. Jupyter then shows text."""
    if _PICTURED.isdisjoint(kind.__name__ for kind in type(result).__mro__):
        return None
    try:
        with qt_running():
            from dicelab.figures.export import to_png

            if (figure := _figure(result)) is None:
                return None
            page = _DIE_PAGE if isinstance(result, Die) and result.is_fair else _CHART_PAGE
            # A net brings its own sheet of paper, which is shown smaller.
            return to_png(figure, getattr(figure, "page", page), page.width)
    except SetupError as error:
        warnings.warn(str(error), stacklevel=1)
        return None


def _table(result: object) -> tuple[str, Rows] | None:
    """A caption, and rows of which the first holds the headings."""
    from dicelab.draws.chances import Seeding
    from dicelab.draws.entries import DrawEntry
    from dicelab.fairness.luck import LuckTable
    from dicelab.sets.balance import CONTEST_HEADINGS, Balance
    from dicelab.sets.dice_set import DiceSet
    from dicelab.sets.orders import Seating
    from dicelab.shapes.facts import Facts
    from dicelab.unbias.race import RaceSeries

    match result:
        case DiceSet():
            faces = (", ".join(map(str, die)) for die in result.dice)
            caption = ". ".join(filter(None, [result.name, result.credit]))
            return caption, [("Die", "Faces"), *zip(result.names, faces, strict=True)]
        case LuckTable():
            return f"{result.headline} {result.caption}", [result.headings, *result.texts]
        case Seating():
            return result.finding, _places("Die", result.places)
        case Seeding():
            return result.method, _places("Entrant", result.chances)
        case Balance():
            return result.finding, [CONTEST_HEADINGS, *(contest.texts for contest in result.contests)]
        case RaceSeries():
            lanes = ((lane.title, lane.results, lane.price if lane.results else "–") for lane in result.lanes)
            return " ".join([result.finding, *result.flaws]), [("Method", "Results", "Rolls each"), *lanes]
        case DrawEntry() if result.order:
            places = ((ordinal(place), *pair) for place, pair in enumerate(result.values.items(), start=1))
            return f"{result.note} Receipt: {result.receipt}", [("Place", "Name", "Number"), *places]
        case Facts():
            facts = ((field.name, getattr(result, field.name)) for field in fields(result))
            return "", [("Fact", "Value"), *((name, _rounded(value)) for name, value in facts)]
    return None


def _rounded(value: object) -> object:
    if isinstance(value, tuple):
        return ", ".join(approximate(part, 5) for part in value)
    return approximate(value, 5) if isinstance(value, float) else "–" if value is None else value


def _places(owner: str, chances: Sequence[Sequence[Fraction]]) -> Rows:
    headings = (owner, *(ordinal(place + 1) for place in range(len(chances))))
    return [headings, *((n, *map(chance, row[:_MOST_COLUMNS])) for n, row in enumerate(chances, start=1))]


def _tag(name: str, text: object, longest: int = _LONGEST_CELL) -> str:
    # Jupyter would typeset whatever stands between two dollar signs.
    safe = escape(displayed(abridged(str(text), longest))).replace("$", "<span>$</span>")
    return f"<{name}>{safe}</{name}>"


def html(result: object) -> str | None:
    """None for a result without a table. A large table is cut short, and says so."""
    if (table := _table(result)) is None:
        return None
    caption, rows = table
    cut = [
        row if len(rows[0]) <= _MOST_COLUMNS else (*row[:_MOST_COLUMNS], "…")
        for row in rows[: _MOST_ROWS + 1]
    ]
    if more := len(rows) - len(cut):
        cut.append(("…", counted(more, "more row")))
    lines = ("".join(_tag("td" if number else "th", cell) for cell in row) for number, row in enumerate(cut))
    return f"{_tag('p', caption.strip(), 1000)}<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"


def show(kind: type[Result], line: Callable[[Result], str]) -> None:
    """Give a class the repr `<Name: line>`, and the methods that Jupyter asks for a picture or a table."""

    def brief(result: Result) -> str:
        text = printable(abridged(" ".join(line(result).split()), _LONGEST_LINE))
        return f"<{type(result).__name__}: {text}>"

    for name, method in {"__repr__": brief, "_repr_png_": png, "_repr_html_": html}.items():
        setattr(kind, name, method)
