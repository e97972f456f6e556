"""Losses, metrics, optimizers, and the loops that use them."""

import contextlib
import importlib
import io
import re
import tempfile

import numpy as np
from _helpers import raised
from _keras import digest, filled, noise, plain

X, Y, CLASSES = noise(6, 3), noise(6, 2, key="y"), np.array([0, 1, 1, 0, 1, 1])
QUIET = {"shuffle": False, "verbose": 0}


def _model(tf, *layers, loss="mse", **options):
    model = filled(tf.keras.Sequential([tf.keras.Input([3]), *(layers or [tf.keras.layers.Dense(2)])]))
    model.compile("sgd", loss, **options)
    return model


def _classes(module, base):
    kinds = {name: getattr(module, name) for name in dir(module)}
    return {
        name: kind
        for name, kind in kinds.items()
        if isinstance(kind, type) and issubclass(kind, base) and kind is not base
    }


def every_loss_and_its_gradient(tf):
    losses, guess = tf.keras.losses, tf.constant(abs(noise(2, 2, 3)))
    hot, indices, results, configs = tf.one_hot([[0, 2], [1, 1]], 3), tf.constant([[0, 2], [1, 1]]), [], []
    made = [kind() for kind in _classes(losses, losses.Loss).values()]
    made += [losses.CategoricalCrossentropy(True, 0.2, "sum"), losses.BinaryCrossentropy(False, 0.2, "none")]
    for loss in made:
        weights = [[2.0], [0.5]] if "huber" not in loss.name else 3.0
        results.append(loss(indices if "sparse" in loss.name else hot, guess, tf.constant(weights)))
        configs.append(losses.deserialize(losses.serialize(loss)).get_config())
    results += [
        losses.hinge(hot * 3 - 1, guess),
        losses.sparse_categorical_crossentropy(indices[:, :1] * [[1] * 3] // 2, guess, axis=1),
    ]
    results += tf.gradients([tf.reduce_sum(result) for result in results], [guess])
    return [plain(configs), [digest(value) for value in tf.keras.backend.batch_get_value(results)]]


def every_metric_over_two_batches(tf):
    metrics, backend = tf.keras.metrics, tf.keras.backend
    options = {"MeanIoU": [3], "MeanRelativeError": [[[2.0, 0, 1]]], "TopKCategoricalAccuracy": [2], "AUC": [5]}
    options.update(
        SparseTopKCategoricalAccuracy=[2], SensitivityAtSpecificity=[0.5, 6], SpecificityAtSensitivity=[0.7, 6]
    )
    made = [kind(*options.get(name, [])) for name, kind in _classes(metrics, metrics.Metric).items()]
    made += [metrics.AUC(6, "PR"), metrics.AUC(curve="PR", summation_method="minoring", thresholds=[0.6, 0.2])]
    made += [metrics.Precision(top_k=2), metrics.Recall([0.2, 0.6], class_id=1)]
    labels, guess = tf.placeholder(tf.int32, [4]), tf.placeholder(tf.float32, [4, 3])
    weights, updates = tf.constant([1.0, 2, 0, 0.5]), []
    for metric in made:
        kind = type(metric).__name__
        given = [tf.one_hot(labels, 3), guess]
        given = {"MeanIoU": [labels, tf.argmax(guess, 1)], "Accuracy": [labels, tf.argmax(guess, 1)]}.get(kind, given)
        given = [labels[:, None], guess] if "Sparse" in kind else given
        given = [guess] if kind in ("Mean", "Sum", "MeanTensor") else given
        updates.append(metric.update_state(*given, None if metric is made[-1] else weights))
    for key in 0, 1:
        backend.get_session().run(updates, {labels: [key, 2, 1, 0], guess: abs(noise(4, 3, key=key))})
    values = backend.batch_get_value([metric.result() for metric in made])
    made[0].reset_states()
    return [values, plain([metric.get_config() for metric in made]), backend.eval(made[0].result())]


def _descended(tf, optimizers):
    """Three steps of each, on a dense gradient and on one of some rows."""
    backend, rows = tf.keras.backend, tf.placeholder(tf.int32, [3])
    weights, updates = [], []
    for optimizer in optimizers:
        dense, table = (
            backend.variable([0.5, -2.0], constraint=lambda w: tf.minimum(w, 0.45)),
            backend.variable(noise(3, 1)),
        )
        updates += optimizer.get_updates(tf.reduce_sum(dense**2 * tf.gather(table, rows) ** 2), [dense, table])
        weights.append([dense, table, *optimizer.weights[-1:]])
    step = backend.function([rows], [tf.identity(rows)], updates)
    for given in [0, 0, 1], [2, 2, 2], [0, 1, 1]:
        step([np.array(given)])
    values = backend.get_session().run(weights)
    return [[[digest(x) for x in row] for row in values], [len(each.weights) for each in optimizers]]


def every_optimizer(tf):
    kinds = tf.keras.optimizers
    made = [kinds.SGD(0.1, decay=0.5), kinds.SGD(lr=0.1, momentum=0.5, nesterov=True), kinds.Adam(0.1, amsgrad=True)]
    made += [kinds.Adam(kinds.schedules.PiecewiseConstantDecay([0], [0.1, 0.02]), clipnorm=0.5), kinds.Adamax(0.1)]
    made += [kinds.RMSprop(0.1, centered=True), kinds.RMSprop(0.1, momentum=0.5, epsilon=0.1), kinds.Nadam(0.1)]
    made += [kinds.Adagrad(tf.keras.experimental.CosineDecay(0.1, 4), clipvalue=0.3), kinds.Adadelta(1.0, epsilon=0.01)]
    made.append(kinds.Ftrl(0.1, l1_regularization_strength=0.01, l2_regularization_strength=0.1))
    configs = [kinds.serialize(kinds.deserialize(kinds.serialize(each))) for each in made]
    results = _descended(tf, made)
    made[0].lr = 0.25
    return [
        plain(configs),
        results,
        tf.keras.backend.get_value(made[0].learning_rate),
        [w.name for w in made[7].weights],
    ]


def the_older_optimizers(tf):
    tf_name = tf.__name__.split(".")[0]
    if tf_name == "fuseflow":
        tf.install_as_tensorflow()
    kinds = importlib.import_module("tensorflow.python.keras.optimizers")
    made = [kinds.SGD(0.1, 0.5, nesterov=True), kinds.RMSprop(0.1), kinds.Adagrad(0.1), kinds.Adadelta(epsilon=0.01)]
    made += [kinds.Adam(0.1, amsgrad=True), kinds.Adamax(0.1, clipvalue=0.3), kinds.Nadam(0.1)]
    return [plain([each.get_config() for each in made]), _descended(tf, made)]


def a_metric_and_an_optimizer_of_ones_own(tf):
    class Largest(tf.keras.metrics.Metric):
        def __init__(self):
            super().__init__()
            self.largest = self.add_weight("largest", initializer="zeros")

        def update_state(self, y_true, y_pred, sample_weight=None):
            self.largest.assign(tf.maximum(self.largest, tf.reduce_max(y_pred)))

        def result(self):
            return self.largest

    class Signs(tf.keras.optimizers.Optimizer):
        def __init__(self):
            super().__init__("Signs")
            self._set_hyper("learning_rate", 0.125)

        def _resource_apply_dense(self, grad, var):
            return var.assign_sub(tf.sign(grad) * self._get_hyper("learning_rate", var.dtype))

        def _create_slots(self, var_list):
            pass

        def get_config(self):
            return {}

    model = _model(tf)
    model.compile(Signs(), lambda truth, guess: tf.abs(truth - guess), [Largest(), "mae", "mae"])
    return plain(model.fit(X, Y, 4, 2, **QUIET).history)


def data_comes_in_many_forms(tf):
    layers = tf.keras.layers
    model = _model(tf, layers.Dense(2, "softmax"), loss="sparse_categorical_crossentropy", metrics=["ce"])
    results = [
        model.evaluate([X.tolist()], CLASSES.tolist(), verbose=0),
        model.evaluate([X], {"dense": CLASSES}, verbose=0),
    ]
    results.append(model.evaluate(tf.constant(X), tf.constant(CLASSES), steps=2, verbose=0))
    weighted = tf.data.Dataset.from_tensor_slices((X, CLASSES, X[:, 0] + 1)).batch(4)
    results.append(model.evaluate(weighted, steps=2, verbose=0))
    results.append(model.fit(X, CLASSES, steps_per_epoch=2, class_weight={0: 2.0, 1: 1.0}, verbose=0).history)
    results.append(model.fit(weighted.filter(lambda *_: True), epochs=2, verbose=0).history)
    np.random.seed(0)
    for shuffle in True, "batch":
        results.append(
            model.fit(X, CLASSES, 2, 3, 0, validation_split=0.2, validation_freq=[2], shuffle=shuffle).history
        )
    attempts = [(X[:, :2], CLASSES), (X, CLASSES[:3]), ({"absent": X}, CLASSES), (weighted, CLASSES)]
    errors = [raised(lambda: model.fit(*data, verbose=0)) for data in [*attempts, (weighted.repeat(),)]]  # noqa: B023
    errors += [raised(lambda: _model(tf).fit(X, CLASSES)), raised(lambda: model.fit(X, CLASSES, class_weight={0: 1}))]
    return [plain(results), errors]


def targets_and_weights_of_other_forms(tf):
    model = _model(tf, target_tensors=[tf.constant(Y)])
    results = [model.train_on_batch(X, sample_weight=X[:, 0] + 1)]
    model.compile(tf.train.AdamOptimizer(0.1), "mse")
    results.append(model.fit(tf.data.Dataset.from_tensor_slices((X, CLASSES)).batch(3), verbose=0).history)
    with tempfile.TemporaryDirectory() as folder:
        model.save_weights(f"{folder}/w")
        results += [model.train_on_batch(X, Y), model.train_on_batch(X, Y), model.load_weights(f"{folder}/w") and 0]
        results += [model.train_on_batch(X, Y), model.train_on_batch(X, Y)]
    model.compile("sgd", lambda truth, guess: tf.reduce_max(guess))
    results.append(model.fit_generator(((X[:2], Y[:2]) for _ in range(99)), 1, validation_data=(X, Y), **QUIET).history)
    mean = tf.keras.metrics.Mean()
    results += [tf.keras.backend.eval(mean(noise(2, size, 2), sample_weight=[1, 3])) for size in (1, 4)]
    return plain(results)


def callbacks_hear_of_everything(tf):
    heard = []

    class Listener(tf.keras.callbacks.Callback):
        pass

    def hook(name):
        return lambda self, *args, logs=None: heard.append(
            [name, *(sorted(x) if isinstance(x, dict) else x for x in args[:1] if x is not None and x != {})]
        )

    for name in dir(Listener):
        if name.startswith("on_") and not name.startswith("on_batch"):
            setattr(Listener, name, hook(name))
    model, listener = _model(tf, metrics=["mae"]), Listener()
    with contextlib.redirect_stdout(io.StringIO()) as shown:
        model.fit(X, Y, 4, 2, 2, [listener], validation_data=(X, Y), validation_freq=2, shuffle=False)
        params = plain(listener.params)
        model.evaluate(X, Y, callbacks=[listener])
        model.predict(X, callbacks=[listener])
    lines = [re.sub(r"\d+(s \d+.?s/|s )", "", line.split("\r")[-1]) for line in shown.getvalue().split("\n")]
    stopped = model.fit(X, Y * np.nan, 2, 3, callbacks=[tf.keras.callbacks.TerminateOnNaN()], verbose=0)
    return [heard, {key: params[key] for key in params if key != "verbose"}, lines, stopped.epoch]


def tensorboard_gets_scalars_and_histograms(tf):
    model, events = _model(tf), []
    with tempfile.TemporaryDirectory() as folder:
        board = tf.keras.callbacks.TensorBoard(
            folder, 2, write_graph=False, write_images=True, update_freq=5, profile_batch=0
        )
        model.fit(X, Y, 3, 2, callbacks=[board], validation_data=(X[:2], Y[:2]), **QUIET)
        for path in sorted(tf.gfile.Glob(f"{folder}/events*")):
            for event in tf.train.summary_iterator(path):
                events += [[x.tag, event.step, x.simple_value, x.histo.num, x.image.width] for x in event.summary.value]
    return sorted(events)
