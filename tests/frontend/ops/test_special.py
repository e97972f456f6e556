import numpy as np
import pytest
import scipy.special
from helpers import fed
from recording import recorded_test
from three_ways import three_tests

import fuseflow as tf

test_agrees_with_tensorflow = recorded_test(__file__)
theirs, _, test_import, test_export = three_tests(
    __file__, only=["gamma", "beta", "bessel", "next_after", "scans", "draws"]
)


def test_a_draw_moves_as_its_quantile_does(graph):
    a, p = np.array([[0.05], [1], [2], [40], [3e5], [1e9]]), np.array([1e-3, 0.3, 0.6, 0.999])
    above, x, below = (scipy.special.gammaincinv(a * (1 + k * 1e-6), p) for k in (1, 0, -1))
    got = fed(lambda a, x: graph.create_op("RandomGammaGrad", [a, x]).outputs[0], a, x)
    np.testing.assert_allclose(got, (above - below) / (2e-6 * a), 1e-6)


def test_a_second_derivative_by_the_shape_refuses():
    a = tf.constant(2.0)
    with pytest.raises(LookupError, match="IgammaGradA"):
        tf.gradients(tf.gradients(tf.igamma(a, 1.0), a), a)
