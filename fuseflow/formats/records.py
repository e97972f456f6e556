"""TFRecord files: each record is its length, a checksum of that, its bytes and a checksum of those."""

from __future__ import annotations

import functools
import io
import os
import struct
import weakref
import zlib
from collections.abc import Iterator
from typing import Any, BinaryIO

import numpy as np

from fuseflow import errors
from fuseflow.exports import export
from fuseflow.formats import files
from fuseflow.formats.checksums import masked_crc, masked_crcs

MAX_RECORD_BYTES = 2**32  # twice the largest message; a few megabytes of a compressed file can hold this much
BLOCK_BYTES = 2**18  # files are read in such pieces, so that memory follows the bytes there are and not a stated length
FRAMING = 16  # the bytes that a file has for each record, besides its own
_HEADER, _LENGTH = struct.Struct("<QI"), struct.Struct("<Q")
_COMPRESSED_BYTES = 2**15  # read at a time
_GZIP_WINDOW = 16  # what zlib adds to the window's bits to mean gzip's framing
_GZIP_MAGIC = b"\x1f\x8b"
_FLUSH_MARK = b"\0\0\xff\xff"  # how a compressed stream ends when zlib has flushed it


@export("io.TFRecordCompressionType", "python_io.TFRecordCompressionType")
class TFRecordCompressionType:
    NONE = 0
    ZLIB = 1
    GZIP = 2


@export("io.TFRecordOptions", "python_io.TFRecordOptions")
class TFRecordOptions:
    """How a file is compressed. The buffer sizes and `flush_mode` are only hints; the rest go to zlib."""

    compression_type_map = {0: "", 1: "ZLIB", 2: "GZIP"}

    def __init__(
        self,
        compression_type: Any = None,
        flush_mode: int | None = None,
        input_buffer_size: int | None = None,
        output_buffer_size: int | None = None,
        window_bits: int | None = None,
        compression_level: int | None = None,
        compression_method: int | None = None,
        mem_level: int | None = None,
        compression_strategy: int | None = None,
    ) -> None:
        self.get_compression_type_string(compression_type)
        self.compression_type, self.flush_mode = compression_type, flush_mode
        self.input_buffer_size, self.output_buffer_size = input_buffer_size, output_buffer_size
        self.window_bits, self.mem_level = window_bits, mem_level
        self.compression_level, self.compression_method = compression_level, compression_method
        self.compression_strategy = compression_strategy

    @classmethod
    def get_compression_type_string(cls, options: Any) -> str:
        """Which of "", "ZLIB" and "GZIP" is meant by options, a TFRecordCompressionType, such a string or None."""
        kind = options.compression_type if isinstance(options, TFRecordOptions) else options
        name = cls.compression_type_map.get(kind or 0, kind)
        if name not in cls.compression_type_map.values():
            raise ValueError(f'Not a valid compression_type: "{kind}"')
        return name


def _compressor(options: Any) -> Any:
    if not (kind := TFRecordOptions.get_compression_type_string(options)):
        return None
    options = options if isinstance(options, TFRecordOptions) else TFRecordOptions(kind)
    return zlib.compressobj(
        zlib.Z_DEFAULT_COMPRESSION if options.compression_level is None else options.compression_level,
        options.compression_method or zlib.DEFLATED,
        (options.window_bits or zlib.MAX_WBITS) % _GZIP_WINDOW + _GZIP_WINDOW * (kind == "GZIP"),
        options.mem_level or zlib.DEF_MEM_LEVEL,
        options.compression_strategy or zlib.Z_DEFAULT_STRATEGY,
    )


def frame(record: bytes) -> bytes:
    """A record as it stands in a file."""
    if len(record) > MAX_RECORD_BYTES:
        raise ValueError(f"A record has {len(record)} bytes, but the limit is 4 GiB")
    return _HEADER.pack(len(record), _crc_of_length(len(record))) + record + masked_crc(record).to_bytes(4, "little")


@export("io.TFRecordWriter", "python_io.TFRecordWriter")
class TFRecordWriter:
    """Writes records to a new file. It is finished by `close`, or else when the writer or the process goes."""

    def __init__(self, path: files.Path, options: Any = None) -> None:
        self._path, self._compressor = path, _compressor(options)
        self._file = files.open_file(path, "wb")
        self._finish = weakref.finalize(self, _finish, self._file, self._compressor)

    def write(self, record: bytes | str) -> None:
        if not isinstance(record, bytes | bytearray | memoryview | str):
            raise TypeError(f"A record is bytes, not {type(record).__name__}; for a message, use SerializeToString()")
        self._check_open()
        data = frame(record.encode() if isinstance(record, str) else bytes(record))
        with files.os_errors(self._path):
            self._file.write(self._compressor.compress(data) if self._compressor else data)

    def flush(self) -> None:
        self._check_open()
        with files.os_errors(self._path):
            self._file.write(self._compressor.flush(zlib.Z_SYNC_FLUSH) if self._compressor else b"")
            self._file.flush()

    def close(self) -> None:
        with files.os_errors(self._path):
            self._finish()

    def _check_open(self) -> None:
        if self._file.closed:
            raise errors.FailedPreconditionError(None, None, f"The writer of {os.fsdecode(self._path)} is closed")

    def __enter__(self) -> TFRecordWriter:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _finish(file: BinaryIO, compressor: Any) -> None:
    with file:
        file.write(compressor.flush() if compressor else b"")


class _Inflated(io.RawIOBase):
    """Unlike `gzip.GzipFile`, it reads zlib's framing too, and takes a stream that ends where it was flushed."""

    def __init__(self, file: BinaryIO, is_gzip: bool) -> None:
        self._file, self._is_gzip = file, is_gzip
        self._zlib = self._decompressor()
        self._last_bytes = _FLUSH_MARK  # an empty file is not cut short

    def _decompressor(self) -> Any:
        return zlib.decompressobj(zlib.MAX_WBITS + _GZIP_WINDOW * self._is_gzip)

    def _read(self) -> bytes:
        compressed = self._file.read(_COMPRESSED_BYTES)
        self._last_bytes = (self._last_bytes + compressed[-len(_FLUSH_MARK) :])[-len(_FLUSH_MARK) :]
        return compressed

    def _next_member(self) -> bytes:
        """The start of another gzip stream, as after `cat a.gz b.gz`. Zeros may pad the last."""
        compressed = self._zlib.unused_data.lstrip(b"\0")
        while not compressed and (more := self._read()):
            compressed = more.lstrip(b"\0")
        return compressed

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = b""
        while not data:
            if not self._zlib.eof:
                compressed = self._zlib.unconsumed_tail or self._read()
            elif self._is_gzip and (compressed := self._next_member()):
                self._zlib = self._decompressor()
            else:
                break
            data = self._zlib.decompress(compressed, len(buffer))
            if not (data or compressed or self._zlib.eof):
                if self._last_bytes == _FLUSH_MARK:
                    break
                raise EOFError("it ends too soon")
        buffer[: len(data)] = data
        return len(data)


def inflated(file: BinaryIO, compression: str) -> io.BufferedReader:
    """What a "GZIP" or "ZLIB" file holds. Reading raises EOFError if it is cut short, or zlib.error."""
    return io.BufferedReader(_Inflated(file, compression == "GZIP"))


@export("io.tf_record_iterator", "python_io.tf_record_iterator")
def tf_record_iterator(path: files.Path, options: Any = None) -> Iterator[bytes]:
    """The records of a file. Compression is recognised from the first bytes, whatever `options` says."""
    TFRecordOptions.get_compression_type_string(options)
    return read_records(path)


def read_records(path: files.Path, may_be_growing: bool = False) -> Iterator[bytes]:
    """The records of a file. If it `may_be_growing`, one that is cut short at the end is no error."""
    for block in record_blocks(path, may_be_growing):
        yield from block


def record_blocks(path: files.Path, may_be_growing: bool = False) -> Iterator[list[bytes]]:
    """`read_records`, as many at a time as one read of the file completes."""
    with files.reading(path) as file:
        start, count, data = file.peek(256)[:256], 0, b""
        try:
            stream = _uncompressed(file, start)
            while data := _with_record(stream, data, count):
                records, data = _whole_records(data)
                yield records
                count += len(records)
        except EOFError:
            if not may_be_growing:
                raise files.data_loss(f"{os.fsdecode(path)} has a truncated record after {count} whole ones") from None
        except (ValueError, zlib.error) as error:
            problem = f"has a corrupted record after {count} whole ones ({error})"
            if not count:
                what = files.impostor(start) if stream is file else None
                problem = f"is {what or f'corrupt, or not a TFRecord file ({error})'}"
            raise files.data_loss(f"{os.fsdecode(path)} {problem}") from None


def _is_header(data: bytes) -> bool:
    return len(data) == _HEADER.size and masked_crc(data[:8]) == _HEADER.unpack(data)[1]


def _uncompressed(file: BinaryIO, start: bytes) -> Any:
    if len(start) < 2 or _is_header(start[: _HEADER.size]):
        return file
    if start.startswith(_GZIP_MAGIC):
        return inflated(file, "GZIP")
    is_zlib = start[0] % 16 == zlib.DEFLATED and int.from_bytes(start[:2]) % 31 == 0
    return inflated(file, "ZLIB") if is_zlib else file


def _with_record(stream: Any, data: bytes, count: int) -> bytes:
    """`data` and what follows, up to the end of a record or beyond. It is empty at the end, after `count` records."""
    pieces, size, needed = [data], len(data), _HEADER.size
    for is_header in (True, False):
        while size < needed:
            try:
                piece = stream.read1(BLOCK_BYTES)
            except EOFError:
                if size or not count:
                    raise
                return b""  # TensorFlow's flush leaves no mark, but it comes after a whole record
            if not piece:
                if size:
                    raise EOFError
                return b""
            pieces.append(piece)
            size += len(piece)
        if is_header:
            if not _is_header(header := b"".join(piece[: _HEADER.size] for piece in pieces)[: _HEADER.size]):
                raise ValueError("the checksum of a length does not match")
            if (length := _HEADER.unpack(header)[0]) > MAX_RECORD_BYTES:
                raise ValueError(f"it claims {length} bytes, but the limit is 4 GiB")
            needed = FRAMING + length
    return b"".join(pieces)


@functools.lru_cache(4096)
def _crc_of_length(length: int) -> int:
    return masked_crc(_LENGTH.pack(length))


def _whole_records(data: bytes) -> tuple[list[bytes], bytes]:
    """The sound records at its start, of which there must be one, and the rest."""
    records, at, last, length_at, header = [], 0, len(data) - FRAMING, _LENGTH.unpack_from, _HEADER.size
    while at <= last and (after := at + length_at(data, at)[0]) <= last:
        records.append(data[at + header : after + header])
        at = after + FRAMING
    lengths = list(map(len, records))
    bounds = np.cumsum([0, *lengths]) + FRAMING * np.arange(len(records) + 1)
    words = np.ndarray(len(data) - 3, "<u4", data, strides=[1])  # the one that starts at each byte
    is_sound = words[bounds[:-1] + _LENGTH.size] == np.fromiter(map(_crc_of_length, lengths), np.int64)
    is_sound &= words[bounds[1:] - 4] == masked_crcs(records)
    if not is_sound[0]:
        raise ValueError("a checksum does not match")
    count = len(records) if is_sound.all() else int(is_sound.argmin())
    return records[:count], data[bounds[count] :]
