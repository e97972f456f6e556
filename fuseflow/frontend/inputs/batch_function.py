"""`nondifferentiable_batch_function`. Here each run is a batch of its own, as in TensorFlow when none overlaps it."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from fuseflow.exports import export
from fuseflow.frontend.graph import nest
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import on_import
from fuseflow.frontend.graph.scopes import control_dependencies, name_scope
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.assertions import Assert
from fuseflow.frontend.ops.basic import stop_gradient

if TYPE_CHECKING:
    from fuseflow.frontend.graphdef.nodes import Node


def _as_one_batch(function: Callable[..., Any], inputs: Sequence[Tensor], limit: int, sizes: Any) -> list[Tensor]:
    """The batch is filled up to the next of `sizes` with copies of its first row."""
    if sizes and (list(sizes) != sorted(set(sizes)) or sizes[-1] != limit):
        raise ValueError(f"allowed_batch_sizes must increase and end with max_batch_size {limit}, not {sizes}")
    count, *others = (arrays.shape(x)[0] for x in inputs)
    fits = functools.reduce(maths.logical_and, [maths.equal(count, each) for each in others], count <= limit)
    with control_dependencies([Assert(fits, [f"The inputs must have one first size, of at most {limit}:", count])]):
        total = maths.reduce_min(arrays.where(count <= sizes, sizes, [limit] * len(sizes))) if sizes else count
        rows = arrays.range(total)
        rows *= maths.cast(rows < count, rows.dtype)
        padded = [arrays.gather(x, rows) if sizes else stop_gradient(x) for x in inputs]
    results = [convert_to_tensor(y) for y in nest.flatten(function(*padded))]
    matches = maths.reduce_all([maths.equal(arrays.shape(y)[0], total) for y in results])
    with control_dependencies([Assert(matches, ["Each result must have a row for each of the batch's", total])]):
        return [stop_gradient(y[:count]) for y in results]


@export("nondifferentiable_batch_function")
def nondifferentiable_batch_function(
    num_batch_threads: int,
    max_batch_size: int,
    batch_timeout_micros: int,
    allowed_batch_sizes: Sequence[int] | None = None,
    max_enqueued_batches: int = 10,
    autograph: bool = True,
) -> Callable[[Callable[..., Any]], Callable[..., list[Tensor]]]:
    """Decorates a function of batches, which then gives a list of tensors. Threads, timeout and queue are hints."""

    def decorator(function: Callable[..., Any]) -> Callable[..., list[Tensor]]:
        def batched(*inputs: Tensor) -> list[Tensor]:
            if not inputs or not all(isinstance(x, Tensor) for x in inputs):
                raise ValueError(f"The arguments of a batch function must be tensors, not {inputs!r}")
            with name_scope(None, "batch", inputs):
                return _as_one_batch(function, inputs, max_batch_size, list(allowed_batch_sizes or ()))

        return batched

    return decorator


@on_import("BatchFunction")
def import_batch_function(node: Node, *inputs: Tensor) -> list[Tensor]:
    count, sizes = len(node.attrs["Tin"]), node.attrs.get("allowed_batch_sizes")

    def call(*batch: Tensor) -> list[Tensor]:
        return node.importer.shared.inline(node.attrs["f"], [*batch, *inputs[count:]])[0]

    return _as_one_batch(call, inputs[:count], node.attrs["max_batch_size"], sizes)
