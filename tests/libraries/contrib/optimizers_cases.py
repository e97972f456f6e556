from case_tools import data, names, steps, text


def trained(make, linear=False, **options):
    """Three steps, with a dense and a sparse gradient, and all the variables after them."""

    def case(tf):
        dense, table = tf.Variable(data(2, 3), name="dense"), tf.Variable(data(4, 3, seed=1), name="table")
        bias, ids = tf.Variable(data(3, seed=2), name="bias"), tf.placeholder(tf.int32, [None])
        loss = tf.reduce_sum(tf.sin(tf.matmul(tf.gather(table, ids) + bias, dense, transpose_b=True)))
        if linear:  # TensorFlow's weight decay races with the gradients, unless those do not depend on the weights
            loss = tf.reduce_sum((tf.gather(table, ids) + bias) * data(3)) + tf.reduce_sum(dense * data(2, 3, seed=3))
        step = tf.Variable(0.0, trainable=False, name="step")
        optimizer, more = make(tf), {key: value(tf) for key, value in options.items()}
        train = optimizer.apply_gradients(optimizer.compute_gradients(loss), step, **more)
        runs = [(train, {ids: rows}) for rows in ([0, 2], [2, 3, 3], [0])]
        return steps(tf, *runs, tf.global_variables())

    return case


def decay(step):
    return 0.5


def overflowing(tf):
    w, factor = tf.Variable([1.0, 2.0]), tf.placeholder(tf.float32, [])
    scale = tf.train.experimental.DynamicLossScale(4, increment_period=2)
    optimizer = tf.train.experimental.MixedPrecisionLossScaleOptimizer(tf.train.MomentumOptimizer(0.1, 0.5), scale)
    step = tf.Variable(0, trainable=False, name="step")
    train, runs = optimizer.minimize(w * w * factor, step), []
    for value in (1, 1, 1, 1e38, 1, 1, *[float("nan")] * 4, 1):
        runs += [(train, {factor: value}), [w, step, scale()]]
    return text(tf, names(tf.global_variables()), sorted(scale.get_config().items())), steps(tf, *runs)


CASES = {
    "adamax": trained(lambda tf: tf.contrib.opt.AdaMaxOptimizer(0.1)),
    "nadam": trained(lambda tf: tf.contrib.opt.NadamOptimizer(0.1)),
    "lazy adam": trained(lambda tf: tf.contrib.opt.LazyAdamOptimizer(0.1)),
    "lars": trained(lambda tf: tf.contrib.opt.LARSOptimizer(0.5, weight_decay=0.1, eeta=0.3, skip_list=["bias"])),
    "lars nesterov": trained(lambda tf: tf.contrib.opt.LARSOptimizer(0.5, epsilon=0.1, eeta=0.3, use_nesterov=True)),
    "add sign": trained(lambda tf: tf.contrib.opt.AddSignOptimizer(sign_decay_fn=decay)),
    "power sign": trained(lambda tf: tf.contrib.opt.PowerSignOptimizer(base=2.0)),
    "adamw": trained(lambda tf: tf.contrib.opt.AdamWOptimizer(0.1, 0.05), True),
    "momentumw": trained(
        lambda tf: tf.contrib.opt.MomentumWOptimizer(0.1, 0.05, 0.9),
        True,
        decay_var_list=lambda tf: tf.trainable_variables()[:2],
    ),
    "extended": trained(
        lambda tf: tf.contrib.opt.extend_with_decoupled_weight_decay(tf.train.AdagradOptimizer)(0.1, learning_rate=0.2),
        True,
    ),
    "moving average": trained(
        lambda tf: tf.contrib.opt.MovingAverageOptimizer(tf.train.GradientDescentOptimizer(0.1), 0.5)
    ),
    "fixed loss scale": trained(
        lambda tf: tf.train.experimental.MixedPrecisionLossScaleOptimizer(tf.train.AdagradOptimizer(0.1), 64)
    ),
    "dynamic loss scale": overflowing,
}
