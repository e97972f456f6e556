"""Reads MNIST, or any data set in its form, from four IDX files on disk. It downloads nothing."""

from __future__ import annotations

import gzip
import math
import zlib
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.exports import export
from fuseflow.formats import files, paths
from fuseflow.frontend.graph.scopes import get_default_graph
from fuseflow.frontend.ops.random.seeds import SEED_MODULUS

_UNSIGNED_BYTES = 0x08  # the IDX format's code for the type of the elements
_FAKE_EXAMPLES, _PIXELS, _CLASSES = 10000, 784, 10


def _read_idx(file: BinaryIO, rank: int) -> np.ndarray:
    data, name = file.read(), getattr(file, "name", "The file")
    try:
        data = gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
    except (EOFError, OSError, zlib.error) as error:
        raise ValueError(f"{name} is not a whole gzip file: {error}") from None
    if data[:4] != bytes([0, 0, _UNSIGNED_BYTES, rank]):
        raise ValueError(f"Invalid magic number {int.from_bytes(data[:4])} in MNIST file: {name}")
    shape, start = [int.from_bytes(data[i : i + 4]) for i in range(4, 4 + 4 * rank, 4)], 4 + 4 * rank
    if len(data) < start + math.prod(shape):
        raise ValueError(f"{name} is truncated: it should hold an array of shape {shape}")
    return np.frombuffer(data, np.uint8, math.prod(shape), start).reshape(shape)


@export("examples.tutorials.mnist.input_data.extract_images")
def extract_images(f: BinaryIO) -> np.ndarray:
    """The images of an open file, as bytes indexed by image, row, column and channel."""
    return _read_idx(f, 3)[..., None]


@export("examples.tutorials.mnist.input_data.dense_to_one_hot")
def dense_to_one_hot(labels_dense: np.ndarray, num_classes: int) -> np.ndarray:
    return np.eye(num_classes)[labels_dense.ravel()]


@export("examples.tutorials.mnist.input_data.extract_labels")
def extract_labels(f: BinaryIO, one_hot: bool = False, num_classes: int = _CLASSES) -> np.ndarray:
    labels = _read_idx(f, 1)
    return dense_to_one_hot(labels, num_classes) if one_hot else labels


@export("examples.tutorials.mnist.input_data.DataSet")
class DataSet:
    """Images and labels, served in batches. Making one seeds NumPy's global generator, which shuffles them."""

    def __init__(
        self,
        images: Any,
        labels: Any,
        fake_data: bool = False,
        one_hot: bool = False,
        dtype: Any = dtypes.float32,
        reshape: bool = True,
        seed: int | None = None,
    ) -> None:
        seed = get_default_graph().seed if seed is None else seed
        np.random.seed(None if seed is None else seed % SEED_MODULUS)
        if (dtype := dtypes.as_dtype(dtype).base_dtype) not in (dtypes.uint8, dtypes.float32):
            raise TypeError(f"Invalid image dtype {dtype!r}, expected uint8 or float32")
        if not fake_data:
            if len(images) != len(labels):
                raise ValueError(f"There are {len(images)} images, but {len(labels)} labels")
            if reshape:
                images = images.reshape(len(images), math.prod(images.shape[1:]))
            if dtype is dtypes.float32:
                images = images.astype(np.float32) * np.float32(1 / 255)
        self._images, self._labels, self.one_hot = images, labels, one_hot
        self._num_examples = _FAKE_EXAMPLES if fake_data else len(images)
        self._epochs_completed = self._index_in_epoch = 0

    # Programs reach for the private names, to replace the images or to rewind.
    images = property(lambda self: self._images)
    labels = property(lambda self: self._labels)
    num_examples = property(lambda self: self._num_examples)
    epochs_completed = property(lambda self: self._epochs_completed)

    def _shuffle(self) -> None:
        order = np.random.permutation(self._num_examples)
        self._images, self._labels = self._images[order], self._labels[order]

    def _take(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        part = slice(self._index_in_epoch, self._index_in_epoch + count)
        self._index_in_epoch += count
        return self._images[part], self._labels[part]

    def next_batch(self, batch_size: int, fake_data: bool = False, shuffle: bool = True) -> tuple[Any, Any]:
        """The next images and labels. A batch at the end of an epoch is filled up from the next."""
        if fake_data:
            return [[1] * _PIXELS] * batch_size, [[1] + [0] * (_CLASSES - 1) if self.one_hot else 0] * batch_size
        if shuffle and self._epochs_completed == self._index_in_epoch == 0:
            self._shuffle()
        if batch_size <= (left := self._num_examples - self._index_in_epoch):
            return self._take(batch_size)
        rest = self._take(left)
        self._epochs_completed, self._index_in_epoch = self._epochs_completed + 1, 0
        if shuffle:
            self._shuffle()
        images, labels = map(np.concatenate, zip(rest, self._take(batch_size - left)))
        return images, labels


@export("examples.tutorials.mnist.input_data.Datasets")
class Datasets(NamedTuple):
    train: DataSet
    validation: DataSet
    test: DataSet


def _opened(directory: Any, name: str) -> BinaryIO:
    for spelling in (f"{name}.gz", name, name.replace("-idx", ".idx")):
        if files.isfile(path := paths.join(directory, spelling)):
            return files.open_file(path, "rb")
    message = f"{directory} has no {name}.gz. fuseflow does not download MNIST: put its four files there"
    raise errors.NotFoundError(None, None, message)


@export("examples.tutorials.mnist.input_data.read_data_sets")
def read_data_sets(
    train_dir: Any,
    fake_data: bool = False,
    one_hot: bool = False,
    dtype: Any = dtypes.float32,
    reshape: bool = True,
    validation_size: int = 5000,
    seed: int | None = None,
    source_url: str | None = None,
) -> Datasets:
    """The files in `train_dir`, with or without gzip. The first training images are set aside for validation.

    `source_url` says where missing files would come from, so it has no effect: a missing file is an error.
    """
    if fake_data:
        return Datasets(*(DataSet([], [], True, one_hot, dtype, seed=seed) for _ in Datasets._fields))

    def read(part: str) -> tuple[np.ndarray, np.ndarray]:
        with _opened(train_dir, f"{part}-images-idx3-ubyte") as x, _opened(train_dir, f"{part}-labels-idx1-ubyte") as y:
            return extract_images(x), extract_labels(y, one_hot)

    (images, labels), test = read("train"), read("t10k")
    if not 0 <= (cut := validation_size) <= len(images):
        raise ValueError(f"Validation size should be between 0 and {len(images)}. Received: {validation_size}.")
    parts = (images[cut:], labels[cut:]), (images[:cut], labels[:cut]), test
    return Datasets(*(DataSet(*part, dtype=dtype, reshape=reshape, seed=seed) for part in parts))
