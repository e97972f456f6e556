import errno
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from real_tensorflow import needs_tensorflow, run_in_tensorflow
from recording import recorded

import fuseflow as tf
from fuseflow.formats.tables import parse_table


@pytest.fixture(autouse=True)
def directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def started():
    session = tf.Session()
    session.run(tf.global_variables_initializer())
    return session


def save(path="model", **values):
    with tf.Graph().as_default():
        saver = tf.train.Saver({name: tf.Variable(value) for name, value in values.items()})
        return saver.save(started(), path, write_meta_graph=False)


def partitioned(name, value, cuts):
    parts = []
    for start, stop in zip([0, *cuts], [*cuts, len(value)]):
        parts.append(tf.Variable(value[start:stop]))
        parts[-1]._save_slice_info = tf.Variable.SaveSliceInfo(
            full_name=name, full_shape=value.shape, var_offset=[start, 0], var_shape=value[start:stop].shape
        )
    return parts


def test_the_ops_have_the_names_that_tensorflow_gives_them():
    tf.Variable(1.0)
    plain, sharded = tf.train.Saver().saver_def, tf.train.Saver(sharded=True).saver_def
    assert (plain.filename_tensor_name, plain.restore_op_name) == ("save/Const:0", "save/restore_all")
    assert (plain.save_tensor_name, sharded.save_tensor_name) == ("save/control_dependency:0", "save_1/Identity:0")


@pytest.mark.parametrize("sharded", [False, True])
def test_restoring_initialises(sharded):
    values = [np.arange(6.0).reshape(2, 3), np.int8(-3), np.array([b"a\0", b""], object), np.zeros((0, 2), bool)]
    variables = []
    for i, value in enumerate(values):
        with tf.device(f"/job:localhost/task:0/cpu:{i}" if i % 2 else None):
            variables.append(tf.Variable(value, use_resource=i == 0))
    saver, config = tf.train.Saver(sharded=sharded), tf.ConfigProto(device_count={"CPU": 4})
    first, session = tf.Session(config=config), tf.Session(config=config)
    first.run(tf.global_variables_initializer())
    assert saver.save(first, "new/dir/m", 7, write_meta_graph=False) == "new/dir/m-7"
    count = 1 + sharded
    shards = [f"m-7.data-0000{i}-of-0000{count}" for i in range(count)]
    assert sorted(os.listdir("new/dir")) == ["checkpoint", *shards, "m-7.index"]
    saver.restore(session, tf.train.latest_checkpoint("new/dir"))
    for got, want in zip(session.run(variables), values):
        np.testing.assert_array_equal(got, want, strict=True)


def test_the_restore_op_runs_on_its_own():
    a, b = tf.Variable([0, 0], name="a"), tf.Variable([[0.0]], name="b")
    tf.train.Saver()
    with tf.Session() as session:
        session.run("save/restore_all", {"save/Const:0": save(a=[1, 2], b=[[3.0]])})
        assert [x.tolist() for x in session.run([a, b])] == [[1, 2], [[3]]]


def test_a_variable_of_unknown_shape_takes_the_stored_one():
    v = tf.Variable([1.0], validate_shape=False, name="v")
    session = started()
    tf.train.Saver().restore(session, save(v=[[2.0, 3.0]]))
    assert session.run(v).tolist() == [[2, 3]]


@pytest.mark.parametrize("sharded", [False, True])
@pytest.mark.parametrize(
    "last, error, message",
    [
        ({"z": [1.0, 2.0]}, tf.errors.InvalidArgumentError, r"z has shape \(2,\) in model, but \(1,\) in the graph"),
        ({"z": [1]}, tf.errors.InvalidArgumentError, "z has type DT_INT32 in model, but the graph expects DT_FLOAT"),
        ({}, tf.errors.NotFoundError, "Key z not found in checkpoint model"),
    ],
)
def test_a_restore_that_fails_changes_no_variable(sharded, last, error, message):
    a = tf.Variable(1.0, name="a")
    with tf.device("/job:localhost"):
        tf.Variable([0.0], name="z")
    session = started()
    with pytest.raises(error, match=message):
        tf.train.Saver(sharded=sharded).restore(session, save(a=5.0, **last))
    assert session.run(a) == 1


def test_partitions_need_not_match_those_that_were_saved():
    value = np.arange(600.0).reshape(200, 3)
    path = tf.train.Saver(partitioned("p", value, [70, 130])).save(started(), "model", write_meta_graph=False)
    assert tf.train.list_variables(path) == [("p", [200, 3])]
    np.testing.assert_array_equal(tf.train.load_variable(path, "p"), value)
    parts, session = partitioned("p", value * 0, [100]), tf.Session()
    tf.train.Saver(parts).restore(session, path)
    np.testing.assert_array_equal(np.concatenate(session.run(parts)), value)
    tf.train.Saver(parts[:1]).save(session, path, write_meta_graph=False)
    with pytest.raises(tf.errors.InvalidArgumentError, match="only some of the slices of p"):
        tf.train.load_variable(path, "p")


def test_var_list_is_checked():
    v = tf.Variable(1.0)
    with pytest.raises(TypeError, match="not a Variable"):
        tf.train.Saver([v + 1])
    with pytest.raises(ValueError, match="two names"):
        tf.train.Saver({"a": v, "b": v})
    assert tf.train.Saver([], allow_empty=True).save(tf.Session(), "model") is None


def test_max_to_keep():
    step = tf.Variable(0)
    saver, session, advance = tf.train.Saver(max_to_keep=2), started(), step.assign_add(1)
    for _ in range(4):
        saver.save(session, "run[1]/m", advance.op.outputs[0])
        saver.save(session, "run[1]/m", step)
    assert saver.last_checkpoints == ["run[1]/m-3", "run[1]/m-4"]
    assert {name.split(".")[0] for name in os.listdir("run[1]")} == {"checkpoint", "m-3", "m-4"}
    with open("run[1]/checkpoint") as file:
        assert file.read().split()[1::2] == ['"m-4"', '"m-3"', '"m-4"']
    restarted = tf.train.Saver(max_to_keep=2)
    restarted.recover_last_checkpoints(tf.train.get_checkpoint_state("run[1]").all_model_checkpoint_paths)
    restarted.save(session, "run[1]/m", 5)
    assert [tf.train.checkpoint_exists(f"run[1]/m-{i}") for i in (3, 4, 5)] == [False, True, True]


@pytest.mark.parametrize("options", [{"max_to_keep": None}, {"max_to_keep": 1, "keep_checkpoint_every_n_hours": 1e-12}])
def test_checkpoints_can_be_kept_for_good(options):
    tf.Variable(0)
    saver, session = tf.train.Saver(pad_step_number=True, **options), started()
    paths = [saver.save(session, "m", step) for step in range(3)]
    assert paths[-1] == "m-00000002" and all(map(tf.train.checkpoint_exists, paths))


def test_a_path_that_is_not_ascii():
    assert save("été/模型", v=1) == tf.train.latest_checkpoint("été")


def test_relative_paths(tmp_path):
    tf.Variable(0)
    tf.train.Saver(save_relative_paths=True).save(started(), tmp_path / "m")
    assert (tmp_path / "checkpoint").read_text().startswith('model_checkpoint_path: "m"')


def test_a_saver_def_drives_existing_ops():
    with tf.name_scope("outer"):
        v = tf.Variable(0, name="v")
        saver_def = tf.train.Saver().to_proto("outer")
    assert saver_def.restore_op_name == "save/restore_all"
    session = tf.Session()
    tf.train.Saver.from_proto(saver_def, "outer").restore(session, save(**{"outer/v": 4}))
    assert session.run(v) == 4


@pytest.mark.parametrize("links", [True, False])
@pytest.mark.parametrize("sharded", [False, True])
@pytest.mark.parametrize("steps", [(None, None), (1, 2)])
def test_a_save_that_stops_anywhere_leaves_a_whole_checkpoint(monkeypatch, steps, sharded, links):
    """Copies the directory as a kill would leave it, before each change of a name in it."""
    a = tf.Variable([1.0], name="a")
    with tf.device("/job:localhost"):
        b = tf.Variable([1.0], name="b")
    saver, session, moments = tf.train.Saver(max_to_keep=1, sharded=sharded), started(), []
    saver.save(session, "run/m", steps[0])
    session.run([a.assign([2.0]), b.assign([2.0])])

    def watched(change):
        def copy_then_change(*arguments):
            moments.append(shutil.copytree("run", f"moment{len(moments)}"))
            if change.__name__ == "link" and not links:
                raise PermissionError
            change(*arguments)

        return copy_then_change

    with monkeypatch.context() as patch:
        for name in ("replace", "remove", "link"):
            patch.setattr(os, name, watched(getattr(os, name)))
        saver.save(session, "run/m", steps[1])
    seen = [tuple(tf.train.load_variable(moment, name)[0] for name in "ab") for moment in [*moments, "run"]]
    assert seen == sorted(seen) and set(seen) == {(1, 1), (2, 2)}
    assert len(os.listdir("run")) == 3 + sharded + os.path.exists(tf.train.latest_checkpoint("run") + ".meta")


def test_a_full_disk_leaves_the_last_checkpoint(monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    save(v=1)
    before = sorted(os.listdir())
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(tf.errors.ResourceExhaustedError, match="No space left"):
        save(v=2)
    assert (tf.train.load_variable(".", "v"), sorted(os.listdir())) == (1, before)


MODEL = """
x = np.linspace(-1, 1, 12, dtype=np.float32).reshape(4, 3)
w = tf.get_variable("w", initializer=x.T * 0.5)
c = tf.get_variable("c", initializer=x[0, :1], use_resource=True)
loss = tf.reduce_sum(tf.square(tf.tanh(tf.matmul(x, w)) + c - 0.3))
step = tf.train.get_or_create_global_step()
with tf.control_dependencies([tf.train.AdamOptimizer(0.05).minimize(loss, step)]):
    train = tf.train.MomentumOptimizer(0.0, 0.9).apply_gradients([(tf.ones([1]), c)])
saver, session = tf.train.Saver(sharded=True), tf.Session()

def resume():
    latest = tf.train.latest_checkpoint("run")
    saver.restore(session, latest) if latest else session.run(tf.global_variables_initializer())
    losses = [(session.run(train), session.run(loss))[1] for _ in range(3)]
    saver.save(session, "run/m", step)
    return losses
"""


def test_training_goes_on_from_the_checkpoint_of_tensorflow():
    exec(MODEL, model := {"tf": tf, "np": np})
    program = """
import os, shutil
os.mkdir("run")
resume()
shutil.copytree("run", "kept")
result = resume()
shutil.rmtree("run")
"""
    theirs = recorded("training", MODEL + program, ".")
    os.rename("kept", "run")
    np.testing.assert_allclose(model["resume"](), theirs, 1e-5)


@needs_tensorflow
def test_training_passes_to_tensorflow_and_back():
    exec(MODEL, model := {"tf": tf, "np": np})
    alone = [model["resume"]() for _ in range(3)]
    shutil.rmtree("run")
    shared = [model["resume"](), run_in_tensorflow(MODEL + "result = resume()"), model["resume"]()]
    np.testing.assert_allclose(shared, alone, 1e-5)


EVERY_TYPE = """
values = {f"v{i}": np.array([[1, 0, 100]], code) for i, code in enumerate("efdbhilBH?")}
values.update(text=np.array([b"a\\0b", b"", b"c" * 200], object), empty=np.zeros((0, 2)), one=np.float32(2))
big = np.arange(18000, dtype=np.float32).reshape(9000, 2) % 251
variables = {"big": partitioned("big", big, [63, 64, 8500])}
for i, (name, value) in enumerate(values.items()):
    with tf.device("/job:localhost" if i % 2 else None):
        variables[name] = tf.Variable(value)
session = tf.Session()
session.run(tf.global_variables_initializer())
tf.train.Saver(variables).save(session, target, write_meta_graph=False, write_state=False)
tf.train.Saver(variables, sharded=True).save(session, target + "_sharded", write_meta_graph=False, write_state=False)
"""
PARTITIONED_IN_TENSORFLOW = """
def partitioned(name, value, cuts):
    parts = [tf.Variable(part) for part in np.split(value, cuts)]
    for part, start in zip(parts, [0, *cuts]):
        part._set_save_slice_info(tf.Variable.SaveSliceInfo(name, value.shape, [start, 0], part.shape.as_list()))
    return parts
"""


def test_every_type_and_partitions_have_the_bytes_that_tensorflow_writes():
    recorded("checkpoints", f"target = './theirs'\n{PARTITIONED_IN_TENSORFLOW}{EVERY_TYPE}", ".")
    exec(EVERY_TYPE, scope := {"tf": tf, "np": np, "target": "./ours", "partitioned": partitioned})
    assert os.path.exists("theirs_sharded.data-00001-of-00002")
    for name, value in (scope["values"] | {"big": scope["big"]}).items():
        for path in ("theirs", "theirs_sharded", "ours_sharded"):
            np.testing.assert_array_equal(tf.train.load_variable(path, name), value, strict=True)
    for end in (".data-00000-of-00001", "_sharded.data-00000-of-00002", "_sharded.data-00001-of-00002"):
        assert Path("ours" + end).read_bytes() == Path("theirs" + end).read_bytes(), end
    for end in (".index", "_sharded.index"):  # by entry, since TensorFlow shortens keys that begin alike
        assert parse_table(Path("ours" + end).read_bytes()) == parse_table(Path("theirs" + end).read_bytes()), end


PASS_ON = """
saver, session = tf.train.import_meta_graph(source + ".meta", clear_devices=True), tf.Session()
saver.restore(session, source)
session.run("grow")
saver.save(session, target)
example = tf.train.Example(features={"feature": {"x": tf.train.Feature(float_list={"value": [3]})}}).SerializeToString()
summary = tf.Summary.FromString(session.run(tf.get_collection("merged")[0], {"in:0": [example]}))
result = [[value.tag, value.simple_value] for value in summary.value]
"""
BUILD = """
parts = make_parts()
with tf.device("/job:localhost"):
    r = tf.Variable(2.0, name="r", use_resource=True)
tf.group(r.assign_add(1.0), parts[1].assign(parts[1] * 2), name="grow")
serialized = tf.placeholder(tf.string, [None], "in")
features = {"x": tf.FixedLenFeature([], tf.float32), "s": tf.VarLenFeature(tf.int64)}
x = tf.parse_example(serialized, features)["x"][0] + tf.parse_single_example(serialized[0], features)["x"]
tf.summary.scalar("total", x * r + tf.reduce_sum(parts[1]))
tf.summary.histogram("h", r), tf.summary.text("t", tf.constant("a"))
tf.summary.image("i", tf.ones([1, 1, 1, 1])), tf.summary.audio("a", tf.ones([1, 1]), 8000)
tf.add_to_collection("merged", tf.summary.merge_all())
session = tf.Session()
session.run(tf.global_variables_initializer())
tf.train.Saver(sharded=True).save(session, target)
"""


def test_we_run_the_saver_summary_and_parsing_ops_of_tensorflow():
    program = (
        "make_parts = lambda: list(tf.get_variable('p', [4, 1], None, tf.ones_initializer, "
        "partitioner=tf.fixed_size_partitioner(2)))\n"
        f"target = './theirs'\n{BUILD}\ntf.reset_default_graph()\nsource, target = target, './unused'\n{PASS_ON}"
    )
    theirs = recorded("saver_ops", program, ".")
    exec(PASS_ON, scope := {"tf": tf, "source": "theirs", "target": "again"})
    assert scope["result"] == theirs and theirs[0] == ["total", 22]
    assert tf.train.load_variable("again", "p").ravel().tolist() == [1, 1, 2, 2]


@needs_tensorflow
def test_tensorflow_runs_our_saver_summary_and_parsing_ops():
    exec(BUILD, {"tf": tf, "target": "ours", "make_parts": lambda: partitioned("p", np.ones((4, 1), "f"), [2])})
    theirs = run_in_tensorflow(f"source, target = 'ours', 'again'\n{PASS_ON}")
    with tf.Graph().as_default():
        exec(PASS_ON, scope := {"tf": tf, "source": "ours", "target": "unused"})
    assert scope["result"] == theirs and theirs[0] == ["total", 22]
    assert tf.train.load_variable("again", "p").ravel().tolist() == [1, 1, 2, 2]
