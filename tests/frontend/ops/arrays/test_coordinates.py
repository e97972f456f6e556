import numpy as np
import pytest
from helpers import assert_gradients_match_differences, fed, normal

import fuseflow as tf


@pytest.mark.parametrize("positions", [[22, 41, 0], 17])
def test_unravel_index(check, positions):
    check(tf.unravel_index, lambda *arrays: np.array(np.unravel_index(*arrays)), positions, [7, 2, 3])


def test_unravel_index_checks_the_range():
    with pytest.raises(tf.errors.InvalidArgumentError, match="out of range"):
        fed(tf.unravel_index, [42], [7, 6])


def test_sparse_to_dense(check):
    want = np.float32([[-1, 5, -1], [6, -1, -1]])
    check(lambda rows: tf.sparse_to_dense(rows, [2, 3], [5.0, 6.0], -1), want, [[0, 1], [1, 0]])
    check(lambda rows: tf.sparse_to_dense(rows, [4], 1, validate_indices=False), np.int32([1, 0, 1, 0]), [2, 0])
    check(lambda row: tf.sparse_to_dense(row, [3], 2), np.int32([0, 2, 0]), 1)


@pytest.mark.parametrize("rows", [[2, 0], [1, 1], [0, 4], [-1, 0], [[0, 0]]])
def test_sparse_to_dense_checks_its_indices(rows):
    with pytest.raises(tf.errors.InvalidArgumentError, match="SparseToDense"):
        fed(lambda rows: tf.sparse_to_dense(rows, [4], 1), rows)


@pytest.mark.parametrize("values", [normal(2), 3.0])
def test_sparse_to_dense_gradients(values):
    assert_gradients_match_differences(lambda *given: tf.sparse_to_dense([[0, 1], [1, 0]], [2, 3], *given), values, 2.0)
