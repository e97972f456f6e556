"""`tf.train.run_on_dask`: the workers of a running Dask cluster become the tasks of a fuseflow cluster."""

from __future__ import annotations

import time
import uuid
from collections.abc import Callable
from typing import Any, TypeVar

from fuseflow import errors
from fuseflow.exports import export
from fuseflow.frontend.graph.graph import Graph
from fuseflow.frontend.train.clusters import ClusterSpec
from fuseflow.runtime.cluster.protocol import addresses_of
from fuseflow.runtime.config import ConfigProto, session_config

T = TypeVar("T")

POLL_SECONDS = 0.1  # between looks at the functions and the workers


def _train(call: str, function: Callable[..., T], cluster: ClusterSpec, index: int) -> T:
    from fuseflow.runtime.cluster.task import task_in_process

    task = task_in_process(address := cluster.task_address("worker", index))
    if task is None:
        raise errors.UnavailableError(None, None, f"The Dask worker at {address} has restarted")
    task.running_calls.add(call)
    try:
        if task.call != call or task.is_stopped:
            raise errors.CancelledError(None, None, "run_on_dask has already ended")
        with Graph().as_default():
            return function(cluster, index, f"grpc://{address}")
    finally:
        task.running_calls.discard(call)


def _await_earlier_call(client: Any, workers: list[str], seconds: float) -> None:
    """A function that outlives its call must not find the next one's tasks at the addresses that it knows."""
    from fuseflow.runtime.cluster import nodes

    if any(client.run(nodes.is_attached, workers=workers).values()):
        raise errors.AlreadyExistsError(None, None, nodes.BUSY)
    deadline = time.monotonic() + seconds
    while busy := [worker for worker, runs in client.run(nodes.runs_function, workers=workers).items() if runs]:
        if time.monotonic() > deadline:
            message = f"The function of an earlier run_on_dask is still running on {busy[0]}"
            raise errors.AlreadyExistsError(None, None, message)
        time.sleep(POLL_SECONDS)


def _results(client: Any, futures: list[Any], workers: list[str]) -> list[Any]:
    while True:
        if lost := sorted(workers - client.nthreads().keys()):
            raise errors.UnavailableError(None, None, f"The Dask worker {lost[0]} has left the cluster")
        for future in futures:
            if future.done() and future.status != "finished":
                future.result()
        if all(future.status == "finished" for future in futures):
            return client.gather(futures)
        time.sleep(POLL_SECONDS)


@export("train.run_on_dask")
def run_on_dask(
    client: Any, function: Callable[[ClusterSpec, int, str], T], ps_tasks: int = 1, config: ConfigProto | None = None
) -> list[T]:
    """Makes `ps_tasks` of a `distributed.Client`'s workers the job "ps", and the others the job "worker".

    Each of those calls `function(cluster, task_index, target)` in a new graph, and this returns what they return.
    `config` is that of the tasks. Their variables last until then.
    """
    from fuseflow.runtime.cluster import nodes
    from fuseflow.runtime.cluster.network import Network

    workers = sorted(client.nthreads())
    if not 0 <= ps_tasks < len(workers):
        raise ValueError(f"{ps_tasks} parameter servers and a worker do not fit on {len(workers)} Dask workers")
    network = Network.configured()
    for worker in workers:
        if not worker.startswith(("tcp://", "tls://")):
            raise ValueError(f"The Dask worker {worker} must listen on TCP or TLS. Use processes, not threads")
        network.through(worker).uri(worker)
    _await_earlier_call(client, workers, network.timeout)
    call = uuid.uuid4().hex
    settings = network.is_trusted, network.timeout
    found = client.run(nodes.task_address, *settings, workers=workers)
    places = [found[worker] for worker in workers]
    jobs = {"ps": places[:ps_tasks], "worker": places[ps_tasks:]}
    cluster, futures = ClusterSpec({job: tasks for job, tasks in jobs.items() if tasks}), []
    try:
        addresses, config = addresses_of(cluster), session_config(config, is_for_cluster=True)
        names = {workers[places.index(place)]: name for name, place in addresses.items()}
        client.run(nodes.attach, call, names, addresses, config, *settings, workers=workers)
        for index, worker in enumerate(workers[ps_tasks:]):
            key = f"fuseflow-worker-{index}-{call}"
            futures.append(client.submit(_train, call, function, cluster, index, key=key, workers=[worker]))
        return _results(client, futures, workers)
    finally:
        client.cancel(futures)
        client.run(nodes.detach, call, workers=sorted(client.nthreads().keys() & workers), on_error="ignore")
