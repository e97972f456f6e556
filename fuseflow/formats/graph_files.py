"""Tells apart the messages that hold graphs, whose files have no magic numbers and are often taken for each other."""

from __future__ import annotations

import codecs
import contextlib
import os
import re
from typing import Any

from fuseflow.formats import files, messages, varints
from fuseflow.formats.message_files import parse_text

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


def text_kind(data: bytes) -> str | None:
    """The name of the message whose text form `data` begins like."""
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    word = _FIRST_WORD.match(data[:_SNIFFED_BYTES].decode("utf-16" if is_wide else "utf-8-sig", "replace"))
    return _KIND_OF_FIRST_WORD.get(word[1]) if word else None


def binary_kind(data: bytes) -> str | None:
    """The name of the message whose binary form `data` begins like."""
    if data.startswith((b"\x08\x01\x12", b"\x12")):
        return "SavedModel" if data[0] == 0x08 else "MetaGraphDef"
    with contextlib.suppress(IndexError, ValueError):
        if data[0] == 0x0A:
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
        raise files.data_loss(f"{failure} a {found}, which is for {HOW_TO_LOAD[found]}")
    cls = getattr(messages, found or kind or "GraphDef")
    try:
        return parse_text(cls, data, source) if as_text else cls.FromString(data)
    except DecodeError:
        raise files.data_loss(f"{failure} {why_not(cls.__name__, data)}") from None
