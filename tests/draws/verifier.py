"""A verifier written from docs/draw-protocol.md, with the standard library alone."""

import hashlib
import hmac
import json
from itertools import accumulate, count


def frame(*parts):
    parts = [part if isinstance(part, bytes) else str(part).encode() for part in parts]
    return b"".join(len(part).to_bytes(4, "big") + part for part in parts)


def hashed(*parts):
    return hashlib.sha256(frame(*parts)).digest()


def terms_bytes(terms):
    pool = terms["pool"] or {"name": "", "when_empty": "", "used": []}
    parts = ["dicelab-terms-1", terms["id"], terms["sides"], pool["name"], pool["when_empty"]]
    for items in (terms["players"], terms["weights"], pool["used"]):
        parts += [len(items), *items]
    return frame(*parts)


def block(seed, index):
    return hmac.new(seed, b"dicelab-stream-1" + index.to_bytes(8, "big"), hashlib.sha256).digest()


def numbers(terms, seed):
    """Each player's number, and the used numbers afterwards."""
    stream = (byte for index in count() for byte in block(seed, index))

    def below(limit):
        bits = (limit - 1).bit_length()
        while True:
            number = int.from_bytes([next(stream) for _ in range(-(-bits // 8))], "big") % 2**bits
            if number < limit:
                return number

    def sample(size, items):
        items = list(items)
        for i in range(size):
            j = i + below(len(items) - i)
            items[i], items[j] = items[j], items[i]
        return items[:size]

    players, everything = len(terms["players"]), range(1, terms["sides"] + 1)
    used = terms["pool"]["used"] if terms["pool"] else []
    left = [number for number in everything if number not in used]
    if len(left) >= players:
        values = sample(players, left)
        used = used + values
    else:
        fresh = sample(players - len(left), used)
        values = sample(players, left + fresh)
        used = fresh if terms["pool"]["when_empty"] == "refill" else everything
    waiting = dict(enumerate(map(int, terms["weights"])))
    for value in sorted(values, reverse=True) if waiting else ():
        ticket = below(sum(waiting.values()))
        player = next(
            p for p, total in zip(waiting, accumulate(waiting.values()), strict=True) if total > ticket
        )
        values[player] = value
        del waiting[player]
    return values, sorted(used)


def entry_hash(entry):
    rest = {name: value for name, value in entry.items() if name != "hash"}
    return hashlib.sha256(json.dumps(rest, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def verify(text):
    """The number of entries, all of which hold."""
    previous, entries = "0" * 64, list(map(json.loads, text.splitlines()))
    for number, entry in enumerate(entries, start=1):
        assert (entry["number"], entry["previous"], entry["hash"]) == (number, previous, entry_hash(entry))
        previous, terms = entry["hash"], entry["terms"]
        encoded, secrets = (
            terms_bytes(terms),
            [secret and bytes.fromhex(secret) for secret in entry["secrets"]],
        )
        for name, promise, secret in zip(terms["players"], entry["commitments"], secrets, strict=False):
            assert not secret or hashed("dicelab-commit-1", hashed(encoded), name, secret).hex() == promise
        if entry["kind"] in ("solo", "joint"):
            seed = hashed("dicelab-seed-1", encoded, *secrets)
            values, used = numbers(terms, seed)
            ranking = sorted(zip(values, terms["players"], strict=True), reverse=True)
            assert (entry["seed"], list(zip(entry["values"], entry["order"], strict=True))) == (
                seed.hex(),
                ranking,
            )
            assert not terms["pool"] or entry["used"] == used
    return len(entries)
