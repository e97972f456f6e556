"""Pools by running maxima and sums give what reading each whole window does."""

import numpy as np
import pytest
from helpers import normal

import fuseflow as tf
from fuseflow.frontend.ops.nn import wide_pools


def pooled(monkeypatch, overlap, x, window, padding, dilations, strides):
    monkeypatch.setattr(wide_pools, "MIN_OVERLAP", overlap)
    image = tf.placeholder(x.dtype, [None] * 4)
    largest, mean = (tf.nn.pool(image, window, kind, padding, dilations, strides) for kind in ("MAX", "AVG"))
    return tf.Session().run([largest, mean, *tf.gradients(mean**2, image)], {image: x})


@pytest.mark.parametrize(
    ("backend", "window", "padding", "dilations", "strides"),
    [
        ("cpu", [13, 6], "SAME", None, None),
        ("interpreter", [16, 1], "SAME", None, None),
        ("interpreter", [39, 7], "SAME", None, [3, 2]),
        ("interpreter", [21, 5], "VALID", None, [2, 4]),
        ("interpreter", [7, 4], "VALID", [3, 2], None),
        ("interpreter", [31, 11], "VALID", None, [2, 1]),
    ],
)
def test_both_ways_agree(monkeypatch, backend, window, padding, dilations, strides):
    monkeypatch.setenv("FUSEFLOW_BACKEND", backend)
    x = normal(2, 30, 11, 3)
    x[0, 4, 5, 0], x[1, 9, 2, 1] = np.nan, -np.inf
    running, plain = (pooled(monkeypatch, overlap, x, window, padding, dilations, strides) for overlap in (0, 2**40))
    for got, want in zip(running, plain, strict=True):
        np.testing.assert_allclose(got, want, atol=1e-6, strict=True)
