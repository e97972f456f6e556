"""See tests/recording.py."""

import numpy as np

LOGITS = 2 * np.random.RandomState(0).randn(6, 3, 4).astype(np.float32)
LENGTHS = np.int32([6, 4, 5])


def sparse(tf, rows, dtype=np.int32):
    indices = np.int64([[i, j] for i, row in enumerate(rows) for j in range(len(row))]).reshape(-1, 2)
    return tf.SparseTensor(indices, np.array(sum(rows, []), dtype), [len(rows), max(map(len, rows))])


def fed(build, logits=LOGITS):
    def case(tf):
        x = tf.placeholder(logits.dtype, [None, None, None])
        return build(tf, x), {x: logits}

    return case


def with_gradient(loss_of, logits=LOGITS):
    def build(tf, x):
        loss = loss_of(tf, x)
        return [loss, tf.gradients(loss, x, np.array([1, 2, -1], logits.dtype))]

    return fed(build, logits)


def loss(rows, logits=LOGITS, **options):
    return with_gradient(lambda tf, x: tf.nn.ctc_loss(sparse(tf, rows), x, LENGTHS, **options), logits)


def dense_loss(labels, lengths, **options):
    return with_gradient(lambda tf, x: tf.nn.ctc_loss_v2(tf.constant(labels), x, lengths, LENGTHS, **options))


def narrow_beams(tf):
    """What a narrow beam loses depends on the order in which it takes its candidates."""
    rng = np.random.RandomState(1)
    logits, lengths = rng.randn(12, 8, 5).astype(np.float32), rng.randint(3, 13, 8).astype(np.int32)
    found = [tf.nn.ctc_beam_search_decoder_v2(logits, lengths, width, min(width, 2)) for width in (1, 3, 7)]
    return [[[path.values for path in paths], scores] for paths, scores in found]


def distances(tf):
    ours, true = [[1, 2, 3, 4], [], [5], [], [7, 7]], [[2, 3, 3, 4, 9], [1, 2], [], [], [7, 7], [1]]
    words = sparse(tf, [["a", "b"], ["c"]], object), sparse(tf, [["b"], ["c", "dd"]], object)
    cube = tf.SparseTensor([[0, 0, 0], [1, 0, 0], [1, 0, 1]], [1.0, 2.0, 3.0], [2, 1, 2])
    other = tf.SparseTensor([[0, 1, 0], [1, 0, 0]], [1.0, 3.0], [2, 2, 1])
    pairs = [(sparse(tf, ours), sparse(tf, true)), words, (cube, other)]
    return [tf.edit_distance(*pair, normalize) for pair in pairs for normalize in (False, True)]


def trees(tf):
    rng = np.random.RandomState(2)
    ids, parents = rng.randint(6, size=(5, 4, 3)).astype(np.int32), rng.randint(3, size=(5, 4, 3)).astype(np.int32)
    x = tf.placeholder(tf.int32, [None, None, None])
    return tf.contrib.seq2seq.gather_tree(x, parents, [5, 9, 2, 0], 0), {x: ids}


def rearranged(tf):
    labels = tf.constant([[1, 1, 2, 2, 1], [3, 4, 4, 4, 5], [6, 6, 6, 0, 0]])
    return [tf.nn.collapse_repeated(labels, np.int64([5, 4, 0])), tf.nn.ctc_unique_labels(labels)]


def by_keras(tf, x):
    backend, chances = tf.keras.backend, tf.nn.softmax(tf.transpose(x, [1, 0, 2]))
    cost = backend.ctc_batch_cost(np.float32([[0, 1], [2, 9], [1, 1]]), chances, LENGTHS[:, None], [[2], [1], [2]])
    return [cost, tf.gradients(cost, x), [backend.ctc_decode(chances, LENGTHS, x, 5, 2) for x in (True, False)]]


ROWS = [[0, 0, 1], [2], [1, 2, 1]]
CASES = {
    "loss": loss(ROWS),
    "loss in float64": loss(ROWS, LOGITS.astype(np.float64)),
    "loss of collapsed labels": loss(ROWS, preprocess_collapse_repeated=True),
    "loss without merging": loss(ROWS, ctc_merge_repeated=False),
    "loss of padded labels": loss([[0, 3, 3], [2], [1, 2, 7]]),
    "loss of impossible labels": loss([[0] * 7, [1] * 3, [2] * 3], ignore_longer_outputs_than_inputs=True),
    "dense loss": dense_loss([[1, 1, 2], [3, 0, 0], [0, 0, 0]], [3, 1, 0]),
    "dense loss with the blank last": dense_loss([[0, 0, 2], [1, 0, 0], [2, 1, 0]], [3, 1, 2], blank_index=-1),
    "dense loss with the blank inside": dense_loss([[0, 3, 2], [2, 0, 0], [2, 2, 0]], [3, 1, 2], blank_index=1),
    "dense loss of impossible labels": fed(
        lambda tf, x: tf.nn.ctc_loss_v2(tf.constant([[1, 1, 1]] * 3), x, [3, 3, 3], LENGTHS)
    ),
    "sparse loss with the blank inside": with_gradient(
        lambda tf, x: tf.nn.ctc_loss_v2(sparse(tf, [[0, 3], [2], [3, 3]]), x, None, LENGTHS, blank_index=1)
    ),
    "greedy": fed(lambda tf, x: [tf.nn.ctc_greedy_decoder(x, [6, 0, 5], merges) for merges in (False, True)]),
    "beams": fed(lambda tf, x: [tf.nn.ctc_beam_search_decoder(x, LENGTHS, 100, 3, merges) for merges in (False, True)]),
    "narrow beams": narrow_beams,
    "by Keras": fed(by_keras),
    "edit distances": distances,
    "gather_tree": trees,
    "collapsed and unique labels": rearranged,
}
