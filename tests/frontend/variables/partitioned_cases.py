import numpy as np
from case_tools import internal

X = np.linspace(-1, 1, 15, dtype=np.float32).reshape(3, 5)


def table(tf, shape=(7, 4), parts=3, axis=0, name="w", **options):
    return tf.get_variable(name, shape, partitioner=tf.fixed_size_partitioner(parts, axis), **options)


def with_gradients(tf, y):
    return y, [tf.convert_to_tensor(g) for g in tf.gradients(tf.sin(y), tf.trainable_variables())]


def places(tf):
    infos = [v._save_slice_info for v in tf.global_variables() if v._save_slice_info]
    return tf.constant([info.full_name + " " + info.spec for info in infos])


def partitioners(tf):
    each = [
        tf.fixed_size_partitioner(5),
        tf.fixed_size_partitioner(50, 1),
        tf.variable_axis_size_partitioner(1000),
        tf.variable_axis_size_partitioner(1, 2),
        tf.variable_axis_size_partitioner(700, 1, 3, 4),
        tf.min_max_variable_partitioner(),
        tf.min_max_variable_partitioner(100, 1, 999),
        tf.min_max_variable_partitioner(3, 0, 2000, 2),
    ]
    shape = tf.TensorShape([13, 11, 6])
    return tf.constant([f(shape=shape, dtype=t) for f in each for t in (tf.float32, tf.float64, tf.string)])


def reuse(tf):
    with tf.variable_scope("a", partitioner=tf.fixed_size_partitioner(2), regularizer=tf.nn.l2_loss):
        first, _ = tf.get_variable("w", [5, 2]), tf.get_variable("scalar", [])
    with tf.variable_scope("a", reuse=True):
        assert tf.get_variable("w") is first
    return tf.convert_to_tensor(first), tf.constant(first.name), tf.losses.get_regularization_losses()


def initial_values(tf):
    local = {"collections": ["none"], "partitioner": tf.fixed_size_partitioner(2)}
    made = [
        tf.get_variable("value", initializer=tf.constant(X), **local),
        tf.get_variable("tensor", [3, 5], initializer=tf.constant(X), **local),
        tf.get_variable("glorot", [9, 4], initializer=tf.glorot_uniform_initializer(3), **local),
        tf.get_variable("eye", [5, 4], initializer=tf.initializers.identity(), **local),
        tf.get_variable("ints", [3], tf.int32, **local),
        tf.get_variable(
            "offsets",
            [5, 2],
            initializer=lambda s, dtype, partition_info: tf.fill(s, 1.0 * partition_info.single_offset(s)),
            **local,
        ),
        tf.create_partitioned_variables([3, 5], [1, 2], X, collections=["none"]),
    ]
    return [(part.initial_value, tf.constant(part.name)) for v in made for part in v]


def slots(tf):
    loss = tf.reduce_sum(tf.nn.embedding_lookup(table(tf), [0, 5])) + tf.reduce_sum(table(tf, name="one", parts=1))
    for optimizer in (tf.train.FtrlOptimizer(0.1), tf.train.AdamOptimizer()):
        optimizer.minimize(loss)
    tf.train.ExponentialMovingAverage(0.9).apply()
    return places(tf)


def layers(tf):
    with tf.variable_scope("net", partitioner=tf.fixed_size_partitioner(2)):
        y = tf.layers.dense(tf.constant(X), 4, kernel_regularizer=tf.nn.l2_loss)
        y = tf.contrib.layers.fully_connected(y, 3, variables_collections=["mine"])
        y = tf.layers.conv1d(y[None], 2, 2)
    names = [v.name for v in tf.get_collection("mine") + tf.model_variables()]
    return with_gradients(tf, y), tf.losses.get_regularization_losses(), tf.constant(names)


def sharded_lstm(tf):
    cell = tf.nn.rnn_cell.LSTMCell(4, num_proj=3, num_unit_shards=3, num_proj_shards=2)
    return with_gradients(tf, tf.nn.dynamic_rnn(cell, tf.constant(X[None]), dtype=tf.float32)[0])


def sparse_lookup(tf):
    ids = tf.SparseTensor([[0, 0], [0, 1], [2, 0]], np.array([6, 1, 3]), [3, 2])
    w = table(tf)
    return with_gradients(tf, tf.nn.safe_embedding_lookup_sparse(w, ids) + tf.nn.embedding_lookup_sparse(w, ids, None))


def sampled(tf):
    sample = np.array([1, 4]), np.float32([[0.5], [0.2], [0.1]]), np.float32([0.3, 0.6])
    tables = table(tf, (7, 5)), table(tf, (7,), name="b")
    loss = tf.nn.nce_loss(
        *tables, tf.constant([[0], [6], [3]], tf.int64), tf.constant(X), 2, 7, 1, sample, partition_strategy="div"
    )
    return with_gradients(tf, loss)


def assignments(tf):
    a, b, c = (table(tf, (3, 5), 2, 1, name) for name in "abc")
    return a.assign(X), b.assign_add(tf.split(X, [3, 2], 1)), c.assign_sub(X)


def creators(tf):
    seen = []

    def renaming(suffix):
        def create(next_creator, **arguments):
            seen.append(suffix + arguments["name"])
            return next_creator(**dict(arguments, name=arguments["name"] + suffix))

        return create

    with tf.variable_creator_scope(renaming("_outer")), tf.variable_creator_scope(renaming("_inner")):
        tf.Variable([1.0], name="plain"), tf.get_variable("shared", [2]), table(tf, parts=2)
    with tf.variable_creator_scope(lambda _, **arguments: tf.constant(arguments["initial_value"])):
        replaced = tf.Variable(3.0)
    return tf.constant(seen), replaced


def resource_defaults(tf):
    with tf.variable_scope("a", use_resource=True):
        made = [tf.Variable(1.0), tf.Variable(1.0, use_resource=False)]
    optimizer = tf.train.AdamOptimizer()
    optimizer.minimize(made[0] + made[1])
    tf.enable_resource_variables()
    try:
        made += [tf.get_variable("b", []), *optimizer.variables()]
    finally:
        tf.disable_resource_variables()
    return tf.constant([v.dtype.name for v in made])


def pure_scopes(tf):
    scopes = internal(tf, "variable_scope")
    with scopes._pure_variable_scope("a", dtype=tf.float64) as outer:
        with scopes._pure_variable_scope("b", old_name_scope="old/") as inner:
            made = [tf.get_variable("w", [1]), scopes.variable([1.0], name="plain"), tf.constant(1)]
        with scopes._pure_variable_scope(inner, reuse=True):
            assert tf.get_variable("w") is made[0]
        made.append(tf.get_variable("wide", [1]))
    return tf.constant([*(x.name + x.dtype.name for x in made), outer.original_name_scope, inner.original_name_scope])


CASES = {
    "rows": lambda tf: (with_gradients(tf, tf.matmul(X, table(tf, (5, 4)))), places(tf)),
    "columns": lambda tf: (with_gradients(tf, tf.square(table(tf, axis=1))), places(tf)),
    "lookup_mod": lambda tf: with_gradients(tf, tf.nn.embedding_lookup(table(tf), [[6, 0], [2, 2]])),
    "lookup_div": lambda tf: with_gradients(tf, tf.nn.embedding_lookup(table(tf, use_resource=True), [6, 3, 2], "div")),
}
for case in (
    partitioners, reuse, initial_values, slots, layers, sharded_lstm, sparse_lookup, sampled, assignments, creators,
    resource_defaults, pure_scopes,
):  # fmt: skip
    CASES[case.__name__] = case
