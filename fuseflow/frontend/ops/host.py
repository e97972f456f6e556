"""Ops that call Python in the middle of a step: `py_func` and `Print`."""

from __future__ import annotations

import math
import os
import sys
import threading
import weakref
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from fuseflow import errors
from fuseflow.dtypes import DType, as_dtype
from fuseflow.exports import export
from fuseflow.frontend.graph.building import make_op, make_operation
from fuseflow.frontend.graph.registry import gradient, not_differentiable, on_import, op
from fuseflow.frontend.graph.shape_rules import same_as_input, unknown
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.inputs.handles import in_two_parts, output_types
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.lowering.resources import Request
from fuseflow.ir import Value

if TYPE_CHECKING:
    from fuseflow.frontend.graphdef.nodes import Node

DEFAULT_SUMMARIZE = 3  # how many elements of a tensor a message shows

# What a Python function's exception becomes. Any other is an UnknownError.
_ERROR_CLASSES: dict[type[Exception], Callable[..., errors.OpError]] = {
    ValueError: errors.InvalidArgumentError,
    TypeError: errors.InvalidArgumentError,
    StopIteration: errors.OutOfRangeError,
    MemoryError: errors.ResourceExhaustedError,
    NotImplementedError: errors.UnimplementedError,
}


def as_op_error(error: Exception) -> errors.OpError:
    kind = next((to for of, to in _ERROR_CLASSES.items() if isinstance(error, of)), errors.UnknownError)
    return kind(None, None, f"{type(error).__name__}: {error}")


def as_list(op_type: str, parameter: str, values: Any) -> list[Any]:
    if not isinstance(values, list | tuple):
        raise TypeError(f"Expected list for '{parameter}' argument to '{op_type}' Op, not {values!r}.")
    return list(values)


@export("py_func")
def py_func(func: Callable[..., Any], inp: Any, Tout: Any, stateful: bool = True, name: str | None = None) -> Any:
    """Calls `func` on the values of `inp`, as NumPy arrays. It must return arrays of exactly the types `Tout`."""
    op_type = "PyFunc" if stateful else "PyFuncStateless"
    if not callable(func):
        raise ValueError(f"Expected func to be callable, got func of type {type(func)}")
    is_list = isinstance(Tout, list | tuple)
    types = tuple(as_dtype(dtype).base_dtype for dtype in (Tout if is_list else [Tout]))
    call = make_operation(op_type, as_list(op_type, "input", inp), name, func=func, Tout=types)
    if not is_list:
        return call.outputs[0]
    return list(call.outputs) if types or not stateful else call


@export("numpy_function")
def numpy_function(func: Callable[..., Any], inp: Any, Tout: Any, name: str | None = None) -> Any:
    """The newer name of `py_func`."""
    return py_func(func, inp, Tout, name=name)


@op(
    "PyFunc",
    signature="*Tin -> *Tout; Tout:types token=''",
    shape=unknown,
    dtype=lambda op: list(op.attrs["Tout"]),
    stateful=True,
)
@op(
    "PyFuncStateless",
    signature="*Tin -> *Tout; Tout:types token=''",
    shape=unknown,
    dtype=lambda op: list(op.attrs["Tout"]),
)
def lower_py_func(b: Lowering, *inputs: Value, func: Callable[..., Any], Tout: tuple[DType, ...]) -> Sequence[Any]:
    def call(*arrays: np.ndarray) -> list[np.ndarray]:
        try:
            returned = func(*(array if array.ndim else array[()] for array in arrays))
        except Exception as error:
            raise as_op_error(error) from error
        return _checked_results(returned, Tout)

    def ask(*arrays: np.ndarray) -> Request:
        request = Request(lambda _: None)  # a function cannot be stopped; its results are just not used

        def answer() -> None:
            try:
                request.answer(call(*arrays))
            except errors.OpError as error:
                request.answer(error=error)
            except BaseException as error:  # as from sys.exit()
                request.answer(error=errors.UnknownError(None, None, repr(error)))

        threading.Thread(target=answer, name="fuseflow py_func", daemon=True).start()
        return request

    results = in_two_parts(b, ask, inputs)
    return b.host(call, inputs, output_types(b)) if results is None else results


not_differentiable("PyFunc", "PyFuncStateless")


# A PyFunc node holds only a token. It means something to this process alone, and while the exported op lives.
_python_calls: weakref.WeakValueDictionary[str, Operation] = weakref.WeakValueDictionary()

GENERATOR_TOKEN = "Dataset.from_generator"  # that of the PyFunc which stands in place of such a dataset's elements
NO_GENERATOR = "a GraphDef does not hold the Python generator of Dataset.from_generator"


def give_token(op: Operation) -> None:
    if "token" not in op.attrs:
        op.attrs["token"] = token = f"pyfunc_{os.urandom(16).hex()}"
        _python_calls[token] = op


@on_import("PyFunc", "PyFuncStateless")
def import_py_func(node: Node, *inputs: Tensor) -> Operation:
    if node.attrs["token"] == GENERATOR_TOKEN:
        raise NotImplementedError(NO_GENERATOR)
    if (exported := _python_calls.get(node.attrs["token"])) is None:
        raise NotImplementedError("a GraphDef does not hold the Python function")
    return node.as_op(node.type, inputs, func=exported.attrs["func"])


def _checked_results(returned: Any, types: Sequence[DType]) -> list[np.ndarray]:
    values = [] if returned is None else returned if isinstance(returned, list | tuple) else [returned]
    if len(values) != len(types):
        raise errors.InvalidArgumentError(None, None, f"the function returned {len(values)} values, not {len(types)}")
    arrays = list(map(result_array, values))
    for i, (array, dtype) in enumerate(zip(arrays, types)):
        if array.dtype != dtype.numpy:
            found = "string" if array.dtype == object else array.dtype.name
            message = f"value {i} that the function returned is {found}, but Tout says {dtype.name}"
            raise errors.InvalidArgumentError(None, None, message)
    return arrays


def result_array(value: Any) -> np.ndarray:
    try:
        array = np.asarray(value)
    except (TypeError, ValueError) as error:
        raise errors.InternalError(None, None, f"the function returned a value that is no array: {error}") from None
    if array.dtype.kind not in "OSUT":
        return array.astype(array.dtype.newbyteorder("="), copy=False)
    # From the value itself, since NumPy's fixed-width strings drop trailing zeros.
    items = np.array(value, object).ravel().tolist()
    for item in items:
        if not isinstance(item, str | bytes):
            raise errors.InternalError(None, None, f"Unsupported object type {type(item).__name__}")
    return np.array([item.encode() if isinstance(item, str) else bytes(item) for item in items], object).reshape(
        array.shape
    )


@export("Print")
def Print(
    input_: Any,
    data: Any,
    message: str | None = None,
    first_n: int | None = None,
    summarize: int | None = None,
    name: str | None = None,
) -> Tensor:
    """`input_`. Computing it writes `message` and the first `summarize` elements of each of `data` to stderr."""
    inputs = {"input": input_} | {f"data_{i}": x for i, x in enumerate(as_list("Print", "data", data))}
    first_n, summarize = -1 if first_n is None else first_n, DEFAULT_SUMMARIZE if summarize is None else summarize
    return make_op("Print", inputs, name, message=message or "", first_n=int(first_n), summarize=int(summarize))


@op("Print", signature="T *U -> T; message='' first_n=-1 summarize=3", shape=same_as_input, stateful=True)
def lower_print(b: Lowering, x: Value, *data: Value, message: str, first_n: int, summarize: int) -> Value:
    def show(wanted: np.ndarray, *arrays: np.ndarray) -> list[np.ndarray]:
        if wanted:
            print(message + "".join(f"[{_summary(array, summarize)}]" for array in arrays), file=sys.stderr, flush=True)
        return []

    wanted = b.constant(True)
    if first_n >= 0:
        counter = b.hidden_variable(lambda: np.zeros((), np.int64))
        wanted = b.latest(counter) < first_n
        b.write(counter, b.latest(counter) + 1)
    b.host(show, [wanted, *data], [])
    return x


@gradient("Print", accepts_slices=True)
def print_gradient(op: Operation, grad: Any) -> list[Any]:
    return [grad] + [None] * (len(op.inputs) - 1)


def _summary(array: np.ndarray, limit: int) -> str:
    """The first `limit` elements, or all if that is negative, in TensorFlow's layout: `[0 1][2...]...`."""
    if array.size == 0:
        return ""
    limit = array.size if limit < 0 else min(limit, array.size)
    # Each axis but the first opens a bracket every so many elements.
    spans = [math.prod(array.shape[axis:]) for axis in range(1, array.ndim)]
    text = ""
    for i, item in enumerate(element_texts(array.flat[:limit])):
        text += ("[" * sum(i % span == 0 for span in spans) or " " * (i > 0)) + item
        text += "]" * sum((i + 1) % span == 0 for span in spans)
    if unclosed := sum(limit % span > 0 for span in spans):
        text += "..." * (limit % spans[-1] > 0) + "]" * unclosed
    return text + "..." * (limit < array.size)


def element_texts(vector: np.ndarray) -> list[str]:
    """A float has few digits, unless those would be read as another."""
    items = vector.tolist()
    if vector.dtype == object:
        return [item.decode(errors="backslashreplace") for item in items]
    if vector.dtype.kind == "c":
        return [f"({item.real:g},{item.imag:g})" for item in items]
    if vector.dtype.kind != "f":
        return list(map(str, map(int, items) if vector.dtype == bool else items))
    short, exact, dtype = ("%.15g", "%.17g", np.float64) if vector.dtype == np.float64 else ("%.6g", "%.9g", np.float32)
    texts = [short % item for item in items]
    with np.errstate(over="ignore"):
        is_same = np.array(list(map(float, texts))).astype(dtype) == vector
    return [text if same else exact % item for text, same, item in zip(texts, is_same.tolist(), items)]
