"""Each function adds one op without state or regions to a pool, or raises Unsuitable."""

import math

import numpy as np

import fuseflow as tf
from generated.pool import ONE, SMALL, STEPS, between, elements, fixed, kind_of, need, static

WEIGHTS = {}


def weight(number):
    def register(make):
        WEIGHTS[make] = number
        return make

    return register


def replaced(shape, axis, *sizes):
    return (*shape[:axis], *sizes, *shape[axis + 1 :])


def mapped(size, change):
    return size if all(change(n) == n for n in size[:2]) else between(change(size.least), change(size.most))


# Elementwise


@weight(5)
def unary(p):
    x = p.tamed(p.pick("fi"), 1024)
    ops = [tf.negative, tf.abs, tf.sign, tf.square, tf.nn.relu, tf.identity, lambda x: x * 2 + 1, lambda x: x // 2]
    p.made(p.choice(ops)(x.tensor), x.shape, x.bound**2 + 2)


@weight(3)
def costly(p):
    """Rounded again, with no value near a tie."""
    x = p.tamed(p.pick("f"))
    need(x.dtype != tf.float16)
    ops = [tf.tanh, tf.sigmoid, tf.sin, tf.erf, lambda x: tf.exp(x / 4) / 8, lambda x: tf.sqrt(tf.abs(x)) / 3]
    p.made(tf.rint(p.choice(ops)(x.tensor) * 7.3), x.shape)


@weight(12)
def binary(p):
    x = p.tamed(p.pick("fiu"), 1024)
    y = p.tamed(p.broadcastable(x, x.dtype), 1024)
    op = p.choice([tf.add, tf.add, tf.subtract, tf.multiply, tf.maximum, tf.minimum])
    bound = x.bound * y.bound if op is tf.multiply else x.bound + y.bound
    p.made(op(*p.random.sample([x.tensor, y.tensor], 2)), x.shape, bound)


@weight(3)
def with_a_special_constant(p):
    """Offers the simplifier its identities, with the shape coming from either side."""
    x, op = p.tamed(p.pick("fi"), 1024), p.choice([tf.add, tf.subtract, tf.multiply, tf.floordiv])
    number = tf.constant(p.choice([1, 1, 2, -1] + [0] * (op is not tf.floordiv)), x.dtype)
    y = p.tamed(p.broadcastable(x, x.dtype), 1024)
    pair = p.choice([(x.tensor, number), (y.tensor, tf.fill(tf.shape(x.tensor), number))])
    p.made(op(*(pair if op is tf.floordiv else p.random.sample(pair, 2))), x.shape, 2 * max(x.bound, y.bound) + 2)


@weight(1)
def integer_binary(p):
    x = p.pick("iu")
    y = tf.bitwise.bitwise_or(p.broadcastable(x, x.dtype).tensor, 1)
    ops = [tf.floordiv, tf.floormod, tf.truncatediv, tf.bitwise.bitwise_xor, tf.bitwise.left_shift]
    p.made(p.choice(ops)(x.tensor, y), x.shape)


@weight(2)
def outer(p):
    x = p.tamed(p.pick("fiu"), 1024)
    axis, size = p.randint(0, x.rank), p.size()
    y = p.tamed(p.shaped([size] + [p.choice([ONE, s]) for s in x.shape[axis:]], x.dtype, x))
    shape = (*x.shape[:axis], size, *x.shape[axis:])
    p.made(tf.expand_dims(x.tensor, axis) - y.tensor, shape, x.bound + y.bound)


@weight(3)
def select(p):
    x = p.pick()
    y, z = p.broadcastable(x, x.dtype), p.broadcastable(x, x.dtype)
    ops = [tf.equal, tf.not_equal] + [tf.less, tf.greater_equal] * (kind_of(x.dtype) in "fiu")
    condition = p.made(p.choice(ops)(x.tensor, y.tensor), x.shape).tensor
    p.made(tf.where_v2(condition, *p.random.sample([x.tensor, z.tensor], 2)), x.shape, max(x.bound, z.bound))


@weight(2)
def cast(p):
    p.made(*p.converted(p.pick(), p.choice(p.dtypes)))


@weight(1)
def generated_values(p):
    x = p.pick()
    if p.chance(0.5):
        p.made(tf.random_uniform(tf.shape(x.tensor), 0, SMALL, tf.int32, seed=p.randint(1, 99)), x.shape)
    elif p.chance(0.5):
        p.made(tf.shape(x.tensor), [fixed(x.rank)])
    else:
        p.made(tf.fill(tf.shape(x.tensor), p.tamed(p.shaped([], x.dtype)).tensor), x.shape)


# Movement


@weight(4)
def transpose(p):
    x = p.pick(ranks=range(2, 6))
    order = p.random.sample(range(x.rank), x.rank)
    p.made(tf.transpose(x.tensor, order), [x.shape[axis] for axis in order], x.bound)


@weight(4)
def reshape(p):
    x = p.pick()
    start = p.randint(0, x.rank)
    stop = p.randint(start, x.rank)
    sizes, joined = tf.unstack(tf.shape(x.tensor), x.rank) if x.rank else [], x.shape[start:stop]
    known = math.prod(size.most for size in joined if size.name is None)
    factor = p.choice([n for n in range(1, 70) if known % n == 0])
    rest = between(*(math.prod(size[end] for size in joined) // factor for end in range(2)))
    pairs = [(math.prod(sizes[start:stop]) // factor, rest), (factor, fixed(factor))][: p.randint(1 + (factor > 1), 2)]
    new, shape = zip(*p.random.sample(pairs, len(pairs)))
    tensor = tf.reshape(x.tensor, [*sizes[:start], *new, *sizes[stop:]])
    p.made(tensor, x.shape[:start] + shape + x.shape[stop:], x.bound)


@weight(6)
def strided_slice(p):
    x, keys, shape = p.pick(ranks=range(1, 6)), [], []
    for size in x.shape:
        if size.least and p.chance(0.12):
            keys.append(p.randint(-size.least, size.least - 1))
            continue
        ends = [None, None, None, None, 1, 2, -1, -2, size.most // 2]
        key = slice(p.choice(ends), p.choice(ends), p.choice([1, 1, 1, -1, 2, -2, 3, 5]))
        if p.chance(0.4) or (not range(size.most)[key] and p.chance(0.9)):
            key = slice(None, None, p.choice([1, 1, 1, -1]))
        lengths = [len(range(n)[key]) for n in range(size.least, size.most + 1)]
        is_whole = lengths == list(range(size.least, size.most + 1))
        keys.append(key)
        shape.append(size if is_whole else between(min(lengths), max(lengths)))
    p.made(x.tensor[tuple(keys)], shape, x.bound)


@weight(2)
def stencil(p):
    x = p.tamed(p.pick("fiu"), 1024)
    axis = p.axis(x)
    moved = tf.roll(x.tensor, p.randint(-2, 2), axis) if p.chance(0.5) else tf.reverse(x.tensor, [axis])
    p.made(x.tensor + moved, x.shape, 2 * x.bound)


@weight(2)
def shift(p):
    """Moves a tensor along an axis, and fills the gap from another or with zeros. The shape stays."""
    x = p.pick()
    axis, y = p.axis(x), p.shaped(x.shape, x.dtype, x)
    count, before = p.randint(0, min(x.shape[axis].least, 3)), (slice(None),) * axis
    kept = x.tensor[(*before, slice(count, None))]
    if x.dtype != tf.string and p.chance(0.5):
        moved = tf.pad(kept, [p.random.sample([0, count * (i == axis)], 2) for i in range(x.rank)])
    else:
        moved = tf.concat(p.random.sample([kept, y.tensor[(*before, slice(count))]], 2), axis)
    p.made(moved, x.shape, max(x.bound, y.bound))


@weight(2)
def slice_at_data(p):
    x = p.pick()
    axis = p.axis(x)
    at, before = tf.cast(p.indices([], x, axis), tf.int32), (slice(None),) * axis
    if p.chance(0.5):
        p.made(x.tensor[(*before, at)], replaced(x.shape, axis), x.bound)
    else:
        key = p.choice([slice(at), slice(at, None), slice(at, None, -2)])
        p.made(x.tensor[(*before, key)], replaced(x.shape, axis, between(0, x.shape[axis].most)), x.bound)


@weight(3)
def pad(p):
    x = p.pick(ranks=range(1, 5))
    mode = p.choice(["CONSTANT"] * 4 + ["REFLECT", "SYMMETRIC"])
    most = [9 if mode == "CONSTANT" else max(0, size.least - 1) for size in x.shape]
    widths = [[min(n, p.choice([0, 0, 0, 1, 1, 2, 9])) for _ in range(2)] for n in most]
    shape = [mapped(size, sum(pair).__add__) for size, pair in zip(x.shape, widths)]
    p.made(tf.pad(x.tensor, widths, mode, constant_values=p.array([], x.dtype)), shape, max(x.bound, SMALL))


@weight(4)
def concat(p):
    x = p.pick()
    axis = p.axis(x)
    sizes = [x.shape[axis] if p.chance(0.6) else p.size() for _ in range(p.choice([1, 1, 1, 2, 3, 9]))]
    parts = [x, *(p.shaped(replaced(x.shape, axis, size), x.dtype, x) for size in sizes)]
    p.random.shuffle(parts)
    total = between(*(sum(part.shape[axis][end] for part in parts) for end in range(2)))
    bound = max(part.bound for part in parts)
    p.made(tf.concat([part.tensor for part in parts], axis), replaced(x.shape, axis, total), bound)


@weight(1)
def stack(p):
    x = p.pick()
    parts, axis = [x, *(p.shaped(x.shape, x.dtype, x) for _ in range(p.randint(1, 3)))], p.randint(0, x.rank)
    shape = (*x.shape[:axis], fixed(len(parts)), *x.shape[axis:])
    p.made(tf.stack([part.tensor for part in parts], axis), shape, max(part.bound for part in parts))


@weight(1)
def split(p):
    x = p.pick()
    axis, count = p.axis(x), p.randint(2, 4)
    need(x.shape[axis].name is None and x.shape[axis].most % count == 0)
    for part in tf.split(x.tensor, count, axis):
        p.made(part, replaced(x.shape, axis, fixed(x.shape[axis].most // count)), x.bound)


@weight(1)
def tile(p):
    x = p.pick(ranks=range(1, 5))
    counts = [p.choice([1, 1, 2, 3]) for _ in x.shape]
    p.made(tf.tile(x.tensor, counts), [mapped(size, n.__mul__) for size, n in zip(x.shape, counts)], x.bound)


# Indices and sizes from data


@weight(4)
def gather(p):
    x = p.pick()
    axis, shape = p.axis(x), p.shape(p.choice([0, 1, 1, 1, 2]))
    p.made(tf.gather(x.tensor, p.indices(shape, x, axis), axis=axis), replaced(x.shape, axis, *shape), x.bound)


@weight(2)
def gather_or_scatter_nd(p):
    x = p.tamed(p.pick("fiu", range(1, 5)), 1024)
    count, rows = p.randint(1, min(2, x.rank)), p.shape(1)
    indices = tf.stack([tf.cast(p.indices(rows, x, axis), tf.int32) for axis in range(count)], -1)
    if p.chance(0.3):
        p.made(tf.gather_nd(x.tensor, indices), rows + x.shape[count:], x.bound)
    else:
        updates = p.tamed(p.shaped(rows + x.shape[count:], x.dtype, x)).tensor
        op = p.choice([tf.tensor_scatter_add, tf.tensor_scatter_update])
        p.made(op(x.tensor, indices, updates), x.shape, x.bound + SMALL * elements(rows))


@weight(2)
def segments(p):
    x, count = p.tamed(p.pick("fi", range(1, 5))), p.choice([1, 3, 17])
    rank = p.randint(1, x.rank)
    ids = p.shaped(x.shape[:rank], tf.int32, x).tensor % (count + 1) - 1
    shape = (fixed(count), *x.shape[rank:])
    p.made(tf.unsorted_segment_sum(x.tensor, ids, count), shape, SMALL * elements(x.shape[:rank]))


@weight(2)
def filtered(p):
    x = p.pick(ranks=range(1, 5))
    size = between(0, x.shape[0].most)
    if x.rank == 1 and x.dtype in (tf.int32, tf.int64) and p.chance(0.5):
        values, positions = tf.unique(x.tensor)
        p.made(positions, x.shape)
        p.made(values, [size])
    else:
        mask = tf.equal(p.shaped(x.shape[:1], tf.int32, x).tensor % p.choice([2, 3, 8]), 0)
        p.made(tf.boolean_mask(x.tensor, mask), (size, *x.shape[1:]), x.bound)


@weight(1)
def one_hot(p):
    x, depth = p.converted(p.pick(), tf.int32), p.choice([1, 3, 10, 17])
    p.made(tf.one_hot(x.tensor, depth), (*x.shape, fixed(depth)))


@weight(2)
def sort(p):
    x = p.pick("fi", range(1, 5))
    axis, direction = p.axis(x), p.choice(["ASCENDING", "DESCENDING"])
    if p.chance(0.5):
        p.made(p.choice([tf.sort, tf.argsort])(x.tensor, axis, direction), x.shape, x.bound)
    else:
        count = p.randint(0, min(x.shape[-1].least, 20))
        p.made(p.choice(tf.nn.top_k(x.tensor, count)), (*x.shape[:-1], fixed(count)), x.bound)


# Reductions and products


@weight(9)
def reduce(p):
    x = p.pick("fiub", range(1, 6))
    axes = [axis for axis in range(x.rank) if p.chance(0.35)] or [p.axis(x)]
    terms, keeps = elements([x.shape[axis] for axis in axes]), p.chance(0.5)
    ops = [tf.reduce_sum] * 3 + [tf.reduce_max, tf.reduce_min] * all(x.shape[axis].least for axis in axes)
    op = p.choice([tf.reduce_any, tf.reduce_all] if x.dtype == tf.bool else ops + [tf.reduce_prod] * x.dtype.is_integer)
    x = p.summable(x, terms)
    shape = [ONE if axis in axes else size for axis, size in enumerate(x.shape) if keeps or axis not in axes]
    y = p.made(op(x.tensor, axes, keeps), shape, x.bound * (terms if op is tf.reduce_sum else 1))
    if keeps and x.dtype != tf.bool and p.chance(0.7):
        p.made(x.tensor - y.tensor, x.shape, x.bound + y.bound)


@weight(1)
def arg_reduce(p):
    x = p.pick("fi")
    axis = p.axis(x)
    need(x.shape[axis].least)
    p.made(p.choice([tf.argmax, tf.argmin])(x.tensor, axis), replaced(x.shape, axis))


@weight(2)
def cumulative(p):
    x = p.pick("fi")
    axis = p.axis(x)
    x = p.summable(x, x.shape[axis].most)
    p.made(tf.cumsum(x.tensor, axis, p.chance(0.3), p.chance(0.3)), x.shape, x.bound * x.shape[axis].most)


@weight(8)
def matmul(p):
    x = p.tamed(p.pick("f" if p.chance(0.9) else "fi", range(2, 5)), 64)
    need(x.dtype.is_floating or x.dtype == tf.int32)
    flips = p.chance(0.3), p.chance(0.3)
    (rows, depth), columns = x.shape[-2:][:: -1 if flips[0] else 1], p.choice([p.size(), p.choice(x.shape)])
    batch = x.shape[:-2] if p.chance(0.7) else ()
    y = p.tamed(p.shaped(batch + (depth, columns)[:: -1 if flips[1] else 1], x.dtype, x))
    x = p.summable(x, depth.most * SMALL)
    need(elements(x.shape) * columns.most <= 100 * p.limit and depth.most <= 2**16)
    p.made(tf.matmul(x.tensor, y.tensor, *flips), (*x.shape[:-2], rows, columns), x.bound * SMALL * depth.most)


@weight(1)
def dense(p):
    """A product by a variable, or by a part of one, which the session may keep laid out."""
    x, columns = p.tamed(p.pick("f", [2]), 64), p.choice([3, 16, 21, 40, 67, 130])
    need((depth := static(x.shape)[1]) and depth <= 300)
    flips, spare, x = p.chance(0.3), p.choice([0, 0, 5]), p.summable(x, depth * SMALL)
    weights = p.variable((fixed(depth), fixed(columns + spare))[:: -1 if flips else 1], x.dtype)
    part = slice(spare, None) if p.chance(0.7) else slice(columns - 1, None, -1)
    y = tf.matmul(x.tensor, weights[part] if flips else weights[:, part], transpose_b=flips)
    p.made(y, (x.shape[0], fixed(columns)), x.bound * SMALL * depth)


@weight(1)
def tensordot(p):
    x = p.tamed(p.pick("f", range(1, 5)))
    axes, free = p.random.sample(range(x.rank), p.randint(1, x.rank)), p.shape(p.randint(0, 2))
    summed = tuple(x.shape[axis] for axis in axes)
    y = p.tamed(p.shaped(free + summed, x.dtype, x))
    need(elements(x.shape + free) <= 100 * p.limit and elements(summed) <= 2**16)
    shape = tuple(size for axis, size in enumerate(x.shape) if axis not in axes) + free
    tensor = tf.tensordot(x.tensor, y.tensor, [axes, list(range(len(free), y.rank))])
    p.made(tensor, shape, SMALL**2 * elements(summed))


def rounded(y):
    """Winograd's form is a little off even for whole numbers. The gradient passes."""
    return y + tf.stop_gradient(tf.rint(y) - y)


@weight(1)
def wide_convolution(p):
    """One that may take Winograd's form."""
    window = p.choice([(3, 3), (3, 3), (3, 3), (5, 5), (1, 3), (3, 1), (1, 7), (7, 1), (2, 4), (5, 3)])
    inputs, outputs = (p.choice([16, 16, 17, 24, 40, 83, *few]) for few in ([], [3]))
    sides = [p.choice([p.size(), fixed(p.randint(1, 14)), fixed(p.randint(1, 40))]) for _ in range(2)]
    x = p.tamed(p.shaped((p.choice([p.size(), ONE, fixed(2)]), *sides, fixed(inputs)), tf.float32))
    padding = p.choice(["SAME", "SAME", "VALID"])
    spans = [(size - 1) * (padding == "VALID") for size in window]
    need(all(side.least > span for side, span in zip(sides, spans)))
    taps = p.array((*window, inputs, outputs), tf.float32)
    weights = taps if p.chance(0.5) else p.fed(tf.float32, taps.shape, [taps] * STEPS)
    weights = p.variable(tuple(map(fixed, taps.shape)), tf.float32) if p.chance(0.4) else weights
    y = rounded(tf.nn.conv2d(x.tensor, weights, [1] * 4, padding))
    sides = [mapped(side, lambda n, span=span: n - span) if span else side for side, span in zip(sides, spans)]
    y = p.made(y, (x.shape[0], *sides, fixed(outputs)), SMALL**2 * math.prod(window) * inputs)
    if p.chance(0.5):
        grad = rounded(tf.nn.conv2d_backprop_filter(x.tensor, taps.shape, p.tamed(y).tensor, [1] * 4, padding))
        signs = p.array((inputs, 1), tf.float32).clip(-1, 1)  # the whole gradient would be too large a value
        terms = elements(y.shape) // outputs * inputs
        p.made(tf.reduce_sum(grad * signs, 2), tuple(map(fixed, (*window, outputs))), SMALL**2 * terms)


@weight(1)
def recurrence(p):
    """A cell that multiplies its input and its state together."""
    xs, units = p.tamed(p.pick("f", [3])), p.choice([3, 8, 17])
    depth = static(xs.shape)[2]
    need(p.depth == 0 and xs.dtype != tf.float16 and depth and depth < 200 and xs.shape[0].least > 0)
    need(xs.shape[0].most <= 33)
    weights = p.tamed(p.shaped((fixed(depth + units), fixed(units)), xs.dtype)).tensor
    order = p.choice([1, -1])

    def step(state, x):
        return tf.clip_by_value(tf.matmul(tf.concat([x, state][::order], 1), weights), -SMALL, SMALL)

    start = tf.zeros([tf.shape(xs.tensor)[1], units], xs.dtype)
    start.set_shape([static(xs.shape)[1], units])
    p.made(tf.scan(step, xs.tensor, start, reverse=p.chance(0.3)), (*xs.shape[:2], fixed(units)))


@weight(4)
def window(p):
    if p.chance(0.5):
        sides = [p.choice([p.size(), fixed(p.randint(3, 14))]) for _ in range(2)]
        p.source((p.choice([p.size(), fixed(2)]), *sides, fixed(p.choice([1, 3, 8, 17]))), tf.float32)
    x = p.tamed(p.pick("f", [4]))
    channels, padding = static(x.shape)[3], p.choice(["SAME", "VALID"])
    need(channels and channels < 200 and x.shape[1].least and x.shape[2].least)
    sizes, step = [p.choice([1, 2, 3, 3, 5]) for _ in range(2)], p.choice([1, 1, 2, 3])
    kind, rate = p.choice(["dense", "dense", "depthwise", "pool"]), 1
    if kind == "dense" and step == 1:
        rate = p.choice([1, 1, 2])
    spans = [(size - 1) * rate * (padding == "VALID") for size in sizes]
    need(all(side.least > span for side, span in zip(x.shape[1:3], spans)))
    sides = [between(*(-((span - n) // step) for n in side[:2])) for side, span in zip(x.shape[1:3], spans)]
    strides, count = [1, step, step, 1], p.choice([1, 2, 5, 16, 33] if kind == "dense" else [1, 2])
    if kind == "pool":
        need(x.shape[0].most)
        p.made(tf.nn.max_pool(x.tensor, [1, *sizes, 1], strides, padding), (x.shape[0], *sides, x.shape[3]))
        return
    need(elements(x.shape) * math.prod(sizes) * count <= 200 * p.limit)
    weights = p.tamed(p.shaped(map(fixed, (*sizes, channels, count)), x.dtype)).tensor
    if kind == "dense":
        y = tf.nn.conv2d(x.tensor, weights, strides, padding, dilations=[1, rate, rate, 1])
        y = rounded(y) if min(channels, count) >= 16 else y
    else:
        y, count = tf.nn.depthwise_conv2d(x.tensor, weights, strides, padding), count * channels
    p.made(y, (x.shape[0], *sides, fixed(count)), SMALL**2 * math.prod(sizes) * channels)


@weight(2)
def inexact(p):
    x = p.tamed(p.pick("f", range(1, 5)))
    need(p.depth == 0 and x.dtype != tf.float16 and x.shape[-1].least)
    axis, tenth = p.axis(x), np.array(0.1, x.dtype.as_numpy_dtype)
    if p.chance(0.5):
        p.approximate.append(tf.nn.softmax(tf.nn.l2_normalize(x.tensor + tenth, -1)))
    else:
        p.approximate.append(tf.reduce_sum(tf.exp(x.tensor * tenth), p.choice([axis, None])))
