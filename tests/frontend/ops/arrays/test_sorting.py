import numpy as np
import pytest
from helpers import fed

import fuseflow as tf
from fuseflow.frontend.ops.arrays import top_k

X = np.random.default_rng(0).integers(-3, 4, (3, 7)).astype(np.float32)


def test_top_k_keeps_ties_in_order(check):
    order = np.argsort(-X, kind="stable")[:, :4]
    check(top_k, [np.take_along_axis(X, order, 1), order], X, np.int32(4))


def test_top_k_needs_enough_columns():
    with pytest.raises(tf.errors.InvalidArgumentError, match="columns"):
        fed(top_k, X, np.int32(8))


def test_sort(check):
    def build(x, i):
        return [tf.sort(x), tf.sort(x, 0, "DESCENDING"), tf.argsort(x, 0), tf.sort(i)]

    extremes = np.int32([0, 2**31 - 1, -(2**31), -1])
    check(build, [np.sort(X), -np.sort(-X, 0), np.argsort(X, 0, "stable"), np.sort(extremes)], X, extremes)


def test_searchsorted(check):
    rows, sides = np.sort(X), ("left", "right")
    want = [[np.searchsorted(row, values, side) for row, values in zip(rows, 2 * X)] for side in sides]
    check(lambda rows, x: [tf.searchsorted(rows, x, side) for side in sides], want, rows, 2 * X)


@pytest.mark.parametrize("items", [np.int32([7, -1, 0, 9]), np.array([b"x", b"", b"ab", b"a"], object)])
def test_unique_and_difference(check, items):
    def build(x):
        return [*tf.unique_with_counts(x), *tf.setdiff1d(x, x[1:2]), *tf.unique(x[:0])]

    picks = [0, 1, 0, 2, 1, 0, 3]
    want = [items, picks, [3, 2, 1, 1], items[[0, 0, 2, 0, 3]], [0, 2, 3, 5, 6], [], []]
    check(build, want, items[picks])


def test_unique_joins_zeros_and_keeps_each_nan():
    assert fed(tf.unique, np.float32([np.nan, 0.0, -0.0, np.nan])).idx.tolist() == [0, 1, 1, 2]
