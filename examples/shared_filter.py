"""One two-layer convolution filter for two photographs: `variable_scope` and `get_variable` share its variables."""

import numpy as np
from sklearn.datasets import load_sample_image

import fuseflow as tf


def conv_relu(images: tf.Tensor, channels: int) -> tf.Tensor:
    shape = [5, 5, images.shape[-1], channels]
    weights = tf.get_variable("weights", shape, initializer=tf.random_normal_initializer(stddev=0.1))
    biases = tf.get_variable("biases", [channels], initializer=tf.constant_initializer(0.1))
    return tf.nn.relu(tf.nn.conv2d(images, weights, strides=[1, 1, 1, 1], padding="SAME") + biases)


def image_filter(images: tf.Tensor) -> tf.Tensor:
    with tf.variable_scope("conv1"):
        hidden = conv_relu(images, channels=8)
    with tf.variable_scope("conv2"):
        return conv_relu(hidden, channels=3)


def main() -> None:
    tf.set_random_seed(0)
    first = tf.placeholder(tf.float32, [1, None, None, 3])
    second = tf.placeholder(tf.float32, [1, None, None, 3])
    with tf.variable_scope("filter") as scope:
        first_filtered = image_filter(first)
        scope.reuse_variables()  # without this, the second call fails: its variables exist already
        second_filtered = image_filter(second)

    for variable in tf.global_variables():
        print(variable.name, variable.shape)

    china, flower = (load_sample_image(name)[np.newaxis] / 255 for name in ("china.jpg", "flower.jpg"))
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        filtered = session.run({"china": first_filtered, "flower": second_filtered}, {first: china, second: flower})
    for name, image in filtered.items():
        print(f"{name}: shape {image.shape}, mean {image.mean():.4f}")


if __name__ == "__main__":
    main()
