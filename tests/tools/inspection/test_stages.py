import re

import numpy as np
import pytest

import fuseflow as tf
from fuseflow.ir import interpret, parse_module


@pytest.fixture
def stages():
    x = tf.placeholder(tf.float32, [64, 32], "x")
    return tf.compile(tf.exp(x, "first") + tf.exp(x, "second"), x).stages()


def test_each_stage_is_text_of_its_kind(stages):
    assert "first: float32[64,32] = Exp(x)" in stages.graph
    assert (stages.ir.count("= exp"), stages.ir_after("merge_duplicates").count("= exp")) == (2, 1)
    assert "kernel 0:" in stages.plan and "define" in stages.llvm and "entry" in stages.asm
    assert ".visible .entry" in stages.ptx
    (result,) = interpret(parse_module(stages.ir_after("fuse")), [np.zeros((64, 32), np.float32)])
    assert (result == 2).all()
    with pytest.raises(ValueError, match="no pass 'fusion'.*simplify"):
        stages.ir_after("fusion")


def test_a_diff_shows_only_what_changed():
    x = tf.placeholder(tf.float32, [8], "x")
    y = tf.exp(x) + tf.exp(x)
    for _ in range(20):
        y = tf.tanh(y)
    diff = re.search("merge_duplicates(.*?)===", tf.compile(y, x).stages().diffs, re.S)[1]
    assert [line.split()[0] + line.split()[4] for line in diff.splitlines() if line[0] in "+-"] == [
        "-exp",
        "-add",
        "+add",
    ]


def test_looking_runs_nothing():
    calls, v = [], tf.Variable(0.0)
    f = tf.compile([v.assign_add(1), tf.py_func(lambda: calls.append(1), [], [])])
    assert "host(" in f.stages().plan and not calls and f()[0] == 1


def test_a_kernel_knows_its_ops_and_lines():
    x = tf.placeholder(tf.float32, [100], "x")
    root = tf.sqrt(x, "root")
    (slope,) = tf.gradients(root, x)
    (kernel,) = tf.compile(slope, x).stages().kernels
    assert "root" in kernel.ops and "gradients/root_grad/SqrtGrad" in kernel.ops
    assert any(re.fullmatch(r'gradient of .*test_stages.py:\d+   root = tf.sqrt\(x, "root"\)', x) for x in kernel.lines)


def checked(x):
    y = tf.exp(x)
    with tf.control_dependencies([tf.Assert(tf.reduce_sum(y) > 0, [0], name="positive")]):
        return y * 2


def long_chain(x):
    for _ in range(30):
        x = tf.tanh(x)
    return x


@pytest.mark.parametrize(
    ("build", "reason"),
    [
        (lambda x: tf.matmul(tf.exp(x), x), "a matrix product reads its operands from memory"),
        (lambda x: tf.matmul(x, x) + 1, "a matrix product is a stage of its own"),
        (lambda x: x - tf.reduce_sum(tf.exp(x)), "not chained to kernel 0: the two cannot be cut into the same"),
        (lambda x: x - tf.exp(x[0]), "its first user does not read each element once"),
        (lambda x: -x, "it is a result of the step"),
        (checked, 'a check of Assert "positive'),
        (long_chain, "its user's loop body would grow too large"),
        (lambda x: tf.while_loop(lambda y: y[0, 0] < 9, tf.exp, [x]), "copies a value"),
    ],
)
def test_kernels_say_why_they_end(build, reason):
    x = tf.placeholder(tf.float32, [64, 64])
    reasons = [text for kernel in tf.compile(build(x), x).stages().kernels for text in kernel.reasons]
    assert any(reason in text for text in reasons), reasons


def test_names_stay_text():
    x = tf.placeholder(tf.float32, [4])
    y = tf.exp(x)
    y.op.name = 'a"\n\x1b[2J; ret void'
    stages = tf.compile(y, x).stages()
    for text in (stages.graph, stages.ir, stages.diffs, str(stages.kernels), stages.plan):
        assert "\x1b" not in text and '"\n\\x1b' not in text
    assert "2J" not in stages.llvm + stages.asm + stages.ptx


def test_placement_shows_each_group_with_its_device():
    x = tf.placeholder(tf.float32, [64])
    with tf.device("/cpu:1"):
        y = tf.exp(x, "far")
    with tf.Session(config=tf.ConfigProto(device_count={"CPU": 2, "GPU": 0})) as session:
        text = tf.compile(tf.tanh(y, "near"), x, session=session).stages().placement
    assert re.search("^/device:CPU:1: .*far", text, re.M) and "compute" in text


def test_the_split_of_complex_numbers_counts_as_the_first_pass():
    z = tf.placeholder(tf.complex64, [8])
    stages = tf.compile(tf.real(z * z), z).stages()
    assert "pass 1, split_complex" in stages.diffs and stages.ir_after("split_complex") == stages.ir_after(1)
    assert "fused" in stages.ir_after("fuse")


def test_a_step_that_stores_as_it_goes_is_shown_as_a_session_runs_it():
    total = tf.Variable(0)

    def body(i):
        with tf.control_dependencies([total.assign_add(i)]):
            return i + 1

    stages = tf.compile(tf.while_loop(lambda i: i < 5, body, [0])).stages()
    assert {"load", "store"} <= parse_module(stages.ir).body.ops and "kernel 0:" in stages.plan
