"""What TensorFlow's Keras wrote loads here, and the reverse."""

import numpy as np
import pytest
from real_tensorflow import needs_tensorflow, run_in_tensorflow
from recording import recorded

import fuseflow as tf

MODEL = """
keras, x = tf.keras, np.linspace(-1, 1, 12).reshape(4, 3)
inputs = keras.Input([3], name="x")
hidden = keras.layers.Dropout(0.0)(keras.layers.BatchNormalization()(keras.layers.Dense(2, "tanh")(inputs)))
model = keras.Model(inputs, keras.layers.Dense(3)(hidden) * 2.0)
model.compile(keras.optimizers.Adam(0.1), "mse")
"""
STEPS = "result = [float(model.train_on_batch(x, x)) for _ in range(2)]"
WRITING = f"{MODEL}\nmodel.train_on_batch(x, x)\nmodel.save_weights('run/w')\n{STEPS}"
READING = f"{MODEL}\nstatus = model.load_weights('run/w')\n{STEPS}\nstatus.assert_consumed()"


def run(program):
    exec(program, scope := {"tf": tf, "np": np})
    return scope


def test_training_that_tensorflow_began_resumes(tmp_path, monkeypatch):
    losses = recorded("keras_checkpoint", f"tf.set_random_seed(1)\n{WRITING}", tmp_path)
    monkeypatch.chdir(tmp_path)
    assert run(READING)["result"] == pytest.approx(losses, 1e-4)


@needs_tensorflow
def test_tensorflow_resumes_our_training(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    losses = run(WRITING)["result"]
    assert run_in_tensorflow(READING, tmp_path) == pytest.approx(losses, 1e-4)


@needs_tensorflow
def test_tensorflow_runs_our_json_and_our_frozen_graph(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scope = run(WRITING)
    model, session = scope["model"], tf.keras.backend.get_session()
    model.save_weights("run/w")
    frozen = tf.graph_util.convert_variables_to_constants(session, session.graph_def, [model.output.op.name])
    (tmp_path / "frozen.pb").write_bytes(frozen.SerializeToString())
    program = f"""
        x = np.linspace(-1, 1, 12).reshape(4, 3)
        model = tf.keras.models.model_from_json({model.to_json()!r})
        model.load_weights("run/w")
        tf.import_graph_def(tf.GraphDef.FromString(open("frozen.pb", "rb").read()))
        result = [model.predict(x), tf.Session().run("import/{model.output.name}", {{"import/x:0": x}})]
    """
    np.testing.assert_allclose(run_in_tensorflow(program, tmp_path), [model.predict(scope["x"])] * 2, 1e-4, 1e-5)
