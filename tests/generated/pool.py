"""The tensors of a program being generated, with what is known of their sizes and values.

Floats hold whole numbers that are small enough to add up exactly in any order. So two right answers are equal, and a
comparison, a sort or a branch never turns a rounding error into a different result.
"""

import math
import random
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

import fuseflow as tf

STEPS = 4
SMALL = 8  # the bound of inputs and of tamed values
FLOATS = [tf.float32] * 6 + [tf.float64] * 2
OTHERS = [tf.float16, tf.int32, tf.int32, tf.int64, tf.int8, tf.uint8, tf.int16, tf.bool, tf.string]
SIZES = [1, 1, 2, 2, 3, 3, 4, 5, 6, 7, 8, 9, 12, 13, 16, 17, 24, 31, 32, 33, 64, 65, 67]
LARGE_SIZES = [81, 96, 127, 128, 129, 241, 256, 257, 600, 1024, 1031, 2048, 4099, 20000]
WORDS = np.array([b"", b"a", b"b", b"ab", b"\xff\x00", b"word"], object)


class Unsuitable(Exception):
    """The op cannot be made from the tensors that were picked."""


def need(condition):
    if not condition:
        raise Unsuitable


class Size(NamedTuple):
    least: int
    most: int
    name: object = None  # None if it is fixed; a tuple holds the size that is fed at each step


def fixed(size):
    return Size(size, size)


def between(least, most):
    """A size that is equal to no other, unless it is fixed."""
    return Size(least, most, None if least == most else object())


ONE = fixed(1)


def elements(shape):
    """At most. An empty axis counts as 1, so that the other axes stay short enough for when it is reduced."""
    return math.prod(max(size.most, 1) for size in shape)


def static(shape):
    return [size.most if size.name is None else None for size in shape]


class Item(NamedTuple):
    tensor: tf.Tensor
    shape: tuple
    bound: float  # of a float's magnitude

    @property
    def dtype(self):
        return self.tensor.dtype.base_dtype

    @property
    def rank(self):
        return len(self.shape)


def kind_of(dtype):
    return np.dtype(dtype.as_numpy_dtype).kind


class Pool:
    def __init__(self, seed, choices=None):
        self.random, self.numbers = choices or random.Random(seed), np.random.default_rng(seed)
        self.choice, self.randint = self.random.choice, self.random.randint
        self.is_large, self.has_gradients = self.chance(0.35), self.chance(0.3)
        self.limit = 200_000 if self.is_large else 6000
        floats = [self.choice(FLOATS)] * 6 + FLOATS[-3:]
        others = [dtype for dtype in OTHERS if dtype != tf.float16 or not self.has_gradients]
        self.dtypes = floats + [self.choice(others)] * self.choice([0, 0, 2, 20]) + self.random.sample(others, 2)
        self.sizes = [self._new_size() for _ in range(4)]
        # With one size and one dtype, values fit one another: they share loops, slots and variables.
        self.is_uniform = self.chance(0.4)
        if self.is_uniform:
            self.sizes, self.dtypes = self.sizes[:1], [self.choice(self.dtypes)]
        self.items, self.inputs = [], []
        self.feeds = [{} for _ in range(STEPS)]
        self.approximate = []  # results that depend on the order of sums, and that nothing else uses
        self.variables, self.effects, self.has_effects = [], [], False
        self.depth = 0

    def chance(self, probability):
        return self.random.random() < probability

    # Sizes

    def _number(self):
        if self.is_large and self.chance(0.5):
            return self.choice(LARGE_SIZES)
        return 0 if self.chance(0.025) else self.choice(SIZES)

    def _new_size(self):
        if self.chance(0.75):
            return fixed(self._number())
        first = self._number()
        fed = (first, *(self.choice([first + 1, first + 3, first // 2, self._number()]) for _ in range(STEPS - 1)))
        return Size(min(fed), max(fed), fed)

    def size(self):
        return self.choice(self.sizes) if self.is_uniform or self.chance(0.75) else fixed(self._number())

    def shape(self, rank=None):
        rank = self.choice([0, 1, 1, 2, 2, 2, 2, 2, 3, 3, 4]) if rank is None else rank
        shape = [self.size() for _ in range(rank)]
        while elements(shape) > self.limit:
            shape[self.random.randrange(rank)] = fixed(self.randint(1, 5))
        return tuple(shape)

    def axis(self, x):
        need(x.rank)
        return self.random.randrange(x.rank)

    # Values

    def array(self, shape, dtype):
        if dtype == tf.string:
            return self.numbers.choice(WORDS, math.prod(shape)).reshape(shape)
        low, high = {"b": (0, 1), "u": (0, SMALL)}.get(kind_of(dtype), (-SMALL, SMALL))
        return np.array(self.numbers.integers(low, high + 1, shape), dtype.as_numpy_dtype)

    def fed(self, dtype, shape, values):
        with tf.init_scope():
            tensor = tf.placeholder(dtype, shape)
        for feeds, value in zip(self.feeds, values):
            feeds[tensor] = np.asarray(value, dtype.as_numpy_dtype)
        return tensor

    def variable(self, shape, dtype):
        with tf.init_scope():
            return tf.Variable(self.array(static(shape), dtype), dtype=dtype)

    def source(self, shape, dtype):
        """A feed, a constant or a variable that is only read."""
        need(elements(shape) <= self.limit and all(isinstance(size.name, tuple | None) for size in shape))
        if None not in static(shape) and self.chance(0.15):
            return self.made(tf.constant(self.array(static(shape), dtype), dtype), shape)
        if None not in static(shape) and self.chance(0.25):
            tensor = tf.convert_to_tensor(self.variable(shape, dtype))
        else:
            shapes = ([size.name[step] if size.name else size.most for size in shape] for step in range(STEPS))
            tensor = self.fed(dtype, static(shape), [self.array(sizes, dtype) for sizes in shapes])
        self.inputs.append(self.made(tensor, shape))
        return self.inputs[-1]

    def made(self, tensor, shape, bound=SMALL):
        """Adds a tensor to the pool."""
        need(elements(shape) <= self.limit and len(shape) <= 5)
        tensor = tf.convert_to_tensor(tensor)
        tensor.set_shape(static(shape))
        item = Item(tensor, tuple(shape), bound)
        self.items.append(self.tamed(item, 256) if item.dtype == tf.float16 else item)
        return self.items[-1]

    def tamed(self, x, bound=SMALL):
        """`x`, or something made from it that is no larger than `bound`."""
        if not x.dtype.is_floating or x.bound <= bound:
            return x
        if x.dtype == tf.float16 or self.chance(0.6):
            return Item(tf.maximum(tf.minimum(x.tensor, SMALL), -SMALL), x.shape, SMALL)
        return Item(x.tensor - tf.floor(x.tensor / 8) * 8 - 3, x.shape, SMALL)

    def summable(self, x, terms):
        return self.tamed(x, 2**22 / max(terms, 1))

    def converted(self, x, dtype):
        tensor = x.tensor
        if x.dtype == dtype:
            return x
        if x.dtype == tf.string:
            tensor = tf.equal(tensor, self.choice(WORDS))
        if dtype == tf.string:
            return Item(tf.gather(tf.constant(WORDS), tf.cast(tensor, tf.int32) % len(WORDS)), x.shape, SMALL)
        if dtype.is_floating and tensor.dtype.is_integer:
            return Item(tf.cast(tensor % SMALL, dtype), x.shape, SMALL)
        x = self.tamed(x._replace(tensor=tensor), 256)
        # What TensorFlow makes of a float that a narrow integer cannot hold depends on how it was built.
        is_narrow = x.dtype.is_floating and dtype in (tf.int8, tf.uint8)
        return x._replace(tensor=tf.cast(tf.cast(x.tensor, tf.int32) if is_narrow else x.tensor, dtype))

    # Picking

    def among(self, items):
        """Mostly a recent one, so that programs are deep."""
        return (
            items[-1 - min(int(self.random.expovariate(0.6)), len(items) - 1)]
            if self.chance(0.7)
            else self.choice(items)
        )

    def pick(self, kinds="biufO", ranks=range(6)):
        found = [x for x in self.items if x.rank in ranks]
        if not found or self.chance(0.08):
            found = [self.source(self.shape(self.choice(ranks[:4])), self.choice(self.dtypes))]
        x = self.among(found)
        if kind_of(x.dtype) in kinds:
            return x
        return self.converted(x, self.choice([d for d in self.dtypes if kind_of(d) in kinds] or [_PLAIN[kinds[0]]]))

    def shaped(self, shape, dtype, near=None):
        """Something of this shape. If its sizes come from data, they must be among those of the item `near`."""
        shape = tuple(shape)
        found = [x for x in self.items if x.shape == shape]
        if shape and self.chance(0.1):
            small = self.shaped([self.choice([ONE, size]) for size in shape], dtype, near)
            return Item(self._broadcast(small.tensor, shape, near), shape, small.bound)
        if found and self.chance(0.8):
            return self.converted(self.among(found), dtype)
        if all(isinstance(size.name, tuple | None) for size in shape):
            return self.source(shape, dtype)
        sizes = self._sizes(shape, near)
        counted = tf.reshape(tf.range(math.prod(sizes)) * 5 % 7, sizes)
        counted.set_shape(static(shape))
        return self.converted(Item(counted, shape, SMALL), dtype)

    def _sizes(self, shape, near):
        need(elements(shape) <= self.limit)
        holders = [near, *self.items] if near else self.items
        return [size.most if size.name is None else _size_in(holders, size) for size in shape]

    def _broadcast(self, tensor, shape, near):
        tensor = tf.broadcast_to(tensor, self._sizes(shape, near))
        tensor.set_shape(static(shape))
        return tensor

    def broadcastable(self, x, dtype):
        shape = x.shape[self.randint(0, x.rank) if self.chance(0.3) else 0 :]
        return self.shaped([ONE if self.chance(0.15) else size for size in shape], dtype, x)

    def indices(self, shape, x, axis):
        """Positions along an axis of `x`."""
        need(x.shape[axis].least > 0)
        dtype = self.choice([tf.int32, tf.int64])
        spread = self.shaped(shape, dtype, x).tensor * self.choice([1, 1, 37])
        return spread % tf.shape(x.tensor, out_type=dtype)[axis]

    def truth(self):
        """A scalar that may differ from step to step."""
        if self.chance(0.5):
            return self.fed(tf.bool, [], [self.chance(0.5) for _ in range(STEPS)])
        return tf.equal(tf.reduce_sum(self.converted(self.pick(), tf.int32).tensor) % 2, 0)

    @contextmanager
    def region(self):
        """What is made inside cannot be picked afterwards."""
        items, effects, self.depth = self.items, self.effects, self.depth + 1
        self.items, self.effects = list(items), []
        try:
            yield
        finally:
            self.items, self.effects, self.depth = items, effects, self.depth - 1


_PLAIN = {"b": tf.bool, "i": tf.int32, "f": tf.float32}


def _size_in(items, size):
    holder = next((x for x in items if size in x.shape), None)
    need(holder is not None)
    return tf.shape(holder.tensor)[holder.shape.index(size)]
