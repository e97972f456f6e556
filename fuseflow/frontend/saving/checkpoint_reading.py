"""Reads the tensors of a checkpoint without a Saver: to look at them, or as the initial values of variables."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from fuseflow import errors
from fuseflow.dtypes import DType
from fuseflow.exports import export
from fuseflow.formats import files, messages
from fuseflow.formats.bundle_reader import entry_shape, find_prefix
from fuseflow.formats.files import Path
from fuseflow.formats.v1_checkpoints import open_checkpoint
from fuseflow.frontend.graph.scopes import device, init_scope
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.saving.checkpoint_ops import restore_v2
from fuseflow.frontend.saving.checkpoint_state import latest_checkpoint
from fuseflow.frontend.saving.saver_graph import slice_of
from fuseflow.frontend.variables.partitioned import parts_of
from fuseflow.frontend.variables.sharing import shared_variables
from fuseflow.frontend.variables.updates import assign
from fuseflow.frontend.variables.variable import Variable


class CheckpointReader:
    """The tensors of one checkpoint, by name."""

    def __init__(self, filename: Path) -> None:
        self._bundle = open_checkpoint(filename)

    def has_tensor(self, tensor_str: str | bytes) -> bool:
        return tensor_str in self._bundle

    def get_tensor(self, tensor_str: str | bytes) -> Any:
        array = self._bundle.read(tensor_str)
        return array if array.ndim else array[()]

    def get_variable_to_shape_map(self) -> dict[str, list[int]]:
        return {name: list(entry_shape(self._bundle.entry(name))) for name in self._bundle.names()}

    def get_variable_to_dtype_map(self) -> dict[str, DType]:
        return {name: DType(self._bundle.entry(name).dtype) for name in self._bundle.names()}

    def debug_string(self) -> bytes:
        """A line for each tensor, with its name, type and shape."""
        lines = (
            f"{name} ({messages.DataType.Name(self._bundle.entry(name).dtype)}) [{','.join(map(str, shape))}]\n"
            for name, shape in self.get_variable_to_shape_map().items()
        )
        return os.fsencode("".join(lines))


@export("train.NewCheckpointReader")
def NewCheckpointReader(filepattern: Path) -> CheckpointReader:
    """A reader of the checkpoint with this prefix."""
    return CheckpointReader(filepattern)


def checkpoint_prefix(ckpt_dir_or_file: Path) -> str:
    if not files.isdir(ckpt_dir_or_file):
        return find_prefix(ckpt_dir_or_file)
    latest = latest_checkpoint(ckpt_dir_or_file)
    try:
        return find_prefix(latest or ckpt_dir_or_file)
    except errors.NotFoundError as error:
        raise ValueError(f"Couldn't find a 'checkpoint' file that leads to a checkpoint. {error}") from None


@export("train.load_checkpoint")
def load_checkpoint(ckpt_dir_or_file: Path) -> CheckpointReader:
    """A reader of the checkpoint with this prefix, or of the latest one in this directory."""
    return CheckpointReader(checkpoint_prefix(ckpt_dir_or_file))


@export("train.load_variable")
def load_variable(ckpt_dir_or_file: Path, name: str) -> Any:
    """The value of one tensor of a checkpoint."""
    return load_checkpoint(ckpt_dir_or_file).get_tensor(name.removesuffix(":0"))


@export("train.list_variables")
def list_variables(ckpt_dir_or_file: Path) -> list[tuple[str, list[int]]]:
    """The name and shape of each tensor of a checkpoint, sorted."""
    return sorted(load_checkpoint(ckpt_dir_or_file).get_variable_to_shape_map().items())


@export("train.init_from_checkpoint")
def init_from_checkpoint(ckpt_dir_or_file: Path, assignment_map: Mapping[str, Any]) -> None:
    """Replaces the initializers of variables with reads of a checkpoint.

    The map takes a key of the checkpoint to a variable, its name or the list of its partitions. Or it takes a scope
    of the checkpoint to a scope of the graph, for all the variables there; scopes end in "/", and "/" is the root.
    """
    prefix = checkpoint_prefix(ckpt_dir_or_file)
    shapes = CheckpointReader(prefix).get_variable_to_shape_map()
    # As in TensorFlow, names refer only to what `get_variable` made.
    shared = shared_variables()
    pairs = [pair for key, target in sorted(assignment_map.items()) for pair in _assignments(key, target, shared)]
    for key, variable in pairs:
        if key not in shapes:
            raise ValueError(f"Tensor {key} is not found in {prefix} checkpoint, but {variable.name} needs it")
        part = slice_of(variable)
        if not (shape := TensorShape(part.full_shape) if part else variable.shape).is_compatible_with(shapes[key]):
            raise ValueError(
                f"Shape of variable {variable.name} ({shape}) doesn't match with shape of tensor {key} "
                f"({shapes[key]}) from checkpoint reader."
            )
    for key, variable in pairs:
        part = slice_of(variable)
        with variable.graph.as_default(), init_scope(), device(variable.device), device("/cpu:0"):
            [value] = restore_v2(
                prefix, [key], [str(part or "")], [variable.dtype.base_dtype], "checkpoint_initializer"
            )
            value.set_shape(part.shape if part else shapes[key])
            variable.initializer = assign(variable, value, variable.shape.is_fully_defined()).op
            variable.initial_value = value


def _assignments(key: str, target: Any, shared: Mapping[str, Any]) -> list[tuple[str, Variable]]:
    if not isinstance(target, str):
        variables = parts_of(target)
        if not all(isinstance(variable, Variable) for variable in variables):
            raise TypeError(f"assignment_map must lead to variables or their names, but {key} leads to {target!r}")
        return [(key, variable) for variable in variables]
    if target in shared:
        return [(key, part) for part in parts_of(shared[target])]
    if not key.endswith("/"):
        raise ValueError(
            f"Assignment map with scope only name {target.rpartition('/')[0]} should map to scope only {key}. "
            f"Should be 'scope/': 'other_scope/'. `get_variable` has made no variable named {target}."
        )
    source, scope = ("" if name == "/" else name for name in (key, target[: target.rfind("/") + 1]))
    names = [name for name in sorted(shared) if name.startswith(scope) and not slice_of(shared[name])]
    return [(source + name.removeprefix(scope), part) for name in names for part in parts_of(shared[name])]
