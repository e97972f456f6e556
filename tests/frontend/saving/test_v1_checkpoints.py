import pathlib

import numpy as np
import pytest
from real_tensorflow import needs_tensorflow, run_in_tensorflow
from recording import recorded

import fuseflow as tf
from fuseflow.formats import messages

BUILD = """
values = {
    "w": np.arange(12, dtype=np.float32).reshape(4, 3), "step": np.int64(7), "words": np.array([b"a", b""], object),
    "half": np.float16([0.5, -2]), "flags": np.array([True, False]), "bytes": np.uint8([3, 200]),
}
tf.get_variable("w", initializer=tf.constant(values["w"]), partitioner=tf.fixed_size_partitioner(PARTS))
for i, name in enumerate(sorted(set(values) - {"w"})):
    with tf.device("/job:localhost" if i % 2 else ""):
        tf.Variable(values[name], name=name)
session = tf.Session()
"""
SAVE = f"""PARTS = 2\n{BUILD}
session.run(tf.global_variables_initializer())
result = [
    tf.train.Saver(write_version=1, sharded=sharded).save(session, "./" + name, write_meta_graph=False)
    for name, sharded in (("one", False), ("many", True))
]
"""
RESTORE = f"""PARTS = 3\n{BUILD}
for path in ("./one", "./many-?????-of-00002"):
    session = tf.Session()
    tf.train.Saver().restore(session, path)
    assert session.run(tf.concat(tf.global_variables()[:3], 0)).tolist() == values["w"].tolist()
    assert all(np.array_equal(session.run(v), values[v.op.name]) for v in tf.global_variables()[3:])
assert tf.train.NewCheckpointReader("./one").get_variable_to_shape_map()["w"] == [4, 3]
"""


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(program):
    with tf.Graph().as_default():
        exec(program, scope := {"tf": tf, "np": np})
    return scope.get("result")


def test_we_restore_what_tensorflow_saved_and_name_files_as_it_does():
    theirs = recorded("v1_checkpoints", SAVE, ".")
    run(RESTORE)
    assert tf.train.load_variable("one", "step") == 7
    assert run(SAVE) == theirs
    run(RESTORE)


@needs_tensorflow
def test_tensorflow_restores_what_we_saved():
    run(SAVE)
    run_in_tensorflow(RESTORE, ".")


def test_old_checkpoints_are_deleted():
    w, session = tf.Variable(1.0), tf.Session()
    session.run(w.initializer)
    saver = tf.train.Saver(write_version=1, sharded=True, max_to_keep=1)
    paths = [saver.save(session, "./model", step) for step in (1, 2)]
    assert tf.train.latest_checkpoint(".").endswith("model-2-?????-of-00001") and tf.train.checkpoint_exists(paths[1])
    assert sorted(path.name for path in pathlib.Path().glob("model*")) == ["model-2-00000-of-00001", "model-2.meta"]


def test_an_old_graph_restores_by_its_own_ops():
    run(SAVE)
    graph = messages.GraphDef()
    for name, text in {"path": b"one", "name": b"w", "spec": b"4 3 1,1:-"}.items():
        attrs = {"dtype": {"type": int(tf.string)}, "value": {"tensor": tf.make_tensor_proto(text)}}
        graph.node.append(tf.NodeDef(name=name, op="Const", attr=attrs))
    attrs = {"dt": {"type": int(tf.float32)}, "preferred_shard": {"i": -1}}
    graph.node.append(tf.NodeDef(name="row", op="RestoreSlice", input=["path", "name", "spec"], attr=attrs))
    graph.node.append(tf.NodeDef(name="all", op="Restore", input=["path", "name"], attr=attrs))
    row, whole = tf.Session().run(tf.import_graph_def(graph, return_elements=["row:0", "all:0"]))
    assert row.tolist() == [[3, 4, 5]] and whole.shape == (4, 3)


def test_damage_is_noticed():
    run(SAVE)
    data = pathlib.Path("one").read_bytes()
    pathlib.Path("one").write_bytes(data[:40] + bytes([data[40] ^ 1]) + data[41:])
    with pytest.raises(tf.errors.DataLossError, match="truncated or corrupt"):
        tf.train.load_variable("one", "w")
