import pytest
from graph_defs import const, graph_def
from helpers import run

import fuseflow as tf

X = ("x", "Placeholder", "", {"dtype": tf.float32})
P = ("p", "Placeholder", "", {"dtype": tf.bool})


def load(*nodes):
    tf.import_graph_def(graph_def(X, *nodes), name="")


def node(name, op_type, inputs, **attrs):
    return name, op_type, inputs, attrs


def flag(name, value):
    return const(name, value, bool)


def test_a_switch_without_a_merge_passes_on_the_side_that_it_takes():
    load(P, node("s", "Switch", "x p"), node("off", "Neg", "s"), node("on", "Square", "s:1"))
    assert [run("on:0", {"x:0": 3, "p:0": True}), run("off:0", {"x:0": 3, "p:0": False})] == [9, -3]
    with pytest.raises(tf.errors.InvalidArgumentError, match="'s:1' does not have a value"):
        run("on:0", {"x:0": 3, "p:0": False})


def test_a_folded_constant_is_still_checked_when_it_is_fed():
    load(flag("c", False), node("s", "Switch", "x c"), node("y", "Neg", "s"))
    assert run("y:0", {"x:0": 3}) == -3
    with pytest.raises(tf.errors.InvalidArgumentError, match="branch that was not taken"):
        run("y:0", {"x:0": 3, "c:0": True})


def test_a_whole_cond_on_a_constant_follows_a_feed():
    load(flag("c", False), node("s", "Switch", "x c"), node("on", "Neg", "s:1"), node("y", "Merge", "s on", N=2))
    assert [run("y:0", {"x:0": 3}), run("y:0", {"x:0": 3, "c:0": True})] == [3, -3]


def test_the_remains_of_many_conds_may_follow_each_other():
    nodes, last = [], "x"
    for i in range(70):
        nodes += [flag(f"c{i}", True), node(f"s{i}", "Switch", f"{last} c{i}"), node(f"y{i}", "Add", f"s{i}:1 x")]
        last = f"y{i}"
    load(*nodes)
    assert run("y69:0", {"x:0": 1}) == 71


def test_the_remains_of_two_conds_may_meet_in_a_whole_one():
    load(
        *(P, flag("a", True), flag("b", False), node("sa", "Switch", "x a"), node("sb", "Switch", "x b")),
        *(node("sum", "Add", "sa:1 sb"), node("s", "Switch", "sum p"), node("other", "Switch", "x p")),
        node("y", "Merge", "other s:1", N=2),
    )
    assert [run("y:0", {"x:0": 3, "p:0": p}) for p in (True, False)] == [6, 3]


def test_a_merge_takes_its_only_live_input():
    load(
        *(flag("c", False), flag("copy", False), node("pivot", "Switch", "c c"), node("then", "Identity", "pivot:1")),
        *(node("s", "Switch", "x copy"), node("on", "Square", "s:1 ^then"), node("off", "Neg", "s")),
        node("y", "Merge", "on off ^then", N=2),
    )
    assert run(["y:0", "y:1"], {"x:0": 3}) == [-3, 1]
    with pytest.raises(tf.errors.InvalidArgumentError, match="branch that was not taken"):
        run("y:0", {"x:0": 3, "c:0": True, "copy:0": True})


def test_one_result_of_a_cond_may_keep_its_merge_and_another_lose_it():
    load(
        *(flag("c", True), node("s", "Switch", "x c"), node("on", "Square", "s:1"), node("off", "Neg", "s")),
        *(node("kept", "Merge", "off on", N=2), node("y", "Add", "kept s:1")),
    )
    assert run("y:0", {"x:0": 3}) == 12


@pytest.mark.parametrize("is_constant", [True, False])
@pytest.mark.parametrize(("taken", "count"), [(True, 1), (False, 0)])
def test_a_merge_may_wait_for_ops_of_both_branches(is_constant, taken, count):
    load(
        flag("p", taken) if is_constant else P,
        *(const("one", 1), node("v", "VariableV2", "", dtype=tf.float32, shape=tf.TensorShape([]))),
        *(node("start", "Assign", "v x"), node("s", "Switch", "p p")),
        *(node("then", "Identity", "s:1"), node("else", "Identity", "s")),
        *(node("count", "AssignAdd", "start one ^then"), node("idle", "NoOp", "^else")),
        *(node("done", "Merge", "then else ^count ^idle", N=2), node("y", "Identity", "v ^done ^start")),
    )
    assert run("y:0", {"x:0": 0} | ({} if is_constant else {"p:0": taken})) == count


@pytest.mark.parametrize(("index", "expected"), [(0, 3), (1, -3), (2, 9), (3, 9), (-1, 9)])
def test_a_case_as_tensorflow_2_lowers_it(index, expected):
    load(
        *(node("i", "Placeholder", "", dtype=tf.int32), node("s", "_SwitchN", "x i", num_outs=3)),
        *(node("b", "Neg", "s:1"), node("c", "Square", "s:2"), node("y", "Merge", "s b c", N=3)),
    )
    assert run("y:0", {"x:0": 3, "i:0": index}) == expected


def test_the_equality_of_tensorflow_2():
    load(
        *(const("two", [1, 2]), const("three", [1, 2, 3])),
        node("same", "Equal", "x two", incompatible_shape_error=False),
        node("differs", "NotEqual", "two three", incompatible_shape_error=False),
    )
    assert [x.tolist() for x in run(["same:0", "differs:0"], {"x:0": 2})] == [[False, True], True]
