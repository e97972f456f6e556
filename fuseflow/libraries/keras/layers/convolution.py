"""Convolutions: plain, transposed, separable and depthwise."""

from __future__ import annotations

from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.keras.engine.input_spec import InputSpec
from fuseflow.libraries.keras.layers.builtin import per_axis, variant
from fuseflow.libraries.keras.layers.core import Affine
from fuseflow.libraries.keras.layers.windows import Windowed


class Conv(Affine, Windowed):
    """A convolution along `rank` axes."""

    _strides_with_dilation = False  # whether a call accepts both

    def __init__(
        self,
        rank: int,
        filters: Any,
        kernel_size: Any,
        strides: Any = 1,
        padding: str = "valid",
        data_format: str | None = None,
        dilation_rate: Any = 1,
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
        super().__init__(**kwargs)
        self._keep(locals())
        self._config_keys.remove("rank")
        self._set_window(strides, padding, data_format, may_be_causal=rank == 1)
        self.filters = filters and int(filters)
        self.kernel_size = per_axis(kernel_size, rank, "kernel_size")
        self.dilation_rate = per_axis(dilation_rate, rank, "dilation_rate")

    def _extend(self, rank: int, arguments: dict[str, Any], own: str) -> None:
        """The constructor of a subclass that has these arguments of its own, given its `locals()`."""
        mine = {key: arguments[key] for key in own.split()}
        shared = {key: value for key, value in arguments.items() if key not in ("self", "kwargs", "rank", *mine)}
        Conv.__init__(self, rank, **{"filters": None} | shared | arguments["kwargs"])
        self._keep(mine)

    def _fix_channels(self, input_shape: Any) -> int:
        if max(self.strides) > 1 < max(self.dilation_rate) and not self._strides_with_dilation:
            raise ValueError("strides > 1 not supported in conjunction with dilation_rate > 1")
        axis = self._layout.index("C")
        channels = tf.TensorShape(input_shape).with_rank(self.rank + 2)[axis].value
        if channels is None:
            raise ValueError(f"The channel dimension of the inputs should be defined, but is None ({self.name})")
        self.input_spec = InputSpec(ndim=self.rank + 2, axes={axis: channels})
        return channels

    def _padded(self, inputs: Any) -> tuple[Any, str]:
        """The inputs and the padding for the op. Causal padding goes before the sequence only."""
        if self.padding != "causal":
            return inputs, self.padding.upper()
        before = self.dilation_rate[0] * (self.kernel_size[0] - 1)
        return tf.pad(inputs, self._in_layout([0, 0], [[before, 0]], [0, 0])), "VALID"

    def build(self, input_shape: Any) -> None:
        self.kernel = self._add("kernel", [*self.kernel_size, self._fix_channels(input_shape), self.filters])
        self._add_bias(self.filters)

    def _convolution_op(self, inputs: Any, kernel: Any) -> tf.Tensor:
        inputs, padding = self._padded(inputs)
        function: Any = (tf.nn.conv1d, tf.nn.conv2d, tf.nn.conv3d)[self.rank - 1]
        return function(inputs, kernel, self.strides, padding, data_format=self._layout, dilations=self.dilation_rate)

    def call(self, inputs: Any) -> tf.Tensor:
        return self._finish(self._convolution_op(inputs, self.kernel), self._layout)


@export("keras.layers.Conv1D", "keras.layers.Convolution1D")
class Conv1D(Conv):
    """A convolution of sequences. With "causal" padding, no output depends on a later input."""

    __init__ = variant(Conv.__init__, {"rank": 1}, data_format="channels_last")


@export("keras.layers.Conv2D", "keras.layers.Convolution2D")
class Conv2D(Conv):
    """A convolution of images."""

    __init__ = variant(Conv.__init__, {"rank": 2}, strides=(1, 1), dilation_rate=(1, 1))


@export("keras.layers.Conv3D", "keras.layers.Convolution3D")
class Conv3D(Conv):
    """A convolution of volumes."""

    __init__ = variant(Conv.__init__, {"rank": 3}, strides=(1, 1, 1), dilation_rate=(1, 1, 1))


class _Transposed(Conv):
    def __init__(
        self,
        rank: int,
        filters: int,
        kernel_size: Any,
        strides: Any = 1,
        padding: str = "valid",
        output_padding: Any = None,
        data_format: str | None = None,
        dilation_rate: Any = 1,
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
        self._extend(rank, locals(), "output_padding")
        self.output_padding = None if output_padding is None else per_axis(output_padding, rank, "output_padding")
        if any(extra >= stride for extra, stride in zip(self.output_padding or (), self.strides)):
            raise ValueError(f"The strides {self.strides} must be greater than output_padding {self.output_padding}")
        if rank == 3:
            self._config_keys.remove("dilation_rate")

    def build(self, input_shape: Any) -> None:
        self.kernel = self._add("kernel", [*self.kernel_size, self.filters, self._fix_channels(input_shape)])
        self._add_bias(self.filters)

    def _grown(self, sizes: Any) -> list[Any]:
        spatial = []
        for index, axis in enumerate(self._spatial_axes()):
            stride, window = self.strides[index], (self.kernel_size[index] - 1) * self.dilation_rate[index] + 1
            if self.output_padding is None:
                extra = max(window - stride, 0) if self.padding == "valid" else 0
            else:
                extra = (window if self.padding == "valid" else window % 2) - stride + self.output_padding[index]
            spatial.append(sizes[axis] * stride + extra if extra >= 0 else sizes[axis] * stride - -extra)
        return self._in_layout(sizes[0], spatial, self.filters)

    def call(self, inputs: Any) -> tf.Tensor:
        function: Any = tf.nn.conv2d_transpose if self.rank == 2 else tf.nn.conv3d_transpose
        sizes, padding = tf.stack(self._grown(tf.shape(inputs))), self.padding.upper()
        outputs = function(
            inputs, self.kernel, sizes, self.strides, padding, self._layout, dilations=self.dilation_rate
        )
        outputs.set_shape(self._grown(inputs.shape))
        return self._finish(outputs, self._layout)


@export("keras.layers.Conv2DTranspose", "keras.layers.Convolution2DTranspose")
class Conv2DTranspose(_Transposed, Conv2D):
    """The transpose of a convolution of images, which enlarges them by the strides."""

    __init__ = variant(_Transposed.__init__, {"rank": 2}, strides=(1, 1), dilation_rate=(1, 1))


@export("keras.layers.Conv3DTranspose", "keras.layers.Convolution3DTranspose")
class Conv3DTranspose(_Transposed, Conv3D):
    """The transpose of a convolution of volumes, which enlarges them by the strides."""

    __init__ = variant(_Transposed.__init__, {"rank": 3, "dilation_rate": 1}, strides=(1, 1, 1))


class SeparableConv(Conv):
    """A convolution of each channel by itself, then one of a single position that mixes the channels."""

    _strides_with_dilation = True
    depth_multiplier: int

    def __init__(
        self,
        rank: int,
        filters: int,
        kernel_size: Any,
        strides: Any = 1,
        padding: str = "valid",
        data_format: str | None = None,
        dilation_rate: Any = 1,
        depth_multiplier: int = 1,
        activation: Any = None,
        use_bias: bool = True,
        depthwise_initializer: Any = "glorot_uniform",
        pointwise_initializer: Any = "glorot_uniform",
        bias_initializer: Any = "zeros",
        depthwise_regularizer: Any = None,
        pointwise_regularizer: Any = None,
        bias_regularizer: Any = None,
        activity_regularizer: Any = None,
        depthwise_constraint: Any = None,
        pointwise_constraint: Any = None,
        bias_constraint: Any = None,
        **kwargs: Any,
    ) -> None:
        self._extend(rank, locals(), f"depth_multiplier {_options_of('depthwise')} {_options_of('pointwise')}")

    def build(self, input_shape: Any) -> None:
        channels, multiplier = self._fix_channels(input_shape), self.depth_multiplier
        self.depthwise_kernel = self._add("depthwise", [*self.kernel_size, channels, multiplier], "depthwise_kernel")
        pointwise_shape = [*[1] * self.rank, channels * multiplier, self.filters]
        self.pointwise_kernel = self._add("pointwise", pointwise_shape, "pointwise_kernel")
        self._add_bias(self.filters)


def _options_of(role: str) -> str:
    return f"{role}_initializer {role}_regularizer {role}_constraint"


@export("keras.layers.SeparableConv1D", "keras.layers.SeparableConvolution1D")
class SeparableConv1D(SeparableConv):
    """A convolution of each channel of sequences by itself, then one of width 1 that mixes the channels."""

    __init__ = variant(SeparableConv.__init__, {"rank": 1})

    def call(self, inputs: Any) -> tf.Tensor:
        inputs, padding = self._padded(inputs)
        axis, planar = self._layout.index("W"), self._layout.replace("W", "HW")
        depthwise, pointwise = (tf.expand_dims(x, 0) for x in (self.depthwise_kernel, self.pointwise_kernel))
        images, rate = tf.expand_dims(inputs, axis), (1, *self.dilation_rate)
        images = tf.nn.separable_conv2d(images, depthwise, pointwise, self.strides * 2, padding, rate, None, planar)
        if self.bias is not None:
            images = tf.nn.bias_add(images, self.bias, planar)
        outputs = tf.squeeze(images, [axis])
        return outputs if self.activation is None else self.activation(outputs)


@export("keras.layers.SeparableConv2D", "keras.layers.SeparableConvolution2D")
class SeparableConv2D(SeparableConv):
    """A convolution of each channel of images by itself, then one of a single pixel that mixes the channels."""

    __init__ = variant(SeparableConv.__init__, {"rank": 2}, strides=(1, 1), dilation_rate=(1, 1))

    def call(self, inputs: Any) -> tf.Tensor:
        kernels = self.depthwise_kernel, self.pointwise_kernel
        outputs = tf.nn.separable_conv2d(
            inputs, *kernels, self.strides, self.padding.upper(), self.dilation_rate, data_format=self._layout
        )
        return self._finish(outputs, self._layout)


@export("keras.layers.DepthwiseConv2D")
class DepthwiseConv2D(Conv2D):
    """A convolution of each channel of images by itself, into `depth_multiplier` channels."""

    _strides_with_dilation = True
    depth_multiplier: int

    def __init__(
        self,
        kernel_size: Any,
        strides: Any = (1, 1),
        padding: str = "valid",
        depth_multiplier: int = 1,
        data_format: str | None = None,
        activation: Any = None,
        use_bias: bool = True,
        depthwise_initializer: Any = "glorot_uniform",
        bias_initializer: Any = "zeros",
        depthwise_regularizer: Any = None,
        bias_regularizer: Any = None,
        activity_regularizer: Any = None,
        depthwise_constraint: Any = None,
        bias_constraint: Any = None,
        **kwargs: Any,
    ) -> None:
        self._extend(2, locals(), f"depth_multiplier {_options_of('depthwise')}")
        for key in ("filters", *_options_of("kernel").split()):
            self._config_keys.remove(key)

    def build(self, input_shape: Any) -> None:
        channels, multiplier = self._fix_channels(input_shape), self.depth_multiplier
        self.depthwise_kernel = self._add("depthwise", [*self.kernel_size, channels, multiplier], "depthwise_kernel")
        self._add_bias(channels * multiplier)

    def call(self, inputs: Any) -> tf.Tensor:
        outputs = tf.nn.depthwise_conv2d(
            inputs, self.depthwise_kernel, self.strides, self.padding.upper(), self.dilation_rate, None, self._layout
        )
        return self._finish(outputs, self._layout)
