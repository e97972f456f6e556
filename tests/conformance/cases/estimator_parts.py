"""Heads, the other canned models and columns, and what goes round an Estimator."""

import glob
import json
import os
import tempfile
from unittest import mock

import numpy as np
from _estimators import contrib, run_from_noise
from _helpers import f32, i64, raised
from _keras import described, filled, noise, plain

ROWS = {"age": f32([0.2, 0.35, 0.5, 0.65, 0.3]), "job": np.array(["cook", "vet", "cook", "pilot", "vet"])}
WEIGHTS = {"w": f32([1, 2, 0.5, 1, 3])}


def _observed(tf, head, labels, **options):
    """A head's predictions, outputs, loss, metrics and gradient."""
    features = {key: tf.constant(value) for key, value in WEIGHTS.items()}
    logits = tf.constant(2 * noise(5, head.logits_dimension))
    labels = labels() if callable(labels) else tf.nest.map_structure(tf.constant, labels)
    served = head.create_estimator_spec(features, "infer", logits)
    judged = head.create_estimator_spec(features, "eval", logits, labels, **options)
    metrics = judged.eval_metric_ops
    pairs = {key: x if isinstance(x, tuple) else (x.result(), x.updates) for key, x in metrics.items()}
    with tf.Session() as sess:
        variables = [v for x in metrics.values() for v in getattr(x, "variables", ())] + tf.local_variables()
        sess.run([tf.variables_initializer(variables), tf.tables_initializer()])
        sess.run([update for _, update in pairs.values()])
        predictions = {str(key): x for key, x in served.predictions.items()}
        values = [predictions, judged.loss, tf.gradients(judged.loss, logits), {key: x[0] for key, x in pairs.items()}]
        return [sess.run(values), {key: type(x).__name__ for key, x in served.export_outputs.items()}]


def heads_of_contrib(tf):
    made, names = contrib(tf).estimator, ["a", "b", "c"]
    watched = {"thresholds": [0.3], "classes_for_class_based_metrics": ["b"]}

    def classes():
        return tf.SparseTensor([[0, 0], [0, 1], [2, 0], [4, 0]], ["a", "c", "b", "b"], [5, 2])

    def absolute(labels, logits):
        return tf.abs(labels - logits)

    penalties = {"regularization_losses": [tf.constant(0.5), tf.constant(0.25)]}
    return [
        _observed(tf, made.binary_classification_head("w", [0.3, 0.6], name="h"), i64([1, 0, 0, 1, 1]), **penalties),
        _observed(tf, made.multi_class_head(3, "w", names), np.array(list("abcca"))),
        _observed(tf, made.multi_label_head(3, "w", label_vocabulary=names, **watched), classes),
        _observed(tf, made.regression_head("w", 2, "weighted_mean", absolute, tf.exp), noise(5, 2, key=1)),
        _observed(tf, made.poisson_regression_head("w"), f32([0, 1, 2, 5, 3])),
        _observed(tf, made.logistic_regression_head(), f32([0, 1, 0.25, 0.5, 1])),
    ]


def heads_of_the_core(tf):
    made = tf.estimator
    both = [made.RegressionHead(name="size"), made.MultiClassHead(3, "w", name="kind")]
    return [
        _observed(tf, made.BinaryClassHead("w", [0.4], ["no", "yes"]), np.array(["no", "yes", "yes", "no", "yes"])),
        _observed(tf, made.MultiLabelHead(2, loss_reduction="sum"), i64([[1, 0], [0, 0], [1, 1], [0, 1], [1, 0]])),
        _observed(tf, made.MultiHead(both, [2.0, 0.5]), {"size": noise(5), "kind": i64([0, 2, 1, 1, 0])}),
    ]


def heads_refuse_wrong_labels(tf):
    made = contrib(tf).estimator
    return [
        raised(lambda: _observed(tf, made.multi_class_head(3), i64([0, 1, 2, 3, 0]))),
        raised(lambda: _observed(tf, made.multi_class_head(3), f32([0, 1, 2, 1, 0]))),
        raised(lambda: _observed(tf, made.binary_classification_head(), f32([0, 1, 2, 1, 0]))),
        raised(lambda: _observed(tf, made.regression_head(label_dimension=2), noise(5))),
        raised(lambda: made.multi_class_head(2)),
        raised(lambda: made.binary_classification_head(thresholds=[1.0])),
    ]


def _trained(tf, estimator, labels):
    class Start(tf.train.SessionRunHook):
        def after_create_session(self, session, coord):
            for variable in session.graph.get_collection("trainable_variables"):
                variable.load(noise(*variable.shape.as_list(), key=variable.op.name), session)

    rows = tf.estimator.inputs.numpy_input_fn(ROWS, labels, 5, shuffle=False)
    estimator.train(rows, hooks=[Start()])
    events = (
        event for file in glob.glob(f"{estimator.model_dir}/events*") for event in tf.train.summary_iterator(file)
    )
    tags = sorted({value.tag for event in events for value in event.summary.value if "queue" not in value.tag})
    return [
        {name: estimator.get_variable_value(name) for name in estimator.get_variable_names()},
        tags,
        estimator.evaluate(rows),
    ]


def canned_models(tf):
    columns = tf.feature_column
    used = [
        columns.numeric_column("age"),
        columns.embedding_column(columns.categorical_column_with_hash_bucket("job", 4), 2),
    ]
    with tempfile.TemporaryDirectory() as folder:
        deep = tf.estimator.DNNClassifier([3], used, f"{folder}/a", 3, activation_fn=tf.tanh, batch_norm=True)
        constant = tf.estimator.BaselineRegressor(f"{folder}/b", optimizer="SGD")
        headed = tf.estimator.LinearEstimator(contrib(tf).estimator.regression_head(), used, f"{folder}/c")
        return [
            _trained(tf, deep, i64([0, 2, 1, 1, 0])),
            _trained(tf, constant, noise(5)),
            _trained(tf, headed, noise(5)),
        ]


def _counter(tf, folder, **options):
    """Its loss is the distance of the global step from 4."""

    def model_fn(features, mode, params):
        step, w = tf.train.get_global_step(), tf.get_variable("w", initializer=float(len(os.path.basename(folder))))
        loss, predictions = tf.abs(tf.cast(step, tf.float32) - 4), {"y": features["x"] * w}
        return tf.estimator.EstimatorSpec(mode, predictions, loss, tf.assign_add(step, 1))

    config = tf.estimator.RunConfig(save_checkpoints_steps=2)
    return tf.estimator.Estimator(model_fn, folder, config, **options)


def _ones(tf):
    return lambda: {"x": tf.ones([2]), "key": tf.constant(["a", "b"])}


def the_best_is_exported_and_training_stops_early(tf):
    receiver = tf.estimator.export.build_raw_serving_input_receiver_fn({"x": tf.placeholder(tf.float32, [None])})
    with tempfile.TemporaryDirectory() as folder:
        estimator = _counter(tf, f"{folder}/abc")
        periods = {"run_every_secs": None, "run_every_steps": 1}
        hook = tf.estimator.experimental.stop_if_no_decrease_hook(estimator, "loss", 3, **periods)
        evaluation = tf.estimator.EvalSpec(
            _ones(tf), 1, exporters=tf.estimator.BestExporter("b", receiver), throttle_secs=0
        )
        tf.estimator.train_and_evaluate(estimator, tf.estimator.TrainSpec(_ones(tf), 30, [hook]), evaluation)
        served = contrib(tf).predictor.from_saved_model(max(glob.glob(f"{folder}/abc/export/b/*")))
        stopped_at = estimator.get_variable_value("global_step")
        return [
            8 <= stopped_at <= 10,
            estimator.get_variable_names(),
            served({"x": [1, 2]}),
            raised(lambda: served({"z": 1})),
        ]


def warm_starts_and_wrappers(tf):
    with tempfile.TemporaryDirectory() as folder:
        first = _counter(tf, f"{folder}/abc").train(_ones(tf), steps=1)
        second = _counter(tf, f"{folder}/a", warm_start_from=first.model_dir).train(_ones(tf), steps=2)
        measured = tf.estimator.add_metrics(second, lambda predictions: {"mean": tf.metrics.mean(predictions["y"])})
        forwarded = contrib(tf).estimator.forward_features(second, "key")
        return [measured.evaluate(_ones(tf), 1), next(forwarded.predict(_ones(tf)))]


def a_tpu_estimator_on_the_host(tf):
    tpu, seen = tf.estimator.tpu, []

    def input_fn(params):
        seen.append([params["batch_size"], params["own"]])
        return tf.ones([params["batch_size"]]), tf.zeros([params["batch_size"]])

    def model_fn(features, labels, mode, params):
        y = features * tf.get_variable("w", initializer=2.0)
        loss, optimizer = tf.reduce_sum(tf.square(y - labels)), tf.train.GradientDescentOptimizer(0.01)
        metrics = (lambda y: {"y": tf.metrics.mean(y)}), [y]
        return tpu.TPUEstimatorSpec(mode, {"y": y}, loss, optimizer.minimize(loss, tf.train.get_global_step()), metrics)

    with tempfile.TemporaryDirectory() as folder:
        config = tpu.RunConfig(tpu.TPUConfig(10), model_dir=folder)
        sizes = {"train_batch_size": 4, "eval_batch_size": 2}
        estimator = tpu.TPUEstimator(model_fn, config=config, params={"own": 1}, use_tpu=False, **sizes)
        return [estimator.train(input_fn, steps=2).evaluate(input_fn, 1), seen]


def run_config_reads_its_task(tf):
    cluster = {"chief": ["a:1"], "worker": ["b:1", "c:1"], "ps": ["d:1"]}
    names = [
        "is_chief",
        "master",
        "task_type",
        "task_id",
        "global_id_in_cluster",
        "num_ps_replicas",
        "num_worker_replicas",
    ]

    def seen(kind, index, cluster=cluster):
        with mock.patch.dict(
            os.environ, TF_CONFIG=json.dumps({"cluster": cluster, "task": {"type": kind, "index": index}})
        ):
            config = tf.estimator.RunConfig()
        return [[getattr(config, name) for name in names], sorted(config.cluster_spec.jobs)]

    tasks = [("chief", 0), ("worker", 1), ("ps", 0), ("evaluator", 0)]
    errors = [raised(lambda: seen("worker", 2)), raised(lambda: seen("worker", 0, {"worker": ["a:1"]}))]
    changed = tf.estimator.RunConfig().replace(save_checkpoints_steps=3)
    return [
        [seen(*task) for task in tasks],
        errors,
        changed.save_checkpoints_secs,
        raised(lambda: changed.replace(master="a")),
    ]


def columns_as_layers(tf):
    columns = tf.feature_column
    ids = columns.categorical_column_with_vocabulary_list("code", [10, 20], num_oov_buckets=2)
    hashed = columns.categorical_column_with_hash_bucket("code", 5, tf.int64)
    buckets = columns.bucketized_column(columns.numeric_column("size", 2), [0.0, 0.5])
    used = [columns.embedding_column(ids, 2, "sum"), columns.indicator_column(hashed), buckets]
    used.append(columns.indicator_column(columns.crossed_column([buckets, ids], 6, 3)))
    features = {"code": tf.constant([[10, 33], [-1, 20]]), "size": tf.constant(noise(2, 2))}
    layer = tf.keras.layers.DenseFeatures(used)
    output = layer(features)
    twin = tf.keras.layers.DenseFeatures.from_config(json.loads(json.dumps(layer.get_config())))
    configs = [
        plain(column) for column in twin.get_config()["feature_columns"] if column["class_name"] != "EmbeddingColumn"
    ]
    return [described(layer.weights), run_from_noise(tf, output), configs]


def columns_of_sequences(tf):
    columns = tf.feature_column
    words = columns.sequence_categorical_column_with_vocabulary_list("words", ["a", "b"])
    used = [
        columns.embedding_column(words, 2),
        columns.indicator_column(words),
        columns.sequence_numeric_column("x", 2, -1.0),
    ]
    features = {
        "words": tf.SparseTensor([[0, 0], [0, 1], [1, 0]], ["b", "z", "a"], [3, 2]),
        "x": tf.SparseTensor([[0, 0], [0, 1], [0, 2], [0, 3], [1, 0], [1, 1]], noise(6), [3, 4]),
    }
    outputs = tf.keras.experimental.SequenceFeatures(used)(features)
    return [run_from_noise(tf, outputs), raised(lambda: columns.input_layer(features, used[:1]))]


def columns_refuse_wrong_arguments(tf):
    columns = tf.feature_column
    number, ids = columns.numeric_column("a"), columns.categorical_column_with_identity("b", 3)
    attempts = [
        lambda: columns.numeric_column("a", [0]),
        lambda: columns.numeric_column("a", [1.5]),
        lambda: columns.numeric_column("a", [2], [1, 2, 3]),
        lambda: columns.numeric_column("a", dtype=tf.int32, default_value=0.5),
        lambda: columns.bucketized_column(number, [1, 1]),
        lambda: columns.categorical_column_with_vocabulary_list("a", ["x", "x"]),
        lambda: columns.categorical_column_with_vocabulary_list("a", ["x"], default_value=0, num_oov_buckets=1),
        lambda: columns.categorical_column_with_identity("a", 3, 3),
        lambda: columns.crossed_column([columns.categorical_column_with_hash_bucket("a", 3), ids], 4),
        lambda: columns.input_layer({"a": [1.0]}, [number, columns.numeric_column("a", 2)]),
        lambda: run_from_noise(tf, columns.linear_model({"b": [3]}, [ids])),
    ]
    specs = tf.estimator.regressor_parse_example_spec([number, ids], "y", label_dimension=2, weight_column="w")
    return [list(map(raised, attempts)), {key: [x.dtype.name, getattr(x, "shape", None)] for key, x in specs.items()}]


def a_keras_model_becomes_an_estimator(tf):
    layers = tf.keras.layers
    model = tf.keras.Sequential(
        [layers.Dense(3, "tanh", input_shape=[2], name="a"), layers.Dense(2, "softmax", name="b")]
    )
    filled(model).compile(tf.keras.optimizers.SGD(0.1, 0.5), "sparse_categorical_crossentropy", ["accuracy"])
    rows = tf.estimator.inputs.numpy_input_fn({"a_input": noise(5, 2)}, i64([0, 1, 1, 0, 1]), 3, shuffle=False)
    with tempfile.TemporaryDirectory() as folder:
        estimator = tf.keras.estimator.model_to_estimator(model, model_dir=folder).train(rows)
        return [estimator.evaluate(rows), next(estimator.predict(rows)), estimator.get_variable_names()]


def the_input_goes_on_where_it_stopped(tf):
    def model_fn(features, mode):
        total = tf.get_variable("total", initializer=0.0)
        step = tf.group(total.assign(total * 10 + features), tf.train.get_global_step().assign_add(1))
        return tf.estimator.EstimatorSpec(mode, loss=features, train_op=step)

    with tempfile.TemporaryDirectory() as folder:
        estimator = tf.estimator.Estimator(model_fn, folder)
        for _ in range(2):
            hook = tf.data.experimental.CheckpointInputPipelineHook(estimator)
            estimator.train(lambda: tf.data.Dataset.from_tensor_slices(f32([1, 2, 3, 4, 5])), [hook], 2)
        return estimator.get_variable_value("total")
