import numpy as np

X = np.linspace(-1, 1, 6, dtype=np.float32).reshape(2, 3)


def weights(tf, name="w", shape=(3, 2), **options):
    return tf.get_variable(name, shape, use_resource=True, **options)


def shown(tf, grads):
    return [tf.constant("None") if grad is None else tf.convert_to_tensor(grad) for grad in tf.nest.flatten(grads)]


def watching(tf):
    x, other, w, frozen = tf.constant(X), tf.constant(2.0), weights(tf), weights(tf, "frozen", (), trainable=False)
    before = x * 3
    with tf.GradientTape(persistent=True) as tape:
        early = tf.sin(x)
        tape.watch(x)
        middle = tf.matmul(x * x + early + before, w)
        y = tf.tanh(middle) * other * frozen
    after = y * 2
    names = tf.constant([v.name for v in tape.watched_variables()])
    grads = tape.gradient(y, {"a": x, "b": [other, w, frozen], "c": middle})
    zeros = tape.gradient(y, [other, frozen], unconnected_gradients="zero")
    return names, shown(tf, [grads, zeros, tape.gradient(after, x), tape.gradient(other, other)])


def chosen_variables(tf):
    a, b = weights(tf, "a"), weights(tf, "b", trainable=False)
    with tf.GradientTape(watch_accessed_variables=False) as tape:
        tape.watch(b)
        y = [a * b, tf.gather(b, [0, 0, 2])]
    return shown(tf, tape.gradient(y, [a, b], [tf.constant(X.T), tf.ones([3, 2])]))


def stopping(tf):
    x = tf.constant(X)
    with tf.GradientTape() as tape:
        tape.watch(x)
        forgotten = x * x
        tape.reset()
        tape.watch(x)
        with tape.stop_recording():
            hidden = tf.exp(x)
        y = hidden * x + forgotten
    with tape:
        y = tf.sin(y)
    return tape.gradient(y, x)


def nesting(tf):
    x, w = tf.constant(X), weights(tf)
    with tf.GradientTape() as outer:
        outer.watch(x)
        with tf.GradientTape() as inner:
            inner.watch(x)
            y = tf.tanh(tf.matmul(x, w))
        penalty = tf.square(inner.gradient(y, x))
    return penalty, outer.gradient(penalty, [x, w])


def jacobians(tf):
    x, w, unused = tf.placeholder(tf.float32, [None, 3]), weights(tf), tf.constant(1.0)
    with tf.GradientTape(persistent=True) as tape:
        tape.watch(x)
        y = tf.nn.softmax(tf.matmul(x, w))
        loss = tf.reduce_sum(y * y)
        slope = tape.gradient(loss, w)
    found = [tape.jacobian(y, [x, w, unused]), tape.batch_jacobian(y, x), tape.jacobian(slope, w)]
    return shown(tf, found), {x: X}


def in_a_loop(tf):
    w = weights(tf, shape=(3,))

    def descend(i, x):
        with tf.GradientTape() as tape:
            tape.watch(x)
            y = tf.square(x - w)
        return i + 1, x - 0.1 * tape.gradient(y, x)

    return tf.while_loop(lambda i, x: i < 3, descend, (0, tf.constant(X)))


def wrapped(wrap):
    def case(tf):
        x, w = tf.constant(X), weights(tf, shape=(3,))
        y = getattr(tf, wrap)(lambda x: tf.sin(x * w))(x)
        return y, shown(tf, tf.gradients(y * y, [x, w]))

    return case


def vectorized(tf):
    x, w = tf.placeholder(tf.float32, [None, 3]), weights(tf)

    def example(pair):
        with tf.GradientTape() as tape:
            y = tf.tanh(tf.matmul(pair[0][None], w)) * pair[1]
        return {"y": y, "sign": y > 0, "slope": tape.gradient(y, w), "fixed": tf.constant(3)}

    found = tf.vectorized_map(example, (x, tf.constant([1.0, 2.0])))
    return [found, shown(tf, tf.gradients(found["slope"], [x, w]))], {x: X}


CASES = {f.__name__: f for f in (watching, chosen_variables, stopping, nesting, jacobians, in_a_loop, vectorized)}
CASES.update({name: wrapped(name) for name in ("recompute_grad", "grad_pass_through")})
