"""The one module that talks to LLVM: text to machine code, and machine code into the process."""

from __future__ import annotations

import ctypes
import functools
import itertools
import os
import threading
import weakref
from contextlib import suppress
from typing import Any, NamedTuple

import llvmlite.binding as binding
from llvmlite.binding import ffi

_lock = threading.RLock()  # for all but making machine code, which is the only call that takes long
_libraries = itertools.count()

LIBRARIES_OF_A_LINKER = 256
VERSION = ".".join(map(str, binding.llvm_version_info))


class Machine(NamedTuple):
    triple: str
    cpu: str
    features: str = ""

    def has(self, feature: str) -> bool:
        return f",+{feature}," in f",{self.features},"


@functools.cache
def host() -> Machine:
    return Machine(binding.get_process_triple(), binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten())


def _has_jit_link(machine: Machine) -> bool:
    """Small code must lie within 2 GiB of its constants. JITLink maps them together; the older linker maps them apart,
    perhaps on either side of a large array, and then aborts. Windows has only that one.
    """
    return "windows" not in machine.triple


def _new_target_machine(machine: Machine, is_optimised: bool = True) -> Any:
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    target = binding.Target.from_triple(machine.triple)
    model = "small" if _has_jit_link(machine) else "large"
    level = 2 if is_optimised else 0
    return target.create_target_machine(machine.cpu, machine.features, opt=level, reloc="pic", codemodel=model)


_target_machine = functools.cache(_new_target_machine)


def _optimised(text: str, machine: Machine, context: Any) -> Any:
    """Generators emit vectors and hoist for themselves, so a few clean-ups stand in for LLVM's slow pipeline."""
    target = _target_machine(machine)
    module = binding.parse_assembly(text, context)
    module.triple, module.data_layout = machine.triple, str(target.target_data)
    module.verify()
    passes = binding.create_new_module_pass_manager()
    passes.add_sroa_pass()
    passes.add_simplify_cfg_pass()
    passes.run(module, binding.create_pass_builder(target, binding.create_pipeline_tuning_options()))
    return module


def _fully_optimised(module: Any, machine: Machine, vectorises: bool) -> str:
    target, options = _target_machine(machine), binding.create_pipeline_tuning_options(2)
    module.triple, module.data_layout = machine.triple, str(target.target_data)
    options.loop_vectorization = options.loop_interleaving = options.loop_unrolling = vectorises
    options.slp_vectorization = False
    builder = binding.create_pass_builder(target, options)
    builder.getModulePassManager().run(module, builder)
    return str(module)


def extracted(text: str, function: str, name: str) -> str:
    """One function of a module under a new name, with all that it uses. It is optimised, but for no one processor."""
    with _lock, binding.create_context() as context, binding.parse_assembly(text, context) as module:
        for value in (*module.functions, *module.global_variables):
            if value.name == function:
                value.name, value.linkage = name, "external"
            elif not value.is_declaration:
                value.linkage = "internal"
        return _fully_optimised(module, Machine(host().triple, "generic"), vectorises=False)


def vectorised(text: str, machine: Machine) -> str:
    with _lock, binding.create_context() as context, binding.parse_assembly(text, context) as module:
        return _fully_optimised(module, machine, vectorises=True)


class _Emitter:
    """Makes machine code on one thread at a time.

    LLVM may do that on many at once, if each has its own target machine and context. llvmlite allows one, behind a lock
    that linking needs too, so this one call is made without it.
    """

    def __init__(self, machine: Machine, is_optimised: bool) -> None:
        self.kind, self.lock = (machine, is_optimised), threading.RLock()
        self.target = _new_target_machine(machine, is_optimised)

    def emit(self, module: Any) -> bytes:
        with ffi.OutputString() as error:
            buffer = ffi.lib.LLVMPY_TargetMachineEmitToMemory._cfn(self.target, module, 1, error)
            if not buffer:
                raise RuntimeError(str(error))
        try:
            return ctypes.string_at(ffi.lib.LLVMPY_GetBufferStart(buffer), ffi.lib.LLVMPY_GetBufferSize(buffer))
        finally:
            ffi.lib.LLVMPY_DisposeMemoryBuffer(buffer)


_emitters: list[_Emitter] = []


def _idle_emitter(machine: Machine, is_optimised: bool) -> _Emitter:
    """The caller releases its lock."""
    with _lock:
        for emitter in _emitters:
            if emitter.kind == (machine, is_optimised) and emitter.lock.acquire(blocking=False):
                return emitter
        _emitters.append(emitter := _Emitter(machine, is_optimised))
        emitter.lock.acquire()
        return emitter


def _locks() -> list[Any]:
    """After `_lock`, in the order that they are taken. Finalisers hold llvmlite's own, and no other."""
    return [*(emitter.lock for emitter in _emitters), ffi.lib._lock._lock]


def _before_fork() -> None:
    """A child must never inherit LLVM in the middle of a call."""
    _lock.acquire()
    for lock in _locks():
        lock.acquire()


def _after_fork(is_child: bool) -> None:
    for lock in (*_locks(), _lock):
        if is_child:
            lock._at_fork_reinit()  # type: ignore[union-attr]
        else:
            lock.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_before_fork, after_in_parent=lambda: _after_fork(False), after_in_child=lambda: _after_fork(True)
    )


class _Module:
    """Text that has been read and cleaned up. It can be made into machine code once."""

    def __init__(self, text: str, machine: Machine) -> None:
        with _lock:
            context = binding.create_context()
            self.machine, self.module = machine, _optimised(text, machine, context)
        weakref.finalize(self, _close, self.module, context).atexit = False

    def object_code(self, is_optimised: bool) -> bytes:
        emitter = _idle_emitter(self.machine, is_optimised)
        try:
            return emitter.emit(self.module)
        finally:
            emitter.lock.release()


def _close(module: Any, context: Any) -> None:
    module.close()  # while its context is still there
    context.close()


def object_code(text: str, machine: Machine, is_optimised: bool = True) -> bytes:
    return _Module(text, machine).object_code(is_optimised)


class Compilation:
    """Object code that another thread is making."""

    def __init__(self, text: str, machine: Machine, is_optimised: bool, room: threading.Semaphore) -> None:
        self._job = text, machine, is_optimised
        self._code: bytes | None = None
        # The text is read here, as it takes many short calls, after each of which a thread would queue for the GIL.
        self._thread = threading.Thread(None, self._make, "fuseflow-llvm", (_Module(text, machine), room), daemon=False)
        room.acquire()
        try:
            self._thread.start()
        except RuntimeError:  # no more threads can be had, or Python is ending
            room.release()

    def _make(self, module: _Module, room: threading.Semaphore) -> None:
        try:
            with suppress(Exception):
                self._code = module.object_code(self._job[2])
        finally:
            room.release()

    def object_code(self) -> bytes:
        if self._thread.is_alive():
            self._thread.join()
        # If the thread failed, this raises its error. In a forked child the thread is gone, and this does its work.
        return self._code or object_code(*self._job)


class Threads:
    """Runs compilations, at most `count` at a time."""

    def __init__(self, count: int) -> None:
        self.count, self._room = count, threading.Semaphore(count)

    def compile(self, text: str, machine: Machine, is_optimised: bool) -> Compilation:
        """Returns as soon as a thread has taken it."""
        return Compilation(text, machine, is_optimised, self._room)


def assembly(text: str, machine: Machine) -> str:
    with _lock, binding.create_context() as context, _optimised(text, machine, context) as module:
        return str(_target_machine(machine).emit_assembly(module))


@functools.lru_cache(maxsize=1)
def _linker(generation: int) -> Any:
    """A linker never frees its records of a library, so each serves only so many, and goes with the last of them."""
    _target_machine(host())
    return binding.create_lljit_compiler(use_jit_link=_has_jit_link(host()))


def _unlink(linked: Any, linker: Any) -> None:
    linked.close()  # while its linker is still there


class Library:
    """Object code linked into this process. It is unmapped when this object goes."""

    def __init__(self, code: bytes, *names: str) -> None:
        builder = binding.JITLibraryBuilder().add_object_img(code).add_current_process()
        for name in names:
            builder.export_symbol(name)
        with _lock:
            number = next(_libraries)
            self._linker = _linker(number // LIBRARIES_OF_A_LINKER)
            self._linked = builder.link(self._linker, f"library{number}")
        weakref.finalize(self, _unlink, self._linked, self._linker).atexit = False
        self.addresses: dict[str, int] = {name: self._linked[name] for name in names}
