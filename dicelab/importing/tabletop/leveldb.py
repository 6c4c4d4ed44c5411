"""The current contents of a LevelDB folder, which is only ever read, and never locked.

chromium-reader parses the files. It is made to salvage, so it gives every old version, and trusts every
byte. Here the manifest says which files count, and each block must match its checksum, as in
github.com/google/leveldb/tree/main/doc.
"""

import io
import struct
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

import google_crc32c
from chromium_reader.leveldb import (
    BlockHandle,
    KeyState,
    LdbFile,
    LogFile,
    Record,
    VersionEdit,
    _Block,
    _iter_log_blocks,
)

from dicelab.core import limits
from dicelab.core.errors import FileError, LimitError, cause_of, quoted, reported_as_damage
from dicelab.core.text import counted
from dicelab.importing.tabletop.log import Watch

_FRAME_HEADER = struct.Struct("<IHB")
_CHECKSUM_MASK = 0xA282EAD8
_FRAMES_THAT_END_A_WRITE = (1, 4)
_ADVICE = "If Foundry is running, try again. Otherwise use a whole copy of the folder, or a backup."

_Value = TypeVar("_Value")


class Contents(NamedTuple, Generic[_Value]):
    """`deleted` has the last value of each deleted key, where the files still hold it."""

    current: list[_Value]
    deleted: list[_Value]
    notes: list[str]


def _checksum(data: bytes) -> int:
    crc: int = google_crc32c.value(data)
    return ((crc >> 15 | crc << 17) + _CHECKSUM_MASK) & 0xFFFFFFFF


def _whole_writes(log: bytes) -> bytes:
    """Return a log or a manifest without the write at its end, if that was cut short."""
    at = end = 0
    filled = len(log.rstrip(b"\0"))
    while at < filled and at + _FRAME_HEADER.size <= len(log):
        room = LogFile.LOG_BLOCK_SIZE - at % LogFile.LOG_BLOCK_SIZE
        if room < _FRAME_HEADER.size:
            at += room
            continue
        checksum, length, kind = _FRAME_HEADER.unpack_from(log, at)
        start, at = at + _FRAME_HEADER.size, at + _FRAME_HEADER.size + length
        # The checksum covers the header's last byte too.
        if checksum != _checksum(log[start - 1 : at]):
            if at > filled and _FRAME_HEADER.size + length <= room:
                break
            raise ValueError("a write does not match its checksum")
        if kind in _FRAMES_THAT_END_A_WRITE:
            end = at
    return log[:end]


class _Log(LogFile):
    def __init__(self, path: Path, data: bytes) -> None:
        self.path, self._f = path, io.BytesIO(data)


class _Table(LdbFile):
    def __init__(self, path: Path, data: bytes) -> None:
        self.path, self._f, self._data = path, io.BytesIO(data), data
        footer = io.BytesIO(data[-self.FOOTER_SIZE :])
        _, self._index_handle = BlockHandle.from_stream(footer), BlockHandle.from_stream(footer)
        self._index = self._load_index()

    def _read_block(self, handle: BlockHandle) -> _Block:
        # A byte that names the compression comes before the checksum, which covers it.
        end = handle.offset + handle.length + 1
        if struct.unpack_from("<I", self._data, end) != (_checksum(self._data[handle.offset : end]),):
            raise ValueError("a block does not match its checksum")
        return super()._read_block(handle)


def _damage_in(path: Path) -> AbstractContextManager[None]:
    return reported_as_damage(f"The database's file {quoted(path.name)} is damaged. {_ADVICE}")


def _bytes_of(path: Path, room: int = limits.MAX_ROLL_FILE_BYTES) -> bytes:
    try:
        if path.stat().st_size > room:
            raise LimitError(f"It is over the limit of {limits.MAX_ROLL_FILE_BYTES:,} bytes.")
        return path.read_bytes()
    except FileNotFoundError as error:
        raise FileError(f"The database's file {quoted(path.name)} is missing. {_ADVICE}") from error
    except OSError as error:
        raise FileError(f"Its file {quoted(path.name)} cannot be opened: {cause_of(error)}.") from error


def _files_in_use(folder: Path, notes: list[str]) -> list[Path]:
    """Return the logs and the tables. Any other may be half written, or hold what was since deleted."""
    with _damage_in(current := folder / "CURRENT"):
        number = int(_bytes_of(current).removeprefix(b"MANIFEST-"))
    tables: set[int] = set()
    with _damage_in(manifest := folder / f"MANIFEST-{number:06}"):
        writes = _iter_log_blocks(io.BytesIO(_whole_writes(_bytes_of(manifest))), manifest)
        edits = [VersionEdit.from_buffer(write) for _, write in writes]
        first_log = max(edit.log_number for edit in edits if edit.log_number is not None)
    for edit in edits:
        tables -= {table for _level, table in edit.deleted_files}
        tables |= {table.file_no for table in edit.new_files}
    numbered = [path for path in folder.glob("*.*") if path.stem.isdecimal()]
    logs = {int(path.stem) for path in numbered if path.suffix == ".log"}
    # A later file without the manifest's own log means that the manifest has lost its end.
    if any(int(path.stem) > first_log and int(path.stem) not in tables for path in numbered):
        logs.add(first_log)
    elif first_log not in logs:
        notes.append(f"The file {first_log:06}.log is missing, and with it any of the newest messages.")
    names = [f"{log:06}.log" for log in sorted(logs) if log >= first_log]
    return [folder / name for name in names + [f"{table:06}.ldb" for table in sorted(tables)]]


def _records(folder: Path, watch: Watch, notes: list[str]) -> Iterator[Record]:
    # All are read at once, since a running Foundry may replace them at any time.
    files, total, done = {}, 0, 0
    for path in _files_in_use(folder, notes):
        files[path] = _bytes_of(path, limits.MAX_ROLL_FILE_BYTES - total)
        total += len(files[path])
    for path, data in files.items():
        with _damage_in(path):
            whole = _whole_writes(data) if path.suffix == ".log" else data
            if cut := len(data[len(whole) :].rstrip(b"\0")):
                notes.append(f"Left out {counted(cut, 'half-written byte')} at the end of {path.name}.")
            for record in (_Log if path.suffix == ".log" else _Table)(path, whole):
                watch((done + record.offset) / total)
                yield record
        done += len(data)


def read_database(
    folder: Path, prefix: bytes, parse: Callable[[bytes], _Value], watch: Watch
) -> Contents[_Value]:
    """Return the newest value of each key with this prefix, as `parse` reduces it, in the order written."""
    values: dict[bytes, tuple[int, _Value]] = {}
    deletions: dict[bytes, int] = {}
    notes: list[str] = []
    for record in _records(folder, watch, notes):
        if not (key := record.user_key).startswith(prefix):
            continue
        if record.state is KeyState.DELETED:
            deletions[key] = max(record.seq, deletions.get(key, 0))
        elif key not in values or record.seq > values[key][0]:
            values[key] = record.seq, parse(record.value)
    contents: Contents[_Value] = Contents([], [], notes)
    for key, (written, value) in sorted(values.items(), key=lambda item: item[1][0]):
        (contents.deleted if deletions.get(key, -1) > written else contents.current).append(value)
    return contents
