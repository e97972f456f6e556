"""The processors that a library can be made for, and how it tells whether it is on one."""

from __future__ import annotations

from typing import NamedTuple

from fuseflow.backends.cpu.machine import machine
from fuseflow.native import llvm

_EBX, _ECX, _EDX = 1, 2, 3
# The features that code may use, by the leaf of `cpuid` and the register, with their bits there.
_CPUID = {
    (1, _ECX): {
        "sse3": 0, "ssse3": 9, "fma": 12, "cx16": 13, "sse4.1": 19, "sse4.2": 20, "movbe": 22, "popcnt": 23, "avx": 28,
        "f16c": 29,
    },
    (7, _EBX): {
        "bmi": 3, "avx2": 5, "bmi2": 8, "avx512f": 16, "avx512dq": 17, "avx512ifma": 21, "avx512cd": 28, "avx512bw": 30,
        "avx512vl": 31,
    },
    (7, _ECX): {
        "avx512vbmi": 1, "avx512vbmi2": 6, "gfni": 8, "avx512vnni": 11, "avx512bitalg": 12, "avx512vpopcntdq": 14,
    },
    (7, _EDX): {"avx512fp16": 23},
    (0x80000001, _ECX): {"sahf": 0, "lzcnt": 5},
}  # fmt: skip
_IN_EVERY_X86 = ("64bit", "cmov", "cx8", "fxsr", "mmx", "sse", "sse2")
_AVX_STATE, _AVX512_STATE = 0x06, 0xE6  # the bits of XCR0 by which a system says that it saves those registers

_V2 = "cx16 popcnt sahf sse3 sse4.1 sse4.2 ssse3"
_V3 = f"{_V2} avx avx2 bmi bmi2 f16c fma lzcnt movbe"
_V4 = f"{_V3} avx512bw avx512cd avx512dq avx512f avx512vl"
_X86, _ARM = "x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu"


class Feature(NamedTuple):
    name: str
    leaf: int
    register: int
    bit: int
    state: int


class Processor(NamedTuple):
    machine: llvm.Machine
    description: str

    @property
    def architecture(self) -> str:
        return self.machine.triple.partition("-")[0]

    @property
    def needs(self) -> list[Feature]:
        return [
            Feature(name, *place, bit, _AVX512_STATE if "avx512" in name else _AVX_STATE if "avx" in name else 0)
            for place, bits in _CPUID.items()
            for name, bit in bits.items()
            if self.machine.has(name)
        ]


def _level(cpu: str, features: str, description: str) -> Processor:
    return Processor(llvm.Machine(_X86, cpu, ",".join(f"+{name}" for name in features.split())), description)


PROCESSORS = {
    "sse4": _level("x86-64-v2", _V2, "x86-64 with SSE4.2"),
    "avx2": _level("x86-64-v3", _V3, "x86-64 with AVX2"),
    "avx512": _level("x86-64-v4", _V4, "x86-64 with AVX-512"),
    "arm64": Processor(llvm.Machine(_ARM, "generic", "+neon"), "64-bit Arm"),
}
_OTHER_NAMES = {"x86-64-v2": "sse4", "x86-64-v3": "avx2", "x86-64-v4": "avx512", "aarch64": "arm64"}


def _native(host: llvm.Machine) -> Processor:
    """A feature that the library could not look for is turned off."""
    allowed = {*_IN_EVERY_X86, *(name for bits in _CPUID.values() for name in bits)}
    features = (word if word[1:] in allowed else f"-{word[1:]}" for word in host.features.split(","))
    return Processor(llvm.Machine(_X86, host.cpu, ",".join(features)), f"x86-64 with the features of {host.cpu}")


def processor_named(name: str | None) -> Processor:
    """By default, nearly any of this machine's architecture."""
    if name is None or name == "native":
        if not (host := machine()).triple.startswith("x86"):
            return PROCESSORS["arm64"]
        return _native(host) if name else PROCESSORS["avx2"]
    if (processor := PROCESSORS.get(_OTHER_NAMES.get(name, name))) is None:
        raise ValueError(f"There is no processor {name!r}; choose among native, {', '.join(PROCESSORS)}")
    return processor
