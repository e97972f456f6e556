"""The Dask worker that serves a task: one of its own for a `tf.train.Server`, or one of the user's cluster."""

from __future__ import annotations

import asyncio
import contextlib
import logging
import threading
from typing import Any

from fuseflow import errors
from fuseflow.runtime.cluster.network import HANDLER, Network, host_and_port, on_loop
from fuseflow.runtime.cluster.task import Task
from fuseflow.runtime.config import ConfigProto

# isort: split
# `network` has said what to install if these are missing.
import dask
from distributed import Scheduler, Worker
from distributed.comm import inproc, listen
from distributed.gc import disable_gc_diagnosis

from fuseflow.runtime.cluster import same_user

BUSY = "This Dask cluster is already running another run_on_dask"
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
    (host, port), protocol = host_and_port(uri), f"{task.network.scheme}://"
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


class _Host:
    """What a worker of the user's cluster keeps from one call of `run_on_dask` to the next, as an extension.

    Without TLS, the worker's own listener unpickles what anyone sends. So the task then has another, for this user.
    """

    def __init__(self) -> None:
        self.task: Task | None = None  # of the latest call
        self.listener: Any = None

    @property
    def serving(self) -> Task | None:
        return self.task if self.task and not self.task.is_stopped else None

    async def _accept(self, comm: Any, is_proved: bool, greeting: dict[str, Any]) -> None:
        """It hangs up when there is no task. Dask says nothing of a missing handler, so the caller would wait."""
        try:
            if (task := self.serving) and (is_proved or task.network.scheme != same_user.SCHEME):
                await task.accept(comm, **greeting)
        finally:
            await comm.close()

    async def accept_from_worker(self, comm: Any, **greeting: Any) -> None:
        await self._accept(comm, False, greeting)

    async def accept_from_listener(self, comm: Any) -> None:
        with contextlib.suppress(OSError):
            greeting = await comm.read()
            del greeting["op"], greeting["reply"]
            await self._accept(comm, True, greeting)

    def close(self) -> None:
        """Dask calls this when the worker closes."""
        if self.listener:
            self.listener.stop()


def _host(worker: Any) -> _Host:
    if HANDLER not in worker.extensions:
        host = worker.extensions[HANDLER] = _Host()
        worker.handlers[HANDLER] = host.accept_from_worker
    return worker.extensions[HANDLER]


# These run on the workers of the user's cluster, in their event loops.


async def task_address(is_trusted: bool, timeout: float, dask_worker: Any = None) -> str:
    """Where this worker's task is to be reached."""
    network = Network(dask_worker.security, is_trusted, timeout).through(dask_worker.address)
    host, address = _host(dask_worker), dask_worker.address
    if network.scheme == same_user.SCHEME:
        uri = network.uri(f"{host_and_port(address)[0]}:0")
        host.listener = host.listener or await listen(uri, host.accept_from_listener)
        address = host.listener.contact_address
    return address.partition("://")[2]


def attach(
    call: str,
    names: dict[str, str],
    addresses: dict[str, str],
    config: ConfigProto,
    is_trusted: bool,
    timeout: float,
    dask_worker: Any = None,
) -> None:
    """`names` has the name of each worker's task, and `addresses` the address of each task."""
    if (host := _host(dask_worker)).serving:
        raise errors.AlreadyExistsError(None, None, BUSY)
    network = Network(dask_worker.security, is_trusted, timeout).through(dask_worker.address)
    host.task = task = Task(names[dask_worker.address], addresses, config, network)
    task.call = call
    task.announce()


def detach(call: str, dask_worker: Any = None) -> None:
    if (task := _host(dask_worker).serving) and task.call == call:
        task.stop()
        task.network.close()


def is_attached(dask_worker: Any = None) -> bool:
    return _host(dask_worker).serving is not None


def runs_function(dask_worker: Any = None) -> bool:
    return (task := _host(dask_worker).task) is not None and task.call in task.running_calls
