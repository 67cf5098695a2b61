"""Times and checks the three dataflows: twins of DataLoops.java. Dataflows.java says what they compute."""

import time
from collections.abc import Callable
from typing import Any, Protocol

import work

SUMS = 16

Task = Any
"""A system's own handle of a result."""


class Graphs(Protocol):
    def add(self, function: Callable[..., object], *arguments: object) -> Task:
        """Adds a task to a graph. An argument may be an earlier task."""

    def finish(self, tasks: list[Task]) -> list[Any]:
        """Waits for these tasks of the graph."""


class DataLoops:
    """Each loop returns nanoseconds."""

    def __init__(self, graphs: Graphs) -> None:
        self.graphs = graphs
        self.mark = 0.0

    def chain(self, tasks: int, length: int) -> int:
        def build() -> list[Task]:
            last = self.graphs.add(work.filled, length, self.mark)
            for _ in range(1, tasks):
                last = self.graphs.add(work.plus_one, last)
            return [self.graphs.add(work.total, last)]

        self.mark += 1
        return self.time(build, [(self.mark + tasks - 1) * length])

    def shuffle(self, tasks: int, length: int) -> int:
        def build() -> list[Task]:
            arrays = [self.graphs.add(work.filled, length, self.mark + i) for i in range(tasks)]
            return [self.graphs.add(work.total, *arrays[first::SUMS]) for first in range(SUMS)]

        self.mark += 1
        sums = [sum((self.mark + i) * length for i in range(first, tasks, SUMS)) for first in range(SUMS)]
        return self.time(build, sums)

    def broadcast(self, readers: int, length: int) -> int:
        def build() -> list[Task]:
            shared = self.graphs.add(work.filled, length, self.mark)
            return [self.graphs.add(work.element, shared, i * (length // readers)) for i in range(readers)]

        self.mark += 1
        return self.time(build, [self.mark] * readers)

    def time(self, build: Callable[[], list[Task]], expected: list[float]) -> int:
        start = time.monotonic_ns()
        found = self.graphs.finish(build())
        nanos = time.monotonic_ns() - start
        if found != expected:
            raise RuntimeError(f"the tasks returned {found}, not {expected}")
        return nanos
