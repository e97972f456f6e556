import json
import os
import runpy
import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest
from real_tensorflow import needs_tensorflow, run_in_tensorflow
from recording import recorded

import fuseflow as tf
from fuseflow.libraries.keras.files import container
from fuseflow.libraries.keras.layers import lambdas

PROGRAMS = Path(__file__).with_name("file_programs.py")
START = f"import runpy; own = runpy.run_path({str(PROGRAMS)!r})\n"
own = runpy.run_path(str(PROGRAMS))
keras, Dense, load_model = tf.keras, tf.keras.layers.Dense, tf.keras.models.load_model
KERNEL = "model_weights/out/out/kernel:0"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def theirs(tmp_path_factory):
    """TensorFlow's files, and its answers."""
    program = """
result = {name: own["write"](tf, name) for name in own["MODELS"]}
result.update({name: own["rearranged"](tf, name) for name in own["LAYOUTS"]})
import os; os.remove("layout.h5")
"""
    folder = tmp_path_factory.mktemp("theirs")
    return folder, recorded("keras_files", START + program, folder)


def small(size=2):
    model = keras.Sequential([Dense(2, input_shape=[3], name="hidden"), Dense(size, name="out")])
    model.set_weights([np.full(x.shape, size) for x in model.weights])
    return model


@pytest.fixture
def saved():
    model = small()
    model.save("model.h5")
    return model


def layout(path):
    """All but the values."""
    found = {}
    with h5py.File(path) as file:
        for name in [".", *(file.visit((names := []).append) or names)]:
            item = file[name]
            lists = {key: list(map(bytes, x)) for key, x in item.attrs.items() if key.endswith("names")}
            found[name] = sorted(item.attrs), lists, getattr(item, "shape", None), getattr(item, "dtype", None)
        return found, json.loads(file.attrs.get("training_config", "0"))


@pytest.mark.parametrize("name", own["MODELS"])
def test_training_begun_in_tensorflow_resumes(theirs, name, monkeypatch):
    monkeypatch.chdir(theirs[0])
    assert own["resume"](tf, name) == pytest.approx(theirs[1][name], rel=1e-3, abs=1e-4)


@pytest.mark.parametrize("name", own["MODELS"])
def test_files_are_laid_out_as_tensorflows(theirs, name):
    own["write"](tf, name)
    for file in f"{name}.h5", f"{name}_weights.h5":
        assert layout(file) == layout(theirs[0] / file)


@needs_tensorflow
def test_training_begun_here_resumes_in_tensorflow(tmp_path):
    ours = [own["write"](tf, name) for name in own["MODELS"]]
    resumed = run_in_tensorflow(START + 'result = [own["resume"](tf, name) for name in own["MODELS"]]', tmp_path)
    assert sum(resumed, []) == pytest.approx(sum(ours, []), rel=1e-3, abs=1e-4)


@pytest.mark.parametrize("name", own["LAYOUTS"])
def test_weights_of_cudnn_theano_and_keras_1_are_rearranged(theirs, name):
    assert own["rearranged"](tf, name) == pytest.approx(theirs[1][name], abs=1e-5)


def test_weights_load_by_name_or_not_at_all(saved, caplog):
    other = small(3)
    with pytest.raises(ValueError, match=r'"out" has 2 weights, of shapes \[\(2, 3\), \(3,\)\], but "out" in the file'):
        other.load_weights("model.h5")
    assert other.get_weights()[0].max() == 3
    other.pop()
    with pytest.raises(ValueError, match="has 2 layers with weights, and the model has 1"):
        other.load_weights("model.h5")
    other.load_weights(Path("model.h5"), by_name=True)
    assert other.get_weights()[0].max() == 2
    keras.Sequential([Dense(1, input_shape=[1])]).load_weights("model.h5", by_name=True)
    assert "No weights were loaded" in caplog.text


def test_loading_runs_the_initializers_of_only_the_weights_that_it_leaves(saved):
    drawn = []

    def noted(shape, dtype=None, partition_info=None):
        return tf.reshape(tf.py_func(lambda: drawn.append(shape[1]) or np.ones(shape, "f"), [], tf.float32), shape)

    hidden, new = Dense(2, kernel_initializer=noted, name="hidden"), Dense(5, kernel_initializer=noted)
    keras.Sequential([keras.Input([3]), hidden, new]).load_weights("model.h5", by_name=True)
    assert drawn == [5] and hidden.get_weights()[0].min() == 2


def test_an_open_file_a_url_and_a_model_built_late_all_serve():
    model = keras.Sequential([Dense(2)])
    model.build([None, 3])
    with h5py.File("open.h5", "w") as file:
        model.save(file)
        copies = [load_model(file)]
    model.save("memory://keras/model")
    copies.append(load_model("memory://keras/model"))
    tf.io.gfile.rmtree("memory://keras")
    assert all(np.array_equal(copy.get_weights()[0], model.get_weights()[0]) for copy in copies)


def test_a_long_list_of_names_is_kept_in_pieces():
    names = [f"é{number:0100}" for number in range(1500)]
    with h5py.File("names.h5", "w") as file:
        container.write_names(file, "layer_names", names)
        assert len(file.attrs) == 3 and container.read_names(file, "layer_names") == names


def test_a_failed_save_leaves_the_old_file(saved, monkeypatch):
    before = Path("model.h5").read_bytes()

    def fail(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError, match="model.h5; No space left"):
        small(3).save("model.h5")
    monkeypatch.setattr("builtins.input", lambda question: "n")
    small(3).save("model.h5", overwrite=False)
    assert os.listdir() == ["model.h5"] and Path("model.h5").read_bytes() == before


def test_what_hdf5_cannot_hold_is_named(saved, caplog):
    with pytest.raises(NotImplementedError, match="Own is a subclass"):
        type("Own", (keras.Model,), {})().save("own.h5")
    with pytest.raises(NotImplementedError, match="save_format='tf'"):
        saved.save("folder", save_format="tf")
    saved.compile(tf.train.AdamOptimizer(), "mse")
    saved.save("model.h5")
    assert "optimizer of tf.train is not saved" in caplog.text and load_model("model.h5").optimizer is None


# Reading runs no code, and reads no other file


def test_a_lambda_needs_its_function_or_trust(monkeypatch):
    keras.Sequential([keras.layers.Lambda(lambda x: x + 1, input_shape=[1], name="own")]).save("model.h5")
    monkeypatch.setattr(lambdas, "_written", {})
    with pytest.raises(ValueError, match="holds code.*custom_objects={'own': function}.*FUSEFLOW_TRUST_LAMBDAS=1"):
        load_model("model.h5")
    assert load_model("model.h5", {"own": tf.negative}).predict([2.0]) == -2
    monkeypatch.setenv("FUSEFLOW_TRUST_LAMBDAS", "1")
    assert load_model("model.h5").predict([2.0]) == 3


@pytest.mark.parametrize(
    "layer",
    [
        {"class_name": "os.mkdir", "config": {"path": "made"}},
        {"class_name": "save_model", "config": {}},
        {"class_name": "Activation", "config": {"activation": "export"}},
        {"class_name": "Dense", "config": {"units": 1, "bias_initializer": {"class_name": "tf", "config": {}}}},
        {"class_name": "Lambda", "config": {"function": "mkdir", "function_type": "function", "module": "os"}},
    ],
)
def test_a_configuration_names_only_what_keras_or_the_program_offers(saved, layer):
    with h5py.File("model.h5", "r+") as file:
        file.attrs["model_config"] = json.dumps({"class_name": "Sequential", "config": [layer]})
    with pytest.raises(ValueError, match="Unknown"):
        load_model("model.h5")


def test_yaml_makes_no_objects():
    yaml = pytest.importorskip("yaml")
    with pytest.raises(yaml.YAMLError):
        keras.models.model_from_yaml("!!python/object/apply:os.mkdir [made]")
    assert not os.listdir()


def test_an_op_that_reads_a_file_is_not_run_by_loading():
    x = keras.Input([], dtype="string")
    keras.Model(x, tf.strings.join([x, tf.read_file(x[0])])).save("model.h5")
    with h5py.File("model.h5", "r+") as file:
        config = json.loads(file.attrs["model_config"])
        reader = next(layer for layer in config["config"]["layers"] if "ReadFile" in layer["name"])
        reader["config"]["constants"], reader["inbound_nodes"] = {"0": "absent"}, [[]]
        file.attrs["model_config"] = json.dumps(config)
    assert load_model("model.h5").outputs[0].op.inputs[1].op.type == "ReadFile"


def virtual(file):
    layout = h5py.VirtualLayout((2, 2), "f")
    layout[:] = h5py.VirtualSource("other.h5", KERNEL, (2, 2))
    file.create_virtual_dataset(KERNEL, layout)


def filtered(file):
    file.create_dataset(KERNEL, (2, 2), "f", compression=32001, allow_unknown_filter=True)


@pytest.mark.parametrize(
    ("replace", "message"),
    [
        (lambda file: file.update({KERNEL: h5py.ExternalLink("other.h5", KERNEL)}), "is a link"),
        (lambda file: file.update({KERNEL: h5py.SoftLink("/elsewhere")}), "is a link"),
        (lambda file: file.create_dataset(KERNEL, (2, 2), "f", external=[("other.h5", 0, 16)]), "in other files"),
        (virtual, "in other files"),
        (filtered, "filter plug-in 32001"),
        (lambda file: file.create_dataset(KERNEL, (2**20, 2**20), "f", chunks=(1, 1)), "were never written"),
        (lambda file: file.update({KERNEL: "text"}), "not an array of numbers"),
        (lambda file: None, "model.h5 is damaged or cut short: /model_weights/out/out/kernel:0 is missing"),
    ],
)
def test_an_array_must_be_in_the_file(saved, replace, message):
    shutil.copy("model.h5", "other.h5")
    with h5py.File("model.h5", "r+") as file:
        del file[KERNEL]
        replace(file)
    with pytest.raises((OSError, ValueError), match=message):
        load_model("model.h5")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: b"", "is empty"),
        (lambda data: data[: len(data) // 2], "damaged or cut short"),
        (lambda data: data.replace(b"\r\n", b"\n"), "damaged or cut short"),
        (lambda data: b"version https://git-lfs.github.com/spec/v1", "Git LFS pointer"),
        (lambda data: b"{}", "not an HDF5 file"),
        (lambda data: data.replace(b'{"class_name"', b'["class_name"'), "model_config is not JSON"),
        (lambda data: data.replace(b'"units"', b'"unity"'), "Cannot follow the model_config.*units"),
        (lambda data: data.replace(b"model_config", b"model_fonfig"), "has only weights"),
        (lambda data: data.replace(b"model_", b"motel_"), "not one of Keras's"),
    ],
)
def test_a_damaged_or_foreign_file_is_named_as_such(saved, change, message):
    Path("model.h5").write_bytes(change(Path("model.h5").read_bytes()))
    with pytest.raises((OSError, ValueError), match=message):
        load_model("model.h5")


def test_a_missing_file_is_an_os_error(saved):
    with pytest.raises(FileNotFoundError, match="absent.h5"):
        saved.load_weights("absent.h5")
