"""`function.Defun`. A call builds the function's ops in place, so they fuse with those around them."""

from __future__ import annotations

import functools
import inspect
import itertools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple
from weakref import WeakSet

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.frontend.graph import custom_gradient  # noqa: F401  (it registers "CustomGradient")
from fuseflow.frontend.graph.building import make_operation
from fuseflow.frontend.graph.scopes import graph_of
from fuseflow.frontend.graph.tensor import Tensor

_HINTS = {"noinline", "compiled", "separate_compiled_gradients", "capture_by_value", "out_names", "shape_func"}


class _Call(NamedTuple):
    """What a `python_grad_func` is given as the op."""

    inputs: list[Tensor]
    outputs: list[Tensor]
    name: str
    type: str


class _Function:
    def __init__(self, body: Callable[..., Any], input_types: Sequence[Any], options: dict[str, Any]) -> None:
        functools.update_wrapper(self, body)
        self._body, self.declared_input_types = body, [tf.as_dtype(x) for x in input_types]
        self.name = options.get("func_name") or getattr(body, "__name__", "function").strip("<>")
        self._grad_func, self.python_grad_func = options.get("grad_func"), options.get("python_grad_func")
        self._called_in: WeakSet[Any] = WeakSet()
        self._scope: Any = None

    def add_to_graph(self, g: Any) -> None:
        """Nothing need be added before a call."""

    def __call__(self, *args: Any, name: str | None = None) -> Any:
        if (types := self.declared_input_types) and len(args) != len(types):
            raise ValueError(f"The function {self.name} takes {len(types)} arguments, but was given {len(args)}")
        graph = graph_of(args)
        with graph.as_default(), tf.name_scope(name, self.name) as scope:
            try:
                given = [tf.convert_to_tensor(x, dtype) for x, dtype in itertools.zip_longest(args, types)]
            except ValueError as error:
                raise TypeError(f"An argument of the function {self.name} has the wrong type: {error}") from None
            version = graph.version
            results = self._results([tf.identity(x, "argument") for x in given], graph)
            made = itertools.islice(reversed(graph._ops.values()), graph.version - version)
            own = [op for op in made if op.name.startswith(scope) and op.block is graph.current_block]
            with graph.control_dependencies([op for op in own if op.definition.stateful]):
                return self._outputs(given, results, scope) if results else tf.no_op(scope)

    def _results(self, arguments: list[Tensor], graph: Any) -> list[Tensor]:
        """TensorFlow runs the Python once, so later calls have the variables that the first has made."""
        is_again = graph in self._called_in
        self._scope = self._scope if is_again else tf.get_variable_scope()
        self._called_in.add(graph)
        with tf.variable_scope(self._scope, reuse=is_again or None, auxiliary_name_scope=False):
            results = self._body(*arguments)
        results = [] if results is None else results if isinstance(results, list | tuple) else [results]
        if any(x is None for x in results):
            raise ValueError(f"The function {self.name} cannot return None among its results")
        return [tf.convert_to_tensor(x) for x in results]

    def _outputs(self, given: list[Tensor], results: list[Tensor], scope: str) -> Any:
        def gradients(*grads: Any) -> Any:
            grads = tuple(None if grad is None else tf.convert_to_tensor(grad) for grad in grads)
            if self._grad_func:
                found = self._grad_func(*given, *(tf.zeros_like(y) if g is None else g for y, g in zip(results, grads)))
            else:
                found = self.python_grad_func(_Call(given, outputs, op.name, self.name), *grads)  # type: ignore[misc]
            if len(found := tf.nest.flatten(found)) != len(given):
                raise ValueError(f"The gradient of {self.name} has {len(found)} results for {len(given)} arguments")
            return found

        if self._grad_func or self.python_grad_func:
            op = make_operation("IdentityN", [*results, *given], scope, _custom=(gradients, len(results), []))
            op.gradient_type = "CustomGradient"
        else:
            op = make_operation("IdentityN", results, scope)
        outputs = op.outputs[: len(results)]
        return outputs[0] if len(outputs) == 1 else tuple(outputs)


@export("python.framework.function.Defun")
def Defun(*input_types: Any, **kwargs: Any) -> Callable[[Callable[..., Any]], _Function]:
    """Decorates a function of tensors, which have `input_types` if any are given. All its stateful ops run.

    `grad_func(*arguments, *grads)` or `python_grad_func(op, *grads)` may give the gradients of its arguments.
    """
    if unknown := kwargs.keys() - _HINTS - {"func_name", "grad_func", "python_grad_func"}:
        raise ValueError(f"fuseflow does not support these arguments of Defun: {', '.join(sorted(unknown))}")

    def decorate(func: Callable[..., Any]) -> _Function:
        if not callable(func):
            raise ValueError(f"Defun needs a function, not {func!r}")
        spec = inspect.getfullargspec(func)
        if spec.varkw or spec.defaults:
            raise ValueError("A function under Defun can have neither defaults nor keyword arguments")
        count = len(spec.args) - inspect.ismethod(func)
        if input_types and not (count == len(input_types) or (spec.varargs and count < len(input_types))):
            raise ValueError(f"The function has {count} parameters, but Defun was given {len(input_types)} types")
        return _Function(func, input_types, kwargs)

    return decorate
