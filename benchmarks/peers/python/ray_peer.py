"""Ray's tasks under the benchmark's loops. Start it through benchmarks/run, which gives it a folder of its own."""

import os
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import loops
import work
from data_loops import Task


def keep_ray_local() -> None:
    """Ray reads some of these when it is imported."""
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    # Despite its name it holds on Linux too: Ray takes loopback, and looks for no route to a public address.
    os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    # Even with reports off, Ray asks the clouds' metadata services where it is, unless it finds this file.
    os.environ["HOME"] = os.getcwd()
    Path("ray_bootstrap_config.yaml").write_text("max_workers: 0\n")


class Ray:
    def __init__(self) -> None:
        keep_ray_local()
        import ray

        ray.init(
            address="local",
            num_cpus=loops.WORKERS,
            num_gpus=0,
            resources={"TPU": 0},  # Finding one would make it ask a metadata service.
            include_dashboard=False,
            log_to_driver=False,
            _system_config={"task_events_report_interval_ms": 0, "enable_metrics_collection": False},
        )
        self.ray: Any = ray
        self.remote: Callable[[Callable[..., object]], Any] = cache(ray.remote)

    def submit(self, function: Callable[..., object], arguments: Sequence[object]) -> list[Task]:
        remote = self.remote(function)
        return [remote.remote(argument) for argument in arguments]

    def gather(self, tasks: list[Task]) -> list[Any]:
        return list(self.ray.get(tasks))

    def share(self, values: work.Array) -> object:
        return self.ray.put(values)

    def add(self, function: Callable[..., object], *arguments: object) -> Task:
        return self.remote(function).remote(*arguments)

    def finish(self, tasks: list[Task]) -> list[Any]:
        return self.gather(tasks)


if __name__ == "__main__":
    subject = Ray()
    loops.serve(subject, subject.ray.__version__)
