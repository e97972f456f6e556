"""What the builder emits, run by the interpreter, against NumPy. Each module is also verified and read back as text."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from fuseflow import errors
from fuseflow.ir import Builder, Module, Origin, Region, Symbol, Value, format_module, interpret, parse_module, verify
from fuseflow.ir.text import host_functions


@pytest.fixture(params=["constant", "static", "fed", "unknown"])
def run(request):
    """Evaluates `build(b, *values)`, with this much known of the arguments while it builds."""

    def size_for(b, size, symbols):
        if request.param in ("constant", "static") or (request.param == "fed" and size < 2):
            return size
        symbols.append(Symbol("n", 2 if request.param == "fed" else 0))
        if request.param == "fed":
            b.assumptions.examples[symbols[-1]] = size
        return symbols[-1].dim

    def run(build, *arrays):
        arrays, symbols = [np.asarray(array) for array in arrays], []
        with Builder() as b:
            params = tuple(Value(x.dtype, [size_for(b, size, symbols) for size in x.shape]) for x in arrays)
            result = build(b, *(map(b.constant, arrays) if request.param == "constant" else params))
        module = Module(Region(params, tuple(b.instrs), (result,)), tuple(symbols))
        verify(module)
        (array,) = interpret(module, arrays)
        text = format_module(module)
        parsed = parse_module(text, host_functions(module))
        assert format_module(parsed) == text
        np.testing.assert_array_equal(interpret(parsed, arrays)[0], array, strict=True)
        return array

    return run


def numbers(*shape, dtype=np.float32):
    return np.random.default_rng(shape).integers(-9, 10, shape).astype(dtype)


def replaced(x, where, part):
    x = x.copy()
    x[where] = part
    return x


X, ROW, COLUMN, EMPTY, CUBE = numbers(4, 6), numbers(6), numbers(4, 1), numbers(0, 6), numbers(2, 3, 4)
INTS, DIVISORS = np.array([7, -7, 7, -7, 5, -(2**31)], np.int32), np.array([2, 2, -2, -2, 0, -1], np.int32)
WORDS = np.array([b"a", b"", b"c\0"], object)
UNSORTED = np.array([0, np.nan, -1, -0.0, np.inf, -1, -np.nan, -3], np.float32)

# name: (what to build, its arguments, the answer)
CASES = {
    "operators": (lambda b, x, y: (2 - x) * y / 4 + -y, [X, ROW], (2 - X) * ROW / 4 - ROW),
    "both stretch": (lambda b, x, y: x + y, [COLUMN, ROW], COLUMN + ROW),
    "one stretches to none": (lambda b, x, y: x + y, [ROW[None], EMPTY], EMPTY),
    "select": (lambda b, x, y: b.select(x > y, x, 1), [X, COLUMN], np.where(X > COLUMN, X, 1)),
    "size as a number": (lambda b, x: x * x.shape[0], [X], X * 4),
    "div": (lambda b, x, y: x / y, [INTS, DIVISORS], np.int32([3, -3, -3, 3, 0, -(2**31)])),
    "rem": (lambda b, x, y: b.rem(x, y), [INTS, DIVISORS], np.int32([1, -1, 1, -1, 0, 0])),
    "floordiv": (lambda b, x, y: x // y, [INTS, DIVISORS], np.int32([3, -4, -4, 3, 0, -(2**31)])),
    "mod": (lambda b, x, y: x % y, [INTS, DIVISORS], np.int32([1, 1, -1, -1, 0, 0])),
    "shift": (lambda b, x: b.constant(-8, np.int8) >> x, [np.int8([-1, 2, 100])], np.int8([-8, -2, -1])),
    "cast": (lambda b, x: b.cast(x, "i4"), [[-1.9, np.nan, 1e10]], np.int32([-1, -(2**31), -(2**31)])),
    "bitcast": (lambda b, x: b.bitcast(x, "u4"), [X.T], X.T.view("u4")),
    "denormals": (lambda b, x: x * 1e-20, [np.float32([1e-20, 0])], np.float32([0, 0])),
    "half rounds each time": (lambda b, x: x + 1 + 1, [np.float16([2048])], np.float16([2048])),
    "iota": (lambda b, x: b.iota(x.shape, -2, "f4"), [CUBE], np.indices(CUBE.shape, "f4")[1]),
    "full": (lambda b, x: b.full(x.shape, 3, "i2"), [X], np.full(X.shape, 3, "i2")),
    "broadcast": (lambda b, x, y: b.broadcast(y, x.shape), [X, COLUMN], COLUMN.repeat(6, 1)),
    "sum_to_shape": (lambda b, x, y: b.sum_to_shape(x, y.shape), [CUBE, numbers(3, 1)], CUBE.sum((0, 2))[:, None]),
    "sum nothing to one": (lambda b, x, y: b.sum_to_shape(x, y.shape), [EMPTY, ROW[None]], np.zeros((1, 6), "f4")),
    "sum nothing to none": (lambda b, x, y: b.sum_to_shape(x, y.shape), [EMPTY, EMPTY], EMPTY),
    "reshape": (lambda b, x: b.reshape(b.transpose(x, [1, 0]), [x.size // 3, 3]), [X], X.T.reshape(8, 3)),
    "move_axis": (lambda b, x: b.move_axis(x, -1, 0), [CUBE], np.moveaxis(CUBE, -1, 0)),
    "slice": (lambda b, x: b.slice(x, [1, 4], [2, 3], [2, -2]), [X], X[1::2, 4::-2]),
    "pick": (lambda b, x: b.pick(x, -1, x.shape[1] - 2), [X], X[:, -2]),
    "reverse": (lambda b, x: b.reverse(x, [0, 1]), [X], X[::-1, ::-1]),
    "reverse nothing": (lambda b, x: b.reverse(x, [0]), [EMPTY], EMPTY),
    "update": (lambda b, x, y: b.update(x, y, [3, 2], [-1, 1]), [X, COLUMN], replaced(X, np.s_[::-1, 2:3], COLUMN)),
    "pad": (lambda b, x: b.pad(x, [1], [14], 5, [2]), [ROW], replaced(np.full(14, 5, "f4"), np.s_[1:13:2], ROW)),
    "pad strings": (lambda b, x: b.pad(x, [1], [4]), [WORDS], np.array([b"", *WORDS], object)),
    "windows": (lambda b, x: b.windows(x, [1], [2], [2], [3]), [X], sliding_window_view(X, 4, 1)[:, ::2, ::3]),
    "no window fits": (lambda b, x: b.windows(x, [0], [9], [2], [1]), [ROW], numbers(0, 9)),
    "concat": (lambda b, *xs: b.concat(xs, -2), [X, EMPTY, ROW[None]], np.vstack([X, ROW])),
    "stack": (lambda b, *xs: b.stack(xs, -1), [X, -X], np.stack([X, -X], -1)),
    "gather": (lambda b, x, i: b.gather(x, i), [X, np.int8([3, -1, 4])], X[[3, 0, 0]] * np.float32([[1], [0], [0]])),
    "gather pairs": (lambda b, *xs: b.gather(*xs), [CUBE, [[1], [0]], [2, 0, 1]], CUBE[[[1], [0]], [2, 0, 1]]),
    "gather one": (lambda b, x, i: b.gather(x, i), [X, 2], X[2]),
    "gather a scalar": (lambda b, x, i: b.gather(x, i), [ROW, 2], ROW[2]),
    "gather from nothing": (lambda b, x, i: b.gather(x, i), [EMPTY, 0], np.zeros(6, "f4")),
    "gather strings": (lambda b, x, i: b.gather(x, i), [WORDS, [2, 9]], WORDS[[2, 1]]),
    "gather a string": (lambda b, x, i: b.gather(x, i), [WORDS, 2], np.array(b"c\0", object)),
    "the last set wins": (lambda b, *xs: b.scatter("set", *xs), [[0, 0, 0], [1, 2, 3], [1, 1, -1]], [0, 2, 0]),
    "scatter adds": (lambda b, *xs: b.scatter("add", *xs), [[5, 5, 5], [1, 2, 3], [1, 1, 3]], [5, 8, 5]),
    "scatter one row": (lambda b, *xs: b.scatter("mul", *xs), [X, ROW, 1], replaced(X, 1, X[1] * ROW)),
    "argsort": (lambda b, x: b.argsort(x), [UNSORTED], [7, 2, 5, 0, 3, 4, 1, 6]),
    "top": (lambda b, x: b.argsort(x, 5, descending=True), [UNSORTED], [1, 6, 4, 0, 3]),
    "argsort unsigned": (lambda b, x: b.argsort(x), [np.uint64([2**63, 1, 2**64 - 1])], [1, 0, 2]),
    "reduce": (lambda b, x: b.reduce("maximum", x, [-1, 0], True), [CUBE], CUBE.max((0, 2), keepdims=True)),
    "reduce nothing": (lambda b, x: b.reduce("minimum", x, [0]), [EMPTY], np.full(6, np.inf, "f4")),
    "reduce wraps": (lambda b, x: b.reduce("add", x, [0]), [np.int8([100, 100])], np.int8(-56)),
    "reduce halves widely": (lambda b, x: b.reduce("add", x, [0]), [np.ones(3000, "f2")], np.float16(3000)),
    "all": (lambda b, x: b.reduce("and", x > -8, [1]), [X], (X > -8).all(1)),
    "cumulative": (lambda b, x: b.cumulative("add", x, -1), [X], X.cumsum(1)),
    "cumulative of nothing": (lambda b, x: b.cumulative("maximum", x, 0), [EMPTY], EMPTY),
    "matmul": (lambda b, x, y: b.contract(x, "mk", y, "nk", "nm"), [X, X[:3]], X[:3] @ X.T),
    "matmul of nothing": (lambda b, x: b.contract(x, "km", x, "kn", "mn"), [EMPTY], np.zeros((6, 6), "f4")),
    "einsum": (lambda b, x: b.contract(x, "ibk", x, "jbk", "ibj"), [CUBE], np.einsum("ibk,jbk->ibj", CUBE, CUBE)),
    "convolution": (
        lambda b, x, w: b.contract(b.windows(x, [0], w.shape, [1], [1]), "ik", w, "k", "i"),
        [ROW, ROW[:3]],
        np.correlate(ROW, ROW[:3]),
    ),
    "sizes from data": (lambda b, s: b.iota(b.as_dims(b.conform(s, [2]), 0), 1), [np.int32([2, 3])], [[0, 1, 2]] * 2),
}


@pytest.mark.parametrize("name", CASES)
def test_against_numpy(run, name):
    build, arrays, expected = CASES[name]
    np.testing.assert_array_equal(run(build, *arrays), expected, strict=True)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda b, x, y: x + y, r"Incompatible shapes: \[4, 6\] vs. \[4\]"),
        (lambda b, x, y: b.broadcast(y, x.shape), r"cannot broadcast \[4\] to \[4, 6\]"),
        (lambda b, x, y: b.reshape(x, y.shape), r"cannot reshape \[4, 6\] to \[4\]"),
        (lambda b, x, y: b.concat([x, b.expand_dims(y, 0)], 0), "cannot join"),
        (lambda b, x, y: b.contract(x, "mk", y, "k", "m"), "cannot multiply"),
        (lambda b, x, y: b.check_indices(b.cast(y, "i4") - 1, x.shape[0]) or x, r"index -1 is not in \[0, 4\)"),
    ],
)
def test_errors_name_the_op_now_or_in_the_run(run, build, message):
    def with_origin(b, *values):
        b.origin = Origin("Op", "name")
        return build(b, *values)

    with pytest.raises(errors.InvalidArgumentError, match=f'Op "name": {message}'):
        run(with_origin, X, np.arange(4, dtype=np.float32))


def region(b, params, build):
    with b.nested() as instrs:
        results = build(*params)
    return Region(tuple(params), tuple(instrs), tuple(results))


@pytest.mark.parametrize("taken", [True, False])
def test_branches_may_differ_in_size(run, taken):
    def build(b, predicate, x):
        branches = region(b, [], lambda: [b.concat([x, x], 0)]), region(b, [], lambda: [-x])
        return b.cond(predicate, *branches)[0] + 1

    np.testing.assert_array_equal(run(build, taken, ROW), 1 + (np.tile(ROW, 2) if taken else -ROW))


@pytest.mark.parametrize("x", [X, EMPTY], ids=["rows", "no rows"])
def test_a_counted_loop(run, x):
    def build(b, x):
        i, start = Symbol("i", 0, x.shape[0]), b.zeros(x.shape[1:], x.dtype)
        body = region(b, [start.like()], lambda total: [total + b.pick(x, 0, i.dim) * i.dim])
        return b.loop([start], body, i, x.shape[0])[0]

    np.testing.assert_array_equal(run(build, x), np.arange(len(x)) @ x)


@pytest.mark.parametrize(("limit", "copies"), [(0, 1), (20, 4)])
def test_a_loop_whose_value_grows(run, limit, copies):
    def build(b, x):
        size = Symbol("d")
        params = [Value(x.dtype, [size.dim])]
        body = region(b, params, lambda x: [b.concat([x, x], 0)])
        condition = region(b, params, lambda x: [b.sizes(size.dim) < limit])
        return b.reverse(b.loop([x], body, Symbol("i"), None, condition, [size])[0], [0])

    np.testing.assert_array_equal(run(build, ROW), np.tile(ROW, copies)[::-1])


def test_a_host_call_gets_copies_and_decides_sizes(run):
    def positives(x):
        kept = x[x > 0]
        x[:] = 0
        return [kept]

    def build(b, x):
        return b.concat([*b.host(positives, [x], [(x.dtype, [None])]), x], 0)

    np.testing.assert_array_equal(run(build, ROW), np.concatenate([ROW[ROW > 0], ROW]))


@pytest.mark.parametrize("returned", [ROW[:2], X, ROW.astype("f8")], ids=["size", "rank", "dtype"])
def test_a_host_call_is_held_to_its_type(run, returned):
    with pytest.raises(errors.InvalidArgumentError, match="in place of"):
        run(lambda b, x: b.host(lambda: [returned], [], [(x.dtype, x.shape)])[0], ROW)


def test_a_builder_can_be_entered_again():
    x = Value(np.dtype("f4"), [])
    with Builder() as outer:
        with outer, Builder() as inner:
            first = -x
        second = -x
    assert [[instr.result for instr in b.instrs] for b in (inner, outer)] == [[first], [second]]
