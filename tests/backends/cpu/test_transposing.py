import numpy as np
import pytest
from generated.fences import Fences
from helpers import normal

import fuseflow as tf


@pytest.mark.parametrize(
    ("shape", "perm", "dtype"),
    [
        ((64, 128), (1, 0), np.float32),
        ((67, 131), (1, 0), np.float64),
        ((131, 67), (1, 0), np.uint8),
        ((50, 70), (1, 0), np.float16),
        ((50, 70), (1, 0), bool),
        ((3, 17, 19, 7), (0, 3, 1, 2), np.int64),
        ((3, 7, 17, 19), (0, 2, 3, 1), np.float32),
        ((70, 5, 90), (2, 1, 0), np.int32),
    ],
)
def test_transposes_of_exact_and_symbolic_sizes(shape, perm, dtype):
    x = tf.placeholder(tf.as_dtype(dtype), [None] * len(shape))
    y = tf.transpose(x, perm)
    with tf.Session() as session:
        for change in (0, 1, -1):
            given = np.floor(np.abs(normal(*(size + change for size in shape))) * 3).astype(dtype)
            found = session.run(y, {x: Fences(at_end=True).copy(given)})
            np.testing.assert_array_equal(found, given.transpose(perm), strict=True)


def test_a_padded_transpose_beside_other_loads():
    a, b = (np.arange(61 * 83, dtype=np.int32).reshape(shape) for shape in [(61, 83), (83, 61)])
    x, y = (tf.placeholder(tf.int32, array.shape) for array in (a, b))
    paddings = [[2, 1], [0, 3]]
    result = tf.pad(y // (tf.transpose(x) + 1), paddings) + tf.pad(tf.transpose(x[::-1]), paddings, constant_values=7)
    expected = np.pad(b // (a.T + 1), paddings) + np.pad(a[::-1].T, paddings, constant_values=7)
    np.testing.assert_array_equal(tf.Session().run(result, {x: a, y: b}), expected)
