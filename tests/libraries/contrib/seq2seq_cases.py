"""See tests/recording.py."""

import numpy as np

RNG = np.random.RandomState(0)
MEMORY, INPUTS, TABLE = (RNG.randn(*shape).astype(np.float32) for shape in [(2, 3, 2), (2, 3, 2), (4, 2)])
MEMORY_LENGTHS, LENGTHS, TARGETS = np.int32([3, 2]), np.int32([2, 3]), np.int32([[1, 3, 0], [2, 2, 1]])


def dense_gradients(tf, y, xs):
    return [tf.convert_to_tensor(grad) for grad in tf.gradients(y, xs)]


def mechanism(name, **options):
    def case(tf):
        memory, query = tf.constant(MEMORY), tf.constant(INPUTS[:, 0])
        attend = getattr(tf.contrib.seq2seq, name)(2, memory, MEMORY_LENGTHS, **options)
        first, state = attend(query, attend.initial_state(2, tf.float32))
        second, _ = attend(-query, state)
        if options.get("mode") == "hard":
            return [first, second]
        return [first, second, dense_gradients(tf, second[:, 1], [memory, query])]

    return case


def training(tf):
    seq2seq = tf.contrib.seq2seq
    memory, inputs = (tf.placeholder(tf.float32, [None, None, 2]) for _ in range(2))
    mechanisms = [seq2seq.BahdanauAttention(2, memory, MEMORY_LENGTHS), seq2seq.LuongAttention(2, memory, scale=True)]
    cell = seq2seq.AttentionWrapper(tf.nn.rnn_cell.GRUCell(2), mechanisms, [1, 2], alignment_history=True)
    start = cell.zero_state(tf.shape(memory)[0], tf.float32).clone(cell_state=memory[:, 0])
    decoder = seq2seq.BasicDecoder(cell, seq2seq.TrainingHelper(inputs, LENGTHS), start, tf.layers.Dense(4))
    outputs, state, lengths = seq2seq.dynamic_decode(decoder, impute_finished=True)
    loss = seq2seq.sequence_loss(outputs.rnn_output, tf.constant(TARGETS), tf.sequence_mask(LENGTHS, dtype=tf.float32))
    state = state._replace(alignment_history=[history.stack() for history in state.alignment_history])
    grads = dense_gradients(tf, loss, [memory, inputs, *tf.trainable_variables()[:3]])
    return [outputs, state, lengths, loss, grads], {memory: MEMORY, inputs: INPUTS}


def subclassed(tf):
    """As Tacotron 2 does it."""
    seq2seq = tf.contrib.seq2seq

    class Cumulative(seq2seq.BahdanauAttention):
        def __call__(self, query, state):
            with tf.variable_scope(None, "cumulative", [query]):
                scores = tf.reduce_sum(tf.tanh(self.keys + self.query_layer(query)[:, None]), 2) - state
            alignments = self._probability_fn(scores, state)
            return alignments, alignments + state

    attend, layer = Cumulative(3, MEMORY, MEMORY_LENGTHS), tf.layers.Dense(3, tf.tanh)
    options = {"output_attention": False, "initial_cell_state": tf.constant(INPUTS[:, 1]), "attention_layer": layer}
    cell = seq2seq.AttentionWrapper(tf.nn.rnn_cell.BasicRNNCell(2), attend, **options)
    return list(tf.nn.dynamic_rnn(cell, tf.constant(INPUTS), LENGTHS, dtype=tf.float32))


def helped(make, limit=3, has_gradient=False):
    def case(tf):
        seq2seq, cell = tf.contrib.seq2seq, tf.nn.rnn_cell.BasicRNNCell(4)
        inputs, table = tf.constant(INPUTS), tf.constant(TABLE)
        decoder = seq2seq.BasicDecoder(cell, make(tf, seq2seq, inputs, table), cell.zero_state(2, tf.float32))
        results = list(seq2seq.dynamic_decode(decoder, True, maximum_iterations=limit, parallel_iterations=1))
        return results + (dense_gradients(tf, results[1], inputs) if has_gradient else [])

    return case


def custom(tf, seq2seq, inputs, table):
    return seq2seq.CustomHelper(
        lambda: (tf.constant([False, True]), inputs[:, 0]),
        lambda time, outputs, state: outputs[:, :2],
        lambda time, outputs, state, sample_ids: (tf.fill([2], time > 0), sample_ids, -state),
        [2],
        tf.float32,
    )


def beams(is_known, **options):
    def case(tf):
        seq2seq, x = tf.contrib.seq2seq, tf.placeholder(tf.float32, [2, 3, 2] if is_known else [None, None, 2])
        memory, lengths = seq2seq.tile_batch([x, tf.placeholder_with_default(MEMORY_LENGTHS, x.shape[:1])], 3)
        attend = seq2seq.LuongAttention(2, memory, lengths)
        cell = seq2seq.AttentionWrapper(tf.nn.rnn_cell.LSTMCell(2), attend, alignment_history=True)
        batch = 2 if is_known else tf.shape(x)[0]
        start, layer = cell.zero_state(3 * batch, tf.float32), tf.layers.Dense(4)
        decoder = seq2seq.BeamSearchDecoder(cell, TABLE, tf.fill([batch], 1), 3, start, 3, layer, **options)
        results = seq2seq.dynamic_decode(decoder, maximum_iterations=4)
        shapes = [str([-1 if n is None else n for n in y.shape.as_list()]) for y in tf.nest.flatten(results[0])]
        stacked = tf.nest.map_structure(lambda y: y.stack() if isinstance(y, tf.TensorArray) else y, results)
        return [stacked, tf.constant(shapes)], {x: MEMORY}

    return case


def losses(tf):
    logits, weights = tf.constant(INPUTS @ TABLE.T), tf.constant([[0.5, 2, 0], [1, 0, 0]])
    flags = [(1, 1, 0, 0), (1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 0, 0), (0, 0, 1, 1), (0, 0, 1, 0), (1, 0, 0, 1)]
    return [tf.contrib.seq2seq.sequence_loss(logits, tf.constant(TARGETS), weights, *each) for each in flags]


CASES = {
    "Luong": mechanism("LuongAttention", scale=True, score_mask_value=-1.0),
    "Bahdanau": mechanism("BahdanauAttention", normalize=True, custom_key_value_fn=lambda keys, x: (2 * keys, x)),
    "monotonic Luong": mechanism("LuongMonotonicAttention", mode="recursive"),
    "monotonic Bahdanau": mechanism("BahdanauMonotonicAttention", sigmoid_noise=1.0, sigmoid_noise_seed=3),
    "hard monotonic": mechanism("LuongMonotonicAttention", mode="hard"),
    "hardmax": lambda tf: [tf.contrib.seq2seq.hardmax(MEMORY), tf.contrib.seq2seq.safe_cumprod(abs(TABLE), axis=1)],
    "training with two mechanisms": training,
    "a subclass": subclassed,
    "no steps": helped(lambda tf, s, x, table: s.TrainingHelper(x, LENGTHS), limit=0),
    "greedy": helped(lambda tf, s, x, table: s.GreedyEmbeddingHelper(table, [0, 1], 2)),
    "sampled": helped(lambda tf, s, x, table: s.SampleEmbeddingHelper(table, [0, 1], 2, 0.7, seed=5)),
    "scheduled embeddings": helped(
        lambda tf, s, x, table: s.ScheduledEmbeddingTrainingHelper(x, LENGTHS, table, 0.5, False, 1, 2), 3, True
    ),
    "scheduled outputs": helped(
        lambda tf, s, x, table: s.ScheduledOutputTrainingHelper(x, LENGTHS, 0.6, False, 2, lambda y: y[:, :2], -x),
        has_gradient=True,
    ),
    "inference": helped(
        lambda tf, s, x, table: s.InferenceHelper(lambda y: y[:, 2:], [2], tf.float32, x[:, 0], lambda y: y[:, 0] > 0.5)
    ),
    "custom": helped(custom),
    "beams of known sizes": beams(True),
    "beams with penalties": beams(False, length_penalty_weight=0.8, coverage_penalty_weight=0.4),
    "losses": losses,
}
