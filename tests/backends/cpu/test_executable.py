"""Compiled steps under threads, forks, signals and a lack of memory."""

import gc
import multiprocessing
import signal
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from compiling import module_of
from helpers import normal, run
from python_process import output_of

import fuseflow as tf
from fuseflow.backends.cpu import buffers, executable
from fuseflow.backends.cpu.bytecode import FUEL
from fuseflow.backends.cpu.executable import Frame
from fuseflow.backends.cpu.machine import machine, target_of
from fuseflow.ir.executable import ALONE
from fuseflow.native import llvm
from fuseflow.passes.pipeline import plan_of


@pytest.fixture(autouse=True)
def compiled(monkeypatch):
    monkeypatch.setenv("FUSEFLOW_BACKEND", "cpu")


def centred_squares():
    """A step with several blocks and scratch memory, and its answer in NumPy."""
    x = tf.placeholder(tf.int32, [None, 512])
    y = tf.reduce_sum(tf.square(x - tf.reduce_max(x, 1, keepdims=True)), 1)

    def check(session, seed):
        rows = np.random.default_rng(seed).integers(0, 99, (1000 + seed % 3, 512), np.int32)
        np.testing.assert_array_equal(session.run(y, {x: rows}), np.square(rows - rows.max(1)[:, None]).sum(1))

    return check


def test_eight_threads_share_a_session():
    check = centred_squares()
    with tf.Session() as session, ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda seed: check(session, seed), range(80)))


def test_eight_threads_open_and_close_sessions_while_linkers_come_and_go(monkeypatch):
    def live_once(number):
        with tf.Session(graph=tf.Graph()) as session:
            centred_squares()(session, number)
            x = tf.placeholder(tf.float32, [9])
            assert session.run(tf.reduce_sum(x * number), {x: np.ones(9)}) == 9 * number
        gc.collect(0)

    monkeypatch.setattr(llvm, "LIBRARIES_OF_A_LINKER", 3)
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(live_once, range(32)))


def test_a_spawned_child_runs_after_its_parent_has(tmp_path):
    script = """
        import multiprocessing, numpy as np, fuseflow as tf

        def total(number):
            x = tf.placeholder(tf.int32, [None])
            return tf.Session().run(tf.reduce_sum(x * number), {x: np.ones(10**6, np.int32)})

        if __name__ == "__main__":
            print(total(1), *multiprocessing.get_context("spawn").Pool(1).map(total, [2, 3]))
    """
    assert output_of(tmp_path, "main.py", main=script) == ["1000000 2000000 3000000"]


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_has_threads_of_its_own():
    check = centred_squares()
    with tf.Session() as session:
        check(session, 0)
        child = multiprocessing.get_context("fork").Process(target=lambda: [check(session, i) for i in range(6)])
        child.start()
        check(session, 1)
        child.join()
    assert child.exitcode == 0


@pytest.mark.parametrize(
    "build",
    [tf.reduce_sum, lambda x: tf.reduce_sum(x, 0), lambda x: tf.matmul(x, x, transpose_a=True), tf.nn.softmax],
)
def test_one_thread_and_two_give_the_same_bits(build):
    x, values = tf.placeholder(tf.float32, [20011, 37]), normal(20011, 37)
    y, results = build(x), []
    for threads in (1, 2):
        with tf.Session(config=tf.ConfigProto(intra_op_parallelism_threads=threads)) as session:
            results.append(session.run(y, {x: values}).tobytes())
    assert results[0] == results[1]


def test_ctrl_c_stops_an_endless_loop_and_the_session_goes_on():
    step = tf.placeholder(tf.int32, [])
    count = tf.while_loop(lambda i: i < 10, lambda i: i + step, [0])
    with tf.Session() as session:
        assert session.run(count, {step: 3}) == 12
        handler = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
        try:
            with pytest.raises(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_VIRTUAL, 0.05)
                session.run(count, {step: 0})
        finally:
            signal.signal(signal.SIGVTALRM, handler)
        assert session.run(count, {step: 4}) == 12


def test_a_loop_over_sizes_from_data_pauses_for_signals_by_its_true_work(monkeypatch):
    pauses, serve, length = [], Frame.serve, 2**20

    def counting(frame, number, *arguments):
        pauses.extend([number] * (frame.bytecode.exits[number] is None))
        serve(frame, number, *arguments)

    monkeypatch.setattr(Frame, "serve", counting)
    x = tf.placeholder(tf.float32, [length])
    _, y = tf.while_loop(lambda i, _: i < FUEL // length, lambda i, y: (i + 1, y + 1), [0, tf.boolean_mask(x, x > 0)])
    assert run(y, {x: np.ones(length)})[0] == 1 + FUEL // length
    assert pauses


@pytest.mark.parametrize("huge", [2**25, 2**31, 2**40])  # squared: too much, beyond any address, beyond int64
@pytest.mark.parametrize("is_fetched", [False, True])
@pytest.mark.parametrize("is_from_data", [False, True])
def test_an_allocation_that_cannot_succeed_is_an_error(huge, is_fetched, is_from_data):
    sizes = tf.placeholder(tf.int64, [None])
    size = tf.reduce_max(sizes)
    sums = tf.cumsum(tf.fill([size, size], 1.0), 1)
    y, padding = sums if is_fetched else sums[-1, -1], [0] * 5000 * is_from_data
    with tf.Session() as session:
        with pytest.raises(tf.errors.ResourceExhaustedError):
            session.run(y, {sizes: [huge, *padding]})
        assert np.max(session.run(y, {sizes: [3, *padding]})) == 3


def test_denormals_flush_in_a_run_and_nowhere_else():
    tiny = np.full(300_000, 1e-38, np.float32)
    x, ok = tf.placeholder(tf.float32, tiny.shape), tf.placeholder(tf.bool, [])

    def keeps_denormals():
        return (tiny[:1] * np.float32(0.5)).view(np.int32)[0] != 0

    in_host_call = tf.py_func(lambda _: keeps_denormals(), [x * 3], tf.bool)
    with tf.Session() as session:
        halved, kept = session.run([x * 0.5, in_host_call], {x: tiny * 2 - tiny / 2})
        assert kept and keeps_denormals() and not halved.view(np.int32).any()
        with pytest.raises(tf.errors.InvalidArgumentError):
            session.run([x * 0.5, tf.Assert(ok, [ok])], {x: tiny, ok: False})
        assert keeps_denormals()


def test_a_new_block_is_in_use_before_another_thread_can_see_it():
    class Interrupted(buffers.Recycler):
        def __setattr__(self, name, value):
            super().__setattr__(name, value)
            if name == "blocks" and len(value) == 1:
                self.meanwhile = make()

    recycler = Interrupted()
    make = recycler.maker((2**12,), np.dtype(np.float32))
    assert not np.shares_memory(make(), recycler.meanwhile)


def test_a_result_is_not_recycled_while_any_view_of_it_is_held():
    x = tf.placeholder(tf.float32, [])
    y = tf.fill([100, 100], x)
    with tf.Session() as session:
        held = [view(session.run(y, {x: i})) for i, view in enumerate([np.transpose, np.diagonal, memoryview] * 3)]
    assert [np.unique(view).tolist() for view in held] == [[i] for i in range(9)]


@pytest.mark.parametrize("step", ["compiled", "one call", "interpreted"])
def test_a_host_calls_operands_are_recycled_unless_it_keeps_them(step):
    x, y, kept, owners = tf.placeholder(tf.float32, [200, 200]), tf.placeholder(tf.float32, [200, 200]), [], []

    def look(a, b):
        assert (a == a[0, 0]).all() and (b == -a).all()
        owners.append(weakref.ref(a.base))
        if a[0, 0] % 3 == 2:
            kept.append([np.diagonal, memoryview][len(kept) % 2](a))
        return b

    second = {"compiled": -x, "one call": y, "interpreted": tf.py_func(np.negative, [x], tf.float32)}[step]
    call = tf.py_func(look, [x, second], tf.float32)
    with tf.Session() as session:
        for i in range(9):
            result = session.run(call, {x: np.full((200, 200), i), y: np.full((200, 200), -i)})
            if i == 1:
                held = result
        assert (held == -1).all() and (result == -8).all()
        assert all(owner() is not None for owner in owners[1:])
        assert len({id(owner()) for owner in owners[1:]}) < 8
    assert [np.unique(view).tolist() for view in kept] == [[2], [5], [8]]


@pytest.mark.parametrize(("size", "count"), [(2**16, 16), (2**19, 4), (2**22, 0)])
def test_few_of_the_copies_that_were_let_go_are_held(monkeypatch, size, count):
    monkeypatch.setattr(buffers, "MAX_COPIES_BYTES", 2**21)
    copier = buffers.Copier()
    owners = [weakref.ref(copy.base) for copy in [copier.copy(np.ones(size, np.uint8)) for _ in range(20)]]
    assert sum(owner() is not None for owner in owners) == count


@pytest.mark.parametrize("writes", [False, True])
def test_a_branch_is_linked_when_first_taken_unless_the_step_writes_variables(monkeypatch, writes):
    linked, link = [], executable.Linking
    monkeypatch.setattr(executable, "Linking", lambda routines: linked.append(list(routines)) or link(linked[-1]))
    x, flag, total = tf.placeholder(tf.float32, [40, 9]), tf.placeholder(tf.bool, []), tf.Variable(np.float32(0))
    y, given = tf.cond(flag, lambda: tf.reduce_max(x, 0), lambda: tf.reduce_min(x * 2, 0)), normal(40, 9)
    fetches, counts = [y, total.assign_add(y[0]) if writes else y], []
    with tf.Session() as session:
        session.run(total.initializer)
        for taken in (True, True, False, True, False):
            wanted = given.max(0) if taken else given.min(0) * 2
            np.testing.assert_array_equal(session.run(fetches, {x: given, flag: taken})[0], wanted)
            counts.append(sum(map(len, linked)))
    assert counts[0] == counts[1] and counts[2] == counts[4] and (counts[1] == counts[2]) == writes


def test_a_plan_keeps_its_bytecode_for_the_next_executable(monkeypatch):
    x, given = tf.placeholder(tf.float32, [30, 30]), normal(30, 30)
    plan = plan_of(module_of([tf.nn.relu(tf.matmul(x, x))]), target_of(machine(), 1))
    executable.bytecode_of(plan)
    monkeypatch.setattr(executable, "Bytecode", pytest.fail)
    (got,) = executable.CpuExecutable(plan, {}, 1).runner({})([given], ALONE)
    np.testing.assert_allclose(got, np.maximum(given @ given, 0), atol=1e-4)
