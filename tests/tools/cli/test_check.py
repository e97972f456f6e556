import json
import textwrap

import pytest

from fuseflow.tools.cli import main

SECTIONS = {
    "fuseflow lacks": "lacking",
    "TensorFlow 1.15 lacks": "not in 1.15",
    "This Python": "dropped",
    "Python 2": "python 2",
    "Not installed": "absent",
    "Packages that need": "needs tensorflow",
    "Could not": "unread",
    "Set apart: fuseflow": "in packages",
    "Set apart: these": "guarded",
}


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    """Gives the exit status, and the rows of the report by section."""
    monkeypatch.chdir(tmp_path)

    def run(files, path="."):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(textwrap.dedent(text).lstrip("\n"))
        try:
            status = main(["check", path])
        except SystemExit as stop:
            status = stop.code
        report = {}
        for line in capsys.readouterr().out.splitlines()[:-1]:
            if line[0] != " ":
                rows = report[next(key for start, key in SECTIONS.items() if line.startswith(start))] = []
            else:
                rows.append(" ".join(line.split()))
        return status, report

    return run


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})


def test_a_project_that_lacks_nothing(check):
    source = """
        import collections, os.path, scipy.misc
        import numpy as np, tensorflow as tf
        from scipy.sparse.linalg.eigen.arpack import eigsh
        from tensorflow.python.training import moving_averages
        raise SystemExit("never run")
        FLAGS = tf.app.flags.FLAGS
        tf.reduce_sum(FLAGS.anything, keep_dims=tf.float32.is_floating), moving_averages.assign_moving_average
        np.float, collections.Mapping, scipy.misc.imread, np.random.rand
        tf.batch_fft = tf.stack
        tf.batch_fft([1])
        def f(tf): return tf.unrelated
    """
    assert check({"a.py": source, "env/site-packages/b.py": "import tensorflow.lite"}) == (0, {})


def test_missing_names_and_keywords_are_listed_with_their_places(check):
    source = """
        import tensorflow.compat.v1 as tf
        nn = tf.nn
        nn.relu(tf.enable_eager_execution(), colour=2)
        tf.batch_fft(1).shape
    """
    cells = (
        ["%matplotlib inline\n", "import tensorflow as tf"],
        ["%%bash\n", "ls -l /"],
        "!ls \\\n /\ntf.nn?\ntf.batch_fft",
    )
    assert check({"a.py": source, "b.ipynb": notebook(*cells)}) == (
        1,
        {
            "lacking": ["tf.enable_eager_execution a.py:3", "tf.nn.relu(colour=) a.py:3"],
            "not in 1.15": ["tf.batch_fft a.py:4, b.ipynb[3]:4"],
        },
    )


def test_the_keywords_of_arg_scope_functions(check):
    source = """
        import tensorflow.contrib.slim as slim
        with slim.arg_scope([slim.conv2d, slim.max_pool2d], padding="SAME", activation_fn=None):
            slim.conv2d(1, kernel_size=3, strides=2)
    """
    rows = ["tf.contrib.slim.conv2d(strides=) a.py:3", "tf.contrib.slim.max_pool2d(activation_fn=) a.py:2"]
    assert check({"a.py": source}) == (1, {"lacking": rows})


def test_a_script_is_followed_through_its_imports(check):
    files = {
        "train.py": "import sys\nsys.path += ['src']\nimport net.model, helper\nfrom net.base import *\ntf.batch_fft",
        "net/__init__.py": "",
        "net/base.py": "import tensorflow as tf\nif __name__ == '__main__':\n    tf.audio_summary",
        "net/model.py": "from . import deep\nfrom .base import tf as flow\nflow.batch_diag",
        "net/deep.py": "import net.model, net.unbuilt_pb2",
        "src/helper.py": "import tensorflow as tf\ntf.image_summary",
        "unused.py": "import tensorflow as tf\ntf.merge_summary",
    }
    assert check(files, "train.py") == (
        1,
        {
            "not in 1.15": [
                "tf.batch_diag net/model.py:3",
                "tf.batch_fft train.py:5",
                "tf.image_summary src/helper.py:2",
            ],
            "absent": ["net.unbuilt_pb2 net/deep.py:1"],
            "guarded": ["tf.audio_summary net/base.py:3"],
        },
    )


def test_guarded_probes_do_not_count(check):
    source = """
        import sys
        import tensorflow as tf
        from packaging.version import Version
        try:
            import cPickle as pickle
        except ImportError:
            import pickle
        try:
            write = tf.summary.scalar("a", 1)
        except:
            write = tf.scalar_summary("a", 1)
        stack = tf.batch_fft if hasattr(tf, "batch_fft") else tf.stack
        OLD = sys.version_info[0] < 3
        if OLD or Version(tf.__version__) < Version("1.0"):
            tf.batch_diag(unicode)
    """
    status, report = check({"a.py": source})
    assert status == 0 and list(report) == ["guarded"]
    assert [row.rpartition(" ")[0] for row in report["guarded"]] == [
        "import cPickle", "tf.batch_diag", "tf.batch_fft", "tf.scalar_summary", "unicode",
    ]  # fmt: skip


@pytest.mark.parametrize(
    "source",
    [
        "try:\n    tf.batch_diag\nexcept AttributeError:\n    tf.batch_fft",
        "try:\n    tf.batch_fft\nexcept ImportError:\n    pass",
        "try:\n    tf.batch_fft\nexcept AttributeError:\n    raise SystemExit",
        "try:\n    a = 1\n    b = 2\n    c = 3\n    tf.batch_fft\nexcept Exception:\n    print()",
        "try:\n    saver.restore()\nexcept:\n    tf.batch_fft",
        "try:\n    def f(): tf.batch_fft\nexcept AttributeError:\n    pass",
        "if not hasattr(tf, 'batch_diag'):\n    tf.batch_fft",
        "if hasattr(tf.flags.FLAGS, 'x'):\n    pass\nelse:\n    tf.batch_fft",
        "DEBUG = False\nif DEBUG:\n    tf.batch_fft",
        "if int(tf.__version__.split('.')[1]) > 12:\n    tf.batch_fft",
    ],
)
def test_what_only_looks_guarded_counts(check, source):
    status, report = check({"a.py": f"import tensorflow as tf\n{source}"})
    assert status == 1 and report["not in 1.15"][0].startswith("tf.batch_fft")


def test_python_2_and_dropped_names(check, monkeypatch):
    new = "import Queue, numpy as np\nfrom scipy.misc import face, imread\nxrange({}.iteritems()), np.Tester"
    assert check({"new.py": new, "old.py": "\nx = 1\nprint 'hello'"}) == (
        1,
        {
            "dropped": ["numpy.Tester new.py:3", "scipy.misc.face new.py:2"],
            "python 2": [".iteritems() new.py:3", "import Queue new.py:1", "its syntax old.py:2", "xrange new.py:3"],
        },
    )
    monkeypatch.setenv("FUSEFLOW_OLD_PYTHON", "0")
    assert check({"a.py": "from fractions import gcd"}, "a.py") == (1, {"dropped": ["fractions.gcd a.py:1"]})


def test_messages_from_an_old_protoc(check):
    source = "from google.protobuf import descriptor as _descriptor\n_descriptor.FieldDescriptor(name='a')"
    status, report = check({"a_pb2.py": source})
    assert status == 1 and report["dropped"][0].startswith("messages from a protoc")


def test_packages_built_on_tensorflow(check, tmp_path, monkeypatch):
    files = {
        "site-packages/nets/__init__.py": "raise SystemExit('never run')\nfrom nets import core",
        "site-packages/nets/core.py": "import tensorflow as tf\ntf.wrap_function\ndef rare(): tf.function",
        "a.py": "import nets, horovod.tensorflow, sonnet, no_such_package",
    }
    (tmp_path / "site-packages").mkdir()
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    status, report = check(files, "a.py")
    assert status == 1 and {key: [row.split()[0] for row in rows] for key, rows in report.items()} == {
        "lacking": ["tf.wrap_function"],
        "absent": ["no_such_package", "sonnet"],
        "needs tensorflow": ["horovod"],
        "in packages": ["tf.function"],
    }


def test_what_cannot_be_read_is_named_and_the_rest_is_checked(check, tmp_path):
    (tmp_path / "link.py").symlink_to("nowhere")
    cells = "import tensorflow as tf", "def (", "tf.batch_fft"
    status, report = check({"a.ipynb": notebook(*cells), "b.ipynb": "[]", "c.py": "x = " + "-" * 100_000 + "1"})
    assert status == 1 and report["not in 1.15"] == ["tf.batch_fft a.ipynb[3]:1"]
    assert sorted(row.split()[-1] for row in report["unread"]) == ["a.ipynb[2]:1", "b.ipynb", "c.py", "link.py"]


def test_nothing_to_read_is_an_error(check, command):
    assert "no Python files" in command("check .")[1]
    assert "No such file" in command("check absent")[1]
