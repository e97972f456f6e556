"""Gradients at kinks, ties and singular points, and gradients of gradients."""

from _helpers import both, dense_gradients, f32, f64, fed, pattern, ramp, run


def unselected_where_branch_poisons_gradient(tf):
    """An infinite slope in the unselected branch gives NaN unless its input is masked too."""

    def build(x):
        naive = tf.where(x > 0, tf.log(x), tf.zeros_like(x))
        safe = tf.where(x > 0, tf.log(tf.where(x > 0, x, tf.ones_like(x))), tf.zeros_like(x))
        soft = tf.where(x > 50, x, tf.log(1 + tf.exp(x)))
        return [naive, soft] + [tf.gradients(y, x)[0] for y in (naive, safe, soft)]

    return both(tf, build, f32([-1, 0, 4, 100]))


def sqrt_gradient_masks_a_zero_upstream(tf):
    """The gradient of sqrt is 0, not NaN, wherever the incoming gradient is 0."""

    def build(x):
        return tf.gradients(tf.where(x > 0, tf.sqrt(x), tf.zeros_like(x)), x)

    return both(tf, build, f32([-1, 0, 4] * 7))


def gradient_ties(tf):
    """reduce_max shares the gradient among ties; maximum and minimum give it to the first input."""

    def build(x, y):
        return [
            tf.gradients(tf.reduce_max(x, 1), x),
            tf.gradients(tf.reduce_min(x), x),
            tf.gradients(tf.maximum(x, y), [x, y]),
            tf.gradients(tf.minimum(y, x), [x, y]),
            tf.gradients(tf.nn.top_k(x, 1).values, x),
        ]

    return both(tf, build, f32([[3, 3, 1], [1, 2, 1]]), f32([3, 2, 1]))


def gradients_at_kinks(tf):
    """Each piecewise function has its own fixed slope exactly at its corners."""
    functions = [
        tf.nn.relu,
        tf.nn.relu6,
        tf.abs,
        tf.nn.elu,
        tf.nn.leaky_relu,
        tf.sign,
        lambda x: tf.maximum(x, 0.0),
        lambda x: tf.maximum(0.0, x),
        lambda x: tf.clip_by_value(x, 0.0, 6.0),
    ]
    return both(tf, lambda x: [tf.gradients(f(x), x)[0] for f in functions], f32([-1, 0, 3, 6, 7]))


def gradients_at_zero(tf):
    """Products and powers have finite gradients at zero; sqrt and vector length do not."""

    def build(x, base, power):
        return [
            tf.gradients(tf.reduce_prod(x, 1), x),
            tf.gradients(tf.pow(base, power), [base, power]),
            tf.gradients(tf.sqrt(x), x),
            tf.gradients(tf.sqrt(tf.reduce_sum(tf.square(x[:, :2]), 1)), x),
            tf.gradients(tf.nn.l2_normalize(x[2, :2]), x),
            tf.gradients(tf.div_no_nan(x, x), x),
        ]

    return both(tf, build, f32([[2, 3, 4], [0, 4, 1], [0, 0, 4]]), f32([0, -2, 2]), f32([2, 3, 3]))


def missing_gradients_are_none(tf):
    """Unconnected, stopped, integer and rounded paths give None rather than zeros."""
    x, other = tf.constant([1.5, 2.5]), tf.constant(1.0)
    ys = [
        other * 2,
        tf.stop_gradient(x),
        tf.cast(tf.cast(x, tf.int32), tf.float32),
        tf.floor(x),
        tf.round(x),
        tf.cast(x > 2, tf.float32),
        tf.zeros_like(x),
        x * 0,
    ]
    return [
        [tf.gradients(y, x)[0] is None for y in ys],
        run(tf, tf.gradients(other * 2, x, unconnected_gradients="zero")),
    ]


def partial_and_weighted_gradients(tf):
    """grad_ys weights outputs, stop_gradients cuts paths, and repeated uses accumulate."""

    def build(a):
        b = a * a
        y = a * b + b
        return [
            tf.gradients(y, [a, b, a]),
            tf.gradients(y, [a, b], stop_gradients=[b]),
            tf.gradients([y, b], a, grad_ys=[tf.constant([1.0, -2.0]), None]),
            tf.gradients([y, y], a),
            tf.gradients(a, a),
            tf.gradients(a + tf.stop_gradient(tf.round(a) - a), a),
        ]

    return both(tf, build, f32([1.5, -3]))


def higher_derivatives_of_activations(tf):
    """Gradient ops are themselves differentiable, up to third order."""

    def build(x):
        results = []
        for f in (
            tf.tanh,
            tf.sigmoid,
            tf.nn.softplus,
            tf.sqrt,
            tf.rsqrt,
            tf.reciprocal,
            lambda t: tf.nn.elu(t - 1) * t,
            lambda t: tf.nn.relu(t - 1) * t**3,
        ):
            y = f(x)
            for _ in range(3):
                y = tf.gradients(y, x)[0]
                results.append(y)
        return tf.stack(results)

    return both(tf, build, f64([0.25, 2]))


def hessian_of_cross_entropy(tf):
    """The second derivative of fused softmax cross entropy is not zero."""

    def build(z):
        loss = tf.nn.softmax_cross_entropy_with_logits_v2(labels=[[0.0, 1.0, 0.0]], logits=z[None])
        return tf.hessians(tf.reduce_sum(loss), z)

    return both(tf, build, f32([0.5, -1, 2]))


def gather_gradient_is_sparse_and_accumulates(tf):
    """gather yields IndexedSlices with repeated indices, which sum when made dense."""
    table = tf.Variable(ramp(4, 2))
    rows = tf.gather(table, [2, 0, 2])
    grad = tf.gradients(rows * rows, table)[0]
    mixed = dense_gradients(tf, tf.reduce_sum(rows) + tf.reduce_sum(table * 3), table)
    return [isinstance(grad, tf.IndexedSlices), run(tf, [grad.indices, grad.values, tf.convert_to_tensor(grad), mixed])]


def gradients_of_data_movement(tf):
    """Slicing, tiling, padding, splitting and transposed matmul route gradients to the right place."""

    def build(x):
        ys = [
            x[::-2, 1:],
            tf.tile(x, [2, 2]),
            tf.pad(x, [[1, 2], [0, 1]], "REFLECT"),
            tf.split(x, [1, 3], 1)[1],
            tf.concat([x, x[:, :1]], -1),
            tf.unstack(x, axis=1)[2],
            tf.transpose(tf.reshape(x, [2, 3, 2]), [1, 2, 0]),
            tf.cumsum(x, 1, reverse=True),
            tf.gather(x, [3, 3, 0], axis=1),
            tf.gather_nd(x, [[0, 1], [0, 1]]),
            tf.matmul(x, x[:, :3], transpose_a=True, transpose_b=True),
            tf.reduce_mean(x, -1),
        ]
        return [dense_gradients(tf, y, x, grad_ys=tf.constant(ramp(*y.shape.as_list()) + 1)) for y in ys]

    return fed(tf, build, pattern(3, 4))


def overridden_gradients(tf):
    """custom_gradient and gradient_override_map apply only to the ops they wrap."""

    @tf.custom_gradient
    def reversed_square(t):
        return tf.square(t), lambda upstream: -upstream

    def build(x):
        with tf.get_default_graph().gradient_override_map({"Sign": "Identity"}):
            through = tf.sign(x)
        return [tf.gradients(y, x) for y in (reversed_square(x) + tf.square(x), through * 3 + tf.sign(x))]

    return both(tf, build, f32([-2, 0.5]))


def five_thousand_op_chain(tf):
    """A chain of 5,000 ops builds, differentiates and runs without deep recursion."""
    x = tf.placeholder(tf.float64, [3])
    shift = tf.constant([0.001, 0.002, -0.001], tf.float64)
    y = x
    for _ in range(2500):
        y = tf.sin(y) + shift
    return run(tf, [y, tf.log(tf.gradients(y, x)[0])], {x: [0.1, 0.5, -1.0]})
