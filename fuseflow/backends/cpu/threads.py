"""Generates the code that runs a kernel's blocks, alone or on a pool of threads.

Each thread has a share of the blocks, the same from one kernel to the next so that its rows stay in its cache, and
takes from the others' when it has none left. The caller waits for blocks, never for workers, and runs alone if the pool
is busy. Workers spin for a moment, then sleep on a lock that the pool's owner provides.
"""

from __future__ import annotations

from fuseflow.backends.code import POINTER, Function, Source, Vec
from fuseflow.backends.cpu.bytecode import BRANCHES, MAX_ARGUMENTS
from fuseflow.backends.cpu.pools import LINE, Own, Shared
from fuseflow.backends.cpu.source import CpuSource
from fuseflow.ir.program import INT32, INT64
from fuseflow.native import llvm

SPINS = 30_000  # some hundreds of microseconds: the time between two steps of a training loop
NAP_MICROSECONDS = 20
# These flush denormals, round to nearest and trap nothing, whatever the caller has set.
_X86_MODE, _ARM_MODE = 0x9FC0, 1 << 24


def word(code: Function, array: Vec, position: Vec | int) -> Vec:
    return code.load(array.at(position, INT64), INT64)


def flush_denormals(code: Function, machine: llvm.Machine) -> Vec:
    """Gives the mode that was set before, for `set_float_mode`."""
    if machine.triple.startswith("x86"):
        code.call("llvm.x86.sse.stmxcsr", [place := code.array(1, INT32)])
        mode = code.load(place, INT32)
        set_float_mode(code, machine, code.constant(_X86_MODE, INT32))
    else:
        mode = code.call("llvm.aarch64.get.fpcr", [], INT64)
        set_float_mode(code, machine, code.vec(_ARM_MODE))
    return mode


def set_float_mode(code: Function, machine: llvm.Machine, mode: Vec) -> None:
    if machine.triple.startswith("x86"):
        code.store(place := code.array(1, INT32), mode)
        code.call("llvm.x86.sse.ldmxcsr", [place])
    else:
        code.call("llvm.aarch64.set.fpcr", [mode])


def _pause(code: Function, machine: llvm.Machine) -> None:
    if machine.triple.startswith("x86"):
        code.call("llvm.x86.sse2.pause", [])
    else:
        code.call("llvm.aarch64.hint", [code.constant(1, INT32)])


def _record(pool: Vec, thread: Vec) -> Vec:
    return pool.at(thread * LINE + Shared.RECORDS, INT64)


def _acquire(code: Function, pool: Vec, record: Vec, microseconds: int) -> None:
    arguments = [word(code, record, Own.LOCK), code.vec(microseconds), code.constant(0, INT32)]
    code.call(word(code, pool, Shared.ACQUIRE).to(POINTER), arguments, INT32)


def _define_run_block(source: Source) -> None:
    code = source.function("run_block", [POINTER, POINTER, INT64, INT64], prefix="internal")
    launch, registers, number, thread = code.params

    def register(words: Vec, position: Vec | int) -> Vec:
        return word(code, registers, word(code, words, position))

    with code.when(word(code, launch, 3).eq(BRANCHES)):
        with code.loop(word(code, launch, number + 4), word(code, launch, number + 5)) as i:
            code.call("run_block", [launch.at(word(code, launch, i), INT64), registers, 0, 0])
        code.finish()
    begin = number * register(launch, 1)
    end, scratch = code.minimum(begin + register(launch, 1), register(launch, 0)), thread * register(launch, 2)
    arguments, position = code.array(MAX_ARGUMENTS, INT64), code.cell(4)
    with code.loop(0, word(code, launch, 3)):
        call = launch.at(position.get(), INT64)
        count, scale, span = word(code, call, 3), register(call, 1), register(call, 2)
        with code.loop(0, count) as i:
            base, offset, row_bytes = (register(call, 3 * i + 5 + part) for part in range(3))
            shift = code.select(row_bytes.eq(0), 0, scratch - begin * row_bytes)
            code.store(arguments.at(i, INT64), base + offset + shift)
        first, last = code.cell(begin * scale), code.cell(end * scale)
        with code.when(span > 1):
            first.set(begin // span * scale)
            last.set(end // span * scale)
        with code.when(first.get() < last.get()):
            parameters = call.at(3 * count + 5, INT64)
            code.call(register(call, 0).to(POINTER), [arguments, first.get(), last.get(), parameters, registers])
        position.set(position.get() + 3 * count + 5 + word(code, call, 4))


def _define_take_blocks(source: Source) -> None:
    code = source.function("take_blocks", [POINTER, INT64], prefix="internal")
    pool, thread = code.params
    threads = word(code, pool, Shared.THREADS)

    def is_spent(share: Vec) -> Vec:
        return (share & 0xFFFFFFFF) >= (share >> 32)

    with code.loop(thread, thread + threads) as owner, code.forever() as spent:
        address = _record(pool, code.select(owner < threads, owner, owner - threads))
        code.jump(spent, is_spent(code.atomic_load(address)))
        share = code.atomic("add", address, 1)
        code.jump(spent, is_spent(share))
        # A kernel cannot end while one of its blocks is claimed, so these are that kernel's.
        launch, registers = (word(code, pool, field).to(POINTER) for field in (Shared.LAUNCH, Shared.REGISTERS))
        code.call("run_block", [launch, registers, share & 0xFFFFFFFF, thread])
        code.atomic("add", pool.at(Shared.UNFINISHED, INT64), -1)


def _define_blocks(source: Source) -> None:
    if all(function.name != "run_block" for function in source.functions):
        _define_run_block(source)
        _define_take_blocks(source)


def define_launch(source: CpuSource) -> None:
    """Adds `launch(description, registers, pool)`."""
    _define_blocks(source)
    code, machine = source.function("launch", [POINTER, POINTER, POINTER], prefix="internal"), source.machine
    launch, registers, pool = code.params
    rows, block = (word(code, registers, word(code, launch, position)) for position in (0, 1))
    with code.when(rows <= block):
        with code.when(rows > 0):
            code.call("run_block", [launch, registers, 0, 0])
        code.finish()
    blocks, threads, alone = (rows + block - 1) // block, word(code, pool, Shared.THREADS), code.fresh("alone")
    code.jump(alone, threads.eq(1) | (blocks > 2**30))
    code.jump(alone, ~code.compare_exchange(pool.at(Shared.BUSY, INT64), code.vec(0), 1))
    for field, value in ((Shared.LAUNCH, launch), (Shared.REGISTERS, registers), (Shared.UNFINISHED, blocks)):
        code.store(pool.at(field, INT64), value)
    code.store(pool.at(Shared.RESTING, INT64), code.vec(0))
    with code.loop(0, threads) as thread:
        first, end = ((blocks * i + threads - 1) // threads for i in (thread, thread + 1))
        code.atomic("xchg", _record(pool, thread), (end << 32) | first)
    code.atomic("add", pool.at(Shared.EPOCH, INT64), 1)
    with code.loop(1, threads) as thread:
        asleep = _record(pool, thread).at(Own.ASLEEP, INT64)
        with code.when(code.atomic_load(asleep).ne(0)), code.when(code.atomic("xchg", asleep, 0).ne(0)):
            code.call(word(code, pool, Shared.RELEASE).to(POINTER), [word(code, _record(pool, thread), Own.LOCK)])
    code.call("take_blocks", [pool, 0])
    spins = code.cell(0)
    with code.forever() as finished:
        code.jump(finished, code.atomic_load(pool.at(Shared.UNFINISHED, INT64)).eq(0))
        _pause(code, machine)
        spins.set(spins.get() + 1)
        with code.when(spins.get() > SPINS):  # the worker may be waiting for this very core
            _acquire(code, pool, _record(pool, code.vec(0)), NAP_MICROSECONDS)
    code.atomic("xchg", pool.at(Shared.BUSY, INT64), 0)
    code.finish()
    code.place(alone)
    with code.loop(0, blocks) as number:
        code.call("run_block", [launch, registers, number, 0])


def define_work(source: CpuSource, name: str) -> None:
    """`work(record)` is the life of a worker."""
    _define_blocks(source)
    code, machine = source.function(name, [POINTER]), source.machine
    (record,) = code.params
    pool, asleep = word(code, record, Own.POOL).to(POINTER), record.at(Own.ASLEEP, INT64)
    epoch = pool.at(Shared.EPOCH, INT64)
    flush_denormals(code, machine)
    with code.forever():
        seen, offered = code.atomic_load(epoch), code.fresh("offered")
        with code.when(code.atomic_load(pool.at(Shared.CLOSING, INT64)).ne(0)):
            code.finish()
        code.call("take_blocks", [pool, word(code, record, Own.NUMBER)])
        tired = code.fresh("tired")
        with code.loop(0, SPINS):
            code.jump(offered, code.atomic_load(epoch).ne(seen))
            code.jump(tired, code.atomic_load(pool.at(Shared.RESTING, INT64)).ne(0))
            _pause(code, machine)
        code.place(tired)
        code.atomic("xchg", asleep, 1)
        with code.when(code.atomic_load(epoch).ne(seen)):
            code.jump(offered, code.atomic("xchg", asleep, 0).ne(0))  # else the lock is being released, so take it
        _acquire(code, pool, record, -1)
        code.place(offered)
