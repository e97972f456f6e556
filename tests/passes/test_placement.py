from dataclasses import replace

import pytest
from compiling import function_calls_in, module_of

import fuseflow as tf
from fuseflow.passes.partitioning import Colocation
from fuseflow.passes.placement import format_placement, place
from fuseflow.passes.placement_cost import Speeds

CPU = Speeds("CPU", products=5e10, operations=3e10, memory=1e10, launch=1e-7)
FAR = replace(CPU, processor="far", link=2.5e8, latency=5e-4)
GPU = Speeds("GPU", products=2e13, operations=2e13, memory=2e12, launch=2e-6, link=4e10, latency=5e-6)


def placed(fetches, speeds, pins=()):
    """The placement, with each op and each variable free to go anywhere, and the device of each op by name."""
    module, ops = module_of(fetches), {}
    for instr in module.body.instrs:
        ops.setdefault(instr.origin.name, []).append(instr)
    anywhere, variables = tuple(speeds), module.body.params[len(module.body.params) - len(tf.global_variables()) :]
    colocations = [Colocation(tuple(instrs), (), dict(pins).get(name, anywhere)) for name, instrs in ops.items()]
    colocations += [Colocation((), (param,), anywhere) for param in variables]
    placement = place(module, colocations, speeds, len(tf.nest.flatten(fetches)))
    return placement, dict(zip(ops, placement.devices))


def layer(x, name):
    with tf.name_scope(name):
        return tf.tanh(tf.matmul(x, tf.Variable(tf.zeros([x.shape[1], x.shape[1]]))))


def two_branches(width=1024, depth=6, interleaved=False):
    x = tf.placeholder(tf.float32, [256, width])
    ends = {"a": x, "b": x}
    for name in "ab" * depth if interleaved else "a" * depth + "b" * depth:
        ends[name] = layer(ends[name], name)
    return ends["a"] + ends["b"]


def devices_of(prefix, devices):
    return {device for name, device in devices.items() if name.startswith(prefix) and "MatMul" in name}


@pytest.mark.parametrize("interleaved", [False, True])
def test_two_heavy_branches_get_a_device_each(interleaved):
    placement, devices = placed(two_branches(interleaved=interleaved), {"cpu": CPU, "far": FAR})
    assert sorted([*devices_of("a", devices), *devices_of("b", devices)]) == ["cpu", "far"]
    assert 0.5 < placement.seconds / placement.default_seconds < 0.7


@pytest.mark.parametrize("other", [CPU, replace(FAR, link=1e7)], ids=["the same cores", "too slow a link"])
def test_branches_stay_together_where_splitting_gains_nothing(other):
    placement, _ = placed(two_branches(), {"cpu": CPU, "other": other})
    assert set(placement.devices) == {"cpu"}


def test_a_quicker_device_takes_all_but_what_is_pinned():
    _, devices = placed(two_branches(), {"cpu": CPU, "gpu": GPU}, {"a/MatMul": ("cpu",)})
    assert devices.pop("a/MatMul") == "cpu"
    assert devices_of("", devices) == {"gpu"}


@pytest.mark.parametrize("width", [4, 64, 1024])
def test_ordinary_steps_stay_on_a_gpu(width):
    y = tf.reduce_sum(two_branches(width))
    placement, _ = placed(tf.gradients(y, tf.global_variables()), {"gpu": GPU, "cpu": CPU})
    assert set(placement.devices) == {"gpu"}


def test_a_long_loop_over_scalars_leaves_a_gpu():
    x = tf.placeholder(tf.float32, [])
    y = tf.while_loop(lambda i, y: i < 5000, lambda i, y: (i + 1, tf.cos(y)), [0, x], name="loop")[1]
    assert placed(y, {"gpu": GPU, "cpu": CPU})[1][y.op.inputs[0].op.name] == "cpu"


def test_the_text_has_each_decision_and_its_costs():
    x = tf.placeholder(tf.float32, [500, 1000])
    placement, _ = placed(layer(x, "a"), {"cpu": CPU, "far": FAR})
    # 5e8 multiply-adds, 1e7 operations and a pass over 4 MB; on the link, 8 MB in three copies and a handoff.
    assert format_placement(placement).splitlines() == [
        "predicted 10.734 ms, against 10.734 ms on the default devices",
        "cpu: a/MatMul, a/Tanh",
        "  * cpu  compute 10.734 ms, transfer 0.000 ms",
        "    far  compute 10.734 ms, transfer 33.600 ms",
    ]


def test_the_work_of_placing_is_near_linear():
    def calls(depth):
        with tf.Graph().as_default():
            y = two_branches(256, depth)
            return function_calls_in(lambda: placed(y, {"cpu": CPU, "far": FAR}))

    assert calls(600) < 15 * calls(60)
