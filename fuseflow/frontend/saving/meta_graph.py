"""MetaGraphs: a GraphDef with its collections and its Saver."""

from __future__ import annotations

import copy
import logging
import os
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from fuseflow import errors
from fuseflow.exports import export
from fuseflow.formats import files, messages, paths
from fuseflow.formats.graph_files import read_graph_file
from fuseflow.formats.message_files import parse_binary, write_message
from fuseflow.frontend.graph.graph import Graph
from fuseflow.frontend.graph.graph_keys import GraphKeys
from fuseflow.frontend.graph.registry import signature_of
from fuseflow.frontend.graph.scopes import get_default_graph
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graphdef import attr_values
from fuseflow.frontend.graphdef.exporting.exporter import export_graph
from fuseflow.frontend.graphdef.importing.importer import Importer, as_graph_def, import_nodes
from fuseflow.frontend.graphdef.unsupported import reached_ops
from fuseflow.frontend.inputs.queue_runner import QueueRunner
from fuseflow.frontend.saving.saver import Saver
from fuseflow.frontend.variables.variable import Variable

_log = logging.getLogger("fuseflow")

_OF_VARIABLES = (
    GraphKeys.GLOBAL_VARIABLES, GraphKeys.LOCAL_VARIABLES, GraphKeys.METRIC_VARIABLES, GraphKeys.MODEL_VARIABLES,
    GraphKeys.TRAINABLE_VARIABLES, GraphKeys.MOVING_AVERAGE_VARIABLES, GraphKeys.GLOBAL_STEP,
)  # fmt: skip
_OF_PROTOS = {GraphKeys.SAVERS: Saver, GraphKeys.QUEUE_RUNNERS: QueueRunner}
_OF_CONTEXTS = (GraphKeys.COND_CONTEXT, GraphKeys.WHILE_CONTEXT)  # they describe nodes that an import rebuilds
_UNBOUND, _UNBOUND_KEY = "$unbound_inputs_", "unbound_inputs"  # inputs from outside an exported scope
_WRITING_OPS = ("SaveV2", "SaveSlices", "MergeV2Checkpoints", "WriteFile", "DatasetToTFRecord")
_USERS_PROTOS: dict[str, tuple[Any, Any, Any]] = {}


@export("python.framework.ops.register_proto_function")
def register_proto_function(
    collection_name: str, proto_type: Any = None, to_proto: Any = None, from_proto: Any = None
) -> None:
    """Has meta graphs hold a collection's items as messages: `to_proto(item, export_scope)` and the reverse."""
    if not all(function is None or callable(function) for function in (to_proto, from_proto)):
        raise TypeError("to_proto and from_proto must be callable")
    if collection_name in {*_USERS_PROTOS, *_OF_VARIABLES, *_OF_PROTOS}:
        raise KeyError(f"The collection {collection_name!r} already has its functions")
    _USERS_PROTOS[collection_name] = proto_type, to_proto, from_proto


# Export


@export("train.export_meta_graph")
def export_meta_graph(
    filename: files.Path | None = None,
    meta_info_def: Any = None,
    graph_def: Any = None,
    saver_def: Any = None,
    collection_list: Iterable[str] | None = None,
    as_text: bool = False,
    graph: Graph | None = None,
    export_scope: str | None = None,
    clear_devices: bool = False,
    clear_extraneous_savers: bool = False,
    strip_default_attrs: bool = False,
    save_debug_info: bool = False,
) -> Any:
    """The MetaGraphDef of a graph, which is also written to `filename` if there is one.

    With `export_scope`, it has only the nodes in that name scope, under names relative to it.
    """
    if save_debug_info:
        raise NotImplementedError("save_debug_info is not supported")
    graph = graph or get_default_graph()
    meta = messages.MetaGraphDef(meta_info_def=meta_info_def, saver_def=saver_def)
    meta.meta_info_def.tensorflow_version = meta.meta_info_def.tensorflow_version or "1.15.5"
    if graph_def is None:
        export_graph(graph, add_shapes=True, into=meta.graph_def)
    else:
        meta.graph_def.CopyFrom(as_graph_def(graph_def))
    scope = f"{export_scope.rstrip('/')}/" if export_scope else ""
    collections = {key: graph.get_collection(key) for key in collection_list or graph.get_all_collection_keys()}
    if clear_extraneous_savers and saver_def is not None:
        _drop_other_savers(meta, collections)
    for key, items in collections.items():
        _write_collection(meta, key, items, scope)
    if scope and (unbound := _keep_scope(meta.graph_def, scope)):
        meta.collection_def[_UNBOUND_KEY].bytes_list.value.extend(name.encode() for name in unbound)
    for node in meta.graph_def.node:
        if clear_devices:
            node.device = ""
        if strip_default_attrs:
            _strip_defaults(node)
    meta.meta_info_def.stripped_default_attrs = strip_default_attrs
    if filename:
        files.makedirs(paths.dirname(filename))
        write_message(meta, filename, as_text)
    return meta


def _write_collection(meta: Any, key: str, items: list[Any], scope: str) -> None:
    def all_are(kind: Any) -> bool:
        return all(isinstance(item, kind) for item in items)

    values: list[Any]
    if key in _USERS_PROTOS and (to_proto := _USERS_PROTOS[key][1]):
        try:
            protos = [to_proto(item, export_scope=scope.removesuffix("/") or None) for item in items]
        except Exception as error:  # a Saver must still save
            _log.warning("The collection %r is left out of the meta graph, since its to_proto raised %r", key, error)
            return
        field, values = "bytes_list", [proto.SerializeToString() for proto in protos if proto is not None]
    elif all_are(Variable if key in _OF_VARIABLES else _OF_PROTOS.get(key, ())):
        protos = [item.to_proto(scope or None) for item in items]
        field, values = "bytes_list", [proto.SerializeToString() for proto in protos if proto is not None]
    elif all_are(Tensor | Operation | Variable):
        field, values = "node_list", [item.name.removeprefix(scope) for item in items if item.name.startswith(scope)]
    elif all_are(str | bytes):
        field, values = "bytes_list", [item if isinstance(item, bytes) else item.encode() for item in items]
    elif all_are(int | float | np.number):
        field, values = "int64_list" if all_are(int | np.integer) else "float_list", items
    elif all(hasattr(item, "type_url") for item in items):
        field, values = "any_list", items
    else:
        _log.warning("The collection %r is left out of the meta graph, which cannot hold what is in it", key)
        return
    if values:
        getattr(meta.collection_def[key], field).value.extend(values)


def _remove_nodes(graph_def: Any, is_kept: Callable[[str], bool]) -> None:
    kept = [copy.copy(node) for node in graph_def.node if is_kept(node.name)]
    graph_def.ClearField("node")
    graph_def.node.extend(kept)


def _drop_other_savers(meta: Any, collections: dict[str, list[Any]]) -> None:
    def scope_of(saver_def: Any) -> str:
        return saver_def.restore_op_name.rpartition("/")[0] + "/"

    savers, own = collections.get(GraphKeys.SAVERS, []), scope_of(meta.saver_def)
    collections[GraphKeys.SAVERS] = [saver for saver in savers if scope_of(saver.saver_def) == own]
    others = {node.name.rpartition("/")[0] + "/" for node in meta.graph_def.node if node.op == "RestoreV2"} - {own, "/"}
    others &= {node.name.rpartition("/")[0] + "/" for node in meta.graph_def.node if node.op == "SaveV2"}
    _remove_nodes(meta.graph_def, lambda name: not name.startswith(tuple(others)))


def _keep_scope(graph_def: Any, scope: str) -> list[str]:
    """Leaves only the nodes in a scope, and takes that off their names. It gives the inputs that they now lack."""
    unbound: dict[str, None] = {}

    def renamed(text: str) -> str:
        mark, name = "^" if text.startswith("^") else "", text.removeprefix("^")
        if name.startswith(scope):
            return mark + name.removeprefix(scope)
        unbound[mark + _UNBOUND + name] = None
        return mark + _UNBOUND + name

    _remove_nodes(graph_def, lambda name: name.startswith(scope))
    for node in graph_def.node:
        node.name, node.input[:] = node.name.removeprefix(scope), list(map(renamed, node.input))
        if "_class" in node.attr:
            groups, start = node.attr["_class"].list.s, f"loc:@{scope}".encode()
            groups[:] = [b"loc:@" + group.removeprefix(start) for group in groups if group.startswith(start)]
    return list(unbound)


def _strip_defaults(node: Any) -> None:
    for name, attr in signature.attrs.items() if (signature := signature_of(node.op)) else ():
        is_plain = name in node.attr and attr.kind in ("bool", "int", "float", "str", "ints")
        if is_plain and attr.is_default(attr_values.decode(node.attr[name])):
            del node.attr[name]


# Import


@export("train.import_meta_graph")
def import_meta_graph(
    meta_graph_or_file: Any,
    clear_devices: bool = False,
    import_scope: str | None = None,
    input_map: Mapping[str, Any] | None = None,
    graph: Graph | None = None,
) -> Saver | None:
    """Adds the nodes and the collections of a MetaGraphDef, or of a file that holds one, to `graph` or the default.

    It gives a Saver that can restore the variables, or None if there are none.
    """
    meta = meta_graph_or_file
    if isinstance(meta, str | bytes | os.PathLike):
        meta = read_meta_graph(meta)
    elif not isinstance(meta, messages.MetaGraphDef):
        raise TypeError(f"import_meta_graph needs a MetaGraphDef or the path of one, not a {type(meta).__name__}")
    with (graph or get_default_graph()).as_default():
        return saver_of(meta, import_with_collections(meta, clear_devices, import_scope, input_map))


def read_meta_graph(path: files.Path) -> Any:
    path = os.fsdecode(path)
    if not files.isfile(path):
        advice = f"; did you mean {path}.meta?" if files.exists(f"{path}.meta") else "."
        if files.isdir(path):
            raise OSError(f"{path} is a directory. If it is a SavedModel, it is for tf.saved_model.loader.load")
        raise OSError(f"File {path} does not exist{advice}")
    if files.exists(beside := re.sub(r"\.(index|data-\d+-of-\d+)$", ".meta", path)):
        path = beside
    meta = read_graph_file(path, "MetaGraphDef")
    if not meta.graph_def.node:
        raise files.data_loss(f"Cannot read {path} as a MetaGraphDef: it holds no graph, so it may be truncated")
    return meta


def import_with_collections(
    meta: Any, clear_devices: bool, import_scope: str | None, input_map: Mapping[str, Any] | None
) -> Importer:
    if _UNBOUND_KEY in meta.collection_def:
        unbound = [name.decode() for name in meta.collection_def[_UNBOUND_KEY].bytes_list.value]
        if missing := [name for name in unbound if not {name, f"{name}:0"} & set(input_map or ())]:
            raise ValueError(f"Graph contains unbound inputs: {', '.join(missing)}. Give them in input_map.")
    graph = get_default_graph()
    outer = graph.get_name_scope()
    importer = import_nodes(meta.graph_def, input_map, import_scope or (outer and f"{outer}/"), (), clear_devices)
    variables: dict[str, Variable] = {}
    for key in sorted(meta.collection_def.keys() - {_UNBOUND_KEY, *_OF_CONTEXTS}):
        try:
            items = _read_collection(key, meta.collection_def[key], importer, variables)
        except (KeyError, TypeError, ValueError) as error:
            raise ValueError(f"The collection '{key}' of the meta graph does not match its graph: {error}") from None
        graph.get_collection_ref(key).extend(items)
    return importer


def _read_collection(key: str, collection: Any, importer: Importer, variables: dict[str, Variable]) -> list[Any]:
    field = collection.WhichOneof("kind")
    values = list(getattr(collection, field).value) if field else []
    if field == "bytes_list" and key in _USERS_PROTOS and (from_proto := _USERS_PROTOS[key][2]):
        scope = importer.prefix.removesuffix("/") or None
        return [from_proto(_USERS_PROTOS[key][0].FromString(data), import_scope=scope) for data in values]
    if field == "node_list":
        return list(map(importer.element, values))
    if field == "bytes_list" and key == GraphKeys.SAVERS:
        return [Saver(saver_def=_located(parse_binary(messages.SaverDef, x, "a saver"), importer)) for x in values]
    if field == "bytes_list" and key == GraphKeys.QUEUE_RUNNERS:
        protos = [_located(parse_binary(messages.QueueRunnerDef, x, "a queue runner"), importer) for x in values]
        return list(map(QueueRunner.from_proto, protos))
    if field != "bytes_list" or key not in _OF_VARIABLES:
        return list(map(copy.copy, values))
    protos = [_located(parse_binary(messages.VariableDef, data, "a variable"), importer) for data in values]
    for proto in protos:
        if proto.variable_name not in variables:
            variables[proto.variable_name] = Variable(variable_def=proto)
        variables[proto.variable_name].trainable |= key == GraphKeys.TRAINABLE_VARIABLES  # older files do not say
    return [variables[proto.variable_name] for proto in protos]


def _located(proto: Any, importer: Importer) -> Any:
    """A copy of a SaverDef or its like, with the names that its ops and tensors have been given."""
    located = copy.copy(proto)
    for field, name in proto.ListFields():
        if field.name == "enqueue_op_name":
            located.enqueue_op_name[:] = [importer.element(each).name for each in name]
        elif field.name.endswith("_name"):
            setattr(located, field.name, importer.element(name).name)
    if hasattr(located, "save_slice_info_def") and located.HasField("save_slice_info_def"):
        located.save_slice_info_def.full_name = importer.prefix + located.save_slice_info_def.full_name
    return located


def saver_of(meta: Any, importer: Importer) -> Saver | None:
    graph = importer.shared.graph
    if meta.saver_def.restore_op_name:
        try:
            saver_def = _located(meta.saver_def, importer)
        except (KeyError, ValueError) as error:
            raise ValueError(f"The saver of the meta graph does not match its graph: {error}") from None
        refuse_writing(graph.as_graph_element(saver_def.restore_op_name))
        return Saver(saver_def=saver_def)
    variables = graph.get_collection(GraphKeys.GLOBAL_VARIABLES, re.escape(importer.prefix))
    return (
        Saver({variable.op.name.removeprefix(importer.prefix): variable for variable in variables})
        if variables
        else None
    )


def refuse_writing(target: Tensor | Operation) -> None:
    """Loading runs some ops that the file chooses. They must not write files, nor may their datasets."""
    from fuseflow.frontend.data.functions import may_cache_in_file, ops_inside

    pending, seen = reached_ops([target], ()), set[Operation]()
    while pending:
        if (op := pending.pop()) in seen:
            continue
        seen.add(op)
        if "_initializer" in op.attrs:
            pending += reached_ops([op.attrs["_initializer"]], ())
        if is_dataset := op.type == "Dataset" and not op.definition.is_foreign:
            pending += ops_inside(op.attrs["dataset"])
        prints_to_file = op.type == "PrintV2" and str(op.attrs["output_stream"]).startswith("file://")
        if op.type in _WRITING_OPS or prints_to_file or (is_dataset and may_cache_in_file(op.attrs["dataset"])):
            message = f"Loading this model would run '{op.name}' (op: '{op.type}'), which writes files"
            raise errors.PermissionDeniedError(None, op, message)
