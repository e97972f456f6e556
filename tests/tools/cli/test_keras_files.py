import numpy as np
import pytest

import fuseflow as tf
from fuseflow.libraries.keras.layers import lambdas

keras, layers = tf.keras, tf.keras.layers


@pytest.fixture(autouse=True)
def models(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    x = keras.Input([2], name="x")
    model = keras.Model(x, layers.Dense(1, name="y")(layers.Dropout(0.5)(x)))
    model.set_weights([np.array([[2], [3]]), np.array([1])])
    model.compile("sgd", lambda y_true, y_pred: y_pred)  # which no command needs
    model.save("model.h5")
    model.save_weights("weights.h5")
    late = keras.Sequential([layers.Dense(1, kernel_initializer="ones")])
    late.build([None, 2])
    late.save("late")
    keras.Sequential([layers.Lambda(lambda x: x, input_shape=[1])]).save("code.h5")
    monkeypatch.setattr(lambdas, "_written", {})


def test_predict(command):
    assert command("predict model.h5 --feed x=[[1,10]]") == (0, "y: float32 [1, 1] [[33.]]")
    assert command("predict late --feed [[1,10]]") == (0, "output_1: float32 [1, 1] [[11.]]")


def test_predict_fills_the_tables_of_columns(command):
    column = tf.feature_column.indicator_column(tf.feature_column.categorical_column_with_vocabulary_list("w", [7, 9]))
    word = keras.Input([1], name="w", dtype="int64")
    keras.Model({"w": word}, layers.DenseFeatures([column], name="y")({"w": word})).save("columns.h5")
    assert command("predict columns.h5 --feed w=[[9]]") == (0, "y: float32 [1, 2] [[0. 1.]]")


@pytest.mark.parametrize(
    ("words", "status", "text"),
    [
        ("inspect model.h5", 0, "input x x:0 float32 [?, 2] output y y/BiasAdd:0 float32 [?, 1]"),
        ("inspect weights.h5", 0, "Keras 2.2.4-tf Weights by layer (3 values) y y/kernel:0 float32 [2, 1]"),
        ("inspect code.h5", 0, "cannot be built from the file alone. The Lambda layer 'lambda' holds code"),
        ("dump model.h5 --stage graph", 0, "MatMul"),
        ("profile model.h5 --shape x=4,2 --runs 1", 0, "MatMul"),
        ("predict code.h5 --feed [[1]]", 1, "FUSEFLOW_TRUST_LAMBDAS=1"),
        ("predict weights.h5", 1, "has only weights"),
        ("predict model.h5 --tags serve", 1, "--tags is for a SavedModel"),
    ],
)
def test_commands(command, words, status, text):
    assert (result := command(words))[0] == status and text in result[1]
