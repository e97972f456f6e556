"""Small GraphDefs that ask for a great deal, or that hold what no Python function would have let through."""

import numpy as np
import pytest
from damaging import HUGE
from graph_defs import const, graph_def
from helpers import run

import fuseflow as tf
from fuseflow.frontend.graphdef.importing.nesting import MAX_NESTING

F = tf.float32


def calls(depth, copies):
    """The node "y" calls a function, which calls the next `copies` times, and so on. The last negates."""
    result = graph_def(const("x", 1), ("y", "f0", "x", {}))
    for level in range(depth):
        arguments = {"input_arg": [{"name": "n0", "type": 1}], "output_arg": [{"name": "y", "type": 1}]}
        function = result.library.function.add(signature={"name": f"f{level}", **arguments})
        tensor = "n0"
        for i in range(1, copies + 1):
            function.node_def.add(name=f"n{i}", op=f"f{level + 1}" if level + 1 < depth else "Neg", input=[tensor])
            tensor = f"n{i}:y:0"
        function.ret["y"] = tensor
    return result


def nested(depth):
    """The node "y" is inside this many conds and loops, in turn."""

    def wrapped(level, x):
        if level == depth:
            return -x
        if level % 2:
            return tf.cond(x > 0, lambda: wrapped(level + 1, x), lambda: x)
        return tf.while_loop(lambda y: y > 0, lambda y: wrapped(level + 1, y), [x])

    with tf.Graph().as_default() as graph:
        tf.identity(wrapped(0, tf.placeholder_with_default(1.0, [])), "y")
    return graph.as_graph_def()


def padded_constant(size):
    result = graph_def(const("y", 1))
    result.node[0].attr["value"].tensor.MergeFrom(tf.make_tensor_proto(2.0))
    result.node[0].attr["value"].tensor.tensor_shape.dim.add(size=size)
    return result


def long_lists():
    return graph_def(const("x", 1), *((f"y{i}", "Unpack", "x", {"num": 10**6}) for i in range(99)))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: calls(40, 2), "past the limit of 1048576 nodes"),
        (lambda: calls(2000, 1), "called through more than 64"),
        (lambda: nested(MAX_NESTING + 1), "inside more than 64"),
        (lambda: padded_constant(2**30), "limit of 2 GiB"),
        (long_lists, "limit of 1048576 tensors"),
        (lambda: graph_def(("x", "Odd", "", {}), ("z", "Odd", "x:999999", {}), ("y", "Odd", "z:999999", {})), "limit"),
        (lambda: graph_def(("y", "Const", "", {"value": np.array(1.0), "dtype": F})), "value of type float64"),
        (lambda: graph_def(const("a", 1), const("b", 1, np.int32), ("y", "Add", "a b", {})), "was passed int32"),
        (lambda: graph_def(("y", "Identity", "", {"future": True})), "has 0 inputs"),
    ],
)
def test_refusals(make, message):
    with pytest.raises(ValueError, match=message):
        tf.import_graph_def(make())


@pytest.mark.parametrize("make", [lambda: calls(MAX_NESTING, 1), lambda: nested(MAX_NESTING)])
def test_the_deepest_nesting_runs(make):
    assert run(tf.import_graph_def(make(), None, ["y:0"])) == [-1]


@pytest.mark.parametrize("op_type", ["Sum", "Reshape", "Tile"])
def test_a_huge_constant_of_one_value_is_not_spelled_out(op_type):
    sizes = ("n", "Const", "", {"value": np.broadcast_to(np.int32(0), HUGE), "dtype": tf.int32})
    tf.import_graph_def(graph_def(const("x", [1]), sizes, ("y", op_type, "x n", {})))


@pytest.mark.parametrize(
    "node",
    [
        ("y", "MaxPool", "x", {"ksize": [1, 1, 1, 1], "strides": [1, 0, 1, 1], "padding": "SAME"}),
        ("y", "Exp", "n", {}),
        ("y", "TruncatedNormal", "n", {"dtype": tf.string}),
    ],
)
def test_a_node_that_makes_no_sense_is_named(node):
    nodes = graph_def(("x", "Placeholder", "", {"dtype": F}), const("n", [2], np.int32), node)
    tf.import_graph_def(nodes, name="")
    with pytest.raises(tf.errors.InvalidArgumentError, match=f'{node[1]} "y".* that its GraphDef gives it'):
        run("y:0", {"x:0": np.ones((1, 2, 2, 1))})
