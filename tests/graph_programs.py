"""Programs that run on both fuseflow and TensorFlow 1.15, and so keep to Python 3.7.

Each gives ops, which are run three times, and tensors, which are then fetched.
"""

import io
import wave

import numpy as np


def numbers(*shape):
    return np.random.RandomState(len(shape)).randn(*shape).astype(np.float32)


def hidden(tf, *shape):
    """Numbers whose sizes the graph does not know."""
    return tf.placeholder_with_default(numbers(*shape), [None] * len(shape))


def trained(tf, loss, optimizer=None):
    return [(optimizer or tf.train.AdamOptimizer(0.05)).minimize(loss), loss] + tf.trainable_variables()


def with_gradient(tf, function):
    x = hidden(tf, 2, 4, 5, 3)
    y = function(x)
    return [y, tf.convert_to_tensor(tf.gradients(tf.sin(y), x)[0])]


def recurrent(tf):
    table, w = tf.Variable(numbers(7, 3)), tf.Variable(numbers(3, 3))
    steps = tf.gather(table, tf.placeholder_with_default([[1, 2], [6, 2], [0, 3]], [None, None]))
    states = tf.scan(lambda h, x: tf.tanh(tf.matmul(h, w) + x), steps)
    return trained(tf, tf.reduce_mean(tf.square(states - 1)))


def nested_loops(tf):
    w = tf.Variable(numbers(3))

    def step(a, e):
        return tf.cond(tf.reduce_sum(e) > 0, lambda: tf.tanh(a * w + e), lambda: a * e * w[0])

    return trained(tf, tf.reduce_sum(tf.map_fn(lambda rows: tf.scan(step, rows), hidden(tf, 2, 4, 3) * w) ** 2))


def loops_in_a_branch(tf):
    w = tf.Variable(numbers(3))

    def inner(count, x):
        return tf.while_loop(lambda j, y: j < count, lambda j, y: (j + 1, tf.sin(y * w)), [0, x])[1]

    def outer():
        return tf.while_loop(lambda i, x: i < 3, lambda i, x: (i + 1, inner(i, x) * w), [0, w * 1])[1]

    return trained(tf, tf.reduce_sum(tf.cond(tf.placeholder_with_default(True, []), outer, lambda: w * w)))


def growing(tf):
    w, shapes = tf.Variable(numbers(1, 2)), [tf.TensorShape([]), tf.TensorShape([None, 2])]
    _, y = tf.while_loop(lambda i, a: i < 3, lambda i, a: (i + 1, tf.concat([a * w, a], 0)), [0, w * 1], shapes)
    return trained(tf, tf.reduce_sum(y**2))


def arrays(tf):
    x = hidden(tf, 6, 2)
    a = tf.TensorArray(tf.float32, 3, infer_shape=False, clear_after_read=False).split(x, [1, 3, 2])
    b = tf.TensorArray(tf.float32, 0, dynamic_size=True, infer_shape=False)
    b = b.write(0, a.read(1) ** 2).write(1, tf.sin(a.read(0)))
    c = tf.TensorArray(tf.float32, 6).scatter([5, 0, 1, 3, 2, 4], x)
    y = tf.reduce_sum(b.concat() ** 2) + tf.reduce_sum(tf.cos(a.concat())) + tf.reduce_sum(c.gather([0, 3]) ** 3)
    return [y, b.size()] + tf.gradients(y, x)


def resource_variables(tf):
    table, count = tf.Variable(numbers(4, 2), use_resource=True), tf.Variable(0, use_resource=True)
    w = tf.Variable(table.initialized_value()[0] * 2, use_resource=True)

    def body(i):
        with tf.control_dependencies([count.assign_add(i)]):
            return i + 1

    loss = tf.reduce_sum((tf.gather(table, [1, 1, 3]) * w) ** 2)
    step = tf.train.MomentumOptimizer(0.01, 0.5).minimize(loss)
    return [tf.group(step, tf.while_loop(lambda i: i < 4, body, [0])), loss, count.read_value()]


def a_variable_that_grows(tf):
    """In TensorFlow's own graph, the loop would see the variable's old memory."""
    queue = tf.Variable([1], validate_shape=False)

    def body(i):
        with tf.control_dependencies([tf.assign(queue, tf.concat([queue, [i]], 0)[:5], validate_shape=False)]):
            return i + 1

    return [tf.while_loop(lambda i: i < tf.size(queue), body, [0])]


def convolutional(tf):
    kernel, scale = tf.Variable(numbers(2, 2, 3, 4)), tf.Variable(numbers(4))
    x = tf.nn.atrous_conv2d(hidden(tf, 2, 6, 6, 3), kernel, 2, "SAME")
    x = tf.cond(scale[0] < 9, lambda: tf.nn.fused_batch_norm(x, scale, scale * 2)[0], lambda: x)
    x = tf.nn.dropout(tf.nn.max_pool(tf.nn.softplus(x), [1, 2, 2, 1], [1, 2, 2, 1], "SAME"), 0.8, seed=1)
    logits = tf.reduce_mean(x, [1, 2])
    return [tf.reduce_sum(tf.nn.sparse_softmax_cross_entropy_with_logits(labels=[0, 3], logits=logits))] + [
        tf.gradients(tf.sin(logits), variable)[0] for variable in (kernel, scale)
    ]


def gradients(tf):
    functions = [
        lambda x: tf.reduce_prod(x, [1, -1]),
        lambda x: tf.reduce_max(x, 1) - tf.reduce_mean(x, [0, 1]),
        lambda x: tf.concat([tf.tile(x, [1, 1, 2, 1]), x * x], 2),
        lambda x: tf.matmul(x, x, transpose_b=True),
        lambda x: tf.matmul(x, x[0, 0, :3]),
        lambda x: tf.nn.pool(tf.ensure_shape(x, [2, 4, 5, 3]), [2, 2], "AVG", "VALID", [2, 2]),
    ]
    return [y for function in functions for y in with_gradient(tf, function)]


def images(tf):
    results = []
    for resize in (tf.image.resize_bilinear, tf.image.resize_nearest_neighbor):
        for options in ({}, {"align_corners": True}, {"half_pixel_centers": True}):
            results += with_gradient(tf, lambda x: resize(x, [7, 3], **options))  # noqa: B023
    boxes = np.random.RandomState(0).rand(30, 4).astype(np.float32) * 1.2 - 0.1
    for method, size in (("bilinear", [3, 4]), ("nearest", [3, 1])):
        results.append(tf.image.crop_and_resize(hidden(tf, 2, 5, 6, 2), boxes, [0, 1] * 15, size, method, 7.0))
    return results + [tf.image.non_max_suppression(boxes, hidden(tf, 30), *x) for x in ((30, 0.2), (3, 0.5, 0.0))]


def sound(tf):
    if tf.__name__ == "fuseflow":
        from fuseflow.frontend.ops import audio
    else:
        from tensorflow.python.ops import gen_audio_ops as audio
    contents = io.BytesIO()
    with wave.open(contents, "w") as file:
        file.setparams((2, 2, 16000, 0, "NONE", ""))
        file.writeframes((numbers(900, 2) * 3000).astype(np.int16).tobytes())
    samples, rate = tf.audio.decode_wav(contents.getvalue(), 1, 1000)
    power = audio.audio_spectrogram(samples, 400, 160, True)
    return [power, audio.mfcc(power, rate), audio.mfcc(power, rate, 7600, 60, 20, 10)]


def functions(tf):
    """Only TensorFlow writes a library."""
    tf.enable_control_flow_v2()
    w, count = tf.Variable(numbers(3), use_resource=True), tf.Variable(0, use_resource=True)

    def step(a, e):
        count.assign_add(1)
        return tf.cond(e[0] > 0, lambda: a * w + e, lambda: a - tf.nn.top_k(e, 3).values)

    x = hidden(tf, 5, 3)
    y = tf.function(lambda x: (tf.scan(step, x), count.read_value()), autograph=False)(x)
    z = tf.switch_case(y[1] % 3, [lambda: x, lambda: x * w, lambda: x + 1])
    tf.disable_control_flow_v2()
    return [y[0], y[1], z]


def layers(tf):
    """Only TensorFlow has these."""
    tf.set_random_seed(1)
    cells = [tf.nn.rnn_cell.LSTMCell(4), tf.nn.rnn_cell.GRUCell(4)]
    x = tf.layers.batch_normalization(tf.layers.dense(tf.constant(numbers(3, 5, 2)), 3, use_bias=False), training=True)
    y, _ = tf.nn.dynamic_rnn(tf.nn.rnn_cell.MultiRNNCell(cells), x, [5, 2, 4], dtype=tf.float32)
    return trained(tf, tf.reduce_mean(tf.square(y - 1)), tf.train.GradientDescentOptimizer(0.5))


SHARED = [
    recurrent, nested_loops, loops_in_a_branch, growing, arrays, resource_variables, convolutional, gradients, images,
    sound,
]  # fmt: skip
ONLY_FUSEFLOW = [a_variable_that_grows]
ONLY_TENSORFLOW = [functions, layers]


def write(tf, program, folder):
    """Saves a program's graph, and gives its results."""
    with tf.Graph().as_default() as graph:
        tf.set_random_seed(1)
        fetches = [graph.as_graph_element(x).name for x in program(tf)]
        names = [tf.global_variables_initializer().name] + fetches
        tf.train.write_graph(graph, folder, program.__name__ + ".pb", as_text=False)
        return names, results(tf, names)


def read(tf, name, names, folder):
    """The results of a saved graph."""
    with tf.Graph().as_default(), open(folder + "/" + name + ".pb", "rb") as file:
        tf.import_graph_def(tf.GraphDef.FromString(file.read()), name="")
        return results(tf, names)


def results(tf, names):
    with tf.Session() as session:
        session.run(names[0])
        for _ in range(3):
            session.run([name for name in names[1:] if ":" not in name])
        return session.run([name for name in names[1:] if ":" in name])
