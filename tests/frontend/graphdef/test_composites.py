"""Nodes that TensorFlow 1.15 wrote, of the types that fuseflow imports as compositions, give its values."""

import runpy
from pathlib import Path

import numpy as np
import pytest
from graph_defs import const, graph_def
from recording import recorded

import fuseflow as tf

SOURCE = str(Path(__file__).with_name("composite_programs.py"))


@pytest.fixture(scope="module")
def theirs(tmp_path_factory):
    program = f"""
        import runpy
        names = runpy.run_path({SOURCE!r})
        result = {{program.__name__: names["write"](tf, program) for program in names["PROGRAMS"]}}
    """
    folder = tmp_path_factory.mktemp("composites")
    return folder, recorded("composites", program, files_to=folder)


@pytest.mark.parametrize("name", [program.__name__ for program in runpy.run_path(SOURCE)["PROGRAMS"]])
def test_a_graph_of_tensorflow_gives_its_values(theirs, name):
    folder, answers = theirs
    tf.import_graph_def(tf.GraphDef.FromString((folder / f"{name}.pb").read_bytes()), name="")
    got = tf.Session().run({key: key for key in answers[name]})
    for key, (shape, values) in answers[name].items():
        assert list(np.shape(got[key])) == shape, key
        np.testing.assert_allclose(np.ravel(got[key]), values, 2e-5, 2e-5, err_msg=key)


def test_a_constant_that_a_composite_reads_may_be_fed():
    nodes = [const("indices", [[0, 1], [1, 2]], np.int64), const("values", [3, 4]), const("shape", [2, 3], np.int64)]
    total = ("total", "SparseReduceSum", "indices values shape axis", {"T": tf.float32})
    tf.import_graph_def(graph_def(*nodes, const("axis", 0, np.int32), total), name="")
    session = tf.Session()
    assert session.run("total:0").tolist() == [0, 3, 4]
    assert session.run("total:0", {"axis:0": 1, "shape:0": [3, 3]}).tolist() == [3, 4, 0]


def test_a_reshape_that_does_not_fit_fails_under_the_name_of_its_node():
    nodes = [const("indices", [[0, 1]], np.int64), const("old", [2, 3], np.int64), const("new", [4, -1], np.int64)]
    tf.import_graph_def(graph_def(*nodes, ("folded", "SparseReshape", "indices old new", {})), name="")
    with pytest.raises(tf.errors.InvalidArgumentError, match=r"(?s)folded.*Cannot reshape"):
        tf.Session().run("folded:0")
