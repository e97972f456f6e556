"""See tests/three_ways.py."""

import numpy as np
from case_tools import batch, data


def with_gradients(tf, y, *xs):
    return [y, tf.gradients(y, list(xs), data(3, 4, seed=3))]


def fixed_limits(tf):
    x, function = batch(tf, 3, 4), tf.fake_quant_with_min_max_args
    options = [(), (-0.5, 1.1, 3, True), (0.3, 1.0, 2), (-2, -0.25, 16), (-0.5, 2.5, 2)]
    return [with_gradients(tf, function(x, *each), x) for each in options]


def learnt_limits(tf):
    x, results = batch(tf, 3, 4), []
    for function, *limits in [
        (tf.fake_quant_with_min_max_vars, -0.6, 1.0),
        (tf.fake_quant_with_min_max_vars, 0.0, 0.0),
        (tf.fake_quant_with_min_max_vars_per_channel, [-1, 0.0, 0.2, -3], [1, 0.0, 1.5, 0.1]),
    ]:
        low, high = map(tf.constant, limits)
        results.append(with_gradients(tf, function(x, low, high, 4, True), x, low, high))
    return results


def rounded(tf):
    x, function = batch(tf, 3, 4), tf.quantization.quantize_and_dequantize
    return [
        with_gradients(tf, function(x, 0, 0, num_bits=4), x), function(x, -1, 0.5, True, 3, True, narrow_range=True),
        function(x, 0, 2, False, 3, True), function(tf.zeros([2], tf.float64), 0, 0),
        [function([-2.5, -0.5, 0.5, 1.5], -8, 7, True, 4, True, mode) for mode in ("HALF_UP", "HALF_TO_EVEN")],
    ]  # fmt: skip


def bits_as_input(tf):
    return tf.raw_ops.QuantizeAndDequantizeV3(input=data(6), input_min=-1.0, input_max=2.0, num_bits=3)


def stored_weights(tf):
    kinds = [([0, 3, 255], tf.quint8), ([-128, 5, 127], tf.qint8), ([-9, 700], tf.qint16)]
    levels = [tf.constant(np.array(values).astype(dtype.as_numpy_dtype), dtype) for values, dtype in kinds]
    return [tf.dequantize(x, -1.3, 2.0, mode) for x in levels for mode in ("MIN_COMBINED", "MIN_FIRST", "SCALED")]


def packed_bits(tf):
    return [tf.raw_ops.CompareAndBitpack(input=x, threshold=y) for x, y in [(data(2, 16), 0.2), (data(8) > 0, True)]]


def padded_convolutions(tf):
    inputs = {"input": data(1, 3, 4, 2), "paddings": [[0, 0], [1, 2], [2, 0], [0, 0]], "filter": data(3, 3, 2, 1)}
    inputs.update(strides=[1, 2, 1, 1], padding="VALID")
    return [
        tf.raw_ops.FusedPadConv2D(mode="REFLECT", **inputs),
        tf.raw_ops.FusedResizeAndPadConv2D(size=[5, 3], mode="SYMMETRIC", resize_align_corners=True, **inputs),
    ]


CASES = {case.__name__: case for case in (fixed_limits, learnt_limits, rounded)}
FILE_CASES = {case.__name__: case for case in (bits_as_input, stored_weights, packed_bits, padded_convolutions)}
