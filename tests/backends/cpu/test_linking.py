"""Routines that are compiled together, on other threads, and found again."""

import ctypes
import itertools
import multiprocessing
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from fuseflow.backends.cpu import linking
from fuseflow.backends.cpu.linking import Linking
from fuseflow.backends.cpu.routines import Routine
from fuseflow.ir.program import INT64
from fuseflow.native import llvm

_numbers = itertools.count(1000)
DEFINED = []


def constant(number):
    def define(source, name):
        DEFINED.append(number)
        source.function(name, [], INT64).finish(number)

    return Routine(f"constant_{number}", define)


def values(numbers):
    libraries = Linking(map(constant, numbers)).finish()
    return [ctypes.CFUNCTYPE(ctypes.c_int64)(library.addresses[name])() for name, library in libraries.items()]


def fresh(count):
    return list(itertools.islice(_numbers, count))


def forget():
    linking._linked.clear()
    DEFINED.clear()


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("FUSEFLOW_CACHE_DIR", str(tmp_path))
    forget()
    return tmp_path


def test_another_step_finds_any_routine_of_a_module_on_disk():
    numbers, others = fresh(40), fresh(2)
    assert values(numbers) == numbers
    forget()
    assert values(wanted := numbers[::-3] + others) == wanted
    assert others == DEFINED


def test_a_lost_module_is_compiled_again_whatever_points_to_it(folder):
    numbers = fresh(40)
    values(numbers)
    max(folder.glob("*/*"), key=lambda path: path.stat().st_size).unlink()
    forget()
    assert values(numbers[:1] + numbers[::7][1:]) == numbers[::7]  # its first routine may now lead another module
    forget()
    assert values(numbers) == numbers
    assert 0 < len(DEFINED) <= linking.MAX_ROUTINES_OF_A_MODULE


def test_nothing_waits_for_the_machine_code_that_another_thread_makes(monkeypatch):
    (on_disk,), slow, quick = fresh(1), fresh(1), fresh(1)
    values([on_disk])
    forget()
    function, started, may_end = llvm.ffi.lib.LLVMPY_TargetMachineEmitToMemory, threading.Event(), threading.Event()
    emit = function._cfn

    def first_is_slow(*arguments):
        if not started.is_set():
            started.set()
            may_end.wait(60)
        return emit(*arguments)

    monkeypatch.setattr(function, "_cfn", first_is_slow)
    with ThreadPoolExecutor(1) as pool:
        pending = pool.submit(values, slow)
        assert started.wait(60)
        assert values([on_disk, *quick]) == [on_disk, *quick] and not pending.done()
        may_end.set()
        assert pending.result() == slow


def test_it_compiles_where_no_thread_can_be_started(monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert values(numbers := fresh(9)) == numbers


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_finishes_what_its_parent_started():
    started = Linking(map(constant, fresh(30)))

    def finish():
        assert len(started.finish()) == 30 and values(numbers := fresh(5)) == numbers

    child = multiprocessing.get_context("fork").Process(target=finish)
    child.start()
    finish()
    child.join()
    assert child.exitcode == 0
