"""See tests/recording.py."""

import numpy as np

RNG = np.random.RandomState(0)
X, START = 2 * RNG.randn(3, 2, 2).astype(np.float32), RNG.randn(2, 2, 2).astype(np.float32)
LENGTHS = np.int32([2, 0])


def with_gradients(tf, results, x):
    total = tf.add_n([tf.reduce_sum(tf.sin(y)) for y in tf.nest.flatten(results)])
    grads = tf.gradients(total, [x, *tf.trainable_variables()], unconnected_gradients="zero")
    return [results, [tf.convert_to_tensor(grad) for grad in grads]]


def stepped(make, x=X[0], wrap=lambda tf, x: x):
    def case(tf):
        cell, inputs = make(tf.contrib.rnn), tf.constant(x)
        state = tf.nest.map_structure(lambda zeros: zeros + tf.reduce_sum(inputs) / 9, cell.zero_state(2, tf.float32))
        return with_gradients(tf, cell(wrap(tf, inputs), state), inputs)

    return case


def fused(make, lengths=None):
    def case(tf):
        x = tf.placeholder(tf.float32, [None, None, 2])
        start = tf.nn.rnn_cell.LSTMStateTuple(x[0] * START[0], x[1] * START[1])
        return with_gradients(tf, make(tf.contrib.rnn)(x, start, sequence_length=lengths), x), {x: X}

    return case


def functional(tf):
    recurrent, x, cell = tf.contrib.recurrent, tf.constant(X), tf.nn.rnn_cell.BasicRNNCell
    two = tf.constant(2)
    options = {"dtype": tf.float32, "sequence_length": tf.constant([2, 1]), "time_major": True}
    return [
        recurrent.functional_rnn(cell(2), x, **options),
        recurrent.bidirectional_functional_rnn(cell(1), cell(2), x, **options),
        recurrent.bidirectional_functional_rnn(cell(1), cell(2), x, fast_reverse=True, scope="fast", **options),
        recurrent.Recurrent(
            [x[0]], [x[1]], [x], lambda theta, state, row: ([theta[0] * state[0] + row[0]], ()), max_input_length=two
        ),
    ]


def saved_state(tf):
    class Saver:
        kept = tf.get_variable("kept", [2, 2], use_resource=True)

        def state(self, name):
            return self.kept.read_value()

        def save_state(self, name, value):
            return self.kept.assign(value)

    outputs, state = tf.nn.static_state_saving_rnn(tf.nn.rnn_cell.GRUCell(2), tf.unstack(X), Saver(), "h")
    with tf.control_dependencies([outputs[-1]]):
        return [outputs, state, Saver.kept.read_value()]


def tied(tf):
    legacy, cell = tf.contrib.legacy_seq2seq, tf.nn.rnn_cell.BasicRNNCell
    ids, feeds = [tf.constant([0, 2]), tf.constant([1, 1])], tf.placeholder_with_default(True, [])
    cells, sizes = {"a": cell(2), "b": cell(2)}, {"a": 3, "b": 4}
    return [
        legacy.embedding_tied_rnn_seq2seq(ids, ids, cell(2), 3, 2, 2, feed_previous=feeds),
        legacy.one2many_rnn_seq2seq(ids, {"a": ids, "b": ids}, cell(2), cells, 3, sizes, 2, feed_previous=True),
    ]


def configured(tf):
    rnn = tf.nn.rnn_cell
    cells = [rnn.BasicRNNCell(2, "relu"), rnn.GRUCell(3), rnn.BasicLSTMCell(2, 0.5), rnn.LSTMCell(3, True, num_proj=1)]
    cells.append(rnn.GRUCell(2, bias_initializer=tf.keras.initializers.Constant(2)))
    twins = [type(cell).from_config(cell.get_config()) for cell in cells]
    wrappers = [rnn.DropoutWrapper(cells[0], 0.5), rnn.DeviceWrapper(cells[0], "/cpu:0")]
    keys = [" ".join(sorted(cell.get_config())) for cell in cells + wrappers]
    states = [twin(tf.constant(X[0]), twin.zero_state(2, tf.float32), f"twin{i}")[1] for i, twin in enumerate(twins)]
    return [tf.constant(keys), states]


def images_both_ways(tf):
    cell = tf.contrib.rnn.Conv1DLSTMCell(input_shape=[2, 1], output_channels=1, kernel_shape=[1])
    return tf.nn.static_bidirectional_rnn(cell, cell, [tf.constant(X[0, :, :, None])], dtype=tf.float32)[0]


def unknown_batch(tf):
    x = tf.placeholder(tf.float32, [3, None, 2])
    y, _ = tf.nn.dynamic_rnn(tf.nn.rnn_cell.BasicRNNCell(1), x, LENGTHS, dtype=tf.float32, time_major=True)
    return [tf.constant(str(y.shape.as_list())), tf.one_hot(np.float64([1, 0]), 2)]


COUPLED = {"use_peepholes": True, "num_proj": 1, "proj_clip": 0.1, "num_unit_shards": 2, "layer_norm": True}
IMAGES = {"input_shape": [3, 1, 1], "output_channels": 1, "kernel_shape": [2, 1], "skip_connection": True}
BANDS, WINDOWS = X.reshape(2, 6), {"feature_size": 2, "frequency_skip": 1}
BOTH = {"num_frequency_blocks": [2, 1], "start_freqindex_list": [0, 4], "end_freqindex_list": [3, 6], **WINDOWS}
BOTH.update(couple_input_forget_gates=True, backward_slice_offset=1)
CASES = {
    "fused": fused(lambda rnn: rnn.LSTMBlockFusedCell(2)),
    "fused, clipped and reversed": fused(
        lambda rnn: rnn.TimeReversedFusedRNN(rnn.LSTMBlockFusedCell(2, 0.5, 0.3, use_peephole=True)), LENGTHS
    ),
    "adapted": lambda tf: [tf.contrib.rnn.FusedRNNCellAdaptor(tf.nn.rnn_cell.GRUCell(1))(X, dtype=tf.float32)],
    "clipped block": stepped(lambda rnn: rnn.LSTMBlockCell(2, cell_clip=0.1, use_peephole=True)),
    "coupled": stepped(lambda rnn: rnn.CoupledInputForgetGateLSTMCell(2, state_is_tuple=False)),
    "coupled, with options": stepped(lambda rnn: rnn.CoupledInputForgetGateLSTMCell(3, **COUPLED)),
    "update gate": stepped(lambda rnn: rnn.UGRNNCell(2)),
    "intersection": stepped(lambda rnn: rnn.IntersectionRNNCell(3, num_in_proj=3)),
    "groups": stepped(lambda rnn: rnn.GLSTMCell(4, num_proj=2, number_of_groups=2)),
    "phased": stepped(lambda rnn: rnn.PhasedLSTMCell(3, True), wrap=lambda tf, x: (tf.cast(x[:, :1], tf.float64), x)),
    "convolutional": stepped(lambda rnn: rnn.Conv2DLSTMCell(**IMAGES), X.reshape(2, 3, 2, 1)[:, :, :1]),
    "time and frequency": lambda tf: [
        tf.contrib.rnn.TimeFreqLSTMCell(1, True, 0.3, feature_size=2)(
            tf.constant(BANDS[:, :3]), tf.constant(BANDS[:, 2:])
        )
    ],
    "grid": stepped(
        lambda rnn: rnn.GridLSTMCell(1, True, num_frequency_blocks=[2], state_is_tuple=False, **WINDOWS), BANDS[:, :3]
    ),
    "grid both ways": lambda tf: [
        tf.nn.static_rnn(
            tf.contrib.rnn.BidirectionalGridLSTMCell(1, True, True, **BOTH), [tf.constant(BANDS)] * 2, dtype=tf.float32
        )
    ],
    "images both ways": images_both_ways,
    "simple": stepped(lambda rnn: rnn.SRUCell(3)),
    "independent": stepped(lambda rnn: rnn.MultiRNNCell([rnn.IndRNNCell(2), rnn.IndyGRUCell(2), rnn.IndyLSTMCell(1)])),
    "highway": stepped(lambda rnn: rnn.HighwayWrapper(rnn.CompiledWrapper(rnn.BasicRNNCell(2)), False)),
    "from configurations": configured,
    "a batch that only the lengths know": unknown_batch,
    "functional": functional,
    "saved state": saved_state,
    "tied and one to many": tied,
}
