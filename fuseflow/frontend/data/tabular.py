"""Datasets of the rows of tables: CSV files and SQLite's queries."""

from __future__ import annotations

import contextlib
import itertools
import math
import os
import urllib.parse
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.dtypes import DType
from fuseflow.exports import export
from fuseflow.formats import globs
from fuseflow.formats.csv_fields import Columns
from fuseflow.formats.csv_records import read_csv
from fuseflow.formats.numbers import parse_number
from fuseflow.frontend.chunks.columns import Chunk, Dense
from fuseflow.frontend.data import streams
from fuseflow.frontend.data.arguments import scalar
from fuseflow.frontend.data.chunked import Blocks, Element, Stream
from fuseflow.frontend.data.dataset import Dataset
from fuseflow.frontend.data.experimental import ignore_errors as without_errors
from fuseflow.frontend.data.features import in_epochs
from fuseflow.frontend.data.files import BUFFER_BYTES
from fuseflow.frontend.data.functions import AUTOTUNE, Context, Recipe
from fuseflow.frontend.data.interleaving import Interleaved
from fuseflow.frontend.data.structure import leaves, mapped
from fuseflow.frontend.graph.composites import TensorSpec
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.static_values import constant_value
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops.basic import constant
from fuseflow.refusals import invalid

CSV_TYPES = (dtypes.int32, dtypes.int64, dtypes.float32, dtypes.float64, dtypes.string)  # each holds those before it

_BAD_QUOTE = "a quote must enclose a whole field, and one inside it must be doubled"


def _column_spec(dtype: Any) -> TensorSpec:
    return TensorSpec(TensorShape([]), dtypes.as_dtype(dtype).base_dtype)


@export("contrib.data.CsvDataset", "data.experimental.CsvDataset")
class CsvDataset(Dataset):
    """A tuple of scalars for each record. A column's default gives its type; a dtype in its place makes it required."""

    def __init__(
        self,
        filenames: Any,
        record_defaults: Sequence[Any],
        compression_type: Any = None,
        buffer_size: Any = None,
        header: Any = False,
        field_delim: Any = ",",
        use_quote_delim: Any = True,
        na_value: Any = "",
        select_cols: Any = None,
    ) -> None:
        defaults = [constant([], x) if isinstance(x, DType) else convert_to_tensor(x) for x in record_defaults]
        if not defaults or any(x.dtype.base_dtype not in CSV_TYPES for x in defaults):
            raise TypeError(f"CsvDataset needs defaults of the types {', '.join(x.name for x in CSV_TYPES)}")
        for default in defaults:
            if (default.shape.with_rank_at_most(1).num_elements() or 0) > 1:
                raise ValueError(f"A default must have at most one value, but has shape {default.shape}")
        paths = convert_to_tensor(filenames, dtypes.string, "filenames")
        compression = scalar("" if compression_type is None else compression_type, "compression_type", dtypes.string)
        size = scalar(BUFFER_BYTES if buffer_size is None else buffer_size, "buffer_size")
        layout = [
            scalar(header, "header", dtypes.bool),
            scalar(field_delim, "field_delim", dtypes.string),
            scalar(use_quote_delim, "use_quote_delim", dtypes.bool),
            scalar(na_value, "na_value", dtypes.string),
        ]
        selected = convert_to_tensor([] if select_cols is None else select_cols, dtypes.int64, "select_cols")

        def start(context: Context) -> Stream:
            has_header, delimiter, has_quotes, blank = (context.values[x].item() for x in layout)
            if len(delimiter) != 1 or context.values[size] <= 0:
                raise invalid("field_delim must be one character, and buffer_size must be positive")
            columns, fills = context.values[selected].ravel().tolist(), context.component(defaults)
            if columns and (len(columns) != len(fills) or columns != sorted(set(columns)) or columns[0] < 0):
                raise invalid(f"select_cols must be {len(fills)} increasing indices from 0 up, not {columns}")
            if (kind := context.values[compression].item()) not in (b"", b"GZIP", b"ZLIB"):
                raise invalid(f"Unsupported compression_type {kind!r}")

            parser = Columns(fills, delimiter, has_quotes, blank, columns, checks_rest=True)

            def in_bulk(lines: list[bytes]) -> Chunk | None:
                try:
                    arrays = parser.parse(np.fromiter(lines, object, len(lines)))
                except errors.InvalidArgumentError:
                    return None
                return Chunk(len(lines), [Dense(arrays[group][:, column]) for group, column in parser.places])

            def as_chunk(item: Any) -> Chunk:
                is_parsed = isinstance(item, Chunk)
                return item if is_parsed else Chunk.of_rows([_csv_element(columns, fills, (b"", blank), item)])

            def records(path: bytes) -> Iterator[Any]:
                found = read_csv(path, kind.decode(), delimiter, has_quotes, in_bulk)
                if has_header:
                    if (names := next(found, None)) is None:
                        raise invalid(f"{os.fsdecode(path)} is empty, so it has no header")
                    if None in names:
                        yield names  # to raise its error
                yield from found

            files = (Blocks(map(as_chunk, records(path))) for path in context.values[paths].ravel().tolist())
            return Interleaved(file.__iter__ for file in files)

        recipe = Recipe("CSVDataset", [paths, compression, size, *layout, selected, defaults])
        super().__init__(tuple(_column_spec(x.dtype) for x in defaults), recipe, start)


def _csv_element(columns: list[int], defaults: list[np.ndarray], missing: tuple[bytes, ...], fields: Any) -> Element:
    if None in fields:
        raise invalid(f"In field {fields.index(None)} of a record: {_BAD_QUOTE}")
    fields = [fields[i] for i in columns if i < len(fields)] if columns else fields
    if len(fields) != len(defaults):
        raise invalid(f"A record has {len(fields)} fields, but there are defaults for {len(defaults)}")
    element: list[np.ndarray] = []
    for text, default in zip(fields, defaults):
        if text in missing:
            if default.size != 1:
                raise invalid(f"A record lacks field {len(element)}, which has no default")
            element.append(default.reshape(()))
            continue
        try:
            value = text if default.dtype == object else parse_number(text, default.dtype)
        except ValueError:
            raise invalid(f"Field {len(element)}, {text!r}, cannot be read as {default.dtype.name}") from None
        element.append(np.array(value, default.dtype))
    return element


@export("contrib.data.make_csv_dataset", "data.experimental.make_csv_dataset")
def make_csv_dataset(
    file_pattern: Any,
    batch_size: Any,
    column_names: Sequence[str] | None = None,
    column_defaults: Sequence[Any] | None = None,
    label_name: str | None = None,
    select_columns: Sequence[int | str] | None = None,
    field_delim: str = ",",
    use_quote_delim: bool = True,
    na_value: str = "",
    header: bool = True,
    num_epochs: int | None = None,
    shuffle: bool = True,
    shuffle_buffer_size: int = 10000,
    shuffle_seed: Any = None,
    prefetch_buffer_size: Any = None,
    num_parallel_reads: int | None = None,
    sloppy: bool = False,
    num_rows_for_inference: int | None = 100,
    compression_type: Any = None,
    ignore_errors: bool = False,
) -> Dataset:
    """Batches of columns by their names, paired with the labels if one is `label_name`.

    Names that are not given are read from the header, and types from the first rows.
    """
    patterns = file_pattern if isinstance(file_pattern, list) else [file_pattern]
    if not (paths := sorted(path for pattern in patterns for path in globs.matching(pattern))):
        raise ValueError(f"No files match {file_pattern!r}")

    def rows(path: str) -> Iterator[list[Any]]:
        kind = constant_value(convert_to_tensor("" if compression_type is None else compression_type))
        if kind is None or (kind := np.asarray(kind, object).item()) not in (b"", b"GZIP", b"ZLIB"):
            raise ValueError(f"Columns cannot be inferred with the compression_type {compression_type!r}")
        return read_csv(path, kind.decode(), os.fsencode(field_delim), use_quote_delim)

    if column_names is None and not header:
        raise ValueError("Without a header, column_names must be given")
    names = _header_of([next(rows(path), None) for path in paths]) if column_names is None else list(column_names)
    if len(set(names)) != len(names):
        raise ValueError(f"The names of the columns must differ: {names}")
    columns = list(range(len(names))) if select_columns is None else _positions(select_columns, names)
    if column_defaults is None:
        sample = (row for path in paths for row in itertools.islice(rows(path), bool(header), None))
        types = _inferred_types(itertools.islice(sample, num_rows_for_inference), len(names), os.fsencode(na_value))
        column_defaults = [constant(["" if types[i] is dtypes.string else 0], types[i]) for i in columns]
    elif select_columns is not None and len(column_defaults) != len(columns):
        raise ValueError(f"There are {len(column_defaults)} column_defaults for {len(columns)} select_columns")
    names = [names[i] for i in columns]
    if label_name is not None and label_name not in names:
        raise ValueError(f"The label {label_name!r} is not among the columns {names}")

    def records_of(path: Any) -> Dataset:
        layout = header, field_delim, use_quote_delim, na_value, None if select_columns is None else columns
        records = CsvDataset(path, column_defaults, compression_type, None, *layout)
        return records.apply(without_errors()) if ignore_errors else records

    def named(*batch: Any) -> Any:
        features = OrderedDict(zip(names, batch))
        return features if label_name is None else (features, features.pop(label_name))

    files = Dataset.from_tensor_slices(paths)
    files = files.shuffle(len(paths), shuffle_seed) if shuffle else files
    records = files.interleave(records_of, num_parallel_reads or 1)
    records = in_epochs(records, num_epochs, shuffle_buffer_size if shuffle else None, shuffle_seed)
    batches = records.batch(batch_size, num_epochs is None).map(named)
    return batches.prefetch(AUTOTUNE if prefetch_buffer_size is None else prefetch_buffer_size)


def _header_of(first_rows: list[Any]) -> list[str]:
    if any(row is None or None in row or row != first_rows[0] for row in first_rows):
        raise ValueError(f"The files must all start with the same header, but they start with {first_rows}")
    return [name.decode() for name in first_rows[0]]


def _positions(selected: Sequence[int | str], names: list[str]) -> list[int]:
    positions = sorted(names.index(x) if x in names else -1 if isinstance(x, str) else x for x in selected)
    if len(set(positions)) != len(positions) or not all(0 <= i < len(names) for i in positions):
        raise ValueError(f"select_columns must be different ones of the columns {names}, not {selected}")
    return positions


def _inferred_types(rows: Iterable[list[Any]], count: int, blank: bytes) -> list[DType]:
    """A column that has no value is of strings."""
    widest = [-1] * count
    for row in rows:
        if len(row) != count:
            raise ValueError(f"The types of {count} columns cannot be inferred from a row of {len(row)}")
        widest = [at if text in (b"", blank) else max(at, _narrowest(text)) for at, text in zip(widest, row)]
    return [CSV_TYPES[at] for at in widest]


def _narrowest(text: bytes | None) -> int:
    """The position in CSV_TYPES of the first that holds a field. As in TensorFlow, "inf" and "nan" are strings."""
    for position, dtype in enumerate(CSV_TYPES[:-1]):
        with contextlib.suppress(ValueError), np.errstate(over="ignore"):
            if text and (
                dtype.min <= int(text) <= dtype.max if dtype.is_integer else dtype.numpy.type(float(text)) < math.inf
            ):
                return position
    return len(CSV_TYPES) - 1


@export("contrib.data.SqlDataset", "data.experimental.SqlDataset")
class SqlDataset(Dataset):
    """The rows that a query gives. The one driver is "sqlite", and the database is only read."""

    def __init__(self, driver_name: Any, data_source_name: Any, query: Any, output_types: Any) -> None:
        given = {"driver_name": driver_name, "data_source_name": data_source_name, "query": query}
        inputs = [scalar(value, name, dtypes.string) for name, value in given.items()]
        specs = mapped(_column_spec, tuple(output_types) if isinstance(output_types, list) else output_types)
        types = [spec.dtype for spec in leaves(specs)]

        def start(context: Context) -> Stream:
            driver, path, text = (context.values[x].item() for x in inputs)
            if driver != b"sqlite":
                raise invalid(f"SqlDataset has only the driver 'sqlite', not {driver!r}")
            if not all(x.is_integer or x in (dtypes.bool, dtypes.float64, dtypes.string) for x in types):
                raise invalid(f"SqlDataset gives integers, bool, float64 and string, not {[x.name for x in types]}")
            return streams.watched(_query(path, text.decode(errors="replace"), types), 1)

        super().__init__(specs, Recipe("SqlDataset", inputs), start)


def _query(path: bytes, text: str, types: Sequence[DType]) -> Iterator[Element]:
    import sqlite3

    def converted(value: Any, dtype: DType) -> np.ndarray:
        """By SQLite's own rules, with NULL as zero or the empty string."""
        kind, name = {"O": (bytes, "BLOB"), "f": (float, "REAL")}.get(dtype.numpy.kind, (int, "INTEGER"))
        if type(value) is not kind:
            value = database.execute(f"SELECT CAST(? AS {name})", [value]).fetchone()[0] or kind()
        return np.array(value, object) if kind is bytes else np.array(value).astype(dtype.numpy)

    try:
        address = f"file:{urllib.parse.quote(path)}?mode=ro"
        with contextlib.closing(sqlite3.connect(address, uri=True, check_same_thread=False)) as database:
            database.text_factory = bytes
            # Attaching a database is how a query could still write a file.
            database.set_authorizer(lambda action, *_: sqlite3.SQLITE_DENY * (action == sqlite3.SQLITE_ATTACH))
            rows = database.execute(text)
            if (count := len(rows.description or ())) != len(types):
                raise invalid(f"The query gives {count} columns, but there are {len(types)} output_types")
            for row in rows:
                yield list(map(converted, row, types))
    except sqlite3.Error as error:
        raise errors.UnknownError(None, None, f"SQLite, on {os.fsdecode(path)}: {error}") from None
