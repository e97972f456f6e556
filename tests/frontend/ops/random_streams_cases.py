"""Seeded random numbers. See tests/three_ways.py."""

import numpy as np


def poisson(tf):
    rates = [0, 0.5, 9.5, 10, 33.3, 1000]
    kinds = [(np.float32, tf.float32), (np.float64, tf.int64), (np.int32, tf.int32), (np.float16, tf.float16)]
    return [tf.random_poisson(np.array(rates, given), [7], dtype, seed=3) for given, dtype in kinds]


def stateless(tf):
    seeds, logits = tf.placeholder_with_default([3, -4], [None]), np.float32([[0, 1, 0.5], [2, -1, 2]])
    return [
        tf.random.stateless_uniform([5], seeds, -1, 3), tf.random.stateless_uniform([3], seeds, 2, 99, tf.int64),
        tf.random.stateless_normal([3], np.uint64([2**63 + 5, 1]), 1, 2, tf.float64),
        tf.random.stateless_truncated_normal([2, 9], seeds), tf.random.stateless_categorical(logits, 5, seeds),
        tf.contrib.stateless.stateless_multinomial(logits, 1, [0, 0], tf.int32),
    ]  # fmt: skip


def generator(tf):
    """Its counter overflows into the high half within the first draw."""
    source, results = tf.random.experimental.Generator.from_key_counter(7, [2**64 - 2, 5], 1), []
    for draw in [
        lambda: source.normal([9], 1, 2), lambda: source.truncated_normal([5]), lambda: source.uniform([3], 0, 9),
        lambda: source.uniform([3], -5, 50, tf.int32), lambda: source.uniform_full_int([3], tf.int64),
        lambda: source.make_seeds(2), source.state.read_value,
    ]:  # fmt: skip
        with tf.control_dependencies(results):
            results.append(draw())
    return results, tf.random.experimental.create_rng_state(2**70 + 2**63, 1)


CASES = {case.__name__: case for case in (poisson, stateless, generator)}
NOT_EXPORTED = ["generator"]
