import itertools
import struct

import cramjam
import numpy as np
import pytest

import fuseflow as tf
from fuseflow.formats import messages, tables, varints
from fuseflow.formats.bundle_reader import BundleReader
from fuseflow.formats.bundle_writer import write_bundle
from fuseflow.formats.checksums import masked_crc
from fuseflow.formats.slices import TensorSlice


def compressed(entries):
    return bytes(cramjam.snappy.compress_raw(entries + struct.pack("<2I", 0, 1)))


def table_of(block):
    """A table with one compressed block."""

    def sealed(data):
        return data + b"\1" + struct.pack("<I", masked_crc(data + b"\1"))

    handle = b"\0" + varints.encode(len(block))
    index = compressed(bytes([0, 1, len(handle)]) + b"b" + handle)
    footer = b"\0\0" + varints.encode(len(sealed(block))) + varints.encode(len(index))
    return sealed(block) + sealed(index) + footer.ljust(40, b"\0") + tables.MAGIC


def test_a_table_with_compressed_blocks_and_shared_prefixes():
    assert tables.parse_table(table_of(compressed(b"\0\2\1ab1" + b"\1\1\1c2"))) == {b"ab": b"1", b"ac": b"2"}


def test_a_small_block_cannot_spell_out_much():
    length = varints.encode(20_000)
    long_keys = b"\0" + length + b"\0" + bytes(20_000) + (length + b"\0\0") * 5000
    for block, reason in (compressed(long_keys), "an entry"), (varints.encode(2**31) + bytes(9), "a compressed block"):
        with pytest.raises(ValueError, match=f"{reason} is malformed"):
            tables.parse_table(table_of(block))


def test_the_key_of_a_slice():
    assert TensorSlice.parse("4 3 2,2:0,3").key(b"p") == b"\0p\0\1\1\2\x82\x82\x80\x83"
    assert TensorSlice.parse("9000 3 64,8192:-").key(b"p").endswith(b"\xc0\x40\xe0\x20\x00\x80\x7f")


CHANGES = [{"dtype": number} for number in (0, 7, 10, 14, 21, 99)]
CHANGES += [{field: number} for field in ("offset", "size", "shard_id") for number in (-1, 3, 2**31 - 1)]
CHANGES += [{"shape": {"dim": [{"size": n} for n in shape]}} for shape in ([-1], [0], [2**60], [1] * 70, [2**62] * 3)]
CHANGES += [{"slices": [{"extent": [{"start": start, "length": n}]}]} for start, n in ((0, 4), (-1, 2), (0, 2**60))]


def test_entries_that_lie_under_a_good_checksum(tmp_path):
    prefix, index = str(tmp_path / "m"), tmp_path / "m.index"
    halves = [(b"p", TensorSlice.parse(spec), np.ones(2)) for spec in ("4 0,2", "4 2,2")]
    write_bundle(prefix, [(b"s", None, np.array([b"ab"], object)), (b"x", None, np.ones(4)), *halves])
    table = tables.parse_table(index.read_bytes())
    for key, change in itertools.product(table.keys() - {b""}, CHANGES):
        entry = messages.BundleEntryProto.FromString(table[key])
        entry.MergeFrom(messages.BundleEntryProto(**change))
        index.write_bytes(tables.serialize_table(table | {key: entry.SerializeToString()}))
        reader = BundleReader(prefix)
        try:
            assert [reader.read(name).ravel().tolist() for name in "psx"] == [[1] * 4, [b"ab"], [1] * 4]
        except tf.errors.OpError:
            continue


def test_a_name_is_saved_once(tmp_path):
    with pytest.raises(tf.errors.InvalidArgumentError, match="under the name x"):
        write_bundle(str(tmp_path / "m"), [(b"x", None, np.ones(1))] * 2)
    assert not list(tmp_path.iterdir())
