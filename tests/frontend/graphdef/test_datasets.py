"""Datasets pass through files in every direction."""

import contextlib
import json
import shutil
import subprocess
import sys

import dataset_programs as programs
import numpy as np
import pytest
from real_tensorflow import needs_tensorflow, run_in_tensorflow
from recording import recorded
from tensorflow_signatures import in_tensorflow_1

import fuseflow as tf
from fuseflow.frontend.graph.registry import is_defined, signatures
from fuseflow.frontend.graphdef.exporting.function_writer import output_name
from fuseflow.tools.cli import models

OURS = {program.__name__: program for program in programs.SHARED + programs.ONLY_FUSEFLOW}
SHARED = [program.__name__ for program in programs.SHARED]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("datasets")
    with contextlib.chdir(folder):
        yield folder


@pytest.fixture(scope="module")
def ours(folder):
    return {name: programs.write(tf, program, "ours") for name, program in OURS.items()}


@pytest.fixture(scope="module")
def theirs(folder):
    """The elements of TensorFlow's own programs, whose files are in "theirs"."""
    program = """
        from dataset_programs import *
        result = {program.__name__: write(tf, program, "theirs") for program in SHARED}
    """
    return recorded("datasets", program, folder)


@pytest.fixture(scope="module")
def ours_in_tensorflow(folder, ours):
    program = f"""
        from dataset_programs import *
        def attempt(name):
            try:
                return read(tf, name, "ours")
            except Exception as error:
                return str(error)
        result = {{name: attempt(name) for name in {[*SHARED, "tensor_arrays"]}}}
    """
    return run_in_tensorflow(program, folder)


def imported(graph):
    """A session on a copy of the graph."""
    with tf.Graph().as_default() as copy:
        tf.import_graph_def(graph.as_graph_def(), name="")
    return tf.Session(graph=copy)


@pytest.mark.parametrize("name", OURS)
def test_a_restored_dataset_gives_the_same_elements_and_can_be_saved_again(ours, name):
    assert len(ours[name]) > 1
    assert programs.read(tf, name, "ours", copy_to="again") == ours[name]
    assert programs.read(tf, name, "again", "scope/") == ours[name]


@needs_tensorflow
@pytest.mark.parametrize("name", [*SHARED, "tensor_arrays"])
def test_tensorflow_runs_our_dataset(ours, ours_in_tensorflow, name):
    assert ours_in_tensorflow[name] == ours[name]


@pytest.mark.parametrize("name", SHARED)
def test_we_run_the_dataset_of_tensorflow(ours, theirs, name):
    assert programs.read(tf, name, "theirs", copy_to="theirs_again") == theirs[name] == ours[name]
    assert programs.read(tf, name, "theirs_again") == theirs[name]


def test_outputs_have_the_names_that_tensorflow_gives_them():
    theirs = {name: op.output_names[0] for name, op in in_tensorflow_1().items() if len(op.outputs) == 1}
    for name in ("_SwitchN", "Cross", "SparseMatMul", "SparseSliceGrad"):
        assert not is_defined(name)  # an import takes it apart, so it is never written
        del theirs[name]
    assert {name: theirs[name] for name in signatures().keys() & theirs if output_name(name) != theirs[name]} == {}


def test_a_process_that_never_used_datasets_restores_one(ours, folder):
    shutil.copy(programs.__file__, folder)
    program = "import json, dataset_programs as p, fuseflow as tf; print(json.dumps(p.read(tf, 'one_shot', 'ours')))"
    assert json.loads(subprocess.check_output([sys.executable, "-c", program])) == ours["one_shot"]


def test_a_restored_function_reads_its_variable_for_each_element(graph):
    offset = tf.Variable(np.int64(1), name="offset")
    tf.data.Dataset.range(3).map(lambda x: x + offset).make_one_shot_iterator().get_next("x")
    offset.assign(10, name="change")
    with imported(graph) as session:
        session.run("offset/Assign")
        assert [session.run(name) for name in ("x:0", "change:0", "x:0")] == [1, 10, 11]


def test_a_table_that_a_function_made_belongs_to_the_graph(graph):
    def numbered(word):
        return tf.contrib.lookup.index_table_from_tensor(["a", "b"]).lookup(word)

    tf.data.Dataset.from_tensors(["b", "a"]).map(numbered).make_one_shot_iterator().get_next("x")
    tf.tables_initializer("tables")
    with imported(graph) as session:
        session.run("tables")
        assert session.run("x:0").tolist() == [1, 0]


def test_a_reduction_in_a_loop_survives(graph):
    def body(i, total):
        return i + 1, total + tf.data.Dataset.range(i).reduce(np.int64(0), tf.add)

    tf.identity(tf.while_loop(lambda i, _: i < 5, body, [np.int64(0), np.int64(0)])[1], "total")
    assert imported(graph).run("total:0") == 0 + 0 + 1 + 3 + 6


def test_the_data_is_written_once(graph):
    data = np.random.default_rng(0).random(100_000)
    tf.data.Dataset.from_tensor_slices(data).map(lambda x: x * 2).make_one_shot_iterator()
    for each in graph, imported(graph).graph:
        assert each.as_graph_def().ByteSize() < 1.1 * data.nbytes


def test_a_long_chain_can_be_written(graph):
    dataset = tf.data.Dataset.range(1)
    for _ in range(600):
        dataset = dataset.take(1)
    dataset.make_initializable_iterator()
    assert sum(node.op == "TakeDataset" for node in graph.as_graph_def().node) == 600


@pytest.mark.parametrize("is_one_shot", [False, True])
@pytest.mark.parametrize("cause", ["from_generator", "Python function"])
def test_python_code_is_not_stored_and_its_use_says_so(graph, cause, is_one_shot):
    if cause == "from_generator":
        dataset = tf.data.Dataset.from_generator(lambda: [1], tf.int64)
    else:
        dataset = tf.data.Dataset.range(3).map(lambda x: tf.py_func(abs, [x], tf.int64))
    dataset = dataset.apply(tf.data.experimental.ignore_errors())
    iterator = dataset.make_one_shot_iterator() if is_one_shot else dataset.make_initializable_iterator()
    use = iterator.get_next("x").name if is_one_shot else iterator.initializer.name
    tf.identity(iterator.get_next("fed") + 1, "y")
    nodes = tf.GraphDef.FromString(graph.as_graph_def().SerializeToString().replace(b"pyfunc_", b"another"))
    with tf.Graph().as_default(), tf.Session() as session:
        tf.import_graph_def(nodes, name="")
        assert session.run("y:0", {"fed:0": 1}) == 2
        with pytest.raises(tf.errors.UnimplementedError, match=cause):
            session.run(use)


def test_loading_does_not_run_a_dataset_that_writes_files(graph, tmp_path):
    def write(x):
        tf.write_file(str(tmp_path / "written"), "text")
        return x

    inner = tf.data.Dataset.range(1).flat_map(lambda _: tf.data.Dataset.range(1).map(write))
    builder = tf.saved_model.Builder(str(tmp_path / "model"))
    builder.add_meta_graph_and_variables(tf.Session(), ["serve"], main_op=inner.make_one_shot_iterator().get_next().op)
    builder.save()
    with pytest.raises(tf.errors.PermissionDeniedError, match="writes files"):
        tf.saved_model.loader.load(tf.Session(graph=tf.Graph()), ["serve"], str(tmp_path / "model"))
    assert not (tmp_path / "written").exists()


def test_an_unsupported_dataset_fails_only_the_runs_that_need_it(graph):
    iterator = tf.data.Dataset.range(3).take(2).batch(2).make_initializable_iterator()
    tf.identity(iterator.get_next("x") + 1, "y")
    nodes = graph.as_graph_def()
    next(node for node in nodes.node if node.op == "TakeDataset").op = "SleepDataset"
    with tf.Graph().as_default(), tf.Session() as session:
        tf.import_graph_def(nodes, name="")
        assert session.run("y:0", {"x:0": [4]}) == [5]
        with pytest.raises(tf.errors.UnimplementedError, match=r"\(because of its input\), SleepDataset"):
            session.run(iterator.initializer.name)


def test_the_command_line_does_not_take_a_function_for_the_models_inputs_and_outputs(graph):
    x = tf.data.Dataset.range(3).map(lambda x: x + 1).make_one_shot_iterator().get_next()
    tf.multiply(x, tf.placeholder(tf.int64, [], "scale"), "y")
    copy = imported(graph).graph
    assert [x.name for x in models.find_inputs(copy) + models.find_outputs(copy)] == ["scale:0", "y:0"]
