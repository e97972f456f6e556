"""Checkpoints and serialised graphs."""

import os
import tempfile

import numpy as np
from _helpers import INF, NAN, f32, i64, pattern, raised, ramp, run, started


def _save(tf, folder, **values):
    """Write a checkpoint holding the given named values, from a graph of its own."""
    with tf.Graph().as_default():
        for name, value in values.items():
            tf.Variable(value, name=name)
        with started(tf) as sess:
            return tf.train.Saver().save(sess, os.path.join(folder, "model"))


def checkpoint_keeps_dtypes_and_bits(tf):
    """Restoring initialises variables with exactly the saved values, whatever their dtype or size."""
    values = {
        "special": f32([NAN, -INF, -0.0]),
        "wide": np.float64(0.1),
        "big": i64([2**60 + 1]),
        "flags": np.array([True, False]),
        "empty": ramp(0, 3),
        "text": b"a\0b",
    }
    with tempfile.TemporaryDirectory() as folder, tf.Session() as sess:
        path = _save(tf, folder, **values)
        variables = {
            name: tf.Variable(b"" if name == "text" else np.zeros_like(value), name=name)
            for name, value in values.items()
        }
        tf.train.Saver().restore(sess, path)
        restored = sess.run(variables)
        return [
            restored,
            np.signbit(restored["special"][1:]),
            tf.train.list_variables(path),
            tf.train.load_variable(path, "wide"),
        ]


def restore_rejects_mismatches(tf):
    """A different shape or dtype, a missing key and a missing file each raise their own error."""

    def restore(path, name, value, **options):
        with tf.Graph().as_default(), tf.Session() as sess:
            v = tf.Variable(value, name=name)
            tf.train.Saver(**options).restore(sess, path)
            return sess.run(v)

    with tempfile.TemporaryDirectory() as folder:
        path = _save(tf, folder, w=ramp(2, 3))
        return [
            raised(lambda: restore(path, "w", ramp(3, 2))),
            restore(path, "w", ramp(3, 2), reshape=True),
            raised(lambda: restore(path, "w", np.zeros((2, 3)))),
            raised(lambda: restore(path, "other", ramp(2, 3))),
            raised(lambda: restore(path + "-absent", "w", ramp(2, 3))),
            raised(lambda: restore(None, "w", ramp(2, 3))),
        ]


def training_resumes_exactly(tf):
    """A checkpoint holds Adam's slots and step powers, so resumed training repeats the original."""
    w, step = tf.Variable(pattern(3)), tf.train.get_or_create_global_step()
    train = tf.train.AdamOptimizer(0.1).minimize(tf.reduce_sum(tf.square(w * w - 2)), step)
    saver = tf.train.Saver()

    def advance(sess):
        for _ in range(3):
            sess.run(train)
        return sess.run([w, step])

    with tempfile.TemporaryDirectory() as folder, started(tf) as first, tf.Session() as second:
        advance(first)
        saver.restore(second, saver.save(first, os.path.join(folder, "model")))
        original, resumed = advance(first), advance(second)
    return [resumed, bool((original[0] == resumed[0]).all())]


def saver_needs_initialised_variables(tf):
    """A Saver needs variables, fails on uninitialised ones, and ignores those created after it."""
    none = raised(tf.train.Saver)
    early = tf.Variable(1.0, name="early")
    saver = tf.train.Saver()
    tf.Variable(2.0, name="late")
    with tempfile.TemporaryDirectory() as folder, tf.Session() as sess:
        path = os.path.join(folder, "model")
        unready = raised(lambda: saver.save(sess, path))
        sess.run(early.initializer)
        return [none, unready, tf.train.list_variables(saver.save(sess, path))]


def meta_graph_restores_names_and_collections(tf):
    """An imported meta graph can be fed by name and trained further through a collection."""
    with tempfile.TemporaryDirectory() as folder:
        with tf.Graph().as_default():
            x, w = tf.placeholder(tf.float32, [None], name="x"), tf.Variable(2.0, name="w")
            loss = tf.reduce_sum(tf.square(x * w), name="loss")
            tf.add_to_collection("step", tf.train.GradientDescentOptimizer(0.0625).minimize(loss))
            with started(tf) as sess:
                path = tf.train.Saver().save(sess, os.path.join(folder, "model"))
        with tf.Session() as sess:
            tf.train.import_meta_graph(path + ".meta").restore(sess, path)
            sess.run(tf.get_collection("step")[0], {"x:0": [1, 2]})
            return [sess.run("loss:0", {"x:0": [1]}), [v.name for v in tf.trainable_variables()]]


def frozen_graph_imports_with_an_input_map(tf):
    """A frozen GraphDef survives serialisation and can be spliced onto new inputs twice."""
    with tf.Graph().as_default() as source:
        tf.nn.relu(tf.placeholder(tf.float32, [2], name="x") * tf.Variable([2.0, -1.0]), name="y")
        with started(tf) as sess:
            frozen = tf.graph_util.convert_variables_to_constants(sess, source.as_graph_def(), ["y"])
    graph_def = tf.GraphDef()
    graph_def.ParseFromString(frozen.SerializeToString())
    (once,) = tf.import_graph_def(graph_def, {"x:0": tf.constant([1.0, -3.0])}, ["y:0"])
    (twice,) = tf.import_graph_def(graph_def, {"x:0": once}, ["y:0"])
    return [once.name, twice.name, run(tf, [once, twice])]
