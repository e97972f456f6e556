import numpy as np
from case_tools import names, steps, text

RNG = np.random.RandomState(0)
SCORES, WEIGHTS = RNG.uniform(size=(2, 2, 6, 2)).astype(np.float32)
TRUTH, CLASSES, GUESSES = SCORES + RNG.normal(0, 0.3, SCORES.shape) > 0.5, *RNG.randint(0, 3, (2, 2, 6, 2))
OUTCOMES = ["precision", "recall", "true_positives", "true_negatives", "false_positives", "false_negatives"]
LABEL_SETS = np.concatenate([CLASSES, GUESSES * 3 - 1], -1)  # -1 is padding, and 5 is no class
RANKED = np.random.RandomState(1).uniform(size=(2, 6, 4)).astype(np.float32)


def sparse(tf, labels):
    places = tf.where(labels > 0)
    return tf.SparseTensor(places, tf.gather_nd(labels, places), tf.shape(labels, out_type=tf.int64))


def streamed(build, first, second, weights=WEIGHTS[..., :1]):
    """The values at the start, the two updates, and the values after them."""

    def case(tf):
        arrays = first, second, weights
        inputs = [tf.placeholder(x.dtype, [None, *x.shape[2:]]) for x in arrays]
        values, updates = map(list, zip(*build(tf.metrics, *inputs)))
        batches = [(updates, {x: array[i] for x, array in zip(inputs, arrays)}) for i in range(2)]
        return [text(tf, names(tf.local_variables())), steps(tf, values, *batches, values)]

    return case


CASES = {
    "outcomes": streamed(lambda m, *args: [getattr(m, name)(*args) for name in OUTCOMES], TRUTH, GUESSES),
    "outcomes at thresholds": streamed(
        lambda m, a, b, w: [getattr(m, name + "_at_thresholds")(a, b, [0.3, 0.6]) for name in OUTCOMES], TRUTH, SCORES
    ),
    "auc": streamed(
        lambda m, a, b, w: [
            m.auc(a, b),
            m.auc(a, b, w, 5, curve="PR", summation_method="minoring", name="low"),
            m.auc(a, b, w, curve="PR", summation_method="careful_interpolation", thresholds=[0.7, 0.2, 0.5]),
        ],
        TRUTH,
        SCORES,
    ),
    "classes": streamed(
        lambda m, a, b, w: [m.mean_iou(a, b, 4, w), m.mean_per_class_accuracy(a, b, 4), m.accuracy(a, b, w)],
        CLASSES,
        GUESSES,
        WEIGHTS,
    ),
    "ranking": streamed(
        lambda m, a, b, w: [
            m.precision_at_k(a, b, 2, weights=w[:, 0]),
            m.recall_at_k(a, b, 2),
            m.recall_at_k(a[:, 0], b, 1, class_id=1),
            m.precision_at_top_k(a, a[::-1]),
        ],
        CLASSES,
        RNG.uniform(size=(2, 6, 4)).astype(np.float32),
    ),
    "ranking sparse labels": lambda tf: streamed(
        lambda m, a, b, w: [
            m.precision_at_k(sparse(tf, a), b, 2, weights=w[:, 0]),
            m.recall_at_k(sparse(tf, a), b, 3),
            m.sparse_precision_at_k(sparse(tf, a), b, 2, class_id=2),
            m.average_precision_at_k(sparse(tf, a), b, 3, w[:, 0]),
            m.sparse_average_precision_at_k(a, b, 2),
            m.average_precision_at_k(a[:, 0], b, 3, name="one"),
        ],
        LABEL_SETS,
        RANKED,
    )(tf),
    "rates at rates": streamed(
        lambda m, a, b, w: [
            m.sensitivity_at_specificity(a, b, 0.6, w),
            m.specificity_at_sensitivity(a, b, 0.7, num_thresholds=9),
            m.specificity_at_sensitivity(a, b, 0.0, w),
        ],
        TRUTH,
        np.minimum(SCORES * 1.2, 1),
    ),
    "means": streamed(
        lambda m, a, b, w: [
            m.mean_relative_error(a, b, a, w),
            m.mean_cosine_distance(a, b, 1, w),
            m.percentage_below(a, 0.4),
            m.mean_tensor(a[0], b[0]),
        ],
        SCORES,
        WEIGHTS,
    ),
}
