"""Foundry worlds, written as LevelDB's own documents describe its files."""

import json
import struct

import google_crc32c

from tests.importing.tabletop.samples import die, roll, row, tooltip

BLOCK = 32768


def _varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def _sized(data):
    return _varint(len(data)) + data


def _checksum(data):
    crc = google_crc32c.value(data)
    return struct.pack("<I", ((crc >> 15 | crc << 17) + 0xA282EAD8) % 2**32)


def _snappy(data):
    """Pieces of 32 bytes, each of which is a copy if the same came before."""
    packed = _varint(len(data))
    for at in range(0, len(data), 32):
        piece = data[at : at + 32]
        if (earlier := data.rfind(piece, 0, at)) < 0:
            packed += bytes([len(piece) - 1 << 2]) + piece
        else:
            packed += struct.pack("<BH", len(piece) - 1 << 2 | 2, at - earlier)
    return packed


def framed(writes):
    log = bytearray()
    for write in writes:
        at = 0
        while at < len(write):
            if (room := BLOCK - len(log) % BLOCK - 7) <= 0:
                log += _checksum(b"\3") + b"\0\0\3" if at and not room else bytes(room + 7)
                continue
            piece = write[at : at + room]
            is_first, is_last = at == 0, at + room >= len(write)
            kind = bytes([1 if is_first and is_last else 2 if is_first else 4 if is_last else 3])
            log += _checksum(kind + piece) + struct.pack("<H", len(piece)) + kind + piece
            at += room
    return bytes(log)


def _table(changes):
    file = bytearray()

    def add_block(entries):
        block = b"".join(
            b"\0" + _varint(len(key)) + _varint(len(value)) + key + value for key, value in entries
        )
        packed = _snappy(block + struct.pack("<II", 0, 1)) + b"\1"
        handle = _varint(len(file)) + _varint(len(packed) - 1)
        file.extend(packed + _checksum(packed))
        return handle

    entries = [
        (key + struct.pack("<Q", number << 8 | (value is not None)), value or b"")
        for number, (key, value) in sorted(changes, key=lambda change: (change[1][0], -change[0]))
    ]
    blocks = [entries[at : at + 8] for at in range(0, len(entries), 8)]
    index = [(block[-1][0], add_block(block)) for block in blocks]
    footer = (add_block([]) + add_block(index)).ljust(40, b"\0")
    return bytes(file) + footer + struct.pack("<Q", 0xDB4775248B80FB57)


def write_database(folder, tables=(), log=()):
    """A change is a key with its value, or with None to delete it. Tables are 000005.ldb and on."""
    folder.mkdir(parents=True)
    edit, written = b"\2\4", 1
    for number, changes in enumerate(tables, 5):
        table = _table(enumerate(changes, written))
        (folder / f"{number:06}.ldb").write_bytes(table)
        edit += b"\7\0" + _varint(number) + _varint(len(table)) + 2 * _sized(b"!" * 9)
        written += len(changes)
    writes = (
        struct.pack("<QIB", number, 1, value is not None) + _sized(key) + (_sized(value) if value else b"")
        for number, (key, value) in enumerate(log, written)
    )
    (folder / "000004.log").write_bytes(framed(writes))
    (folder / "MANIFEST-000002").write_bytes(framed([b"\1" + _sized(b"leveldb.BytewiseComparator"), edit]))
    (folder / "CURRENT").write_bytes(b"MANIFEST-000002\n")
    (folder / "LOCK").touch()


def message(number, value, author="u1", **fields):
    """A d20, under an id that sorts against the order of time."""
    name = f"m{10**6 - number}"
    fields = {"content": tooltip("die d20", value), "author": author, "timestamp": number + 1} | fields
    return f"!messages!{name}".encode(), row(name, roll(die(20, value)), **fields).encode()


def deletion(number):
    return message(number, 1)[0], None


def write_world(folder, tables=(), log=(), **users):
    write_database(folder / "data/messages", tables, log)
    (folder / "world.json").write_text('{"id": "world"}')
    if users:
        rows = [(f"!users!{key}", json.dumps({"_id": key, "name": name})) for key, name in users.items()]
        write_database(folder / "data/users", [[(key.encode(), text.encode()) for key, text in rows]])
    return folder


def long_world(folder, count):
    changes = [message(number, number % 20 + 1) for number in range(count)]
    tables = [changes[at : min(at + 5000, count * 9 // 10)] for at in range(0, count * 9 // 10, 5000)]
    return write_world(folder, tables, changes[count * 9 // 10 :])
