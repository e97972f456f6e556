"""Tells apart the messages that hold graphs, whose files have no magic numbers and are often taken for each other."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Iterator
from typing import Any

from fuseflow.formats import files, messages, varints
from fuseflow.formats.message_files import decode_text, parse_binary, parse_text

HOW_TO_LOAD = {
    "GraphDef": "tf.import_graph_def",
    "MetaGraphDef": "tf.train.import_meta_graph",
    "SavedModel": "tf.saved_model.loader.load, given its directory",
}
_KIND_OF_FIRST_WORD = {
    **dict.fromkeys(("node", "library", "versions", "version"), "GraphDef"),
    **dict.fromkeys(("meta_info_def", "graph_def", "saver_def", "collection_def", "signature_def"), "MetaGraphDef"),
    **dict.fromkeys(("saved_model_schema_version", "meta_graphs"), "SavedModel"),
}
_FIRST_WORD = re.compile(r"(?:\s|#.*[\r\n])*+([a-z_]+)\s*[:{<]")
_SNIFFED_BYTES = 2**16  # enough to get past a licence
_NODE_TAG, _LENGTH_DELIMITED = 0x0A, 2


def text_kind(data: bytes) -> str | None:
    """The name of the message whose text form `data` begins like."""
    word = _FIRST_WORD.match(decode_text(data[:_SNIFFED_BYTES], "replace"))
    return _KIND_OF_FIRST_WORD.get(word[1]) if word else None


def binary_kind(data: bytes) -> str | None:
    """The name of the message whose binary form `data` begins like."""
    if data.startswith((b"\x08\x01\x12", b"\x12")):
        return "SavedModel" if data[0] == 0x08 else "MetaGraphDef"
    with contextlib.suppress(IndexError, ValueError):
        if data[0] == _NODE_TAG:
            # The first field is a node, which starts with its name and its op type, or else it describes a meta graph.
            [size], start = varints.read_many(data, 1, 1)
            if size and data[start] == 0x0A:
                [length], name = varints.read_many(data, start + 1, 1)
                if re.match(rb"\x12[\x01-\x7f][A-Za-z_]", data[name + length : name + length + 3]):
                    return "GraphDef"
            return "MetaGraphDef" if data[start + size : start + size + 1] in (b"\x12", b"") else None
    return None


def why_not(kind: str, data: bytes) -> str:
    """To follow "it is": the likely reason that `data` is not a binary message of this kind."""
    if what := files.impostor(data):
        return what
    if found := text_kind(data):
        return f"a {found} in text form, which google.protobuf.text_format.Merge reads"
    if (found := binary_kind(data)) not in (kind, None):
        return f"a {found}, which is for {HOW_TO_LOAD[found]}"
    return "truncated or corrupt" if found else "corrupt or another kind of file"


def explain_failures(cls: Any) -> None:
    """Makes the DecodeErrors of a class say why, for programs that read the file and parse it themselves."""
    from google.protobuf.message import DecodeError

    parse = cls.ParseFromString

    def parse_from_string(self: Any, serialized: Any) -> int:
        try:
            count = parse(self, serialized)
            # Fields of another message are kept as unknown ones, which can leave this one empty.
            if cls.__name__ == "GraphDef" and not self.node and bytes(serialized[:3]) == b"\x08\x01\x12":
                raise DecodeError
        except DecodeError:
            what = why_not(cls.__name__, bytes(serialized))
            raise DecodeError(f"Cannot parse the data as a {cls.__name__}: it is {what}") from None
        return count

    def from_string(serialized: Any) -> Any:
        parse_from_string(message := cls(), serialized)
        return message

    cls.ParseFromString, cls.FromString = parse_from_string, staticmethod(from_string)


def _has_nodes(message: Any) -> bool:
    metas = getattr(message, "meta_graphs", [message])
    return any(getattr(meta, "graph_def", meta).node for meta in metas)


def read_graph_file(path: files.Path, kind: str | None = None) -> Any:
    """The GraphDef, MetaGraphDef or SavedModel in a file, binary or text. With `kind`, it must be that one."""
    from google.protobuf.message import DecodeError

    data, source = files.read_bytes(path), os.fsdecode(path)
    as_text = text_kind(data)
    found = as_text or binary_kind(data)
    failure = f"Cannot read {source} as a {kind or found or 'graph'}: it is"
    if not data:
        raise files.data_loss(f"{failure} empty")
    if kind and found and found != kind:
        with contextlib.suppress(DecodeError):  # the first bytes can mislead, where optional fields are missing
            if not as_text and _has_nodes(message := getattr(messages, kind).FromString(data)):
                return message
        raise files.data_loss(f"{failure} a {found}, which is for {HOW_TO_LOAD[found]}")
    cls = getattr(messages, found or kind or "GraphDef")
    try:
        return parse_text(cls, data, source) if as_text else cls.FromString(data)
    except DecodeError:
        raise files.data_loss(f"{failure} {why_not(cls.__name__, data)}") from None


class StreamedGraphDef:
    """A binary GraphDef whose nodes are read as they are asked for, so that its weights are in memory only once."""

    def __init__(self, path: str, spans: list[tuple[int, int]], rest: Any) -> None:
        self._path, self._spans = path, spans
        self.library, self.versions = rest.library, rest.versions

    @staticmethod
    def open(path: str) -> StreamedGraphDef | None:
        """None if the file is anything but a whole one."""
        with files.reading(path) as file:
            if binary_kind(file.read(_SNIFFED_BYTES)) != "GraphDef":
                return None
            spans, rest, start, end = [], messages.GraphDef(), 0, file.seek(0, os.SEEK_END)
            while start < end:
                file.seek(start)
                try:
                    (tag, size), header = varints.read_many(file.read(20), 0, 2)
                except ValueError:
                    return None
                stop = start + header + (size if tag % 8 == _LENGTH_DELIMITED else 0)
                if stop > end:
                    return None
                if tag == _NODE_TAG:
                    spans.append((start + header, size))
                else:
                    file.seek(start)
                    rest.MergeFrom(parse_binary(messages.GraphDef, file.read(stop - start), path))
                start = stop
        return StreamedGraphDef(path, spans, rest)

    @property
    def node(self) -> Iterator[Any]:
        with files.reading(self._path) as file:
            for start, size in self._spans:
                file.seek(start)
                yield parse_binary(messages.NodeDef, file.read(size), self._path)
