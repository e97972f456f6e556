"""The ops that only fuseflow has, spelt in those of TensorFlow 1.15.

An expansion is given the op and stand-ins for its inputs, and makes ops in a graph of its own. There a TensorArray is
a TensorList. A gradient list is a float64 tensor with an extra first axis, of size 1, or of size 0 if it is all zeros.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from fuseflow import dtypes
from fuseflow.dtypes import DType
from fuseflow.frontend.control import cond
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.graphdef.unsupported import unsupported_op
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.arrays import concat, expand_dims, reshape, shape, size
from fuseflow.frontend.ops.basic import constant, identity
from fuseflow.frontend.ops.maths.einsums import ELLIPSIS

F = TypeVar("F", bound=Callable[..., Any])

EXPANSIONS: dict[str, Callable[..., Any]] = {}


def expansion(*op_types: str) -> Callable[[F], F]:
    def register(expand: F) -> F:
        EXPANSIONS.update(dict.fromkeys(op_types, expand))
        return expand

    return register


def expansion_for(op: Operation) -> Callable[..., Any] | None:
    if op.type in ("AddN", "Accumulate") and op.outputs[0].dtype is dtypes.variant:
        return _sum_of_lists
    if op.type == "TruncateDiv" and op.outputs[0].dtype.is_floating:
        return _truncated_quotient
    if op.type == "IteratorGetNext" and "sparse" in op.attrs:
        return _next_with_sparse
    if op.type != "Conv2D" and max(op.attrs.get("dilations", [1])) > 1:
        return _undilated_pool if "Pool" in op.type else _undilated_convolution
    return EXPANSIONS.get(op.type)


def _foreign(op_type: str, inputs: Sequence[Any], types: Sequence[DType], **attrs: Any) -> list[Tensor]:
    """An op of TensorFlow's that fuseflow lacks."""
    return unsupported_op(op_type, [convert_to_tensor(x) for x in inputs], types, attrs).outputs


def _ones(count: Tensor) -> Tensor:
    return arrays.fill([count], 1)


def _as_int32(x: Tensor) -> Tensor:
    return maths.cast(x, dtypes.int32)


# Gradients of broadcasts and reductions


@expansion("SumToShape")
def _sum_to_shape(op: Operation, x: Tensor, sizes: Tensor) -> Tensor:
    axes = make_op("BroadcastGradientArgs", [shape(x, out_type=sizes.dtype), sizes])[1]
    return reshape(maths.reduce_sum(x, axes), sizes)


def _is_reduced(axes: Tensor, rank: Tensor) -> Tensor:
    axes = reshape(_as_int32(axes), [-1, 1])
    return maths.reduce_any(maths.equal(arrays.range(rank), axes % maths.maximum(rank, 1)), 0)


def _reduced_axes_last(axes: Tensor, rank: Tensor) -> tuple[Tensor, Tensor]:
    reduced = arrays.unique(reshape(_as_int32(axes), [-1]) % maths.maximum(rank, 1))[0]
    return arrays.setdiff1d(arrays.range(rank), reduced)[0], reduced


@expansion("Unreduce")
def _unreduce(op: Operation, x: Tensor, sizes: Tensor, axes: Tensor) -> Tensor:
    ones = arrays.ones_like(sizes)
    kept = arrays.where(_is_reduced(axes, size(sizes)), ones, sizes)
    return arrays.tile(reshape(x, kept), arrays.where(_is_reduced(axes, size(sizes)), sizes, ones))


@expansion("ReducedCount")
def _reduced_count(op: Operation, sizes: Tensor, axes: Tensor) -> Tensor:
    factors = arrays.where(_is_reduced(axes, size(sizes)), sizes, arrays.ones_like(sizes))
    return maths.cast(maths.reduce_prod(factors, 0), op.attrs["dtype"])


@expansion("ToRows")
def _to_rows(op: Operation, x: Tensor, axes: Tensor) -> Tensor:
    groups = _reduced_axes_last(axes, arrays.rank(x))
    sizes = [maths.reduce_prod(arrays.gather(shape(x), group), 0) for group in groups]
    return reshape(arrays.transpose(x, concat(groups, 0)), sizes)


@expansion("FromRows")
def _from_rows(op: Operation, rows: Tensor, sizes: Tensor, axes: Tensor) -> Tensor:
    order = concat(_reduced_axes_last(axes, size(sizes)), 0)
    return arrays.transpose(reshape(rows, arrays.gather(sizes, order)), arrays.invert_permutation(order))


@expansion("Accumulate")
def _accumulate(op: Operation, total: Tensor, term: Tensor) -> Tensor:
    return total + term


@expansion("ExtractImagePatchesGrad")
def _patches_gradient(op: Operation, grad: Tensor, sizes: Tensor) -> Tensor:
    """Patches of the pixels' numbers, from 1, tell where each element of the gradient belongs. Padding goes to 0."""
    pixels = sizes[1] * sizes[2]
    numbers = reshape(maths.cast(arrays.range(1, pixels + 1), dtypes.float64), [1, sizes[1], sizes[2], 1])
    places = reshape(_as_int32(make_op("ExtractImagePatches", [numbers], **op.attrs)), [-1])
    terms = arrays.transpose(reshape(grad, [sizes[0], size(places), sizes[3]]), [1, 0, 2])
    return reshape(arrays.transpose(arrays.unsorted_segment_sum(terms, places, pixels + 1)[1:], [1, 0, 2]), sizes)


# Arithmetic and products


def _truncated_quotient(op: Operation, x: Tensor, y: Tensor) -> Tensor:
    """For floats, the TruncateDiv of TensorFlow 1.15 does not truncate."""
    quotient = x / y
    return arrays.where(quotient < 0, maths.ceil(quotient), maths.floor(quotient))


@expansion("Einsum")
def _einsum(op: Operation, *inputs: Tensor) -> Tensor:
    """TensorFlow 1.15 has no kernel for Einsum on a CPU, so it becomes products of matrices."""
    left, output = op.attrs["equation"].replace(ELLIPSIS, ".").split("->")
    terms = left.split(",")
    # An ellipsis is broadcast and flattened into one axis, whose label is ".".
    parts = [_around_ellipsis(x, term) for x, term in zip(inputs, terms)]
    batches = [part[1] for part, term in zip(parts, terms) if "." in term] or [constant([], dtypes.int32)]
    batch = functools.reduce(arrays.broadcast_dynamic_shape, batches)
    sizes, operands = {".": maths.reduce_prod(batch, 0)}, []
    for x, term, (before, own, after) in zip(inputs, terms, parts):
        if "." in term:
            aligned = reshape(x, concat([before, _ones(size(batch) - size(own)), own, after], 0))
            x = reshape(
                arrays.broadcast_to(aligned, concat([before, batch, after], 0)),
                concat([before, [sizes["."]], after], 0),
            )
        sizes |= {label: shape(x)[axis] for axis, label in enumerate(term)}
        operands.append((x, term))

    def distinct(term: str) -> str:
        """`term` with a new label for each that it repeats, which an identity matrix then ties to the old."""
        labels = ""
        for label in term:
            if label in labels:
                sizes[new := chr(0x100 + len(sizes))] = sizes[label]
                ties.append(
                    (
                        arrays.one_hot(arrays.range(sizes[label]), sizes[label], dtype=inputs[0].dtype.base_dtype),
                        label + new,
                    )
                )
                label = new
            labels += label
        return labels

    ties: list[tuple[Tensor, str]] = []
    operands, labels = [(x, distinct(term)) for x, term in operands], distinct(output)
    result = _contracted(
        operands + ties, labels if any("." in term for term in terms) else labels.replace(".", ""), sizes
    )
    return reshape(result, concat([batch if c == "." else [sizes[c]] for c in labels], 0)) if labels else result


def _around_ellipsis(x: Tensor, term: str) -> tuple[Tensor, Tensor, Tensor]:
    """The sizes of `x` before, within and after the ellipsis of its term."""
    before, _, after = term.partition(".")
    sizes, end = shape(x), arrays.rank(x) - len(after)
    return sizes[: len(before)], sizes[len(before) : end], sizes[end:]


def _contracted(operands: Sequence[tuple[Tensor, str]], output: str, sizes: dict[str, Tensor]) -> Tensor:
    def arranged(x: Tensor, term: str, *groups: Sequence[str]) -> Tensor:
        """`x` summed over the labels in no group, with one axis for each group."""
        order = [term.index(label) for group in groups for label in group]
        rest = [axis for axis in range(len(term)) if axis not in order]
        x = arrays.transpose(x, np.array(order + rest, np.int32))
        x = maths.reduce_sum(x, list(range(len(order), len(term)))) if rest else x
        return reshape(x, [functools.reduce(maths.multiply, map(sizes.get, group), constant(1)) for group in groups])

    x, term = operands[0]
    for i, (y, other) in enumerate(operands[1:], 2):
        later = output + "".join(labels for _, labels in operands[i:])
        batch, summed = ([c for c in term if c in other and (c in later) is stays] for stays in (True, False))
        rows, columns = ([c for c in a if c not in b and c in later] for a, b in ((term, other), (other, term)))
        product = maths.matmul(arranged(x, term, batch, rows, summed), arranged(y, other, batch, summed, columns))
        term = "".join(batch + rows + columns)
        x = reshape(product, [sizes[label] for label in term])
    return arranged(x, term, *output)


def _undilated_pool(op: Operation, *inputs: Tensor) -> Tensor:
    """TensorFlow's pools have no dilations, so the pixels of each phase become an image of their own."""
    attrs, rates = {key: x for key, x in op.attrs.items() if key != "dilations"}, op.attrs["dilations"][1:]
    extra = -shape(inputs[-1])[1:] % rates
    margins = arrays.stack([arrays.zeros_like(extra), extra], 1)

    def by_phase(x: Tensor) -> Tensor:
        if x.dtype.is_floating or op.type.startswith("Max"):
            return arrays.space_to_batch_nd(x, rates, margins)
        return concat([x[:1] * int(np.prod(rates)), (x[1:] + extra) // rates], 0)  # the shape of the image

    return arrays.batch_to_space_nd(make_op(op.type, list(map(by_phase, inputs)), **attrs), rates, margins)


def _undilated_convolution(op: Operation, x: Tensor, kernel: Tensor, *grad: Tensor) -> Tensor:
    """On a CPU, TensorFlow dilates only in Conv2D itself. Zeros between the elements of the kernel do the same."""
    attrs: dict[str, Any] = op.attrs | {"dilations": [1] * len(op.attrs["dilations"])}
    rates = [rate for rate, axis in zip(op.attrs["dilations"], op.attrs["data_format"]) if axis not in "NC"]
    steps = np.array([*rates, 1, 1], np.int32)
    if "BackpropFilter" in op.type:
        return make_op(op.type, [x, (kernel - 1) * steps + 1, *grad], **attrs)[tuple(np.s_[::rate] for rate in rates)]
    for axis, rate in enumerate(rates):
        places = arrays.range((shape(kernel)[axis] - 1) * rate + 1)
        with_zeros = concat([kernel, arrays.zeros_like(kernel)], axis)
        rows = arrays.where(
            maths.equal(places % rate, 0), places // rate, arrays.fill(shape(places), shape(kernel)[axis])
        )
        kernel = arrays.gather(with_zeros, rows, axis=axis)
    return make_op(op.type, [x, kernel, *grad], **attrs)


@expansion("OrthonormalColumns")
def _orthonormal_columns(op: Operation, matrix: Tensor) -> Tensor:
    q, r = _foreign("Qr", [matrix], [matrix.dtype] * 2)
    return q * maths.sign(arrays.matrix_diag_part(r))


# Variables and metrics


@expansion("InitializedValue")
def _initialized_value(op: Operation, variable: Tensor, initial: Tensor) -> Tensor:
    is_ready = make_op("IsVariableInitialized", [variable], dtype=variable.dtype.base_dtype)
    return cond(is_ready, lambda: identity(variable), lambda: initial)


@expansion("UninitializedNames")
def _uninitialized_names(op: Operation, *flags: Tensor) -> Tensor:
    names = constant(list(op.attrs["names"]), dtypes.string)
    return arrays.gather(names, arrays.where(~arrays.stack(flags))[:, 0]) if flags else names


@expansion("SqueezeToRankOf")
def _squeeze_to_rank_of(op: Operation, x: Tensor, other: Tensor) -> Tensor:
    has_extra_one = maths.equal(arrays.rank(x), arrays.rank(other) + 1) & maths.equal(concat([[0], shape(x)], 0)[-1], 1)
    return reshape(x, shape(x)[: arrays.rank(x) - _as_int32(has_extra_one)])


@expansion("BroadcastMetricWeights")
def _broadcast_weights(op: Operation, weights: Tensor, values: Tensor) -> Tensor:
    sizes = concat([shape(weights), _ones(arrays.rank(values) - arrays.rank(weights))], 0)
    return reshape(weights, sizes) * arrays.ones_like(values, weights.dtype)


@expansion("CheckedIndex", "TensorArrayVacate")
def _unchanged(op: Operation, x: Tensor, *others: Tensor) -> Tensor:
    return identity(x)


# Iterators


def _next_with_sparse(op: Operation, handle: Tensor) -> list[Tensor]:
    """TensorFlow's iterators give a sparse tensor as one variant."""
    sparse, types, shapes = (op.attrs[name] for name in ("sparse", "output_types", "output_shapes"))
    places = [i for i in range(len(types)) if i - 1 not in sparse and i - 2 not in sparse]
    given = [dtypes.variant if i in sparse else types[i] for i in places]
    stated = [TensorShape(None) if i in sparse else shapes[i] for i in places]
    element = _foreign("IteratorGetNext", [handle], given, output_types=given, output_shapes=stated)
    return [
        part
        for i, x in zip(places, element)
        for part in (_foreign("DeserializeSparse", [x], types[i : i + 3]) if i in sparse else [x])
    ]


# TensorArrays


def _list(op_type: str, *inputs: Any, **attrs: Any) -> Tensor:
    return _foreign(op_type, inputs, [dtypes.variant], **attrs)[0]


def _length(flow: Tensor) -> Tensor:
    return _foreign("TensorListLength", [flow], [dtypes.int32])[0]


def _element_shape(static: TensorShape) -> Tensor:
    return constant(-1 if static.sizes is None else [-1 if n is None else n for n in static.sizes], dtypes.int32)


def _with_room(flow: Tensor, length: Tensor) -> Tensor:
    return _list("TensorListResize", flow, maths.maximum(_length(flow), length))


@expansion("TensorArray")
def _array(op: Operation, length: Tensor) -> Tensor:
    return _list("TensorListReserve", -1, _as_int32(length), element_dtype=op.attrs["dtype"])


@expansion("TensorArraySize")
def _array_size(op: Operation, flow: Tensor) -> Tensor:
    return _length(flow)


@expansion("TensorArrayRead", "TensorArrayGather", "TensorArrayStack")
def _read(op: Operation, flow: Tensor, *indices: Tensor) -> list[Tensor]:
    op_type = "TensorListGetItem" if op.type == "TensorArrayRead" else op.type.replace("Array", "List")
    inputs = [flow, *map(_as_int32, indices), _element_shape(op.attrs["element_shape"])]
    return _foreign(op_type, inputs, [op.attrs["dtype"]]) + [_length(flow) for _ in indices]


@expansion("TensorArrayConcat")
def _concat(op: Operation, flow: Tensor) -> list[Tensor]:
    inputs = [flow, _element_shape([None] + op.attrs["element_shape"][1:]), constant([], dtypes.int64)]
    return _foreign("TensorListConcatV2", inputs, [op.attrs["dtype"], dtypes.int64])


@expansion("TensorArrayWrite")
def _write(op: Operation, flow: Tensor, index: Tensor, x: Tensor) -> list[Tensor]:
    flow = _list("TensorListSetItem", _with_room(flow, _as_int32(index) + 1), _as_int32(index), x)
    return [flow, _length(flow)]


@expansion("TensorArrayScatter")
def _scatter(op: Operation, flow: Tensor, indices: Tensor, rows: Tensor) -> list[Tensor]:
    flow = _with_room(flow, maths.maximum(maths.reduce_max(_as_int32(indices)), -1) + 1)
    flow = _list("TensorListScatterIntoExistingList", flow, rows, _as_int32(indices))
    return [flow, _length(flow)]


@expansion("TensorArrayUnstack")
def _unstack(op: Operation, flow: Tensor, rows: Tensor) -> Tensor:
    return _list("TensorListScatterIntoExistingList", flow, rows, arrays.range(shape(rows)[0]))


@expansion("TensorArraySplit")
def _split(op: Operation, flow: Tensor, flat: Tensor, lengths: Tensor) -> Tensor:
    return _list("TensorListSplit", flat, -1, lengths)


@expansion("TensorArrayToParts")
def _to_parts(op: Operation, flow: Tensor) -> list[Tensor]:
    [rows] = _foreign("TensorListStack", [flow, _element_shape(op.attrs["element_shape"])], [op.attrs["dtype"]])
    return [arrays.fill([_length(flow)], True), rows, constant(0, dtypes.int64)]


@expansion("TensorArrayFromParts")
def _from_parts(op: Operation, marks: Tensor, rows: Tensor, shapes: Tensor) -> Tensor:
    return _list("TensorListFromTensor", rows, -1)


# Gradient lists


def _sizes(rows: Tensor, rank: Tensor) -> Tensor:
    """The shape of a list. That of an empty one may lack its last sizes."""
    return concat([shape(rows), arrays.fill([rank], 0)], 0)[:rank]


def _padded(x: Tensor, before: Tensor, after: Tensor) -> Tensor:
    return arrays.pad(x, arrays.stack([before, after], 1))


def _fitted(rows: Tensor, sizes: Tensor) -> Tensor:
    """A list cut, or extended with zeros, to this shape."""
    own, zeros = _sizes(rows, size(sizes)), arrays.zeros_like(sizes)
    common = maths.minimum(own, sizes)
    return _padded(arrays.slice(reshape(rows, own), zeros, common), zeros, sizes - common)


def _sum_of_lists(op: Operation, *lists: Tensor) -> Tensor:
    rank = functools.reduce(maths.maximum, map(arrays.rank, lists))
    sizes = functools.reduce(maths.maximum, (_sizes(rows, rank) for rows in lists))
    return functools.reduce(maths.add, (_fitted(rows, sizes) for rows in lists))


@expansion("GradientListZero")
def _zero(op: Operation) -> Tensor:
    return constant([], dtypes.float64)


@expansion("GradientListFromTensor")
def _from_tensor(op: Operation, x: Tensor) -> Tensor:
    return expand_dims(maths.cast(x, dtypes.float64), 0)


@expansion("GradientListToTensor")
def _to_tensor(op: Operation, rows: Tensor, sizes: Tensor) -> Tensor:
    return maths.cast(reshape(_fitted(rows, concat([[1], _as_int32(sizes)], 0)), sizes), op.attrs["dtype"])


@expansion("GradientListPut")
def _put(op: Operation, row: Tensor, index: Tensor, length: Tensor) -> Tensor:
    index, length = _as_int32(index), _as_int32(length)
    second = arrays.one_hot(1, arrays.rank(row) + 1, dtype=dtypes.int32)
    return _padded(expand_dims(row, 1), second * index, second * (length - index - 1))


@expansion("GradientListTake")
def _take(op: Operation, rows: Tensor, index: Tensor, length: Tensor) -> Tensor:
    sizes = _sizes(rows, maths.maximum(arrays.rank(rows), 2))
    room = arrays.one_hot(1, size(sizes), dtype=dtypes.int32) * _as_int32(length)
    return arrays.gather(_fitted(rows, maths.maximum(sizes, room)), index, axis=1)


def _piece_positions(lengths: Tensor) -> tuple[Tensor, Tensor]:
    """For each row of some joined pieces, its piece and its place in that; and the shape that holds them all."""
    inside = arrays.sequence_mask(lengths, maths.maximum(maths.reduce_max(lengths), 0))
    return _as_int32(arrays.where(inside)), shape(inside)


@expansion("GradientListSplit")
def _split_list(op: Operation, flat: Tensor, lengths: Tensor) -> Tensor:
    positions, sizes = _piece_positions(lengths)
    return _from_tensor(op, arrays.scatter_nd(positions, flat, concat([sizes, shape(flat)[1:]], 0)))


@expansion("GradientListJoin")
def _join_list(op: Operation, rows: Tensor, lengths: Tensor, flat_sizes: Tensor) -> Tensor:
    positions, sizes = _piece_positions(lengths)
    return arrays.gather_nd(_to_tensor(op, rows, concat([sizes, flat_sizes[1:]], 0)), positions)
