import numpy as np
import pytest
from complex_tools import numbers
from helpers import fed
from recording import recorded_test
from three_ways import three_tests

import fuseflow as tf

test_agrees_with_tensorflow = recorded_test(__file__)
theirs, _, test_import, test_export = three_tests(__file__, only=["complex", "real", "three_axes", "lengths"])


@pytest.mark.parametrize(
    ("transform", "dtype"),
    [(lambda x: tf.signal.rfft3d(x, [3, 1, 3]), np.float32), (lambda z: tf.signal.irfft3d(z, [1, 3, 4]), np.complex64)],
)
def test_the_gradient_is_the_adjoint_where_the_input_is_cropped_and_padded(transform, dtype):
    def products(x):
        y = transform(x)
        upstream = numbers(*y.shape.as_list(), seed=1, dtype=y.dtype.as_numpy_dtype)
        [grad] = tf.gradients(y, x, upstream)
        return [tf.reduce_sum(tf.real(a * tf.conj(b))) for a, b in [(y, upstream), (x, grad)]]

    forward, backward = fed(products, numbers(2, 2, 5, dtype=dtype))
    assert forward == pytest.approx(backward, 1e-5)


def test_lengths_may_change_between_runs():
    x, length = tf.placeholder(tf.float32), tf.placeholder(tf.int32, [1])
    spectrum = tf.signal.rfft(x, length)
    with tf.Session() as session:
        for shape, n in [([4], 4), ([2, 5], 8), ([3, 9], 6), ([3, 2], 7)]:
            array = numbers(*shape, dtype=np.float32)
            np.testing.assert_allclose(session.run(spectrum, {x: array, length: [n]}), np.fft.rfft(array, n), atol=1e-5)


def test_bad_input_is_named():
    with pytest.raises(ValueError, match="rank at least 2"):
        tf.signal.fft2d(tf.zeros([4], tf.complex64))
    with pytest.raises(tf.errors.InvalidArgumentError, match=r"RFFT.*negative"):
        fed(lambda n: tf.signal.rfft([1.0, 2.0], n), np.int32([-1]))
    with pytest.raises(ValueError, match="no dct of type 1"):
        tf.signal.dct([1.0, 2.0], 1, norm="ortho")
