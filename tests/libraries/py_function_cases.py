"""Functions that are given tensors with values."""

import numpy as np


def plain_python(tf):
    def function(word, x):
        rows = [len(x), int(x[1]), *x.shape.as_list()]
        return word.numpy().upper(), np.float64(1.5) * np.sum(x.numpy()), rows, x.numpy()[::-1]

    return tf.py_function(function, ["a", [1, 2]], [tf.string, tf.float32, tf.int64, tf.int32])


def branches_and_gradients(tf):
    def function(x, count, unused):
        for _ in range(int(count)):
            x = x * x if tf.reduce_sum(x) < 2 else tf.sin(x)
        return x

    x, unused = tf.constant([0.5, 1.25]), tf.constant(1.0)
    y = tf.py_function(function, [x, 3.0, unused], tf.float32)
    return [y, tf.gradients(y * [1.0, 3.0], [x, unused])]


def in_a_dataset(tf):
    lengths = tf.data.Dataset.from_tensor_slices(["a", "bcd"]).map(
        lambda word: tf.py_function(lambda word: len(word.numpy()), [word], tf.int64)
    )
    return lengths.batch(2).make_one_shot_iterator().get_next()


CASES = {case.__name__: case for case in (plain_python, branches_and_gradients, in_a_dataset)}
