"""Programs in which a few vectors pass between variables, loops, branches and updates, which may all reuse buffers."""

import random

import numpy as np

import fuseflow as tf
from generated.programs import Program
from generated.running import assert_agree, fenced_outcomes, outcomes

SIZE = 8


class _Builder:
    """Each action waits for the one before, so that a program has one meaning."""

    def __init__(self, choices, variables, index):
        self.choices, self.variables, self.index = choices, variables, index

    def actions(self, values, count, depth):
        values = list(values)
        for _ in range(count):
            with tf.control_dependencies(values[-2:]):
                values += map(tf.identity, self._action(values, depth))
        return values

    def _pick(self, values):
        return values[-min(1 + int(self.choices.expovariate(0.5)), len(values))]

    def _inner(self, values, count, depth):
        made = self.actions(values, self.choices.randrange(4), depth + 1)
        with tf.control_dependencies(made[-2:]):
            return [tf.identity(self._pick(made)) for _ in range(count)]

    def _action(self, values, depth):
        a, b, v, at = self._pick(values), self._pick(values), self.choices.choice(self.variables), [self.index]
        match self.choices.randrange(13 if depth < 2 else 10):
            case 0:
                return [v.read_value()]
            case 1:  # the old value outlives the write
                old = tf.identity(v.read_value())
                new = v.assign(old[::-1] + a)
                return [b + tf.reduce_sum(old * new[::-1]), new]
            case 2:
                return [v.assign(self.choices.choice([a, a + b, a[::-1] + b]))]
            case 3:
                return [v.assign_add(a)]
            case 4:
                return [v.scatter_add(tf.IndexedSlices(a[:1], at))]
            case 5:
                return [tf.tensor_scatter_add(a, [at], b[:1])]
            case 6:
                return [a * 3 + b]
            case 7:
                return [a + tf.reduce_sum(b * values[0][::-1])]
            case 8:
                return [a[::-1] - b]
            case 9:
                with tf.control_dependencies([tf.Assert(tf.not_equal(tf.reduce_sum(a) % 61, 7), ["seven"])]):
                    return [tf.identity(b)]
            case 10:
                sides = [lambda: self._inner(values, 2, depth)] * 2
                return tf.cond(tf.reduce_sum(a) % 2 > 0, *sides)

        def body(i, *carried):
            return i + 1, *self._inner([*values, *carried], 2, depth)

        return tf.while_loop(lambda i, *_: i < self.index % 3, body, (0, a, b), parallel_iterations=1)[1:]


def generate(seed):
    choices, numbers = random.Random(seed), np.random.default_rng(seed)
    with tf.Graph().as_default() as graph:
        starts = numbers.integers(-9, 9, (choices.randint(1, 2), SIZE), np.int32)
        variables = [tf.Variable(start, use_resource=True) for start in starts]
        x, index = tf.placeholder(tf.int32, [SIZE]), tf.reduce_sum(tf.placeholder(tf.int32, [SIZE])) % SIZE
        values = _Builder(choices, variables, index).actions([x, variables[0].read_value()], choices.randint(4, 14), 0)
        with tf.control_dependencies(values[-2:]):
            fetches = [choices.choice(values)[::-1] + values[-1], *choices.sample(values, choices.randrange(3))]
    fed = [op.outputs[0] for op in graph.get_operations() if op.type == "Placeholder"]
    feeds = [{each: numbers.integers(-9, 9, SIZE, np.int32) for each in fed} for _ in range(4)]
    return Program(graph=graph, feeds=feeds, variables=variables, exact=fetches, approximate=[], effects=[])


def check_seed(seed):
    program = generate(seed)
    assert_agree(fenced_outcomes(program, seed, threads=2), outcomes(program, "interpreter"))
