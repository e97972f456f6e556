import pytest
from real_tensorflow import needs_tensorflow, run_in_tensorflow
from recording import recorded, recorded_test

import fuseflow as tf

test_as_in_tensorflow = recorded_test(__file__, tolerance=1e-4)

WRITING_GRAPH = """
summary = tf.contrib.summary
with summary.create_file_writer("logs").as_default(), summary.always_record_summaries():
    x = tf.ones([1, 2, 2, 1])
    ops = [summary.scalar("s", 2.0, step=3), summary.histogram("h", x, step=3), summary.image("i", x, step=3)]
    ops += [summary.audio("a", x[0], 8000, 1, step=3), summary.generic("g", x, step=3)]
    tf.group(ops, name="write"), tf.group(summary.flush(), name="flush")
tf.group(summary.summary_writer_initializer_op(), name="open")
tf.train.write_graph(tf.get_default_graph(), ".", "writing.pb", as_text=False)
"""
RUN_GRAPH = """
import glob
with tf.Graph().as_default(), tf.Session() as session:
    tf.import_graph_def(tf.GraphDef.FromString(tf.gfile.GFile("writing.pb", "rb").read()), name="")
    for name in ("open", "write", "flush"):
        session.run(name)
events = tf.train.summary_iterator(*glob.glob("logs/*"))
assert sorted(v.tag for e in events for v in e.summary.value if e.step == 3) == ["a/audio", "g", "h", "i/image/0", "s"]
"""


def test_we_run_the_summary_writers_of_tensorflow(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    recorded("summary_writers", WRITING_GRAPH, tmp_path)
    exec(RUN_GRAPH, {"tf": tf})


@needs_tensorflow
def test_tensorflow_runs_our_summary_writers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(WRITING_GRAPH, {"tf": tf})
    run_in_tensorflow(RUN_GRAPH, tmp_path)


def test_a_summary_needs_an_open_writer(tmp_path):
    summary = tf.contrib.summary
    with summary.create_file_writer(tmp_path).as_default(), summary.always_record_summaries():
        written = summary.scalar("x", 1.0, step=0)
    with tf.Session() as session, pytest.raises(tf.errors.NotFoundError, match="is not open"):
        session.run(written)


def test_a_warm_start_refuses_names_that_it_does_not_use(tmp_path):
    tf.get_variable("w", [1])
    with pytest.raises(ValueError, match=r"told of \['v'\]"):
        tf.train.warm_start(tmp_path, var_name_to_prev_var_name={"v": "w"})


def test_load_dataset_reads_mnist_from_its_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(tf.errors.NotFoundError, match="MNIST-data has no train-images"):
        tf.contrib.learn.datasets.load_dataset("mnist")
    with pytest.raises(NotImplementedError, match="only mnist"):
        tf.contrib.learn.datasets.load_dataset("iris")


def test_the_description_of_an_old_tensor_summary():
    node = tf.NodeDef(op="TensorSummary", attr={"description": {"s": b'{"typeHint": "scalar"}'}})
    assert tf.summary.get_summary_description(node) == tf.summary.SummaryDescription(type_hint="scalar")


def test_a_saver_of_no_variables_still_writes_the_graph(tmp_path):
    tf.constant(1, name="one")
    assert tf.train.Saver(allow_empty=True).save(tf.Session(), tmp_path / "model") is None
    assert tf.train.import_meta_graph(tmp_path / "model.meta", graph=(graph := tf.Graph())) is None
    assert [op.name for op in graph.get_operations()] == ["one"]


def test_a_supervisor_describes_its_graph_once_in_each_event_file(tmp_path, caplog):
    tf.Variable(1)
    supervisor = tf.train.Supervisor(logdir=tmp_path)
    for closes in (False, True):
        with supervisor.managed_session(start_standard_services=False, close_summary_writer=closes):
            pass
    supervisor.stop()
    kinds = [event.WhichOneof("what") for event in tf.train.summary_iterator(*tmp_path.glob("events*"))]
    assert kinds == ["file_version", "graph_def", "meta_graph_def", "session_log"] and "dropped" not in caplog.text
