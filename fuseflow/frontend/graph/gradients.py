"""`tf.gradients`: reverse-mode differentiation. It adds ordinary ops to the graph, so it can be applied again."""

from __future__ import annotations

import enum
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import nullcontext
from typing import Any

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.complex_gradients import for_complex
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.default_stack import DefaultStack
from fuseflow.frontend.graph.graph import Block, made_at
from fuseflow.frontend.graph.indexed_slices import IndexedSlices, convert_to_tensor_or_indexed_slices
from fuseflow.frontend.graph.nest import as_list
from fuseflow.frontend.graph.registry import gradient_def
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.walks import reachable
from fuseflow.frontend.ops.basic import constant

Gradient = Tensor | IndexedSlices

# For each `backpropagate` that is running, the tensors whose gradients it wants.
_wanted: DefaultStack[set[Tensor]] = DefaultStack()


@export("AggregationMethod")
class AggregationMethod:
    """Hints on how to add up gradients. The compiler chooses for itself."""

    ADD_N = DEFAULT = 0
    EXPERIMENTAL_TREE = 1
    EXPERIMENTAL_ACCUMULATE_N = 2


@export("UnconnectedGradients")
class UnconnectedGradients(enum.Enum):
    """What `tf.gradients` gives for an x on which no y depends."""

    NONE = "none"
    ZERO = "zero"


@export("gradients")
def gradients(
    ys: Any,
    xs: Any,
    grad_ys: Any = None,
    name: str | None = "gradients",
    colocate_gradients_with_ops: bool = False,
    gate_gradients: bool = False,
    aggregation_method: int | None = None,
    stop_gradients: Any = None,
    unconnected_gradients: Any = UnconnectedGradients.NONE,
) -> list[Any]:
    """For each of `xs`, the derivative of the sum of `ys`, weighted by `grad_ys`.

    `gate_gradients` needs no ops here: an op never sees a write to a variable unless an edge puts it afterwards.
    """
    if aggregation_method not in (None, 0, 1, 2):
        raise ValueError(f"Invalid aggregation_method specified {aggregation_method}.")
    zero_if_unconnected = UnconnectedGradients(unconnected_gradients) is UnconnectedGradients.ZERO
    ys, xs = as_list(ys), as_list(xs)
    grad_ys = [None] * len(ys) if grad_ys is None else as_list(grad_ys)
    if len(grad_ys) != len(ys):
        raise ValueError(f"Passed {len(grad_ys)} grad_ys for {len(ys)} ys")
    stops = [] if stop_gradients is None else as_list(stop_gradients)
    with name_scope(name, "gradients", [ys, xs, grad_ys, stops]):
        ys = [convert_to_tensor(y, name="y") for y in ys]
        targets = [gradient_target(x) for x in xs]
        seeds = [_seed(y, grad, f"grad_ys_{i}") for i, (y, grad) in enumerate(zip(ys, grad_ys))]
        stop = {gradient_target(x) for x in stops}
        grads = backpropagate(ys, targets, seeds, stop=stop, colocate=colocate_gradients_with_ops)
        if zero_if_unconnected:
            return [zero_gradient(x) if grad is None else grad for x, grad in zip(targets, grads)]
        return grads


@export("hessians")
def hessians(
    ys: Any,
    xs: Any,
    name: str | None = "hessians",
    colocate_gradients_with_ops: bool = False,
    gate_gradients: bool = False,
    aggregation_method: int | None = None,
) -> list[Tensor]:
    """For each of `xs`, the second derivatives of the sum of `ys`, in a tensor of shape `x.shape + x.shape`."""
    options = (colocate_gradients_with_ops, gate_gradients, aggregation_method)

    def differentiate(y: Any, x: Any) -> Tensor:
        return convert_to_tensor(gradients(y, [x], None, "gradients", *options, unconnected_gradients="zero")[0])

    results = []
    with name_scope(name, "hessians", [ys, xs]):
        for x in as_list(xs):
            if not x.shape.num_elements():
                raise NotImplementedError(f"tf.hessians needs a fully known, non-empty shape, but got {x!r}")
            slopes = make_op("Reshape", [differentiate(ys, x), [-1]])
            rows = [differentiate(slopes[i], x) for i in range(x.shape.num_elements())]
            results.append(make_op("Reshape", [rows, x.shape + x.shape]))
    return results


def gradient_target(x: Any) -> Tensor:
    """The tensor at which the gradients of a tensor or a variable arrive."""
    return x._gradient_target() if hasattr(x, "_gradient_target") else convert_to_tensor(x, name="x")


def _seed(y: Tensor, grad: Any, name: str) -> Gradient:
    if grad is None:
        if y.dtype.numpy.kind == "O":
            raise TypeError(f"Cannot differentiate {y!r}, which is not numeric")
        if y.dtype.is_complex:
            raise TypeError(f"Gradients of complex tensors need grad_ys, but none was given for {y!r}")
        return _filled_like(y, 1, "OnesLike", name)
    if not isinstance(grad, IndexedSlices):
        grad = convert_to_tensor(grad, name=name, preferred_dtype=y.dtype)
    if grad.dtype.base_dtype is not y.dtype.base_dtype:
        raise TypeError(f"The gradient {grad!r} does not have the dtype of {y!r}")
    return grad


def _filled_like(x: Tensor, value: int, op_type: str, name: str) -> Tensor:
    # With a static shape, a run that wants only gradients need not compute x.
    if x.shape.is_fully_defined() and x.dtype.numpy.kind in "fciu":
        return constant(value, x.dtype, x.shape, name)
    return make_op(op_type, [x], name)


def zero_gradient(x: Tensor) -> Tensor:
    """The gradient of a tensor that nothing depends on."""
    return _filled_like(x, 0, "ZerosLike", "zeros_like")


def is_differentiable(x: Tensor) -> bool:
    """Whether gradients flow through tensors of this dtype. A variant is the flow of a TensorArray."""
    return x.dtype.is_floating or x.dtype.is_complex or x.dtype.base_dtype in (dtypes.variant, dtypes.resource)


def needs_gradient(tensor: Tensor) -> bool:
    """For a gradient function: whether this input of its op leads to an x. If not, it may give None for it."""
    wanted = _wanted.top()
    return is_differentiable(tensor) and (wanted is None or tensor in wanted)


def backpropagate(
    ys: Sequence[Tensor],
    xs: Sequence[Tensor],
    grad_ys: Sequence[Gradient | None],
    *,
    within: Block | None = None,
    stop: Collection[Tensor] = (),
    colocate: bool = False,
) -> list[Any]:
    """The gradient of each of `xs`, or None, given those of `ys`. The new ops go in the current block.

    Gradients go no further back than the tensors in `stop` and, if `within` is given, those from outside that block.
    """
    seeds = [(y, grad) for y, grad in zip(ys, grad_ys, strict=True) if grad is not None]
    ops, wanted = ops_between(xs, [y for y, _ in seeds], within=within, stop=stop)
    terms: defaultdict[Tensor, list[Gradient]] = defaultdict(list)
    for y, seed in seeds:
        terms[y].append(seed)

    def total(tensor: Tensor) -> Gradient | None:
        if len(terms[tensor]) > 1:
            terms[tensor] = [add_gradients(terms[tensor])]
        return terms[tensor][0] if terms[tensor] else None

    with _wanted.using(wanted):
        for op in reversed(ops):
            with op.graph.colocate_with(op) if colocate else nullcontext():
                output_grads = [None if output in stop else total(output) for output in op.outputs]
                if all(grad is None for grad in output_grads):
                    continue
                with name_scope(f"{op.name}_grad", values=[op]):
                    for x, grad in zip(op.inputs, _input_gradients(op, output_grads)):
                        if grad is not None and x in wanted:
                            terms[x].append(_checked(op, x, grad))
    return [total(x) for x in xs]


def ops_between(
    xs: Sequence[Tensor],
    ys: Sequence[Tensor],
    *,
    within: Block | None = None,
    stop: Collection[Tensor] = (),
    through_stops: bool = False,
) -> tuple[list[Operation], set[Tensor]]:
    """The ops on differentiable paths from `xs` to `ys`, oldest first, and their tensors that depend on `xs`.

    With `through_stops`, a path may also have ops that pass no gradient back, such as `stop_gradient`.
    """
    wanted = {x for x in xs if is_differentiable(x)}
    if not wanted:
        return [], wanted
    oldest = min(x.op.index for x in wanted)

    def passes_back(x: Tensor) -> bool:
        op = x.op
        if op.index <= oldest or x in stop or not is_differentiable(x) or not (within is None or op.block is within):
            return False
        definition = gradient_def(op.gradient_type)
        return through_stops or definition is None or definition.function is not None

    ancestors = reachable([y.op for y in ys if passes_back(y)], lambda op: [x.op for x in op.inputs if passes_back(x)])
    ops = []
    for op in sorted(ancestors, key=lambda op: op.index):
        if not wanted.isdisjoint(op.inputs):
            ops.append(op)
            wanted.update(y for y in op.outputs if is_differentiable(y) and y not in stop)
    return ops, wanted


def _input_gradients(op: Operation, output_grads: list[Any]) -> list[Any]:
    definition = gradient_def(op.gradient_type)
    if definition is None or definition.function is None:
        raise LookupError(f"No gradient defined for operation '{op.name}' (op type: {op.gradient_type})\n{made_at(op)}")
    for i, (output, grad) in enumerate(zip(op.outputs, output_grads)):
        if grad is None and not definition.accepts_none and is_differentiable(output):
            output_grads[i] = zero_gradient(output)
        elif isinstance(grad, IndexedSlices) and not definition.accepts_slices:
            output_grads[i] = convert_to_tensor(grad)
    rule = definition.function
    if any(x.dtype.is_complex for x in (*op.inputs, *op.outputs)):
        rule = for_complex(op, rule)
    grads = as_list(rule(op, *output_grads))
    if len(grads) != len(op.inputs):
        raise ValueError(
            f"The gradient of '{op.name}' (op type: {op.gradient_type}) gave {len(grads)} values "
            f"for {len(op.inputs)} inputs\n{made_at(op)}"
        )
    return grads


def _checked(op: Operation, x: Tensor, grad: Any) -> Gradient:
    grad = convert_to_tensor_or_indexed_slices(grad)
    if not (x.dtype.is_floating or x.dtype.is_complex):
        return grad
    is_dense = isinstance(grad, Tensor)
    if grad.dtype.base_dtype is not x.dtype.base_dtype or (is_dense and not x.shape.is_compatible_with(grad.shape)):
        raise ValueError(f"The gradient of '{op.name}' gave {grad!r} for the input {x!r}\n{made_at(op)}")
    if is_dense:
        grad.set_shape(x.shape)
    return grad


def add_gradients(terms: Sequence[Gradient]) -> Gradient:
    """The sum of some gradients of one tensor. It is IndexedSlices if they all are."""
    if len(terms) == 1:
        return terms[0]
    slices = [term for term in terms if isinstance(term, IndexedSlices)]
    if len(slices) < len(terms):
        return make_op("AddN", terms, N=len(terms))
    indices = [convert_to_tensor(term.indices) for term in slices]
    if len({x.dtype.base_dtype for x in indices}) > 1:
        indices = [make_op("Cast", [x], SrcT=x.dtype.base_dtype, DstT=dtypes.int64) for x in indices]
    return IndexedSlices(_concat([term.values for term in slices]), _concat(indices), slices[0].dense_shape)


def _concat(values: list[Tensor]) -> Tensor:
    return make_op("ConcatV2", [*values, 0], "concat", N=len(values))
