"""Names that old programs use, for things that the other tests reach by newer names or by operators."""

import pytest

import fuseflow as tf


@pytest.mark.parametrize(
    ("build", "expected"),
    [
        (lambda x: tf.arg_max(x, dimension=0), 2),
        (lambda x: tf.logical_or(tf.greater(x, 3), x < 0), [True, False, True]),
        (lambda x: tf.floor_div(x, 2), [-1, 1, 3]),
        (lambda x: tf.global_norm([x[:1], x[1:]]), 7),
        (lambda x: x[:, tf.newaxis], [[-2], [3], [6]]),
    ],
)
def test_ops(build, expected):
    assert tf.Session().run(build(tf.constant([-2.0, 3.0, 6.0]))).tolist() == expected


def test_variables():
    with tf.variable_scope("model"):
        first = tf.get_variable("w", initializer=2.0)
        tf.get_variable_scope().reuse_variables()
        assert tf.get_collection(tf.GraphKeys.TRAINABLE_VARIABLES) == [tf.get_variable("w")]
    with tf.Session() as session:
        session.run(tf.initialize_all_variables())
        assert first.eval() == 2


def test_what_files_hold():
    assert tf.saved_model.tag_constants.SERVING == "serve"
    assert tf.train.FloatList(value=[1]).SerializeToString() == b"\n\x04\x00\x00\x80?"
