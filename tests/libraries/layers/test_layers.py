import copy
import subprocess
import sys

import numpy as np
import pytest
from helpers import normal, run
from recording import recorded_test

import fuseflow as tf

test_as_in_tensorflow = recorded_test(__file__)


def test_the_default_kernel_is_glorot_uniform():
    layer = tf.layers.Dense(60)
    layer(tf.zeros([1, 40]))
    kernel, bias = run(layer.variables)
    assert 0.98 < abs(kernel).max() / np.sqrt(6 / 100) <= 1 and not bias.any()


def test_a_copy_of_an_unbuilt_layer_gets_its_own_variables():
    layer = tf.layers.Dense(2)
    for each in (copy.deepcopy(layer), layer):
        each(normal(1, 3))
    assert [v.op.name for v in layer.variables] == ["dense_1/kernel", "dense_1/bias"]


def test_a_separable_layer_takes_strides_with_dilation():
    x, layer = normal(1, 9, 9, 2), tf.layers.SeparableConv2D(3, 2, strides=2, dilation_rate=2, use_bias=False)
    got = layer(tf.constant(x))
    np.testing.assert_allclose(*run([got, tf.nn.separable_conv2d(x, *layer.variables, [1, 2, 2, 1], "VALID", [2, 2])]))


def test_output_shapes_are_computed_without_touching_the_graph(graph):
    assert tf.layers.Conv2D(4, 3, 2).compute_output_shape([None, 9, 9, 2]).as_list() == [None, 4, 4, 4]
    assert tf.layers.Flatten().compute_output_shape([5, 3, 2]).as_list() == [5, 6]
    assert not graph.get_operations()


@pytest.mark.parametrize(
    ("build", "error", "message"),
    [
        (lambda: tf.layers.dense(tf.placeholder(tf.float32), 2), ValueError, "rank is undefined"),
        (lambda: tf.layers.dense(tf.placeholder(tf.float32, [2, None]), 2), ValueError, "last dimension"),
        (lambda: tf.layers.dense(tf.ones([2, 2]), 2, "rellu"), ValueError, "Unknown activation function: rellu"),
        (lambda: tf.layers.dense(tf.ones([2, 2]), 2, scope="a"), TypeError, r"dense\(\) got an unexpected"),
        (lambda: [tf.layers.dense(tf.ones([2, 2]), 2, name="a") for _ in "ab"], ValueError, "a/kernel already exists"),
        (lambda: [*map(tf.layers.Dense(2), (tf.ones([1, 2]), tf.ones([1, 3])))], ValueError, "to have value 2"),
        (lambda: tf.layers.conv2d(tf.ones([2, 2, 2]), 2, 1), ValueError, "expected ndim=4, found ndim=3"),
        (lambda: tf.layers.Conv2D(2, (1, 2, 3)), ValueError, "kernel_size"),
        (lambda: tf.layers.Conv2D(2, 3, padding="causal"), ValueError, "padding"),
        (lambda: tf.layers.dropout(tf.ones([2]), training="yes"), TypeError, "condition"),
        (lambda: tf.layers.batch_normalization(tf.ones([2, 2]), 2), ValueError, "Invalid axis"),
        (lambda: tf.layers.batch_normalization(tf.ones([2, 2]), virtual_batch_size=0), ValueError, "positive"),
    ],
)
def test_errors(build, error, message):
    with pytest.raises(error, match=message):
        build()


def test_layers_load_no_training_engine():
    program = "import sys, fuseflow as tf; tf.layers.dense(tf.ones([1, 1]), 1); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert "keras.engine.layer" in loaded and "keras.training" not in loaded and "keras.engine.network" not in loaded
