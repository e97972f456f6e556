import numpy as np
import pytest
from helpers import fed, normal, run

import fuseflow as tf

ROW = np.float32([0, 10, 20, 50]).reshape(1, 1, 4, 1)


@pytest.mark.parametrize(
    ("options", "positions"),
    [
        ({}, np.arange(6) * 4 / 6),
        ({"align_corners": True}, np.arange(6) * 3 / 5),
        ({"half_pixel_centers": True}, (np.arange(6) + 0.5) * 4 / 6 - 0.5),
    ],
)
def test_bilinear_resizing_interpolates(options, positions):
    got = fed(lambda x, size: tf.image.resize_bilinear(x, size, **options), ROW, np.int32([2, 6]))
    np.testing.assert_allclose(got[0, :, :, 0], [np.interp(positions, range(4), ROW.ravel())] * 2, 1e-5)


def test_nearest_resizing_repeats():
    x = np.arange(6, dtype=np.uint8).reshape(1, 2, 3, 1)
    got = fed(lambda x: tf.image.resize_nearest_neighbor(x, [4, 6]), x)
    np.testing.assert_array_equal(got, x.repeat(2, 1).repeat(2, 2), strict=True)


@pytest.mark.parametrize("resize", [tf.image.resize_bilinear, tf.image.resize_nearest_neighbor])
def test_the_gradient_of_resizing_is_its_transpose(resize):
    x, weights = tf.constant(normal(2, 3, 4, 2)), normal(2, 5, 3, 2, seed=1)
    y = resize(x, [5, 3])
    np.testing.assert_allclose(
        *run([tf.reduce_sum(y * weights), tf.reduce_sum(x * tf.gradients(y, x, weights)[0])]), 1e-4
    )


def test_crops_may_flip_and_leave_the_image():
    boxes = np.float32([[0, 1, 0, 0], [0, 0.5, 0, 1.5]])
    got = fed(lambda boxes: tf.image.crop_and_resize(ROW, boxes, [0, 0], [1, 3], extrapolation_value=-1), boxes)
    assert got.reshape(2, 3).tolist() == [[50, 15, 0], [15, 50, -1]]
    with pytest.raises(tf.errors.InvalidArgumentError, match="box index 1"):
        run(tf.image.crop_and_resize(ROW, boxes, [0, 1], [1, 3]))


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_a_pixel_reaches_only_the_areas_that_cover_it(bad):
    image, size = tf.placeholder(tf.float32, [1, None, None, 1]), tf.placeholder(tf.int32, [2])
    y = tf.image.resize_area(image, size)
    with tf.Session() as session:
        for old, new in [((6, 6), (3, 2)), ((7, 5), (2, 8)), ((9, 10), (4, 4)), ((5, 3), (5, 6))]:
            x = normal(1, *old, 1)
            x[0, 2, 1] = bad
            # With each pixel cut into as many parts as there are new ones, the areas are whole blocks.
            parts = x[0, ..., 0].repeat(new[0], 0).repeat(new[1], 1).reshape(new[0], old[0], new[1], old[1])
            got = session.run(y, {image: x, size: new})[0, ..., 0]
            np.testing.assert_allclose(got, parts.mean((1, 3)), atol=1e-5)


def test_samples_outside_the_image_give_the_boxes_no_nan():
    image = normal(1, 5, 5, 1)
    spoilt = image.copy()
    spoilt[0, 0] = np.nan
    boxes = tf.constant([[-0.4, 0.3, 0.6, 0.7]])
    got, want = run([tf.gradients(tf.image.crop_and_resize(x, boxes, [0], [2, 2]), boxes)[0] for x in (spoilt, image)])
    np.testing.assert_allclose(got, want)


@pytest.mark.parametrize("flags", [{}, {"align_corners": True}, {"half_pixel_centers": True}])
def test_a_decoded_image_is_resized_to_the_same_bits_as_a_fed_one(flags):
    pixels, size = tf.placeholder(tf.uint8, [None, None, 3]), tf.placeholder(tf.int32, [2])

    def resized(image):
        corner = tf.shape(image) // 4
        forms = image, tf.image.convert_image_dtype(image, tf.float32)[corner[0] :, corner[1] :]
        return [tf.image.resize_bilinear(x[None], size, **flags) for x in forms]

    pairs, random = (
        [resized(pixels), resized(tf.image.decode_png(tf.image.encode_png(pixels), 3))],
        np.random.RandomState(0),
    )
    with tf.Session() as session:
        for shape in [(37, 41, 23, 70), (5, 9, 40, 33), (1, 1, 3, 1), *random.randint(1, 60, (20, 4))]:
            feeds = {pixels: random.randint(256, size=(*shape[:2], 3)), size: shape[2:]}
            for wanted, found in zip(*session.run(pairs, feeds)):
                np.testing.assert_array_equal(found, wanted)
