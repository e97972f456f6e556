import subprocess
import sys

import pytest

import fuseflow as tf


@pytest.mark.parametrize(("backend", "types"), [("cpu", ["CPU"]), ("cuda-emulator", ["CPU", "GPU"])])
def test_the_devices_that_are_listed_can_be_used(backend, types, monkeypatch):
    monkeypatch.setenv("FUSEFLOW_BACKEND", backend)
    devices, x = tf.Session().list_devices(), tf.placeholder(tf.float32)
    assert [device.device_type for device in devices] == types
    assert tf.test.is_gpu_available() == bool(tf.test.gpu_device_name()) == ("GPU" in types)
    assert not tf.test.is_gpu_available(min_cuda_compute_capability=(99, 0))
    for device in devices:
        with tf.device(device.name):
            assert tf.Session().run(x * 2, {x: 3}) == 6


@pytest.mark.parametrize("device", ["/gpu:0", "/cpu:1", "/job:ps", "/device:TPU:0"])
def test_an_absent_device_needs_soft_placement(device):
    x = tf.placeholder(tf.float32)
    with tf.device(device):
        y = tf.square(x, name="pinned")
    with pytest.raises(tf.errors.InvalidArgumentError, match=r"(?s)pinned.*allow_soft_placement.*test_devices.py"):
        tf.Session(config=tf.ConfigProto(device_count={"GPU": 0})).run(y, {x: 3})
    assert tf.Session(config=tf.ConfigProto(device_count={"GPU": 0}, allow_soft_placement=True)).run(y, {x: 3}) == 9


def test_nothing_of_cuda_is_imported_without_a_gpu(monkeypatch):
    monkeypatch.setenv("FUSEFLOW_BACKEND", "cpu")
    script = """if True:
        import sys, fuseflow as tf
        x = tf.placeholder(tf.float32)
        tf.Session().run(x * x, {x: 2})
        assert not [name for name in sys.modules if "cuda" in name]
    """
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.fixture
def emulated_gpu(monkeypatch):
    if sys.platform != "linux":
        pytest.skip("the emulator needs Linux")
    monkeypatch.setenv("FUSEFLOW_BACKEND", "cuda-emulator")


def test_an_interpreted_step_that_fails_keeps_its_write_to_a_variable_on_the_gpu(emulated_gpu):
    v, session = tf.Variable([1.0, 2.0]), tf.Session()
    session.run(v.initializer)
    session.run(v.assign_add([1.0, 1.0]))
    with tf.device("/cpu:0"), tf.control_dependencies([v.assign([7.0, 8.0])]):
        fails = tf.py_func(lambda: 1 / 0, [], [])
    with tf.control_dependencies([tf.Variable(0).initializer, fails]):  # a first value, so that it is interpreted
        step = tf.no_op()
    with pytest.raises(tf.errors.UnknownError):
        session.run(step)
    assert session.run(v).tolist() == [7, 8]


def test_an_interpreted_step_is_logged_as_on_the_cpu(emulated_gpu, capsys):
    v, session = tf.Variable([1.0, 2.0]), tf.Session(config=tf.ConfigProto(log_device_placement=True))
    session.run(v.initializer)
    assert "Variable/Assign: (Assign): /job:localhost/replica:0/task:0/device:CPU:0" in capsys.readouterr().err
    session.run(tf.square(v))
    assert "Square: (Square): /job:localhost/replica:0/task:0/device:GPU:0" in capsys.readouterr().err
