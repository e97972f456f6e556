"""What the tables of cases are written with.

A case is a function from a scale, 1 or 10, to what is fetched. Its inputs are fed, so no engine can fold them away.
"""

import functools

import numpy as np
import tensorflow as tf

CASES = {}
random = np.random.RandomState(0)
_feeds = {}
_NORMAL, _UNIFORM = random.standard_normal(3000017).astype("f"), random.random_sample(3000017).astype("f")


def start():
    """Begins a case, and gives the feeds that it will add to."""
    random.seed(0)
    _feeds.clear()
    return _feeds


def cases(family, **table):
    CASES.update((f"{family}/{name}", case) for name, case in table.items())


def differentiable(family, **table):
    """Each case, and as NAME_grad the gradient of its first result in all its inputs of floats."""
    for name, case in table.items():
        cases(family, **{name: case, f"{name}_grad": functools.partial(_gradients, case)})


def _gradients(case, n):
    y = tf.nest.flatten(case(n))[0]
    xs = [x for x in _feeds if x.dtype.is_floating or x.dtype.is_complex] + tf.trainable_variables()
    dy = normal(*y.shape.as_list()) if y.shape.is_fully_defined() and y.dtype == tf.float32 else y
    return [tf.convert_to_tensor(dx) for dx in tf.gradients(y, xs, dy) if dx is not None]


def applied(module, names, *makers, **arguments):
    """A table in which each of a module's functions takes the same inputs."""

    def case(name, n):
        return functools.reduce(getattr, f"{module}{name}".split("."), tf)(*(make(n) for make in makers), **arguments)

    return {name: functools.partial(case, name) for name in names.split()}


def suffixed(suffix, table):
    return {f"{name}_{suffix}": case for name, case in table.items()}


def unchecked(x):
    """For a result that the engines may differ in: something that needs it, and is the same in both."""
    return tf.reduce_max(tf.strings.length(x) if x.dtype == tf.string else x) > 0


def fed(array, dtype=None):
    """A placeholder for an array. The copy is aligned, since TensorFlow would copy any other at each run."""
    array = np.asarray(array)
    dtype = np.dtype(dtype or array.dtype)
    if dtype.kind != "O":
        memory = np.empty(array.size * dtype.itemsize + 64, np.uint8)
        aligned = memory[-memory.ctypes.data % 64 :][: memory.size - 64].view(dtype).reshape(array.shape)
        aligned[...] = array
        array = aligned
    x = tf.placeholder(tf.string if dtype.kind == "O" else dtype, array.shape)
    _feeds[x] = array
    return x


def _drawn(pool, shape):
    size, first = int(np.prod(shape)), random.randint(100000)
    return pool[first : first + size].reshape(shape) if first + size <= pool.size else np.resize(pool[first:], shape)


def noise(*shape):
    return _drawn(_NORMAL, shape)


def below(limit, *shape):
    return (_drawn(_UNIFORM, shape) * np.float32(limit * 0.999999)).astype(np.int32)


def normal(*shape, dtype="f"):
    return fed(noise(*shape), dtype)


def uniform(*shape, low=0.05, high=0.95, dtype="f"):
    return fed(_drawn(_UNIFORM, shape) * (high - low) + low, dtype)


def integers(limit, *shape, dtype="i"):
    return fed(below(limit, *shape), dtype)


def flags(*shape):
    return fed(noise(*shape) > 0)


def complexes(*shape):
    return fed(noise(*shape, 2).view(np.complex64)[..., 0])


def variable(*shape):
    return tf.Variable(tf.random_uniform(shape, 0.5, 1, seed=1))


def matrix(n, dtype="f"):
    return normal(250 * n, 1000, dtype=dtype)


def fractions(n):
    return uniform(250 * n, 1000)


def vector(n):
    return normal(250000 * n)


def features(n):
    """As between two layers of a convolutional network."""
    return normal(4 * n, 32, 32, 48)


def photos(n):
    return uniform(2 * n, 160, 200, 3)


def strings(items):
    return fed(np.array(items, object))


@functools.lru_cache(None)
def _vocabulary():
    return np.array([b"Word%d" % i for i in range(5000)], object)


def some_words(*shape):
    return _vocabulary()[below(5000, *shape)]


def words(n):
    return fed(some_words(5000 * n))


def lines(n):
    return strings([b" ".join(row) for row in some_words(500 * n, 12)])
