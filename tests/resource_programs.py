"""Graphs with queues, accumulators and the like, which fuseflow and TensorFlow 1.15 both build, write and read.

Each program gives the tensors and ops to run, one after another.
"""

import os

import numpy as np


def priorities(tf):
    queue = tf.PriorityQueue(20, [tf.int32], [[]])
    fill = queue.enqueue_many([np.array([3, 1, 3, 1, 2, 1, 3, 1, 2], np.int64), np.arange(9, dtype=np.int32)])
    one, many, rest = queue.dequeue()[1], queue.dequeue_many(4)[1], queue.dequeue_up_to(5)
    return [
        fill,
        one,
        queue.enqueue([2, 9]),
        many,
        queue.size(),
        queue.close(),
        tf.stack([rest[0], tf.to_int64(rest[1])]),
        one,
    ]


def dense_sums(tf):
    steps = []
    for reduction in ("MEAN", "SUM"):
        held = tf.ConditionalAccumulator(tf.float32, [None], reduction_type=reduction)
        steps += [held.set_global_step(2), *(held.apply_grad([i, 0.5], i) for i in range(1, 5))]
        steps += [held.apply_grad([1.0], 9), held.num_accumulated(), held.take_grad(2), held.take_grad(0)]
        steps += [held.apply_grad([7.0], 2), held.apply_grad([8.0], 3), held.take_grad(1)]
    return steps


def sparse_sums(tf):
    steps = []
    for reduction, shape in (("MEAN", [5, 2]), ("SUM", None), ("SUM", [])):
        held = tf.SparseConditionalAccumulator(tf.float64, shape, reduction_type=reduction)
        values = np.array([[1.0, 2.0], [3.0, 5.0]])
        slices = tf.IndexedSlices(tf.constant(values), tf.constant([2, 4]), tf.constant([5, 2]))
        adds = [held.apply_grad([0, 2], values), held.apply_indexed_slices_grad(slices)]
        for part in range(3):
            steps += [held.set_global_step(0), *adds, held.num_accumulated(), held.take_grad(2)[part]]
        steps += [held.apply_grad(rows, values, local_step=9) for rows in ([0], [0, 5])]
    return steps


def staging(tf):
    area = tf.contrib.staging.StagingArea([tf.int32, tf.string], [[None], []], ["x", "word"], memory_limit=400)
    puts = [area.put({"x": tf.range(count), "word": tf.constant(str(count))}) for count in (1, 2, 3, 200)]
    return [*puts, area.size(), area.peek(1)["x"], area.get()["word"], area.size(), area.clear(), area.size()]


def reader_states(tf):
    queue, reader = tf.FIFOQueue(9, [tf.string], [[]]), tf.IdentityReader()
    key, state = reader.read(queue)[0], reader.serialize_state()
    counts = tf.stack([reader.num_records_produced(), reader.num_work_units_completed()])
    restores = [reader.restore_state(text) for text in (b"\x08\x05\x10\x05\x18\x05", b"\x08")]
    others = [tf.TextLineReader().serialize_state()]
    return [queue.enqueue_many([["a", "b"]]), state, key, counts, state, restores[0], key, counts, restores[1], *others]


def sections(tf):
    count, section = tf.get_variable("count", initializer=1, use_resource=True), tf.CriticalSection()

    def double():
        old = count.read_value()
        with tf.control_dependencies([old]), tf.control_dependencies([count.assign(old * 2)]):
            return tf.identity(old)

    return [count.initializer, tf.add_n([section.execute(double) for _ in range(4)]), count.read_value()]


def batches(tf):
    scale = tf.constant(2.0)

    def centred(x):
        return (x - tf.reduce_mean(x)) * scale

    functions = [tf.nondifferentiable_batch_function(1, 4, 10, sizes)(centred) for sizes in (None, [2, 4])]
    return [f(tf.constant([1.0, 2.0, 6.0, 7.0, 9.0][:count]))[0] for f in functions for count in (3, 5)]


def checks(tf):
    x = tf.placeholder_with_default(tf.ones([2, 3]), None)
    y = tf.guarantee_const(tf.placeholder_with_default([1.0, 0.0, 2.0], [None]))
    fine = tf.add_check_numerics_ops()
    tf.log(y)
    shapes = [("N", "D"), ("D", "N"), (..., 3), ("*", "."), ("2", 3), (2, None, 1), (None, 4)]
    asserts = [tf.debugging.assert_shapes([(x, shape), (y, "D"), (7, ())]) for shape in shapes]
    return [fine, tf.add_check_numerics_ops(), *asserts, tf.timestamp() > 1.5e9]


def formats(tf):
    words = tf.constant([b"a b", b'"\n\xff\\'])
    values = [
        1.5,
        True,
        "word",
        words,
        [],
        [0.1, 1e-7, 1 / 3, np.inf],
        np.array([1 / 3, 1e20]),
        np.uint8(7),
    ]
    values += [
        np.arange(7),
        np.arange(50).reshape(5, 10),
        np.arange(32).reshape(2, 2, 4, 2),
        np.float16([0.1]),
    ]
    steps = [tf.strings.format("<{}>", [x], summarize=edge) for x in values for edge in (3, 1)]
    return [*steps, *(tf.strings.format("% %", [np.arange(9), 2], "%", edge) for edge in (4, -1))]


def prints(tf):
    x, sparse = tf.range(10), tf.SparseTensor([[0]], [2.5], [3])
    calls = [
        ["{}", x, 2, None],
        [{"b": x[0], "a": [x[:2], "text"]}, sparse],
        [tf.constant("bare")],
        ["is", tf.constant("a")],
    ]
    steps = [tf.print(*inputs, output_stream="file://printed") for inputs in calls]
    steps += [tf.print(x, (x[1],), output_stream="file://printed", summarize=1, sep="|", end=".")]
    return [tf.write_file("printed", ""), *steps, tf.read_file("printed")]


PROGRAMS = [formats, prints, priorities, dense_sums, sparse_sums, staging, reader_states, sections, batches, checks]


def _results(tf, names):
    def result(name):
        try:
            value = session.run(name)
        except tf.errors.OpError as error:
            return type(error).__name__
        return value.decode("latin-1") if isinstance(value, bytes) else np.asarray(value).tolist()

    with tf.Session() as session:
        return list(map(result, names))


def write(tf, program, folder):
    """Writes the program's graph, and gives its results."""
    with tf.Graph().as_default() as graph:
        names = [step.name for step in program(tf)]
        tf.constant(names, name="steps")
        tf.train.write_graph(graph.as_graph_def(add_shapes=True), folder, program.__name__ + ".pb", as_text=False)
        return _results(tf, names)


def read(tf, name, folder):
    with tf.Graph().as_default(), open(os.path.join(folder, name + ".pb"), "rb") as file:
        tf.import_graph_def(tf.GraphDef.FromString(file.read()), name="")
        return _results(tf, [step.decode() for step in tf.Session().run("steps:0")])
