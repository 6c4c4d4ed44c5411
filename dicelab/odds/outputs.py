"""The outputs of an AnyDice program, as odds under their names."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

from dicelab.core import limits
from dicelab.core.errors import DiceError, quoted
from dicelab.core.text import counted, listed
from dicelab.odds.anydice import Cut, Result
from dicelab.odds.exact import Odds

if TYPE_CHECKING:
    from dicelab.odds.program import Program

# A chart has so many colours.
MOST_DRAWN = 6


@dataclass(frozen=True, eq=False, kw_only=True)
class AnyDiceOutput(Odds):
    """The `Odds` of one output of an AnyDice program, with the `name` that the program gave it.

    Its `title` is that name, with a number if an earlier output has the same. An empty output has no
    outcomes, and None as its mean. `cut_short` says so if one of AnyDice's depths has changed the odds.

    >>> import dicelab
    >>> dicelab.anydice_outputs("output [explode d6]")[0].cut_short
    "cut short by AnyDice's explode depth of 2"
    """

    name: str
    title: str
    cut_short: str
    _mark: str
    _advice: tuple[str, ...]

    @property
    def is_empty(self) -> bool:
        return not self.distribution.values

    def short_name(self, longest: int) -> str:
        return _shortened(self.title, limits.whole_number("The length", longest, 3, 1000)) + self._mark

    def checked(self) -> "AnyDiceOutput":
        """Return the output, or refuse it if it is empty."""
        if self.is_empty:
            raise DiceError(f"The output {quoted(self.title)} is {self.summary}.")
        return self

    @property
    def reading(self) -> str:
        return f"The output {quoted(self.title)} of an AnyDice program. {cut_notice([self])}".strip()

    @property
    def tail(self) -> Fraction:
        return Fraction(0)

    @cached_property
    def mean(self) -> Any:
        return None if self.is_empty else super().mean

    @cached_property
    def spread(self) -> Any:
        return None if self.is_empty else super().spread

    def _below(self, value: float, is_included: bool) -> Fraction:
        self.checked()
        return super()._below(value, is_included)

    @property
    def ends(self) -> tuple[str, str]:
        self.checked()
        return super().ends

    @property
    def summary(self) -> str:
        figures = "empty: it has no results" if self.is_empty else super().summary
        return f"{figures}, {self.cut_short}" if self.cut_short else figures


def _shortened(title: str, longest: int) -> str:
    """Return the title without its middle, since the names that a loop makes differ at their ends."""
    return title if len(title) <= longest else f"{title[: (longest - 1) // 2]}…{title[-(longest // 2) :]}"


def _mark(cuts: Sequence[Cut]) -> str:
    """Return what follows the name wherever it is shown."""
    if not cuts:
        return ""
    return " (cut short)" if any(cut.is_sure for cut in cuts) else " (perhaps cut short)"


def named_outputs(results: Sequence[Result], program: "Program") -> list[AnyDiceOutput]:
    outputs: dict[str, AnyDiceOutput] = {}
    for number, (name, distribution, cuts) in enumerate(results, 1):
        title = " ".join(name.split()) or f"output {number}"
        while title in outputs:
            title += f" (output {number})"
        outputs[title] = AnyDiceOutput(
            title + _mark(cuts),
            distribution,
            None,
            program,
            name=name,
            title=title,
            cut_short=" and ".join(cut.words for cut in cuts),
            _mark=_mark(cuts),
            _advice=tuple(cut.advice for cut in cuts),
        )
    return list(outputs.values())


def titles_of(outputs: Sequence[AnyDiceOutput]) -> str:
    return listed([quoted(_shortened(output.title, 40)) for output in outputs], most=3)


def picked(outputs: Sequence[AnyDiceOutput], pick: str | None) -> AnyDiceOutput:
    """Return the output with this title, or else with this number. Without a pick there must be only one."""
    if pick is None:
        if outputs[1:]:
            raise DiceError(f"The program has {len(outputs):,} outputs, {titles_of(outputs)}. Pick one.")
        return outputs[0]
    choices = {str(number): output for number, output in enumerate(outputs, 1)}
    choices |= {output.title: output for output in outputs}
    if (found := choices.get(" ".join(pick.split()))) is None:
        raise DiceError(
            f"There is no output {quoted(pick)}. The program has {counted(len(outputs), 'output')}: "
            f"{titles_of(outputs)}."
        )
    return found


def cut_notice(outputs: Sequence[AnyDiceOutput]) -> str:
    """Return which of the outputs are cut short, by what, and how to go deeper."""
    by_cut: dict[str, list[AnyDiceOutput]] = {}
    for output in outputs:
        if output.cut_short:
            by_cut.setdefault(output.cut_short, []).append(output)
    sentences = [f"{titles_of(some)} {'are' if some[1:] else 'is'} {cut}." for cut, some in by_cut.items()]
    # The last output has the depths that the program ends with.
    advice = next((output._advice for output in reversed(outputs) if output.cut_short), ())
    return " ".join([*sentences[:3], *advice])
