"""The measuring loops of the Python systems: twins of Loops.java, which answer as Orders.java does."""

import os
import signal
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Protocol

import numpy as np

import work
from data_loops import DataLoops, Graphs, Task

WORKERS = 2
IN_FLIGHT = 1024
BATCH = 256  # Both systems advise against a call to the scheduler for each result.
LARGE_BYTES = 16 << 20


class Subject(Graphs, Protocol):
    """A task runtime as its submitter sees it."""

    def submit(self, function: Callable[..., object], arguments: Sequence[object]) -> list[Task]:
        """Starts a task for each argument. It must survive the death of its worker."""

    def gather(self, tasks: list[Task]) -> list[Any]: ...

    def share(self, values: work.Array) -> object:
        """What to pass to a task in place of a large array."""


class Loops:
    """Each loop returns nanoseconds."""

    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self.large = np.zeros(LARGE_BYTES // 8)

    def call(self, function: Callable[..., object], argument: object) -> object:
        return self.subject.gather(self.subject.submit(function, [argument]))[0]

    def in_window(self, count: int, function: Callable[..., object], argument: int) -> int:
        batches: deque[list[Task]] = deque()
        start = time.monotonic_ns()
        for done in range(0, count, BATCH):
            if len(batches) == IN_FLIGHT // BATCH:
                self.subject.gather(batches.popleft())
            batches.append(self.subject.submit(function, [argument] * min(BATCH, count - done)))
        for batch in batches:
            self.subject.gather(batch)
        return time.monotonic_ns() - start

    def trips(self, count: int) -> int:
        start = time.monotonic_ns()
        for _ in range(count):
            self.call(work.empty, 0)
        return time.monotonic_ns() - start

    def arguments(self, count: int) -> int:
        nanos = 0
        for _ in range(count):
            mark = self.large[0] + 1
            self.large.fill(mark)
            start = time.monotonic_ns()
            echoed = self.call(work.last, self.subject.share(self.large))
            nanos += time.monotonic_ns() - start
            if echoed != mark:
                raise RuntimeError(f"the worker saw {echoed}, not {mark}")
        return nanos

    def stencil(self, count: int, iterations: int) -> int:
        steps = count // WORKERS
        start = time.monotonic_ns()
        row: list[Task] = []
        for _ in range(steps):
            row = [self.subject.add(work.cell, iterations, *row) for _ in range(WORKERS)]
        depth: int = min(self.subject.finish(row))
        nanos = time.monotonic_ns() - start
        if depth != steps:
            raise RuntimeError(f"a stencil of {steps} steps ended at depth {depth}")
        return nanos

    def kill(self) -> int:
        self.await_workers()
        with tempfile.TemporaryDirectory() as folder:
            pid_file = Path(folder, "pid")
            victim = self.subject.submit(work.await_kill, [pid_file])
            while not pid_file.exists():
                time.sleep(0.05)
            worker = int(pid_file.read_text())
            kill_nanos = time.monotonic_ns()
            os.kill(worker, signal.SIGKILL)
            return int(self.subject.gather(victim)[0]) - kill_nanos

    def await_workers(self) -> int:
        start = time.monotonic_ns()
        seen: set[int] = set()
        while len(seen) < WORKERS:
            seen.update(self.subject.gather(self.subject.submit(work.worker_after_pause, range(2 * WORKERS))))
        return time.monotonic_ns() - start


def bare(iterations: int) -> int:
    start = time.monotonic_ns()
    with ThreadPoolExecutor(WORKERS) as threads:
        list(threads.map(work.cell, [iterations] * WORKERS))
    return time.monotonic_ns() - start


def serve(subject: Subject, version: str) -> None:
    loops = Loops(subject)
    data = DataLoops(subject)
    loops.trips(1)
    print(f"@answer {version}, Python {sys.version.split()[0]}", flush=True)
    named: dict[str, Callable[[int, int], int]] = {
        "workers": lambda _count, _iterations: loops.await_workers(),
        "flood": lambda count, _iterations: loops.in_window(count, work.empty, 0),
        "trips": lambda count, _iterations: loops.trips(count),
        "arguments": lambda count, _iterations: loops.arguments(count),
        "bare": lambda _count, iterations: bare(iterations),
        "independent": lambda count, iterations: loops.in_window(count, work.cell, iterations),
        "stencil": loops.stencil,
        "chain": data.chain,
        "shuffle": data.shuffle,
        "broadcast": data.broadcast,
        "kill": lambda _count, _iterations: loops.kill(),
    }
    for line in sys.stdin:
        loop, count, iterations = line.split()
        print(f"@answer {named[loop](int(count), int(iterations))}", flush=True)
