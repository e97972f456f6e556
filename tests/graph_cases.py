"""More tests of a file of cases (see recording.py): its graphs pass between TensorFlow and fuseflow as GraphDefs.

TensorFlow 1.15 imports this file too, so it keeps to Python 3.7.
"""

import json
import runpy
from pathlib import Path

import recording


def write(tf, case, stem):
    """Writes the graph of a case as STEM.pb, and the names of its results as STEM.txt."""
    with tf.Graph().as_default() as graph:
        names = [x.name for x in tf.nest.flatten(case(tf), expand_composites=True)]
    Path(f"{stem}.pb").write_bytes(graph.as_graph_def().SerializeToString())
    Path(f"{stem}.txt").write_text(" ".join(names))


def results(tf, stem):
    def case(tf):
        tf.import_graph_def(tf.GraphDef.FromString(Path(f"{stem}.pb").read_bytes()), name="")
        return Path(f"{stem}.txt").read_text().split()

    return recording.observe(tf, case)["results"]


def graph_tests(test_file, names):
    """For these of the test file's cases, which have no feeds or variables: a test of import, and one of export."""
    import pytest
    from real_tensorflow import needs_tensorflow, run_in_tensorflow

    import fuseflow

    path = Path(test_file).with_name(Path(test_file).stem[len("test_") :] + "_cases.py")

    def check(found):
        answers = json.loads(path.with_suffix(".json").read_text())
        for name in names:
            assert len(found[name]) == len(answers[name]["results"]), name
            for i, (got, want) in enumerate(zip(found[name], answers[name]["results"])):
                assert recording._agree(got, want), f"result {i} of {name} is {got}, not {want}"

    def test_import(tmp_path):
        program = f"""
            import graph_cases, runpy
            cases = runpy.run_path({str(path)!r})["CASES"]
            for name in {names!r}:
                graph_cases.write(tf, cases[name], name)
        """
        recording.recorded(path.stem, program, files_to=tmp_path)
        check({name: results(fuseflow, tmp_path / name) for name in names})

    @needs_tensorflow
    @pytest.mark.filterwarnings("error")
    def test_export(tmp_path):
        cases = runpy.run_path(str(path))["CASES"]
        for name in names:
            write(fuseflow, cases[name], tmp_path / name)
        program = f"import graph_cases\nresult = {{name: graph_cases.results(tf, name) for name in {names!r}}}"
        check(run_in_tensorflow(program, tmp_path))

    return test_import, test_export
