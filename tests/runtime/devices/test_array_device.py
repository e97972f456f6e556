"""Users' devices, through sessions."""

from types import SimpleNamespace

import numpy as np
import pytest
from helpers import normal
from toy_device import TOY, Toy

import fuseflow as tf
from fuseflow import extend

pytestmark = pytest.mark.usefixtures("own_device_types")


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
