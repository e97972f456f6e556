"""The op types of queues."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.dtypes import DType
from fuseflow.frontend.chunks.columns import Chunk, Listed, detached
from fuseflow.frontend.graph.registry import Blocking
from fuseflow.frontend.graph.shape_rules import always, scalar
from fuseflow.frontend.graph.static_values import constant_value
from fuseflow.frontend.graph.tensor import Operation
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.inputs.buffers import Buffer, PriorityBuffer, ShufflingBuffer
from fuseflow.frontend.inputs.handles import (
    Element,
    blank,
    call_on,
    handle_of,
    padded_stack,
    request_of,
    resource_op,
    rows_of,
    stateful_op,
)
from fuseflow.frontend.inputs.random_words import random_words
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.lowering.resources import Request
from fuseflow.ir import Value
from fuseflow.refusals import invalid


@dataclass
class Queue:
    """A queue in one session. `shapes` is empty if its elements may have any."""

    buffer: Buffer
    types: Sequence[DType]
    shapes: Sequence[TensorShape]

    def __post_init__(self) -> None:
        self.checked_shapes = self.shapes or ([TensorShape([])] if isinstance(self.buffer, PriorityBuffer) else [])

    def _check(self, arrays: Element, leading: tuple[int, ...]) -> None:
        if [array.dtype for array in arrays] != [dtype.numpy for dtype in self.types]:
            raise invalid(f"the components of the queue have the types {[dtype.name for dtype in self.types]}")
        for i, (array, shape) in enumerate(zip(arrays, self.checked_shapes)):
            if array.shape[len(leading) :] == shape.sizes:
                continue
            if not (expected := TensorShape(leading).concatenate(shape)).is_compatible_with(array.shape):
                raise invalid(f"Shape mismatch in tuple component {i}. Expected {expected}, got {array.shape}")

    def enqueue(self, *arrays: np.ndarray) -> Request:
        self._check(arrays, ())
        return self.buffer.put([arrays])

    def enqueue_many(self, *arrays: np.ndarray) -> Request:
        if len(leading := {array.shape[:1] for array in arrays}) > 1 or () in leading:
            raise invalid(f"All components must have the same first size, not {[array.shape for array in arrays]}")
        self._check(arrays, leading.pop())
        return self.buffer.put(rows_of(arrays))

    def enqueue_chunk(self, chunk: Chunk) -> Request | None:
        """None if an element does not fit the queue."""
        if [x.item(0).dtype for x in chunk.columns] != [dtype.numpy for dtype in self.types]:
            return None
        for column, shape in zip(chunk.columns, self.checked_shapes):
            found = column.shapes()
            if not all(shape.is_compatible_with(sizes.tolist()) for sizes in (found.min(0), found.max(0))):
                return None
        rows = chunk.rows()
        if isinstance(self.buffer, ShufflingBuffer):
            rows = [list(map(detached, row)) for row in rows]
        return self.buffer.put(rows)

    def dequeue(self) -> Request:
        return self.buffer.take(1, operator.itemgetter(0))

    def dequeue_many(self, count: np.ndarray, accepts_fewer: bool = False) -> Request:
        if count < 0:
            raise invalid(f"it cannot dequeue {count} elements")
        if not self.shapes:
            raise invalid("DequeueMany and DequeueUpTo require the components of the queue to have specified shapes")
        return self.buffer.take(int(count), self._batch, accepts_fewer)

    def dequeue_up_to(self, count: np.ndarray) -> Request:
        return self.dequeue_many(count, accepts_fewer=True)

    def _batch(self, elements: list[Element]) -> Element:
        if not elements:
            return [np.empty([0, *(n or 0 for n in s.as_list())], t.numpy) for t, s in zip(self.types, self.shapes)]
        return [
            Listed(parts).stacked()
            if shape.is_fully_defined()
            else padded_stack(parts, shape.as_list(), blank(dtype.numpy))
            for parts, dtype, shape in zip(zip(*elements), self.types, self.shapes)
        ]


@resource_op(
    "FIFOQueueV2",
    signature="-> handle=resource; component_types:types shapes:shapes=[] capacity=-1 shared_name='' container=''",
)
@resource_op(
    "PaddingFIFOQueueV2",
    signature="-> handle=resource; component_types:types shapes:shapes=[] capacity=-1 shared_name='' container=''",
)
def lower_queue(b: Lowering, *, component_types: Any, shapes: Any, capacity: int) -> Value:
    return _queue_handle(b, lambda name: Buffer(name, capacity), component_types, shapes)


@resource_op(
    "RandomShuffleQueueV2",
    signature="-> handle=resource; component_types:types shapes:shapes=[] capacity=-1 min_after_dequeue=0 seed=0"
    " seed2=0 shared_name='' container=''",
)
def lower_shuffle_queue(
    b: Lowering, *, component_types: Any, shapes: Any, capacity: int, min_after_dequeue: int, seed: int, seed2: int
) -> Value:
    if min_after_dequeue < 0 or 0 <= capacity <= min_after_dequeue:
        message = f"min_after_dequeue must be at least 0 and below the capacity {capacity}, not {min_after_dequeue}"
        raise b.error(errors.InvalidArgumentError, message)

    def make(name: str) -> Buffer:
        return ShufflingBuffer(name, capacity, min_after_dequeue, random_words(seed, seed2))

    return _queue_handle(b, make, component_types, shapes)


@resource_op(
    "PriorityQueueV2",
    signature="-> handle=resource; component_types:types=[] shapes:shapes capacity=-1 shared_name='' container=''",
)
def lower_priority_queue(b: Lowering, *, component_types: Any, capacity: int) -> Value:
    types = [dtypes.int64, *component_types]
    return _queue_handle(b, lambda name: PriorityBuffer(name, capacity), types, _element_shapes(b.op))


def _element_shapes(queue: Operation) -> list[TensorShape]:
    """Those of the components, or none if they may have any."""
    shapes = list(queue.attrs.get("shapes", ()))
    return [TensorShape([]), *shapes] if shapes and queue.type == "PriorityQueueV2" else shapes


def _queue_handle(
    b: Lowering, make: Callable[[str], Buffer], types: Sequence[DType], shapes: Sequence[TensorShape]
) -> Value:
    """A buffer cannot be sent to a task, so `make` is."""
    buffer = make(name := b.op.name)
    signature = (buffer.capacity, buffer.reserve, [dtype.name for dtype in types], [shape.sizes for shape in shapes])
    return handle_of(b, lambda: Queue(make(name), types, shapes), (*signature, *map(b.op.attrs.get, ("seed", "seed2"))))


@stateful_op("QueueEnqueueV2", signature="resource *Tcomponents ->; timeout_ms==-1", blocking=Blocking.WAITS)
def lower_enqueue(b: Lowering, handle: Value, *components: Value) -> Any:
    return request_of(b, Queue, Queue.enqueue, handle, *components)


@stateful_op("QueueEnqueueManyV2", signature="resource *Tcomponents ->; timeout_ms==-1", blocking=Blocking.WAITS)
def lower_enqueue_many(b: Lowering, handle: Value, *components: Value) -> Any:
    return request_of(b, Queue, Queue.enqueue_many, handle, *components)


def _dequeued_shapes(op: Operation) -> list[TensorShape]:
    shapes = _element_shapes(op.inputs[0].op) or [TensorShape(None)] * len(op.attrs["component_types"])
    if op.type == "QueueDequeueV2":
        return list(shapes)
    op.inputs[1].shape.assert_has_rank(0)
    count = constant_value(op.inputs[1]) if op.type == "QueueDequeueManyV2" else None
    return [TensorShape([count]).concatenate(shape) for shape in shapes]


def _dequeuing_op(op_type: str, inputs: str) -> Any:
    signature = f"{inputs} -> components=*component_types; component_types:types timeout_ms==-1"
    return stateful_op(
        op_type,
        _dequeued_shapes,
        lambda op: list(op.attrs["component_types"]),
        signature=signature,
        blocking=Blocking.WAITS,
        is_source=True,
    )


@_dequeuing_op("QueueDequeueV2", "resource")
def lower_dequeue(b: Lowering, handle: Value) -> Any:
    return request_of(b, Queue, Queue.dequeue, handle)


@_dequeuing_op("QueueDequeueManyV2", "resource int32")
@_dequeuing_op("QueueDequeueUpToV2", "resource int32")
def lower_dequeue_many(b: Lowering, handle: Value, count: Value) -> Any:
    ask = Queue.dequeue_many if b.op.type == "QueueDequeueManyV2" else Queue.dequeue_up_to
    return request_of(b, Queue, ask, handle, b.conform(count, []))


@stateful_op("QueueCloseV2", signature="resource ->; cancel_pending_enqueues=False", blocking=Blocking.ENDS_WAITS)
def lower_close(b: Lowering, handle: Value, *, cancel_pending_enqueues: bool) -> Any:
    return call_on(b, Queue, lambda queue: queue.buffer.close(cancel_pending_enqueues), handle)


@stateful_op("QueueIsClosedV2", scalar, always(dtypes.bool), signature="resource -> is_closed=bool")
def lower_is_closed(b: Lowering, handle: Value) -> Any:
    return call_on(b, Queue, lambda queue: [np.bool_(queue.buffer.is_closed)], handle)


@stateful_op("QueueSizeV2", scalar, always(dtypes.int32), signature="resource -> size=int32")
def lower_size(b: Lowering, handle: Value) -> Any:
    return call_on(b, Queue, lambda queue: [np.int32(len(queue.buffer.items))], handle)
