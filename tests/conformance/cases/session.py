"""Feeding, fetching and the life of a Session."""

import collections
import threading

import numpy as np
from _helpers import f32, raised, ramp, run, started


def fetched_arrays_belong_to_the_caller(tf):
    """A fetched array is unchanged by later runs, and writing to it does not alter the graph."""
    v, c, x = tf.Variable(ramp(4)), tf.constant(ramp(4)), tf.placeholder(tf.float32, [4])
    fetches = [v, tf.reshape(v, [2, 2]), c, c * 2, x + v]
    with started(tf) as sess:
        early = sess.run(fetches, {x: ramp(4)})
        sess.run(v.assign_add(tf.ones([4])))
        for array in sess.run(fetches, {x: ramp(4) * 10}):
            array[...] = -1
        return [early, sess.run(fetches, {x: ramp(4)})]


def feeds_in_any_memory_layout(tf):
    """Transposed, strided, reversed, broadcast, read-only and byte-swapped feeds read correctly."""
    x = tf.placeholder(tf.float32, [3, 3])
    fetches = [x * 2 + 1, tf.reshape(x, [-1]), tf.matmul(x, x)]
    frozen = ramp(3, 3)
    frozen.flags.writeable = False
    feeds = [
        ramp(3, 3),
        ramp(3, 3).T,
        ramp(6, 6)[::2, 1::2],
        ramp(3, 3)[::-1, ::-1],
        np.broadcast_to(ramp(3), (3, 3)),
        frozen,
        ramp(3, 3).astype(">f4"),
        ramp(10)[1:].reshape(3, 3),
    ]
    with started(tf) as sess:
        return [sess.run(fetches, {x: feed}) for feed in feeds]


def feeds_are_converted_or_rejected(tf):
    """Feeds are cast to the placeholder's dtype; wrong shapes, tensors and omissions are errors."""
    x, n = tf.placeholder(tf.float32, [None, 2]), tf.placeholder(tf.int32)
    y = x + 1
    with started(tf) as sess:
        return [
            sess.run(y, {x: [[1, 2]]}),
            sess.run(y, {x: np.array([[0.1, 2]])}),
            sess.run(n + 1, {n: np.array([1.9, -1.9])}),
            sess.run(n + 1, {n: True}),
            raised(lambda: sess.run(y, {x: [1, 2]})),
            raised(lambda: sess.run(y, {x: [[1, 2, 3]]})),
            raised(lambda: sess.run(y, {x: tf.ones([1, 2])})),
            raised(lambda: sess.run(y)),
            raised(lambda: sess.run(y, {"nothing:0": 1})),
        ]


def feeding_an_intermediate_cuts_the_graph(tf):
    """Feeding a computed tensor skips its inputs and their effects, and leaves its twin alone."""
    count, x = tf.Variable(0.0), tf.placeholder(tf.float32, [])
    hidden, twin = x * 2, x * 2
    bumped = hidden + tf.assign_add(count, 1.0)
    y = bumped * 10
    with started(tf) as sess:
        return [
            sess.run(y, {x: 1}),
            sess.run(y, {bumped: 7}),
            sess.run(count),
            sess.run([hidden, twin, hidden - twin], {x: 1, hidden: 50}),
            sess.run(y, {x: 1}),
        ]


def fetch_structure_is_preserved(tf):
    """Nested fetches keep their containers; ops give None and rank-0 tensors give numpy scalars."""
    Pair = collections.namedtuple("Pair", "left right")
    a, text = tf.constant(2.0, name="a"), tf.constant("h\u00e9")
    with started(tf) as sess:
        out = sess.run({"pair": Pair(a, [a, ()]), "op": a.op, "names": ("a:0", "a"), "text": text})
        pair = out.pop("pair")
        return [
            out,
            type(pair).__name__,
            list(pair),
            type(pair.left).__name__,
            sess.run(tf.stack([text, "x\0"])).tolist(),
            sess.run([]),
            raised(lambda: sess.run(None)),
            raised(lambda: sess.run(1.0)),
            raised(lambda: sess.run("missing:0")),
        ]


def only_needed_ops_run(tf):
    """Unfed placeholders and failing ops are harmless unless a fetch depends on them."""
    x, unfed = tf.placeholder(tf.int32, []), tf.placeholder(tf.int32, [])
    good, bad, needy = x + 1, x // (x - x), x + unfed
    with started(tf) as sess:
        return [
            sess.run(good, {x: 1}),
            raised(lambda: sess.run([good, bad], {x: 1})),
            raised(lambda: sess.run(needy, {x: 1})),
            sess.run(good, {x: 2, unfed: 0}),
        ]


def graph_grows_after_the_first_run(tf):
    """Ops and variables added after a run are usable and keep the existing state."""
    v = tf.Variable(1)
    with started(tf) as sess:
        seen = [sess.run(v.assign_add(k)) for k in range(1, 20)]
        late = tf.Variable(v * 2)
        sess.run(late.initializer)
        v.load(7, sess)
        return [seen[-3:], sess.run([v, late])]


def session_and_graph_misuse(tf):
    """Closed sessions, foreign tensors, a missing default session and finalised graphs raise."""
    a = tf.constant(1)
    with tf.Graph().as_default():
        foreign = tf.constant(2)
    with tf.Session() as sess:
        results = [a.eval(), raised(lambda: sess.run(foreign)), raised(lambda: a + foreign)]
    results += [raised(lambda: sess.run(a)), raised(a.eval)]
    tf.get_default_graph().finalize()
    return results + [raised(lambda: a + 1), run(tf, a)]


def concurrent_runs_do_not_share_scratch_memory(tf):
    """Threads running the same fetch on one session each get the result of their own feed."""
    x, count = tf.placeholder(tf.float32, [None, 64]), tf.Variable(0)
    y = tf.reduce_max(tf.matmul(x + 1, ramp(64, 64) % 3) * 2 - x)
    bump = tf.assign_add(count, 1, use_locking=True).op
    seen = [set() for _ in range(4)]
    with started(tf) as sess:

        def work(k):
            for _ in range(50):
                seen[k].add(float(sess.run([y, bump], {x: np.full((200, 64), k, np.float32)})[0]))

        threads = [threading.Thread(target=work, args=(k,)) for k in range(4)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        return [[sorted(values) for values in seen], sess.run(count)]


def two_hundred_batch_sizes(tf):
    """One fetch handles 200 different feed shapes promptly."""
    x = tf.placeholder(tf.float32, [None, 3])
    y = tf.reduce_sum(tf.nn.relu(x * 2 - 5)) + tf.cast(tf.shape(x)[0], tf.float32)
    with started(tf) as sess:
        return f32([sess.run(y, {x: ramp(n, 3)}) for n in range(200)])[::10]
