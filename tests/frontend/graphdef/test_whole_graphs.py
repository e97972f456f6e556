"""Whole programs, with their gradients and training ops, pass through GraphDefs in every direction."""

from pathlib import Path

import graph_programs as programs
import numpy as np
import pytest
from real_tensorflow import needs_tensorflow, run_in_tensorflow
from recording import recorded
from tensorflow_signatures import in_tensorflow_1

import fuseflow as tf

OURS = {program.__name__: program for program in programs.SHARED + programs.ONLY_FUSEFLOW}
THEIRS = [program.__name__ for program in programs.SHARED + programs.ONLY_TENSORFLOW]


def assert_same(got, want):
    assert len(got) == len(want)
    for x, y in zip(got, want):
        assert np.shape(x) == np.shape(y)
        np.testing.assert_allclose(x, y, 1e-3, 1e-4)


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    """A folder of fuseflow's graphs, and for each the names to run and their results."""
    folder = str(tmp_path_factory.mktemp("ours"))
    return folder, {name: programs.write(tf, program, folder) for name, program in OURS.items()}


@pytest.fixture(scope="module")
def theirs(tmp_path_factory):
    """The same for TensorFlow's graphs."""
    folder = str(tmp_path_factory.mktemp("theirs"))
    program = """
        from graph_programs import *
        def short(x):
            return np.vectorize(lambda e: float("%.5g" % e))(x) if x.dtype.kind == "f" else x
        written = {program.__name__: write(tf, program, ".") for program in SHARED + ONLY_TENSORFLOW}
        result = {name: [names, list(map(short, values))] for name, (names, values) in written.items()}
    """
    return folder, recorded("graphs", program, folder)


@pytest.fixture(scope="module")
def ours_in_tensorflow(ours):
    program = f"""
        from graph_programs import *
        names = { {name: names for name, (names, _) in ours[1].items()}!r}
        result = {{name: read(tf, name, names[name], ".") for name in names}}
    """
    return run_in_tensorflow(program, ours[0])


@pytest.mark.parametrize("name", OURS)
def test_an_exported_graph_imports_again(ours, name):
    names, want = ours[1][name]
    assert_same(programs.read(tf, name, names, ours[0]), want)


@pytest.mark.parametrize("name", OURS)
def test_an_exported_graph_has_only_the_ops_and_attrs_of_tensorflow(ours, name):
    for node in tf.GraphDef.FromString(Path(ours[0], name + ".pb").read_bytes()).node:
        op = in_tensorflow_1()[node.op]
        assert {key for key in node.attr if not key.startswith("_")} <= op.defaults.keys(), node
        inputs = [x for x in node.input if not x.startswith("^")]
        counts = [
            1 if length is None else node.attr[length].i if length else len(node.attr[dtype].list.type)
            for dtype, length in op.inputs
        ]
        assert len(inputs) == sum(counts), node


@needs_tensorflow
@pytest.mark.parametrize("name", OURS)
def test_tensorflow_runs_our_graph(ours, ours_in_tensorflow, name):
    assert_same(ours_in_tensorflow[name], ours[1][name][1])


@pytest.mark.parametrize("name", [name for name in OURS if name in THEIRS])
def test_a_program_gives_the_results_of_tensorflow(ours, theirs, name):
    assert_same(ours[1][name][1], theirs[1][name][1])


@pytest.mark.parametrize("name", THEIRS)
def test_we_run_the_graph_of_tensorflow(theirs, name):
    names, want = theirs[1][name]
    assert_same(programs.read(tf, name, names, theirs[0]), want)
