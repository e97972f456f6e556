"""Layers that only move elements: reshaping, repeating, padding and cropping."""

from __future__ import annotations

import math
from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.keras.backend import shaping
from fuseflow.libraries.keras.backend.settings import checked_format
from fuseflow.libraries.keras.engine.input_spec import InputSpec
from fuseflow.libraries.keras.layers.builtin import BuiltinLayer, per_axis, variant


@export("keras.layers.Reshape")
class Reshape(BuiltinLayer):
    """Gives each example another shape, in which one size may be -1."""

    def __init__(self, target_shape: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._keep(locals())
        self.target_shape = tuple(target_shape)

    def compute_output_shape(self, input_shape: Any) -> tf.TensorShape:
        shape = tf.TensorShape(input_shape)
        sizes, count = tf.TensorShape([None if size == -1 else size for size in self.target_shape]).as_list(), shape[1:]
        total, known = count.num_elements(), math.prod(size for size in sizes if size is not None)
        if total is not None:
            sizes = [total // (known or 1) if size is None else size for size in sizes]
        if self.target_shape.count(-1) > 1 or total not in (None, math.prod(size or 0 for size in sizes)):
            raise ValueError(f"{self.name} cannot reshape examples of shape {shape[1:]} to {self.target_shape}")
        return tf.TensorShape([shape[0], *sizes])

    def call(self, inputs: Any) -> tf.Tensor:
        outputs = tf.reshape(inputs, [tf.shape(inputs)[0], *self.target_shape])
        if not any(map(tf.is_tensor, self.target_shape)):
            outputs.set_shape(self.compute_output_shape(inputs.shape))
        return outputs


@export("keras.layers.Permute")
class Permute(BuiltinLayer):
    """Puts the axes after the batch's in another order. They count from 1."""

    def __init__(self, dims: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._keep(locals())
        self.dims = tuple(dims)
        if sorted(dims) != list(range(1, len(dims) + 1)):
            raise ValueError(f"Invalid permutation `dims` for Permute: {dims} must have each number from 1 on once")
        self.input_spec = InputSpec(ndim=len(dims) + 1)

    def call(self, inputs: Any) -> tf.Tensor:
        return tf.transpose(inputs, [0, *self.dims])


@export("keras.layers.RepeatVector")
class RepeatVector(BuiltinLayer):
    """Makes each vector a sequence of `n` copies."""

    n: Any

    def __init__(self, n: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._keep(locals())
        self.input_spec = InputSpec(ndim=2)

    def call(self, inputs: Any) -> tf.Tensor:
        return shaping.repeat(inputs, self.n)


class _Spatial(BuiltinLayer):
    """A layer of sequences, images or volumes. Sequences have their channels last."""

    def _set_layout(self, rank: int, data_format: str | None) -> None:
        self.rank, self.data_format = rank, checked_format(data_format)
        self.input_spec = InputSpec(ndim=rank + 2)
        self._config_keys.remove("rank")
        if rank == 1:
            self._config_keys.remove("data_format")

    def _margins(self, value: Any, name: str) -> Any:
        """A pair for each axis, given one number, one for each axis, or the pairs. Sequences have a bare pair."""
        if self.rank == 1:
            return per_axis(value, 2, name)
        if not hasattr(value, "__len__"):
            value = [value] * self.rank
        if len(value) != self.rank:
            raise ValueError(f"`{name}` must be an integer, or have {self.rank} integers or pairs, not {value!r}")
        return tuple(per_axis(pair, 2, name) for pair in value)


_SEQUENCES = {"rank": 1, "data_format": "channels_last"}


class _ZeroPadding(_Spatial):
    def __init__(self, rank: int, padding: Any, data_format: str | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._keep(locals())
        self._set_layout(rank, data_format)
        self.padding = self._margins(padding, "padding")

    def call(self, inputs: Any) -> tf.Tensor:
        return shaping.padded(inputs, [self.padding] if self.rank == 1 else self.padding, self.data_format)


@export("keras.layers.ZeroPadding1D")
class ZeroPadding1D(_ZeroPadding):
    """Adds steps of zeros before and after sequences."""

    __init__ = variant(_ZeroPadding.__init__, _SEQUENCES, padding=1)


@export("keras.layers.ZeroPadding2D")
class ZeroPadding2D(_ZeroPadding):
    """Adds zeros around images."""

    __init__ = variant(_ZeroPadding.__init__, {"rank": 2}, padding=(1, 1))


@export("keras.layers.ZeroPadding3D")
class ZeroPadding3D(_ZeroPadding):
    """Adds zeros around volumes."""

    __init__ = variant(_ZeroPadding.__init__, {"rank": 3}, padding=(1, 1, 1))


class _Cropping(_Spatial):
    def __init__(self, rank: int, cropping: Any, data_format: str | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._keep(locals())
        self._set_layout(rank, data_format)
        self.cropping = self._margins(cropping, "cropping")

    def call(self, inputs: Any) -> tf.Tensor:
        kept = [slice(start, -end or None) for start, end in ([self.cropping] if self.rank == 1 else self.cropping)]
        return inputs[tuple(shaping.in_layout(self.data_format, slice(None), kept, slice(None)))]


@export("keras.layers.Cropping1D")
class Cropping1D(_Cropping):
    """Cuts steps from the start and the end of sequences."""

    __init__ = variant(_Cropping.__init__, _SEQUENCES, cropping=(1, 1))


@export("keras.layers.Cropping2D")
class Cropping2D(_Cropping):
    """Cuts the margins from images."""

    __init__ = variant(_Cropping.__init__, {"rank": 2}, cropping=((0, 0), (0, 0)))


@export("keras.layers.Cropping3D")
class Cropping3D(_Cropping):
    """Cuts the margins from volumes."""

    __init__ = variant(_Cropping.__init__, {"rank": 3}, cropping=((1, 1), (1, 1), (1, 1)))


class _UpSampling(_Spatial):
    def __init__(self, rank: int, size: Any, data_format: str | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._keep(locals())
        self._set_layout(rank, data_format)
        self.size: Any = int(size) if rank == 1 else per_axis(size, rank, "size")

    def call(self, inputs: Any) -> tf.Tensor:
        return shaping.enlarged(inputs, [self.size] if self.rank == 1 else self.size, self.data_format)


@export("keras.layers.UpSampling1D")
class UpSampling1D(_UpSampling):
    """Repeats each step of sequences."""

    __init__ = variant(_UpSampling.__init__, _SEQUENCES, size=2)


@export("keras.layers.UpSampling2D")
class UpSampling2D(_UpSampling):
    """Enlarges images by whole factors, with the "nearest" pixel or a "bilinear" mix of four."""

    interpolation: str

    def __init__(
        self, size: Any = (2, 2), data_format: str | None = None, interpolation: str = "nearest", **kwargs: Any
    ) -> None:
        super().__init__(2, size, data_format, **kwargs)
        if interpolation not in ("nearest", "bilinear"):
            raise ValueError(f'`interpolation` must be "nearest" or "bilinear", not {interpolation!r}')
        self._keep({"interpolation": interpolation})

    def call(self, inputs: Any) -> tf.Tensor:
        return shaping.resize_images(inputs, self.size[0], self.size[1], self.data_format, self.interpolation)


@export("keras.layers.UpSampling3D")
class UpSampling3D(_UpSampling):
    """Repeats each element of volumes."""

    __init__ = variant(_UpSampling.__init__, {"rank": 3}, size=(2, 2, 2))
