"""Which sizes of a step's inputs become symbols. Each miss makes the next version more general, so there are few.

1. The first version is for the exact shapes, and stays in use for them.
2. A size that has then changed is a symbol. Sizes that have always been equal share one.
3. A symbol's range starts at 2 while it can, since 0 and 1 change what broadcasting means, and knowing that they cannot
   come gives quicker code. Questions that the ranges leave open are answered for the sizes at hand, under guards.
4. If the answers keep changing, the last version asks no questions: it leaves each to the run.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping

from fuseflow.ir import Symbol

MAX_NARROW_VERSIONS = 2  # after so many, every symbol's range starts at 1, or at 0 once any size has been 0
MAX_GUARDED_VERSIONS = 5
MIN_LARGE_SIZE = 32  # of several sizes that change, one that has never been smaller is not expected to reach 1


class SizeHistory:
    """The shapes of the inputs at each run that no version served for their sake."""

    def __init__(self) -> None:
        self._misses: list[Mapping[Hashable, tuple[int, ...]]] = []

    def note(self, shapes: Mapping[Hashable, tuple[int, ...]]) -> None:
        if shapes in self._misses:
            self._misses.remove(shapes)
        self._misses.append(shapes)

    def forget_last(self) -> None:
        """Its shapes were refused, so they must not make later versions more general, and slower."""
        self._misses.pop()

    def complete(self, shapes: Mapping[Hashable, tuple[int, ...]]) -> None:
        """Adds to the last note, once lowering has shown which variables the step uses."""
        self._misses[-1] = {**self._misses[-1], **shapes}

    @property
    def answers_keep_changing(self) -> bool:
        return len(self._misses) > MAX_GUARDED_VERSIONS

    def symbols(self) -> dict[tuple[Hashable, int], Symbol]:
        """By input and axis, for the shapes that were noted last."""
        groups: dict[tuple[int | None, ...], list[tuple[Hashable, int]]] = {}
        for source, shape in self._misses[-1].items():
            earlier = [miss.get(source, ()) for miss in self._misses]
            for axis in range(len(shape)):
                sizes = tuple(each[axis] if len(each) == len(shape) else None for each in earlier)
                if len(set(sizes) - {None}) > 1:
                    groups.setdefault(sizes, []).append((source, axis))
        # One size that changes is usually a batch. A batch of one deserves its own version, as an exact shape does.
        is_narrow = len(groups) == 1 and len(self._misses) <= MAX_NARROW_VERSIONS + 1
        has_been_empty = self.answers_keep_changing or any(0 in sizes for sizes in groups)
        symbols = {}
        for sizes, axes in groups.items():
            known = [size for size in sizes if size is not None]
            if is_narrow and known[-1] < 2:
                continue
            is_large = is_narrow or (len(self._misses) <= MAX_NARROW_VERSIONS and min(known) >= MIN_LARGE_SIZE)
            symbol = Symbol("n", 2 if is_large else 0 if has_been_empty else 1, seen=max(known[-1], 2))
            symbols.update(dict.fromkeys(axes, symbol))
        return symbols
