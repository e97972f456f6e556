"""`tf.train.Server`: a task in the user's process, served by a Dask worker that listens only on the task's address."""

from __future__ import annotations

import threading
from typing import Any, NamedTuple

from fuseflow import errors
from fuseflow.exports import export
from fuseflow.formats import messages
from fuseflow.frontend.train.clusters import ClusterSpec
from fuseflow.runtime.cluster.protocol import addresses_of, task_name
from fuseflow.runtime.config import ConfigProto, session_config


class _Place(NamedTuple):
    cluster: ClusterSpec
    job_name: str
    task_index: int
    protocol: str


def _only(choices: list[Any], parameter: str) -> Any:
    if len(choices) != 1:
        raise ValueError(f"Must specify an explicit `{parameter}`: the cluster has {choices}")
    return choices[0]


def _server_def(cluster: Any, job: str | None, index: int | None, protocol: str | None) -> _Place:
    if isinstance(cluster, messages.ServerDef):
        job, index = job or cluster.job_name, cluster.task_index if index is None else index
        cluster, protocol = cluster.cluster, protocol or cluster.protocol or None
    cluster = ClusterSpec(cluster)
    if (job := _only(cluster.jobs, "job_name") if job is None else job) not in cluster.jobs:
        raise errors.InternalError(None, None, f"Job {job!r} was not defined in the cluster, which has {cluster.jobs}")
    index = _only(cluster.task_indices(job), "task_index") if index is None else index
    if index not in cluster.task_indices(job):
        raise errors.InvalidArgumentError(None, None, f"Task {index!r} was not defined in job {job!r}")
    if protocol not in (None, "grpc"):
        raise errors.NotFoundError(None, None, f"The protocol of a server is 'grpc', not {protocol!r}")
    return _Place(cluster, job, index, "grpc")


@export("distribute.Server", "train.Server")
class Server:
    """One task of a cluster. It holds variables and queues, and runs its parts of any session's steps.

    Whoever it admits can run code in this process. On loopback that is the same user, and beyond it requires TLS: see
    docs/distributed.md.
    """

    def __init__(
        self,
        server_or_cluster_def: Any,
        job_name: str | None = None,
        task_index: int | None = None,
        protocol: str | None = None,
        config: ConfigProto | None = None,
        start: bool = True,
    ) -> None:
        from fuseflow.runtime.cluster.network import Network
        from fuseflow.runtime.cluster.task import Task

        self._def = _server_def(server_or_cluster_def, job_name, task_index, protocol)
        name, addresses = task_name(self._def.job_name, self._def.task_index), addresses_of(self._def.cluster)
        network = Network.configured()
        uri = network.uri(addresses[name])
        network.credentials("worker")
        self._task = Task(name, addresses, session_config(config, is_for_cluster=True), network)
        self._starting = threading.Lock()
        # A port of 0 must be chosen now, since `target` has to name it.
        if start or uri.endswith(":0"):
            self.start()

    @staticmethod
    def create_local_server(config: ConfigProto | None = None, start: bool = True) -> Server:
        """The one task of a cluster of its own, on a free port of the loopback interface."""
        return Server({"local": ["localhost:0"]}, config=config, start=start)

    @property
    def server_def(self) -> Any:
        return messages.ServerDef(**self._def._asdict() | {"cluster": self._def.cluster.as_cluster_def()})

    @property
    def target(self) -> str:
        """What to give `tf.Session`."""
        return f"grpc://{self._task.addresses[self._task.name]}"

    def start(self) -> None:
        """Begins to serve, unless it has. It goes on until the process ends."""
        from fuseflow.runtime.cluster.nodes import serve

        with self._starting:
            self._task.nodes = self._task.nodes or serve(self._task)

    def join(self) -> None:
        """Never returns."""
        threading.Event().wait()
