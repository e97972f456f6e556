"""`tf.py_function`: a Python function whose arguments are tensors with values.

Each call has a graph of its own. A value is computed when the function asks for it, so one that only calls `numpy()`
on its arguments compiles nothing.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

import fuseflow as tf
from fuseflow.dtypes import DType
from fuseflow.exports import export
from fuseflow.frontend.graph.graph import Graph
from fuseflow.frontend.graph.static_values import constant_value
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.ops.host import as_list

MAX_KEPT_CALLS = 256  # that wait for their gradients. A run that takes none leaves its calls until they are pushed out


class _Valued(Tensor):
    def numpy(self) -> Any:
        graph: Any = self.graph
        return graph.value_of(self)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.numpy(), object if isinstance(self.numpy(), bytes) and dtype is None else dtype)

    def __bool__(self) -> bool:
        return bool(self.numpy())

    def __int__(self) -> int:
        return int(self.numpy())

    def __float__(self) -> float:
        return float(self.numpy())

    def __len__(self) -> int:
        return len(np.asarray(self))

    def __iter__(self) -> Iterator[Any]:
        return (self[i] for i in range(len(self)))

    def __repr__(self) -> str:
        return f"tf.Tensor({self.numpy()}, shape={np.shape(self)}, dtype={self.dtype.name})"

    __str__ = __repr__


class _Call(Graph):
    """The graph of one call, with the values that its tensors have been found to have."""

    arguments: list[Tensor]
    results: list[Tensor]

    def __init__(self) -> None:
        super().__init__()
        self._values: dict[Tensor, Any] = {}
        self._pending: list[Operation] = []

    def create_op(self, *args: Any, **kwargs: Any) -> Operation:
        op = super().create_op(*args, **kwargs)
        if op.block is None:
            self._pending.append(op)
            for output in op.outputs:
                output.__class__ = _Valued
        return op

    def is_feedable(self, tensor: Tensor) -> bool:
        return True  # it is fed only the value that it has had

    def value_of(self, tensor: Tensor) -> Any:
        if tensor not in self._values:
            if (value := constant_value(tensor, any_size=True)) is not None:
                return np.array(value)[()]
            self.catch_up(tensor)
        return self._values[tensor]

    def catch_up(self, *wanted: Tensor) -> None:
        """Computes these, and runs each op with state that has not run, so that a random op has one value."""
        effects = [op for op in self._pending if op.definition.stateful or "regions" in op.attrs]
        self._pending = []
        if effects or wanted:
            tensors = [*wanted, *(x for op in effects for x in op.outputs if x.dtype.is_numpy_compatible)]
            with tf.Session(graph=self) as session:
                self._values.update(zip(tensors, session.run([tensors, effects], dict(self._values))[0]))

    def arrays(self, tensors: Sequence[Tensor]) -> list[np.ndarray]:
        self.catch_up(*(x for x in tensors if x not in self._values and constant_value(x, any_size=True) is None))
        return [np.asarray(self.value_of(x), x.dtype.as_numpy_dtype) for x in tensors]


class _Function:
    def __init__(self, func: Callable[..., Any], input_types: list[DType], types: list[DType]) -> None:
        self.func, self.input_types, self.types = func, input_types, types
        self.kept: dict[int, _Call] | None = None  # by number, once there is a gradient
        self.numbers = itertools.count()

    def forward(self, *arrays: Any) -> list[Any]:
        """The results, and then the number of the call."""
        with (call := _Call()).as_default():
            call.arguments = [tf.constant(x, dtype) for x, dtype in zip(arrays, self.input_types)]
            returned = self.func(*call.arguments)
            values = [] if not self.types else returned if isinstance(returned, list | tuple) else [returned]
            if len(self.types) == 1 and len(values) != 1:
                values = [returned]
            if len(values) != len(self.types):
                raise ValueError(f"the function returned {len(values)} values, not {len(self.types)}")
            call.results = [tf.convert_to_tensor(x, dtype) for x, dtype in zip(values, self.types)]
        number = next(self.numbers)
        if self.kept is not None:
            self.kept[number] = call
            self.kept.pop(number - MAX_KEPT_CALLS, None)
        return [*call.arrays(call.results), np.int64(number)]

    def backward(self, number: int, *grads: np.ndarray) -> list[np.ndarray]:
        if (call := (self.kept or {}).get(number)) is None:
            raise NotImplementedError(f"the gradient of py_function reaches back only {MAX_KEPT_CALLS} calls")
        with call.as_default():
            xs = _floats(call.arguments)
            found = tf.gradients(_floats(call.results), xs, list(map(tf.constant, grads)), unconnected_gradients="zero")
            return call.arrays([tf.convert_to_tensor(grad) for grad in found])


def _floats(tensors: Sequence[Tensor]) -> list[Tensor]:
    return [x for x in tensors if x.dtype.is_floating]


@export("py_function")
def py_function(func: Callable[..., Any], inp: Any, Tout: Any, name: str | None = None) -> Any:
    """Calls `func` in each run, on tensors that have `numpy()`. Gradients pass through the ops that it makes.

    The function cannot use variables, or tensors of the graph other than its arguments.
    """
    if not callable(func):
        raise ValueError(f"Expected func to be callable, got func of type {type(func)}")
    is_list = isinstance(Tout, list | tuple)
    types = [tf.as_dtype(dtype).base_dtype for dtype in (Tout if is_list else [Tout])]
    with tf.name_scope(name, "EagerPyFunc", as_list("EagerPyFunc", "input", inp)):
        inputs = [tf.convert_to_tensor(x) for x in inp]
        function = _Function(func, [x.dtype.base_dtype for x in inputs], types)
        *outputs, number = tf.py_func(function.forward, inputs, [*types, tf.int64])

        def gradients(*grads: Any) -> list[Tensor | None]:
            function.kept = function.kept or {}
            given = [tf.convert_to_tensor(grad) for y, grad in zip(outputs, grads) if y.dtype.is_floating]
            found = tf.py_func(function.backward, [number, *given], [x.dtype.base_dtype for x in _floats(inputs)])
            found = iter(found)
            return [tf.reshape(next(found), tf.shape(x)) if x.dtype.is_floating else None for x in inputs]

        results = outputs
        if _floats(inputs) and _floats(outputs):
            results = tf.custom_gradient(lambda *xs: (outputs, gradients))(*inputs)
    return results[0] if not is_list else results or number.op
