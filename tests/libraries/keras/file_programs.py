"""Programs on Keras's files, for TensorFlow 1.15 and fuseflow alike."""

import h5py
import numpy as np


def noise(*shape, key=0):
    return np.random.RandomState(key).uniform(-1, 1, shape).astype(np.float32)


def digest(array):
    flat = np.ravel(array).astype(np.float64)
    return float(flat @ noise(flat.size, key=99))


def doubled_error(y_true, y_pred):
    return 2 * abs(y_true - y_pred)


def nested(keras):
    """Its inner model lists its weights in another order than a file, and has a layer whose name is a path."""
    layers = keras.layers
    inner = [layers.BatchNormalization(input_shape=[3]), layers.Dense(3, trainable=False), layers.Dense(3, name="a/b")]
    x = keras.Input([3], name="x")
    hidden = keras.Sequential(inner, name="inner")(x) * 2.0
    model = keras.Model(x, [layers.Dense(2, name="p")(hidden), layers.Dense(1, "sigmoid", name="q")(hidden)])
    loss = {"p": keras.losses.Huber(0.5), "q": doubled_error}
    metrics = {"p": [keras.metrics.MeanAbsoluteError("size")], "q": "accuracy"}
    model.compile(keras.optimizers.Adam(0.05), loss, metrics, loss_weights=[1.0, 0.5])
    return model


def stack(keras):
    layers = keras.layers
    first = layers.Conv1D(2, 2, kernel_regularizer="l2", input_shape=[4, 2])
    model = keras.Sequential([first, layers.Bidirectional(layers.GRU(2)), layers.Dense(2)])
    rate = keras.optimizers.schedules.InverseTimeDecay(0.1, 1, 1.0)
    model.compile(keras.optimizers.SGD(rate, momentum=0.9), "mse", weighted_metrics=["mae"])
    return model


MODELS = {"nested": nested, "stack": stack}


def step(model):
    targets = [abs(noise(5, *y.shape.as_list()[1:], key=1)) for y in model.outputs]
    return [float(x) for x in model.train_on_batch(noise(5, *model.input_shape[1:]), targets)]


def go_on(model):
    """The second step shows the state that the optimizer had in the first."""
    return step(model) + step(model) + [digest(x) for x in model.get_weights()]


def write(tf, name):
    with tf.Graph().as_default():
        model = MODELS[name](tf.keras)
        model.set_weights([abs(noise(*x.shape, key=i)) for i, x in enumerate(model.get_weights())])
        step(model)
        model.save(f"{name}.h5")
        model.save_weights(f"{name}_weights.h5")
        return go_on(model)


def resume(tf, name):
    with tf.Graph().as_default():
        return go_on(tf.keras.models.load_model(f"{name}.h5", {"doubled_error": doubled_error}))


# For each: a layer, its input, the shapes in the file, and the version and back end that wrote it.
LAYOUTS = {
    "lstm_from_cudnn": (lambda k: k.LSTM(2), [4, 3], [(3, 8), (2, 8), (16,)], b"2.2.4", b"tensorflow"),
    "cudnn_from_lstm": (lambda k: k.CuDNNLSTM(2), [4, 3], [(3, 8), (2, 8), (8,)], b"2.2.4", b"tensorflow"),
    "gru_from_cudnn": (
        lambda k: k.Bidirectional(k.GRU(2, reset_after=True)), [4, 3], [(3, 6), (2, 6), (12,)] * 2, b"2.2.4", None,
    ),
    "cudnn_from_gru": (lambda k: k.CuDNNGRU(2), [4, 3], [(3, 6), (2, 6), (2, 6)], b"2.2.4", None),
    "other_gru": (lambda k: k.GRU(2), [4, 3], [(3, 6), (2, 6), (12,)], b"2.2.4", None),
    "theano": (lambda k: k.Conv2D(2, (2, 3)), [4, 4, 1], [(2, 3, 1, 2), (2,)], b"2.2.4", b"theano"),
    "theano_wrapped": (
        lambda k: k.TimeDistributed(k.Conv1D(2, 3)), [2, 4, 1], [(3, 1, 2), (2,)], b"2.2.4", b"theano",
    ),
    "first_lstm": (lambda k: k.LSTM(2), [4, 3], [(3, 2), (2, 2), (2,)] * 4, None, None),
    "first_gru": (lambda k: k.Bidirectional(k.GRU(2)), [4, 3], [(3, 2), (2, 2), (2,)] * 6, None, None),
    "first_conv1d": (lambda k: k.Conv1D(2, 3), [4, 5], [(3, 1, 5, 2), (2,)], None, None),
    "first_conv1d_leading": (lambda k: k.Conv1D(2, 3), [4, 5], [(2, 5, 3, 1), (2,)], None, None),
    "first_conv2d": (lambda k: k.Conv2D(2, 3), [4, 4, 3], [(3, 3, 3, 2), (2,)], None, None),
    "first_conv2d_leading": (
        lambda k: k.Conv2D(2, (3, 4), data_format="channels_first"), [5, 4, 4], [(2, 5, 3, 4), (2,)], None, None,
    ),
    "first_transposed": (lambda k: k.Conv2DTranspose(2, 3), [4, 4, 5], [(3, 3, 5, 2), (2,)], None, None),
}  # fmt: skip


def rearranged(tf, name):
    make, input_shape, shapes, version, backend = LAYOUTS[name]
    with h5py.File("layout.h5", "w") as file:
        file.attrs.update({key: x for key, x in {"keras_version": version, "backend": backend}.items() if x})
        file.attrs["layer_names"] = np.array([b"layer"])
        file.create_group("layer").attrs["weight_names"] = np.array([b"w%d" % i for i in range(len(shapes))])
        for i, shape in enumerate(shapes):
            file[f"layer/w{i}"] = noise(*shape, key=i)
    with tf.Graph().as_default():
        model = tf.keras.Model()
        model.layer = make(tf.keras.layers)
        model.layer.build(tf.TensorShape([None, *input_shape]))  # a call of cuDNN's would need a GPU
        model.built = True
        try:
            model.load_weights("layout.h5")
        except ValueError:
            return []
        return [digest(x) for x in model.get_weights()]
