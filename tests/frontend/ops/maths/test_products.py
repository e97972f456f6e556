"""matmul, einsum and their relatives."""

import itertools

import numpy as np
import pytest
from helpers import assert_gradients_match_differences, fed, normal, run

import fuseflow as tf


def arrays(*shapes):
    return [normal(*shape, seed=i, dtype=np.float64) for i, shape in enumerate(shapes)]


@pytest.mark.parametrize(("left", "right"), [((), ()), ((2,), ()), ((), (2,)), ((2, 1), (3,)), ((1,), (1,))])
def test_matmul_broadcasts_and_transposes(left, right):
    def build(a, b):
        def given(x, flip):
            return tf.matrix_transpose(x) if flip else x

        flips = itertools.product([False, True], repeat=2)
        return tf.stack([tf.matmul(given(a, flip_a), given(b, flip_b), flip_a, flip_b) for flip_a, flip_b in flips])

    a, b = arrays((*left, 2, 3), (*right, 3, 4))
    np.testing.assert_allclose(fed(build, a, b), [a @ b] * 4)
    assert_gradients_match_differences(build, a, b)


def test_second_derivative_of_a_stack_times_one_matrix():
    def build(a, b):
        return tf.gradients(tf.tanh(tf.placeholder_with_default(a, None) @ b), b)[0]

    assert_gradients_match_differences(build, *arrays((2, 2, 3), (3, 2)))


def test_matmul_of_integers_and_of_nothing():
    np.testing.assert_array_equal(fed(tf.batch_matmul, np.int32([[[1, 2]]]), np.int32([[[3], [4]]])), [[[11]]])
    np.testing.assert_array_equal(fed(tf.matmul, np.zeros((2, 0)), np.zeros((0, 3))), np.zeros((2, 3)))


def test_matmul_checks_sizes_now_or_in_the_run():
    with pytest.raises(ValueError, match="Dimensions must be equal, but are 3 and 2"):
        tf.matmul(normal(2, 3), normal(2, 3))
    x = tf.placeholder(tf.float32)
    for shape in [(2, 3), (3,)]:
        with pytest.raises(tf.errors.InvalidArgumentError, match="cannot multiply"):
            run(tf.matmul(x, x), {x: normal(*shape)})


EQUATIONS = {
    "ij,jk": [(2, 3), (3, 2)],
    "bhqd,bhkd->bhqk": [(2, 1, 2, 3), (2, 1, 3, 3)],
    "i,j->ji": [(2,), (3,)],
    "ij,ij->ij": [(2, 3), (2, 3)],
    "ij,k->i": [(2, 3), (2,)],
    "iji->ji": [(2, 3, 2)],
    "ii": [(3, 3)],
    "ij,kl,jk,l->i": [(2, 3), (2, 2), (3, 2), (2,)],
    "i...j,j...->...i": [(2, 3, 1, 2), (2, 2)],
    "...i,...i": [(2, 1, 3), (2, 3)],
    ",i->i": [(), (2,)],
}


@pytest.mark.parametrize("equation", EQUATIONS)
def test_einsum(equation):
    def with_gradient(*xs):
        y = tf.einsum(equation, *xs)
        assert y.shape == want.shape
        return tf.concat([tf.reshape(part, [-1]) for part in (y, tf.gradients(y * y, xs[0])[0])], 0)

    operands = arrays(*EQUATIONS[equation])
    want = np.einsum(equation, *operands)
    got = fed(lambda *xs: tf.einsum(equation, *xs), *operands)
    assert (got.shape, got.dtype) == (want.shape, want.dtype)
    np.testing.assert_allclose(got, want)
    assert_gradients_match_differences(with_gradient, *operands, tolerance=1e-5)


@pytest.mark.parametrize("equation", ["ij,jk->iz", "ij,jk->ii", "ij->i", "i,jk->k", "i.j,jk", "ij,ji->", "ii,jk"])
def test_bad_equations_are_refused(equation):
    with pytest.raises(ValueError):
        tf.einsum(equation, normal(2, 3), normal(3, 4))


def test_a_label_of_size_one_does_not_broadcast():
    x = tf.placeholder(tf.float32)
    with pytest.raises(tf.errors.InvalidArgumentError, match='label "i"'):
        run(tf.einsum("i,i->i", x, [1.0, 2.0]), {x: [1]})


@pytest.mark.parametrize("axes", [0, 1, [[2, 0], [0, 1]], (-1, 0)])
def test_tensordot_with_known_and_unknown_ranks(axes):
    def build(a, b):
        loose = tf.placeholder_with_default(a, None)
        return tf.stack([tf.tensordot(a, b, axes), tf.tensordot(loose, b, axes), tf.tensordot(a, b, tf.constant(axes))])

    a, b = arrays((2, 1, 3), (3, 2))
    np.testing.assert_allclose(fed(build, a, b), [np.tensordot(a, b, axes)] * 3)
    assert_gradients_match_differences(build, a, b)


def test_tensordot_with_fed_axes():
    a, b = arrays((2, 3), (3, 2))
    np.testing.assert_allclose(fed(tf.tensordot, a, b, np.int32(1)), a @ b)
    np.testing.assert_allclose(fed(tf.tensordot, a, b, np.int32([[0], [1]])), a.T @ b.T)


@pytest.mark.parametrize("axes", [[0, 1], [[1]], [[0], [7]], [[0, 0], [1, 1]], [[0, -2], [1, 1]], [[[0]], [[1]]]])
def test_tensordot_refuses_fed_axes_that_tensorflow_does(axes):
    x, given = tf.placeholder(tf.float32), tf.placeholder(tf.int32)
    with pytest.raises(tf.errors.InvalidArgumentError, match="Tensordot"):
        run(tf.tensordot(x, x, given), {x: np.eye(2), given: axes})


def test_tensordot_refuses_wrong_axes_as_soon_as_it_can():
    x = tf.eye(2)
    for axes, error in (3, ValueError), ([[0], [7]], IndexError), ([[0, -2], [0, 1]], ValueError):
        with pytest.raises(error, match="not distinct axes of a tensor of rank 2"):
            tf.tensordot(x, x, axes)
    with pytest.raises(ValueError, match="an integer or a list"):
        tf.tensordot(x, x, [[[0]], [[1]]])
    loose = tf.placeholder_with_default(x, None)
    with pytest.raises(tf.errors.InvalidArgumentError, match=r"\[0, 0\] are not distinct"):
        run(tf.tensordot(loose, loose, [[0, 0], [1, 1]]))


def test_matvec_trace_cross_and_polyval():
    def build(a, v):
        return [tf.linalg.matvec(a, v), tf.trace(a), tf.cross(a, a[::-1]), tf.math.polyval([2, 0, 1], v)]

    a, v = arrays((2, 4, 3), (3,))
    want = [a @ v, np.trace(a, 0, 1, 2), np.cross(a, a[::-1]), 2 * v * v + 1]
    for ours, theirs in zip(fed(build, a, v), want):
        np.testing.assert_allclose(ours, theirs)


def test_order_of_elements():
    assert fed(lambda x: [tf.is_non_decreasing(x), tf.is_strictly_increasing(x)], [[1, 2], [2, 3]]) == [True, False]
