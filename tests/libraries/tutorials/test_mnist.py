import gzip

import numpy as np
import pytest
from fuseflow.examples.tutorials.mnist import input_data
from recording import recorded

import fuseflow as tf
from fuseflow.api.tensorflow_modules import find_module

IMAGES = np.arange(7 * 6, dtype=np.uint8).reshape(7, 2, 3) * 6
LABELS = np.arange(7, dtype=np.uint8)
FILES = {
    f"{part}-{kind}-idx{x.ndim}-ubyte.gz": gzip.compress(
        np.array([0x800 + x.ndim, *x.shape], ">u4").tobytes() + x.tobytes()
    )
    for part in ("train", "t10k")
    for kind, x in (("images", IMAGES), ("labels", LABELS))
}


@pytest.fixture
def directory(tmp_path):
    for name, contents in FILES.items():
        (tmp_path / name).write_bytes(contents)
    return tmp_path


def test_the_parts_and_their_forms(directory):
    data = input_data.read_data_sets(directory, one_hot=True, validation_size=2)
    assert [part.num_examples for part in data] == [5, 2, 7]
    np.testing.assert_allclose(data.train.images, IMAGES[2:].reshape(5, 6) / 255, 1e-6)
    np.testing.assert_array_equal(data.validation.labels, np.eye(10)[:2])
    raw = input_data.read_data_sets(directory, dtype=tf.uint8, reshape=False, validation_size=0)
    np.testing.assert_array_equal(raw.test.images, IMAGES[..., None])


def test_a_batch_wraps_round(directory):
    train = input_data.read_data_sets(directory, validation_size=2).train
    assert [train.next_batch(3, shuffle=False)[1].tolist() for _ in range(2)] == [[2, 3, 4], [5, 6, 2]]
    assert train.epochs_completed == 1


def test_missing_and_damaged_files(directory):
    (directory / "t10k-labels-idx1-ubyte.gz").write_bytes(b"<html>")
    with pytest.raises(ValueError, match="t10k-labels"):
        input_data.read_data_sets(directory)
    with pytest.raises(tf.errors.NotFoundError, match="does not download"):
        input_data.read_data_sets(directory / "nowhere")


def test_seeded_batches_are_those_of_tensorflow(directory):
    program = f"""
        from pathlib import Path
        from tensorflow.examples.tutorials.mnist import input_data
        for name, contents in {FILES}.items():
            Path(name).write_bytes(contents)
        train = input_data.read_data_sets(".", validation_size=1, seed=3).train
        result = [train.next_batch(4) for _ in range(4)]
    """
    train = input_data.read_data_sets(directory, validation_size=1, seed=3).train
    assert [[x.tolist() for x in train.next_batch(4)] for _ in range(4)] == recorded("mnist", program)


def test_it_is_found_under_its_name_in_tensorflow():
    assert find_module("tensorflow.examples.tutorials.mnist.input_data") is input_data
