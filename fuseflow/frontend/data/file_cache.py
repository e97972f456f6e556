"""`Dataset.cache` in a file: a checkpoint, with TensorFlow's key for each component of each element."""

from __future__ import annotations

import itertools
import os
import weakref
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from fuseflow import errors
from fuseflow.formats import files
from fuseflow.formats.bundle_reader import BundleReader
from fuseflow.formats.bundle_writer import merge_bundles, remove_bundle, write_bundle
from fuseflow.frontend.data import streams
from fuseflow.frontend.data.chunked import Element, Stream
from fuseflow.frontend.data.interleaving import Opener
from fuseflow.frontend.graph.composites import CompositeSpec, split_up
from fuseflow.refusals import invalid

SHARD_BYTES = 2**26  # so much is held in memory before it is written
ARRAY_OVERHEAD = 256  # about what holding an array and its key costs, besides its data


def cached_in_file(start: Opener, prefix: str, specs: Sequence[Any]) -> Stream:
    """The elements in the file, if a pass has finished it. If not, those of the source, which are written."""
    if files.exists(f"{prefix}.index"):
        return streams.watched(_stored(BundleReader(prefix), specs), 1)
    return streams.stream_of(_Writer(start(), prefix).step)


def _keys(number: int, count: int) -> list[bytes]:
    return [b"%7d_%*d" % (number, len(str(count - 1)), i) for i in range(count)]


def _stored(reader: BundleReader, specs: Sequence[Any]) -> Iterator[Element]:
    parts = [part for spec in specs for part in spec.parts]
    other_elements = f"The cache {reader.prefix} holds elements of another structure; delete it to have it made again"
    for number in itertools.count():
        keys = _keys(number, len(parts))
        if len(reader.table) == number * len(keys):
            return
        if not all(key in reader for key in keys):
            raise invalid(other_elements)
        arrays = list(map(reader.read, keys))
        if not all(x.dtype == p.dtype.numpy and p.shape.is_compatible_with(x.shape) for x, p in zip(arrays, parts)):
            raise invalid(other_elements)
        left = iter(arrays)
        yield [
            spec.from_arrays([next(left) for _ in spec.parts]) if isinstance(spec, CompositeSpec) else next(left)
            for spec in specs
        ]


def _clean_up(lock: str, shards: list[str]) -> None:
    for shard in shards:
        remove_bundle(shard)
    files.remove_if_present(lock)


class _Writer:
    """A pass that is dropped before its end leaves no file."""

    def __init__(self, source: Stream, prefix: str) -> None:
        self.source, self.prefix = source, prefix
        self.pending: list[tuple[bytes, None, np.ndarray]] = []
        self.shards: list[str] = []
        self.count = self.pending_bytes = 0
        self.unlock: weakref.finalize | None = None

    def step(self) -> Element | None:
        if self.unlock is None:
            self._lock()
        if (element := next(self.source, None)) is None:
            self._flush()
            merge_bundles(self.shards, self.prefix, False)
            assert self.unlock is not None
            self.unlock()
            return None
        arrays = split_up(element)
        self.pending += [(key, None, x) for key, x in zip(_keys(self.count, len(arrays)), arrays)]
        self.count += 1
        for x in arrays:
            self.pending_bytes += ARRAY_OVERHEAD + (sum(map(len, x.flat)) if x.dtype == object else x.nbytes)
        if self.pending_bytes >= SHARD_BYTES:
            self._flush()
        return element

    def _lock(self) -> None:
        lock = f"{self.prefix}_0.lockfile"
        if files.exists(lock):
            message = f"Another iterator is writing the cache {self.prefix}. If none is, delete {lock}"
            raise errors.AlreadyExistsError(None, None, message)
        files.write_bytes(lock, b"process %d" % os.getpid())
        self.unlock = weakref.finalize(self, _clean_up, lock, self.shards)

    def _flush(self) -> None:
        self.shards.append(f"{self.prefix}_{len(self.shards)}")
        write_bundle(self.shards[-1], self.pending)
        self.pending, self.pending_bytes = [], 0
