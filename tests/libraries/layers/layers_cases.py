import numpy as np
from case_tools import batch, data, described, digest, names, steps, text


def layer(kind, shape, *args, named=True, **kwargs):
    def case(tf):
        y = getattr(tf.layers, kind)(batch(tf, *shape), *args, **kwargs)
        return [digest(tf, y), text(tf, described(y)[not named :])]

    return case


def channels_first(name, shape, *args, **kwargs):
    """TensorFlow cannot run these on a CPU, so there the inputs are transposed instead."""

    def case(tf):
        x, function, rank = batch(tf, *shape), getattr(tf.layers, name), len(shape)
        if tf.__name__ == "fuseflow":
            x = tf.transpose(x, [0, rank - 1, *range(1, rank - 1)])
            y = tf.transpose(function(x, *args, data_format="channels_first", **kwargs), [0, *range(2, rank), 1])
        else:
            y = function(x, *args, **kwargs)
        return [digest(tf, y), text(tf, y.shape.as_list())]

    return case


def sharing(tf):
    x, outputs = batch(tf, 2, 3), []
    for reuse in (False, True):
        with tf.variable_scope("net", reuse=reuse):
            outputs += [tf.layers.dense(x, 2), tf.layers.dense(x, 2), tf.layers.dense(x, 2, name="a")]
    outputs += [tf.layers.dense(x, 2, name="b", reuse=reuse) for reuse in (None, True, tf.AUTO_REUSE)]
    outputs += [tf.layers.dense(x, 2), tf.layers.dense(x, 2, reuse=True), tf.layers.dense(x, 2, trainable=False)]
    with tf.name_scope("outer"):
        shared, late = tf.layers.Dense(2), tf.layers.Dense(2, name="b")
        outputs += [shared(x), late(x)]
    with tf.variable_scope("elsewhere"):
        outputs += [shared.apply(x), tf.layers.Dense(1)(x, scope="given")]
    facts = names(outputs), names(tf.trainable_variables()), shared.name, shared.scope_name, shared.dtype
    return text(tf, *facts, shared.count_params(), shared.compute_output_shape([5, 3]).as_list())


def subclass(tf):
    class TwoRNNParts(tf.layers.Layer):
        def __init__(self, **kwargs):
            super().__init__(**kwargs)
            self.parts = [tf.layers.Dense(2, kernel_regularizer="l2"), tf.layers.Dense(2, trainable=False)]

        def build(self, input_shape):
            self.gain = self.add_variable("gain", [input_shape[-1].value])
            self.built = True

        def call(self, x, shift=0.0):
            return self.parts[1](self.parts[0](x * self.gain)) + tf.get_variable("late", []) + shift

    both, x = TwoRNNParts(), batch(tf, 2, 3)
    outputs = [both(x), both(x, shift=1.0), both(data(1, 3))]
    return [outputs, both.losses, text(tf, names(both.trainable_variables), names(both.non_trainable_weights))]


def regularizers(tf):
    x, l2 = batch(tf, 4, 3), tf.contrib.layers.l2_regularizer(0.1)
    for reuse in (False, True):
        tf.layers.dense(x, 2, name="a", kernel_regularizer=l2, bias_regularizer="l1", reuse=reuse)
    tf.layers.dense(x, 2, activity_regularizer=l2)
    with tf.variable_scope("all", regularizer=l2):
        tf.layers.dense(x, 2, kernel_regularizer=l2)
    losses = tf.losses.get_regularization_losses()
    return [losses, text(tf, names(losses[:1]))]


def initial_values(tf):
    x = batch(tf, 2, 3)
    tf.layers.dense(x, 2, kernel_initializer=tf.glorot_uniform_initializer(seed=1), bias_initializer="ones")
    with tf.variable_scope("given", initializer=tf.constant_initializer(3.0)):
        tf.layers.dense(x, 2)
    return steps(tf, tf.global_variables())


def training(tf):
    x = batch(tf, 4, 5, 5, 2)
    start = {"kernel_initializer": tf.glorot_uniform_initializer(seed=1)}
    y = tf.layers.max_pooling2d(tf.layers.conv2d(x, 3, 2, activation=tf.nn.relu, **start), 2, 2)
    y = tf.layers.dense(tf.layers.flatten(y), 1, kernel_constraint=lambda w: tf.clip_by_value(w, -0.2, 0.2), **start)
    loss = tf.reduce_mean(tf.square(y - 1))
    step = tf.train.GradientDescentOptimizer(0.1).minimize(loss)
    return steps(tf, step, step, loss)


def dropout(tf):
    x, flag = batch(tf, 3, 4), tf.placeholder(tf.bool, [])
    chosen = tf.layers.dropout(x, 0.25, seed=2, training=flag)
    fixed = [tf.layers.dropout(x), tf.layers.dropout(x, 0.5, [None, 1], 3, True)]
    return steps(tf, fixed, (chosen, {flag: True}), (chosen, {flag: False}))


def batch_norm(shape, mode="fed", dtype=np.float32, **kwargs):
    def case(tf):
        x, flag = batch(tf, *shape, dtype=dtype) * 2 + 1, tf.placeholder(tf.bool, [])
        gamma = tf.constant_initializer(1.5)
        y = tf.layers.batch_normalization(
            x, momentum=0.8, gamma_initializer=gamma, training=flag if mode == "fed" else mode, **kwargs
        )
        updates = tf.get_collection(tf.GraphKeys.UPDATE_OPS)
        step, state = [digest(tf, y), tf.group(updates)], tf.global_variables()
        facts = text(tf, len(updates), names(tf.trainable_variables()), y.shape.as_list())
        return [facts, steps(tf, (step, {flag: True}), (step, {flag: False}), state)]

    return case


def in_a_loop(tf):
    def body(i, x):
        return i + 1, tf.layers.dense(x, 3, tf.tanh)

    y = tf.while_loop(lambda i, x: i < 3, body, [0, batch(tf, 2, 3)])[1]
    return [y, tf.gradients(y, tf.trainable_variables())]


def in_a_cond(tf):
    x, flag = batch(tf, 4, 3), tf.placeholder_with_default(True, [])
    y = tf.cond(
        flag, lambda: tf.layers.batch_normalization(tf.layers.dense(x, 2, kernel_initializer="ones")), lambda: x
    )
    return steps(tf, y)


CASES = {
    "dense": layer("dense", (2, 3), 4),
    "dense of rank 3": layer("dense", (2, 3, 4), units=2, activation="tanh", use_bias=False),
    "conv1d": layer("conv1d", (2, 7, 2), 3, 3, 2, "same"),
    "conv1d, causal": layer("conv1d", (2, 7, 2), 3, 3, padding="causal", dilation_rate=2),
    "conv2d": layer("conv2d", (2, 5, 6, 2), 3, (2, 3), (2, 1), "SAME", activation="relu", name="c"),
    "conv2d, dilated": layer("conv2d", (2, 6, 6, 2), 3, 2, dilation_rate=(2, 3)),
    "conv2d, channels first": channels_first("conv2d", (2, 5, 6, 2), 3, 2, 2),
    "conv3d": layer("conv3d", (1, 3, 4, 4, 2), 2, 2, use_bias=False),
    "conv2d_transpose": layer("conv2d_transpose", (2, 3, 3, 2), 3, (3, 2), strides=(2, 3)),
    "conv2d_transpose, channels first": channels_first("conv2d_transpose", (2, 3, 2, 2), 3, 3, 2, "same"),
    "conv3d_transpose": layer("conv3d_transpose", (1, 2, 2, 3, 2), 2, 2, 2, "same"),
    "separable_conv1d": layer("separable_conv1d", (2, 7, 2), 3, 3, 2, depth_multiplier=2),
    "separable_conv1d, channels first": channels_first("separable_conv1d", (2, 7, 2), 3, 2, dilation_rate=2),
    "separable_conv2d": layer("separable_conv2d", (2, 5, 5, 2), 3, 2, padding="same", depth_multiplier=2),
    "max_pooling1d": layer("max_pooling1d", (2, 7, 2), 2, 3, named=False),
    "max_pooling2d": layer("max_pooling2d", (2, 5, 5, 2), pool_size=3, strides=2, padding="same"),
    "max_pooling3d": layer("max_pooling3d", (1, 4, 4, 4, 2), 2, 2),
    "average_pooling1d, channels first": channels_first("average_pooling1d", (2, 7, 2), 3, 2, "same"),
    "average_pooling2d": layer("average_pooling2d", (2, 5, 5, 2), 2, 2),
    "average_pooling3d": layer("average_pooling3d", (1, 3, 4, 4, 2), 2, (1, 2, 2), "same"),
    "flatten": layer("flatten", (2, 3, 2)),
    "flatten, channels first": layer("flatten", (2, 3, 2), data_format="channels_first"),
    "flatten a vector": layer("flatten", (3,)),
    "batch norm of rows": batch_norm((4, 3)),
    "batch norm of images": batch_norm((2, 2, 3, 2)),
    "batch norm of images, unfused": batch_norm((2, 2, 3, 2), True, fused=False, center=False),
    "batch norm in inference": batch_norm((2, 2, 3, 2), False, scale=False),
    "batch norm along axis 1": batch_norm((2, 3, 4), True, np.float64, axis=1),
    "batch norm along two axes": batch_norm((4, 2, 3), True, axis=[1, 2]),
    "batch norm, frozen": batch_norm((4, 3), True, trainable=False),
    **{case.__name__: case for case in (sharing, subclass, regularizers, initial_values, training, dropout)},
    "layers in a loop": in_a_loop,
    "layers in a cond": in_a_cond,
}
