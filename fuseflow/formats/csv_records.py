"""The records of CSV files, by RFC 4180. A line may end with a line feed, a carriage return or both."""

from __future__ import annotations

import itertools
import re
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

from fuseflow.formats import files
from fuseflow.formats.plain_records import opened, whole_lines

LINES_AT_ONCE = 256


def read_csv(
    path: files.Path,
    compression: str,
    delimiter: bytes,
    has_quotes: bool,
    in_bulk: Callable[[list[bytes]], Any] = lambda lines: None,
) -> Iterator[Any]:
    """The fields of each record. One with a stray or an unclosed quote is None, and spoils no other record.

    After the first, `in_bulk` is offered many lines at a time. Its result takes their place, unless that is None.
    """
    mark = re.escape(delimiter)
    plain, to_last_quote = re.compile(rb"[^%s\r\n]*" % mark), re.compile(rb'(?:[^"]++|""|"(?![%s\r\n]|\Z))*+' % mark)

    def quoted_fields(line: bytes, lines: Iterator[bytes]) -> Iterator[bytes | None]:
        position = 0
        while True:
            if line.startswith(b'"', position):
                pieces = [_matched(to_last_quote, line, position + 1)]
                position += 1 + len(pieces[-1])
                while position == len(line):
                    if not (line := next(lines, b"")):
                        yield None
                        return
                    pieces.append(_matched(to_last_quote, line, 0))
                    position = len(pieces[-1])
                text, position = b"".join(pieces), position + 1
                yield None if b'"' in text.replace(b'""', b"") else text.replace(b'""', b'"')
            else:
                position += len(text := _matched(plain, line, position))
                yield None if b'"' in text else text
            if not line.startswith(delimiter, position):
                return
            position += 1

    with opened(path, compression) as file:
        texts, waiting, refused = whole_lines(file), deque[bytes](), 1

        def has_lines() -> bool:
            if not waiting:
                waiting.extend(next(texts, b"").splitlines(keepends=True))
            return bool(waiting)

        lines = iter(lambda: waiting.popleft() if has_lines() else b"", b"")
        while has_lines():
            if not refused:
                block = [line.rstrip(b"\r\n") for line in itertools.islice(waiting, LINES_AT_ONCE)]
                if (result := in_bulk(block)) is not None:
                    for _ in block:
                        waiting.popleft()
                    yield result
                    continue
                refused = len(block)
            line, refused = waiting.popleft(), refused - 1
            is_plain = not has_quotes or b'"' not in line
            yield line.rstrip(b"\r\n").split(delimiter) if is_plain else list(quoted_fields(line, lines))


def _matched(pattern: re.Pattern[bytes], line: bytes, position: int) -> bytes:
    match = pattern.match(line, position)
    assert match is not None  # both patterns match the empty string
    return match[0]
