"""Functions of one operand, against NumPy and SciPy in float64."""

import numpy as np
import pytest
from helpers import assert_gradients_match_differences, fed, normal
from scipy import special

import fuseflow as tf

INF, NAN = np.inf, np.nan
STEPS = ["sign", "floor", "ceil", "rint", "round"]
ALGEBRAIC = ["abs", "square", "sqrt", "reciprocal", "negative"]
INVERTIBLE = ["sin", "cos", "tan", "sinh", "cosh", "tanh"]
REFERENCES = {
    **{name: getattr(np, name) for name in [*STEPS, *ALGEBRAIC, *INVERTIBLE, "exp", "expm1", "log", "log1p"]},
    **{f"a{name}": getattr(np, f"arc{name}") for name in INVERTIBLE},
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "sigmoid": special.expit,
    "log_sigmoid": special.log_expit,
    "erf": special.erf,
    "erfc": special.erfc,
    "is_nan": np.isnan,
    "is_inf": np.isinf,
    "is_finite": np.isfinite,
}
SIZES = [0, 1e-30, 1e-9, 1e-4, 0.3, 0.5, 0.9999, 1, 1.0001, 1.5, 2.5, 7, 30, 89, 710.2, 1e4, 3e8, 3e38, INF, NAN]


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_functions_are_accurate_from_zero_to_infinity(dtype):
    with np.errstate(all="ignore"):
        x = np.array(SIZES + [-size for size in SIZES]).astype(dtype)
        got = fed(lambda x: {name: getattr(tf, name)(x) for name in REFERENCES}, x)
        for name, reference in REFERENCES.items():
            want = reference(x.astype(np.float64)).astype(got[name].dtype)
            limits = np.finfo(dtype)
            np.testing.assert_allclose(got[name], want, 8 * limits.eps, limits.tiny, err_msg=name)


def test_odd_functions_keep_the_sign_of_zero():
    functions = [tf.tan, tf.asin, tf.atan, tf.sinh, tf.asinh, tf.atanh, tf.negative, tf.sign]
    got = fed(lambda x: [f(x) for f in functions], np.float32(-0.0))
    assert np.signbit(got).tolist() == [True] * 6 + [False] * 2


@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float32, 3e-7), (np.float64, 1e-12)])
def test_gamma_family(dtype, tolerance):
    x = np.array(
        [1e-30, 1e-4, 0.5, 0.95, 1, 1.00001, 1.3, 1.9999, 2, 2.2, 9.9, 10, 171, 1e8, -1e-5, -0.3, -7.75], dtype
    )
    wide = x.astype(np.float64)
    got = fed(lambda x: [tf.lgamma(x), tf.digamma(x), *(tf.polygamma(n, x[1:]) for n in (0, 1, 4))], x)
    want = [special.gammaln(wide), special.digamma(wide), *(special.polygamma(n, wide[1:]) for n in (0, 1, 4))]
    for ours, theirs in zip(got, want):
        np.testing.assert_allclose(ours, theirs, tolerance, 1e-15)


def test_gamma_family_at_its_poles():
    lgamma, digamma = fed(lambda x: [tf.lgamma(x), tf.digamma(x)], np.float32([0, -1, -INF, INF, NAN]))
    np.testing.assert_array_equal([lgamma, digamma], [[INF, INF, INF, INF, NAN]] * 2)
    zeta = fed(tf.zeta, np.float32([1, 0.5, 2, 3, 2.5, 2, 1.5]), np.float32([1, 1, -1, -1.5, -1.5, 0, 3]))
    np.testing.assert_allclose(
        zeta, [INF, NAN, INF, special.zeta(3, 0.5) - 8 - 8 / 27, NAN, INF, special.zeta(1.5, 3)], 1e-6
    )


def test_lbeta():
    x = np.abs(normal(4, 2, dtype=np.float64))
    np.testing.assert_allclose(fed(tf.lbeta, x), special.betaln(*x.T), 1e-12)


SMOOTH = [name for name in REFERENCES if name not in STEPS and not name.startswith("is_")]


@pytest.mark.parametrize("order", [1, 2])
def test_derivatives(order):
    def build(x):
        ys = [getattr(tf, name)(x + (name == "acosh")) for name in [*SMOOTH, "lgamma", "digamma"]]
        return tf.stack([y if order == 1 else tf.gradients(y * y, x)[0] for y in ys])

    assert_gradients_match_differences(build, [0.4, 0.7], tolerance=1e-5)


def test_a_zero_gradient_is_not_spoiled_by_an_infinite_slope():
    def build(x, zeros):
        return [tf.gradients(f(x), x, zeros)[0] for f in (tf.sqrt, tf.rsqrt, tf.reciprocal)]

    np.testing.assert_array_equal(fed(build, np.float32([0, -1, NAN]), np.zeros(3, np.float32)), np.zeros((3, 3)))


def test_integers_are_refused_where_only_floats_make_sense():
    with pytest.raises(TypeError, match="'Exp' has DataType int32"):
        tf.exp([1, 2])


def test_only_the_functions_are_published():
    assert (tf.dtypes.cast, tf.math.l2_normalize) == (tf.cast, tf.nn.l2_normalize)
    assert not any(hasattr(tf, module) for module in ("unary", "gamma", "axes"))
