"""Layers' weights in a group of an HDF5 file.

The group lists `layer_names`, and has a group for each, which lists its `weight_names` and has an array for each.
"""

from __future__ import annotations

import logging
import math
from collections.abc import Mapping, Sequence
from typing import Any

from fuseflow.exports import export_names
from fuseflow.libraries.keras.backend.sessions import batch_get_value, load_values
from fuseflow.libraries.keras.engine.network_config import VERSION
from fuseflow.libraries.keras.engine.structures import unique
from fuseflow.libraries.keras.files import container
from fuseflow.libraries.keras.files.layouts import Origin, converted, stored_weights

_log = logging.getLogger("fuseflow")

export_names(
    __name__,
    "save_weights_to_hdf5_group=write_layers load_weights_from_hdf5_group=load_in_order "
    "load_weights_from_hdf5_group_by_name=load_by_name preprocess_weights_for_loading",
    "python.keras.saving.hdf5_format",
    "python.keras.saving",
)


def write_origin(group: Any) -> None:
    """As bytes, which the readers of 2019 decode."""
    group.attrs.update(backend=b"tensorflow", keras_version=VERSION.encode())


def read_origin(group: Any) -> Origin:
    return Origin(container.text(group, "keras_version"), container.text(group, "backend"))


def write_weights(parent: Any, weights: Mapping[str, Sequence[Any]]) -> None:
    """A group for each list of variables. All are read in one run, so that they are of one step."""
    distinct = unique(weight for own in weights.values() for weight in own)
    values = dict(zip(map(id, distinct), batch_get_value(distinct)))
    for name, own in weights.items():
        group = parent.require_group(name)
        container.write_names(group, "weight_names", [weight.name for weight in own])
        for weight in unique(own):
            group[weight.name] = values[id(weight)]


def write_layers(f: Any, layers: Sequence[Any]) -> None:
    """Writes the weights of these layers into an open file or group of h5py's."""
    weights = {layer.name: stored_weights(layer) for layer in layers}
    if len(weights) < len(layers):
        raise ValueError(f"The layers of a saved model need distinct names, but have {[x.name for x in layers]}")
    container.write_names(f, "layer_names", list(weights))
    write_origin(f)
    write_weights(f, weights)


def arrays_in(parent: Any, name: str) -> list[Any]:
    """Those of one layer or of the optimizer, not read yet."""
    group = container.member(parent, name)
    return [container.array(group, weight) for weight in container.read_names(group, "weight_names")]


def layers_in(group: Any) -> list[tuple[str, list[Any]]]:
    return [(name, arrays_in(group, name)) for name in container.read_names(group, "layer_names")]


def _paired(layer: Any, name: str, stored: list[Any], origin: Origin) -> list[tuple[Any, Any]]:
    """Each of the layer's variables with its value."""
    weights = stored_weights(layer)
    needed = [tuple(weight.shape.as_list()) for weight in weights]
    shapes = [array.shape for array in stored]
    if sum(map(math.prod, shapes)) <= 2 * sum(map(math.prod, needed)):  # no other arrangement has more values
        arrays = converted(layer, [container.values(array) for array in stored], origin)
        if [array.shape for array in arrays] == needed:
            return list(zip(weights, arrays))
    is_reordered = sorted(shapes) == sorted(needed)
    advice = ". A file has the trainable weights first, so freeze the same layers as when it was saved"
    raise ValueError(
        f'The layer "{layer.name}" has {len(needed)} weights, of shapes {needed}, but "{name}" in the file has '
        f"{len(shapes)}, of shapes {shapes}{advice if is_reordered else ''}"
    )


def load_in_order(f: Any, layers: Sequence[Any]) -> None:
    """Gives the layers that have weights those of the file's, in turn. All are checked before any is set."""
    stored = [(name, arrays) for name, arrays in layers_in(f) if arrays]
    weighted, origin = [layer for layer in layers if stored_weights(layer)], read_origin(f)
    if len(stored) != len(weighted):
        raise ValueError(
            f"The file has {len(stored)} layers with weights, and the model has {len(weighted)}. To load those that "
            "they share, pass by_name=True"
        )
    load_values([pair for layer, own in zip(weighted, stored) for pair in _paired(layer, *own, origin)])


def load_by_name(f: Any, layers: Sequence[Any]) -> None:
    """Gives each layer the weights of the file's layer of that name, if there is one."""
    names, origin = set(container.read_names(f, "layer_names")), read_origin(f)
    shared = [layer for layer in layers if layer.name in names]
    pairs = [pair for layer in shared for pair in _paired(layer, layer.name, arrays_in(f, layer.name), origin)]
    if not pairs:
        _log.warning("No weights were loaded: no layer with weights has the name of one in the file")
    load_values(pairs)


def preprocess_weights_for_loading(
    layer: Any, weights: Sequence[Any], original_keras_version: str | None = None, original_backend: str | None = None
) -> list[Any]:
    """The arrays of a file in the arrangement of this layer. The version "1" stands for Keras 1."""
    version = None if original_keras_version == "1" else original_keras_version or VERSION
    return converted(layer, list(weights), Origin(version, original_backend))
