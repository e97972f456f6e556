"""Runs each example as a script."""

import math
import re
import runpy
from pathlib import Path

import numpy as np
import pytest
from python_process import python
from scipy.ndimage import correlate
from scipy.special import softmax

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


@pytest.mark.parametrize("options", ["", "--dask"])
def test_digits_cluster(options):
    done = python(EXAMPLES, f"digits_cluster.py {options}")
    accuracies = re.findall(r"worker \d: held-out accuracy: (\S+)%", done.stdout)
    assert done.returncode == 0 and len(accuracies) == 2, done.stderr
    assert min(map(float, accuracies)) >= 95


def test_custom_op(output_of):
    assert float(output_of("custom_op.py").split()[-1]) == pytest.approx(0.7, abs=0.005)


def test_custom_device(output_of, own_device_types):
    output = output_of("custom_device.py")
    assert float(re.search(r"total: (\S+)", output)[1]) == pytest.approx(8 * math.tanh(0.3), abs=1e-4)
    assert "1 upload and 2 kernels" in output


def gpt2_logits(weights, tokens, heads, depth):
    """GPT-2 in NumPy, with no cache."""

    def affine(x, name, product=np.matmul):
        return product(x, weights[f"{name}.weight"]) + weights[f"{name}.bias"]

    def normalize(x, name):
        return affine((x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + 1e-5), name, np.multiply)

    x = weights["wte.weight"][tokens] + weights["wpe.weight"][: len(tokens)]
    for layer in (f"h.{i}" for i in range(depth)):
        q, k, v = np.split(affine(normalize(x, f"{layer}.ln_1"), f"{layer}.attn.c_attn"), 3, 1)
        mixed = [
            softmax(np.where(np.tri(len(x)), a @ b.T / math.sqrt(a.shape[1]), -np.inf), 1) @ c
            for a, b, c in zip(*(np.split(part, heads, 1) for part in (q, k, v)))
        ]
        x = x + affine(np.hstack(mixed), f"{layer}.attn.c_proj")
        y = affine(normalize(x, f"{layer}.ln_2"), f"{layer}.mlp.c_fc")
        x = x + affine(y / 2 * (1 + np.tanh(math.sqrt(2 / math.pi) * (y + 0.044715 * y**3))), f"{layer}.mlp.c_proj")
    return normalize(x, "ln_f")[-1] @ weights["wte.weight"].T


def test_gpt2_on_random_weights():
    config = {"vocab_size": 50, "n_positions": 16, "n_embd": 12, "n_head": 3, "n_layer": 2}
    prompt = tf.placeholder(tf.int32, [None])
    text = runpy.run_path(str(EXAMPLES / "gpt2.py"))["GPT2"](config).generate(prompt, 10)
    session, random, weights = tf.Session(), np.random.default_rng(0), {}
    for variable in tf.trainable_variables():
        value = weights[variable.op.name.replace("/", ".")] = random.normal(size=variable.shape.as_list())
        value *= 0.1 if "bias" in variable.name else 1
        variable.load(value, session)
    expected = [7, 3, 41]
    while len(expected) < 13:
        expected.append(gpt2_logits(weights, expected, 3, 2).argmax())
    assert len(set(expected[3:])) > 3
    assert session.run(text, {prompt: expected[:3]}).tolist() == expected


def test_keras_digits(output_of):
    trained, loaded = re.findall(r"accuracy (\S+)", output_of("keras_digits.py"))
    assert float(trained) > 0.94 and loaded == trained


def test_estimator(output_of):
    output = output_of("estimator.py")
    assert float(re.search(r"accuracy (\S+),", output)[1]) > 0.93 and "served: malignant benign benign" in output
