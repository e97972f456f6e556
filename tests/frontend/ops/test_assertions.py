import numpy as np
import pytest
from helpers import fed, run

import fuseflow as tf

Failure = tf.errors.InvalidArgumentError


@pytest.mark.parametrize(
    "assertion, good, bad",
    [
        (tf.assert_equal, ([1, 1], 1), ([1, 2], 1)),
        (tf.assert_none_equal, ([2, 3], 1), ([1, 2], 1)),
        (tf.assert_less, ([0, 0], 1), ([0, 1], 1)),
        (tf.assert_less_equal, ([0.0, 1.0], 1.0), ([0.0, np.nan], 1.0)),
        (tf.assert_greater, ([2, 2], 1), ([2, 1], 1)),
        (tf.assert_greater_equal, ([2, 1], 1), ([2, 0], 1)),
        (tf.assert_positive, ([1, 2],), ([1, 0],)),
        (tf.assert_negative, ([-1, -2],), ([-1, 0],)),
        (tf.assert_non_positive, ([-1, 0],), ([0, 1],)),
        (tf.assert_non_negative, ([1, 0],), ([0, -1],)),
    ],
)
def test_comparisons_fail_in_the_run_or_at_once_for_constants(assertion, good, bad):
    assert fed(assertion, *good) is None
    with pytest.raises(Failure, match="did not hold"):
        fed(assertion, *bad)
    with pytest.raises(Failure, match="(?s)note.*test_assertions.py"):
        assertion(*bad, message="note")


def test_assert_shows_its_data_and_takes_braces_as_text():
    with pytest.raises(Failure, match=r"assertion failed: \[a {} b\] \[7\] \(first 2\) \[0, 1\]\n"):
        fed(lambda holds: tf.Assert(holds, ["a {} b", 7, np.arange(6).reshape(2, 3)], summarize=2), False)


def test_a_failed_assertion_stops_what_waits_for_it():
    v, holds = tf.Variable(0), tf.placeholder(tf.bool, [])
    with tf.control_dependencies([tf.Assert(holds, [v])]):
        update = v.assign_add(1)
    with tf.Session():
        v.initializer.run()
        with pytest.raises(Failure):
            update.eval({holds: False})
        assert update.eval({holds: True}) == 1


def test_assert_near():
    assert run(tf.debugging.assert_near(1.0, 1.000001)) is None
    with pytest.raises(Failure):
        run(tf.assert_near(1.0, 1.1, atol=0.05))


@pytest.mark.parametrize(
    "assertion, good, bad",
    [(tf.assert_rank, 1, 0), (tf.assert_rank_at_least, 0, 2), (tf.assert_rank_in, [1, 2], [0, 2])],
)
def test_ranks_are_checked_as_early_as_they_are_known(assertion, good, bad):
    x = tf.placeholder(tf.int32)
    assert assertion([1], good).type == "NoOp"
    with pytest.raises(ValueError, match="must have rank"):
        assertion([1], bad)
    assert run(assertion(x, good), {x: [1]}) is None
    with pytest.raises(Failure, match="must have rank"):
        run(assertion(x, bad), {x: [1]})


@pytest.mark.parametrize(
    "check, good, bad, error",
    [
        (lambda x: tf.assert_type(x, tf.float32), 1.0, 1, TypeError),
        (tf.assert_integer, 1, 1.0, TypeError),
        (tf.assert_scalar, 1, [1], ValueError),
        (tf.assert_proper_iterable, [1], "text", TypeError),
        (lambda x: tf.assert_same_float_dtype([tf.constant(x), tf.constant(1.0)]), 1.0, np.float64(1), ValueError),
    ],
)
def test_static_checks(check, good, bad, error):
    check(good)
    with pytest.raises(error):
        check(bad)


def test_monotonic_sequences():
    checks = [tf.is_non_decreasing([[1, 1], [2, 3]]), tf.is_strictly_increasing([1, 1]), tf.is_strictly_increasing([])]
    assert run(checks) == [True, False, True]


@pytest.mark.parametrize("bad, found", [([np.nan, 1], "NaN"), ([-np.inf, 1], "Inf"), ([np.inf, np.nan], "Inf and NaN")])
def test_check_numerics_says_what_it_found(bad, found):
    with pytest.raises(Failure, match=f"{{}} : Tensor had {found} values"):
        fed(lambda x: tf.check_numerics(x, "{}"), bad)


def test_only_check_numerics_checks_the_gradient():
    x = tf.constant(0.0)
    assert run(tf.gradients(tf.sqrt(tf.verify_tensor_all_finite(x, "x")), x)) == [np.inf]
    with pytest.raises(Failure, match="in the gradient"):
        run(tf.gradients(tf.sqrt(tf.check_numerics(x, "x")), x))
