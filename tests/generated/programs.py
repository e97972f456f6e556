"""Whole programs: tensor ops mixed with variables, checks, host calls, branches, loops and gradients."""

from contextlib import suppress
from typing import NamedTuple

import fuseflow as tf
from generated import tensor_ops
from generated.pool import SMALL, STEPS, Item, Pool, Unsuitable, between, elements, kind_of, need, static

MAX_DEPTH = 2
VARIABLE_BOUND = 512  # far above what a few steps of small updates add up to


class Program(NamedTuple):
    graph: tf.Graph
    exact: list
    approximate: list
    effects: list
    variables: list
    feeds: list  # for each step


def grow(p, count):
    goal = len(p.items) + count
    for _ in range(4 * count):
        if len(p.items) < goal:
            with suppress(Unsuitable):
                p.random.choices(list(p.weights), list(p.weights.values()))[0](p)


def after_some_effects(p):
    p.has_effects = True
    return tf.control_dependencies([effect for effect in p.effects if p.chance(0.6)])


# State and effects


def _variable(p):
    if not p.variables or p.chance(0.3):
        x = p.choice(p.variables) if p.variables and p.chance(0.4) else p.pick()
        need(None not in static(x.shape))
        p.variables.append(Item(p.variable(x.shape, x.dtype), x.shape, VARIABLE_BOUND))
    return p.choice(p.variables)


def _read(p, v):
    with after_some_effects(p):
        return p.made(tf.identity(v.tensor), v.shape, v.bound)


def read(p):
    _read(p, _variable(p))


def write(p):
    v = _variable(p)
    if p.chance(0.6):
        _read(p, v)
        grow(p, p.randint(0, 2))
    is_number, how = kind_of(v.dtype) in "fiu", p.choice(["whole", "whole", "rows", "slice"] if v.rank else ["whole"])
    if how == "whole":
        op = p.choice([tf.assign] + [tf.assign, tf.assign_add, tf.assign_sub] * is_number)
        arguments = [v.tensor, p.tamed(p.shaped(v.shape, v.dtype), VARIABLE_BOUND if op is tf.assign else SMALL).tensor]
    elif how == "rows":
        rows, op = p.shape(1), p.choice([tf.scatter_update] + [tf.scatter_add, tf.scatter_max] * is_number)
        need(rows[0].most < 100)
        arguments = [v.tensor, p.indices(rows, v, 0), p.tamed(p.shaped(rows + v.shape[1:], v.dtype)).tensor]
    else:
        key, other = p.random.sample([slice(1, None), slice(-1), slice(None, 0, -1)], 2)
        op, arguments = v.tensor[key].assign, [p.tamed(p.shaped(v.shape, v.dtype), VARIABLE_BOUND).tensor[other]]
    with after_some_effects(p):
        p.effects.append(op(*arguments))
    if p.chance(0.5):
        p.made(tf.identity(p.effects[-1]), v.shape, v.bound)


def keep(p):
    """Gives a new variable the latest value as it is, whatever op made that."""
    x = p.tamed(p.pick(), VARIABLE_BOUND)
    need(None not in static(x.shape))
    p.variables.append(v := Item(p.variable(x.shape, x.dtype), x.shape, VARIABLE_BOUND))
    with after_some_effects(p):
        p.effects.append(tf.assign(v.tensor, x.tensor))


def swap(p):
    a = _variable(p)
    b = p.choice([v for v in p.variables if (v.shape, v.dtype) == (a.shape, a.dtype)])
    first, second = _read(p, a).tensor, _read(p, b).tensor
    with tf.control_dependencies([first, second]):
        p.effects += [tf.assign(a.tensor, second), tf.assign(b.tensor, first)]


def check(p):
    failing, x = p.randint(0, STEPS), p.pick()
    holds = p.fed(tf.bool, [], [step != failing for step in range(STEPS)])
    with after_some_effects(p):
        p.effects.append(tf.Assert(holds, [x.tensor if x.dtype.is_integer else tf.shape(x.tensor)]))
    with tf.control_dependencies(p.effects[-1:]):
        p.made(tf.identity(x.tensor), x.shape, x.bound)


def host(p):
    x = p.pick(ranks=range(1, 5))
    y = tf.py_func(lambda array: array[::-2].copy(), [x.tensor], x.dtype)
    p.made(y, (between(*((n + 1) // 2 for n in x.shape[0][:2])), *x.shape[1:]), x.bound)


# Regions


def _result_like(p, x, grows=False):
    """What a region gives for `x`. It is often another carried value, or one from outside."""
    y = p.shaped(x.shape, x.dtype, x)
    if kind_of(x.dtype) in "fiu" and p.chance(0.5):
        # Takes in a recent value of any shape, which would otherwise be dead code.
        total = tf.reduce_sum(p.converted(p.pick(), tf.int32).tensor)
        y = Item(y.tensor + tf.cast(total % 3, x.dtype), y.shape, y.bound + 2)
    y = p.tamed(y).tensor
    return tf.concat([y, x.tensor[:1]], 0) if grows else y


def _grown(x, most):
    return (between(x.shape[0].least, x.shape[0].most + most), *x.shape[1:])


def _after_effects(p, tensors):
    with tf.control_dependencies(p.effects):
        return [tf.identity(tensor) for tensor in tensors] if p.effects else tensors


def _carried(p):
    items = [p.tamed(p.pick())]
    for _ in range(p.randint(0, 3)):
        items.append(p.tamed(p.shaped(items[0].shape, items[0].dtype, items[0]) if p.chance(0.5) else p.pick()))
    return items


def _add_results(p, tensors, shapes):
    if p.has_effects:
        p.effects.append(tensors[0])
    for tensor, shape in zip(tensors, shapes):
        p.made(tensor, shape)


def cond(p):
    need(p.depth < MAX_DEPTH)
    items = _carried(p)
    grows = [x.rank > 0 and p.chance(0.2) for x in items]

    def branch():
        with p.region():
            grow(p, p.randint(0, 4))
            return _after_effects(p, [_result_like(p, x, g and p.chance(0.6)) for x, g in zip(items, grows)])

    results = tf.cond(p.truth(), branch, branch, strict=True)
    _add_results(p, results, [_grown(x, 1) if g else x.shape for x, g in zip(items, grows)])


def loop(p):
    need(p.depth < MAX_DEPTH)
    items, most = _carried(p), p.randint(1, 4)
    grows = [x.rank > 0 and p.chance(0.2) for x in items]
    count = p.choice([most, p.fed(tf.int32, [], [p.randint(0, most) for _ in range(STEPS)])])

    def shapes():
        return [_grown(x, most) if g else x.shape for x, g in zip(items, grows)]

    def goes_on(i, *values):
        if p.chance(0.7) or values[0].dtype == tf.string:
            return i < count
        return tf.logical_and(i < count, tf.reduce_sum(tf.cast(values[0], tf.int32)) % 5 > 0)

    def body(i, *values):
        with p.region():
            p.made(i, [])
            inside = [p.made(value, shape) for value, shape in zip(values, shapes())]
            grow(p, p.randint(0, 5))
            return _after_effects(p, [i + 1, *(_result_like(p, x, g) for x, g in zip(inside, grows))])

    invariants = [tf.TensorShape(static(shape)) for shape in [(), *shapes()]]
    results = tf.while_loop(goes_on, body, [0, *(x.tensor for x in items)], invariants)
    _add_results(p, results[1:], shapes())


def scan(p):
    xs, state = p.pick(ranks=range(1, 4)), p.tamed(p.pick())
    need(p.depth < MAX_DEPTH and 0 < xs.shape[0].least <= xs.shape[0].most <= 17)
    need(xs.shape[0].most * elements(state.shape) <= p.limit)

    def step(value, x):
        with p.region():
            inside = p.made(value, state.shape)
            p.made(x, xs.shape[1:], xs.bound)
            grow(p, p.randint(1, 4))
            (result,) = _after_effects(p, [_result_like(p, inside)])
            result.set_shape(state.tensor.shape)
            return result

    _add_results(p, [tf.scan(step, xs.tensor, state.tensor, reverse=p.chance(0.3))], [(xs.shape[0], *state.shape)])


def _gradients(p):
    ys = [x for x in p.items[-6:] if x.dtype.is_floating]
    xs = [x.tensor for x in p.inputs if x.dtype.is_floating]
    if not ys or not xs:
        return []
    with suppress(Unsuitable, LookupError):  # some ops have no gradient
        weights = [p.tamed(p.shaped(y.shape, y.dtype, y)).tensor for y in ys]
        grads = tf.gradients([y.tensor for y in ys], xs, weights)
        return [tf.convert_to_tensor(grad) for grad in grads if grad is not None]
    return []


def generate(seed, choices=None, fetch_all=False):
    """`choices` stands in for `random.Random(seed)`, so that Hypothesis can steer and shrink the program."""
    with tf.Graph().as_default() as graph:
        p = Pool(seed, choices)
        # Each program leaves out some ops, so that the others meet more often.
        share = p.choice([0.15, 0.3, 0.7])
        p.weights = {make: weight for make, weight in tensor_ops.WEIGHTS.items() if p.chance(share)}
        p.weights |= {tensor_ops.binary: p.choice([2, 12]), tensor_ops.unary: 2}
        if p.chance(0.45):
            p.weights |= {read: 3, write: 14, keep: 4, swap: 2, check: p.choice([0, 5]), host: p.choice([0, 2])}
        if p.chance(0.45):
            p.weights |= {cond: 5, loop: 6, scan: 4}
        p.source(p.shape(p.choice([1, 2, 2, 3])), p.choice(p.dtypes))
        grow(p, p.randint(4, 36))
        used = {tensor for op in graph.get_operations() for tensor in op.inputs}
        exact = [x.tensor for x in p.items if p.chance(0.1 if x.tensor in used else 0.9) or fetch_all]
        exact.append(p.items[-1].tensor)
        approximate = p.approximate + (_gradients(p) if p.has_gradients else [])
        effects = [getattr(effect, "op", effect) for effect in p.effects]
        return Program(graph, exact, approximate, effects, [v.tensor for v in p.variables], p.feeds)
