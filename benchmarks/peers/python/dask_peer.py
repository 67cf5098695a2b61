"""Dask's distributed scheduler under the benchmark's loops. Start it through benchmarks/run."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import Any

import dask
import distributed

import loops
import work
from data_loops import Task

SETTINGS = {
    "distributed.worker.profile.enabled": False,
    # Tasks go to the workers at once, and do not wait on the scheduler for a free thread.
    "distributed.scheduler.worker-saturation": float("inf"),
}


class Dask:
    def __init__(self) -> None:
        dask.config.set(SETTINGS)
        self.cluster: Any = distributed.LocalCluster(
            n_workers=loops.WORKERS,
            threads_per_worker=1,
            host="127.0.0.1",
            protocol="tcp://",
            dashboard_address=None,
        )
        self.client: Any = distributed.Client(self.cluster, direct_to_workers=True)
        self.graph: dict[str, tuple[object, ...]] = {}
        self.numbers = count()

    def submit(self, function: Callable[..., object], arguments: Sequence[object]) -> list[Task]:
        if len(arguments) == 1:
            return [self.client.submit(function, arguments[0], pure=False)]
        return list(self.client.map(function, arguments, pure=False))

    def gather(self, tasks: list[Task]) -> list[Any]:
        return list(self.client.gather(tasks))

    def share(self, values: work.Array) -> object:
        return self.client.scatter(values, direct=True, hash=False)

    def add(self, function: Callable[..., object], *arguments: object) -> Task:
        key = f"{function.__name__}-{next(self.numbers)}"
        self.graph[key] = (function, *arguments)
        return key

    def finish(self, tasks: list[Task]) -> list[Any]:
        """The whole graph goes to the scheduler in one message."""
        graph, self.graph = self.graph, {}
        return list(self.client.get(graph, tasks))


if __name__ == "__main__":
    loops.serve(Dask(), distributed.__version__)
