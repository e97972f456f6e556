"""`tensorflow.python.grappler`, with which converters tidy a graph before they read it."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

import numpy as np

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.formats.tensors import tensor_to_proto
from fuseflow.frontend.graph.graph import Graph
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graphdef.graph_util import node_name

MAX_GROWTH = 2**16  # elements by which a folded constant may be larger than what it is computed from


@export("python.grappler.tf_optimizer.OptimizeGraph")
def optimize_graph(
    config_proto: Any,
    metagraph: Any,
    verbose: bool = True,
    graph_id: bytes = b"graph_to_optimize",
    cluster: Any = None,
    strip_default_attributes: bool = False,
) -> Any:
    """The nodes that the collection "train_op" needs, with functions inlined and, unless that is off, constants folded.

    The other rewrites change no result, so asking for them is only a hint, as are the last four arguments.
    """
    if "train_op" not in metagraph.collection_def:
        raise tf.errors.InvalidArgumentError(
            None, None, 'The meta graph needs the collection "train_op" of its results'
        )
    kept = list(map(node_name, metagraph.collection_def["train_op"].node_list.value))
    with Graph().as_default() as graph:
        tf.import_graph_def(metagraph.graph_def, name="")
    options = config_proto.graph_options
    graph_def = tf.graph_util.extract_sub_graph(graph.as_graph_def(add_shapes=options.infer_shapes), kept)
    rewrites = options.rewrite_options
    folds = "constfold" in rewrites.optimizers if rewrites.optimizers else rewrites.constant_folding != rewrites.OFF
    if folds and not rewrites.disable_meta_optimizer:
        nodes = {node.name: node for node in graph_def.node}
        for x, value in _constants(graph, nodes, set(kept)).items():
            node = nodes[x.op.name]
            node.op = "Const"
            node.ClearField("input")
            node.ClearField("attr")
            node.attr["dtype"].type = x.dtype.as_datatype_enum
            tensor_to_proto(np.asarray(value, x.dtype.numpy), node.attr["value"].tensor)
    return tf.graph_util.extract_sub_graph(graph_def, kept)


def _size(x: Tensor) -> int:
    return x.shape.num_elements() or 0


def _is_foldable(op: Operation) -> bool:
    if op.definition.stateful or op.definition.is_foreign or op.block is not None or "regions" in op.attrs:
        return False
    if op.control_inputs or len(op.outputs) != 1 or op.type == "PlaceholderWithDefault":
        return False
    [x] = op.outputs
    is_small = x.shape.is_fully_defined() and _size(x) <= sum(map(_size, op.inputs)) + MAX_GROWTH
    return op.type == "Const" or (bool(op.inputs) and x.dtype.is_numpy_compatible and is_small)


def _constants(graph: Graph, nodes: Collection[str], kept: Collection[str]) -> dict[Tensor, Any]:
    """The values of the last tensors that come from constants alone. None comes after a kept node, which may be fed."""
    known: dict[Operation, None] = {}
    for op in graph.get_operations():
        is_fixed = all(x.op in known and x.op.name not in kept for x in op.inputs)
        if op.name in nodes and is_fixed and _is_foldable(op):
            known[op] = None
    ends = [
        op.outputs[0]
        for op in known
        if op.inputs and (op.name in kept or any(user not in known for user in op.outputs[0].consumers()))
    ]
    copies = {x: x.op.inputs[0].op for x in ends if x.op.type == "Identity" and x.op.inputs[0].op.type == "Const"}
    values = {x: source.attrs["value"] for x, source in copies.items()}  # a frozen graph's weights, which need no run
    if computed := [x for x in ends if x not in copies]:
        with tf.Session(graph=graph, config=tf.ConfigProto(allow_soft_placement=True)) as session:
            try:
                values |= zip(computed, session.run(computed))
            except tf.errors.OpError:
                return values  # the others fail when the graph is run, if it needs them
    return values
