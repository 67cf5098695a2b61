"""The bodies of the tasks, the same in both Python systems."""

import hashlib
import os
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def empty(_index: int = 0) -> None:
    pass


def last(values: Array) -> float:
    return float(values[-1])


def filled(length: int, mark: float) -> Array:
    return np.full(length, mark)


def plus_one(values: Array) -> Array:
    return values + 1


def total(*arrays: Array) -> float:
    return float(sum(values.sum() for values in arrays))


def element(values: Array, index: int) -> float:
    return float(values[index])


def cell(iterations: int, left: int = 0, right: int = 0) -> int:
    """Computes for a time in proportion to the iterations, and returns its depth in the graph."""
    # Native code that lets go of the interpreter's lock, so that a worker can talk while it computes.
    hashlib.pbkdf2_hmac("sha256", b"", b"", iterations)
    return min(left, right) + 1


def await_kill(pid_file: Path) -> int:
    """The first attempt names its process in a file, and waits to be killed. The next says when it began."""
    start_nanos = time.monotonic_ns()
    if not pid_file.exists():
        draft = pid_file.with_name("draft")
        draft.write_text(str(os.getpid()))
        draft.rename(pid_file)
        time.sleep(3600)
    return start_nanos


def worker_after_pause(_index: int) -> int:
    time.sleep(0.02)
    return os.getpid()
