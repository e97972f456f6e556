"""Unusual arguments that TensorFlow takes. See tests/recording.py."""

import numpy as np
from case_tools import batch, data, digest, text


def depthwise_with_rate_and_strides(padding, rate, channels_first=False):
    def case(tf):
        x, w = batch(tf, 2, 9, 8, 2), tf.constant(data(3, 2, 2, 2, seed=1))
        if channels_first and tf.__name__ == "fuseflow":  # on a CPU, TensorFlow takes only channels last
            y = tf.nn.depthwise_conv2d(tf.transpose(x, [0, 3, 1, 2]), w, [1, 1, 2, 2], padding, rate, None, "NCHW")
            y = tf.transpose(y, [0, 2, 3, 1])
        else:
            y = tf.nn.depthwise_conv2d(x, w, [1, 2, 2, 1], padding, rate)
        return [text(tf, y.shape.as_list()), [digest(tf, z) for z in [y, *tf.gradients(tf.sin(y), [x, w])]]]

    return case


def floats_for_integers(tf):
    x = batch(tf, 1, 4, 4, 4)
    results = [tf.nn.max_pool(x, [1, 4 / 2, 5 / 2, 1], [1, 2.0, 2, 1], "VALID"), tf.nn.lrn(x, 5 / 2)]
    return [digest(tf, y) for y in results]


def known_sparse_shapes(tf):
    x, y = tf.SparseTensor([[0, 2], [2, 1]], [1.0, 2.0], [3, 4]), tf.SparseTensor([[1, 0]], [3.0], [2, 4])
    joined = [tf.sparse_concat(0, [x, y]), tf.sparse_concat(-1, [x, x])]
    dense = [*map(tf.sparse_tensor_to_dense, joined), tf.sparse_reduce_sum(x, 1, keepdims=True)]
    wider = tf.sparse_concat(1, [x, y], expand_nonconcat_dim=True)
    return [dense, tf.sparse_tensor_to_dense(wider), text(tf, [z.shape.as_list() for z in [*joined, dense[-1]]])]


def numpy_floats_for_axes_and_sizes(tf):
    x, one = tf.constant(data(2, 3)), np.float64(1)
    return [
        tf.tile(x, np.array([1, 2.7])),
        tf.reshape(x, np.array([3.0, -1])),
        tf.transpose(x, np.array([1.0, 0])),
        tf.pad(x, np.eye(2)),
        tf.fill(np.ones(2), 5),
        tf.broadcast_to(x, np.array([1.0, 2, 3])),
        *(op(x, np.ones(1)) for op in (tf.reduce_sum, tf.reverse)),
        *(op(x, one) for op in (tf.expand_dims, tf.argmax, tf.cumsum)),
        tf.concat([x, x], one),
    ]


CASES = {
    "depthwise_same": depthwise_with_rate_and_strides("SAME", [2, 3]),
    "depthwise_valid": depthwise_with_rate_and_strides("VALID", [2, 2]),
    "depthwise_channels_first": depthwise_with_rate_and_strides("SAME", [2, 3], channels_first=True),
    "floats_for_integers": floats_for_integers,
    "numpy_floats_for_axes_and_sizes": numpy_floats_for_axes_and_sizes,
    "slope_in_an_array": lambda tf: tf.nn.leaky_relu(data(6), np.array(0.1)),
    "fill_without_width": lambda tf: [tf.as_string(x, fill=fill) for x in ([1.5, -2], [3]) for fill in "+ 0"],
    "known_sparse_shapes": known_sparse_shapes,
}
