import numpy as np
from helpers import normal, run
from three_ways import three_tests

import fuseflow as tf

theirs, _, test_imported, _ = three_tests(__file__)


def test_the_second_gradient_of_a_pool_reads_at_its_argmax():
    """TensorFlow has this kernel only for a GPU."""
    x, grad = normal(1, 4, 3, 2), normal(1, 4, 3, 2, seed=1)
    window = {"ksize": [1, 2, 2, 1], "strides": [1, 2, 1, 1], "padding": "SAME"}
    _, places = tf.nn.max_pool_with_argmax(x, **window)
    got, places = run([tf.raw_ops.MaxPoolGradGradWithArgmax(input=x, grad=grad, argmax=places, **window), places])
    np.testing.assert_array_equal(got, grad.ravel()[places])


def test_any_value_may_be_assigned_to_an_empty_slice():
    assert run(tf.Variable([[1, 2]])[3:, 3:].assign([[]])).tolist() == [[1, 2]]


def test_empty_paddings_may_be_floats():
    assert run(tf.space_to_batch_nd([1, 2], [], np.zeros([0, 2]))).tolist() == [1, 2]
