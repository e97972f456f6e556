"""Random programs in which several runs meet on some variables, each with a plain Python account of its outcome.

A story is a list of statements, which control edges put in order. Loops and branches hold further lists.
"""

import random
import time

import numpy as np

import fuseflow as tf

SHAPES = (), (3,), (4, 4), (130, 130)  # the last is large enough to live in an arena
PRIME = 1_000_003


def draw(rng, kinds, depth=0):
    """Statements as (kind, variable, number, *bodies)."""
    story = []
    for _ in range(rng.randint(1, 6 - 2 * depth)):
        kind = rng.choice([*kinds, "loop", "cond"] if depth < 2 else kinds)
        bodies = [draw(rng, kinds, depth + 1) for _ in range({"loop": 1, "cond": 2}.get(kind, 0))]
        story.append((kind, rng.randrange(len(SHAPES)), rng.randint(0, 3), *bodies))
    return story


def digest_of(x, total, library=np):
    flat = library.reshape(x, [-1])
    return (total * 31 + flat[0] + 3 * flat[1 % int(flat.shape[0])] + 7 * flat[-1]) % PRIME


class Story:
    """The graph of one. Its result is a digest of all that it reads."""

    def __init__(self, seed, kinds, devices=("",)):
        self.rng, self.devices = random.Random(seed), devices
        self.statements = draw(self.rng, kinds)
        self.variables = []
        home = self.rng.choice(devices)
        for shape in SHAPES:
            with tf.device(home):
                self.variables.append(tf.Variable(np.zeros(shape, np.int64), use_resource=self.rng.random() < 0.5))
        with tf.device(home):
            self.tickets, self.queue = tf.Variable(np.int64(0)), tf.FIFOQueue(1000, tf.int64, [[]])
        self.flag, self.holds = tf.placeholder(tf.int32, []), tf.placeholder_with_default(True, [])
        self.on_call = lambda: 0
        self.result = self._block(self.statements, tf.constant(0, tf.int64))
        self.initialise = tf.global_variables_initializer()

    def _block(self, statements, total):
        late = []  # what is read now and used at the end
        for kind, index, number, *bodies in statements:
            with tf.device(self.rng.choice(self.devices)), tf.control_dependencies([total]):
                if kind == "snapshot":
                    late.append(done := self.variables[index].read_value())
                else:
                    done = getattr(self, f"_{kind}")(self.variables[index], number, total, *bodies)
            with tf.control_dependencies([done]):
                total = tf.identity(done if kind in ("read", "loop", "cond", "ticket") else total)
        for x in late:
            total = digest_of(x, total, tf)
        return total

    def _read(self, v, number, total):
        return digest_of(v.read_value(), total, tf)

    def _add(self, v, number, total):
        return tf.assign_add(v, tf.fill(v.shape, np.int64(number)), use_locking=True)

    def _row(self, v, number, total):
        return tf.scatter_add(v, [0], np.int64(number), use_locking=True) if v.shape.rank else self._add(v, number, 0)

    def _turn(self, v, number, total):
        """It cannot be done in place."""
        return tf.assign(v, tf.transpose(v.read_value()) + number)

    def _set(self, v, number, total):
        return tf.assign(v, tf.fill(v.shape, total % 5))

    def _bump(self, v, number, total):
        """All by one, with no point between."""
        return tf.group([(self._turn if x is v else self._add)(x, 1, total) for x in self.variables])

    def _ticket(self, v, number, total):
        return total + tf.count_up_to(self.tickets, 2**40)

    def _call(self, v, number, total):
        # Without a shape its rank is guessed, and wrongly if it gives a vector.
        called = tf.py_func(lambda: np.full([1] * (number == 1), self.on_call(), np.int64), [], tf.int64)
        if number > 1:
            called.set_shape([])
        return called

    def _queue(self, v, number, total):
        with tf.control_dependencies([self.queue.enqueue(total)]):
            return self.queue.dequeue()

    def _check(self, v, number, total):
        return tf.Assert(self.holds | (total % 2 > 0), [total])

    def _loop(self, v, number, total, body):
        return tf.while_loop(lambda i, _: i < number, lambda i, x: (i + 1, self._block(body, x)), [0, total])[1]

    def _cond(self, v, number, total, *bodies):
        return tf.cond(self.flag < number, *(lambda body=body: self._block(body, total) for body in bodies))


class CheckFails(Exception):
    pass


class Account:
    """What the story does, in NumPy."""

    def __init__(self, on_call=lambda values: None):
        self.values, self.tickets, self.on_call = [np.zeros(shape, np.int64) for shape in SHAPES], 0, on_call

    def run(self, statements, flag, holds=True, total=0):
        values, late = self.values, []
        for kind, index, number, *bodies in statements:
            match kind:
                case "read":
                    total = digest_of(values[index], total)
                case "snapshot":
                    late.append(values[index].copy())
                case "row" if values[index].ndim:
                    values[index][0] += number
                case "add" | "row":
                    values[index] += number
                case "turn":
                    values[index] = np.array(values[index].T + number)
                case "set":
                    values[index][...] = total % 5
                case "bump":
                    values[:] = [np.array((x.T if i == index else x) + 1) for i, x in enumerate(values)]
                case "ticket":
                    total, self.tickets = total + self.tickets, self.tickets + 1
                case "call":
                    self.on_call(values)
                case "check" if not holds and total % 2 == 0:
                    raise CheckFails
                case "loop":
                    for _ in range(number):
                        total = self.run(bodies[0], flag, holds, total)
                case "cond":
                    total = self.run(bodies[flag >= number], flag, holds, total)
        for x in late:
            total = digest_of(x, total)
        return total


def check_meddling(seed, session, devices=("",)):
    """Each call of Python looks at the variables, and changes them by another run. Every value must be exact."""
    kinds = "read", "snapshot", "add", "row", "turn", "set", "ticket", "queue", "check"
    story = Story(seed, kinds + ("call", "call") * (seed % 4 > 0), devices)
    meddle = [tf.assign(v, tf.transpose(v) * 2 % 97 + 1) for v in story.variables[seed % 3 :]]
    seen, due = [], []

    def look_and_change():
        seen.append(session.run(story.variables))
        session.run(meddle)
        return 0

    def expect(values):
        due.append([x.copy() for x in values])
        values[seed % 3 :] = [np.array(x.T * 2 % 97 + 1) for x in values[seed % 3 :]]

    story.on_call, account = look_and_change, Account(expect)
    session.run(story.initialise)
    for flag, holds in (0, True), (2, False), (3, True):
        try:
            expected = account.run(story.statements, flag, holds)
        except CheckFails:
            expected = None
        try:
            found = session.run(story.result, {story.flag: flag, story.holds: holds})
        except tf.errors.InvalidArgumentError:
            found = None
        assert found == expected
        np.testing.assert_equal(session.run([*story.variables, story.tickets]), [*account.values, account.tickets])
        np.testing.assert_equal(seen, due)


def check_totals(seed, session, in_threads, devices=("",), runs=15):
    """Threads run one story of locked additions. None may be lost, and no ticket given twice."""
    story, account = Story(seed, ("add", "row", "ticket", "call", "queue"), devices), Account()
    story.on_call = lambda: time.sleep(1e-4) or 0
    session.run(story.initialise)
    flags = 0, 1, 2, 3
    totals = in_threads(
        [lambda i=i: sum(session.run(story.result, {story.flag: i}) for _ in range(runs)) for i in flags]
    )
    expected = sum(account.run(story.statements, flag) for flag in flags for _ in range(runs))
    np.testing.assert_equal(session.run([*story.variables, story.tickets]), [*account.values, account.tickets])
    assert sum(totals) == expected


def check_interrupts(seed, session, interrupted):
    """`interrupted(function)` calls it until Ctrl-C comes. The variables, which only move together, must agree."""
    story, calls = Story(seed, ("bump", "bump", "read", "call") if seed % 2 else ("bump", "read")), []
    count = story.variables[0]
    story.on_call = lambda: calls.append(session.run(count)) or 0
    session.run(story.initialise)
    session.run(story.result, {story.flag: 1})
    for _ in range(12):
        interrupted(lambda: session.run(story.result, {story.flag: 1}))
        first, *others = session.run(story.variables)
        assert all(np.all(x == first) for x in others)
        assert first >= max(calls, default=0)
