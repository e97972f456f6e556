"""Keras's Layer, and the layers that it shares with tf.layers, outside any model."""

import numpy as np
from _helpers import raised
from _keras import described, digest, filled, noise, plain


def _observed(tf, layers, x, **options):
    """For each layer: its configuration, shapes, weights, output, and the gradients of that."""
    inputs, results = tf.keras.Input(x.shape[1:]), []
    outputs = [layer(inputs, **options) for layer in layers]
    for layer in layers:
        filled(layer)
        twin = tf.keras.layers.deserialize(tf.keras.layers.serialize(layer))
        stated = tf.TensorShape(twin.compute_output_shape(inputs.shape)).as_list()
        results.append([plain(layer.get_config()), layer.output_shape, stated, described(layer.weights)])
    total = tf.add_n([tf.reduce_sum(tf.square(output)) for output in outputs])
    grads = tf.gradients(total, [inputs, *(w for layer in layers for w in layer.trainable_weights)])
    return [results, [digest(value) for value in tf.keras.backend.function([inputs], outputs + grads)([x])]]


def layers_of_sequences(tf):
    layers = tf.keras.layers
    used = [layers.Conv1D(2, 2, padding="causal", dilation_rate=2), layers.SeparableConv1D(1, 2, 2), layers.MaxPool1D()]
    used += [layers.GlobalAvgPool1D(), layers.Dense(2, "softmax", kernel_constraint="non_neg"), layers.Flatten()]
    return _observed(tf, [*used, layers.Activation("hard_sigmoid"), layers.Dropout(0.5)], noise(2, 5, 3))


def layers_of_images(tf):
    layers = tf.keras.layers
    used = [layers.Conv2DTranspose(1, 3, 2, padding, (1, 0)) for padding in ("valid", "same")]
    used += [layers.Conv2DTranspose(1, 2, dilation_rate=2), layers.DepthwiseConv2D(2, depth_multiplier=2)]
    used += [layers.Conv2D(1, 2, bias_regularizer="l1"), layers.AvgPool2D(3, 1, "same"), layers.GlobalMaxPool2D()]
    return _observed(tf, used, noise(1, 4, 4, 2))


def batch_norm_in_all_its_forms(tf):
    backend, Norm, results = tf.keras.backend, tf.keras.layers.BatchNormalization, []
    layers = [
        Norm(momentum=0.5, renorm=True, renorm_clipping={"rmin": 0.9, "rmax": 1.1, "dmax": 0.3}, renorm_momentum=0.7),
        Norm(1, 0.5, virtual_batch_size=2, center=False),
        Norm([1, 2], 0.5, scale=False, adjustment=lambda shape: (tf.fill(shape[-1:], 2.0), tf.ones(shape[-1:]))),
    ]
    x = tf.constant(noise(6, 2, 3))
    outputs = [filled(layer) and y for layer in layers for y in [layer(x)]]
    grads = tf.gradients([y * noise(6, 2, 3, key=1) for y in outputs], [x])
    run = backend.function([backend.learning_phase()], outputs + grads)
    update = backend.function([backend.learning_phase()], [x], [op for layer in layers for op in layer.updates])
    for phase in 0, 1:
        results.append([digest(value) for value in run([phase])])
        update([phase])
        results.append([[digest(value) for value in layer.get_weights()] for layer in layers])
    return [[described(layer.weights) for layer in layers], plain(layers[0].get_config()), results]


def attributes_become_weights_and_inner_layers(tf):
    layers = tf.keras.layers

    class Block(layers.Layer):
        def __init__(self):
            super().__init__()
            self.parts, self.named = [layers.Dense(3, activity_regularizer="l1")], {"b": layers.BatchNormalization()}
            self.hidden, self.count = (layers.Dense(3),), tf.Variable(0.0, False, name="count")
            self.dropped = layers.Dense(1)
            self.dropped = None

        def build(self, input_shape):
            self.parts.append(layers.Dense(3, kernel_regularizer="l2"))
            self.gain = self.add_weight("gain", regularizer=lambda w: 3 * w, initializer="ones")
            self.steps = self.add_weight(dtype="int32", trainable=False)

        def call(self, inputs):
            self.add_update([self.count.assign_add(tf.reduce_sum(inputs)), self.steps.assign_add(1)])
            self.add_loss(tf.reduce_sum(inputs), inputs=True)
            return self.hidden[0](self.named["b"](self.parts[1](self.parts[0](inputs)))) * self.gain

    block, first, second = Block(), tf.constant(noise(2, 3)), tf.constant(noise(4, 3))
    names = [block(first).name, block(second).name]
    results = [names, described(block.weights), described(block.non_trainable_weights), block.count_params()]
    for sources in None, first, [first, second]:
        results.append([len(block.get_updates_for(sources)), len(block.get_losses_for(sources))])
    results.append(tf.keras.backend.batch_get_value(filled(block).losses))
    block.trainable = False
    return [results, described(block.weights), block.parts[1].trainable, block.updates, block.dtype]


def masks_and_the_phase_reach_inner_layers(tf):
    layers, seen = tf.keras.layers, []

    class Inner(layers.Layer):
        def call(self, inputs, mask=None, training=None):
            seen.append([mask is not None, training])
            return inputs + 1

    class Outer(layers.Layer):
        def call(self, inputs, **kwargs):
            seen.append(sorted(kwargs))
            return [Inner()(inputs), Inner()(inputs, training=False), layers.Activation("relu")(inputs)]

    ids = tf.keras.Input([3])
    embedded = layers.Embedding(4, 2, mask_zero=True, weights=[noise(4, 2)])(ids)
    outputs = Outer()(embedded, training=True) + Outer()(embedded)
    masked = layers.Lambda(lambda x, mask: x * tf.cast(mask, tf.float32)[..., None], mask=lambda x, mask: mask)
    outputs += [masked(embedded), layers.GlobalAveragePooling1D()(embedded)]
    values = tf.keras.backend.function([ids], [*outputs[-2:], masked.output_mask])([np.array([[2, 0, 1]])])
    return [seen, [getattr(x, "_keras_mask", None) is not None for x in outputs], values]


def nodes_record_the_calls_on_inputs(tf):
    shared, unused = tf.keras.layers.Dense(2), tf.keras.layers.Dense(2)
    unused(tf.ones([1, 3]))
    states = [raised(lambda: unused.input), raised(lambda: unused.get_output_at(0))]
    x = tf.keras.Input([3])
    shared(x)
    shared(tf.keras.Input(batch_shape=[4, 5, 3]) * 2)
    states += [raised(lambda: shared.output_shape), raised(lambda: shared.get_input_at(2)), shared.input is x]
    states += [raised(lambda: shared(tf.ones([1, 4]))), raised(lambda: tf.keras.layers.Dense(1, colour=2))]
    return [states, shared.get_output_shape_at(1), [node.get_config() for node in shared.inbound_nodes]]


def activations_constraints_and_names(tf):
    keras, x = tf.keras, tf.constant(noise(4, 4, 1, 2) * 4)
    outputs = [
        keras.activations.get(name)(x) for name in ["elu", "selu", "softplus", "softsign", "exponential", "softmax"]
    ]
    outputs += [keras.activations.relu(x, *options) for options in [(0.1,), (0.0, 2.0), (0.2, 6, 0), (0.2, 2.0, 0.5)]]
    outputs.append(keras.activations.elu(x, 0.5))
    constraints = [keras.constraints.get(name) for name in ("max_norm", "NonNeg", "unit_norm", "radial_constraint")]
    constraints.append(keras.constraints.MinMaxNorm(4, 5, 0.5, [0, 1]))
    outputs += [constraint(x) for constraint in constraints] + [constraints[3](x[:3, :3])]
    outputs += [keras.regularizers.get(name)(x) for name in ("l1", "l2", "l1_l2")]
    configs = [keras.constraints.serialize(constraint) for constraint in constraints]
    for name in [
        "uniform",
        "normal",
        "truncated_normal",
        "he_normal",
        "lecun_uniform",
        "glorot_normal",
        "orthogonal",
        "one",
        "Constant",
    ]:
        configs.append(keras.initializers.serialize(keras.initializers.get(name)))
    with keras.utils.custom_object_scope({"twice": np.add}):
        found = [keras.activations.get("twice") is np.add]
    found += [raised(lambda: module.get("twice")) for module in (keras.activations, keras.initializers)]
    return [[digest(value) for value in keras.backend.batch_get_value(outputs)], plain(configs), found]


def the_backend_keeps_a_session(tf):
    backend = tf.keras.backend
    total, x = backend.variable(np.ones(2), name="total"), backend.placeholder(ndim=1)
    step = backend.function({"x": x}, {"twice": x * 2}, [(total, total + x)])
    results = [step({"x": np.array([1, 2])}), backend.get_value(total), backend.dtype(total), backend.int_shape(x)]
    backend.set_value(total, [5, 6])
    with backend.learning_phase_scope(1):
        results.append(backend.learning_phase())
    results += [backend.eval(total * 2), backend.learning_phase().name, [backend.get_uid("a") for _ in "aa"]]
    return [results, raised(lambda: backend.set_floatx("int32")), raised(lambda: backend.set_learning_phase(2))]
