"""Three steps of each optimizer, with dense and with sparse gradients."""

from _helpers import f32, pattern, raised, started

ROWS_PER_STEP = [[0, 2, 2], [1], [2, 0]]


def _three_steps(tf, make):
    """The variable after each step and the final slots; sparse steps repeat and skip rows."""
    results = {}
    for kind in ("dense", "sparse"):
        table, rows = tf.Variable(pattern(4, 2)), tf.placeholder(tf.int32, [None])
        used = tf.gather(table, rows) if kind == "sparse" else tf.matmul(tf.one_hot(rows, 4), table)
        step = tf.Variable(0, dtype=tf.int64, trainable=False)
        optimizer = make(step)
        train = optimizer.minimize(tf.reduce_sum(tf.square(used - [1.0, -2.0])), var_list=[table])
        advance = tf.assign_add(step, 1)
        history = []
        with started(tf) as sess:
            for chosen in ROWS_PER_STEP:
                sess.run(advance)
                sess.run(train, {rows: chosen})
                history.append(sess.run(table))
            slots = sess.run({n: optimizer.get_slot(table, n) for n in optimizer.get_slot_names()})
        results[kind] = [history, slots]
    return results


def gradient_descent(tf):
    """Gradient descent sums the gradients of repeated rows."""
    return _three_steps(tf, lambda step: tf.train.GradientDescentOptimizer(0.1))


def momentum(tf):
    """Plain and Nesterov momentum keep moving skipped rows only when the gradient is dense."""
    return [
        _three_steps(tf, lambda step: tf.train.MomentumOptimizer(0.1, 0.9, use_nesterov=nesterov))
        for nesterov in (False, True)
    ]


def adam(tf):
    """Adam adds epsilon before bias correction and decays all rows even for sparse gradients."""
    return [
        _three_steps(tf, lambda step: tf.train.AdamOptimizer(0.1)),
        _three_steps(tf, lambda step: tf.train.AdamOptimizer(0.1, 0.5, 0.9, epsilon=0.5)),
    ]


def adagrad(tf):
    """Adagrad starts its accumulator at 0.1 and sums repeated rows before squaring."""
    return _three_steps(tf, lambda step: tf.train.AdagradOptimizer(0.1))


def rmsprop(tf):
    """RMSProp starts its mean square at one and adds epsilon under the root, centred or not."""
    return [
        _three_steps(tf, lambda step: tf.train.RMSPropOptimizer(0.1)),
        _three_steps(tf, lambda step: tf.train.RMSPropOptimizer(0.1, 0.8, 0.5, 0.1, centered=True)),
    ]


def ftrl(tf):
    """FTRL rebuilds weights from its accumulators, so a zero dense gradient resets a row."""
    return [
        _three_steps(tf, lambda step: tf.train.FtrlOptimizer(0.5)),
        _three_steps(
            tf, lambda step: tf.train.FtrlOptimizer(0.5, -0.4, 0.2, 1.0, 0.3, l2_shrinkage_regularization_strength=0.1)
        ),
    ]


def adagrad_dual_averaging(tf):
    """AdagradDA scales its penalties by the global step."""
    return _three_steps(tf, lambda step: tf.train.AdagradDAOptimizer(0.5, step, 0.1, 0.3, 0.2))


def proximal_gradient_descent(tf):
    """Proximal gradient descent shrinks weights towards zero after each step."""
    return _three_steps(tf, lambda step: tf.train.ProximalGradientDescentOptimizer(0.1, 0.5, 0.2))


def proximal_adagrad(tf):
    """Proximal Adagrad shrinks each weight by its own learning rate."""
    return _three_steps(tf, lambda step: tf.train.ProximalAdagradOptimizer(0.3, 0.1, 0.5, 0.2))


def loss_and_gradients_use_values_before_the_step(tf):
    """The loss fetched with a step, and the gradients of coupled variables, see the old values."""
    a, b = tf.Variable([[1.0, 2.0]]), tf.Variable([[3.0], [-1.0]])
    loss = tf.reduce_sum(tf.square(tf.matmul(a, b) - 2))
    step = tf.train.get_or_create_global_step()
    train = tf.train.GradientDescentOptimizer(0.03125).minimize(loss, step)
    with started(tf) as sess:
        return [[sess.run([train, loss]) for _ in range(3)], sess.run([a, b, step])]


def variables_without_gradients(tf):
    """Unused variables pair with None and get no slots; no gradients at all is a ValueError."""
    used, unused = tf.Variable(1.0, name="used"), tf.Variable(1.0, name="unused")
    optimizer = tf.train.MomentumOptimizer(0.1, 0.9)
    pairs = optimizer.compute_gradients(used * used)
    optimizer.apply_gradients(pairs)
    return [
        [(g is None, v.name) for g, v in pairs],
        optimizer.get_slot(unused, "momentum") is None,
        raised(lambda: optimizer.minimize(used * used, var_list=[unused])),
    ]


def learning_rate_schedules_at_boundaries(tf):
    """Schedules divide the step as a float and switch just after, not at, a piecewise boundary."""
    step, train = tf.placeholder(tf.int32, []), tf.train
    rates = [
        train.exponential_decay(1.0, step, 4, 0.5),
        train.exponential_decay(1.0, step, 4, 0.5, True),
        train.piecewise_constant(step, [4, 8], [1.0, 0.5, 0.1]),
        train.cosine_decay(1.0, step, 8),
        train.polynomial_decay(1.0, step, 4, 0.1, cycle=True),
        train.inverse_time_decay(1.0, step, 4, 0.5),
    ]
    with started(tf) as sess:
        return f32([sess.run(rates, {step: n}) for n in (0, 3, 4, 5, 8, 9)])
