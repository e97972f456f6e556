import gc

import numpy as np
import pytest
from helpers import normal, run

import fuseflow as tf


def again(graph, tensors, scope="copy"):
    """The values of these tensors after the graph has been exported and imported."""
    with tf.Graph().as_default():
        return run(tf.import_graph_def(graph.as_graph_def(), None, [x.name for x in tensors], scope))


def test_a_node_has_what_tensorflow_would_give_it(graph):
    x = tf.placeholder(tf.float64, [None, 2], "x")
    with tf.device("/cpu:0"), tf.control_dependencies([tf.no_op("first")]):
        node = tf.matmul(x, x, transpose_b=True, name="y").op.node_def
    assert (node.name, node.op, node.input, node.device) == ("y", "MatMul", ["x", "x", "^first"], "/device:CPU:0")
    assert (node.attr["T"].type, node.attr["transpose_a"].b, node.attr["transpose_b"].b) == (2, False, True)
    assert tf.Session().graph_def.node[-1] == node
    assert [node.name for node in graph.as_graph_def(from_version=2).node] == ["y"]
    [shape] = graph.as_graph_def(add_shapes=True).node[0].attr["_output_shapes"].list.shape
    assert [dim.size for dim in shape.dim] == [-1, 2]


def test_second_derivatives_of_a_loop_survive(graph):
    x, w = tf.constant(normal(3, 2)), tf.constant([0.7, -0.4])
    first = tf.gradients(tf.scan(lambda h, row: tf.tanh(h * w + row), x), [x, w])
    second = tf.gradients([g * g for g in first], [x, w])
    for got, want in zip(again(graph, second), run(second)):
        np.testing.assert_allclose(got, want, 1e-5)


def test_a_loop_waits_for_ops_outside_it():
    count = tf.Variable(0, name="count")
    with tf.control_dependencies([count.initializer]):
        bump = count.assign_add(5)

    def body(i):
        with tf.control_dependencies([bump]):
            return i + count.read_value()

    assert again(count.graph, [tf.while_loop(lambda i: i < 7, body, [0])]) == [10]


def test_a_python_function_is_known_only_while_its_graph_lives():
    with tf.Graph().as_default() as source:
        tf.py_func(lambda x: x + 1, [1.0], tf.float64, name="y")
    nodes = source.as_graph_def()
    with tf.Graph().as_default():
        assert not tf.import_graph_def(nodes, None, ["y"])[0].definition.is_foreign
    del source
    gc.collect()
    with pytest.raises(tf.errors.UnimplementedError, match="does not hold the Python function"):
        run(tf.import_graph_def(nodes, None, ["y:0"]))
