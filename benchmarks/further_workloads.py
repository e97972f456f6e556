"""More workloads, with odd sizes, to show that speed comes from general mechanisms. They have no JAX ports."""

import numpy as np
from workloads import cross_entropy, dense_stack, fed, glorot, labels, normal, normalize, trained

FURTHER = {}


def workload(build):
    FURTHER[build.__name__] = build
    return build


def batch_norm(tf, x):
    channels = int(x.shape[-1])
    return tf.nn.fused_batch_norm(x, tf.Variable(tf.ones([channels])), tf.Variable(tf.zeros([channels])))[0]


def descended(tf, loss):
    return trained(tf, loss, tf.train.MomentumOptimizer(1e-3, 0.9))


@workload
def one_example(tf):
    """Inference at batch 1, which streams the weights."""
    feeds = {}
    return [dense_stack(tf, fed(tf, feeds, normal(0, 1, 700)), [700, 1500, 1100, 1001], tf.nn.relu)], feeds


@workload
def resnet_train(tf):
    """Strided convolutions with batch normalisation."""
    feeds = {}
    x = fed(tf, feeds, normal(0, 12, 33, 33, 3))
    for i, (width, stride) in enumerate([(24, 1), (48, 2), (48, 1), (96, 2)]):
        kernel = tf.Variable(glorot(1 + i, 3, 3, int(x.shape[-1]), width))
        y = batch_norm(tf, tf.nn.conv2d(x, kernel, [1, stride, stride, 1], "SAME"))
        x = tf.nn.relu(y + x if width == x.shape[-1] else y)
    logits = dense_stack(tf, tf.reduce_mean(x, [1, 2]), [96, 10], None)
    return descended(tf, cross_entropy(tf, logits, fed(tf, feeds, labels(3, 10, 12)))), feeds


@workload
def mobilenet_infer(tf):
    feeds = {}
    x = fed(tf, feeds, normal(0, 1, 113, 113, 32))
    for i, (width, stride) in enumerate([(64, 1), (128, 2), (128, 1), (256, 2)]):
        channels = int(x.shape[-1])
        x = tf.nn.depthwise_conv2d(x, normal(i, 3, 3, channels, 1, scale=0.3), [1, stride, stride, 1], "SAME")
        x = tf.nn.relu6(
            tf.nn.conv2d(tf.nn.relu6(x), glorot(i, 1, 1, channels, width), [1] * 4, "SAME") + normal(i, width)
        )
    return [tf.nn.avg_pool(x, [1, 7, 7, 1], [1, 7, 7, 1], "VALID")], feeds


@workload
def attention_train(tf):
    feeds = {}
    x = fed(tf, feeds, normal(0, 6, 75, 120))
    q, k, v = (tf.einsum("btd,dhe->bhte", normalize(tf, x), tf.Variable(glorot(i, 120, 5, 24))) for i in range(3))
    scores = tf.matmul(q, k, transpose_b=True) / 24**0.5 + np.triu(np.full((75, 75), -1e4, np.float32), 1)
    y = tf.einsum("bhte,hed->btd", tf.matmul(tf.nn.softmax(scores), v), tf.Variable(glorot(4, 5, 24, 120)))
    return descended(tf, tf.reduce_mean(tf.square(y - x))), feeds


@workload
def doubles_train(tf):
    feeds = {}
    h = fed(tf, feeds, normal(0, 250, 100).astype(np.float64))
    for i, shape in enumerate([(100, 110), (110, 110), (110, 1)]):
        h = tf.tanh(tf.matmul(h, tf.Variable(glorot(i, *shape).astype(np.float64))))
    return trained(tf, tf.reduce_mean(tf.square(h - 0.3))), feeds


@workload
def towers_train(tf):
    """Many independent networks, each too small to share among threads."""
    feeds = {}
    x, classes = fed(tf, feeds, normal(0, 5, 90)), fed(tf, feeds, labels(1, 11, 5))
    losses = [cross_entropy(tf, dense_stack(tf, x, [90, 100 + i, 110, 11], tf.tanh), classes) for i in range(12)]
    return trained(tf, tf.add_n(losses)), feeds


@workload
def oscillators(tf):
    """A simulation: many small steps in a loop."""
    feeds = {}

    def advance(i, x, v):
        v -= 0.01 * (tf.sin(x) + 0.1 * v)
        return i + 1, x + 0.01 * v, v

    x = fed(tf, feeds, normal(0, 333))
    return [tf.while_loop(lambda i, x, v: i < 500, advance, [0, x, 0 * x])[1]], feeds


@workload
def nearest_neighbours(tf):
    feeds = {}
    points, queries = normal(0, 5003, 19), fed(tf, feeds, normal(1, 101, 19))
    distances = tf.reduce_sum(tf.square(queries[:, None] - points), 2)
    return [tf.nn.top_k(-distances, 7).values], feeds


@workload
def transposes(tf):
    feeds = {}
    x = fed(tf, feeds, normal(0, 7, 61, 67, 50))
    return [tf.transpose(x, [0, 3, 1, 2]) * 2], feeds


@workload
def columns(tf):
    """Reductions and scans down the columns of a table."""
    feeds = {}
    x = fed(tf, feeds, normal(0, 30011, 37))
    mean, variance = tf.nn.moments(x, [0])
    return [tf.reduce_max(tf.cumsum((x - mean) * tf.rsqrt(variance)), 0) + tf.cast(tf.argmax(x, 0), tf.float32)], feeds
