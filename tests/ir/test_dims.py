"""Symbolic integers against plain ones: each expression is computed both ways, at a point within the ranges."""

import math
import operator
import random

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from fuseflow.ir import dims
from fuseflow.ir.dims import Symbol

N, M, D = Symbol("n", 2), Symbol("m", 0), Symbol("d", -math.inf)
ROW, LANE, SMALL = Symbol("i", 0, N.dim), Symbol("j", 0, 4), Symbol("k", -3, 6)
SYMBOLS = (N, M, D, ROW, LANE, SMALL)
n, m, d, i, j, k = (symbol.dim for symbol in SYMBOLS)

OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "//": operator.floordiv, "%": operator.mod}
SYMBOLIC, PLAIN = {**OPERATORS, "min": dims.minimum, "max": dims.maximum}, {**OPERATORS, "min": min, "max": max}

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)
divisors = st.sampled_from([1, 2, 3, 4, 8, 12, N, ("*", 2, N), ("+", N, 1), ("+", M, 1), ("*", N, N), ("//", N, 2)])
trees = st.recursive(
    st.sampled_from(SYMBOLS) | st.integers(-4, 12),
    lambda tree: (
        st.tuples(st.sampled_from(["+", "+", "-", "*", "min", "max"]), tree, tree)
        | st.tuples(st.sampled_from(["//", "%"]), tree, divisors)
    ),
    max_leaves=7,
)


def points():
    rng = random.Random(0)
    for size in (2, 2, 3, 4, 7, 12, 1000):
        for row in (0, rng.randrange(size), size - 1):
            others = rng.choice([0, 1, 5, 64]), rng.randint(-30, 30), row, rng.randrange(4), rng.randrange(-3, 6)
            yield dict(zip(SYMBOLS, (size, *others)))


POINTS = list(points())


def plain(tree, point):
    if isinstance(tree, tuple):
        return PLAIN[tree[0]](plain(tree[1], point), plain(tree[2], point))
    return point.get(tree, tree)


def symbolic(tree):
    if isinstance(tree, tuple):
        return SYMBOLIC[tree[0]](symbolic(tree[1]), symbolic(tree[2]))
    return tree.dim if isinstance(tree, Symbol) else tree


@seeded
@given(trees)
def test_arithmetic_bounds_and_recombining_keep_the_value(tree):
    dim = symbolic(tree)
    (low, high), recombined = dims.bounds(dim), dims.recombine(dim)
    for point in POINTS:
        assert low <= plain(tree, point) <= high
        assert dims.evaluate(dim, point) == dims.evaluate(recombined, point) == plain(tree, point)


@seeded
@given(trees, trees)
def test_what_is_proved_is_true(a, b):
    assume(dims.proves_le(symbolic(a), symbolic(b)))
    assert all(plain(a, point) <= plain(b, point) for point in POINTS)


@seeded
@given(trees, trees)
def test_substituting_an_expression(tree, replacement):
    dim = dims.substitute(symbolic(tree), {D: symbolic(replacement)})
    for point in POINTS:
        assert dims.evaluate(dim, point) == plain(tree, {**point, D: plain(replacement, point)})


@seeded
@given(trees, trees, trees)
def test_polynomials_have_one_normal_form(first, second, third):
    a, b, c = map(symbolic, (first, second, third))
    assert (a + b) * c == c * b + a * c
    assert hash(a * b) == hash(b * a)
    assert a + b - a == b


@seeded
@given(trees, divisors)
def test_quotient_and_remainder_recombine_to_the_value(tree, divisor):
    x, size = symbolic(tree), symbolic(divisor)
    whole = dims.recombine(x // size * size + x % size)
    assert all(dims.evaluate(whole, point) == plain(tree, point) for point in POINTS)


@seeded
@given(st.lists(st.sampled_from([1, 2, 3, 4, 6, n, n + 1, 2 * n, m + 1]), max_size=4), st.randoms(use_true_random=True))
def test_reshaped_indices_are_those_of_numpy(shape, rng):
    other = rng.sample(shape, len(shape))
    if len(other) > 1 and rng.random() < 0.5:
        other[:2] = [other[0] * other[1]]
    symbols = [Symbol("i", 0, size) for size in shape]
    offset = dims.flatten_index([symbol.dim for symbol in symbols], shape)
    index = dims.unflatten_index(offset, other)
    for point in POINTS[::3]:
        sizes, other_sizes = ([dims.evaluate(size, point) for size in sizes] for sizes in (shape, other))
        position = [rng.choice([0, rng.randrange(size), size - 1]) for size in sizes]
        point = {**point, **dict(zip(symbols, position))}
        flat = np.ravel_multi_index(position, sizes) if shape else 0
        assert tuple(dims.evaluate(x, point) for x in index) == np.unravel_index(flat, other_sizes)
        assert dims.evaluate(dims.flatten_index(index, other), point) == flat


@pytest.mark.parametrize("shape", [(3, 4), (2, 3, 4), (n, 4), (4, n), (3, n, 4), (n, m + 1, 2), (2, 3, 4, 5)], ids=str)
def test_flattening_and_unflattening_cancel(shape):
    index = tuple(Symbol("i", 0, size).dim for size in shape)
    assert dims.unflatten_index(dims.flatten_index(index, shape), shape) == index
    offset = Symbol("o", 0, dims.product(shape)).dim
    assert dims.flatten_index(dims.unflatten_index(offset, shape), shape) == offset


def test_ranges_simplify():
    assert ((4 * i + j) // 4, (4 * i + j) % 4) == (i, j)
    assert ((m * n + i) // n, (m * n + i) % n) == (m, i)
    assert (4 * i + j) // 8 == i // 2
    assert d // 2 // 3 == d // 6
    assert d % 12 % 4 == d % 4
    assert (dims.minimum(i, n), dims.maximum(n, 1)) == (i, n)


def test_ranges_prove():
    assert dims.proves_within(4 * i + j, 4 * n)
    assert dims.proves_within(n - 1 - i, n)
    assert dims.proves_within(d % n, n)
    assert not dims.proves_within(i + 1, n)
    assert not dims.proves_le(0, k)


def test_a_symbolic_size_has_no_truth_and_no_value():
    with pytest.raises(TypeError, match="not known until"):
        bool(n)
    with pytest.raises(KeyError):
        dims.evaluate(n + m, {N: 2})


@seeded
@given(trees)
def test_text_is_python_with_the_same_value(tree):
    text = dims.format_dim(symbolic(tree), lambda symbol: symbol.name)
    for point in POINTS[::4]:
        assert eval(text, {symbol.name: value for symbol, value in point.items()}) == plain(tree, point)
