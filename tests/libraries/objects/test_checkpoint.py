import time

import numpy as np
import pytest
from real_tensorflow import needs_tensorflow, run_in_tensorflow
from recording import recorded

import fuseflow as tf
from fuseflow.formats import messages
from fuseflow.formats.bundle_writer import write_bundle

TRAINING = """
root = tf.train.Checkpoint(optimizer=tf.train.AdamOptimizer(0.1))
root.layers = [tf.keras.layers.Dense(2, kernel_initializer="ones")]
loss = tf.reduce_sum(tf.square(root.layers[0](tf.constant([[1.0, 2.0]]))))
step = root.optimizer.minimize(loss)
manager = tf.train.CheckpointManager(root, "run", 1)
with tf.Session() as session:
    status = root.restore(manager.latest_checkpoint)
    status.initialize_or_restore()
    if manager.latest_checkpoint:
        status.assert_consumed()
    session.run(step)
    result = [float(session.run(loss)), manager.save()]
"""


def train():
    with tf.Graph().as_default():
        exec(TRAINING, scope := {"tf": tf})
    return scope["result"]


@pytest.fixture
def second_step(tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path_factory.mktemp("alone"))
    train()
    loss, path = train()
    return [pytest.approx(loss, 1e-5), path]


def test_training_that_tensorflow_began_resumes(second_step, tmp_path, monkeypatch):
    recorded("object_checkpoint", TRAINING, tmp_path)
    monkeypatch.chdir(tmp_path)
    assert train() == second_step


@needs_tensorflow
def test_tensorflow_resumes_our_training(second_step, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    train()
    assert run_in_tensorflow(TRAINING, tmp_path) == second_step


def test_a_failed_restore_changes_nothing(tmp_path):
    with tf.Session() as session:
        old = tf.train.Checkpoint(a=tf.Variable(1.0), b=tf.Variable(2))
        new = tf.train.Checkpoint(a=tf.Variable(3.0), b=tf.Variable(4.0))
        session.run(tf.global_variables_initializer())
        path = old.write(tmp_path / "c")
        with pytest.raises(tf.errors.InvalidArgumentError, match="has type int32"):
            new.restore(path).run_restore_ops()
        assert session.run(new.a) == 3
        with pytest.raises(ValueError, match="incompatible"):
            tf.train.Checkpoint(a=tf.Variable([1.0])).restore(path)


def test_a_finalized_graph_is_saved_and_restored(tmp_path, graph):
    root = tf.train.Checkpoint(a=tf.Variable(1.0))
    with tf.Session() as session:
        root.restore(None).initialize_or_restore()
        status = root.restore(root.save(tmp_path / "c"))
        graph.finalize()
        root.save(tmp_path / "c")
        status.run_restore_ops()
        assert session.run(root.save_counter) == 1


def test_a_manager_keeps_one_checkpoint_of_each_period(tmp_path, monkeypatch):
    now = [1e9]
    monkeypatch.setattr(time, "time", lambda: now[0])
    manager = tf.train.CheckpointManager(tf.train.Checkpoint(), tmp_path, 1, keep_checkpoint_every_n_hours=1)
    for _ in range(6):
        now[0] += 2000
        manager.save()
    assert sorted(path.stem for path in tmp_path.glob("*.index")) == ["ckpt-2", "ckpt-4", "ckpt-6"]


@pytest.mark.parametrize("nodes", [None, [], [{"children": [{"node_id": 7, "local_name": "a"}]}]])
def test_a_damaged_graph_of_objects_is_refused(tmp_path, nodes):
    data = b"\xff" if nodes is None else messages.TrackableObjectGraph(nodes=nodes).SerializeToString()
    write_bundle(str(tmp_path / "c"), [(b"_CHECKPOINTABLE_OBJECT_GRAPH", None, np.array(data, object))])
    with pytest.raises(tf.errors.DataLossError, match="graph of objects"):
        tf.train.Checkpoint().restore(tmp_path / "c")
