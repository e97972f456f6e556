"""Estimators, and the feature columns that they use."""

import glob
import os
import re
import tempfile

import numpy as np
from _estimators import run_from_noise
from _helpers import f32, i64, raised, ramp, run
from _keras import described, noise

X, Y = noise(10, 2, key="x"), noise(10, 1, key="y")
PEOPLE = {
    "age": f32([0.2, 0.35, 0.5, 0.65, 0.3, 0.45]),
    "city": np.array(["oslo", "lima", "rome", "oslo", "kiev", "lima"]),
    "job": np.array(["cook", "vet", "cook", "pilot", "vet", "vet"]),
}


def _rows(tf, epochs=None):
    """An input function whose epoch is batches of 4, 4 and 2 rows."""
    return lambda: tf.data.Dataset.from_tensor_slices(({"x": X}, Y)).batch(4).repeat(epochs)


def _regression(tf, folder, warm_start_from=None, **config):
    def model_fn(features, labels, mode, params):
        with tf.variable_scope("line"):
            w, b = tf.get_variable("w", initializer=f32([[0.5], [-1]])), tf.get_variable("b", initializer=0.25)
        y = tf.add(tf.matmul(features["x"], w), b, name="y")
        if mode == tf.estimator.ModeKeys.PREDICT:
            return tf.estimator.EstimatorSpec(mode, {"y": y, "above": y[:, 0] > 0})
        loss = tf.losses.mean_squared_error(labels, y)
        train_op = tf.train.MomentumOptimizer(params["rate"], 0.5).minimize(loss, tf.train.get_global_step())
        metrics = {"error": tf.metrics.mean_absolute_error(labels, y)}
        return tf.estimator.EstimatorSpec(mode, loss=loss, train_op=train_op, eval_metric_ops=metrics)

    return tf.estimator.Estimator(model_fn, folder, tf.estimator.RunConfig(**config), {"rate": 0.1}, warm_start_from)


def _state(estimator):
    return {name: estimator.get_variable_value(name) for name in estimator.get_variable_names()}


def _files(folder):
    """The paths under a folder, without the times, host names and shard numbers in them."""
    paths = [os.path.join(parent, name) for parent, _, names in os.walk(folder) for name in names]
    parts = [
        re.sub(r"\.out\.tfevents.*|-\d+-of-\d+$", "", os.path.relpath(path, folder)).split(os.sep) for path in paths
    ]
    return sorted({"/".join("TIME" if part.isdigit() else part for part in path) for path in parts})


def _logged(tf, folder, tag):
    events = [event for file in sorted(glob.glob(f"{folder}/events*")) for event in tf.train.summary_iterator(file)]
    return [[event.step, value.simple_value] for event in events for value in event.summary.value if value.tag == tag]


def _people(tf, labels=None, **extra):
    features = {**PEOPLE, **extra}
    return lambda: tf.data.Dataset.from_tensor_slices(features if labels is None else (features, labels)).batch(4)


def _from_noise(tf):
    """A hook that replaces the random start of a canned estimator, by name."""

    class Start(tf.train.SessionRunHook):
        def after_create_session(self, session, coord):
            for variable in session.graph.get_collection(tf.GraphKeys.TRAINABLE_VARIABLES):
                key = variable.op.name.replace("/part_0", "")
                variable.load(noise(*variable.shape.as_list(), key=key), session)

    return Start()


def _signatures(meta_graph):
    def tensors(infos):
        return {key: [info.dtype, [dim.size for dim in info.tensor_shape.dim]] for key, info in infos.items()}

    signatures = meta_graph.signature_def.items()
    return {name: [one.method_name, tensors(one.inputs), tensors(one.outputs)] for name, one in signatures}


def _serve(sess, signature, **inputs):
    feeds = {signature.inputs[key].name: value for key, value in inputs.items()}
    return sess.run({key: info.name for key, info in signature.outputs.items()}, feeds)


def steps_add_and_max_steps_cap(tf):
    """`steps` adds to the checkpoint, `max_steps` is absolute, input restarts each time, and its end stops training."""
    with tempfile.TemporaryDirectory() as folder:
        estimator, reached = _regression(tf, folder), []
        for epochs, limit in (
            (None, {"steps": 2}),
            (None, {"max_steps": 4}),
            (None, {"max_steps": 3}),
            (1, {"steps": 9}),
        ):
            reached.append(estimator.train(_rows(tf, epochs), **limit).get_variable_value("global_step"))
        limits = [{"steps": 1, "max_steps": 9}, {"steps": 0}, {"max_steps": 0}]
        errors = [raised(lambda: estimator.train(_rows(tf), **limit)) for limit in limits]
        return [reached, _state(_regression(tf, folder)), errors]


def evaluate_averages_batches_and_predict_splits_them(tf):
    """The loss is a mean over batches and a metric one over rows. With no checkpoint, the initial values are used."""
    with tempfile.TemporaryDirectory() as folder:
        estimator = _regression(tf, folder)
        untrained = [estimator.latest_checkpoint(), raised(estimator.get_variable_names)]
        untrained += [estimator.evaluate(_rows(tf, 1)), next(estimator.predict(_rows(tf, 1)))]
        estimator.train(_rows(tf), steps=3)
        first = os.path.join(folder, "model.ckpt-0")
        return {
            "untrained": untrained,
            "whole": estimator.evaluate(_rows(tf, 1)),
            "two_steps": estimator.evaluate(_rows(tf), steps=2, name="short"),
            "older": estimator.evaluate(_rows(tf, 1), checkpoint_path=first, name="older"),
            "rows": list(estimator.predict(_rows(tf, 1)))[-3:],
            "batches": list(estimator.predict(_rows(tf, 1), ["above"], yield_single_examples=False)),
            "absent_key": raised(lambda: next(estimator.predict(_rows(tf, 1), ["absent"]))),
            "summary": _logged(tf, estimator.eval_dir("short"), "error"),
        }


def hooks_and_listeners_see_each_stage(tf):
    calls = []

    class Hook(tf.train.SessionRunHook):
        def __init__(self, name, stop_after=None):
            self.name, self.left = name, stop_after

        def begin(self):
            calls.append([self.name, "begin", tf.get_default_graph().finalized])

        def after_create_session(self, session, coord):
            calls.append([self.name, "session", session.graph.finalized])

        def before_run(self, context):
            return tf.train.SessionRunArgs({"y": "y:0"})

        def after_run(self, context, values):
            calls.append([self.name, "run", len(values.results["y"])])
            self.left = self.left and self.left - 1
            if self.left == 0:
                context.request_stop()

        def end(self, session):
            calls.append([self.name, "end", session.run(tf.train.get_global_step(session.graph))])

    class Listener(tf.train.CheckpointSaverListener):
        def after_save(self, session, step):
            saved.append(int(step))

    with tempfile.TemporaryDirectory() as folder:
        estimator, saved = _regression(tf, folder, save_checkpoints_steps=2), []
        estimator.train(_rows(tf), hooks=[Hook("train", stop_after=3)], saving_listeners=[Listener()])
        estimator.evaluate(_rows(tf, 1), hooks=[Hook("evaluate")])
        list(estimator.predict(_rows(tf, 1), hooks=[Hook("predict")]))
    return [calls, saved]


def functions_get_the_arguments_they_name(tf):
    """Also: RunConfig's defaults, the checks on a model function and its spec, and a loss that is NaN."""
    seen, Spec = [], tf.estimator.EstimatorSpec

    def input_fn(mode, params):
        seen.append([mode, params])
        return tf.constant(params["value"])

    def model_fn(features, mode, params, config):
        seen.append([mode, config.tf_random_seed, tf.get_default_graph().seed, tf.train.get_global_step().name])
        return Spec(mode, features[None], tf.log(features), tf.assign_add(tf.train.get_global_step(), 1))

    def attempt(function, value=1.0):
        with tempfile.TemporaryDirectory() as folder:
            config = tf.estimator.RunConfig().replace(tf_random_seed=7)
            estimator = tf.estimator.Estimator(function, folder, config, {"value": value})
            estimator.train(input_fn, steps=1).evaluate(input_fn, steps=1)
            next(estimator.predict(input_fn))

    attempt(model_fn)
    names = "save_checkpoints_secs save_checkpoints_steps save_summary_steps keep_checkpoint_max log_step_count_steps"
    names += " is_chief master task_type task_id num_ps_replicas num_worker_replicas model_dir"
    return {
        "seen": list(seen),
        "defaults": {name: getattr(tf.estimator.RunConfig(), name) for name in names.split()},
        "steps_unset_secs": tf.estimator.RunConfig(save_checkpoints_steps=5).save_checkpoints_secs,
        "steps_and_secs": raised(lambda: tf.estimator.RunConfig(save_checkpoints_steps=5, save_checkpoints_secs=5)),
        "nan": raised(lambda: attempt(model_fn, -1.0)),
        "unknown_argument": raised(lambda: attempt(lambda features, params, other: None)),
        "params_unused": raised(lambda: attempt(lambda features: None)),
        "not_a_spec": raised(lambda: attempt(lambda features, params: features)),
        "no_train_op": raised(lambda: Spec("train", loss=tf.constant(1.0))),
        "vector_loss": raised(lambda: Spec("eval", loss=tf.ones(2))),
        "bare_metric": raised(lambda: Spec("eval", loss=tf.ones([]), eval_metric_ops={"m": tf.ones([])})),
    }


def numpy_input_fn_batches_across_epochs(tf):
    def batches(*args, **options):
        with tf.Graph().as_default():
            batch, results = tf.estimator.inputs.numpy_input_fn(*args, **options)(), []
            with tf.train.MonitoredSession() as sess:
                while not sess.should_stop():
                    results.append(sess.run(batch))
            return results

    shuffled = batches(np.arange(9), batch_size=4, shuffle=True)
    return {
        "dictionary": batches({"a": ramp(5, 2), "b": np.arange(5)}, np.arange(5) > 2, 4, num_epochs=2, shuffle=False),
        "array": batches(np.arange(3.0), {"y": np.array(["a", "b", "c"])}, 2, shuffle=False),
        "shuffled": [[len(batch) for batch in shuffled], np.sort(np.concatenate(shuffled))],
        "shuffle_unset": raised(lambda: batches(np.arange(3))),
        "uneven": raised(lambda: batches({"a": np.arange(3)}, np.arange(4), shuffle=False)),
    }


def exported_model_serves_predictions(tf):
    def receiver():
        doubled = tf.placeholder(tf.float32, [None, 2], "doubled")
        return tf.estimator.export.ServingInputReceiver({"x": doubled / 2}, {"doubled": doubled})

    with tempfile.TemporaryDirectory() as folder, tf.Session() as sess:
        estimator, base = _regression(tf, os.path.join(folder, "model")), os.path.join(folder, "export")
        untrained = raised(lambda: estimator.export_saved_model(base, receiver))
        extra = {"notes/state": os.path.join(folder, "model", "checkpoint")}
        path = estimator.train(_rows(tf), steps=3).export_saved_model(base, receiver, assets_extra=extra)
        meta_graph = tf.saved_model.loader.load(sess, ["serve"], path)
        served = _serve(sess, meta_graph.signature_def["serving_default"], doubled=2 * X[:3])
        saved = tf.train.list_variables(os.path.join(path.decode(), "variables", "variables"))
        return [untrained, type(path).__name__, _files(base), _signatures(meta_graph), served, saved]


def train_and_evaluate_exports(tf):
    """With no throttle, each checkpoint but the first is evaluated, and each exporter keeps its own share."""
    with tempfile.TemporaryDirectory() as folder:
        receiver = tf.estimator.export.build_raw_serving_input_receiver_fn({"x": tf.placeholder(tf.float32, [None, 2])})
        exporters = [tf.estimator.LatestExporter("latest", receiver, exports_to_keep=2)]
        exporters.append(tf.estimator.FinalExporter("final", receiver))
        estimator = _regression(tf, folder, save_checkpoints_steps=2)
        evaluation = tf.estimator.EvalSpec(_rows(tf, 1), None, "held", exporters=exporters, throttle_secs=0)
        results, exports = tf.estimator.train_and_evaluate(estimator, tf.estimator.TrainSpec(_rows(tf), 5), evaluation)
        return {
            "results": results,
            "exports": [os.path.relpath(os.path.dirname(path.decode()), folder) for path in exports],
            "kept": [len(os.listdir(os.path.join(folder, "export", name))) for name in ("latest", "final")],
            "evaluations": _logged(tf, os.path.join(folder, "eval_held"), "loss"),
        }


def linear_classifier_trains_by_ftrl(tf):
    """The binary head sums its loss over a batch, takes a weight column, and names its classes."""
    columns = tf.feature_column
    used = [columns.numeric_column("age"), columns.categorical_column_with_vocabulary_list("city", ["oslo", "lima"])]
    rows = _people(tf, np.array(["no", "yes", "yes", "no", "no", "yes"]), weight=f32([1, 2, 1, 0.5, 1, 3]))
    with tempfile.TemporaryDirectory() as folder:
        estimator = tf.estimator.LinearClassifier(used, folder, weight_column="weight", label_vocabulary=["no", "yes"])
        estimator.train(lambda: rows().repeat(3))
        return [_state(estimator), estimator.evaluate(rows), next(estimator.predict(_people(tf)))]


def combined_regressor_has_two_optimizers(tf):
    """Each part has its own default rate, and the step advances once."""
    columns = tf.feature_column
    wide = [columns.crossed_column(["city", "job"], 7)]
    deep = [
        columns.numeric_column("age"),
        columns.indicator_column(columns.categorical_column_with_hash_bucket("job", 3)),
    ]
    rows = _people(tf, noise(6, 2))
    with tempfile.TemporaryDirectory() as folder:
        estimator = tf.estimator.DNNLinearCombinedRegressor(
            folder, wide, dnn_feature_columns=deep, dnn_hidden_units=[3], label_dimension=2
        )
        estimator.train(lambda: rows().repeat(2), hooks=[_from_noise(tf)])
        return [_state(estimator), estimator.evaluate(rows), next(estimator.predict(_people(tf)))]


def canned_export_parses_examples(tf):
    """A binary head exports four signatures, and the vocabulary file travels as an asset."""
    columns, example = tf.feature_column, tf.train.Example()
    example.features.feature["age"].float_list.value.append(0.4)
    example.features.feature["city"].bytes_list.value.extend([b"lima", b"bern"])
    with tempfile.TemporaryDirectory() as folder, tf.Session() as sess:
        vocabulary = os.path.join(folder, "cities.txt")
        with open(vocabulary, "w") as file:
            file.write("oslo\nlima\n")
        used = [columns.numeric_column("age", default_value=0.5)]
        used.append(columns.categorical_column_with_vocabulary_file("city", vocabulary, num_oov_buckets=1))
        receiver = tf.estimator.export.build_parsing_serving_input_receiver_fn(columns.make_parse_example_spec(used))
        estimator = tf.estimator.LinearClassifier(used, os.path.join(folder, "model"))
        path = estimator.train(_people(tf, i64([0, 1, 1, 0, 1, 1]))).export_saved_model(folder, receiver).decode()
        os.remove(vocabulary)
        meta_graph = tf.saved_model.loader.load(sess, ["serve"], path)
        served = _serve(sess, meta_graph.signature_def["serving_default"], inputs=[example.SerializeToString(), b""])
        return [_files(path), _signatures(meta_graph), served]


def input_layer_sorts_dense_columns_by_name(tf):
    """Numeric, bucketized and indicator columns; "" and -1 mean absent, and a boundary belongs to the bucket above."""
    columns = tf.feature_column
    size = columns.numeric_column("size", [2], normalizer_fn=lambda x: x * 2)
    words = columns.categorical_column_with_vocabulary_list("words", ["a", "b", "c"])
    used = [
        columns.indicator_column(words),
        size,
        columns.bucketized_column(size, [0, 2, 4]),
        columns.numeric_column("count", dtype=tf.int64),
        columns.indicator_column(columns.categorical_column_with_identity("Id", 3, default_value=0)),
        columns.indicator_column(columns.categorical_column_with_vocabulary_list("code", [10, 20], default_value=1)),
        columns.indicator_column(columns.weighted_categorical_column(words, "weights")),
    ]
    features = {"size": f32([[-1, 1], [0, 2.5]]), "count": i64([3, 4]), "Id": i64([[2, -1], [7, 0]])}
    features.update(words=[["c", "a", "c"], ["b", "z", ""]], weights=f32([[1, 2, 4], [0.5, 8, 0]]), code=i64([10, 30]))
    pieces = {}
    whole = columns.input_layer(
        {key: tf.constant(value) for key, value in features.items()}, used, cols_to_output_tensors=pieces
    )
    return {
        "values": run_from_noise(tf, [whole, {column.name: piece for column, piece in pieces.items()}]),
        "shape": whole.shape.as_list(),
        "categorical": raised(lambda: columns.input_layer(features, [words])),
        "absent": raised(lambda: columns.input_layer({}, [size])),
    }


def embedding_columns_combine_and_share(tf):
    """Each combiner, with weights, an empty row and `max_norm`. Shared columns have one table, and sum its gradient."""
    columns = tf.feature_column
    seen, liked = (columns.categorical_column_with_identity(key, 4) for key in ("seen", "liked"))
    weighted = columns.weighted_categorical_column(seen, "weights")
    features = {"seen": tf.constant([[0, 3, 3], [-1, -1, -1], [2, -1, -1]]), "liked": tf.constant([[1], [3], [2]])}
    features["weights"] = tf.constant([[1, 2, 0.5], [0, 0, 0], [3, 0, 0]])
    used = [[columns.embedding_column(weighted, 2, combiner)] for combiner in ("mean", "sqrtn", "sum")]
    used += [[columns.embedding_column(seen, 2, max_norm=0.5)], columns.shared_embedding_columns([seen, liked], 2)]
    outputs = [columns.input_layer(features, group) for group in used]
    gradient = tf.gradients(outputs[-1], tf.trainable_variables()[-1])[0]
    return [
        described(tf.trainable_variables()),
        [column.name for column in used[-1]],
        type(gradient).__name__,
        run_from_noise(tf, [outputs, tf.convert_to_tensor(gradient)]),
    ]


def linear_model_and_parse_spec(tf):
    columns = tf.feature_column
    size = columns.numeric_column("size", [2], default_value=[1, 2])
    tags = columns.categorical_column_with_identity("tags", 3)
    used = [size, columns.bucketized_column(size, [0]), columns.weighted_categorical_column(tags, "weights")]
    features = {"size": tf.constant([[-1.0, 2], [3, 0]]), "tags": tf.constant([[0, 2], [1, -1]])}
    features["weights"] = tf.constant([[0.5, 2], [3, 0]])
    outputs = [columns.linear_model(features, used, 2), columns.linear_model(features, [tags], sparse_combiner="mean")]
    spec = columns.make_parse_example_spec([*used, columns.crossed_column(["city", tags], 5)])
    spec = {key: [type(one).__name__, one.dtype.name, getattr(one, "default_value", None)] for key, one in spec.items()}
    return [described(tf.trainable_variables()), run(tf, outputs), run_from_noise(tf, outputs), spec]
