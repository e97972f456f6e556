"""The disk cache, as separate processes see it."""

import errno
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from fuseflow.backends.cpu import linking
from fuseflow.backends.cpu.routines import Routine
from fuseflow.native import cache, llvm
from fuseflow.native.cache import cached

SCRIPT = """
import fuseflow as tf
from fuseflow.backends.cpu import generating

made, generate = [], generating.generate
generating.generate = lambda routines, machine: made.extend(routines) or generate(routines, machine)
x = tf.placeholder(tf.float32, [None, 16])
y = tf.reduce_sum(tf.matmul(x + 1, x, transpose_a=True))
with tf.Session() as session:
    assert [session.run(y, {x: [[2] * 16] * rows}) for rows in (20, 30)] == [6 * 256 * 20, 6 * 256 * 30]
print(len(made))
"""
needs_posix = pytest.mark.skipif(os.name != "posix", reason="it takes POSIX's files")


def start(folder, script=SCRIPT):
    environment = os.environ | {"FUSEFLOW_CACHE_DIR": str(folder), "FUSEFLOW_BACKEND": "cpu"}
    return subprocess.Popen([sys.executable, "-B", "-c", script], env=environment, stdout=subprocess.PIPE)


def compilations(process):
    printed, _ = process.communicate()
    assert process.returncode == 0
    return int(printed)


def entries(folder):
    return sorted(folder.glob("*/*"))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("FUSEFLOW_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_after_a_race_a_process_compiles_only_if_code_is_damaged(folder):
    assert sum(map(compilations, [start(folder) for _ in range(3)])) >= len(entries(folder)) > 0
    assert compilations(start(folder)) == 0
    for path in sorted(entries(folder), key=lambda path: path.stat().st_size)[-2:]:
        path.write_bytes(path.read_bytes()[:-100])
    assert compilations(start(folder)) > 0
    assert compilations(start(folder)) == 0


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-1], lambda data: data[:-1] + b"?"])
def test_a_damaged_entry_is_made_again_and_mended(folder, damage):
    cached("kernel", lambda: b"code")
    (path,) = entries(folder)
    path.write_bytes(damage(path.read_bytes()))
    assert cached("kernel", lambda: b"again") == b"again"
    assert cached("kernel", pytest.fail) == b"again"


def test_an_entry_under_anothers_name_is_not_used(folder):
    for name in ("a", "b"):
        cached(name, name.encode)
    first, second = entries(folder)
    first.write_bytes(second.read_bytes())
    assert [cached(name, name.encode) for name in ("a", "b")] == [b"a", b"b"]


def test_a_read_only_cache_is_read(folder, monkeypatch):
    cached("old", lambda: b"old")

    def refuse(*arguments, **options):  # permissions would not stop root
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr("tempfile.mkstemp", refuse)
    assert cached("old", pytest.fail) == b"old"
    assert cached("new", lambda: b"new") == b"new"


def test_a_cache_that_cannot_be_made_is_only_slower(folder):
    folder.write_text("a file is in the way")
    assert cached("kernel", lambda: b"code") == b"code"


def test_a_write_that_fails_leaves_no_file(folder):
    cached("kernel", lambda: b"code")
    (path,) = entries(folder)
    path.unlink()
    path.mkdir()
    assert cached("kernel", lambda: b"code") == b"code"
    assert entries(folder) == [path]


@needs_posix
def test_a_full_disk_is_only_slower(folder):
    full = "import resource\nresource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))\n"
    assert compilations(start(folder, full + SCRIPT)) > 0
    assert entries(folder) == []


def test_code_for_another_processor_is_not_used(folder, monkeypatch):
    host = llvm.host()
    others = [host, llvm.Machine(host.triple, "generic", host.features), llvm.Machine(host.triple, host.cpu)]
    for machine in others:
        monkeypatch.setattr(linking, "machine", lambda machine=machine: machine)
        linking.Linking([Routine("nothing", lambda source, name: source.function(name, []))]).finish()
    assert len(entries(folder)) == len(set(others))


@needs_posix
def test_only_its_user_has_access(folder):
    cached("kernel", lambda: b"code")
    assert [path.stat().st_mode & 0o777 for path in [folder, *folder.rglob("*")]] == [0o700, 0o700, 0o600]


@needs_posix
def test_an_entry_that_another_user_could_have_written_is_not_used(folder, monkeypatch):
    cached("kernel", lambda: b"first")
    entries(folder)[0].chmod(0o666)
    assert cached("kernel", lambda: b"second") == b"second"
    if os.geteuid() == 0:
        os.chown(entries(folder)[0], 1234, -1)
    else:
        monkeypatch.setattr(os, "geteuid", lambda: 0)
    assert cached("kernel", lambda: b"third") == b"third"


@needs_posix
def test_a_pipe_in_place_of_an_entry_is_not_waited_for(folder):
    cached("kernel", lambda: b"code")
    (path,) = entries(folder)
    path.unlink()
    os.mkfifo(path)
    assert cached("kernel", lambda: b"again") == b"again"


def test_the_size_is_bounded_while_threads_race(folder, monkeypatch):
    monkeypatch.setattr(cache, "FOLDER_BYTES", 2 * 4096)
    names = [str(i % 1500) for i in range(3000)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda name: cached(name, name.encode).decode(), names)) == names
    assert len(entries(folder)) < 2 * 256 + 32  # writers that meet in a folder each make room for one


def test_what_goes_first_is_the_entry_that_is_longest_unused(folder, monkeypatch):
    monkeypatch.setattr(cache, "FOLDER_BYTES", 2 * 4096)
    monkeypatch.setattr(cache, "MAX_ENTRY_BYTES", 2 * 4096)
    cached("kernel", lambda: b"code")
    (path,) = entries(folder)
    path.unlink()
    used, unused, notes = (path.with_name(name) for name in ("a" * 64, "b" * 64, "notes.txt"))
    for file, times in {used: (30, 10), unused: (20, 20), notes: (1, 1)}.items():
        file.touch()
        os.utime(file, times)
    cached("kernel", lambda: b"code")
    assert cached("too large", lambda: bytes(9000)) == bytes(9000)
    assert set(entries(folder)) == {path, used, notes}


def test_large_entries_are_kept_within_a_bound_of_their_own(folder, monkeypatch):
    monkeypatch.setattr(cache, "LARGE_FOLDER_BYTES", 10 * 2**20)
    cached("small", lambda: b"code")
    for number in range(5):
        cached(f"plan {number}", lambda number=number: bytes([number]) * 3 * 2**20)
    assert cached("plan 4", pytest.fail) == bytes([4]) * 3 * 2**20
    assert cached("small", pytest.fail) == b"code"
    assert len(entries(folder)) == 1 + 3


def test_a_user_without_a_home_has_no_cache(tmp_path, monkeypatch):
    monkeypatch.delenv("FUSEFLOW_CACHE_DIR")
    monkeypatch.setattr("platformdirs.user_cache_dir", lambda name: f"~/.cache/{name}")
    monkeypatch.chdir(tmp_path)
    assert cached("kernel", lambda: b"code") == b"code"
    assert not list(tmp_path.iterdir())
