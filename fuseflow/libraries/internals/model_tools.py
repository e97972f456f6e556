"""`tensorflow.python.tools`: freezing a checkpoint into a GraphDef, stripping that, and printing a checkpoint."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.formats import messages
from fuseflow.formats.message_files import read_message, write_message
from fuseflow.frontend.graphdef.graph_util import node_name
from fuseflow.frontend.saving import saved_model

_FOLDED = {"Conv2D", "DepthwiseConv2dNative"}
_BATCH_NORMS = {"FusedBatchNorm", "FusedBatchNormV2", "FusedBatchNormV3"}


def _names(text: str | None) -> list[str]:
    return [name for name in (text or "").replace(" ", "").split(",") if name]


@export("python.tools.saved_model_utils.get_meta_graph_def")
def get_meta_graph_def(saved_model_dir: str, tag_set: str) -> Any:
    """The MetaGraphDef that has these tags, which commas separate."""
    return saved_model.tagged(saved_model.read_saved_model(saved_model_dir)[0], _names(tag_set))


@export("python.tools.freeze_graph.freeze_graph")
def freeze_graph(
    input_graph: str | None,
    input_saver: str | None,
    input_binary: bool,
    input_checkpoint: str | None,
    output_node_names: str,
    restore_op_name: Any,
    filename_tensor_name: Any,
    output_graph: str | None,
    clear_devices: bool,
    initializer_nodes: str | None,
    variable_names_whitelist: str = "",
    variable_names_blacklist: str = "",
    input_meta_graph: str | None = None,
    input_saved_model_dir: str | None = None,
    saved_model_tags: str = "serve",
    checkpoint_version: int = 2,
) -> Any:
    """`freeze_graph_with_def_protos`, from the paths of the messages."""

    def read(kind: Any, path: str | None) -> Any:
        return read_message(kind, path, as_text=not input_binary) if path else None

    return freeze_graph_with_def_protos(
        None if input_saved_model_dir else read(messages.GraphDef, input_graph),
        read(messages.SaverDef, input_saver),
        input_checkpoint, output_node_names, restore_op_name, filename_tensor_name, output_graph, clear_devices,
        initializer_nodes, variable_names_whitelist, variable_names_blacklist,
        read(messages.MetaGraphDef, input_meta_graph),
        input_saved_model_dir,
        _names(saved_model_tags),
    )  # fmt: skip


@export("python.tools.freeze_graph.freeze_graph_with_def_protos")
def freeze_graph_with_def_protos(
    input_graph_def: Any,
    input_saver_def: Any,
    input_checkpoint: str | None,
    output_node_names: str,
    restore_op_name: Any,
    filename_tensor_name: Any,
    output_graph: str | None,
    clear_devices: bool,
    initializer_nodes: str | None,
    variable_names_whitelist: str = "",
    variable_names_blacklist: str = "",
    input_meta_graph_def: Any = None,
    input_saved_model_dir: str | None = None,
    saved_model_tags: Sequence[str] | None = None,
    checkpoint_version: int = 2,
) -> Any:
    """What the outputs need of a graph, with its variables as the constants of a checkpoint or a SavedModel.

    Lists of names are strings with commas. As in TensorFlow, the names of the restore op and its input are unused.
    """
    if not input_saved_model_dir and not (input_checkpoint and tf.train.checkpoint_exists(input_checkpoint)):
        raise ValueError(f"Input checkpoint {input_checkpoint!r} doesn't exist")
    if not _names(output_node_names):
        raise ValueError("freeze_graph needs the name of at least one node as output_node_names")
    with tf.Graph().as_default(), tf.Session(config=tf.ConfigProto(allow_soft_placement=True)) as session:
        if input_meta_graph_def:
            graph_def = input_meta_graph_def.graph_def
            saver = tf.train.import_meta_graph(input_meta_graph_def, clear_devices=True)
            _restore(session, saver and saver.saver_def, input_checkpoint)
        elif input_saved_model_dir:
            graph_def = tf.saved_model.load(session, saved_model_tags or [], input_saved_model_dir).graph_def
        elif input_graph_def is None:
            raise ValueError("freeze_graph needs a GraphDef, a MetaGraphDef or a SavedModel")
        else:
            tf.import_graph_def(graph_def := input_graph_def, name="")
            _restore(session, input_saver_def, input_checkpoint)
        session.run(_names(initializer_nodes))
        lists = (_names(names) or None for names in (variable_names_whitelist, variable_names_blacklist))
        frozen = tf.graph_util.convert_variables_to_constants(session, graph_def, _names(output_node_names), *lists)
    for node in frozen.node if clear_devices else ():
        node.device = ""
    if output_graph:
        write_message(frozen, output_graph, as_text=False)
    return frozen


def _restore(session: Any, saver_def: Any, checkpoint: Any) -> None:
    """Without a saver, each variable takes the tensor that the checkpoint has under its name."""
    if saver_def:
        session.run(saver_def.restore_op_name, {saver_def.filename_tensor_name: checkpoint})
        return
    reader = tf.train.NewCheckpointReader(checkpoint)
    variables = [op for op in session.graph.get_operations() if op.type == "VariableV2" and reader.has_tensor(op.name)]
    values = {op: tf.placeholder(op.outputs[0].dtype.base_dtype) for op in variables}
    assignments = [tf.assign(op.outputs[0], value, validate_shape=False).op for op, value in values.items()]
    session.run(assignments, {value: reader.get_tensor(op.name) for op, value in values.items()})


@export("python.tools.strip_unused_lib.strip_unused")
def strip_unused(
    input_graph_def: Any, input_node_names: Sequence[str], output_node_names: Sequence[str], placeholder_type_enum: Any
) -> Any:
    """What the outputs need, with placeholders for the inputs. Those have one DataType, or a list has one for each."""
    if tensors := [name for name in input_node_names if ":" in name]:
        raise ValueError(f"'{tensors[0]}' is the name of a tensor, where that of an op is needed")
    if missing := set(input_node_names) - {node.name for node in input_graph_def.node}:
        raise KeyError(f"The graph lacks these input nodes: {sorted(missing)}")
    types = placeholder_type_enum
    types = dict(zip(input_node_names, types if isinstance(types, list) else [types] * len(input_node_names)))
    result = messages.GraphDef.FromString(input_graph_def.SerializeToString())
    for node in result.node:
        if node.name in types:
            node.op, node.device = "Placeholder", ""
            node.ClearField("input")
            for name in node.attr.keys() - {"shape", "_output_shapes"}:
                del node.attr[name]
            node.attr["dtype"].type = types[node.name]
    return tf.graph_util.extract_sub_graph(result, output_node_names)


@export("python.tools.strip_unused_lib.strip_unused_from_files")
def strip_unused_from_files(
    input_graph: str,
    input_binary: bool,
    output_graph: str,
    output_binary: bool,
    input_node_names: str,
    output_node_names: str,
    placeholder_type_enum: Any,
) -> None:
    """`strip_unused` from one file to another. Lists of names are strings with commas."""
    graph_def = read_message(messages.GraphDef, input_graph, as_text=not input_binary)
    stripped = strip_unused(graph_def, _names(input_node_names), _names(output_node_names), placeholder_type_enum)
    write_message(stripped, output_graph, as_text=not output_binary)


@export("python.tools.optimize_for_inference_lib.optimize_for_inference")
def optimize_for_inference(
    input_graph_def: Any,
    input_node_names: Sequence[str],
    output_node_names: Sequence[str],
    placeholder_type_enum: Any,
    toco_compatible: bool = False,
) -> Any:
    """A frozen graph from its inputs to its outputs, without training nodes, and with its batch norms folded.

    It always suits other runtimes, as with `toco_compatible`: no resize or padding is fused with a convolution.
    """
    stripped = strip_unused(input_graph_def, input_node_names, output_node_names, placeholder_type_enum)
    folded = fold_batch_norms(tf.graph_util.remove_training_nodes(stripped, output_node_names))
    return tf.graph_util.extract_sub_graph(folded, output_node_names)


@export("python.tools.optimize_for_inference_lib.fold_batch_norms")
def fold_batch_norms(input_graph_def: Any) -> Any:
    """A graph in which each constant batch norm after a convolution is scaled weights and a BiasAdd."""
    result = messages.GraphDef.FromString(input_graph_def.SerializeToString())
    nodes = {node.name: node for node in result.node}
    with_statistics = {node_name(text) for node in result.node for text in node.input if re.search(r":[1-9]", text)}
    for norm in list(result.node):
        if norm.op not in _BATCH_NORMS or norm.name in with_statistics or len(norm.input) != 5:
            continue
        convolution, *parameters = (nodes[node_name(text)] for text in norm.input)
        if convolution.op not in _FOLDED or "is_training" not in norm.attr or norm.attr["is_training"].b:
            continue
        constants = [nodes[node_name(convolution.input[1])], *parameters]
        if all(node.op == "Const" for node in constants) and _format(convolution) == _format(norm):
            _fold(result, convolution, norm, *(tf.make_ndarray(node.attr["value"].tensor) for node in constants))
    return result


def _format(node: Any) -> bytes:
    return node.attr["data_format"].s if "data_format" in node.attr else b"NHWC"


def _fold(graph_def: Any, convolution: Any, norm: Any, weights: np.ndarray, *parameters: np.ndarray) -> None:
    """The convolution is copied, since other nodes may use it."""

    def constant(suffix: str, value: np.ndarray) -> str:
        node = graph_def.node.add(name=f"{norm.name}_{suffix}", op="Const")
        node.attr["value"].tensor.CopyFrom(tf.make_tensor_proto(value.astype(weights.dtype)))
        node.attr["dtype"].type = node.attr["value"].tensor.dtype
        return node.name

    gamma, beta, mean, variance = parameters
    scale = gamma / np.sqrt(variance + (norm.attr["epsilon"].f if "epsilon" in norm.attr else 1e-4))
    scaled = graph_def.node.add()
    scaled.CopyFrom(convolution)
    scaled.name = f"{norm.name}_convolution"
    by_output = scale if convolution.op == "Conv2D" else scale.reshape(weights.shape[2:])
    scaled.input[1] = constant("weights", weights * by_output)
    norm.op, norm.input[:] = "BiasAdd", [scaled.name, constant("offset", beta - mean * scale)]
    for name in norm.attr.keys() - {"T", "data_format"}:
        del norm.attr[name]


@export("python.tools.inspect_checkpoint.print_tensors_in_checkpoint_file")
def print_tensors_in_checkpoint_file(
    file_name: str,
    tensor_name: str | None,
    all_tensors: bool,
    all_tensor_names: bool = False,
    count_exclude_pattern: str = "",
) -> None:
    """Prints one tensor, or all, or their names; by default, the type and shape of each. Then it counts the numbers."""
    reader = tf.train.NewCheckpointReader(file_name)
    shapes = reader.get_variable_to_shape_map()
    if not (all_tensors or all_tensor_names or tensor_name):
        print(reader.debug_string().decode())
    for name in sorted(shapes) if all_tensors or all_tensor_names else filter(None, [tensor_name]):
        print("tensor_name: ", name)
        if all_tensors or not all_tensor_names:
            print(reader.get_tensor(name))
    counted = (name for name in shapes if not (count_exclude_pattern and re.search(count_exclude_pattern, name)))
    print(f"# Total number of params: {sum(int(np.prod(shapes[name])) for name in counted)}")
