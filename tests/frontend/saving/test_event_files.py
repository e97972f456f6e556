import subprocess
import sys

import numpy as np
import pytest
from helpers import run
from recording import recorded

import fuseflow as tf


def events(directory):
    return [event for path in sorted(directory.iterdir()) for event in tf.train.summary_iterator(path)]


def scalars(directory):
    return [(event.step, value.tag, value.simple_value) for event in events(directory) for value in event.summary.value]


def test_summaries_as_bytes_and_as_messages(tmp_path):
    with tf.summary.FileWriter(tmp_path / "logs") as writer:
        writer.add_summary(run(tf.summary.scalar("a", 1.5)), np.int32(1))
        writer.add_summary(tf.Summary(value=[tf.Summary.Value(tag="b", simple_value=np.float32(2))]), 2.0)
        with pytest.raises(TypeError, match="run the summary op first"):
            writer.add_summary(tf.summary.scalar("c", 0))
    assert events(tmp_path / "logs")[0].file_version == "brain.Event:2"
    assert scalars(tmp_path / "logs") == [(1, "a", 1.5), (2, "b", 2)]


def test_the_graph_is_written_with_its_shapes(tmp_path, graph):
    with tf.name_scope("layer"):
        tf.py_func(np.sin, [tf.placeholder(tf.float32, [3], "x")], tf.float32)
    tf.summary.FileWriter(tmp_path, graph)
    x, call = tf.GraphDef.FromString(events(tmp_path)[1].graph_def).node
    assert (x.name, x.attr["_output_shapes"].list.shape[0].dim[0].size, call.op) == ("layer/x", 3, "PyFunc")


def test_reopening_within_a_second_loses_nothing(tmp_path, caplog):
    writer = tf.summary.FileWriter(tmp_path)
    for step in range(3):
        writer.reopen()
        writer.add_summary(tf.Summary(value=[{"tag": "a"}]), step)
        writer.close()
    writer.add_summary(tf.Summary(value=[{"tag": "late"}]))
    assert [step for step, _, _ in scalars(tmp_path)] == [0, 1, 2] and "is closed" in caplog.text


def test_events_survive_an_abrupt_exit_and_a_cut_file(tmp_path):
    program = (
        "import os, sys, fuseflow as tf; writer = tf.summary.FileWriter(sys.argv[1])\n"
        "for step in range(2): writer.add_summary(tf.Summary(value=[{'tag': 'a'}]), step)\n"
        "os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", program, tmp_path], check=True)
    assert len(scalars(tmp_path)) == 2
    [path] = tmp_path.iterdir()
    path.write_bytes(path.read_bytes()[:-3])
    assert len(scalars(tmp_path)) == 1


def test_events_are_those_that_tensorflow_writes(tmp_path):
    with tf.summary.FileWriter(tmp_path / "ours") as writer:
        writer.add_summary(run(tf.summary.scalar("a", 1.5)), 7)
    program = """
        with tf.summary.FileWriter("theirs") as writer:
            writer.add_summary(tf.Session().run(tf.summary.scalar("a", 1.5)), 7)
        tf.gfile.Rename(tf.gfile.Glob("theirs/*")[0], "theirs/events")
    """
    recorded("events", program, tmp_path)
    for ours, theirs in zip(events(tmp_path / "ours"), events(tmp_path / "theirs"), strict=True):
        assert ours.wall_time > 0
        ours.wall_time = theirs.wall_time
        assert ours == theirs
    assert scalars(tmp_path / "theirs") == [(7, "a", 1.5)]
