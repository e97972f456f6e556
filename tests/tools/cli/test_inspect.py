import os
import subprocess
import sys

import pytest

import fuseflow as tf

ENVIRONMENT = os.environ | {"PYTHONPATH": os.path.dirname(os.path.dirname(tf.__file__))}


@pytest.mark.parametrize(
    ("path", "shown"),
    [
        ("frozen.pb", "GraphDef, 4 nodes Inputs x:0 float32 [?, 2] Outputs y:0 float32 [?, 2] Variables: none"),
        ("unfrozen.pbtxt", "Outputs y:0 float32 [?, 2] Variables w:0 float32 [2]"),
        ("run/model.index", "Inputs x:0 float32 [?, 2] Outputs y:0 float32 [?, 2] Variables (2 values"),
        ("served", "Signature serving_default (tensorflow/serving/predict) input x x:0 float32 [?, 2]"),
        ("served/1/variables/variables", "checkpoint Variables (2 values in served/1/variables/variables) w float32"),
    ],
)
def test_models(files, command, path, shown):
    assert shown in command(f"inspect {path}")[1]


def test_unsupported_ops_are_listed(files, command):
    with open("frozen.pbtxt", "a") as file:
        file.write('node {name: "z" op: "Mystery" input: "y" attr {key: "T" value {type: DT_FLOAT}}}')
        file.write('node {name: "table" op: "Riddle"}')
    assert command("inspect frozen.pbtxt")[1].endswith("Unsupported ops Mystery needed by the outputs Riddle")


def test_the_predicate_of_a_cond_is_no_output(files, command):
    with tf.Graph().as_default() as graph:
        x = tf.placeholder(tf.float32, [], "x")
        tf.identity(tf.cond(x > 0, lambda: x + 1, lambda: -x), "y")
        tf.identity(graph.get_tensor_by_name("Greater:0"), "unused/pred_id")
    tf.train.write_graph(graph, ".", "cond.pbtxt")
    assert "Outputs y:0 float32 [] Variables" in command("inspect cond.pbtxt")[1]


def test_events_and_records(files, command, graph):
    with tf.summary.FileWriter("logs", graph) as writer:
        writer.add_summary(tf.Summary(value=[{"tag": "loss", "simple_value": 1}]), 7)
    [events] = (files / "logs").iterdir()
    assert "loss scalar 1 values steps 7 to 7 Inputs x:0" in command(f"inspect logs/{events.name}")[1]
    with tf.io.TFRecordWriter("data", "GZIP") as writer:
        writer.write(
            tf.train.Example(features={"feature": {"n": {"int64_list": {"value": [1, 2]}}}}).SerializeToString()
        )
    assert command("inspect data")[1].endswith("n int64 2 values")


def test_a_bad_file_gets_one_line(files):
    (files / "cut.pb").write_bytes((files / "frozen.pb").read_bytes()[:-9])
    done = subprocess.run(
        [sys.executable, "-m", "fuseflow", "inspect", "cut.pb"], capture_output=True, text=True, env=ENVIRONMENT
    )
    assert (done.returncode, done.stderr) == (
        1,
        "fuseflow inspect: Cannot read cut.pb as a GraphDef: it is truncated or corrupt\n",
    )
