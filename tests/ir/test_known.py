"""Small tensors of symbolic sizes, evaluated while building, against NumPy on the sizes themselves."""

import numpy as np
import pytest

from fuseflow.ir import Builder, Module, Region, Symbol, Value, interpret, verify

# Each takes the builder and a shape [n, m, 3] as int32, then the same as an array.
FOLDED = {
    "arithmetic": (lambda b, s: -s * s + 2 - s, lambda s: -s * s + 2 - s),
    "division": (lambda b, s: (s - 9) // 2 + 7 % s, lambda s: (s - 9) // 2 + 7 % s),
    "extremes": (lambda b, s: b.maximum(b.abs(s - 6), b.minimum(s, 2)), lambda s: np.maximum(abs(s - 6), s.clip(0, 2))),
    "comparisons": (lambda b, s: (s < 5) ^ (s >= 7) ^ b.not_equal(s, 4), lambda s: (s < 5) ^ (s >= 7) ^ (s != 4)),
    "select": (lambda b, s: b.select(b.equal(s, 3), -1, s), lambda s: np.where(s == 3, -1, s)),
    "cast": (lambda b, s: b.cast(s, "i8"), lambda s: s.astype("i8")),
    "product": (lambda b, s: b.reduce("mul", s, [0]), lambda s: s.prod(dtype="i4")),
    "two axes": (lambda b, s: b.reduce("add", b.stack([s, s]), [0, 1]), lambda s: 2 * s.sum(dtype="i4")),
    "movement": (lambda b, s: b.concat([b.reverse(s, [0]), b.pad(s, [1], [4])], 0), lambda s: np.r_[s[::-1], 0, s]),
    "the known part": (lambda b, s: b.pick(s, 0, 2), lambda s: s[2]),
    "windows": (lambda b, s: b.windows(s, [0], [2], [1], [1]), lambda s: np.stack([s[:2], s[1:]])),
    "gather": (lambda b, s: b.gather(s, b.constant([1, 0])), lambda s: s[[1, 0]]),
    "gather one": (lambda b, s: b.gather(s, b.constant(1)), lambda s: s[1]),
    "scatter": (lambda b, s: b.scatter("set", s, b.pick(s, 0, 0), b.constant([2])), lambda s: s[[0, 1, 0]]),
}
LEFT_TO_THE_RUN = {
    "wraps": (lambda b, s: s * (2**30), lambda s: s * np.int32(2**30)),
    "narrows": (lambda b, s: b.cast(s * 100, "i1") < 0, lambda s: (s * 100).astype("i1") < 0),
    "unsigned": (lambda b, s: b.cast(s - 5, "u4") < 9, lambda s: (s - 5).astype("u4") < 9),
    "narrow sizes": (
        lambda b, s: b.sizes(b.as_dims(s * 50), "i1") < 0,
        lambda s: (s * 50).astype("i1") < 0,
    ),
    "negative divisor": (lambda b, s: s // -2, lambda s: s // -2),
    "floats": (lambda b, s: b.cast(s, "f4") / 2, lambda s: s.astype("f4") / 2),
    "out of range": (lambda b, s: b.gather(s, b.constant([0, -1])), lambda s: s[:2] * [1, 0]),
}


def built(build):
    n, m = Symbol("n", 2), Symbol("m", 2)
    with Builder() as b:
        b.assumptions.examples.update({n: 4, m: 7})
        x = Value(np.dtype("f4"), [n.dim, m.dim, 3])
        result = build(b, b.sizes(x.shape, "i4"))
    return b, Module(Region((x,), tuple(b.instrs), (result,)), (n, m))


@pytest.mark.parametrize("name", [*FOLDED, *LEFT_TO_THE_RUN])
def test_the_answer_is_right_wherever_the_guards_hold(name):
    build, expected = {**FOLDED, **LEFT_TO_THE_RUN}[name]
    b, module = built(build)
    verify(module)
    assert (b.known(module.body.results[0]) is not None) == (name in FOLDED)
    served = [sizes for sizes in np.ndindex(12, 12) if min(sizes) > 1]
    served = [sizes for sizes in served if b.assumptions.hold_for(dict(zip(module.symbols, sizes)))]
    assert (4, 7) in served and len(served) > 1
    for sizes in served:
        x = np.zeros((*sizes, 3), "f4")
        np.testing.assert_array_equal(interpret(module, [x])[0], expected(np.int32(x.shape)))


def test_a_product_that_fits_is_guarded_against_growing():
    b, module = built(lambda b, s: b.reduce("mul", s, [0]))
    assert not b.assumptions.hold_for(dict.fromkeys(module.symbols, 2**15))


def test_a_question_about_data_stays_open():
    with Builder() as b:
        (size,) = b.as_dims(Value(np.dtype("i8"), []), 0)
        assert b.known(b.sizes(size) < 5) is None
        assert b.known(b.sizes(size) < 0).tolist() is False
    assert not b.assumptions.guards


def test_a_large_broadcast_is_not_expanded():
    with Builder() as b:
        result = b.constant(np.broadcast_to(np.float32(1), (1000, 1000))) + 1
    assert b.known(result) is None
    assert all(instr.result.size == 1 for instr in b.instrs if instr.op == "constant")
