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


@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float32, 2e-7), (np.float64, 3e-12)])
def test_both_tails_are_accurate_for_small_and_large_shapes(dtype, tolerance):
    random = np.random.default_rng(0)
    a, b = (10 ** random.uniform(-3, 5, (2, 3000))).astype(dtype)
    x, u = (random.gamma(a) + a * random.choice([0, 0.5], 3000)).astype(dtype), random.beta(a, b).astype(dtype)
    x, u = np.maximum(x, 1e-30), np.maximum(u, 1e-30)
    got = fed(lambda a, b, x, u: [tf.igamma(a, x), tf.igammac(a, x), tf.betainc(a, b, u)], a, b, x, u)
    a, b, x, u = np.float64([a, b, x, u])
    want = scipy.special.gammainc(a, x), scipy.special.gammaincc(a, x), scipy.special.betainc(a, b, u)
    np.testing.assert_allclose(got, want, tolerance, 1e-37)


def test_bessel_functions_are_accurate_on_both_sides_of_their_split():
    x = np.concatenate([np.linspace(-45, 45, 901), [1e-300, 1e300, np.inf, -np.inf, np.nan]])
    got = fed(lambda x: [tf.math.bessel_i0e(x), tf.math.bessel_i1e(x)], x)
    np.testing.assert_allclose(got, [scipy.special.i0e(x), scipy.special.i1e(x)], 5e-15)


def test_a_second_derivative_by_the_shape_refuses():
    a = tf.constant(2.0)
    with pytest.raises(LookupError, match="IgammaGradA"):
        tf.gradients(tf.gradients(tf.igamma(a, 1.0), a), a)
