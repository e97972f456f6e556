"""A GPU kernel being written: its parameters, and the operations by which the threads of a block work together."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping

import numpy as np

from fuseflow.backends.code import POINTER, Function, Source, Vec, stored_as
from fuseflow.ir import plan as p
from fuseflow.ir.dims import Atom, Symbol
from fuseflow.ir.program import BOOL, INT32, INT64
from fuseflow.native import llvm

ENTRY = "entry"
THREADS = 256  # in every block
WARP = 32
VECTOR_BYTES = 16  # the widest access, and what every buffer is aligned to

# The limits of every GPU that is supported.
MAX_PARAMETERS = 512  # of 8 bytes each
MAX_SHARED_BYTES = 48 * 1024
MAX_BLOCKS = 2**31 - 1


class Kernel(ABC):
    thread: Vec  # int32, as is `block`
    block: Vec

    def __init__(self, arguments: Mapping[Hashable, np.dtype], name: str = ENTRY, source: Source | None = None) -> None:
        """`arguments` says what each parameter is: a symbol, a `Pointer`, or whatever else the caller needs."""
        self.name, self.source = name, source or self._new_source()
        self.code, parameters = self._start(list(arguments.values()))
        self.arguments = dict(zip(arguments, parameters))
        self._shared_bytes = 0

    def _new_source(self) -> Source:
        return Source()

    @abstractmethod
    def _start(self, dtypes: list[np.dtype]) -> tuple[Function, list[Vec]]:
        """The function, and its parameters."""

    @abstractmethod
    def _shared_memory(self, size: int) -> Vec: ...

    @abstractmethod
    def barrier(self) -> None:
        """Waits for all threads of the block, and makes their writes visible."""

    @abstractmethod
    def _shuffle_word(self, word: Vec, distance: int) -> Vec: ...

    def sizes(self, symbols: frozenset[Symbol]) -> dict[Atom, Vec]:
        return {symbol: self.arguments[symbol] for symbol in symbols}

    def pointers(self, call: p.StageCall) -> list[Vec]:
        return [self.arguments[pointer] for pointer in call.pointers]

    def shared(self, count: int, dtype: np.dtype) -> Vec:
        """The start of the block's shared memory, which is made large enough for `count` elements."""
        self._shared_bytes = max(self._shared_bytes, count * dtype.itemsize)
        return self._shared_memory(self._shared_bytes)

    def shuffle(self, value: Vec, distance: int) -> Vec:
        """The scalar that thread `thread ^ distance` has. Every thread of the block must ask."""
        if value.dtype == BOOL:
            return self.shuffle(value.to(stored_as(BOOL)), distance).to(BOOL)
        bits = value.bits(f"i{value.dtype.itemsize}")
        moved = self._shuffle_word(bits.to(INT32), distance)
        if bits.dtype == INT64:
            moved = (self._shuffle_word((bits >> 32).to(INT32), distance).to(INT64) << 32) | moved.bits(np.uint32).to(
                INT64
            )
        return moved.to(bits.dtype).bits(value.dtype)


def ptx_machine(capability: tuple[int, int]) -> llvm.Machine:
    """The driver assembles PTX for any GPU that is as new as the one named, or newer."""
    major = min(capability[0], 9)
    return llvm.Machine("nvptx64-nvidia-cuda", f"sm_{major}0", "+ptx78")


class PtxKernel(Kernel):
    def _start(self, dtypes: list[np.dtype]) -> tuple[Function, list[Vec]]:
        code = self.source.function(self.name, dtypes, prefix="ptx_kernel")
        code.attributes += f' "denormal-fp-math-f32"="preserve-sign,preserve-sign" "nvvm.maxntid"="{THREADS}"'
        self.thread, self.block = (
            code.call(f"llvm.nvvm.read.ptx.sreg.{name}.x", [], INT32) for name in ("tid", "ctaid")
        )
        return code, code.params

    def _shared_memory(self, size: int) -> Vec:
        name = f"{self.name}_tile"
        self.source.declarations[name] = (
            f"@{name} = internal addrspace(3) global [{size} x i8] undef, align {VECTOR_BYTES}"
        )
        return self.code.emit(f"addrspacecast ptr addrspace(3) @{name} to ptr", POINTER)

    def barrier(self) -> None:
        self.code.call("llvm.nvvm.barrier0", [])

    def _shuffle_word(self, word: Vec, distance: int) -> Vec:
        arguments = [self.code.vec(x, INT32) for x in (-1, word, distance, WARP - 1)]
        return self.code.call("llvm.nvvm.shfl.sync.bfly.i32", arguments, INT32)
