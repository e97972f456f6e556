"""Device scopes and colocation. The expected values are what TensorFlow 1.15 gives."""

import pytest

import fuseflow as tf

CPU1, CPU2, WORKER = "/device:CPU:1", "/device:CPU:2", "/job:w/device:GPU:0"


def made_under(*devices, make=lambda: tf.constant([[1.0]])):
    if not devices:
        return make()
    with tf.device(devices[0]):
        return made_under(*devices[1:], make=make)


@pytest.mark.parametrize(
    "devices, expected",
    [
        (["/gpu:1", "/cpu"], "/device:CPU:1"),
        (["/job:a/gpu:1", "/job:b"], "/job:b/device:GPU:1"),
        (["/job:a/task:1/replica:2", "/gpu:*"], "/job:a/replica:2/task:1/device:GPU:*"),
        (["/job:a", None, "cpu:0"], "/device:CPU:0"),
        (["/job:a", lambda op: "/cpu:0"], "/job:a/device:CPU:0"),
        ([lambda op: "/cpu:0", "/job:a"], "/cpu:0"),
        ([tf.DeviceSpec(job="x"), "/cpu:0"], "/job:x/device:CPU:0"),
    ],
)
def test_nesting(devices, expected):
    assert made_under(*devices).device == expected


@pytest.mark.parametrize("device", ["/task:*", "/task:x", "/foo:1", "/cpu:0/gpu:0", "/cpu:0:1"])
def test_bad_names(device):
    with pytest.raises(ValueError):
        made_under(device)


def test_a_device_function_must_give_a_device():
    with pytest.raises(TypeError, match="None"):
        made_under(lambda op: None)


def test_the_parts_of_a_spec_are_canonical_however_they_are_set():
    spec = tf.DeviceSpec()
    spec.job, spec.task, spec.device_type, spec.device_index = 3, "3", "gpu", "1"
    assert (spec.to_string(), spec.task) == ("/job:3/task:3/device:GPU:1", 3)


def test_colocation_takes_the_device_of_the_op_and_the_group_of_its_leader():
    with tf.colocate_with(leader := tf.constant(0, name="leader")):
        member = made_under(CPU1)
    with tf.device(CPU2), tf.colocate_with(member):
        op = tf.constant(0).op
    assert (leader.device, op.device, op.get_attr("_class")) == ("", CPU1, [b"loc:@leader"])


def test_an_initializer_goes_with_its_variable():
    with tf.device(lambda op: "/job:ps" if op.type == "VariableV2" else "/job:w"):
        start = tf.get_variable("a", [2]).initial_value.op
    assert (start.device, start.colocation_groups()) == ("", [b"loc:@a"])


def test_ops_that_stay_with_their_inputs():
    table = made_under("/job:ps/cpu:1", make=lambda: tf.Variable([[1.0]]))
    x, y = made_under(CPU1), made_under(CPU2)
    with tf.device(WORKER):
        assert tf.nn.embedding_lookup(table, [0]).op.inputs[0].device == "/job:ps/device:CPU:1"
        assert [t.device for t in tf.clip_by_global_norm([x, y], 1.0)[0]] == [CPU1, CPU2]
        assert [t.device for t in tf.tuple([x, y])] == [CPU1, CPU2]
        assert [tf.group(y).device, tf.group(x, y).device] == ["/job:w/device:CPU:2", WORKER]


def test_colocation_with_a_loop_variable_is_exported_under_a_name_that_exists(graph):
    tf.while_loop(lambda i: i < 3, lambda i: tf.tuple([i])[0] + 1, [0])
    nodes = graph.as_graph_def().node
    groups = {group.decode() for node in nodes if "_class" in node.attr for group in node.attr["_class"].list.s}
    assert groups and groups <= {f"loc:@{node.name}" for node in nodes}


def test_op_def_names_the_type():
    assert tf.matmul([[1.0]], [[1.0]]).op.op_def.name == "MatMul"
