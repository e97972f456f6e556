import numpy as np
import pytest
from real_tensorflow import needs_tensorflow, run_in_tensorflow
from recording import recorded, recorded_test

import fuseflow as tf

test_agrees_with_tensorflow = recorded_test(__file__)

TRAIN = """
start = np.arange(14, dtype=np.float32).reshape(7, 2)
w = tf.get_variable("net/w", initializer=tf.constant(start), partitioner=tf.fixed_size_partitioner(3))
loss = tf.reduce_sum(tf.square(tf.nn.embedding_lookup(w, [0, 6], "div")))
step = tf.train.AdagradOptimizer(0.5).minimize(loss, name="step")
with tf.Session() as session:
    session.run(tf.global_variables_initializer())
    session.run(step)
    tf.train.Saver().save(session, "./model")
    session.run(step)
    result = session.run(tf.global_variables())
"""
RESUME = """
with tf.Graph().as_default(), tf.Session() as session:
    tf.train.import_meta_graph("model.meta").restore(session, "./model")
    session.run("step")
    result = session.run(tf.global_variables())
    tf.train.Saver().save(session, "./again")
    assert tf.train.list_variables("./again") == [("net/w", [7, 2]), ("net/w/Adagrad", [7, 2])]
"""


def run(program):
    exec(program, scope := {"tf": tf, "np": np})
    return scope["result"]


def test_we_resume_the_training_that_tensorflow_saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    theirs = recorded("partitioned_training", TRAIN, tmp_path)
    np.testing.assert_allclose(np.concatenate(run(RESUME)), np.concatenate(theirs), 1e-5)


@needs_tensorflow
def test_tensorflow_resumes_the_training_that_we_saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ours = run(TRAIN)
    np.testing.assert_allclose(np.concatenate(run_in_tensorflow(RESUME, tmp_path)), np.concatenate(ours), 1e-5)


@pytest.mark.parametrize("way", ["saver", "variable", "name", "scope"])
def test_a_checkpoint_fills_other_parts(tmp_path, way):
    value, path = np.arange(12.0, dtype=np.float32).reshape(4, 3), str(tmp_path / "model")
    with tf.Graph().as_default(), tf.Session() as session:
        w = tf.get_variable("old/w", initializer=tf.constant(value), partitioner=tf.fixed_size_partitioner(3))
        session.run(tf.global_variables_initializer())
        tf.train.Saver([w]).save(session, path)
    w = tf.get_variable("new/w", [4, 3], partitioner=tf.fixed_size_partitioner(2, axis=1))
    with tf.Session() as session:
        if way == "saver":
            tf.train.Saver({"old/w": w}).restore(session, path)
        else:
            maps = {"variable": {"old/w": w}, "name": {"old/w": "new/w"}, "scope": {"old/": "new/"}}
            tf.train.init_from_checkpoint(path, maps[way])
            session.run(tf.global_variables_initializer())
        np.testing.assert_array_equal(session.run(w.as_tensor()), value)


@pytest.mark.parametrize(
    "name, counts, reuse, message",
    [
        ("parts", [2, 1], False, "already exists"),
        ("parts", None, False, "No partitioner"),
        ("parts", [3, 1], True, "specified partitions"),
        ("whole", [2, 1], True, "unpartitioned version"),
        ("new", [2, 1], True, "does not exist"),
        ("new", [2, 2], False, "only one axis"),
        ("new", [0, 1], False, "positive count"),
        ("new", [5, 1], False, "cannot be cut"),
    ],
)
def test_bad_requests(name, counts, reuse, message):
    tf.get_variable("parts", [4, 2], partitioner=tf.fixed_size_partitioner(2))
    tf.get_variable("whole", [4, 2])
    with tf.variable_scope("", reuse=reuse), pytest.raises(ValueError, match=message):
        tf.get_variable(name, [4, 2], partitioner=counts and (lambda **_: counts))
