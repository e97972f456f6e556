import itertools

import numpy as np
import pytest
from helpers import fed, normal

import fuseflow as tf

X = normal(3, 4, 5)


def test_basic_indexing_matches_numpy(check):
    def build(x):
        return [x[-1], x[:, 1:, ::-2], x[None, ..., 2, None], x[5:], x[:, -9:9, 3:0:-1], x[2, 3, 4], x[()], x[x > 0]]

    check(build, build, X)


@pytest.mark.parametrize("step", [1, 2, -1, -3])
def test_bounds_from_data_follow_python(step):
    x, ends = tf.placeholder(tf.int32, [None]), tf.placeholder(tf.float32, [2])
    start, stop = tf.unstack(tf.cast(ends, tf.int32))
    parts = [x[start:stop:step], x[start::step], x[:stop:step]]
    with tf.Session() as session:
        for size, a, b in itertools.product((0, 4, 5), range(-6, 7), range(-6, 7, 2)):
            items = list(range(size))
            got = session.run(parts, {x: items, ends: [a, b]})
            assert [part.tolist() for part in got] == [items[a:b:step], items[a::step], items[:b:step]]


def test_slice(check):
    def build(x, k):
        return [tf.slice(x, [0, 1, 2], [k, 2, -1]), x[:, k], x[tf.cast(k, tf.int64), k], tf.strided_slice(x, [1], [k])]

    check(build, [X[:, 1:3, 2:], X[:, -1], X[-1, -1], X[1:-1]], X, np.int32(-1))


def test_a_bound_from_data_leaves_the_other_sizes_static():
    # Squeezing without axes works only on sizes that are known when the step is built.
    got = fed(lambda x, k: tf.squeeze(x[1:2, tf.cast(k, tf.int32)]), X, 2.0)
    np.testing.assert_array_equal(got, X[1, 2])


@pytest.mark.parametrize(
    "build",
    [
        lambda x, k: x[k],
        lambda x, k: x[-k - 1],
        lambda x, k: tf.slice(x, [k - 1, 0, 0], [2, 1, 1]),
        lambda x, k: tf.slice(x, [-k, 0, 0], [1, 1, 1]),
        lambda x, k: tf.slice(x, [k + 1, 0, 0], [-1, 1, 1]),
        lambda x, k: tf.slice(x, [2, 0, 0], [1 - k, 1, 1]),
        lambda x, k: tf.split(x, [k + 1, -1]),
        lambda x, k: tf.pad(x, [[k, 0], [0, 0], [0, 0]], "REFLECT"),
    ],
)
def test_reaching_outside_fails(build):
    with pytest.raises(tf.errors.InvalidArgumentError):
        fed(lambda x, k: build(x, tf.cast(k, tf.int32)), X, 3.0)


@pytest.mark.parametrize("key", [1.0, "a", np.array([0, 1]), (0, [1])])
def test_other_indices_are_refused(key):
    with pytest.raises(TypeError, match="valid indices"):
        tf.constant(X)[key]
