"""The entries of the audit log. Each follows from its terms and secrets, and so can be replayed."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from dicelab.core.errors import DiceError
from dicelab.core.text import listed, ordinal
from dicelab.draws.joint import JointDraw, commitment, seed_of
from dicelab.draws.picking import outcome_of
from dicelab.draws.stream import SECRET_BYTES, Stream
from dicelab.draws.terms import INDEPENDENT, REFILL, STOP, Terms

FORMAT, VERSION = "dicelab-draws", 1
NO_PREVIOUS = "0" * 64
SOLO, JOINT, VOID, STOPPED, REFILLED = "solo", "joint", "void", "stopped", "refilled"
RECEIPT_DIGITS = 32
_EVENTS = {
    REFILL: "The pool ran out, and was refilled.",
    INDEPENDENT: "The pool ran out, so the numbers are independent of earlier draws.",
}

Fields = dict[str, Any]
Given = Sequence[bytes | None]


def canonical(value: object) -> str:
    return json.dumps(value, sort_keys=True, separators=(",", ":"))


def hash_of(fields: Fields) -> str:
    return hashlib.sha256(canonical({k: v for k, v in fields.items() if k != "hash"}).encode()).hexdigest()


def _check(kind: str, terms: Terms, commitments: Given, secrets: Given) -> None:
    players = len(terms.players)
    lengths = {SOLO: (0, 1), JOINT: (players,) * 2, VOID: (players,) * 2, STOPPED: (0, 0), REFILLED: (0, 0)}
    given = [*commitments, *secrets]
    if (len(commitments), len(secrets)) != lengths.get(kind) or (kind != VOID and None in given):
        raise DiceError("Its kind does not fit its commitments and secrets.")
    if any(value is not None and len(value) != SECRET_BYTES for value in given):
        raise DiceError(f"A commitment or a secret is not {SECRET_BYTES} bytes long.")
    for name, promised, secret in zip(terms.players, commitments, secrets, strict=False):
        if secret is not None and commitment(terms, name, secret) != promised:
            raise DiceError(f"The secret of {name} does not match their commitment.")
    if kind == VOID and None not in secrets:
        raise DiceError("It is void, though everyone revealed.")
    if kind in (STOPPED, REFILLED) and not (
        terms.pool and (kind == REFILLED or (terms.runs_dry and terms.pool.when_empty == STOP))
    ):
        raise DiceError("Its kind does not fit its pool.")


def content(kind: str, terms: Terms, commitments: Given = (), secrets: Given = ()) -> Fields:
    """All that an entry holds but for its place in the chain."""
    _check(kind, terms, commitments, secrets)
    fields: Fields = {"kind": kind, "terms": terms.fields()}
    for name, values in (("commitments", commitments), ("secrets", secrets)):
        fields[name] = [None if value is None else value.hex() for value in values]
    if kind == VOID:
        given = commitments if None in commitments else secrets
        return fields | {
            "missing": [n for n, value in zip(terms.players, given, strict=True) if value is None]
        }
    if kind not in (SOLO, JOINT):
        return fields
    seed = seed_of(terms, [secret for secret in secrets if secret])
    outcome = outcome_of(terms, Stream(seed).below)
    order, values = map(list, zip(*outcome.ranking, strict=True))
    fields |= {"seed": seed.hex(), "order": order, "values": values}
    return fields | ({"exhausted": outcome.event, "used": list(outcome.used)} if terms.pool else {})


def joint_content(draw: JointDraw) -> Fields:
    given = ([values.get(name) for name in draw.terms.players] for values in (draw.commitments, draw.reveals))
    return content(VOID if draw.is_void else JOINT, draw.terms, *given)


def chained(fields: Fields, number: int, previous: str, time: str) -> Fields:
    entry = {
        "format": FORMAT,
        "version": VERSION,
        "number": number,
        "time": time,
        "previous": previous,
    } | fields
    return entry | {"hash": hash_of(entry)}


def pool_after(fields: Fields) -> tuple[str, int, list[int]] | None:
    """The name, the sides and the used numbers of the pool that an entry touches."""
    if not (pool := fields["terms"]["pool"]):
        return None
    return (
        pool["name"],
        fields["terms"]["sides"],
        [] if fields["kind"] == REFILLED else fields.get("used", pool["used"]),
    )


@dataclass(frozen=True)
class Entry:
    """One line of the log."""

    fields: Fields

    @property
    def order(self) -> list[str]:
        """The winner first."""
        return list(self.fields.get("order", ()))

    @property
    def values(self) -> dict[str, int]:
        return dict(zip(self.order, self.fields.get("values", ()), strict=True))

    @property
    def receipt(self) -> str:
        return f"dicelab-receipt-1:{self.fields['number']}:{self.fields['hash'][:RECEIPT_DIGITS]}"

    @property
    def note(self) -> str:
        """What happened, other than a plain draw."""
        fields = self.fields
        if fields["kind"] == VOID:
            return (
                f"Void: no {'commitment' if None in fields['commitments'] else 'reveal'} from "
                f"{listed(fields['missing'])}."
            )
        usual = {STOPPED: "The pool ran out, and stopped.", REFILLED: "The pool was refilled by hand."}
        return usual.get(fields["kind"]) or _EVENTS.get(fields.get("exhausted", ""), "")

    @property
    def text(self) -> str:
        """To paste into a chat."""
        places = (
            f"{ordinal(place)}: {name} ({value:,})"
            for place, (name, value) in enumerate(self.values.items(), 1)
        )
        return "\n".join([*places, *filter(None, [self.note]), f"Receipt: {self.receipt}"])
