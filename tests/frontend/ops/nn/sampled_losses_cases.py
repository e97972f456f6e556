"""See tests/recording.py."""

CLASSES = [[0, 3], [7, 1], [2, 2]]


def loss(name, **options):
    def case(tf):
        weights, biases, x = (tf.get_variable(*pair) for pair in [("w", [9, 2]), ("b", [9]), ("x", [3, 2])])
        labels = tf.constant(CLASSES, tf.int64)
        sample = None if "seed" in options else tf.nn.log_uniform_candidate_sampler(labels, 2, 4, True, 9, seed=2)
        y = getattr(tf.nn, name)(weights, biases, labels, x, 4, 9, 2, sample, **options)
        return [y, [tf.convert_to_tensor(grad) for grad in tf.gradients(y, [weights, biases, x])]]

    return case


def third_draw(name, *options):
    def case(tf):
        def draw(i, *_):
            return [i + 1, *getattr(tf.nn, name)(CLASSES, 2, 6, *options, seed=1)[::2]]

        return tf.while_loop(lambda i, *_: i < 3, draw, [0, tf.zeros([6], tf.int64), tf.zeros([6])], None, 1)

    return case


CASES = {
    "nce": loss("nce_loss"),
    "softmax": loss("sampled_softmax_loss", seed=5),
    "third_draw": third_draw("log_uniform_candidate_sampler", False, 50000),
    "learned": third_draw("learned_unigram_candidate_sampler", True, 9),
    "every_class": lambda tf: tf.nn.log_uniform_candidate_sampler(CLASSES, 2, 20, True, 20, seed=1),
    "uniform": lambda tf: tf.nn.uniform_candidate_sampler(CLASSES, 2, 5, True, 11, seed=1),
    "fixed": lambda tf: tf.nn.fixed_unigram_candidate_sampler(
        CLASSES, 2, 12, False, 8, distortion=0.75, num_reserved_ids=1, unigrams=[9, 1, 4, 4, 20, 2, 7], seed=3
    ),
    "all": lambda tf: tf.nn.all_candidate_sampler(CLASSES, 2, 8, True),
    "hits": lambda tf: list(tf.nn.compute_accidental_hits(CLASSES, [2, 5, 3, 0], 2)),
}
