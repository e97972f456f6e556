import gc
import itertools
import weakref

from fuseflow.backends.cpu.slabs import HUGE_PAGE_BYTES, MIN_CUT_BYTES, temporary_bytes
from fuseflow.ir.alignment import ALIGNMENT


def test_blocks_are_aligned_and_apart_and_are_freed_together():
    sizes = [100, MIN_CUT_BYTES + 1, HUGE_PAGE_BYTES, HUGE_PAGE_BYTES + 1, 3 * HUGE_PAGE_BYTES, 999_999] * 5
    blocks = list(map(temporary_bytes, sizes))
    assert [block.size for block in blocks] == sizes
    spans = sorted((block.ctypes.data, block.size) for block in blocks)
    assert all(start % ALIGNMENT == 0 for start, _ in spans)
    assert all(start + size <= following for (start, size), (following, _) in itertools.pairwise(spans))
    last = weakref.ref(blocks[-1].base)
    del blocks
    gc.collect()
    assert last() is None
