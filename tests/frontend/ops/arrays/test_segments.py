import numpy as np
import pytest
from helpers import fed, normal

import fuseflow as tf

X, LARGEST = normal(5, 2), np.finfo(np.float32).max


def by_segment(reduce, ids, count, empty):
    return np.array([reduce(X[ids == i], 0) if i in ids else [empty] * 2 for i in range(count)])


def test_unsorted_segments(check):
    ids = np.int32([2, -1, 0, 2, 2])
    kinds = {
        tf.unsorted_segment_sum: (np.sum, 0),
        tf.unsorted_segment_prod: (np.prod, 1),
        tf.unsorted_segment_max: (np.max, -LARGEST),
        tf.unsorted_segment_min: (np.min, LARGEST),
        tf.unsorted_segment_mean: (np.mean, 0),
        tf.unsorted_segment_sqrt_n: (lambda rows, axis: rows.sum(axis) / len(rows) ** 0.5, 0),
    }
    want = [by_segment(reduce, ids, 4, empty) for reduce, empty in kinds.values()]
    check(lambda x, ids: [function(x, ids, 4) for function in kinds], want, X, ids)


def test_sorted_segments(check):
    ids = np.int32([1, 1, 1, 3, 3])
    kinds = {"sum": 0, "prod": 1, "max": 0, "min": 0, "mean": 0}
    want = [by_segment(getattr(np, kind), ids, 4, empty) for kind, empty in kinds.items()]
    check(lambda x, ids: [getattr(tf, f"segment_{kind}")(x, ids) for kind in kinds], want, X, ids)


def test_bincount(check):
    def build(i, w):
        return [tf.bincount(i), tf.bincount(i, minlength=5), tf.bincount(i, maxlength=2), tf.bincount(i, w)]

    check(build, [[1, 0, 2], [1, 0, 2, 0, 0], [1, 0], [2, 0, 5]], np.int32([2, 0, 2]), [1.0, 2.0, 4.0])


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda ids: tf.unsorted_segment_sum(X, ids, 2), "out of range"),
        (lambda ids: tf.segment_sum(X, ids), "sorted"),
        (lambda ids: tf.bincount(ids - 1), "non-negative"),
    ],
)
def test_bad_ids_fail(build, message):
    with pytest.raises(tf.errors.InvalidArgumentError, match=message):
        fed(build, np.int32([0, 1, 2, 1, 1]))


@pytest.mark.parametrize("count", [None, 4])
def test_segments_of_chosen_rows(check, count):
    sums = np.array([X[4] + X[1], [0, 0], X[4], [0, 0]])[: count or 3]
    functions = [tf.sparse_segment_sum, tf.sparse_segment_mean, tf.sparse_segment_sqrt_n]
    want = [np.vstack([sums[:1] / divisor, sums[1:]]) for divisor in (1, 2, 2**0.5)]
    check(lambda x, ids: [f(x, [4, 1, 4], ids, num_segments=count) for f in functions], want, X, np.int32([0, 0, 2]))
