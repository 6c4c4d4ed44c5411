"""The sentences above the pictures. They use only what has been worked out already."""

import math
from collections.abc import Sequence

from dicelab.core.text import abridged, approximate, counted, listed
from dicelab.odds.simulate import Sample
from dicelab.odds.worksheet.answers import Shown
from dicelab.odds.worksheet.shares import ResultKind, Shares, View, share_text

WORKING = "Working it out…"


def why_nothing(shown: Sequence[Shown]) -> str:
    if shown and shown[0].answer.is_asked:
        return "This can be read in more than one way. Choose a reading under the expression."
    if shown and shown[0].answer.outputs:
        return "There is nothing to draw, as every output of the program is empty."
    if shown and shown[0].answer.problem:
        return "No answer yet. The note under the expression says why."
    start = "Type an expression" if shown else "Press New expression and type one"
    return f"{start}, such as d20 + 5 >= 15, or choose an example."


def is_front_unanswered(shown: Sequence[Shown]) -> bool:
    """Return whether the expression in front has no answer. Then another's must not pass for its own."""
    return bool(shown) and shown[0].answer.shares is None


def _answer(one: Shares, view: View, target: int | None) -> str:
    about = "" if one.is_exact else "about "
    if one.kind is ResultKind.YES_OR_NO:
        return one.verdict
    if one.kind is ResultKind.WORDS:
        word = max(one.words, key=one.words.__getitem__, default=None)
        if word is None or one.words[word] < one.chances.sum():
            return f"the chance of a number is {about}{share_text(min(one.chances.sum(), 1))}"
        tied = [f"“{abridged(each, 30)}”" for each, share in one.words.items() if share == one.words[word]]
        chance = about + share_text(one.words[word])
        if len(tied) > 1:
            return f"the likeliest results are {listed(tied, most=3)}, at {chance} each"
        return f"the likeliest result is {tied[0]}, at {chance}"
    if one.is_zero_or_one and target is None:
        return f"the chance of 1 (yes) is {one.chance_text(one.values == 1)}"
    figure = "unknown, and perhaps infinite" if math.isnan(one.mean) else about + approximate(one.mean, 4)
    mean = f"the mean is {figure}"
    if target is None:
        return mean
    chance = one.chance_text(view.meets(one.values, target))
    return f"the chance of {view.of_target(target)} is {chance}, and {mean}"


def chance_finding(one: Shares, view: View = View.EXACTLY, target: int | None = None) -> str:
    sentence = f"{one.name}: {_answer(one, view, target)}"
    if isinstance(one.source, Sample) and one.kind is not ResultKind.YES_OR_NO:
        sentence += f", from {counted(one.source.n, 'simulated roll')}"
    return f"{sentence}."


def others_finding(others: Sequence[Shares], view: View, target: int | None) -> str:
    """Return the line under the finding. Several exact answers have one number each, so that it is short."""
    if target is not None and any(one.is_zero_or_one for one in others):
        # Another output's target means nothing to a yes or a no.
        rest = others_finding([one for one in others if not one.is_zero_or_one], view, target)
        return " ".join([rest, *(chance_finding(one) for one in others if one.is_zero_or_one)]).strip()
    if len(others) < 2 or not all(
        one.kind is ResultKind.NUMBERS and one.is_exact and math.isfinite(one.mean) for one in others
    ):
        return " ".join(chance_finding(one, view, target) for one in others)
    if target is None:
        return "  ·  ".join(f"{one.name}: {_answer(one, view, target)}" for one in others)
    chances = [f"{one.chance_text(view.meets(one.values, target))} for {one.name}" for one in others]
    return f"The chance of {view.of_target(target)} is {listed(chances, most=len(chances))}."


def chance_question(series: Sequence[Shares], view: View = View.EXACTLY, target: int | None = None) -> str:
    """Return what a class is to predict, while the chances are hidden."""
    names = listed([one.name for one in series], most=4)
    if series[0].kind is ResultKind.YES_OR_NO:
        return f"What is the chance of {names}?"
    if target is not None:
        return f"{names}: what is the chance of {view.of_target(target)}?"
    return f"{names}: which results are the likeliest?"


def left_out(others: Sequence[Shares]) -> list[str]:
    return [f"{one.name} is not drawn here, as its answer is {one.kind.value}." for one in others]
