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
