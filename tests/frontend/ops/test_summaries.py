import io

import numpy as np
import pytest
from helpers import run
from PIL import Image
from recording import recorded

import fuseflow as tf


def values(summary):
    return tf.Summary.FromString(run(summary)).value


def pixels(value):
    return np.array(Image.open(io.BytesIO(value.image.encoded_image_string)))


def test_tags_follow_name_scopes():
    assert tf.summary.merge_all() is None
    with tf.name_scope("train"):
        tf.summary.scalar("the loss", 0.5)
        tf.summary.scalar("the loss", 2)
        tf.summary.scalar("rate", tf.Variable(3.0), family="knobs")
        tf.summary.scalar("apart", 0, collections=["others"])
    found = [(value.tag, value.simple_value) for value in values(tf.summary.merge_all())]
    assert found == [("train/the_loss", 0.5), ("train/the_loss_1", 2), ("knobs/train/knobs/rate", 3)]


def test_histogram():
    x = np.random.default_rng(0).standard_normal(1000)
    histo = values(tf.summary.histogram("h", tf.constant(x)))[0].histo
    np.testing.assert_allclose([histo.min, histo.max, histo.sum, histo.sum_squares], [x.min(), x.max(), x.sum(), x @ x])
    assert np.cumsum(histo.bucket).tolist() == [(x < limit).sum() for limit in histo.bucket_limit]


def test_images_are_scaled_one_by_one():
    batch = np.array([[0, 1, 2], [-2, 0, 1], [np.nan, 0, 0], [1, 1, 1]], np.float32).reshape(4, 1, 3, 1)
    found = values(tf.summary.image("i", batch))
    assert [value.tag for value in found] == ["i/image/0", "i/image/1", "i/image/2"]
    assert [pixels(value).tolist() for value in found] == [[[0, 127, 255]], [[1, 128, 191]], [[255, 0, 0]]]


def test_text():
    [value] = values(tf.summary.text("t", ["é", "b"]))
    assert (value.metadata.plugin_data.plugin_name, value.tensor.string_val) == ("text", ["é".encode(), b"b"])


@pytest.mark.parametrize(
    "build, message",
    [
        (lambda: tf.summary.histogram("h", [np.nan]), "Nan in summary histogram for: h"),
        (lambda: tf.summary.scalar("s", [1, 2]), "not the same shape"),
        (lambda: tf.summary.image("i", tf.zeros([1, 2, 2, 2])), "last dim 1, 3, or 4"),
        (lambda: tf.summary.merge([tf.summary.scalar("s", 1)] * 2), "Duplicate tag s"),
    ],
)
def test_bad_values(build, message):
    with pytest.raises(tf.errors.InvalidArgumentError, match=message):
        run(build())


ALL_KINDS = """
x = np.random.RandomState(0).standard_normal([2, 9, 8, 4]).astype(np.float32)
spoilt = np.where(x > 2, np.float32(np.inf), x)
with tf.name_scope("a"):
    tf.summary.scalar("/b:c", np.int64(3), family="f")
    tf.summary.scalar("one", 0.1)
    for each in (np.round(x * 8), [0], np.zeros(0), np.float64([1e-12, -1e-12, 1e30])):
        tf.summary.histogram("h", tf.constant(each))
    for each in (x, spoilt[..., :3], abs(x[..., :1]), x * 1e-9, x.astype(np.float16), (abs(x) * 50).astype(np.uint8)):
        tf.summary.image("i", tf.constant(each))
    tf.summary.image("first", np.uint8(abs(x) * 9), 1)
    tf.summary.audio("sound", x[0, :, :, :2], 8000, 2)
    tf.summary.text("t", tf.constant([["a", "b"]]))
    tf.summary.tensor_summary("whole", x, "about", display_name="shown")
merged = tf.Session().run(tf.summary.merge_all())
"""


def test_summaries_agree_with_tensorflow(tmp_path):
    exec(ALL_KINDS, scope := {"tf": tf, "np": np})
    recorded("summaries", ALL_KINDS + "with open('summary', 'wb') as file: file.write(merged)", tmp_path)
    ours, theirs = map(tf.Summary.FromString, (scope["merged"], (tmp_path / "summary").read_bytes()))
    for got, want in zip(ours.value, theirs.value, strict=True):
        if want.HasField("image"):
            np.testing.assert_array_equal(pixels(got), pixels(want), want.tag)
            got.image.encoded_image_string = want.image.encoded_image_string
        assert got == want
