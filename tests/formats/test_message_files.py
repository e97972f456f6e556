import numpy as np
import pytest

import fuseflow as tf
from fuseflow.formats import varints
from fuseflow.formats.message_files import parse_binary, parse_text, read_message, write_message

GRAPH = tf.GraphDef(node=[{"name": "é", "op": "NoOp"}])


@pytest.mark.parametrize("as_text", [False, True])
def test_round_trip(tmp_path, as_text):
    write_message(GRAPH, tmp_path / "graph", as_text)
    assert read_message(tf.GraphDef, tmp_path / "graph", as_text) == GRAPH
    assert [path.name for path in tmp_path.iterdir()] == ["graph"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_as_editors_save_it(encoding, newline):
    text = '# a comment\nnode {\n  name: "é"\n  op: "NoOp"\n}\n'.replace("\n", newline)
    assert parse_text(tf.GraphDef, text.encode(encoding), "graph") == GRAPH


@pytest.mark.parametrize("parse", [parse_binary, parse_text])
@pytest.mark.parametrize(
    "data, cause",
    [
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        (b"\n<!DOCTYPE html>\n<html>", "web page"),
        (b"\x89HDF\r\n\x1a\n", "HDF5"),
        (b"\x1c\0\0\0TFL3\0\0", "TensorFlow Lite"),
    ],
)
def test_another_kind_of_file_is_named(parse, data, cause):
    with pytest.raises(tf.errors.DataLossError, match=f"model.pb.*{cause}"):
        parse(tf.GraphDef, data, "model.pb")


def test_a_mistake_in_text_is_located():
    with pytest.raises(tf.errors.DataLossError, match='2:3 .*no field named "nmae"'):
        parse_text(tf.GraphDef, b'node {\n  nmae: "a"\n}', "graph")


def test_nesting_is_limited():
    data = b""
    for tag in b"\x12\x12\x52" * 1000:  # the value of an attr of a function, again and again
        data = bytes([tag]) + varints.encode(len(data)) + data
    for parse, nested in ((parse_binary, data), (parse_text, b"list { func { attr { value {" * 1000)):
        with pytest.raises(tf.errors.DataLossError, match="nested too deeply"):
            parse(tf.AttrValue, nested, "graph")


def test_a_message_of_2_gib_is_refused_unread():
    with pytest.raises(tf.errors.DataLossError, match="limit of 2 GiB"):
        parse_binary(tf.GraphDef, memoryview(np.broadcast_to(np.uint8(0), 2**31)), "graph")
