"""Binary arithmetic, comparisons, casts and the operators of tensors."""

import operator

import numpy as np
import pytest
from helpers import assert_gradients_match_differences, fed, normal, run

import fuseflow as tf

INF, NAN = np.inf, np.nan
OPERATORS = operator.attrgetter("add", "sub", "mul", "truediv", "floordiv", "mod", "lt", "le", "gt", "ge")(operator)


@pytest.mark.parametrize("dtype", [np.int8, np.uint16, np.int32, np.int64, np.float32, np.float64])
def test_operators_broadcast_as_in_numpy(dtype):
    x, y = np.array([[7], [-7], [0], [100]]).astype(dtype), np.array([2, -2, 3]).astype(dtype)

    def build(x, y):
        return [f(a, b) for f in OPERATORS for a, b in ((x, y), (5, y), (x, 4))]

    for got, want in zip(fed(build, x, y), build(x, y)):
        np.testing.assert_allclose(got, want, 1e-6)
        assert got.dtype.kind == want.dtype.kind


def test_operators_name_their_ops():
    x = tf.placeholder(tf.float32, [2, 2], "x")
    made = [x + 1, 1 - x, x * x, x / 2, x // 2, x % 2, x**2, x @ x, -x, abs(x), x < 1, tf.add(x, x), tf.div(x, x)]
    names = "add sub mul truediv floordiv mod pow matmul Neg Abs Less Add_1 div"
    assert [y.op.name for y in made] == names.split()
    assert (made[0].op.type, made[0].op.inputs[1].name, made[1].op.inputs[0].name) == ("AddV2", "add/y:0", "sub/x:0")


def test_an_array_on_the_left_gives_one_tensor():
    np.testing.assert_array_equal(fed(lambda x: np.array([1.0, 2.0]) - x, np.float32([5, 5])), [-4, -3])


def test_operands_must_agree():
    x = tf.placeholder(tf.int32, [2])
    with pytest.raises(TypeError):
        x * 0.5
    with pytest.raises(TypeError, match="does not match"):
        x + tf.constant(1.0)
    with pytest.raises(ValueError, match="Dimensions must be equal"):
        x + [1, 2, 3]


def test_kinds_of_integer_division():
    got = fed(lambda x, y: [tf.div(x, y), tf.truncatediv(x, y), tf.truncatemod(x, y)], [-7, 7, -(2**63)], [2, -2, -1])
    np.testing.assert_array_equal(got, [[-4, -4, -(2**63)], [-3, -3, -(2**63)], [-1, 1, 0]])
    assert [tf.truediv(tf.constant(1, d), 2).dtype for d in (tf.int16, tf.int32)] == [tf.float32, tf.float64]
    assert run(tf.divide(1, 2.0)) == 0.5


@pytest.mark.parametrize("divide", [tf.floordiv, tf.mod, tf.truncatediv, tf.truncatemod])
def test_integer_division_by_zero_raises(divide):
    with pytest.raises(tf.errors.InvalidArgumentError, match="Integer division by zero"):
        fed(divide, [1, 2], [1, 0])


def test_dividing_nothing_by_zero_is_no_error():
    assert fed(tf.floordiv, np.zeros(0, np.int64), 0).shape == (0,)


def test_integer_powers_wrap_around():
    x, y = np.int32([0, -3, 2, 3, -1]), np.int32([0, 5, 40, 2**30 + 5, 2**31 - 1])
    np.testing.assert_array_equal(fed(lambda x, y: [x**y, x**21, x**0], x, y), [x**y, x**21, x**0])
    with pytest.raises(tf.errors.InvalidArgumentError, match="negative integer powers"):
        fed(lambda x: x**-1, x)


def test_known_exponents_agree_with_the_general_power():
    x = np.float32([0, -0.0, 1e-19, 0.3, -2, 7, 1e19, INF, -INF, NAN])
    exponents = [0, 1, 2, 3, 4, -1, -2, -3, 0.5, -0.5, 1.5, -1.5, 2.5, INF, NAN]
    for exponent, got in zip(exponents, fed(lambda x: [x**y for y in exponents], x)):
        with np.errstate(all="ignore"):
            want = np.power(x.astype(np.float64), np.full(x.shape, exponent)).astype(np.float32)
        np.testing.assert_allclose(got, want, 4e-7, 2e-38, err_msg=str(exponent))
        np.testing.assert_array_equal(np.signbit(got[want == want]), np.signbit(want[want == want]))


def test_a_known_exponent_still_broadcasts():
    np.testing.assert_array_equal(fed(lambda x: x ** [[2.0], [2.0]], [3.0]), [[9], [9]])


def test_functions_that_skip_zeros():
    def build(zero, other):
        by_zero = [tf.div_no_nan(other, zero), tf.math.multiply_no_nan(other, zero), tf.math.reciprocal_no_nan(zero)]
        return [*by_zero, tf.math.xlogy(zero, other), tf.math.xdivy(zero, other)]

    np.testing.assert_array_equal(
        fed(build, [0.0, 0, 0, 2], [0, NAN, INF, 1]), np.outer([0.5, 2, 0.5, 0, 2], [0, 0, 0, 1])
    )


def test_strings_join_and_compare():
    words = tf.constant(["a", "bc"])
    joined, same, one = run([words + "d", tf.equal(words, "bc"), tf.add("x", "y")])
    assert (joined.tolist(), same.tolist(), one) == ([b"ad", b"bcd"], [False, True], b"xy")


def test_logical_and_bitwise_ops():
    x, y = np.array([True, True, False, False]), np.array([True, False, True, False])
    np.testing.assert_array_equal(fed(lambda x, y: [x & y, x | y, x ^ y, ~x], x, y), [x & y, x | y, x ^ y, ~x])
    x, y = np.int16([-100, 77]), np.int16([3, 10])
    names = ["bitwise_and", "bitwise_or", "bitwise_xor", "left_shift", "right_shift"]
    got = fed(lambda x, y: [*(getattr(tf.bitwise, name)(x, y) for name in names), tf.bitwise.invert(x)], x, y)
    np.testing.assert_array_equal(got, [*(getattr(np, name)(x, y) for name in names), ~x])


BINARY = [
    tf.add, tf.subtract, tf.multiply, tf.divide, tf.pow, tf.maximum, tf.minimum, tf.mod, tf.truncatemod, tf.atan2,
    tf.squared_difference, tf.div_no_nan, tf.math.multiply_no_nan, tf.math.xlogy, tf.math.xdivy,
]  # fmt: skip


@pytest.mark.parametrize("static", [None, "rank", "shape"])
def test_gradients_undo_broadcasting(static):
    def build(x, y):
        if static != "shape":
            x, y = (tf.placeholder_with_default(v, static and [None] * v.shape.rank) for v in (x, y))
        return tf.stack([f(x, y) for f in BINARY])

    assert_gradients_match_differences(build, [[0.7], [2.3]], [1.1, 0.4, 1.9])


def test_second_derivatives_through_broadcasting():
    def build(x, y):
        by_x, by_y = tf.gradients([tf.square(f(x, y)) for f in BINARY], [x, y])
        return by_x * by_y

    assert_gradients_match_differences(build, [[0.7], [2.3]], [1.1, 0.4, 1.9], tolerance=1e-5)


def test_only_the_gradients_that_are_needed_are_built():
    x = tf.placeholder(tf.float32, [None, 3])
    tf.gradients(x ** [2.0, 3.0, 4.0], x)
    assert {"Log", "SumToShape"}.isdisjoint(op.type for op in tf.get_default_graph().get_operations())


def test_add_n():
    x = normal(2, 3)
    np.testing.assert_allclose(fed(lambda x: [tf.add_n([x, x, x]), tf.accumulate_n([x, 2 * x])], x), [3 * x] * 2, 1e-6)
    loose = tf.placeholder(tf.float32)
    with pytest.raises(tf.errors.InvalidArgumentError, match="one shape"):
        run(tf.add_n([x, loose]), {loose: 1})
    with pytest.raises(ValueError, match="at least one"):
        tf.add_n([])


def test_scalar_mul_and_cast_keep_slices():
    slices = tf.IndexedSlices(tf.constant([[1.5]]), tf.constant([1]), tf.constant([2, 1]))
    result = tf.cast(tf.scalar_mul(3, slices), tf.int32)
    assert run([result.values, result.indices]) == [4, 1]
    with pytest.raises(ValueError, match="scalar"):
        tf.scalar_mul([1.0], slices)


def test_casts():
    def build(x):
        return [tf.to_int32(x[:3]), tf.cast(x, tf.bool), tf.saturate_cast(x, tf.uint8), tf.saturate_cast(x, tf.int32)]

    got = fed(build, np.float32([-1.9, 0, 300.5, 1e20, -1e20]))
    want = [[-1, 0, 300], [1, 0, 1, 1, 1], [0, 0, 255, 255, 0], [-1, 0, 300, 2**31 - 128, -(2**31)]]
    assert [x.tolist() for x in got] == want
    with pytest.raises(tf.errors.UnimplementedError, match="Cast string to float32"):
        run(tf.to_float("1"))


def test_arithmetic_on_sizes_is_known_while_building():
    sizes = tf.shape(tf.placeholder(tf.float32, [None, 6, 4]))
    assert tf.zeros(tf.cast(sizes // 2 + 1, tf.int64)).shape.as_list() == [None, 4, 3]
    assert tf.get_static_value(tf.reduce_prod(sizes[1:])) == 24
    assert tf.get_static_value(tf.constant(1) // 0) is None
