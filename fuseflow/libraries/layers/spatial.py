"""Convolution and pooling layers, along one to three spatial axes."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any, ClassVar

from fuseflow.exports import export
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays
from fuseflow.frontend.ops.nn import convolution, pooling
from fuseflow.frontend.ops.nn.bias import bias_add
from fuseflow.libraries.layers.base import InputSpec, Layer
from fuseflow.libraries.layers.core import ZEROS, Affine, checked_format


class _Windowed(Layer):
    """A layer that slides a window along `rank` axes."""

    rank: ClassVar[int]
    _paddings: ClassVar[tuple[str, ...]] = ("valid", "same")

    def _set_window(self, strides: Any, padding: str, data_format: str | None) -> None:
        self.strides, self.padding = self._per_axis("strides", strides), padding.lower()
        if self.padding not in self._paddings:
            raise ValueError(f"The padding of {type(self).__name__} must be one of {self._paddings}, not {padding!r}")
        self.data_format = checked_format(data_format)
        self.input_spec = InputSpec(ndim=self.rank + 2)
        spatial = "DHW"[-self.rank :]
        self._layout = f"NC{spatial}" if self.data_format == "channels_first" else f"N{spatial}C"

    def _per_axis(self, name: str, value: Any) -> tuple[int, ...]:
        try:
            sizes = tuple(map(int, value)) if hasattr(value, "__len__") else (operator.index(value),) * self.rank
        except (TypeError, ValueError):
            sizes = ()
        if len(sizes) != self.rank:
            raise ValueError(f"`{name}` must be an integer or a tuple of {self.rank} integers, not {value!r}")
        return sizes

    def _in_layout(self, batch: Any, spatial: Any, channels: Any) -> list[Any]:
        return [batch, channels, *spatial] if self.data_format == "channels_first" else [batch, *spatial, channels]

    def _spatial_axes(self) -> list[int]:
        return [axis for axis, letter in enumerate(self._layout) if letter not in "NC"]


class _Convolution(Affine, _Windowed):
    _strides_with_dilation: ClassVar[bool] = False  # whether the constructor accepts both

    def __init__(self, arguments: dict[str, Any]) -> None:
        super().__init__(arguments)
        self._set_window(arguments["strides"], arguments["padding"], arguments["data_format"])
        self.filters = int(arguments["filters"])
        self.kernel_size = self._per_axis("kernel_size", arguments["kernel_size"])
        self.dilation_rate = self._per_axis("dilation_rate", arguments.get("dilation_rate", 1))
        if max(self.strides) > 1 < max(self.dilation_rate) and not self._strides_with_dilation:
            raise ValueError("strides > 1 not supported in conjunction with dilation_rate > 1")

    def _fix_channels(self, input_shape: Any) -> int:
        axis = self._layout.index("C")
        channels = TensorShape(input_shape)[axis].value
        if channels is None:
            raise ValueError(f"The channel dimension of the inputs should be defined, but is None ({self.name})")
        self.input_spec = InputSpec(ndim=self.rank + 2, axes={axis: channels})
        return channels

    def _padded(self, inputs: Any) -> tuple[Any, str]:
        """The inputs and the padding for the op. Causal padding goes before the sequence only."""
        if self.padding != "causal":
            return inputs, self.padding.upper()
        before = self.dilation_rate[0] * (self.kernel_size[0] - 1)
        return arrays.pad(inputs, self._in_layout([0, 0], [[before, 0]], [0, 0])), "VALID"


class _Conv(_Convolution):
    def __init__(
        self,
        filters: int,
        kernel_size: Any,
        strides: Any = 1,
        padding: str = "valid",
        data_format: str = "channels_last",
        dilation_rate: Any = 1,
        activation: Any = None,
        use_bias: bool = True,
        kernel_initializer: Any = None,
        bias_initializer: Any = ZEROS,
        kernel_regularizer: Any = None,
        bias_regularizer: Any = None,
        activity_regularizer: Any = None,
        kernel_constraint: Any = None,
        bias_constraint: Any = None,
        trainable: bool = True,
        name: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(locals())

    def build(self, input_shape: Any) -> None:
        self.kernel = self._add("kernel", [*self.kernel_size, self._fix_channels(input_shape), self.filters])
        self._add_bias(self.filters)

    def call(self, inputs: Any) -> Tensor:
        inputs, padding = self._padded(inputs)
        function: Any = (convolution.conv1d, convolution.conv2d, convolution.conv3d)[self.rank - 1]
        options = {"data_format": self._layout, "dilations": self.dilation_rate}
        return self._finish(function(inputs, self.kernel, self.strides, padding, **options), self._layout)


@export("layers.Conv1D")
class Conv1D(_Conv):
    """A convolution of sequences. With "causal" padding, no output depends on a later input."""

    rank, _paddings = 1, ("valid", "same", "causal")


@export("layers.Conv2D")
class Conv2D(_Conv):
    """A convolution of images."""

    rank = 2


@export("layers.Conv3D")
class Conv3D(_Conv):
    """A convolution of volumes."""

    rank = 3


class _ConvTranspose(_Convolution):
    def __init__(
        self,
        filters: int,
        kernel_size: Any,
        strides: Any = 1,
        padding: str = "valid",
        data_format: str = "channels_last",
        activation: Any = None,
        use_bias: bool = True,
        kernel_initializer: Any = None,
        bias_initializer: Any = ZEROS,
        kernel_regularizer: Any = None,
        bias_regularizer: Any = None,
        activity_regularizer: Any = None,
        kernel_constraint: Any = None,
        bias_constraint: Any = None,
        trainable: bool = True,
        name: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(locals())

    def build(self, input_shape: Any) -> None:
        self.kernel = self._add("kernel", [*self.kernel_size, self.filters, self._fix_channels(input_shape)])
        self._add_bias(self.filters)

    def _grown(self, sizes: Any) -> list[Any]:
        spatial = [
            sizes[axis] * stride + (max(window - stride, 0) if self.padding == "valid" else 0)
            for axis, window, stride in zip(self._spatial_axes(), self.kernel_size, self.strides)
        ]
        return self._in_layout(sizes[0], spatial, self.filters)

    def call(self, inputs: Any) -> Tensor:
        function: Any = convolution.conv2d_transpose if self.rank == 2 else convolution.conv3d_transpose
        sizes = arrays.stack(self._grown(arrays.shape(inputs)))
        outputs = function(inputs, self.kernel, sizes, self.strides, self.padding.upper(), self._layout)
        outputs.set_shape(self._grown(inputs.shape))
        return self._finish(outputs, self._layout)


@export("layers.Conv2DTranspose")
class Conv2DTranspose(_ConvTranspose):
    """The transpose of a convolution of images, which enlarges them by the strides."""

    rank = 2


@export("layers.Conv3DTranspose")
class Conv3DTranspose(_ConvTranspose):
    """The transpose of a convolution of volumes, which enlarges them by the strides."""

    rank = 3


class _SeparableConv(_Convolution):
    _strides_with_dilation = True

    def __init__(
        self,
        filters: int,
        kernel_size: Any,
        strides: Any = 1,
        padding: str = "valid",
        data_format: str = "channels_last",
        dilation_rate: Any = 1,
        depth_multiplier: int = 1,
        activation: Any = None,
        use_bias: bool = True,
        depthwise_initializer: Any = None,
        pointwise_initializer: Any = None,
        bias_initializer: Any = ZEROS,
        depthwise_regularizer: Any = None,
        pointwise_regularizer: Any = None,
        bias_regularizer: Any = None,
        activity_regularizer: Any = None,
        depthwise_constraint: Any = None,
        pointwise_constraint: Any = None,
        bias_constraint: Any = None,
        trainable: bool = True,
        name: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(locals())
        self.depth_multiplier = depth_multiplier

    def build(self, input_shape: Any) -> None:
        channels, multiplier = self._fix_channels(input_shape), self.depth_multiplier
        self.depthwise_kernel = self._add("depthwise", [*self.kernel_size, channels, multiplier], "depthwise_kernel")
        pointwise_shape = [*[1] * self.rank, channels * multiplier, self.filters]
        self.pointwise_kernel = self._add("pointwise", pointwise_shape, "pointwise_kernel")
        self._add_bias(self.filters)


@export("layers.SeparableConv1D")
class SeparableConv1D(_SeparableConv):
    """A convolution of each channel of sequences by itself, then one of width 1 that mixes the channels."""

    rank, _paddings = 1, ("valid", "same", "causal")

    def call(self, inputs: Any) -> Tensor:
        inputs, padding = self._padded(inputs)
        axis, planar = self._layout.index("W"), self._layout.replace("W", "HW")
        depthwise, pointwise = (arrays.expand_dims(x, 0) for x in (self.depthwise_kernel, self.pointwise_kernel))
        images, rate = arrays.expand_dims(inputs, axis), (1, *self.dilation_rate)
        images = convolution.separable_conv2d(
            images, depthwise, pointwise, self.strides * 2, padding, rate, None, planar
        )
        if self.bias is not None:
            images = bias_add(images, self.bias, planar)
        outputs = arrays.squeeze(images, [axis])
        return outputs if self.activation is None else self.activation(outputs)


@export("layers.SeparableConv2D")
class SeparableConv2D(_SeparableConv):
    """A convolution of each channel of images by itself, then one of a single pixel that mixes the channels."""

    rank = 2

    def call(self, inputs: Any) -> Tensor:
        kernels = self.depthwise_kernel, self.pointwise_kernel
        outputs = convolution.separable_conv2d(
            inputs, *kernels, self.strides, self.padding.upper(), self.dilation_rate, data_format=self._layout
        )
        return self._finish(outputs, self._layout)


class _Pooling(_Windowed):
    _pool: Callable[..., Tensor]

    def __init__(
        self,
        pool_size: Any,
        strides: Any,
        padding: str = "valid",
        data_format: str = "channels_last",
        name: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(name=name, **kwargs)
        self.pool_size = self._per_axis("pool_size", pool_size)
        self._set_window(strides, padding, data_format)

    def call(self, inputs: Any) -> Tensor:
        return self._pool(inputs, self.pool_size, self.strides, self.padding.upper(), self._layout)


@export("layers.AveragePooling1D")
class AveragePooling1D(_Pooling):
    """The mean of each window of sequences."""

    rank, _pool = 1, staticmethod(pooling.avg_pool1d)


@export("layers.AveragePooling2D")
class AveragePooling2D(_Pooling):
    """The mean of each window of images."""

    rank, _pool = 2, staticmethod(pooling.avg_pool)


@export("layers.AveragePooling3D")
class AveragePooling3D(_Pooling):
    """The mean of each window of volumes."""

    rank, _pool = 3, staticmethod(pooling.avg_pool3d)


@export("layers.MaxPooling1D")
class MaxPooling1D(_Pooling):
    """The largest value in each window of sequences."""

    rank, _pool = 1, staticmethod(pooling.max_pool1d)


@export("layers.MaxPooling2D")
class MaxPooling2D(_Pooling):
    """The largest value in each window of images."""

    rank, _pool = 2, staticmethod(pooling.max_pool)


@export("layers.MaxPooling3D")
class MaxPooling3D(_Pooling):
    """The largest value in each window of volumes."""

    rank, _pool = 3, staticmethod(pooling.max_pool3d)
