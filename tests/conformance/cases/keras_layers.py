"""Keras's layers that are neither recurrent nor shared with tf.layers."""

import numpy as np
from _helpers import raised
from _keras import digest, filled, noise
from _keras_layers import observed, sequences


def merging_with_masks(tf):
    layers = tf.keras.layers
    used = [getattr(layers, name)() for name in ["Add", "Subtract", "Multiply", "Average", "Concatenate"]]
    used += [layers.Maximum(), layers.Minimum(), layers.Concatenate(1), layers.Dot(-1), layers.Dot((1, 1))]
    return observed(tf, used, [sequences(), sequences(key=1)], masked=True)


def merging_of_other_ranks(tf):
    layers, vectors = tf.keras.layers, noise(2, 3)
    return [
        observed(tf, [layers.Add(), layers.Dot((2, 1), normalize=True)], [sequences(), vectors]),
        observed(tf, [layers.Multiply(), layers.Dot((1, 2))], [vectors, sequences()]),
        observed(tf, [layers.Dot(1, normalize=True)], [vectors, noise(2, 3, key=1)]),
    ]


def merging_by_functions(tf):
    layers, inputs = tf.keras.layers, [tf.keras.Input([4, 3]) for _ in range(2)]
    both = [layers.Masking()(inputs[0]), inputs[1]]
    outputs = [getattr(layers, name)(both) for name in ["add", "subtract", "multiply", "average", "maximum", "minimum"]]
    outputs += [layers.concatenate(both), layers.dot(both, 2)]
    masks = [outputs[0]._keras_mask, outputs[-2]._keras_mask]
    values = tf.keras.backend.function(inputs, outputs + masks)([sequences() * [[1], [0], [1], [1]], sequences(key=1)])
    return [[y._keras_history[0].name for y in outputs], [digest(value) for value in values]]


def reshaping_of_sequences(tf):
    layers = tf.keras.layers
    used = [layers.Reshape([2, 6]), layers.Permute([2, 1]), layers.ZeroPadding1D((2, 1)), layers.Cropping1D((1, 0))]
    used += [layers.Cropping1D(), layers.UpSampling1D(3)]
    return [observed(tf, used, sequences(), masked=True), observed(tf, [layers.RepeatVector(2)], noise(2, 3))]


def reshaping_of_images_and_volumes(tf):
    layers, flat, deep = tf.keras.layers, [], []
    for form in "channels_last", "channels_first":
        flat += [layers.ZeroPadding2D((1, 2), form), layers.Cropping2D(((1, 0), (0, 2)), form)]
        flat += [layers.UpSampling2D((2, 3), form), layers.UpSampling2D(2, form, "bilinear")]
        deep += [layers.ZeroPadding3D((1, 2, 0), form), layers.Cropping3D(((0, 1), 1, (1, 0)), form)]
        deep += [layers.UpSampling3D((1, 2, 3), form)]
    return [observed(tf, flat, noise(2, 2, 3, 4)), observed(tf, deep, noise(1, 2, 3, 3, 3))]


def activations_and_normalization(tf):
    layers = tf.keras.layers
    used = [layers.LeakyReLU(), layers.ELU(0.7), layers.ThresholdedReLU(0.2), layers.ReLU(), layers.ReLU(0.5, 0.1, 0.2)]
    used += [layers.PReLU(), layers.PReLU(shared_axes=1, alpha_regularizer="l2"), layers.Softmax(1)]
    used += [layers.ActivityRegularization(0.1, 0.2), layers.Masking(0.5), layers.LayerNormalization()]
    used += [layers.LayerNormalization([1, 2], center=False), layers.LayerNormalization(1, 0.1, scale=False)]
    return observed(tf, used, sequences(), masked=True)


def noise_in_training(tf):
    """Each layer has a seed of its own, or takes one from NumPy."""
    layers, results = tf.keras.layers, []
    np.random.seed(1)
    tf.set_random_seed(2)
    used = [layers.GaussianNoise(0.3), layers.GaussianDropout(0.3), layers.AlphaDropout(0.3, seed=1)]
    results.append(observed(tf, [*used, layers.SpatialDropout1D(0.4, seed=2)], sequences(), training=True))
    for kind, shape in (layers.SpatialDropout2D, [2, 3, 2, 3]), (layers.SpatialDropout3D, [2, 3, 2, 2, 3]):
        used = [kind(0.5, form, seed=3) for form in ("channels_last", "channels_first")]
        results.append(observed(tf, used, noise(*shape), training=True))
    return results


def noise_in_inference(tf):
    layers = tf.keras.layers
    used = [layers.GaussianNoise(0.3), layers.GaussianDropout(0.3), layers.AlphaDropout(0.3)]
    return observed(tf, [*used, layers.SpatialDropout1D(0.4)], sequences(), masked=True, configs=False)


def attention(tf):
    layers, arrays = tf.keras.layers, [sequences(), noise(2, 5, 3)]
    used = [layers.Attention(), layers.Attention(True, causal=True), layers.AdditiveAttention(causal=True)]
    keyed = [layers.Attention(), layers.AdditiveAttention(False)]
    return [
        observed(tf, used, arrays, masked=True, configs=False),
        observed(tf, keyed, [*arrays, noise(2, 5, 3, key=1)], configs=False),
    ]


def locally_connected(tf):
    layers, flat, deep = tf.keras.layers, [], []
    for form, implementation in [(form, n) for form in ("channels_last", "channels_first") for n in (1, 2, 3)]:
        padding = "same" if implementation > 1 and form == "channels_last" else "valid"
        flat.append(layers.LocallyConnected1D(2, 2, 2, padding, form, "tanh", implementation=implementation))
        deep.append(layers.LocallyConnected2D(2, (2, 3), (2, 1), padding, form, implementation=implementation))
    return [observed(tf, flat, noise(2, 5, 4)), observed(tf, deep, noise(2, 4, 4, 4))]


def time_distributed(tf):
    layers, keras = tf.keras.layers, tf.keras
    inner = keras.Sequential([layers.Dense(2, input_shape=[3]), layers.BatchNormalization()])
    used = [layers.Dense(2, activity_regularizer="l1"), layers.BatchNormalization(), layers.Activation("tanh")]
    nested = [layers.Conv1D(2, 2), layers.Flatten(), layers.Masking(), layers.GRU(2)]
    return [
        observed(tf, [layers.TimeDistributed(layer) for layer in used], sequences(), masked=True, training=True),
        observed(tf, [layers.TimeDistributed(inner)], sequences(), masked=True, configs=False),
        observed(tf, [layers.TimeDistributed(layer) for layer in nested], noise(2, 2, 3, 2), configs=False),
    ]


def time_distributed_passes_the_masks_of_words(tf):
    layers, words = tf.keras.layers, tf.keras.Input([None, None], dtype="int32")
    embedded = layers.TimeDistributed(layers.Embedding(5, 2, mask_zero=True))(words)
    in_context = layers.TimeDistributed(layers.SimpleRNN(2, return_sequences=True))(embedded)
    sentences = layers.SimpleRNN(2, return_sequences=True)(layers.TimeDistributed(layers.SimpleRNN(2))(in_context))
    model, ids = filled(tf.keras.Model(words, sentences)), np.array([[[1, 2, 0], [0, 0, 0]], [[3, 0, 4], [1, 0, 0]]])
    return [model.output_shape, model.predict(ids), tf.keras.backend.function([words], [sentences._keras_mask])([ids])]


def time_distributed_asks_a_model_for_its_mask(tf):
    """That calls the model again, so its activity loss counts twice, unless the batch size is known."""
    layers, results = tf.keras.layers, []
    for batch in None, 2:
        inner = tf.keras.Sequential([layers.Dense(1, activity_regularizer="l1", input_shape=[3])])
        x = tf.keras.Input([4, 3], batch)
        model = filled(tf.keras.Model(x, layers.TimeDistributed(inner)(x)))
        model.compile("sgd", "mse")
        results.append(float(model.evaluate(sequences(), sequences(1), verbose=0)))
    return results


def wrong_arguments(tf):
    layers, x, y = tf.keras.layers, tf.keras.Input([4, 3]), tf.keras.Input([5, 2])
    attempts = [
        lambda: layers.add([x, y]),
        lambda: layers.add([x]),
        lambda: layers.subtract([x, x, x]),
        lambda: layers.concatenate([x, y]),
        lambda: layers.dot([x, y], 1),
        lambda: layers.Dot("1"),
        lambda: layers.Permute([0, 1]),
        lambda: layers.Reshape([5]).compute_output_shape(x.shape),
        lambda: layers.ZeroPadding2D((1, 2, 3)),
        lambda: layers.Cropping3D(None),
        lambda: layers.UpSampling2D(interpolation="cubic"),
        lambda: layers.ReLU(-1),
        lambda: layers.LayerNormalization([1, -2])(x),
        lambda: layers.Attention()([x]),
        lambda: layers.LocallyConnected1D(1, 2, padding="same"),
        lambda: layers.TimeDistributed(layers.Dense(1))(tf.keras.Input([3])),
    ]
    return [raised(attempt) for attempt in attempts]
