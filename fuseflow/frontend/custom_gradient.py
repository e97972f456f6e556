"""`tf.custom_gradient`: a function that brings its own derivative."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any

from fuseflow.frontend import nest
from fuseflow.frontend.building import make_operation
from fuseflow.frontend.conversion import convert_to_tensor
from fuseflow.frontend.gradients import gradient_target, is_differentiable, zero_gradient
from fuseflow.frontend.graph_keys import GraphKeys
from fuseflow.frontend.registry import gradient
from fuseflow.frontend.scopes import graph_of
from fuseflow.frontend.tensor import Operation, Tensor

__all__ = ["custom_gradient"]


def custom_gradient(f: Callable[..., Any]) -> Callable[..., Any]:
    """Decorates `f(*xs)`, which returns its result and a function from the result's gradients to those of `xs`.

    If `f` uses trainable variables, that function also takes `variables=`, and returns their gradients second.
    """

    @functools.wraps(f)
    def decorated(*args: Any, **kwargs: Any) -> Any:
        if kwargs:
            raise ValueError("A function under tf.custom_gradient takes no keyword arguments")
        xs = [convert_to_tensor(x) for x in args]
        result, grad_fn = f(*xs)
        ys = [convert_to_tensor(y) for y in nest.flatten(result)]
        variables = _variables_between(xs, ys)
        signature = inspect.getfullargspec(grad_fn)
        if variables and "variables" not in signature.args + signature.kwonlyargs and not signature.varkw:
            raise TypeError("A function under tf.custom_gradient that uses variables needs a grad_fn with `variables=`")
        # The xs and the variables pass through too, which gives the gradient a direct edge to each of them.
        op = make_operation("IdentityN", [*ys, *xs, *variables], _custom=(grad_fn, len(ys), variables))
        op.gradient_type = "CustomGradient"
        return nest.pack_sequence_as(result, op.outputs[: len(ys)])

    return decorated


def _variables_between(xs: list[Tensor], ys: list[Tensor]) -> list[Any]:
    """The trainable variables on which `ys` depend other than through `xs`."""
    reached: set[Tensor] = set()
    arguments, pending = set(xs), list(ys)
    while pending:
        tensor = pending.pop()
        if tensor not in reached and tensor not in arguments:
            reached.add(tensor)
            pending.extend(tensor.op.inputs)
    return [v for v in graph_of(ys).get_collection(GraphKeys.TRAINABLE_VARIABLES) if gradient_target(v) in reached]


@gradient("CustomGradient", accepts_none=True, accepts_slices=True)
def call_custom_gradient(op: Operation, *grads: Any) -> list[Any]:
    grad_fn, count, variables = op.attrs["_custom"]
    grad_ys = [zero_gradient(y) if g is None and is_differentiable(y) else g for y, g in zip(op.outputs, grads[:count])]
    grad_xs, grad_variables = grad_fn(*grad_ys, variables=variables) if variables else (grad_fn(*grad_ys), [])
    if len(grad_variables) != len(variables):
        raise ValueError("A custom gradient must return a gradient for each of its `variables`")
    return [None] * count + nest.flatten(grad_xs) + list(grad_variables)
