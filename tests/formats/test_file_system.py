import os
import pickle

import numpy as np
import pytest

import fuseflow as tf


@pytest.fixture(autouse=True)
def directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_text_is_utf8_and_only_read_keeps_carriage_returns():
    with tf.gfile.GFile("a", "w") as file:
        file.write("é\r\n")
        file.write(b"b\rc")
    with tf.gfile.Open("a") as file:
        assert (file.readline(), file.tell(), list(file), file.size()) == ("é\n", 4, ["bc"], 7)
        file.seek(-1, 2)
        assert file.read() == "c"
    tf.io.gfile.GFile("a", "a").write("!\n\r")
    assert tf.gfile.GFile("a").read() == "é\r\nb\rc!\n\r"
    assert tf.gfile.FastGFile("a", "rb").readlines() == [b"\xc3\xa9\n", b"bc!\n"]


def test_other_libraries_can_use_a_file():
    with tf.gfile.GFile("a", "wb") as file:
        np.save(file, np.arange(3))
        pickle.dump({1: 2}, file)
    with tf.gfile.GFile("a", "rb") as file:
        assert (np.load(file).tolist(), pickle.load(file)) == ([0, 1, 2], {1: 2})


def test_directories():
    tf.gfile.MakeDirs("a/b")
    tf.gfile.MkDir("a/b")
    tf.gfile.GFile("a/x.txt", "w").write("123")
    tf.gfile.Copy("a/x.txt", "a/y.txt")
    tf.gfile.Rename("a/y.txt", "a/b/z.txt")
    assert tf.gfile.Glob(["a/*/*.txt", "a/*.txt"]) == ["a/b/z.txt", "a/x.txt"]
    assert list(tf.gfile.Walk("a")) == [("a", ["b"], ["x.txt"]), ("a/b", [], ["z.txt"])]
    assert (tf.gfile.ListDirectory("a"), tf.gfile.Stat("a/b/z.txt").length) == (["b", "x.txt"], 3)
    assert tf.gfile.IsDirectory(b"a") and not tf.gfile.IsDirectory("a/x.txt")
    tf.gfile.Remove("a/x.txt")
    assert not tf.gfile.Exists("a/x.txt")
    tf.gfile.DeleteRecursively("a")
    assert os.listdir() == []


@pytest.mark.parametrize(
    ("error", "action"),
    [
        (tf.errors.NotFoundError, lambda: tf.gfile.GFile("absent").read()),
        (tf.errors.NotFoundError, lambda: tf.gfile.ListDirectory("absent")),
        (tf.errors.NotFoundError, lambda: tf.gfile.DeleteRecursively("absent")),
        (tf.errors.PermissionDeniedError, lambda: tf.gfile.GFile("a").write("")),
        (tf.errors.InvalidArgumentError, lambda: tf.gfile.GFile("a", "x")),
        (tf.errors.AlreadyExistsError, lambda: tf.gfile.Copy("absent", ".")),
        (tf.errors.UnimplementedError, lambda: tf.gfile.MakeDirs("unheardof://bucket/a")),
    ],
)
def test_errors(error, action):
    with pytest.raises(error):
        action()
