import functools

import pytest
from python_process import output_of

import fuseflow as tf

PUBLIC = """
    app audio bitwise compat contrib contrib.framework contrib.layers contrib.learn.preprocessing contrib.legacy_seq2seq
    contrib.rnn contrib.slim data debugging distributions dtypes errors examples.tutorials.mnist flags gfile graph_util
    image initializers io io.gfile layers linalg logging losses math metrics nn nn.rnn_cell python_io random saved_model
    saved_model.loader sparse strings summary test train version
""".split()  # noqa: SIM905


def test_a_missing_name_is_reported_in_full():
    for path in (["absent"], *([*name.split("."), "absent"] for name in PUBLIC)):
        with pytest.raises(AttributeError, match=f"^fuseflow lacks tf.{'.'.join(path)}$"):
            functools.reduce(getattr, path, tf)


def test_every_name_that_is_listed_is_there():
    for module in (tf, *(functools.reduce(getattr, name.split("."), tf) for name in PUBLIC)):
        assert all(hasattr(module, name) for name in dir(module))


def test_importing_fuseflow_loads_no_large_library(tmp_path):
    script = (
        "import sys, fuseflow\nprint(*{'absl', 'google.protobuf', 'llvmlite', 'PIL', 'scipy'} & sys.modules.keys())"
    )
    assert output_of(tmp_path, "script.py", script=script) == [""]
