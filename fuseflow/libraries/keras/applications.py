"""`tf.keras.applications`: the networks of the package Keras-Applications, built from our layers."""

from __future__ import annotations

import functools
import importlib
from collections.abc import Callable
from typing import Any

import fuseflow as tf
from fuseflow.api.tensorflow_modules import find_module
from fuseflow.exports import export, export_names

_NETWORKS = {
    "densenet": "DenseNet121 DenseNet169 DenseNet201",
    "imagenet_utils": "",
    "inception_resnet_v2": "InceptionResNetV2",
    "inception_v3": "InceptionV3",
    "mobilenet": "MobileNet",
    "mobilenet_v2": "MobileNetV2",
    "nasnet": "NASNetLarge NASNetMobile",
    "resnet": "ResNet50 ResNet101 ResNet152",
    "resnet_v2": "ResNet50V2 ResNet101V2 ResNet152V2",
    "vgg16": "VGG16",
    "vgg19": "VGG19",
    "xception": "Xception",
}


@export("python.keras.applications.keras_modules_injection")
def keras_modules_injection(base_fun: Callable[..., Any]) -> Callable[..., Any]:
    """The package serves any Keras, and so each of its functions takes the modules to build with."""

    @functools.wraps(base_fun)
    def with_modules(*args: Any, **kwargs: Any) -> Any:
        modules = {name: getattr(tf.keras, name) for name in ("layers", "models", "utils")}
        modules["backend"] = find_module("tensorflow.python.keras.backend")  # the public one lacks `is_keras_tensor`
        return base_fun(*args, **modules | kwargs)

    return with_modules


_SOURCES: dict[str, tuple[str, str]] = {}  # by the name here: a module of the package, and the name there


def __getattr__(name: str) -> Any:
    if name not in _SOURCES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module, function = _SOURCES[name]
    found = getattr(importlib.import_module(f"keras_applications.{module}"), function)
    return globals().setdefault(name, keras_modules_injection(found))


for _module, _names in _NETWORKS.items():
    for _name in (*_names.split(), "decode_predictions", "preprocess_input"):
        _own = _name if _name in _names else f"{_module}_{_name}"
        _SOURCES[_own] = _module, _name
        export_names(__name__, f"{_name}={_own}", f"keras.applications.{_module}")
    export_names(__name__, _names, "keras.applications")

export_names(
    __name__,
    "ResNet50 decode_predictions=resnet_decode_predictions preprocess_input=resnet_preprocess_input",
    "keras.applications.resnet50",
)
