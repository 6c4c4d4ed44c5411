"""How the window gets the odds of a die's body without ever waiting for the physics.

Compiling holds Python's lock for seconds, which would make the window stutter, so another process does it.
The physics is imported inside the functions, since a fair die does not need it and the window opens sooner.
"""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from multiprocessing import get_context
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

from dicelab.core.die import Die
from dicelab.core.errors import DiceError
from dicelab.core.resources import VERSION
from dicelab.shapes.dice import rolls_as_it_lands
from dicelab.store.kept_files import home, make_home

_COMPILED_NOTE = "physics-compiled"
_INSTALLATION = f"{VERSION} {sys.version} {sys.executable!a}".encode()
_POLL_SECONDS, _REST_SECONDS = 0.02, 0.04

_compilers: list[BaseProcess] = []
_starting = threading.Lock()


def _compile() -> None:
    from dicelab.core.processes import end_with_parent
    from dicelab.physics.throwing import load_engine

    end_with_parent()
    load_engine()
    with suppress(OSError, DiceError):
        (make_home() / _COMPILED_NOTE).write_bytes(_INSTALLATION)


def plan_compiling() -> None:
    """Prepare to compile the physics in the background, unless an earlier start of this copy has done so."""
    with suppress(OSError):
        if (home() / _COMPILED_NOTE).read_bytes() == _INSTALLATION:
            return
    _compilers.append(get_context("spawn").Process(target=_compile, daemon=True))


def start_compiling() -> None:
    """Start what was planned. That waits until the first die is painted, unless a job needs it sooner."""
    with _starting:
        for compiler in _compilers:
            if compiler.pid is None:
                compiler.start()


def until_compiled() -> Iterator[None]:
    """Yield for as long as the physics is being compiled in the background."""
    start_compiling()
    for compiler in _compilers:
        while not wait([compiler.sentinel], _POLL_SECONDS):
            yield None


def with_odds_at_hand(die: Die) -> Die:
    """Return the die with the predicted odds if it needs them and they are known, or else an estimate."""
    if not rolls_as_it_lands(die := die.without_body_odds()):
        return die
    from dicelab.store.predictions import with_odds_so_far

    try:
        return with_odds_so_far(die)
    except DiceError:
        # The prediction fails in the same way, and the window then shows why.
        return replace(die, is_estimate=True)


def predicting_at_rest(die: Die) -> Iterator[Die | None]:
    """Predict the odds after a pause, in which a slider that is still moving cancels the work."""
    from dicelab.store.predictions import predicting

    time.sleep(_REST_SECONDS)
    yield None
    yield from until_compiled()
    yield from predicting(die)
