"""Runs each example as a script."""

import math
import re
import runpy
from pathlib import Path

import numpy as np
import pytest
from scipy.ndimage import correlate

import fuseflow as tf

EXAMPLES = Path(__file__).parent.parent / "examples"


@pytest.fixture
def output_of(capsys):
    def run(name):
        runpy.run_path(str(EXAMPLES / name), run_name="__main__")
        return capsys.readouterr().out

    return run


def test_sigmoid(output_of):
    assert float(output_of("sigmoid.py").strip("[]\n")) == pytest.approx(1 / (1 + math.exp(-2.05)))


def test_shared_filter(output_of):
    from sklearn.datasets import load_sample_image

    output = output_of("shared_filter.py")
    names = [f"filter/conv{layer}/{part}:0" for layer in (1, 2) for part in ("weights", "biases")]
    assert re.findall(r"filter/\S+", output) == names
    with tf.Session() as session:  # the graph is seeded, so these are the example's values
        session.run(tf.global_variables_initializer())
        values = session.run(names)
    planes = load_sample_image("flower.jpg").transpose(2, 0, 1) / 255
    for weights, biases in (values[:2], values[2:]):
        planes = [
            np.maximum(bias + sum(correlate(x, kernel, mode="constant") for x, kernel in zip(planes, kernels)), 0)
            for kernels, bias in zip(weights.transpose(3, 2, 0, 1), biases)
        ]
    assert float(re.search(r"flower: .* mean (\S+)", output)[1]) == pytest.approx(np.mean(planes), abs=1e-4)


def test_digits(output_of):
    assert float(re.search(r"held-out accuracy: (\S+)%", output_of("digits.py"))[1]) >= 95
