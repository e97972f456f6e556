import graph_programs
import numpy as np
import pytest
from helpers import run
from real_tensorflow import needs_tensorflow, run_in_tensorflow
from recording import recorded

import fuseflow as tf


def test_collections_keep_their_kinds(caplog):
    w, x = tf.Variable(1.0, name="w"), tf.constant(2.0, name="x")
    tf.train.get_or_create_global_step()
    for key, items in {"things": [w, x, x.op], "words": ["a"], "counts": [3], "rates": [0.5], "odd": [{}]}.items():
        tf.get_collection_ref(key).extend(items)
    meta = tf.train.export_meta_graph()
    assert "'odd' is left out" in caplog.text
    with tf.Graph().as_default():
        assert tf.train.import_meta_graph(meta, import_scope="in") is not None
        assert [item.name for item in tf.get_collection("things")] == ["in/w:0", "in/x:0", "in/x"]
        assert [tf.get_collection(key) for key in ("words", "counts", "rates")] == [[b"a"], [3], [0.5]]
        copy, step = tf.global_variables()
        assert (tf.trainable_variables(), tf.train.get_global_step(), step.trainable) == ([copy], step, False)
        assert run(copy.assign_add(1)) == 2


@pytest.mark.parametrize("as_text", [False, True])
def test_a_scope_is_exported_with_its_inputs_unbound(tmp_path, as_text):
    x = tf.placeholder(tf.float32, name="x")
    with tf.name_scope("layer"):
        tf.multiply(x, tf.Variable(3.0, name="w"), "y")
    tf.train.export_meta_graph(path := tmp_path / "a.meta", as_text=as_text, export_scope="layer")
    with tf.Graph().as_default():
        with pytest.raises(ValueError, match=r"unbound inputs: \$unbound_inputs_x"):
            tf.train.import_meta_graph(path)
        tf.train.import_meta_graph(path, input_map={"$unbound_inputs_x": tf.constant(2.0)})
        assert run("y:0") == 6


def test_options_that_leave_things_out():
    with tf.device("/job:ps"):
        tf.matmul(w := tf.Variable([[1.0]]), w, name="y")
    tf.train.Saver()
    options = {"clear_devices": True, "clear_extraneous_savers": True, "strip_default_attrs": True}
    nodes = {node.name: node for node in tf.train.Saver().export_meta_graph(**options).graph_def.node}
    assert (nodes["y"].device, set(nodes["y"].attr)) == ("", {"T", "_output_shapes"})
    assert "save/SaveV2" not in nodes and "save_1/SaveV2" in nodes


def test_a_variable_from_its_proto():
    w = tf.Variable([1.0], trainable=False, name="w")
    same = tf.Variable(variable_def=w.to_proto())
    assert (same.op, same.initializer, same.initial_value, same.trainable) == (
        w.op,
        w.initializer,
        w.initial_value,
        False,
    )
    assert w.to_proto("elsewhere") is None


def test_a_restore_op_may_not_write_files():
    tf.Variable(1.0)
    meta = tf.train.Saver().export_meta_graph()
    meta.saver_def.restore_op_name = "save/SaveV2"
    with tf.Graph().as_default(), pytest.raises(tf.errors.PermissionDeniedError, match="writes files"):
        tf.train.import_meta_graph(meta)


def test_a_prefix_is_not_a_meta_graph(tmp_path):
    tf.train.export_meta_graph(tmp_path / "model.meta")
    with pytest.raises(OSError, match=r"did you mean .*model\.meta"):
        tf.train.import_meta_graph(tmp_path / "model")


TRAINING = """
def train(session, steps):
    step, loss = tf.get_collection("train_op")[0], tf.get_collection("losses")[0]
    return [float((session.run(step), session.run(loss))[1]) for _ in range(steps)]

def begin(target):
    with tf.Graph().as_default(), tf.Session() as session:
        tf.add_to_collection("losses", graph_programs.recurrent(tf)[1])
        session.run(tf.global_variables_initializer())
        losses = train(session, 2)
        tf.train.Saver().save(session, target)
        return losses + train(session, 4)

def resume(source, target):
    with tf.Graph().as_default(), tf.Session() as session:
        saver = tf.train.import_meta_graph(source + ".meta")
        saver.restore(session, source)
        losses = train(session, 2)
        saver.save(session, target)
        return losses
"""


def test_training_resumes_from_the_meta_graph_of_tensorflow(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(TRAINING, here := {"tf": tf, "graph_programs": graph_programs})
    theirs = recorded("meta_graph", f"import graph_programs\n{TRAINING}\nresult = begin('./theirs')", tmp_path)
    resumed = theirs[:2] + here["resume"]("./theirs", "./again") + here["resume"]("./again", "./unused")
    np.testing.assert_allclose([here["begin"]("./ours"), resumed], [theirs] * 2, 1e-4)


@needs_tensorflow
def test_meta_graphs_pass_to_tensorflow_and_back(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(TRAINING, here := {"tf": tf, "graph_programs": graph_programs})
    there = f"import graph_programs\n{TRAINING}\nresult = "
    ours = here["begin"]("./ours")
    theirs, ours_there = run_in_tensorflow(there + "begin('./theirs'), resume('./ours', './ours_there')")
    theirs_here = here["resume"]("./theirs", "./theirs_here")
    ours_back = here["resume"]("./ours_there", "./unused")
    theirs_back = run_in_tensorflow(there + "resume('./theirs_here', './unused')")
    np.testing.assert_allclose(
        [ours, ours[:2] + ours_there + ours_back, ours[:2] + theirs_here + theirs_back], [theirs] * 3, 1e-4
    )
