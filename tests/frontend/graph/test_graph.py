"""Names, scopes and look-up. The expected names and exception classes are those that TensorFlow 1.15 gave."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import fuseflow as tf
from fuseflow.frontend.graph.graph import Block


def one(name=None):
    return tf.constant(1.0, name=name)


def test_names_are_unique_whatever_their_case():
    assert [one(name).name for name in ("a", "A", "a_1", "a")] == ["a:0", "A_1:0", "a_1_1:0", "a_2:0"]


def test_name_scopes_nest_and_can_be_entered_again():
    with tf.name_scope("outer") as outer, tf.name_scope(None, "inner"):
        assert one().name == "outer/inner/Const:0"
        with tf.name_scope(None):
            assert one().name == "Const:0"
    with tf.name_scope("outer"):
        assert one().name == "outer_1/Const:0"
    with tf.name_scope(outer):
        assert tf.identity(1.0).op.inputs[0].name == "outer/Identity/input:0"


@pytest.mark.parametrize("name, error", [("a b", ValueError), ("_a", ValueError), (3, TypeError)])
def test_bad_names(name, error):
    with pytest.raises(error):
        one(name)
    with pytest.raises(error):
        tf.no_op(name)


def test_look_up_by_name(graph):
    x = one("x")
    assert graph.get_tensor_by_name("x:0") is x
    assert graph.get_operation_by_name("x") is x.op


@pytest.mark.parametrize(
    "name, error", [("y:0", KeyError), ("x:1", KeyError), ("x", ValueError), ("x:y", ValueError), (0, TypeError)]
)
def test_look_up_failures(graph, name, error):
    one("x")
    with pytest.raises(error):
        graph.get_tensor_by_name(name)


def test_an_op_joins_the_graph_of_its_inputs():
    with tf.Graph().as_default() as other:
        x = one()
    assert tf.identity(x).graph is other
    with pytest.raises(ValueError, match="same graph"):
        tf.identity_n([x, one()])


def test_a_finalized_graph_does_not_change(graph):
    graph.finalize()
    with pytest.raises(RuntimeError):
        one()
    with pytest.raises(RuntimeError):
        tf.add_to_collection("things", 1)


def test_collections_filter_by_prefix():
    items = [one("a/x"), one("b/a"), "nameless"]
    for item in items:
        tf.add_to_collection("things", item)
    tf.get_collection("things").clear()
    assert tf.get_collection("things") == items
    assert tf.get_collection("things", "a") == items[:1]


def test_control_dependencies_nest_and_clear():
    a, b = tf.no_op(), one()
    with tf.control_dependencies([a]):
        first = one()
        with tf.control_dependencies([b]):
            assert one().op.control_inputs == [a, b.op]
            assert tf.identity(first).op.control_inputs == [b.op]
        with tf.control_dependencies(None):
            assert one().op.control_inputs == []


def test_group_and_tuple_wait_for_everything():
    a, b = one(), one()
    assert tf.group(a, [b]).control_inputs == [a.op, b.op]
    gated, nothing = tf.tuple([a, None], control_inputs=[b])
    assert nothing is None and gated.op.inputs == [a]
    assert gated.op.control_inputs[0].control_inputs == [a.op, b.op]


@pytest.mark.parametrize(
    "outer, inner, device",
    [
        ("/job:a/cpu:0", "/gpu:1", "/job:a/device:GPU:1"),
        ("/cpu:0", None, ""),
        ("/job:a", lambda op: "/gpu:0", "/job:a/device:GPU:0"),
        (lambda op: "/gpu:0", "/job:a", "/gpu:0"),
        (tf.DeviceSpec(job="ps", task=1), "/cpu:0", "/job:ps/task:1/device:CPU:0"),
    ],
)
def test_device_scopes_merge(outer, inner, device):
    scopes = tf.device(outer), tf.device(inner)
    with scopes[0], scopes[1]:
        assert one().device == device


def test_colocation_overrides_the_device():
    with tf.device("/gpu:0"):
        x = one("x")
    with tf.colocate_with(x), tf.device("/cpu:0"):
        y = one()
    assert (y.device, y.op.colocation_groups()) == ("/device:GPU:0", [b"loc:@x"])


def test_threads_have_their_own_scopes(graph):
    both_inside = threading.Barrier(2, timeout=10)

    def build(name):
        assert tf.get_default_graph() is not graph
        with graph.as_default(), tf.name_scope(name):
            both_inside.wait()
            return {one().name.split("/")[0] for _ in range(200)}

    with tf.name_scope("main"), ThreadPoolExecutor(2) as pool:
        assert list(pool.map(build, "ab")) == [{"a"}, {"b"}]
    assert [op.index for op in graph.get_operations()] == list(range(1, 401))


def test_a_block_sees_outward_only(graph):
    outside, block = one(), Block(None)
    with graph.building(block):
        inside = tf.identity(outside)
        with tf.init_scope():
            assert one().op.block is None
    assert block.ops == [inside.op]
    for elsewhere in (None, Block(None)):
        with graph.building(elsewhere), pytest.raises(ValueError, match="inside a while loop, or the other branch"):
            tf.identity(inside)


def test_a_shape_error_names_the_op_and_the_line_and_adds_no_op(graph):
    x = tf.constant([1, 2])
    with pytest.raises(ValueError, match=r"(?s)'p' \(op: 'PlaceholderWithDefault'\).*\(2,\).*test_graph.py:\d+"):
        tf.placeholder_with_default(x, [3], name="p")
    assert graph.get_operations() == [x.op] and x.consumers() == []


@pytest.mark.parametrize("misuse", [bool, list, len])
def test_a_tensor_has_no_python_value(misuse):
    with pytest.raises(TypeError):
        misuse(tf.constant([1, 2]))


def test_eval_needs_a_session():
    with pytest.raises(ValueError, match="No default session"):
        one().eval()
