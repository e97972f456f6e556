import base64

import pytest

import fuseflow as tf
from fuseflow.libraries.keras.layers import lambdas

Lambda = tf.keras.layers.Lambda


def applied(layer):
    return tf.keras.backend.eval(layer(tf.constant([1.0]))).tolist()


@pytest.fixture
def config():
    offset = 3
    return Lambda(lambda x, by=2: tf.multiply(x, by) + offset, lambda shape: shape, name="own").get_config()


def test_a_configuration_of_this_process_loads(config):
    assert applied(Lambda.from_config(config)) == [5]


def test_code_from_elsewhere_needs_trust_or_a_replacement(config, monkeypatch):
    monkeypatch.setattr(lambdas, "_written", {})
    with pytest.raises(ValueError, match="FUSEFLOW_TRUST_LAMBDAS=1"):
        Lambda.from_config(config)
    assert applied(Lambda.from_config(config, {"own": tf.negative})) == [-1]
    monkeypatch.setenv("FUSEFLOW_TRUST_LAMBDAS", "1")
    assert applied(Lambda.from_config(config)) == [5]


def test_the_bytecode_of_another_python_is_never_loaded(config, monkeypatch):
    monkeypatch.setenv("FUSEFLOW_TRUST_LAMBDAS", "1")
    config["function"] = (base64.b64encode(base64.b64decode(config["function"][0])[:-4]).decode(), None, None)
    with pytest.raises(ValueError, match="another Python"):
        Lambda.from_config(config)


def test_a_variable_of_the_function_is_one_weight():
    layer = Lambda(lambda x: x * tf.Variable(2.0, name="gain"))
    assert [applied(layer), applied(layer), len(layer.weights)] == [[2], [2], 1]
