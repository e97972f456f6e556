"""Trains a small network to read scikit-learn's 8 x 8 handwritten digits, and tests it on images it has not seen."""

import numpy as np
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from tqdm import trange

import fuseflow as tf

SEED = 0
EPOCHS = 40
BATCH_SIZE = 64


def dense(x: tf.Tensor, units: int, name: str) -> tf.Tensor:
    with tf.variable_scope(name):
        weights = tf.get_variable("weights", [x.shape[-1], units])
        biases = tf.get_variable("biases", [units], initializer=tf.zeros_initializer())
        return tf.matmul(x, weights) + biases


def main() -> None:
    pixels, digits = load_digits(return_X_y=True)
    train_x, test_x, train_y, test_y = train_test_split(pixels / 16, digits, stratify=digits, random_state=SEED)

    tf.set_random_seed(SEED)
    images = tf.placeholder(tf.float32, [None, 64], name="images")
    labels = tf.placeholder(tf.int64, [None], name="labels")
    logits = dense(tf.nn.relu(dense(images, 128, "hidden")), 10, "output")
    loss = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels=labels, logits=logits))
    train = tf.train.AdamOptimizer(0.003).minimize(loss)
    accuracy = tf.reduce_mean(tf.cast(tf.equal(tf.argmax(logits, 1), labels), tf.float32))

    shuffler = np.random.default_rng(SEED)
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        for _ in (progress := trange(EPOCHS, unit="epoch")):
            order, losses = shuffler.permutation(len(train_x)), []
            for start in range(0, len(order), BATCH_SIZE):
                batch = order[start : start + BATCH_SIZE]
                batch_loss, _ = session.run([loss, train], {images: train_x[batch], labels: train_y[batch]})
                losses.append(batch_loss)
            progress.set_postfix(loss=f"{np.mean(losses):.4f}", refresh=False)
        print(f"held-out accuracy: {session.run(accuracy, {images: test_x, labels: test_y}):.1%}")


if __name__ == "__main__":
    main()
