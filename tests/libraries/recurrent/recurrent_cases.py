"""See tests/recording.py."""

import numpy as np

X = np.random.RandomState(0).randn(2, 3, 2).astype(np.float32)
LENGTHS = [1, 2]


def looped(make, lengths=None, gradients=False):
    def case(tf):
        x = tf.placeholder(tf.float32, [None, None, 2])
        cell = make(tf, tf.contrib.rnn)
        y, state = tf.nn.dynamic_rnn(cell, x, lengths, dtype=tf.float32, parallel_iterations=1)
        results = [y, state]
        if gradients:
            results += tf.gradients(tf.reduce_sum(y * y) + tf.reduce_sum(tf.nest.flatten(state)[0]), [x, *cell.weights])
        return results, {x: X}

    return case


def steps(tf, count=2):
    return tf.unstack(tf.constant(X[:, :count]), axis=1)


def unrolled(make):
    return lambda tf: list(tf.nn.static_rnn(make(tf, tf.contrib.rnn), steps(tf), dtype=tf.float32))


def own_cell(tf, rnn):
    class Decay(rnn.RNNCell):
        state_size = output_size = 2

        def call(self, inputs, state):
            return [inputs + state * tf.get_variable("rate", [2])] * 2

    class Old(Decay):
        def __init__(self):
            pass

        def __call__(self, inputs, state, scope=None):
            return self.call(inputs, state)

    return rnn.MultiRNNCell([Old(), rnn.ResidualWrapper(rnn.DeviceWrapper(Decay(), "/cpu:0"))])


def names(tf):
    rnn, x = tf.nn.rnn_cell, tf.constant(X[0])
    first, second = rnn.BasicRNNCell(2), rnn.BasicRNNCell(2)
    first(x, x), second(x, x), first(x, x), rnn.GRUCell(2, name="named")(x, x), rnn.GRUCell(2)(x, x, scope="given")
    rnn.BasicRNNCell(2, reuse=True)(x, x)
    rnn.MultiRNNCell([rnn.GRUCell(2)] * 2)(x, (x, x))
    with tf.variable_scope("outer", reuse=tf.AUTO_REUSE):
        for _ in range(2):
            tf.nn.dynamic_rnn(rnn.LSTMCell(2), X, dtype=tf.float32)
    stack = rnn.MultiRNNCell([rnn.GRUCell(2), rnn.BasicRNNCell(2)])
    stack(x, (x, x), "stack")
    held = tf.constant([v.op.name for v in stack.trainable_variables])
    return [held, tf.constant(rnn.MultiRNNCell([rnn.LSTMCell(3, num_proj=2), first]).state_size[0])]


def both_ways(tf):
    cells = [tf.nn.rnn_cell.BasicRNNCell(2) for _ in range(2)]
    return list(tf.nn.bidirectional_dynamic_rnn(*cells, tf.constant(X), [2, 0, 1], dtype=tf.float32, time_major=True))


def both_ways_unrolled(tf):
    rnn, both = tf.nn.rnn_cell, tf.nn.static_bidirectional_rnn
    start = tf.constant([[0.5, -1.0], [0.25, 2.0]])
    return [
        both(rnn.LSTMCell(2), rnn.GRUCell(3), steps(tf), dtype=tf.float32, sequence_length=LENGTHS),
        both(rnn.BasicRNNCell(2), rnn.BasicRNNCell(2), steps(tf), start, -start, scope="started"),
    ]


def decoder(tf):
    decode, rnn, start = tf.contrib.legacy_seq2seq.rnn_decoder, tf.nn.rnn_cell, tf.constant(X[:, 0])
    width = X.shape[-1]
    return [
        decode(steps(tf), start, rnn.GRUCell(width)),
        decode(steps(tf), start, rnn.BasicRNNCell(width), lambda last, i: last * i, scope="fed_back"),
    ]


def losses_by_example(tf):
    loss, logits = tf.contrib.legacy_seq2seq.sequence_loss_by_example, steps(tf)[:2]
    targets, weights = [tf.constant([0, 1]), tf.constant([1, 1])], [tf.constant([1.0, 0.0]), tf.constant([0.5, 0.0])]

    def squared(labels, logits):
        return tf.square(logits[:, 0] - tf.cast(labels, tf.float32))

    mean = loss(logits, targets, weights)
    return [
        mean,
        loss(logits, targets, weights, False),
        loss(logits, targets, weights, True, squared),
        tf.gradients(mean, logits),
    ]


def stacks(tf):
    rnn = tf.contrib.rnn
    cells = [[rnn.BasicRNNCell(1) for _ in range(2)] for _ in range(4)]
    return [
        rnn.stack_bidirectional_rnn(*cells[:2], steps(tf), dtype=tf.float32, sequence_length=LENGTHS),
        rnn.stack_bidirectional_dynamic_rnn(*cells[2:], tf.constant(X), dtype=tf.float32, scope="looped"),
    ]


def raw(tf):
    cell = tf.nn.rnn_cell.BasicRNNCell(2)

    def steer(time, output, state, count):
        if output is None:
            return time >= LENGTHS, tf.constant(X[:, 0]), cell.zero_state(2, tf.float32), None, 0
        return time >= LENGTHS, output * 2, state, output, count + 1

    emitted, state, count = tf.nn.raw_rnn(cell, steer)
    return [emitted.stack(), state, count]


def plain_models(tf):
    models, cell, x = tf.contrib.legacy_seq2seq, tf.nn.rnn_cell.BasicRNNCell, steps(tf)
    return [
        models.basic_rnn_seq2seq(x, x, cell(2)),
        models.tied_rnn_seq2seq(x, x, cell(2), lambda last, i: last + i),
    ]


def translation(name, feed_previous, **options):
    def case(tf):
        models, ids = tf.contrib.legacy_seq2seq, [tf.constant([0, 2]), tf.constant([1, 1])]
        feeds = tf.placeholder_with_default(True, []) if feed_previous is None else feed_previous
        weights = [tf.constant([1.0, 0.5]), tf.constant([0.0, 2.0])]

        def model(read, written):
            cell = tf.nn.rnn_cell.BasicRNNCell(2)
            return getattr(models, name)(read, written, cell, 3, 4, 2, feed_previous=feeds, **options)

        return list(models.model_with_buckets(ids, ids, ids[::-1], weights, [(1, 1), (2, 2)], model))

    return case


CASES = {
    "lstm_with_lengths": looped(lambda tf, rnn: rnn.BasicLSTMCell(2, forget_bias=0.5), LENGTHS, gradients=True),
    "stack": looped(lambda tf, rnn: rnn.MultiRNNCell([rnn.GRUCell(3), rnn.BasicRNNCell(2, "relu")])),
    "own_cell": looped(own_cell),
    "dropout": looped(lambda tf, rnn: rnn.DropoutWrapper(rnn.LSTMCell(3), 0.8, 0.7, 0.6, seed=3)),
    "variational": unrolled(lambda tf, rnn: rnn.DropoutWrapper(rnn.GRUCell(4), 0.8, 0.7, 0.6, True, 2, tf.float32, 5)),
    "full_lstm": unrolled(lambda tf, rnn: rnn.LSTMCell(3, True, 0.2, None, 2, 0.05, state_is_tuple=False)),
    "blocks": unrolled(lambda tf, rnn: rnn.MultiRNNCell([rnn.LSTMBlockCell(2, 1.0, 0.1, True), rnn.GRUBlockCell(2)])),
    "nas": unrolled(lambda tf, rnn: rnn.NASCell(3, 2, use_bias=True)),
    "layer_norm": unrolled(lambda tf, rnn: rnn.LayerNormBasicLSTMCell(3)),
    "attention": unrolled(
        lambda tf, rnn: rnn.InputProjectionWrapper(rnn.AttentionCellWrapper(rnn.BasicRNNCell(2), 2, 3, 4), 3, tf.tanh)
    ),
    "names": names,
    "both_ways": both_ways,
    "both_ways_unrolled": both_ways_unrolled,
    "decoder": decoder,
    "losses_by_example": losses_by_example,
    "stacks": stacks,
    "raw": raw,
    "plain_models": plain_models,
    "embedding_model": translation("embedding_rnn_seq2seq", None),
    "attention_model": translation("embedding_attention_seq2seq", False, num_heads=2, initial_state_attention=True),
}
