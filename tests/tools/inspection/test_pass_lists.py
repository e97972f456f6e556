import random
import re
from pathlib import Path

import numpy as np
import pytest
from generated.programs import generate
from generated.running import assert_agree, outcomes, seeds
from helpers import normal

import fuseflow as tf
from fuseflow.passes.pipeline import OPTIONAL
from fuseflow.runtime import compile_hooks
from fuseflow.tools.inspection.hooks import ToolHooks
from fuseflow.tools.inspection.pass_lists import pipeline_of


def test_the_pass_in_the_manual():
    manual = (Path(__file__).parents[3] / "docs" / "tools.md").read_text()
    exec(re.search(r"## Writing a pass.*?```python\n(.*?)```", manual, re.S)[1], names := {})
    f, x = names["f"], normal(1000)
    assert "= pow" in f.stages(x).ir and "= pow" not in f.stages(x).ir_after(1)
    np.testing.assert_allclose(f(x), x**5 + x**6, rtol=1e-5, atol=1e-6)


def test_a_rule_can_look_at_producers_and_reaches_into_loops():
    def sum_before_scaling(b, instr):
        scaled = b.producer(instr.operands[0]) if instr.op == "reduce" else None
        if scaled and scaled.op == "mul" and b.use_count(scaled.result) == 1 and not scaled.operands[1].shape:
            return b.reduce("add", scaled.operands[0], instr.attrs["axes"]) * scaled.operands[1] + 100

    x = tf.placeholder(tf.float32, [None])
    y = tf.while_loop(lambda t: t < 1, lambda t: tf.reduce_sum((x + t) * 3), [0.0])
    assert tf.compile(y, x, passes=[sum_before_scaling, *tf.compiler.default_passes()])([1, 2]) == 109


def test_without_fuse_each_op_has_a_stage():
    x, passes = tf.placeholder(tf.float32, [100]), tf.compiler.default_passes()
    passes.remove("fuse")
    f = tf.compile(tf.tanh(tf.exp(-x)), x, passes=passes)
    assert f.stages().ir_after(len(passes) + 1).count("= fused") == 3
    np.testing.assert_allclose(f(normal(100)), np.tanh(np.exp(-normal(100))), rtol=1e-6)


def keep(b, instr):
    return None


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda passes: passes.remove("expand"), "needs these passes, in order"),
        (lambda passes: [passes.remove("simplify") for _ in range(2)], "needs simplify between"),
        (lambda passes: passes.append(keep), "keep must come before"),
        (lambda passes: passes.insert(-1, "simplify"), "simplify must come before lay_out_contractions"),
        (lambda passes: passes.insert(0, "fuse"), "fuse must be the last"),
        (lambda passes: passes.insert(0, "fold"), "no pass 'fold'"),
        (lambda passes: passes.insert(0, lambda b, instr: b.constant(1, np.int32)), r"gave int32\[\] in place of"),
        (lambda passes: passes.insert(0, lambda b, instr: -instr.result), "made malformed IR"),
        (lambda passes: passes.insert(0, lambda b, i: b.reshape(i.operands[0], [5])), r"cannot reshape \[4\] to \[5\]"),
        (lambda passes: passes.insert(0, lambda b, i: b.apply("gather", *i.operands)), "not an elementwise"),
    ],
)
def test_what_cannot_be_compiled_is_refused(edit, message):
    x, passes = tf.placeholder(tf.float32, [4]), tf.compiler.default_passes()
    edit(passes)
    with pytest.raises(ValueError, match=message):
        tf.compile(-x, x, passes=passes)(np.ones(4))


def test_a_product_in_a_loop_reads_through_views_from_outside_in_any_pipeline():
    x, w = tf.placeholder(tf.float32, [20, 17]), tf.placeholder(tf.float32, [19, 17])
    turned = tf.transpose(w)[:, 1:18]
    y = tf.while_loop(lambda i, _: i < 2, lambda i, y: (i + 1, tf.matmul(y, turned, transpose_b=True)), [0, x])[1]
    passes = [name for name in tf.compiler.default_passes() if name != "sink_views"]
    a, b = np.arange(340.0).reshape(20, 17) % 3, np.arange(323.0).reshape(19, 17) % 5
    np.testing.assert_array_equal(tf.compile(y, [x, w], passes=passes)(a, b), a @ b[1:18] @ b[1:18])


def edited_pipeline(choices):
    optional = [run.__name__ for run in OPTIONAL]
    passes = [name for name in tf.compiler.default_passes() if name not in optional or choices.random() < 0.5]
    passes.insert(passes.index("expand") + 1, "simplify")
    for _ in range(choices.randrange(8)):
        longer = [*passes]
        longer.insert(choices.randrange(len(passes) + 1), choices.choice(optional))
        try:
            pipeline_of(longer)
        except ValueError:
            continue
        passes = longer
    return passes


@pytest.mark.parametrize("seed", seeds(8))
def test_every_pipeline_that_is_accepted_keeps_the_results(seed):
    program, passes = generate(5000 + seed), edited_pipeline(random.Random(seed))
    print(passes)
    expected = outcomes(program, "interpreter")
    with compile_hooks.for_new_sessions(lambda: ToolHooks(pipeline_of(passes))):
        assert_agree(outcomes(program, "cuda-emulator" if seed % 2 and "fuse" in passes else "cpu"), expected)
