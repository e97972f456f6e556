"""Records of CSV, each in a string of its own, as typed columns.

Line ends before a field are skipped. Anywhere else, they must be within quotes.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from fuseflow import errors
from fuseflow.formats.numbers import read_numbers
from fuseflow.native.loops import loop
from fuseflow.native.strings import cut, is_at, pack
from fuseflow.refusals import invalid

QUOTE, RETURN, LINE_FEED = b'"\r\n'
BAD_SYNTAX, WRONG_COUNT, LACKS_FIELD = 1, 2, 3
REFUSED, IGNORED, CHECKED = 0, 1, 2  # what becomes of the fields after the last that is wanted


def _quoted_field(data: Any, at: int, end: int, delimiter: int) -> tuple[int, int]:
    """Undoubles its quotes in place. Gives where its text then ends, and where the field does or -1."""
    written = at
    while at < end:
        byte = data[at]
        at += 1
        if byte == QUOTE:
            if at == end or data[at] == delimiter:
                return written, at
            if data[at] != QUOTE:
                break
            at += 1
        data[written] = byte
        written += 1
    return written, -1


def _plain_field(data: Any, at: int, end: int, delimiter: int, has_quotes: bool) -> int:
    """Where it ends, or -1."""
    while at < end and data[at] != delimiter:
        if data[at] <= QUOTE and (data[at] == RETURN or data[at] == LINE_FEED or (has_quotes and data[at] == QUOTE)):
            return -1
        at += 1
    return at


@loop("*u8[] i64[] i64 bool u8[] i64 i64[,] *i64[,] *i64[,] *i64[] -> i64")
def _find_fields(
    data: Any,
    offsets: Any,
    delimiter: int,
    has_quotes: bool,
    blank: Any,
    rest: int,
    wanted: Any,
    starts: Any,
    ends: Any,
    fault: Any,
) -> int:
    """`wanted` has each field's number in a record, its column of `starts`, and whether it is required.

    A field that is missing is left empty. `fault` gets the record and the count of fields at which this stopped.
    """
    for row in range(len(starts)):
        at, end = offsets[row], offsets[row + 1]
        number, found, lacking, is_open = 0, 0, -1, at < end and data[end - 1] == delimiter
        fault[0] = row
        while rest != IGNORED or found < len(wanted):
            while at < end and (data[at] == RETURN or data[at] == LINE_FEED):
                at += 1
            if at >= end:
                if not is_open:
                    break
                start, stop, is_open = end, end, False
            elif has_quotes and data[at] == QUOTE:
                start = at + 1
                stop, at = _quoted_field(data, start, end, delimiter)
            else:
                start = at
                stop = at = _plain_field(data, at, end, delimiter, has_quotes)
            if at < 0:
                return BAD_SYNTAX
            if found >= len(wanted):
                found += rest == REFUSED
            elif wanted[found, 0] == number:
                if stop - start == len(blank) and is_at(data, start, blank):
                    stop = start
                if stop == start and wanted[found, 2] and lacking < 0:
                    lacking = found
                starts[row, wanted[found, 1]], ends[row, wanted[found, 1]] = start, stop
                found += 1
            at, number = at + 1, number + 1
        if found != len(wanted) or lacking >= 0:
            fault[1] = lacking if found == len(wanted) else found
            return LACKS_FIELD if found == len(wanted) else WRONG_COUNT
    return 0


def places_of(types: Sequence[np.dtype]) -> tuple[dict[np.dtype, list[int]], list[tuple[int, int]]]:
    """The fields of each type, and for each field, the position of its type and its own among those."""
    groups: dict[np.dtype, list[int]] = {}
    places = []
    for field, dtype in enumerate(types):
        groups.setdefault(dtype, []).append(field)
        places.append((list(groups).index(dtype), len(groups[dtype]) - 1))
    return groups, places


class Columns:
    """A field's default gives its type. With an empty one, it is required. With no `selected`, all are wanted."""

    def __init__(
        self,
        defaults: Sequence[np.ndarray],
        delimiter: bytes,
        has_quotes: bool,
        blank: bytes,
        selected: Sequence[int],
        checks_rest: bool = False,
    ) -> None:
        rest = REFUSED if not selected else CHECKED if checks_rest else IGNORED
        self._options = delimiter[0], has_quotes, np.frombuffer(blank, np.uint8), rest
        self._groups, self.places = places_of([default.dtype for default in defaults])
        self._fills = [
            np.array([defaults[i].item() if defaults[i].size == 1 else 0 for i in fields], dtype)
            for dtype, fields in self._groups.items()
        ]
        columns = np.argsort([field for fields in self._groups.values() for field in fields])
        numbers, required = selected or range(len(defaults)), [default.size != 1 for default in defaults]
        self._wanted = np.array([numbers, columns, required], np.int64).T.copy()

    def parse(self, records: np.ndarray) -> list[np.ndarray]:
        """An array for each type, with a new last axis for its fields. `places` says where each field is."""
        (data, offsets), fault = pack(records), np.empty(2, np.int64)
        data = data if data.flags.writeable else data.copy()
        starts, ends = (np.empty((records.size, len(self._wanted)), np.int64) for _ in range(2))
        if problem := _find_fields(data, offsets, *self._options, self._wanted, starts, ends, fault):
            raise self._error(problem, records, *fault.tolist())
        results, first = [], 0
        for fields, fills in zip(self._groups.values(), self._fills):
            spans = starts[:, first : first + len(fields)].ravel(), ends[:, first : first + len(fields)].ravel()
            values, first = np.empty((*records.shape, len(fields)), fills.dtype), first + len(fields)
            values[...] = fills
            if fills.dtype == object:
                np.copyto(values.reshape(-1), cut(data, *spans), where=spans[0] != spans[1])
            elif (bad := read_numbers(data, *spans, True, values.reshape(-1))) >= 0:
                (row, column), text = divmod(bad, len(fields)), data[spans[0][bad] : spans[1][bad]].tobytes()
                raise invalid(f"Field {fields[column]} in record {row} is not a valid {fills.dtype.name}: {text!r}")
            results.append(values)
        return results

    def _error(self, problem: int, records: np.ndarray, row: int, count: int) -> errors.InvalidArgumentError:
        if problem == WRONG_COUNT:
            return invalid(f"Expect {len(self._wanted)} fields but have {count} in record {row}")
        if problem == LACKS_FIELD:
            return invalid(f"Field {count} in record {row} is required but missing!")
        rule = "a quote must enclose a whole field, and one inside it must be doubled"
        if re.search(rb"[\r\n]", records.item(row)):
            rule = f"an unquoted field cannot hold a line end, so strip the record's own; {rule}"
        return invalid(f"{rule}: {records.item(row)!r}")
