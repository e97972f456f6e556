"""How many elements to give a program at a time."""

from __future__ import annotations

import functools

import numpy as np

FIRST_CHUNK = 4  # elements, which may turn out to be large or slow
PIECE_SECONDS = 4e-3  # a chunk's own cost is then a few percent, and nobody waits long for work done ahead
MAX_BYTES = 2**23  # of a chunk's columns together
LARGEST_POOLED_BYTES = 2**25 - 2**16


@functools.cache
def keep_freed_memory() -> None:
    """Stops glibc from giving each chunk's memory back to the system, after which the next would fault it in again.

    It does that for blocks larger than any that it has seen freed, up to 32 MiB. No page of this one is touched.
    """
    np.empty(LARGEST_POOLED_BYTES, np.uint8)


class Cost:
    """What an element has taken lately."""

    seconds = 0.0
    _bytes = 0.0
    _is_new = True

    def note(self, count: int, seconds: float, size: int) -> None:
        """The first run has loaded code, so its time is left out. One that was held up counts for little."""
        if not self._is_new:
            self.seconds = min(seconds / count, 2 * self.seconds) if self.seconds else seconds / count
        self._bytes, self._is_new = max(size / count, self._bytes / 2), False

    def limit(self) -> int:
        """The most that a chunk may have."""
        return FIRST_CHUNK if self._is_new else max(1, int(MAX_BYTES / (self._bytes + 1)))

    def piece(self) -> int:
        """How many are worth doing ahead, or on another thread."""
        return max(1, min(self.limit(), int(PIECE_SECONDS / self.seconds))) if self.seconds else 1
