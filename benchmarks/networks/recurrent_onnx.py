"""The recurrent networks of nets.py with ONNX's own LSTM and GRU, so that the peers run them at their best.

tf2onnx finds those ops in a graph that TensorFlow wrote. Of one that fuseflow wrote it makes a Loop, which is slower.
Each function takes the frozen graph's constants by name, and gives the nodes from the feeds to "y:0" and their weights.
"""

import numpy as np
import onnx
from onnx.helper import make_node

OPSET, IR_VERSION = 13, 7


def direction(kernel, bias, width, order):
    """ONNX's W, R and B for one cell. `order` gives, for each of ONNX's gates, its place among TensorFlow's."""
    kernel, bias = (np.concatenate([np.split(x, len(order), -1)[i] for i in order], -1) for x in (kernel, bias))
    return kernel[:-width].T, kernel[-width:].T, np.concatenate([bias, np.zeros_like(bias)])


def dense(x, layer, y):
    return [make_node("MatMul", [x, f"{layer}/kernel"], [layer]), make_node("Add", [layer, f"{layer}/bias"], [y])]


def bilstm_tagger(constants):
    cells = [f"bidirectional_rnn/{side}/lstm_cell" for side in ("fw", "bw")]
    width = len(constants[f"{cells[0]}/bias"]) // 4
    forget_bias = np.float32([0, 0, 1, 0]).repeat(width)
    both = [
        direction(constants[f"{x}/kernel"], constants[f"{x}/bias"] + forget_bias, width, [0, 3, 2, 1]) for x in cells
    ]
    nodes = [
        make_node("Transpose", ["x0:0"], ["steps"], perm=[1, 0, 2]),
        make_node("LSTM", ["steps", *"WRB"], ["states"], hidden_size=width, direction="bidirectional"),
        make_node("Transpose", ["states"], ["by_example"], perm=[2, 0, 1, 3]),
        make_node("Reshape", ["by_example", "shape"], ["joined"]),
        *dense("joined", "dense", "y:0"),
    ]
    return nodes, dict(zip("WRB", map(np.stack, zip(*both))), shape=np.int64([0, 0, -1]))


def gru_classifier(constants):
    kernel, bias = (
        np.concatenate([constants[f"rnn/gru_cell/{part}/{kind}"] for part in ("gates", "candidate")], -1)
        for kind in ("kernel", "bias")
    )
    width = len(bias) // 3
    nodes = [
        make_node("Gather", ["words", "x0:0"], ["embedded"]),
        make_node("Transpose", ["embedded"], ["steps"], perm=[1, 0, 2]),
        make_node("GRU", ["steps", *"WRB", "x1:0"], ["", "last"], hidden_size=width),
        make_node("Squeeze", ["last", "axes"], ["state"]),
        *dense("state", "dense", "sums"),
        make_node("Relu", ["sums"], ["hidden"]),
        *dense("hidden", "dense_1", "y:0"),
    ]
    return nodes, dict(zip("WRB", (x[None] for x in direction(kernel, bias, width, [1, 0, 2]))), axes=np.int64([0]))


NETS = {"bilstm_tagger": bilstm_tagger, "gru_classifier": gru_classifier}


def save(name, constants, feeds, path):
    nodes, weights = NETS[name](constants)
    used = {x for node in nodes for x in node.input}
    stored = [onnx.numpy_helper.from_array(value, x) for x, value in (constants | weights).items() if x in used]
    describe, onnx_type = onnx.helper.make_tensor_value_info, onnx.helper.np_dtype_to_tensor_dtype
    inputs = [describe(x, onnx_type(value.dtype), value.shape) for x, value in feeds.items()]
    graph = onnx.helper.make_graph(nodes, name, inputs, [describe("y:0", onnx.TensorProto.FLOAT, None)], stored)
    opsets = [onnx.helper.make_opsetid("", OPSET)]
    onnx.save(onnx.helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION), path)
