"""Pools, against a loop over the windows."""

import itertools

import numpy as np
import pytest
from helpers import fed, normal

import fuseflow as tf


def reference(kind, x, sizes, strides, padding, dilations=None):
    """The output, weights for it, and the gradient of the weighted sum. The lists cover every axis."""
    members = []
    for extent, size, stride, dilation in zip(x.shape, sizes, strides, dilations or [1] * x.ndim):
        span = (size - 1) * dilation + 1
        count = -(-extent // stride) if padding == "SAME" else (extent - span) // stride + 1
        before = max(0, (count - 1) * stride + span - extent) // 2
        starts = range(-before, count * stride - before, stride)
        members.append([[i for i in range(start, start + span, dilation) if 0 <= i < extent] for start in starts])
    y, dx = np.zeros([len(windows) for windows in members]), np.zeros(x.shape)
    dy = normal(*y.shape, seed=3, dtype=np.float64)
    for index in np.ndindex(y.shape):
        pixels = list(itertools.product(*(windows[i] for windows, i in zip(members, index))))
        if kind == "MAX":
            pixels = [max(pixels, key=lambda pixel: x[pixel])]
        for pixel in pixels:
            y[index] += x[pixel] / len(pixels)
            dx[pixel] += dy[index] / len(pixels)
    return y, dy, dx


def with_ties(*shape):
    return np.round(normal(*shape, dtype=np.float64)) - 3


def assert_matches(pool, x, want):
    y, dy, dx = want
    probe = normal(*x.shape, seed=4, dtype=np.float64)

    def build(x, dy):
        pooled = pool(x)
        assert pooled.shape.as_list() == list(y.shape)
        [grad] = tf.gradients(pooled, x, dy)
        return pooled, grad, tf.gradients(grad, dy, tf.constant(probe))[0]

    got_y, got_dx, transposed = fed(build, x, dy)
    np.testing.assert_allclose(got_y, y, atol=1e-12)
    np.testing.assert_allclose(got_dx, dx, atol=1e-12)
    np.testing.assert_allclose(np.sum(transposed * dy), np.sum(probe * dx))


POOLS = {"MAX": tf.nn.max_pool_v2, "AVG": tf.nn.avg_pool_v2}


@pytest.mark.parametrize("kind", POOLS)
@pytest.mark.parametrize(
    ("shape", "sizes", "strides", "padding", "data_format"),
    [
        ((2, 7, 6, 2), [1, 2, 2, 1], [1, 2, 2, 1], "SAME", None),
        ((2, 7, 6, 2), [1, 2, 2, 1], [1, 2, 2, 1], "VALID", None),
        ((2, 7, 6, 2), [1, 3, 3, 1], [1, 2, 2, 1], "SAME", None),
        ((2, 7, 6, 2), [1, 3, 4, 1], [1, 1, 1, 1], "SAME", None),
        ((2, 7, 6, 2), [1, 2, 1, 1], [1, 3, 4, 1], "SAME", None),
        ((2, 7, 6, 2), [1, 7, 6, 1], [1, 1, 1, 1], "VALID", None),
        ((2, 3, 2, 6), [1, 1, 1, 2], [1, 1, 1, 2], "VALID", None),
        ((2, 2, 7, 6), [1, 1, 3, 2], [1, 1, 2, 2], "SAME", "NCHW"),
        ((2, 9, 2), [1, 3, 1], [1, 2, 1], "SAME", None),
        ((1, 4, 5, 4, 2), [1, 2, 3, 2, 1], [1, 2, 2, 1, 1], "SAME", None),
    ],
)
def test_pools_and_their_gradients(kind, shape, sizes, strides, padding, data_format):
    x = with_ties(*shape)
    want = reference(kind, x, sizes, strides, padding)
    assert_matches(lambda x: POOLS[kind](x, sizes, strides, padding, data_format), x, want)


@pytest.mark.parametrize("kind", POOLS)
def test_dilated_pools(kind):
    x = with_ties(1, 7, 8, 2)
    want = reference(kind, x, [1, 3, 2, 1], [1] * 4, "VALID", [1, 2, 3, 1])
    assert_matches(lambda x: tf.nn.pool(x, [3, 2], kind, "VALID", [2, 3]), x, want)


@pytest.mark.parametrize("kind", POOLS)
@pytest.mark.parametrize(("size", "padding"), [(2, "SAME"), (3, "SAME"), (3, "VALID")])
def test_image_sizes_may_change_between_runs(kind, size, padding):
    image, weights = (tf.placeholder(tf.float64, [None, None, None, 2]) for _ in range(2))
    pooled = POOLS[kind](image, size, 2, padding)
    fetches = [pooled, *tf.gradients(pooled, image, weights)]
    with tf.Session() as session:
        for shape in [(2, 6, 7), (3, 7, 8), (2, 4, 3)]:
            x = with_ties(*shape, 2)
            y, dy, dx = reference(kind, x, [1, size, size, 1], [1, 2, 2, 1], padding)
            for got, want in zip(session.run(fetches, {image: x, weights: dy}), [y, dx]):
                assert (got.shape, got.dtype) == (want.shape, want.dtype)
                np.testing.assert_allclose(got, want, atol=1e-12)


def test_padding_takes_no_gradient_from_a_window_of_minus_infinity():
    [grad] = fed(lambda x: tf.gradients(tf.nn.max_pool1d(x, 3, 1, "SAME"), x), np.full((1, 3, 1), -np.inf))
    assert grad.ravel().tolist() == [2, 1, 0]


@pytest.mark.parametrize("in_batch", [False, True])
def test_argmax_indexes_the_flat_input(in_batch):
    x = normal(2, 5, 4, 3)
    y, where = fed(lambda x: tf.nn.max_pool_with_argmax(x, 3, 2, "SAME", include_batch_in_index=in_batch), x)
    np.testing.assert_array_equal(y, reference("MAX", x, [1, 3, 3, 1], [1, 2, 2, 1], "SAME")[0])
    np.testing.assert_array_equal(y[1], (x if in_batch else x[1]).ravel()[where[1]])


def test_integers_are_padded_with_their_least_value():
    y = fed(lambda x: tf.nn.max_pool1d(x, 2, 2, "SAME"), np.int32([[[-5], [-3], [-7]]]))
    assert y.ravel().tolist() == [-3, -7]
