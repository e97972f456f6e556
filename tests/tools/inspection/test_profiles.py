import json
import time

import numpy as np
import pytest
from helpers import normal

import fuseflow as tf
from fuseflow.api.tensorflow_modules import find_module


def test_the_slow_kernel_comes_first_with_its_work_and_its_line():
    x, w = tf.placeholder(tf.float32, [400, 300]), tf.constant(normal(300, 64))
    small = tf.placeholder(tf.float32, [10])
    slow = tf.matmul(x, w, name="slow")
    profile = tf.compile([slow, small * small + small], [x, small]).profile(normal(400, 300), normal(10), runs=5)
    first, second = profile.times
    assert first.kernel.ops == ("slow",) and "slow = tf.matmul" in first.kernel.lines[0]
    assert (first.flops, first.bytes) == (2 * 400 * 300 * 64, 4 * (400 * 300 + 300 * 64 + 400 * 64))
    assert (second.flops, second.bytes, second.calls) == (20, 80, 1)
    assert second.seconds < first.seconds < profile.seconds and "GF/s" in str(profile)


@pytest.mark.parametrize("backend", ["cpu", "cuda-emulator"])
def test_a_loop_whose_values_grow_and_a_host_call(backend, monkeypatch):
    monkeypatch.setenv("FUSEFLOW_BACKEND", backend)
    x = tf.placeholder(tf.float32, [None])
    y = tf.while_loop(lambda y: tf.size(y) < 80, lambda y: tf.exp(tf.tile(y, [2]), "grow"), [x], [x.shape])
    nap = tf.py_func(lambda: time.sleep(0.02), [], [], name="nap")
    times = tf.compile([y, nap], x).profile(np.zeros(10), runs=1).times
    (host,), (grow,) = ([t for t in times if any(name in op for op in t.kernel.ops)] for name in ("nap", "grow"))
    assert host.kernel.number is None and host.seconds >= 0.02
    assert (grow.calls, grow.flops) == (3, 20 + 40 + 80)


def test_a_traced_run_is_a_run_of_the_session(tmp_path):
    v, x = tf.Variable(np.zeros(50, np.float32)), tf.placeholder(tf.float32, [50])
    step = tf.assign_add(v, tf.exp(x), name="step")
    options, metadata = tf.RunOptions(trace_level=tf.RunOptions.FULL_TRACE, timeout_in_ms=60_000), tf.RunMetadata()
    with tf.Session() as session:
        session.run(v.initializer)
        for given in (None, options, options, None):
            result = session.run(step, {x: np.zeros(50)}, given, metadata)
    assert (result == 4).all()
    (device,) = metadata.step_stats.dev_stats
    (node,) = device.node_stats
    assert node.node_name == "step" and abs(node.all_start_micros / 1e6 - time.time()) < 60

    timeline = find_module("tensorflow.python.client.timeline").Timeline(metadata.step_stats)
    _, event = json.loads(timeline.generate_chrome_trace_format())["traceEvents"]
    assert (event["ph"], event["name"]) == ("X", "AssignAdd+Exp") and event["dur"] > 0
    assert "step = tf.assign_add" in event["args"]["line0"]

    with tf.summary.FileWriter(tmp_path) as writer:
        writer.add_run_metadata(metadata, "traced")
    *_, written = tf.train.summary_iterator(next(tmp_path.iterdir()))
    assert tf.RunMetadata.FromString(written.tagged_run_metadata.run_metadata) == metadata


def test_totals_by_type_scope_and_line():
    x, w = tf.placeholder(tf.float32, [400, 300]), tf.Variable(normal(300, 64))
    with tf.name_scope("heavy"):
        y = tf.matmul(x, w)
    with tf.name_scope("light"):
        loss = tf.reduce_sum(tf.square(y))
    with tf.Session() as session:
        session.run(w.initializer)
        profile = tf.compile([loss, tf.gradients(loss, w)], x, session=session).profile(normal(400, 300), runs=3)
    assert next(iter(profile.totals("type"))) == "MatMul" and list(profile.totals("scope")) == ["heavy", "light"]
    assert sum(profile.totals("type").values()) == pytest.approx(sum(row.seconds for row in profile.times))
    assert any(line.startswith("gradient of") and "tf.matmul(x, w)" in line for line in profile.totals("line"))
    with pytest.raises(ValueError, match="not by 'colour'"):
        profile.totals("colour")
