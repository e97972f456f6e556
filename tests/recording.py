"""Compares cases with what TensorFlow 1.15 gave for them.

A file `NAME_cases.py` has a dictionary CASES of functions. Each takes the `tf` module and gives a structure of tensors,
or that and a feed_dict. `$TF1_PYTHON tests/recording.py PATH/NAME_cases.py` writes the answers beside it.
"""

import json
import runpy
import sys
import zlib
from pathlib import Path

import numpy as np


def _plain(value):
    array = np.asarray(value)
    flat = array.ravel().tolist()
    if array.dtype.kind == "f":
        flat = [float(f"{x:.7g}") for x in flat]
    elif array.dtype.kind in "OS":
        return ["string", list(array.shape), [x.decode("latin-1") for x in flat]]
    return [array.dtype.name, list(array.shape), flat]


def observe(tf, case):
    """The variables of a case, and its results. The variables get values that depend on their names."""
    with tf.Graph().as_default(), tf.Session() as session:
        built = case(tf)
        fetches, feeds = built if isinstance(built, tuple) and isinstance(built[-1], dict) else (built, None)
        variables = tf.global_variables()
        starts = {}
        for v in variables:
            rng = np.random.RandomState(zlib.crc32(v.op.name.encode()))
            starts[v.initial_value] = rng.uniform(-0.8, 0.8, v.shape.as_list())
        session.run([v.initializer for v in variables], starts)
        results = [_plain(x) for x in tf.nest.flatten(session.run(fetches, feeds))]
    return {"variables": [[v.op.name, v.shape.as_list()] for v in variables], "results": results}


def recorded_test(test_file, tolerance=2e-5):
    """A test of each of the cases that go with this test file."""
    import pytest

    import fuseflow

    path = Path(test_file).with_name(Path(test_file).stem[len("test_") :] + "_cases.py")
    cases, answers = runpy.run_path(str(path))["CASES"], json.loads(path.with_suffix(".json").read_text())

    @pytest.mark.parametrize("name", cases)
    def test(name):
        got, want = observe(fuseflow, cases[name]), answers[name]
        assert got["variables"] == want["variables"]
        assert [x[:2] for x in got["results"]] == [x[:2] for x in want["results"]]
        for i, ((dtype, _, ours), (_, _, theirs)) in enumerate(zip(got["results"], want["results"])):
            if dtype.startswith("float"):
                np.testing.assert_allclose(ours, theirs, tolerance, tolerance, err_msg=f"result {i}")
            else:
                assert ours == theirs, f"result {i}"

    return test


if __name__ == "__main__":
    import tensorflow

    for argument in sys.argv[1:]:
        found = {name: observe(tensorflow, case) for name, case in runpy.run_path(argument)["CASES"].items()}
        lines = [json.dumps({name: answer}, separators=(",", ":"))[1:-1] for name, answer in found.items()]
        Path(argument).with_suffix(".json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
