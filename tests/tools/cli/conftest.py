import pytest

import fuseflow as tf
from fuseflow.tools.cli import main


@pytest.fixture
def files(tmp_path, monkeypatch, graph):
    """Makes the current directory one that has `y = x * [2, 3]` in every format."""
    monkeypatch.chdir(tmp_path)
    x, w = tf.placeholder(tf.float32, [None, 2], "x"), tf.Variable([2.0, 3.0], name="w")
    y = tf.multiply(x, w, "y")
    with tf.Session() as session:
        session.run(w.initializer)
        frozen = tf.graph_util.convert_variables_to_constants(session, session.graph_def, ["y"])
        tf.train.write_graph(frozen, ".", "frozen.pb", as_text=False)
        tf.train.write_graph(frozen, ".", "frozen.pbtxt")
        tf.train.write_graph(graph, ".", "unfrozen.pbtxt")
        (tmp_path / "run").mkdir()
        tf.train.Saver().save(session, "run/model")
        tf.saved_model.simple_save(session, "served/1", {"x": x}, {"y": y})
    return tmp_path


@pytest.fixture
def command(capsys):
    """Runs `fuseflow` with some words, and gives its status and its output with each run of spaces as one."""

    def run(words):
        status, captured = main(words.split()), capsys.readouterr()
        return status, " ".join((captured.err if status else captured.out).split())

    return run
