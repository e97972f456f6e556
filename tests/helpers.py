"""What many tests share."""

import numpy as np

import fuseflow as tf


def run(fetches, feeds=None):
    """Evaluate once in a new session whose variables are initialised."""
    variables = tf.get_collection(tf.GraphKeys.GLOBAL_VARIABLES) + tf.get_collection(tf.GraphKeys.LOCAL_VARIABLES)
    with tf.Session() as session:
        session.run([variable.initializer for variable in variables])
        return session.run(fetches, feeds)


def fed(build, *arrays):
    """Evaluate `build(*placeholders)` on these arrays, so that nothing is folded."""
    arrays = [np.asarray(array) for array in arrays]
    inputs = [tf.placeholder(array.dtype, array.shape) for array in arrays]
    return run(build(*inputs), dict(zip(inputs, arrays)))


def normal(*shape, seed=0, dtype=np.float32):
    return np.random.default_rng(seed).standard_normal(shape).astype(dtype)


def assert_gradients_match_differences(build, *arrays, tolerance=1e-6):
    """Compare the gradients of a weighted sum of `build(*inputs)`, in float64, with central differences."""
    arrays = [np.array(array, np.float64) for array in arrays]
    inputs = [tf.placeholder(tf.float64, array.shape) for array in arrays]
    y, feeds, step = build(*inputs), dict(zip(inputs, arrays)), 1e-5
    with tf.Session() as session:
        weights = normal(*np.shape(session.run(y, feeds)), seed=1, dtype=np.float64)
        grads = tf.gradients(y, inputs, tf.constant(weights), unconnected_gradients="zero")
        for array, got in zip(arrays, session.run([tf.convert_to_tensor(grad) for grad in grads], feeds)):
            want = np.zeros_like(array)
            for index in np.ndindex(array.shape):
                middle = array[index]
                for sign in (1, -1):
                    array[index] = middle + sign * step
                    want[index] += sign * np.sum(session.run(y, feeds) * weights) / (2 * step)
                array[index] = middle
            np.testing.assert_allclose(got, want, tolerance, tolerance)
