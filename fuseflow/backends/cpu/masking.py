"""Masked loads in forms that keep LLVM 22 from reading the lanes left out, which may be on a page that faults.

With AVX-512, it folds such a load into a user that has the same mask, even a shuffle, which then reads every lane. It
folds only a load that has one user, so each is given a second, which makes no code.

With AVX alone, it may read a whole register if it finds late that the mask is false throughout. So those loads are
written as AVX's own instruction, which it leaves as it is.
"""

from __future__ import annotations

import numpy as np

from fuseflow.backends.code import Vec
from fuseflow.ir.program import BOOL, FLOAT32, FLOAT64

# By an element's size. It has none for smaller ones.
AVX_LOADS: dict[int, tuple[np.dtype, str]] = {4: (FLOAT32, "ps"), 8: (FLOAT64, "pd")}


def used_twice(value: Vec) -> Vec:
    value.code.source.declarations["llvm.fake.use"] = "declare void @llvm.fake.use(...)"
    value.code.do(f"call void (...) @llvm.fake.use({value.typed})")
    return value


def avx_masked_load(address: Vec, dtype: np.dtype, mask: Vec) -> Vec:
    """One instruction for each register that the load fills. The mask's lanes are a power of two."""
    code, lanes, size = address.code, mask.lanes, dtype.itemsize
    (element, suffix), width = AVX_LOADS[size], (32 if lanes * size > 16 else 16) // size
    name, off = f"llvm.x86.avx.maskload.{suffix}{'.256' if width * size == 32 else ''}", code.constant(0, BOOL, lanes)
    parts = []
    for start in range(0, lanes, width):
        # The mask is split before it is widened, as LLVM does for its other users, so that they share the work.
        part = mask.shuffle([min(start + lane, lanes) for lane in range(width)], off)
        signs = code.emit(f"sext {part.typed} to <{width} x i{8 * size}>", np.dtype(f"i{size}"), width)
        parts.append(code.call(name, [address.at(start, element), signs], element, width))
    while len(parts) > 1:
        parts = [a.shuffle(range(2 * a.lanes), b) for a, b in zip(parts[::2], parts[1::2])]
    return parts[0].shuffle(range(lanes)).bits(dtype)
