"""Keeps LLVM 22 from reading the lanes that a masked load leaves out, which may be on a page that faults.

With AVX-512, it folds such a load into a user that has the same mask, even a shuffle, which then reads every lane. It
folds only a load that has one user, so each is given a second, which makes no code.

With AVX alone, it may read a whole register if it finds late that the mask is false throughout. So those loads are
written as AVX's own instruction, which it leaves as it is.
"""

from __future__ import annotations

import re

from fuseflow.backends import llvm

_MASKED_LOAD = re.compile(
    r"^(?P<name>%\w+) = call (?P<type><(?P<lanes>\d+) x \w+>) @llvm\.masked\.load\.\S+"
    r"\((?P<address>ptr \S+), i32 (?P<size>\d+), (?P<mask><\d+ x i1> .+), (?P=type) .+\)$",
    re.MULTILINE,
)
_AVX_TYPES = {4: ("float", "ps"), 8: ("double", "pd")}  # by an element's size. It has no load for smaller ones


def with_safe_loads(text: str, machine: llvm.Machine) -> str:
    declarations: dict[str, None] = {}

    def used_twice(load: re.Match[str]) -> str:
        declarations["declare void @llvm.fake.use(...)"] = None
        return f"{load[0]}\ncall void (...) @llvm.fake.use({load['type']} {load['name']})"

    if machine.has("avx"):
        rewrite = used_twice if machine.has("avx512f") else lambda load: _as_avx(load, declarations)
        text = _MASKED_LOAD.sub(rewrite, text)
    return "\n".join([text, *declarations])


def _picks(lanes: list[int]) -> str:
    return f"<{len(lanes)} x i32> <{', '.join(f'i32 {lane}' for lane in lanes)}>"


def _as_avx(load: re.Match[str], declarations: dict[str, None]) -> str:
    """One instruction for each register that the load fills. Its lanes are a power of two."""
    name, lanes, size = load["name"], int(load["lanes"]), int(load["size"])
    if size not in _AVX_TYPES:
        return load[0]
    (element, suffix), width = _AVX_TYPES[size], (32 if lanes * size > 16 else 16) // size
    callee = f"<{width} x {element}> @llvm.x86.avx.maskload.{suffix}{'.256' if width * size == 32 else ''}"
    signs = f"<{width} x i{8 * size}>"
    declarations[f"declare {callee}(ptr, {signs})"] = None

    # The mask is split before it is widened, as LLVM does for its other users, so that they share the work.
    lines, parts = [], []
    for start in range(0, lanes, width):
        part, picks = f"{name}.{start}", _picks([min(start + lane, lanes) for lane in range(width)])
        lines += [
            f"{part}.mask = shufflevector {load['mask']}, <{lanes} x i1> zeroinitializer, {picks}",
            f"{part}.signs = sext <{width} x i1> {part}.mask to {signs}",
            f"{part}.at = getelementptr {element}, {load['address']}, i64 {start}",
            f"{part} = call {callee}(ptr {part}.at, {signs} {part}.signs)",
        ]
        parts.append(part)
    while len(parts) > 1:
        half, picks = f"<{width} x {element}>", _picks(list(range(2 * width)))
        lines += [f"{a}.two = shufflevector {half} {a}, {half} {b}, {picks}" for a, b in zip(parts[::2], parts[1::2])]
        parts, width = [f"{a}.two" for a in parts[::2]], 2 * width
    whole = f"<{width} x {element}>"
    lines += [
        f"{name}.all = shufflevector {whole} {parts[0]}, {whole} poison, {_picks(list(range(lanes)))}",
        f"{name} = bitcast <{lanes} x {element}> {name}.all to {load['type']}",
    ]
    return "\n".join(lines)
