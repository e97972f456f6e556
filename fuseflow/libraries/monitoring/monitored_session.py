"""`tf.train.MonitoredSession` and its kin: sessions that run hooks and queue runners."""

from __future__ import annotations

import abc
import contextlib
import copy
import inspect
import time
from collections.abc import Callable, Iterable
from typing import Any, NoReturn, Self

from fuseflow import errors
from fuseflow.exports import export
from fuseflow.formats import messages
from fuseflow.formats.files import Path
from fuseflow.frontend.graph.graph import Graph
from fuseflow.frontend.graph.scopes import get_default_graph
from fuseflow.frontend.inputs.coordinator import Coordinator
from fuseflow.frontend.inputs.queue_runner import start_queue_runners
from fuseflow.libraries.monitoring.hook_protocol import (
    SessionRunArgs,
    SessionRunContext,
    SessionRunHook,
    SessionRunValues,
)
from fuseflow.libraries.monitoring.hooks import CheckpointSaverHook, StepCounterHook, SummarySaverHook
from fuseflow.libraries.monitoring.scaffold import Scaffold
from fuseflow.libraries.monitoring.session_manager import LOST_TASK, SessionManager
from fuseflow.libraries.platform import logging
from fuseflow.runtime.config import RunOptions
from fuseflow.runtime.session import Session

RETRY_SECONDS = 0.5  # between attempts to make a session

_END_OF_INPUT = (errors.OutOfRangeError, StopIteration)
_MERGED_OPTIONS = (
    "trace_level", "timeout_in_ms", "inter_op_thread_pool", "output_partition_graphs",
    "report_tensor_allocations_upon_oom",
)  # fmt: skip
_DEFAULT: Any = object()


@export("train.SessionCreator")
class SessionCreator(abc.ABC):
    @abc.abstractmethod
    def create_session(self) -> Session: ...


def _manager_of(scaffold: Scaffold) -> SessionManager:
    scaffold.finalize()
    return SessionManager(scaffold.local_init_op, scaffold.ready_op, scaffold.ready_for_local_init_op)


def _merged(options: RunOptions | None, more: RunOptions) -> RunOptions:
    """Options that give the caller, and each hook, at least what it asked for."""
    if options is None:
        return more
    merged = copy.copy(options)
    for field in _MERGED_OPTIONS:
        setattr(merged, field, max(getattr(options, field), getattr(more, field)))
    return merged


@export("train.ChiefSessionCreator")
class ChiefSessionCreator(SessionCreator):
    """Restores the variables from a checkpoint, or else initializes them."""

    def __init__(
        self,
        scaffold: Scaffold | None = None,
        master: str = "",
        config: Any = None,
        checkpoint_dir: Path | None = None,
        checkpoint_filename_with_path: Path | None = None,
    ) -> None:
        self._scaffold, self._master, self._config = scaffold or Scaffold(), master, config
        self._checkpoint = checkpoint_dir, checkpoint_filename_with_path

    def create_session(self) -> Session:
        scaffold = self._scaffold
        return _manager_of(scaffold).prepare_session(
            self._master,
            scaffold.init_op,
            scaffold.saver,
            *self._checkpoint,
            config=self._config,
            init_feed_dict=scaffold.init_feed_dict,
            init_fn=scaffold.init_fn,
        )


@export("train.WorkerSessionCreator")
class WorkerSessionCreator(SessionCreator):
    """Waits for the chief to give the variables their values."""

    def __init__(
        self, scaffold: Scaffold | None = None, master: str = "", config: Any = None, max_wait_secs: float = 1800
    ) -> None:
        self._scaffold, self._arguments = scaffold or Scaffold(), (master, config, max_wait_secs)

    def create_session(self) -> Session:
        return _manager_of(self._scaffold).wait_for_session(*self._arguments)


@export("train.MonitoredSession")
class MonitoredSession:
    """Runs hooks round each step, and starts again with a new session if a task is lost.

    As a context, it takes the end of the input for a normal end.
    """

    _recovers_from: tuple[type[Exception], ...] = LOST_TASK

    class StepContext:
        """What the function of `run_step_fn` is given. Its `session` runs no hooks."""

        def __init__(self, session: Session, run_with_hooks_fn: Callable[..., Any]) -> None:
            self.session, self.run_with_hooks = session, run_with_hooks_fn

        def request_stop(self) -> NoReturn:
            raise StopIteration("step_fn has asked to stop")

    def __init__(
        self,
        session_creator: SessionCreator | None = None,
        hooks: Iterable[SessionRunHook] | None = None,
        stop_grace_period_secs: float = 120,
    ) -> None:
        self._creator, self._hooks = session_creator or ChiefSessionCreator(), list(hooks or ())
        self._grace_period = stop_grace_period_secs
        self._sess: Session | None = None  # programs unwrap a session by this name
        self._default_graph, self._was_finalized = get_default_graph(), get_default_graph().finalized
        for hook in self._hooks:
            hook.begin()
        self._open()

    def _open(self) -> None:
        """Tries until the tasks that it needs are there."""
        while True:
            try:
                return self._open_once()
            except self._recovers_from as error:
                logging.warning("Could not make a session, and will try again: %s", error)
                time.sleep(RETRY_SECONDS)

    def _open_once(self) -> None:
        self._sess = session = self._creator.create_session()
        self._stop_requested = False
        self._coordinator = Coordinator(clean_stop_exception_types=())
        try:
            start_queue_runners(session, self._coordinator)
            for hook in self._hooks:
                hook.after_create_session(session, self._coordinator)
        except BaseException:
            self._shut()
            raise

    def _shut(self) -> None:
        session, self._sess = self._sess, None
        if session is not None:
            if not self._was_finalized:
                self._default_graph._unsafe_unfinalize()
            with contextlib.closing(session), contextlib.suppress(*self._recovers_from):
                self._coordinator.request_stop()
                self._coordinator.join(stop_grace_period_secs=self._grace_period, ignore_live_threads=True)

    def _session(self) -> Session:
        if self._sess is None:
            raise RuntimeError("Session is already closed.")
        return self._sess

    @property
    def graph(self) -> Graph | None:
        return None if self._sess is None else self._sess.graph

    def should_stop(self) -> bool:
        """Whether a hook or a thread has asked to stop. What a thread raised waits for `close`."""
        if self._sess is None:
            return True
        self._recovering(self._raise_if_task_is_lost)
        return self._stop_requested or self._coordinator.should_stop()

    def _raise_if_task_is_lost(self) -> None:
        try:
            self._coordinator.raise_requested_exception()
        except LOST_TASK:
            raise
        except Exception:
            return

    def run(self, fetches: Any, feed_dict: Any = None, options: Any = None, run_metadata: Any = None) -> Any:
        return self._recovering(lambda: self._run_with_hooks(fetches, feed_dict, options, run_metadata))

    def run_step_fn(self, step_fn: Callable[[StepContext], Any]) -> Any:
        """Calls `step_fn`, and calls it again from its start if the session has to be made anew."""
        try:
            inspect.signature(step_fn).bind(None)
        except TypeError:
            raise ValueError(f"`step_fn` must take one argument, the step context, but {step_fn!r} does not") from None
        return self._recovering(lambda: step_fn(self.StepContext(self._session(), self._run_with_hooks)))

    def _recovering(self, action: Callable[[], Any]) -> Any:
        while True:
            try:
                return action()
            except self._recovers_from as error:
                logging.info("Making a new session, after this error: %s", error)
                with self._session().graph.as_default():
                    self._shut()
                    self._open()

    def _run_with_hooks(
        self, fetches: Any, feed_dict: Any = None, options: Any = None, run_metadata: Any = None
    ) -> Any:
        try:
            return self._step(fetches, feed_dict, options, run_metadata)
        except LOST_TASK:
            raise
        except Exception:
            # A thread that loses a task closes its queue, and the step then fails as if the input had ended.
            self._raise_if_task_is_lost()
            raise

    def _step(self, fetches: Any, feed_dict: Any, options: Any, run_metadata: Any) -> Any:
        session = self._session()
        if self._stop_requested:
            raise RuntimeError("Run called even after should_stop requested.")
        context = SessionRunContext(SessionRunArgs(fetches, feed_dict), session)
        wanted, feeds = {-1: fetches}, dict(feed_dict or {})
        for index, hook in enumerate(self._hooks):
            if (request := hook.before_run(context)) is not None:
                if request.fetches is not None:
                    wanted[index] = request.fetches
                if twice := feeds.keys() & (request.feed_dict or {}).keys():
                    raise RuntimeError(f"Same tensor is fed twice, once by {type(hook).__name__}: {twice}")
                feeds.update(request.feed_dict or {})
                if request.options is not None:
                    options = _merged(options, request.options)
                    run_metadata = messages.RunMetadata() if run_metadata is None else run_metadata
        results = session.run(wanted, feeds, options, run_metadata)
        for index, hook in enumerate(self._hooks):
            hook.after_run(context, SessionRunValues(results.get(index), options, run_metadata))
        self._stop_requested = context.stop_requested
        return results[-1]

    def close(self) -> None:
        session = self._session()
        try:
            for hook in self._hooks:
                hook.end(session)
        finally:
            self._shut()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *exception: object) -> bool:
        is_clean = kind is None or issubclass(kind, _END_OF_INPUT)
        if is_clean and self._sess is not None:
            self.close()
        self._shut()
        return is_clean


@export("train.SingularMonitoredSession")
class SingularMonitoredSession(MonitoredSession):
    """A chief's MonitoredSession that never starts again, and so can give out its one Session."""

    _recovers_from = ()

    def __init__(
        self,
        hooks: Iterable[SessionRunHook] | None = None,
        scaffold: Scaffold | None = None,
        master: str = "",
        config: Any = None,
        checkpoint_dir: Path | None = None,
        stop_grace_period_secs: float = 120,
        checkpoint_filename_with_path: Path | None = None,
    ) -> None:
        creator = ChiefSessionCreator(scaffold, master, config, checkpoint_dir, checkpoint_filename_with_path)
        super().__init__(creator, hooks, stop_grace_period_secs)

    def should_stop(self) -> bool:
        """Whether a hook or a thread has asked to stop. What a thread raised is raised here."""
        if self._sess is not None:
            self._coordinator.raise_requested_exception()
        return super().should_stop()

    def raw_session(self) -> Session | None:
        return self._sess


@export("train.MonitoredTrainingSession")
def MonitoredTrainingSession(
    master: str = "",
    is_chief: bool = True,
    checkpoint_dir: Path | None = None,
    scaffold: Scaffold | None = None,
    hooks: Iterable[SessionRunHook] | None = None,
    chief_only_hooks: Iterable[SessionRunHook] | None = None,
    save_checkpoint_secs: float | None = _DEFAULT,
    save_summaries_steps: int | None = _DEFAULT,
    save_summaries_secs: float | None = _DEFAULT,
    config: Any = None,
    stop_grace_period_secs: float = 120,
    log_step_count_steps: int | None = 100,
    max_wait_secs: float = 7200,
    save_checkpoint_steps: int | None = _DEFAULT,
    summary_dir: Path | None = None,
) -> MonitoredSession:
    """A session that resumes from `checkpoint_dir`. By default it saves every 600 s, and summarizes every 100 steps."""
    scaffold = scaffold or Scaffold()
    if not is_chief:
        worker = WorkerSessionCreator(scaffold, master, config, max_wait_secs)
        return MonitoredSession(worker, hooks, stop_grace_period_secs)
    all_hooks = list(chief_only_hooks or ())
    if summary_dir := summary_dir or checkpoint_dir:
        if log_step_count_steps and log_step_count_steps > 0:
            all_hooks.append(StepCounterHook(log_step_count_steps, output_dir=summary_dir))
        if period := _period(save_summaries_secs, save_summaries_steps, {"save_steps": 100}):
            all_hooks.append(SummarySaverHook(output_dir=summary_dir, scaffold=scaffold, **period))
    if checkpoint_dir and (period := _period(save_checkpoint_secs, save_checkpoint_steps, {"save_secs": 600})):
        all_hooks.append(CheckpointSaverHook(checkpoint_dir, scaffold=scaffold, **period))
    chief = ChiefSessionCreator(scaffold, master, config, checkpoint_dir)
    return MonitoredSession(chief, [*all_hooks, *(hooks or ())], stop_grace_period_secs)


def _period(secs: Any, steps: Any, default: dict[str, Any]) -> dict[str, Any]:
    """A hook's keywords for how often it acts. There are none if it is switched off."""
    given = {name: value for name, value in (("save_secs", secs), ("save_steps", steps)) if value is not _DEFAULT}
    return {name: value for name, value in given.items() if value and value > 0} if given else default
