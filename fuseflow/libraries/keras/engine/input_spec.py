"""What a layer demands of its inputs."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import fuseflow as tf
from fuseflow.exports import export


@export("keras.layers.InputSpec", "layers.InputSpec")
@dataclass(eq=False)
class InputSpec:
    """What a layer demands of one input. `axes` maps an axis to its size."""

    dtype: Any = None
    shape: Any = None
    ndim: int | None = None
    max_ndim: int | None = None
    min_ndim: int | None = None
    axes: Any = None

    def __post_init__(self) -> None:
        self.ndim = self.ndim if self.shape is None else len(self.shape)
        self.dtype = self.dtype and tf.as_dtype(self.dtype).name
        try:
            self.axes = {int(axis): size for axis, size in (self.axes or {}).items()}
        except (TypeError, ValueError):
            raise TypeError(f"The keys of an InputSpec's axes must be integers: {self.axes!r}") from None

    def _objection(self, x: Any) -> str | None:
        if self.dtype is not None and x.dtype.base_dtype is not tf.as_dtype(self.dtype):
            return f"expected dtype={self.dtype}, found dtype={x.dtype.name}"
        rank = x.shape.rank
        if rank is None:
            needs_rank = (self.ndim, self.max_ndim, self.min_ndim) != (None, None, None)
            return "its rank is undefined, but the layer requires a defined rank" if needs_rank else None
        if self.ndim not in (None, rank):
            return f"expected ndim={self.ndim}, found ndim={rank}"
        if self.max_ndim is not None and rank > self.max_ndim:
            return f"expected max_ndim={self.max_ndim}, found ndim={rank}"
        if self.min_ndim is not None and rank < self.min_ndim:
            return f"expected min_ndim={self.min_ndim}, found ndim={rank}"
        for axis, size in self.axes.items():
            if not x.shape[int(axis)].is_compatible_with(size):
                return f"expected axis {axis} of input shape to have value {size}"
        if self.shape is not None and not x.shape.is_compatible_with(self.shape):
            return f"expected shape={self.shape}"
        return None


def assert_input_compatibility(input_spec: Any, inputs: Any, layer_name: str) -> None:
    if not input_spec:
        return
    specs, flat = tf.nest.flatten(input_spec), tf.nest.flatten(inputs)
    if len(specs) != len(flat):
        raise ValueError(f"Layer {layer_name} expects {len(specs)} inputs, but it received {len(flat)}")
    for index, (spec, x) in enumerate(zip(specs, flat)):
        if spec is not None and not isinstance(getattr(x, "shape", None), tf.TensorShape):
            raise TypeError(f"Input {index} of layer {layer_name} must be a Tensor, not {x!r}")
        if spec is not None and (objection := spec._objection(x)):
            raise ValueError(
                f"Input {index} of layer {layer_name} is incompatible with the layer: {objection}. "
                f"Full shape received: {x.shape}"
            )
