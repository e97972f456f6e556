"""What real TensorFlow gave for our programs, kept so that the tests which compare with it always run.

`recorded` gives the result of any program, and the files that it wrote. `recorded_test` compares tensors: a file
`NAME_cases.py` has a dictionary CASES of functions, each of which takes the `tf` module and gives a structure of
tensors, or that and a feed_dict.

Where TensorFlow is present the programs run again, and a recording that differs fails its test.
FUSEFLOW_TEST_RECORD=1 writes the recordings anew. TensorFlow 1.15 imports this file too, so it keeps to Python 3.7.
"""

import functools
import io
import json
import os
import runpy
import tarfile
import tempfile
import zlib
from pathlib import Path

import numpy as np

RECORDINGS = Path(__file__).with_name("recordings")
ADVICE = "run this test with TensorFlow present and FUSEFLOW_TEST_RECORD=1"
TOLERANCE = 1e-4  # TensorFlow's own sums vary with the processor


def recorded(name, program, files_to=None, python="TF1_PYTHON"):
    """The `result` that `program` sets in TensorFlow. With `files_to`, the files that it wrote are put there.

    The program starts in an empty directory, so that what is recorded cannot depend on what fuseflow writes.
    """
    return _answer(RECORDINGS / f"{name}.json", program, files_to, python)


def _answer(path, program, files_to=None, python="TF1_PYTHON"):
    archive = path.with_suffix(".tar.xz")
    if python in os.environ:
        result, files = _run(program, python, keep_files=files_to is not None)
        if os.environ.get("FUSEFLOW_TEST_RECORD") == "1":
            _store(path, result, archive, files)
        assert _agree(_result_in(path), result), f"{path.name} is stale: {ADVICE}"
        # Only the names, since TensorFlow orders the maps in its messages differently each time.
        assert _files_in(archive).keys() == files.keys(), f"{archive.name} is stale: {ADVICE}"
    else:
        assert os.environ.get("FUSEFLOW_TEST_RECORD") != "1", f"recording {path.name} needs {python}"
        assert path.exists() or archive.exists(), f"{path.name} is missing: {ADVICE}"
        result, files = _result_in(path), _files_in(archive)
    for name, contents in files.items():
        Path(files_to, name).parent.mkdir(parents=True, exist_ok=True)
        Path(files_to, name).write_bytes(contents)
    return result


def _run(program, python, keep_files):
    from real_tensorflow import run_in_tensorflow

    with tempfile.TemporaryDirectory() as directory:
        result = run_in_tensorflow(program, directory, python)
        paths = sorted(path for path in Path(directory).rglob("*") if keep_files and path.is_file())
        return result, {path.relative_to(directory).as_posix(): _without_sentences(path) for path in paths}


def _without_sentences(path):
    """A file's bytes. A graph loses the wording of TensorFlow's assertions and notes, which is not ours to keep."""
    from fuseflow.formats import messages

    if path.name == "saved_model.pb":
        whole = messages.SavedModel.FromString(path.read_bytes())
        meta_graphs, graphs = whole.meta_graphs, []
    elif path.suffix == ".meta":
        whole = messages.MetaGraphDef.FromString(path.read_bytes())
        meta_graphs, graphs = [whole], []
    elif path.suffix == ".pb":
        whole = messages.GraphDef.FromString(path.read_bytes())
        meta_graphs, graphs = [], [whole]
    else:
        return path.read_bytes()
    for meta_graph in meta_graphs:
        graphs.append(meta_graph.graph_def)
        for op in meta_graph.meta_info_def.stripped_op_list.op:
            op.ClearField("deprecation")
    for graph in graphs:
        for function in graph.library.function:
            function.signature.ClearField("description")
        for node in [*graph.node, *(node for function in graph.library.function for node in function.node_def)]:
            if node.op == "Const" and any(part in node.name.lower() for part in ("assert", "check", "message")):
                strings = node.attr["value"].tensor.string_val
                strings[:] = [b"message"] * len(strings)
    return whole.SerializeToString(deterministic=True)


def _store(path, result, archive, files):
    path.unlink(missing_ok=True)
    archive.unlink(missing_ok=True)
    compact = functools.partial(json.dumps, separators=(",", ":"))
    if isinstance(result, dict):  # a line for each key, so that a change can be read
        path.write_text("{\n" + ",\n".join(compact(dict([item]))[1:-1] for item in result.items()) + "\n}\n")
    elif result is not None:
        path.write_text(compact(result) + "\n")
    if files:
        with tarfile.open(archive, "w:xz") as tar:
            for name, contents in files.items():
                member = tarfile.TarInfo(name)
                member.size = len(contents)
                tar.addfile(member, io.BytesIO(contents))


def _result_in(path):
    return json.loads(path.read_text()) if path.exists() else None


def _files_in(archive):
    if not archive.exists():
        return {}
    with tarfile.open(archive) as tar:
        return {member.name: tar.extractfile(member).read() for member in tar}


def _agree(a, b):
    if type(a) is not type(b):
        return False
    if isinstance(a, dict):
        return a.keys() == b.keys() and all(_agree(a[key], b[key]) for key in a)
    if isinstance(a, list):
        return len(a) == len(b) and all(map(_agree, a, b))
    return np.isclose(a, b, TOLERANCE, TOLERANCE, equal_nan=True) if isinstance(a, float) else a == b


def _plain(value):
    array = np.asarray(value)
    flat = (np.stack([array.real, array.imag], -1) if array.dtype.kind == "c" else array).ravel().tolist()
    if array.dtype.kind in "fc":
        flat = [float(f"{x:.7g}") for x in flat]
    elif array.dtype.kind in "OS":
        return ["string", list(array.shape), [x.decode("latin-1") for x in flat]]
    return [array.dtype.name, list(array.shape), flat]


def built(tf, case):
    """The fetches of a case, and its feeds."""
    made = case(tf)
    return made if isinstance(made, tuple) and isinstance(made[-1], dict) else (made, {})


def observe(tf, case):
    """The variables of a case, and its results. The variables get values that depend on their names."""
    with tf.Graph().as_default(), tf.Session() as session:
        fetches, feeds = built(tf, case)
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
    cases = runpy.run_path(str(path))["CASES"]

    @functools.lru_cache(None)
    def answers():
        program = f"""
            import recording, runpy
            cases = runpy.run_path({str(path)!r})["CASES"]
            result = {{name: recording.observe(tf, case) for name, case in cases.items()}}
        """
        return _answer(path.with_suffix(".json"), program)

    @pytest.mark.parametrize("name", cases)
    def test(name):
        assert name in answers(), f"{name} is not recorded: {ADVICE}"
        got, want = observe(fuseflow, cases[name]), answers()[name]
        assert got["variables"] == want["variables"]
        assert [x[:2] for x in got["results"]] == [x[:2] for x in want["results"]]
        for i, ((dtype, _, ours), (_, _, theirs)) in enumerate(zip(got["results"], want["results"])):
            if dtype.startswith(("float", "complex")):
                np.testing.assert_allclose(ours, theirs, tolerance, tolerance, err_msg=f"result {i}")
            else:
                assert ours == theirs, f"result {i}"

    return test
