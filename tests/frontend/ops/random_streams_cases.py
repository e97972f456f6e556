"""Seeded random numbers. See tests/three_ways.py."""

import numpy as np


def poisson(tf):
    rates = [0, 0.5, 9.5, 10, 33.3, 1000]
    kinds = [(np.float32, tf.float32), (np.float64, tf.int64), (np.int32, tf.int32), (np.float16, tf.float16)]
    return [tf.random_poisson(np.array(rates, given), [7], dtype, seed=3) for given, dtype in kinds]


CASES = {case.__name__: case for case in (poisson,)}
