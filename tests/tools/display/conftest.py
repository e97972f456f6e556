import pytest

import fuseflow as tf


@pytest.fixture
def markup():
    """Text that would be an element, an attribute or an edge if it were not escaped."""
    return "</script></text><img src=x> \"a\" -> 'b' &amp; {c} \\"


@pytest.fixture
def marked_up_ops(graph, markup, tmp_path):
    """Ops with `markup` wherever a file or a program can put it, and with characters that XML and UTF-8 lack."""
    x = tf.placeholder(tf.string, [], "x")
    with tf.name_scope("scope"):
        joined = tf.string_join([x, markup], separator=markup, name="joined")
        last = tf.identity(joined)
    (tmp_path / "<b>.py").write_text(markup)
    last.op.name, last.op.type, last.op.device = 'scope/<b>&"', "<i>\0\udc80", markup
    joined.op.source = str(tmp_path / "<b>.py"), 1
    return graph.get_operations()


@pytest.fixture
def model_ops(graph):
    x = tf.placeholder(tf.float32, [None, 8], "x")
    with tf.device("/gpu:0"):
        hidden = tf.layers.dense(x, 4, tf.nn.relu, name="hidden")
    with tf.device("/cpu:0"):
        logits = tf.layers.dense(hidden, 2, name="logits")
    tf.train.AdamOptimizer().minimize(tf.reduce_sum(logits * 0.5))
    return graph.get_operations()
