import numpy as np
import pytest
from helpers import normal, run

import fuseflow as tf


@pytest.mark.parametrize(
    "metric, score, finish",
    [
        (tf.metrics.accuracy, np.equal, float),
        (tf.metrics.mean_absolute_error, lambda a, b: abs(a - b), float),
        (tf.metrics.mean_squared_error, lambda a, b: (a - b) ** 2, float),
        (tf.metrics.root_mean_squared_error, lambda a, b: (a - b) ** 2, np.sqrt),
    ],
)
def test_batches_add_up_to_the_weighted_mean(metric, score, finish):
    data = normal(8).round(), normal(8, 1, seed=1).round(), abs(normal(8, seed=2))
    inputs = [tf.placeholder(tf.float32) for _ in data]
    value, update = metric(*inputs)
    with tf.Session():
        tf.local_variables_initializer().run()
        assert value.eval() == 0
        for part in (slice(4), slice(4, 8)):
            last = update.eval({x: array[part] for x, array in zip(inputs, data)})
        want = finish(np.average(score(data[0], data[1][:, 0]), weights=data[2]))
        assert last == value.eval() == pytest.approx(want, 1e-6)


@pytest.mark.parametrize("weights, want", [(None, 3), (2, 3), (0, 0), ([1, 3], 3.75), ([[1, 3]], 3.5)])
def test_weights_broadcast(weights, want):
    assert run(tf.metrics.mean([[1, 2], [3, 6]], weights)[1]) == want


def test_weights_that_do_not_fit_are_refused():
    with pytest.raises(ValueError, match="can not be broadcast"):
        tf.metrics.mean([1, 2], [1, 2, 3])


def test_names_and_collections():
    value, update = tf.metrics.mean([1], metrics_collections=["values"], updates_collections=["updates"])
    assert (tf.get_collection("values"), tf.get_collection("updates")) == ([value], [update])
    assert [v.name for v in tf.get_collection(tf.GraphKeys.METRIC_VARIABLES)] == ["mean/total:0", "mean/count:0"]


def test_a_share_at_thresholds_has_the_epsilon_of_tensorflow():
    _, update = tf.metrics.precision_at_thresholds([1, 0], [0.9, 0.8], [0.5], weights=[1e-7, 1e-7])
    assert run(update) == pytest.approx([1 / 3])
