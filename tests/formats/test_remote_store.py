"""Every kind of file, at a URL. Nothing here leaves the process."""

import gzip
import io
import os
import pathlib
import subprocess
import sys
import tempfile
import threading

import fsspec
import numpy as np
import pytest
from fsspec.implementations.memory import MemoryFileSystem
from helpers import run

import fuseflow as tf
from fuseflow.libraries.tutorials import mnist as input_data
from fuseflow.tools.cli import main


class Bucket(MemoryFileSystem):
    """Like an object store: it has no empty directories, and an upload appears whole. `before` sees each request."""

    protocol, store, pseudo_dirs = "bucket", {}, [""]
    before = staticmethod(lambda request: None)

    @classmethod
    def _strip_protocol(cls, path):
        return super()._strip_protocol(path.removeprefix("bucket://"))

    def mkdir(self, path, **options):
        pass

    def info(self, path, **options):
        self.before("info")
        return super().info(path)

    def put_file(self, source, path, **options):
        self.before("change")
        self.pipe_file(path, pathlib.Path(source).read_bytes())

    def cp_file(self, source, path, **options):
        self.before("change")
        super().cp_file(source, path)

    def rm_file(self, path):
        self.before("change")
        super().rm_file(path)


fsspec.register_implementation("bucket", Bucket, clobber=True)
fsspec.register_implementation("uninstalled", "no_such_package.System", clobber=True, errtxt="Install no_such_package")


@pytest.fixture(autouse=True)
def empty_stores(tmp_path, monkeypatch):
    """No test may leave a file in the current directory."""
    for name in ("current", "temporary"):
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / "current")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    for system in (MemoryFileSystem, Bucket):
        monkeypatch.setattr(system, "store", {})
        monkeypatch.setattr(system, "pseudo_dirs", [""])
    yield
    assert os.listdir() == []


@pytest.fixture(params=["memory", "bucket", "file"])
def root(request, tmp_path):
    if request.param != "file":
        return f"{request.param}://top"
    (tmp_path / "top").mkdir()
    return f"file://{tmp_path.as_posix()}/top"


def stored(url):
    with fsspec.url_to_fs(url)[0].open(url) as file:
        return file.read()


def put(url, data):
    with tf.gfile.GFile(url, "wb") as file:
        file.write(data)
    return url


def started():
    session = tf.Session()
    session.run(tf.global_variables_initializer())
    return session


# Checkpoints and models


@pytest.mark.parametrize("options", [{}, {"sharded": True}, {"save_relative_paths": True}])
def test_checkpoints(root, options):
    v = tf.Variable(0, name="v")
    saver, session, folder = tf.train.Saver(max_to_keep=2, **options), started(), f"{root}/run[1]"
    for step in (1, 2, 3, 3):
        session.run(v.assign_add(1))
        saver.save(session, f"{folder}/m", step, write_meta_graph=False)
    names = [f"m-{step}.{ending}" for step in (2, 3) for ending in ("data-00000-of-00001", "index")]
    assert tf.gfile.ListDirectory(folder) == ["checkpoint", *names]
    assert stored(f"{folder}/checkpoint").split()[1::2] == [b'"m-3"', b'"m-2"', b'"m-3"']
    assert tf.train.latest_checkpoint(folder) == f"{folder}/m-3" and tf.train.load_variable(folder, "v") == 4
    saver.restore(session, f"{folder}/m-2")
    assert session.run(v) == 2
    saver.recover_last_checkpoints([f"{folder}/m-1", f"{folder}/m-2"])
    assert saver.last_checkpoints == [f"{folder}/m-2"]


def test_a_checkpoint_at_the_root():
    tf.Variable(1)
    path = tf.train.Saver().save(started(), "memory://m", write_meta_graph=False)
    assert tf.train.latest_checkpoint("memory://") == path == "memory://m"


def test_a_state_may_name_a_checkpoint_in_another_place(tmp_path):
    tf.Variable(1)
    path = tf.train.Saver().save(started(), "memory://a/m", write_meta_graph=False)
    for directory in ("memory://b", "bucket://a", tmp_path):
        tf.train.update_checkpoint_state(directory, path)
        assert tf.train.latest_checkpoint(directory) == path


@pytest.mark.parametrize("sharded", [False, True])
@pytest.mark.parametrize("steps", [(None, None), (1, 2)])
def test_a_save_that_stops_anywhere_leaves_a_whole_checkpoint(monkeypatch, steps, sharded):
    v, moments = tf.Variable(1, name="v"), []
    saver, session = tf.train.Saver(max_to_keep=1, sharded=sharded), started()
    saver.save(session, "bucket://run/m", steps[0], write_meta_graph=False)
    session.run(v.assign(2))
    with monkeypatch.context() as patch:
        patch.setattr(Bucket, "before", lambda self, request: request == "change" and moments.append(dict(self.store)))
        saver.save(session, "bucket://run/m", steps[1], write_meta_graph=False)
    seen = []
    for moment in [*moments, Bucket.store]:
        monkeypatch.setattr(Bucket, "store", moment)
        seen.append(tf.train.load_variable("bucket://run", "v"))
    assert seen == sorted(seen) and set(seen) == {1, 2}


@pytest.mark.parametrize(
    ("failure", "error"), [(PermissionError, tf.errors.PermissionDeniedError), (ValueError, tf.errors.UnknownError)]
)
def test_an_outage_does_not_look_like_a_new_run(monkeypatch, failure, error):
    def fail(self, request):
        raise failure("no credentials")

    monkeypatch.setattr(Bucket, "before", fail)
    for look in (tf.train.latest_checkpoint, tf.train.checkpoint_exists, tf.gfile.Exists):
        with pytest.raises(error, match="bucket://run.*no credentials"):
            look("bucket://run")


def test_a_saved_model_with_a_vocabulary(root):
    words = tf.placeholder(tf.string, name="words")
    table = tf.contrib.lookup.index_table_from_file(put("memory://words.txt", b"a\nb\n"))
    y = tf.multiply(table.lookup(words), tf.Variable(np.int64(7)), "y")
    tf.saved_model.simple_save(started(), f"{root}/export", {"words": words}, {"y": y}, tf.tables_initializer())
    tf.gfile.Remove("memory://words.txt")
    with tf.Session(graph=tf.Graph()) as session:
        tf.saved_model.loader.load(session, ["serve"], f"{root}/export")
        assert session.run("y:0", {"words:0": ["b", "a"]}).tolist() == [7, 0]
    with pytest.raises(AssertionError, match="isn't empty"):
        tf.saved_model.builder.SavedModelBuilder(f"{root}/export")


def test_monitored_training_resumes(root):
    for expected in (1, 2):
        with tf.Graph().as_default():
            advance = tf.train.get_or_create_global_step().assign_add(1)
            with tf.train.MonitoredTrainingSession(checkpoint_dir=root) as session:
                assert session.run(advance) == expected
        tf.summary.FileWriterCache.clear()
    assert b"global_step" in stored(f"{root}/graph.pbtxt")
    session = tf.Session()
    tf.train.import_meta_graph(f"{root}/model.ckpt-2.meta").restore(session, tf.train.latest_checkpoint(root))
    assert session.run("global_step:0") == 2


@pytest.mark.parametrize("model", ["run", "run/m", "served", "frozen.pb"])
def test_the_command_line(root, model, capsys):
    x = tf.placeholder(tf.float32, name="x")
    y, session = tf.multiply(x, tf.Variable(3.0), "y"), started()
    tf.train.Saver().save(session, f"{root}/run/m")
    tf.saved_model.simple_save(session, f"{root}/served/1", {"x": x}, {"y": y})
    frozen = tf.graph_util.convert_variables_to_constants(session, session.graph_def, ["y"])
    tf.train.write_graph(frozen, root, "frozen.pb", as_text=False)
    with tf.gfile.GFile(f"{root}/x.npy", "wb") as file:
        np.save(file, [2.0])
    assert main(["inspect", f"{root}/{model}"]) == 0 and "Mul" in capsys.readouterr().out
    for output in ("y.npy", "y.npz"):
        assert main(["predict", f"{root}/{model}", "--feed", f"x={root}/x.npy", "-o", f"{root}/{output}"]) == 0
    assert np.load(io.BytesIO(stored(f"{root}/y.npy"))) == np.load(io.BytesIO(stored(f"{root}/y.npz")))["y"] == [6]


# Events and records


def steps_in(folder):
    return [[event.step for event in tf.train.summary_iterator(path)] for path in tf.gfile.Glob(f"{folder}/events*")]


def test_events(root):
    with tf.summary.FileWriter(root) as first, tf.summary.FileWriter(root) as second:
        first.add_summary(tf.Summary(), 1)
        first.flush()
        assert steps_in(root) == [[0, 1], [0]]
        second.add_summary(tf.Summary(), 2)
    assert steps_in(root) == [[0, 1], [0, 2]]


def test_events_are_uploaded_without_a_flush(monkeypatch):
    with tf.summary.FileWriter("bucket://logs", flush_secs=0.01) as writer:
        uploading = threading.Event()
        monkeypatch.setattr(Bucket, "before", lambda self, request: request == "change" and uploading.set())
        writer.add_summary(tf.Summary(), 1)
        assert uploading.wait(60)
    assert steps_in("bucket://logs") == [[0, 1]]


def test_a_failed_upload_raises_and_can_be_repeated(monkeypatch):
    with tf.summary.FileWriter("bucket://logs") as writer:
        writer.add_summary(tf.Summary(), 1)
        with monkeypatch.context() as patch, pytest.raises(tf.errors.UnknownError, match="ZeroDivisionError"):
            patch.setattr(Bucket, "before", lambda self, request: 1 / 0)
            writer.flush()
    assert steps_in("bucket://logs") == [[0, 1]] and os.listdir(tempfile.tempdir) == []


def test_files_that_are_left_open_are_uploaded_at_exit():
    program = """if True:
        import atexit, fsspec
        system = fsspec.filesystem("memory")
        atexit.register(lambda: print(system.cat_file("a"), len(list(tf.io.tf_record_iterator("memory://b")))))
        import fuseflow as tf
        (text := tf.gfile.GFile("memory://a", "w")).write("x")
        (records := tf.io.TFRecordWriter("memory://b", "GZIP")).write(b"y")
    """
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.stdout.strip(), done.stderr) == ("b'x' 1", "")


@pytest.mark.parametrize("kind", ["", "GZIP"])
def test_two_readers_of_one_file(root, kind):
    records = [bytes([i]) * 3_000_000 for i in range(3)]
    with tf.io.TFRecordWriter(f"{root}/a", kind) as writer:
        for record in records:
            writer.write(record)
    readers = [tf.io.tf_record_iterator(f"{root}/a") for _ in range(2)]
    assert all(a == b == record for a, b, record in zip(*readers, records, strict=True))


def test_ops_and_datasets(root):
    run(tf.write_file(f"{root}/new/a.txt", "ab\ncd"))
    assert stored(f"{root}/new/a.txt") == run(tf.read_file(f"{root}/new/a.txt")) == b"ab\ncd"
    names = tf.data.Dataset.list_files(f"{root}/*/[^b].txt")
    both = tf.data.TextLineDataset(names).concatenate(tf.data.FixedLengthRecordDataset(names, 2, 1))
    assert run(tf.data.make_one_shot_iterator(both.batch(9)).get_next()).tolist() == [b"ab", b"cd", b"b\n", b"cd"]


def test_mnist(root):
    for part in ("train", "t10k"):
        put(f"{root}/{part}-images-idx3-ubyte.gz", gzip.compress(b"\0\0\x08\x03" + b"\0\0\0\x01" * 3 + b"\xff"))
        put(f"{root}/{part}-labels-idx1-ubyte", b"\0\0\x08\x01\0\0\0\x01\x07")
    data = input_data.read_data_sets(root, validation_size=0)
    assert (data.train.images.tolist(), data.test.labels.tolist()) == ([[1.0]], [7])


# gfile


def test_modes(root):
    path = put(f"{root}/a", b"one\n")
    with tf.gfile.GFile(path, "a") as file:
        file.write("two\n")
        assert (file.tell(), file.size()) == (8, 8)
    with tf.gfile.GFile(path, "r+") as file:
        assert file.readlines() == ["one\n", "two\n"]
        file.seek(0)
        file.write("O")
    assert stored(path) == b"One\ntwo\n"
    assert stored(put(path, b"")) == b""


def test_names_are_not_taken_for_patterns(root):
    for folder in ("a1", "a[1]"):
        tf.gfile.MakeDirs(f"{root}/{folder}/inner")
        put(f"{root}/{folder}/inner/x", folder.encode())
    tf.gfile.Rename(f"{root}/a[1]", f"{root}/[a]1")
    assert stored(f"{root}/[a]1/inner/x") == b"a[1]" and not tf.gfile.Exists(f"{root}/a[1]")
    tf.gfile.DeleteRecursively(f"{root}/[a]1")
    walked = [(root, ["a1"], []), (f"{root}/a1", ["inner"], []), (f"{root}/a1/inner", [], ["x"])]
    assert list(tf.gfile.Walk(root)) == walked and stored(f"{root}/a1/inner/x") == b"a1"


def test_copying_between_file_systems(tmp_path):
    tf.gfile.Copy(put("memory://a", b"data"), tmp_path / "a")
    tf.gfile.Copy(tmp_path / "a", "bucket://b/a")
    assert (tmp_path / "a").read_bytes() == stored("bucket://b/a") == b"data"
    with pytest.raises(tf.errors.UnimplementedError, match="another file system"):
        tf.gfile.Rename("memory://a", tmp_path / "b")


def test_errors_are_those_of_local_files(root):
    path = put(f"{root}/a", b"x")
    for action in (tf.gfile.Remove, tf.gfile.Stat, tf.gfile.ListDirectory, tf.gfile.DeleteRecursively):
        with pytest.raises(tf.errors.NotFoundError, match="top/absent"):
            action(f"{root}/absent")
    for action in (lambda: tf.gfile.ListDirectory(path), tf.gfile.GFile(root).read):
        with pytest.raises(tf.errors.FailedPreconditionError):
            action()


# What cannot be used


@pytest.mark.parametrize(
    ("path", "error", "advice"),
    [
        ("unheardof://b/m", tf.errors.UnimplementedError, "no file system for the scheme 'unheardof'"),
        ("uninstalled://b/m", tf.errors.UnimplementedError, "Install no_such_package"),
        ("simplecache::memory://b/m", tf.errors.UnimplementedError, "chains"),
        (str(pathlib.Path("memory://b/m")), tf.errors.InvalidArgumentError, "lost a slash"),
        ("file://b/m", tf.errors.InvalidArgumentError, "absolute path"),
    ],
)
def test_a_url_is_never_taken_for_a_local_path(path, error, advice):
    tf.Variable(1)
    for use in (
        lambda: tf.train.Saver().save(started(), path),
        lambda: tf.train.Saver(sharded=True).save(started(), path),
        lambda: tf.train.latest_checkpoint(path),
        lambda: tf.summary.FileWriter(path),
        lambda: tf.saved_model.builder.SavedModelBuilder(path),
        lambda: tf.io.TFRecordWriter(path),
        lambda: tf.train.write_graph(tf.get_default_graph(), path, "g"),
        lambda: tf.train.export_meta_graph(path),
        lambda: tf.train.import_meta_graph(path),
        lambda: run(tf.write_file(path, "")),
        lambda: tf.gfile.Glob(path),
    ):
        with pytest.raises(error, match=advice):
            use()


def test_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "fsspec", None)
    with pytest.raises(tf.errors.UnimplementedError, match=r"pip install 'fuseflow\[remote\]'"):
        tf.gfile.Exists("memory://a")
