"""Convolutions and patches, against a loop over the filter's taps."""

import numpy as np
import pytest
from helpers import fed, normal

import fuseflow as tf


def reference(x, w, strides, padding, dilations):
    """The output of a grouped convolution with channels last, and the gradients of its product with `weights_for`."""
    margins = padding if isinstance(padding, list) else []
    spans = [(size - 1) * dilation + 1 for size, dilation in zip(w.shape, dilations)]
    if isinstance(padding, str):
        for extent, span, stride in zip(x.shape[1:], spans, strides):
            total = max(0, (-(-extent // stride) - 1) * stride + span - extent) if padding == "SAME" else 0
            margins.append((total // 2, total - total // 2))
    padded = np.pad(x, [(0, 0), *margins, (0, 0)])
    counts = [(extent - span) // stride + 1 for extent, span, stride in zip(padded.shape[1:], spans, strides)]
    y, dx, dw = np.zeros([len(x), *counts, w.shape[-1]]), np.zeros_like(padded), np.zeros_like(w)
    dy, inputs = weights_for(y.shape), w.shape[-2]
    outputs = w.shape[-1] * inputs // x.shape[-1]
    for tap in np.ndindex(w.shape[:-2]):
        box = [slice(i * d, i * d + (n - 1) * s + 1, s) for i, d, n, s in zip(tap, dilations, counts, strides)]
        for group in range(x.shape[-1] // inputs):
            pixels = (slice(None), *box, slice(group * inputs, (group + 1) * inputs))
            columns = slice(group * outputs, (group + 1) * outputs)
            y[..., columns] += padded[pixels] @ w[tap][:, columns]
            dx[pixels] += dy[..., columns] @ w[tap][:, columns].T
            dw[tap][:, columns] = padded[pixels].reshape(-1, inputs).T @ dy[..., columns].reshape(-1, outputs)
    return y, dx[:, *(slice(before, before + extent) for (before, _), extent in zip(margins, x.shape[1:]))], dw


def weights_for(shape):
    return normal(*shape, seed=9, dtype=np.float64)


def operands(image, filter):
    return normal(*image, dtype=np.float64), normal(*filter, seed=1, dtype=np.float64)


def assert_matches(convolve, x, w, want):
    def build(x, w):
        y = convolve(x, w)
        assert y.shape.as_list() == list(want[0].shape)
        return [y, *tf.gradients(y, [x, w], tf.constant(weights_for(want[0].shape)))]

    for got, expected in zip(fed(build, x, w), want, strict=True):
        np.testing.assert_allclose(got, expected.reshape(got.shape), atol=1e-10)


@pytest.mark.parametrize(
    ("filter", "strides", "padding", "dilations"),
    [
        ((3, 3, 4, 2), (1, 1), "SAME", (1, 1)),
        ((3, 2, 4, 3), (2, 3), "SAME", (1, 1)),
        ((5, 4, 4, 1), (2, 2), "VALID", (1, 1)),
        ((1, 1, 4, 2), (2, 3), "SAME", (1, 1)),
        ((2, 7, 4, 2), (1, 1), "VALID", (1, 1)),
        ((3, 2, 4, 2), (1, 1), "SAME", (2, 3)),
        ((3, 2, 4, 2), (2, 4), "SAME", (2, 2)),
        ((2, 2, 4, 2), (2, 1), [(5, 0), (3, 4)], (1, 1)),
        ((3, 3, 2, 6), (2, 1), "SAME", (1, 1)),
        ((3, 3, 1, 4), (1, 2), "SAME", (1, 1)),
    ],
)
def test_conv2d_and_its_gradients(filter, strides, padding, dilations):
    x, w = operands((2, 8, 7, 4), filter)
    given = [(0, 0), *padding, (0, 0)] if isinstance(padding, list) else padding
    want = reference(x, w, strides, padding, dilations)
    assert_matches(lambda x, w: tf.nn.conv2d(x, w, strides, given, dilations=dilations), x, w, want)


@pytest.mark.parametrize(("rank", "data_format"), [(1, "NWC"), (1, "NCW"), (2, "NCHW"), (3, "NDHWC"), (3, "NCDHW")])
def test_every_rank_and_layout(rank, data_format):
    x, w = operands((2, *(5, 4, 6)[:rank], 2), (*(3, 2, 2)[:rank], 2, 3))
    strides = (2, 1, 3)[:rank]
    order = [0, rank + 1, *range(1, rank + 1)] if data_format[1] == "C" else list(range(rank + 2))

    def convolve(x, w):
        y = tf.nn.convolution(tf.transpose(x, order), w, "SAME", strides, data_format=data_format)
        return tf.transpose(y, np.argsort(order))

    assert_matches(convolve, x, w, reference(x, w, strides, "SAME", [1] * rank))


@pytest.mark.parametrize(("channels", "multiplier", "stride", "rate"), [(3, 1, 2, 1), (3, 2, 1, 2), (1, 2, 2, 1)])
def test_depthwise_has_one_group_for_each_channel(channels, multiplier, stride, rate):
    x, w = operands((2, 6, 5, channels), (3, 3, channels, multiplier))
    want = reference(x, w.reshape(3, 3, 1, -1), [stride] * 2, "SAME", [rate] * 2)
    assert_matches(lambda x, w: tf.nn.depthwise_conv2d(x, w, [1, stride, stride, 1], "SAME", [rate] * 2), x, w, want)


@pytest.mark.parametrize("rank", [1, 2, 3])
def test_a_transposed_convolution_is_the_adjoint(rank):
    x, w = operands((2, *(5, 4, 3)[:rank], 2), (*(3, 2, 2)[:rank], 2, 3))
    y, dx, dw = reference(x, w, [2] * rank, "SAME", [1] * rank)

    def build(dy, w):
        image = tf.nn.conv_transpose(dy, w, x.shape, 2)
        return [image, *tf.gradients(image, [dy, w], tf.constant(x))]

    for got, want in zip(fed(build, weights_for(y.shape), w), [dx, y, dw]):
        np.testing.assert_allclose(got, want, atol=1e-10)


def test_the_filter_gradient_has_gradients():
    x, w = operands((2, 5, 4, 2), (3, 2, 2, 3))
    y, dx, _ = reference(x, w, [2, 2], "SAME", [1, 1])

    def build(x, dy):
        return tf.gradients(tf.nn.conv2d_backprop_filter(x, w.shape, dy, 2, "SAME"), [x, dy], tf.constant(w))

    for got, want in zip(fed(build, x, weights_for(y.shape)), [dx, y]):
        np.testing.assert_allclose(got, want, atol=1e-10)


@pytest.mark.parametrize(("padding", "stride"), [("SAME", 1), ("SAME", 2), ("VALID", 2)])
def test_image_sizes_may_change_between_runs(padding, stride):
    image, dy = (tf.placeholder(tf.float64, [None, None, None, channels]) for channels in (2, 3))
    w = operands((1,), (3, 4, 2, 3))[1]
    filter = tf.constant(w)
    y = tf.nn.conv2d(image, filter, stride, padding)
    fetches = [y, *tf.gradients(y, [image, filter], dy)]
    with tf.Session() as session:
        for shape in [(2, 6, 7), (3, 7, 8), (4, 8, 6), (2, 5, 9), (3, 3, 4), (0, 5, 5)]:
            x = normal(*shape, 2, dtype=np.float64)
            want = reference(x, w, [stride] * 2, padding, [1, 1])
            for got, expected in zip(session.run(fetches, {image: x, dy: weights_for(want[0].shape)}), want):
                assert (got.shape, got.dtype) == (expected.shape, expected.dtype)
                np.testing.assert_allclose(got, expected, atol=1e-10)


@pytest.mark.parametrize(("strides", "padding", "rates"), [((2, 1), "SAME", (1, 2)), ((1, 3), "VALID", (1, 1))])
def test_patches_are_a_convolution_with_the_identity(strides, padding, rates):
    x, w = normal(2, 6, 7, 2, dtype=np.float64), np.eye(12).reshape(3, 2, 2, 12)
    want = reference(x, w, strides, padding, rates)

    def build(x):
        y = tf.extract_image_patches(x, [1, 3, 2, 1], [1, *strides, 1], [1, *rates, 1], padding)
        return [y, *tf.gradients(y, x, tf.constant(weights_for(y.shape.as_list())))]

    for got, expected in zip(fed(build, x), want):
        np.testing.assert_allclose(got, expected, atol=1e-10)


@pytest.mark.parametrize(
    ("filter", "arguments", "message"),
    [
        ((3, 3, 2, 1), (1, "SAME"), "not a multiple"),
        ((5, 3, 3, 1), (1, "VALID"), "Negative dimension"),
        ((3, 3, 1), (1, "SAME"), "rank 4"),
        ((3, 3, 3, 1), (1, "same"), "padding must be"),
        ((3, 3, 3, 1), (0, "SAME"), "must be positive"),
        ((3, 3, 3, 1), ([1, 1, 1], "SAME"), "length"),
    ],
)
def test_bad_arguments_are_refused_while_building(filter, arguments, message):
    with pytest.raises(ValueError, match=message):
        tf.nn.conv2d(tf.zeros([1, 4, 4, 3]), tf.zeros(filter), *arguments)


@pytest.mark.parametrize(
    ("build", "shape", "message"),
    [
        (lambda x, w: tf.nn.conv2d(x, w, 1, "SAME"), (1, 4, 4, 3), "cannot convolve"),
        (lambda x, w: tf.nn.conv2d(x, w, 1, "SAME"), (4, 4, 2), "rank 4"),
        (lambda x, w: tf.nn.conv2d(x, w, 1, "VALID"), (1, 1, 4, 2), "does not fit"),
        (lambda x, w: tf.nn.conv2d(x, w, [2, 1, 1, 1], "SAME"), (2, 4, 4, 2), "along the batch"),
        (lambda x, w: tf.nn.conv2d_transpose(x, w, [1, 9, 9, 2], 2), (1, 4, 4, 2), "out_backprop"),
    ],
)
def test_bad_feeds_fail_the_run(build, shape, message):
    x = tf.placeholder(tf.float32)
    y = build(x, tf.zeros([3, 3, 2, 2]))
    with tf.Session() as session, pytest.raises(tf.errors.InvalidArgumentError, match=message):
        session.run(y, {x: np.zeros(shape)})


@pytest.mark.parametrize(("size", "stride", "dilation"), [(3, 2, 1), (4, 2, 1), (5, 3, 1), (2, 3, 1), (3, 2, 3)])
@pytest.mark.parametrize("spoilt", ["grad", "filter"])
@pytest.mark.parametrize("depthwise", [False, True])
def test_a_strided_transpose_takes_nan_and_infinity_no_further_than_their_windows(
    size, stride, dilation, spoilt, depthwise
):
    count, extent = 4, 3 * stride + (size - 1) * dilation + 1
    arrays = {"grad": normal(1, count, count, 2), "filter": normal(size, size, 2, 1 if depthwise else 2, seed=1)}
    arrays[spoilt].flat[[0, -1]] = np.nan, np.inf
    grad, filter, want = arrays["grad"], arrays["filter"], np.zeros([1, extent, extent, 2], np.float32)
    for y, x, i, j in np.ndindex(count, count, size, size):
        share = filter[i, j, :, 0] * grad[0, y, x] if depthwise else (filter[i, j] * grad[0, y, x]).sum(1)
        want[0, y * stride + i * dilation, x * stride + j * dilation] += share
    back = tf.nn.depthwise_conv2d_native_backprop_input if depthwise else tf.nn.conv2d_backprop_input
    strides, dilations = [1, stride, stride, 1], [1, dilation, dilation, 1]
    got = fed(lambda grad, filter: back(want.shape, filter, grad, strides, "VALID", dilations=dilations), grad, filter)
    np.testing.assert_allclose(got, want, atol=1e-5)
