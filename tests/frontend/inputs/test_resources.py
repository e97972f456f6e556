"""Priority queues, accumulators, staging areas, critical sections and session tensors."""

import contextlib
import gc
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import resource_programs as programs
from real_tensorflow import needs_tensorflow, run_in_tensorflow
from recording import recorded

import fuseflow as tf

NAMES = [program.__name__ for program in programs.PROGRAMS]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    with contextlib.chdir(folder := tmp_path_factory.mktemp("resources")):
        yield folder


@pytest.fixture(scope="module")
def ours(folder):
    return {program.__name__: programs.write(tf, program, str(folder / "ours")) for program in programs.PROGRAMS}


@pytest.fixture(scope="module")
def theirs(folder):
    program = """
        from resource_programs import *
        result = {program.__name__: write(tf, program, "theirs") for program in PROGRAMS}
    """
    return recorded("resources", program, folder)


@pytest.mark.parametrize("name", NAMES)
def test_a_program_and_its_graphs_give_the_results_of_tensorflow(folder, ours, theirs, name):
    assert ours[name] == theirs[name]
    assert programs.read(tf, name, folder / "ours") == theirs[name]
    assert programs.read(tf, name, folder / "theirs") == theirs[name]


@needs_tensorflow
def test_tensorflow_runs_our_graphs(folder, ours):
    program = f"from resource_programs import *\nresult = {{name: read(tf, name, 'ours') for name in {NAMES}}}"
    assert run_in_tensorflow(program, folder) == ours


@pytest.mark.parametrize("kind", ["dense", "sparse", "peek", "priority"])
def test_one_run_can_wait_for_what_it_gives_later(kind):
    if kind == "dense":
        held = tf.ConditionalAccumulator(tf.float32)
        taken, given = held.take_grad(2), [held.apply_grad([x]) for x in (1.0, 3.0)]
    elif kind == "sparse":
        held = tf.SparseConditionalAccumulator(tf.float32)
        taken, given = held.take_grad(2).values, [held.apply_grad([4], [x]) for x in (1.0, 3.0)]
    elif kind == "peek":
        area = tf.contrib.staging.StagingArea([tf.float32])
        taken, given = area.peek(1)[0], [area.put([[x]]) for x in (1.0, 2.0)]
    else:
        queue = tf.PriorityQueue(2, [tf.float32], [[]])
        taken, given = queue.dequeue_many(2)[1][:1], [queue.enqueue([int(x), x]) for x in (3.0, 2.0)]
    assert tf.Session().run([taken, given], options=tf.RunOptions(timeout_in_ms=20_000))[0] == [2.0]


def test_a_put_waits_for_memory_and_one_that_timed_out_adds_nothing():
    area = tf.contrib.staging.StagingArea([tf.float32], memory_limit=12)
    put, get, size = area.put([tf.ones(2)]), area.get(), area.size()
    with tf.Session() as session:
        session.run(put)
        with pytest.raises(tf.errors.DeadlineExceededError):
            session.run(put, options=tf.RunOptions(timeout_in_ms=50))
        session.run(get)
        assert session.run(size) == 0


def test_the_rows_of_a_sparse_gradient_may_repeat_and_be_in_any_order():
    held, session = tf.SparseConditionalAccumulator(tf.float32), tf.Session()
    session.run([held.apply_grad([3, 1, 3], [1.0, 2.0, 4.0]), held.apply_grad([3], [1.0])])
    taken = session.run(held.take_grad(2))
    assert (taken.indices.tolist(), taken.values.tolist()) == ([1, 3], [2.0, 3.0])


@pytest.mark.parametrize("use_resource", [False, True])
def test_runs_take_turns_in_a_critical_section_and_one_that_fails_leaves_it(use_resource):
    count, fails = tf.Variable(0, use_resource=use_resource), tf.placeholder_with_default(False, [])

    def slowly(x, fails):
        time.sleep(0.001)
        assert not fails
        return np.int32(x + 1)

    step = tf.CriticalSection().execute(
        lambda: count.assign(tf.reshape(tf.py_func(slowly, [count, fails], tf.int32), []))
    )
    with tf.Session() as session, ThreadPoolExecutor(4) as threads:
        session.run(count.initializer)
        with pytest.raises(tf.errors.UnknownError):
            session.run(step, {fails: True})
        options = tf.RunOptions(timeout_in_ms=20_000)
        assert sorted(threads.map(lambda _: session.run(step, options=options), range(40))) == list(range(1, 41))


def test_sections_refuse_deadlocks_and_shared_resources():
    first, second, count = tf.CriticalSection(), tf.CriticalSection(), tf.Variable(0, use_resource=True)
    with pytest.raises(ValueError, match="deadlock"):
        first.execute(lambda: first.execute(lambda: 1))
    first.execute(lambda: count + 1)
    with pytest.raises(ValueError, match="exclusive_resource_access"):
        second.execute(lambda: count + 1, exclusive_resource_access=False)


def test_a_session_keeps_a_tensor_as_long_as_its_handle():
    x, word = tf.placeholder(tf.float32), tf.placeholder(tf.string)
    holder, kept = tf.get_session_tensor("", tf.float32)
    with tf.Session() as session:
        handle, words = session.run([tf.get_session_handle(x * 2), tf.get_session_handle(word)], {x: [1, 2], word: "a"})
        assert handle.eval().tolist() == session.run(kept, {holder: handle.handle}).tolist() == [2, 4]
        assert session.run(x + 1, {x: handle}).tolist() == [3, 5]
        assert words.eval() == session.run(word + "", {word: words}) == b"a"
        name, raw = handle.handle, words.get_raw_handle()
        del handle, words
        gc.collect()
        with pytest.raises(tf.errors.InvalidArgumentError, match="not in the session"):
            session.run(kept, {holder: name})
        holder, delete = tf.delete_session_tensor(raw)
        session.run(delete, {holder: raw})
        with pytest.raises(tf.errors.InvalidArgumentError, match="not in the session"):
            session.run(delete, {holder: raw})


def test_printing_goes_to_its_stream_even_from_a_function_that_does_not_wait_for_it(capsys, caplog):
    def shown(x):
        tf.print("x:", x, output_stream=sys.stdout)
        tf.print([x])
        tf.print("logged", x, output_stream=tf.logging.error)
        return x

    tf.Session().run(tf.data.Dataset.range(2).map(shown).batch(2).make_one_shot_iterator().get_next())
    assert capsys.readouterr() == ("x: 0\nx: 1\n", "[0]\n[1]\n")
    assert caplog.messages == ["logged 0", "logged 1"]
