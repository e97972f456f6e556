import pytest
from google.protobuf.message import DecodeError

import fuseflow as tf
from fuseflow.formats import messages
from fuseflow.formats.graph_files import StreamedGraphDef, read_graph_file

GRAPH = tf.GraphDef(node=[{"name": "a", "op": "NoOp"}, {"name": "b", "op": "NoOp"}], versions={"producer": 27})
META = tf.MetaGraphDef(meta_info_def={"tags": ["serve"]}, graph_def=GRAPH)
MODEL = messages.SavedModel(saved_model_schema_version=1, meta_graphs=[META])


@pytest.mark.parametrize("message", [GRAPH, META, MODEL])
@pytest.mark.parametrize("encoding", [None, "utf-8", "utf-8-sig", "utf-16"])
def test_each_kind_is_recognised_even_from_windows(tmp_path, message, encoding):
    text = f"# A comment\n{message}".replace("\n", "\r\n")
    (path := tmp_path / "file").write_bytes(text.encode(encoding) if encoding else message.SerializeToString())
    assert read_graph_file(path) == message


def test_a_saved_model_may_lack_its_version(tmp_path):
    (path := tmp_path / "file").write_bytes(messages.SavedModel(meta_graphs=[META]).SerializeToString())
    assert read_graph_file(path, "SavedModel").meta_graphs == [META]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (MODEL.SerializeToString(), "a SavedModel"),
        (GRAPH.SerializeToString()[:-6], "truncated"),
        (str(GRAPH).encode(), "in text form"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
    ],
)
def test_parsing_names_the_cause(data, cause):
    with pytest.raises(DecodeError, match=cause):
        tf.GraphDef().ParseFromString(data)


def test_nodes_can_be_read_one_by_one(tmp_path):
    (path := tmp_path / "file").write_bytes(data := GRAPH.SerializeToString())
    streamed = StreamedGraphDef.open(str(path))
    assert (list(streamed.node), streamed.versions) == (list(GRAPH.node), GRAPH.versions)
    path.write_bytes(data[:-6])
    assert StreamedGraphDef.open(str(path)) is None
