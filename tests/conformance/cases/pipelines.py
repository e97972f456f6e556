"""Input producers, batching, readers, and the finer points of queues and of partial runs."""

import gzip

import numpy as np
from _helpers import files, outcomes, raised, ramp, run, started, static_shape


def _drain(tf, fetch, limit=60):
    with started(tf) as sess:
        coordinator = tf.train.Coordinator()
        threads = tf.train.start_queue_runners(sess, coordinator)
        values = outcomes(tf, sess, fetch, limit=limit)
        coordinator.request_stop()
        coordinator.join(threads)
    return values


def _numbers(tf, count):
    return tf.train.range_input_producer(count, num_epochs=1, shuffle=False).dequeue()


def seeded_shuffle_queue(tf):
    queue = tf.RandomShuffleQueue(20, 3, tf.int32, [[]], seed=5)
    with started(tf) as sess:
        sess.run(queue.enqueue_many([tf.range(12)]))
        first = [sess.run(queue.dequeue()), sess.run(queue.dequeue_many(4))]
        sess.run(queue.close())
        return first + outcomes(tf, sess, queue.dequeue_up_to(3))


def named_components_and_a_choice_of_queue(tf):
    queues = [tf.FIFOQueue(4, [tf.int32, tf.string], [[], [2]], names=["n", "s"]) for _ in range(2)]
    which = tf.placeholder(tf.int32, [])
    chosen = tf.QueueBase.from_list(which, queues)
    with started(tf) as sess:
        for i in (0, 1, 1):
            sess.run(chosen.enqueue({"n": i + 5, "s": ["a", "b" * i]}), {which: i})
        sizes = sess.run([queue.size() for queue in queues])
        return [sizes, sess.run(chosen.dequeue(), {which: 1}), raised(lambda: chosen.enqueue([1, ["a", "b"]]))]


def elements_of_any_rank(tf):
    queue, x = tf.FIFOQueue(4, tf.float32), tf.placeholder(tf.float32)
    put, take = queue.enqueue(x), queue.dequeue()
    with started(tf) as sess:
        for value in (ramp(2, 2), 3.0, ramp(3)):
            sess.run(put, {x: value})
        doubled = take * 2
        return [
            static_shape(take),
            [sess.run(doubled) for _ in range(3)],
            raised(lambda: sess.run(queue.dequeue_many(1))),
        ]


def more_than_the_capacity_in_one_run(tf):
    queue, other = tf.FIFOQueue(2, tf.int32, [[]]), tf.FIFOQueue(1, tf.int32)
    last, many = other.dequeue(), queue.dequeue_many(7)
    puts = [other.enqueue(tf.reduce_sum(many)), queue.enqueue_many([tf.range(7)])]
    return run(tf, [last, many, puts])


def queues_in_loops_and_branches(tf):
    queue = tf.FIFOQueue(1, tf.int32, [[]])
    total = tf.while_loop(lambda i, s: i < 4, lambda i, s: (i + 1, s + queue.dequeue()), (0, 0))[1]
    wanted = tf.placeholder(tf.bool, [])
    maybe = tf.cond(wanted, queue.dequeue, lambda: -1)
    with started(tf) as sess:
        summed = sess.run([total, queue.enqueue_many([[1, 2, 4, 8]])])[0]
        sess.run(queue.enqueue(9))
        return [summed, sess.run(maybe, {wanted: False}), sess.run(maybe, {wanted: True})]


def shared_names(tf):
    a, b = (tf.FIFOQueue(2, tf.int32, [[]], shared_name="q") for _ in range(2))
    unlike = tf.FIFOQueue(3, tf.int32, [[]], shared_name="q")
    with started(tf) as sess:
        sess.run(a.enqueue(3))
        return [sess.run(b.dequeue()), raised(lambda: sess.run(unlike.size()))]


def bad_queues(tf):
    queue = tf.FIFOQueue(2, [tf.int32, tf.float32], [[], [2]])
    return [
        raised(lambda: tf.FIFOQueue(2, tf.int32, [[None]])),
        raised(lambda: tf.FIFOQueue(2, [tf.int32, tf.int32], [[]])),
        raised(lambda: queue.enqueue([1, [1.0]])),
        raised(lambda: queue.enqueue_many([[1, 2], [[1.0, 2.0]]])),
        raised(lambda: run(tf, tf.RandomShuffleQueue(2, 2, tf.int32).size())),
        raised(lambda: tf.train.batch([tf.placeholder(tf.int32, [None])], 2)),
        raised(lambda: tf.train.string_input_producer([])),
    ]


def staging_area(tf):
    area = tf.contrib.staging.StagingArea([tf.float32], [[2]])
    x = tf.placeholder(tf.float32, [2])
    put, got = area.put([x]), area.get()
    with started(tf) as sess:
        sess.run(put, {x: [1, 2]})
        return [sess.run([got, put], {x: [3, 4]}), sess.run(area.size()), sess.run(got)]


def seeded_producers(tf):
    names = tf.train.string_input_producer(["a", "b", "c"], num_epochs=2, seed=3).dequeue()
    numbers = tf.train.range_input_producer(3, num_epochs=2, seed=4, capacity=1).dequeue()
    rows = tf.train.slice_input_producer([ramp(3, 2), ["x", "y", "z"]], num_epochs=2, seed=5)
    summaries = [x.op.name for x in tf.get_collection(tf.GraphKeys.SUMMARIES)]
    return [_drain(tf, [names, numbers, rows]), [v.name for v in tf.local_variables()], summaries]


def batches(tf):
    i = _numbers(tf, 7)
    whole = tf.train.batch({"i": i, "row": tf.range(i)}, 3, dynamic_pad=True)
    return [static_shape(whole["i"]), static_shape(whole["row"]), whole["i"].name, _drain(tf, whole)]


def smaller_final_batch_of_many(tf):
    i = _numbers(tf, 4)
    batch = tf.train.batch([[i, i + 10]], 3, enqueue_many=True, allow_smaller_final_batch=True, capacity=2)
    return [static_shape(batch), _drain(tf, batch)]


def shuffled_and_joined_batches_lose_nothing(tf):
    options = {"allow_smaller_final_batch": True}
    each = [
        tf.train.shuffle_batch([_numbers(tf, 10)], 4, 8, 3, num_threads=3, **options),
        tf.train.batch_join([[_numbers(tf, 6)], [_numbers(tf, 4) + 100]], 4, **options),
        tf.train.shuffle_batch_join([[_numbers(tf, 6)], [_numbers(tf, 4) + 100]], 4, 8, 3, **options),
    ]
    return [np.sort(np.concatenate(column)) for column in zip(*_drain(tf, each))]


def filtered_batches(tf):
    i, j = _numbers(tf, 8), _numbers(tf, 4) * 2 + tf.range(2)
    odd = tf.train.maybe_batch([i], tf.equal(i % 2, 1), 2)
    return _drain(tf, [odd, tf.train.maybe_batch([j], j > 3, 2, enqueue_many=True)])


def sparse_batches(tf):
    i = tf.cast(_numbers(tf, 4), tf.int64)
    sparse = tf.SparseTensor([[i]], [i * 10], [i + 1])
    return _drain(tf, tf.train.batch([sparse, i], 2))


def readers(tf):
    def records(reader, *names):
        queue = tf.FIFOQueue(9, tf.string, [[]])
        with tf.Session() as sess:
            sess.run(queue.enqueue_many([names]))
            sess.run(queue.close())
            first = sess.run(list(reader.read(queue)))
            rest = outcomes(tf, sess, list(reader.read_up_to(queue, 2)))
            return [first, rest, sess.run([reader.num_records_produced(), reader.num_work_units_completed()])]

    with files(a=b"head\none\r\n\nthree\nfour", b=b"head\nfive\n", c=b"H012345678F", d=gzip.compress(b"abcde")):
        with tf.python_io.TFRecordWriter("e") as writer:
            for record in (b"x", b"", b"yz"):
                writer.write(record)
        return [
            records(tf.TextLineReader(skip_header_lines=1), "a", "b"),
            records(tf.WholeFileReader(), "a", "b"),
            records(tf.IdentityReader(), "a", "b"),
            records(tf.FixedLengthRecordReader(3, 1, 1), "c"),
            records(tf.FixedLengthRecordReader(3, 1, 1, hop_bytes=2), "c"),
            records(tf.FixedLengthRecordReader(2, 1, 1, hop_bytes=4), "c"),
            records(tf.FixedLengthRecordReader(2, encoding="GZIP"), "d"),
            records(tf.TFRecordReader(), "e"),
            raised(lambda: records(tf.TextLineReader(), "missing")),
        ]


def csv_files_to_batches(tf):
    with files(part1=b"1,2.5\n2,\n", part2=b"3,4\n"):
        names = tf.train.string_input_producer(["part1", "part2"], num_epochs=2, shuffle=False)
        columns = tf.decode_csv(tf.TextLineReader().read(names)[1], [[0], [-1.0]])
        return [_drain(tf, tf.train.batch(columns, 2)), np.sort(_matched(tf))]


def _matched(tf):
    with tf.Graph().as_default():
        return [name[-5:] for name in run(tf, tf.train.match_filenames_once("part*"))]


def partial_runs(tf):
    a, b, c = (tf.placeholder(tf.float32, []) for _ in range(3))
    counter = tf.Variable(0.0)
    bump = counter.assign_add(1.0)
    first = a + b + bump
    with tf.control_dependencies([bump]):
        second = first * c
    slope = tf.gradients(second, a)[0]
    with started(tf) as sess:
        handle = sess.partial_run_setup([first, second, slope], [a, b, c])
        results = [sess.partial_run(handle, first, {a: 1, b: 2})]
        results += [sess.partial_run(handle, {"second": second, "slope": slope}, {c: 10}), sess.run(counter)]
        results.append(raised(lambda: sess.partial_run(handle, first)))
        for fetch, feeds in ((second, {a: 1, b: 2}), (slope, {a: 1, b: 2, c: 3})):
            handle = sess.partial_run_setup([first, second], [a, b, c])
            results.append(raised(lambda: sess.partial_run(handle, fetch, feeds)) is None)
        return results


def partial_run_through_a_loop_gradient(tf):
    x, weight = tf.placeholder(tf.float32, []), tf.placeholder(tf.float32, [])
    cube = tf.while_loop(lambda i, y: i < 3, lambda i, y: (i + 1, y * x), (0, 1.0))[1]
    slope = tf.gradients(cube * weight, x)[0]
    with started(tf) as sess:
        handle = sess.partial_run_setup([cube, slope], [x, weight])
        return [sess.partial_run(handle, cube, {x: 2}), sess.partial_run(handle, slope, {weight: 10})]
