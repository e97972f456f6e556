"""Conditionals, loops and run-time checks."""

from _helpers import NAN, both, both_raised, f32, f64, pattern, raised, run, started


def cond_runs_only_effects_created_inside(tf):
    """Updates built in a branch run only when it is taken; ones built outside always run."""
    inside, outside = tf.Variable(0), tf.Variable(0)
    flag, bump = tf.placeholder(tf.bool, []), tf.assign_add(outside, 1)
    y = tf.cond(flag, lambda: tf.assign_add(inside, 1) + bump, lambda: tf.constant(-1))
    with started(tf) as sess:
        return [(sess.run(y, {flag: f}), sess.run([inside, outside])) for f in (False, True, False)]


def unused_effects_in_branches_are_pruned(tf):
    """An update that no branch or loop result depends on does not run."""
    count = tf.Variable(0)

    def forgetful(i):
        tf.assign_add(count, 1)
        return i + 1

    fetches = [
        tf.cond(tf.constant(True), lambda: forgetful(tf.constant(0)), lambda: tf.constant(0)),
        tf.while_loop(lambda i: i < 3, forgetful, [0]),
    ]
    with started(tf) as sess:
        return [sess.run(fetches), sess.run(count)]


def cond_branches_differ_in_shape_and_gradient(tf):
    """Branches may return different shapes, and the untaken one adds zero, not NaN, to gradients."""
    flag, x, w = tf.placeholder(tf.bool, []), tf.placeholder(tf.float32, [3]), tf.constant(2.0)
    out = tf.cond(flag, lambda: {"y": tf.sqrt(x) * w, "n": 1}, lambda: {"y": x[:2] * 3, "n": 2})
    fetches = [out, tf.gradients(out["y"], [x, w])]
    return [run(tf, fetches, {flag: True, x: [1, 4, 16]}), run(tf, fetches, {flag: False, x: [0, -1, 4]})]


def case_takes_the_first_match(tf):
    """tf.case prefers the first true predicate, and rejects several when exclusive."""
    n = tf.placeholder(tf.int32, [])
    pairs = [(n > 5, lambda: n * 10), (n > 0, lambda: n * 100)]
    first = tf.case(pairs, default=lambda: -n)
    only = tf.case(pairs, default=lambda: -n, exclusive=True)
    return [[run(tf, first, {n: v}) for v in (7, 2, -3)], raised(lambda: run(tf, only, {n: 7}))]


def loop_variable_may_grow(tf):
    """A growing loop variable needs a shape invariant, and maximum_iterations caps the loop."""

    def loop(**options):
        return tf.while_loop(
            lambda i, x: i < 10,
            lambda i, x: [i + 1, tf.concat([x, x[-1:] * 2], 0)],
            [tf.constant(0), tf.ones([1])],
            **options,
        )

    grown = loop(shape_invariants=[tf.TensorShape([]), tf.TensorShape([None])], maximum_iterations=4)
    return [run(tf, list(grown)), raised(loop)]


def loop_gradient_with_data_dependent_trip_count(tf):
    """Gradients reach initial values and captured tensors for zero, one and many iterations."""
    x, w = tf.placeholder(tf.float64, []), tf.placeholder(tf.float64, [])
    y = tf.while_loop(lambda y: y < 20, lambda y: y * w + tf.sin(y), [x])
    fetches = [y] + tf.gradients(y, [x, w])
    with started(tf) as sess:
        return [sess.run(fetches, {x: v, w: 1.5}) for v in (30, 19, 1)]


def gradient_through_nested_loops_and_cond(tf):
    """Each iteration's branch choice and inner trip count are replayed for the gradient."""

    def build(x, w):
        def outer(i, y):
            def inner(j, z):
                return j + 1, tf.cond(z[0] > 1, lambda: z * 0.5 - w, lambda: z * z + w)

            return i + 1, tf.while_loop(lambda j, z: j < i, inner, [0, y])[1]

        y = tf.while_loop(lambda i, y: i < 4, outer, [0, x])[1]
        return [y, tf.gradients(y, [x, w])]

    return both(tf, build, f64([0.9, -0.4]), f64(0.3))


def loop_sees_its_own_variable_updates(tf):
    """A variable read in a loop body is not hoisted out when the body also assigns to it."""
    v = tf.Variable(1.0, use_resource=True)

    def body(i, total):
        with tf.control_dependencies([i]):
            seen = v.read_value()
        with tf.control_dependencies([v.assign(seen * 2)]):
            return i + 1, total + seen

    loop = tf.while_loop(lambda i, total: i < 5, body, [0, 0.0], parallel_iterations=1)
    with started(tf) as sess:
        return [sess.run(list(loop)), sess.run(v)]


def scan_map_and_fold_with_gradients(tf):
    """scan, map_fn, foldl and foldr agree on order and are differentiable."""

    def build(xs, w):
        def step(state, x):
            return tf.tanh(state * w + x)

        ys = [
            tf.scan(step, xs),
            tf.scan(step, xs, tf.ones([2]), reverse=True),
            tf.foldl(step, xs),
            tf.foldr(step, xs),
            tf.map_fn(lambda x: tf.reduce_sum(x * w), xs),
        ]
        return [[y] + tf.gradients(y, [xs, w]) for y in ys]

    return both(tf, build, pattern(4, 2), f32([0.5, -1.5]))


def tensor_array_grows_and_checks_access(tf):
    """A dynamic TensorArray grows; writing twice or reading past the end is an error."""
    n = tf.placeholder(tf.int32, [])
    empty = tf.TensorArray(tf.int32, 0, dynamic_size=True, element_shape=[2])
    filled = tf.while_loop(lambda i, a: i < n, lambda i, a: (i + 1, a.write(i, [i, i * i])), [0, empty])[1]
    twice = tf.TensorArray(tf.float32, 1).write(0, 1.0).write(0, 2.0).stack()
    return [
        [run(tf, [filled.stack(), filled.size()], {n: v}) for v in (0, 3)],
        raised(lambda: run(tf, filled.read(3), {n: 3})),
        raised(lambda: run(tf, twice)),
    ]


def assertions_fire_and_block_updates(tf):
    """A failed assertion or check_numerics raises, and an update that waits on it does not run."""
    v, x = tf.Variable(0.0), tf.placeholder(tf.float32, [])
    with tf.control_dependencies([tf.assert_positive(x)]):
        update = tf.assign_add(v, x)
    with started(tf) as sess:
        outcomes = [raised(lambda: sess.run(update, {x: value})) for value in (2, -1, NAN, 3)]
        total = sess.run(v)
    return [outcomes, total, both_raised(tf, lambda t: tf.check_numerics(1 / t, "bad") + 1, f32([1, 0]))]


def hundred_thousand_iterations(tf):
    """A 100,000-iteration scalar loop finishes promptly with exact integer state."""
    n = tf.placeholder(tf.int32, [])

    def body(i, state, total):
        return i + 1, (state * 48271) % 2147483647, total + tf.cast(state % 8, tf.float32)

    return run(tf, list(tf.while_loop(lambda i, *_: i < n, body, [0, tf.constant(1, tf.int64), 0.0])), {n: 100000})
