"""A message in a file, binary or text. What cannot be read raises DataLossError with the likely cause."""

from __future__ import annotations

import os
from typing import Any

from fuseflow.formats import files, messages


def parse_binary(cls: Any, data: bytes | memoryview, source: str) -> Any:
    """The message of class `cls` in `data`. `source` names the data in errors."""
    from google.protobuf.message import DecodeError

    if len(data) > messages.MAX_BYTES:
        raise files.data_loss(f"Cannot read {source} as a {cls.__name__}: it is larger than the limit of 2 GiB")
    try:
        return cls.FromString(data)
    except DecodeError:
        what = files.impostor(bytes(data[:256])) or "truncated, corrupt, nested too deeply or another kind of file"
        raise files.data_loss(f"Cannot read {source} as a {cls.__name__}: it is {what}") from None


def decode_text(data: bytes, errors: str = "strict") -> str:
    """UTF-8, or the encoding that a byte order mark names."""
    import webencodings

    return webencodings.decode(data, "utf-8", errors)[0]


def parse_text(cls: Any, data: bytes, source: str) -> Any:
    """Like `parse_binary`, for the text format."""
    from google.protobuf import text_format

    try:
        lines = decode_text(data).replace("\r\n", "\n").replace("\r", "\n").split("\n")
        return text_format.MergeLines(lines, cls(), descriptor_pool=cls.DESCRIPTOR.file.pool)
    except UnicodeDecodeError as error:
        problem = f"it is not {error.encoding.upper()} text ({error})"
    except text_format.ParseError as error:
        problem = str(error)[:500]
    except RecursionError:
        problem = "its messages are nested too deeply"
    if what := files.impostor(data):
        problem = f"it is {what}"
    raise files.data_loss(f"Cannot read {source} as a {cls.__name__} in text form: {problem}")


def read_message(cls: Any, path: files.Path, as_text: bool) -> Any:
    return (parse_text if as_text else parse_binary)(cls, files.read_bytes(path), os.fsdecode(path))


def write_message(message: Any, path: files.Path, as_text: bool) -> None:
    """Writes the file whole, or leaves what was there. Equal messages give equal bytes."""
    from google.protobuf import text_format

    data = text_format.MessageToString(message).encode() if as_text else message.SerializeToString(deterministic=True)
    if len(data) > messages.MAX_BYTES and not as_text:
        raise ValueError(f"Cannot write {os.fsdecode(path)}: a {type(message).__name__} cannot be larger than 2 GiB")
    with files.replacing(path) as file:
        file.write(data)
