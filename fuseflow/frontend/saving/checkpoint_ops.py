"""The ops that write and read checkpoints. Each is one call to Python."""

from __future__ import annotations

import functools
import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.dtypes import DType
from fuseflow.formats import messages
from fuseflow.formats.bundle_reader import BundleReader
from fuseflow.formats.bundle_writer import merge_bundles, write_bundle
from fuseflow.formats.slices import TensorSlice
from fuseflow.formats.v1_checkpoints import open_checkpoint, write_v1
from fuseflow.frontend.graph.building import make_operation
from fuseflow.frontend.graph.registry import not_differentiable, on_import, op
from fuseflow.frontend.graph.shape_rules import always, no_outputs, scalar, unknown
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.saving.saveables import OBJECT_GRAPH_KEY
from fuseflow.ir import Value
from fuseflow.refusals import invalid

_STRING = dtypes.string.numpy


def path_in(array: np.ndarray) -> str:
    """The path that a string tensor holds."""
    if np.size(array) != 1:
        raise invalid(f"the prefix must be one string, but it has shape {list(np.shape(array))}")
    return os.fsdecode(np.asarray(array, object).item())


def _named_parts(names: np.ndarray, specs: np.ndarray, count: int) -> list[tuple[bytes, TensorSlice | None]]:
    if names.size != count or specs.size != count:
        raise invalid(f"there are {count} tensors, but {names.size} names and {specs.size} slices")
    try:
        return [
            (name, TensorSlice.parse(spec.decode()) if spec else None) for name, spec in zip(names.flat, specs.flat)
        ]
    except ValueError as error:
        raise invalid(str(error)) from None


def save_v2(prefix: Tensor, names: Sequence[str], specs: Sequence[str], tensors: Sequence[Tensor]) -> Operation:
    inputs = {"prefix": prefix, "tensor_names": names, "shape_and_slices": specs}
    inputs |= {f"tensors_{i}": tensor for i, tensor in enumerate(tensors)}
    return make_operation("SaveV2", inputs, dtypes=tuple(tensor.dtype.base_dtype for tensor in tensors))


def save_v1(path: Tensor, names: Sequence[str], specs: Sequence[str], tensors: Sequence[Tensor]) -> Operation:
    inputs = {"filename": path, "tensor_names": names, "shapes_and_slices": specs}
    inputs |= {f"data_{i}": tensor for i, tensor in enumerate(tensors)}
    return make_operation("SaveSlices", inputs, T=tuple(tensor.dtype.base_dtype for tensor in tensors))


@op("SaveSlices", signature="string string string *T ->", shape=no_outputs, dtype=no_outputs, stateful=True)
@op("SaveV2", signature="string string string *dtypes ->", shape=no_outputs, dtype=no_outputs, stateful=True)
def lower_save(b: Lowering, *operands: Value) -> None:
    write = write_bundle if b.op.type == "SaveV2" else write_v1

    def save(prefix: np.ndarray, names: np.ndarray, specs: np.ndarray, *arrays: np.ndarray) -> list[np.ndarray]:
        tensors = [(*named, array) for named, array in zip(_named_parts(names, specs, len(arrays)), arrays)]
        for name, part, array in tensors:
            if part is not None and part.shape != array.shape:
                raise invalid(f"the slice '{part}' of {os.fsdecode(name)} is given shape {list(array.shape)}")
        write(path_in(prefix), tensors)
        return []

    b.host(save, operands, [])


def restore_v2(
    prefix: Any, names: Sequence[str], specs: Sequence[str], types: Sequence[DType], name: str | None = None
) -> list[Tensor]:
    inputs = {"prefix": prefix, "tensor_names": names, "shape_and_slices": specs}
    return list(make_operation("RestoreV2", inputs, name, dtypes=tuple(types)).outputs)


@op(
    "RestoreV2",
    signature="string string string -> tensors=*dtypes; dtypes:types",
    shape=unknown,
    dtype=lambda op: list(op.attrs["dtypes"]),
    stateful=True,
)
def lower_restore(b: Lowering, prefix: Value, names: Value, specs: Value) -> tuple[Value, ...]:
    outputs = b.op.outputs

    def restore(prefix: np.ndarray, names: np.ndarray, specs: np.ndarray) -> list[np.ndarray]:
        return read_outputs(open_checkpoint(path_in(prefix)), names, specs, outputs)

    return b.host(restore, [prefix, names, specs], [(y.dtype.numpy, y.shape.sizes) for y in outputs])


@on_import("RestoreSlice", signature="string string string -> tensor=dt; dt:type preferred_shard=-1")
@on_import("Restore", signature="string string -> tensor=dt; dt:type preferred_shard=-1")
def import_v1_restore(node: Any, path: Tensor, name: Tensor, spec: Any = "") -> Operation:
    return node.as_op("RestoreV2", [path, name, spec], dtypes=(node.attrs["dt"],))


def read_outputs(
    reader: BundleReader, names: np.ndarray, specs: np.ndarray, outputs: Sequence[Tensor]
) -> list[np.ndarray]:
    """The values of the outputs of a RestoreV2 op. Each fits the variables that it is assigned to."""
    wanted = _named_parts(names, specs, len(outputs))
    if missing := list(dict.fromkeys(os.fsdecode(name) for name, _ in wanted if name not in reader)):
        message = f"Key {missing[0]} not found in checkpoint {reader.prefix}"
        if others := missing[1:]:
            message += f", nor {', '.join(others[:5])}"
        if len(others) > 5:
            message += f" and {len(others) - 5} more"
        if OBJECT_GRAPH_KEY in reader:
            message += ". It was written by `tf.train.Checkpoint`, whose keys are not the names of variables"
        raise errors.NotFoundError(None, None, f"{message}. `tf.train.list_variables` shows what it holds")
    arrays = []
    for (name, part), output in zip(wanted, outputs):
        label, stored = os.fsdecode(name), reader.entry(name).dtype
        if stored != int(output.dtype.base_dtype):
            found = messages.DataType.Name(stored) if stored in messages.DataType.values() else stored
            expected = messages.DataType.Name(int(output.dtype.base_dtype))
            raise invalid(f"{label} has type {found} in {reader.prefix}, but the graph expects {expected}")
        arrays.append(reader.read(name, part))
        for shape in _required_shapes(output):
            if not shape.is_compatible_with(arrays[-1].shape):
                raise invalid(
                    f"Assign requires shapes of both tensors to match: {label} has shape {arrays[-1].shape} in "
                    f"{reader.prefix}, but {shape} in the graph"
                )
    return arrays


def _required_shapes(restored: Tensor) -> list[TensorShape]:
    shapes, pending = [], [restored]
    while pending:
        shapes.append((tensor := pending.pop()).shape)
        for user in tensor.consumers():
            if user.type == "Identity":
                pending += user.outputs
            elif user.type == "Assign" and user.attrs["validate_shape"]:
                shapes.append(user.inputs[0].shape)
    return shapes


@op(
    "MergeV2Checkpoints",
    signature="string string ->; delete_old_dirs=True allow_missing_files==False",
    shape=no_outputs,
    dtype=no_outputs,
    stateful=True,
)
def lower_merge(b: Lowering, sources: Value, prefix: Value, *, delete_old_dirs: bool) -> None:
    def merge(sources: np.ndarray, prefix: np.ndarray) -> list[np.ndarray]:
        merge_bundles([os.fsdecode(source) for source in sources.flat], path_in(prefix), delete_old_dirs)
        return []

    b.host(merge, [sources, prefix], [])


# The string ops with which a sharded saver names its parts.


@op("ShardedFilename", signature="string int32 int32 -> filename=string", shape=scalar, dtype=always(dtypes.string))
def lower_sharded_filename(b: Lowering, base: Value, shard: Value, count: Value) -> tuple[Value, ...]:
    def sharded_filename(base: np.ndarray, shard: np.ndarray, count: np.ndarray) -> list[np.ndarray]:
        return [np.array(b"%s-%05d-of-%05d" % (base.item(), shard.item(), count.item()), object)]

    return b.host(sharded_filename, [b.conform(x, []) for x in (base, shard, count)], [(_STRING, [])])


@op("ShardedFilespec", signature="string int32 -> filename=string", shape=scalar, dtype=always(dtypes.string))
def lower_sharded_filespec(b: Lowering, base: Value, count: Value) -> tuple[Value, ...]:
    def sharded_filespec(base: np.ndarray, count: np.ndarray) -> list[np.ndarray]:
        return [np.array(b"%s-?????-of-%05d" % (base.item(), count.item()), object)]

    return b.host(sharded_filespec, [b.conform(x, []) for x in (base, count)], [(_STRING, [])])


def _joined_shape(op: Operation) -> TensorShape:
    shapes = [x.shape for x in op.inputs if x.shape.rank != 0]
    known = [shape for shape in shapes if shape.rank is not None]
    return functools.reduce(TensorShape.merge_with, known or shapes) if shapes else TensorShape([])


@op("StringJoin", signature="N*string -> string; separator=''", shape=_joined_shape)
def lower_string_join(b: Lowering, *pieces: Value, separator: str | bytes) -> tuple[Value, ...]:
    glue = os.fsencode(separator)

    def string_join(*arrays: np.ndarray) -> list[np.ndarray]:
        like = max(arrays, key=np.ndim)
        columns = [x.ravel().tolist() if x.ndim else [x.item()] * like.size for x in arrays]
        return [np.fromiter(map(glue.join, zip(*columns)), object, like.size).reshape(like.shape)]

    shape = next((piece.shape for piece in pieces if piece.rank), ())
    return b.host(string_join, [b.conform(x, shape) if x.rank else x for x in pieces], [(_STRING, shape)])


not_differentiable(
    "SaveV2", "SaveSlices", "RestoreV2", "MergeV2Checkpoints", "ShardedFilename", "ShardedFilespec", "StringJoin"
)
