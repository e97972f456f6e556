"""Convolution and pooling layers, along one to three spatial axes."""

from __future__ import annotations

import inspect
from typing import Any

from fuseflow.exports import export_names
from fuseflow.libraries.keras.layers import convolution, pooling
from fuseflow.libraries.keras.layers.builtin import variant
from fuseflow.libraries.layers.base import Layer
from fuseflow.libraries.layers.core import weighted

_REQUIRED = inspect.Parameter.empty


def _subclass(kind: Any, init: Any) -> Any:
    return type(kind.__name__, (kind, Layer), {"__init__": init, "__doc__": kind.__doc__, "__module__": __name__})


def _convolution(kind: Any, **fixed: Any) -> Any:
    return _subclass(kind, weighted(kind.__init__, fixed, data_format="channels_last"))


def _pooling(kind: Any) -> Any:
    def checked(self: Any, strides: Any, **options: Any) -> None:
        if strides is None:
            raise ValueError(f"The `strides` of {kind.__name__} must not be None")
        kind.__init__(self, strides=strides, **options)

    vars(checked)["__signature__"] = inspect.signature(kind.__init__)
    defaults: Any = {"pool_size": _REQUIRED, "strides": _REQUIRED, "data_format": "channels_last", "name": None}
    return _subclass(kind, variant(checked, None, ["name"], **defaults))


Conv1D = _convolution(convolution.Conv1D)
Conv2D = _convolution(convolution.Conv2D)
Conv3D = _convolution(convolution.Conv3D)
SeparableConv1D = _convolution(convolution.SeparableConv1D)
SeparableConv2D = _convolution(convolution.SeparableConv2D)
Conv2DTranspose = _convolution(convolution.Conv2DTranspose, output_padding=None, dilation_rate=1)
Conv3DTranspose = _convolution(convolution.Conv3DTranspose, output_padding=None)
AveragePooling1D = _pooling(pooling.AveragePooling1D)
AveragePooling2D = _pooling(pooling.AveragePooling2D)
AveragePooling3D = _pooling(pooling.AveragePooling3D)
MaxPooling1D = _pooling(pooling.MaxPooling1D)
MaxPooling2D = _pooling(pooling.MaxPooling2D)
MaxPooling3D = _pooling(pooling.MaxPooling3D)

export_names(
    __name__,
    "Conv1D Conv2D Conv3D SeparableConv1D SeparableConv2D Conv2DTranspose Conv3DTranspose AveragePooling1D"
    " AveragePooling2D AveragePooling3D MaxPooling1D MaxPooling2D MaxPooling3D",
    "layers",
)
