"""What the programs of dataset_programs.py leave out: errors, files on disk, options and statistics."""

import gc
import gzip
import sqlite3

import numpy as np
import pytest
from real_tensorflow import needs_tensorflow, run_in_tensorflow
from recording import recorded

import fuseflow as tf
from fuseflow.frontend.data import file_cache

Dataset, more = tf.data.Dataset, tf.data.experimental

ATTEMPTS = """
def attempts(tf, dataset):
    element, found = dataset.make_one_shot_iterator().get_next(), []
    with tf.Session() as session:
        while True:
            try:
                parts = tf.nest.flatten(session.run(element))
                found.append([x.decode() if isinstance(x, bytes) else x.tolist() for x in parts])
            except tf.errors.OutOfRangeError:
                return found
            except tf.errors.OpError as error:
                found.append(type(error).__name__)
"""
exec(ATTEMPTS, helpers := {})


def elements(dataset):
    return helpers["attempts"](tf, dataset)


def agree(name, program, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(ATTEMPTS + program, ours := {"tf": tf, "np": np})
    assert ours["result"] == recorded(name, ATTEMPTS + program)


def test_a_bad_record_of_a_csv_file_spoils_no_other(tmp_path, monkeypatch):
    program = r"""
result = []
texts = [b'1,a\n\n2\n3,b,c\nx,d\n,e\n4,\n', b'1,a"b\n2,"c"d"\n3,"e\r\nf"\r4,"g', b'"1","a"\n2,""\n3,"\x22\x22"', b"1,"]
for text in texts:
    with open("table", "wb") as file:
        file.write(text)
    for given in ({}, {"use_quote_delim": False}, {"header": True}, {"select_cols": [0, 1]}):
        result.append(attempts(tf, tf.data.experimental.CsvDataset("table", [tf.int32, "none"], **given)))
"""
    agree("csv_errors", program, tmp_path, monkeypatch)


def test_options_have_the_defaults_of_tensorflow_and_can_part_a_shuffle_from_its_repeat(tmp_path, monkeypatch):
    program = """
def settings(group):
    values = {name: getattr(group, name) for name in names if hasattr(group, name)}
    return {name: settings(x) if "Options" in type(x).__name__ else x for name, x in values.items()}

names = '''experimental_deterministic experimental_distribute experimental_optimization experimental_slack auto_shard
    experimental_stateful_whitelist experimental_stats experimental_threading num_devices map_vectorization enabled
    aggregator prefix counter_prefix latency_all_edges autotune map_fusion private_threadpool_size'''.split()
options, six = tf.data.Options(), tf.data.Dataset.range(6)
result = [settings(options)]
options.experimental_optimization.apply_default_optimizations = False
for dataset in six.shuffle(4, 1).repeat(2), six.apply(tf.data.experimental.shuffle_and_repeat(4, 2, 1)):
    result.append(attempts(tf, dataset.with_options(options).batch(12)))
"""
    agree("dataset_options", program, tmp_path, monkeypatch)


def test_options_merge_unless_they_disagree():
    first, second = tf.data.Options(), tf.data.Options()
    first.experimental_slack, second.experimental_threading.private_threadpool_size = True, 3
    both = Dataset.zip((Dataset.range(1).with_options(first), Dataset.range(1).with_options(second).take(1))).options()
    assert both == first.merge(second) != first
    assert (both.experimental_slack, both.experimental_threading.private_threadpool_size) == (True, 3)
    second.experimental_slack = False
    with pytest.raises(ValueError, match="experimental_slack"):
        Dataset.range(1).with_options(first).with_options(second)
    with pytest.raises(TypeError, match="bool"):
        first.experimental_slack = "yes"
    with pytest.raises(AttributeError, match="slack"):
        first.slack = True


def test_an_aggregator_has_a_histogram_for_each_tag():
    options = tf.data.Options()
    options.experimental_stats.aggregator, options.experimental_stats.prefix = more.StatsAggregator(), "in"
    rows = Dataset.range(4).map(tf.range).apply(more.bytes_produced_stats("size")).apply(more.latency_stats("time"))
    iterator = rows.with_options(options).make_initializable_iterator()
    with tf.Session() as session:
        session.run(iterator.initializer)
        for _ in range(4):
            session.run(iterator.get_next())
        summary = tf.Summary.FromString(session.run(options.experimental_stats.aggregator.get_summary()))
    found = {value.tag: value.histo for value in summary.value}
    assert (found["in::size"].num, found["in::size"].sum, found["in::time"].num) == (4, 48, 4)


def test_the_columns_of_a_compressed_file_are_inferred(tmp_path):
    (tmp_path / "t.gz").write_bytes(gzip.compress(b"a,b,c,d,e,f\n1,1,1,1,1,\n2,3000000000,.5,1e99,nan,\n"))
    dataset = more.make_csv_dataset(str(tmp_path / "t.gz"), 2, compression_type="GZIP")
    assert list(dataset.output_types.values()) == [tf.int32, tf.int64, tf.float32, tf.float64, tf.string, tf.string]
    with pytest.raises(ValueError, match="select_columns"):
        more.make_csv_dataset(str(tmp_path / "t.gz"), 2, compression_type="GZIP", select_columns=["a", 0])


@pytest.mark.parametrize("query", ["INSERT INTO t VALUES (1) RETURNING 1", "ATTACH 'new' AS new", "VACUUM INTO 'new'"])
def test_a_query_cannot_write(tmp_path, monkeypatch, query):
    monkeypatch.chdir(tmp_path)
    (database := sqlite3.connect("data")).execute("CREATE TABLE t (x)")
    database.close()
    assert elements(more.SqlDataset("sqlite", "data", query, tf.int64)) == ["UnknownError"]
    assert [path.name for path in tmp_path.iterdir()] == ["data"]


def test_a_file_cache_serves_later_pipelines(tmp_path, monkeypatch):
    monkeypatch.setattr(file_cache, "SHARD_BYTES", 1000)
    prefix = str(tmp_path / "cache")

    def cached(count):
        return Dataset.range(count).map(lambda x: (tf.range(x), tf.as_string(x))).cache(prefix)

    expected = [[list(range(i)), str(i)] for i in range(5)]
    assert elements(cached(5).repeat(2)) == expected * 2
    assert elements(cached(0)) == expected
    assert elements(Dataset.range(5).cache(prefix)) == ["InvalidArgumentError"]


def test_an_unfinished_cache_is_locked_and_then_leaves_nothing(tmp_path):
    first, second = (Dataset.range(5).cache(tmp_path / "cache").make_one_shot_iterator().get_next() for _ in "ab")
    with tf.Session() as session:
        assert session.run(first) == 0
        with pytest.raises(tf.errors.AlreadyExistsError, match="lockfile"):
            session.run(second)
    gc.collect()
    assert not list(tmp_path.iterdir())


def test_we_read_the_cache_of_tensorflow(tmp_path):
    program = ATTEMPTS + "result = attempts(tf, tf.data.Dataset.range(3).map(lambda x: (x,) * 11).cache('./cache'))"
    expected = recorded("dataset_cache", program, tmp_path)
    assert elements(Dataset.range(0).map(lambda x: (x,) * 11).cache(tmp_path / "cache")) == expected


@needs_tensorflow
def test_tensorflow_reads_our_cache(tmp_path):
    assert elements(Dataset.range(3).cache(tmp_path / "cache")) == [[0], [1], [2]]
    program = ATTEMPTS + "result = attempts(tf, tf.data.Dataset.range(0).cache('./cache'))"
    assert run_in_tensorflow(program, tmp_path) == [[0], [1], [2]]


@pytest.mark.parametrize("kind", ["cache", "records"])
def test_loading_a_model_does_not_run_a_dataset_into_a_file(tmp_path, kind):
    words, path = Dataset.from_tensors("word"), str(tmp_path / "written")
    main = (
        more.TFRecordWriter(path).write(words) if kind == "records" else more.get_single_element(words.cache(path)).op
    )
    builder = tf.saved_model.Builder(str(tmp_path / "model"))
    builder.add_meta_graph_and_variables(tf.Session(), ["serve"], main_op=main)
    builder.save()
    with pytest.raises(tf.errors.PermissionDeniedError, match="writes files"):
        tf.saved_model.loader.load(tf.Session(graph=tf.Graph()), ["serve"], str(tmp_path / "model"))


def test_a_dataset_is_written_as_records(tmp_path):
    path = str(tmp_path / "records")
    tf.Session().run(more.TFRecordWriter(path, "GZIP").write(Dataset.range(3).map(tf.as_string)))
    assert elements(tf.data.TFRecordDataset(path, "GZIP")) == [["0"], ["1"], ["2"]]


def test_an_optional_passes_through_a_loop_and_has_no_value_at_the_end():
    iterator = Dataset.range(5).map(tf.range).make_one_shot_iterator()
    last, total = tf.while_loop(
        lambda optional, _: optional.has_value(),
        lambda optional, total: (more.get_next_as_optional(iterator), total + tf.reduce_sum(optional.get_value())),
        (more.get_next_as_optional(iterator), np.int64(0)),
    )
    with tf.Session() as session:
        assert session.run(total) == 0 + 0 + 1 + 3 + 6
        for optional in last, more.get_next_as_optional(iterator):
            with pytest.raises(tf.errors.InvalidArgumentError, match="has no value"):
                session.run(optional.get_value())


def test_optionals_and_datasets_can_be_components():
    optionals = Dataset.range(2).map(more.Optional.from_value)
    assert optionals.element_spec == tf.OptionalSpec(more.TensorStructure(tf.int64, []))
    assert elements(optionals.map(lambda x: x.get_value())) == [[0], [1]]
    nested = Dataset.from_tensors(Dataset.range(2)).concatenate(Dataset.from_tensors(Dataset.range(3)))
    assert more.get_structure(nested) == tf.data.DatasetSpec(tf.TensorSpec([], tf.int64))
    assert elements(nested.map(more.cardinality)) == [[-2], [-2]]


def test_a_variant_gives_its_dataset_back():
    dataset = more.from_variant(more.to_variant(Dataset.range(2)), {"x": tf.TensorSpec([], tf.int64)})
    assert elements(dataset.map(lambda element: element["x"])) == [[0], [1]]


def test_an_iterator_can_be_made_from_its_handle():
    Dataset.range(3).make_one_shot_iterator()
    [handle] = tf.get_collection("iterators")
    assert tf.Session().run(tf.data.Iterator(handle, None, tf.int64, [], tf.Tensor).get_next()) == 0


def test_each_element_is_checked_against_its_shape():
    rows = Dataset.range(1, 4).map(tf.range).apply(tf.contrib.data.assert_element_shape(tf.TensorShape([2])))
    assert rows.output_shapes == [2]
    assert elements(rows) == ["InvalidArgumentError", [[0, 1]], "InvalidArgumentError"]


def test_a_choice_must_number_a_dataset():
    assert elements(more.choose_from_datasets([Dataset.range(5)], Dataset.range(-1, 1))) == [
        "InvalidArgumentError",
        [0],
    ]


def test_an_error_spoils_the_batches_and_windows_that_it_does_in_tensorflow(tmp_path, monkeypatch):
    program = """
def checked(x):
    return tf.check_numerics(x, "")

def stopping(x):
    return tf.py_func(lambda x: x if x < 4 else next(iter([])), [x], tf.int64)

more, six = tf.data.experimental, tf.data.Dataset.range(6)
numbers = tf.data.Dataset.from_tensor_slices([1.0, np.nan, 2.0, 3.0, 4.0, np.nan, 5.0, 6.0])
datasets = [
    numbers.apply(more.map_and_batch(checked, 2)),
    six.apply(more.map_and_batch(stopping, 2)),
    six.apply(more.scan(0, lambda state, x: (state, stopping(x)))),
    *(numbers.map(checked).window(2, shift, 2).flat_map(lambda x: x.batch(2)) for shift in (1, 2)),
]
result = [attempts(tf, dataset) for dataset in datasets]
"""
    agree("dataset_errors", program, tmp_path, monkeypatch)


def test_asking_for_the_next_element_in_a_loop_warns():
    iterator = Dataset.range(1).make_one_shot_iterator()
    with pytest.warns(UserWarning, match="call it once"):
        for _ in range(33):
            iterator.get_next()


def test_ragged_elements_pass_through_an_iterator_that_is_made_from_their_classes(tmp_path):
    rows = Dataset.from_tensor_slices(tf.ragged.constant([[1], [], [2, 3]])).batch(3).cache(tmp_path / "cache").repeat()
    assert more.RaggedTensorStructure(tf.int32, [None, None], 1) == rows.element_spec
    iterator = tf.data.Iterator.from_structure(rows.output_types, rows.output_shapes, None, rows.output_classes)
    with tf.Session() as session:
        session.run(iterator.make_initializer(rows))
        for _ in range(2):
            assert session.run(iterator.get_next()).to_list() == [[1], [], [2, 3]]
