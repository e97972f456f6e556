"""Adds the ops of a Saver to the graph, under the names that TensorFlow gives them."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from fuseflow.formats.slices import TensorSlice
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.device_spec import DeviceSpec
from fuseflow.frontend.graph.scopes import control_dependencies, device, name_scope
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.ops import arrays
from fuseflow.frontend.ops.basic import constant, group, identity, placeholder_with_default, with_dependencies
from fuseflow.frontend.saving.checkpoint_ops import restore_v2, save_v2
from fuseflow.frontend.saving.saveables import VARIABLE_VALUE, SaveableObject
from fuseflow.frontend.variables.partitioned import parts_of
from fuseflow.frontend.variables.updates import assign
from fuseflow.frontend.variables.variable import Variable


class Saved(NamedTuple):
    """A variable, the key of its tensor in a checkpoint, and the slice of that tensor that it holds ("" for all).

    In place of a variable it may have a SaveableObject, whose specs give the keys and slices.
    """

    key: str
    spec: str
    variable: Any

    @property
    def entries(self) -> list[tuple[str, str, Any]]:
        """The key, the slice and the dtype of each tensor that it stores."""
        if isinstance(self.variable, SaveableObject):
            return [(spec.name, spec.slice_spec, spec.dtype.base_dtype) for spec in self.variable.specs]
        return [(self.key, self.spec, self.variable.dtype.base_dtype)]

    def tensors(self) -> list[Tensor]:
        sources = (
            [x.tensor for x in self.variable.specs] if isinstance(self.variable, SaveableObject) else [self.variable]
        )
        return list(map(convert_to_tensor, sources))


def slice_of(variable: Any) -> TensorSlice | None:
    """The part of a larger tensor that this variable is, if it is one."""
    info = getattr(variable, "_save_slice_info", None)
    return info and TensorSlice(tuple(info.full_shape), tuple(zip(info.var_offset, info.var_shape)))


def key_of(variable: Any) -> str:
    """The key under which a variable is saved by default."""
    if isinstance(variable, SaveableObject):
        return variable.name
    return variable._save_slice_info.full_name if slice_of(variable) else variable.op.name


def saved_variables(var_list: Any) -> list[Saved]:
    """What a Saver's `var_list` asks for, sorted by key."""
    if isinstance(var_list, Mapping):
        named = [pair for key, value in var_list.items() for each in parts_of(value) for pair in _named(each, key)]
    elif isinstance(var_list, list | tuple | set):
        items = {id(each): each for value in var_list for each in parts_of(value)}
        variables = dict.fromkeys(each for item in items.values() for each in _unnamed(item))
        named = [(key_of(variable), variable) for variable in variables]
    else:
        raise TypeError(f"Variables to save should be passed in a dict or a list: {var_list!r}")
    saved, owners, slices = [], set(), dict[str, set[str]]()
    for key, variable in named:
        spec = str(slice_of(variable) or "")
        if variable.op is not None and variable.op in owners:
            raise ValueError(f"The same saveable will be restored with two names: {key_of(variable)}")
        if (others := slices.setdefault(key, set())) and (not spec or others & {"", spec}):
            raise ValueError(f"At least two variables have the same name: {key}")
        owners.add(variable.op)
        others.add(spec)
        saved.append(Saved(key, spec, variable))
    return sorted(saved, key=lambda each: each.key)


def _gathered(item: Any) -> dict[str, Any]:
    """What an object that is no variable and no table says that it has to save: variables, or makers of saveables."""
    if isinstance(item, Variable | SaveableObject) or hasattr(item, "saveable"):
        return {}
    return getattr(item, "_gather_saveables_for_checkpoint", dict)()


def _unnamed(item: Any) -> list[Any]:
    """What an item of a list stands for."""
    return [_checked(x() if callable(x) else x) for x in _gathered(item).values()] or [_checked(item)]


def _named(item: Any, key: Any) -> list[tuple[str, Any]]:
    """What an item of a dictionary stands for, with the keys."""
    if not isinstance(key, str):
        raise TypeError(f"The keys of var_list must be strings, not {key!r}")
    made = [
        _checked(x(key if attribute == VARIABLE_VALUE else f"{key}_{attribute}") if callable(x) else x)
        for attribute, x in _gathered(item).items()
    ]
    return [(x.name, x) for x in made] or [(key, _checked(item))]


def _checked(variable: Any) -> Any:
    """A table stands for its SaveableObject."""
    variable = getattr(variable, "saveable", variable)
    if not (
        isinstance(variable, Variable | SaveableObject)
        or (isinstance(variable, Tensor) and variable.op.type == "VariableV2")
    ):
        raise TypeError(f"Variable to save is not a Variable: {variable!r}")
    return variable


def build_saver_ops(
    saved: Sequence[Saved], name: str | None, filename: str, reshape: bool, sharded: bool
) -> tuple[Tensor, Tensor, Operation]:
    """The tensor to feed the prefix, the tensor that saves and then gives the prefix, and the op that restores."""
    sources = [x.specs[0]._tensor if isinstance(x := each.variable, SaveableObject) else x for each in saved]
    with name_scope(name, "save", sources):
        prefix = placeholder_with_default(placeholder_with_default(filename, (), "filename"), (), "Const")
        if not sharded:
            return prefix, _save(prefix, saved), _restore(prefix, saved, reshape, "restore_all")
        by_host: dict[str, list[Saved]] = {}
        for each in saved:
            by_host.setdefault(_cpu_beside(each.variable), []).append(each)
        shards = sorted(by_host.items())
        done, restores = _save_shards(prefix, shards), []
        for host, part in shards:
            with device(host):
                restores.append(_restore(prefix, part, reshape, "restore_shard"))
        return prefix, done, group(restores, name="restore_all")


def _cpu_beside(variable: Any) -> str:
    return DeviceSpec.from_string(variable.device).make_merged_spec(DeviceSpec.from_string("/cpu:0")).to_string()


def _save(prefix: Tensor, saved: Sequence[Saved]) -> Tensor:
    keys, specs, _ = zip(*(entry for each in saved for entry in each.entries))
    return with_dependencies([save_v2(prefix, keys, specs, [x for each in saved for x in each.tensors()])], prefix)


def _save_shards(prefix: Tensor, shards: Sequence[tuple[str, Sequence[Saved]]]) -> Tensor:
    inputs = {"inputs_0": prefix, "inputs_1": f"_temp_{os.urandom(16).hex()}/part"}
    temporary, count = make_op("StringJoin", inputs, N=2, separator=""), constant(len(shards), name="num_shards")
    parts = []
    for number, (host, saved) in enumerate(shards):
        with device(host):
            path = make_op("ShardedFilename", {"basename": temporary, "shard": number, "num_shards": count})
            parts.append(_save(path, saved))
    with device(shards[-1][0]):
        merge = make_op("MergeV2Checkpoints", {"checkpoint_prefixes": parts, "prefix": prefix}, delete_old_dirs=True)
        with control_dependencies([merge]):
            return identity(prefix)


def _restore(prefix: Tensor, saved: Sequence[Saved], reshape: bool, name: str) -> Operation:
    keys, specs, types = zip(*(entry for each in saved for entry in each.entries))
    with device("/cpu:0"):
        values = iter(restore_v2(prefix, keys, specs, list(types)))
    assignments: list[Any] = []
    for each in saved:
        if isinstance(variable := each.variable, SaveableObject):
            shapes = [arrays.shape(x) for x in each.tensors()] if reshape else None
            assignments.append(variable.restore([next(values) for _ in variable.specs], shapes))
            continue
        value = next(values)
        is_fixed = variable.shape.is_fully_defined()
        if reshape:
            value = arrays.reshape(value, variable.shape if is_fixed else arrays.shape(variable))
        assignments.append(assign(variable, value, validate_shape=is_fixed and not reshape))
    return group(assignments, name=name)
