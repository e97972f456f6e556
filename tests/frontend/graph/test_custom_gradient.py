import numpy as np
import pytest
from helpers import run

import fuseflow as tf


@tf.custom_gradient
def exp(x):
    """Each of its first two derivatives is custom, and uses the forward result."""
    y = tf.exp(x)

    def slope(dy):
        scaled = tf.custom_gradient(lambda dy, x: (dy * y, lambda g: (g * y, g * dy * y)))
        return scaled(dy, x)

    return y, slope


def in_cond(f, x):
    return tf.cond(x > 0, lambda: f(x), lambda: x)


def in_loop(f, x):
    return tf.while_loop(lambda i, _: i < 2, lambda i, a: (i + 1, f(a / 2)), [0, x])[1]


def in_both(f, x):
    return in_loop(lambda a: in_cond(f, a), x)


@pytest.mark.parametrize("around", [in_cond, in_loop, in_both])
def test_later_derivatives_may_use_forward_tensors(around):
    x = tf.placeholder(tf.float64, [])
    ys = [[around(f, x)] for f in (exp, tf.exp)]
    for derivatives in ys:
        for _ in range(3):
            derivatives += tf.gradients(derivatives[-1], x)
    np.testing.assert_allclose(*run(ys, {x: 0.3}), 1e-12)


# Whether TensorFlow 1.15 finds the variable behind `w`, which was computed from it before the call.
USES = {
    "product": (True, lambda x, w: x * w),
    "rounded": (True, lambda x, w: x * tf.round(w)),
    "branch": (True, lambda x, w: tf.cond(x > 0, lambda: x * w, lambda: x)),
    "body": (True, lambda x, w: tf.while_loop(lambda a: a < 3, lambda a: a * w, [x])),
    "compared": (False, lambda x, w: tf.where(w >= 0, x, -x)),
    "stopped": (False, lambda x, w: x * tf.stop_gradient(w)),
    "predicate": (False, lambda x, w: tf.cond(w > 0, lambda: x, lambda: -x)),
    "stopped in a branch": (False, lambda x, w: tf.cond(x > 0, lambda: x * tf.stop_gradient(w), lambda: x)),
    "condition": (False, lambda x, w: tf.while_loop(lambda a: a < w, lambda a: a * 2, [x])),
}


def slope_by(variable, use):
    def grad(dy, variables=()):
        return (dy, [7 * dy]) if variables else dy

    [slope] = tf.gradients(tf.custom_gradient(lambda x: (use(x), grad))(tf.constant(1.0)), variable)
    return None if slope is None else run(slope)


@pytest.mark.parametrize("name", USES)
def test_variables_are_found_along_differentiable_paths(name):
    (is_found, use), variable = USES[name], tf.Variable(1.0)
    w = variable * 2
    assert slope_by(variable, lambda x: use(x, w)) == (7 if is_found else None)


@pytest.mark.parametrize(("use_resource", "expected"), [(True, 7), (False, None)])
def test_any_read_of_a_resource_variable_counts(use_resource, expected):
    variable = tf.Variable(1.0, use_resource=use_resource)
    assert slope_by(variable, lambda x: x * tf.stop_gradient(variable)) == expected
