"""Whole programs, with their gradients and training ops, pass through GraphDefs in every direction."""

import shutil

import graph_programs as programs
import numpy as np
import pytest
from real_tensorflow import needs_tensorflow, run_in_tensorflow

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
def theirs(tmp_path_factory, ours):
    """The same for TensorFlow's graphs, and then what TensorFlow makes of fuseflow's."""
    folder = str(tmp_path_factory.mktemp("theirs"))
    shutil.copy(programs.__file__, folder)
    program = f"""
        from graph_programs import *
        written = {{program.__name__: write(tf, program, ".") for program in SHARED + ONLY_TENSORFLOW}}
        names = { {name: names for name, (names, _) in ours[1].items()}!r}
        result = written, {{name: read(tf, name, names[name], {ours[0]!r}) for name in names}}
    """
    return folder, *run_in_tensorflow(program, folder)


@pytest.mark.parametrize("name", OURS)
def test_an_exported_graph_imports_again(ours, name):
    names, want = ours[1][name]
    assert_same(programs.read(tf, name, names, ours[0]), want)


@needs_tensorflow
@pytest.mark.parametrize("name", OURS)
def test_tensorflow_runs_our_graph(ours, theirs, name):
    assert_same(theirs[2][name], ours[1][name][1])


@needs_tensorflow
@pytest.mark.parametrize("name", THEIRS)
def test_we_run_the_graph_of_tensorflow(theirs, name):
    names, want = theirs[1][name]
    assert_same(programs.read(tf, name, names, theirs[0]), want)
