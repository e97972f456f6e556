"""The large blocks of memory that steps share, so that a session holds what its largest needs, and not the sum."""

from __future__ import annotations

import threading
import weakref
from collections import defaultdict
from collections.abc import Callable, Container
from typing import Any, NamedTuple

from fuseflow.backends.cpu.buffers import Copier, Recycler

MIN_SHARED_BYTES = 2**16  # a frame keeps smaller temporaries to itself, so a small step never touches a lock
MAX_SLACK = 4  # a temporary takes no block of more than so many times its size, which a larger one may need
MAX_OTHERS_RECYCLED_BYTES = 2**26  # of results, kept for the steps other than the one that last needed more


class Block(NamedTuple):
    address: int
    size: int
    owner: Any  # what keeps it alive


Allocator = Callable[[int], Block]  # one for each kind of memory


class Arena:
    """Blocks for one run at a time. Frames keep their addresses between runs, for as long as `version` stays."""

    def __init__(self, allocate: Allocator) -> None:
        self.allocate, self.lock, self.version = allocate, threading.Lock(), 0
        self._blocks: dict[int, Block] = {}  # by address

    def block(self, size: int, taken: Container[int]) -> Block:
        """One whose address is not taken. If it has to be made, it replaces one that was nearly large enough."""
        free = {address: block.size for address, block in self._blocks.items() if address not in taken}
        if fitting := [address for address in free if size <= free[address] <= size * MAX_SLACK]:
            return self._blocks[min(fitting, key=free.__getitem__)]
        if outgrown := [address for address in free if size // MAX_SLACK <= free[address] < size]:
            self.version += 1
            del self._blocks[max(outgrown, key=free.__getitem__)]
        block = self.allocate(size)
        return self._blocks.setdefault(block.address, block)


class Lease:
    """The blocks that one frame has of an arena. It holds the arena's lock from `renew` or `block` to `end_run`."""

    def __init__(self, memory: SessionMemory, allocate: Allocator) -> None:
        self.memory, self.allocate = memory, allocate
        self.arena: Arena | None = None
        self.addresses: set[int] = set()
        self._version = 0

    def block(self, size: int) -> Block:
        arena = self.arena = self.arena or self.memory.claim_arena(self.allocate)
        try:
            block = arena.block(size, self.addresses)
        finally:
            self._version = arena.version
        self.addresses.add(block.address)
        return block

    def renew(self, forget: Callable[[], None]) -> None:
        """If another run has the arena, or has replaced a block, the frame is told to `forget` all `addresses`."""
        if (arena := self.arena) is None:
            return
        self.arena = arena if arena.lock.acquire(False) else None
        if self.arena is None or arena.version != self._version:
            forget()
            self.addresses, self._version = set(), arena.version

    def end_run(self) -> None:
        if self.arena:
            self.arena.lock.release()


class Results:
    """The recyclers of one step's results, and of the operands of its host calls."""

    def __init__(self, count: int, memory: SessionMemory) -> None:
        this = weakref.ref(self)
        self.recyclers = [Recycler(lambda: memory.make_room_for(this())) for _ in range(count)]
        self.copier = Copier(lambda: memory.make_room_for(this()))

    @property
    def kept_bytes(self) -> int:
        return sum(block.size for recycler in (*self.recyclers, self.copier) for block in recycler.blocks)

    def forget(self) -> None:
        for recycler in (*self.recyclers, self.copier):
            recycler.blocks = []


class SessionMemory:
    """It owns nothing: memory goes with the last step that uses it."""

    def __init__(self) -> None:
        self._arenas: defaultdict[Allocator, list[weakref.ref[Arena]]] = defaultdict(list)
        self._recycling: list[weakref.ref[Results]] = []  # the latest first

    def claim_arena(self, allocate: Allocator) -> Arena:
        """One that no run is using. The caller releases its lock."""
        arenas = [arena for reference in self._arenas[allocate] if (arena := reference())]
        for arena in arenas:
            if arena.lock.acquire(False):
                return arena
        (arena := Arena(allocate)).lock.acquire()
        self._arenas[allocate] = [*map(weakref.ref, [*arenas, arena])]
        return arena

    def make_room_for(self, results: Results | None) -> None:
        """Called when a step's result needs fresh memory. The steps that needed some longest ago give up theirs."""
        if results is None or (self._recycling and self._recycling[0]() is results):
            return
        kept, room = [results], MAX_OTHERS_RECYCLED_BYTES
        for other in (reference() for reference in self._recycling):
            if other is None or other is results:
                continue
            if (size := other.kept_bytes) <= room:
                kept.append(other)
                room -= size
            else:
                other.forget()
        self._recycling = [*map(weakref.ref, kept)]
