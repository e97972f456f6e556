import numpy as np
import pytest
from exported import Handle, needs_compiler

import fuseflow as tf

pytestmark = needs_compiler


@pytest.mark.parametrize("model", ["frozen.pb --example 1,2", "run --feed [[0,0],[0,0]]", "served"])
def test_inputs_and_outputs_are_found(files, command, model):
    status, text = command(f"export {model} -o model.so")
    assert status == 0 and "input 'x': float32[?, 2] output 'y': float32[?, 2]" in text
    with Handle(files / "model.so") as handle:
        assert handle([[1, 10]])[0].tolist() == [[2, 30]]


def test_a_training_op_with_a_shape_and_a_constant(tmp_path, command):
    x, rate, w = (
        tf.placeholder(tf.float32, name="x"),
        tf.placeholder(tf.float32, name="rate"),
        tf.Variable(0.0, name="w"),
    )
    tf.train.GradientDescentOptimizer(rate).minimize(tf.reduce_sum(x * w), name="train")
    with tf.Session() as session:
        session.run(w.initializer)
        tf.train.Saver().save(session, f"{tmp_path}/run")
    words = f"{tmp_path}/run --fetch train --shape x=?,2 --constant rate=0.5 --name fit -o {tmp_path}/model.so"
    assert "input 'x': float32[?, 2] variables: 1" in command(f"export {words}")[1]
    with Handle(tmp_path / "model.so", "fit") as handle:
        assert handle(np.ones([3, 2])) == [] and handle["w"] == -3


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("frozen.pb --shape x=3,3", "x:0 has shape [?, 2], so it cannot have [3, 3]"),
        ("frozen.pb --feed x=[1]", "Cannot feed value of shape (1,)"),
        ("frozen.pb --feed x=[[1,1]] --constant x=[[1,1]]", "both an input and a constant"),
        ("unfrozen.pbtxt", "has variables, such as w, but not their values"),
        ("run --fetch save/restore_all", 'cannot hold them: RestoreV2 "save/RestoreV2"'),
        ("frozen.pb --cpu z80", "There is no processor 'z80'"),
    ],
)
def test_faults_are_named(files, command, words, message):
    status, text = command(f"export {words} -o model.so")
    assert status == 1 and message in text and not (files / "model.h").exists()
