"""Trains a small convolutional Keras model on the handwritten digits that come with scikit-learn, and saves it."""

import tempfile

import numpy as np
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

import fuseflow as tf

keras, layers = tf.keras, tf.keras.layers
np.random.seed(0)  # `fit` shuffles with NumPy
tf.set_random_seed(0)

digits = load_digits()
images, labels = digits.images[..., None] / 16, keras.utils.to_categorical(digits.target)
train_x, test_x, train_y, test_y = train_test_split(images, labels, random_state=0)

model = keras.Sequential(
    [
        layers.Conv2D(32, 3, activation="relu", input_shape=(8, 8, 1)),
        layers.MaxPooling2D(),
        layers.Flatten(),
        layers.Dropout(0.2),
        layers.Dense(10, activation="softmax"),
    ]
)
model.compile(keras.optimizers.Adam(0.01), "categorical_crossentropy", metrics=["accuracy"])
model.fit(train_x, train_y, epochs=10, verbose=2)
print(f"trained: accuracy {model.evaluate(test_x, test_y, verbose=0)[1]:.3f}")

with tempfile.TemporaryDirectory() as folder:
    model.save(f"{folder}/digits.h5")  # TensorFlow 1.15 loads this file too, and `fuseflow predict` runs it
    loaded = keras.models.load_model(f"{folder}/digits.h5")
print(f"loaded: accuracy {loaded.evaluate(test_x, test_y, verbose=0)[1]:.3f}")
