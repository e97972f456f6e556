"""What programs take from TensorFlow's internal modules."""

import functools
import importlib

import numpy as np
from case_tools import batch, data, described, names, steps, text


def module(tf, path):
    if tf.__name__ == "fuseflow":
        return importlib.import_module("fuseflow.api.tensorflow_modules").find_module(f"tensorflow.{path}")
    return importlib.import_module(f"tensorflow.{path}")


def generated_ops(tf):
    nn, arrays, maths = (module(tf, f"python.ops.gen_{name}_ops") for name in ("nn", "array", "math"))
    x, w = tf.constant(data(1, 4, 4, 2)), tf.constant(data(2, 2, 2, 1, seed=1))
    pooled = nn.max_pool(x, [1, 2, 2, 1], [1, 2, 2, 1], "VALID")
    convolved = nn.conv2d(x, w, [1, 2, 2, 1], padding=b"SAME", name="conv")
    top, parts = nn.top_kv2(x[0, 0], 1), arrays.split(1, x[0, 0], 2)
    results = [
        convolved, tf.gradients(convolved**2, w), nn.relu_grad(x[0, 0], x[0, 1]), top.values, top.indices, parts,
        nn.max_pool_grad(x, pooled, pooled * 2, [1, 2, 2, 1], [1, 2, 2, 1], "VALID"),
        arrays.concat_v2([[1, 2], tf.constant([3], tf.int64)], 0), arrays.pack([1.0, 2.0]), arrays.unique([2, 2]).idx,
        maths._sum(x, [1, 2], keep_dims=True), maths.mul(tf.constant(1.5), 2), maths.cast([1.7], tf.int32),
        maths.mat_mul(x[0, 0], x[0, 1], transpose_a=True), maths.tanh_grad(x[0, 0], x[0, 1]),
        tf.raw_ops.ArgMax(input=x[0, 0], dimension=0, output_type=tf.int32), arrays.empty([2], tf.int32, init=True),
    ]  # fmt: skip
    return [results, text(tf, described(convolved), described(top.values), type(parts), top._fields)]


def training_ops(tf):
    ops, resources = (module(tf, f"python.{path}") for path in ("training.training_ops", "ops.resource_variable_ops"))
    plain = [tf.Variable(data(3, seed=i) ** 2) for i in range(3)]
    held = [resources.ResourceVariable(data(3, seed=i) ** 2) for i in range(3)]
    settings = 0.9, 0.99, 0.1, 0.9, 0.99, 1e-8, data(3, seed=5)
    updates = [ops.apply_adam(*plain, *settings), ops.resource_apply_adam(*(v.handle for v in held), *settings)]
    scattered = resources.resource_scatter_add(held[0].handle, [2, 2], tf.constant([1.0, 2.0]))
    kinds = [(resources.is_resource_variable(v), isinstance(v, tf.Variable)) for v in (plain[0], held[0])]
    facts = text(tf, kinds, isinstance(scattered, tf.Operation), hasattr(plain[0], "handle"))
    return [steps(tf, updates, scattered, plain + held), facts]


def slots(tf):
    creator, averages = (module(tf, f"python.training.{name}") for name in ("slot_creator", "moving_averages"))
    v = tf.Variable([1.0, 2.0], name="v")
    made = [
        creator.create_slot(v, v.initialized_value() * 2, "twice"),
        creator.create_zeros_slot(v, "count", tf.float64),
        creator.create_slot_with_initializer(v, tf.ones_initializer(), tf.TensorShape([3]), tf.float32, "ones"),
    ]
    average = averages.weighted_moving_average(tf.constant([3.0, 1.0]), 0.5, tf.constant(2.0))
    return [steps(tf, made, average, average), text(tf, names(made))]


def switches(tf):
    ops = module(tf, "python.ops.control_flow_ops")
    x, choice = tf.constant([1.0, 2.0]), tf.placeholder(tf.int32, [])
    count = tf.Variable(0.0)

    def way(case):
        taken = ops.switch(x, tf.equal(choice, case))[1]
        return taken ** (case + 2) + (tf.assign_add(count, tf.reduce_sum(taken)) if case == 1 else 0)

    chosen, index = ops.merge([way(case) for case in range(3)])
    low, high = ops.switch(x, choice > 0)
    middle, top = ops.switch(high * 2, tf.reduce_sum(high) < tf.cast(choice, tf.float32) * 2)
    nested = ops.merge([ops.merge([middle + 1, top + 2])[0] * 10, -low])[0]
    wanted = [chosen, index, nested, ops.merge([low, high * 5])[0], tf.gradients(nested, x)]
    return steps(tf, *((wanted, {choice: case}) for case in range(3)), count, (low, {choice: 0}))


def functions(tf):
    Defun = module(tf, "python.framework.function").Defun
    x = tf.constant([1.0, -2.0])

    @Defun(tf.float32, tf.float32, noinline=True)
    def both(a, b):
        return a * b, a + tf.get_variable("w", [], initializer=tf.ones_initializer(), use_resource=True)

    @Defun(tf.float32, grad_func=Defun(tf.float32, tf.float32, func_name="slope")(lambda a, dy: dy * a * 7))
    def square(a):
        return a * a

    @Defun(
        python_grad_func=lambda op, dy: dy * op.inputs[0] + op.outputs[0], shape_func=lambda op: [op.inputs[0].shape]
    )
    def cube(a):
        return a**3

    ys = [*both(x, 3.0), *both(x, x), square(x), cube(x)]
    return [ys, [tf.gradients(y, x) for y in ys]]


def rows(tf):
    ops, x = module(tf, "python.ops.inplace_ops"), tf.constant(data(3, 2))
    return [
        ops.inplace_update(x, 1, [5.0, 6.0]), ops.inplace_add(x, [2, 0], data(2, 2)), ops.inplace_sub(x, None, x * 3),
        ops.alias_inplace_update(x + 1, [-1], [[0.0, 1.0]]), ops.empty_like(x, init=True),
    ]  # fmt: skip


def cells(tf):
    impl, core = module(tf, "python.ops.rnn_cell_impl"), module(tf, "contrib.rnn.python.ops.core_rnn_cell")
    x = batch(tf, 2, 3)
    size = tf.shape(x)[0]
    zeros = impl._zero_state_tensors(impl.LSTMStateTuple(2, tf.TensorShape([1, 2])), size, tf.float32)
    static = [impl._concat(a, b, static=True) for a, b in ((2, 3), (size, 3), (tf.constant(2), tf.TensorShape([None])))]
    with tf.variable_scope("map"):
        y = core._linear([x, x * 2], 2, True)
    return [zeros, impl._concat(size, tf.TensorShape([4, 5])), y, text(tf, static, [z.shape.as_list() for z in zeros])]


def layers(tf):
    utils, summaries = module(tf, "python.layers.utils"), module(tf, "python.ops.summary_op_util")
    ways = [(n, 3, padding, stride) for n in (7, 8, None) for padding in ("same", "valid", "full") for stride in (1, 2)]
    with tf.name_scope("outer"), summaries.summary_scope("a b", "family") as entered:
        summaries.collect(tf.constant(1), None, ["kept"])
    return text(
        tf,
        [(utils.conv_output_length(*way, dilation=2), utils.deconv_output_length(*way)) for way in ways],
        [utils.conv_input_length(*way) for way in ways], int(utils.constant_value(tf.constant(5))),
        tf.constant(1, name=b"bytes").name, tf.get_default_graph().graph_def_versions.producer,
        [utils.convert_data_format(f"channels_{end}", n) for end in ("first", "last") for n in (3, 4, 5)],
        utils.normalize_tuple(2, 3, "size"), utils.normalize_padding("SAME"), utils.constant_value(1), entered,
        names(tf.get_collection("kept")), module(tf, "python.ops.init_ops")._compute_fans([3, 3, 2, 4])[0] == 18,
    )  # fmt: skip


def framework(tf):
    ops, contrib, v = module(tf, "python.framework.ops"), tf.contrib.framework, tf.Variable([1.0])
    things = [v, v + 1, tf.SparseTensor([[0]], [1], [1]), 3]
    given = ["a/b:0", "^a/b", "loc:@a/b", "ab/c", "a"]
    cases = [
        (tf.constant(False), lambda: 1 / 0),
        (tf.size(batch(tf, 2)) > 5, lambda: 1),
        (tf.constant(True), lambda: 2),
    ]
    facts = text(
        tf,
        [
            (ops.is_dense_tensor_like(x), isinstance(x, ops._TensorLike), ops._as_graph_element(x) is None)
            for x in things
        ],
        [(ops.strip_name_scope(name, "a"), ops.prepend_name_scope(name, "x/")) for name in given],
        [name in ops._gradient_registry._registry for name in ("Relu", "Absent")],
        str(module(tf, "python.framework.tensor_shape").unknown_shape(ndims=2)),
        [tf.graph_util.must_run_on_cpu(x.op, True) for x in (tf.constant(1), tf.constant(1.0), v)],
        [tf.compat.forward_compatible(2019, 8, day) for day in (20, 21)],
        sorted(tf.Tensor.OVERLOADABLE_OPERATORS & {"__add__", "__getitem__", "__eq__"}),
    )
    shaped = contrib.with_same_shape(batch(tf, 2, 3), contrib.with_shape([2, 3], batch(tf, 2, 3)))
    return [facts, contrib.smart_case(cases), contrib.reduce_sum_n([shaped, tf.ones([2])]), tf.guarantee_const(shaped)]


def inspection(tf):
    inspect, decorator, utils = (
        module(tf, f"python.util.{x}") for x in ("tf_inspect", "tf_decorator", "function_utils")
    )

    def plain(a, b, c=1, **more):
        pass

    class Thing:
        def __init__(self, size=2):
            pass

        def __call__(self, x, y):
            pass

    wrapped = decorator.make_decorator(plain, lambda *args, **kwargs: None, "wrapping")
    things = [plain, wrapped, functools.partial(wrapped, 1, c=5), Thing, Thing(), Thing().__call__]
    decorators, inner = decorator.unwrap(wrapped)
    return text(
        tf,
        [tuple(inspect.getargspec(x)) for x in things],
        [utils.fn_args(x) for x in things if x is not Thing],
        [x.decorator_name for x in decorators], inner is plain, wrapped.__name__, utils.has_kwargs(wrapped),
        "axis" in inspect.getargspec(tf.concat).args, "scope" in inspect.getargspec(tf.contrib.layers.flatten).args,
    )  # fmt: skip


def py_function(tf):
    x, words = tf.constant([1.0, -2.0]), tf.constant(["a", "bc"])

    def branching(x, words):
        lengths = [len(word) for word in words.numpy()]
        return x**2 * lengths if tf.reduce_sum(x) < 0 else x, words[1].numpy().upper(), int(x[0])

    def noisy(x):
        noise = tf.random_uniform([2])
        return x * noise, noise + 0 * x

    y, word, number = tf.py_function(branching, [x, words], [tf.float32, tf.string, tf.int64])
    scaled, noise = tf.py_function(noisy, [x], [tf.float32, tf.float32])
    cubed = tf.py_function(lambda x: x**3 if x[0] > 0 else x, [x], tf.float32)
    [slope] = tf.gradients(scaled + 0 * noise, x)
    single = tf.py_function(lambda x: np.asarray(x) + 1, [x], tf.float32)
    return [y, word, number, single, tf.gradients(cubed, x), scaled - x * noise, slope - noise]


def walks(tf):
    a, b = tf.placeholder(tf.float32, name="a"), tf.placeholder(tf.float32, name="b")
    with tf.control_dependencies([tf.no_op("first")]):
        c = tf.add(tf.exp(a), b)
    d, editor = tf.sin(c), tf.contrib.graph_editor
    found = [
        editor.get_backward_walk_ops(d, control_inputs=True),
        editor.get_backward_walk_ops([d.op], False, stop_at_ts=[a]),
        editor.get_forward_walk_ops(a), editor.get_forward_walk_ops([a.op], within_ops_fn=lambda op: op.type != "Add"),
    ]  # fmt: skip
    return text(tf, [sorted(names(ops)) for ops in found])


def structures(tf):
    nest, thing = module(tf, "python.data.util.nest"), ({"b": [1, 2], "a": 3}, (4,))
    return text(
        tf,
        nest.flatten(thing), [nest.is_sequence(x) for x in (thing, [1], ())], nest.pack_sequence_as((0, [0]), [5, 6]),
        nest.flatten(nest.map_structure(lambda x, y: x + y, thing, thing)), nest.flatten_up_to((0, 0), thing)[1],
        tf.contrib.framework.nest.flatten_dict_items({(1, (2, 3)): ("a", ["b", "c"]), 4: [5]}),
        tf.float32 == tf.bfloat16, tf.bfloat16.is_floating, tf.quint8 in tf.QUANTIZED_DTYPES,
    )  # fmt: skip


def convolution(tf):
    x, w = tf.constant(data(2, 5, 2)), tf.constant(data(2, 2, 1))
    y = module(tf, "python.ops.nn_ops").Convolution(x.shape, w.shape, "VALID", dilation_rate=[2])(x, w)
    return module(tf, "python.ops.rnn")._transpose_batch_time(y)


def second_parameters(tf):
    lookup, v = module(tf, "python.ops.lookup_ops"), tf.Variable(1.0)
    tables = [lookup.HashTable(lookup.KeyValueTensorInitializer(["a"], [i]), -1, "table") for i in range(2)]
    found = [table.lookup(tf.constant(["a", "b"])) for table in tables]
    is_set = module(tf, "python.ops.state_ops").is_variable_initialized(v, name="is_set")
    decoded = module(tf, "python.ops.parsing_ops").decode_raw("ab", tf.uint8, True, None, "decoded")
    return [steps(tf, tf.tables_initializer(), [found, is_set, decoded]), text(tf, is_set.name)]


def wav(tf):
    return tf.audio.encode_wav([[0.0, 1.5], [-1.0, 0.25], [2.5 / 2**15, -2.5 / 2**15]], 8000)


def containers(tf):
    queues = []
    for name in ("a", "b", "a"):
        with tf.container(name):
            queues.append(tf.FIFOQueue(2, tf.int32, shared_name="queue"))
            v = tf.Variable(1.0)
    return [steps(tf, queues[0].enqueue(1), [queue.size() for queue in queues]), text(tf, v.op.get_attr("container"))]


CASES = {
    case.__name__: case
    for case in (
        generated_ops, training_ops, slots, switches, functions, rows, cells, layers, framework, inspection,
        py_function, walks, structures, convolution, second_parameters, wav, containers,
    )
}  # fmt: skip
