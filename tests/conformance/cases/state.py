"""Variables, ordering of effects, and ops that must not be merged or folded."""

import numpy as np
from _helpers import f32, pattern, raised, ramp, run, started


def random_ops_are_not_merged_or_folded(tf):
    """Twin random ops differ from each other and between runs; one op is drawn once per run."""
    a, b = tf.random_uniform([64]), tf.random_uniform([64])
    with started(tf) as sess:
        first, twin, doubled, zero = sess.run([a, b, a * 2, tf.reduce_sum(a) - tf.reduce_sum(a[:])])
        return [
            bool((first != twin).any()),
            bool((first != sess.run(a)).any()),
            bool((first * 2 == doubled).all()),
            zero,
        ]


def twin_updates_both_apply(tf):
    """Identical assign_add ops each take effect, and one op fetched twice runs once."""
    v = tf.Variable(0)
    a, b = tf.assign_add(v, 1, use_locking=True), tf.assign_add(v, 1, use_locking=True)
    with started(tf) as sess:
        sess.run([a, b])
        twins = sess.run(v)
        sess.run([a, a, tf.group(a)])
        return [twins, sess.run(v)]


def reads_are_ordered_by_control_dependencies(tf):
    """Equal expressions on reads before and after an assignment give different values."""
    results = []
    for resource in (False, True):
        v = tf.Variable([1.0, 2.0], use_resource=resource)
        before = v.read_value() * 3
        with tf.control_dependencies([before]):
            update = v.assign_add([10.0, 10.0])
        with tf.control_dependencies([update]):
            after = v.read_value() * 3
        with started(tf) as sess:
            results.append([sess.run([before, after]) for _ in range(2)])
    return results


def resource_read_is_a_snapshot(tf):
    """A value read from a resource variable is unchanged by a later update in the same run."""
    v = tf.Variable(ramp(4), use_resource=True)
    old = v.read_value()
    with tf.control_dependencies([old]):
        update = v.assign_add(tf.ones([4]))
    with tf.control_dependencies([update]):
        fetches = [tf.reshape(old, [2, 2]), v.read_value() - old]
    return run(tf, fetches)


def assigning_a_rearrangement_of_itself(tf):
    """v = f(v) reads the old v throughout when f transposes, reverses, multiplies or reduces."""
    v = tf.Variable(pattern(5, 5))
    values = [
        tf.transpose(v),
        v[::-1, ::-1],
        v + tf.transpose(v) * 2,
        tf.matmul(v, v),
        v - v[0],
        v - tf.reduce_max(v, 0),
        tf.concat([v[-1:], v[:-1]], 0),
    ]
    results = []
    with started(tf) as sess:
        for value in values:
            sess.run(v.initializer)
            sess.run(v.assign(value))
            results.append(sess.run(v))
    return results


def uninitialised_variables_are_reported(tf):
    """Reading or updating an uninitialised variable fails, and each session has its own state."""
    a = tf.Variable(3.0, name="a")
    b = tf.Variable(a.initialized_value() * 2, name="b")
    with tf.Session() as sess, tf.Session() as other:
        errors = [raised(lambda: sess.run(a + 1)), raised(lambda: sess.run(a.assign_add(1.0)))]
        sess.run(a.assign(4.0))
        missing = sess.run(tf.report_uninitialized_variables()).tolist()
        other.run(tf.global_variables_initializer())
        return [errors, missing, sess.run(a), other.run([a, b])]


def scatter_and_slice_updates(tf):
    """scatter_add accumulates duplicates, slices can be assigned, and bad indices raise."""
    v, i = tf.Variable(ramp(4, 2)), tf.placeholder(tf.int32, [None])
    add = tf.scatter_add(v, i, tf.ones([tf.size(i), 2]))
    with started(tf) as sess:
        return [
            sess.run(add, {i: [1, 1, 3, 1]}),
            sess.run(v[::-2, 1].assign([-1.0, -2.0])),
            sess.run(tf.scatter_nd_sub(v, [[0, 0], [0, 0]], [1.0, 2.0])),
            raised(lambda: sess.run(add, {i: [4]})),
        ]


def assignment_may_change_the_shape(tf):
    """assign checks the shape at run time unless validate_shape is off."""
    x = tf.placeholder(tf.float32)
    fixed, loose = tf.Variable([1.0, 2.0]), tf.Variable(x, validate_shape=False)
    grow = tf.assign(loose, tf.concat([loose, loose + 1], 0), validate_shape=False)
    total = tf.reduce_sum(loose * 2)
    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer(), {x: [1.0]})
        return [
            [(sess.run(grow), sess.run(total)) for _ in range(3)],
            raised(lambda: sess.run(fixed.assign(x), {x: [1, 2, 3]})),
            sess.run(fixed),
        ]


def control_dependencies_survive_folding(tf):
    """An effect still runs when the op that depends on it is a constant, identity or shape."""
    count = tf.Variable(0)
    x, bump = tf.constant([1.0, 2.0]), tf.assign_add(count, 1)
    with tf.control_dependencies([bump]):
        guarded = [tf.constant(1), tf.identity(x), x * 1, tf.shape(x), tf.no_op(), x]
        with tf.control_dependencies(None):
            guarded.append(x + 1)
    counts = []
    with started(tf) as sess:
        for fetch in guarded:
            sess.run(fetch)
            counts.append(sess.run(count))
    return counts


def py_func_runs_every_time(tf):
    """A stateful py_func with constant inputs is called once per op per run, and only if needed."""
    calls = []

    def record(x):
        calls.append(float(x))
        return np.float32(x * 2)

    one = tf.constant(1.0)
    total = tf.py_func(record, [one], tf.float32) + tf.py_func(record, [one], tf.float32)
    tf.py_func(record, [one + 5], tf.float32)
    with started(tf) as sess:
        return [sess.run(total), sess.run(total), calls]


def moving_average_and_streaming_metrics(tf):
    """Moving averages and metrics keep their running state between runs."""
    v, x = tf.Variable([1.0, 2.0]), tf.placeholder(tf.float32, [None])
    ema = tf.train.ExponentialMovingAverage(0.9, num_updates=3)
    track = ema.apply([v])
    mean, update = tf.metrics.mean(x)
    with started(tf) as sess:
        empty = sess.run(mean)
        for batch in ([1, 2, 3], [10], []):
            sess.run(v.assign(v * 2))
            sess.run([track, update], {x: f32(batch)})
        return [empty, sess.run([ema.average(v), mean]), ema.average_name(v)]


def three_hundred_variables_train(tf):
    """A training step over 300 variables updates every one of them."""
    variables = [tf.Variable(pattern(3) + k / 64) for k in range(300)]
    loss = tf.reduce_sum(tf.square(tf.stack(variables) - ramp(300, 1) % 5))
    step = tf.train.MomentumOptimizer(0.125, 0.5).minimize(loss)
    with started(tf) as sess:
        for _ in range(3):
            sess.run(step)
        values = np.stack(sess.run(variables))
    return [values[::50], values.sum(0, dtype=np.float64), len(tf.global_variables())]
