"""Where sessions put the ops that ask for no device."""

import re
import sys

import numpy as np
import pytest
from helpers import normal
from toy_device import Toy

import fuseflow as tf
from fuseflow.passes.placement_cost import Speeds
from fuseflow.runtime.devices import devices
from fuseflow.runtime.devices.drivers import CpuDriver, GpuDriver

pytestmark = pytest.mark.usefixtures("own_device_types")


@pytest.fixture
def slow_cpu(monkeypatch):
    """The model expects the product of `product_step` to take it 20 ms."""
    monkeypatch.setattr(CpuDriver, "speeds", lambda self, config: Speeds("CPU", 4e8, 1e10, 1e10, 0))


def product_step():
    x, w = tf.placeholder(tf.float32, [200, 200]), tf.Variable(normal(200, 200) / 10)
    y, session, data = tf.sin(x @ w), tf.Session(), normal(200, 200, seed=1)
    session.run(w.initializer)
    expected = np.sin(data @ normal(200, 200) / 10)
    return lambda: np.testing.assert_allclose(session.run(y, {x: data}), expected, atol=1e-4)


def test_unplaced_ops_go_to_a_quicker_device_that_has_their_kernels(slow_cpu):
    toy, step = Toy(["matmul"]), product_step()
    step()
    toy.calls.clear()
    step()
    assert toy.calls == {"upload": 1, "matmul": 1}


def test_a_device_that_proves_slow_loses_its_work(slow_cpu):
    toy, step = Toy(["matmul"], delay=lambda name, a, b: 0.06 * (len(a) == 200)), product_step()
    step()
    toy.calls.clear()
    for _ in range(10):
        step()
    assert toy.calls["matmul"] == 3


def test_a_light_step_stays_on_the_cpu():
    toy, x = Toy(), tf.placeholder(tf.float32, [2, 2])
    assert tf.Session().run(x @ x, {x: np.eye(2)}).trace() == 2
    assert not toy.calls


@pytest.fixture
def logged(capsys):
    """Runs a step, and gives its result and the devices of the ops of one type."""

    def run(fetch, feeds, op_type, **options):
        result = tf.Session(config=tf.ConfigProto(log_device_placement=True, **options)).run(fetch, feeds)
        return result, set(re.findall(rf"\({op_type}\): .*/device:(.*)", capsys.readouterr().err))

    return run


def test_branches_are_not_split_among_cpus(logged):
    x = tf.placeholder(tf.float32, [400, 400])
    with tf.device("/cpu:1"):
        pinned = tf.exp(x)
    options = {"device_count": {"CPU": 3, "GPU": 0}}
    _, used = logged([pinned, x @ x, tf.matmul(x, x, True)], {x: normal(400, 400)}, "MatMul", **options)
    assert len(used) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="the emulator needs Linux")
@pytest.mark.parametrize(
    "backend, turns, expected", [("auto", 5, "GPU:0"), ("auto", 500, "CPU:0"), ("cuda", 500, "GPU:0")]
)
def test_a_step_leaves_the_gpu_only_for_a_clear_gain(backend, turns, expected, logged, monkeypatch):
    from fuseflow.backends.cuda.emulator import emulator

    monkeypatch.setenv("FUSEFLOW_BACKEND", backend)
    monkeypatch.setattr(devices._search, "result", lambda is_required: emulator())
    monkeypatch.setattr(GpuDriver, "speeds", lambda self, config: Speeds("GPU", 2e13, 2e13, 2e12, 2e-6, 4e10, 5e-6))
    x = tf.placeholder(tf.float32, [])
    y = tf.while_loop(lambda i, y: i < turns, lambda i, y: (i + 1, y + 2), [0, x])[1]
    assert logged(y, {x: 1}, "While") == (1 + 2 * turns, {expected})
