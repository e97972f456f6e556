import os
import pathlib
import shutil

import numpy as np
import pytest
from helpers import run

import fuseflow as tf
from fuseflow.formats import tables

LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 12\n"


@pytest.fixture(autouse=True)
def checkpoint(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with tf.Graph().as_default(), tf.Session() as session:
        for name, value in {"old/w": [1.0, 2.0], "old/deep/b": 3, "text": ["ab", "c"]}.items():
            session.run(tf.Variable(value, name=name).initializer)
        tf.train.Saver().save(session, tmp_path / "run/model.ckpt", 5)


def test_reader():
    reader = tf.train.NewCheckpointReader("run/model.ckpt-5")
    assert reader.debug_string() == b"old/deep/b (DT_INT32) []\nold/w (DT_FLOAT) [2]\ntext (DT_STRING) [2]\n"
    assert reader.get_variable_to_dtype_map()["text"] is tf.string
    assert reader.has_tensor("old/w") and not reader.has_tensor("")
    assert reader.get_tensor("text").tolist() == [b"ab", b"c"]
    with pytest.raises(tf.errors.NotFoundError, match="Key w not found"):
        reader.get_tensor("w")


@pytest.mark.parametrize("suffix", [".index", ".meta", ".data-00000-of-00001"])
def test_any_file_of_a_checkpoint_stands_for_its_prefix(suffix):
    assert tf.train.load_variable("run/model.ckpt-5" + suffix, "old/deep/b:0") == 3


@pytest.mark.parametrize(
    "path, message",
    [
        ("run/model.ckpt", "did you mean run/model.ckpt-5"),
        ("run", "it is a directory; did you mean run/model.ckpt-5"),
        ("v1.ckpt", "shards in the V1 format"),
        ("pointer", "Git LFS pointer"),
    ],
)
def test_a_mistaken_path_is_explained(path, message):
    pathlib.Path("v1.ckpt-00000-of-00002").write_bytes(tables.serialize_table({b"": b""}))
    pathlib.Path("pointer").write_bytes(LFS_POINTER)
    tf.Variable(1)
    with pytest.raises(ValueError, match=message):
        tf.train.Saver().restore(tf.Session(), path)


def everything():
    reader = tf.train.load_checkpoint("run")
    return {name: np.array(reader.get_tensor(name)).tolist() for name in reader.get_variable_to_shape_map()}


@pytest.mark.parametrize("suffix", [".index", ".data-00000-of-00001"])
def test_no_damage_goes_unnoticed(suffix):
    file, expected = pathlib.Path("run/model.ckpt-5" + suffix), everything()
    data = file.read_bytes()
    for i in range(len(data)):
        for damaged in (data[:i], data[:i] + bytes([data[i] ^ 0x41]) + data[i + 1 :]):
            file.write_bytes(damaged)
            try:
                assert everything() == expected  # padding
            except tf.errors.DataLossError as error:
                assert file.name in error.message
    file.write_bytes(LFS_POINTER)
    with pytest.raises(tf.errors.DataLossError, match="git lfs pull"):
        everything()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_state_file_from_windows(encoding):
    text = 'model_checkpoint_path: "C:\\\\Users\\\\Zoë\\\\model.ckpt-5"\r\n'
    pathlib.Path("run/checkpoint").write_bytes(text.encode(encoding))
    assert tf.train.latest_checkpoint("run") == os.path.join("run", "model.ckpt-5")


def test_a_directory_can_be_moved():
    shutil.move("run", "moved")
    assert tf.train.latest_checkpoint("moved") == os.path.join("moved", "model.ckpt-5")


def test_a_directory_without_checkpoints_gives_none(caplog):
    assert tf.train.latest_checkpoint("nowhere") is None and not caplog.text
    tf.train.remove_checkpoint("run/model.ckpt-5")
    assert os.listdir("run") == ["checkpoint"]
    assert tf.train.latest_checkpoint("run") is None and "does not exist" in caplog.text
    assert tf.train.latest_checkpoint("run/checkpoint") is None
    os.mkdir("checkpoint")
    assert tf.train.latest_checkpoint(".") is None


RESUMERS = {
    "latest_checkpoint": lambda: tf.train.latest_checkpoint("run"),
    "load_checkpoint": lambda: tf.train.load_checkpoint("run"),
    "MonitoredTrainingSession": lambda: tf.train.MonitoredTrainingSession(checkpoint_dir="run"),
    "Supervisor": lambda: tf.train.Supervisor(logdir="run", summary_writer=None).prepare_or_wait_for_session(),
    "SessionManager": lambda: tf.train.SessionManager().recover_session("", tf.train.Saver(), "run"),
}


@pytest.mark.parametrize("resume", RESUMERS.values(), ids=RESUMERS)
@pytest.mark.parametrize(
    "state",
    [b"", b"\n", bytes(40), b"\xff", b'model_checkpoint_path: "mod', b'model_checkpoint_path: "gone-7"', LFS_POINTER],
)
def test_a_damaged_state_never_looks_like_a_new_run(state, resume):
    tf.train.get_or_create_global_step()
    pathlib.Path("run/checkpoint").write_bytes(state)
    before = {path: path.read_bytes() for path in pathlib.Path("run").iterdir()}
    with pytest.raises((tf.errors.DataLossError, tf.errors.NotFoundError, ValueError), match="checkpoint"):
        resume()
    assert {path: path.read_bytes() for path in before} == before


def test_a_damaged_state_is_used_only_if_it_leaves_no_doubt(caplog):
    state = pathlib.Path("run/checkpoint")
    state.write_text('model_checkpoint_path: "model.ckpt-5"\nall_model_check')
    assert tf.train.latest_checkpoint("run") == os.path.join("run", "model.ckpt-5") and "Cannot read" in caplog.text
    state.write_text('model_checkpoint_path: "other"\n=======\nmodel_checkpoint_path: "model.ckpt-5"\n')
    with pytest.raises(tf.errors.DataLossError):
        tf.train.latest_checkpoint("run")


def test_the_error_says_how_to_repair_the_state():
    pathlib.Path("run/checkpoint").write_text("=======")
    with pytest.raises(tf.errors.DataLossError) as caught:
        tf.train.get_checkpoint_state("run")
    pathlib.Path("run/checkpoint").write_text(caught.value.message.split("`")[-2])
    assert tf.train.latest_checkpoint("run") == os.path.join("run", "model.ckpt-5")


def test_a_state_file_that_was_copied_from_a_bucket():
    pathlib.Path("run/checkpoint").write_text('model_checkpoint_path: "unheardof://bucket/a/model.ckpt-5"')
    assert tf.train.latest_checkpoint("run") == os.path.join("run", "model.ckpt-5")


@pytest.mark.parametrize(
    ("directory", "expected"),
    [("run", ["a", "b"]), ("unheardof://bucket/run", ["a", "b"]), ("/run", ["/run/a", "/run/b"])],
)
def test_the_given_list_becomes_that_of_the_state(directory, expected):
    listed = [f"{directory}/a"]
    state = tf.train.generate_checkpoint_state_proto(directory, f"{directory}/b", listed)
    assert listed == list(state.all_model_checkpoint_paths) == expected


@pytest.mark.parametrize("style", ["scope", "names", "variables"])
def test_init_from_checkpoint(style):
    w, b = tf.get_variable("new/w", [2]), tf.get_variable("new/deep/b", [], tf.int32)
    other = tf.get_variable("newer", initializer=7)
    maps = {
        "scope": {"old/": "new/"},
        "names": {"old/w": "new/w", "old/deep/b": "new/deep/b"},
        "variables": {"old/w": w, "old/deep/b": b},
    }
    tf.train.init_from_checkpoint("run", maps[style])
    copy = tf.Variable(w.initialized_value() * 2)
    assert [np.array(x).tolist() for x in run([w, b, other, copy])] == [[1, 2], 3, 7, [2, 4]]
    with tf.Session() as session:
        session.run(copy.initializer)
        assert session.run(copy).tolist() == [2, 4]


def test_init_from_checkpoint_checks_names_and_shapes():
    w = tf.get_variable("w", [3])
    with pytest.raises(ValueError, match=r"w:0 \(\(3,\)\) doesn't match with shape of tensor old/w"):
        tf.train.init_from_checkpoint("run", {"old/w": w})
    with pytest.raises(ValueError, match="Tensor w is not found"):
        tf.train.init_from_checkpoint("run", {"/": "/"})
