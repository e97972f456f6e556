"""The expected paths are TensorFlow 1.15's."""

import os
import pathlib

import pytest
from helpers import run

import fuseflow as tf

NAMES = [".h", "[x]", "p-!", "p-0", "p-1", "p-]", "p-^", "p-b"]


@pytest.fixture(autouse=True)
def directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    os.makedirs("d/sub")
    for path in ["top", "d/sub/x", *(f"d/{name}" for name in NAMES)]:
        pathlib.Path(path).touch()


@pytest.mark.parametrize(
    ("pattern", "names"),
    [
        ("*", [*NAMES, "sub"]),
        ("**", [*NAMES, "sub"]),
        ("?h", [".h"]),
        ("p-[^0]", ["p-!", "p-1", "p-]", "p-^", "p-b"]),
        ("p-[!0-9]", ["p-!", "p-]", "p-^", "p-b"]),
        ("p-[0^]", ["p-0", "p-^"]),
        ("p-[]]", ["p-]"]),
        ("p-[^]!^]", ["p-0", "p-1", "p-b"]),
        ("p-[[:digit:]]", ["p-0", "p-1"]),
        ("p-[b-a]", []),
        ("p-{0,1}", []),
        ("P-0", []),
        ("[x]", []),
        ("[x*", ["[x]"]),
        pytest.param(r"\[x]", ["[x]"], marks=pytest.mark.skipif(os.sep != "/", reason="it separates directories")),
        ("*/x", ["sub/x"]),
        ("*/", []),
    ],
)
def test_syntax(pattern, names):
    assert tf.gfile.Glob(f"d/{pattern}") == [f"d/{name}" for name in names]
    assert run(tf.matching_files(f"d/{pattern}")).tolist() == [f"d/{name}".encode() for name in names]


def test_paths_start_as_the_pattern_does(tmp_path):
    assert tf.gfile.Glob(["t*", "*/sub/x", "d/../top", ""]) == ["./top", "./d/sub/x", "d/../top"]
    assert tf.gfile.Glob(f"file://{tmp_path.as_posix()}/t*") == [f"file://{tmp_path.as_posix()}/top"]


def test_only_the_directory_before_the_first_wildcard_must_exist():
    assert tf.gfile.Glob("*/absent/*") == []
    with pytest.raises(tf.errors.NotFoundError, match="absent"):
        tf.gfile.Glob("absent/*")
