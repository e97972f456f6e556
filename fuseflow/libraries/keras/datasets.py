"""`tf.keras.datasets`. Each is read from Keras's cache, and is downloaded to there by the call that first needs it.

`load_data` gives `(x_train, y_train), (x_test, y_test)`.
"""

from __future__ import annotations

import gzip
import json
import os
import pickle
from collections.abc import Sequence
from typing import Any

import numpy as np

from fuseflow.exports import export, export_names
from fuseflow.libraries.keras.backend.settings import image_data_format
from fuseflow.libraries.keras.utils.downloads import get_file

Split = tuple[tuple[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]

_GOOGLE = "https://storage.googleapis.com/tensorflow/tf-keras-datasets/"
_TORONTO = "https://www.cs.toronto.edu/~kriz/"
_HASHES = {
    "boston_housing.npz": "f553886a1f8d56431e820c5b82552d9d95cfcb96d1e678153f8839538947dff5",
    "cifar-10-python.tar.gz": "6d958be074577803d12ecdefd02955f39262c83c16fe9348329d7fe0b5c001ce",
    "cifar-100-python.tar.gz": "85cd44d02ba6437773c5bbd22e183051d648de2e7d6b014e1ef29b855ba677a7",
    "imdb.npz": "69664113be75683a8fe16e3ed0ab59fda8886cb3cd7ada244f7d9544e4676b9f",
    "imdb_word_index.json": "bfafd718b763782e994055a2d397834f",
    "mnist.npz": "731c5ac602752760c8e48fbffcf8c3b850d9dc2a2aedcf2cc48468fc17b673d1",
    "reuters.npz": "d6586e694ee56d7a4e65172e12b3e987c03096cb01eab99753921ef915959916",
    "reuters_word_index.json": "4d44cc38712099c9e383dc6e5f11a921",
}

for _name in ("boston_housing", "cifar10", "cifar100", "fashion_mnist", "imdb", "mnist", "reuters"):
    export_names(__name__, f"load_data=load_{_name}", f"keras.datasets.{_name}")
for _name in ("imdb", "reuters"):
    export_names(__name__, f"get_word_index={_name}_word_index", f"keras.datasets.{_name}")


def _cached(path: str, name: str) -> str:
    return get_file(path, _GOOGLE + name, file_hash=_HASHES[name])


def _arrays(path: str, name: str, keys: str) -> list[np.ndarray]:
    """Texts are pickled lists, which is safe since the file has the published hash."""
    with np.load(_cached(path, name), allow_pickle=True) as archive:
        return [archive[key] for key in keys.split()]


def _shuffled(seed: int | None, *parts: Sequence[np.ndarray]) -> list[np.ndarray]:
    """The inputs and the targets of the parts in turn. It seeds NumPy itself, which a program's later numbers show."""
    np.random.seed(seed)
    orders = [np.random.permutation(len(x)) for x, _ in parts]
    return [np.concatenate([part[side][order] for part, order in zip(parts, orders)]) for side in (0, 1)]


def load_mnist(path: str = "mnist.npz") -> Split:
    """Handwritten digits: 60,000 and 10,000 grey images of 28 by 28."""
    x_train, y_train, x_test, y_test = _arrays(path, "mnist.npz", "x_train y_train x_test y_test")
    return (x_train, y_train), (x_test, y_test)


def load_fashion_mnist() -> Split:
    """Ten kinds of clothes, in the form of MNIST."""

    def read(part: str, kind: str, rank: int) -> np.ndarray:
        name = f"{part}-{kind}-idx{rank}-ubyte.gz"
        with gzip.open(get_file(name, _GOOGLE + name, cache_subdir=os.path.join("datasets", "fashion-mnist"))) as file:
            return np.frombuffer(file.read(), np.uint8, offset=4 + 4 * rank).reshape(-1, *[28] * (rank - 1))

    train, test = ((read(part, "images", 3), read(part, "labels", 1)) for part in ("train", "t10k"))
    return train, test


def load_boston_housing(path: str = "boston_housing.npz", test_split: float = 0.2, seed: int | None = 113) -> Split:
    """Thirteen figures of 506 districts of Boston in the 1970s, and the median price of their houses."""
    if not 0 <= test_split < 1:
        raise ValueError(f"`test_split` must be at least 0 and less than 1, not {test_split}")
    x, y = _shuffled(seed, _arrays(path, "boston_housing.npz", "x y"))
    count = int(len(x) * (1 - test_split))
    return (x[:count], y[:count]), (x[count:], y[count:])


# CIFAR


class _ArrayUnpickler(pickle.Unpickler):
    """Makes nothing but arrays and Python's plain data, since an unpacked file has no hash to vouch for it."""

    _ALLOWED = {"ndarray": np.ndarray, "dtype": np.dtype, "_reconstruct": np.empty(0).__reduce__()[0]}

    def find_class(self, module: str, name: str) -> Any:
        if module.partition(".")[0] != "numpy" or name not in self._ALLOWED:
            raise pickle.UnpicklingError(f"A batch of CIFAR holds only arrays, but this one would run {module}.{name}")
        return self._ALLOWED[name]


@export("python.keras.datasets.cifar.load_batch")
def load_batch(fpath: str, label_key: str = "labels") -> tuple[np.ndarray, list[int]]:
    """The images of one of CIFAR's files, with their channels first, and their labels."""
    with open(fpath, "rb") as file:
        batch = _ArrayUnpickler(file, encoding="bytes").load()
    return batch[b"data"].reshape(-1, 3, 32, 32), batch[label_key.encode()]


def _cifar(folder: str, archive: str, parts: list[list[str]], label_key: str, label_type: Any) -> Split:
    folder = get_file(folder, _TORONTO + archive, untar=True, file_hash=_HASHES[archive])

    def read(names: list[str]) -> tuple[np.ndarray, np.ndarray]:
        x, y = map(np.concatenate, zip(*(load_batch(os.path.join(folder, name), label_key) for name in names)))
        return np.moveaxis(x, 1, 3) if image_data_format() == "channels_last" else x, y.astype(label_type)[:, None]

    return read(parts[0]), read(parts[1])


def load_cifar10() -> Split:
    """Ten kinds of things: 50,000 and 10,000 colour images of 32 by 32."""
    parts = [[f"data_batch_{number}" for number in range(1, 6)], ["test_batch"]]
    return _cifar("cifar-10-batches-py", "cifar-10-python.tar.gz", parts, "labels", np.uint8)


def load_cifar100(label_mode: str = "fine") -> Split:
    """As CIFAR-10, with 100 "fine" classes or 20 "coarse" ones."""
    if label_mode not in ("fine", "coarse"):
        raise ValueError(f'`label_mode` must be "fine" or "coarse", not {label_mode!r}')
    return _cifar("cifar-100-python", "cifar-100-python.tar.gz", [["train"], ["test"]], f"{label_mode}_labels", int)


# Texts


def _vocabulary_size(num_words: int | None, kwargs: dict[str, Any]) -> int | None:
    if unknown := kwargs.keys() - {"nb_words"}:
        raise TypeError(f"Unrecognized keyword arguments of `load_data`: {sorted(unknown)}")
    return kwargs.get("nb_words", num_words)


def _encoded(
    texts: np.ndarray,
    labels: np.ndarray,
    num_words: int | None,
    skip_top: int,
    maxlen: int | None,
    start_char: int | None,
    oov_char: int | None,
    index_from: int,
) -> tuple[list[list[int]], np.ndarray]:
    start = [] if start_char is None else [start_char]
    kept = [index for index, text in enumerate(texts) if not maxlen or len(start) + len(text) < maxlen]
    if not kept:
        raise ValueError(f"No text is shorter than maxlen={maxlen}")
    rows = [start + [word + index_from for word in texts[index]] for index in kept]
    known = range(skip_top, num_words or max(map(max, rows)))
    if oov_char is None:
        return [[word for word in row if word in known] for row in rows], labels[kept]
    return [[word if word in known else oov_char for word in row] for row in rows], labels[kept]


def _split_texts(rows: list[list[int]], labels: np.ndarray, count: int) -> Split:
    """Texts of different lengths are an array of lists."""
    train, test = (np.array(x, object if len(set(map(len, x))) > 1 else None) for x in (rows[:count], rows[count:]))
    return (train, labels[:count]), (test, labels[count:])


def load_imdb(
    path: str = "imdb.npz",
    num_words: int | None = None,
    skip_top: int = 0,
    maxlen: int | None = None,
    seed: int | None = 113,
    start_char: int | None = 1,
    oov_char: int | None = 2,
    index_from: int = 3,
    **kwargs: Any,
) -> Split:
    """Reviews of films, and whether they praise. A word is its rank by frequency, plus `index_from`.

    A word outside `skip_top` to `num_words` becomes `oov_char`, or is dropped. Texts of `maxlen` or more are left out,
    and as in TensorFlow 1.15, the training set then fills up with those of the test set.
    """
    num_words = _vocabulary_size(num_words, kwargs)
    arrays = _arrays(path, "imdb.npz", "x_train y_train x_test y_test")
    x, y = _shuffled(seed, arrays[:2], arrays[2:])
    return _split_texts(*_encoded(x, y, num_words, skip_top, maxlen, start_char, oov_char, index_from), len(arrays[0]))


def load_reuters(
    path: str = "reuters.npz",
    num_words: int | None = None,
    skip_top: int = 0,
    maxlen: int | None = None,
    test_split: float = 0.2,
    seed: int | None = 113,
    start_char: int | None = 1,
    oov_char: int | None = 2,
    index_from: int = 3,
    **kwargs: Any,
) -> Split:
    """News items on 46 topics, whose words are numbered as those of `imdb` are."""
    num_words = _vocabulary_size(num_words, kwargs)
    x, y = _shuffled(seed, _arrays(path, "reuters.npz", "x y"))
    rows, labels = _encoded(x, y, num_words, skip_top, maxlen, start_char, oov_char, index_from)
    return _split_texts(rows, labels, int(len(rows) * (1 - test_split)))


def imdb_word_index(path: str = "imdb_word_index.json") -> dict[str, int]:
    """The rank of each word."""
    with open(_cached(path, "imdb_word_index.json"), "rb") as file:
        return json.load(file)


def reuters_word_index(path: str = "reuters_word_index.json") -> dict[str, int]:
    """The rank of each word."""
    with open(_cached(path, "reuters_word_index.json"), "rb") as file:
        return json.load(file)
