"""The one module that talks to LLVM: text to machine code, and machine code into the process."""

from __future__ import annotations

import functools
import itertools
import os
import threading
import weakref
from dataclasses import dataclass
from typing import Any

import llvmlite.binding as binding

# Held across a fork, so that a child never inherits LLVM in the middle of a call.
_lock = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock._at_fork_reinit)  # type: ignore[attr-defined]
_libraries = itertools.count()

LIBRARIES_OF_A_LINKER = 256
VERSION = ".".join(map(str, binding.llvm_version_info))


@dataclass(frozen=True)
class Machine:
    triple: str
    cpu: str
    features: str = ""

    def has(self, feature: str) -> bool:
        return f"+{feature}" in self.features.split(",")


@functools.cache
def host() -> Machine:
    return Machine(binding.get_process_triple(), binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten())


def _has_jit_link(machine: Machine) -> bool:
    """Small code must lie within 2 GiB of its constants. JITLink maps them together; the older linker maps them apart,
    perhaps on either side of a large array, and then aborts. Windows has only that one.
    """
    return "windows" not in machine.triple


@functools.cache
def _target_machine(machine: Machine) -> Any:
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    target = binding.Target.from_triple(machine.triple)
    model = "small" if _has_jit_link(machine) else "large"
    return target.create_target_machine(machine.cpu, machine.features, opt=2, reloc="pic", codemodel=model)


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


def object_code(text: str, machine: Machine) -> bytes:
    with _lock, binding.create_context() as context, _optimised(text, machine, context) as module:
        return bytes(_target_machine(machine).emit_object(module))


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
        self.addresses: list[int] = [self._linked[name] for name in names]
