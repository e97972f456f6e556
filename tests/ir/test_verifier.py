"""Each kind of fault is refused. That sound modules pass is checked wherever tests build one."""

import re
from dataclasses import replace

import numpy as np
import pytest

from fuseflow.ir import PRIMITIVES, Module, Symbol, Value, VerifyError, parse_module, verify

PARAMS = "%x: f32[2,3], %v: f32[n], %w: f32[m], %s: f32[], %p: bool[], %i: i64[4], %k: i64[]"


def module_with(lines, results="", settings=""):
    """Lines are separated by semicolons."""
    text = f"module({PARAMS}) symbols=[2 <= n, m]{settings} {{; {lines}; return {results}; }}"
    return parse_module(text.replace(";", "\n"), {"f": print})


def assert_refused(module, reason):
    with pytest.raises(VerifyError, match=re.escape(reason)):
        verify(module)


FAULTS = {
    "%y: f32[] = add %s": "number of operands",
    "%y: f32[] = gather %s": "number of operands",
    "neg %s": "number of results",
    "%y: f32[] = neg %s, axis=0": "attributes must be []",
    "%y: f32[] = neg %s, defines=[d]": "cannot define",
    "%y: f32[-1] = empty": "impossible size",
    "%y: f32[2] = iota": "must hold integers",
    "%y: i32[2,2] = iota": "cannot have the shape",
    "%y: i32[2] = dims values=[n]": "cannot have the shape",
    "%y: i32[n] = dims values=[n]": "must be numbers",
    "%y: i64[] = exp %k": "does not take int64[]",
    "%y: f32[] = add %s, %k": "operand 1 is int64[]",
    "%y: f32[2,3] = add %x, %v": "operand 1",
    "%y: f32[3] = add %s, %s": "the result",
    "%y: f32[n+1] = neg %v": "the result",
    "%y: f32[1] = neg %v": "the result",
    "%y: f32[] = less %s, %s": "bool[] is needed",
    "%y: f32[] = select %s, %s, %s": "operand 0",
    "%y: str[] = cast %s": "cannot be",
    "%y: i64[] = bitcast %s": "width",
    "%y: f32[5] = reshape %x": "cannot be reshaped",
    "%y: f64[6] = reshape %x": "the result",
    "%y: f32[2,2] = transpose %x, perm=[0, 0]": "permutation",
    "%y: f32[2,3] = transpose %x, perm=[1, 0]": "the result",
    "%y: f32[2,3] = transpose %x, perm=1": "tuple of integers",
    "%y: f32[4,3] = broadcast %x": "cannot be broadcast",
    "%y: f32[3] = broadcast %x": "cannot be broadcast",
    "%y: f32[2,2] = slice %x, starts=[0, 2], steps=[1, 1]": "along axis 1",
    "%y: f32[2,2] = slice %x, starts=[0, 0], steps=[-1, 1]": "along axis 0",
    "%y: f32[2,2] = slice %x, starts=[0, 0], steps=[0, 1]": "step is 0",
    "%y: f32[2,2] = slice %x, starts=[0], steps=[1, 1]": "differ in length",
    "%y: f32[2,3,2] = windows %x, axes=[1], steps=[1], dilations=[1]": "float32[2, 2, 2] is needed",
    "%y: f32[2,4] = pad %x, %s, starts=[0, 2], steps=[1, 1]": "does not fit",
    "%y: f32[2,4] = pad %x, %x, starts=[0, 0], steps=[1, 1]": "the fill",
    "%y: f32[4] = gather %x, %i": "float32[4, 3] is needed",
    "%y: f32[3] = gather %x, %s": "an index",
    "%y: f32[4] = gather %x, %i, %k": "an index",
    "%y: f32[] = gather %v, %k, %k": "too many",
    "%y: f32[2,5] = concat %x, %x, axis=1": "float32[2, 6] is needed",
    "%y: f32[2,5] = concat %x, %v, axis=1": "operand 1",
    "%y: f32[2,6] = concat %x, %x, axis=-1": "not negative",
    '%y: f32[2] = reduce %x, combine="add", axes=[0]': "the result",
    '%y: f32[] = reduce %x, combine="add", axes=[0, 0]': "distinct axes",
    '%y: f32[3] = reduce %x, combine="and", axes=[0]': "cannot be combined",
    '%y: f32[2,3] = cumulative %x, combine="add", axis=2': "distinct axes",
    "%y: f32[2,3] = contract %x, %x, batch=0, depth=1": "operand 1",
    "%y: f32[3] = contract %x, %x, batch=1, depth=1": "float32[2] is needed",
    "%y: f32[] = contract %v, %v, batch=1, depth=1": "fewer axes",
    "%y: f32[2,3] = update %x, %x, starts=[1, 0], steps=[1, 1]": "does not fit",
    '%y: f32[2,3] = scatter %x, %x, %i, combine="set"': "float32[4, 3] is needed",
    '%y: f32[n] = scatter %v, %s, %k, combine="sub"': "cannot be combined",
    "%y: i64[5] = argsort %i": "longer than a row",
    "%y: f32[1,36,1,1,16] = winograd_input %x, tile=[4, 4], window=[3, 3], starts=[1, 1], count=1, again=0": "ranks",
    "%a: f32[1,4,4,8] = empty;"
    " %y: f32[1,36,1,1,8] = winograd_gradient %a, tile=[4, 4], window=[3, 3], count=1": "16 channels or more",
    "%a: f32[1,4,4,16] = empty; %m: f32[36,17,16] = empty;"
    " %y: f32[3,3,16,16] = winograd_taps %m, %a, %a, tile=[4, 4], starts=[1, 1]": "float32[36, 16, 16] is needed",
    "%y: f32[3] = form %x, recipe=[]": "a list of steps",
    '%y: f32[3] = form %x, recipe=[["neg", [3]]]': "a list of steps",
    '%y: f32[3] = form %x, recipe=[["slice", [3]]]': "a list of steps",
    '%a: f32[2,3] = empty; %y: f32[5] = form %a, recipe=[["reshape", [6]]]': "the result",
    '%a: f32[2,3] = empty; %y: f32[6] = form %a, recipe=[["reshape", [6]]]': "only a steady parameter",
    "%a: f32[3,3,16,16] = empty; %y: f32[25,1,16,16] = winograd_filter %a, tile=[3, 3]": "no such tile",
    "%a: f32[3,3,16,16] = empty; %m: f32[1,36,1,1,16] = empty;"
    " %y: f32[4,3,16] = winograd_output %m, %a, %a, tile=[4, 4], starts=[1, 1], count=1": "float32[4, 4, 16] is needed",
    "bind %i, defines=[d]": "the operand",
    "bind %k": "one symbol",
    'check %s, error=InternalError, message=""': "the condition",
    '%y: f32[2*d] = host function="f", defines=[d]': "not a whole size",
    "cond %s; then {; return; }; else {; return; }": "the predicate",
    "%y: f32[] = cond %p; then {; return %s; }; else {; return %k; }": "branch result 0",
    "%y: f32[] = cond %p; then {; return %y; }; else {; return %s; }": "returned value 0 is not defined",
    "cond %p, defines=[d]; then {; %y: i64[d] = iota; return; }; else {; return; }": "not defined here",
    "loop count=None, defines=[i]; body {; return; }": "neither a count nor a condition",
    "loop count=2; body {; return; }": "its counter",
    "loop count=i, defines=[i]; body {; return; }": "not defined here",
    "loop count=2, defines=[i]; body {; return; }; while {; return %k; }": "condition result",
    "%y: f32[] = loop %s, count=2, defines=[i]; body(%c: f32[]) {; return %k; }": "body result 0",
    "%y: f32[] = loop %s, count=2, defines=[i]; body {; return %s; }": "0 parameters",
    "%y: f32[i] = loop %w, count=2, defines=[i]; body(%c: f32[m]) {; return %c; }": "not defined here",
    "%y: f32[] = fused %s; body(%a: f32[]) {; %b: f32[] = add %a, %s; return %b; }": "captures a value",
    "%y: i64[] = fused %s; body(%a: i64[]) {; return %a; }": "parameter 0",
}


@pytest.mark.parametrize("lines", FAULTS)
def test_a_faulty_instruction(lines):
    assert_refused(module_with(lines), FAULTS[lines])


@pytest.mark.parametrize(
    "lines",
    [
        "%y: f32[n] = add %v, %w",
        "%y: f32[7] = neg %v",
        "%y: f32[2,3] = reshape %w",
        "%y: f32[2,n] = broadcast %w",
        "%y: f32[0,3] = slice %x, starts=[2, 0], steps=[1, 1]",
        "%y: i64[n] = fused; body {; %a: i64[n] = iota; return %a; }",
    ],
)
def test_sizes_that_may_be_equal_pass(lines):
    assert verify(module_with(lines)) is None


def test_the_message_shows_the_instruction():
    module = module_with('%y: f32[] = neg %s; %z: f32[] = add %y, %k  # Add "sum"')
    assert_refused(module, '\n  in %8: f32[] = add %7, %6  # Add "sum"')


def with_instrs(module, *instrs):
    return module.with_body(replace(module.body, instrs=instrs))


def test_definitions_come_once_and_first():
    module = module_with("%y: f32[] = neg %s; %z: f32[] = neg %y; bind %k, defines=[d]; %r: i64[d] = iota")
    first, second, bind, iota = module.body.instrs
    assert_refused(with_instrs(module, second, first), "operand 0 is not defined")
    assert_refused(with_instrs(module, first, first), "defined twice")
    assert_refused(with_instrs(module, iota, bind), "not defined here")
    assert_refused(with_instrs(module, bind, bind), "defined twice")
    assert_refused(with_instrs(module, replace(first, op="negate")), "not a primitive")
    assert_refused(with_instrs(module, replace(first, results=(Value(np.float32, ()),))), "is no dtype")


def test_what_a_region_defines_stays_inside():
    module = module_with(
        "loop count=2, defines=[i]; body {; %y: i64[] = dims values=[i]; %z: i64[] = neg %y; return; }"
    )
    (loop,) = module.body.instrs
    for inner in loop.regions[0].instrs:
        assert_refused(with_instrs(module, loop, replace(inner, results=(inner.result.like(),))), "not defined here")


def test_a_constant_has_the_type_of_its_array():
    module = module_with('%y: str[] = constant b""')
    for array, reason in [(np.zeros(()), "the result"), (np.array("text", object), "must be bytes"), (1, "an array")]:
        assert_refused(with_instrs(module, replace(module.body.instrs[0], attrs={"value": array})), reason)


def test_the_interface():
    module = module_with("", "%s, %s")
    assert_refused(Module(module.body, (*module.symbols, Symbol())), "not a whole size of any parameter")
    assert_refused(Module(module.body), "not defined here")
    assert_refused(replace(module, updates={2: 0}), "out of range")
    assert_refused(replace(module, updates={0: 3, 1: 3}), "two results")
    assert_refused(replace(module, updates={0: 6}), "cannot update")
    assert_refused(replace(module, steady=(99,)), "out of range")
    assert_refused(replace(module, updates={0: 3}, steady=(3,)), "steady parameter is written")


def test_every_primitive_with_attributes_has_a_faulty_case():
    tried = {instr.op for lines in FAULTS for instr in module_with(lines).body.instrs}
    assert {name for name, primitive in PRIMITIVES.items() if primitive.attrs} - tried == {"constant"}
