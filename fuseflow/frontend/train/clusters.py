"""The description of a cluster, and the device function that spreads variables over its parameter servers."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Collection, Mapping
from typing import Any

from fuseflow.exports import export, export_names
from fuseflow.formats import messages
from fuseflow.frontend.graph.device_spec import DeviceSpec
from fuseflow.frontend.graph.tensor import Operation

_STATE_OPS = ("Variable", "VariableV2", "VarHandleOp", "MutableHashTable", "MutableHashTableV2")

export_names(messages.__name__, "ClusterDef JobDef ServerDef", "train")


@export("train.ClusterSpec")
class ClusterSpec:
    """For each job, the addresses of its tasks: a list, or a dictionary by task index."""

    def __init__(self, cluster: Mapping[str, Any] | ClusterSpec) -> None:
        jobs = cluster.as_dict() if isinstance(cluster, ClusterSpec) else cluster
        if hasattr(cluster, "job"):  # a ClusterDef
            jobs = {job.name: dict(job.tasks) for job in cluster.job}
        if not isinstance(jobs, Mapping):
            raise TypeError(f"A cluster is a dictionary from job names to addresses, not {cluster!r}")
        self._jobs: dict[str, dict[int, str]] = {}
        for job, tasks in jobs.items():
            if not isinstance(tasks, list | tuple | Mapping):
                raise TypeError(f"The tasks of job {job!r} must be a list or a dictionary of addresses, not {tasks!r}")
            self._jobs[job] = dict(sorted(tasks.items()) if isinstance(tasks, Mapping) else enumerate(tasks))

    def _tasks(self, job_name: str) -> dict[int, str]:
        if job_name not in self._jobs:
            raise ValueError(f"No such job in cluster: {job_name!r}")
        return self._jobs[job_name]

    @property
    def jobs(self) -> list[str]:
        return list(self._jobs)

    def num_tasks(self, job_name: str) -> int:
        return len(self._tasks(job_name))

    def task_indices(self, job_name: str) -> list[int]:
        return list(self._tasks(job_name))

    def task_address(self, job_name: str, task_index: int) -> str:
        if task_index not in self._tasks(job_name):
            raise ValueError(f"No task with index {task_index!r} in job {job_name!r}")
        return self._jobs[job_name][task_index]

    def job_tasks(self, job_name: str) -> list[str | None]:
        """The addresses by index, with None for the indices that have no task."""
        tasks = self._tasks(job_name)
        return [tasks.get(index) for index in range(max(tasks, default=-1) + 1)]

    def as_dict(self) -> dict[str, Any]:
        return {
            job: list(tasks.values()) if max(tasks, default=0) < len(tasks) else dict(tasks)
            for job, tasks in self._jobs.items()
        }

    def as_cluster_def(self) -> Any:
        return messages.ClusterDef(job=[{"name": job, "tasks": tasks} for job, tasks in sorted(self._jobs.items())])

    def __bool__(self) -> bool:
        return bool(self._jobs)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ClusterSpec) and self._jobs == other._jobs

    def __repr__(self) -> str:
        return f"ClusterSpec({self.as_dict()})"


@export("train.replica_device_setter")
def replica_device_setter(
    ps_tasks: int = 0,
    ps_device: str = "/job:ps",
    worker_device: str = "/job:worker",
    merge_devices: bool = True,
    cluster: Any = None,
    ps_ops: Collection[str] | None = None,
    ps_strategy: Callable[[Operation], int] | None = None,
) -> Callable[[Operation], str] | None:
    """A function for `tf.device` that gives each variable to the next parameter server, and other ops to the worker.

    It is None if there are no parameter servers.
    """
    if cluster is not None:
        ps_tasks = len(ClusterSpec(cluster).as_dict().get(DeviceSpec.from_string(ps_device).job or "", ()))
    if not ps_tasks:
        return None
    if ps_strategy is not None and not callable(ps_strategy):
        raise TypeError(f"ps_strategy must be callable, not {ps_strategy!r}")
    turns = itertools.cycle(range(ps_tasks))

    def choose(op: Operation) -> str:
        if op.device and not merge_devices:
            return op.device
        asked, is_state = DeviceSpec.from_string(op.device), op.type in (_STATE_OPS if ps_ops is None else ps_ops)
        chosen = DeviceSpec.from_string(ps_device if is_state and ps_device else worker_device)
        if is_state and ps_device and chosen.job and asked.job in (None, chosen.job):
            chosen = chosen.replace(task=next(turns) if ps_strategy is None else ps_strategy(op))
        return chosen.make_merged_spec(asked).to_string()

    return choose
