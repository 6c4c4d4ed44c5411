"""The only module that knows dyceum, whose interpreter runs AnyDice programs. Only a second process loads it.

It adds the place of each fault, and finds the outputs that one of AnyDice's depths cuts short. Both need
dyceum's private methods, which is why its version is pinned.
"""

import math
import re
import sys
import threading
import time
from collections.abc import Collection
from contextlib import suppress
from importlib.resources import files
from typing import Any

import psutil
from dyce import H, P
from dyceum.anydice import AnyDiceInterpreter, AnyDiceTransformer, Settings, ast_
from lark import Lark, Tree, UnexpectedInput

from dicelab.core import limits
from dicelab.core.errors import DiceError, LimitError, quoted
from dicelab.odds.anydice import EXPLODE_DEPTH, FUNCTION_DEPTH, Cut, Fault, Result
from dicelab.odds.distribution import Distribution

_MOST_FRAMES = 12_000
# A program that reaches a depth is run again with so much more, for at most so long.
_LITTLE_DEEPER, _MUCH_DEEPER, _FAR_DEEPER = 1, 12, 200
_SECONDS_TO_PROBE, _SECONDS_TO_ANSWER = 2.0, 1.5

_PASTED = str.maketrans(
    {"\ufeff": " ", "\u200b": " ", "\xa0": " ", "−": "-", "“": '"', "”": '"'},
)
_STRING_OR_REST = re.compile(r'("[^"]*"|\\[^\\]*\\)|[^"\\]+')
_TYPE_NAMES = {"H": "a die", "P": "dice", "tuple": "a sequence", "int": "a number", "str": "text"}
_NOTHING = Distribution((), (), 1)


class _Reader(AnyDiceTransformer):
    """It notes where each part of the program starts, under the part's `id`."""

    def __init__(self) -> None:
        super().__init__()
        self.places: dict[int, int] = {}

    def _transform_tree(self, tree: Tree[Any]) -> Any:
        part = super()._transform_tree(tree)  # type: ignore[no-untyped-call]
        self.places[id(part)] = getattr(tree.meta, "start_pos", 0)
        return part


class _DeeperSettings(Settings):
    """AnyDice's settings, with `extra` added to the depths that it names."""

    def __init__(self, extra: dict[str, int]) -> None:
        super().__init__()
        self._extra = extra

    @property
    def max_depth(self) -> int:
        return super().max_depth + self._extra.get(FUNCTION_DEPTH, 0)

    @property
    def explode_depth(self) -> int:
        return super().explode_depth + self._extra.get(EXPLODE_DEPTH, 0)


def _cause(error: Exception, part: object) -> str:
    if isinstance(error, RecursionError):
        return "This goes too deep to be worked out."
    if isinstance(error, OverflowError):
        return "A number here is too large."
    if isinstance(error, NameError) and isinstance(part, ast_.Call):
        call = " ".join(word if isinstance(word, str) else "…" for word in part.parts)
        return f"There is no function {quoted(f'[{call}]')}."
    words = str(error.args[0] if error.args else "this cannot be worked out")
    words = re.sub(r"(?<=got )\w+|(?<=use )\w+", lambda name: _TYPE_NAMES.get(name[0], name[0]), words)
    return f"{words[:1].upper()}{words[1:200]}."


class _Interpreter(AnyDiceInterpreter):
    """It follows the depths that each value has `reached`, through variables and into the outputs.

    Given the numbers of some outputs as `only`, it leaves the others empty.
    """

    def __init__(self, places: dict[int, int], extra: dict[str, int], only: Collection[int] | None) -> None:
        super().__init__()
        self._places, self._only, self._depths = places, only, _DeeperSettings(extra)
        self._reached: dict[str, int] = {}
        self._reached_by_variable: dict[str, dict[str, int]] = {}
        # What a condition or a loop's range has reached can change anything after it.
        self._steering: dict[str, int] = {}
        self._reached_by_output: list[dict[str, int]] = []

    def results(self, program: ast_.Program) -> list[Result]:
        """Return the outputs, each with a cut that is not sure for every depth that it reached."""
        results = []
        outputs = self.run(program, settings=self._depths)
        for (name, die), reached in zip(outputs, self._reached_by_output, strict=True):
            divisor = math.gcd(*die.values())
            weighted = [(int(value), weight // divisor) for value, weight in die.items() if weight]
            cuts = tuple(Cut(setting, depth, False) for setting, depth in reached.items())
            results.append(Result(name, Distribution.of(weighted) if weighted else _NOTHING, cuts))
        return results

    def _apply_calc_precision(self, bit_width: int) -> None:
        """Keep every weight exact, whatever the program asks for."""

    def _exec(self, stmt: ast_.Stmt) -> None:
        is_outermost = not self._depth
        if is_outermost:
            self._reached = dict(self._steering)
        if isinstance(stmt, ast_.OutputStmt):
            if len(self._outputs) == limits.MAX_ANYDICE_OUTPUTS:
                raise LimitError(
                    f"An AnyDice program can have {limits.MAX_ANYDICE_OUTPUTS:,} outputs at most."
                )
            if self._only is not None and len(self._outputs) not in self._only:
                stmt = ast_.OutputStmt(ast_.EmptySeq())
        try:
            super()._exec(stmt)
        except (ArithmeticError, LookupError, NameError, RecursionError, TypeError, ValueError) as error:
            if isinstance(error, DiceError):
                raise
            raise Fault(_cause(error, stmt), self._places.get(id(stmt), 0)) from error
        if isinstance(stmt, ast_.OutputStmt):
            self._reached_by_output.append(self._reached)
        elif is_outermost and isinstance(stmt, ast_.VarAssign):
            self._reached_by_variable[stmt.name] = self._reached

    def _stringify(self, v: Any) -> str:
        """Name plain dice in an output's name as the site does, where dyceum has only `d{?}`."""
        dice = list(v) if isinstance(v, P) else [v] if isinstance(v, H) else []
        if dice and dice[0] and all(die == H(len(dice[0])) for die in dice):
            return f"{len(dice) if dice[1:] else ''}d{len(dice[0])}"
        return super()._stringify(v)

    def _is_truthy(self, v: Any) -> bool:
        if not self._depth:
            self._steering |= self._reached
        return super()._is_truthy(v)

    def _exec_loop(self, stmt: ast_.LoopStmt) -> None:
        if not self._depth:
            self._eval(stmt.over)
            self._steering |= self._reached
        super()._exec_loop(stmt)

    def _eval(self, node: ast_.Expr) -> Any:
        if isinstance(node, ast_.Var) and node.name in self._reached_by_variable:
            self._reached.update(self._reached_by_variable[node.name])
        try:
            return super()._eval(node)
        except NameError as error:
            raise Fault(_cause(error, node), self._places.get(id(node), 0)) from error

    def _call(self, call: ast_.Call) -> Any:
        if self._depth >= self._depths.max_depth:
            self._reached[FUNCTION_DEPTH] = self._depths.max_depth
        return super()._call(call)

    def _invoke(self, entry: Any, args: list[Any]) -> Any:
        if entry is self._builtins["explode", None]:
            self._reached[EXPLODE_DEPTH] = self._depths.explode_depth
        return super()._invoke(entry, args)


def _syntax_fault(text: str, error: UnexpectedInput) -> Fault:
    token = getattr(error, "token", None)
    if token is not None and token.type == "$END":
        return Fault(
            "The program ends too soon. A value or a closing bracket is missing.", len(text.rstrip())
        )
    position = error.pos_in_stream or 0
    if text[position] in '"\\' and text[position] not in text[position + 1 :]:
        opened = "quotation mark" if text[position] == '"' else "comment"
        return Fault(f"This {opened} is never closed.", position)
    cause = f"AnyDice does not expect {quoted(str(token or text[position]))} here."
    if position == len(text) - len(text.lstrip()):
        cause += " A program shows a roll with output, as in output 3d6."
    return Fault(cause, position)


def _read(text: str) -> tuple[ast_.Program, dict[int, int]]:
    # Names and comments stay as they are. Elsewhere, signs that a web page has beautified are put back.
    text = _STRING_OR_REST.sub(lambda part: part[1] or part[0].translate(_PASTED), text)
    grammar = files("dyceum.anydice").joinpath("grammar.lark").read_text(encoding="utf-8")
    try:
        tree = Lark(grammar, parser="lalr", propagate_positions=True).parse(text)
    except UnexpectedInput as error:
        raise _syntax_fault(text, error) from error
    reader = _Reader()
    try:
        return reader.transform(tree), reader.places
    except Exception as error:
        raise LimitError("The program has a number that is too long, or is nested too deeply.") from error


def _probe(
    program: ast_.Program, results: list[Result], verdicts: dict[tuple[int, str], bool], extra: int
) -> None:
    """Run the program with more of each depth, and note in `verdicts` which outputs that changes."""
    for setting in (EXPLODE_DEPTH, FUNCTION_DEPTH):
        doubtful = {
            index
            for index, (_, distribution, cuts) in enumerate(results)
            if any(cut.setting == setting for cut in cuts)
            and not verdicts.get((index, setting))
            # A target that is far out of reach makes a result look certain.
            and (extra < _FAR_DEEPER or len(distribution.values) == 1)
        }
        if not doubtful:
            continue
        with suppress(DiceError):
            deeper = _Interpreter({}, {setting: extra}, doubtful).results(program)
            for index in doubtful & set(range(len(deeper))):
                is_reached = any(cut.setting == setting for cut in deeper[index].cuts)
                is_still_empty = setting == FUNCTION_DEPTH and not deeper[index].distribution.values
                if deeper[index].distribution != results[index].distribution or (
                    is_still_empty and is_reached
                ):
                    verdicts[index, setting] = True
                elif extra >= _MUCH_DEEPER or not is_reached:
                    verdicts[index, setting] = False


def _with_true_cuts(program: ast_.Program, results: list[Result]) -> list[Result]:
    """Return the results without the cuts that change nothing, as in `[explode d6] > 4`."""
    verdicts: dict[tuple[int, str], bool] = {}

    def probe() -> None:
        for extra in (_LITTLE_DEEPER, _MUCH_DEEPER, _FAR_DEEPER):
            _probe(program, results, verdicts, extra)

    # Deeper runs can take for ever, and must not cost the answer. The thread ends with the process.
    seconds_left = limits.MAX_ANYDICE_SECONDS - (time.time() - psutil.Process().create_time())
    (thread := threading.Thread(target=probe, daemon=True)).start()
    thread.join(min(_SECONDS_TO_PROBE, seconds_left - _SECONDS_TO_ANSWER))
    known = verdicts.copy()
    return [
        result._replace(
            cuts=tuple(
                cut._replace(is_sure=(index, cut.setting) in known)
                for cut in result.cuts
                if known.get((index, cut.setting), True)
            )
        )
        for index, result in enumerate(results)
    ]


def results_of(text: str) -> tuple[Result, ...]:
    """Return the program's outputs, or refuse it."""
    sys.setrecursionlimit(_MOST_FRAMES)
    program, places = _read(text)
    if not (results := _Interpreter(places, {}, None).results(program)):
        raise DiceError("The AnyDice program has no output. Add a line such as output 3d6.")
    for name, (values, _, _), _ in results:
        if values and max(-values[0], values[-1]) > limits.MAX_RESULT:
            raise LimitError(f"{quoted(name)} has a result beyond ±{limits.MAX_RESULT:,}.")
    distributions = [result.distribution for result in results]
    if sum(len(one.values) for one in distributions) > limits.MAX_OUTCOMES:
        raise LimitError(f"The outputs have over {limits.MAX_OUTCOMES:,} outcomes, too many to list.")
    if sum(len(one.values) * one.bits for one in distributions) > limits.MAX_ODDS_BITS:
        raise LimitError("The outputs' exact fractions have too many digits.")
    return tuple(_with_true_cuts(program, results))
