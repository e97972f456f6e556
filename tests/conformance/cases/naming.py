"""Names, scopes, variable sharing and collections."""

from _helpers import raised, run


def repeated_names_get_suffixes(tf):
    """Names are made unique with a numeric suffix, ignoring case and skipping names in use."""
    names = [tf.constant(0, name=n).name for n in ("a", "a", "a_2", "a", "A", "a_1")]
    return [names, raised(lambda: tf.constant(0, name="has space"))]


def default_op_names(tf):
    """Operators and functions get the default names that programs look up by string."""
    x = tf.placeholder(tf.float32, [2, 2])
    tensors = [
        x,
        x + 1,
        tf.add(x, x),
        x * x,
        tf.multiply(x, x),
        x - 1,
        x / 2,
        -x,
        tf.matmul(x, x),
        tf.reduce_mean(x),
        tf.nn.relu(x),
        tf.nn.softmax(x),
        tf.argmax(x),
        x[0],
        tf.reshape(x, [4]),
        tf.split(x, 2)[1],
        tf.zeros([1]),
        tf.Variable(0),
        tf.Variable(0),
    ]
    return [t.name for t in tensors]


def name_scopes_and_variable_scopes_differ(tf):
    """get_variable ignores name scopes, and re-entering a scope renames ops but not variables."""
    made = []
    for name in ("u", "w"):
        with tf.name_scope("outer") as outer, tf.variable_scope("layer"):
            made += [tf.get_variable(name, [1]), tf.Variable(0, name=name), tf.constant(0, name=name)]
    with tf.name_scope(outer):
        made.append(tf.constant(0, name="again"))
        with tf.name_scope(None):
            made.append(tf.constant(0, name="top"))
    for _ in range(2):
        with tf.variable_scope(None, default_name="block"):
            made.append(tf.get_variable("b", [1]))
    return [t.name for t in made]


def variable_reuse_rules(tf):
    """Reuse returns the same variable and is inherited; clashes and mismatches raise ValueError."""

    def get(reuse, name="w", shape=(2,)):
        with tf.variable_scope("net", reuse=reuse), tf.variable_scope("inner", reuse=False):
            return tf.get_variable(name, shape)

    first = get(None)
    return [
        get(True) is first,
        get(tf.AUTO_REUSE) is first,
        get(tf.AUTO_REUSE, "fresh").name,
        raised(lambda: get(None)),
        raised(lambda: get(True, "absent")),
        raised(lambda: get(True, shape=(3,))),
        raised(lambda: get(None, "shapeless", None)),
    ]


def collections_filter_by_prefix(tf):
    """A scope filter matches the start of the name, so "gen" also selects "generator"."""
    for name in ("gen/w", "generator/w", "regen/w"):
        tf.get_variable(name, [1])
    tf.Variable(0, trainable=False, name="gen/step")
    tf.Variable(0, collections=[tf.GraphKeys.LOCAL_VARIABLES], trainable=False, name="local")
    tf.get_collection(tf.GraphKeys.GLOBAL_VARIABLES).clear()
    groups = [
        tf.trainable_variables("gen"),
        tf.trainable_variables("gen/"),
        tf.global_variables(".*gen/"),
        tf.local_variables(),
    ]
    return [[v.op.name for v in group] for group in groups]


def graph_is_inspectable_after_running(tf):
    """Running leaves the user's ops in place, even ones that were folded, merged or fused."""
    x = tf.placeholder(tf.float32, [], name="x")
    k = tf.multiply(tf.constant(2.0, name="two"), tf.constant(3.0, name="three"), name="k")
    y = tf.subtract(tf.multiply(x, k, name="p"), tf.multiply(x, k, name="q"), name="y")
    graph = tf.get_default_graph()
    return [
        run(tf, y, {"x:0": 1}),
        run(tf, ["k:0", "q:0"], {x: 2}),
        [(op.name, op.type, [t.name for t in op.inputs]) for op in graph.get_operations()],
        sorted(op.name for op in k.consumers()),
        raised(lambda: graph.get_tensor_by_name("k")),
        raised(lambda: graph.get_tensor_by_name("k:1")),
    ]


def optimizer_slots_have_checkpoint_names(tf):
    """Slot variables are named after their variable and optimizer, as checkpoints expect."""
    with tf.variable_scope("net"):
        w = tf.get_variable("w", [2])
    step = tf.train.get_or_create_global_step()
    for optimizer in (
        tf.train.AdamOptimizer(),
        tf.train.MomentumOptimizer(0.1, 0.9),
        tf.train.RMSPropOptimizer(0.1),
        tf.train.AdamOptimizer(),
    ):
        optimizer.minimize(tf.reduce_sum(w * w), step)
    return [(v.name, v.dtype.base_dtype.name, v.shape.as_list()) for v in tf.global_variables()]
