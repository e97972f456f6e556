import numpy as np
import pytest
from recording import recorded

import fuseflow as tf
from fuseflow.api.tensorflow_modules import find_module

PROGRAM = """
saveables = find_module("tensorflow.python.training.saving.saveable_object")

class Doubled(saveables.SaveableObject):
    def __init__(self, variable, name):
        super().__init__(variable, [saveables.SaveSpec(variable * 2, "", name)], name)

    def restore(self, tensors, shapes):
        return self.op.assign(tensors[0] / 2)

class State(find_module("tensorflow.python.training.tracking.base").Trackable):
    name = "state"

    def __init__(self):
        self.variables = [tf.Variable(float(i + 1), name=name) for i, name in enumerate("abc")]

    def _gather_saveables_for_checkpoint(self):
        a, b, c = self.variables
        return {
            "VARIABLE_VALUE": lambda name="first": Doubled(a, name),
            "more": lambda name="second": Doubled(b, name),
            "plain": c,
        }

result = []
for listing in (lambda state: [state], lambda state: {"key": state}):
    with tf.Graph().as_default(), tf.Session() as session:
        state = State()
        saver = tf.train.Saver(listing(state))
        session.run(tf.global_variables_initializer())
        reader = tf.train.load_checkpoint(saver.save(session, "./saved"))
        session.run([variable.assign(0) for variable in state.variables])
        saver.restore(session, "./saved")
        stored = {key: float(reader.get_tensor(key)) for key in reader.get_variable_to_shape_map()}
        result.append([stored, np.array(session.run(state.variables)).tolist()])
"""


def test_a_saver_takes_what_an_object_gathers_under_tensorflows_keys(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(PROGRAM, scope := {"tf": tf, "np": np, "find_module": find_module})
    assert scope["result"] == recorded(
        "gathered_saveables", f"from importlib import import_module as find_module{PROGRAM}"
    )


def test_a_saver_refuses_an_object_of_which_it_would_save_nothing():
    layer = tf.keras.layers.Dense(1)
    layer.build([None, 1])
    with pytest.raises(TypeError, match="not a Variable"):
        tf.train.Saver([tf.Variable(1.0), layer])
