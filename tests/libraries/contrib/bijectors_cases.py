"""See tests/recording.py."""

import numpy as np
from case_tools import data, digest, text

X = np.abs(data(2, 3)) + 0.1


def bijector(build):
    def case(tf):
        made = build(tf, tf.contrib.distributions.bijectors)
        x = tf.placeholder(tf.float32, [None, 3])
        y = tf.identity(made.forward(x))  # another tensor, so that the inverse is computed
        results = [y, made.inverse(y), made.forward_log_det_jacobian(x, 1), made.inverse_log_det_jacobian(y, 2)]
        results += tf.gradients([tf.sin(y), results[2]], x)
        facts = (
            made.name,
            made.is_constant_jacobian,
            made.forward_min_event_ndims,
            made.forward_event_shape([3]).as_list(),
        )
        return [[(digest(tf, y), tf.shape(y)) for y in results], text(tf, facts)], {x: X}

    return case


def autoregressive(tf):
    """From the variables' own initial values, which have the masks."""
    b = tf.contrib.distributions.bijectors
    start = tf.constant_initializer(data(7, 7).ravel()[:21])
    layers = [b.masked_dense(tf.eye(3), 7, 3, exclusive, start) for exclusive in (False, True)]
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        kernels = session.run(layers)
    flow = b.MaskedAutoregressiveFlow(b.masked_autoregressive_default_template([3], activation=tf.tanh))
    return [tf.constant(kernels[0]), tf.constant(kernels[1]), flow.inverse(X), flow.inverse_log_det_jacobian(X, 1)]


def transformed(tf):
    d = tf.contrib.distributions
    scalar, batch = d.Normal(0.5, 2.0), d.Normal([0.0, 1.0], 1.0)
    plain = d.TransformedDistribution(batch, d.bijectors.Exp())
    affine = d.TransformedDistribution(scalar, d.bijectors.Affine(X[0], scale_diag=X[1]), [2], [3])
    simplex = d.TransformedDistribution(batch, d.bijectors.SoftmaxCentered(), event_shape=[2])
    samples = [each.sample(2, seed=1) for each in (plain, affine, simplex)]
    densities = [each.log_prob(y + 0) for each, y in zip((plain, affine, simplex), samples)]
    shapes = [y.shape.as_list() for y in samples]
    return [samples, densities, plain.cdf(1.5), plain.quantile(0.3), affine.entropy(), text(tf, shapes)]


def shifted_by_sums(tf):
    return lambda y: (tf.cumsum(y, -1, exclusive=True), tf.cumsum(tf.sin(y), -1, exclusive=True))


CASES = {
    **{
        name: bijector(lambda tf, b, name=name: getattr(b, name)())
        for name in ("Identity", "Exp", "Square", "Sigmoid", "Softsign", "Softplus", "SoftmaxCentered")
    },
    "hinge": bijector(lambda tf, b: b.Softplus(-2.0)),
    "scalar": bijector(lambda tf, b: b.AffineScalar(1.0, X[0])),
    "multiple": bijector(lambda tf, b: b.Affine(X[0], 2.0)),
    "triangle": bijector(lambda tf, b: b.Affine(None, 3.0, X[0], data(3, 3))),
    "low_rank": bijector(lambda tf, b: b.Affine(X[0], None, X[1], None, X.T, X[:, 0])),
    "chain": bijector(lambda tf, b: b.Chain([b.Invert(b.Sigmoid()), b.SoftmaxCentered(), b.Permute([2, 0, 1])])),
    "inline": bijector(
        lambda tf, b: b.Inline(tf.exp, tf.log, lambda y: -tf.log(y), tf.identity, forward_min_event_ndims=0)
    ),
    "real_nvp": bijector(lambda tf, b: b.RealNVP(1, b.real_nvp_default_template([2], activation=tf.tanh))),
    "flow": bijector(lambda tf, b: b.MaskedAutoregressiveFlow(shifted_by_sums(tf))),
    "autoregressive": autoregressive,
    "transformed": transformed,
}
