"""`tf.contrib.summary`: summaries whose ops write to the default writer's file, when a condition says to."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import fuseflow as tf
from fuseflow.exports import export, export_names
from fuseflow.frontend.control.modes import smart_cond
from fuseflow.frontend.graph.building import make_op, make_operation
from fuseflow.frontend.ops.summaries import tagged
from fuseflow.frontend.saving import writer_ops
from fuseflow.frontend.variables.creators import of_graph

_OPS_KEY = "_SUMMARY_V2"
DEFAULT_QUEUE, DEFAULT_FLUSH_MILLIS = 10, 120_000


class _Defaults(threading.local):
    writer: SummaryWriter | None = None
    condition: Any = False


_defaults = _Defaults()


@contextmanager
def _setting(name: str, value: Any) -> Iterator[Any]:
    before = getattr(_defaults, name)
    setattr(_defaults, name, value)
    try:
        yield value
    finally:
        setattr(_defaults, name, before)


class _Initializers(list[tf.Operation]):
    """Those of a graph's writers."""


class SummaryWriter:
    """The handle of an event file in a session. Without one, it writes nothing."""

    def __init__(self, resource: tf.Tensor | None = None, init_op: tf.Operation | None = None) -> None:
        self._resource, self._init_op = resource, init_op

    def set_as_default(self) -> None:
        _defaults.writer = self

    def as_default(self) -> AbstractContextManager[SummaryWriter]:
        return _setting("writer", self)

    def init(self) -> tf.Operation:
        """The op that opens the file."""
        return self._init_op or tf.no_op()

    def _use(self, op_type: str, *inputs: Any, name: str | None = None) -> tf.Operation:
        return tf.no_op() if self._resource is None else make_operation(op_type, [self._resource, *inputs], name)

    def flush(self) -> tf.Operation:
        return self._use("FlushSummaryWriter")

    def close(self) -> tf.Operation:
        return self._use("CloseSummaryWriter")


def create_file_writer(
    logdir: Any,
    max_queue: int | None = None,
    flush_millis: int | None = None,
    filename_suffix: str | None = None,
    name: str | None = None,
) -> SummaryWriter:
    """A writer to a new file in `logdir`. Writers of one `name`, by default those of one directory, share a file."""
    if logdir is None:
        return SummaryWriter()
    logdir = os.fsdecode(logdir)
    queue = DEFAULT_QUEUE if max_queue is None else max_queue
    millis = DEFAULT_FLUSH_MILLIS if flush_millis is None else flush_millis
    with tf.init_scope(), tf.device("cpu:0"):
        handle = make_op("SummaryWriter", [], shared_name=name or f"logdir:{logdir}", container="")
        inputs = [handle, logdir, queue, millis, ".v2" if filename_suffix is None else filename_suffix]
        of_graph(_Initializers).append(init_op := make_operation("CreateSummaryFileWriter", inputs))
    return SummaryWriter(handle, init_op)


def summary_writer_initializer_op() -> list[tf.Operation]:
    """The ops that open the files of the default graph's writers."""
    return list(of_graph(_Initializers))


@export("summary.initialize")
def initialize(graph: Any = None, session: Any = None) -> None:
    """Opens the writers' files in `session` or the default one, and gives `graph` to the default writer."""
    if _defaults.writer is None:
        raise RuntimeError("tf.contrib.summary.initialize needs a default summary writer")
    if (session := session or tf.get_default_session()) is None:
        raise ValueError("tf.contrib.summary.initialize needs a session, or a default one")
    session.run(summary_writer_initializer_op())
    if graph is not None:
        data, fed = _serialized(graph), tf.placeholder(tf.string)
        session.run(write_graph(fed, 0), {fed: data})


def flush(writer: Any = None, name: str | None = None) -> tf.Operation:
    """An op that flushes `writer`, or the default one."""
    return (writer or _defaults.writer or SummaryWriter())._use("FlushSummaryWriter", name=name)


def eval_dir(model_dir: str, name: str | None = None) -> str:
    return os.path.join(model_dir, f"eval_{name}" if name else "eval")


# When to record


def record_if(condition: Any) -> AbstractContextManager[Any]:
    """The summaries made in this context write if `condition` holds: a bool, a tensor, or a function that makes one."""
    return _setting("condition", condition)


def always_record_summaries() -> AbstractContextManager[Any]:
    return record_if(True)


def never_record_summaries() -> AbstractContextManager[Any]:
    return record_if(False)


def record_summaries_every_n_global_steps(n: Any, global_step: Any = None) -> AbstractContextManager[Any]:
    step = tf.train.get_or_create_global_step() if global_step is None else global_step
    return record_if(tf.equal(step % n, 0))


def should_record_summaries() -> Any:
    """The condition that is in force."""
    return _defaults.condition() if callable(_defaults.condition) else _defaults.condition


# Summaries


def _step(step: Any) -> tf.Tensor:
    return tf.cast(tf.convert_to_tensor(tf.train.get_or_create_global_step() if step is None else step), tf.int64)


def _record(name: str, family: str | None, step: Any, write: Callable[[tf.Tensor, tf.Tensor, str], Any]) -> Any:
    if _defaults.writer is None or (handle := _defaults.writer._resource) is None:
        return tf.no_op()
    outer = tf.get_default_graph().get_name_scope()

    def record() -> tf.Tensor:
        # A tag has no trace of the cond round its op.
        with tf.name_scope(outer and f"{outer}/"), tagged(name, family, handle) as tag:
            written = write(handle, _step(step), tag)
        with tf.control_dependencies([written]):
            return tf.constant(True)

    with tf.device("cpu:0"):
        written = smart_cond(should_record_summaries(), record, lambda: tf.constant(False))
    tf.add_to_collection(_OPS_KEY, written)
    return written


def scalar(name: str, tensor: Any, family: str | None = None, step: Any = None) -> Any:
    """Writes one number, at `step` or the global step. Like the other summaries, it gives whether it wrote."""
    return _record(name, family, step, lambda to, at, tag: writer_ops.write_scalar(to, at, tag, tf.identity(tensor)))


def histogram(name: str, tensor: Any, family: str | None = None, step: Any = None) -> Any:
    return _record(name, family, step, lambda to, at, tag: writer_ops.write_histogram(to, at, tag, tf.identity(tensor)))


def image(
    name: str, tensor: Any, bad_color: Any = None, max_images: int = 3, family: str | None = None, step: Any = None
) -> Any:
    def write(handle: tf.Tensor, step: tf.Tensor, tag: str) -> tf.Operation:
        color = tf.convert_to_tensor([255, 0, 0, 255] if bad_color is None else bad_color, tf.uint8)
        return writer_ops.write_image(handle, step, tag, tf.identity(tensor), color, max_images=max_images)

    return _record(name, family, step, write)


def audio(
    name: str, tensor: Any, sample_rate: Any, max_outputs: int, family: str | None = None, step: Any = None
) -> Any:
    def write(handle: tf.Tensor, step: tf.Tensor, tag: str) -> tf.Operation:
        sounds, rate = (tf.convert_to_tensor(x, tf.float32) for x in (tensor, sample_rate))
        return writer_ops.write_audio(handle, step, tag, sounds, rate, max_outputs=max_outputs)

    return _record(name, family, step, write)


def generic(name: str, tensor: Any, metadata: Any = None, family: str | None = None, step: Any = None) -> Any:
    """Writes a whole tensor, with a SummaryMetadata or its bytes."""
    data = b"" if metadata is None else metadata.SerializeToString() if hasattr(metadata, "ByteSize") else metadata
    return _record(
        name, family, step, lambda handle, at, tag: writer_ops.write_tensor(handle, at, tf.identity(tensor), tag, data)
    )


def _serialized(graph: Any) -> bytes:
    return (graph.as_graph_def(add_shapes=True) if isinstance(graph, tf.Graph) else graph).SerializeToString()


def write_graph(param: Any, step: Any = None, name: str | None = None) -> tf.Operation:
    """An op that writes a serialized GraphDef, which is a string tensor."""
    if not isinstance(param, tf.Tensor):
        raise TypeError(f"tf.contrib.summary.graph needs a string tensor, such as a placeholder, not {type(param)}")
    return (_defaults.writer or SummaryWriter())._use("WriteGraphSummary", _step(step), param, name=name)


def import_event(tensor: Any, name: str | None = None) -> tf.Operation:
    """An op that writes a serialized Event."""
    return (_defaults.writer or SummaryWriter())._use("ImportEvent", tensor, name=name)


@export("contrib.summary.all_summary_ops", "summary.all_v2_summary_ops")
def all_summary_ops() -> list[Any]:
    """The summaries of the default graph, to run with each step."""
    return tf.get_collection(_OPS_KEY)


export_names(
    __name__,
    "SummaryWriter always_record_summaries audio create_file_writer create_summary_file_writer=create_file_writer"
    " eval_dir flush generic graph=write_graph histogram image import_event initialize never_record_summaries"
    " record_summaries_every_n_global_steps scalar should_record_summaries summary_writer_initializer_op",
    "contrib.summary",
)
export_names(__name__, "record_if", "python.ops.summary_ops_v2")
