"""`tf.train.QueueRunner`: threads that run enqueue ops until the input ends."""

from __future__ import annotations

import logging
import threading
import weakref
from collections.abc import Callable, Sequence
from typing import Any

from fuseflow import errors
from fuseflow.exports import export
from fuseflow.formats import messages
from fuseflow.frontend.graph.default_session import get_default_session
from fuseflow.frontend.graph.graph_keys import GraphKeys
from fuseflow.frontend.graph.scopes import add_to_collection, get_default_graph
from fuseflow.frontend.inputs.coordinator import Coordinator

_log = logging.getLogger("fuseflow")


@export("train.QueueRunner", "train.queue_runner.QueueRunner")
class QueueRunner:
    """Gives each enqueue op a thread. The last thread to reach the end of its input closes the queue."""

    def __init__(
        self,
        queue: Any = None,
        enqueue_ops: Sequence[Any] | None = None,
        close_op: Any = None,
        cancel_op: Any = None,
        queue_closed_exception_types: Any = None,
        queue_runner_def: Any = None,
        import_scope: str | None = None,
    ) -> None:
        types = queue_closed_exception_types
        if (proto := queue_runner_def) is not None:
            if queue or enqueue_ops:
                raise ValueError("queue_runner_def and queue are mutually exclusive.")
            names = [proto.queue_name, proto.close_op_name, proto.cancel_op_name, *proto.enqueue_op_name]
            prefix, graph = f"{import_scope}/" if import_scope else "", get_default_graph()
            queue, close_op, cancel_op, *enqueue_ops = (graph.as_graph_element(prefix + name) for name in names)
            types = tuple(map(errors.exception_type_from_error_code, proto.queue_closed_exception_types)) or None
        if not queue or not enqueue_ops:
            raise ValueError("Must provide queue and enqueue_ops.")
        if types is not None and not (
            types and type(types) is tuple and all(issubclass(t, errors.OpError) for t in types)
        ):
            raise TypeError(f"queue_closed_exception_types must be a tuple of tf.errors classes, not {types!r}")
        self.queue, self.enqueue_ops = queue, enqueue_ops
        self.close_op = queue.close() if close_op is None else close_op
        self.cancel_op = queue.close(cancel_pending_enqueues=True) if cancel_op is None else cancel_op
        self.queue_closed_exception_types = types or (errors.OutOfRangeError,)
        self.exceptions_raised: list[Exception] = []  # by threads that have no coordinator
        self._lock = threading.Lock()
        self._running: weakref.WeakKeyDictionary[Any, int] = weakref.WeakKeyDictionary()  # threads, by session

    @property
    def name(self) -> str:
        return self.queue.name

    def create_threads(
        self, sess: Any, coord: Coordinator | None = None, daemon: bool = False, start: bool = False
    ) -> list[threading.Thread]:
        """One for each enqueue op, and with a coordinator one that closes the queue on a stop. None if some run."""
        with self._lock:
            if self._running.get(sess):
                return []
            self._running[sess], self.exceptions_raised = len(self.enqueue_ops), []
        jobs: list[Any] = [
            (self._run, (sess, op, coord), getattr(op, "name", i)) for i, op in enumerate(self.enqueue_ops)
        ]
        if coord:
            jobs.append((self._close_on_stop, (sess, coord), "close_on_stop"))
        threads = [
            threading.Thread(target=job, args=args, name=f"QueueRunnerThread-{self.name}-{name}", daemon=daemon)
            for job, args, name in jobs
        ]
        for thread in threads:
            if coord:
                coord.register_thread(thread)
            if start:
                thread.start()
        return threads

    def _enqueuer(self, sess: Any, enqueue_op: Any) -> Callable[[], Any]:
        from fuseflow.frontend.inputs.fillers import filler_for

        resources = sess._plain_resources() if hasattr(type(sess), "_plain_resources") else None
        filler = resources and filler_for(enqueue_op, len(self.enqueue_ops), resources)
        return filler.run if filler else lambda: sess.run(enqueue_op)

    def _run(self, sess: Any, enqueue_op: Any, coord: Coordinator | None) -> None:
        has_ended = False
        try:
            enqueue = self._enqueuer(sess, enqueue_op)
            while not (coord and coord.should_stop()):
                enqueue()
        except self.queue_closed_exception_types:
            has_ended = True
        except Exception as error:
            if coord:
                coord.request_stop(error)
            elif not getattr(sess, "_closed", False):
                self.exceptions_raised.append(error)
                raise
        finally:
            with self._lock:
                self._running[sess] -= 1
                if has_ended and not self._running[sess]:
                    _run_if_possible(sess, self.close_op)

    def _close_on_stop(self, sess: Any, coord: Coordinator) -> None:
        coord.wait_for_stop()
        _run_if_possible(sess, self.cancel_op)

    def to_proto(self, export_scope: str | None = None) -> Any:
        """A QueueRunnerDef, or None if the queue is outside `export_scope`."""
        prefix = f"{export_scope.rstrip('/')}/" if export_scope else ""
        if not self.name.startswith(prefix):
            return None
        return messages.QueueRunnerDef(
            queue_name=self.name.removeprefix(prefix),
            enqueue_op_name=[op.name.removeprefix(prefix) for op in self.enqueue_ops],
            close_op_name=self.close_op.name.removeprefix(prefix),
            cancel_op_name=self.cancel_op.name.removeprefix(prefix),
            queue_closed_exception_types=map(errors.error_code_from_exception_type, self.queue_closed_exception_types),
        )

    @staticmethod
    def from_proto(queue_runner_def: Any, import_scope: str | None = None) -> QueueRunner:
        return QueueRunner(queue_runner_def=queue_runner_def, import_scope=import_scope)


def _run_if_possible(sess: Any, op: Any) -> None:
    try:
        sess.run(op)
    except (RuntimeError, errors.OpError) as error:  # the session has been closed, and the queue with it
        _log.debug("A queue runner could not close its queue: %s", error)


@export("train.add_queue_runner", "train.queue_runner.add_queue_runner")
def add_queue_runner(qr: QueueRunner, collection: str = GraphKeys.QUEUE_RUNNERS) -> None:
    """Has `start_queue_runners` start this one."""
    add_to_collection(collection, qr)


@export("train.start_queue_runners", "train.queue_runner.start_queue_runners")
def start_queue_runners(
    sess: Any = None,
    coord: Coordinator | None = None,
    daemon: bool = True,
    start: bool = True,
    collection: str = GraphKeys.QUEUE_RUNNERS,
) -> list[threading.Thread]:
    """The threads of all the queue runners in the session's graph."""
    if sess is None and (sess := get_default_session()) is None:
        raise ValueError("Cannot start queue runners: No default session is registered. Pass `sess=sess`.")
    if hasattr(sess, "should_stop"):
        return []  # a monitored session, which has started them itself
    if not hasattr(sess, "run"):
        raise TypeError(f"sess must be a `tf.Session` object. Given class: {type(sess)}")
    runners = sess.graph.get_collection(collection)
    return [thread for runner in runners for thread in runner.create_threads(sess, coord, daemon, start)]
