"""`tf.custom_gradient`: a function that brings its own derivative."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any

from fuseflow.exports import export
from fuseflow.frontend.control.cond_lowering import Conditional
from fuseflow.frontend.control.loop_lowering import Loop
from fuseflow.frontend.graph import nest
from fuseflow.frontend.graph.building import make_operation
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.gradients import gradient_target, gradients, is_differentiable, zero_gradient
from fuseflow.frontend.graph.graph_keys import GraphKeys
from fuseflow.frontend.graph.registry import gradient, gradient_def
from fuseflow.frontend.graph.scopes import control_dependencies, graph_of
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.walks import reachable
from fuseflow.frontend.ops.basic import identity

# They pass no gradient back, but TensorFlow finds the variables behind them, as a straight-through estimator needs.
_SEARCHED = {"ArgMax", "ArgMin", "Ceil", "Floor", "FloorDiv", "PreventGradient", "Rint", "Round", "TruncateDiv"}


@export("custom_gradient")
def custom_gradient(f: Callable[..., Any]) -> Callable[..., Any]:
    """Decorates `f(*xs)`, which returns its result and a function from the result's gradients to those of `xs`.

    If `f` uses trainable variables, that function also takes `variables=`, and returns their gradients second.
    """

    @functools.wraps(f)
    def decorated(*args: Any, **kwargs: Any) -> Any:
        if kwargs:
            raise ValueError("A function under tf.custom_gradient takes no keyword arguments")
        xs = [convert_to_tensor(x) for x in args]
        version = graph_of(xs).version
        result, grad_fn = f(*xs)
        ys = [convert_to_tensor(y) for y in nest.flatten(result)]
        variables = _used_variables(xs, ys, version)
        signature = inspect.getfullargspec(grad_fn)
        if variables and "variables" not in signature.args + signature.kwonlyargs and not signature.varkw:
            raise TypeError("A function under tf.custom_gradient that uses variables needs a grad_fn with `variables=`")
        # The xs and the variables pass through too, which gives the gradient a direct edge to each of them.
        op = make_operation("IdentityN", [*ys, *xs, *variables], _custom=(grad_fn, len(ys), variables))
        op.gradient_type = "CustomGradient"
        return nest.pack_sequence_as(result, op.outputs[: len(ys)])

    return decorated


@export("grad_pass_through")
def grad_pass_through(f: Callable[..., Any]) -> Callable[..., Any]:
    """`f`, with the gradient of the identity. The variables that it uses get none."""

    def passing(*args: Any) -> Any:
        def backward(*grads: Any, variables: Any = None) -> Any:
            return grads if variables is None else (grads, [None] * len(variables))

        return f(*args), backward

    return functools.wraps(f)(custom_gradient(passing))


@export("recompute_grad")
def recompute_grad(f: Callable[..., Any]) -> Callable[..., Any]:
    """`f`, with a gradient that calls it again. The compiler may still share the work of the two calls."""

    def recomputing(*args: Any) -> Any:
        def backward(*grads: Any, variables: Any = None) -> Any:
            with control_dependencies([grad for grad in grads if isinstance(grad, Tensor)]):
                xs = [identity(x) for x in args]
                ys = nest.flatten(f(*xs))
            pairs = [(y, grad) for y, grad in zip(ys, grads) if grad is not None]
            found = gradients(
                [y for y, _ in pairs], [*xs, *(variables or ())], [g for _, g in pairs], stop_gradients=xs
            )
            return found if variables is None else (found[: len(xs)], found[len(xs) :])

        return f(*args), backward

    return functools.wraps(f)(custom_gradient(recomputing))


def _used_variables(xs: list[Tensor], ys: list[Tensor], version: int) -> list[Any]:
    """The trainable variables whose gradients the function must give, as TensorFlow finds them.

    They are those from which a gradient could flow to `ys` other than through `xs`, and the resource variables that
    any op has read since the graph had that version.
    """
    arguments, variables = set(xs), []
    reached = reachable(ys, lambda x: () if x in arguments else _differentiable_sources(x)) - arguments
    for variable in graph_of(ys).get_collection(GraphKeys.TRAINABLE_VARIABLES):
        target = gradient_target(variable)
        is_resource = getattr(variable, "_use_resource", False)
        if target in reached or (is_resource and any(op.index > version for op in target.consumers())):
            variables.append(variable)
    return variables


def _differentiable_sources(tensor: Tensor) -> list[Tensor]:
    """The tensors to which the gradient of this one would go next, into and out of conds and loops too."""
    op, i = tensor.op, tensor.value_index
    holder = op.attrs.get("regions")
    if isinstance(holder, Conditional):
        return [branch.results[i] for branch in holder.branches if i < len(branch.results)]
    if isinstance(holder, Loop):
        return holder.variables[i : i + 1]
    if op.type == "LoopVariable" and isinstance(loop := getattr(op.block, "owner", None), Loop):
        return [x for own, *ends in zip(loop.variables, loop.initial, loop.results) if own is tensor for x in ends]
    if op.type == "Recall":
        return [op.attrs["source"]]
    definition = gradient_def(op.gradient_type)
    passes = definition is not None and definition.function is not None
    return op.inputs if passes or op.gradient_type in _SEARCHED else []


@gradient("CustomGradient", accepts_none=True, accepts_slices=True)
def call_custom_gradient(op: Operation, *grads: Any) -> list[Any]:
    grad_fn, count, variables = op.attrs["_custom"]
    grad_ys = [zero_gradient(y) if g is None and is_differentiable(y) else g for y, g in zip(op.outputs, grads[:count])]
    grad_xs, grad_variables = grad_fn(*grad_ys, variables=variables) if variables else (grad_fn(*grad_ys), [])
    if len(grad_variables) != len(variables):
        raise ValueError("A custom gradient must return a gradient for each of its `variables`")
    return [None] * count + nest.flatten(grad_xs) + list(grad_variables)
