import numpy as np
import pytest
from helpers import normal

import fuseflow as tf


@pytest.mark.parametrize("shape", [(2, 3, 4), (2, 4, 3)])
def test_matrix_diagonals_and_bands(check, shape):
    def build(x, d):
        bands = [tf.matrix_band_part(x, -1, 0), tf.matrix_band_part(x, 1, 2)]
        return [tf.matrix_diag(d), tf.matrix_diag_part(x), tf.matrix_set_diag(x, d), *bands]

    x, d = normal(*shape), normal(2, 3, seed=1)
    replaced = x.copy()
    replaced[:, range(3), range(3)] = d
    check(build, [d[:, None] * np.eye(3), x.diagonal(0, 1, 2), replaced, np.tril(x), np.triu(np.tril(x, 2), -1)], x, d)


def test_tensor_diagonals(check):
    x = normal(2, 3)
    check(lambda x: [tf.diag(x), tf.diag_part(tf.diag(x))], [np.diag(x.ravel()).reshape(2, 3, 2, 3), x], x)


def test_other_diagonals_are_refused():
    with pytest.raises(NotImplementedError, match="`k`"):
        tf.matrix_diag([1.0], k=1)
