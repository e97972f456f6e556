"""Memory for a step's larger temporaries, cut from huge pages. A step that sweeps megabytes of small pages spends a
tenth of its time on translating addresses.

NumPy asks Linux for huge pages only under arrays of 4 MiB and more, so smaller temporaries share such an array. It is
freed with the last of them.
"""

from __future__ import annotations

import itertools
import threading
import weakref

import numpy as np

from fuseflow.ir.alignment import ALIGNMENT, aligned_bytes

HUGE_PAGE_BYTES = 2**21
SLAB_BYTES = 2 * HUGE_PAGE_BYTES
MIN_CUT_BYTES = 2**17
GAP_BYTES = 17 * ALIGNMENT  # between buffers, whose like elements would otherwise compete for the same sets of a cache
GAPS = 16  # by up to so many of which a slab's first buffer is moved


class _Slab(threading.local):
    """The one that this thread is cutting from."""

    owner: weakref.ref[np.ndarray] | None = None
    position = end = 0


_slab, _counter = _Slab(), itertools.count()


def temporary_bytes(size: int) -> np.ndarray:
    if size < MIN_CUT_BYTES:
        return aligned_bytes(size)
    owner = None if _slab.owner is None else _slab.owner()
    if owner is None or _slab.position + size > _slab.end:
        shift = next(_counter) % GAPS * GAP_BYTES
        length = max(SLAB_BYTES, -(-(size + shift) // HUGE_PAGE_BYTES) * HUGE_PAGE_BYTES)
        owner = aligned_bytes(length + HUGE_PAGE_BYTES).base
        assert owner is not None
        start = -owner.ctypes.data % HUGE_PAGE_BYTES
        if size > HUGE_PAGE_BYTES:  # nothing else may keep so much memory alive
            return owner[start + shift : start + shift + size]
        _slab.owner, _slab.position, _slab.end = weakref.ref(owner), start + shift, start + length
    start = _slab.position
    _slab.position += -(-size // ALIGNMENT) * ALIGNMENT + GAP_BYTES
    return owner[start : start + size]
