"""A model's weights as a checkpoint of objects, and the choice between that and HDF5."""

from __future__ import annotations

import importlib
import os
from typing import Any

import fuseflow as tf
from fuseflow.formats import files, paths
from fuseflow.formats.bundle_reader import find_prefix
from fuseflow.libraries.keras.backend.graph_state import state_of
from fuseflow.libraries.keras.backend.sessions import get_session
from fuseflow.libraries.objects.checkpoint import record_checkpoints, write_objects
from fuseflow.libraries.objects.restoring import restore_objects

_FORMATS = {"tf": "tf", "tensorflow": "tf", "h5": "h5", "hdf5": "h5", "keras": "h5"}


def hdf5() -> Any:
    return importlib.import_module("fuseflow.libraries.keras.files.hdf5")


def is_hdf5_name(path: str) -> bool:
    return path.endswith((".h5", ".hdf5", ".keras"))


def ask_to_proceed_with_overwrite(filepath: str) -> bool:
    while (answer := input(f"{filepath} exists. Overwrite it? [y/n] ").strip().lower()) not in ("y", "n"):
        pass
    return answer == "y"


def save_weights(model: Any, filepath: Any, overwrite: bool, save_format: str | None) -> None:
    path = os.fsdecode(filepath)
    kind = _FORMATS.get(save_format.lower().strip()) if save_format else "h5" if is_hdf5_name(path) else "tf"
    if kind is None:
        raise ValueError(f'Unknown format "{save_format}". It must be "tf" or "h5"')
    if kind == "tf" and is_hdf5_name(path):
        raise ValueError(
            f"The name {path} would be taken for an HDF5 file when loading, but the format is a checkpoint"
        )
    existing = path if kind == "h5" else f"{path}.index"
    if not overwrite and files.exists(existing) and not ask_to_proceed_with_overwrite(existing):
        return
    if kind == "h5":
        hdf5().save_weights(model, path)
    else:
        write_objects(model, path, get_session(model.weights))
        record_checkpoints(paths.dirname(path), [path])


def load_weights(model: Any, filepath: Any, by_name: bool) -> Any:
    path = os.fsdecode(filepath)
    if is_hdf5_name(path) or (files.exists(path) and not files.exists(f"{path}.index") and not files.isdir(path)):
        if not model.built:
            raise ValueError(f"Model {model.name} has no weights yet to load {path} into. Call it, or its `build`")
        return hdf5().load_weights(model, path, by_name)
    if by_name:
        raise NotImplementedError("A checkpoint is matched by the structure of the model, so `by_name` must be False")
    session = get_session()
    with session.graph.as_default(), tf.init_scope():
        status = restore_objects(model, find_prefix(path)).assert_nontrivial_match()
        status.stream_to(session)
    state_of(session.graph).restorations[id(model)] = status
    return status
