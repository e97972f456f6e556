import runpy
from pathlib import Path

import numpy as np
import pytest
from real_tensorflow import needs_tensorflow, run_in_tensorflow
from recording import recorded

import fuseflow as tf

SOURCE = str(Path(__file__).with_name("table_programs.py"))
PROGRAMS = runpy.run_path(SOURCE)
LOAD = f"import runpy; globals().update(runpy.run_path({SOURCE!r}))\n"


@pytest.fixture(scope="module")
def theirs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    return folder, *recorded("tables", LOAD + "result = [fill_and_save(tf, './t'), hashed_ids(tf)]", files_to=folder)


def test_tables_have_tensorflows_entries_buckets_and_keys_in_a_checkpoint(theirs, tmp_path):
    assert PROGRAMS["fill_and_save"](tf, str(tmp_path / "t")) == theirs[1]
    assert PROGRAMS["restore"](tf, str(tmp_path / "t")) == theirs[1][0]


def test_tensorflows_checkpoint_replaces_the_entries(theirs):
    assert PROGRAMS["restore"](tf, str(theirs[0] / "t")) == theirs[1][0]


def test_tensorflows_meta_graph_restores_the_tables(theirs):
    session = tf.Session()
    tf.train.import_meta_graph(str(theirs[0] / "t.meta")).restore(session, str(theirs[0] / "t"))
    handle = tf.get_default_graph().get_tensor_by_name("rows:0")
    assert session.run(tf.raw_ops.LookupTableSizeV2(table_handle=handle)) == 5


@needs_tensorflow
def test_tensorflow_restores_our_checkpoint_and_graph(theirs, tmp_path):
    PROGRAMS["fill_and_save"](tf, str(tmp_path / "t"))
    program = "tf.train.import_meta_graph('t.meta').restore(tf.Session(), './t')\nresult = restore(tf, './t')"
    assert run_in_tensorflow(LOAD + program, tmp_path) == theirs[1][0]


def test_unknown_keys_go_to_tensorflows_buckets(theirs):
    assert PROGRAMS["hashed_ids"](tf) == theirs[2]


def test_a_saver_and_a_checkpoint_take_a_table_itself(tmp_path):
    table, session = tf.contrib.lookup.MutableHashTable(tf.string, tf.int64, -1, checkpoint=False), tf.Session()
    saver, checkpoint = tf.train.Saver([table]), tf.train.Checkpoint(table=table)
    session.run(table.insert("a", 1))
    by_name, by_object = saver.save(session, str(tmp_path / "n")), checkpoint.save(str(tmp_path / "o"), session)
    for restore in (
        lambda: saver.restore(session, by_name),
        lambda: checkpoint.restore(by_object).run_restore_ops(session),
    ):
        session.run(table.insert(["a", "b"], [2, 3]))
        restore()
        assert session.run(table.lookup(["a", "b"])).tolist() == [1, -1]


def test_tables_of_one_file_are_one_table(tmp_path):
    (tmp_path / "words").write_text("a\nb\n")
    first, second = (tf.contrib.lookup.index_table_from_file(str(tmp_path / "words")) for _ in range(2))
    session = tf.Session()
    session.run(first.initializer)
    assert session.run(second.lookup(tf.constant("b"))) == 1


def test_a_loop_counts_in_a_table():
    table = tf.contrib.lookup.MutableHashTable(tf.int64, tf.int64, 0, checkpoint=False)

    def body(i):
        with tf.control_dependencies([table.insert(i % 3, table.lookup(i % 3) + i)]):
            return i + 1

    session = tf.Session()
    session.run(tf.while_loop(lambda i: i < 7, body, [np.int64(0)]))
    assert session.run(table.lookup([0, 1, 2, 3])).tolist() == [9, 5, 7, 0]


@pytest.mark.parametrize(
    ("arguments", "keys", "values", "message"),
    [
        ((0, -1), [0], [1], "empty_key as a table key"),
        ((0, -1), [-1], [1], "deleted_key as a table key"),
        ((0, -1), [1, 2], [1], r"Expected shape \[2\] for value"),
        (([0, 0], [0, 1]), [[1, 2, 3]], [1], "must end with"),
        ((0, 0), [1], [1], "cannot be equal"),
        ((0, -1, 12), [1], [1], "power of 2"),
    ],
)
def test_bad_input_fails_the_run(arguments, keys, values, message):
    table = tf.lookup.experimental.DenseHashTable(tf.int64, tf.int64, -1, *arguments)
    with pytest.raises(tf.errors.InvalidArgumentError, match=message):
        tf.Session().run(table.insert(keys, values))
