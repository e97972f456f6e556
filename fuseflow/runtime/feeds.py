"""Turns the keys of a feed_dict into tensors and its values into arrays, with TensorFlow's checks."""

from __future__ import annotations

import contextvars
import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from fuseflow import errors
from fuseflow.frontend.graph import nest
from fuseflow.frontend.graph.composites import Composite
from fuseflow.frontend.graph.constant_arrays import to_array
from fuseflow.frontend.graph.graph import Graph, made_at, where_made
from fuseflow.frontend.graph.tensor import Operand, Tensor
from fuseflow.ir.known import MAX_KNOWN_SIZE
from fuseflow.ir.meaning import in_range

if TYPE_CHECKING:
    from fuseflow.backends.cuda.device import Device

# NumPy keeps its error state in a context variable. `quiet_context().run(f)` casts 1e300 to float32 without a warning
# for about 50 ns, where entering `np.errstate` takes 1000. Each use needs a copy, as a context admits one thread.
with np.errstate(all="ignore"):
    quiet_context = contextvars.copy_context().copy


def _as_numpy_2_does(value: Any, dtype: np.dtype, order: Literal["C"]) -> np.ndarray:
    """NumPy 1 wraps a Python integer that does not fit, and keeps its error state by thread."""
    if isinstance(value, int) and dtype.kind in "iu" and not in_range(value, dtype):
        raise OverflowError(f"Python integer {value} out of bounds for {dtype}")
    with np.errstate(all="ignore"):
        return np.asarray(value, dtype, order)


_from_host: Any = _as_numpy_2_does if np.__version__.startswith("1.") else np.asarray

_KEYS = nest.Nesting({tuple: nest.SEQUENCE})

# For a program's own classes of keys: from a key and its value to pairs of a tensor and its value.
FEED_FUNCTIONS: dict[type, Callable[[Any, Any], Iterable[tuple[Any, Any]]]] = {}


def is_compound(key: Any) -> bool:
    return isinstance(key, (tuple, Composite, *FEED_FUNCTIONS))


def _expanded(key: Any, value: Any) -> Iterable[tuple[Any, Any]]:
    for kind, function in FEED_FUNCTIONS.items():
        if isinstance(key, kind):
            return function(key, value)
    return key._feeds(value) if isinstance(key, Composite) else ((key, value),)


def _items_for(key: tuple[Any, ...], value: Any) -> Any:
    if not hasattr(value, "__len__") or len(value) != len(key):
        raise ValueError(f"Could not flatten dictionary: the key {key} does not have its value's structure.")
    return value


def flatten_feeds(feeds: Mapping[Any, Any]) -> dict[Any, Any]:
    """Feeds whose keys are composites or tuples of tensors, such as an LSTM's state, as one entry a tensor."""
    flat: dict[Any, Any] = {}
    for whole, given in feeds.items():
        for leaf, part in _KEYS.pairs(whole, given, _items_for):
            for key, value in _expanded(leaf, part):
                if key in flat:
                    raise ValueError(f"Could not flatten dictionary: the key {key} is not unique.")
                flat[key] = value
    return flat


def resolve_feed(graph: Graph, key: Any) -> Tensor:
    try:
        tensor = graph.as_graph_element(key, allow_operation=False)
    except (KeyError, TypeError, ValueError) as error:
        raise TypeError(f"Cannot interpret feed_dict key as Tensor: {error.args[0]}") from None
    if not graph.is_feedable(tensor) or not tensor.dtype.is_numpy_compatible:
        raise ValueError(f"Tensor {tensor} may not be fed.")
    return tensor


def _from_anywhere(gpu: Device, value: Any, dtype: np.dtype, order: Literal["C"]) -> Any:
    """As `np.asarray`, but an array on the GPU stays there, unless it is small enough to be compiled in."""
    if type(value) is np.ndarray or (array := gpu.borrow(value)) is None:
        return _from_host(value, dtype, order)
    return array if array.dtype == dtype and array.size > MAX_KNOWN_SIZE else np.asarray(array.to_host(), dtype)


def converter(gpu: Device | None) -> Callable[[Any, np.dtype, Literal["C"]], Any]:
    """What makes arrays of the numbers that are fed to a session, which may have a GPU."""
    return _from_host if gpu is None else functools.partial(_from_anywhere, gpu)


def _is_sequence(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return value.dtype == object and value.ndim > 0
    return isinstance(value, Sequence) and not isinstance(value, str | bytes)


def _least_rank(value: Any) -> int:
    return 1 + min(map(_least_rank, value), default=0) if _is_sequence(value) else np.ndim(value)


def _with_rank(value: Any, rank: int) -> Any:
    """Nested lists in which each array of one element has lost the axes that its neighbours lack.

    The NumPy of TensorFlow 1.x's time took `[np.array([1.0]), 2.0]` for two numbers, and programs feed such lists.
    """
    if _is_sequence(value):
        return [_with_rank(item, rank - 1) for item in value]
    is_too_deep = isinstance(value, np.ndarray) and value.size == 1 and 0 <= rank < value.ndim
    return value.reshape([1] * rank) if is_too_deep else value


def _numbers(value: Any, dtype: np.dtype, gpu: Device | None) -> Any:
    if isinstance(value, list | tuple) and dtype.kind in "iu" and (wide := np.asarray(value)).dtype.kind in "iu":
        value = wide  # a list wraps, as an array does
    return quiet_context().run(converter(gpu), value, dtype, "C")


def feed_array(tensor: Tensor, value: Any, gpu: Device | None = None) -> Any:
    """`value` as a C-contiguous array of the tensor's dtype. It may be `value` itself."""
    if isinstance(value, Operand):
        message = f"The value of a feed cannot be a tf.Tensor object, but {value!r} was given"
        raise TypeError(f"{message} {where_made(tensor)}")
    try:
        if tensor.dtype.numpy.kind == "O":
            return np.asarray(to_array(value, tensor.dtype.base_dtype), order="C")
        try:
            return _numbers(value, tensor.dtype.numpy, gpu)
        except ValueError:
            return _numbers(_with_rank(value, _least_rank(value)), tensor.dtype.numpy, gpu)
    except (OverflowError, TypeError, ValueError) as error:
        message = f"Cannot convert the value fed to {tensor.dtype.name} ({error}) {where_made(tensor)}"
        if tensor.dtype.numpy.kind == "O" and not isinstance(value, int):
            raise errors.InternalError(None, tensor.op, message) from None
        raise (ValueError if isinstance(error, ValueError) else TypeError)(message) from None


def check_feed_shape(tensor: Tensor, shape: tuple[int, ...]) -> None:
    if not tensor.shape.is_compatible_with(shape):
        raise ValueError(
            f"Cannot feed value of shape {shape!r} for Tensor {tensor.name!r}, which has shape {str(tensor.shape)!r}\n"
            + made_at(tensor.op)
        )
