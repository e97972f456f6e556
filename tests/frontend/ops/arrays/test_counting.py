import numpy as np
import pytest
from helpers import fed, normal

import fuseflow as tf


def test_histograms_put_outliers_in_the_end_bins(check):
    x, edges = normal(6, 5) * 2, np.linspace(-1, 2, 7)
    counts, _ = np.histogram(x.clip(-1, 2), edges)
    check(lambda x: tf.histogram_fixed_width(x, [-1, 2], 6), counts, x)
    check(lambda x: tf.histogram_fixed_width_bins(x, [-1, 2], 6), np.digitize(x, edges[1:-1]), x)
    check(lambda x: tf.histogram_fixed_width(x, [0, 10], 3), np.int32([1, 1, 2]), np.int32([1, 5, 9, 12]))


@pytest.mark.parametrize("bounds, count", [([1, 1], 2), ([0, 1], 0)])
def test_a_histogram_needs_a_range_and_bins(bounds, count):
    with pytest.raises(tf.errors.InvalidArgumentError, match="histogram_fixed_width"):
        fed(lambda x: tf.histogram_fixed_width(x, bounds, count), normal(3))


def test_confusion_matrix(check):
    check(tf.confusion_matrix, np.int32([[1, 0, 0], [0, 0, 1], [0, 0, 2]]), [0, 1, 2, 2], [0, 2, 2, 2])
    want = np.float32([[0, 0.5, 0], [0, 2, 0], [0, 0, 0]])
    check(lambda x, y: tf.math.confusion_matrix(x, y, 3, tf.float32, weights=[0.5, 2]), want, [[0], [1]], [1, 1])


@pytest.mark.parametrize("label", [-1, 3])
def test_a_confusion_matrix_refuses_unknown_classes(label):
    with pytest.raises(tf.errors.InvalidArgumentError, match="confusion_matrix"):
        fed(lambda labels: tf.confusion_matrix(labels, [1, 1], 3), [0, label])
