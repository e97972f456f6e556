"""Drafts give the bits of the real code, and are used only where steps are run once."""

from collections import deque

import numpy as np
import pytest
from helpers import normal

import fuseflow as tf
from fuseflow.backends.cpu import drafts, executable


@pytest.fixture
def linked(monkeypatch):
    """For each plan that is linked, the names of its drafts."""
    found, linking = [], executable.Linking

    def noting(routines):
        routines = list(routines)
        found.append({routine.name for routine in routines if not routine.is_optimised})
        return linking(routines)

    monkeypatch.setenv("FUSEFLOW_BACKEND", "cpu")
    monkeypatch.setenv("FUSEFLOW_DRAFTS", "always")
    monkeypatch.setattr(executable, "Linking", noting)
    monkeypatch.setattr(drafts, "is_linked", lambda routine: False)
    return found


def runs(build, array, count=2):
    x = tf.placeholder(array.dtype, array.shape)
    y, session = build(x), tf.Session()
    return [session.run(y, {x: array}) for _ in range(count)]


@pytest.mark.parametrize("shape", [(3, 1, 2), (5, 3, 7), (2, 9, 37), (4, 2, 300), (70, 5, 3)], ids=str)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_sums_are_added_in_the_order_of_the_real_code(linked, shape, dtype):
    def sums(x):
        reductions = [tf.reduce_sum(x, 2), tf.reduce_sum(x * 0.3, [0, 2]), tf.reduce_prod(x, 1), tf.cumsum(x, 1)]
        return [*reductions, tf.nn.softmax(x), tf.reduce_mean(tf.tanh(tf.transpose(x)))]

    first, second = runs(sums, normal(*shape).astype(dtype) / 3)
    assert [bool(names) for names in linked] == [True, False]
    assert [x.tobytes() for x in first] == [x.tobytes() for x in second]


@pytest.mark.parametrize("unusual", [np.nan, -np.nan, 1e-40, -1e-45])
def test_a_nan_or_a_denormal_is_left_to_the_real_code(linked, unusual):
    array = np.float32([-2, unusual, 3] * 7)
    (got,) = runs(lambda x: tf.maximum(x[::-1] - 9, x), array, count=1)
    assert [bool(names) for names in linked] == [True, False]
    np.testing.assert_allclose(got, np.maximum(array[::-1] - 9, array), atol=1e-38)


def test_a_failed_check_is_raised_by_a_draft(linked):
    with pytest.raises(tf.errors.InvalidArgumentError, match="7"):
        runs(lambda x: tf.gather(tf.exp(tf.to_float(x)), x + 1), np.int32([0, 6, 1]), count=1)
    assert [bool(names) for names in linked] == [True]


def test_other_sizes_and_scalars_share_a_draft(linked):
    for size in (5, 18, 131):
        array = normal(size, size + 1)
        (got,) = runs(lambda x, size=size: tf.reduce_max(x * (0.5 + size), 1), array, count=1)
        np.testing.assert_array_equal(got, (array * np.float32(0.5 + size)).max(1))
    assert linked[0] and linked == [linked[0]] * 3


def test_a_step_with_effects_is_never_drafted(linked):
    calls, v = [], tf.Variable(np.float32([1, 2]))
    with tf.Session() as session:
        session.run(v.initializer)
        session.run(v.assign_add(v * np.nan))
        session.run(tf.py_func(calls.append, [v * 2], []))
    assert len(calls) == 1 and linked == [set(), set()]


def test_drafts_follow_steps_that_were_run_once(linked, monkeypatch):
    monkeypatch.delenv("FUSEFLOW_DRAFTS")
    monkeypatch.setattr(drafts, "_recent", deque(maxlen=drafts.MIN_SINGLE_RUNS))
    for count in (1, 1, 1, 2, 1):
        runs(tf.exp, normal(9), count)
    assert [bool(names) for names in linked] == [False, False, True, True, False, False]


def test_an_unknown_choice_is_refused(linked, monkeypatch):
    monkeypatch.setenv("FUSEFLOW_DRAFTS", "sometimes")
    with pytest.raises(ValueError, match="FUSEFLOW_DRAFTS must be always or never, not 'sometimes'"):
        runs(tf.exp, normal(9))
