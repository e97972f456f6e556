"""`tf.train.batch` and its kin: threads put examples in a queue, and a run takes a batch of them."""

from __future__ import annotations

import functools
import pickle
from collections.abc import Sequence
from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.control import cond
from fuseflow.frontend.graph.composites import Composite, spec_of
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.inputs.queue_runner import QueueRunner, add_queue_runner
from fuseflow.frontend.inputs.queues import FIFOQueue, PaddingFIFOQueue, QueueBase, RandomShuffleQueue
from fuseflow.frontend.ops import arrays, maths, summaries
from fuseflow.frontend.ops.basic import no_op
from fuseflow.frontend.ops.host import py_func


def components_of(example: Any) -> list[Any]:
    return [example[key] for key in sorted(example, key=str)] if isinstance(example, dict) else list(example)


def as_enqueued(x: Any, is_many: bool) -> Tensor:
    """A component as the queue holds it. A composite is packed into a string, which never leaves the process."""
    if not isinstance(x, Composite):
        return convert_to_tensor(x)
    spec = x._spec

    def pack(*parts: np.ndarray) -> Any:
        value = spec.from_arrays(parts)
        return np.array([*map(pickle.dumps, spec.unstack(value))], object) if is_many else pickle.dumps(value)

    packed = py_func(pack, list(x._parts), dtypes.string)
    packed.set_shape([None] * is_many)
    packed.op.attrs["_is_pure"] = True
    return packed


def as_dequeued(batch: Tensor, like: Any, is_many: bool) -> Any:
    if not isinstance(like, Composite):
        return batch
    example: Any = spec_of(like).unbatched() if is_many else spec_of(like)
    spec = example.batched(None)
    types = [part.dtype for part in spec.parts]
    parts = py_func(lambda packed: example.stack([*map(pickle.loads, packed)])._parts, [batch], types)
    for x, part in zip(parts, spec.parts):
        x.set_shape(part.shape)
    return spec.from_parts(parts)


def enqueue_op(queue: QueueBase, components: list[Tensor], is_many: bool, keep_input: Any) -> Operation:
    enqueue = queue.enqueue_many if is_many else queue.enqueue
    if keep_input is True:
        return enqueue(components)
    keep = convert_to_tensor(keep_input, dtypes.bool, "keep_input")
    if keep.shape.rank == 0:
        return cond(keep, lambda: enqueue(components), no_op)
    if keep.shape.rank != 1 or not is_many:
        raise ValueError("`keep_input` must be a scalar, or with `enqueue_many` a vector, of a known rank")
    return enqueue([arrays.boolean_mask(x, keep) for x in components])


def _example_shape(shapes: Sequence[TensorShape], pads: bool) -> TensorShape:
    """One component's shape in the queue. A size that the first source leaves open is padded, whatever others have."""
    first, *others = shapes
    merged = [first.merge_with(other) for other in others]  # raises if they cannot agree
    return first if pads else functools.reduce(TensorShape.merge_with, merged, first)


def _batched(
    examples: Sequence[Any],
    keep_input: Any,
    batch_size: Any,
    capacity: int,
    is_many: bool,
    shapes: Any,
    allows_fewer: bool,
    shared_name: str | None,
    name: str,
    *,
    threads: int = 1,
    pads: bool = False,
    reserve: int | None = None,
    seed: int | None = None,
) -> Any:
    """A batch from a queue that has so many threads for each of `examples`. With a `reserve`, it shuffles."""
    given = [components_of(example) for example in examples]
    if not given or not given[0]:
        raise ValueError("Expected at least one tensor to batch.")
    keys = [sorted(example, key=str) if isinstance(example, dict) else None for example in examples]
    if any(each != keys[0] for each in keys):
        raise ValueError(f"All of tensors_list must be lists, or dictionaries with the same keys, not {keys}")
    if reserve is not None and capacity <= reserve:
        raise ValueError(f"capacity {capacity} must be bigger than min_after_dequeue {reserve}.")
    for x in given[0]:
        if isinstance(x, Composite):
            x._spec.batched(None)  # raises for a kind that has no batches, before any thread is set to make them
    with name_scope(name, values=given) as scope:
        sources = [[as_enqueued(x, is_many) for x in components] for components in given]
        types = [[x.dtype.base_dtype for x in components] for components in sources]
        if any(each != types[0] for each in types):
            raise TypeError(f"Expected types to be consistent: {types}")
        if shapes is None:
            found = ([x.shape.with_rank_at_least(is_many)[int(is_many) :] for x in each] for each in zip(*sources))
            shapes = [_example_shape(each, pads) for each in found]
        queue: QueueBase
        if reserve is None:
            queue = (PaddingFIFOQueue if pads else FIFOQueue)(capacity, types[0], shapes, shared_name=shared_name)
            tag, fill = f"fraction_of_{capacity}_full", queue.size()
        else:
            queue = RandomShuffleQueue(capacity, reserve, types[0], shapes, seed=seed, shared_name=shared_name)
            tag, fill = (
                f"fraction_over_{reserve}_of_{capacity - reserve}_full",
                maths.maximum(queue.size() - reserve, 0),
            )
        add_queue_runner(QueueRunner(queue, [enqueue_op(queue, x, is_many, keep_input) for x in sources] * threads))
        summaries.scalar(tag, maths.cast(fill, dtypes.float32) * (1 / (capacity - (reserve or 0))))
        taken = (queue.dequeue_up_to if allows_fewer else queue.dequeue_many)(batch_size, scope)
        batches = [as_dequeued(x, like, is_many) for x, like in zip(taken if len(types[0]) > 1 else [taken], given[0])]
    return dict(zip(keys[0], batches)) if keys[0] else batches if len(batches) > 1 else batches[0]


@export("train.batch")
def batch(
    tensors: Any,
    batch_size: Any,
    num_threads: int = 1,
    capacity: int = 32,
    enqueue_many: bool = False,
    shapes: Any = None,
    dynamic_pad: bool = False,
    allow_smaller_final_batch: bool = False,
    shared_name: str | None = None,
    name: str | None = None,
) -> Any:
    """A batch of the examples that `tensors`, a list or a dictionary, gives each time that it is run."""
    common = batch_size, capacity, enqueue_many, shapes, allow_smaller_final_batch, shared_name, name or "batch"
    return _batched([tensors], True, *common, threads=num_threads, pads=dynamic_pad)


@export("train.batch_join")
def batch_join(
    tensors_list: Sequence[Any],
    batch_size: Any,
    capacity: int = 32,
    enqueue_many: bool = False,
    shapes: Any = None,
    dynamic_pad: bool = False,
    allow_smaller_final_batch: bool = False,
    shared_name: str | None = None,
    name: str | None = None,
) -> Any:
    """`batch`, with a thread for each of several sources of examples."""
    common = batch_size, capacity, enqueue_many, shapes, allow_smaller_final_batch, shared_name, name or "batch_join"
    return _batched(tensors_list, True, *common, pads=dynamic_pad)


@export("train.shuffle_batch")
def shuffle_batch(
    tensors: Any,
    batch_size: Any,
    capacity: int,
    min_after_dequeue: int,
    num_threads: int = 1,
    seed: int | None = None,
    enqueue_many: bool = False,
    shapes: Any = None,
    allow_smaller_final_batch: bool = False,
    shared_name: str | None = None,
    name: str | None = None,
) -> Any:
    """`batch`, with the examples drawn at random from a queue that holds at least `min_after_dequeue`."""
    common = batch_size, capacity, enqueue_many, shapes, allow_smaller_final_batch, shared_name, name or "shuffle_batch"
    return _batched([tensors], True, *common, threads=num_threads, reserve=min_after_dequeue, seed=seed)


@export("train.shuffle_batch_join")
def shuffle_batch_join(
    tensors_list: Sequence[Any],
    batch_size: Any,
    capacity: int,
    min_after_dequeue: int,
    seed: int | None = None,
    enqueue_many: bool = False,
    shapes: Any = None,
    allow_smaller_final_batch: bool = False,
    shared_name: str | None = None,
    name: str | None = None,
) -> Any:
    """`shuffle_batch`, with a thread for each of several sources of examples."""
    common = (
        batch_size,
        capacity,
        enqueue_many,
        shapes,
        allow_smaller_final_batch,
        shared_name,
        name or "shuffle_batch_join",
    )
    return _batched(tensors_list, True, *common, reserve=min_after_dequeue, seed=seed)


@export("train.maybe_batch")
def maybe_batch(
    tensors: Any,
    keep_input: Any,
    batch_size: Any,
    num_threads: int = 1,
    capacity: int = 32,
    enqueue_many: bool = False,
    shapes: Any = None,
    dynamic_pad: bool = False,
    allow_smaller_final_batch: bool = False,
    shared_name: str | None = None,
    name: str | None = None,
) -> Any:
    """`batch`, of only those examples for which `keep_input` is true."""
    common = batch_size, capacity, enqueue_many, shapes, allow_smaller_final_batch, shared_name, name or "maybe_batch"
    return _batched([tensors], keep_input, *common, threads=num_threads, pads=dynamic_pad)


@export("train.maybe_batch_join")
def maybe_batch_join(
    tensors_list: Sequence[Any],
    keep_input: Any,
    batch_size: Any,
    capacity: int = 32,
    enqueue_many: bool = False,
    shapes: Any = None,
    dynamic_pad: bool = False,
    allow_smaller_final_batch: bool = False,
    shared_name: str | None = None,
    name: str | None = None,
) -> Any:
    """`batch_join`, of only those examples for which `keep_input` is true."""
    common = (
        batch_size,
        capacity,
        enqueue_many,
        shapes,
        allow_smaller_final_batch,
        shared_name,
        name or "maybe_batch_join",
    )
    return _batched(tensors_list, keep_input, *common, pads=dynamic_pad)


@export("train.maybe_shuffle_batch")
def maybe_shuffle_batch(
    tensors: Any,
    batch_size: Any,
    capacity: int,
    min_after_dequeue: int,
    keep_input: Any,
    num_threads: int = 1,
    seed: int | None = None,
    enqueue_many: bool = False,
    shapes: Any = None,
    allow_smaller_final_batch: bool = False,
    shared_name: str | None = None,
    name: str | None = None,
) -> Any:
    """`shuffle_batch`, of only those examples for which `keep_input` is true."""
    common = (
        batch_size,
        capacity,
        enqueue_many,
        shapes,
        allow_smaller_final_batch,
        shared_name,
        name or "maybe_shuffle_batch",
    )
    return _batched([tensors], keep_input, *common, threads=num_threads, reserve=min_after_dequeue, seed=seed)


@export("train.maybe_shuffle_batch_join")
def maybe_shuffle_batch_join(
    tensors_list: Sequence[Any],
    batch_size: Any,
    capacity: int,
    min_after_dequeue: int,
    keep_input: Any,
    seed: int | None = None,
    enqueue_many: bool = False,
    shapes: Any = None,
    allow_smaller_final_batch: bool = False,
    shared_name: str | None = None,
    name: str | None = None,
) -> Any:
    """`shuffle_batch_join`, of only those examples for which `keep_input` is true."""
    common = (
        batch_size,
        capacity,
        enqueue_many,
        shapes,
        allow_smaller_final_batch,
        shared_name,
        name or "maybe_shuffle_batch_join",
    )
    return _batched(tensors_list, keep_input, *common, reserve=min_after_dequeue, seed=seed)
