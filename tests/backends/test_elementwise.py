"""Elementwise primitives, compiled for the host, against the interpreter's meaning and against wider floats."""

import ctypes
import itertools
import re
from pathlib import Path

import numpy as np
import pytest
import scipy.special
from python_process import output_of

from fuseflow.backends.code import POINTER, Source
from fuseflow.backends.elementwise import apply
from fuseflow.ir import meaning
from fuseflow.ir.primitives import PRIMITIVES, Kind
from fuseflow.native import llvm

BOOL, INT64 = np.dtype(bool), np.dtype(np.int64)
DTYPES = [np.dtype(name) for name in ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8"]]
NEVER_COMPILED = ("real", "imag", "complex")  # they go when complex values are split
ELEMENTWISE = [op for op, each in PRIMITIVES.items() if each.kind is Kind.ELEMENTWISE and op not in NEVER_COMPILED]
APPROXIMATE = ["exp", "expm1", "log", "log1p", "tanh", "sin", "cos", "erf", "erfc", "pow", "atan2"]


def write_kernel(source, name, op, operands, dtype, lanes):
    """Arrays are loaded as vectors, those of rank 0 as scalars, and NumPy scalars are literals."""
    code = source.function(name, [INT64] + [POINTER] * (1 + len(operands)))
    count, result, *addresses = code.params
    with code.loop(0, count, lanes) as i:
        values = [
            code.constant(x, x.dtype)
            if isinstance(x, np.generic)
            else code.load(address.at(i if x.ndim else 0, x.dtype), x.dtype, lanes if x.ndim else 1)
            for x, address in zip(operands, addresses)
        ]
        value = apply(op, values, dtype)
        assert (value.dtype, value.lanes) == (dtype, lanes)
        code.store(result.at(i, dtype), value)


def run_all(cases):
    """The result of each (op, operands, dtype, lanes), from one compilation."""
    source, names = Source(), [f"kernel{i}" for i in range(len(cases))]
    for name, case in zip(names, cases):
        write_kernel(source, name, *case)
    library = llvm.Library(llvm.object_code(source.text(), llvm.host()), *names)
    results = []
    for address, (_, operands, dtype, lanes) in zip(library.addresses.values(), cases):
        count = max(x.size for x in operands)
        arrays = [np.empty(count + lanes, dtype)] + [np.resize(x, count + lanes) for x in operands]
        signature = ctypes.CFUNCTYPE(None, ctypes.c_int64, *[ctypes.c_void_p] * len(arrays))
        signature(address)(count, *(array.ctypes.data for array in arrays))
        results.append(arrays[0][:count])
    return results


def run(op, *operands):
    return run_all([(op, operands, operands[0].dtype, 8)])[0]


def edge_values(dtype):
    if dtype == BOOL:
        return np.array([False, True])
    if dtype.kind == "f":
        info = np.finfo(dtype)
        sizes = [0, info.tiny, 1e-3, 0.1, 0.5, 1, 1.5, 2, 2.5, 3, 7, 200, 300, 7e4, 2**31, 3e9, 2**63, 1e19, 2.0**64]
        with np.errstate(over="ignore"):
            sizes = np.array([*sizes, info.max, np.inf, np.nan]).astype(dtype)
        return np.concatenate([sizes, -sizes])
    info = np.iinfo(dtype)
    values = [0, 1, 2, 3, 7, 8, 15, 31, 32, 63, 64, 100, -1, -2, -7, -8, info.max // 3, info.max - 1, info.max]
    return np.array([value for value in [*values, info.min, info.min + 1] if value >= info.min], dtype)


def combinations(*dtypes):
    return [grid.ravel() for grid in np.meshgrid(*map(edge_values, dtypes))]


def assert_as_meaning(cases):
    for (op, operands, dtype, lanes), actual in zip(cases, run_all(cases)):
        expected = meaning.compute(op, [np.asarray(x) for x in operands], dtype, actual.shape, {})
        if dtype.kind == "f":
            actual, expected = meaning.flush(actual), meaning.flush(expected)
            same = (actual == expected) & (np.signbit(actual) == np.signbit(expected))
            same |= np.isnan(actual) & np.isnan(expected)
            if op in APPROXIMATE:
                with np.errstate(all="ignore"):
                    close = np.abs(actual - expected) < 5 * np.finfo(dtype).eps * np.abs(expected)
                same |= close & np.isfinite(expected)
        else:
            same = actual == expected
        inputs = [np.broadcast_to(x, same.shape)[~same] for x in operands]
        assert same.all(), f"{op} of {inputs} in {lanes} lanes: {actual[~same]}, not {expected[~same]}"


def cases_of(op, lanes):
    primitive = PRIMITIVES[op]
    for dtype in (dtype for dtype in DTYPES if dtype.kind in primitive.dtypes):
        if op == "cast":
            results = DTYPES
        elif op == "bitcast":
            results = [other for other in DTYPES if other.itemsize == dtype.itemsize and other != BOOL]
        else:
            results = [BOOL if primitive.compares else dtype]
        operands = combinations(BOOL, dtype, dtype) if op == "select" else combinations(*[dtype] * primitive.arity)
        yield from ((op, operands, result, lanes) for result in results)


@pytest.mark.parametrize("op", ELEMENTWISE)
def test_edge_values_mean_what_the_interpreter_says(op):
    widths = itertools.cycle([3, 32, 5, 16, 2])
    odd_widths = [(*case[:3], next(widths)) for case in cases_of(op, 0)]
    assert_as_meaning([*cases_of(op, 1), *cases_of(op, 8), *odd_widths])


@pytest.mark.parametrize("op", ["maximum", "minimum", "div", "rem", "floordiv", "mod", "shl", "shr", "pow", "atan2"])
def test_a_literal_or_scalar_operand_changes_nothing(op):
    literals = {"i4": [0, -1, 1, 8, -7, 40, -(2**31)], "u1": [0, 3, 128, 255], "f2": [0, 3]}
    literals["f4"] = [0, -0.0, -1, 1, 2, 3, 4, 0.5, np.nan]
    cases = []
    for name, values in literals.items():
        dtype = np.dtype(name)
        if dtype.kind in PRIMITIVES[op].dtypes:
            for other in [*map(dtype.type, values), np.array(3, dtype)]:
                cases += [(op, [edge_values(dtype), other][::order], dtype, 8) for order in (1, -1)]
    assert_as_meaning(cases)


def any_floats(rng, dtype, count):
    """Normal numbers with every exponent equally likely."""
    info = np.finfo(dtype)
    low, high = np.array([info.tiny, info.max], dtype).view(f"i{dtype.itemsize}")
    return rng.integers(low, high, count, low.dtype).view(dtype) * rng.choice([-1, 1], count).astype(dtype)


def samples(op, dtype, count, seed=0):
    rng = np.random.default_rng(seed)
    largest = np.log(np.finfo(dtype).max)
    ranges = [rng.uniform(-scale, scale, count) for scale in (0.01, 1, 4, 10, 30, largest + 1, 2e5)]
    near = [rng.uniform(largest - 1, largest, count), rng.integers(0, 2**17, count) * (np.pi / 2)]
    x = np.concatenate([*ranges, *near, any_floats(rng, dtype, count)]).astype(dtype)
    if op == "pow":
        x = np.abs(x[(x != 0) & (np.abs(x) != 1)])
        return [x, (rng.uniform(-largest, largest, x.size) / np.log(x)).astype(dtype)]
    return [x, rng.permutation(x)][: PRIMITIVES[op].arity]


def reference(op, operands):
    wide = [x.astype(np.float64 if x.dtype == np.float32 else np.longdouble) for x in operands]
    if op not in ("erf", "erfc"):
        return getattr(np, {"pow": "power", "atan2": "arctan2"}.get(op, op))(*wide)
    if operands[0].dtype == np.float32:
        return getattr(scipy.special, op)(*wide)
    # SciPy has no long erf: a series of positive terms near zero, and Laplace's continued fraction elsewhere.
    x = np.clip(wide[0], -40, 40)
    a, total, fraction = np.abs(x), 0, np.abs(x)
    for k in range(300, 0, -1):
        total, fraction = 1 + total * 2 * a * a / (2 * k + 1), a + k / 2 / fraction
    bell = np.exp(-a * a) / np.sqrt(4 * np.arctan(np.longdouble(1)))
    erf, tail = 2 * a * total * bell, bell / fraction
    if op == "erf":
        return np.copysign(np.where(a < 1.5, erf, 1 - tail), x)
    tail = np.where(a < 1.5, 1 - erf, tail)
    return np.where(x < 0, 2 - tail, tail)


def worst_ulps(op, operands):
    dtype, actual = operands[0].dtype, run(op, *operands)
    with np.errstate(all="ignore"):
        exact = reference(op, operands)
        nearest = exact.astype(dtype)
        normal = np.isfinite(nearest) & (np.abs(nearest) >= np.finfo(dtype).tiny)
    np.testing.assert_allclose(actual[~normal], nearest[~normal], rtol=0, atol=float(np.finfo(dtype).tiny))
    unit = np.ldexp(exact.dtype.type(np.finfo(dtype).eps), np.frexp(exact[normal])[1] - 1)
    return float(np.max(np.abs(actual[normal] - exact[normal]) / unit))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("op", APPROXIMATE)
def test_accuracy(op, dtype):
    if dtype == "float64" and np.finfo(np.longdouble).nmant < 63:
        pytest.skip("no float here is wider than float64")
    assert worst_ulps(op, samples(op, np.dtype(dtype), 3000)) <= {"tanh": 3.2, "erf": 3, "erfc": 4}.get(op, 2)


@pytest.mark.parametrize("dtype", [np.dtype("f4"), np.dtype("f8")])
class TestExactResults:
    def test_identities(self, dtype):
        tiny = np.array([0, 1e-30, -1e-10, 1e-9], dtype)
        for op in ("tanh", "sin"):
            np.testing.assert_array_equal(run(op, tiny), tiny)
        for op, x, expected in [("exp", 0, 1), ("log", 1, 0), ("cos", 0, 1), ("erfc", 0, 1), ("expm1", -50, -1)]:
            assert run(op, np.array([x], dtype)) == expected

    @pytest.mark.parametrize("op", ["tanh", "erf"])
    def test_saturation(self, dtype, op):
        x = np.linspace(3, 25, 2_000_000, dtype=dtype)
        values = run(op, x)
        assert values.max() == 1 and (values[x > 20] == 1).all()

    def test_integer_powers(self, dtype):
        limit = 2 ** (np.finfo(dtype).nmant + 1)
        triples = [(x, y, x**y) for x in range(-300, 300) for y in range(54) if abs(x**y) <= limit]
        x, y, expected = np.array(triples, dtype).T
        np.testing.assert_array_equal(run("pow", x, y), expected)
        np.testing.assert_array_equal(run("pow", x * x, np.full_like(x, 0.5)), np.abs(x))
        x = any_floats(np.random.default_rng(0), dtype, 100_000)
        np.testing.assert_array_equal(run("pow", x, np.ones_like(x)), x)

    def test_remainder(self, dtype):
        rng = np.random.default_rng(0)
        x, y = any_floats(rng, dtype, 5000), any_floats(rng, dtype, 5000)
        step = rng.uniform(0.01, 3, 5000).astype(dtype)
        multiples = step * rng.integers(1, 10**6, 5000).astype(dtype)
        assert_as_meaning([("rem", [x, y], dtype, 8), ("rem", [multiples, step], dtype, 8)])


def test_the_float64_nearest_to_a_multiple_of_half_pi():
    x = np.array([6381956970095103 * 2.0**797])
    np.testing.assert_allclose(run("cos", x), -4.687165924254628e-19, rtol=5e-16)  # from mpmath


@pytest.mark.parametrize(
    ("machine", "lanes"),
    [
        (llvm.Machine("x86_64-unknown-linux-gnu", "haswell"), 8),
        (llvm.Machine("aarch64-unknown-linux-gnu", "generic"), 4),
        (llvm.Machine("nvptx64-nvidia-cuda", "sm_70"), 1),
    ],
    ids=["avx2", "neon", "ptx"],
)
def test_no_library_is_called(machine, lanes):
    source = Source()
    cases = [case for op in ELEMENTWISE for case in cases_of(op, lanes) if case[1][-1].dtype.kind == "f"]
    for i, case in enumerate([*cases, *cases_of("mod", lanes)]):
        write_kernel(source, f"kernel{i}", *case)
    text = llvm.assembly(source.text(), machine)
    callees = set(re.findall(r"^\s*(?:callq?|bl|call\.uni)\s+(?:\(\w+\),\s*)?(\w+)", text, re.MULTILINE))
    assert callees == {"huge_sine_float32", "huge_sine_float64"}


def test_special_values_and_a_sweep_in_a_step():
    """Unlike the kernels above, a step flushes denormals."""
    pytest.importorskip("mpmath")
    output_of(Path(__file__).parents[2], "tools/measure_accuracy.py --stride 30011 --samples 100")
