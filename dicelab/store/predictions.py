"""Predicted odds are kept in memory and in the home folder, so that each body is thrown only once.

The files are only a cache. One that cannot be read or written costs the throws again, and nothing else.
"""

import json
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from dicelab.core.die import Die
from dicelab.core.errors import DiceError
from dicelab.physics.prediction import Counts, Prediction
from dicelab.shapes.dice import rolls_as_it_lands
from dicelab.store.files import write_atomically
from dicelab.store.kept_files import home, make_home

FOLDER = "predictions"
_MOST_KEPT = 500
_in_memory: dict[str, Counts] = {}
_prediction_of = lru_cache(maxsize=32)(Prediction)


def _kept_counts(prediction: Prediction) -> Counts | None:
    if prediction.key not in _in_memory:
        with suppress(OSError, ValueError, TypeError):
            counts = tuple(json.loads((home() / FOLDER / f"{prediction.key}.json").read_bytes()))
            are_counts = all(type(count) is int and 0 <= count < 10**9 for count in counts)
            if are_counts and any(counts) and len(counts) == len(prediction.die.labels):
                _in_memory[prediction.key] = counts
    return _in_memory.get(prediction.key)


def _keep(key: str, counts: Counts) -> None:
    """Keep the counts, and drop the oldest files beyond the limit."""
    _in_memory[key] = counts
    with suppress(DiceError, OSError):
        folder = make_home(FOLDER)
        write_atomically(folder / f"{key}.json", json.dumps(counts).encode())
        kept = sorted(folder.glob("[0-9a-f]" * len(key) + ".json"), key=lambda path: path.stat().st_mtime)
        for path in kept[:-_MOST_KEPT]:
            path.unlink()


def with_odds_so_far(die: Die) -> Die:
    """Return the die with its predicted odds if they are known, or else with the estimate. Nothing is thrown.

    A die whose odds do not come from its body has only its own weights.
    """
    if not rolls_as_it_lands(die := die.without_body_odds()):
        return die
    prediction = _prediction_of(die)
    counts = _kept_counts(prediction)
    return prediction.predicted(counts) if counts else prediction.estimated()


def predicting(die: Die) -> Iterator[Die | None]:
    """Yield None while the die is being thrown, if it must be, and at last the die with its odds."""
    if (so_far := with_odds_so_far(die)).is_estimate:
        prediction = _prediction_of(die.without_body_odds())
        for counts in prediction.counting():
            if counts is None:
                yield None
                continue
            _keep(prediction.key, counts)
            so_far = prediction.predicted(counts)
    yield so_far


def predicted(die: Die) -> Die:
    """Return the die with the odds that its body gives it, which may take some seconds of throwing."""
    return deque(filter(None, predicting(die)), maxlen=1)[0]
