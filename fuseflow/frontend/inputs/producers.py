"""The starts of queue pipelines: queues that a thread fills with the rows of a tensor, epoch after epoch."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.conversion import convert_to_tensor, is_tensor
from fuseflow.frontend.graph.graph_keys import GraphKeys
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.inputs.queue_runner import QueueRunner, add_queue_runner
from fuseflow.frontend.inputs.queues import FIFOQueue
from fuseflow.frontend.ops import arrays, maths, summaries
from fuseflow.frontend.ops.assertions import Assert
from fuseflow.frontend.ops.basic import constant, with_dependencies
from fuseflow.frontend.ops.random import random_shuffle
from fuseflow.frontend.ops.strings.files import matching_files
from fuseflow.frontend.variables.variable import Variable


@export("io.match_filenames_once", "train.match_filenames_once")
def match_filenames_once(pattern: Any, name: str | None = None) -> Variable:
    """A local variable that holds the names of the files that match, as they are when it is initialised."""
    with name_scope(name, "matching_filenames", [pattern]) as scope:
        names = matching_files(pattern)
        return Variable(names, False, [GraphKeys.LOCAL_VARIABLES], validate_shape=False, name=scope)


@export("train.limit_epochs")
def limit_epochs(tensor: Any, num_epochs: int | None = None, name: str | None = None) -> Any:
    """`tensor`, which raises OutOfRangeError after so many runs. A local variable counts them."""
    if num_epochs is None:
        return tensor
    if num_epochs <= 0:
        raise ValueError(f"num_epochs must be > 0 not {num_epochs}.")
    with name_scope(name, "limit_epochs", [tensor]) as scope:
        epochs = Variable(constant(0, dtypes.int64), False, [GraphKeys.LOCAL_VARIABLES], name="epochs")
        return with_dependencies([epochs.count_up_to(num_epochs)], tensor, scope)


@export("train.input_producer")
def input_producer(
    input_tensor: Any,
    element_shape: Any = None,
    num_epochs: int | None = None,
    shuffle: bool = True,
    seed: int | None = None,
    capacity: int = 32,
    shared_name: str | None = None,
    summary_name: str | None = None,
    name: str | None = None,
    cancel_op: Any = None,
) -> FIFOQueue:
    """A queue of the rows of `input_tensor`, which are shuffled within each epoch."""
    with name_scope(name, "input_producer", [input_tensor]) as scope:
        rows = convert_to_tensor(input_tensor, name="input_tensor")
        shape = rows.shape[1:].merge_with(element_shape)
        if not shape.is_fully_defined():
            raise ValueError("Either `input_tensor` must have a fully defined shape or `element_shape` must be given")
        rows = limit_epochs(random_shuffle(rows, seed) if shuffle else rows, num_epochs)
        queue = FIFOQueue(capacity, [rows.dtype], [shape], shared_name=shared_name, name=scope)
        add_queue_runner(QueueRunner(queue, [queue.enqueue_many([rows])], cancel_op=cancel_op))
        if summary_name is not None:
            summaries.scalar(summary_name, maths.cast(queue.size(), dtypes.float32) * (1 / capacity))
        return queue


@export("train.string_input_producer")
def string_input_producer(
    string_tensor: Any,
    num_epochs: int | None = None,
    shuffle: bool = True,
    seed: int | None = None,
    capacity: int = 32,
    shared_name: str | None = None,
    name: str | None = None,
    cancel_op: Any = None,
) -> FIFOQueue:
    """A queue of these strings, such as the names of the files for a reader."""
    complaint = "string_input_producer requires a non-null input tensor"
    if not is_tensor(string_tensor) and len(string_tensor) == 0:
        raise ValueError(complaint)
    with name_scope(name, "input_producer", [string_tensor]) as scope:
        strings = convert_to_tensor(string_tensor, dtypes.string)
        strings = with_dependencies([Assert(arrays.size(strings) > 0, [complaint])], strings)
        summary = f"fraction_of_{capacity}_full"
        return input_producer(strings, [], num_epochs, shuffle, seed, capacity, shared_name, summary, scope, cancel_op)


@export("train.range_input_producer")
def range_input_producer(
    limit: Any,
    num_epochs: int | None = None,
    shuffle: bool = True,
    seed: int | None = None,
    capacity: int = 32,
    shared_name: str | None = None,
    name: str | None = None,
) -> FIFOQueue:
    """A queue of the integers below `limit`."""
    with name_scope(name, "input_producer", [limit]) as scope:
        summary = f"fraction_of_{capacity}_full"
        return input_producer(arrays.range(limit), [], num_epochs, shuffle, seed, capacity, shared_name, summary, scope)


@export("train.slice_input_producer")
def slice_input_producer(
    tensor_list: Sequence[Any],
    num_epochs: int | None = None,
    shuffle: bool = True,
    seed: int | None = None,
    capacity: int = 32,
    shared_name: str | None = None,
    name: str | None = None,
) -> list[Tensor]:
    """One row of each tensor, all at the same index, which each run takes from a queue."""
    with name_scope(name, "input_producer", tensor_list):
        tensors = [convert_to_tensor(x) for x in tensor_list]
        if not tensors:
            raise ValueError("Expected at least one tensor in slice_input_producer().")
        count = arrays.shape(tensors[0])[0]
        index = range_input_producer(count, num_epochs, shuffle, seed, capacity, shared_name).dequeue()
        return [arrays.gather(x, index) for x in tensors]
