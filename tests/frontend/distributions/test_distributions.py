import numpy as np
import pytest
from helpers import fed, run
from recording import recorded_test
from scipy import special

import fuseflow as tf

test_as_in_tensorflow = recorded_test(__file__)


def test_the_tails_of_the_normal_distribution():
    normal = tf.distributions.Normal(np.float64(0), 1.0)
    x = np.array([-1e3, -38, -20.1, -19.9, -3, 0, 2, 9])
    p = np.array([0, 1e-300, 1e-9, 0.3, 0.5, 0.9, 1 - 1e-12, 1, 1.5])
    logs, quantiles = fed(lambda x, p: [normal.log_cdf(x), normal.quantile(p)], x, p)
    np.testing.assert_allclose(logs, special.log_ndtr(x), 1e-12)
    np.testing.assert_allclose(quantiles, special.ndtri(p), 1e-12, 1e-15)


def test_validation_and_undefined_statistics():
    scale = tf.placeholder(tf.float32, [])
    for tensor in (
        tf.distributions.Normal(0.0, scale, validate_args=True).stddev(),
        tf.distributions.Gamma(scale, 1.0, allow_nan_stats=False).mode(),
    ):
        with pytest.raises(tf.errors.InvalidArgumentError):
            run(tensor, {scale: -1})


def test_what_is_missing_is_named():
    with pytest.raises(NotImplementedError, match="from Normal to Uniform"):
        tf.distributions.kl_divergence(tf.distributions.Normal(0.0, 1.0), tf.distributions.Uniform())
    with pytest.raises(NotImplementedError, match="quantile is not implemented for Beta"):
        tf.distributions.Beta(1.0, 2.0).quantile(0.5)
    with pytest.raises(ValueError, match="probs or logits"):
        tf.distributions.Categorical()


def test_cdf_at_the_edges_of_the_support():
    made = tf.distributions
    point, outside = run([made.Uniform(1.0, 1.0).cdf([0.0, 1.0, 2.0]), made.Exponential(2.0).cdf([-1.0, 0.0])])
    np.testing.assert_array_equal(point, [0, 1, 1])
    np.testing.assert_array_equal(outside, [np.nan, 0])
