"""The records of CSV files, by RFC 4180. A line may end with a line feed, a carriage return or both."""

from __future__ import annotations

import re
from collections.abc import Iterator

from fuseflow.formats import files
from fuseflow.formats.plain_records import opened


def read_csv(path: files.Path, compression: str, delimiter: bytes, has_quotes: bool) -> Iterator[list[bytes | None]]:
    """The fields of each record. One with a stray or an unclosed quote is None, and spoils no other record."""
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
        lines = (line for stored in file for line in stored.splitlines(keepends=True))
        for line in lines:
            is_plain = not has_quotes or b'"' not in line
            yield line.rstrip(b"\r\n").split(delimiter) if is_plain else list(quoted_fields(line, lines))


def _matched(pattern: re.Pattern[bytes], line: bytes, position: int) -> bytes:
    match = pattern.match(line, position)
    assert match is not None  # both patterns match the empty string
    return match[0]
