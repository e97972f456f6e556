"""Readers, which take the names of files from a queue and give their records, each with a key."""

from __future__ import annotations

import itertools
import threading
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.exports import export
from fuseflow.formats import files, varints
from fuseflow.formats.plain_records import fixed_blocks, read_lines
from fuseflow.formats.records import FRAMING, TFRecordOptions, read_records
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import Blocking
from fuseflow.frontend.graph.shape_rules import always, scalar
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.inputs.handles import Element, call_on, handle_of, resource_op, stateful_op
from fuseflow.frontend.inputs.queue_ops import Queue
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.lowering.resources import Resources, holding
from fuseflow.ir import Value
from fuseflow.refusals import invalid

Record = tuple[bytes, bytes]  # a key and a value
Records = Iterator[Record]

_FILE_TAG = b"\x22"  # in a serialized state, that of field 4


@export("ReaderBase")
class ReaderBase:
    def __init__(self, reader_ref: Tensor, supports_serialize: bool = False) -> None:
        self.reader_ref, self.supports_serialize = reader_ref, supports_serialize

    def read(self, queue: Any, name: str | None = None) -> tuple[Tensor, Tensor]:
        """The next record's key and value. At the end of a file, the name of another is taken from `queue`."""
        key, value = make_op("ReaderReadV2", [self.reader_ref, getattr(queue, "queue_ref", queue)], name)
        return key, value

    def read_up_to(self, queue: Any, num_records: Any, name: str | None = None) -> tuple[Tensor, Tensor]:
        """Vectors of so many keys and values, or fewer at the end of a file."""
        count = convert_to_tensor(num_records, dtypes.int64, "num_records")
        keys, values = make_op("ReaderReadUpToV2", [self.reader_ref, getattr(queue, "queue_ref", queue), count], name)
        return keys, values

    def num_records_produced(self, name: str | None = None) -> Tensor:
        return make_op("ReaderNumRecordsProducedV2", [self.reader_ref], name)

    def num_work_units_completed(self, name: str | None = None) -> Tensor:
        return make_op("ReaderNumWorkUnitsCompletedV2", [self.reader_ref], name)

    def serialize_state(self, name: str | None = None) -> Tensor:
        """Its counts, as a string. Only a reader that `supports_serialize` has this."""
        return make_op("ReaderSerializeStateV2", [self.reader_ref], name)

    def restore_state(self, state: Any, name: str | None = None) -> Operation:
        (state := convert_to_tensor(state, dtypes.string, "state")).shape.assert_has_rank(0)
        return make_op("ReaderRestoreStateV2", [self.reader_ref, state], name)

    def reset(self, name: str | None = None) -> Operation:
        """Drops the rest of the current file, and zeroes the counts."""
        return make_op("ReaderResetV2", [self.reader_ref], name)


@export("WholeFileReader")
class WholeFileReader(ReaderBase):
    """A file is one record, whose key is its name."""

    def __init__(self, name: str | None = None) -> None:
        super().__init__(make_op("WholeFileReaderV2", [], name), True)


@export("IdentityReader")
class IdentityReader(ReaderBase):
    """Each string in the queue is both a key and a value."""

    def __init__(self, name: str | None = None) -> None:
        super().__init__(make_op("IdentityReaderV2", [], name), True)


@export("TextLineReader")
class TextLineReader(ReaderBase):
    """A record is a line, whose key is "file:number"."""

    def __init__(self, skip_header_lines: int | None = None, name: str | None = None) -> None:
        super().__init__(make_op("TextLineReaderV2", [], name, skip_header_lines=int(skip_header_lines or 0)))


@export("TFRecordReader")
class TFRecordReader(ReaderBase):
    """The key of a record is "file:offset"."""

    def __init__(self, name: str | None = None, options: Any = None) -> None:
        compression = TFRecordOptions.get_compression_type_string(options)
        super().__init__(make_op("TFRecordReaderV2", [], name, compression_type=compression))


@export("FixedLengthRecordReader")
class FixedLengthRecordReader(ReaderBase):
    """A record is so many bytes, and its key is "file:number"."""

    def __init__(
        self,
        record_bytes: int,
        header_bytes: int | None = None,
        footer_bytes: int | None = None,
        hop_bytes: int | None = None,
        name: str | None = None,
        encoding: str | None = None,
    ) -> None:
        given = {"record": record_bytes, "header": header_bytes, "footer": footer_bytes, "hop": hop_bytes}
        attrs: dict[str, Any] = {f"{part}_bytes": int(size or 0) for part, size in given.items()}
        super().__init__(make_op("FixedLengthRecordReaderV2", [], name, encoding=encoding or "", **attrs))


class Reader:
    """A reader in one session. If it `is_whole`, each file is one record, so it is never in the middle of one."""

    def __init__(self, records_of: Callable[[bytes], Records], is_whole: bool) -> None:
        self.records_of, self.is_whole, self.lock = records_of, is_whole, threading.Lock()
        self.reset()

    def reset(self) -> None:
        self.records: Records | None = None
        self.produced = self.completed = 0
        self.file = b""  # the last that it began

    def _take_from(self, element: Element) -> None:
        if (name := element[0]).size != 1:
            raise invalid(f"Expected to dequeue a one-element string tensor, not shape {name.shape}")
        self.file = name.item()
        self.records = self.records_of(self.file)

    def _read_on(self, found: list[Record], count: int) -> None:
        """Adds to `found` from the current file, until it has so many."""
        found.extend(itertools.islice(self.records or (), count - len(found)))
        if len(found) < count or self.is_whole:
            self.records, self.completed = None, self.completed + 1

    def _read_some(self, resources: Resources, queue: Queue, found: list[Record], count: int) -> None:
        if list(queue.types) != [dtypes.string]:
            raise invalid("a reader needs a queue of single strings")
        while count > 0 and not found:
            if self.records is None:
                self._take_from(resources.wait(queue.dequeue()))
            self._read_on(found, count)

    def read(self, resources: Resources, queue: Queue, count: int) -> Element:
        found: list[Record] = []
        with holding(self.lock):
            self._read_some(resources, queue, found, count)
            self.produced += len(found)
        return list(np.array(found, object).reshape(-1, 2).T)

    def read_present(self, resources: Resources, queue: Queue, count: int) -> tuple[list[Record], Exception | None]:
        """What several reads of one record would give, of which only the first may wait; and the error of the next."""
        found: list[Record] = []
        with holding(self.lock):
            try:
                self._read_some(resources, queue, found, count)
                while self.is_whole and len(found) < count and (names := queue.buffer.take_present(1)):
                    self._take_from(names[0])
                    self._read_on(found, count)
            except errors.OpError as error:
                if not found:
                    raise
                return found, error
            finally:
                self.produced += len(found)
        return found, None

    def _check_whole(self) -> None:
        if not self.is_whole:
            message = "Only a WholeFileReader or an IdentityReader can serialize and restore its state"
            raise errors.UnimplementedError(None, None, message)

    def serialize(self) -> Element:
        """TensorFlow's message has the numbers of files begun and finished and of records, and then the last file."""
        self._check_whole()
        counts = enumerate((self.completed, self.completed, self.produced), 1)
        data = b"".join(bytes([8 * field]) + varints.encode(n) for field, n in counts if n)
        return [np.array(data + (self.file and _FILE_TAG + varints.encode(len(self.file)) + self.file), object)]

    def restore(self, state: np.ndarray) -> None:
        self._check_whole()
        data, position, counts = state.item(), 0, {8: 0, 16: 0, 24: 0}
        try:
            while data[position : position + 1] not in (b"", _FILE_TAG):
                (tag, count), position = varints.read_many(data, position, 2)
                counts[tag] = count
            size, position = varints.read(data, position + 1) if position < len(data) else (0, position)
        except ValueError:
            size = len(data) + 1
        if position + size != len(data) or len(counts) != 3 or counts[8] != counts[16] or max(counts.values()) >= 2**63:
            raise invalid(f"Could not parse the state of a reader from {data[:80]!r}")
        self.records, self.completed, self.produced, self.file = None, counts[16], counts[24], data[position:]


def _reader(b: Lowering, records_of: Callable[[bytes], Records], is_whole: bool = False) -> Value:
    return handle_of(b, lambda: Reader(records_of, is_whole))


def _numbered(path: bytes, records: Iterator[bytes], first: int) -> Records:
    return ((b"%s:%d" % (path, number), record) for number, record in enumerate(records, first))


@resource_op("WholeFileReaderV2", signature="-> reader_handle=resource; container='' shared_name=''")
def lower_whole_file_reader(b: Lowering) -> Value:
    return _reader(b, lambda path: ((each, files.read_bytes(each)) for each in [path]), is_whole=True)


@resource_op("IdentityReaderV2", signature="-> reader_handle=resource; container='' shared_name=''")
def lower_identity_reader(b: Lowering) -> Value:
    return _reader(b, lambda text: iter([(text, text)]), is_whole=True)


@resource_op("TextLineReaderV2", signature="-> reader_handle=resource; skip_header_lines=0 container='' shared_name=''")
def lower_line_reader(b: Lowering, *, skip_header_lines: int) -> Value:
    if skip_header_lines < 0:
        raise b.error(errors.InvalidArgumentError, f"skip_header_lines must be >= 0 not {skip_header_lines}")

    def records_of(path: bytes) -> Records:
        lines = read_lines(path, keeps_inner_returns=True)
        return itertools.islice(_numbered(path, lines, 1), skip_header_lines, None)

    return _reader(b, records_of)


@resource_op("TFRecordReaderV2", signature="-> reader_handle=resource; compression_type='' container='' shared_name=''")
def lower_record_reader(b: Lowering) -> Value:
    def records_of(path: bytes) -> Records:
        offset = 0
        for record in read_records(path):
            yield b"%s:%d" % (path, offset), record
            offset += FRAMING + len(record)

    return _reader(b, records_of)


@resource_op(
    "FixedLengthRecordReaderV2",
    signature="-> reader_handle=resource; record_bytes:int header_bytes=0 footer_bytes=0 hop_bytes=0 encoding=''"
    " container='' shared_name=''",
)
def lower_fixed_reader(
    b: Lowering, *, record_bytes: int, header_bytes: int, footer_bytes: int, hop_bytes: int, encoding: str
) -> Value:
    layout = record_bytes, header_bytes, footer_bytes, hop_bytes, encoding
    return _reader(b, lambda path: _numbered(path, itertools.chain.from_iterable(fixed_blocks(path, *layout)), 0))


@stateful_op(
    "ReaderReadV2",
    scalar,
    always(dtypes.string, dtypes.string),
    signature="resource resource -> key=string value=string",
    blocking=Blocking.WAITS_WHOLE,
)
@stateful_op(
    "ReaderReadUpToV2",
    lambda op: TensorShape([None]),
    always(dtypes.string, dtypes.string),
    signature="resource resource int64 -> keys=string values=string",
    blocking=Blocking.WAITS_WHOLE,
)
def lower_read(b: Lowering, handle: Value, *operands: Value) -> Any:
    resources = b.inputs.resources

    def read(reader: Reader, queue: np.ndarray, count: np.ndarray | None = None) -> Element:
        columns = reader.read(resources, resources.find(queue.item(), Queue), 1 if count is None else int(count))
        return [column.reshape(()) for column in columns] if count is None else columns

    return call_on(b, Reader, read, handle, *(b.conform(x, []) for x in operands))


@stateful_op("ReaderNumRecordsProducedV2", scalar, always(dtypes.int64), signature="resource -> records_produced=int64")
def lower_records_produced(b: Lowering, handle: Value) -> Any:
    return call_on(b, Reader, lambda reader: [np.int64(reader.produced)], handle)


@stateful_op(
    "ReaderNumWorkUnitsCompletedV2", scalar, always(dtypes.int64), signature="resource -> units_completed=int64"
)
def lower_units_completed(b: Lowering, handle: Value) -> Any:
    return call_on(b, Reader, lambda reader: [np.int64(reader.completed)], handle)


@stateful_op("ReaderResetV2", signature="resource ->")
def lower_reset(b: Lowering, handle: Value) -> Any:
    return call_on(b, Reader, Reader.reset, handle)


@stateful_op("ReaderSerializeStateV2", scalar, always(dtypes.string), signature="resource -> state=string")
def lower_serialize(b: Lowering, handle: Value) -> Any:
    return call_on(b, Reader, Reader.serialize, handle)


@stateful_op("ReaderRestoreStateV2", signature="resource string ->")
def lower_restore(b: Lowering, handle: Value, state: Value) -> Any:
    return call_on(b, Reader, Reader.restore, handle, b.conform(state, []))
