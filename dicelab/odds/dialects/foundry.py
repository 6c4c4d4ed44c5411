"""Foundry's notation, as its own source reads and rolls it. What Foundry would silently ignore is refused."""

import math
import re

from dicelab.odds.bounds import extent_of
from dicelab.odds.dialects.reader import ComparePoint, DialectTerm, Hint, Reader, totals
from dicelab.odds.dice import Condition, Explosion, FaceChange
from dicelab.odds.questions import SUM, Score
from dicelab.odds.tree import Node, is_rolled, kept

_MOST_DICE = 999
_SELECTIONS = "k[hl]?|d[hl]?"
_RUN_TOGETHER = "Foundry loses the numbers of modifiers whose letters touch. Give this one a number."


class Foundry(Reader):
    title = "Foundry"
    on_comparing = "Foundry compares a total only in braces and with cs, as in {1d20+5}cs>=15."
    decimal = r"[0-9]+\.[0-9]+"
    functions = ("floor", "ceil", "round", "trunc", "abs", "min", "max")
    hints = (
        Hint(r"(?<=\))[a-z]", "Foundry takes no modifier after a round bracket."),
        Hint(r"![!p]", "Foundry has no !! and no !p."),
        Hint(r"!(?=[a-z])", "Foundry has no !. Write x.", "x{top}"),
        Hint(r"!", "Foundry has no !. Write x.", "x"),
        Hint(r"(?<=[0-9])e(?=[<>0-9])", "Foundry has no e. Write x.", "x"),
        Hint(r"ro(?![a-z])", "Foundry has no ro. Its r rerolls once.", "r"),
        Hint(r"(?<=[0-9])f(?=[<>=0-9])", "Foundry has no f. Write df.", "df"),
        Hint(r"mi(?=[0-9])", "Foundry has no mi. Write min.", "min"),
        Hint(r"ma(?=[0-9])", "Foundry has no ma. Write max.", "max"),
        Hint(r"(?<! )sf", "Foundry's sf (subtract failures) is not supported."),
        Hint(r"(?<! )ms", "Foundry's ms (margin of success) is not supported. Subtract the target instead."),
        Hint(r"(?<! )(?:even|odd)", "Foundry's even and odd are not supported."),
        Hint(r"(?<=[0-9]d)[a-z]", "Foundry's coins and special dice are not supported."),
        Hint(r"(?<=[0-9])(?:k[hl]?+|d[hl]|rr?+)(?=[a-z])", _RUN_TOGETHER, r"\g<0>1"),
        Hint(r"(?<=[0-9])xo?+(?=[a-z])", _RUN_TOGETHER, r"\g<0>{top}"),
        Hint(
            r"(?<! )(?:rr?|xo?|min|max|c[sf]|df)(?![a-z])",
            "This fails on Foundry's pools or Fate dice.",
        ),
    )

    def dice(self, number: Node, start: int) -> Node:
        fewest, most, _ = extent_of(number).bounds
        if not 0 <= fewest <= most <= _MOST_DICE:
            self.fail(f"Only 0 to {_MOST_DICE} dice in a term are supported for Foundry.", self.as_dicelab())
        known = f"r|{_SELECTIONS}" + ("" if self.sees("f") else "|rr|xo?|min|max|cs|cf|df")
        return self._modified(self.fate_or_numbered(number), known, int(fewest))

    def enclosed(self) -> Node:
        if self.is_inline():
            self.fail("Foundry has no [[ ]] inside a roll. Use round brackets.")
        if self.sees(r"\("):
            return self.bracketed(self.expression)[0]
        members = self.bracketed(self.whole, takes_several=True)
        known = f"{_SELECTIONS}|cs|cf"
        if self.sees(known) and not any(map(is_rolled, members)):
            self.refuse("modifier on a pool without dice")
        return self._modified(DialectTerm(totals(members), self.refuse), known, len(members))

    def _target(self) -> ComparePoint | None:
        if sign := self.take("[<>]=?|="):
            return self.point("==" if sign[0] == "=" else sign[0], may_be_name=True)
        if self.sees("[0-9]+[<>=]"):
            self.refuse("number before a comparison, which can limit rerolls and explosions,")
        return self.point("==") if self.sees("[0-9(]") else None

    def _modified(self, term: DialectTerm, known: str, fewest: int) -> Node:
        """Return the term, which has `fewest` dice or more, with its modifiers in their order.

        min, max and the counts only note what a die scores. Later modifiers still see the die as it fell.
        """
        clamps: dict[str, int] = {}
        failed = missed = Condition()
        while found := self.take(f"(?:{known})(?![a-z])"):
            word, self.start = found[0], found.start()
            if re.fullmatch(_SELECTIONS, word):
                self._select(term, word, fewest)
            elif (term.score != SUM and word != "df") or word in clamps or (clamps and word[0] in "rxd"):
                self.refuse(f"{word} after these modifiers")
            elif word in ("min", "max"):
                clamps[word] = self.fixed(self.number())
            elif word in ("cs", "cf"):
                if not (point := self._target()):
                    self.fail(f"Without a number, Foundry's {word} counts nothing. Say which faces to count.")
                clamps, term.score = {}, Score.counting(*point)
                failed, missed = (
                    (point.condition, missed) if word == "cf" else (failed, point.condition.opposite())
                )
            elif word == "df":
                point = self._target()
                if not (failed := failed.either(point.condition if point else missed)).ranges:
                    self.fail("Foundry ignores a bare df without a count.", self.mend(*found.span(), "df1"))
                term.deduct(failed)
            else:
                self._roll_again(term, word)
        if clamps.get("min", 0) > clamps.get("max", math.inf):
            self.refuse("min above its max")
        for word, number in clamps.items():
            term.change(FaceChange(low=number) if word == "min" else FaceChange(high=number))
        if "cs" in known and (sign := self.sees(r"([<>]=?|=)=?(?=\w)")) and term.score == SUM:
            self.start, count = self.at, f"1cs{sign[1]}" if self.sees("(?<=[a-z])") else f"cs{sign[1]}"
            self.fail("Foundry counts nothing without cs.", self.mend(*sign.span(), count))
        return term.node()

    def _select(self, term: DialectTerm, word: str, fewest: int) -> None:
        # Foundry takes 0 for 1, as it does a missing number.
        number = (self.fixed(self.number()) if self.sees("[0-9(]") else 0) or 1
        if word[0] == "d" and number >= len(kept(term.pool.selections, fewest)):
            self.fail("Foundry drops no die where it is told to drop them all. Drop fewer.")
        term.select(word[0] == "k", word in ("k", "kh", "dh"), number)

    def _roll_again(self, term: DialectTerm, word: str) -> None:
        if word in ("r", "xo") and term.pool.selections:
            # Whether these stop after one round then depends on whether the last die was kept.
            self.refuse(f"{word} after keeping or dropping")
        point = self._target()
        condition = point.condition if point else Condition.compared("==", self.top if word[0] == "x" else 1)
        if word[0] == "x":
            term.explode(Explosion(condition, is_once=word == "xo"))
        else:
            term.reroll(condition, repeats=word == "rr")
