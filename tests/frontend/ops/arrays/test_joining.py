import numpy as np
import pytest
from helpers import normal, run

import fuseflow as tf

X = normal(2, 6)


def test_stacking(check):
    check(lambda x: [tf.stack([x, -x], -1), *tf.unstack(x, 6, 1)], [np.stack([X, -X], -1), *X.T], X)


def test_concat_and_tile(check):
    def build(x, k):
        return [
            tf.concat([x, x[:, k:], x[:, :0]], -1),
            tf.concat([[], x[0]], 0),
            tf.tile(x, [k, 3]),
            tf.tile(x, [0, 1]),
        ]

    check(build, [np.hstack([X, X[:, 2:]]), X[0], np.tile(X, (2, 3)), X[:0]], X, np.int32(2))


def test_split(check):
    check(
        lambda x, k: tf.split(x, 3, 1) + tf.split(x, [1, k, 2], -1),
        np.hsplit(X, 3) + np.hsplit(X, [1, 4]),
        X,
        np.int32(-1),
    )


def test_the_argument_order_from_before_version_1():
    x = tf.constant(X)
    np.testing.assert_array_equal(run(tf.concat(0, tf.split(1, 2, x))), np.vstack(np.hsplit(X, 2)))


def test_parts_must_have_one_dtype():
    with pytest.raises(TypeError, match="ConcatV2"):
        tf.concat([tf.constant([1]), tf.constant([1.0])], 0)


@pytest.mark.parametrize("repeats, axis", [(2, None), ([3], 0), (0, 1), ([1, 0, 2], -1), ([0, 0], 0)])
def test_repeat(check, repeats, axis):
    check(lambda x: tf.repeat(x, repeats, axis), lambda x: np.repeat(x, repeats, axis), normal(2, 3))


def test_split_takes_its_old_keywords(check):
    check(lambda x: tf.split(split_dim=1, num_split=2, value=x), lambda x: np.split(x, 2, 1), normal(2, 4))
