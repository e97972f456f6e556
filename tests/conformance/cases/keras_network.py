"""Models as graphs of layers: their order, configurations, copies and checkpoints."""

import json
import os
import tempfile

import numpy as np
from _helpers import raised
from _keras import described, digest, filled, noise, plain

X = noise(4, 3)


def _lines(model):
    lines = []
    model.summary(print_fn=lambda line: lines.append(line.rstrip()))
    return [line for line in lines if line.strip("_=")]


def _outline(config):
    layers = [[layer["name"], layer["inbound_nodes"]] for layer in config["layers"]]
    return plain([layers, config["input_layers"], config["output_layers"]])


def _branching(tf):
    """It has a shared layer, an inner model, plain ops, a tensor as an argument, and a loss and a metric of its own."""
    keras, layers = tf.keras, tf.keras.layers

    class Scaled(layers.Layer):
        def call(self, inputs, by=None):
            return inputs * by

    a, b = keras.Input([3], name="a"), keras.Input([3], name="b")
    shared, inner = layers.Dense(3, name="shared"), keras.Sequential([layers.Dense(3, input_shape=[3])], "inner")
    left = tf.nn.relu(shared(a) * 2.0)
    right = Scaled()(inner(layers.Dropout(0.5)(shared(b), training=False)), by=left)
    model = keras.Model({"x": a, "y": b}, [layers.Dense(1, name="top")(right), left])
    model.add_loss(tf.reduce_mean(tf.square(right)))
    model.add_metric(left, "mean", "left")
    return filled(model), {"Scaled": Scaled}


def a_graph_is_ordered_described_and_rebuilt(tf):
    keras, (model, custom) = tf.keras, _branching(tf)
    results = [_lines(model), _outline(json.loads(model.to_json())["config"]), model.output_names]
    results.append(model.compute_mask(model.input, None))
    with keras.utils.custom_object_scope(custom):
        twin = keras.models.model_from_json(model.to_json())
    for each in model, filled(twin):
        each.compile("sgd", ["mse", None])
        results.append([each.metrics_names, plain(each.test_on_batch([X, -X], X[:, :1])), len(each.layers)])
    return results


def layers_that_only_losses_need_keep_their_order(tf):
    keras, x = tf.keras, tf.keras.Input([3])
    model = keras.Model(x, keras.layers.Dense(1)(x))
    model.add_loss(tf.reduce_mean(keras.layers.Dense(3)(x)))
    model.add_loss(tf.reduce_mean(keras.layers.Dense(3)(keras.layers.Dense(3)(x))))
    twin = keras.Model.from_config(model.get_config())
    return [[layer.name for layer in each.layers if layer.weights] for each in (model, twin)]


def a_model_is_called_again_and_cloned(tf):
    keras, layers = tf.keras, tf.keras.layers
    x = keras.Input([3])
    shared = layers.Dense(3, activity_regularizer="l1", kernel_regularizer="l2")
    model = keras.Model(x, layers.BatchNormalization()(shared(shared(x) + 1)[:, :2]))
    y = keras.Input([3])
    outer = filled(keras.Model(y, [model(y), model(y * 2)]))
    outer.compile("sgd", ["mse", "mae"], loss_weights=[1, 0.5])
    results = [outer.output_names, described(outer.weights), plain(outer.train_on_batch(X, [X[:, :2]] * 2))]
    results += [[digest(w) for w in outer.get_weights()[:4]], len(model.get_updates_for(y)), len(outer.losses)]
    fixed = keras.models.clone_model(model, keras.Input(tensor=tf.constant(X)))
    return [results, digest(filled(fixed).predict(None, steps=1)), [layer.name for layer in fixed.layers][-4:]]


def a_stack_grows_shrinks_and_waits_for_its_shape(tf):
    keras, layers = tf.keras, tf.keras.layers
    stack = keras.Sequential([keras.Input([3]), layers.Dense(2), layers.Dropout(0.1)])
    stack.pop()
    stack.add(keras.Sequential([layers.Dense(5), layers.Flatten()]))
    late = keras.Sequential([layers.Dense(2), layers.Dense(1)])
    states = [raised(late.summary), raised(lambda: late.weights), raised(lambda: stack.add(len))]
    late.spare = [layers.Dense(9)]
    late.build([None, 3])
    twins = [keras.Sequential.from_config(each.get_config()) for each in (stack, late)]
    twins.append(keras.models.clone_model(stack))
    shapes = [stack.output_shape, stack.compute_output_shape((7, 3)).as_list(), stack.get_layer(index=1).name]
    return [states, shapes, _lines(stack), _lines(late), [digest(filled(twin).predict(X)) for twin in twins]]


def bad_graphs_are_refused(tf):
    keras, Dense = tf.keras, tf.keras.layers.Dense
    x, y = keras.Input([3]), keras.Input([3])
    hidden = Dense(1, name="same")(x)
    attempts = [(x, Dense(1, name="same")(hidden)), ([x, x], hidden), (y, hidden), (tf.ones([1, 3]), hidden)]
    model = keras.Model([x, y], hidden)
    others = [lambda: model.get_layer("absent"), lambda: keras.Model(x, hidden, colour=1), lambda: model.fit(X, X)]
    return [[raised(lambda: keras.Model(*ends)) for ends in attempts], list(map(raised, others)), len(model.layers)]  # noqa: B023


def _subclass(tf):
    class Net(tf.keras.Model):
        def __init__(self):
            super().__init__()
            self.gain, self.parts = tf.Variable(1.0, name="gain", use_resource=True), [tf.keras.layers.Dense(3)]
            self.norm, self.seen = tf.keras.layers.BatchNormalization(momentum=0.5), tf.keras.metrics.Mean("seen")

        def call(self, inputs, training=False):
            x = self.parts[0](inputs["values"]) * self.gain
            self.add_loss(tf.reduce_mean(tf.abs(x)))
            self.add_metric(tf.square(x), "mean", "square")
            self.add_metric(self.seen(x))
            if training:
                x = x * 2
            return self.norm(x, training=training) + tf.cast(inputs["counts"], tf.float32)

    return Net()


def a_subclass_may_ask_python_whether_it_trains(tf):
    model, data = _subclass(tf), {"values": X, "counts": np.arange(4)}
    model.compile(tf.keras.optimizers.SGD(0.1), "mse", ["mae"])
    model.predict(data)
    history = filled(model).fit(data, -X, 2, 2, validation_data=(data, X), shuffle=False, verbose=0).history
    names = [
        model.input_names,
        model.output_names,
        [weight.name.partition("/")[2] for weight in model.trainable_weights],
    ]
    return [plain(history), names, digest(model.predict(data)), _lines(model), raised(model.get_config)]


def a_checkpoint_reaches_weights_that_are_made_later(tf):
    keras, layers = tf.keras, tf.keras.layers

    def compiled(*first):
        model = keras.Sequential([*first, layers.Dense(2), layers.Dropout(0.0), layers.Dense(3)])
        model.compile(keras.optimizers.Adam(0.1), "mse")
        return model

    results = []
    for first in lambda: [keras.Input([3])], list:
        with tempfile.TemporaryDirectory() as folder:
            old, new = compiled(*first()), compiled(*first())
            old.predict(X)
            filled(old).train_on_batch(X, X)
            old.save_weights(os.path.join(folder, "w"))
            status = new.load_weights(os.path.join(folder, "w"))
            losses = [float(model.train_on_batch(X, X)) for model in (old, old, new, new)]
            keys = [name for name, _ in tf.train.list_variables(folder) if "bias" in name or "iter" in name]
            results.append([keys, losses, raised(status.assert_consumed)])
    return results
