"""The disk cache, as separate processes see it."""

import os
import subprocess
import sys

import pytest

from fuseflow.backends.cache import cached

SCRIPT = """
import fuseflow as tf
from fuseflow.backends import llvm

made, object_code = [], llvm.object_code
llvm.object_code = lambda *arguments: made.append(1) or object_code(*arguments)
x = tf.placeholder(tf.float32, [None, 16])
y = tf.reduce_sum(tf.matmul(x + 1, x, transpose_a=True))
with tf.Session() as session:
    assert [session.run(y, {x: [[2] * 16] * rows}) for rows in (20, 30)] == [6 * 256 * 20, 6 * 256 * 30]
print(len(made))
"""


def compilations_in_a_new_process(folder):
    environment = os.environ | {"FUSEFLOW_CACHE_DIR": str(folder), "FUSEFLOW_BACKEND": "cpu"}
    return int(subprocess.run([sys.executable, "-c", SCRIPT], env=environment, check=True, stdout=-1).stdout)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("FUSEFLOW_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_a_second_process_compiles_only_what_is_damaged(folder):
    assert compilations_in_a_new_process(folder) > 0
    assert compilations_in_a_new_process(folder) == 0
    for path in sorted(folder.iterdir())[:2]:
        path.write_bytes(path.read_bytes()[:-100])
    assert compilations_in_a_new_process(folder) == 2


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-1], lambda data: data[:-1] + b"?"])
def test_a_damaged_entry_is_made_again_and_mended(folder, damage):
    cached("kernel", lambda: b"code")
    (path,) = folder.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert cached("kernel", lambda: b"again") == b"again"
    assert cached("kernel", pytest.fail) == b"again"


def test_an_entry_under_anothers_name_is_not_used(folder):
    for name in ("a", "b"):
        cached(name, name.encode)
    first, second = folder.iterdir()
    first.write_bytes(second.read_bytes())
    assert [cached(name, name.encode) for name in ("a", "b")] == [b"a", b"b"]


def test_a_read_only_cache_is_read(folder):
    cached("old", lambda: b"old")
    folder.chmod(0o500)
    assert cached("old", pytest.fail) == b"old"
    assert cached("new", lambda: b"new") == b"new"
    folder.chmod(0o700)


def test_a_cache_that_cannot_be_made_is_only_slower(folder):
    folder.write_text("a file is in the way")
    assert cached("kernel", lambda: b"code") == b"code"


def test_a_write_that_fails_leaves_no_file(folder):
    cached("kernel", lambda: b"code")
    (path,) = folder.iterdir()
    path.unlink()
    path.mkdir()
    assert cached("kernel", lambda: b"code") == b"code"
    assert list(folder.iterdir()) == [path]
