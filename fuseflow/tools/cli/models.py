"""Opens whatever holds a graph, and finds its inputs and outputs."""

from __future__ import annotations

import difflib
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from fuseflow.formats import files, messages, paths
from fuseflow.formats.graph_files import StreamedGraphDef, read_graph_file
from fuseflow.frontend.graph.graph import Graph
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graphdef.importing.importer import import_nodes
from fuseflow.frontend.lowering.pruning import needed_ops
from fuseflow.frontend.saving import meta_graph, saved_model
from fuseflow.frontend.saving.checkpoint_state import latest_checkpoint

_PLACEHOLDERS = ("Placeholder", "PlaceholderWithDefault")
# The scopes of what trains, saves and checks and of datasets' functions, and the nodes that list the results of
# fuseflow's conds and loops.
_BOOKKEEPING = re.compile(
    r"(^|/)((gradients|save|assert_[a-z_]+|report_[a-z_]+|Dataset_[a-z_]+)(_\d+)?/|(If|While)(_\d+)?$)"
)


@dataclass
class Model:
    """A graph in a file. `meta` is None for a GraphDef, and `directory` for all but a SavedModel.

    A Keras model has `start`, which gives its variables their values in a session.
    """

    graph: Graph
    type_counts: Counter[str]
    meta: Any = None
    saver: Any = None
    directory: str | None = None
    start: Callable[[Any], None] | None = None

    @property
    def signatures(self) -> dict[str, Any]:
        named = self.meta.signature_def if self.meta else {}
        return {key: named[key] for key in sorted(named) if not key.startswith("__")}


def checkpoint_at(path: str) -> str | None:
    """The prefix of the checkpoint that `path` names: by its prefix, a file, its directory or the state file."""
    if files.isdir(path) or (files.isfile(path) and os.path.basename(path) == "checkpoint"):
        return latest_checkpoint(path if files.isdir(path) else paths.dirname(path) or ".")
    prefix = re.sub(r"\.(index|meta|data-\d+-of-\d+)$", "", path)
    return prefix if files.exists(f"{prefix}.index") and (prefix != path or not files.exists(path)) else None


def graph_file(path: str) -> str | None:
    """The file or the SavedModel that holds the graph that `path` names. None for a checkpoint without one."""
    if saved_model.contains_saved_model(path):
        return path
    if prefix := checkpoint_at(path):
        return f"{prefix}.meta" if files.exists(f"{prefix}.meta") else None
    if files.isdir(path):
        # TensorFlow Serving keeps each version of a model in a directory that is named by its number.
        versions = [name for name in files.listdir(path) if name.isdecimal()]
        if not versions or not saved_model.contains_saved_model(newest := paths.join(path, max(versions, key=int))):
            raise ValueError(f"{path} is a directory that holds neither a SavedModel nor a checkpoint")
        return newest
    return f"{path}.meta" if not files.exists(path) and files.exists(f"{path}.meta") else path


def is_hdf5(path: str) -> bool:
    """By its first bytes, or by its name, so that the reader of HDF5 says what is wrong with it."""
    if not files.isfile(path):
        return False
    with files.reading(path, reads_ahead=False) as file:
        return file.read(4) == b"\x89HDF" or path.lower().endswith((".h5", ".hdf5", ".keras"))


def read_graphs(path: str) -> Any:
    """The GraphDef, MetaGraphDef or SavedModel that `graph_file` has found."""
    if files.isdir(path):
        return saved_model.read_saved_model(path)[0]
    return StreamedGraphDef.open(path) or read_graph_file(path)


def import_model(message: Any, path: str, tags: Iterable[str] | None = None) -> Model:
    """Of a SavedModel it takes the meta graph that has these tags; by default, the only one or that for serving."""
    directory = None
    if isinstance(message, messages.SavedModel):
        directory, choices = path if files.isdir(path) else paths.dirname(path), message.meta_graphs
        try:
            is_plain = tags is None and len(choices) == 1
            message = (
                choices[0] if is_plain else saved_model.tagged(message, [saved_model.SERVING] if tags is None else tags)
            )
        except RuntimeError as error:
            raise ValueError(f"{error}; choose with --tags") from None
    elif tags is not None:
        raise ValueError(f"--tags is for a SavedModel, which {path} is not")
    meta = message if isinstance(message, messages.MetaGraphDef) else None
    with Graph().as_default() as graph:
        if meta is None:
            importer, saver = import_nodes(message, None, "", clear_devices=True), None
        else:
            importer = meta_graph.import_with_collections(meta, True, None, None)
            saver = meta_graph.saver_of(meta, importer)
    counts = importer.shared.type_counts
    if not counts:
        raise ValueError(f"{path} holds no nodes: it is empty, truncated or another kind of file")
    return Model(graph, counts, meta, saver, directory)


def tensor_named(graph: Graph, name: str) -> Tensor:
    """The tensor of this name, or the first output of the op."""
    try:
        return graph.get_tensor_by_name(name if ":" in name else f"{name}:0")
    except KeyError:
        near = difflib.get_close_matches(name, [op.name for op in graph.get_operations() if op.block is None])
        hint = f"; did you mean {' or '.join(near)}?" if near else ""
        raise ValueError(f"The graph has no tensor '{name}'{hint}") from None


def _is_bookkeeping(op: Operation) -> bool:
    """Whether it is there to train, save or report, rather than to compute a result."""
    changes_state = bool(op.definition.refs) and not op.definition.is_foreign
    return changes_state or "Summary" in op.type or bool(_BOOKKEEPING.search(op.name))


def _computing_ops(graph: Graph) -> Iterator[Operation]:
    skipped: set[Operation] = set()
    for op in graph.get_operations():
        is_holder = "regions" in op.attrs
        if (_is_bookkeeping(op) and not is_holder) or any(x.op in skipped for x in op.inputs):
            skipped.add(op)
        elif op.block is None and op.outputs:
            yield op


def find_outputs(graph: Graph) -> list[Tensor]:
    """The tensors that nothing is computed from, and that depend on a placeholder if there is any."""
    ops = list(_computing_ops(graph))
    used = {x.op for op in ops for x in op.inputs} | {x for op in graph.get_operations() for x in op.control_inputs}
    varying: set[Operation] = set()
    for op in ops:
        if op.type in _PLACEHOLDERS or any(x.op in varying for x in op.inputs):
            varying.add(op)
    ends = [
        op for op in ops if op not in used and op.inputs and op.type != "Placeholder" and (op in varying or not varying)
    ]
    return [x for op in ends for x in op.outputs if x.dtype.is_numpy_compatible and not _is_leftover(op)]


def _is_leftover(op: Operation) -> bool:
    """Whether it only reads a parameter, or is a cond's copy of its predicate, which the imported `If` may not use."""
    if op.type != "Identity":
        return False
    return op.inputs[0].op.type in ("Const", "VariableV2") or op.name.endswith("/pred_id")


def find_inputs(graph: Graph) -> list[Tensor]:
    """The placeholders, but for those of savers."""
    ops = (op for op in graph.get_operations() if op.type in _PLACEHOLDERS and not _BOOKKEEPING.search(op.name))
    return [op.outputs[0] for op in ops]


def missing_inputs(fetches: Iterable[Tensor], fed: Iterable[Tensor]) -> list[Tensor]:
    return [op.outputs[0] for op in needed_ops(fetches, set(fed)) if op.type == "Placeholder"]


def shape_text(sizes: Iterable[int | None] | None) -> str:
    return "unknown rank" if sizes is None else f"[{', '.join('?' if size is None else str(size) for size in sizes)}]"
