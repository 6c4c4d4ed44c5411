"""The odds of dice expressions."""

from collections.abc import Iterable, Mapping
from itertools import islice

from dicelab.core import limits
from dicelab.core.errors import DiceError, quoted
from dicelab.core.text import abridged
from dicelab.library.dice import DieLike, get_die
from dicelab.library.notebook import show
from dicelab.odds.distribution import Distribution
from dicelab.odds.exact import Odds, Sweep, SweepGrid
from dicelab.odds.notation.source import Note
from dicelab.odds.outputs import AnyDiceOutput
from dicelab.odds.program import AnyDiceProgram, Program, as_anydice, parse, sweep, sweep_both
from dicelab.odds.simulate import Sample

__all__ = [
    "AnyDiceOutput",
    "Distribution",
    "Note",
    "Odds",
    "Sample",
    "Sweep",
    "SweepGrid",
    "anydice_outputs",
    "exact_odds",
    "roll_expression",
    "sweep_grid",
    "sweep_odds",
]


def _checked_text(expression: str) -> str:
    if not isinstance(expression, str):
        raise DiceError("Give an expression, such as 3d6+2.")
    return expression


def _checked_value(name: str, number: int) -> int:
    return limits.whole_number(f"The value of {quoted(name)}", number, -limits.MAX_RESULT, limits.MAX_RESULT)


def _checked_values(values: Mapping[str, int] | None) -> dict[str, int]:
    if not isinstance(values, Mapping | None):
        raise DiceError(f"The values must be names with their numbers, not {quoted(values)}.")
    return {
        str(name).strip().lower(): _checked_value(name, number) for name, number in (values or {}).items()
    }


def _checked_range(name: str, over: Iterable[int] | int) -> list[int]:
    # One value past the limit is enough to be refused.
    numbers = islice(over if isinstance(over, Iterable) else [over], limits.MAX_SWEPT_VALUES + 1)
    return [_checked_value(name, number) for number in numbers]


def as_program(
    expression: str, die: DieLike | None, dialect: str | None = None, values: Mapping[str, int] | None = None
) -> Program:
    """Return the program for arguments that a user gave."""
    # Predicting the die's odds must not use up the time that the expression is allowed.
    die = None if die is None else get_die(die).as_rolled
    return parse(_checked_text(expression), die, dialect=dialect, values=_checked_values(values))


def exact_odds(
    expression: str,
    die: DieLike | None = None,
    *,
    dialect: str | None = None,
    values: Mapping[str, int] | None = None,
) -> Odds:
    """Returns the exact distribution of a dice expression, in fractions.

    expression: such as `3d6 + 2`, `4d6kh3`, `d20 + 5 >= 15` or `matches(5d6)`.
    die: what the word `die` stands for in it: a `Die`, its name or its file's path.
    dialect: `"roll20"`, `"foundry"`, `"avrae"` or `"anydice"`, to read it as that program does.
        An AnyDice program is also recognised without it, and gives its first output.
    values: numbers for the names in it, such as `{"ac": 15}`.

    >>> exact_odds("4d6kh3").mean
    Fraction(15869, 1296)
    >>> exact_odds("2d20kh1 + 5").at_least(20)
    Fraction(51, 100)
    >>> exact_odds("2d6cs>=5").reading
    'Roll two d6, and count those that show 5 or more.'
    """
    program = as_program(expression, die, dialect, values)
    return program.outputs()[0] if isinstance(program, AnyDiceProgram) else program.odds()


def anydice_outputs(program: str) -> list[AnyDiceOutput]:
    """Returns the exact odds of each output of an AnyDice program, in their order.

    program: its text, which may run for 10 seconds.

    >>> outputs = anydice_outputs('loop N over {1..2} { output Nd6 named "[N] dice" }')
    >>> outputs[1].name, outputs[1].mean
    ('2 dice', Fraction(7, 1))
    """
    return as_anydice(_checked_text(program)).outputs()


def sweep_odds(
    expression: str,
    name: str,
    over: Iterable[int] | int,
    die: DieLike | None = None,
    *,
    dialect: str | None = None,
    values: Mapping[str, int] | None = None,
) -> Sweep:
    """Returns the exact odds of an expression for each value of one name in it.

    expression, die, dialect: as for `exact_odds`.
    name: the name that is swept. It takes the place of any `let` that gives the name a plain number.
    over: its values, at most 200.
    values: numbers for any other names.

    >>> [odds.mean for odds in sweep_odds("n d6", "n", range(1, 3)).odds]
    [Fraction(7, 2), Fraction(7, 1)]
    """
    if not isinstance(name, str) or not isinstance(values, Mapping | None):
        raise DiceError("A sweep needs a name and its values, such as “ac” and range(10, 21).")
    name, die = name.strip().lower(), None if die is None else get_die(die).as_rolled
    numbers = _checked_range(name, over)
    return sweep(
        _checked_text(expression), name, numbers, die, dialect=dialect, values=_checked_values(values)
    )


def sweep_grid(
    expression: str,
    over: Mapping[str, Iterable[int] | int],
    die: DieLike | None = None,
    *,
    dialect: str | None = None,
    values: Mapping[str, int] | None = None,
) -> SweepGrid:
    """Returns the exact odds of an expression for each pair of values of two names in it.

    expression, die, dialect: as for `exact_odds`.
    over: the two names, each with its values: at most 200, and 1,000 pairs. The first names the rows.
    values: numbers for any other names.

    >>> sweep_grid("n d6 + b", {"n": [1, 2], "b": [0, 10]}).texts("Mean")
    [['3.5', '13.5'], ['7', '17']]
    """
    given = over.items() if isinstance(over, Mapping) else ()
    swept = {str(name).strip().lower(): _checked_range(name, numbers) for name, numbers in given}
    if not len(given) == len(swept) == 2:
        raise DiceError('A grid needs two different names with their values: {"a": [1, 2], "b": [3, 4]}.')
    die = None if die is None else get_die(die).as_rolled
    return sweep_both(_checked_text(expression), swept, die, dialect=dialect, values=_checked_values(values))


def roll_expression(
    expression: str,
    n: int,
    die: DieLike | None = None,
    seed: int | None = None,
    *,
    dialect: str | None = None,
    values: Mapping[str, int] | None = None,
) -> Sample:
    """Returns the counts of simulated results. This works also where `exact_odds` would take too long.

    expression, die, dialect, values: as for `exact_odds`.
    n: the number of rolls, up to 10¹².
    seed: as for `roll`.

    >>> round(roll_expression("3d6", 10_000, seed=1).mean)
    10
    """
    roller = as_program(expression, die, dialect, values).roller(seed)
    roller.advance(n)
    return roller.snapshot()


show(Odds, lambda odds: f"{abridged(odds.expression, 60)} · {odds.summary}")
show(AnyDiceOutput, lambda output: f"{abridged(output.title, 60)} · {output.summary}")
show(
    Sweep,
    lambda sweep: (
        f"{abridged(sweep.expression, 60)} · {sweep.name} from {sweep.values[0]} to {sweep.values[-1]}"
    ),
)
show(SweepGrid, lambda grid: f"{abridged(grid.expression, 60)} · by {' and '.join(grid.names)}")
show(Sample, lambda sample: f"{sample.summary} of {sample.expression}")
show(Distribution, lambda odds: f"{len(odds.values):,} values")
