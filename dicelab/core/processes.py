"""Work in a second process, for libraries that cannot be interrupted once they have begun.

`in_process` keeps the window alive, with a worker that stays. `bounded` starts a process for one piece of
work, and ends it at a limit of time or memory. It cannot use `multiprocessing`, which would run the script
of whoever imports dicelab again.
"""

import copyreg
import io
import math
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, ProcessPoolExecutor, ThreadPoolExecutor, wait
from contextvars import ContextVar
from dataclasses import is_dataclass
from functools import cache
from multiprocessing import get_context, parent_process
from typing import Any, TypeVar

from dicelab.core import limits
from dicelab.core.errors import DiceError, LimitError, SetupError, cause_of

T = TypeVar("T")

ARGUMENTS = ["-P", "-m", "dicelab.core.processes"]
_POLL_SECONDS, _MEMORY_POLL_SECONDS = 0.02, 0.002
_EXIT_OVER_MEMORY, _EXIT_OVER_TIME = 75, 76

# A thread may put an event here, which is set once nobody wants the result of its work any more.
UNWANTED: ContextVar[threading.Event | None] = ContextVar("unwanted", default=None)


class TooCostlyError(LimitError):
    """Reading a file takes far more than its size suggests."""


def end_with_parent() -> None:
    """End the worker when its parent ends, so that a killed window leaves none behind."""

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@cache
def _pool() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, get_context("spawn"), end_with_parent)


class _SnapshotPickler(pickle.Pickler):
    """A pickler that copies each dataclass, since other threads add cached properties to it meanwhile."""

    def reducer_override(self, value: Any) -> Any:
        if is_dataclass(value) and not isinstance(value, type):
            return copyreg.__newobj__, (type(value),), vars(value).copy()  # type: ignore[attr-defined]
        return NotImplemented


def _pickled(value: object) -> bytes:
    _SnapshotPickler(pickled := io.BytesIO()).dump(value)
    return pickled.getvalue()


def _call_pickled(pickled: bytes) -> Any:
    return pickle.loads(pickled)()


def in_process(work: Callable[[], T]) -> Iterator[T | None]:
    """Yield None until `work` is done, and then its result. Once begun, it is finished even if abandoned."""
    try:
        future = _pool().submit(_call_pickled, _pickled(work))
        while not wait([future], _POLL_SECONDS).done:
            yield None
        yield future.result()
    except BrokenExecutor as error:
        _pool.cache_clear()
        raise DiceError("The work was stopped before it was done, perhaps for lack of memory.") from error


def bounded(work: Callable[[], T], most_bytes: int, seconds: float = math.inf) -> T:
    """Return what `work` returns, or raise its `DiceError`. Both it and its result are pickled.

    Past a limit this raises `MemoryError` or `TimeoutError`, and `CancelledError` if the result is no longer
    wanted. If the work fails in another way, or crashes, it raises `ChildProcessError`.
    """
    deadline, request = time.monotonic() + seconds, _pickled((work, most_bytes, seconds))
    try:
        process = subprocess.Popen(
            [sys.executable, *ARGUMENTS],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        )
    except OSError as error:
        raise SetupError(f"The process for this work could not start: {cause_of(error)}.") from error
    with process, ThreadPoolExecutor(1) as thread:
        try:
            reply = thread.submit(process.communicate, request)
            while not wait([reply], _POLL_SECONDS).done:
                if time.monotonic() > deadline:
                    raise TimeoutError
                if (unwanted := UNWANTED.get()) and unwanted.is_set():
                    raise CancelledError
        finally:
            process.kill()
    output, complaints = reply.result()
    if process.returncode:
        failures = {_EXIT_OVER_MEMORY: MemoryError, _EXIT_OVER_TIME: TimeoutError}
        raise failures.get(process.returncode, ChildProcessError)(complaints.decode(errors="replace"))
    outcome: T | DiceError = pickle.loads(output)
    if isinstance(outcome, DiceError):
        raise outcome
    return outcome


def within_memory(parse: Callable[[], T], file_size: int, advice: str) -> T:
    """Return what `parse` makes of a packed file, which can ask for gigabytes in many ways."""
    most_bytes = limits.MAX_UNPACKING_BYTES + limits.MAX_UNPACKING_BYTES_PER_BYTE * file_size
    try:
        return bounded(parse, most_bytes)
    except MemoryError as error:
        raise TooCostlyError(
            f"Reading it takes over {most_bytes // 10**6:,} MB of memory, "
            f"which is the limit for a file of its size. {advice}"
        ) from error


def _end_when_over(most_bytes: int, seconds: float) -> None:
    """Measure the memory again and again, since only Linux would enforce a limit on it.

    What is loaded already does not count, as the same libraries take twice as much on some systems.
    The time is watched here too, in case the process that waits for this one has been killed.
    """
    import psutil

    process, deadline = psutil.Process(), time.monotonic() + seconds
    loaded = process.memory_info().rss

    def watch() -> None:
        while time.monotonic() < deadline:
            if process.memory_info().rss - loaded > most_bytes:
                os._exit(_EXIT_OVER_MEMORY)
            time.sleep(_MEMORY_POLL_SECONDS)
        os._exit(_EXIT_OVER_TIME)

    threading.Thread(target=watch, daemon=True).start()


def serve() -> None:
    """Do the work that `bounded` sends, in the process that it started."""
    work, most_bytes, seconds = pickle.load(sys.stdin.buffer)
    _end_when_over(most_bytes, seconds)
    try:
        outcome = work()
    except DiceError as error:
        outcome = error
    pickle.dump(outcome, sys.stdout.buffer)


if __name__ == "__main__":
    serve()
