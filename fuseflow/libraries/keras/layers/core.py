"""Dense, Activation, Dropout, Flatten and Embedding."""

from __future__ import annotations

import operator
from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.frontend.control.modes import smart_cond
from fuseflow.libraries.keras.backend.graph_state import learning_phase
from fuseflow.libraries.keras.backend.settings import checked_format, floatx
from fuseflow.libraries.keras.engine.input_spec import InputSpec
from fuseflow.libraries.keras.layers.builtin import BuiltinLayer


class Affine(BuiltinLayer):
    """A linear map, which a subclass computes, and then a bias and an activation."""

    activation: Any
    use_bias: bool
    bias: Any = None

    def _add_bias(self, size: int) -> None:
        self.bias = self._add("bias", [size]) if self.use_bias else None
        self.built = True

    def _finish(self, outputs: tf.Tensor, data_format: str | None = None) -> tf.Tensor:
        if self.bias is not None:
            outputs = tf.nn.bias_add(outputs, self.bias, data_format)
        return outputs if self.activation is None else self.activation(outputs)


@export("keras.layers.Dense")
class Dense(Affine):
    """`activation(inputs @ kernel + bias)`, along the last axis."""

    supports_masking = True

    def __init__(
        self,
        units: int,
        activation: Any = None,
        use_bias: bool = True,
        kernel_initializer: Any = "glorot_uniform",
        bias_initializer: Any = "zeros",
        kernel_regularizer: Any = None,
        bias_regularizer: Any = None,
        activity_regularizer: Any = None,
        kernel_constraint: Any = None,
        bias_constraint: Any = None,
        **kwargs: Any,
    ) -> None:
        if "input_dim" in kwargs:
            kwargs.setdefault("input_shape", (kwargs.pop("input_dim"),))
        super().__init__(**kwargs)
        self._keep(locals())
        self.units = int(units)
        self.input_spec = InputSpec(min_ndim=2)

    def _depth_of(self, input_shape: Any) -> int:
        size = tf.TensorShape(input_shape)[-1].value
        if size is None:
            raise ValueError(
                f"The last dimension of the inputs to `Dense` should be defined, but is None ({self.name})"
            )
        return size

    def build(self, input_shape: Any) -> None:
        dtype = tf.as_dtype(self.dtype or floatx())
        if not (dtype.is_floating or dtype.is_complex):
            raise TypeError(f"Unable to build `Dense` layer with the non-floating point dtype {dtype.name}")
        size = self._depth_of(input_shape)
        self.input_spec = InputSpec(min_ndim=2, axes={-1: size})
        self.kernel = self._add("kernel", [size, self.units])
        self._add_bias(self.units)

    def call(self, inputs: Any) -> tf.Tensor:
        rank = inputs.shape.rank
        if rank == 2:
            multiply: Any = tf.sparse_tensor_dense_matmul if isinstance(inputs, tf.SparseTensor) else tf.matmul
            return self._finish(multiply(tf.cast(inputs, self.kernel.dtype.base_dtype), self.kernel))
        outputs = tf.tensordot(inputs, self.kernel, [[rank - 1], [0]])
        outputs.set_shape(inputs.shape[:-1].concatenate([self.units]))
        return self._finish(outputs)

    def compute_output_shape(self, input_shape: Any) -> tf.TensorShape:
        shape = tf.TensorShape(input_shape).with_rank_at_least(2)
        self._depth_of(shape)
        return shape[:-1].concatenate([self.units])


class ShapeKeeping(BuiltinLayer):
    """A layer whose output has the shape and the mask of its input."""

    supports_masking = True

    def compute_output_shape(self, input_shape: Any) -> Any:
        return input_shape


@export("keras.layers.Activation")
class Activation(ShapeKeeping):
    """Applies a function, which may be given by name."""

    activation: Any

    def __init__(self, activation: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._keep(locals())

    def call(self, inputs: Any) -> Any:
        return self.activation(inputs)


@export("keras.layers.Dropout")
class Dropout(ShapeKeeping):
    """In training, zeroes each element with probability `rate` and scales the rest."""

    rate: Any
    noise_shape: Any
    seed: int | None

    def __init__(self, rate: Any, noise_shape: Any = None, seed: int | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._keep(locals())

    def _get_noise_shape(self, inputs: Any) -> Any:
        """A size that is None is that of the input."""
        if not isinstance(self.noise_shape, list | tuple):
            return self.noise_shape
        return [tf.shape(inputs)[axis] if size is None else size for axis, size in enumerate(self.noise_shape)]

    def call(self, inputs: Any, training: Any = None) -> tf.Tensor:
        return smart_cond(
            learning_phase() if training is None else training,
            lambda: tf.nn.dropout(inputs, noise_shape=self._get_noise_shape(inputs), seed=self.seed, rate=self.rate),
            lambda: tf.identity(inputs),
        )


@export("keras.layers.Flatten")
class Flatten(BuiltinLayer):
    """Joins all axes but the first. With "channels_first", the channels move to the end beforehand."""

    def __init__(self, data_format: str | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._keep(locals())
        self.data_format = checked_format(data_format)
        self.input_spec = InputSpec(min_ndim=1)

    def call(self, inputs: Any) -> tf.Tensor:
        rank = inputs.shape.rank
        if self.data_format == "channels_first" and rank > 1:
            inputs = tf.transpose(inputs, [0, *range(2, rank), 1])
        size = inputs.shape[1:].num_elements()
        outputs = tf.reshape(inputs, [-1, operator.index(size)] if size else [tf.shape(inputs)[0], -1])
        outputs.set_shape([inputs.shape[0], size])
        return outputs


@export("keras.layers.Embedding")
class Embedding(BuiltinLayer):
    """A row of a table for each id. With `mask_zero`, the id 0 is padding, which later layers skip."""

    input_dim: int
    output_dim: int
    mask_zero: bool
    input_length: Any

    def __init__(
        self,
        input_dim: int,
        output_dim: int,
        embeddings_initializer: Any = "uniform",
        embeddings_regularizer: Any = None,
        activity_regularizer: Any = None,
        embeddings_constraint: Any = None,
        mask_zero: bool = False,
        input_length: Any = None,
        **kwargs: Any,
    ) -> None:
        kwargs.setdefault(
            "input_shape", input_length if isinstance(input_length, list | tuple) else [input_length or None]
        )
        kwargs.setdefault("dtype", floatx())
        super().__init__(**kwargs)
        self._keep(locals())
        self.supports_masking = mask_zero

    def build(self, input_shape: Any) -> None:
        self.embeddings = self._add("embeddings", (self.input_dim, self.output_dim))
        self.built = True

    def call(self, inputs: Any) -> tf.Tensor:
        ids = inputs if inputs.dtype.base_dtype in (tf.int32, tf.int64) else tf.cast(inputs, tf.int32)
        return tf.nn.embedding_lookup(self.embeddings, ids)

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        return tf.not_equal(inputs, 0) if self.mask_zero else None

    def compute_output_shape(self, input_shape: Any) -> tf.TensorShape:
        shape = tf.TensorShape(input_shape)
        if self.input_length is not None:
            stated = [None, *tf.nest.flatten(self.input_length)]
            if not shape.is_compatible_with(stated):
                raise ValueError(f"`input_length` is {self.input_length}, but the input has shape {shape}")
            shape = shape.merge_with(stated)
        return shape.concatenate([self.output_dim])
