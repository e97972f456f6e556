import json
import textwrap

import pytest

from fuseflow.tools.cli import main


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(textwrap.dedent(text))
        try:
            status = main(["check", "."])
        except SystemExit as stop:
            status = stop.code
        return status, [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]

    return run


def test_a_project_that_lacks_nothing(check):
    source = """
        import tensorflow as tf
        from tensorflow.python.training import moving_averages
        raise SystemExit("never run")
        FLAGS = tf.app.flags.FLAGS
        tf.reduce_sum(FLAGS.anything, keep_dims=tf.float32.is_floating), moving_averages.assign_moving_average
        def f(tf): return tf.unrelated
    """
    status, lines = check({"a.py": source, "env/site-packages/b.py": "import tensorflow.keras"})
    assert status == 0 and len(lines) == 1 and lines[0].startswith("Files read: 1.")


def test_missing_names_and_keywords_are_listed_with_their_places(check):
    source = """\
        import tensorflow.compat.v1 as tf
        from tensorflow.contrib import absent
        nn = tf.nn
        nn.relu(tf.keras.layers.Dense(3), colour=2)
        nn.no_such_op(1).shape
    """
    cells = [["%matplotlib inline\n", "import tensorflow as tf"], ["%%bash\n", "ls -l /"], ["!ls\n", "tf.keras.Model"]]
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})
    status, lines = check({"a.py": source, "b.ipynb": notebook})
    assert status == 1
    assert lines[:-1] == [
        "tf.contrib.absent a.py:2",
        "tf.keras a.py:4, b.ipynb[3]:2",
        "tf.nn.no_such_op a.py:5",
        "tf.nn.relu(colour=) a.py:4",
    ]


def test_a_file_that_cannot_be_parsed_is_named(check):
    status, lines = check({"old.py": "print 'hello'", "odd.ipynb": '{"cells": [3]}', "new.py": "import tensorflow"})
    assert status == 1 and [line.split(",")[0] for line in lines[:2]] == [
        "odd.ipynb: not checked",
        "old.py: not checked",
    ]


def test_nothing_to_read_is_an_error(check, command):
    assert "no Python files" in command("check .")[1]
    assert "No such file" in command("check absent")[1]
