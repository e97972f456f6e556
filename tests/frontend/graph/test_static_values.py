import fuseflow as tf
from fuseflow.frontend.graph.static_values import constant_value, constant_value_as_shape


def test_a_deep_chain_does_not_overflow_the_stack():
    x = tf.constant(7)
    for _ in range(3000):
        x = tf.identity(x)
    assert constant_value(x) == 7


def test_a_default_is_not_a_constant():
    assert constant_value(tf.placeholder_with_default(1, [])) is None


def test_only_a_value_that_was_used_cannot_be_fed(graph):
    used, unused = tf.constant(1), tf.constant(2)
    assert constant_value(tf.identity(used)) == 1
    assert constant_value(tf.convert_to_tensor([unused, tf.placeholder(tf.int32, [])])) is None
    assert not graph.is_feedable(used) and graph.is_feedable(unused)


def test_partly_known_shapes():
    size = tf.placeholder(tf.int32, [])
    assert constant_value_as_shape(tf.convert_to_tensor([size, 3, -1])).as_list() == [None, 3, None]
    assert constant_value_as_shape(tf.placeholder(tf.int32, [2])).as_list() == [None, None]
    assert constant_value_as_shape(tf.placeholder(tf.int32)).rank is None


def test_set_shape_reveals_more():
    x = tf.placeholder(tf.float32, [None, 3])
    shape = tf.shape(x)
    assert constant_value(shape) is None
    x.set_shape([2, 3])
    assert constant_value(shape).tolist() == [2, 3]


def test_a_value_that_waits_for_other_ops_gives_shapes_but_cannot_replace_its_tensor():
    limited = tf.train.limit_epochs(tf.constant([2, 3]), 1)
    assert tf.zeros(limited).shape.as_list() == [2, 3]
    assert tf.get_static_value(limited) is None and tf.get_static_value(limited[0]) is None
