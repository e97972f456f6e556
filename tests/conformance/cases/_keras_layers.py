"""Observing Keras's layers."""

import numpy as np
from _keras import described, digest, filled, noise, plain


def dense(tf, grads):
    return [tf.zeros([]) if grad is None else tf.convert_to_tensor(grad) for grad in grads]


def weighted_sum(tf, outputs):
    """A loss to which each element matters in its own way."""
    return tf.add_n([tf.reduce_sum(tf.sin(tf.cast(y, tf.float32) + 1)) for y in outputs])


def shapes(tf, structure):
    return [tf.TensorShape(shape).as_list() for shape in tf.nest.flatten(structure)]


def observed(tf, layers, arrays, masked=False, batch=None, configs=True, **options):
    """For each layer: its configuration, shapes, weights, masks, outputs and gradients.

    The arrays are the inputs. With `masked`, the second step of the first example and the first and last steps of
    the second are padding.
    """
    keras, flat = tf.keras, [np.array(x) for x in tf.nest.flatten(arrays)]
    sources = inputs = [keras.Input(x.shape[1:], batch) for x in flat]
    if masked:
        flat[0][0, 1] = flat[0][1, 0] = flat[0][1, -1] = flat[-1][0, -1] = 0
        inputs = [keras.layers.Masking()(x) for x in sources]
    inputs, results, fetches = tf.nest.pack_sequence_as(arrays, inputs), {}, {}
    for layer in layers:
        outputs = tf.nest.flatten(layer(inputs, **options))
        masks = [getattr(y, "_keras_mask", None) for y in outputs]
        results[layer.name] = {
            "shapes": shapes(tf, [y.shape for y in outputs]),
            "weights": described(layer.weights),
            "masked": [mask is not None for mask in masks],
        }
        if configs:
            twin = keras.layers.deserialize(keras.layers.serialize(layer))
            stated = twin.compute_output_shape(tf.nest.map_structure(lambda x: x.shape, inputs))
            results[layer.name].update(config=plain(layer.get_config()), stated=shapes(tf, stated))
        grads = tf.gradients(weighted_sum(tf, outputs), sources + layer.trainable_weights)
        fetches[layer.name] = outputs + [mask for mask in masks if mask is not None] + dense(tf, grads) + layer.losses
    for layer in layers:
        filled(layer)
    for name, values in keras.backend.get_session().run(fetches, dict(zip(sources, flat))).items():
        results[name]["values"] = [digest(value) for value in values]
    return results


def sequences(depth=3, key=0):
    return noise(2, 4, depth, key=key)
