"""Trains, saves and loads models with the Keras of PyPI, 2.2.4 or 2.3.1. TensorFlow 1.15 runs this too."""

import os
import pickle

import numpy as np

os.environ["KERAS_HOME"] = os.getcwd()

import keras  # noqa: E402
from keras import layers  # noqa: E402

MODELS = {
    "convolution": lambda: [
        layers.Conv2D(2, 3, activation="relu", input_shape=(6, 6, 1)),
        layers.MaxPooling2D(),
        layers.Flatten(),
    ],
    "masked_lstm": lambda: [layers.Embedding(5, 3, mask_zero=True, input_length=4), layers.LSTM(2)],
    "batch_norm": lambda: [layers.BatchNormalization(input_shape=(2, 2, 3)), layers.GlobalMaxPooling2D()],
}


def data_for(model):
    random, shape = np.random.RandomState(0), (8, *model.input_shape[1:])
    x = random.randint(5, size=shape) if len(shape) == 2 else random.randn(*shape)
    return x, np.eye(2)[random.randint(2, size=8)]


def trained(name):
    """The figures of a model, which is then saved as NAME.h5 and NAME_weights.h5."""
    keras.backend.clear_session()
    model = keras.Sequential([*MODELS[name](), layers.Dense(2, activation="softmax")])
    random = np.random.RandomState(1)
    model.set_weights([random.uniform(0.1, 0.9, weight.shape) for weight in model.get_weights()])
    model.compile(keras.optimizers.SGD(0.1, momentum=0.9), "categorical_crossentropy")
    losses = model.fit(*data_for(model), epochs=3, shuffle=False, verbose=0).history["loss"]
    model.save(f"{name}.h5")
    model.save_weights(f"{name}_weights.h5")
    return [float(x) for x in (*losses, *model.predict(data_for(model)[0])[:, 0])]


def resumed(name):
    """The losses of two more steps from NAME.h5, of which the second rests on the optimizer's state."""
    keras.backend.clear_session()
    model = keras.models.load_model(f"{name}.h5")
    return [float(model.train_on_batch(*data_for(model))) for _ in range(2)]


def copied(name):
    """The sum of the weights after they have come by each of the other routes."""
    keras.backend.clear_session()
    model = keras.models.load_model(f"{name}.h5", compile=False)
    copies = [keras.models.model_from_json(model.to_json()), keras.models.model_from_json(model.to_json())]
    copies[0].load_weights(f"{name}_weights.h5")
    copies[1].load_weights(f"{name}.h5", by_name=True)
    copies.append(pickle.loads(pickle.dumps(model)))
    return [float(sum(weight.sum() for weight in copy.get_weights())) for copy in copies]
