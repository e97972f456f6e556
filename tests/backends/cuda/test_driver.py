"""The back end keeps the driver's rules, beside other threads and other libraries."""

import gc
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from backends.cuda.stand_in import CONTEXTS, lent
from generated.programs import generate
from generated.running import assert_agree, outcomes
from helpers import fed, normal
from python_process import output_of

import fuseflow as tf
from fuseflow.backends.cuda import blas, frames
from fuseflow.passes import contractions
from fuseflow.runtime.devices.devices import process_gpu


@pytest.fixture
def all_to_cublas(monkeypatch):
    monkeypatch.setattr(blas, "MIN_WORK", 0)
    monkeypatch.setattr(contractions, "MAX_PLAIN_GPU_PRODUCTS", 0)


def product_step():
    """A function that checks one run of a new session."""
    x, w, session = tf.placeholder(tf.float32, [20, 30]), normal(30, 40), tf.Session()
    y = tf.tanh(tf.matmul(x + 1, w))

    def check(seed=0):
        given = normal(20, 30, seed=seed)
        np.testing.assert_allclose(session.run(y, {x: given}), np.tanh((given + 1) @ w), atol=1e-4)

    return check


@pytest.mark.parametrize("seed", [0, 2, 3])
def test_generated_programs_agree_with_the_interpreter(seed, machine, all_to_cublas):
    program = generate(seed)
    program.feeds[:] = [program.feeds[0], *program.feeds, program.feeds[0]]  # walked, recorded, replayed
    assert_agree(outcomes(program, "cuda"), outcomes(program, "interpreter"))


def test_a_later_run_is_one_launch_of_a_graph(machine, all_to_cublas):
    for _ in range(2):
        (check := product_step())()
        check(1)
        machine.calls.clear()
        check(2)
        assert machine.calls == ["cuCtxPushCurrent_v2", "cuGraphLaunch", "cuStreamSynchronize", "cuCtxPopCurrent_v2"]


def test_the_threads_own_context_stays_current_in_host_calls_and_after_runs(machine):
    x, seen = tf.placeholder(tf.float32, [3]), []
    y = tf.py_func(lambda x: seen.append(machine.context) or x, [x * 2], tf.float32)
    machine.contexts.append(CONTEXTS[1])
    with tf.Session() as session:
        for fetch in (y, x * 3) * 3:
            session.run(fetch, {x: [1, 2, 3]})
    gc.collect()
    assert [*seen, machine.contexts.pop()] == [CONTEXTS[1]] * 4


def test_handles_of_cublas_are_used_again(machine, all_to_cublas):
    for _ in range(3):
        product_step()()
        gc.collect()
    assert machine.calls.count("cublasCreate_v2") == machine.calls.count("cuStreamCreate") - 1 == 1


@pytest.mark.parametrize("on_another_thread", [False, True])
def test_finalizers_wait_for_the_end_of_a_capture(machine, all_to_cublas, on_another_thread):
    doomed, check = [product_step()], product_step()
    for step in (doomed[0], doomed[0], check):
        step()
    del step

    def collect():
        doomed.clear()
        gc.collect()

    def collect_elsewhere():
        (thread := threading.Thread(target=collect)).start()
        thread.join()

    machine.before["cuLaunchKernel"] = collect_elsewhere if on_another_thread else collect
    machine.calls.clear()
    check()
    order = [name for name in machine.calls if "Graph" in name or "Capture" in name]
    assert order.index("cuStreamEndCapture") < order.index("cuGraphExecDestroy") < order.index("cuGraphLaunch")


@pytest.mark.parametrize("spoilt", [1, 100])
def test_a_step_whose_capture_fails_is_walked(machine, all_to_cublas, spoilt):
    def disturb():
        if machine.calls.count("cuStreamBeginCapture_v2") <= spoilt:
            machine.wait_for_device()

    check, machine.before["cuLaunchKernel"] = product_step(), disturb
    for seed in range(6):
        check(seed)
    counts = [machine.calls.count(name) for name in ("cuStreamBeginCapture_v2", "cuGraphLaunch")]
    assert counts == ([2, 4] if spoilt == 1 else [frames.MAX_CAPTURES, 0])


def test_threads_capture_and_replay_side_by_side(machine, all_to_cublas):
    checks = [product_step(), product_step()]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda i: checks[i % 2](i), range(40)))
    assert "cuGraphLaunch" in machine.calls


def test_finalizers_end_when_the_driver_has_shut_down(machine):
    for _ in range(2):
        (check := product_step())()
        check()
    machine.failing["cuCtxPushCurrent_v2"] = 3
    del check
    gc.collect()
    assert not process_gpu()._releases


def test_a_refused_kernel_is_reported_with_the_assemblers_log(machine):
    assert tf.test.is_gpu_available()
    machine.jit_log = "ptxas error   : Entry function 'entry' uses\ntoo much shared data"
    with pytest.raises(tf.errors.InternalError, match="CUDA_ERROR_INVALID_PTX.*uses too much shared data"):
        fed(lambda x: x + 1, np.float32(1))


def test_a_full_gpu_gives_up_its_idle_memory_before_it_fails(machine):
    machine.memory_bytes, x = 2**18, tf.placeholder(tf.float32)
    for size in (40_000, 50_000):  # each fills more than half
        with tf.Session() as session:
            assert session.run(tf.reduce_max(x), {x: np.ones(size)}) == 1
    with pytest.raises(tf.errors.ResourceExhaustedError):
        tf.Session().run(tf.reduce_max(x), {x: np.ones(10**5)})


@pytest.mark.parametrize(
    ("where", "reason"),
    [({"ordinal": 1}, "is on GPU 1, and steps run on GPU 0"), ({"context": 77}, "another|other than")],
)
def test_an_array_that_kernels_cannot_reach_is_refused(machine, where, reason):
    x = tf.placeholder(tf.float32, name="pixels")
    with pytest.raises(ValueError, match=f"(?s)({reason}).*pixels"):
        tf.Session().run(x + 1, {x: lent(machine, normal(600), **where)})


def test_an_array_at_an_address_of_the_host_is_refused(machine):
    x, values = tf.placeholder(tf.float32), normal(600)
    (given := lent(machine, values)).__cuda_array_interface__["data"] = values.ctypes.data, False
    with pytest.raises(ValueError, match="knows of no memory"):
        tf.Session().run(x + 1, {x: given})


def test_a_fed_array_is_read_after_the_stream_that_writes_it(machine):
    x, given = tf.placeholder(tf.float32), lent(machine, normal(600), context=0)
    interface = given.__cuda_array_interface__
    machine.libraries["cuda"].cuStreamCreate((stream := np.zeros(1, np.int64)).ctypes.data, 1)
    interface["stream"] = int(stream[0])
    machine.enqueue(interface["stream"], lambda: machine.array(interface["data"][0], np.float32, [600], [1]).fill(5))
    np.testing.assert_equal(tf.Session().run(x + 1, {x: given}), np.full(600, 6))


def test_steps_compile_after_the_main_thread_has_ended(machine, tmp_path):
    program = """
        import atexit, threading
        import pytest
        import fuseflow as tf
        from backends.cuda.stand_in import Machine

        machine, x, session = Machine().install(pytest.MonkeyPatch()), tf.placeholder(tf.int32, []), tf.Session()
        y, z = x + 1, x * 5
        atexit.register(lambda: print(session.run(z, {x: 2}), machine.calls.count("cuLaunchKernel"), machine.faults))
        threading.Thread(target=lambda: (threading.main_thread().join(), print(session.run(y, {x: 2})))).start()
    """
    assert output_of(tmp_path, "late.py", [Path(__file__).parents[2]], late=program) == ["3", "10 3 []"]


def test_steps_compile_where_no_thread_can_be_started(machine, monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't create new thread at interpreter shutdown")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert fed(lambda x: x + 1, np.float32(1)) == 2
