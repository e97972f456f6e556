"""A session's links to the tasks of its cluster."""

from __future__ import annotations

import copy
import functools
import os
import threading
import uuid
from concurrent.futures import Future

from fuseflow import errors
from fuseflow.ir import deadlines
from fuseflow.runtime.cluster.network import Channel, Network, host_and_port
from fuseflow.runtime.cluster.protocol import Description, portable, wait_for
from fuseflow.runtime.cluster.task import DirectLink, Shortcut, close_when_open, task_in_process
from fuseflow.runtime.config import ConfigProto, session_config
from fuseflow.runtime.devices.devices import may_hold
from fuseflow.runtime.threads import spawn

Link = Channel | DirectLink


class Connections:
    """Those of one session. It connects to a task when a step first needs it, so the others may be absent."""

    def __init__(self, target: str, config: ConfigProto | None) -> None:
        scheme, _, self.address = target.rpartition("://")
        if scheme != "grpc":
            message = f"The target of a session is '' or 'grpc://host:port', as Server.target gives it, not {target!r}"
            raise errors.NotFoundError(None, None, message)
        self.config, self.key = session_config(config, is_for_cluster=True), uuid.uuid4().hex
        self._own = task_in_process(self.address)
        self.network = self._own.network if self._own else Network.configured()
        self.network.uri(self.address)
        self.is_closed, self._process = False, os.getpid()
        self._links: dict[tuple[str, int], Future[Link]] = {}
        self._descriptions: dict[str, Description] = {}
        self._shortcuts: dict[str, Shortcut] = {}  # for the target, if it is in this process
        self._lock = threading.Lock()

    def _connect(self, address: str, label: str, key: str, waits: bool = True) -> Link:
        is_isolated = self.config.isolate_session_state
        if task := task_in_process(address):
            session = task.open(key, is_isolated)
            if task.is_stopped:  # just now, and too soon to have ended this session
                session.end(errors.UnavailableError(None, None, f"{task.name} has been stopped"))
            if task is self._own:
                session.shortcuts = self._shortcuts
            return DirectLink(session)
        if (own := self._own) is None:
            return self.network.open(address, label, {"key": key, "is_isolated": is_isolated}, "client", waits)
        greeting = {"key": key, "is_isolated": is_isolated, "beside": own.name}
        channel = self.network.open(address, label, greeting, "worker", waits)
        channel.on_news = functools.partial(own.deliver, key)
        return channel

    def _loss(self, link: Link, address: str, label: str) -> errors.OpError:
        """Whatever the task kept for this session is gone, even if the task is back."""
        assert link.error
        if isinstance(link.error, errors.UnavailableError):
            try:
                self._connect(address, label, uuid.uuid4().hex, waits=False).close(link.error)
            except (errors.UnavailableError, errors.PermissionDeniedError):  # a stranger may have taken its port
                return errors.UnavailableError(None, None, link.error.message)
            return errors.AbortedError(None, None, f"{label} has restarted or lost this session. Make a new one")
        return portable(link.error)

    def _link_to(self, address: str, label: str) -> Link:
        if self._process != os.getpid():
            raise errors.FailedPreconditionError(None, None, "A forked process must make its own session with a target")
        if self._own and self._own.is_stopped:
            raise errors.CancelledError(None, None, f"{self._own.name}, the target of this session, has been stopped")
        with self._lock:
            if self.is_closed:
                raise errors.CancelledError(None, None, "Session has been closed.")
            future = self._links.get(place := host_and_port(address))
            if future is None or (future.done() and future.exception()):
                future = self._links[place] = spawn(self._connect, address, label, self.key)
        if (link := wait_for(future)).error:
            raise self._loss(link, address, label)
        return link

    def link(self, task: str) -> Link:
        link = self._link_to(address := self.addresses[task], f"{task} at {address}")
        if task not in self._shortcuts and isinstance(link, Channel):
            self._shortcuts[task] = functools.partial(link.tell, "deliver", self.key)
        return link

    @functools.cached_property
    def _master(self) -> tuple[str, dict[str, str]]:
        """The target's config gives the defaults for the session's."""

        def describe() -> Description:
            return wait_for(self._link_to(self.address, self.address).ask("describe"))

        timeout = self.config.operation_timeout_in_ms
        master = deadlines.within(timeout, describe) if timeout > 0 else describe()
        name, addresses, merged = master.name, master.addresses, copy.deepcopy(master.config)
        self._descriptions[name] = master
        merged.MergeFrom(self.config)
        self.config.CopyFrom(merged)
        filters = self.config.device_filters or [""]
        seen = {task: x for task, x in sorted(addresses.items()) if any(may_hold(task, spec) for spec in filters)}
        return name, seen | {name: self.address}

    @property
    def master(self) -> str:
        return self._master[0]

    @property
    def addresses(self) -> dict[str, str]:
        """Those of the tasks that the session's `device_filters` let it see."""
        return self._master[1]

    def description(self, task: str) -> Description:
        if task != self.master and task not in self._descriptions:
            found = wait_for(self.link(task).ask("describe"))
            if (name := found.name) != task:
                message = f"{self.addresses[task]} should be {task}, but it is {name}. Give all tasks one ClusterSpec"
                raise errors.InvalidArgumentError(None, None, message)
            self._descriptions[task] = found
        return self._descriptions[task]

    def reset(self) -> None:
        for link in [self.link(task) for task in self.addresses]:
            wait_for(link.ask("reset"))

    def close(self) -> None:
        self.is_closed = True  # with no lock, since the collector may call this anywhere
        closed = errors.CancelledError(None, None, "Session has been closed.")
        close_when_open(self._links.copy().values(), closed)
