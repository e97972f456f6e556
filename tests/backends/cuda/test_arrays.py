"""Fetches that stay on the device, and arrays that pass between libraries through DLPack."""

import copy
import gc
import os
import weakref

import numpy as np
import pytest
from backends.cuda.stand_in import lent
from helpers import fed, normal

import fuseflow as tf
from fuseflow.backends.cuda import dlpack, executable
from fuseflow.backends.cuda.arrays import DeviceArray
from fuseflow.backends.cuda.device import Device

DTYPES = [bool, np.uint8, np.int64, np.float16, np.float32, np.float64, np.complex64]


class OnlyDlpack:
    """Another library's array, with the protocol of today or of before DLPack 1.0."""

    def __init__(self, array, is_old=False):
        self.array, self.is_old, self.streams = array, is_old, []

    def __dlpack_device__(self):
        return dlpack.CUDA, 0

    def __dlpack__(self, stream=None, **options):
        if options and self.is_old:
            raise TypeError("unexpected keyword")
        self.streams.append(stream)
        return self.array.__dlpack__(**options)


def uploaded(array):
    return fed(tf.on_device, array)


@pytest.fixture
def emulated(backend):
    if backend == "cuda":
        pytest.skip("NumPy reads only the emulator's memory")


def test_a_fetch_stays_and_is_fed_back_without_crossing_the_bus(gpu, monkeypatch):
    x, session = tf.placeholder(tf.float32, [1000]), tf.Session()
    fetches, state, held = {"next": tf.on_device(x * 2), "sum": tf.reduce_sum(x)}, uploaded(np.ones(1000, "f")), []
    with monkeypatch.context() as patch:
        for n in range(8):
            got = session.run(fetches, {x: state})
            assert isinstance(state := got["next"], DeviceArray) and got["sum"] == 1000 * 2**n
            held += [state] if n % 3 == 0 else []
            patch.setattr(Device, "upload", None)
            patch.setattr(Device, "download", None)
    session.close()
    np.testing.assert_equal([np.asarray(array) for array in held], [np.full(1000, n) for n in (2, 16, 128)])


def test_feeds_at_ever_new_addresses_come_to_be_replayed(machine, monkeypatch):
    monkeypatch.setattr(executable, "MAX_RECORDINGS", 3)
    x, session = tf.placeholder(tf.float32, [600]), tf.Session()
    total, batches = tf.reduce_sum(x), [lent(machine, np.full(600, n, "f")) for n in range(10)]
    assert [session.run(total, {x: batch}) for batch in batches] == [600 * n for n in range(10)]
    assert (machine.calls.count("cuStreamEndCapture"), machine.calls.count("cuGraphLaunch")) == (1, 5)


def test_fetches_of_every_kind_keep_their_places(backend):
    x, v = tf.placeholder(tf.float32, [600]), tf.Variable(np.zeros(600, np.float32))
    with tf.device("/cpu:0"):
        on_host = x - 1
    updated, values = v.assign_add(x), normal(600)
    wanted = [values, values.max(), values[values > 0], values[:0], values * (1 + 2j), values]
    marked = [
        *map(tf.on_device, [x, tf.reduce_max(x), tf.boolean_mask(x, x > 0), x[:0], tf.complex(x, 2 * x), updated])
    ]
    (session := tf.Session()).run(v.initializer)
    *got, again, nothing, plain = session.run([*marked, marked[0], updated.op, x], {x: values})
    got.append(session.run(tf.on_device(on_host), {x: values}))
    session.run(updated, {x: values})
    assert nothing is None and type(plain) is np.ndarray and again.address != got[0].address
    for array, want in zip(got, [*wanted, values - 1], strict=True):
        assert isinstance(array, DeviceArray)
        np.testing.assert_array_equal(np.asarray(array), want, strict=True)


def test_a_fed_array_is_never_written_or_kept(backend):
    x, v, given = tf.placeholder(tf.float32, [600]), tf.Variable(np.zeros(600, "f")), uploaded(np.ones(600, "f"))
    session = tf.Session()
    session.run(v.assign(x), {x: given})
    session.run(v.assign_add(v))
    np.testing.assert_equal([np.asarray(given), session.run(v)], [np.full(600, 1), np.full(600, 2)])


def test_a_complex_array_is_fed_and_kept_in_a_variable(backend):
    values = (normal(600) + 1j * normal(600, seed=1)).astype(np.complex64)
    z, v = tf.placeholder(tf.complex64, [600]), tf.Variable(values)
    step, given, session = tf.on_device(v.assign_add(z * tf.conj(z))), uploaded(values), tf.Session()
    session.run(v.initializer)
    for n in range(1, 4):
        np.testing.assert_allclose(np.asarray(session.run(step, {z: given})), values + n * abs(values) ** 2, atol=1e-4)


def test_without_a_gpu_it_is_numpys_and_such_a_session_takes_ours(backend):
    x, given = tf.placeholder(tf.float32), uploaded(np.ones(600, "f"))
    session = tf.Session(config=tf.ConfigProto(device_count={"GPU": 0}))
    got = session.run(tf.on_device(tf.reduce_sum(x)), {x: given})
    assert type(got) is np.ndarray and np.from_dlpack(got) == 600


def test_strings_cannot_stay():
    with pytest.raises(TypeError, match="numbers or booleans.*string"):
        tf.on_device("text")


@pytest.mark.parametrize("dtype", DTYPES)
def test_numpy_takes_the_memory_and_keeps_it_alive(emulated, dtype):
    values = (normal(3, 5) > 0).astype(dtype)
    array = uploaded(values)
    taken, memory, address = np.from_dlpack(array), weakref.ref(array.owner), array.address
    del array
    gc.collect()
    np.testing.assert_array_equal(taken, values, strict=True)
    assert taken.ctypes.data == address and memory() is not None
    del taken
    assert memory() is None


@pytest.mark.parametrize("is_old", [False, True])
@pytest.mark.parametrize("dtype", DTYPES)
def test_an_array_is_fed_through_dlpack(gpu, dtype, is_old):
    values, x = (normal(30, 20) > 0).astype(dtype), tf.placeholder(dtype, [30, 20])
    given = OnlyDlpack(uploaded(values), is_old)
    np.testing.assert_array_equal(tf.Session().run(tf.identity(x), {x: given}), values, strict=True)
    assert given.streams == [dlpack.LEGACY_STREAM]


def test_numpys_capsules_are_read_with_their_offsets_and_strides(emulated):
    x, values = tf.placeholder(tf.float32), normal(40, 30)
    whole = np.from_dlpack(uploaded(values))
    np.testing.assert_equal(tf.Session().run(x + 1, {x: OnlyDlpack(whole[1:])}), values[1:] + 1)
    for given, reason in ((whole.T, "C-contiguous"), (values, "other than the emulated one")):
        with pytest.raises(ValueError, match=reason):
            tf.Session().run(x + 1, {x: OnlyDlpack(given)})


def test_the_capsule_names_the_gpu(gpu):
    array = uploaded(normal(3, 5))
    for max_version in (None, (1, 0)):
        tensor = dlpack._tensor_in(capsule := array.__dlpack__(max_version=max_version))
        assert (tensor.device_type, tensor.device_id, tensor.data) == (2, 0, array.address) and capsule
    assert array.__dlpack_device__() == (2, 0) and array.__cuda_array_interface__["data"] == (array.address, False)
    assert dlpack._tensor_in(capsule := array.__dlpack__(copy=True)).data != array.address
    np.testing.assert_equal(copy.deepcopy(array), normal(3, 5))
    if np.lib.NumpyVersion(np.__version__) >= "2.1.0":
        np.testing.assert_equal(np.from_dlpack(array, device="cpu"), normal(3, 5))


@pytest.mark.parametrize(("stream", "frees"), [(None, 0), (0x7000, 1)])
def test_memory_that_another_stream_may_still_read_goes_back_to_the_driver(machine, stream, frees):
    uploaded(normal(5)).__dlpack__(stream=stream)
    assert machine.calls.count("cuMemFree_v2") == frees


@pytest.mark.skipif(os.environ.get("FUSEFLOW_BACKEND") != "cuda", reason="they need a real GPU")
@pytest.mark.parametrize("name", ["cupy", "torch", "jax.numpy"])
def test_other_libraries_take_our_arrays_and_feed_theirs(name):
    library, x, values = pytest.importorskip(name), tf.placeholder(tf.float32), normal(300, 300)
    theirs = library.from_dlpack(uploaded(values)) * 2
    np.testing.assert_equal(tf.Session().run(x + x, {x: theirs}), values * 4)
