"""Users' devices, through sessions."""

import time
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest
from helpers import normal

import fuseflow as tf
from fuseflow import extend
from fuseflow.runtime import device_types

TOY = "/device:TOY:0"


@pytest.fixture(autouse=True)
def only_built_in_types(monkeypatch):
    monkeypatch.setattr(device_types, "_FINDERS", device_types.registered_types())


class Toy:
    """A device with NumPy's kernels, whose buffers NumPy cannot read. It counts their calls."""

    def __init__(self, names=None, delay=lambda name, *arrays: 0, **options):
        self.calls, self.delay = Counter(), delay
        kernels = {name: self.kernel(name) for name in names or np.__all__}
        device = extend.Device(
            kernels=SimpleNamespace(**kernels), upload=self.upload, download=self.download, **options
        )
        extend.register_device("TOY", lambda count: [device])

    def upload(self, array):
        self.calls["upload"] += 1
        return SimpleNamespace(array=array)

    def download(self, buffer):
        return buffer.array

    def kernel(self, name):
        def unwrapped(x):
            return [*map(unwrapped, x)] if isinstance(x, list) else getattr(x, "array", x)

        def call(*arguments, **options):
            self.calls[name] += 1
            arguments = unwrapped(list(arguments))
            time.sleep(self.delay(name, *arguments))
            return SimpleNamespace(array=getattr(np, name)(*arguments, **options))

        return call


def trained(device):
    """Losses and weights of a small model with a loop, a cond and a gather, at several batch sizes."""
    with tf.Graph().as_default(), tf.Session() as session, tf.device(device):
        x, ids = tf.placeholder(tf.float32, [None, 3]), tf.placeholder(tf.int32, [None])
        w = tf.get_variable("w", [3, 3], initializer=tf.truncated_normal_initializer(seed=1))
        table = tf.Variable(normal(5, 3))

        def body(i, y):
            return i + 1, tf.cond(i > 0, lambda: tf.tanh(y @ w), lambda: tf.concat([y[:, 1:], y[:, :1]], 1))

        y = tf.while_loop(lambda i, y: i < 3, body, [0, x + tf.gather(table, ids)])[1]
        loss = tf.reduce_mean(tf.nn.softmax(tf.nn.relu(y)) * x) + tf.reduce_max(tf.einsum("ab,bc->a", x, w))
        train = tf.train.AdamOptimizer(0.1).minimize(loss)
        session.run(tf.global_variables_initializer())
        losses = [session.run([loss, train], {x: normal(n, 3), ids: np.arange(n)})[0] for n in (4, 4, 2, 5, 1)]
        return losses, *session.run([w, table])


@pytest.mark.parametrize("names", [None, ["matmul", "add"]], ids=["all kernels", "two kernels"])
def test_training_gives_the_numbers_of_the_interpreter(names, monkeypatch):
    monkeypatch.setenv("FUSEFLOW_BACKEND", "interpreter")
    expected, toy = trained(None), Toy(names)
    for got, want in zip(trained(TOY), expected):
        np.testing.assert_allclose(got, want, 1e-4, 1e-5)
    assert toy.calls["matmul"] > 10


def test_a_variable_stays_on_its_device_and_is_saved_from_there(tmp_path):
    toy = Toy()
    with tf.device(TOY):
        v = tf.Variable([1.0, 2.0])
        double = v.assign_add(v).op
    total, saver = tf.reduce_sum(v * [1, 10]), tf.train.Saver()
    with tf.Session() as session:
        session.run(v.initializer)
        uploads = toy.calls["upload"]
        for _ in range(3):
            session.run(double)
        assert toy.calls["upload"] == uploads
        path = saver.save(session, str(tmp_path / "model"))
        session.run(v)[:] = 0
        session.run(double)
        assert session.run(total) == 16 + 320
        saver.restore(session, path)
        assert session.run(total) == 8 + 160


def test_listing_and_hiding():
    before = tf.Session()
    Toy(description="a toy")
    last = tf.Session().list_devices()[-1]
    assert (last.name.endswith(TOY), last.device_type, last.physical_device_desc) == (True, "TOY", "a toy")
    for session in (before, tf.Session(config=tf.ConfigProto(device_count={"TOY": 0}))):
        assert "TOY" not in {device.device_type for device in session.list_devices()}


@pytest.mark.parametrize(
    "kernel, message",
    [(lambda x: 1 / 0, "`exp` raised ZeroDivisionError"), (lambda x: x[:1], r"float32\[1\] in place of float32\[2\]")],
)
def test_a_faulty_kernel_is_named_with_the_op(kernel, message):
    device = extend.Device(kernels=SimpleNamespace(exp=kernel), upload=np.array, download=np.array)
    extend.register_device("TOY", lambda count: [device])
    x = tf.placeholder(tf.float32, [2])
    with tf.device(TOY):
        y = tf.exp(x)
    with pytest.raises(tf.errors.InternalError, match=rf'(?s)Exp "Exp".*{message}.*y = tf.exp'):
        tf.Session().run(y, {x: [1, 2]})


def test_bad_registrations():
    for error, message, name, find in [
        (ValueError, "already registered", "CPU", list),
        (ValueError, "capitals", "npu", list),
        (TypeError, "must be a function", "NPU", []),
    ]:
        with pytest.raises(error, match=message):
            extend.register_device(name, find)
    with pytest.raises(ValueError, match="dtypes"):
        extend.Device(kernels=np, upload=np.array, download=np.array, dtypes=[])
    extend.register_device("NPU", lambda count: [np])
    with pytest.raises(TypeError, match="'NPU' must return a list of extend.Device"):
        tf.Session().list_devices()


# Automatic placement


@pytest.fixture
def slow_cpu(monkeypatch):
    """The model's CPU is so slow that any device beats it, and learns nothing else."""
    from fuseflow.passes.placement_cost import Speeds
    from fuseflow.runtime.drivers import CpuDriver

    monkeypatch.setattr(CpuDriver, "speeds", lambda self, config: Speeds("CPU", 1e7, 1e10, 1e10, 0))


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


def test_a_device_that_proves_slow_loses_its_work(slow_cpu, monkeypatch):
    from fuseflow.passes.placement_cost import Speeds
    from fuseflow.runtime.drivers import CpuDriver

    monkeypatch.setattr(CpuDriver, "speeds", lambda self, config: Speeds("CPU", 4e8, 1e10, 1e10, 0))  # 20 ms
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
