"""Ops that join tensors, cut them into parts, or repeat them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from itertools import accumulate
from typing import TYPE_CHECKING, Any

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph import nest
from fuseflow.frontend.graph.building import (
    convert_alike,
    convert_index,
    is_empty_list,
    make_op,
    make_operation,
    renamed_argument,
)
from fuseflow.frontend.graph.conversion import convert_to_tensor, first_tensor, is_tensor
from fuseflow.frontend.graph.dispatch import or_ragged
from fuseflow.frontend.graph.registry import composition, gradient, on_import, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.shape_rules import same_as_all_inputs
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import Dimension, TensorShape
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.arrays import shapes
from fuseflow.frontend.ops.arrays.arguments import (
    array_op,
    axis_in,
    is_negative,
    known_elements,
    known_int,
    known_list,
    known_sizes,
    of_rank,
    one_per_axis,
    or_rest,
    rearranged,
    require,
    static_axis,
    with_size,
)
from fuseflow.frontend.ops.basic import identity
from fuseflow.ir import Dim, Value, dims

if TYPE_CHECKING:
    from fuseflow.frontend.graphdef.nodes import Node
    from fuseflow.frontend.lowering.lowering import Lowering

__all__ = ["concat", "concat_v2", "pack", "parallel_stack", "repeat", "split", "stack", "tile", "unpack", "unstack"]


def _alike(op_type: str, values: Sequence[Any]) -> list[Tensor]:
    """The parts to join, all of one dtype. A tensor decides it if there is one, and an empty list never does."""
    named = {f"values_{i}": x for i, x in enumerate(values)}
    keys = sorted(named, key=lambda key: (not is_tensor(named[key]), is_empty_list(named[key])))
    converted = dict(zip(keys, convert_alike(op_type, None, {key: named[key] for key in keys})))
    return [converted[key] for key in named]


def _all_elements(tensors: Sequence[Tensor], shape: TensorShape | None = None) -> list[Any] | None:
    parts = [known_elements(x, shape) for x in tensors]
    return None if any(part is None for part in parts) else parts


def _copies(count_attr: str, position: int = 0) -> Any:
    """The dtype rule of an op that cuts one of its inputs into parts."""
    return lambda op: [op.inputs[position].dtype.base_dtype] * op.attrs[count_attr]


# Along a new axis


def _has_lists_to_cast(values: Any) -> bool:
    """Whether a tensor stands beside a list of tensors of another dtype, which plain conversion would refuse."""
    if not isinstance(values, list | tuple) or not any(map(is_tensor, values)):
        return False
    return len({x.dtype.base_dtype for x in map(first_tensor, values) if x is not None}) > 1


@export("pack", "stack")
@or_ragged("stack")
def stack(values: Any, axis: int = 0, name: str | None = "stack") -> Tensor:
    """Tensors of one shape, side by side along a new axis."""
    axis = axis or 0
    if axis == 0 and not _has_lists_to_cast(values):
        return convert_to_tensor(values, name=name)
    with name_scope(name, "stack", [values]) as scope:
        parts = _alike("Pack", values)
        if not parts:
            raise ValueError("tf.stack needs at least one tensor")
        return make_op("Pack", parts, scope, N=len(parts), axis=int(axis))


@export("parallel_stack")
def parallel_stack(values: Any, name: str | None = "parallel_stack") -> Tensor:
    """`stack` along the first axis."""
    return stack(values, 0, name)


def _packed_value(op: Operation) -> np.ndarray | None:
    parts = _all_elements(op.inputs, same_as_all_inputs(op))
    return None if parts is None else np.stack(parts, op.attrs["axis"])


@op(
    "Pack",
    signature="N*T -> T; axis=0",
    shape=lambda op: shapes.with_new_axis(same_as_all_inputs(op), op.attrs["axis"], len(op.inputs)),
    value=_packed_value,
)
def lower_pack(b: Lowering, *parts: Value, axis: int) -> Value:
    for part in parts:
        require(b, part.rank == parts[0].rank, "cannot stack shapes {} and {}", parts[0].shape, part.shape)
    return b.stack(parts, static_axis(b, axis, parts[0].rank + 1))


@gradient("Pack")
def pack_gradient(op: Operation, grad: Tensor) -> list[Tensor]:
    return unstack(grad, len(op.inputs), op.attrs["axis"])


@export("unpack", "unstack")
def unstack(value: Any, num: int | None = None, axis: int = 0, name: str | None = "unstack") -> list[Tensor]:
    """The `num` slices of `value` along an axis, which goes away."""
    with name_scope(name, "unstack", [value]) as scope:
        x, axis = convert_to_tensor(value, name="value"), axis or 0
        if num is None and x.shape.sizes is not None:
            num = x.shape.sizes[axis_in(axis, len(x.shape))]
        if num is None:
            raise ValueError(f"Cannot infer num from shape {x.shape}")
        return list(make_operation("Unpack", [x], scope, num=int(num), axis=int(axis)).outputs)


def _unpacked(op: Operation) -> list[TensorShape]:
    shape, count = op.inputs[0].shape, op.attrs["num"]
    if shape.rank is not None:
        axis = axis_in(op.attrs["axis"], shape.rank)
        shape[axis].assert_is_compatible_with(count)
        shape = shape[:axis] + shape[axis + 1 :]
    return [shape] * count


@op(
    "Unpack",
    signature="T -> num*T; num:int axis=0",
    shape=_unpacked,
    dtype=_copies("num"),
    value=rearranged(lambda op, x: list(np.moveaxis(x, op.attrs["axis"], 0))),
)
def lower_unpack(b: Lowering, x: Value, *, num: int, axis: int) -> list[Value]:
    axis = static_axis(b, axis, x.rank)
    b.require_same(x.shape[axis], num, "cannot unstack axis {} of shape {} into {} tensors", axis, x.shape, num)
    return [b.pick(x, axis, i) for i in range(num)]


@gradient("Unpack")
def unpack_gradient(op: Operation, *grads: Tensor) -> Tensor:
    return stack(grads, op.attrs["axis"])


pack, unpack = stack, unstack


# Along an axis that they have


def _is_integer(x: Any) -> bool:
    return isinstance(x, int | np.integer | Dimension)


@export("concat", "concat_v2")
@or_ragged("concat")
def concat(values: Any = None, axis: Any = None, name: str | None = "concat", concat_dim: Any = None) -> Tensor:
    """Tensors joined along an axis. Before TensorFlow 1.0 the axis came first, and that is accepted too."""
    axis = renamed_argument("axis", axis, "concat_dim", concat_dim)
    if _is_integer(values) and not (_is_integer(axis) or np.isscalar(axis)):
        values, axis = axis, values
    values = values if isinstance(values, list | tuple) else [values]
    if not values:
        raise ValueError("tf.concat needs at least one tensor")
    with name_scope(name, "concat", [values, axis]) as scope:
        parts, axis = _alike("ConcatV2", values), convert_index("ConcatV2", "axis", axis)
        if len(parts) == 1:
            axis.shape.assert_has_rank(0)
            return identity(parts[0], name)  # TensorFlow names it "concat/concat"
        return make_op("ConcatV2", [*parts, axis], scope, N=len(parts))


concat_v2 = concat


def _concatenated(op: Operation) -> TensorShape:
    *parts, axis = op.inputs
    rank = next((x.shape.rank for x in parts if x.shape.rank is not None), None)
    if rank == 0:
        raise ValueError("Can't concatenate scalars (use tf.stack instead)")
    along, ranked = known_int(axis), [x.shape if rank is None else x.shape.with_rank(rank) for x in parts]
    if rank is None or along is None:
        return of_rank(rank)
    along = axis_in(along, rank)
    sizes = [shape.as_list()[along] for shape in ranked]
    merged = reduce(TensorShape.merge_with, (with_size(shape, along, None) for shape in ranked))
    return with_size(merged, along, None if None in sizes else sum(sizes))


def _concatenated_value(op: Operation) -> np.ndarray | None:
    parts, axis = _all_elements(op.inputs[:-1]), known_int(op.inputs[-1])
    return None if parts is None or axis is None else np.concatenate(parts, axis)


@op("ConcatV2", signature="N*T Tidx -> T", shape=_concatenated, value=_concatenated_value)
def lower_concat(b: Lowering, *inputs: Value) -> Value:
    return b.concat(inputs[:-1], static_axis(b, inputs[-1], inputs[0].rank))


@gradient("ConcatV2")
def concat_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    *parts, axis = op.inputs
    along = known_int(axis)
    static = [None if along is None else x.shape[along].value for x in parts]
    sizes = [shapes.shape(x)[axis] if size is None else size for x, size in zip(parts, static)]
    return [*split(grad, sizes, axis, len(parts)), None]


@export("split")
def split(
    value: Any = None,
    num_or_size_splits: Any = None,
    axis: Any = 0,
    num: int | None = None,
    name: str | None = "split",
    split_dim: Any = None,
    num_split: Any = None,
) -> list[Tensor]:
    """`value` cut along an axis, into a number of equal parts or into parts of these sizes, one of which may be -1.

    The order from before TensorFlow 1.0, `split(axis, num, value)`, is accepted too.
    """
    num_or_size_splits = renamed_argument("num_or_size_splits", num_or_size_splits, "num_split", num_split)
    if split_dim is not None:
        axis = renamed_argument("axis", None if axis == 0 else axis, "split_dim", split_dim)
    if _is_integer(value) and not isinstance(axis, float):
        value, axis = axis, value
    if _is_integer(num_or_size_splits):
        if (count := int(num_or_size_splits)) < 1:
            raise ValueError(f"Cannot split into {count} parts")
        return nest.flatten(array_op("Split", {"split_dim": axis, "value": value}, name, "split", num_split=count))
    with name_scope(name, "split", [value, num_or_size_splits, axis]) as scope:
        sizes = convert_index("SplitV", "size_splits", num_or_size_splits)
        if sizes.shape.rank == 0:
            raise ValueError(f"The number of parts must be a Python integer, not {num_or_size_splits!r}")
        if (num := sizes.shape[0].value if num is None else num) is None:
            raise ValueError(f"Cannot infer num from shape {sizes.shape}")
        inputs = {"value": value, "size_splits": sizes, "split_dim": axis}
        return nest.flatten(array_op("SplitV", inputs, scope, num_split=num))


def _split_shapes(op: Operation) -> list[TensorShape]:
    axis, shape, count = known_int(op.inputs[0]), op.inputs[1].shape, op.attrs["num_split"]
    if axis is None or shape.rank is None:
        return [of_rank(shape.rank)] * count
    size = shape.as_list()[axis_in(axis, shape.rank)]
    if size is not None and size % count:
        raise ValueError(f"Dimension size must be evenly divisible by {count} but is {size}")
    return [with_size(shape, axis, None if size is None else size // count)] * count


@op("Split", signature="int32 T -> num_split*T; num_split:int", shape=_split_shapes, dtype=_copies("num_split", 1))
def lower_split(b: Lowering, axis: Value, x: Value, *, num_split: int) -> list[Value]:
    along = static_axis(b, axis, x.rank)
    size, rest = x.shape[along] // num_split, x.shape[along] % num_split
    b.require_same(rest, 0, "cannot split axis {} of shape {} into {} equal parts", along, x.shape, num_split)
    return [b.narrow(x, along, i * size, size) for i in range(num_split)]


def _split_v_shapes(op: Operation) -> list[TensorShape]:
    shape, axis, count = op.inputs[0].shape, known_int(op.inputs[2]), op.attrs["num_split"]
    op.inputs[1].shape.assert_is_compatible_with([count])
    if axis is None or shape.rank is None:
        return [of_rank(shape.rank)] * count
    whole, sizes = shape.as_list()[axis_in(axis, shape.rank)], known_list(op.inputs[1]) or [None] * count
    if sizes.count(-1) > 1:
        raise ValueError("size_splits can only have one -1")
    if whole is not None and None not in sizes:
        sizes = [max(0, whole - sum(sizes) - 1) if size == -1 else size for size in sizes]
        if sum(sizes) != whole:
            raise ValueError(f"Cannot split a size of {whole} into {known_list(op.inputs[1])}")
    return [with_size(shape, axis, None if size == -1 else size) for size in sizes]


@op("SplitV", signature="T Tlen int32 -> num_split*T; num_split:int", shape=_split_v_shapes, dtype=_copies("num_split"))
def lower_split_v(b: Lowering, x: Value, size_splits: Value, axis: Value, *, num_split: int) -> list[Value]:
    along = static_axis(b, axis, x.rank)
    asked = b.as_dims(one_per_axis(b, size_splits, num_split, "size_splits"))
    whole, message = x.shape[along], "cannot split a size of {} into {}"
    rest = whole - dims.total(asked) - 1  # for the one that is -1
    sizes = [or_rest(b, size, rest) for size in asked]
    b.require_at_most(dims.total(is_negative(b, size) for size in asked), 1, message, whole, asked)
    for size in sizes:
        b.require_at_most(0, size, message, whole, asked)
    b.require_same(dims.total(sizes), whole, message, whole, asked)
    starts: list[Dim] = list(accumulate(sizes, initial=0))
    return [b.narrow(x, along, start, size) for start, size in zip(starts, sizes)]


@gradient("Split")
def split_gradient(op: Operation, *grads: Tensor) -> list[Tensor | None]:
    return [None, concat(grads, op.inputs[0])]


@gradient("SplitV")
def split_v_gradient(op: Operation, *grads: Tensor) -> list[Tensor | None]:
    return [concat(grads, op.inputs[2]), None, None]


# Repeating


@export("tile")
@or_ragged("tile")
def tile(input: Any, multiples: Any, name: str | None = None) -> Tensor:
    """`input`, repeated `multiples[i]` times along each axis i."""
    return array_op("Tile", {"input": input, "multiples": multiples}, name)


@export("repeat")
def repeat(input: Any, repeats: Any, axis: int | None = None, name: str | None = None) -> Tensor:
    """Each slice along an axis, `repeats` times over: one count for all, or one for each. No axis flattens `input`."""
    with name_scope(name, "Repeat", [input, repeats]) as scope:
        x, counts = convert_to_tensor(input, name="input"), convert_index("Repeat", "repeats", repeats)
        if axis is None or x.shape.rank == 0:
            x, axis = shapes.reshape(x, [-1]), axis or 0
        if x.shape.rank is None:
            raise ValueError("tf.repeat along an axis needs an input of known rank")
        axis, counts = axis_in(axis, x.shape.rank), maths.cast(counts, dtypes.int32)
        sizes = unstack(shapes.shape(x))
        if counts.shape.with_rank_at_most(1).num_elements() != 1:
            mask = arrays.sequence_mask(shapes.broadcast_to(counts, [sizes[axis]]))
            return arrays.gather(x, arrays.where(mask)[:, 0], name=scope, axis=axis)
        count, before, after = shapes.reshape(counts, []), sizes[:axis], sizes[axis + 1 :]
        copies = tile(shapes.expand_dims(x, axis + 1), [1] * (axis + 1) + [count] + [1] * len(after))
        result = shapes.reshape(copies, [*before, sizes[axis] * count, *after], scope)
        result.set_shape(with_size(x.shape, axis, (x.shape[axis] * copies.shape[axis + 1]).value))
        return result


def _tiled(op: Operation) -> TensorShape:
    op.inputs[1].shape.assert_has_rank(1)
    shape, multiples = op.inputs[0].shape, known_sizes(op.inputs[1])
    if multiples.rank is None:
        return of_rank(shape.rank)
    pairs = zip(shape.with_rank(multiples.rank), multiples)
    return TensorShape([0 if count == 0 else size * count for size, count in pairs])


@op("Tile", signature="T Tmultiples -> T", shape=_tiled)
def lower_tile(b: Lowering, x: Value, multiples: Value) -> Value:
    pairs = list(zip(b.as_shape(one_per_axis(b, multiples, x.rank, "multiples")), x.shape))
    spaced = b.reshape(x, [each for size in x.shape for each in (1, size)])
    repeated = b.broadcast(spaced, [each for pair in pairs for each in pair])
    return b.reshape(repeated, [count * size for count, size in pairs])


@gradient("Tile")
def tile_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    x, multiples = op.inputs
    pairs = shapes.reshape(stack([multiples, shapes.shape(x, out_type=multiples.dtype.base_dtype)], 1), [-1])
    return [maths.reduce_sum(shapes.reshape(grad, pairs), arrays.range(0, shapes.size(pairs), 2)), None]


# GraphDefs


@on_import("Concat", signature="int32 N*T -> T")
def import_old_concat(node: Node, axis: Tensor, *values: Tensor) -> Operation:
    return node.as_op("ConcatV2", [*values, axis])


@composition("ConcatOffset", signature="int32 N*int32 -> offset=N*int32; ~shape_type")
def concat_offsets(axis: Tensor, *shapes: Tensor) -> list[Tensor]:
    rank = arrays.size(shapes[0])
    along = maths.cast(maths.equal(arrays.range(rank), axis % rank), shapes[0].dtype.base_dtype)
    offsets = [arrays.zeros_like(shapes[0])]
    for shape in shapes[:-1]:
        offsets.append(offsets[-1] + shape * along)
    return offsets


@composition("ParallelConcat", signature="N*T -> T; shape:shape")
def parallel_concat(*rows: Tensor, shape: TensorShape) -> Tensor:
    return arrays.ensure_shape(concat(rows, 0), shape)
