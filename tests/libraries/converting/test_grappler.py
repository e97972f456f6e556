import numpy as np
import pytest

import fuseflow as tf
from fuseflow.libraries.internals.grappler import optimize_graph
from fuseflow.libraries.internals.op_definitions import ApiDefMap


def optimized(kept, *optimizers):
    config, meta = tf.ConfigProto(), tf.train.export_meta_graph()
    config.graph_options.rewrite_options.optimizers.extend(optimizers)
    meta.collection_def["train_op"].node_list.value.extend(kept)
    return optimize_graph(config, meta)


def types(graph_def):
    return {node.name: node.op for node in graph_def.node}


def test_constants_are_folded_and_the_rest_is_pruned():
    x, w = tf.placeholder(tf.float32, [2], "x"), tf.square(tf.constant([2.0, 3.0], name="c"), "w")
    tf.multiply(x, tf.negative(w, "minus"), "y"), tf.exp(x)
    graph_def = optimized(["y:0"])
    assert types(graph_def) == {"x": "Placeholder", "minus": "Const", "y": "Mul"}
    assert types(optimized(["y", "w"]))["minus"] == "Neg"  # since w may be fed
    assert types(optimized(["y"], "function"))["w"] == "Square"
    with tf.Graph().as_default(), tf.Session() as session:
        [y] = tf.import_graph_def(graph_def, {"x:0": tf.ones([2])}, ["y:0"])
        np.testing.assert_array_equal(session.run(y), [-4, -9])


@pytest.mark.parametrize(
    "make", [lambda: tf.random_normal([2]), lambda: tf.fill([1000, 1000], 1.0), lambda: tf.gather([1.0], 5)]
)
def test_what_is_random_or_large_or_fails_is_not_folded(make):
    y = tf.negative(make(), "y")
    assert types(optimized([y.name]))["y"] == "Neg"


def test_op_definitions_say_where_types_come_from():
    values, indices = ApiDefMap().get_op_def("TopKV2").output_arg
    assert (values.name, values.type_attr, indices.name, indices.type) == ("values", "T", "indices", 3)
    assert ApiDefMap().get_op_def("AddN").input_arg[0].number_attr == "N"
    with pytest.raises(ValueError, match="Nothing"):
        ApiDefMap().get_op_def("Nothing")
