"""The expected records are TensorFlow 1.15's, but that a compressed file that is cut short is an error."""

import gzip
import zlib

import pytest

import fuseflow as tf


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data"


def drained(session, tensor):
    values = []
    try:
        while True:
            values.append(session.run(tensor))
    except tf.errors.OutOfRangeError:
        return values


def elements(dataset):
    return drained(tf.Session(), tf.data.make_one_shot_iterator(dataset).get_next())


def vocabulary(path):
    table, session = tf.contrib.lookup.index_to_string_table_from_file(str(path)), tf.Session()
    session.run(table.initializer)
    return [word for _, word in sorted(zip(*session.run(table.export())))]


@pytest.mark.parametrize(
    ("data", "by_dataset", "by_reader"),
    [
        (b"x\r\ny\r", [b"x", b"y"], [b"x", b"y"]),
        (b"\rx\ry\r\r\n", [b"xy"], [b"\rx\ry\r"]),
        (b"x\r\n\r", [b"x"], [b"x"]),
        (b"x\n\r\r", [b"x"], [b"x", b"\r"]),
    ],
)
def test_carriage_returns(path, data, by_dataset, by_reader):
    path.write_bytes(data)
    assert elements(tf.data.TextLineDataset(str(path))) == by_dataset
    names, session = tf.FIFOQueue(1, tf.string), tf.Session()
    session.run(names.enqueue(str(path)))
    session.run(names.close())
    assert drained(session, tf.TextLineReader().read(names)[1]) == vocabulary(path) == by_reader


@pytest.mark.parametrize("data", [b"", b"\r"])
def test_an_empty_vocabulary_is_refused(path, data):
    path.write_bytes(data)
    with pytest.raises(tf.errors.OutOfRangeError, match="data is empty"):
        vocabulary(path)


@pytest.mark.parametrize(("kind", "window"), [("ZLIB", 15), ("GZIP", 31)])
def test_compressed_lines_may_be_flushed_but_not_cut_short(path, kind, window):
    compressor = zlib.compressobj(wbits=window)
    data = compressor.compress(b"one\n\ntwo\n") + compressor.flush(zlib.Z_SYNC_FLUSH)
    path.write_bytes(data)
    assert elements(tf.data.TextLineDataset(str(path), kind)) == [b"one", b"", b"two"]
    path.write_bytes(data[:-7])
    with pytest.raises(tf.errors.DataLossError, match=f"not a whole {kind} file"):
        elements(tf.data.TextLineDataset(str(path), kind))


@pytest.mark.parametrize("sizes", [(3,), (4, 1), (4, 0, 3), (4, 9), (9,)])
def test_a_ragged_file_gives_no_record(path, sizes):
    path.write_bytes(b"abcdefgh")
    first = tf.data.make_one_shot_iterator(tf.data.FixedLengthRecordDataset(str(path), *sizes)).get_next()
    with pytest.raises(tf.errors.InvalidArgumentError, match="not a whole number"):
        tf.Session().run(first)
    path.write_bytes(gzip.compress(b"abcdefgh"))
    with pytest.raises(tf.errors.DataLossError, match="not a whole number"):
        elements(tf.data.FixedLengthRecordDataset(str(path), *sizes, compression_type="GZIP"))
