"""Memory that shows stray accesses. One end touches a page that faults, and the other a pattern that is checked."""

import ctypes
import mmap

import numpy as np

POISON = 0xA5
_PAGE, _NO_ACCESS = mmap.PAGESIZE, 0
_protect = ctypes.CDLL(None).mprotect
_protect.argtypes = ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int


class Fences:
    def __init__(self, at_end):
        self.at_end, self.blocks = at_end, []

    def bytes(self, size, alignment=64):
        """Stands in for `aligned_bytes`."""
        length = (size // _PAGE + 3) * _PAGE
        memory = mmap.mmap(-1, length)
        whole = np.frombuffer(memory, np.uint8)
        whole[:] = POISON
        for page in (0, length - _PAGE):
            assert _protect(whole.ctypes.data + page, _PAGE, _NO_ACCESS) == 0
        start = (length - _PAGE - size) // alignment * alignment if self.at_end else _PAGE
        self.blocks.append((memory, start, start + size))
        return whole[start : start + size]

    def copy(self, array):
        if array.dtype == object:
            return array.copy()
        copy = self.bytes(array.nbytes, array.itemsize).view(array.dtype).reshape(array.shape)
        copy[...] = array
        return copy

    def check(self):
        for memory, start, stop in self.blocks:
            around = memory[_PAGE:start] + memory[stop : len(memory) - _PAGE]
            assert around.count(POISON) == len(around), f"a write beside a block of {stop - start} bytes"
