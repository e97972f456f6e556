"""Ops that read, write and list whole files."""

from __future__ import annotations

import os
from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.formats import files, globs, paths
from fuseflow.frontend.graph.shape_rules import no_outputs
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops.strings.mapping import for_each, make_string_op, string_op
from fuseflow.ir import Value

__all__ = ["matching_files", "read_file", "write_file"]


@export("read_file", "io.read_file")
def read_file(filename: Any, name: str | None = None) -> Tensor:
    """The contents of a file, as one string."""
    return make_string_op("ReadFile", {"filename": filename}, name)


@string_op("ReadFile", lambda op: op.inputs[0].shape.with_rank(0), signature="string -> contents=string")
def lower_read_file(b: Lowering, filename: Value) -> Any:
    return for_each(b, files.read_bytes, b.conform(filename, []))


@export("write_file", "io.write_file")
def write_file(filename: Any, contents: Any, name: str | None = None) -> Operation:
    """Writes a string to a file, and makes the directories for it."""
    return make_string_op("WriteFile", {"filename": filename, "contents": contents}, name)


@string_op("WriteFile", no_outputs, no_outputs, signature="string string ->")
def lower_write_file(b: Lowering, filename: Value, contents: Value) -> Any:
    def write(name: np.ndarray, data: np.ndarray) -> list[np.ndarray]:
        files.makedirs(paths.dirname(name.item()))
        files.write_bytes(name.item(), data.item())
        return []

    return b.host(write, [b.conform(filename, []), b.conform(contents, [])], [])


@export("matching_files", "io.matching_files")
def matching_files(pattern: Any, name: str | None = None) -> Tensor:
    """The sorted names of the files that match a glob pattern, or any of a vector of them."""
    return make_string_op("MatchingFiles", {"pattern": pattern}, name)


@string_op("MatchingFiles", lambda op: TensorShape([None]), signature="string -> filenames=string")
def lower_matching_files(b: Lowering, patterns: Value) -> Any:
    def match(patterns: np.ndarray) -> list[np.ndarray]:
        return [np.array(sorted(os.fsencode(x) for each in patterns.flat for x in globs.matching(each)), object)]

    return b.host(match, [patterns], [(dtypes.string.numpy, [None])])
