"""The Dask worker that serves a task: one of its own for a `tf.train.Server`, or one of the user's cluster."""

from __future__ import annotations

import asyncio
import logging
import threading
from typing import Any

from fuseflow import errors
from fuseflow.runtime.cluster.network import HANDLER, Network, host_and_port, on_loop
from fuseflow.runtime.cluster.task import Task, task_in_process
from fuseflow.runtime.config import ConfigProto

# isort: split
# `network` has said what to install if these are missing.
import dask
from distributed import Scheduler, Worker
from distributed.comm import inproc
from distributed.gc import disable_gc_diagnosis

SETTLE_SECONDS = 0.01  # in which the callbacks that a new worker has scheduled log their news unheard

_DASK_SETTINGS = {
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    "distributed.worker.profile.enabled": False,
    "distributed.scheduler.active-memory-manager.start": False,
}

_starting = threading.Lock()  # Dask's settings are the whole process's


class _Quiet:
    """A node with no HTTP port, and none of the timers with which Dask watches tasks of its own."""

    def start_http_server(self, *arguments: Any, **options: Any) -> None:
        pass

    def start_periodic_callbacks(self) -> None:
        disable_gc_diagnosis()


class _Scheduler(_Quiet, Scheduler):
    pass


class _Worker(_Quiet, Worker):
    pass


async def _start_worker(uri: str, task: Task) -> tuple[Any, Any]:
    """A worker closes when its scheduler dies, so each has its own, which no socket leads to."""
    # Dask would find a name for that by opening a socket toward a public address.
    inproc.global_manager._ip = inproc.global_manager._ip or "127.0.0.1"
    security = task.network.security
    scheduler = await _Scheduler(protocol="inproc", dashboard=False, security=security)
    # Given a bare "tcp" or "tls", it would open another to find a host that it has no use for.
    (host, port), protocol = host_and_port(uri), uri[: len("tcp://")]
    worker = _Worker(
        scheduler.address, host=host, port=port, protocol=protocol, security=security, nthreads=1,
        memory_limit=0, dashboard=False, name=task.name,
    )  # fmt: skip
    worker.handlers[HANDLER] = task.accept
    try:
        await worker
        await asyncio.sleep(SETTLE_SECONDS)
        return worker, scheduler
    except BaseException:
        await scheduler.close()
        raise


def serve(task: Task) -> tuple[Any, Any]:
    """Starts the task's worker and scheduler. If its port was 0, its address then has the one that was chosen."""
    address, log = task.addresses[task.name], logging.getLogger("distributed")
    with _starting, dask.config.set(_DASK_SETTINGS):
        level = log.level
        log.setLevel(logging.CRITICAL + 1)
        try:
            worker, scheduler = on_loop(_start_worker(task.network.uri(address), task)).result()
        except (OSError, RuntimeError, TypeError) as error:
            message = f"Could not start the server of {task.name} at {address}: {error.__cause__ or error}"
            raise errors.UnknownError(None, None, message) from error
        finally:
            log.setLevel(level)
    task.addresses[task.name] = f"{address.rpartition(':')[0]}:{worker.port}"
    task.announce()
    return worker, scheduler


# These run on the workers of the user's cluster.


def attach(
    call: str, addresses: dict[str, str], config: ConfigProto, is_trusted: bool, timeout: float, dask_worker: Any = None
) -> None:
    address = dask_worker.address.partition("://")[2]
    name = next(task for task, other in addresses.items() if other == address)
    network = Network(dask_worker.security, is_trusted, timeout).through(dask_worker.address)
    task = Task(name, addresses, config, network)
    task.call, dask_worker.handlers[HANDLER] = call, task.accept
    task.announce()


def detach(dask_worker: Any = None) -> None:
    if dask_worker.handlers.pop(HANDLER, None) and (task := task_in_process(dask_worker.address)):
        task.stop()


def is_attached(dask_worker: Any = None) -> bool:
    return HANDLER in dask_worker.handlers


def runs_function(dask_worker: Any = None) -> bool:
    return (task := task_in_process(dask_worker.address)) is not None and task.call in task.running_calls
