"""Datasets of the records in files. Their buffer sizes are hints."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.formats.plain_records import fixed_blocks, line_blocks
from fuseflow.formats.records import record_blocks
from fuseflow.frontend.chunks.columns import Chunk
from fuseflow.frontend.data.arguments import scalar
from fuseflow.frontend.data.chunked import Blocks, Stream
from fuseflow.frontend.data.dataset import Dataset
from fuseflow.frontend.data.functions import Context, Recipe
from fuseflow.frontend.data.interleaving import Interleaved, Opener
from fuseflow.frontend.graph.composites import TensorSpec
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays
from fuseflow.refusals import invalid

BUFFER_BYTES = np.int64(2**18)  # what TensorFlow is asked to use, when it runs an exported graph


class _FileDataset(Dataset):
    """`read(path, compression, *sizes)` gives a file's records, in blocks. Files read in parallel take turns."""

    def __init__(
        self,
        op_type: str,
        names: Any,
        compression: Any,
        parallel: Any,
        read: Callable[..., Iterator[list[bytes]]],
        **given: Any,
    ) -> None:
        spec = TensorSpec(TensorShape([]), dtypes.string)
        kind = scalar("" if compression is None else compression, "compression_type", dtypes.string)
        sizes = [scalar(0 if size is None else size, name) for name, size in given.items()]

        def in_turn(paths: Tensor) -> Dataset:
            def start(context: Context) -> Stream:
                if (compression := context.values[kind].item()) not in (b"", b"GZIP", b"ZLIB"):
                    raise invalid(f"Unsupported compression_type {compression!r}")
                options = compression.decode(), *(int(context.values[size]) for size in sizes)

                def opener(path: bytes) -> Opener:
                    return lambda: Blocks(map(Chunk.of_strings, read(path, *options)))

                return Interleaved(map(opener, context.values[paths].ravel().tolist()))

            inputs = [paths, *sizes, BUFFER_BYTES, kind] if sizes else [paths, kind, BUFFER_BYTES]
            return Dataset(spec, Recipe(op_type, inputs), start)

        if not isinstance(names, Dataset):
            names = arrays.reshape(convert_to_tensor(names, dtypes.string), [-1])
            names = names if parallel is None else Dataset.from_tensor_slices(names)
        if not isinstance(names, Dataset):
            records = in_turn(names)
        elif names.output_types is dtypes.string and names.output_shapes.is_compatible_with([]):
            cycle = scalar(1 if parallel is None else parallel, "num_parallel_reads")
            records = names.interleave(in_turn, cycle, 1, cycle)
        else:
            raise TypeError("`filenames` must be a `tf.data.Dataset` of scalar `tf.string` elements.")
        self._become(records)


@export("data.TextLineDataset")
class TextLineDataset(_FileDataset):
    """The lines of text files."""

    def __init__(
        self, filenames: Any, compression_type: Any = None, buffer_size: Any = None, num_parallel_reads: Any = None
    ) -> None:
        super().__init__("TextLineDataset", filenames, compression_type, num_parallel_reads, line_blocks)


@export("data.TFRecordDataset")
class TFRecordDataset(_FileDataset):
    """The records of TFRecord files."""

    def __init__(
        self, filenames: Any, compression_type: Any = None, buffer_size: Any = None, num_parallel_reads: Any = None
    ) -> None:
        super().__init__(
            "TFRecordDataset", filenames, compression_type, num_parallel_reads, lambda path, _: record_blocks(path)
        )


@export("data.FixedLengthRecordDataset")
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
        def read(path: bytes, compression: str, header: int, size: int, footer: int) -> Iterator[list[bytes]]:
            return fixed_blocks(path, size, header, footer, compression=compression, is_strict=True)

        sizes = {"header_bytes": header_bytes, "record_bytes": record_bytes, "footer_bytes": footer_bytes}
        super().__init__("FixedLengthRecordDatasetV2", filenames, compression_type, num_parallel_reads, read, **sizes)
