"""Ops that users define with a Numba kernel. Each lowers to a host call, so every back end runs it."""

from __future__ import annotations

import functools
import inspect
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.dtypes import DType, as_dtype
from fuseflow.exports import export
from fuseflow.frontend.graph import registry
from fuseflow.frontend.graph.building import BOOLS, NUMBERS, check_dtype, make_operation
from fuseflow.frontend.graph.tensor import Operation
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops.host import as_op_error
from fuseflow.ir import Value

KERNEL_DTYPES = (NUMBERS | BOOLS) - {dtypes.float16}  # those that Numba has arrays of
MAX_REMEMBERED_SHAPES = 256  # answers of a shape rule, for each op of a step

_OP_TYPE = re.compile(r"[A-Z][A-Za-z0-9_]*")


@export("extend.register_op")
def register_op(
    op_type: str, *, shape: Callable[..., Any], dtype: Any = None, gradient: Callable[..., Any] | None = None
) -> Callable[[Callable[..., None]], Callable[..., Any]]:
    """Decorates `kernel(*inputs, *outputs, **attrs)`, and gives `function(*inputs, **attrs, name=None)` in its place.

    Numba compiles the kernel, which fills in the outputs. Its keyword-only parameters are the op's attrs.
    `shape(*input_shapes, **attrs)` gives the output's shape, and raises ValueError for inputs that do not fit.
    `dtype` is the output's, or a function of the inputs' dtypes that gives it; by default it is the first input's.
    For several outputs, both give lists. `gradient(op, *output_gradients)` is as for `tf.RegisterGradient`.
    """
    if not isinstance(op_type, str) or not _OP_TYPE.fullmatch(op_type):
        raise ValueError(f"An op type is a name that begins with a capital, such as 'MyOp', not {op_type!r}")
    if not callable(shape) or not (gradient is None or callable(gradient)):
        raise TypeError(f"The shape rule and the gradient of '{op_type}' must be functions")

    def register(kernel: Callable[..., None]) -> Callable[..., Any]:
        if registry.is_defined(op_type) or registry.gradient_def(op_type) or registry.signature_of(op_type):
            raise ValueError(f"The op type '{op_type}' is already defined")
        user_op = _UserOp(op_type, kernel, shape, dtype)
        registry.define(
            registry.OpDef(
                op_type, user_op.lower, user_op.shapes_of, user_op.dtypes_of, False, (), None, (), is_users=True
            )
        )
        if gradient is not None:
            registry.gradient(op_type)(gradient)

        def make(*inputs: Any, name: str | None = None, **attrs: Any) -> Any:
            op = make_operation(op_type, inputs, name, **user_op.completed(attrs))
            return list(op.outputs) if isinstance(user_op.declared_dtypes(op), list | tuple) else op.outputs[0]

        return functools.update_wrapper(make, kernel, updated=())

    return register


class _UserOp:
    def __init__(self, op_type: str, kernel: Any, shape: Callable[..., Any], dtype: Any) -> None:
        self.type, self.shape_rule, self.dtype_rule = op_type, shape, dtype
        self.kernel, self.options = getattr(kernel, "py_func", kernel), getattr(kernel, "targetoptions", {})
        if not inspect.isfunction(self.kernel):
            raise TypeError(
                f"The kernel of '{op_type}' must be a Python function or a `numba.njit` one, not {kernel!r}"
            )
        parameters = inspect.signature(self.kernel).parameters.values()
        self.attrs = {p.name: p.default for p in parameters if p.kind is p.KEYWORD_ONLY}
        self.array_count = len(parameters) - len(self.attrs)
        if any(p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD) for p in parameters):
            raise TypeError(f"The kernel of '{op_type}' must name each of its parameters")
        if taken := self.attrs.keys() & {"name", "default_name", "regions"}:
            raise TypeError(f"'{op_type}' cannot have an attr called '{taken.pop()}'")

    def completed(self, given: dict[str, Any]) -> dict[str, Any]:
        """All of an op's attrs, in the kernel's order."""
        attrs = {name: x.item() if isinstance(x, np.generic) else x for name, x in (self.attrs | given).items()}
        for name, value in attrs.items():
            if name not in self.attrs:
                raise TypeError(f"'{self.type}' has no attr '{name}'. Its attrs are {list(self.attrs)}")
            if value is inspect.Parameter.empty:
                raise TypeError(f"'{self.type}' needs the attr '{name}'")
            if not isinstance(value, bool | int | float):
                raise TypeError(f"The attr '{name}' of '{self.type}' must be a bool, an int or a float, not {value!r}")
        return attrs

    def attrs_of(self, op: Operation) -> dict[str, Any]:
        return self.completed({name: op.attrs[name] for name in self.attrs if name in op.attrs})

    # Types and shapes

    def declared_dtypes(self, op: Operation) -> Any:
        rule, given = self.dtype_rule, [x.dtype.base_dtype for x in op.inputs]
        if rule is None and not given:
            raise TypeError(f"'{self.type}' was given no input to take its dtype from")
        return given[0] if rule is None else rule(*given) if callable(rule) and not isinstance(rule, type) else rule

    def dtypes_of(self, op: Operation) -> list[DType]:
        for i, x in enumerate(op.inputs):
            check_dtype(self.type, f"input_{i}", x, KERNEL_DTYPES)
        declared = self.declared_dtypes(op)
        types = [as_dtype(x).base_dtype for x in (declared if isinstance(declared, list | tuple) else [declared])]
        if not types or not KERNEL_DTYPES.issuperset(types):
            raise TypeError(
                f"A kernel cannot give outputs of the types {[x.name for x in types]}, as '{self.type}' asks"
            )
        if len(op.inputs) + len(types) != self.array_count:
            raise TypeError(
                f"The kernel of '{self.type}' takes {self.array_count} arrays, "
                f"but the op has {len(op.inputs)} inputs and {len(types)} outputs"
            )
        return types

    def _shapes(self, op: Operation, inputs: Sequence[TensorShape]) -> list[TensorShape]:
        """What the rule says. Where it returns one of `inputs`, that same object is in the list."""
        found = self.shape_rule(*inputs, **self.attrs_of(op))
        if not isinstance(self.declared_dtypes(op), list | tuple):
            found = [found]
        elif not isinstance(found, list | tuple) or len(found) != len(op.outputs):
            raise ValueError(f"The shape rule must give a list of {len(op.outputs)} shapes, not {found!r}")
        return [shape if isinstance(shape, TensorShape) else TensorShape(shape) for shape in found]

    def shapes_of(self, op: Operation) -> list[TensorShape]:
        return self._shapes(op, [x.shape for x in op.inputs])

    # Running

    def lower(self, b: Lowering, *inputs: Value) -> tuple[Value, ...]:
        op = b.op
        given = [TensorShape([size if isinstance(size, int) else None for size in x.shape]) for x in inputs]
        try:
            shapes = self._shapes(op, given)
        except ValueError as error:
            raise b.error(errors.InvalidArgumentError, _misfit(error, given)) from None
        if any(shape.rank is None for shape in shapes):
            raise b.error(errors.InvalidArgumentError, _misfit("The shape rule gave no rank", given))
        # An output that has the very shape of an input shares its symbols. Other unknown sizes are up to the call.
        symbolic = {id(shape): x.shape for shape, x in zip(given, inputs)}
        types = [(y.dtype.numpy, symbolic.get(id(shape), shape.sizes)) for y, shape in zip(op.outputs, shapes)]
        return b.host(self._caller(op), inputs, types)

    @functools.cached_property
    def compiled(self) -> Callable[..., None]:
        import numba

        chosen = {name: value for name, value in self.options.items() if value is not None}
        defaults: dict[str, Any] = {"boundscheck": True, "error_model": "numpy"}
        return numba.jit(**defaults | chosen | {"nopython": True, "nogil": True})(self.kernel)

    def _caller(self, op: Operation) -> Callable[..., list[np.ndarray]]:
        from numba.core.errors import NumbaError

        kernel, attrs, types = self.compiled, self.attrs_of(op), [y.dtype.numpy for y in op.outputs]

        @functools.lru_cache(MAX_REMEMBERED_SHAPES)
        def output_sizes(*sizes: tuple[int, ...]) -> list[list[int]]:
            given = [*map(TensorShape, sizes)]
            try:
                shapes = self._shapes(op, given)
                for shape in shapes:
                    shape.assert_is_fully_defined()
            except ValueError as error:
                raise ValueError(_misfit(error, given)) from None
            return [shape.as_list() for shape in shapes]

        def call(*arrays: np.ndarray) -> list[np.ndarray]:
            try:
                outputs = [*map(np.zeros, output_sizes(*(x.shape for x in arrays)), types)]
                returned = kernel(*(x if x.ndim else x[()] for x in arrays), *outputs, **attrs)
            except NumbaError as error:
                raise errors.InvalidArgumentError(None, None, f"Numba cannot compile its kernel: {error}") from None
            except IndexError as error:
                raise errors.InvalidArgumentError(None, None, f"in its kernel, {error}") from None
            except Exception as error:
                raise as_op_error(error) from error
            if returned is not None:
                raise errors.InvalidArgumentError(None, None, "its kernel must fill in its outputs, and return nothing")
            return outputs

        return call


def _misfit(reason: object, shapes: Sequence[TensorShape]) -> str:
    return f"{str(reason).rstrip('.')}, with input shapes: {', '.join(map(str, shapes))}"
