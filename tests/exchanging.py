"""Tests that the graphs of recorded cases (see recording.py) go through GraphDefs, from TensorFlow 1.15 and to it.

The cases give a list of tensors and a feed_dict, and have no variables.
"""

import json
import runpy
from pathlib import Path

import numpy as np
import pytest
from real_tensorflow import needs_tensorflow, run_in_tensorflow
from recording import observe, recorded

import fuseflow as tf

WRITE = """
    import json, runpy
    cases, result = runpy.run_path({path!r})["CASES"], {{}}
    for name in {names!r}:
        with tf.Graph().as_default() as graph:
            result[name] = [y.name for y in cases[name](tf)[0]]
            open(name + ".pb", "wb").write(graph.as_graph_def().SerializeToString())
"""
READ = """
    import recording, runpy
    cases, result = runpy.run_path({path!r})["CASES"], {{}}
    for name, fetches in {fetches!r}.items():
        def imported(tf):
            with tf.Graph().as_default():
                feeds = {{x.name: value for x, value in cases[name](tf)[1].items()}}
            graph_def = tf.GraphDef.FromString(open(name + ".pb", "rb").read())
            return tf.import_graph_def(graph_def, None, fetches, ""), feeds
        result[name] = recording.observe(tf, imported)
"""


def _assert_close(got, want, tolerance):
    assert [x[:2] for x in got["results"]] == [x[:2] for x in want["results"]]
    for i, (ours, theirs) in enumerate(zip(got["results"], want["results"])):
        np.testing.assert_allclose(ours[2], theirs[2], tolerance, tolerance, err_msg=f"result {i}")


def exchange_tests(test_file, names, tolerance=2e-5):
    """A test of importing the graphs of these cases, and one of exporting them."""
    path = Path(test_file).with_name(Path(test_file).stem.removeprefix("test_") + "_cases.py")
    cases = runpy.run_path(str(path))["CASES"]

    def answer(name):
        return json.loads(path.with_suffix(".json").read_text())[name]

    @pytest.fixture(scope="module")
    def written(tmp_path_factory):
        folder = tmp_path_factory.mktemp("graphs")
        return folder, recorded(f"{path.stem}_graphs", WRITE.format(path=str(path), names=names), folder)

    @pytest.mark.parametrize("name", names)
    def test_import(name, written):
        feeds = {x.name: value for x, value in cases[name](tf)[1].items()}
        graph_def = tf.GraphDef.FromString((written[0] / f"{name}.pb").read_bytes())
        got = observe(tf, lambda tf: (tf.import_graph_def(graph_def, None, written[1][name], ""), feeds))
        _assert_close(got, answer(name), tolerance)

    @needs_tensorflow
    def test_export(tmp_path):
        fetches = {}
        for name in names:
            with tf.Graph().as_default() as graph:
                fetches[name] = [y.name for y in cases[name](tf)[0]]
                (tmp_path / f"{name}.pb").write_bytes(graph.as_graph_def().SerializeToString())
        for name, got in run_in_tensorflow(READ.format(path=str(path), fetches=fetches), tmp_path).items():
            _assert_close(got, answer(name), tolerance)

    return written, test_import, test_export
