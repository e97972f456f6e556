"""Device annotations and session configuration, none of it needing an accelerator."""

from _helpers import pattern, raised


def device_scopes_merge(tf):
    """Nested device scopes merge field by field in canonical form, and None clears them."""
    made = [tf.constant(0)]
    with tf.device("/job:worker/task:1"), tf.device("/gpu:1"):
        made.append(tf.constant(0))
        with tf.device("/cpu:0"):
            made.append(tf.constant(0))
        with tf.device(None):
            made.append(tf.constant(0))
    return [t.device for t in made]


def device_functions_and_colocation(tf):
    """A device function sees each op, and updates and slots follow their variable's device."""
    with tf.device(lambda op: "/cpu:1" if op.type == "MatMul" else "/cpu:0"):
        v = tf.Variable(pattern(2, 2))
        y = tf.matmul(v, v)
    optimizer = tf.train.MomentumOptimizer(0.1, 0.9)
    optimizer.minimize(tf.reduce_sum(y))
    with tf.device("/cpu:1"), tf.colocate_with(v):
        beside = tf.constant(0)
    return [v.device, y.device, beside.device, optimizer.get_slot(v, "momentum").device, tf.assign(v, y).device]


def missing_device_needs_soft_placement(tf):
    """An op pinned to an absent device fails unless soft placement is allowed."""
    x = tf.placeholder(tf.float32, [])
    with tf.device("/gpu:99"):
        y = x * 2

    def attempt(soft):
        with tf.Session(config=tf.ConfigProto(allow_soft_placement=soft)) as sess:
            return sess.run(y, {x: 3})

    return [raised(lambda: attempt(False)), attempt(True)]


def common_config_options_change_nothing(tf):
    """Thread counts, memory options and the optimisation level are accepted and keep the result."""
    x = tf.placeholder(tf.float32, [4, 4])
    y = tf.reduce_sum(tf.matmul(x, x) * 2 + 1, 0)
    tuned = tf.ConfigProto(
        intra_op_parallelism_threads=1,
        inter_op_parallelism_threads=1,
        gpu_options=tf.GPUOptions(per_process_gpu_memory_fraction=0.5),
    )
    tuned.gpu_options.allow_growth = True
    plain = tf.ConfigProto()
    plain.graph_options.optimizer_options.opt_level = tf.OptimizerOptions.L0
    results = []
    for config in (None, tuned, plain):
        with tf.Session(config=config) as sess:
            results.append(sess.run(y, {x: pattern(4, 4)}))
    return [results, raised(lambda: tf.ConfigProto(no_such_option=True))]
