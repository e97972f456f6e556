"""Single passes, as text in and text out."""

from compiling import TARGET

from fuseflow.ir import format_module, parse_module, verify
from fuseflow.passes.code_motion import delay_updates, hoist_invariants, sink_views
from fuseflow.passes.dead_code import remove_dead_code
from fuseflow.passes.duplicates import merge_duplicates
from fuseflow.passes.simplify import simplify


def assert_gives(run_pass, before, after=None):
    """Dead code is removed from the output. With no `after`, the pass must change nothing."""
    module = parse_module(before)
    verify(module)
    module = remove_dead_code(run_pass(module, TARGET), TARGET)
    verify(module)
    assert format_module(module) == format_module(parse_module(after or before))


def test_neutral_operands_and_inverse_views_go():
    before = """module(%x: f32[2,3]) {
      %one: f32[] = constant 1.0
      %a: f32[2,3] = mul %one, %x
      %b: f32[3,2] = transpose %a, perm=[1, 0]
      %c: f32[2,3] = transpose %b, perm=[1, 0]
      return %c
    }"""
    assert_gives(simplify, before, "module(%x: f32[2,3]) {\n return %x\n }")


def test_what_would_change_a_sign_a_nan_or_a_rounding_stays():
    text = """module(%x: f32[3]) {
      %zero: f32[] = constant 0.0
      %three: f32[] = constant 3.0
      %a: f32[3] = add %x, %zero
      %b: f32[3] = mul %x, %zero
      %c: f32[3] = div %x, %three
      %d: f32[3] = sub %x, %x
      return %a, %b, %c, %d
    }"""
    assert_gives(simplify, text)


def test_a_scalar_divided_by_a_broadcast_power_of_two_keeps_its_shape():
    before = """module(%x: f32[]) {
      %two: f32[] = constant 2.0
      %twos: f32[3] = broadcast %two
      %a: f32[3] = div %x, %twos
      return %a
    }"""
    after = """module(%x: f32[]) {
      %half: f32[] = constant 0.5
      %a: f32[] = mul %x, %half
      %b: f32[3] = broadcast %a
      return %b
    }"""
    assert_gives(simplify, before, after)


def test_work_is_done_before_a_broadcast():
    before = """module(%x: f32[3]) {
      %a: f32[9,3] = broadcast %x
      %b: f32[9,3] = exp %a
      return %b
    }"""
    after = """module(%x: f32[3]) {
      %a: f32[3] = exp %x
      %b: f32[9,3] = broadcast %a
      return %b
    }"""
    assert_gives(simplify, before, after)


def test_only_ops_that_commute_merge_with_their_operands_swapped():
    before = """module(%x: f32[3], %y: f32[3]) {
      %a: f32[3] = add %x, %y
      %b: f32[3] = add %y, %x
      %c: f32[3] = sub %a, %x
      %d: f32[3] = sub %x, %b
      return %c, %d
    }"""
    assert_gives(merge_duplicates, before, before.replace("%b: f32[3] = add %y, %x", "").replace("%b", "%a"))


def test_a_carried_value_stays_only_if_a_needed_one_reads_it():
    before = """module(%x: f32[3]) {
      %a: f32[3], %b: f32[3], %c: f32[3] = loop %x, %x, %x, count=5, defines=[i < 5]
        body(%p: f32[3], %q: f32[3], %r: f32[3]) {
          %s: f32[3] = add %p, %q
          %t: f32[3] = mul %r, %s
          return %q, %s, %t
        }
      return %a
    }"""
    after = """module(%x: f32[3]) {
      %a: f32[3], %b: f32[3] = loop %x, %x, count=5, defines=[i < 5]
        body(%p: f32[3], %q: f32[3]) {
          %s: f32[3] = add %p, %q
          return %q, %s
        }
      return %a
    }"""
    assert_gives(remove_dead_code, before, after)


def loop_with(outside="", inside=""):
    return f"""module(%x: f32[3], %ok: bool[]) {{
      {outside}
      %a: f32[3] = loop %x, count=5, defines=[i < 5]
        body(%p: f32[3]) {{
          {inside}
          check %ok, error=InvalidArgumentError, message="no"
          %q: f32[3] = add %p, %y
          return %q
        }}
      return %a
    }}"""


def test_an_invariant_leaves_its_loop_and_a_check_does_not():
    line = "%y: f32[3] = exp %x"
    assert_gives(hoist_invariants, loop_with(inside=line), loop_with(outside=line))


def test_a_view_moves_into_the_loop_that_reads_it():
    line = "%y: f32[3] = slice %x, starts=[2], steps=[-1]"
    assert_gives(sink_views, loop_with(outside=line), loop_with(inside=line))


UPDATE = "%new: f32[9] = update %v, %x, starts=[0], steps=[1]"
READ = "%y: f32[9] = exp %v"
CHECK = 'check %ok, error=InvalidArgumentError, message="no"'


def step_with(*lines):
    return "\n".join(["module(%v: f32[9], %x: f32[3], %ok: bool[]) updates={1: 0} {", *lines, "return %y, %new", "}"])


def test_an_update_waits_for_a_reader_of_the_old_value():
    assert_gives(delay_updates, step_with(UPDATE, READ, CHECK), step_with(READ, UPDATE, CHECK))


def test_a_variables_update_does_not_wait_past_a_check():
    assert_gives(delay_updates, step_with(UPDATE, CHECK, READ))
