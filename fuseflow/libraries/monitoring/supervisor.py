"""`tf.train.Supervisor`: the earlier way to look after a training run, by threads and not by hooks."""

from __future__ import annotations

import contextlib
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from fuseflow import errors
from fuseflow.exports import export
from fuseflow.formats import messages
from fuseflow.formats.files import Path
from fuseflow.frontend.graph.graph import Graph
from fuseflow.frontend.graph.graph_keys import GraphKeys
from fuseflow.frontend.graph.scopes import get_default_graph
from fuseflow.frontend.inputs.coordinator import Coordinator, LooperThread
from fuseflow.frontend.saving.event_files import FileWriter
from fuseflow.frontend.variables.global_step import get_global_step
from fuseflow.libraries.monitoring.hook_protocol import SecondOrStepTimer
from fuseflow.libraries.monitoring.hooks import describe_graph, report_speed
from fuseflow.libraries.monitoring.scaffold import PARTS
from fuseflow.libraries.monitoring.session_manager import SessionManager
from fuseflow.libraries.platform import logging
from fuseflow.runtime.session import Session


def _part(name: str, given: Any) -> Any:
    """What was given, unless that asks for the default: the first item of its collection, or else a new one."""
    if not _is_default(given):
        return given
    key, make = PARTS[name]
    if items := get_default_graph().get_collection(key):
        return items[0]
    if (made := make()) is not None:
        get_default_graph().add_to_collection(key, made)
    return made


def _is_default(given: Any) -> bool:
    return isinstance(given, int) and given == Supervisor.USE_DEFAULT


@export("train.Supervisor")
class Supervisor:
    """Finalizes the graph, and gives sessions that resume from `logdir` and save there. None switches a part off."""

    USE_DEFAULT = 0

    def __init__(
        self,
        graph: Graph | None = None,
        ready_op: Any = USE_DEFAULT,
        ready_for_local_init_op: Any = USE_DEFAULT,
        is_chief: bool = True,
        init_op: Any = USE_DEFAULT,
        init_feed_dict: Any = None,
        local_init_op: Any = USE_DEFAULT,
        logdir: Path | None = None,
        summary_op: Any = USE_DEFAULT,
        saver: Any = USE_DEFAULT,
        global_step: Any = USE_DEFAULT,
        save_summaries_secs: float = 120,
        save_model_secs: float = 600,
        recovery_wait_secs: float = 30,
        stop_grace_secs: float = 120,
        checkpoint_basename: str = "model.ckpt",
        session_manager: SessionManager | None = None,
        summary_writer: Any = USE_DEFAULT,
        init_fn: Callable[[Session], Any] | None = None,
        local_init_run_options: Any = None,
    ) -> None:
        self._graph = graph = get_default_graph() if graph is None else graph
        with graph.as_default():
            self.ready_op = _part("ready_op", ready_op)
            if _is_default(ready_for_local_init_op):
                ready_for_local_init_op = next(iter(graph.get_collection(GraphKeys.READY_FOR_LOCAL_INIT_OP)), None)
            self.ready_for_local_init_op = ready_for_local_init_op
            self.init_op, self._local_init_op = _part("init_op", init_op), _part("local_init_op", local_init_op)
            self.saver, self.summary_op = _part("saver", saver), _part("summary_op", summary_op)
            self.global_step = get_global_step() if _is_default(global_step) else global_step
        self.is_chief, self.init_feed_dict, self._init_fn = is_chief, init_feed_dict, init_fn
        self.coord, self._stop_grace_secs = Coordinator(), stop_grace_secs
        self._logdir = os.fsdecode(logdir) if logdir and is_chief else None
        self.save_path = self._logdir and os.path.join(self._logdir, checkpoint_basename)
        self.save_summaries_secs = save_summaries_secs if is_chief else None
        self.save_model_secs = save_model_secs if is_chief else None
        if _is_default(summary_writer):
            summary_writer = FileWriter(self._logdir) if self._logdir else None
        self.summary_writer = summary_writer if is_chief else None
        self._is_writing: bool | None = None  # False once the writer is closed, and None before the first session
        self.session_manager = session_manager or SessionManager(
            self._local_init_op,
            self.ready_op,
            ready_for_local_init_op,
            graph,
            recovery_wait_secs,
            local_init_run_options,
        )
        graph.finalize()

    def prepare_or_wait_for_session(
        self,
        master: str = "",
        config: Any = None,
        wait_for_checkpoint: bool = False,
        max_wait_secs: float = 7200,
        start_standard_services: bool = True,
    ) -> Session:
        self.coord.clear_stop()
        if self.summary_writer is not None:
            self.summary_writer.reopen()
        is_new_file, self._is_writing = not self._is_writing, True
        if self.is_chief:
            session = self.session_manager.prepare_session(
                master,
                self.init_op,
                self.saver,
                self._logdir,
                wait_for_checkpoint=wait_for_checkpoint,
                max_wait_secs=max_wait_secs,
                config=config,
                init_feed_dict=self.init_feed_dict,
                init_fn=self._init_fn,
            )
            if is_new_file and (self._logdir or self.summary_writer is not None):
                describe_graph(self._graph, self.saver, self._logdir, self.summary_writer)
        else:
            session = self.session_manager.wait_for_session(master, config, max_wait_secs)
        if start_standard_services:
            if self.is_chief:
                self.start_standard_services(session)
            self.start_queue_runners(session)
        return session

    @contextlib.contextmanager
    def managed_session(
        self,
        master: str = "",
        config: Any = None,
        start_standard_services: bool = True,
        close_summary_writer: bool = True,
    ) -> Iterator[Session]:
        """A session whose threads stop at the end. What one of them or the body raised is raised then."""
        session = self.prepare_or_wait_for_session(master, config, start_standard_services=start_standard_services)
        try:
            yield session
        except Exception as error:
            self.request_stop(error)
        finally:
            with contextlib.closing(session):
                self.stop(close_summary_writer=close_summary_writer)

    def start_standard_services(self, sess: Session) -> list[threading.Thread] | None:
        """Starts the threads that write summaries, count steps and save."""
        if not self.is_chief:
            raise RuntimeError("Only the chief can start the standard services, since only it writes events")
        if not self._logdir:
            logging.warning("The standard services are not started, since the Supervisor has no logdir")
            return None
        services: list[tuple[float, Callable[..., Any], tuple[Any, ...]]] = []
        if self.summary_writer is not None and self.global_step is not None:
            self.summary_writer.add_session_log(messages.SessionLog(status="START"), self._step(sess))
        if self.summary_writer is not None and self.save_summaries_secs:
            if self.summary_op is not None:
                services.append((self.save_summaries_secs, self._summarize, ()))
            if self.global_step is not None:
                services.append((self.save_summaries_secs, self._count_steps, (SecondOrStepTimer(every_steps=1),)))
        if self.saver is not None and self.save_model_secs:
            services.append((self.save_model_secs, self._save, ()))
        return [self.loop(seconds, service, (sess, *arguments)) for seconds, service, arguments in services]

    def _step(self, session: Session) -> Any:
        return None if self.global_step is None else int(session.run(self.global_step))

    def _summarize(self, session: Session) -> None:
        self.summary_computed(session, session.run(self.summary_op))

    def _count_steps(self, session: Session, timer: SecondOrStepTimer) -> None:
        seconds, steps = timer.update_last_triggered_step(step := self._step(session))
        if seconds:
            report_speed(self.global_step, step, steps / seconds, self.summary_writer)

    def _save(self, session: Session) -> None:
        logging.info("Saving checkpoint to path %s", self.save_path)
        self.saver.save(session, self.save_path, global_step=(step := self._step(session)))
        if self.summary_writer is not None and step is not None:
            log = messages.SessionLog(status="CHECKPOINT", checkpoint_path=self.save_path)
            self.summary_writer.add_session_log(log, step)

    def start_queue_runners(self, sess: Session, queue_runners: Iterable[Any] | None = None) -> list[threading.Thread]:
        runners = self._graph.get_collection(GraphKeys.QUEUE_RUNNERS) if queue_runners is None else queue_runners
        return [thread for one in runners for thread in one.create_threads(sess, self.coord, daemon=True, start=True)]

    def loop(
        self, timer_interval_secs: float | None, target: Callable[..., Any], args: Any = None, kwargs: Any = None
    ) -> threading.Thread:
        """Starts a thread that calls `target` at once, and then at that interval until the stop."""
        return LooperThread.loop(self.coord, timer_interval_secs, target, args, kwargs)

    def summary_computed(self, sess: Session, summary: Any, global_step: Any = None) -> None:
        """Writes a summary that the program has run itself."""
        if self.summary_writer is None:
            raise RuntimeError("Writing a summary requires a summary writer.")
        self.summary_writer.add_summary(summary, self._step(sess) if global_step is None else global_step)

    def stop(
        self,
        threads: Iterable[threading.Thread] | None = None,
        close_summary_writer: bool = True,
        ignore_live_threads: bool = False,
    ) -> None:
        """Stops the services and waits for them, and for `threads`. The session stays open."""
        self.coord.request_stop()
        try:
            self.coord.join(threads, self._stop_grace_secs, ignore_live_threads)
        finally:
            if close_summary_writer and self.summary_writer is not None and self._is_writing is not False:
                self._is_writing = False
                self.summary_writer.add_session_log(messages.SessionLog(status="STOP"))
                self.summary_writer.close()

    def request_stop(self, ex: Any = None) -> None:
        self.coord.request_stop(ex)

    def should_stop(self) -> bool:
        return self.coord.should_stop()

    def stop_on_exception(self) -> contextlib.AbstractContextManager[Any]:
        return self.coord.stop_on_exception()

    def wait_for_stop(self) -> None:
        self.coord.wait_for_stop()

    PrepareSession, StartQueueRunners = prepare_or_wait_for_session, start_queue_runners
    StartStandardServices, SummaryComputed, Loop = start_standard_services, summary_computed, loop
    Stop, RequestStop, ShouldStop = stop, request_stop, should_stop
    StopOnException, WaitForStop = stop_on_exception, wait_for_stop


@export("train.basic_train_loop")
def basic_train_loop(
    supervisor: Supervisor, train_step_fn: Callable[..., Any], args: Any = None, kwargs: Any = None, master: str = ""
) -> None:
    """Calls `train_step_fn(session, *args, **kwargs)` until the supervisor stops. An AbortedError starts it again."""
    while True:
        with contextlib.suppress(errors.AbortedError):
            with supervisor.managed_session(master) as session:
                while not supervisor.should_stop():
                    train_step_fn(session, *(args or ()), **(kwargs or {}))
            return
