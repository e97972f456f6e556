"""Trains a classifier of handwritten digits, exports it, and runs it from export_digits.c, with no Python."""

import subprocess
import tempfile
from pathlib import Path

from sklearn.datasets import load_digits

import fuseflow as tf


def main() -> None:
    pixels, digits = load_digits(return_X_y=True)
    tf.set_random_seed(0)
    images = tf.placeholder(tf.float32, [None, 64], name="images")
    logits = tf.layers.dense(tf.layers.dense(images / 16, 64, tf.nn.relu), 10)
    train = tf.train.AdamOptimizer(0.01).minimize(tf.losses.sparse_softmax_cross_entropy(digits[10:], logits))

    with tf.Session() as session, tempfile.TemporaryDirectory() as folder:
        session.run(tf.global_variables_initializer())
        for _ in range(100):
            session.run(train, {images: pixels[10:]})
        tf.compile({"digits": tf.argmax(logits, 1)}, images, session=session).export(f"{folder}/classifier.a")

        source = Path(__file__).resolve().with_suffix(".c")
        subprocess.run(["cc", source, "-I.", "classifier.a", "-pthread", "-lm", "-o", "read"], cwd=folder, check=True)
        print("the first ten images are", *digits[:10])
        print("the C program reads     ", end="")
        given = pixels[:10].astype("float32").tobytes()
        print(subprocess.run([f"{folder}/read"], input=given, capture_output=True, check=True).stdout.decode().strip())


if __name__ == "__main__":
    main()
