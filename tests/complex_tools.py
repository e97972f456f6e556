"""For recorded cases of functions of real or complex arrays. TensorFlow 1.15 imports this too, under Python 3.7."""

import numpy as np


def numbers(*shape, seed=0, dtype=np.complex128):
    real, imag = np.random.RandomState(seed).standard_normal((2, *shape))
    return np.asarray(real + 1j * imag if np.dtype(dtype).kind == "c" else real, dtype)


def pulled_back(tf, ys, xs):
    """The gradients for upstream ones that are complex where `ys` are, and differ from element to element."""
    seeds = []
    for y in ys:
        ramp = tf.reshape(tf.cast(tf.range(tf.size(y)) % 5 + 1, y.dtype), tf.shape(y))
        seeds.append(ramp * 0.25 + (0.5j if y.dtype.is_complex else 0))
    return [tf.convert_to_tensor(grad) for grad in tf.gradients(ys, xs, seeds) if grad is not None]


def of(build, *arrays, order=1, shaped=True):
    """A case of `build(tf, *placeholders)`, with the gradients of each result up to this order."""

    def case(tf):
        inputs = [tf.placeholder(x.dtype, x.shape if shaped else [None] * x.ndim) for x in arrays]
        results = tf.nest.flatten(build(tf, *inputs))
        groups = [[y] for y in results if y.dtype.is_floating or y.dtype.is_complex]
        for _ in range(order):
            groups = [pulled_back(tf, group, inputs) for group in groups if group]
            results += [grad for group in groups for grad in group]
        return results, dict(zip(inputs, arrays))

    return case
