"""Under `fuseflow run`: converts small models with tf2onnx, and prints how far off ONNX Runtime's outputs are."""

import json
import sys
from pathlib import Path

import numpy as np
import onnxruntime
import tensorflow as tf
from tf2onnx import convert


def weights(*shape):
    return tf.Variable(tf.random_normal(shape))


def batch_norm(x):
    images = tf.layers.conv2d(tf.expand_dims(x, 3), 4, 3, padding="same")
    statistics = {f"moving_{name}_initializer": tf.random_uniform_initializer(1, 2) for name in ("mean", "variance")}
    images = tf.nn.relu(tf.layers.batch_normalization(images, fused=True, **statistics))
    return tf.nn.softmax(tf.layers.dense(tf.layers.flatten(tf.layers.max_pooling2d(images, 2, 2)), 3))


def folded_constants(x):
    return tf.einsum("btd,de->bte", x, tf.transpose(tf.exp(weights(2, 3))) + tf.range(2.0))


def lstm(x):
    return tf.nn.dynamic_rnn(tf.nn.rnn_cell.LSTMCell(4), x, dtype=tf.float32)[0]


def short_sequences(x):
    cells, lengths = [tf.nn.rnn_cell.GRUCell(2) for _ in range(2)], tf.range(tf.shape(x)[0]) + 1
    outputs, states = tf.nn.bidirectional_dynamic_rnn(*cells, x, lengths, dtype=tf.float32)
    return tf.concat(outputs, 2) + tf.concat(states, 1)[:, None]


def keras_lstm(x):
    return tf.keras.layers.LSTM(4)(x)


def cond(x):
    w = weights(3)
    return tf.cond(tf.shape(x)[0] > 2, lambda: x * w, lambda: tf.tanh(x) - w)


def reversed_scan(x):
    return tf.scan(lambda total, row: total / 2 + row, x, reverse=True)


def cond_in_a_loop(x):
    return tf.map_fn(lambda row: tf.cond(row[0, 0] > 0, lambda: row + 1, lambda: -row), x)


def loop_in_a_cond(x):
    return tf.cond(tf.shape(x)[0] > 2, lambda: tf.map_fn(tf.sin, x), lambda: x)


def nested_conds(x):
    is_large = tf.shape(x)[0] > 2
    return tf.cond(is_large, lambda: tf.cond(x[0, 0, 0] > 0, lambda: x + 1, lambda: x * 2), lambda: tf.ones([2, 5, 3]))


def nested_loops(x):
    return tf.map_fn(lambda rows: tf.scan(tf.add, rows), x)


def growing_array(x):
    start = 0, tf.TensorArray(tf.float32, 0, dynamic_size=True)
    return tf.while_loop(lambda i, _: i < 3, lambda i, array: (i + 1, array.write(i, x[:, i])), start)[1].stack()


def table(x):
    words = tf.gather(["a", "b", "c"], tf.argmax(x, 2))
    return tf.contrib.lookup.index_table_from_tensor(["c", "a"]).lookup(words)


def array_read_as_it_is_written(x):
    start = 1, tf.TensorArray(tf.float32, 3, clear_after_read=False).write(0, x)
    return tf.while_loop(lambda i, _: i < 3, lambda i, a: (i + 1, a.write(i, a.read(i - 1) * 2)), start)[1].stack()


def difference(model, form):
    """The greatest, over two batch sizes."""
    folder = Path(f"{model}_{form}")
    batches = [np.random.default_rng(size).standard_normal([size, 5, 3], np.float32) for size in (2, 3)]
    with tf.Graph().as_default(), tf.Session() as session:
        tf.set_random_seed(0)
        x = tf.placeholder(tf.float32, [None, 5, 3], "x")
        y = tf.identity(globals()[model](x), "y")
        session.run([tf.global_variables_initializer(), tf.tables_initializer()])
        expected = [session.run(y, {x: batch}) for batch in batches]
        options = ["--inputs", "x:0", "--outputs", "y:0", "--rename-inputs", "x"]
        if form == "graphdef":
            frozen = tf.graph_util.convert_variables_to_constants(session, session.graph_def, ["y"])
            path = tf.train.write_graph(frozen, str(folder), "frozen.pb", as_text=False)
        elif form == "checkpoint":
            folder.mkdir()
            path = tf.train.Saver().save(session, str(folder / "model")) + ".meta"
        else:
            path, options = str(folder), []
            tf.saved_model.simple_save(session, path, {"x": x}, {"y": y}, tf.tables_initializer())
    sys.argv[1:] = [f"--{form}", path, "--output", str(folder / "model.onnx"), *options]
    convert.main()
    converted = onnxruntime.InferenceSession(folder / "model.onnx")
    got = [converted.run(None, {"x": batch})[0] for batch in batches]
    assert [y.shape for y in got] == [y.shape for y in expected]
    return max(float(np.abs(a - b).max()) for a, b in zip(got, expected))


if __name__ == "__main__":
    results = {}
    for case in list(sys.argv[1:]):
        try:
            results[case] = difference(*case.split(":"))
        except Exception as error:
            results[case] = repr(error)
    print(json.dumps(results))
