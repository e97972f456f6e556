import pytest
from google.protobuf import text_format
from helpers import run

import fuseflow as tf


def names(graph_def):
    return [node.name for node in graph_def.node]


@pytest.mark.parametrize("use_resource", [False, True])
def test_freezing_reaches_into_loops(graph, use_resource):
    w, other = tf.Variable(2.0, use_resource=use_resource), tf.Variable(1.0, name="other")
    tf.identity(tf.while_loop(lambda y: y < 20, lambda y: y * w.read_value(), [w + 1]), "y")
    with tf.Session() as session:
        session.run([w.initializer, other.initializer])
        frozen = tf.graph_util.convert_variables_to_constants(session, graph.as_graph_def(), ["y"])
        kept = tf.graph_util.convert_variables_to_constants(session, session.graph_def, ["other"], None, ["other"])
    assert not {node.op for node in frozen.node} & {"VariableV2", "RefEnter", "Snapshot", "Assign"}
    assert [node.op for node in kept.node] == ["VariableV2"]
    with tf.Graph().as_default():
        assert run(tf.import_graph_def(frozen, None, ["y:0"])) == [24]


def test_sub_graphs_and_training_nodes(graph):
    x = tf.placeholder(tf.float32, name="x")
    tf.identity(tf.negative(tf.check_numerics(tf.identity(x), "bad"), "minus"), "y")
    tf.square(x)
    part = tf.graph_util.extract_sub_graph(graph.as_graph_def(), ["y"])
    lean = tf.graph_util.remove_training_nodes(part, ["y"])
    assert names(part) == ["x", "Identity", "CheckNumerics", "minus", "y"]
    assert (names(lean), lean.node[1].input) == (["x", "minus", "y"], ["x"])
    with pytest.raises(AssertionError, match="y:0 is not in graph"):
        tf.graph_util.extract_sub_graph(part, ["y:0"])


def test_write_graph(graph, tmp_path):
    tf.constant([b"\xff", b"a"])
    text, binary = (tf.train.write_graph(graph, tmp_path / "new", f"g{as_text}", as_text) for as_text in (True, False))
    with open(text) as first, open(binary, "rb") as second:
        assert text_format.Parse(first.read(), tf.GraphDef()) == tf.GraphDef.FromString(second.read())
