"""Programs on Keras's utilities, preprocessing and datasets, for TensorFlow 1.15 and fuseflow alike."""

import gzip
import importlib
import json
import os
import pickle
import sys
import tarfile
import zlib
from unittest import mock

import h5py
import numpy as np

CASES = {}


def case(function):
    CASES[function.__name__] = function
    return function


def noise(*shape, key=0):
    return np.random.RandomState(key).uniform(-1, 1, shape).astype(np.float32)


def plain(x):
    """The leaves of a result. An array of numbers is its type, its shape and a sum that depends on each place."""
    if isinstance(x, np.ndarray) and x.dtype.kind in "biuf":
        return [f"{x.dtype}{x.shape}", float(x.ravel().astype(float) @ noise(x.size, key=99))]
    if isinstance(x, (list, tuple, np.ndarray, dict)):
        return [len(x), *(leaf for item in (sorted(x.items()) if isinstance(x, dict) else x) for leaf in plain(item))]
    return [x.item() if isinstance(x, np.generic) else x]


def internal_module(name):
    if sys.version_info < (3, 8):  # noqa: UP036
        return importlib.import_module(name)
    return importlib.import_module("fuseflow.api.tensorflow_modules").find_module(name)


def observe(tf, name):
    np.random.seed(0)
    with tf.Graph().as_default():
        return plain(CASES[name](tf.keras))


def filled(model):
    model.set_weights([abs(noise(*x.shape.as_list(), key=i)) / 2 for i, x in enumerate(model.weights)])
    return model


@case
def arrays(keras):
    one_hot, normalize = keras.utils.to_categorical, keras.utils.normalize
    classes = [one_hot(y) for y in (2, [1], [0, 2.7], [[1], [0]], [[0, 1], [3, -1]])] + [one_hot([1], 4, "int8")]
    x = noise(3, 4) * np.float32([[1], [0], [1]])
    return classes, normalize(x), normalize(x, 0, 1), normalize([3, 4]), normalize(np.array([3, 4]), 0)


@case
def hdf5_matrix(keras):
    with h5py.File("data.h5", "w") as file:
        file["x"], file["y"] = noise(12, 3), noise(12, 1)
    x, y = keras.utils.HDF5Matrix("data.h5", "x", 2, 10, abs), keras.utils.HDF5Matrix("data.h5", "y", end=8)
    model = filled(keras.Sequential([keras.layers.Dense(1, input_shape=[3])]))
    model.compile("sgd", "mse")
    losses = model.fit(x, y, 2, 2, verbose=0, shuffle="batch").history["loss"]
    return x[1], x[2:], x[[0, 3]], x[np.array([1, 2])], x.shape, x.size, x.ndim, str(x.dtype), len(y), losses


@case
def layers_from_outside(keras):
    generic_utils, layer_utils = (
        internal_module(f"tensorflow.python.keras.utils.{x}_utils") for x in ("generic", "layer")
    )
    layers = keras.layers
    a, b = keras.Input([3, 4, 2], name="a"), keras.Input([3, 4, 2], name="b")
    dense = layers.Dense(2)
    y = dense(layers.Flatten()(layers.Conv2D(5, 2)(layers.add([b, layers.add([a, b])]))))
    model = filled(keras.Model([a, b], y))
    keras.utils.convert_all_kernels_in_model(model)
    weights = model.get_weights()
    for shape, target in ((5, 2, 3), "channels_first"), ((3, 2, 5), "channels_last"):
        layer_utils.convert_dense_weights_data_format(dense, shape, target)
        weights += dense.get_weights()
    gathered = layer_utils.gather_non_trainable_weights(False, model.layers, dense.weights)
    names = [x.name for x in keras.utils.get_source_inputs(y) + gathered]
    sliced = [generic_utils.slice_arrays([noise(4), None], *rows) for rows in ((1, 3), (np.array([2, 0]),))]
    return weights, names, layer_utils.count_params(gathered), sliced, generic_utils.make_batches(5, 2)


@case
def texts(keras):
    text, sequence = keras.preprocessing.text, keras.preprocessing.sequence
    tokenizer = text.Tokenizer(5, oov_token="?")
    lines = ["A cat, a dog; a cat!", "The dog", ""]
    tokenizer.fit_on_texts(lines)
    rows, pad = tokenizer.texts_to_sequences(lines), sequence.pad_sequences
    padded = [pad(rows), pad(rows, 3), pad(rows, 3, "float32", "post", "post", -1), pad([[], [[1, 2]]], 2)]
    padded += [pad([["a"], ["b", "c"]], dtype=object, value="-")]
    windows = sequence.TimeseriesGenerator(noise(7, 2), noise(7), 3, batch_size=3)
    pairs = sequence.skipgrams(rows[0], 5, 1, 0.0, shuffle=False)
    others = text.hashing_trick(lines[0], 9, "md5"), sequence.make_sampling_table(4), pairs
    return padded, tokenizer.texts_to_matrix(lines, "tfidf"), [windows[0], windows[1]], others


@case
def images(keras):
    image, x = keras.preprocessing.image, abs(noise(4, 6, 6, 3)) * 255
    for i, pixels in enumerate(x):
        os.makedirs(f"images/{i % 2}", exist_ok=True)
        image.save_img(f"images/{i % 2}/{i}.png", pixels)
    changes = {"rotation_range": 20, "zoom_range": 0.2, "horizontal_flip": True, "brightness_range": (0.5, 1)}
    generator = image.ImageDataGenerator(featurewise_center=True, rescale=1 / 255, **changes)
    generator.fit(x)
    flows = generator.flow(x, np.arange(4), 3, seed=1), generator.flow_from_directory("images", (4, 4), seed=2)
    keras.backend.set_image_data_format("channels_first")
    try:
        leading = image.img_to_array(image.load_img("images/0/0.png", target_size=(3, 5)))
        formats = image.array_to_img(leading).size, image.ImageDataGenerator().data_format
    finally:
        keras.backend.set_image_data_format("channels_last")
    are_sequences = [isinstance(flow, keras.utils.Sequence) for flow in flows]
    return [next(flow) for flow in flows], are_sequences, leading, formats, image.random_shear(leading, 20)


@case
def applications(keras):
    apps, x = keras.applications, abs(noise(1, 32, 32, 3)) * 255
    model = apps.MobileNet((32, 32, 3), 0.25, include_top=False, weights=None)
    names = zlib.crc32(" ".join(f"{x.name}{x.shape.as_list()}" for x in model.weights).encode())
    prepared = [module.preprocess_input(x.copy()) for module in (apps.resnet50, apps.densenet, apps.xception)]
    prepared += [keras.backend.eval(apps.vgg16.preprocess_input(keras.backend.constant(x)))]
    return names, model.output_shape, prepared


@case
def scikit_learn(keras):
    def build(size, activation, loss):
        model = filled(keras.Sequential([keras.layers.Dense(size, activation, input_shape=[3])]))
        model.compile("sgd", loss, ["accuracy"])
        return model

    wrappers, x, results = keras.wrappers.scikit_learn, noise(6, 3), []
    for size, activation, loss, y in (3, "softmax", "categorical", "abcacb"), (1, "sigmoid", "binary", "abaabb"):
        classifier = wrappers.KerasClassifier(build, size=size, activation=activation, epochs=2, verbose=0)
        classifier.set_params(loss=f"{loss}_crossentropy").fit(x, list(y))
        results += [classifier.predict(x), classifier.predict_proba(x), classifier.score(x, list(y))]
    regressor = wrappers.KerasRegressor(build, size=1, activation=None, loss="mse", verbose=0)
    regressor.fit(x, x[:, 0], epochs=2)
    return results, regressor.predict(x), regressor.score(x, x[:, 0]), sorted(regressor.get_params())


def write_datasets(folder):
    """Small files in the formats of the real ones."""
    random = np.random.RandomState(0)
    os.makedirs(f"{folder}/fashion-mnist")
    x, y = random.randint(0, 256, (3, 28, 28), np.uint8), np.arange(3, dtype=np.uint8)
    np.savez(f"{folder}/mnist.npz", x_train=x, y_train=y, x_test=x[1:], y_test=y[1:])
    for part, start in ("train", 0), ("t10k", 1):
        for name, header, array in ("images-idx3", 16, x), ("labels-idx1", 8, y):
            with gzip.open(f"{folder}/fashion-mnist/{part}-{name}-ubyte.gz", "wb") as file:
                file.write(bytes(header) + array[start:].tobytes())
    np.savez(f"{folder}/boston_housing.npz", x=noise(9, 13), y=noise(9))
    words = np.array([random.randint(1, 12, size).tolist() for size in (2, 5, 3, 7, 1, 4, 2)], object)
    np.savez(f"{folder}/imdb.npz", x_train=words[:4], y_train=np.arange(4), x_test=words[4:], y_test=np.arange(3))
    np.savez(f"{folder}/reuters.npz", x=words, y=np.arange(7))
    for name in "imdb", "reuters":
        with open(f"{folder}/{name}_word_index.json", "w") as file:
            json.dump({name: 1}, file)
    parts = {"cifar-10-batches-py": [f"data_batch_{i}" for i in range(1, 6)] + ["test_batch"]}
    for name, batches in {**parts, "cifar-100-python": ["train", "test"]}.items():
        os.mkdir(name)
        for i, batch in enumerate(batches):  # one image each, which TensorFlow repeats to fill CIFAR-10
            labels = {b"labels": [i], b"fine_labels": [i + 5], b"coarse_labels": [i + 9]}
            with open(f"{name}/{batch}", "wb") as file:
                pickle.dump({b"data": random.randint(0, 256, (1, 3072), np.uint8), **labels}, file, 4)
        with tarfile.open(f"{folder}/{name}.tar.gz", "w:gz") as archive:
            archive.add(name)


@case
def datasets(keras):
    write_datasets(".keras/datasets")
    sets, home = keras.datasets, {"HOME": os.getcwd(), "KERAS_HOME": ""}
    hashes = mock.patch.dict(keras.utils.get_file.__globals__, validate_file=lambda *args, **kwargs: True)
    offline = mock.patch("socket.socket", side_effect=AssertionError)
    with mock.patch.dict(os.environ, home), hashes, offline:
        results = [sets.mnist.load_data(), sets.fashion_mnist.load_data(), sets.boston_housing.load_data()]
        results += [[(x[:: 10000 if len(x) > 5 else 1]) for x in part] for part in sets.cifar10.load_data()]
        results += [sets.cifar100.load_data(), sets.cifar100.load_data("coarse")]
        for texts in sets.imdb, sets.reuters:
            results += [texts.load_data(), texts.load_data(num_words=9, skip_top=2, maxlen=7, seed=1)]
            results += [texts.load_data(start_char=None, oov_char=None, index_from=1), texts.get_word_index()]
    return results, np.random.rand()
