"""The functions of `tf.layers`. Each makes a layer and calls it once."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from inspect import Parameter
from typing import Any

from fuseflow.exports import export, export_names
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.libraries.layers import core, normalization, spatial
from fuseflow.libraries.layers.base import Layer

# `batch_normalization` takes these last, and in this order.
_LATE = (
    "training", "trainable", "name", "reuse", "renorm", "renorm_clipping", "renorm_momentum", "fused",
    "virtual_batch_size", "adjustment",
)  # fmt: skip


def _function(name: str, kind: type[Layer]) -> Callable[..., Tensor]:
    """It takes the inputs, the arguments of the class, and where they apply, `training` and `reuse`."""
    parameters = [p for p in inspect.signature(kind).parameters.values() if p.kind is not p.VAR_KEYWORD]
    has_variables = any(p.name == "trainable" for p in parameters)
    if has_variables:
        parameters.append(Parameter("reuse", Parameter.POSITIONAL_OR_KEYWORD, default=None))
    if "training" in inspect.signature(kind.call).parameters:
        parameters.append(Parameter("training", Parameter.POSITIONAL_OR_KEYWORD, default=False))
    parameters.sort(key=lambda p: _LATE.index(p.name) if p.name in _LATE else -1)
    signature = inspect.Signature([Parameter("inputs", Parameter.POSITIONAL_OR_KEYWORD), *parameters])

    def function(*args: Any, **kwargs: Any) -> Tensor:
        try:
            given = signature.bind(*args, **kwargs).arguments
        except TypeError as error:
            raise TypeError(f"{name}() {error}") from None
        for_call = {key: given.pop(key) for key in ("inputs", "training") if key in given}
        if has_variables:
            given |= {"_reuse": given.pop("reuse", None), "_scope": given.get("name")}
        return kind(**given)(**for_call)

    function.__name__ = function.__qualname__ = name
    function.__doc__ = kind.__doc__
    vars(function)["__signature__"] = signature
    return function


average_pooling1d = _function("average_pooling1d", spatial.AveragePooling1D)
average_pooling2d = _function("average_pooling2d", spatial.AveragePooling2D)
average_pooling3d = _function("average_pooling3d", spatial.AveragePooling3D)
batch_normalization = _function("batch_normalization", normalization.BatchNormalization)
conv1d = _function("conv1d", spatial.Conv1D)
conv2d = _function("conv2d", spatial.Conv2D)
conv2d_transpose = _function("conv2d_transpose", spatial.Conv2DTranspose)
conv3d = _function("conv3d", spatial.Conv3D)
conv3d_transpose = _function("conv3d_transpose", spatial.Conv3DTranspose)
dense = _function("dense", core.Dense)
dropout = _function("dropout", core.Dropout)
max_pooling1d = _function("max_pooling1d", spatial.MaxPooling1D)
max_pooling2d = _function("max_pooling2d", spatial.MaxPooling2D)
max_pooling3d = _function("max_pooling3d", spatial.MaxPooling3D)
separable_conv1d = _function("separable_conv1d", spatial.SeparableConv1D)
separable_conv2d = _function("separable_conv2d", spatial.SeparableConv2D)


@export("layers.flatten")
def flatten(inputs: Any, name: str | None = None, data_format: str = "channels_last") -> Tensor:
    """Joins all axes but the first."""
    return core.Flatten(data_format, name=name)(inputs)


export_names(
    __name__,
    "average_pooling1d average_pooling2d average_pooling3d batch_normalization conv1d conv2d conv2d_transpose"
    " conv3d conv3d_transpose dense dropout max_pooling1d max_pooling2d max_pooling3d separable_conv1d"
    " separable_conv2d",
    "layers",
)
