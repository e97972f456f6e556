"""See tests/recording.py."""

import numpy as np

RNG = np.random.RandomState(0)
SCORES, TAGS = 2 * RNG.randn(4, 4, 3).astype(np.float32), RNG.randint(3, size=(4, 4)).astype(np.int32)
LENGTHS = np.int32([4, 2, 1, 0])


def chain(steps, is_known):
    def case(tf):
        crf, lengths = tf.contrib.crf, tf.constant(np.minimum(LENGTHS, steps))
        tags = tf.placeholder_with_default(TAGS[:, :steps], [4, steps if is_known else None])
        x = tf.placeholder(tf.float32, [4, steps, 3] if is_known else [None, None, 3])
        likelihood, transitions = crf.crf_log_likelihood(x, tags, lengths)
        grads = tf.gradients(likelihood, [x, transitions], unconnected_gradients="zero")
        results = [likelihood, [tf.convert_to_tensor(grad) for grad in grads], crf.crf_decode(x, transitions, lengths)]
        return results, {x: SCORES[:, :steps]}

    return case


def several_tags(tf):
    allowed = (np.eye(3)[TAGS] + np.eye(3)[TAGS[::-1]]) > 0
    transitions = tf.get_variable("transitions", [3, 3])
    return tf.contrib.crf.crf_multitag_sequence_score(tf.constant(SCORES), allowed, LENGTHS, transitions)


def by_hand(tf):
    path, score = tf.contrib.crf.viterbi_decode(SCORES[0], SCORES[1, :3])
    back = tf.contrib.crf.CrfDecodeBackwardRnnCell(4)(tf.constant(TAGS), tf.constant(TAGS[:, :1]))
    return [tf.constant(np.int32(path)), tf.constant(score), back]


CASES = {
    "known sizes": chain(4, True),
    "unknown sizes": chain(4, False),
    "one step": chain(1, True),
    "one step, as it turns out": chain(1, False),
    "several tags": several_tags,
    "in NumPy, and by a cell": by_hand,
}
