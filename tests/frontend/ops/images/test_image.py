import numpy as np
import pytest
from helpers import run
from recording import recorded_test

import fuseflow as tf

test_agrees_with_tensorflow = recorded_test(__file__)


def test_encoded_images_decode_again():
    ramp = np.broadcast_to(np.arange(100, 116, dtype=np.uint8)[:, None, None], [16, 8, 3])
    png, jpeg = run([tf.image.decode_image(encode(ramp)) for encode in (tf.image.encode_png, tf.image.encode_jpeg)])
    np.testing.assert_array_equal(png, ramp)
    np.testing.assert_allclose(jpeg.astype(int), ramp, atol=1)


def test_a_decoded_image_of_any_size_comes_to_one_shape():
    data = tf.placeholder(tf.string)
    y = tf.image.resize_image_with_crop_or_pad(tf.image.decode_image(data, 3), 2, 2)
    assert y.shape.as_list() == [2, 2, None]
    for size, total in (1, 3), (5, 12):
        assert run(y, {data: run(tf.image.encode_png(np.ones([size, size, 1], np.uint8)))}).sum() == total


def test_bad_input_is_an_error():
    with pytest.raises(tf.errors.InvalidArgumentError, match="no valid JPEG"):
        run(tf.image.decode_jpeg(b"text"))
    with pytest.raises(ValueError, match="inside the image"):
        tf.image.crop_to_bounding_box(tf.ones([2, 2, 1]), 1, 0, 2, 2)


@pytest.mark.parametrize("change", [tf.image.flip_left_right, tf.image.rot90, tf.image.per_image_standardization])
def test_an_empty_image_is_an_error(change):
    with pytest.raises(ValueError, match="must be > 0"):
        change(tf.ones([2, 0, 3]))
    image = tf.placeholder(tf.float32, [None, None, 3])
    with pytest.raises(tf.errors.InvalidArgumentError, match="must be > 0"):
        run(change(image), {image: np.ones([2, 0, 3])})


@pytest.mark.parametrize("what", ["contrast", "gamma", "hue", "saturation"])
def test_a_factor_for_each_channel_is_an_error(what):
    factor = tf.placeholder(tf.float32)
    with pytest.raises(tf.errors.InvalidArgumentError, match="must be a scalar"):
        run(getattr(tf.image, f"adjust_{what}")(tf.ones([2, 2, 3]), factor), {factor: [0.1, 0.2, 0.3]})


def test_a_fed_gamma_must_not_be_negative():
    gamma = tf.placeholder(tf.float32, [])
    y = tf.image.adjust_gamma([[[0.5]]], gamma)
    assert run(y, {gamma: 2}) == 0.25
    with pytest.raises(tf.errors.InvalidArgumentError, match="non-negative"):
        run(y, {gamma: -2})
