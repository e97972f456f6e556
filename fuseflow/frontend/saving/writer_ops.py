"""The op types that write summaries straight to an event file, for `tf.contrib.summary`."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from typing import Any

import numpy as np

from fuseflow import errors
from fuseflow.formats import messages
from fuseflow.formats.message_files import parse_binary
from fuseflow.frontend.graph.building import make_op, make_operation
from fuseflow.frontend.graph.registry import composition, on_import
from fuseflow.frontend.graph.static_values import constant_value
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.inputs.handles import call_on, handle_of, resource_op, stateful_op
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops import arrays
from fuseflow.frontend.saving.event_files import FileWriter
from fuseflow.ir import Value
from fuseflow.refusals import invalid


class _Writer:
    """A summary writer in one session. It has a file from its initialization until it is closed."""

    def __init__(self) -> None:
        self._file: FileWriter | None = None
        self._lock = threading.Lock()

    def _open_file(self) -> FileWriter:
        if (file := self._file) is None:
            message = "The summary writer is not open. Run tf.contrib.summary.initialize() or the writer's init()"
            raise errors.NotFoundError(None, None, message)
        return file

    def create(self, logdir: bytes, max_queue: int, flush_millis: int, suffix: bytes) -> None:
        with self._lock:
            if self._file is None:
                seconds = flush_millis / 1000
                self._file = FileWriter(os.fsdecode(logdir), None, max_queue, seconds, None, os.fsdecode(suffix))

    def write(self, step: int, summary: bytes) -> None:
        self._open_file().add_summary(_parsed(messages.Summary, summary), step)

    def write_graph(self, step: int, graph: bytes) -> None:
        self._open_file().add_graph(_parsed(messages.GraphDef, graph), step)

    def write_event(self, event: bytes) -> None:
        self._open_file().add_event(_parsed(messages.Event, event))

    def flush(self) -> None:
        self._open_file().flush()

    def close(self) -> None:
        with self._lock:
            self._open_file().close()
            self._file = None


def _parsed(kind: Any, data: bytes) -> Any:
    try:
        return parse_binary(kind, data, "the input")
    except errors.DataLossError as error:
        raise invalid(error.message) from None


@resource_op("SummaryWriter", signature="-> writer=resource; shared_name='' container=''")
def lower_writer(b: Lowering) -> Value:
    return handle_of(b, _Writer)


def _method_op(op_type: str, scalars: str, method: Callable[..., None]) -> None:
    @stateful_op(op_type, signature=f"resource {scalars} ->")
    def lower(b: Lowering, handle: Value, *operands: Value) -> Any:
        def call(writer: _Writer, *values: np.ndarray) -> None:
            method(writer, *(value.item() for value in values))

        return call_on(b, _Writer, call, handle, *(b.conform(x, []) for x in operands))


_method_op("CreateSummaryFileWriter", "string int32 int32 string", _Writer.create)
_method_op("WriteRawProtoSummary", "int64 string", _Writer.write)
_method_op("WriteGraphSummary", "int64 string", _Writer.write_graph)
_method_op("ImportEvent", "string", _Writer.write_event)
_method_op("FlushSummaryWriter", "", _Writer.flush)
_method_op("CloseSummaryWriter", "", _Writer.close)


def _write(writer: Tensor, step: Tensor, summary: Tensor) -> Operation:
    return make_operation("WriteRawProtoSummary", [writer, step, summary])


@composition("WriteScalarSummary", signature="resource int64 string T ->")
def write_scalar(writer: Tensor, step: Tensor, tag: Any, value: Tensor) -> Operation:
    return _write(writer, step, make_op("ScalarSummary", [tag, arrays.reshape(value, [])]))


@composition("WriteHistogramSummary", signature="resource int64 string T ->")
def write_histogram(writer: Tensor, step: Tensor, tag: Any, values: Tensor) -> Operation:
    return _write(writer, step, make_op("HistogramSummary", [tag, values]))


def write_image(
    writer: Tensor, step: Tensor, tag: Any, images: Tensor, bad_color: Tensor, max_images: int
) -> Operation:
    if (color := constant_value(bad_color)) is None:
        raise NotImplementedError("The bad_color of an image summary must be a constant")
    return _write(writer, step, make_op("ImageSummary", [tag, images], max_images=max_images, bad_color=color))


@on_import("WriteImageSummary", signature="resource int64 string T uint8 ->; max_images=3")
def import_write_image(node: Any, writer: Tensor, step: Tensor, tag: Tensor, images: Tensor, color: Tensor) -> Any:
    return write_image(writer, step, tag, images, color, node.attrs["max_images"])


@composition("WriteAudioSummary", signature="resource int64 string float32 float32 ->; max_outputs=3")
def write_audio(writer: Tensor, step: Tensor, tag: Any, sounds: Tensor, rate: Tensor, *, max_outputs: int) -> Operation:
    return _write(writer, step, make_op("AudioSummaryV2", [tag, sounds, rate], max_outputs=max_outputs))


@composition("WriteSummary", signature="resource int64 T string string ->")
def write_tensor(writer: Tensor, step: Tensor, tensor: Tensor, tag: Any, metadata: Any) -> Operation:
    return _write(writer, step, make_op("TensorSummaryV2", [tag, tensor, metadata]))
