"""Convolution, pooling, normalisation and losses."""

import numpy as np
from _helpers import INF, both, both_raised, dense_gradients, f32, fed, i32, pattern, ramp, run, started


def _with_gradients(tf, y, xs):
    """y and the gradients of an unevenly weighted sum of y."""
    return [y] + dense_gradients(tf, y, xs, grad_ys=tf.constant(pattern(*y.shape.as_list())))


def same_padding_with_strides(tf):
    """SAME padding puts the odd pixel at the bottom and right, and depends on the stride."""

    def build(x, w):
        return [
            _with_gradients(tf, tf.nn.conv2d(x, w, [1, a, b, 1], padding), [x, w])
            for a, b, padding in [(1, 1, "SAME"), (2, 2, "SAME"), (4, 3, "SAME"), (2, 3, "VALID")]
        ]

    return fed(tf, build, pattern(1, 6, 5, 2), pattern(3, 2, 2, 2))


def transposed_and_depthwise_convolution(tf):
    """conv2d_transpose honours odd and even output shapes; depthwise groups outputs by input channel."""

    def build(x, w):
        ys = [
            tf.nn.conv2d_transpose(x, w, [1, n, n, 2], [1, 2, 2, 1], padding)
            for n, padding in [(5, "SAME"), (6, "SAME"), (8, "VALID")]
        ]
        ys.append(tf.nn.depthwise_conv2d(x, w, [1, 2, 2, 1], "SAME"))
        return [_with_gradients(tf, y, [x, w]) for y in ys]

    return fed(tf, build, pattern(1, 3, 3, 2), pattern(3, 3, 2, 2))


def pooling_ignores_the_padding(tf):
    """Padding neither counts towards an average nor wins a maximum over negative values."""

    def build(x):
        return [
            _with_gradients(tf, pool(x, [1, 3, 3, 1], [1, 2, 2, 1], "SAME"), [x])
            for pool in (tf.nn.avg_pool, tf.nn.max_pool)
        ]

    return both(tf, build, pattern(1, 5, 4, 1) - 2)


def max_pool_gradient_goes_to_first_tie(tf):
    """Among equal values in a window, only the first receives the gradient."""

    def build(x):
        return [tf.gradients(tf.nn.max_pool(x, [1, 2, 2, 1], [1, s, s, 1], "VALID"), x) for s in (1, 2)]

    return both(tf, build, np.ones((1, 4, 4, 1), np.float32))


def softmax_with_extreme_logits(tf):
    """Softmax and its relatives are stable for huge logits and allow -inf as a mask."""

    def build(x):
        return [tf.nn.softmax(x), tf.nn.log_softmax(x), tf.reduce_logsumexp(x, 1), tf.nn.softmax(x[:3], axis=0)]

    return both(tf, build, f32([[1000, 999, -1000], [-1e4, -1e4, -1e4], [0, -INF, 1], [-INF] * 3]))


def cross_entropies_are_stable(tf):
    """Cross entropies and their gradients stay finite for saturated logits."""

    def build(z, p):
        losses = [
            tf.nn.softmax_cross_entropy_with_logits_v2(labels=p, logits=z),
            tf.nn.sparse_softmax_cross_entropy_with_logits(labels=[1, 0], logits=z),
            tf.nn.sigmoid_cross_entropy_with_logits(labels=p, logits=z),
            tf.nn.weighted_cross_entropy_with_logits(p, z, 2.0),
        ]
        return [[loss] + tf.gradients(loss, z) for loss in losses]

    return both(tf, build, f32([[500, -500, 0], [0, 1, -2]]), f32([[0, 1, 0], [0.25, 0.25, 0.5]]))


def cross_entropy_label_handling(tf):
    """Unnormalised labels get softmax - labels as gradient; out-of-range class ids raise."""

    def soft(z, p):
        loss = tf.nn.softmax_cross_entropy_with_logits_v2(labels=p, logits=z)
        return [loss] + tf.gradients(loss, [z, p])

    def sparse(z, ids):
        return tf.nn.sparse_softmax_cross_entropy_with_logits(labels=ids, logits=z)

    return [
        both(tf, soft, pattern(2, 3), f32([[1, 1, 0], [0, 0, 0]])),
        both_raised(tf, sparse, pattern(2, 3), i32([0, 3])),
    ]


def fused_batch_norm_returns_unbiased_variance(tf):
    """Training normalises with the biased variance but returns the unbiased one."""

    def build(x, scale, offset):
        y, mean, variance = tf.nn.fused_batch_norm(x, scale, offset)
        frozen = tf.nn.fused_batch_norm(x, scale, offset, offset, scale, is_training=False)[0]
        return [mean, variance, _with_gradients(tf, y, [x, scale, offset]), frozen]

    return fed(tf, build, pattern(2, 2, 1, 2), f32([2, 0.5]), f32([1, -1]))


def dropout_mask_is_shared_with_its_gradient(tf):
    """A seeded dropout mask changes between runs and is the same forwards and backwards."""
    tf.set_random_seed(11)
    x, keep = tf.constant(ramp(3, 4) + 1), tf.placeholder(tf.float32, [])
    y = tf.nn.dropout(x, keep_prob=keep, seed=2)
    fetches = [y, tf.gradients(y, x)[0], tf.nn.dropout(x, keep_prob=keep, noise_shape=[3, 1], seed=3)]
    with started(tf) as sess:
        return [sess.run(fetches, {keep: p}) for p in (0.75, 0.75, 1.0)]


def seeded_initialisers(tf):
    """Initialisers compute fan-in and fan-out for convolution kernels and follow their seeds."""
    tf.set_random_seed(21)
    makers = [
        tf.glorot_uniform_initializer,
        tf.glorot_normal_initializer,
        tf.variance_scaling_initializer,
        tf.truncated_normal_initializer,
        tf.random_normal_initializer,
        tf.random_uniform_initializer,
    ]
    return run(
        tf, [tf.get_variable(f"w{k}", [2, 1, 2, 3], initializer=make(seed=k + 1)) for k, make in enumerate(makers)]
    )


def weighted_losses_and_top_k_ties(tf):
    """Losses average over non-zero weights, giving 0 for none; in_top_k counts ties as hits."""

    def build(p, w):
        return [
            tf.losses.mean_squared_error(tf.zeros([2, 3]), p, w),
            tf.losses.mean_squared_error(tf.zeros([2, 3]), p, w * 0),
            tf.losses.huber_loss(tf.zeros([2, 3]), p),
            tf.losses.sparse_softmax_cross_entropy([2, 0], p, w[:, 0]),
            tf.nn.in_top_k(p, [1, 0], 1),
        ]

    return both(tf, build, f32([[2, 2, 0.5], [-1, 0, 3]]), f32([[3], [0]]))
