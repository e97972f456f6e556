"""After `load_weights` of a checkpoint, a weight has its value as soon as it is made."""

import numpy as np
import pytest
from recording import recorded

import fuseflow as tf

PROGRAM = """
keras = tf.keras

class Model(keras.Model):
    def __init__(self, start):
        super().__init__()
        self.start = keras.initializers.Constant(start)
        self.early = keras.layers.Dense(2, kernel_initializer=self.start)
        self.listed = []

    def call(self, x):
        if not self.listed:
            self.late = keras.layers.Dense(2, kernel_initializer=self.start)
            self.scale = self.add_weight("scale", [], initializer=self.start)
            self.listed.append(keras.layers.Dense(1, kernel_initializer=self.start))
        return self.listed[0](self.late(self.early(x))) * self.scale

def loaded(use):
    with tf.Graph().as_default(), tf.Session() as session:
        model = Model(0.0)
        model.load_weights("./weights")
        return np.ravel(session.run(use(model))).tolist()

def only_built(model):
    model.early.build([None, 3])
    return model.early.kernel

with tf.Graph().as_default(), tf.Session():
    saved = Model(2.0)
    saved(tf.ones([1, 3]))
    saved.save_weights("./weights")
result = [loaded(use) for use in (lambda model: model(tf.ones([1, 3])), only_built)]
"""


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_weights_that_are_made_later_are_restored_for_a_plain_run():
    exec(PROGRAM, scope := {"tf": tf, "np": np})
    assert scope["result"] == recorded("keras_delayed_restores", PROGRAM) == [[192], [2] * 6]
    assert scope["loaded"](lambda model: tf.map_fn(model, tf.ones([2, 1, 3]))) == [192, 192]  # TensorFlow hangs on this


def test_weights_wait_for_the_next_session_if_that_of_the_load_is_closed():
    saved, model = (tf.keras.Sequential([tf.keras.layers.Dense(1, kernel_initializer=x)]) for x in ("ones", "zeros"))
    saved.build([None, 3])
    saved.save_weights("weights")
    with tf.Session():
        model.load_weights("weights")
    assert model.predict(np.ones([1, 3])) == 3
