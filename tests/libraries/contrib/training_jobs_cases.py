"""Jobs that write files: training and evaluation loops, summary writers and warm starts."""

import functools
import glob
import json
import os
import tempfile

import numpy as np
from case_tools import data, text


def in_a_folder(case):
    @functools.wraps(case)
    def run(tf):
        with tempfile.TemporaryDirectory() as folder:
            with tf.Graph().as_default():
                found = case(tf, folder)
            tf.summary.FileWriterCache.clear()
        return [text(tf, x) if isinstance(x, list) else tf.constant(x) for x in found]

    return run


def events_in(tf, folder):
    return [event for path in sorted(glob.glob(folder + "/events*")) for event in tf.train.summary_iterator(path)]


def scalars_in(tf, folder):
    return [(e.step, v.tag, round(v.simple_value, 4)) for e in events_in(tf, folder) for v in e.summary.value]


def model(tf, x, labels):
    start = tf.constant_initializer(data(x.shape[1].value, 3))
    logits = tf.contrib.slim.fully_connected(x, 3, None, weights_initializer=start)
    return logits, tf.losses.sparse_softmax_cross_entropy(labels, logits)


def provided(tf, folder):
    """Batches of four from a file of Examples with PNG images."""
    slim, decoders = tf.contrib.slim, tf.contrib.slim.tfexample_decoder
    pixels = np.random.RandomState(0).randint(0, 255, (8, 2, 2, 1)).astype(np.uint8)
    with tf.Session() as session, tf.python_io.TFRecordWriter(folder + "/data") as writer:
        for i, png in enumerate(session.run([tf.image.encode_png(image) for image in pixels])):
            example = tf.train.Example()
            example.features.feature["image/encoded"].bytes_list.value.append(png)
            example.features.feature["label"].int64_list.value.append(i % 3)
            for key in ("ymin", "xmin", "ymax", "xmax"):
                example.features.feature["box/" + key].float_list.value.extend([len(key) * i, ord(key[0])])
            writer.write(example.SerializeToString())
    features = {"box/" + key: tf.VarLenFeature(tf.float32) for key in ("ymin", "xmin", "ymax", "xmax")}
    features["image/encoded"], features["label"] = tf.FixedLenFeature((), tf.string), tf.FixedLenFeature([], tf.int64)
    features["image/format"] = tf.FixedLenFeature((), tf.string, "png")
    handlers = {"image": decoders.Image(shape=[2, 2, 1], channels=1), "label": decoders.Tensor("label")}
    handlers["box"] = decoders.BoundingBox(prefix="box/")
    dataset = slim.dataset.Dataset(
        folder + "/da*", tf.TFRecordReader, decoders.TFExampleDecoder(features, handlers), 8, {}
    )
    image, label, box = slim.dataset_data_provider.DatasetDataProvider(dataset, shuffle=False).get(list(handlers))
    x = tf.concat([tf.to_float(tf.reshape(image, [4])), tf.reduce_sum(box, 0)], 0) / 255
    return slim.prefetch_queue.prefetch_queue(tf.train.batch([x, label], 4)).dequeue()


@in_a_folder
def slim_job(tf, folder):
    slim = tf.contrib.slim
    _, loss = model(tf, *provided(tf, folder))
    train = slim.learning.create_train_op(loss, tf.train.MomentumOptimizer(0.1, 0.9))
    last = slim.learning.train(train, folder, number_of_steps=5)
    with tf.Graph().as_default():
        x, labels = provided(tf, folder)
        logits, loss = model(tf, x, labels)
        metrics = {
            "right": slim.metrics.streaming_accuracy(tf.argmax(logits, 1), labels),
            "loss": tf.metrics.mean(loss),
        }
        values, updates = slim.metrics.aggregate_metric_map(metrics)
        tf.summary.scalar("loss", values["loss"])
        slim.get_or_create_global_step()
        path, logs = tf.train.latest_checkpoint(folder), folder + "/eval"
        found = slim.evaluation.evaluate_once("", path, logs, 2, eval_op=list(updates.values()), final_op=values)
    return last, found["right"], found["loss"], [x for x in scalars_in(tf, logs) if "full" not in x[1]]


@in_a_folder
def training_job(tf, folder):
    training, labels = tf.contrib.training, [0, 2, 1, 1]
    _, loss = model(tf, tf.constant(data(4, 2, seed=1)), labels)
    train = training.create_train_op(
        loss, tf.train.AdamOptimizer(0.1), transform_grads_fn=training.clip_gradient_norms_fn(0.1)
    )
    hooks = [tf.train.StopAtStepHook(7), tf.train.ProfilerHook(3, output_dir=folder)]
    last = training.train(train, folder, hooks=hooks)
    timelines = sorted(glob.glob(folder + "/timeline*"))
    assert all(json.loads(tf.gfile.GFile(path).read())["traceEvents"] for path in timelines)
    with tf.Graph().as_default():
        value, update = tf.metrics.mean(model(tf, tf.constant(data(4, 2, seed=2)), labels)[1])
        tf.train.get_or_create_global_step()
        final = {"loss": value, "batches": training.get_or_create_eval_step()}
        hooks = [training.StopAfterNEvalsHook(3)]
        found = training.evaluate_repeatedly(
            folder, eval_ops=update, final_ops=final, hooks=hooks, timeout=0, eval_interval_secs=0
        )
    seen = [os.path.basename(path) for path in tf.train.checkpoints_iterator(folder, timeout=0)]
    return last, found["loss"], found["batches"], seen, [len(timelines)]


@in_a_folder
def summary_writer(tf, folder):
    summary, step = tf.contrib.summary, tf.train.get_or_create_global_step()
    writer = summary.create_file_writer(folder)
    summary.scalar("no writer", 1.0)
    with writer.as_default(), tf.Session() as session:
        summary.scalar("not recorded", 1.0)
        with summary.record_summaries_every_n_global_steps(2), tf.name_scope("scope"):
            summary.scalar("a b", tf.to_float(step) / 2, family="family")
        with summary.always_record_summaries():
            summary.scalar("count", step + 1, step=7)
            summary.histogram("spread", data(5))
            summary.image("picture", tf.ones([2, 2, 2, 1]), max_images=1)
            summary.audio("sound", tf.zeros([1, 4, 1]), 8000, 2)
            summary.generic("tensor", tf.range(3))
        summary.initialize(tf.get_default_graph())
        session.run(step.initializer)
        written = []
        for i in range(3):
            step.load(i)
            written.append([bool(x) for x in session.run(summary.all_summary_ops())])
        session.run(summary.import_event(tf.constant(tf.Event(step=99).SerializeToString())))
        session.run(summary.flush())
        session.run(writer.close())
    kinds = sorted(
        (e.step, str(e.WhichOneof("what")), [v.WhichOneof("value") for v in e.summary.value])
        for e in events_in(tf, folder)
    )
    return written, sorted(scalars_in(tf, folder)), kinds, [name[-3:] for name in os.listdir(folder)]


@in_a_folder
def projector(tf, folder):
    plugin = tf.contrib.tensorboard.plugins.projector
    config = plugin.ProjectorConfig(model_checkpoint_path="model")
    embedding = config.embeddings.add(tensor_name="words:0", metadata_path="words.tsv")
    embedding.sprite.single_image_dim.extend([28, 28])
    with tf.summary.FileWriter(folder) as writer:
        plugin.visualize_embeddings(writer, config)
    return [tf.gfile.GFile(folder + "/projector_config.pbtxt").read()]


@in_a_folder
def warm_start(tf, folder):
    for name, words in {"old": "a b c d", "new": "c x a y d"}.items():
        with open(os.path.join(folder, name), "w") as file:
            file.write("\n".join(words.split()))
    with tf.Graph().as_default(), tf.Session() as session:
        for i, (name, shape) in enumerate({"rows": (4, 2), "columns": (2, 4), "plain": (3,), "was": (2,)}.items()):
            tf.get_variable(name, initializer=data(*shape, seed=i))
        session.run(tf.global_variables_initializer())
        tf.train.Saver().save(session, folder + "/model", write_meta_graph=False)
    halves, old, new = tf.fixed_size_partitioner(2), folder + "/old", folder + "/new"
    with tf.variable_scope("", initializer=tf.ones_initializer()):
        tf.get_variable("rows", [7, 2], partitioner=halves), tf.get_variable("columns", [2, 6])
        tf.get_variable("plain", [3], partitioner=halves), tf.get_variable("now", [2])
        tf.get_variable("frozen", [2], trainable=False)
    backup = tf.random_uniform_initializer(seed=1)
    vocabularies = {
        "rows": tf.train.VocabInfo(new, 5, 2, old, 3, backup),
        "columns": tf.train.VocabInfo(new, 5, 1, old, -1, backup, axis=1),
    }
    tf.train.warm_start(folder, ".*", vocabularies, {"now": "was"})
    loader = tf.contrib.framework.load_embedding_initializer(folder + "/model", "rows", 4, 2, old, new, -1, 1, backup)
    tf.get_variable("loaded", [5, 2], initializer=loader)
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        return session.run(tf.global_variables())


@in_a_folder
def train_loop(tf, folder):
    advance, seen = tf.train.get_or_create_global_step().assign_add(1), []

    def step(session, limit):
        seen.append(int(session.run(advance)))
        if len(seen) == 2:
            raise tf.errors.AbortedError(None, None, "lost")
        if len(seen) == limit:
            supervisor.request_stop()

    supervisor = tf.train.Supervisor()
    tf.train.basic_train_loop(supervisor, step, kwargs={"limit": 5})
    return [seen]


def strategies(tf):
    training, devices = tf.contrib.training, []
    for strategy in (
        training.RandomStrategy(3, 7),
        training.GreedyLoadBalancingStrategy(3, training.byte_size_load_fn),
    ):
        with tf.Graph().as_default(), tf.device(tf.train.replica_device_setter(3, ps_strategy=strategy)):
            devices += [tf.Variable(tf.zeros([size])).device for size in (5, 1, 2, 3, 1, 9)]
    modes = tf.contrib.learn.ModeKeys
    return text(tf, devices, modes.TRAIN, modes.EVAL, modes.INFER)


CASES = {
    case.__name__: case
    for case in (slim_job, training_job, summary_writer, projector, warm_start, train_loop, strategies)
}
