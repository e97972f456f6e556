"""Programs look tensors up, and freeze graphs, by the names that TensorFlow 1.15 gave. These were recorded from it."""

import pytest

import fuseflow as tf


def array():
    return tf.TensorArray(tf.float32, 2)


def image(channels=3):
    return tf.zeros([4, 4, channels])


CASES = [
    (lambda **name: tf.concat([image()], 0, **name), "concat/concat", "given/given"),
    (lambda **name: tf.image.rgb_to_hsv(image(), **name), "RGBToHSV", "given"),
    (lambda **name: tf.image.hsv_to_rgb(image(), **name), "HSVToRGB", "given"),
    (lambda **name: tf.image.rgb_to_grayscale(image(), **name), "rgb_to_grayscale", "given"),
    (lambda **name: tf.image.grayscale_to_rgb(image(1), **name), "grayscale_to_rgb", "given"),
    (lambda **name: array().read(0, **name), "TensorArrayReadV3", "given"),
    (lambda **name: array().gather([0], **name), "TensorArrayGatherV3", "given"),
    (lambda **name: array().concat(**name), "TensorArrayConcatV3", "given"),
    (lambda **name: array().size(**name), "TensorArraySizeV3", "given"),
    (lambda **name: array().stack(**name), "TensorArrayStack/TensorArrayGatherV3", "given/given"),
    (
        lambda **name: tf.map_fn(tf.negative, image(), **name),
        "map/TensorArrayStack/TensorArrayGatherV3",
        "given/TensorArrayStack/TensorArrayGatherV3",
    ),
]


@pytest.mark.parametrize("make, default, named", CASES, ids=[default for _, default, _ in CASES])
def test_a_result_has_tensorflows_name(make, default, named):
    assert [make().op.name, make(name="given").op.name] == [default, named]
