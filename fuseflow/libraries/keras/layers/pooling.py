"""Pooling, over windows and over all of the spatial axes."""

from __future__ import annotations

from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.keras.backend.settings import checked_format
from fuseflow.libraries.keras.engine.input_spec import InputSpec
from fuseflow.libraries.keras.layers.builtin import per_axis, variant
from fuseflow.libraries.keras.layers.windows import Windowed


class Pooling(Windowed):
    """By default the windows neither overlap nor leave gaps."""

    _pool: Any

    def __init__(
        self,
        pool_size: Any = 2,
        strides: Any = None,
        padding: str = "valid",
        data_format: str | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._keep(locals())
        self.pool_size = per_axis(pool_size, self.rank, "pool_size")
        self._set_window(pool_size if strides is None else strides, padding, data_format)

    def call(self, inputs: Any) -> tf.Tensor:
        return self._pool(inputs, self.pool_size, self.strides, self.padding.upper(), self._layout)


_OF_SEQUENCES = variant(Pooling.__init__, data_format="channels_last")


@export("keras.layers.AveragePooling1D", "keras.layers.AvgPool1D")
class AveragePooling1D(Pooling):
    """The mean of each window of sequences."""

    rank, _pool, __init__ = 1, staticmethod(tf.nn.avg_pool1d), _OF_SEQUENCES


@export("keras.layers.AveragePooling2D", "keras.layers.AvgPool2D")
class AveragePooling2D(Pooling):
    """The mean of each window of images."""

    rank, _pool = 2, staticmethod(tf.nn.avg_pool)


@export("keras.layers.AveragePooling3D", "keras.layers.AvgPool3D")
class AveragePooling3D(Pooling):
    """The mean of each window of volumes."""

    rank, _pool = 3, staticmethod(tf.nn.avg_pool3d)


@export("keras.layers.MaxPooling1D", "keras.layers.MaxPool1D")
class MaxPooling1D(Pooling):
    """The largest value in each window of sequences."""

    rank, _pool, __init__ = 1, staticmethod(tf.nn.max_pool1d), _OF_SEQUENCES


@export("keras.layers.MaxPooling2D", "keras.layers.MaxPool2D")
class MaxPooling2D(Pooling):
    """The largest value in each window of images."""

    rank, _pool = 2, staticmethod(tf.nn.max_pool)


@export("keras.layers.MaxPooling3D", "keras.layers.MaxPool3D")
class MaxPooling3D(Pooling):
    """The largest value in each window of volumes."""

    rank, _pool = 3, staticmethod(tf.nn.max_pool3d)


class GlobalPooling(Windowed):
    _reduce: Any

    def __init__(self, data_format: str | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._keep(locals())
        self.data_format = checked_format(data_format)
        self.input_spec = InputSpec(ndim=self.rank + 2)

    def call(self, inputs: Any) -> tf.Tensor:
        return self._reduce(inputs, self._spatial_axes())


_OF_WHOLE_SEQUENCES = variant(GlobalPooling.__init__, data_format="channels_last")


@export("keras.layers.GlobalAveragePooling1D", "keras.layers.GlobalAvgPool1D")
class GlobalAveragePooling1D(GlobalPooling):
    """The mean of each channel over the steps that are not masked."""

    rank, _reduce, __init__ = 1, staticmethod(tf.reduce_mean), _OF_WHOLE_SEQUENCES
    supports_masking = True

    def call(self, inputs: Any, mask: Any = None) -> tf.Tensor:
        if mask is None:
            return super().call(inputs)
        shares, axes = tf.expand_dims(tf.cast(mask, inputs.dtype), self._layout.index("C")), self._spatial_axes()
        return tf.reduce_sum(inputs * shares, axes) / tf.reduce_sum(shares, axes)

    def compute_mask(self, inputs: Any, mask: Any = None) -> None:
        return None


@export("keras.layers.GlobalAveragePooling2D", "keras.layers.GlobalAvgPool2D")
class GlobalAveragePooling2D(GlobalPooling):
    """The mean of each channel of images."""

    rank, _reduce = 2, staticmethod(tf.reduce_mean)


@export("keras.layers.GlobalAveragePooling3D", "keras.layers.GlobalAvgPool3D")
class GlobalAveragePooling3D(GlobalPooling):
    """The mean of each channel of volumes."""

    rank, _reduce = 3, staticmethod(tf.reduce_mean)


@export("keras.layers.GlobalMaxPooling1D", "keras.layers.GlobalMaxPool1D")
class GlobalMaxPooling1D(GlobalPooling):
    """The largest value in each channel of sequences."""

    rank, _reduce, __init__ = 1, staticmethod(tf.reduce_max), _OF_WHOLE_SEQUENCES


@export("keras.layers.GlobalMaxPooling2D", "keras.layers.GlobalMaxPool2D")
class GlobalMaxPooling2D(GlobalPooling):
    """The largest value in each channel of images."""

    rank, _reduce = 2, staticmethod(tf.reduce_max)


@export("keras.layers.GlobalMaxPooling3D", "keras.layers.GlobalMaxPool3D")
class GlobalMaxPooling3D(GlobalPooling):
    """The largest value in each channel of volumes."""

    rank, _reduce = 3, staticmethod(tf.reduce_max)
