"""The keys by which the logbook knows a tabletop's rolls again, and which rolls an earlier import brought.

Each roll has a 64-bit key. From the top, it has two bits for its `_KeyEvidence`, and one that the logbook
keeps for itself. Where the evidence is weak, the rest is in three parts: the player, what the roll looks
like, and which repeat of that it is.

An import is remembered by the keys of the rolls that it added. Where keys are weak, those of the rolls that
it passed over are kept too, marked with `_PASSED_OVER`, so that the next copy can be lined up with all of it.
"""

from collections.abc import Iterator
from enum import IntEnum
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from dicelab.core.errors import DiceError

Keys = NDArray[np.uint64]
Mask = NDArray[np.bool_]

_KEY_TYPE = np.dtype("<u8")
_EVIDENCE_SHIFT, _PLAYER_SHIFT, _FACE_SHIFT, _LOOK_SHIFT = 62, 48, 40, 20
_PASSED_OVER = np.uint64(1 << 61)
_CONVINCING_RUN = 4


class _KeyEvidence(IntEnum):
    """What tells a roll from another that looks like it."""

    IDENTITY = 0
    """Its message has an id, or a date and time. The key alone decides."""
    TIME_OF_DAY = 1
    """Another day may have the same key, so the rolls round it must agree too."""
    NONE = 2
    """Only the rolls round it can tell."""
    COUNT = 3
    """It is the n-th of its face in a tally that only grows."""


# A shorter overlap between the end of one copy and the start of another may well be chance.
_LEAST_OVERLAP = {_KeyEvidence.TIME_OF_DAY: 1, _KeyEvidence.NONE: 6}


def _digest(text: str, bits: int) -> int:
    """Return a hash of so many bits.

    Logbooks hold these, so neither it nor the texts given to it may change.
    """
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest()) >> (64 - bits)


def identity_key(message: str, sides: int, value: int, repeat: int) -> int:
    """Return the key of a roll in a message with an identity.

    It leaves out the die's place in its message, which an edit or another form of the log may change.
    """
    return _digest(f"{message} {sides} {value} {repeat}", 61)


def look_key(time_of_day: str, player: str, look: str) -> int:
    """Return the key of a roll that is known only by its look, with room for `repeated`."""
    evidence = _KeyEvidence.TIME_OF_DAY if time_of_day else _KeyEvidence.NONE
    return (
        evidence << _EVIDENCE_SHIFT
        | _digest(player.casefold(), 61 - _PLAYER_SHIFT) << _PLAYER_SHIFT
        | _digest(f"{time_of_day} {look}", _PLAYER_SHIFT - _LOOK_SHIFT) << _LOOK_SHIFT
    )


def repeated(key: int, repeat: int) -> int:
    return key | repeat % (1 << _LOOK_SHIFT)


def tally_keys(counts: tuple[int, ...]) -> Keys:
    """Return a key for each roll of a tally, those of the lowest face first."""
    firsts = (_KeyEvidence.COUNT << _EVIDENCE_SHIFT | face << _FACE_SHIFT for face in range(len(counts)))
    return np.concatenate(
        [np.arange(n, dtype=np.uint64) + np.uint64(first) for first, n in zip(firsts, counts, strict=True)]
    )


def checked_keys(keys: object, rolls: int) -> Keys:
    is_array = isinstance(keys, np.ndarray) and keys.dtype == np.uint64 and keys.shape == (rolls,)
    if not is_array or (np.asarray(keys) & _PASSED_OVER).any():
        raise DiceError("The keys must be those that the tabletop log gives for these rolls, one for each.")
    return np.asarray(keys)


def _is_weak(keys: Keys) -> Mask:
    return np.isin(keys >> _EVIDENCE_SHIFT, list(_LEAST_OVERLAP))


def remembered(keys: Keys, is_new: Mask) -> bytes:
    """Return what the logbook keeps of an import."""
    return np.where(is_new, keys, keys | _PASSED_OVER)[is_new | _is_weak(keys)].astype(_KEY_TYPE).tobytes()


def _recalled(memory: bytes) -> tuple[Keys, Mask]:
    """Return an import's keys, and which of them it added."""
    keys = np.frombuffer(memory, _KEY_TYPE)
    return keys & ~_PASSED_OVER, keys & _PASSED_OVER == 0


def _start_in(earlier: Keys, later: Keys, least: int) -> int | None:
    """Return the first place in `earlier` from which the two agree until one of them ends."""
    earlier_bytes, later_bytes = memoryview(earlier.tobytes()), later.tobytes()
    for start in np.flatnonzero(earlier == later[0]).tolist():
        length = min(len(earlier) - start, len(later))
        if start and length < least:
            return None
        if later_bytes.startswith(earlier_bytes[start * earlier.itemsize :][: length * earlier.itemsize]):
            return int(start)
    return None


def _shared_runs(old: Keys, new: Keys) -> Iterator[tuple[int, int, int]]:
    def runs(keys: Keys) -> Iterator[bytes]:
        return (keys[at : at + _CONVINCING_RUN].tobytes() for at in range(len(keys) - _CONVINCING_RUN + 1))

    places = {run: at for at, run in enumerate(runs(old))}
    return ((places[run], at, _CONVINCING_RUN) for at, run in enumerate(runs(new)) if run in places)


def _shared_stretches(old: Keys, new: Keys, evidence: _KeyEvidence) -> Iterator[tuple[int, int, int]]:
    """Yield where two copies of one player's rolls are the same: a start in each, and a length."""
    kept = np.flatnonzero(np.isin(old, new))
    if _LEAST_OVERLAP[_KeyEvidence.NONE] <= len(kept) < len(old) and np.array_equal(
        old[kept], new[: len(kept)]
    ):
        # The earlier import also counted rolls that a sheet shows twice.
        yield from ((there, here, 1) for here, there in enumerate(kept.tolist()))
    old, new = old >> np.uint64(_LOOK_SHIFT), new >> np.uint64(_LOOK_SHIFT)
    overlaps = []
    if (start := _start_in(old, new, _LEAST_OVERLAP[evidence])) is not None:
        overlaps.append((start, 0, min(len(old) - start, len(new))))
    if (start := _start_in(new, old, _LEAST_OVERLAP[evidence])) is not None:
        overlaps.append((0, start, min(len(new) - start, len(old))))
    if overlaps:
        yield max(overlaps, key=lambda overlap: overlap[2])
    elif evidence == _KeyEvidence.TIME_OF_DAY:
        # A message in the middle may have been deleted.
        yield from _shared_runs(old, new)


def _known_from(memory: bytes, keys: Keys) -> Mask:
    old, was_added = _recalled(memory)
    is_weak = _is_weak(keys)
    known = np.isin(keys, old[~_is_weak(old)])
    players, old_players = keys >> _PLAYER_SHIFT, old >> _PLAYER_SHIFT
    # Player by player, since either import may have been of one player alone.
    for player in np.intersect1d(players[is_weak], old_players).tolist():
        here, there = np.flatnonzero(players == player), np.flatnonzero(old_players == player)
        evidence = _KeyEvidence(player >> (_EVIDENCE_SHIFT - _PLAYER_SHIFT))
        for old_start, start, length in _shared_stretches(old[there], keys[here], evidence):
            known[here[start : start + length]] |= was_added[there[old_start : old_start + length]]
    return known


def known_rolls(memories: list[bytes], keys: Keys) -> Mask:
    """Return for each key whether one of the remembered imports added its roll."""
    known = np.zeros(len(keys), dtype=bool)
    for memory in memories:
        known |= _known_from(memory, keys)
    return known


def check_counts_grew(memories: list[bytes], keys: Keys) -> None:
    """Refuse a tally that is neither an earlier one nor grown from them, as the difference means nothing."""
    if not (keys >> _EVIDENCE_SHIFT == _KeyEvidence.COUNT).any():
        return
    so_far = np.empty(0, dtype=np.uint64)
    for memory in memories:
        old, _ = _recalled(memory)
        so_far = np.concatenate([so_far, old[old >> _EVIDENCE_SHIFT == _KeyEvidence.COUNT]])
        if len(so_far) == len(keys) and np.isin(so_far, keys).all():
            return
    shared = np.isin(so_far, keys)
    # With nothing shared, as after the first import was removed, no roll can be passed over wrongly.
    if shared.any() and not shared.all():
        raise DiceError(
            "Some of these counts are lower than those that Dice Stats gave this die before, so this is not "
            "a later copy of them. It is older, of other players, or from after a reset. Put it in a new die."
        )


def repeats_rolls(memory: bytes, others: list[bytes]) -> bool:
    """Return whether one of the others added a roll that this import added."""
    keys, was_added = _recalled(memory)
    return bool((known_rolls(others, keys) & was_added).any())
