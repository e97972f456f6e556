"""Cases that are compared with TensorFlow 1.15 as programs, and as the graphs that each of the two writes for them.

A file `NAME_cases.py` has CASES as in `recording.py`. It may have FILE_CASES too, which only TensorFlow builds: they
make nodes that no function of ours does. NOT_EXPORTED lists the cases whose graphs TensorFlow cannot load.
TensorFlow imports this file, under Python 3.7.
"""

import runpy
from pathlib import Path

import numpy as np
from recording import _plain, built, recorded

FED = "fed/"  # a graph carries its feeds along, as constants in this scope


def _cases(path, only, *tables):
    names = runpy.run_path(str(path))
    cases = {name: case for table in tables for name, case in names.get(table, {}).items()}
    return cases if only is None else {name: cases[name] for name in only}


def written(tf, case):
    """A case's GraphDef, and the name and the static shape of each result."""
    with tf.Graph().as_default() as graph:
        fetches, feeds = built(tf, case)
        results = [tf.convert_to_tensor(x) for x in tf.nest.flatten(fetches)]
        for x, value in feeds.items():
            tf.constant(value, x.dtype, name=FED + x.op.name)
        tf.variables_initializer(tf.global_variables(), "start")
        return graph.as_graph_def(), [[x.name, None if x.shape.ndims is None else x.shape.as_list()] for x in results]


def values_of(tf, graph_def, results):
    with tf.Graph().as_default(), tf.Session() as session:
        tf.import_graph_def(graph_def, name="")
        session.run("start")
        fed = {node.name[len(FED) :] + ":0": node.name + ":0" for node in graph_def.node if node.name.startswith(FED)}
        return [_plain(x) for x in session.run([name for name, _ in results], session.run(fed) if fed else None)]


def record(tf, path, only):
    """Runs in TensorFlow."""
    answers = {}
    for name, case in _cases(path, only, "CASES", "FILE_CASES").items():
        graph_def, results = written(tf, case)
        Path(f"{name}.pb").write_bytes(graph_def.SerializeToString())
        answers[name] = {"results": results, "values": values_of(tf, graph_def, results)}
    return answers


def _assert_agree(got, want, tolerance):
    assert [x[:2] for x in got] == [x[:2] for x in want]
    for i, ((dtype, _, ours), (_, _, theirs)) in enumerate(zip(got, want)):
        if dtype.startswith(("float", "complex")):
            limit = 4e-3 if dtype == "float16" else tolerance
            np.testing.assert_allclose(ours, theirs, limit, limit, err_msg=f"result {i}")
        else:
            assert ours == theirs, f"result {i}"


def three_tests(test_file, tolerance=2e-5, only=None):
    """The fixture `theirs`, and tests of this file's cases: as programs, from TensorFlow's graphs, and in ours.

    `only` lists the cases to take, where all would make too large a recording.
    """
    import pytest
    from real_tensorflow import needs_tensorflow, run_in_tensorflow

    import fuseflow as tf

    stem = Path(test_file).stem[len("test_") :]
    path = Path(test_file).with_name(f"{stem}_cases.py")
    cases = _cases(path, only, "CASES")

    @pytest.fixture(scope="module")
    def theirs(tmp_path_factory):
        folder = tmp_path_factory.mktemp(stem)
        answers = recorded(stem, f"import three_ways\nresult = three_ways.record(tf, {str(path)!r}, {only!r})", folder)
        return answers, {file.stem: tf.GraphDef.FromString(file.read_bytes()) for file in folder.iterdir()}

    @pytest.mark.parametrize("name", cases)
    def as_program(theirs, name):
        (graph_def, results), want = written(tf, cases[name]), theirs[0][name]
        _assert_agree(values_of(tf, graph_def, results), want["values"], tolerance)
        for i, ((_, shape), (_, known)) in enumerate(zip(results, want["results"])):
            assert tf.TensorShape(shape).merge_with(known).sizes == tf.TensorShape(shape).sizes, f"result {i}"

    @pytest.mark.parametrize("name", _cases(path, only, "CASES", "FILE_CASES"))
    def imported(theirs, name):
        answers, graphs = theirs
        _assert_agree(values_of(tf, graphs[name], answers[name]["results"]), answers[name]["values"], tolerance)

    @needs_tensorflow
    def exported(theirs, tmp_path):
        results = {}
        for name in cases.keys() - runpy.run_path(str(path)).get("NOT_EXPORTED", []):
            graph_def, results[name] = written(tf, cases[name])
            (tmp_path / name).write_bytes(graph_def.SerializeToString())
        program = f"""
            import three_ways
            {"tf.contrib.image" if "contrib.image" in path.read_text() else ""}
            graphs = {{name: tf.GraphDef.FromString(open(name, "rb").read()) for name in {list(results)!r}}}
            result = {{name: three_ways.values_of(tf, graphs[name], each) for name, each in {results!r}.items()}}
        """
        for name, values in run_in_tensorflow(program, tmp_path).items():
            _assert_agree(values, theirs[0][name]["values"], tolerance)

    return theirs, as_program, imported, exported
