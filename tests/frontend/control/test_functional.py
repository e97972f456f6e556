import numpy as np
import pytest
from helpers import fed, normal, run

import fuseflow as tf


def test_scan_in_both_directions():
    x = tf.placeholder(tf.float32, [None, 2])
    scans = [tf.scan(tf.add, x), tf.scan(tf.add, x, reverse=True), tf.scan(tf.add, x, tf.ones([2]), reverse=True)]
    with tf.Session() as session:
        for count in (4, 1, 3, 5):
            array = normal(count, 2)
            backwards = np.cumsum(array[::-1], 0)[::-1]
            np.testing.assert_allclose(
                session.run(scans, {x: array}), [array.cumsum(0), backwards, backwards + 1], 1e-4
            )


def test_folds_go_in_order():
    def append(number, digit):
        return number * 10 + digit

    got = fed(lambda x: [tf.foldl(append, x), tf.foldr(append, x), tf.foldl(append, x, 9)], np.int32([1, 2, 3]))
    assert got == [123, 321, 9123]


def test_map_over_structures():
    def build(x, y):
        return tf.map_fn(
            lambda pair: {"sum": pair[0] + pair[1], "big": pair[0] > 1}, (x, y), {"sum": x.dtype, "big": tf.bool}
        )

    got = fed(build, [1, 2], [10, 20])
    assert (got["sum"].tolist(), got["big"].tolist()) == ([11, 22], [False, True])


def test_map_with_a_size_that_comes_from_data():
    def positives(x):
        return tf.map_fn(lambda row: tf.boolean_mask(row, row > 0), x)

    assert fed(positives, [[1, 0, 2], [0, 3, 4]]).tolist() == [[1, 2], [3, 4]]
    with pytest.raises(tf.errors.InvalidArgumentError):
        fed(positives, [[1, 0, 2], [0, 0, 4]])


def test_no_rows():
    x = tf.zeros([0, 2])
    y = tf.scan(tf.multiply, x, tf.ones([2]))
    assert y.shape == (0, 2)
    assert [each.shape for each in run([y, tf.map_fn(tf.exp, x), *tf.gradients(y, x)])] == [(0, 2)] * 3
    with pytest.raises(tf.errors.InvalidArgumentError, match="out of range"):
        run(tf.foldl(tf.add, x))


def test_a_list_is_a_structure():
    with pytest.raises(ValueError, match="rank 1 or more"):
        tf.map_fn(tf.exp, [1.0, 2.0])
