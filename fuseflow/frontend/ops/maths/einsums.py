"""`einsum`, and the products that are special cases of it.

The Einsum op takes more than `tf.einsum` does, so that its gradients are Einsum ops too: an ellipsis that the output
lacks is summed, and a label that the output repeats lays the result along a diagonal.
"""

from __future__ import annotations

import functools
import math
import re
import string
from collections.abc import Sequence
from functools import reduce
from itertools import combinations
from typing import Any

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.exports import export
from fuseflow.frontend.graph.building import ANY_NUMBERS, convert_alike, convert_index, make_op
from fuseflow.frontend.graph.conversion import first_tensor
from fuseflow.frontend.graph.gradients import needs_gradient
from fuseflow.frontend.graph.registry import gradient, on_export, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.shape_rules import broadcast_shapes
from fuseflow.frontend.graph.static_values import constant_value
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.basic import constant
from fuseflow.frontend.ops.maths.axes import to_rows
from fuseflow.frontend.ops.maths.complex_numbers import conj
from fuseflow.frontend.ops.maths.contraction import Label, Labelled, arranged, batch_labels, multiplied, summed
from fuseflow.frontend.ops.maths.elementwise import shape_of, sum_to_shape_of
from fuseflow.frontend.ops.maths.products import matmul
from fuseflow.frontend.ops.maths.reductions import reduce_sum
from fuseflow.ir import Value

__all__ = ["einsum", "tensordot", "trace"]

ELLIPSIS = "..."
GUESSED_SIZE = 64  # stands for a symbolic size when the order of products is chosen

_TERM = re.compile(r"[a-zA-Z]*(\.\.\.)?[a-zA-Z]*")


@export("einsum", "linalg.einsum")
def einsum(equation: str, *inputs: Any, name: str | None = None) -> Tensor:
    """A sum of products, as in `einsum("ij,jk->ik", a, b)`. The axes that an ellipsis stands for broadcast."""
    if not isinstance(equation, str):
        raise TypeError(f"The equation of einsum must be a string, not {equation!r}")
    left, arrow, output = equation.replace(" ", "").partition("->")
    terms = left.split(",")
    if not all(_TERM.fullmatch(term) for term in [*terms, output]):
        raise ValueError(f"Indices have incorrect format: {equation}")
    if len(terms) != len(inputs):
        raise ValueError(f'Got {len(inputs)} arguments for equation "{equation}", expecting {len(terms)}')
    if not arrow:
        once = sorted(label for label in left if label.isalpha() and left.count(label) == 1)
        output = ELLIPSIS * (ELLIPSIS in left) + "".join(once)
    for label in _letters(output):
        if label not in left or output.count(label) > 1:
            raise ValueError(f'The output label "{label}" of "{equation}" must appear once, and be in an input')
    with name_scope(name, "einsum", inputs):
        return _einsum(terms, output, convert_alike("Einsum", ANY_NUMBERS, inputs))


def _einsum(terms: Sequence[str], output: str, inputs: Sequence[Tensor], name: str | None = None) -> Tensor:
    return make_op("Einsum", inputs, name, equation=f"{','.join(terms)}->{output}", N=len(inputs))


def _parsed(equation: str) -> tuple[list[str], str]:
    left, output = equation.split("->")
    return left.split(","), output


def _letters(term: str) -> str:
    return term.replace(ELLIPSIS, "")


def _labels(term: str, rank: int) -> list[Label]:
    """A label for each axis of an operand."""
    before, ellipsis, after = term.partition(ELLIPSIS)
    spare = rank - len(before + after)
    if spare < 0 or (spare and not ellipsis):
        raise ValueError(f'The labels "{term}" do not fit an operand of rank {rank}')
    return [*before, *batch_labels(spare), *after]


def _einsum_shape(op: Operation) -> TensorShape:
    terms, output = _parsed(op.attrs["equation"])
    sizes: dict[Label, int] = {}
    batches = [TensorShape([])]
    for term, x in zip(terms, op.inputs):
        if x.shape.sizes is None:
            batches.append(TensorShape(None if ELLIPSIS in term else []))
            continue
        axes = list(zip(_labels(term, len(x.shape)), x.shape.sizes))
        batches.append(TensorShape([size for label, size in axes if isinstance(label, int)]))
        for label, size in axes:
            if isinstance(label, str) and size is not None and sizes.setdefault(label, size) != size:
                raise ValueError(f'Dimensions must be equal, but are {sizes[label]} and {size} for the label "{label}"')
    batch = reduce(broadcast_shapes, batches)
    before, ellipsis, after = output.partition(ELLIPSIS)
    shape = TensorShape([sizes.get(label) for label in before]).concatenate(batch if ellipsis else [])
    return shape.concatenate([sizes.get(label) for label in after])


def _diagonals(b: Lowering, x: Value, labels: list[Label]) -> Labelled:
    """`x` where the axes with one label have one index."""
    for label in dict.fromkeys(labels):
        axes = [axis for axis, other in enumerate(labels) if other == label]
        if len(axes) > 1:
            rest = [axis for axis in range(x.rank) if axis not in axes]
            x = b.gather(b.transpose(x, axes + rest), *[b.iota([x.shape[axes[0]]])] * len(axes))
            labels = [label, *(labels[axis] for axis in rest)]
    return Labelled(x, labels)


def _along_diagonals(b: Lowering, x: Labelled, labels: list[Label]) -> Value:
    """`x` with these labels, and zero wherever two axes with one label have different indices."""
    firsts = [labels.index(label) for label in labels]
    shape = [x.sizes[label] for label in labels]
    result = arranged(b, x, list(dict.fromkeys(labels)))
    result = b.reshape(result, [size if firsts[axis] == axis else 1 for axis, size in enumerate(shape)])
    for axis, first in enumerate(firsts):
        if first != axis:
            result = b.select(b.equal(b.iota(shape, axis), b.iota(shape, first)), result, 0)
    return result


def _multiply_one_pair(b: Lowering, operands: list[Labelled], output: list[Label]) -> list[Labelled]:
    """Replace the two operands that have the smallest product by that product."""
    sizes = {
        label: size if isinstance(size, int) else GUESSED_SIZE for x in operands for label, size in x.sizes.items()
    }

    def others(pair: tuple[int, int]) -> list[Labelled]:
        return [x for i, x in enumerate(operands) if i not in pair]

    def kept(pair: tuple[int, int]) -> list[Label]:
        needed = dict.fromkeys([*output, *(label for x in others(pair) for label in x.labels)])
        return [label for label in needed if any(label in operands[i].labels for i in pair)]

    best = min(combinations(range(len(operands)), 2), key=lambda pair: math.prod(sizes[label] for label in kept(pair)))
    return [multiplied(b, operands[best[0]], operands[best[1]], kept(best)), *others(best)]


@op("Einsum", signature="N*T -> T; equation:str", shape=_einsum_shape)
def lower_einsum(b: Lowering, *xs: Value, equation: str) -> Value:
    terms, output_term = _parsed(equation)
    try:
        labels = [_labels(term, x.rank) for term, x in zip(terms, xs)]
    except ValueError as error:
        raise b.error(errors.InvalidArgumentError, str(error)) from None
    first_sizes: dict[Label, Any] = {}
    for own, x in zip(labels, xs):
        for label, size in zip(own, x.shape):
            if isinstance(label, str):
                first = first_sizes.setdefault(label, size)
                b.require_same(first, size, f'the label "{label}" has both the sizes {{}} and {{}}', first, size)
    spare = max(x.rank - len(_letters(term)) for term, x in zip(terms, xs)) if ELLIPSIS in output_term else 0
    output = _labels(output_term, len(_letters(output_term)) + spare)
    operands = [_diagonals(b, x, own) for x, own in zip(xs, labels)]
    while len(operands) > 1:
        operands = _multiply_one_pair(b, operands, output)
    return _along_diagonals(b, summed(b, operands[0], output), output)


@gradient("Einsum")
def einsum_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    terms, output = _parsed(op.attrs["equation"])

    def of(i: int) -> Tensor:
        x, term = op.inputs[i], terms[i]
        other_terms, others = [output, *terms[:i], *terms[i + 1 :]], [grad, *op.inputs[:i], *op.inputs[i + 1 :]]
        if not set(term) <= set("".join(other_terms)) or (ELLIPSIS in term and ELLIPSIS not in output):
            # Only x knows the sizes of the axes that were summed within it.
            other_terms, others = [*other_terms, term], [*others, make_op("OnesLike", [x])]
        if ELLIPSIS not in term or sum(ELLIPSIS in other for other in terms) == 1:
            return _einsum(other_terms, term, others)
        if term.startswith(ELLIPSIS):
            return sum_to_shape_of(_einsum(other_terms, term, others), x)
        leading = ELLIPSIS + _letters(term)
        total = sum_to_shape_of(_einsum(other_terms, leading, others), _einsum([term], leading, [x]))
        return _einsum([leading], term, [total])

    return [of(i) if needs_gradient(x) else None for i, x in enumerate(op.inputs)]


@export("linalg.matvec")
def matvec(
    a: Any,
    b: Any,
    transpose_a: bool = False,
    adjoint_a: bool = False,
    a_is_sparse: bool = False,
    b_is_sparse: bool = False,
    name: str | None = None,
) -> Tensor:
    """The product of a matrix and a vector, or of stacks of them. Sparsity is only a hint."""
    if transpose_a and adjoint_a:
        raise ValueError("Only one of transpose_a and adjoint_a can be True.")
    with name_scope(name, "MatVec", [a, b]):
        a, b = convert_alike("MatVec", ANY_NUMBERS, {"a": a, "b": b})
        inputs = [conj(a) if adjoint_a else a, b]
        return _einsum(["...km" if transpose_a or adjoint_a else "...mk", "...k"], "...m", inputs)


@export("trace", "linalg.trace")
def trace(x: Any, name: str | None = None) -> Tensor:
    """The sum of the main diagonal of each matrix in the last two axes."""
    with name_scope(name, "Trace", [x]) as scope:
        return reduce_sum(arrays.matrix_diag_part(x), -1, name=scope)


@export("tensordot", "linalg.tensordot")
def tensordot(a: Any, b: Any, axes: Any, name: str | None = None) -> Tensor:
    """The sum of products over pairs of axes: `axes[0]` of a and `axes[1]` of b, or a's last `axes` and b's first."""
    with name_scope(name, "Tensordot", [a, b, axes]) as scope:
        a, b = convert_alike("Tensordot", ANY_NUMBERS, {"a": a, "b": b})
        if first_tensor(axes) is not None:
            axes = convert_index("Tensordot", "axes", axes)
            if constant_value(axes) is None:
                if axes.shape.rank == 0:
                    return _tensordot_at_any_rank(a, b, arrays.range(-axes, 0), arrays.range(axes), scope)
                axes = arrays.ensure_shape(axes, [2, None])
                return _tensordot_at_any_rank(a, b, axes[0], axes[1], scope)
            axes = constant_value(axes)
        a_axes, b_axes = _paired_axes(axes)
        if a.shape.rank is None or b.shape.rank is None:
            return _tensordot_at_any_rank(a, b, a_axes, b_axes, scope)
        left, right = list(string.ascii_lowercase[: a.shape.rank]), list(string.ascii_uppercase[: b.shape.rank])
        for own, labels in ((a_axes, left), (b_axes, right)):
            message = f"The axes {own} of tensordot are not distinct axes of a tensor of rank {len(labels)}"
            if not all(-len(labels) <= axis < len(labels) for axis in own):
                raise (ValueError if _is_count(axes) else IndexError)(message)
            if len({labels[i] for i in own}) < len(own):
                raise ValueError(message)
        for a_axis, b_axis in zip(a_axes, b_axes):
            right[b_axis] = left[a_axis]
        free = [label for label in left + right if (label in left) != (label in right)]
        return _einsum(["".join(left), "".join(right)], "".join(free), [a, b], scope)


def _is_count(axes: Any) -> bool:
    return not isinstance(axes, list | tuple) and np.ndim(axes) == 0


def _paired_axes(axes: Any) -> tuple[list[int], list[int]]:
    if _is_count(axes):
        if axes < 0:
            raise ValueError("'axes' must be at least 0.")
        return list(range(-axes, 0)), list(range(axes))
    if len(axes) != 2:
        raise ValueError("'axes' must be an integer or have length 2.")
    if any(np.ndim(own) > 1 for own in axes):
        raise ValueError(f"Each of the two items of 'axes' must be an integer or a list of them, but they are {axes}.")
    a_axes, b_axes = (np.ravel(own).tolist() for own in axes)
    if len(a_axes) != len(b_axes):
        raise ValueError(f"Different number of contraction axes 'a' and 'b', {len(a_axes)} != {len(b_axes)}.")
    return a_axes, b_axes


def _tensordot_at_any_rank(a: Tensor, b: Tensor, a_axes: Any, b_axes: Any, name: str) -> Tensor:
    a_axes, b_axes = convert_index("Tensordot", "axes", a_axes), convert_index("Tensordot", "axes", b_axes)
    # Only the shapes of these sums are used, so they are never computed.
    shape = arrays.concat([shape_of(reduce_sum(a, a_axes)), shape_of(reduce_sum(b, b_axes))], 0)
    left, right = to_rows(a, a_axes, distinct=True), to_rows(b, b_axes, distinct=True)
    return arrays.reshape(matmul(left, right, transpose_b=True), shape, name)


# Export


@on_export("Einsum")
def export_einsum(op: Operation, *inputs: Tensor) -> Tensor:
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
            aligned = arrays.reshape(
                x, arrays.concat([before, arrays.fill([arrays.size(batch) - arrays.size(own)], 1), own, after], 0)
            )
            x = arrays.reshape(
                arrays.broadcast_to(aligned, arrays.concat([before, batch, after], 0)),
                arrays.concat([before, [sizes["."]], after], 0),
            )
        sizes |= {label: arrays.shape(x)[axis] for axis, label in enumerate(term)}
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
    result = _as_matrix_products(
        operands + ties, labels if any("." in term for term in terms) else labels.replace(".", ""), sizes
    )
    return (
        arrays.reshape(result, arrays.concat([batch if c == "." else [sizes[c]] for c in labels], 0))
        if labels
        else result
    )


def _around_ellipsis(x: Tensor, term: str) -> tuple[Tensor, Tensor, Tensor]:
    """The sizes of `x` before, within and after the ellipsis of its term."""
    before, _, after = term.partition(".")
    sizes, end = arrays.shape(x), arrays.rank(x) - len(after)
    return sizes[: len(before)], sizes[len(before) : end], sizes[end:]


def _as_matrix_products(operands: Sequence[tuple[Tensor, str]], output: str, sizes: dict[str, Tensor]) -> Tensor:
    def arranged(x: Tensor, term: str, *groups: Sequence[str]) -> Tensor:
        """`x` summed over the labels in no group, with one axis for each group."""
        order = [term.index(label) for group in groups for label in group]
        rest = [axis for axis in range(len(term)) if axis not in order]
        x = arrays.transpose(x, np.array(order + rest, np.int32))
        x = maths.reduce_sum(x, list(range(len(order), len(term)))) if rest else x
        return arrays.reshape(
            x, [functools.reduce(maths.multiply, map(sizes.get, group), constant(1)) for group in groups]
        )

    x, term = operands[0]
    for i, (y, other) in enumerate(operands[1:], 2):
        later = output + "".join(labels for _, labels in operands[i:])
        batch, summed = ([c for c in term if c in other and (c in later) is stays] for stays in (True, False))
        rows, columns = ([c for c in a if c not in b and c in later] for a, b in ((term, other), (other, term)))
        product = maths.matmul(arranged(x, term, batch, rows, summed), arranged(y, other, batch, summed, columns))
        term = "".join(batch + rows + columns)
        x = arrays.reshape(product, [sizes[label] for label in term])
    return arranged(x, term, *output)
