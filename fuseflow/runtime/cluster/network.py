"""Channels between processes, over Dask's comms: who may open one, and how a lost peer is noticed."""

from __future__ import annotations

import asyncio
import copy
import functools
import hashlib
import ipaddress
import itertools
import logging
import math
import os
import pickle
import sys
import threading
from collections import deque
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from fuseflow import errors
from fuseflow.runtime.cluster.protocol import portable
from fuseflow.runtime.cluster.streams import Traffic, outlast

try:
    import dask
    from distributed.comm.core import CommClosedError, connect
    from distributed.protocol.serialize import ToPickle
    from distributed.security import Security

    from fuseflow.runtime.cluster import same_user
except ImportError as error:
    raise ImportError("A cluster needs Dask: pip install 'fuseflow[cluster]'") from error

T = TypeVar("T")

HANDLER = "fuseflow"  # the name under which a Dask worker accepts channels
DEFAULT_TIMEOUT_SECONDS = 60.0
DIAL_SECONDS = 1.0  # for one round of attempts to connect. Within it, Dask's pauses grow ever longer
MAX_INLINE_BYTES = 1 << 14
BEATS = 10  # a peer is lost when this many of its beats in a row, spread over the timeout, do not come

_log = logging.getLogger("fuseflow")
_starting = threading.Lock()


@functools.cache
def build() -> str:
    """Steps travel as pickled code, so both ends of a channel must have the same fuseflow and Python."""
    digest = hashlib.sha256()
    for path in sorted(Path(errors.__file__).parent.rglob("*.py"), key=Path.as_posix):
        digest.update(path.read_text("utf-8").encode())
    return f"fuseflow {digest.hexdigest()[:12]} on Python {sys.version_info[0]}.{sys.version_info[1]}"


@functools.cache
def _started_loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="fuseflow network", daemon=True).start()
    return loop


def on_loop(coroutine: Coroutine[Any, Any, T]) -> Future[T]:
    """Runs it on this process's event loop."""
    with _starting:
        return asyncio.run_coroutine_threadsafe(coroutine, _started_loop())


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_started_loop.cache_clear)


def host_and_port(address: str) -> tuple[str, int]:
    host, _, port = address.rpartition("://")[2].rpartition(":")
    if not host or not port.isdecimal() or int(port) > 65535:
        raise errors.InvalidArgumentError(None, None, f"The address of a task is host:port, not {address!r}")
    return "127.0.0.1" if host == "localhost" else host, int(port)


def is_loopback(host: str) -> bool:
    """No name is looked up: it may mean another address by the time that it is used."""
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


def _timeout() -> float:
    text = os.environ.get("FUSEFLOW_TASK_TIMEOUT") or DEFAULT_TIMEOUT_SECONDS
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise ValueError(f"FUSEFLOW_TASK_TIMEOUT is {text!r}, but it must be a positive number of seconds")


@dataclass(frozen=True)
class Network:
    security: Any  # Dask's. It requires encryption if TLS is in use
    is_trusted: bool  # whether the user has opted out of all authentication
    timeout: float
    _closed: threading.Event = field(default_factory=threading.Event, init=False)
    _limits: set[asyncio.Timeout] = field(default_factory=set, init=False)  # of the channels that are being opened

    @classmethod
    def configured(cls) -> Network:
        """By Dask's configuration and the environment."""
        security = Security(require_encryption=bool(dask.config.get("distributed.comm.tls.ca-file", None)))
        if dask.config.get("distributed.comm.require-encryption", None):
            security.require_encryption = True
        return cls(security, os.environ.get("FUSEFLOW_INSECURE_CLUSTER") == "1", _timeout())

    def through(self, worker: str) -> Network:
        """That of a Dask worker at this address, which has chosen TLS or plain TCP already."""
        security = copy.copy(self.security)
        security.require_encryption = worker.startswith("tls://")
        return replace(self, security=security)

    @property
    def scheme(self) -> str:
        if self.security.require_encryption:
            return "tls"
        return "tcp" if self.is_trusted else same_user.SCHEME

    def uri(self, address: str) -> str:
        """Dask's name for a task's address, if it is safe to use."""
        host, port = host_and_port(address)
        if self.scheme == same_user.SCHEME and not is_loopback(host):
            message = (
                f"{address} is not a loopback address, and whoever reaches a task can run code on it. Configure Dask's"
                " TLS (distributed.comm.tls), or set FUSEFLOW_INSECURE_CLUSTER=1 if you trust the whole network"
            )
            raise errors.PermissionDeniedError(None, None, message)
        return f"{self.scheme}://{host}:{port}"

    def credentials(self, role: str) -> dict[str, Any]:
        """Dask's arguments for a connection."""
        arguments = self.security.get_connection_args(role)
        if self.security.require_encryption and arguments["ssl_context"] is None:
            message = f"TLS needs Dask's settings distributed.comm.tls.ca-file and distributed.comm.tls.{role}.cert"
            raise errors.UnauthenticatedError(None, None, message)
        return arguments

    def open(self, address: str, label: str, greeting: dict[str, Any], role: str, waits: bool = True) -> Channel:
        """A channel to a task, which `label` names in errors. If it `waits`, the task may start within the timeout."""
        uri, arguments, own = self.uri(address), self.credentials(role), build()
        reasons: list[BaseException] = []

        async def dial() -> Any:
            while True:
                try:
                    return await connect(uri, timeout=DIAL_SECONDS * (1 + len(reasons) // BEATS), **arguments)
                except OSError as error:
                    reasons.append(error.__cause__ or error)
                    if not waits or isinstance(error, CommClosedError):  # the task is there, and has refused
                        raise

        async def greet() -> Channel:
            comm = await dial()
            try:
                await comm.write({"op": HANDLER, "reply": False, "client_build": own, **greeting})
                if (other := await comm.read()) != own:
                    raise errors.FailedPreconditionError(None, None, f"{label} runs {other}, but this is {own}")
            except BaseException:
                comm.abort()
                raise
            channel = Channel(comm, label)
            channel.start(self.timeout)
            return channel

        async def greet_in_time() -> Channel:
            async with asyncio.timeout(self.timeout) as limit:
                if self._closed.is_set():
                    raise TimeoutError
                self._limits.add(limit)
                try:
                    return await greet()
                finally:
                    self._limits.remove(limit)

        try:
            return on_loop(greet_in_time()).result()
        except same_user.Stranger as error:
            message = (
                f"{label} is refused: {error}. To connect across users, containers or tunnels, configure Dask's TLS"
                " (distributed.comm.tls) in every process, or set FUSEFLOW_INSECURE_CLUSTER=1 in all if you trust"
                " everyone who can reach them"
            )
            raise errors.PermissionDeniedError(None, None, message) from None
        except OSError as error:
            if self._closed.is_set():
                raise errors.CancelledError(None, None, f"The task that calls {label} has been stopped") from None
            late = f" within {self.timeout:g} s" if isinstance(error, TimeoutError) else ""
            reason = str(reasons[-1] if reasons else error) or "it does not answer"
            raise errors.UnavailableError(None, None, f"{label} cannot be reached{late}: {reason}") from None

    def close(self) -> None:
        """It opens no more channels, and those who wait for one get CancelledError."""

        async def expire() -> None:
            for limit in self._limits:
                if not limit.expired():
                    limit.reschedule(0)

        self._closed.set()
        on_loop(expire())


def _encoded(message: Any) -> tuple[bytes, Any]:
    """Dask gives each array a frame and a read of its own, which costs more than to copy a small one."""
    buffers = [pickle.PickleBuffer(bytearray(1))]  # Dask may read the first into the header's memory, unaligned

    def is_inline(buffer: pickle.PickleBuffer) -> bool:
        if is_large := buffer.raw().nbytes > MAX_INLINE_BYTES:
            buffers.append(buffer)
        return not is_large

    return pickle.dumps(message, 5, buffer_callback=is_inline), ToPickle(buffers) if buffers[1:] else ()


class Channel:
    """Carries requests one way and their answers the other. Any thread may use it.

    The end that answers also sends beats, unasked, since a ping would wait behind a large request. A beat may wait
    behind a large answer, so any byte counts as one. A message is a batch, which is empty for a beat, but for the
    opener's first, which is its timeout.
    """

    def __init__(self, comm: Any, label: str) -> None:
        comm.allow_offload = False  # which keeps messages in order
        self.error: errors.OpError | None = None  # why it has ended
        self._comm, self._label, self._loop = comm, label, asyncio.get_running_loop()
        self._pending: dict[int, Future[Any]] = {}
        self.watchers: set[Callable[[errors.OpError], None]] = set()  # they are told when it ends
        self.on_news: Callable[..., None] | None = None  # takes what the peer sends unasked
        self._outbox: deque[tuple[bytes, Any]] = deque()
        self._will_flush = False
        self._numbers = itertools.count()
        self._timer: asyncio.Task[None] | None = None  # it sends beats, or watches for them
        self._tasks: set[asyncio.Task[None]] = set()
        self._stream, self._traffic = comm.stream, Traffic(comm.stream)

    def _launch(self, coroutine: Coroutine[Any, Any, None]) -> None:
        task = self._loop.create_task(coroutine)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def _keep_time(self, timer: Callable[[float], Coroutine[Any, Any, None]], timeout: float) -> None:
        if not self._stream.closed():
            outlast(self._stream.socket, timeout)
            self._timer = self._loop.create_task(timer(timeout))

    async def _flush(self) -> None:
        """Messages that were posted in quick succession go as one."""
        self._will_flush = False
        if batch := [self._outbox.popleft() for _ in range(len(self._outbox))]:
            await self._write(batch)

    async def _write(self, message: Any) -> None:
        try:
            await self._comm.write(message)
        except Exception as error:
            self._lose(str(error))

    def post(self, *message: Any) -> None:
        """Its large arrays are sent from where they are, so they must not change."""
        self._outbox.append(_encoded(message))
        if not self._will_flush:
            self._will_flush = True
            self._loop.call_soon_threadsafe(lambda: self._launch(self._flush()))

    async def _read(self, receive: Callable[..., None]) -> None:
        try:
            while True:
                for data, buffers in await self._comm.read():
                    receive(*pickle.loads(data, buffers=buffers[1:]))
        except OSError:
            pass
        except Exception:
            _log.exception("The channel to %s failed", self._label)
        finally:
            self._lose("the connection was closed")

    def _lose(self, reason: str) -> None:
        self._end(errors.UnavailableError(None, None, f"{self._label} is lost: {reason}"))

    def _end(self, error: errors.OpError) -> None:
        self.error = self.error or error
        self._comm.abort()
        self._fail_pending()
        if self._timer:
            self._timer.cancel()
        for watcher in self.watchers.copy():
            watcher(portable(self.error))

    def _fail_pending(self) -> None:
        for number in list(self._pending):
            if self.error and (future := self._pending.pop(number, None)):
                future.set_exception(portable(self.error))

    def close(self, error: errors.OpError) -> None:
        """Requests that have no answer yet fail with `error`."""
        if not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self._end, error)

    # The end that accepted it

    async def listen(self, receive: Callable[..., None]) -> None:
        """Gives `receive` each message, until the channel ends."""
        try:
            timeout = await self._comm.read()
        except OSError as error:
            return self._lose(str(error))
        self._keep_time(self._beat, timeout)
        await self._read(receive)

    async def _beat(self, timeout: float) -> None:
        while True:
            await asyncio.sleep(timeout / BEATS)
            if not (self._stream.closed() or self._stream.writing()):
                await self._write(())

    # The end that opened it

    def start(self, timeout: float) -> None:
        self._launch(self._write(timeout))
        self._launch(self._read(self._answered))
        self._keep_time(self._watch, timeout)

    def tell(self, method: str, *arguments: Any) -> None:
        self.post(None, method, arguments)

    def ask(self, method: str, *arguments: Any) -> Future[Any]:
        number = next(self._numbers)
        future = self._pending[number] = Future()
        self.post(number, method, arguments)
        if self.error:
            self._fail_pending()
        return future

    def _answered(self, number: int | None, error: BaseException | None, result: Any) -> None:
        if number is None:
            assert self.on_news
            self.on_news(*result)
        elif future := self._pending.pop(number, None):
            future.set_exception(error) if error else future.set_result(result)

    async def _watch(self, timeout: float) -> None:
        """It counts missed beats, not seconds, so a pause of this process is not blamed on the peer."""
        missed = 0
        while missed < BEATS:
            received = self._traffic.received
            await asyncio.sleep(timeout / BEATS)
            is_awaited = self._pending or self.watchers
            missed = missed + 1 if is_awaited and self._traffic.received == received else 0
        self._lose(f"it has not answered for {timeout:g} s")
