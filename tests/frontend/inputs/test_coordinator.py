import threading

import pytest

import fuseflow as tf


def test_join_raises_the_first_error_only():
    coordinator = tf.train.Coordinator()
    with coordinator.stop_on_exception():
        raise KeyError("first")
    coordinator.request_stop(ValueError("second"))
    with pytest.raises(KeyError, match="first"):
        coordinator.join()
    coordinator.clear_stop()
    assert not coordinator.should_stop()


def test_the_end_of_input_is_a_clean_stop():
    coordinator = tf.train.Coordinator()
    coordinator.request_stop(tf.errors.OutOfRangeError(None, None, "end"))
    coordinator.join()
    assert coordinator.should_stop() and coordinator.joined


def test_a_thread_that_outlives_the_grace_period_is_named():
    coordinator, release = tf.train.Coordinator(), threading.Event()
    thread = threading.Thread(target=release.wait, name="straggler")
    thread.start()
    coordinator.request_stop()
    try:
        with pytest.raises(RuntimeError, match="straggler"):
            coordinator.join([thread], stop_grace_period_secs=0)
    finally:
        release.set()


def test_a_looper_runs_until_the_stop():
    coordinator, calls = tf.train.Coordinator(), []

    def step(item):
        calls.append(item)
        if len(calls) == 3:
            coordinator.request_stop()

    tf.train.LooperThread.loop(coordinator, None, step, ["x"])
    coordinator.join()
    assert calls == ["x"] * 3
