"""Show what a TensorFlow file holds.

FILE is a GraphDef, a MetaGraph, a SavedModel, a checkpoint, a Keras model or its weights in HDF5, an event file or a
TFRecord file. Nothing in it is run.
"""

from __future__ import annotations

import argparse
import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from fuseflow import errors
from fuseflow.dtypes import DType
from fuseflow.formats import files, messages
from fuseflow.formats.bundle_reader import BundleReader, entry_shape
from fuseflow.formats.message_files import parse_binary
from fuseflow.formats.records import read_records
from fuseflow.formats.tensors import shape_from_proto
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.graphdef.unsupported import describe, reached_ops
from fuseflow.frontend.saving.saved_model import variables_prefix
from fuseflow.tools.cli import models

MAX_SAMPLED_RECORDS = 100  # enough to see the features of a file of Examples


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a file, a directory, or the prefix of a checkpoint")


def run(args: argparse.Namespace) -> None:
    if (path := models.graph_file(args.file)) is None:
        print(f"{(prefix := models.checkpoint_at(args.file))}: checkpoint")
        _show_checkpoint(str(prefix))
    elif models.is_hdf5(path):
        _show_keras(path)
    elif (first := _first_record(path)) is not None:
        (_show_events if _is_event(first) else _show_records)(path)
    else:
        _show_graphs(models.read_graphs(path), path)


def _table(title: str, rows: Iterable[Sequence[Any]]) -> None:
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells)]
    print(f"\n{title}" if cells else f"\n{title}: none")
    for row in cells:
        print("  " + "  ".join(cell.ljust(width) for cell, width in zip(row, widths)).rstrip())


def _type_name(number: int) -> str:
    try:
        return DType(number).base_dtype.name
    except TypeError:
        return messages.DataType.Name(number) if number in messages.DataType.values() else f"type {number}"


# Graphs


def _show_graphs(message: Any, path: str) -> None:
    is_saved_model = isinstance(message, messages.SavedModel)
    for tags in [sorted(meta.meta_info_def.tags) for meta in message.meta_graphs] if is_saved_model else [None]:
        model = models.import_model(message, path, tags)
        kind = (
            f"SavedModel with tags {','.join(tags)}" if tags is not None else "MetaGraph" if model.meta else "GraphDef"
        )
        print(f"{path}: {kind}, {model.type_counts.total()} nodes")
        _show_model(model, path)
    if is_saved_model and not message.meta_graphs:
        raise ValueError(f"{path} holds no graph: it is truncated or another kind of file")


def _show_keras(path: str) -> None:
    from fuseflow.tools.cli import keras_files  # which loads Keras and h5py

    version, is_whole, weights = keras_files.describe(path)
    print(f"{path}: Keras {'model' if is_whole else 'weights'}, written by Keras {version}")
    count = sum(math.prod(shape) for *_, shape in weights)
    _table(f"Weights by layer ({count:,} values)", ((*row, models.shape_text(shape)) for *row, shape in weights))
    if is_whole:
        try:
            model = keras_files.open_model(path)
        except ValueError as error:  # such as for a layer of the program's own
            print(f"\nThe model cannot be built from the file alone. {error}")
        else:
            _show_model(model, path)


def _described(x: Tensor) -> list[str]:
    return [x.name, x.dtype.base_dtype.name, models.shape_text(x.shape.sizes)]


def _show_model(model: models.Model, path: str) -> None:
    graph, names = model.graph, []
    for key, signature in model.signatures.items():
        sides = {"input": signature.inputs, "output": signature.outputs}
        infos = [(side, name, named[name]) for side, named in sides.items() for name in sorted(named)]
        names += [info.name for side, _, info in infos if side == "output" and info.name]
        _table(
            f"Signature {key} ({signature.method_name})",
            (
                (side, name, x.name, _type_name(x.dtype), models.shape_text(shape_from_proto(x.tensor_shape)))
                for side, name, x in infos
            ),
        )
    outputs = [models.tensor_named(graph, name) for name in names] or models.find_outputs(graph)
    if not names:
        inputs = models.find_inputs(graph)
        _table("Inputs", ([*_described(x), "" if x.op.type == "Placeholder" else "optional"] for x in inputs))
        _table("Outputs", map(_described, outputs))

    prefix = variables_prefix(model.directory) if model.directory is not None else models.checkpoint_at(path)
    if prefix and files.exists(f"{prefix}.index"):
        _show_checkpoint(prefix)
    elif model.start is None:
        _table("Variables", (_described(op.outputs[0]) for op in graph.get_operations() if op.type == "VariableV2"))
    _table("Ops", sorted(model.type_counts.items(), key=lambda item: (-item[1], item[0])))
    needed = describe(reached_ops(outputs, ()))
    rows = [(what, "needed by the outputs" if what in needed else "") for what in describe(graph.get_operations())]
    _table("Unsupported ops", rows)


def _show_checkpoint(prefix: str) -> None:
    reader = BundleReader(prefix)
    entries = {name: reader.entry(name) for name in reader.names()}
    count = sum(math.prod(entry_shape(entry)) for entry in entries.values())
    rows = ((name, _type_name(entry.dtype), models.shape_text(entry_shape(entry))) for name, entry in entries.items())
    _table(f"Variables ({count:,} values in {prefix})", rows)


# Records


def _first_record(path: str) -> bytes | None:
    """None if the file does not start with a whole record, whose checksums make that no accident."""
    try:
        return next(read_records(path), None) if files.isfile(path) else None
    except errors.DataLossError:
        return None


def _is_event(record: bytes) -> bool:
    return b"brain.Event" in record[:32]


def _show_events(path: str) -> None:
    steps: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    count, graphs = 0, list[bytes]()
    for record in read_records(path, may_be_growing=True):
        event, count = parse_binary(messages.Event, record, path), count + 1
        for value in event.summary.value:
            steps[value.tag, str(value.WhichOneof("value")).replace("simple_value", "scalar")].append(event.step)
        graphs = [event.graph_def] if event.graph_def else graphs
    print(f"{path}: event file, {count} events")
    _table("Summaries", ((*key, f"{len(at)} values", f"steps {min(at)} to {max(at)}") for key, at in steps.items()))
    for data in graphs:
        _show_model(models.import_model(parse_binary(messages.GraphDef, data, path), path), path)


def _show_records(path: str) -> None:
    sizes = list(map(len, read_records(path)))
    print(f"{path}: TFRecord file, {len(sizes):,} records of {min(sizes):,} to {max(sizes):,} bytes")
    lengths: defaultdict[tuple[str, str], set[int]] = defaultdict(set)
    for record in itertools.islice(read_records(path), MAX_SAMPLED_RECORDS):
        try:
            features = parse_binary(messages.Example, record, path).features.feature
        except errors.DataLossError:
            return
        for name, feature in features.items():
            if kind := feature.WhichOneof("kind"):
                lengths[name, kind.removesuffix("_list")].add(len(getattr(feature, kind).value))
    rows = ((*key, " to ".join(map(str, sorted({min(n), max(n)}))) + " values") for key, n in sorted(lengths.items()))
    _table(f"Features of the first {min(len(sizes), MAX_SAMPLED_RECORDS)} Examples", rows)
