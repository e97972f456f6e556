"""Printing and parsing."""

from pathlib import Path

import numpy as np
import pytest

from fuseflow.ir import Builder, Module, Origin, ParseError, Region, Symbol, Value, dims, interpret, verify
from fuseflow.ir import format_module as show
from fuseflow.ir import parse_module as parse
from fuseflow.ir.text import DTYPE_NAMES, host_functions

EVERY_FORM = Path(__file__).with_name("every_form.txt").read_text()


def doubled(x):
    return [2 * x]


def test_every_form_reads_back_and_runs():
    module = parse(EVERY_FORM, {"doubled": doubled})
    verify(module)
    assert show(module) == EVERY_FORM
    x = np.arange(6, dtype=np.float32).reshape(2, 3)
    total, counted = interpret(module, [x, np.ones(3, np.float32), np.array(3)])
    np.testing.assert_array_equal(total, -1 - x.sum(0))
    np.testing.assert_array_equal(counted, [0, 2] * 4)
    assert module.updates == {0: 1}
    assert module.body.instrs[0].regions[0].instrs[-1].origin == Origin("Add", "total/add", "train.py", 41)


def test_text_by_hand_has_any_names_and_layout():
    module = parse("""
        # Halves.
        module(%x : f32[ rows, 2 ]) symbols=[rows] {
            %half: f32[2] = constant 0.5   # in each column

            %wide: f32[rows, 1 + 1] = broadcast %half
            %y: f32[rows, 2] = mul %x,%wide
            return %y
        }
    """)
    assert show(module).splitlines() == [
        "module(%0: f32[rows0,2]) symbols=[rows0] {",
        "  %1: f32[2] = constant [0.5, 0.5]",
        "  %2: f32[rows0,2] = broadcast %1",
        "  %3: f32[rows0,2] = mul %0, %2",
        "  return %3",
        "}",
    ]


def test_names_of_a_finished_loop_are_free():
    loop = "loop count=2, defines=[i < 2]\nbody {\n%x: i64[] = dims values=[i]\nreturn\n}\n"
    verify(parse(f"module {{\n{loop * 2}return\n}}"))


def test_the_age_of_symbols_does_not_show():
    def text(a, b):
        params = (Value(np.dtype("f4"), [a.dim, b.dim, a.dim * b.dim + a.dim + b.dim, dims.minimum(a.dim, b.dim)]),)
        return show(Module(Region(params, (), ()), (a, b)))

    older, newer = Symbol(), Symbol()
    assert text(older, newer) == text(newer, older)


def module_of(array, origin=None):
    b = Builder()
    b.origin = origin
    result = b.constant(array)
    return Module(Region((), tuple(b.instrs), (result,)))


def assert_reads_back(array):
    text = show(module_of(array))
    (result,) = interpret(parse(text), [])
    assert (result.dtype, result.shape) == (array.dtype, array.shape)
    assert result.tolist() == array.tolist() if array.dtype == object else result.tobytes() == array.tobytes()
    assert show(parse(text)) == text
    return text


@pytest.mark.parametrize("dtype", [dtype for dtype in DTYPE_NAMES if dtype.kind != "O"], ids=str)
def test_any_bits_read_back(dtype):
    rng = np.random.default_rng(0)
    for shape in [(), (0,), (2, 0, 3), (1,), (4, 8), (40, 3)]:
        data = rng.integers(0, 2 if dtype.kind == "b" else 256, int(np.prod(shape)) * dtype.itemsize, np.uint8)
        assert_reads_back(np.frombuffer(data.tobytes(), dtype).reshape(shape))


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8"])
def test_special_floats_are_legible(dtype):
    text = assert_reads_back(np.array([[0.1, -0.0, np.nan], [-np.nan, np.inf, -np.inf]], dtype))
    assert "constant [[0.1, -0.0, nan], [-nan, inf, -inf]]" in text


@pytest.mark.parametrize("bits", [0x7FC00123, 0x7F800001, 0x15AE43FD, 1])
def test_floats_that_digits_may_lose(bits):
    assert_reads_back(np.array(bits, np.uint32).view(np.float32))


def test_strings_hold_any_bytes():
    assert_reads_back(np.array([bytes(range(256)), b"", b"a\0", b'"# %1\\', b"'"], object))
    assert_reads_back(np.array(b"x\0", object))


def test_large_constants_are_packed_or_elided():
    module = module_of(np.ones((100, 100), np.float32))
    assert len(show(module)) < 300
    assert "f32[100,100] = constant ...\n" in show(module, elide=True)


def test_origins_hold_any_text_and_can_be_left_out():
    origin = Origin("my op", 'a"\n#é😀', "C:\\new\\x.py", 3)
    module = module_of(np.array(1), origin)
    assert parse(show(module)).body.instrs[0].origin == origin
    assert "#" not in show(module, origins=False)


def test_host_functions_of_one_name_stay_apart():
    b = Builder()
    results = [b.host(lambda k=k: [np.array(k)], [], [(np.dtype("i8"), [])])[0] for k in range(3)]
    module = Module(Region((), tuple(b.instrs), tuple(results)))
    assert interpret(parse(show(module), host_functions(module)), []) == [0, 1, 2]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("%y: f32[] = negate %x", "negate is not a primitive"),
        ("%y: f32[] = neg %z", "%z is not defined"),
        ("%x: f32[] = neg %x", "%x is defined twice"),
        ("%y: f33[] = neg %x", "not a type"),
        ("%y: f32[m] = neg %x", "m is not defined"),
        ("%y: f32[1.5] = neg %x", "not an integer expression"),
        ("%y: f32[4//0] = neg %x", "divisor must be positive"),
        ("%y: f32[len('a')] = neg %x", "not an integer expression"),
        ("%y = neg %x", "expected an instruction"),
        ("%y: f32[] = add %x, 1", "unexpected 1"),
        ("%y: f32[] = reduce %x, axes=[0", "parenthesis"),
        ("%y: f32[] = reduce %x, axes=[]) + f(", "unbalanced"),
        ("%y: f32[] = reduce %x, axes=[], axes=[]", "name of its own"),
        ("%y: f32[2] = constant [1, 2, 3]", "size 3"),
        ("%y: f32[99] = constant ...", "elements of a constant"),
        ("%y: i8[] = constant 300", "out of bounds"),
        ("%y: i8[] = constant 1.5", "not of type i8"),
        ("%y: f16[] = constant 1e9", "overflow"),
        ('%y: i8[] = constant packed("AAAA")', "decompressing"),
        ('host function="print"', "not in the table"),
        ('check %x, error=Nothing, message=""', "not an error class"),
        ('check %x, message="open', "not closed"),
        ("bind %x, defines=[d > 0]", "expected low <= name < limit"),
        ("}", "expected an instruction or return"),
    ],
)
def test_bad_text_gives_its_line(line, reason):
    with pytest.raises(ParseError, match=f"^line 3: .*{reason}") as caught:
        parse(f"module(%x: f32[]) {{\n\n  {line}\n  return\n}}")
    assert line in str(caught.value)


def test_text_with_a_piece_missing_parses_or_is_refused():
    refused = 0
    for position in range(0, len(EVERY_FORM), 5):
        for text in (EVERY_FORM[:position], EVERY_FORM[:position] + EVERY_FORM[position + 2 :]):
            try:
                parse(text, {"doubled": doubled})
            except ParseError:
                refused += 1
    assert refused > len(EVERY_FORM) // 5


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("%y: f32[10000000000] = constant 0", "use broadcast"),
        ('%y: i8[1] = constant packed("eJxjYGAAAAADAAE=")', "longer than the constant"),
        ('%y: i8[3000000000] = constant packed("eJxjYGAAAAADAAE=")', "cannot have over 2147483648 bytes"),
        (f"%y: f32[{'1+' * 50_000}1] = empty", "too long"),
        (f"%y: f32[{'-' * 50_000}1] = empty", "too long"),
        (f"%y: f32[{'(a+b+c+1)*' * 40}1] = empty", "over 1000 terms"),
        (f"%y: f32[{'+'.join(f'min(a,b+{i})' for i in range(50))}] = empty", "over 12 minima"),
        (f"%y: f32[{'9' * 400}] = empty", "too large"),
        (f"%y: f32[{'1,' * 65}] = empty", "over 64 axes"),
        ("%y: f32[]  " * 50 + "!", "expected an instruction"),
        ("fused\nbody {\n" * 3000, "nested more than 200 deep"),
    ],
    ids=lambda text: text[:20],
)
def test_limits(line, reason):
    with pytest.raises(ParseError, match=reason):
        parse(f"module symbols=[a, b, c] {{\n{line}\nreturn\n}}")
