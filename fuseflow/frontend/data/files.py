"""Datasets of the records in files. Their buffer sizes are hints."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.formats.plain_records import read_fixed, read_lines
from fuseflow.formats.records import read_records
from fuseflow.frontend.conversion import convert_to_tensor
from fuseflow.frontend.data import streams
from fuseflow.frontend.data.dataset import AUTOTUNE, Dataset, positive, scalar
from fuseflow.frontend.data.functions import Context, Element, Stream
from fuseflow.frontend.data.structure import TensorSpec
from fuseflow.frontend.inputs.handles import invalid
from fuseflow.frontend.ops import arrays
from fuseflow.frontend.tensor_shape import TensorShape


class _FileDataset(Dataset):
    """`read(path, compression, *sizes)` gives the records of a file. Files read in parallel take turns."""

    def __init__(
        self, filenames: Any, compression: Any, parallel: Any, read: Callable[..., Iterator[bytes]], **sizes: Any
    ) -> None:
        names = filenames
        if not isinstance(names, Dataset):
            names = Dataset.from_tensor_slices(arrays.reshape(convert_to_tensor(names, dtypes.string), [-1]))
        spec = TensorSpec(TensorShape([]), dtypes.string)
        if names.output_types is not dtypes.string or not names.output_shapes.is_compatible_with([]):
            raise TypeError("`filenames` must be a `tf.data.Dataset` of scalar `tf.string` elements.")
        kind = scalar("" if compression is None else compression, "compression_type", dtypes.string)
        cycle = scalar(1 if parallel is None else parallel, "num_parallel_reads")

        def start(context: Context, compression: bytes, cycle: int, *sizes: int) -> Stream:
            if compression not in (b"", b"GZIP", b"ZLIB"):
                raise invalid(f"Unsupported compression_type {compression!r}")

            def opener(name: Element) -> streams.Opener:
                return lambda: ([np.array(x, object)] for x in read(name[0].item(), compression.decode(), *sizes))

            cycle = (os.cpu_count() or 1) if cycle == AUTOTUNE else positive(cycle, "num_parallel_reads")
            return streams.interleaved(map(opener, names._open(context)), cycle, 1)

        records = names._then(start, kind, cycle, *map(scalar, sizes.values(), sizes))
        super().__init__(spec, records._needs, records._open)


class TextLineDataset(_FileDataset):
    """The lines of text files."""

    def __init__(
        self, filenames: Any, compression_type: Any = None, buffer_size: Any = None, num_parallel_reads: Any = None
    ) -> None:
        super().__init__(filenames, compression_type, num_parallel_reads, read_lines)


class TFRecordDataset(_FileDataset):
    """The records of TFRecord files."""

    def __init__(
        self, filenames: Any, compression_type: Any = None, buffer_size: Any = None, num_parallel_reads: Any = None
    ) -> None:
        super().__init__(filenames, compression_type, num_parallel_reads, lambda path, _: read_records(path))


class FixedLengthRecordDataset(_FileDataset):
    """The records of binary files, each of which has a header, records of one length, and a footer."""

    def __init__(
        self,
        filenames: Any,
        record_bytes: Any,
        header_bytes: Any = None,
        footer_bytes: Any = None,
        buffer_size: Any = None,
        compression_type: Any = None,
        num_parallel_reads: Any = None,
    ) -> None:
        def read(path: bytes, compression: str, size: int, header: int, footer: int) -> Iterator[bytes]:
            return read_fixed(path, size, header, footer, compression=compression, is_strict=True)

        given = {"record_bytes": record_bytes, "header_bytes": header_bytes, "footer_bytes": footer_bytes}
        sizes = {name: 0 if size is None else size for name, size in given.items()}
        super().__init__(filenames, compression_type, num_parallel_reads, read, **sizes)
