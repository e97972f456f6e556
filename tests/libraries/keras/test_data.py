import hashlib
import io
import os
import pickle
import runpy
import shutil
import sys
import tarfile
import urllib.request
from pathlib import Path

import h5py
import numpy as np
import pytest
from recording import recorded

import fuseflow as tf
from fuseflow.api.tensorflow_modules import find_module
from fuseflow.libraries.keras.datasets import load_batch

PROGRAMS = Path(__file__).with_name("data_programs.py")
own = runpy.run_path(str(PROGRAMS))
keras, layers, get_file = tf.keras, tf.keras.layers, tf.keras.utils.get_file


@pytest.fixture(autouse=True)
def offline(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("KERAS_HOME", str(tmp_path / "home"))
    real = urllib.request.urlopen
    monkeypatch.setattr(
        urllib.request, "urlopen", lambda url, **x: real(url, **x) if url.startswith("file:") else pytest.fail(url)
    )


@pytest.fixture(scope="module")
def answers():
    program = f"""
        import runpy
        own = runpy.run_path({str(PROGRAMS)!r})
        result = {{name: own["observe"](tf, name) for name in own["CASES"]}}
    """
    return recorded("keras_data", program)


@pytest.mark.parametrize("name", own["CASES"])
def test_agrees_with_tensorflow(answers, name):
    wanted = [pytest.approx(x, rel=1e-4, abs=1e-4) if isinstance(x, float) else x for x in answers[name]]
    assert own["observe"](tf, name) == wanted


@pytest.mark.parametrize("root", ["keras", "python.keras", "contrib.keras", "contrib.keras.api.keras"])
def test_each_path_to_keras_has_the_names_of_preprocessing(root):
    for module, name in ("text", "Tokenizer"), ("sequence", "pad_sequences"), ("image", "load_img"):
        found = find_module(f"tensorflow.{root}.preprocessing.{module}")
        assert getattr(found, name) is getattr(getattr(keras.preprocessing, module), name)


def test_a_network_is_built_on_a_given_tensor():
    images = tf.placeholder(tf.float32, [2, 32, 32, 3])
    options = {"alpha": 0.35, "include_top": False, "weights": None}
    model = keras.applications.MobileNetV2((32, 32, 3), input_tensor=keras.Input(tensor=images), **options)
    assert model.input is images and model.output.shape.as_list() == [2, 1, 1, 1280]


def test_hdf5_rows_come_in_any_order():
    with h5py.File("data.h5", "w") as file:
        file["x"] = np.arange(6)
    rows = keras.utils.HDF5Matrix("data.h5", "x", 1, 5)
    assert rows[[3, 0, 3]].tolist() == [4, 1, 4] and rows[-1] == 4 and np.array(rows).tolist() == [1, 2, 3, 4]
    with pytest.raises(IndexError):
        rows[4]


def test_a_file_is_fetched_once_and_kept_only_with_its_hash(tmp_path):
    source, cached = tmp_path / "source", tmp_path / "home/datasets/data"
    source.write_bytes(b"right")
    with pytest.raises(ValueError, match="does not have the hash"):
        get_file("data", source.as_uri(), file_hash="0" * 64)
    assert not os.listdir(cached.parent)
    cached.write_bytes(b"stale")
    assert get_file("data", source.as_uri(), md5_hash=hashlib.md5(b"right").hexdigest()) == str(cached)
    source.unlink()
    assert Path(get_file("data", source.as_uri(), file_hash=hashlib.sha256(b"right").hexdigest())) == cached
    with pytest.raises(OSError, match="Cannot download file:.*put it at .*home/datasets/other"):
        get_file("other", source.as_uri())


def test_an_archive_unpacks_within_the_cache_or_not_at_all(tmp_path):
    Path("set/inner").mkdir(parents=True)
    Path("set/inner/a").write_text("a")
    origin = Path(shutil.make_archive("set", "zip", base_dir="set")).resolve().as_uri()
    for _ in range(2):
        get_file("set.zip", origin, extract=True, cache_dir="zips", cache_subdir="")
    assert Path("zips/set/inner/a").read_text() == "a"
    with tarfile.open("bad.tgz", "w:gz") as archive:
        for name in "bad/a", "../outside":
            archive.addfile(tarfile.TarInfo(name), io.BytesIO())
    with pytest.raises(tarfile.TarError):
        get_file("bad", (tmp_path / "bad.tgz").as_uri(), untar=True)
    assert os.listdir("home/datasets") == ["bad.tar.gz"]


def test_a_batch_of_cifar_runs_no_code():
    Path("batch").write_bytes(pickle.dumps(os.getcwd))
    with pytest.raises(pickle.UnpicklingError, match="would run .*getcwd"):
        load_batch("batch")


def test_scikit_learn_searches_over_a_wrapped_model():
    from sklearn.model_selection import GridSearchCV
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    def build(rates):
        model = keras.Sequential([layers.Dense(1, kernel_initializer="zeros", input_shape=[1])])
        model.compile(keras.optimizers.SGD(rates[0]), "mse")
        return model

    regressor = keras.wrappers.scikit_learn.KerasRegressor(build, rates=[0.0], epochs=10, verbose=0)
    grid, x = {"kerasregressor__rates": [[0.0], [0.4]]}, np.arange(8.0)
    search = GridSearchCV(make_pipeline(StandardScaler(), regressor), grid, cv=2).fit(x[:, None], 2 * x)
    assert search.predict(x[:, None]) == pytest.approx(2 * x, abs=1e-3)
    with pytest.raises(ValueError, match="depth is not a legal parameter"):
        regressor.set_params(depth=1)


@pytest.fixture
def nested():
    x = keras.Input([2, 3], name="x")
    inner = keras.Sequential([layers.Dense(3, input_shape=[2, 3], name="a")], "inner")
    each = layers.TimeDistributed(layers.Dense(3, name="b"), name="each")
    return keras.Model(x, layers.Add(name="sum")([inner(x), each(x)]))


def edges_of(dot):
    parts = [dot, *dot.get_subgraphs()]
    names = {node.get_name(): str(node.get("label")).strip('"') for part in parts for node in part.get_nodes()}
    return sorted(f"{names[x.get_source()]} > {names[x.get_destination()]}" for part in parts for x in part.get_edges())


def test_a_drawing_has_an_edge_for_each_use_of_a_layer(nested):
    pytest.importorskip("pydot")
    around = ["InputLayer > TimeDistributed(Dense)", "TimeDistributed(Dense) > Add"]
    dot = keras.utils.model_to_dot(nested, show_layer_names=False)
    assert edges_of(dot) == ["InputLayer > Sequential", *around[:1], "Sequential > Add", *around[1:]]
    dot = keras.utils.model_to_dot(nested, show_layer_names=False, expand_nested=True)
    assert edges_of(dot) == ["Dense > Add", "InputLayer > Dense", "InputLayer > InputLayer", *around]
    text = keras.utils.model_to_dot(nested, show_shapes=True).to_string()
    assert "each(b): TimeDistributed(Dense)" in text and "{{[(?, 2, 3), (?, 2, 3)]}|{(?, 2, 3)}}" in text


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_draws_a_model(nested):
    pytest.importorskip("pydot")
    keras.utils.plot_model(nested, "model.svg", show_shapes=True, expand_nested=True)
    assert "sum: Add" in Path("model.svg").read_text()


def test_drawing_says_what_it_lacks(nested, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(ImportError, match="needs (Graphviz|pydot)"):
        keras.utils.plot_model(nested)
    monkeypatch.setitem(sys.modules, "pydot", None)
    with pytest.raises(ImportError, match="pip install pydot"):
        keras.utils.model_to_dot(nested)
