"""The float16 conversions that LLVM calls on an x86 without F16C. The process may have none of its own."""

from __future__ import annotations

import numpy as np

from fuseflow.backends.code import Source
from fuseflow.ir.program import FLOAT16, FLOAT32, INT32

_REBIAS = (127 - 15) << 23
_LEAST_NORMAL, _INFINITY = 0x0400, 0x7C00  # as the bits of a float16
_SINGLE_INFINITY = 0x7F800000


def _define_extend(source: Source) -> None:
    code = source.function("__extendhfsf2", [FLOAT16], FLOAT32, "internal")
    bits = code.params[0].bits(np.uint16).to(INT32)
    size = bits & 0x7FFF
    normal = (size << 13) + code.select(size < _INFINITY, code.constant(_REBIAS, INT32), 2 * _REBIAS)
    denormal = (size.to(FLOAT32) * 2.0**-24).bits(INT32)
    code.finish((code.select(size < _LEAST_NORMAL, denormal, normal) | ((bits ^ size) << 16)).bits(FLOAT32))


def _define_truncate(source: Source) -> None:
    code = source.function("__truncsfhf2", [FLOAT32], FLOAT16, "internal")
    (x,) = code.params
    size = x.bits(INT32) & 0x7FFFFFFF
    magnitude = size.bits(FLOAT32)
    normal = code.minimum((size - _REBIAS + 0xFFF + ((size >> 13) & 1)) >> 13, _INFINITY)  # a tie goes to even
    denormal = (magnitude + 0.5).bits(INT32) & 0x7FF  # the sum's last place is that of a denormal float16
    number = code.select(magnitude < 2.0**-14, denormal, normal)
    bits = code.select(size > _SINGLE_INFINITY, 0x7E00, number) | ((x.bits(INT32) >> 16) & 0x8000)
    code.finish(bits.to(np.uint16).bits(FLOAT16))


def define_conversions(source: Source) -> None:
    _define_extend(source)
    _define_truncate(source)
