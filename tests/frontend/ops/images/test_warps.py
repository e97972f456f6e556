import numpy as np
import pytest
from helpers import fed, normal, run
from three_ways import three_tests

import fuseflow as tf

theirs, test_as_program, test_imported, test_exported = three_tests(__file__)


def test_a_glimpse_outside_its_image_is_noise_in_the_range_of_that():
    images = np.float32([0, 10])[:, None, None, None] + np.linspace(0, 1, 9, dtype=np.float32).reshape(3, 3, 1)
    seen = fed(lambda x: tf.image.extract_glimpse(x, [20, 20], [[50.0, 50.0]] * 2), images).reshape(2, -1)
    np.testing.assert_allclose([seen.min(1), seen.max(1)], [[0, 10], [1, 11]], atol=0.1)


@pytest.mark.parametrize("window", [[0, 0, 5, 4], [-1, 0, 2, 2], [1, 1, 0, 2], [0, 0, -1, -1]])
def test_a_crop_window_must_lie_inside_the_jpeg(window):
    with pytest.raises(tf.errors.InvalidArgumentError, match="DecodeAndCropJpeg"):
        fed(
            lambda x: tf.image.decode_and_crop_jpeg(tf.image.encode_jpeg(tf.zeros([4, 4, 3], tf.uint8)), x),
            np.int32(window),
        )


def test_each_image_needs_a_transform():
    with pytest.raises(tf.errors.InvalidArgumentError, match="ImageProjectiveTransformV2"):
        run(tf.contrib.image.rotate(normal(3, 2, 2, 1), [1.0, 2.0]))


def test_an_image_that_needs_no_change_is_passed_on():
    image = tf.zeros([2, 2, 1], tf.uint8)
    assert tf.image.central_crop(image, 1) is tf.image.convert_image_dtype(image, tf.uint8).op.inputs[0] is image
