"""The functions of tf.keras.backend."""

import numpy as np
from _helpers import raised
from _keras import digest, noise
from _keras_layers import dense, weighted_sum

FORMATS = "channels_last", "channels_first"


def _observed(tf, functions, *arrays):
    """Each function's static shapes, types, values and gradients, for a batch of unknown size."""
    inputs = [
        tf.placeholder(x.dtype, [None, *x.shape[1:]] if index == 0 else x.shape) for index, x in enumerate(arrays)
    ]
    described, fetches = {}, {}
    for name, function in functions.items():
        outputs = tf.nest.flatten(function(*inputs))
        described[name] = [f"{y.dtype.name} {y.shape.rank}" for y in outputs]
        floats = [y for y in outputs if y.dtype.is_floating]
        fetches[name] = outputs + (dense(tf, tf.gradients(weighted_sum(tf, floats), inputs)) if floats else [])
    values = tf.keras.backend.get_session().run(fetches, dict(zip(inputs, arrays)))
    return {name: [described[name], [digest(value) for value in values[name]]] for name in functions}


def _by_name(K, names, *args, **kwargs):
    def bound(name):
        return lambda *inputs: getattr(K, name)(*inputs, *args, **kwargs)

    return {f"{name}{args or ''}": bound(name) for name in names.split()}


def elementwise_functions_and_reductions(tf):
    K = tf.keras.backend
    unary = _by_name(K, "abs cos exp round sign sin square softmax l2_normalize argmax argmin cumsum cumprod")
    unary.update(_by_name(K, "max min sum prod mean std var all any zeros_like ones_like stop_gradient"))
    unary.update(_by_name(K, "max min sum prod mean std var", 1, True), **_by_name(K, "softmax cumsum argmax", 1))
    unary.update(_by_name(K, "clip", 0.3, -0.2), **_by_name(K, "clip", 0.1, None), **_by_name(K, "pow", 3))
    unary.update(log=lambda x: K.log(x + 2), sqrt=K.sqrt, truths=lambda x: [K.mean(x > 0), K.var(x > 0), K.std(x > 0)])
    unary.update(cast=lambda x: K.cast(3 * x, "int32"), top=lambda x: K.in_top_k(x[:, 0], [0, 3], 2))
    binary = _by_name(K, "equal not_equal greater greater_equal less less_equal maximum minimum")
    return [_observed(tf, unary, noise(2, 3, 4)), _observed(tf, binary, noise(2, 3), noise(1, 3))]


def moving_elements(tf):
    K = tf.keras.backend
    functions = _by_name(K, "shape flatten batch_flatten expand_dims transpose temporal_padding")
    for name, *args in [
        ("reshape", [-1, 6]),
        ("permute_dimensions", (2, 0, 1)),
        ("reverse", 1),
        ("reverse", [0, 2]),
        ("gather", [1, 1, 0]),
        ("tile", [1, 2, 1]),
        ("repeat_elements", 2, 0),
        ("repeat_elements", 3, -1),
    ]:
        functions.update(_by_name(K, name, *args))
    functions.update(
        joined=lambda x: [K.concatenate([x, 2 * x]), K.concatenate([x, x], 0), K.stack([x, -x], 1)],
        rows=lambda x: [K.repeat(x[:, 0], 2), K.squeeze(x[:, :1], 1), K.one_hot(K.argmax(x), 5)],
        sparse=lambda x: K.to_dense(K.concatenate([tf.SparseTensor([[0, 1]], [2], [2, 2])] * 2)),
    )
    for form in FORMATS:
        functions[form] = lambda x, form=form: [
            K.spatial_2d_padding(x[:, None], ((1, 0), (2, 1)), form),
            K.spatial_3d_padding(x[:, None, None], data_format=form),
            K.resize_images(x[..., None], 2, 3, form),
            K.resize_images(x[..., None], 2, 3, form, "bilinear"),
            K.resize_volumes(x[..., None, None], 2, 1, 3, form),
        ]
    return _observed(tf, functions, noise(2, 3, 4))


def products(tf):
    K, results = tf.keras.backend, []
    for left, right in [([2, 3], [3, 4]), ([2, 2, 3], [3, 4]), ([2, 3], [2, 3, 4]), ([2, 1, 3], [2, 2, 3, 4])]:
        results.append(_observed(tf, _by_name(K, "dot"), noise(*left), noise(*right)))
    for left, right, choices in [
        ([3, 3], [3, 3], [1, None, (1, 0), 0]),
        ([2, 3, 3], [2, 3, 3], [None, 1, 2, (1, 2), (2, 1), -1]),
        ([2, 3, 3], [2, 3], [(1, 1), (2, 1)]),
        ([2, 3], [2, 3, 3], [(1, 1), (1, 2), None]),
        ([2, 2, 3, 4], [2, 2, 4, 3], [None, (2, 3)]),
    ]:
        functions = {str(axes): lambda x, y, axes=axes: K.batch_dot(x, y, axes) for axes in choices}
        results.append(_observed(tf, functions, noise(*left), noise(*right, key=1)))
    sparse = {"sparse": lambda x: K.dot(tf.SparseTensor([[0, 1]], [2.0], [3, 2]), x)}
    return [results, _observed(tf, sparse, noise(2, 3))]


def windows(tf):
    K = tf.keras.backend

    def convolutions(x, w, form):
        return [
            K.conv1d(x[:, 0], w[0], 2, "same", form),
            K.conv2d(x, w, (2, 1), "same", form),
            K.conv2d(x, w, data_format=form, dilation_rate=(2, 1)),
            K.conv3d(x[:, :, None] if "first" in form else x[:, None], w[None], data_format=form),
            K.separable_conv2d(x, w[..., :1], w[:1, :1], (2, 2), "same", form),
        ]

    def others(x, w, form):
        grown = (2, 3, 6, 6) if "first" in form else (2, 6, 6, 3)
        return [
            K.conv2d_transpose(x, w, grown, (2, 2), "same", form),
            K.pool2d(x, (2, 2), data_format=form),
            K.pool2d(x, (2, 2), (2, 2), "same", form, "avg"),
            K.pool3d(x[:, None], (1, 2, 2), data_format=form, pool_mode="avg"),
            K.local_conv1d(x[:, 0], tf.reshape(w, [2, 6, 3]), [2], [1], form),
            K.local_conv2d(x, tf.reshape(w, [2, 6, 3]), (2, 1), (2, 2), (1, 2), form),
            K.bias_add(x, w[0, 0, 0], form),
            K.bias_add(x[:, 0], w[0, 0], form),
        ]

    functions = {f"{f.__name__} {form}": (f, form) for f in (convolutions, others) for form in FORMATS}
    functions = {name: lambda x, w, f=f, form=form: f(x, w, form) for name, (f, form) in functions.items()}
    functions["causal"] = lambda x, w: K.conv1d(x[:, 0], w[0], padding="causal", dilation_rate=2)
    return _observed(tf, functions, noise(2, 3, 3, 3), noise(2, 2, 3, 3))


def batch_normalization(tf):
    K = tf.keras.backend
    functions = {
        "images": lambda x, w: K.normalize_batch_in_training(x, w, -w, [0, 1, 2])[0],
        "channels first": lambda x, w: K.normalize_batch_in_training(x, w, None, [0, 2, 3], 0.1),
        "vectors": lambda x, w: K.normalize_batch_in_training(x[:, 0], None, w, [0, 1]),
        "given": lambda x, w: K.batch_normalization(x[0], w, w + 2, -w, None),
    }
    x, w = noise(2, 3, 2, 3), noise(3)
    given = [K.batch_normalization(tf.constant(x), *map(tf.constant, [w, w * 0, -w, w]), epsilon=1e-6)]
    given += [K.batch_normalization(tf.constant(x), *map(tf.constant, [w, w + 2, -w, w]), axis=1)]
    given += K.normalize_batch_in_training(tf.constant(x), None, None, [0, 1, 2])
    return [_observed(tf, functions, x, w), [digest(y / 100) for y in K.batch_get_value(given)]]


def choices_and_loops(tf):
    K = tf.keras.backend
    functions = {
        "scalar": lambda x: K.switch(K.sum(x) > 0, lambda: x * 2, -x),
        "rows": lambda x: K.switch(x[:, 0] > 0, x * 2, lambda: -x),
        "phases": lambda x: [K.in_train_phase(x, -x), K.in_test_phase(x, -x), K.in_train_phase(lambda: 2 * x, x, 1)],
        "loops": lambda x: [K.map_fn(K.square, x), K.foldl(lambda a, b: 2 * a + b, x), K.foldr(tf.subtract, x, x[0])],
        "gradients": lambda x: K.gradients(K.sum(x**3), [x]),
        "printed": lambda x: K.print_tensor(x, "x is"),
    }
    return _observed(tf, functions, noise(3, 2))


def rnn(tf):
    K, mask = tf.keras.backend, np.array([[1, 0, 1, 0], [0, 1, 1, 1]], np.float32)

    def step(x, states):
        return tf.tanh(x + states[0]), [states[0] * states[1] + x]

    def run(options):
        return lambda x, state: K.rnn(step, x, [state], constants=[state * 2], **options)

    choices = [{}, {"mask": tf.constant(mask[..., None]), "go_backwards": True, "zero_output_for_mask": True}]
    choices += [{"mask": tf.constant(mask), "unroll": True}, {"mask": tf.constant(mask), "input_length": 4}]
    return _observed(tf, {str(n): run(each) for n, each in enumerate(choices)}, noise(2, 4, 3), noise(2, 3))


def variables_and_random_numbers(tf):
    K = tf.keras.backend
    np.random.seed(1)
    tf.set_random_seed(2)
    made = [K.zeros([2]), K.ones([1, 2], "int32"), K.eye(2)]
    made += [K.random_uniform_variable([2], 1, 2), K.random_normal_variable([2], 1, 2, name="normal")]
    made += [K.random_normal([2], 1, 2), K.truncated_normal([2], seed=3), K.random_uniform([2], 1, 3, "float64")]
    made += [K.random_binomial([6], 0.5), K.dropout(tf.ones([2, 3]), 0.5, [1, 3])]
    made += [K.arange(-1), K.arange(1, 6, 2, "float32"), K.arange(0, 1, 0.5)]
    results = [[isinstance(x, tf.Variable) for x in made], K.batch_get_value(made)]
    x = K.variable([1.0, 2.0])
    updates = [K.update(x, [3.0, 4.0]), K.update_add(x, [1.0, 1.0]), K.update_sub(x, [0.5, 0.0])]
    updates += [K.moving_average_update(x, tf.constant([1.0, -1.0]), 0.9)] * 2
    K.get_session().run(tf.global_variables_initializer())
    for update in updates:
        K.get_session().run(update)
        results.append(K.get_value(x))
    return results


def wrong_arguments(tf):
    K, x = tf.keras.backend, tf.ones([1, 2, 2, 1])
    attempts = [
        lambda: K.conv2d(x, x, padding="full"),
        lambda: K.pool2d(x, (2, 2), pool_mode="min"),
        lambda: K.pool2d(x, (2, 2, 2)),
        lambda: K.bias_add(x, tf.ones([2, 1])),
        lambda: K.resize_images(x, 2, 2, "channels_middle"),
        lambda: K.switch(x > 0, x[0], x[0]),
        lambda: K.rnn(lambda y, states: (y, states), K.placeholder([1, None, 1]), [], unroll=True),
    ]
    return [raised(attempt) for attempt in attempts]
