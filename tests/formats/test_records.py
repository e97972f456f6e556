import gzip
import subprocess
import sys
import zlib

import pytest
from recording import recorded

import fuseflow as tf
from fuseflow.formats.checksums import masked_crc

RECORDS = [b"first", b"", bytes(range(256)) * 5000]
KINDS = ["", "GZIP", "ZLIB"]


def written(path, records, options=None):
    with tf.io.TFRecordWriter(path, options) as writer:
        for record in records:
            writer.write(record)
    return path


@pytest.mark.parametrize("kind, unpack", [("", bytes), ("GZIP", gzip.decompress), ("ZLIB", zlib.decompress)])
def test_round_trip(tmp_path, kind, unpack):
    path = written(tmp_path / "a", RECORDS, tf.io.TFRecordOptions(kind, compression_level=1))
    assert list(tf.io.tf_record_iterator(path, kind)) == list(tf.python_io.tf_record_iterator(path)) == RECORDS
    assert unpack(path.read_bytes()) == written(tmp_path / "plain", RECORDS).read_bytes()
    assert list(tf.io.tf_record_iterator(written(path, [], kind))) == []


def test_a_length_that_looks_like_compression(tmp_path):
    for record in (b"x" * 0x8B1F, b"x" * 0x9C78):
        assert list(tf.io.tf_record_iterator(written(tmp_path / "a", [record]))) == [record]


@pytest.mark.parametrize("kind", KINDS)
def test_no_damage_gives_a_wrong_record(tmp_path, kind):
    path = written(tmp_path / "a", [b"some bytes"], kind)
    data = path.read_bytes()
    for i in range(1, len(data)):
        for damaged in (data[:i], data[:i] + bytes([data[i] ^ 0x41]) + data[i + 1 :]):
            path.write_bytes(damaged)
            try:
                assert list(tf.io.tf_record_iterator(path)) == [b"some bytes"]
            except tf.errors.DataLossError as error:
                assert str(path) in error.message


@pytest.mark.parametrize("kind", KINDS)
def test_a_file_can_be_read_once_it_is_flushed(tmp_path, kind):
    with tf.io.TFRecordWriter(tmp_path / "a", kind) as writer:
        for count, record in enumerate(RECORDS):
            writer.flush()
            assert list(tf.io.tf_record_iterator(tmp_path / "a", kind)) == RECORDS[:count]
            writer.write(record)


@pytest.mark.parametrize("window", [15, 31])
def test_an_unfinished_stream_must_end_with_a_record(tmp_path, window):
    plain = written(tmp_path / "a", [b"one", b"two"]).read_bytes()

    def read(data, flush):
        compressor = zlib.compressobj(wbits=window)
        (tmp_path / "a").write_bytes(compressor.compress(data) + compressor.flush(flush))
        return list(tf.io.tf_record_iterator(tmp_path / "a"))

    for flush in (zlib.Z_PARTIAL_FLUSH, zlib.Z_SYNC_FLUSH):  # TensorFlow's, and ours
        assert read(plain, flush) == [b"one", b"two"]
        for missing in range(1, len(plain) // 2):
            with pytest.raises(tf.errors.DataLossError, match="truncated record after 1"):
                read(plain[:-missing], flush)


def test_gzip_files_can_be_joined(tmp_path):
    data = written(tmp_path / "a", RECORDS, "GZIP").read_bytes()
    (tmp_path / "a").write_bytes(data * 2 + bytes(20000))
    assert list(tf.io.tf_record_iterator(tmp_path / "a")) == RECORDS * 2


def test_mistakes_are_named(tmp_path):
    with pytest.raises(tf.errors.NotFoundError, match="absent"):
        next(tf.io.tf_record_iterator(tmp_path / "absent"))
    (tmp_path / "a").write_text("version https://git-lfs.github.com/spec/v1\n")
    with pytest.raises(tf.errors.DataLossError, match="Git LFS"):
        next(tf.io.tf_record_iterator(tmp_path / "a"))
    with pytest.raises(TypeError, match="SerializeToString"):
        written(tmp_path / "a", [tf.train.Example()])
    with pytest.raises(ValueError, match="compression_type"):
        tf.io.TFRecordOptions("bzip2")


def test_a_writer_that_is_left_open_finishes_at_exit(tmp_path):
    program = "import sys, fuseflow as tf; w = tf.io.TFRecordWriter(sys.argv[1], 'GZIP'); w.write(b'a')"
    subprocess.run([sys.executable, "-c", program, tmp_path / "a"], check=True)
    assert list(tf.io.tf_record_iterator(tmp_path / "a")) == [b"a"]


def test_records_have_the_bytes_that_tensorflow_writes(tmp_path):
    program = f"""
        for kind in {KINDS}:
            with tf.io.TFRecordWriter("theirs" + kind, kind) as writer:
                for record in [b"first", b"", bytes(range(256)) * 5000]:
                    writer.write(record)
    """
    recorded("records", program, tmp_path)
    for kind, expand in zip(KINDS, (bytes, gzip.decompress, zlib.decompress)):
        assert expand(written(tmp_path / "ours", RECORDS, kind).read_bytes()) == (tmp_path / "theirs").read_bytes()
        assert list(tf.io.tf_record_iterator(tmp_path / f"theirs{kind}", kind)) == RECORDS


def test_a_length_past_the_limit_is_refused_before_it_is_read(tmp_path):
    length = (2**32 + 1).to_bytes(8, "little")
    (tmp_path / "data").write_bytes(length + masked_crc(length).to_bytes(4, "little"))
    with pytest.raises(tf.errors.DataLossError, match="limit is 4 GiB"):
        next(tf.io.tf_record_iterator(tmp_path / "data"))
