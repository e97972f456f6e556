"""Arithmetic at its edges, each with fed and with constant inputs.

Results that must match to the last bit are returned as integers or booleans.
"""

import numpy as np
from _helpers import INF, NAN, both, both_raised, f32, f64, i32, i64, pattern, run, started


def self_cancellation_keeps_nan(tf):
    """x - x, x / x and x == x are not constants when x may be NaN, infinite or zero."""

    def build(x):
        return [x - x, x / x, tf.equal(x, x), tf.not_equal(x, x), x <= x, tf.is_finite(x)]

    return both(tf, build, f32([NAN, INF, -INF, 0, 3]))


def times_zero_tensor_keeps_nan(tf):
    """NaN or infinity times a zero entry is NaN, in products and in matmul."""

    def build(x, mask):
        return [x * mask, tf.matmul(x[None, :], mask[:, None])]

    return both(tf, build, f32([NAN, INF, -INF, 2]), f32([0, 0, 1, 0]))


def special_values_of_unary_functions(tf):
    """Vectorised functions give IEEE results at zero, infinity, NaN and outside their domain."""
    names = "exp log log1p expm1 reciprocal tanh sigmoid sin cos erf abs floor ceil"

    def build(x):
        return [{n: getattr(tf, n)(x) for n in names.split()}, tf.sqrt(x[1:]), tf.rsqrt(x[1:])]

    return both(tf, build, f32([INF, 0, -1, 1, -INF, NAN, 200, -200, 0.5]))


def small_and_large_arguments_keep_relative_accuracy(tf):
    """log1p, expm1, tanh, softplus and sigmoid stay accurate near zero; sin reduces large angles."""

    def build(tiny, tail, angle):
        return [
            tf.log1p(tiny) / tiny,
            tf.expm1(tiny) / tiny,
            tf.tanh(tiny) / tiny,
            tf.nn.softplus(-tail) * tf.exp(tail),
            tf.nn.softplus(tail * 20),
            tf.sin(angle),
            tf.cos(angle),
        ]

    return both(tf, build, f32([1e-10, -1e-7, 1e-4]), f32([5, 20, 60]), f32([100, 1e4, 1e6]))


def addition_is_not_reassociated(tf):
    """(a + b) - a loses b's low bits, so the rounding error of a sum can be recovered exactly."""

    def build(a, b):
        total = a + b
        return [tf.cast(total - a, tf.int32), tf.cast(b - (total - a), tf.int32)]

    return both(tf, build, f32([1e8, 16777216, -1e9, 4]), f32([3, 1, 100, 3]))


def multiply_then_subtract_rounds_twice(tf):
    """a * b - c rounds the product first; a fused multiply-add would leave a residue."""
    a = f32([4097, 4099, 8195, 12291] * 5)
    return both(tf, lambda a, b, c: tf.cast(a * b - c, tf.int32), a, a.copy(), a * a)


def division_is_correctly_rounded(tf):
    """Dividing exact multiples by a tensor gives whole numbers, which a reciprocal would miss."""
    d = f32([41, 47, 55, 61, 82, 83, 94, 97, 107])
    return both(tf, lambda n, d: tf.cast(tf.floor(n / d), tf.int32), 2 * d, d)


def signed_zero_survives(tf):
    """0.0 and -0.0 are different constants, told apart by their reciprocals."""

    def build(plus, minus):
        return [
            1 / plus,
            1 / minus,
            1 / -plus,
            1 / tf.abs(minus),
            1 / (minus * minus),
            tf.equal(plus, minus),
            tf.atan2(minus, plus - 1),
        ]

    return both(tf, build, f32(0.0), f32(-0.0))


def subnormal_results_flush_to_zero(tf):
    """CPU kernels flush subnormal products to zero."""
    return both(
        tf, lambda a, b: [a * b > 0, tf.is_inf(tf.log(a * b))], f32([1e-20, 1e-19, 1e-10]), f32([1e-20, 1e-20, 1e-10])
    )


def integer_division_of_negatives(tf):
    """// and % round down, truncatediv and truncatemod round to zero, / gives float64."""

    def build(a, b):
        return [
            a // b,
            a % b,
            tf.div(a, b),
            tf.truncatediv(a, b),
            tf.truncatemod(a, b),
            a / b,
            a // 4,
            a % 4,
            -(-a // 3),
        ]

    a, b = [7, -7, 7, -7, 0, -8, 110], [2, 2, -2, -2, -3, 4, 55]
    return [both(tf, build, i32(a), i32(b)), both(tf, build, i64(a), i64(b))]


def float_floor_division_and_modulo(tf):
    """Float // is floor(a / b), so 1 // 0.1 is 10; % takes the sign of the divisor."""
    return both(tf, lambda a, b: [a // b, a % b], f64([5.5, -5.5, 5.5, 1, 1, 1e18]), f64([2, 2, -2, 0.1, 0, 7]))


def integer_division_by_zero_raises(tf):
    """Integer // and % by zero, and negative integer powers, fail when the graph runs."""
    return [
        both_raised(tf, lambda a, b: a // b, i32([4, 5]), i32([2, 0])),
        both_raised(tf, lambda a, b: a % b, i64([4, 5]), i64([2, 0])),
        both_raised(tf, tf.pow, i32([2, 2]), i32([1, -1])),
    ]


def narrow_integers_wrap_at_each_step(tf):
    """Integer intermediates wrap in their own width, and sums keep the input dtype."""

    def build(small, big):
        return [
            tf.cast(small * small[::-1], tf.int32),
            tf.reduce_sum(small),
            (big * big) // 4,
            tf.reduce_sum(big),
            tf.cast(big, tf.int8),
            tf.cast(-big, tf.uint8),
        ]

    return both(tf, build, np.array([200, 100, 16], np.uint8), i32([70000, 2**31 - 1, 300]))


def rounding_goes_to_even(tf):
    """round and rint send halves to the even neighbour and leave large values alone."""
    return both(
        tf,
        lambda x: [tf.cast(f(x), tf.int32) for f in (tf.round, tf.rint, tf.floor, tf.ceil)],
        f32([0.5, 1.5, 2.5, -0.5, -1.5, -2.5, 0.49999997, 8388609]),
    )


def ties_pick_the_first_index(tf):
    """argmax, argmin and top_k prefer the lowest index, also across vector lanes."""
    x = np.zeros((3, 67), np.float32)
    x[0, [9, 16, 66]], x[1, [33, 40]], x[2] = 5, -5, -INF
    return both(
        tf, lambda x: [tf.argmax(x, 1), tf.argmin(x[:2], 1), tf.argmax(x[:, 7:11]), tuple(tf.nn.top_k(x, 4))], x
    )


def long_float32_sum_does_not_stall(tf):
    """A float32 sum of twenty million ones passes 2**24, and the mean of tenths stays near 0.1."""

    def build(one, tenth):
        ones, tenths = tf.fill([20000000], one), tf.fill([20000000], tenth)
        return [tf.abs(tf.reduce_sum(ones) - 2e7) < 2e3, tf.abs(tf.reduce_mean(tenths) - 0.1) < 1e-3]

    return both(tf, build, f32(1), f32(0.1))


def vector_tails_are_processed(tf):
    """Fused loops cover every element when the length is not a multiple of the vector width."""

    def build(x):
        y = tf.maximum(x * 16 + 3, -4)
        return [tf.reduce_sum(y), y[-1], tf.reduce_min(x), tf.count_nonzero(y)]

    return [both(tf, build, pattern(n)) for n in (1, 7, 17, 65, 100003)]


def python_scalars_take_the_tensor_dtype(tf):
    """A Python 0.1 keeps full precision beside float64 and is rounded beside float32."""

    def build(wide, narrow):
        return [
            tf.equal(wide * 0.1, np.float64(0.1)),
            tf.equal(narrow * 0.1, np.float32(0.1)),
            tf.equal(tf.cast(tf.constant(0.1), tf.float64), wide * 0.1),
            2 - narrow,
            2**wide,
        ]

    return both(tf, build, f64(1), f32(1))


def seeded_uniform_stream(tf):
    """Graph and op seeds fix the uniform stream bit for bit, across successive runs."""
    tf.set_random_seed(1234)
    draws = [
        tf.cast(tf.random_uniform([7], seed=1) * 2**23, tf.int32),
        tf.cast(tf.random_uniform([3], dtype=tf.float64, seed=2) * 2**52, tf.int64),
        tf.random_uniform([5], -10, 1000, tf.int32, seed=3),
        tf.random_uniform([3], 0, 2**40, tf.int64, seed=4),
        tf.random_uniform([100003], -2, 3, seed=5)[-4:],
    ]
    with started(tf) as sess:
        return [sess.run(draws) for _ in range(3)]


def seeded_normal_streams(tf):
    """Normal and truncated normal streams are fixed by the seeds, deep into large outputs too."""
    tf.set_random_seed(77)
    draws = [
        tf.random_normal([7], seed=1),
        tf.random_normal([3], 2, 0.5, tf.float64, seed=2),
        tf.truncated_normal([41], seed=3),
        tf.truncated_normal([5], dtype=tf.float64, seed=4),
        tf.truncated_normal([50001], stddev=0.1, seed=5)[-4:],
        tf.random_shuffle(tf.range(9), seed=6),
    ]
    with started(tf) as sess:
        return [sess.run(draws) for _ in range(2)]


def seed_defaults_and_extremes(tf):
    """An op seed alone, zero seeds and seeds beyond 31 bits each select a repeatable stream."""
    draws = [tf.random_uniform([3], seed=42)]
    for graph_seed, op_seed in [(0, 0), (2**40 + 5, 2**33), (-3, -1)]:
        tf.set_random_seed(graph_seed)
        draws.append(tf.random_uniform([3], seed=op_seed))
    return [run(tf, draws), run(tf, draws)]


def graph_seed_alone_is_repeatable(tf):
    """With only a graph seed, each op has a stream of its own that repeats in a new session."""
    tf.set_random_seed(9)
    draws = [tf.random_uniform([8]), tf.random_uniform([8])]
    first, second = run(tf, draws), run(tf, draws)
    return [np.array_equal(first, second), np.array_equal(first[0], first[1])]


def matmul_by_a_filled_constant(tf):
    """A matrix of one repeated value works as a matmul operand whose product is then reduced."""

    def build(x):
        product = tf.matmul(x + 1, tf.ones([64, 64]))
        return [tf.reduce_max(product), tf.reduce_sum(tf.matmul(x, tf.fill([64, 64], 0.5)))]

    return both(tf, build, pattern(200, 64))
