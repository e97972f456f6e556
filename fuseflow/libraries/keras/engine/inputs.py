"""`tf.keras.Input`: where a functional model starts."""

from __future__ import annotations

from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.keras.backend.graph_state import get_uid, is_symbolic, state_of
from fuseflow.libraries.keras.backend.settings import floatx
from fuseflow.libraries.keras.backend.tensors import int_shape, placeholder
from fuseflow.libraries.keras.engine.layer import Layer
from fuseflow.libraries.keras.engine.nodes import Node


@export("keras.layers.InputLayer")
class InputLayer(Layer):
    """The layer whose output is a new placeholder, or else `input_tensor`. `input_shape` leaves out the batch."""

    def __init__(
        self,
        input_shape: Any = None,
        batch_size: int | None = None,
        dtype: Any = None,
        input_tensor: Any = None,
        sparse: bool = False,
        name: str | None = None,
        ragged: bool = False,
        **kwargs: Any,
    ) -> None:
        if (whole := kwargs.pop("batch_input_shape", None)) is not None:
            if input_shape is not None:
                raise ValueError("An InputLayer takes either `input_shape` or `batch_input_shape`, not both")
            batch_size, *input_shape = tf.TensorShape(whole).as_list()
        if kwargs:
            raise ValueError(f"Unrecognized keyword arguments of InputLayer: {sorted(kwargs)}")
        if input_tensor is not None:
            if not is_symbolic(input_tensor):
                raise ValueError(f"The `input_tensor` of an InputLayer must be a tensor, not {input_tensor!r}")
            if dtype is not None and tf.as_dtype(dtype) is not input_tensor.dtype.base_dtype:
                raise ValueError(f"`input_tensor.dtype` differs from `dtype`: {input_tensor.dtype} and {dtype}")
            dtype = input_tensor.dtype
        super().__init__(name=name or f"input_{get_uid('input')}", dtype=dtype or floatx())
        self.built = self.supports_masking = True
        self.sparse, self.ragged, self.batch_size = sparse, ragged, batch_size
        self.is_placeholder = input_tensor is None
        if input_tensor is None:
            shape = None if input_shape is None else (batch_size, *tf.TensorShape(input_shape).as_list())
            input_tensor = placeholder(shape, None, self.dtype, sparse, self.name, ragged)
        self._batch_input_shape: Any = shape if self.is_placeholder else int_shape(input_tensor)
        input_tensor._keras_mask = None
        state_of(getattr(input_tensor, "graph", None)).has_inputs = True
        Node(self, [input_tensor], [input_tensor], is_source=True).link()

    def compute_output_shape(self, input_shape: Any) -> Any:
        return input_shape

    def get_config(self) -> dict[str, Any]:
        return {
            "batch_input_shape": self._batch_input_shape,
            "dtype": self.dtype,
            "sparse": self.sparse,
            "ragged": self.ragged,
            "name": self.name,
        }


@export("keras.Input", "keras.layers.Input")
def Input(
    shape: Any = None,
    batch_size: int | None = None,
    name: str | None = None,
    dtype: Any = None,
    sparse: bool = False,
    tensor: Any = None,
    ragged: bool = False,
    **kwargs: Any,
) -> Any:
    """A tensor to call layers on, and then to make a model from. `shape` leaves out the batch; `batch_shape` has it."""
    whole = kwargs.pop("batch_shape", None)
    if whole is not None:
        kwargs["batch_input_shape"] = whole
    if shape is None and tensor is None and kwargs.get("batch_input_shape") is None:
        raise ValueError("`Input` needs a `shape`, which leaves out the batch, or a `tensor`")
    return InputLayer(shape, batch_size, dtype, tensor, sparse, name, ragged, **kwargs).output
