"""Reading and writing whole files, so that a failure is explained and loses nothing."""

import errno
import os
import re
import secrets
import shutil
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

from dicelab.core.errors import DiceError, FileError, LimitError, cause_of
from dicelab.core.text import listed

PathLike = str | os.PathLike[str]
STANDARD_INPUT = "-"
_LOCK_SECONDS = 60
_LONGEST_NAME = 255
_NOT_IN_WINDOWS_NAMES = '<>:"|?*'
_DRAFT = re.compile(r"\.dicelab-(?:(?P<process>\d{1,9})-)?[0-9a-f]+\.tmp(?:-journal)?")
_LONGEST_SAVE_SECONDS = 3600


def display_name(path: PathLike) -> str:
    return "standard input" if path == STANDARD_INPUT else os.fspath(path)


def file_stem(name: str) -> str:
    """Return the name made fit for a file on any system."""
    return re.sub(r"\W+", "-", name.lower().replace("'", "")).strip("-") or "die"


def file_format(path: PathLike, formats: Sequence[str]) -> str:
    """Return the file name's ending, which must be one of `formats`."""
    ending = Path(path).suffix.lower().removeprefix(".")
    if ending not in formats:
        endings = listed([f".{name}" for name in formats], "or")
        raise DiceError(f"Cannot tell the format of {os.fspath(path)}. End its name with {endings}.")
    return ending


def check_writable(path: PathLike) -> None:
    """Refuse a hopeless destination, so that long work need not come first."""
    target = Path(os.path.realpath(path))
    if os.path.isdir(target):  # noqa: PTH112 - unlike Path.is_dir, it never raises
        cause = "it is a folder"
    elif len(target.name) > _LONGEST_NAME:
        cause = "its name is too long"
    elif sys.platform == "win32" and set(target.name) & set(_NOT_IN_WINDOWS_NAMES):
        cause = f"Windows allows none of {' '.join(_NOT_IN_WINDOWS_NAMES)} in a name"
    elif not os.path.isdir(target.parent):  # noqa: PTH112
        cause = "its folder does not exist"
    elif not os.access(target.parent, os.W_OK):
        cause = "its folder is read-only"
    elif os.access(target, os.F_OK) and not os.access(target, os.W_OK):
        cause = "it is read-only"
    elif os.access(target, os.F_OK) and not target.is_file():
        cause = "it is not an ordinary file"
    else:
        return
    raise FileError(f"Cannot write {os.fspath(path)}: {cause}. Choose another place or name.")


def check_all_writable(paths: Sequence[PathLike]) -> None:
    """Refuse any hopeless destination, and two that are the same file."""
    seen: set[str] = set()
    for path in paths:
        check_writable(path)
        if (target := os.path.normcase(os.path.realpath(path))) in seen:
            raise FileError(f"Cannot write two files as {os.fspath(path)}. Choose another name for one.")
        seen.add(target)


def taken_names(paths: Sequence[Path]) -> list[str]:
    """Return the names of those that exist. A link counts even if it leads nowhere."""
    return [path.name for path in paths if os.path.lexists(path)]


def check_unused(paths: Sequence[Path]) -> None:
    """Refuse to replace files of one folder whose names dicelab chose, and not the user."""
    if taken := taken_names(paths):
        raise FileError(
            f"The folder {paths[0].parent} already has {listed(taken, most=len(taken))}. "
            "Choose another folder, or give --replace (in Python, replace=True)."
        )


@contextmanager
def folder_made(folder: PathLike) -> Iterator[None]:
    """Make the folder if need be. If the block fails, the folders that were made for it are removed."""
    target = Path(os.path.realpath(folder))
    missing = [path for path in (target, *target.parents) if not os.path.lexists(path)]
    try:
        try:
            target.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise FileError(f"Cannot make the folder {os.fspath(folder)}: {cause_of(error)}.") from error
        yield
    except BaseException:
        for path in missing:
            with suppress(OSError):
                path.rmdir()
        raise


def _sync(descriptor: int) -> None:
    """Wait until the file is on the disk. On macOS, `fsync` gets it only as far as the drive's cache."""
    if sys.platform == "darwin":
        import fcntl

        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
        except OSError as error:
            # Network drives do not offer it.
            if error.errno not in (errno.ENOTSUP, errno.EOPNOTSUPP, errno.EINVAL, errno.ENOTTY):
                raise
        else:
            return
    os.fsync(descriptor)


def sync_folder(path: Path) -> None:
    """Make the file's new name outlast a power cut. Not every system can do this."""
    with suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            _sync(folder)
        finally:
            os.close(folder)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Lock the file, so that other programs that ask for the same lock wait."""
    from filelock import FileLock, Timeout

    lock = FileLock(path.with_name(f".{path.name}.lock"), timeout=_LOCK_SECONDS)
    try:
        lock.acquire()
    except OSError as error:
        cause = (
            "another program has been writing it for too long"
            if isinstance(error, Timeout)
            else cause_of(error)
        )
        raise FileError(f"Cannot write {path}: {cause}.") from error
    try:
        yield
    finally:
        lock.release()


def append_durably(path: Path, line: bytes, after: int | None = None) -> None:
    """Add a line, `after` so many bytes if given. If that fails, none of it stays."""
    try:
        with path.open("a+b", buffering=0) as file:
            end = file.seek(0, os.SEEK_END) if after is None else file.truncate(after)
            file.seek(max(end - 1, 0))
            rest = memoryview(line if file.read(1) in (b"", b"\n") else b"\n" + line)
            try:
                while rest:
                    rest = rest[file.write(rest) :]
                _sync(file.fileno())
            except OSError:
                file.truncate(end)
                raise
    except OSError as error:
        raise FileError(f"Cannot write {path}: {cause_of(error)}.") from error
    sync_folder(path)


def _remove_abandoned_drafts(folder: Path) -> None:
    """Remove the drafts of saves that were killed. A program that is still running keeps its own."""
    for draft in folder.glob(".dicelab-*.tmp*"):
        if name := _DRAFT.fullmatch(draft.name):
            from psutil import pid_exists

            with suppress(OSError):
                is_old = time.time() - draft.stat().st_mtime > _LONGEST_SAVE_SECONDS
                if is_old or (name["process"] and not pid_exists(int(name["process"]))):
                    draft.unlink()


@contextmanager
def draft_beside(path: Path) -> Iterator[Path]:
    """Yield a hidden name for a file until it is whole. What has that name afterwards is removed."""
    _remove_abandoned_drafts(path.parent)
    draft = path.with_name(f".dicelab-{os.getpid()}-{secrets.token_hex(6)}.tmp")
    try:
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def _explaining_write(path: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FileError(f"Cannot write {os.fspath(path)}: {cause_of(error)}.") from error


def _put_back(older: dict[Path, Path | None]) -> list[str]:
    """Give each name back to its older file, or to none. Return a sentence for each that fails."""
    failures = []
    for target, aside in older.items():
        try:
            if aside:
                aside.replace(target)
            else:
                target.unlink(missing_ok=True)
        except OSError:
            failures.append(f"The older {target.name} is now {aside}." if aside else f"{target} was written.")
    return failures


def _rename_together(drafts: dict[Path, Path]) -> None:
    """Give each target its draft. If one fails, every target is put back as it was."""
    older: dict[Path, Path | None] = {}
    try:
        for place, (target, draft) in enumerate(drafts.items(), start=1):
            with _explaining_write(target):
                # Nothing can fail after the last, so it takes one step, and so does a single file.
                if place < len(drafts):
                    # Unlike a copy, this needs no room. Unlike a link, it works on a memory card.
                    older[target] = target.replace(draft.with_suffix(".old")) if target.exists() else None
                draft.replace(target)
    except BaseException as error:
        if failures := _put_back(older):
            raise FileError(f"{error} Not all could be put back. {' '.join(failures)}".strip()) from error
        raise
    for aside in filter(None, older.values()):
        with suppress(OSError):
            aside.unlink()


def write_together(files: Sequence[tuple[PathLike, bytes | Iterable[bytes]]], private: bool = False) -> None:
    """Write all the files, or none. Each is whole on the disk before the first takes its name."""
    check_all_writable([path for path, _ in files])
    drafts: dict[Path, Path] = {}
    with ExitStack() as cleaning:
        for path, data in files:
            target = Path(os.path.realpath(path))
            with _explaining_write(path):
                draft = drafts[target] = cleaning.enter_context(draft_beside(target))
                with open(draft, "xb", opener=partial(os.open, mode=0o600 if private else 0o666)) as file:
                    file.writelines([data] if isinstance(data, bytes) else data)
                    file.flush()
                    _sync(file.fileno())
            with suppress(OSError):
                shutil.copymode(target, draft)
        _rename_together(drafts)
    for target in drafts:
        sync_folder(target)


def write_atomically(path: PathLike, data: bytes | Iterable[bytes], private: bool = False) -> None:
    """Replace the file with `data`, or its pieces, at once. If anything fails, an older file stays whole."""
    write_together([(path, data)], private)


def read_bytes(path: PathLike, most_bytes: int) -> bytes:
    size = 0
    try:
        if path == STANDARD_INPUT:
            data = sys.stdin.buffer.read(most_bytes + 1)
        else:
            with Path(path).open("rb") as file:
                size = os.fstat(file.fileno()).st_size
                # Windows takes time over all the memory that is asked for, so only a pipe is read to a limit.
                data = file.read(-1 if size else most_bytes + 1) if size <= most_bytes else b""
    except (OSError, ValueError) as error:
        raise FileError(f"Cannot read {display_name(path)}: {cause_of(error)}.") from error
    if max(size, len(data)) > most_bytes:
        raise LimitError(f"Cannot read {display_name(path)}: it is over the limit of {most_bytes:,} bytes.")
    return data


def decode(data: bytes) -> str:
    """Return the bytes as text: by their byte-order mark, else as UTF-8, else as Windows-1252."""
    from bs4 import UnicodeDammit

    # It would log a complaint about an empty file.
    encodings = ["utf-8", "windows-1252", "latin-1"]
    return (UnicodeDammit(data, user_encodings=encodings).unicode_markup or "") if data else ""
