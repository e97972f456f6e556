import numpy as np
import pytest

import fuseflow as tf


def _leaves(results):
    return list(results) if isinstance(results, list | tuple) else [results]


@pytest.fixture(params=["static", "from data"])
def check(request):
    """`check(build, expected, *arrays)`, with the sizes of the inputs known in advance, or only inside the run."""

    def compare(build, expected, *arrays):
        arrays, zero = [np.asarray(array) for array in arrays], tf.placeholder(tf.float32, [])
        inputs = [tf.placeholder(array.dtype, array.shape) for array in arrays]
        feeds = {zero: 0, **dict(zip(inputs, arrays))}
        if request.param == "from data":
            late = tf.cast(zero, tf.int32)
            inputs = [tf.slice(x, [0] * len(x.shape), [late + size for size in x.shape.as_list()]) for x in inputs]
            inputs = [x if array.ndim or array.dtype != np.int32 else x + late for x, array in zip(inputs, arrays)]
        outputs = _leaves(build(*inputs))
        with tf.Session() as session:
            results = session.run(outputs, feeds)
        wanted = _leaves(expected(*arrays) if callable(expected) else expected)
        for output, got, want in zip(outputs, results, wanted, strict=True):
            assert np.shape(got) == np.shape(want)
            output.shape.assert_is_compatible_with(np.shape(got))
            if output.dtype.is_floating:
                np.testing.assert_allclose(got, want, 1e-6, 1e-6)
            else:
                np.testing.assert_array_equal(got, want)

    return compare
