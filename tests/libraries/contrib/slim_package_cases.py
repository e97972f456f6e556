"""What the package tf-slim serves, against TensorFlow 1.15's own `contrib`."""

import importlib
import zlib

import numpy as np
from case_tools import batch, data, digest, internal, names, steps, text

RNG = np.random.RandomState(0)
SCORES, WEIGHTS = RNG.uniform(size=(2, 2, 8)).astype(np.float32)
TRUTH = SCORES + RNG.normal(0, 0.3, SCORES.shape) > 0.5
CLASSES, GUESSES = RNG.randint(0, 3, (2, 2, 8))
LOGITS = data(2, 8, 4)


def nets(tf):
    return (
        importlib.import_module("tensorflow.contrib.slim.nets") if tf.__name__ != "fuseflow" else tf.contrib.slim.nets
    )


def streamed(build, first, second):
    def case(tf):
        arrays = first, second, WEIGHTS
        inputs = [tf.placeholder(x.dtype, [None, *x.shape[2:]]) for x in arrays]
        values, updates = tf.contrib.metrics.aggregate_metrics(*build(tf.contrib.metrics, *inputs))
        runs = [(tf.group(*tf.nest.flatten(updates)), {x: a[i] for x, a in zip(inputs, arrays)}) for i in range(2)]
        return text(tf, names(tf.local_variables())), steps(tf, *runs, (values, runs[-1][1]))

    return case


def each(kinds, *more, **options):
    return lambda m, a, b, w: [
        getattr(m, "streaming_" + kind)(a, b, *more, weights=w, **options) for kind in kinds.split()
    ]


def layout(module, name, size, **options):
    """The names and shapes of a whole network, which is too large to run."""

    def case(tf):
        with tf.Graph().as_default():
            net = getattr(nets(tf), module)
            scope = [getattr(net, x) for x in dir(net) if x.endswith("_arg_scope") and x != "add_arg_scope"][-1]
            with tf.contrib.slim.arg_scope(scope()):
                _, ends = getattr(net, name)(tf.placeholder(tf.float32, [1, size, size, 3]), 10, **options)
            facts = [(v.name, v.shape.as_list()) for v in tf.global_variables()]
            facts += [(key, x.shape.as_list()) for key, x in ends.items()]
            counts = [len(tf.get_collection(key)) for key in ("regularization_losses", "update_ops", "model_variables")]
        return text(tf, zlib.crc32(repr(facts).encode()), counts)

    return case


def small_resnet(version):
    def case(tf):
        slim, net = tf.contrib.slim, getattr(nets(tf), version)
        blocks = [getattr(net, version + "_block")("block", 2, 2, 2)]
        with slim.arg_scope(net.resnet_arg_scope()), slim.arg_scope([slim.conv2d], activation_fn=tf.tanh):
            y, ends = getattr(net, version)(batch(tf, 2, 6, 6, 3), blocks, 3, include_root_block=False)
        return y, text(tf, list(ends)), digest(tf, tf.gradients(tf.sin(y), tf.trainable_variables()[0]))

    return case


def layer(build, *shape):
    def case(tf):
        x = batch(tf, *shape)
        y = build(tf, tf.contrib.layers, x)
        return y, tf.gradients(tf.sin(y), [x, *tf.trainable_variables()])

    return case


def reversible(tf, layers, x):
    def half(x):
        return tf.layers.dense(x, 3, tf.tanh)

    with tf.variable_scope("net", use_resource=True):
        return tf.concat(layers.rev_block(x, x * 2, half, half, 2), 1)


def recomputed(tf, layers, x):
    with tf.variable_scope("net", use_resource=True):
        return layers.recompute_grad(lambda x: tf.layers.dense(x, 2, tf.tanh))(x)


def losses(tf):
    x, labels, m = tf.constant(data(4, 3)), (data(4, 3, seed=1) > 0).astype(np.float32), tf.contrib.losses
    classes, labels = tf.constant([0, 1, 0, 1]), tf.constant(labels)
    found = [
        m.log_loss(tf.sigmoid(x), labels, WEIGHTS[0, :4]),
        m.hinge_loss(x, labels),
        m.cosine_distance(x, labels, 1),
        m.mean_pairwise_squared_error(x, labels, 2.0),
        m.compute_weighted_loss(x * x, WEIGHTS[0, :4]),
        m.metric_learning.contrastive_loss(classes, x, labels, 3.0),
        m.metric_learning.triplet_semihard_loss(classes, x),
        m.metric_learning.npairs_loss(classes, x, labels),
        m.metric_learning.lifted_struct_loss(classes, x),
    ]
    return found, [tf.gradients(loss, x) for loss in found], text(tf, len(m.get_losses()))


def summaries(tf):
    x, slim = tf.nn.relu(data(1, 2, 2, 1), "x"), tf.contrib.slim
    slim.summaries.add_scalar_summary(tf.reduce_sum(x), "total", "losses")
    slim.summaries.add_histogram_summaries([x], "all")
    slim.summaries.add_zero_fraction_summary(x)
    slim.summaries.add_image_summary(x, "picture")
    slim.summarize_activation(x)
    with tf.Session() as session:
        values = tf.Summary.FromString(session.run(tf.summary.merge_all())).value
    return text(tf, [(value.tag, round(value.simple_value, 4)) for value in values])


def small_functions(tf):
    c, table = tf.contrib, tf.constant(data(5, 2))
    ids = c.layers.dense_to_sparse(tf.constant([[3, 1, 0], [0, 0, 0]], tf.int64))
    return [
        c.layers.embedding_lookup_unique(table, [[4, 1], [1, 1]]),
        c.layers.safe_embedding_lookup_sparse([table], ids),
        c.metrics.accuracy(tf.constant(CLASSES), tf.constant(GUESSES), tf.constant(WEIGHTS)),
        c.metrics.confusion_matrix(CLASSES[0], GUESSES[0]),
    ]


def building_blocks(tf):
    blocks, broadcast = internal(tf, "metrics_impl"), internal(tf, "weights_broadcast_ops").broadcast_weights
    matrix, update = blocks._streaming_confusion_matrix(
        tf.constant(CLASSES), tf.constant(GUESSES), 3, tf.constant(WEIGHTS)
    )
    found = [broadcast(WEIGHTS[:, :1], batch(tf, 2, 3))]
    for make in (tf.constant, lambda x: tf.placeholder_with_default(x, None)):
        found += blocks._remove_squeezable_dimensions(make(data(2, 1)), make(data(2)), make(data(2, 1)))
        found += blocks._remove_squeezable_dimensions(make(data(2, 1)), make(data(2, 1)), make(data(2)))
    return found, steps(tf, update, update, matrix)


CASES = {
    "means": streamed(
        lambda m, a, b, w: [
            *each("mean_absolute_error mean_squared_error root_mean_squared_error covariance")(m, a, b, w),
            m.streaming_pearson_correlation(a, b, w),
            m.streaming_mean(a, w),
            m.streaming_mean_relative_error(a, b, b),
            m.streaming_percentage_less(a, 0.5),
            m.count(a, w),
            m.streaming_concat(a),
            m.streaming_concat(b, max_size=11),
        ],
        SCORES,
        WEIGHTS[::-1],
    ),
    "outcomes": streamed(
        each("accuracy precision recall false_positive_rate false_negative_rate true_positives false_negatives"),
        SCORES > 0.5,
        TRUTH,
    ),
    "thresholds": streamed(
        lambda m, a, b, w: [
            *each("precision_at_thresholds false_positive_rate_at_thresholds", [0.3, 0.6])(m, a, b, w),
            m.streaming_auc(a, b, w, 5),
            m.streaming_curve_points(b, a, w, 5),
            m.streaming_sensitivity_at_specificity(a, b, 0.5),
            m.f1_score(b, a, w),
            m.recall_at_precision(b, a, 0.7, w),
            m.precision_at_recall(b, a, 0.7, w),
            m.precision_recall_at_equal_thresholds(b, a, w, 4),
            m.auc_using_histogram(b, a, [0.0, 1.0], 10),
        ],
        SCORES,
        TRUTH,
    ),
    "exact areas": streamed(
        lambda m, a, b, w: [m.streaming_dynamic_auc(b, a, weights=w), m.auc_with_confidence_intervals(b, a)],
        SCORES,
        TRUTH,
    ),
    "classes": streamed(
        lambda m, a, b, w: [m.cohen_kappa(a, b, 3, w), m.streaming_mean_iou(a, b, 3)], CLASSES, GUESSES
    ),
    "ranking": streamed(
        lambda m, a, b, w: [
            *each("recall_at_k sparse_recall_at_k sparse_precision_at_k sparse_average_precision_at_k", 2)(m, a, b, w)
        ],
        LOGITS,
        CLASSES,
    ),
    "vgg": layout("vgg", "vgg_16", 224),
    "alexnet": layout("alexnet", "alexnet_v2", 224),
    "overfeat": layout("overfeat", "overfeat", 231),
    "inception": layout("inception", "inception_v3", 299),
    "resnet": layout("resnet_v1", "resnet_v1_50", 224, output_stride=16),
    "small resnet_v1": small_resnet("resnet_v1"),
    "small resnet_v2": small_resnet("resnet_v2"),
    "in plane": layer(lambda tf, layers, x: layers.conv2d_in_plane(x, [2, 2]), 1, 3, 3, 2),
    "spatial softmax": layer(lambda tf, layers, x: layers.spatial_softmax(x), 2, 3, 2, 2),
    "legacy": layer(lambda tf, layers, x: layers.scale_gradient(layers.legacy_linear(x, 2), 3.0), 2, 3),
    "gdn": layer(lambda tf, layers, x: layers.gdn(x), 1, 2, 2, 2),
    "sequences": layer(lambda tf, layers, x: layers.sequence_to_images(layers.images_to_sequence(x), 2), 2, 2, 3, 1),
    "pool": layer(lambda tf, layers, x: tf.contrib.slim.pool(x, [2], "AVG"), 1, 4, 2),
    "renorm": layer(lambda tf, layers, x: layers.batch_norm(x, renorm=True, renorm_clipping={"rmax": 1.1}), 3, 2),
    "adjustment": layer(lambda tf, layers, x: layers.batch_norm(x, adjustment=lambda shape: (2.0, 1.0)), 3, 2, 1, 2),
    "reversible": layer(reversible, 2, 3),
    "recomputed": layer(recomputed, 2, 3),
    "building blocks": building_blocks,
    "losses": losses,
    "summaries": summaries,
    "small functions": small_functions,
}
