"""See tests/recording.py."""

import numpy as np
from complex_tools import numbers, of

A, X = np.array([[0.01], [1.0], [3.0], [250.0]]), np.array([1e-3, 0.9, 5.0, 240.0])
EDGES = np.array([-1, 0, 0.5, 1, 2, np.nan], np.float32)


def scans(tf, x):
    return [tf.math.cumulative_logsumexp(x, 1, *flags) for flags in [(False, False), (False, True)]]


def draws(tf, alpha):
    return [tf.random_gamma([3], alpha, 2.0, tf.float64, seed=1), tf.distributions.Dirichlet(alpha).sample(seed=2)]


def cdfs(tf, a, x):
    made = tf.distributions.Gamma(a, 2 * a), tf.distributions.Beta(a, a + 1), tf.distributions.StudentT(a, a / 4, a)
    return [y for each in made for y in (each.cdf(x), each.log_survival_function(x))]


def counts(tf, concentration):
    made = tf.distributions.DirichletMultinomial(np.float64(4), concentration, validate_args=True)
    batch = tf.distributions.DirichletMultinomial(np.array([[2.0], [5]]), concentration)
    return [made.log_prob([1.0, 0, 3]), made.sample(2, seed=1), batch.mean(), batch.variance(), batch.covariance()]


CASES = {
    "gamma": of(lambda tf, a, x: [tf.igamma(a, x), tf.igammac(a, x)], A, X),
    "gamma_edges": of(lambda tf, x: [tf.igamma(x[:, None], x), tf.igammac(x[:, None], x)], EDGES, order=0),
    "beta": of(
        lambda tf, a, x: [tf.betainc(a, a[::-1], x), tf.betainc(a, a[1], x[1])], X, np.array([0.1, 0.3, 0.5, 0.9])
    ),
    "beta_edges": of(lambda tf, x: tf.betainc(*tf.meshgrid(x, x, x)), np.append(EDGES, np.float32(np.inf)), order=0),
    "bessel": of(
        lambda tf, x: [getattr(tf.math, f"bessel_{name}")(x) for name in ("i0", "i1", "i0e", "i1e")],
        np.array([-3, 0, 0.5, 9]),
    ),
    "next_after": of(lambda tf, x, y: (tf.math.nextafter(x, y) - x) * 2**23, np.float32([1, -1, 3]), np.float32(3)),
    "scans": of(scans, 100 * numbers(2, 3).real),
    "exclusive_scan": of(lambda tf, x: tf.math.cumulative_logsumexp(x, exclusive=True)[1:], X / 100),
    "draws": of(draws, np.array([0.3, 1.0, 20.0])),
    "cdfs": of(cdfs, np.array([0.5, 3.0]), np.array([0.6, 0.2])),
    "counts": of(counts, np.array([[0.5, 1, 2], [3, 1, 1]]), order=0),
}
