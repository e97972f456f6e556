"""Making Keras's variables and placeholders, and asking about tensors."""

from __future__ import annotations

from typing import Any

import numpy as np

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.keras.backend.graph_state import is_symbolic, track_variable
from fuseflow.libraries.keras.backend.sessions import sparse_value
from fuseflow.libraries.keras.backend.settings import floatx


@export("keras.backend.variable")
def variable(value: Any, dtype: Any = None, name: str | None = None, constraint: Any = None) -> Any:
    """A resource variable that Keras's session initializes. A SciPy matrix gives a constant SparseTensor."""
    if hasattr(value, "tocoo"):
        return tf.SparseTensor.from_value(sparse_value(value))
    made = tf.Variable(value, dtype=dtype or floatx(), name=name, constraint=constraint, use_resource=True)
    track_variable(made)
    return made


@export("keras.backend.constant")
def constant(value: Any, dtype: Any = None, shape: Any = None, name: str | None = None) -> tf.Tensor:
    """A constant, by default of the type `floatx`."""
    return tf.constant(value, dtype or floatx(), shape, name or "Const")


@export("keras.backend.placeholder")
def placeholder(
    shape: Any = None,
    ndim: int | None = None,
    dtype: Any = None,
    sparse: bool = False,
    name: str | None = None,
    ragged: bool = False,
) -> Any:
    """A placeholder, by default of the type `floatx`. Without a shape, `ndim` gives its rank."""
    if sparse and ragged:
        raise ValueError("A placeholder cannot be both sparse and ragged")
    if not shape and ndim:
        shape = [None] * ndim
    if ragged:
        sizes = tf.TensorShape(shape).as_list()
        rank = max((axis for axis, size in enumerate(sizes) if size is None), default=0)
        return tf.ragged.placeholder(dtype or floatx(), rank, sizes[rank + 1 :], name)
    if not sparse:
        return tf.placeholder(dtype or floatx(), shape, name)
    made, known = tf.sparse_placeholder(dtype or floatx(), shape, name), tf.TensorShape(shape)
    vars(made)["get_shape"] = lambda: known  # layers need the sizes that it would forget unless all are known
    return made


def is_placeholder(x: Any) -> bool:
    parts = tf.nest.flatten(x, expand_composites=True)
    return any(isinstance(part, tf.Tensor) and part.op.type == "Placeholder" for part in parts)


def is_keras_tensor(x: Any) -> bool:
    """Whether a tensor came from `Input`, or from a layer that was called on such tensors."""
    if not is_symbolic(x):
        raise ValueError(f"Expected a symbolic tensor, but found an instance of {type(x)}")
    return hasattr(x, "_keras_history")


@export("keras.backend.is_sparse")
def is_sparse(tensor: Any) -> bool:
    """Whether this is a SparseTensor."""
    return isinstance(tensor, tf.SparseTensor)


@export("keras.backend.to_dense")
def to_dense(tensor: Any) -> Any:
    """A sparse tensor as a dense one, and any other as it is."""
    return tf.sparse_tensor_to_dense(tensor) if is_sparse(tensor) else tensor


@export("keras.backend.int_shape")
def int_shape(x: Any) -> tuple[int | None, ...] | None:
    """The static shape as a tuple, or None if the rank is unknown."""
    shape = tf.TensorShape(x.shape)
    return None if shape.rank is None else tuple(shape.as_list())


@export("keras.backend.ndim")
def ndim(x: Any) -> int | None:
    """The static rank."""
    return tf.TensorShape(x.shape).rank


@export("keras.backend.dtype")
def dtype(x: Any) -> str:
    """The name of a tensor's type."""
    return tf.as_dtype(x.dtype).base_dtype.name


@export("keras.backend.count_params")
def count_params(x: Any) -> Any:
    """The number of elements, by the static shape."""
    return np.prod(x.shape.as_list(), dtype=np.int64)
