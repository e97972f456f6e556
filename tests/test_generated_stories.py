"""Runs that meet on variables: see generated/stories.py. FUSEFLOW_TEST_SEEDS=100:1000 tries more."""

import random
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from generated import stories
from generated.running import seeds

import fuseflow as tf

CPUS = "/cpu:0", "/cpu:1"


def in_threads(functions):
    with ThreadPoolExecutor(len(functions)) as pool:
        return [future.result() for future in [pool.submit(function) for function in functions]]


@pytest.fixture(params=["cpu", "interpreter", "cuda-emulator", "two devices"])
def setting(request, monkeypatch):
    is_split = request.param == "two devices"
    monkeypatch.setenv("FUSEFLOW_BACKEND", "cpu" if is_split else request.param)
    with tf.Session(config=tf.ConfigProto(device_count={"CPU": 1 + is_split})) as session:
        yield session, CPUS if is_split else ("",)


@pytest.mark.parametrize("seed", seeds(8))
def test_a_run_sees_what_others_write_while_it_waits(setting, seed):
    stories.check_meddling(seed, *setting)


@pytest.mark.parametrize("seed", seeds(3))
def test_threads_lose_no_locked_update(setting, seed):
    stories.check_totals(seed, setting[0], in_threads, setting[1])


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs POSIX timers")
@pytest.mark.parametrize("backend", ["cpu", "interpreter", "cuda-emulator"])
@pytest.mark.parametrize("seed", seeds(4))
def test_ctrl_c_leaves_whole_writes(backend, seed, monkeypatch):
    monkeypatch.setenv("FUSEFLOW_BACKEND", backend)
    rng = random.Random(seed)

    def interrupted(function):
        with pytest.raises(KeyboardInterrupt):
            # Python drops an interrupt that comes in a finalizer, so the timer repeats.
            signal.setitimer(signal.ITIMER_PROF, rng.uniform(0.001, 0.01), 1)
            while True:
                function()
        signal.setitimer(signal.ITIMER_PROF, 0)

    handler = signal.signal(signal.SIGPROF, lambda *_: signal.raise_signal(signal.SIGINT))
    try:
        with tf.Session() as session:
            stories.check_interrupts(seed, session, interrupted)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, handler)
