"""What programs ask of layers and models from outside, and import from `tensorflow.python.keras.utils`."""

from __future__ import annotations

import types
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

import fuseflow as tf
from fuseflow.exports import export, export_names
from fuseflow.libraries.keras.backend.sessions import batch_get_value, batch_set_value, get_value, set_value
from fuseflow.libraries.keras.backend.settings import checked_format
from fuseflow.libraries.keras.engine.nodes import has_history
from fuseflow.libraries.keras.engine.structures import leaves, unique
from fuseflow.libraries.keras.files.layouts import flipped, kernels_of
from fuseflow.libraries.keras.layers import lambdas
from fuseflow.libraries.keras.training.enqueuers import is_sequence

_KERAS = "fuseflow.libraries.keras"
_DATA, _GENERIC, _LAYER = (f"python.keras.utils.{name}_utils" for name in ("data", "generic", "layer"))

export_names(f"{_KERAS}.engine.summary", "print_summary", _LAYER, "python.keras.utils")
export_names(f"{_KERAS}.engine.weight_files", "ask_to_proceed_with_overwrite", "python.keras.utils.io_utils")
export_names(f"{_KERAS}.engine.layer", "to_snake_case=snake_case", _GENERIC)
export_names(f"{_KERAS}.layers.lambdas", "func_dump", _GENERIC)
export_names(f"{_KERAS}.serialization", "has_arg", _GENERIC)


@export("keras.utils.get_source_inputs")
def get_source_inputs(tensor: Any, layer: Any = None, node_index: int | None = None) -> Any:
    """The `Input`s that a tensor is computed from, in the order of use. One that no layer made is given back."""
    if not has_history(tensor):
        return tensor
    pending = [tensor._keras_history.node if layer is None else layer._inbound_nodes[node_index or 0]]
    found, seen = [], set()
    while pending:
        if (node := pending.pop()) not in seen:
            seen.add(node)
            found += leaves(node.input_tensors) if node.is_source else []
            pending += [source.node for source in reversed(node.sources)]
    return found


@export("keras.utils.convert_all_kernels_in_model")
def convert_all_kernels_in_model(model: Any) -> None:
    """Flips the kernels of the model's convolutions, between Theano's way and TensorFlow's. Inner models are left."""
    kernels = [layer.kernel for layer in model.layers if len(kernels_of(layer)) == 1]
    batch_set_value(zip(kernels, map(flipped, batch_get_value(kernels))))


@export(f"{_LAYER}.convert_dense_weights_data_format")
def convert_dense_weights_data_format(
    dense: Any, previous_feature_map_shape: Sequence[int], target_data_format: str = "channels_first"
) -> None:
    """Reorders the kernel of a Dense after a Flatten, for images that now have this shape and format."""
    shift = 1 if checked_format(target_data_format) == "channels_first" else -1
    kernel = get_value(dense.kernel)
    images = kernel.reshape(*np.roll(previous_feature_map_shape, -shift), -1)
    set_value(dense.kernel, images.transpose(*np.roll(range(3), shift), 3).reshape(kernel.shape))


@export(f"{_LAYER}.count_params")
def count_params(weights: Iterable[Any]) -> int:
    """The numbers in these variables, of which each counts once."""
    return sum(weight.shape.num_elements() for weight in unique(list(weights)))


@export(f"{_LAYER}.gather_trainable_weights")
def gather_trainable_weights(trainable: bool, sub_layers: Sequence[Any], extra_variables: Sequence[Any]) -> list[Any]:
    """Those of something that has these layers and variables."""
    inner = [weight for layer in sub_layers for weight in layer.trainable_weights]
    return inner + [x for x in extra_variables if x.trainable] if trainable else []


@export(f"{_LAYER}.gather_non_trainable_weights")
def gather_non_trainable_weights(
    trainable: bool, sub_layers: Sequence[Any], extra_variables: Sequence[Any]
) -> list[Any]:
    """The others of something that has these layers and variables."""
    inner = [weight for layer in sub_layers for weight in layer.non_trainable_weights]
    frozen = gather_trainable_weights(not trainable, sub_layers, extra_variables)
    return frozen + inner + [x for x in extra_variables if not x.trainable]


@export(f"{_GENERIC}.func_load")
def func_load(code: Any, defaults: Any = None, closure: Any = None, globs: dict[str, Any] | None = None) -> Any:
    """Undoes `func_dump`, if the code is trusted as that of a `Lambda` must be."""
    dumped = code if isinstance(code, tuple | list) else (code, defaults, closure)
    return lambdas.func_load(dumped, {} if globs is None else globs)


@export(f"{_GENERIC}.serialize_keras_class_and_config")
def serialize_keras_class_and_config(cls_name: str, cls_config: Any) -> dict[str, Any]:
    return {"class_name": cls_name, "config": cls_config}


@export(f"{_GENERIC}.to_list")
def to_list(x: Any) -> list[Any]:
    return x if isinstance(x, list) else [x]


@export(f"{_GENERIC}.is_all_none")
def is_all_none(structure: Any) -> bool:
    return all(x is None for x in tf.nest.flatten(structure))


@export(f"{_GENERIC}.object_list_uid")
def object_list_uid(object_list: Any) -> str:
    return ", ".join(str(id(x)) for x in tf.nest.flatten(object_list))


@export(f"{_GENERIC}.check_for_unexpected_keys")
def check_for_unexpected_keys(name: str, input_dict: Any, expected_values: Any) -> None:
    if unknown := [key for key in input_dict if key not in expected_values]:
        raise ValueError(f"Unknown entries in the {name} dictionary: {unknown}. It may have only {expected_values}")


@export(f"{_GENERIC}.validate_kwargs")
def validate_kwargs(kwargs: Any, allowed_kwargs: Any, error_message: str = "Keyword argument not understood:") -> None:
    if unknown := [key for key in kwargs if key not in allowed_kwargs]:
        raise TypeError(error_message, unknown[0])


@export(f"{_DATA}.is_generator_or_sequence")
def is_generator_or_sequence(x: Any) -> bool:
    return isinstance(x, types.GeneratorType) or is_sequence(x)


@export(f"{_DATA}.iter_sequence_infinite")
def iter_sequence_infinite(seq: Any) -> Iterator[Any]:
    while True:
        yield from seq
