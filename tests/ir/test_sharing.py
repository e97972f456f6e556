import numpy as np
import pytest

import fuseflow as tf
from fuseflow.ir.sharing import is_unshared


def test_only_an_array_that_nothing_else_reaches_is_unshared():
    kept, viewed = np.ones(3), np.ones(3)[1:]
    arrays = [np.ones(3), kept, kept[1:], viewed.base, *[np.ones(3)] * 2, np.ma.ones(3), [1.0]]
    assert [is_unshared(arrays, i) for i in range(len(arrays))] == [True] + [False] * 7


@pytest.mark.parametrize("handed", [lambda kept: kept, lambda kept: kept[0], lambda kept: kept[0][:]])
def test_a_replayed_result_is_as_the_function_gave_it(handed):
    kept = [np.zeros(3)]

    def spoil(x):
        kept[0] += 1
        return np.ones((1, 1, 1))  # no guess has this rank, so the step is run again from its journal

    first = tf.py_func(lambda: handed(kept), [], tf.float64)
    first.set_shape([3])
    with tf.Session() as session:
        got = session.run(first + tf.py_func(spoil, [first], tf.float64))
    assert got.tolist() == [[[1, 1, 1]]] and kept[0].tolist() == [1, 1, 1]
