"""Batches of examples that are alike: each bucket has a queue, and its batches go on to one queue for all."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Sequence
from typing import Any

from fuseflow import dtypes, errors
from fuseflow.exports import export
from fuseflow.frontend.control import cond
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.static_values import constant_value
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.inputs.batching import as_dequeued, as_enqueued, components_of
from fuseflow.frontend.inputs.queue_runner import QueueRunner, add_queue_runner
from fuseflow.frontend.inputs.queues import FIFOQueue, PaddingFIFOQueue
from fuseflow.frontend.ops import maths, summaries
from fuseflow.frontend.ops.basic import group, no_op

CLOSED = errors.OutOfRangeError, errors.CancelledError


def _like(example: Any, batches: list[Any]) -> Any:
    return dict(zip(sorted(example, key=str), batches)) if isinstance(example, dict) else batches


def _for_each_bucket(name: str, values: Any, count: int) -> list[Any]:
    values = list(values) if isinstance(values, list | tuple) else [values] * count
    if len(values) != count:
        raise ValueError(f"There are {count} buckets, but {name} has {len(values)} items")
    return values


@export("contrib.training.bucket")
def bucket(
    tensors: Any,
    which_bucket: Any,
    batch_size: Any,
    num_buckets: int,
    num_threads: int = 1,
    capacity: int = 32,
    bucket_capacities: Sequence[int] | None = None,
    shapes: Any = None,
    dynamic_pad: bool = False,
    allow_smaller_final_batch: bool = False,
    keep_input: Any = True,
    shared_name: str | None = None,
    name: str | None = None,
) -> tuple[Tensor, Any]:
    """A bucket's number, and a batch of the examples that `which_bucket` sent there. Others are dropped.

    The arguments are as for `train.maybe_batch`. `batch_size` may be a list, and `capacity` counts batches.
    """
    sizes = _for_each_bucket("batch_size", batch_size, num_buckets)
    rooms = _for_each_bucket("bucket_capacities", bucket_capacities or capacity, num_buckets)
    if not (given := components_of(tensors)):
        raise ValueError("Expected at least one tensor to put in buckets.")
    with name_scope(name, "bucket", given):
        example = [as_enqueued(x, False) for x in given]
        types = [x.dtype.base_dtype for x in example]
        shapes = [x.shape for x in example] if shapes is None else list(map(TensorShape, shapes))
        kind = PaddingFIFOQueue if dynamic_pad else FIFOQueue
        buckets = [
            kind(room, types, shapes, shared_name=shared_name and f"{shared_name}_{i}", name=f"bucket_queue_{i}")
            for i, room in enumerate(rooms)
        ]
        is_fixed = not (allow_smaller_final_batch or isinstance(batch_size, list | tuple))
        rows = TensorShape([constant_value(batch_size) if is_fixed else None])
        top_shapes: Any = [[], *(rows + shape for shape in shapes)]
        top = PaddingFIFOQueue(capacity, [dtypes.int32, *types], top_shapes, shared_name=shared_name, name="top_queue")

        which, keep = convert_to_tensor(which_bucket, dtypes.int32), convert_to_tensor(keep_input, dtypes.bool)
        if keep.shape.rank != 0:
            raise ValueError(f"keep_input must be a scalar, but it has shape {keep.shape}")
        puts, moves = [], []
        for i, (queue, size) in enumerate(zip(buckets, sizes)):
            puts.append(cond(keep & maths.equal(which, i), functools.partial(queue.enqueue, example), no_op))
            batch = (queue.dequeue_up_to if allow_smaller_final_batch else queue.dequeue_many)(size)
            moves.append(top.enqueue([i, *(batch if len(types) > 1 else [batch])]))
            summaries.scalar(f"bucket/{queue.name}/size", maths.cast(queue.size(), dtypes.float32))
        add_queue_runner(QueueRunner(top, moves, queue_closed_exception_types=CLOSED))
        close, cancel = (group(*(queue.close(cancels) for queue in buckets)) for cancels in (False, True))
        add_queue_runner(QueueRunner(buckets[0], [group(*puts)] * num_threads, close, cancel, CLOSED))
        fill = maths.cast(top.size(), dtypes.float32) / capacity
        summaries.scalar(f"bucket/{top.name}/fraction_of_{capacity}_full", fill)

        number, *taken = top.dequeue(name="dequeue_top")
        batches = _like(tensors, [as_dequeued(x, like, False) for x, like in zip(taken, given)])
    return number, batches[0] if isinstance(batches, list) and len(batches) == 1 else batches


@export("contrib.training.bucket_by_sequence_length")
def bucket_by_sequence_length(
    input_length: Any,
    tensors: Any,
    batch_size: Any,
    bucket_boundaries: Sequence[int],
    num_threads: int = 1,
    capacity: int = 32,
    bucket_capacities: Sequence[int] | None = None,
    shapes: Any = None,
    dynamic_pad: bool = False,
    allow_smaller_final_batch: bool = False,
    keep_input: Any = True,
    shared_name: str | None = None,
    name: str | None = None,
) -> tuple[Tensor, Any]:
    """The lengths of a batch of examples, and the batch. A boundary is the least length of its bucket."""
    if not isinstance(bucket_boundaries, list | tuple):
        raise TypeError(f"bucket_boundaries must be a list or a tuple, not {bucket_boundaries!r}")
    if not bucket_boundaries or any(a >= b for a, b in itertools.pairwise(bucket_boundaries)):
        raise ValueError(f"bucket_boundaries must be increasing, and not empty: {bucket_boundaries}")
    given = components_of(tensors)
    with name_scope(name, "bucket_by_sequence_length", [input_length, *given]):
        length = convert_to_tensor(input_length, dtypes.int32, "input_length")
        which = maths.count_nonzero(length >= list(bucket_boundaries), dtype=dtypes.int32)
        queues: Any = num_threads, capacity, bucket_capacities, None if shapes is None else [[], *shapes]
        options: Any = dynamic_pad, allow_smaller_final_batch, keep_input, shared_name
        _, (lengths, *batches) = bucket(
            [length, *given], which, batch_size, len(bucket_boundaries) + 1, *queues, *options
        )
    return lengths, _like(tensors, batches)
