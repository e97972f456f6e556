"""A model in an HDF5 file.

The root has the JSON attributes `model_config` and `training_config`, and the groups `model_weights` and
`optimizer_weights`. A file of weights alone is such a `model_weights` group.
"""

from __future__ import annotations

import contextlib
import json
import logging
import os
from collections.abc import Iterator, Mapping
from typing import Any

from fuseflow.exports import export
from fuseflow.formats import files
from fuseflow.libraries.keras import losses, metrics, optimizers
from fuseflow.libraries.keras.engine.network_config import get_json_type
from fuseflow.libraries.keras.engine.sequential import Sequential
from fuseflow.libraries.keras.engine.weight_files import ask_to_proceed_with_overwrite, is_hdf5_name
from fuseflow.libraries.keras.files import container, weight_groups
from fuseflow.libraries.keras.layers.lookup import deserialize, serialize
from fuseflow.libraries.keras.optimizers.wrapper import TFOptimizer
from fuseflow.libraries.keras.serialization import CustomObjectScope, get_custom_objects

_log = logging.getLogger("fuseflow")

_PATH = "python.keras.saving.hdf5_format"


def _path_of(filepath: Any) -> str | None:
    """None for a file that the program has opened with h5py."""
    return os.fsdecode(filepath) if isinstance(filepath, str | bytes | os.PathLike) else None


# Writing


def _write_layers(group: Any, model: Any) -> None:
    if own := [weight.name for weight in model._trainable_weights + model._non_trainable_weights]:
        _log.warning("HDF5 keeps only the weights of layers, and so not the model's own: %s", ", ".join(own))
    weight_groups.write_layers(group, model.layers)


def save_weights(model: Any, filepath: Any) -> None:
    with container.writing(filepath) as root:
        _write_layers(root, model)


def _training_config(model: Any) -> dict[str, Any]:
    return {
        "loss": model.loss,
        "metrics": model._compile_metrics,
        "weighted_metrics": model._compile_weighted_metrics,
        "sample_weight_mode": model.sample_weight_mode,
        "loss_weights": model.loss_weights,
        "optimizer_config": optimizers.serialize(model.optimizer),
    }


@export("keras.models.save_model", f"{_PATH}.save_model_to_hdf5")
def save_model(
    model: Any,
    filepath: Any,
    overwrite: bool = True,
    include_optimizer: bool = True,
    save_format: str | None = None,
    signatures: Any = None,
) -> None:
    """Writes a functional or Sequential model as HDF5: its layers and weights, and how far it has been trained.

    The file is replaced whole or not at all. `signatures` is for the format "tf", which is not supported.
    """
    path = _path_of(filepath)
    if save_format not in (None, "h5") and path is not None and not is_hdf5_name(path):
        raise NotImplementedError(
            f'save_format={save_format!r} is not supported. Use "h5", or `tf.saved_model.simple_save` with the session '
            "of `tf.keras.backend.get_session`"
        )
    if not (model._is_graph_network or isinstance(model, Sequential)):
        raise NotImplementedError(
            f"{type(model).__name__} is a subclass, whose `call` HDF5 cannot hold. Only a functional or Sequential "
            "model can be saved whole: use `save_weights`"
        )
    if not overwrite and path is not None and files.isfile(path) and not ask_to_proceed_with_overwrite(path):
        return
    configs = {"model_config": serialize(model)}
    if include_optimizer and isinstance(model.optimizer, TFOptimizer):
        _log.warning("An optimizer of tf.train is not saved in HDF5, so compile the model again after loading it")
    elif include_optimizer and model._is_compiled:
        configs["training_config"] = _training_config(model)
    with container.writing(filepath) as root:
        weight_groups.write_origin(root)
        root.attrs.update({name: json.dumps(each, default=get_json_type).encode() for name, each in configs.items()})
        _write_layers(root.create_group("model_weights"), model)
        if "training_config" in configs and model.optimizer.weights:
            weight_groups.write_weights(root, {"optimizer_weights": model.optimizer.weights})


# Reading


def weights_in(root: Any, source: Any) -> Any:
    """The group with the layers' weights."""
    if container.has_names(root, "layer_names"):
        return root
    if container.has(root, "model_weights"):
        return container.member(root, "model_weights")
    if container.has(root, "vars") or container.has(root, "layers"):
        raise ValueError(f"{source} has the layout of Keras 3. Only the files of Keras 1 and 2 are read")
    if container.has(root, "layer_0"):
        raise ValueError(f"{source} has the layout of Keras 0. Only the files of Keras 1 and 2 are read")
    raise ValueError(f"{source} is an HDF5 file, but not one of Keras's: it has no `layer_names` or `model_weights`")


def load_weights(model: Any, filepath: Any, by_name: bool = False) -> None:
    with container.reading(filepath) as root:
        load = weight_groups.load_by_name if by_name else weight_groups.load_in_order
        load(weights_in(root, filepath), model.layers)


def config_in(root: Any, name: str) -> Any:
    """ "model_config" or "training_config", if the file has it."""
    text = container.text(root, name)
    try:
        return None if text is None else json.loads(text)
    except (ValueError, RecursionError) as error:
        raise container.DamagedFileError(f"its {name} is not JSON ({error})") from None


@contextlib.contextmanager
def _following(what: str, root: Any, source: Any) -> Iterator[None]:
    """A configuration that lacks a key, or has one of another version's, fails deep inside some constructor."""
    try:
        yield
    except (LookupError, TypeError, AttributeError, RecursionError) as error:
        version = container.text(root, "keras_version") or "1"
        problem = f"{type(error).__name__}: {error}"
        raise ValueError(f"Cannot follow the {what} in {source}, which Keras {version} wrote. {problem}") from error


def model_in(root: Any, source: Any, custom_objects: Any = None) -> Any:
    """A new model with the file's layers, but not yet their weights."""
    if (config := config_in(root, "model_config")) is None:
        weights_in(root, source)
        raise ValueError(f"No model found in {source}, which has only weights. Build the model, and `load_weights`")
    with _following("model_config", root, source):
        model = deserialize(config, custom_objects)
    if not hasattr(model, "layers"):
        raise ValueError(f"The model_config in {source} describes no model, but {model!r}")
    return model


def _revived(item: Any, kind: Any) -> Any:
    """Losses or metrics, in any nesting. A built-in name stays a name, since "acc" means what the loss says."""
    if isinstance(item, Mapping):
        is_object = item.keys() >= {"class_name", "config"}
        return kind.get(item) if is_object else {key: _revived(each, kind) for key, each in item.items()}
    if isinstance(item, list):
        return [_revived(each, kind) for each in item]
    return get_custom_objects().get(item, item)


def _compile(model: Any, config: Mapping[str, Any]) -> None:
    model.compile(
        optimizers.deserialize(config["optimizer_config"]),
        _revived(config["loss"], losses),
        _revived(config.get("metrics"), metrics),
        config.get("loss_weights"),
        config.get("sample_weight_mode"),
        _revived(config.get("weighted_metrics"), metrics),
    )


def _resume_optimizer(model: Any, stored: list[Any]) -> None:
    if not model._is_graph_network:
        _log.warning("The optimizer starts afresh, since the model's first layer has no `input_shape`")
        return
    model._make_train_function()
    largest = max((weight.shape.num_elements() for weight in model.optimizer.weights), default=0)
    try:
        if any(array.size > largest for array in stored):
            raise ValueError(f"It has {len(stored)} arrays, of which one is larger than any of the optimizer's")
        model.optimizer.set_weights([container.values(array) for array in stored])
    except ValueError as error:
        _log.warning("The optimizer starts afresh, since the state in the file does not fit it. %s", error)


@export("keras.models.load_model", f"{_PATH}.load_model_from_hdf5")
def load_model(filepath: Any, custom_objects: Any = None, compile: bool = True) -> Any:
    """The model in an HDF5 file of tf.keras or Keras 2. With `compile`, it goes on training where it stopped.

    No code in the file is run. `custom_objects` has the program's own layers, losses and so on by name, and may have
    the function of a `Lambda` under the name of that layer.
    """
    if (path := _path_of(filepath)) is not None and files.isdir(path):
        raise NotImplementedError(
            f"{path} is a directory, and `load_model` reads only HDF5. To run a SavedModel, use `tf.saved_model.load`"
        )
    with container.reading(filepath) as root, CustomObjectScope(custom_objects or {}):
        model = model_in(root, filepath, custom_objects)
        weight_groups.load_in_order(container.member(root, "model_weights"), model.layers)
        if compile and (training := config_in(root, "training_config")) is None:
            _log.warning("%s has no training configuration, so the model is not compiled", filepath)
        elif compile:
            with _following("training_config", root, filepath):
                _compile(model, training)
            if container.has(root, "optimizer_weights"):
                _resume_optimizer(model, weight_groups.arrays_in(root, "optimizer_weights"))
    return model
