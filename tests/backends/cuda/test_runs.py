"""How steps run on the GPU: replays, transfers, errors and where variables live."""

from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest
from helpers import fed, normal

import fuseflow as tf
from fuseflow.backends.cuda import launches, products
from fuseflow.backends.cuda.arrays import DeviceArray
from fuseflow.backends.cuda.device import Device
from fuseflow.backends.cuda.frames import Frame
from fuseflow.runtime.devices.devices import process_gpu

pytestmark = pytest.mark.usefixtures("backend")


@pytest.fixture
def walks(monkeypatch):
    """The number of launches in each run that was not a replay."""
    counts, run = [], Frame.run
    monkeypatch.setattr(Frame, "run", lambda frame, *given: (run(frame, *given), counts.append(frame.launch_count)))
    return counts


def started():
    session = tf.Session()
    session.run(tf.global_variables_initializer())
    return session


def on_gpu(array, skip=0, **changes):
    """As another library would present it."""
    held = process_gpu().upload(array)
    address, shape = held.address + skip * array.itemsize, array[skip:].shape
    interface = {"shape": shape, "typestr": array.dtype.str, "data": (address, False), "version": 3} | changes
    return SimpleNamespace(held=held, __cuda_array_interface__=interface)


def test_a_counted_loop_is_walked_once_and_then_replayed(walks):
    xs, total = tf.placeholder(tf.float32, [5, 3]), tf.Variable(np.zeros(3, np.float32))
    step = total.assign_add(tf.scan(lambda a, x: a * 0.5 + x, xs)[-1])
    session, expected = started(), 0
    for seed in range(6):
        expected = expected + 0.5 ** np.arange(4, -1, -1) @ normal(5, 3, seed=seed)
        np.testing.assert_allclose(session.run(step, {xs: normal(5, 3, seed=seed)}), expected, atol=1e-5)
    assert len(walks) == 1


def test_a_variable_that_cannot_be_updated_in_place_is_replayed_too(walks):
    v = tf.Variable(np.arange(1000))
    step, session = v.assign(v[::-1] + 1).op, started()
    for _ in range(10):
        session.run(step)
    np.testing.assert_equal(session.run(v), np.arange(1000) + 10)
    assert len(walks) <= 3


def test_layer_norm_and_softmax_are_one_launch(walks):
    x = tf.Variable(normal(160, 8))
    mean, variance = tf.nn.moments(x, [1], keep_dims=True)
    y = tf.Variable(tf.zeros([160, 8]))
    step = y.assign(tf.nn.softmax((x - mean) * tf.rsqrt(variance + 1e-5))).op
    started().run(step)
    assert walks == [1]


def test_a_check_that_fails_in_a_replay_stops_later_writes_only(walks):
    before, table, index = tf.Variable(0), tf.Variable(np.zeros(4, np.int32)), tf.placeholder(tf.int32, [100])
    with tf.control_dependencies([before.assign_add(1)]):
        step = tf.scatter_add(table, index, tf.ones([100], tf.int32)).op
    session, good = started(), np.arange(100) % 4
    for _ in range(3):
        session.run(step, {index: good})
    with pytest.raises(tf.errors.InvalidArgumentError, match=r"ScatterAdd.*\b77\b"):
        session.run(step, {index: np.where(np.arange(100) == 50, 77, good)})
    session.run(step, {index: good})
    np.testing.assert_equal(session.run([before, table]), [5, [100] * 4])
    assert len(walks) == 1


def test_a_check_in_a_replayed_loop_reports_its_own_iteration():
    indices = tf.placeholder(tf.int32, [4])
    picked, session = tf.map_fn(lambda i: tf.gather([10, 20, 30], i), indices), tf.Session()
    for _ in range(3):
        assert session.run(picked, {indices: [2, 1, 0, 1]}).tolist() == [30, 20, 10, 20]
    with pytest.raises(tf.errors.InvalidArgumentError, match=r"\b55\b"):
        session.run(picked, {indices: [2, 55, 66, 1]})


def test_variables_stay_on_the_device_and_follow_steps_on_the_host():
    v = tf.Variable(np.zeros(100, np.float32))
    step = v.assign_add(tf.ones([100]))
    with tf.device("/cpu:0"):
        w = tf.Variable(np.zeros(100, np.float32))
        halved = w.assign(tf.identity(v) * 0.5)
    session = started()
    for count in range(1, 5):
        assert session.run(step)[0] == session.run(v)[0] == count
        assert isinstance(session._store.arrays[v.op], DeviceArray)
        assert session.run(halved)[0] == count / 2
    v.load(np.full(100, 7), session)
    assert session.run(step)[0] == 8


@pytest.mark.parametrize("skip", [0, 1])
def test_an_array_on_the_device_is_fed_as_it_is(skip, monkeypatch):
    x, values = tf.placeholder(tf.float32, [None]), normal(1000)
    y, given, session = tf.reduce_sum(x * x), on_gpu(values, skip), tf.Session()
    monkeypatch.setattr(DeviceArray, "to_host", None)
    for feed in (given, values[skip:], given, given):
        np.testing.assert_allclose(session.run(y, {x: feed}), values[skip:] @ values[skip:], rtol=1e-5)


def test_an_array_of_numba_is_fed(backend):
    if backend != "cuda" or not (numba := pytest.importorskip("numba.cuda")).is_available():
        pytest.skip("it needs a real GPU that Numba can use")
    x, values = tf.placeholder(tf.float32), normal(300, 300)
    np.testing.assert_equal(tf.Session().run(x + x, {x: numba.to_device(values)}), values * 2)


def test_an_array_on_the_device_of_another_type_is_converted_and_one_with_gaps_refused():
    x = tf.placeholder(tf.float32, [None])
    np.testing.assert_equal(tf.Session().run(x + 1, {x: on_gpu(np.arange(500))}), np.arange(500) + 1)
    with pytest.raises(ValueError, match="C-contiguous"):
        tf.Session().run(x + 1, {x: on_gpu(normal(500), shape=(250,), strides=(8,))})


def test_host_calls_and_strings_run_between_kernels():
    x = tf.placeholder(tf.float32, [3])
    text = tf.py_func(lambda x: [str(x.tolist()).encode()], [x * 2], tf.string)
    assert tf.Session().run(tf.where(x[0] > 0, text, "no"), {x: [1, 2, 3]}) == b"[2.0, 4.0, 6.0]"


def test_out_of_memory_is_an_error_and_the_session_goes_on():
    size, session = tf.placeholder(tf.int32, []), tf.Session()
    last = tf.cumsum(tf.ones([size, size]))[-1, -1]
    with pytest.raises(tf.errors.ResourceExhaustedError):
        session.run(last, {size: 2**20})
    assert session.run(last, {size: 5}) == 5


def test_threads_share_a_session():
    x = tf.placeholder(tf.float32, [None])
    y, session = tf.reduce_sum(x * 2), tf.Session()
    with ThreadPoolExecutor(4) as pool:
        got = list(pool.map(lambda i: session.run(y, {x: np.full(2 + i % 3, i)}), range(60)))
    assert got == [2 * i * (2 + i % 3) for i in range(60)]


def test_hundreds_of_adjacent_checks_fit_the_parameters_of_kernels():
    x = tf.placeholder(tf.int32, [300])
    with tf.control_dependencies([tf.Assert(each, [f"number {i}"]) for i, each in enumerate(tf.unstack(x > 0))]):
        y, session = x + 1, tf.Session()
    for _ in range(3):
        np.testing.assert_equal(session.run(y, {x: np.ones(300)}), 2)
    with pytest.raises(tf.errors.InvalidArgumentError, match="number 250"):
        session.run(y, {x: np.arange(300) != 250})


def test_hundreds_of_operands_fit_too():
    arrays = list(np.arange(1200, dtype=np.int32).reshape(600, 2))
    np.testing.assert_equal(fed(lambda *xs: tf.add_n(xs), *arrays), np.sum(arrays, 0))


def test_a_kernel_beyond_the_limits_of_a_gpu_is_refused(monkeypatch, backend):
    if backend == "cuda":
        pytest.skip("newer drivers allow more")
    monkeypatch.setattr(launches, "MAX_CHECKS", 1000)
    with pytest.raises(tf.errors.InternalError, match="parameters, and a GPU allows 512"):
        test_hundreds_of_adjacent_checks_fit_the_parameters_of_kernels()
    monkeypatch.setattr(products, "MAX_DOUBLE_SUMS", 64)
    monkeypatch.setattr(products, "TILES", products.TILES[:1])
    with pytest.raises(tf.errors.InternalError, match="bytes of shared memory, and a GPU allows 49152"):
        fed(tf.matmul, *[np.ones((200, 200))] * 2)


def test_ctrl_c_between_a_replay_and_its_failure_does_not_spoil_the_next_run(monkeypatch):
    indices = tf.placeholder(tf.int32, [100])
    picked, session = tf.gather([10, 20, 30], indices), tf.Session()
    for _ in range(3):
        session.run(picked, {indices: np.zeros(100)})

    def interrupt(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Frame, "replayed_failure", interrupt)
        session.run(picked, {indices: np.full(100, 7)})
    np.testing.assert_equal(session.run(picked, {indices: np.ones(100)}), 20)


def test_equal_layers_and_later_sessions_generate_no_code(monkeypatch):
    def layers(x):
        for _ in range(6):
            x = tf.cumsum(tf.transpose(x) * 0.375, 1)
        return x

    written, write, want = [], launches.Launch.write, normal(37, 37)
    monkeypatch.setattr(launches.Launch, "write", lambda *given: written.append(1) or write(*given))
    for _ in range(6):
        want = np.cumsum(want.T * 0.375, 1)
    np.testing.assert_allclose(fed(layers, normal(37, 37)), want, 1e-3, 1e-2)
    assert len(written) <= 3
    written.clear()
    monkeypatch.setattr(process_gpu(), "_functions", {})  # as in a new process
    np.testing.assert_allclose(fed(layers, normal(37, 37)), want, 1e-3, 1e-2)
    assert written == []


def test_the_versions_of_a_step_share_its_constants(monkeypatch):
    sizes, upload, weights = [], Device.upload, normal(700)
    monkeypatch.setattr(Device, "upload", lambda *given: sizes.append(given[1].size) or upload(*given))
    x, session = tf.placeholder(tf.float32, [None, 1]), tf.Session()
    y = x * weights
    for rows in (2, 3, 1):
        np.testing.assert_equal(session.run(y, {x: np.ones((rows, 1))}), np.tile(weights, (rows, 1)))
    assert sizes.count(700) == 1
