import numpy as np
import pytest
from helpers import run
from scipy import stats

import fuseflow as tf

LOGITS = [[0.5, -np.inf, 1.0, 0.0], [2.0, 1.0, np.nan, 1.5]]

# What TensorFlow 1.15 gives in a session's second run, which depends on how far the first moved the stream.
STREAMS = [
    (lambda: tf.random_uniform([5], seed=1), [0.9337031, 0.7188417, 0.8537778, 0.77929, 0.524973]),
    (lambda: tf.random_uniform([3], dtype=tf.float16, seed=1), [0.2929688, 0.1171875, 0.1660156]),
    (lambda: tf.random_uniform([3], -1, 2, tf.float64, seed=1), [1.435431, 0.1430669, 1.149394]),
    (
        lambda: tf.random_uniform([5], -9, 2**31 - 1, tf.int32, seed=1),
        [662143884, 1910244080, 1819101326, 1113833405, 1447244360],
    ),
    (lambda: tf.random_uniform([3], 0, 2**40, tf.int64, seed=1), [518171458860, 224620058794, 782272001699]),
    (lambda: tf.random_normal([5], 1, 2, seed=1), [0.2733579, 0.8558969, -0.1055874, 1.205795, 0.2088229]),
    (lambda: tf.random_normal([3], dtype=tf.float64, seed=1), [0.439005, -0.4735519, -0.307851]),
    (lambda: tf.truncated_normal([200001], seed=1)[-3:], [-0.01673705, -0.7191621, -0.08662906]),
    (lambda: tf.truncated_normal([1001], dtype=tf.float64, seed=1)[-3:], [-0.8894051, -1.132706, 1.025962]),
    (lambda: tf.random_shuffle(tf.range(9), seed=1), [2, 7, 4, 8, 0, 5, 1, 3, 6]),
    (lambda: tf.multinomial(LOGITS, 5, seed=1), [2, 0, 2, 0, 0, 0, 3, 0, 0, 1]),
    (lambda: tf.random.categorical(np.tile(LOGITS, (4, 1)), 1, tf.int32, seed=1), [2, 3, 0, 0, 2, 0, 2, 3]),
    (lambda: tf.random_crop(tf.range(100), [2], seed=1), [15, 16]),
    (lambda: tf.random_gamma([20], [0.3, 1.0, 4.0], 2.0, seed=1)[-1], [0.001119864, 0.03866509, 2.011076]),
]


@pytest.mark.parametrize(("draw", "expected"), STREAMS)
def test_seeded_streams_are_tensorflows(draw, expected):
    numbers = draw()
    with tf.Session() as session:
        session.run(numbers)
        got = session.run(numbers)
    assert got.dtype == numbers.dtype.as_numpy_dtype
    assert numbers.shape.is_compatible_with(got.shape)
    np.testing.assert_allclose(got.ravel(), expected, rtol=0 if numbers.dtype.is_integer else 3e-6)


def test_seeds_come_from_the_graph_and_the_op():
    assert [tf.get_seed(None), tf.get_seed(-1)] == [(None, None), (87654321, 2**31 - 2)]
    tf.set_random_seed(0)
    assert tf.get_seed(0) == (0, 2**31 - 1)
    tf.set_random_seed(5)
    assert [tf.get_seed(seed) for seed in (None, 9, None)] == [(5, 0), (5, 9), (5, 1)]


def test_only_seeded_ops_repeat_in_a_new_session():
    draws = [tf.random_uniform([8]), tf.random_uniform([8])]
    tf.set_random_seed(3)
    draws += [tf.random_uniform([8]), tf.random_uniform([8])]
    first, second = run(draws), run(draws)
    assert [np.array_equal(a, b) for a, b in zip(first, second)] == [False, False, True, True]
    assert len({x.tobytes() for x in first}) == 4


@pytest.mark.parametrize(
    ("draw", "distribution"),
    [
        (lambda: tf.random_uniform([20000], -1, 3, seed=1), stats.uniform(-1, 4)),
        (lambda: tf.random_normal([20000], 1, 2, tf.float16, seed=1), stats.norm(1, 2)),
        (lambda: tf.truncated_normal([20000], seed=1), stats.truncnorm(-2, 2)),
        (lambda: tf.random_gamma([20000], 0.4, 2.0, seed=1), stats.gamma(0.4, scale=0.5)),
    ],
)
def test_numbers_follow_their_distribution(draw, distribution):
    numbers = run(draw()).astype(np.float64)
    assert stats.kstest(numbers, distribution.cdf).pvalue > 0.01
    assert (distribution.pdf(numbers) > 0).all()


@pytest.mark.parametrize("draw", [tf.random_uniform, tf.truncated_normal])
def test_a_size_may_be_fed_or_computed(draw):
    x = tf.placeholder(tf.float32, [None])
    for size in (tf.size(x), tf.cast(tf.reduce_sum(x), tf.int32)):
        numbers, everything = draw([size, 3], seed=1), run(draw([9, 3], seed=1))
        with tf.Session() as session:
            np.testing.assert_allclose(session.run(numbers, {x: np.ones(5)}), everything[:5], rtol=1e-6)
            assert [session.run(numbers, {x: np.ones(n)}).shape for n in (7, 2, 0)] == [(7, 3), (2, 3), (0, 3)]


def test_a_shuffle_is_fisher_yates_on_the_same_bits():
    count = 3000
    words = run(tf.random_uniform([count // 2], -(2**63), 2**63 - 1, tf.int64, seed=7)).view(np.uint64) ^ 2**63
    rows = np.arange(2 * count).reshape(count, 2)
    shuffled = run(tf.random_shuffle(rows, seed=7))
    for i, word in enumerate(words.view(np.uint32).tolist()):
        j = i + word % (count - i)
        rows[[i, j]] = rows[[j, i]]
    np.testing.assert_array_equal(shuffled, rows)


def test_a_shuffle_takes_scalars_strings_and_nothing():
    scalar, strings, nothing = run([tf.random_shuffle(x) for x in (3, ["a", "b", "c"], np.zeros([0, 2]))])
    assert (scalar, sorted(strings), nothing.shape) == (3, [b"a", b"b", b"c"], (0, 2))


def test_classes_are_drawn_by_their_softmax():
    chances = np.array([0.1, 0.0, 0.6, 0.05, 0.25])
    classes = run(tf.multinomial(tf.log([list(map(float, chances))]) + 500, 20000, seed=1))
    np.testing.assert_allclose(np.bincount(classes[0]) / 20000, chances, rtol=0.1)


def test_gradients_reach_the_mean_and_the_spread():
    mean, stddev = tf.constant(1.0), tf.constant(2.0)
    numbers = tf.random_normal([6], mean, stddev, seed=1)
    got, grads = run([numbers, tf.gradients(numbers, [mean, stddev])])
    np.testing.assert_allclose(grads, [6, np.sum((got - 1) / 2)], rtol=1e-5)


@pytest.mark.parametrize(
    ("draw", "error", "message"),
    [
        (lambda: tf.random_uniform([2], dtype=tf.int32), ValueError, "maxval"),
        (lambda: tf.random_uniform([2], 0, 3, tf.int8), ValueError, "int8"),
        (lambda: tf.random_uniform(2), ValueError, "rank 1"),
        (lambda: tf.random_uniform([-2]), ValueError, "negative"),
        (lambda: tf.random_normal([2.0]), TypeError, "shape"),
        (lambda: tf.random_normal([2], dtype=tf.int32), TypeError, "int32"),
        (lambda: tf.random_normal([2], seed="one"), TypeError, "seed"),
        (lambda: tf.multinomial([1.0, 2.0], 1), ValueError, "rank 2"),
        (lambda: tf.random_uniform([2], 3, 3, tf.int32), tf.errors.InvalidArgumentError, "minval < maxval"),
        (lambda: tf.multinomial(np.zeros([2, 0]), 1), tf.errors.InvalidArgumentError, "num_classes"),
        (lambda: tf.random_crop([1, 2], [3]), tf.errors.InvalidArgumentError, "random_crop"),
    ],
)
def test_bad_arguments_are_refused(draw, error, message):
    with pytest.raises(error, match=message):
        run(draw())


def test_each_turn_of_a_loop_draws_anew():
    def add(i, total):
        return i + 1, total + tf.truncated_normal([9], seed=1)

    draw = tf.truncated_normal([9], seed=1)
    with tf.Session() as session:
        total = session.run(tf.while_loop(lambda i, total: i < 3, add, [0, tf.zeros([9])])[1])
        np.testing.assert_allclose(total, sum(session.run(draw) for _ in range(3)), atol=1e-6)


@pytest.mark.parametrize("may_block", [False, True])
@pytest.mark.parametrize("range_max", [1, 5, 8])
def test_a_learned_sampler_weighs_each_class_by_its_count_in_earlier_runs(range_max, may_block):
    classes, counts = tf.placeholder(tf.int64, [3, 1]), np.ones(range_max)
    sample = tf.nn.learned_unigram_candidate_sampler(classes, 1, 4000, False, range_max, seed=1)
    wait = tf.FIFOQueue(9, tf.int32).enqueue(0) if may_block else tf.no_op()
    with tf.Session() as session:
        for given in np.array([[4, 4, 0], [4, 7, 1], [0, 1, 2]]) % range_max:
            (drawn, expected, _), _ = session.run([sample, wait], {classes: given[:, None]})
            np.testing.assert_allclose(expected[:, 0], 4000 * counts[given] / counts.sum(), 1e-6)
            np.testing.assert_allclose(np.bincount(drawn) / 4000, counts / counts.sum(), atol=0.03)
            np.add.at(counts, given, 1)
