import collections

import numpy as np
from case_tools import batch, data, described, digest, names, steps, text


def layer(name, shape, *args, named=True, **kwargs):
    def case(tf):
        y = getattr(tf.contrib.layers, name)(batch(tf, *shape), *args, **kwargs)
        return [digest(tf, y), text(tf, described(y)[not named :], names(tf.model_variables()))]

    return case


def batch_norm(shape, mode="fed", **kwargs):
    def case(tf):
        x, flag = batch(tf, *shape) * 2 + 1, tf.placeholder(tf.bool, [])
        y = tf.contrib.layers.batch_norm(x, 0.8, is_training=flag if mode == "fed" else mode, **kwargs)
        updates = tf.get_collection(kwargs.get("updates_collections", tf.GraphKeys.UPDATE_OPS))
        step = [digest(tf, y), tf.group(updates)]
        facts = text(tf, len(updates), names(tf.trainable_variables()), names(tf.model_variables()), y.shape.as_list())
        return [facts, steps(tf, (step, {flag: True}), (step, {flag: False}), tf.global_variables())]

    return case


def network(tf):
    slim, x = tf.contrib.slim, batch(tf, 2, 6, 6, 2)
    with slim.arg_scope(
        [slim.conv2d, slim.fully_connected],
        weights_initializer=slim.initializers.xavier_initializer(seed=1),
        weights_regularizer=slim.l2_regularizer(0.1),
        normalizer_fn=slim.batch_norm,
        normalizer_params={"decay": 0.9, "variables_collections": ["kept"]},
        outputs_collections="ends",
    ) as defaults:
        pass

    def build(reuse):
        with tf.variable_scope("net", reuse=reuse), slim.arg_scope(defaults):  # noqa: SIM117
            with slim.arg_scope([slim.conv2d, slim.max_pool2d], stride=1, padding="SAME", outputs_collections="ends"):
                y = slim.max_pool2d(slim.repeat(x, 2, slim.conv2d, 2, 3, scope="block"), 2, scope="pool")
                y = slim.repeat(y, 1, slim.conv2d, 2, 1, activation_fn=None, normalizer_fn=None)
                y = slim.dropout(slim.flatten(slim.avg_pool2d(y, 3)), 0.5, is_training=False)
                return slim.stack(y, slim.fully_connected, [3, 2], normalizer_fn=None, variables_collections=["kept"])

    y, again = build(False), build(True)
    found = [
        slim.get_model_variables(suffix="beta"),
        slim.get_variables("net/Stack"),
        slim.get_variables_by_name("biases"),
        slim.get_variables_to_restore(["net/block", "net/Repeat"], ["net/block/block_1"]),
        slim.filter_variables(slim.get_trainable_variables(), ["weights"], ["Stack"]),
        [slim.get_unique_variable("net/Repeat/convolution2d_1/weights")],
        tf.get_collection("kept"),
    ]
    ends, sizes = list(slim.utils.convert_collection_to_dict("ends")), slim.model_analyzer.analyze_vars(found[1])
    facts = text(tf, [names(each) for each in found], ends, sizes, names([y, again]))
    return [facts, steps(tf, [y, slim.losses.get_total_loss()])]


def variables(tf):
    slim = tf.contrib.slim
    with slim.arg_scope([slim.model_variable], initializer=tf.ones_initializer(), trainable=False):
        w, y = slim.model_variable("w", [2]), slim.linear(batch(tf, 1, 2), 2)
    slim.add_model_variable(slim.variable("v", [], initializer=tf.zeros_initializer()))
    slim.local_variable(1.0, name="local")
    facts = [names(each()) for each in (tf.model_variables, tf.trainable_variables, slim.get_local_variables)]
    return [text(tf, facts, y.name), steps(tf, slim.assign_from_values({"w": np.array([[3, 4]])}), w)]


def initializers(tf):
    made = tf.contrib.layers
    return [
        made.xavier_initializer(seed=1)([2, 3]),
        made.xavier_initializer(seed=1)([3]),
        made.xavier_initializer_conv2d(uniform=False, seed=2)([1, 2, 1, 3]),
        made.variance_scaling_initializer(seed=3)([3, 2]),
        made.variance_scaling_initializer(1.0, "FAN_OUT", True, 4, tf.float64)([3, 2]),
    ]


def regularizers(tf):
    made, w = tf.contrib.layers, tf.get_variable("w", [2, 3])
    kinds = [made.l1_regularizer(0.5), made.l2_regularizer(tf.constant(0.5)), made.l1_l2_regularizer(0.1, 0.2)]
    kinds += [made.l1_l2_regularizer(0.0, 0.2), made.sum_regularizer([kinds[0], None, made.l2_regularizer(0.0)])]
    made.apply_regularization(kinds[1], weights_list=[w, 2 * w])
    penalties = [kind(w) for kind in kinds]
    return [penalties, tf.losses.get_regularization_loss(), text(tf, made.l2_regularizer(0.0)(w))]


def small_layers(tf):
    made, ids = tf.contrib.layers, tf.constant([[0, 2], [1, 1]])
    return [made.one_hot_encoding(ids[0], 3), made.embed_sequence(ids, 3, 2), made.unit_norm(batch(tf, 2, 3), 1)]


def losses(tf):
    made, x, target, weights = tf.contrib.losses, tf.constant(data(2, 2)), tf.eye(2), tf.constant([1.0, 3.0])
    kinds = [made.absolute_difference, made.mean_squared_error, made.sigmoid_cross_entropy, made.softmax_cross_entropy]
    found = [kind(x, target, weights) for kind in kinds] + [made.sparse_softmax_cross_entropy(x, tf.constant([1, 0]))]
    return [found, made.get_total_loss()]


def trained(make_step):
    def case(tf):
        w, count = tf.Variable([1.0, -2.0], name="w"), tf.Variable(0.0, False, name="count")
        tf.add_to_collection(tf.GraphKeys.UPDATE_OPS, count.assign_add(1.0))
        step = make_step(tf, tf.reduce_sum(w**4), tf.train.get_or_create_global_step())
        facts = text(tf, names(tf.get_collection(tf.GraphKeys.SUMMARIES)), step.name)
        return [facts, steps(tf, step, step, tf.global_variables())]

    return case


def scipy_optimizer(**options):
    def case(tf):
        a, b = tf.Variable(np.array([[3.0, -1.0]])), tf.Variable(np.float64(2))
        target, seen = tf.placeholder(tf.float64, []), []
        loss = tf.reduce_sum(tf.square(a - target)) + (b - a[0, 0] / 2) ** 2
        extra = {key: make(a, b) for key, make in options.items() if callable(make)}
        optimizer = tf.contrib.opt.ScipyOptimizerInterface(loss, **{**options, **extra})
        with tf.Session() as session:
            session.run(tf.global_variables_initializer())
            optimizer.minimize(session, {target: 1.0}, [loss], loss_callback=seen.append)
            return [tf.constant(np.round(x, 3)) for x in (seen[0], *session.run([a, b]))]

    return case


def hyperparameters(tf):
    made = tf.contrib.training.HParams(rate=0.1, size=2, sizes=[1, 2], name="a", flag=False, any=None)
    made.override_from_dict({"rate": 1, "any": "x"}).parse("size=3,sizes=[4, 5,6], flag=true,name=b c")
    made.add_hparam("more", 1.5)
    made.del_hparam("any")
    made.parse_json('{"more": 2}')
    errors = []
    for bad in ("size=1.5", "other=1", "size=1,size=2", "sizes=1", "size", "flag=maybe", {"size": 1.0}, {"other": 1},
                {"flag": 1}, {"name": 3}, {"rate": "1"}, {"size": [1]}):  # fmt: skip
        try:
            made.parse(bad) if isinstance(bad, str) else made.override_from_dict(bad)
        except (KeyError, ValueError) as error:
            errors.append(type(error).__name__)
    return text(
        tf, made.values(), made.to_json(sort_keys=True), str(made), made, "size" in made, made.get("x", 7), errors
    )


def vocabulary(tf):
    documents, facts = ["b a c's HTTPServer b", "a b, x-ray! CamelCase c's 42 é", ""], []
    for least in (0, 1):
        made = tf.contrib.learn.preprocessing.VocabularyProcessor(7, least)
        rows = np.array(list(made.fit_transform(documents)) + list(made.transform(["new a"])))
        facts += [rows.tolist(), rows.dtype.name, list(made.reverse(rows)), made.vocabulary_._mapping]
    return tf.constant(ascii(facts))


def structures(tf):
    nest, pair = tf.contrib.framework.nest, collections.namedtuple("Pair", "b a")
    tree, shallow = {"y": [1, (2, 3)], "x": pair(4, [5])}, {"x": 0, "y": [0, 0]}
    return text(
        tf,
        nest.flatten_up_to(shallow, tree),
        nest.map_structure_up_to(shallow, lambda a, b: str([a, b]), tree, shallow),
        nest.flatten_with_joined_string_paths(tree),
        nest.map_structure_with_paths(lambda path, x: path * x, tree),
    )


def training_with_a_fed_mode(tf):
    slim, x, flag = tf.contrib.slim, batch(tf, 4, 4, 4, 2), tf.placeholder(tf.bool)
    settings = {"weights_initializer": slim.xavier_initializer_conv2d(False, 1), "normalizer_fn": slim.batch_norm}
    with slim.arg_scope([slim.conv2d, slim.fully_connected], **settings):  # noqa: SIM117
        with slim.arg_scope([slim.batch_norm, slim.dropout], is_training=flag):
            y = slim.conv2d(x, 2, 2, normalizer_params={"updates_collections": None, "decay": 0.5})
            y = slim.fully_connected(slim.dropout(slim.flatten(y), 0.8, seed=2), 2, normalizer_params={"decay": 0.5})
    loss = tf.losses.mean_squared_error(data(4, 2), y)
    step = slim.learning.create_train_op(loss, tf.train.MomentumOptimizer(0.1, 0.9))
    return steps(tf, (step, {flag: True}), (step, {flag: True}), (loss, {flag: False}))


IMAGES = (2, 5, 5, 4)

CASES = {
    "fully_connected": layer("fully_connected", (2, 3), num_outputs=4),
    "fully_connected, no biases": layer("fully_connected", (2, 3, 2), 4, None, biases_initializer=None, scope="f"),
    "conv1d": layer("conv1d", (2, 6, 2), 3, 2, rate=2),
    "convolution2d": layer("convolution2d", IMAGES, num_outputs=3, kernel_size=[3, 2], stride=2, padding="VALID"),
    "convolution": layer("convolution", (1, 3, 3, 3, 2), 2, 2),
    "conv2d_transpose": layer("conv2d_transpose", (2, 3, 3, 2), 2, 3, 2),
    "conv3d_transpose": layer("conv3d_transpose", (1, 2, 2, 2, 2), 2, 2, 2),
    "separable_conv2d": layer("separable_conv2d", IMAGES, 3, 2, 2),
    "separable_conv2d, depthwise only": layer("separable_conv2d", IMAGES, None, 3, 2, stride=2),
    "bias_add": layer("bias_add", (2, 3)),
    "max_pool2d": layer("max_pool2d", IMAGES, [2, 3], padding="SAME"),
    "avg_pool3d": layer("avg_pool3d", (1, 4, 4, 4, 1), 2),
    "dropout": layer("dropout", (3, 4), 0.7, seed=1, named=False),
    "flatten": layer("flatten", IMAGES),
    "softmax": layer("softmax", (2, 3, 4), scope="Predictions"),
    "maxout": layer("maxout", (2, 6, 2), 3, 1, named=False),
    "layer_norm": layer("layer_norm", (2, 3, 4)),
    "layer_norm of the last axis": layer("layer_norm", (2, 3, 4), False, begin_norm_axis=-1, begin_params_axis=1),
    "instance_norm": layer("instance_norm", IMAGES, data_format="NCHW"),
    "group_norm": layer("group_norm", IMAGES, 2, named=False),
    "group_norm, channels first": layer("group_norm", (2, 6, 2, 3), 3, -3, (-2, -1), named=False),
    "batch_norm of images": batch_norm((2, 2, 3, 2), True, scale=True),
    "batch_norm of rows": batch_norm((4, 3)),
    "batch_norm of rows, unfused": batch_norm((4, 3), True, fused=False, scale=True),
    "batch_norm in place": batch_norm((2, 2, 3, 2), updates_collections=None, epsilon=1e-5, scale=True, scope="bn"),
    "batch_norm of sequences in place": batch_norm((2, 3, 2), updates_collections=None, data_format="NCHW"),
    "batch_norm, debiased": batch_norm((4, 3), True, zero_debias_moving_mean=True, updates_collections="mine"),
    "batch_norm, weighted": batch_norm((3, 2), True, batch_weights=np.float32([1, 0, 3])),
    "batch_norm, frozen": batch_norm((4, 3), True, trainable=False),
    "optimize_loss": trained(lambda tf, loss, step: tf.contrib.layers.optimize_loss(loss, step, 0.1, "Adam")),
    "optimize_loss with options": trained(
        lambda tf, loss, step: tf.contrib.layers.optimize_loss(
            loss,
            None,
            tf.constant(0.1),
            "Momentum",
            gradient_multipliers={"w:0": 0.1},
            clip_gradients=3.0,
            learning_rate_decay_fn=lambda rate, step: tf.train.exponential_decay(rate, step, 1, 0.5),
            summaries=["gradients", "gradient_norm"],
        )
    ),
    "create_train_op": trained(
        lambda tf, loss, step: tf.contrib.slim.learning.create_train_op(
            loss, tf.train.GradientDescentOptimizer(0.1), clip_gradient_norm=2.0, summarize_gradients=True
        )
    ),
    "nest": structures,
    "training with a fed mode": training_with_a_fed_mode,
    "L-BFGS-B": scipy_optimizer(method="L-BFGS-B", options={"maxiter": 50}),
    "L-BFGS-B with bounds": scipy_optimizer(var_to_bounds=lambda a, b: {a: ([2, -5], np.inf)}),
    "SLSQP": scipy_optimizer(method="SLSQP", equalities=lambda a, b: [b - 1], inequalities=lambda a, b: [-a[0, 1]]),
    **{
        case.__name__: case
        for case in (network, variables, initializers, regularizers, small_layers, losses, hyperparameters, vocabulary)
    },
}
