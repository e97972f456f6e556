"""Whatever is wrong with a file, its reader gives a result or its own kind of error.

For a longer run, set FUSEFLOW_TEST_SEEDS to a range such as 100:1000. Each seed stands for many files.
"""

import random
from contextlib import suppress
from pathlib import Path

import graph_programs
import numpy as np
import pytest
from damaging import HUGE, any_node, damaged_bytes, damaged_message, damaged_text
from generated.running import seeds

import fuseflow as tf
from fuseflow.formats import messages, tables
from fuseflow.formats.bundle_reader import BundleReader
from fuseflow.formats.bundle_writer import write_bundle
from fuseflow.formats.graph_files import StreamedGraphDef, read_graph_file
from fuseflow.formats.slices import TensorSlice
from fuseflow.frontend.graph.registry import signatures
from fuseflow.ir import ParseError, VerifyError, format_module, parse_module, verify

PROGRAMS = [graph_programs.recurrent, graph_programs.arrays, graph_programs.resource_variables, graph_programs.growing]


@pytest.fixture(params=seeds(1))
def rng(request):
    return random.Random(request.param)


def test_ir_text(rng):
    text = (Path(__file__).parent / "ir" / "every_form.txt").read_text()
    for _ in range(400):
        with suppress(ParseError, VerifyError):
            verify(module := parse_module(damaged_text(text, rng), {"doubled": abs}))
            format_module(module)


def test_a_checkpoint_with_good_checksums(rng, tmp_path, monkeypatch):
    prefix, index = str(tmp_path / "m"), tmp_path / "m.index"
    halves = [(b"p", TensorSlice.parse(spec), np.ones((2, 3))) for spec in ("4 3 0,2:-", "4 3 2,2:0,3")]
    write_bundle(prefix, [(b"s", None, np.array([b"ab", b""], object)), (b"x", None, np.arange(4)), *halves])
    data = index.read_bytes()
    table = tables.parse_table(data)
    monkeypatch.setattr(tables, "masked_crc", lambda block: _EqualToAll())
    for turn in range(300):
        key = rng.choice(sorted(table))
        entry = (messages.BundleEntryProto if key else messages.BundleHeaderProto).FromString(table[key])
        changed = table | {key: damaged_message(entry, rng).SerializeToString()}
        index.write_bytes(tables.serialize_table(changed) if turn % 2 else damaged_bytes(data, rng))
        with suppress(tf.errors.OpError):
            reader = BundleReader(prefix)
            for name in reader.names():
                with suppress(tf.errors.OpError):
                    reader.read(name)
            tf.train.NewCheckpointReader(prefix).debug_string()
            tf.train.list_variables(prefix)


class _EqualToAll(int):
    """A checksum that lets damage through to the code behind it."""

    def __ne__(self, other):
        return False


@pytest.mark.parametrize("compression", ["", "GZIP", "ZLIB"])
def test_records(rng, tmp_path, compression):
    path, records = tmp_path / "data", [rng.randbytes(size) for size in (5, 0, 300, 1)]
    with tf.io.TFRecordWriter(path, compression) as writer:
        for record in records:
            writer.write(record)
    data = path.read_bytes()
    for _ in range(300):
        path.write_bytes(damaged_bytes(data, rng))
        with suppress(tf.errors.DataLossError):
            assert all(record in records for record in tf.io.tf_record_iterator(path))


def written(program):
    with tf.Graph().as_default() as graph:
        names = [graph.as_graph_element(x).name for x in program(tf)]
        return [tf.global_variables_initializer().name, *names], graph.as_graph_def()


def test_the_bytes_and_text_of_a_graph(rng, tmp_path):
    _, graph_def = written(lambda tf: [tf.cond(tf.constant(True), lambda: tf.ones(2), lambda: -tf.constant([1.0, 2]))])
    path, data, text = tmp_path / "graph", graph_def.SerializeToString(deterministic=True), str(graph_def)
    for turn in range(240):
        path.write_bytes(damaged_bytes(data, rng) if turn % 4 else damaged_text(text, rng).encode())
        with suppress(tf.errors.DataLossError):
            list(getattr(StreamedGraphDef.open(str(path)), "node", ()))
        with suppress(tf.errors.DataLossError, ValueError), tf.Graph().as_default():
            found = read_graph_file(path)
            tf.import_graph_def(found if isinstance(found, tf.GraphDef) else tf.GraphDef())


def import_and_run(graph_def, names, may_run=True):
    with tf.Graph().as_default(), tf.Session() as session:
        try:
            fetches = tf.import_graph_def(graph_def, None, names, "")
        except ValueError:
            return
        with suppress(tf.errors.OpError):
            for some in (fetches[:1], fetches[1:]) if may_run else ():
                session.run(some, options=tf.RunOptions(timeout_in_ms=200))


@pytest.mark.parametrize("program", PROGRAMS)
def test_the_fields_of_a_graph(rng, program):
    names, graph_def = written(program)
    for _ in range(8):
        import_and_run(damaged_message(graph_def, rng), names)


def test_a_node_of_each_type_with_any_inputs_and_attrs(rng):
    """Those that would use files, wait, or rightly take gigabytes are only imported."""
    for op_type in sorted(signatures()):
        graph_def = any_node(op_type, rng)
        is_harmless = str(HUGE) not in str(graph_def) and "DT_STRING" not in str(graph_def) and "Queue" not in op_type
        import_and_run(graph_def, ["y"], is_harmless and rng.random() < 0.3)
