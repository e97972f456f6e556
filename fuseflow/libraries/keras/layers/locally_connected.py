"""Convolutions that have other weights at each position."""

from __future__ import annotations

import math
from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.keras.backend.windows import bias_add, local_conv
from fuseflow.libraries.keras.engine.input_spec import InputSpec
from fuseflow.libraries.keras.layers.builtin import per_axis, variant
from fuseflow.libraries.keras.layers.windows import Windowed
from fuseflow.libraries.keras.window_sizes import connections, conv_kernel_mask, conv_output_length


class _LocallyConnected(Windowed):
    """`implementation` is the layout of the kernel.

    1 has a matrix for each position, 2 a weight for every pair of an input and an output, even those too far apart to
    count, and 3 a vector of the weights that count.
    """

    filters: int
    implementation: int
    use_bias: bool
    activation: Any

    def __init__(
        self,
        rank: int,
        filters: int,
        kernel_size: Any,
        strides: Any = 1,
        padding: str = "valid",
        data_format: str | None = None,
        activation: Any = None,
        use_bias: bool = True,
        kernel_initializer: Any = "glorot_uniform",
        bias_initializer: Any = "zeros",
        kernel_regularizer: Any = None,
        bias_regularizer: Any = None,
        activity_regularizer: Any = None,
        kernel_constraint: Any = None,
        bias_constraint: Any = None,
        implementation: int = 1,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._keep(locals())
        self._config_keys.remove("rank")
        self._set_window(strides, padding, data_format)
        self.kernel_size = per_axis(kernel_size, rank, "kernel_size")
        if implementation not in (1, 2, 3):
            raise ValueError(f"The implementation of {type(self).__name__} must be 1, 2 or 3, not {implementation!r}")
        if implementation == 1 and self.padding != "valid":
            raise ValueError(f'Implementation 1 of {type(self).__name__} has only the padding "valid", not {padding!r}')

    def _output_sizes(self, sizes: list[Any]) -> list[Any]:
        windows = zip(self._spatial_axes(), self.kernel_size, self.strides)
        return [conv_output_length(sizes[axis], size, self.padding, stride) for axis, size, stride in windows]

    def compute_output_shape(self, input_shape: Any) -> tf.TensorShape:
        sizes = tf.TensorShape(input_shape).as_list()
        return tf.TensorShape(self._in_layout(sizes[0], self._output_sizes(sizes), self.filters))

    def build(self, input_shape: Any) -> None:
        sizes = tf.TensorShape(input_shape).as_list()
        if None in sizes[1:]:
            raise ValueError(f"{type(self).__name__} needs all sizes of an example to be known, but got {input_shape}")
        spatial, depth = tuple(sizes[axis] for axis in self._spatial_axes()), sizes[self._layout.index("C")]
        self._positions = tuple(self._output_sizes(sizes))
        window = spatial, self.kernel_size, self.strides, self.padding
        if self.implementation == 1:
            shape = [math.prod(self._positions), math.prod(self.kernel_size) * depth, self.filters]
        elif self.implementation == 2:
            shape = sizes[1:] + self._in_layout(None, self._positions, self.filters)[1:]
            sides = (self._in_layout(None, side, 1)[1:] for side in (spatial, self._positions))
            self.kernel_mask = conv_kernel_mask(*window).reshape([size for side in sides for size in side])
        else:
            self.kernel_idxs = connections(*window, depth, self.filters, self.data_format)
            shape = [len(self.kernel_idxs)]
        self.kernel_shape = tuple(shape)
        self.kernel = self._add("kernel", shape)
        self.bias = self._add("bias", [*self._positions, self.filters]) if self.use_bias else None
        self.input_spec = InputSpec(shape=(None, *sizes[1:]))
        self.built = True

    def _as_one_product(self, inputs: Any) -> tf.Tensor:
        shape = self._in_layout(-1, self._positions, self.filters)
        depth, width = inputs.shape[1:].num_elements(), math.prod(shape[1:])
        rows = tf.reshape(inputs, [-1, depth])
        if self.implementation == 2:
            kernel = self.kernel * tf.cast(self.kernel_mask, rows.dtype)
            return tf.reshape(tf.matmul(rows, tf.reshape(kernel, [depth, width])), shape)
        matrix = tf.SparseTensor(self.kernel_idxs, tf.convert_to_tensor(self.kernel), [width, depth])
        return tf.reshape(tf.transpose(tf.sparse_tensor_dense_matmul(matrix, rows, adjoint_b=True)), shape)

    def call(self, inputs: Any) -> tf.Tensor:
        if self.implementation == 1:
            outputs = local_conv(inputs, self.kernel, self.kernel_size, self.strides, self._positions, self.data_format)
        else:
            outputs = self._as_one_product(inputs)
        outputs.set_shape(self.compute_output_shape(inputs.shape))
        return self.activation(outputs if self.bias is None else bias_add(outputs, self.bias, self.data_format))


@export("keras.layers.LocallyConnected1D")
class LocallyConnected1D(_LocallyConnected):
    """A `Conv1D` that has other weights at each position."""

    __init__ = variant(_LocallyConnected.__init__, {"rank": 1})


@export("keras.layers.LocallyConnected2D")
class LocallyConnected2D(_LocallyConnected):
    """A `Conv2D` that has other weights at each position."""

    __init__ = variant(_LocallyConnected.__init__, {"rank": 2}, strides=(1, 1))
