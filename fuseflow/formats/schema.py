"""Builds the messages of `schema.txt` in a descriptor pool of our own, so that TensorFlow can share the process."""

from __future__ import annotations

import re
from importlib import resources
from typing import Any

from google.protobuf import any_pb2, descriptor_pb2, descriptor_pool, message_factory
from google.protobuf.internal.enum_type_wrapper import EnumTypeWrapper

from fuseflow.formats.graph_files import HOW_TO_LOAD, explain_failures

_Field = descriptor_pb2.FieldDescriptorProto
_PACKAGE = "tensorflow"


def _describe(text: str) -> descriptor_pb2.FileDescriptorProto:
    file = descriptor_pb2.FileDescriptorProto(
        name="fuseflow.proto", package=_PACKAGE, syntax="proto3", dependency=[any_pb2.DESCRIPTOR.name]
    )
    messages: dict[str, descriptor_pb2.DescriptorProto] = {}
    for kind, path, body in re.findall(r"^(message|enum) ([\w.]+):(.*(?:\n .*)*)", text, re.MULTILINE):
        outer, _, name = path.rpartition(".")
        if kind == "enum":
            enum = (messages[outer] if outer else file).enum_type.add(name=name)
            for label, number in re.findall(r"(\w+)=(\d+)", body):
                enum.value.add(name=label, number=int(number))
        else:
            messages[path] = (messages[outer].nested_type if outer else file.message_type).add(name=name)
            for field in filter(str.strip, body.split(";")):
                _add_field(messages[path], path, *field.split())
    return file


def _add_field(
    message: descriptor_pb2.DescriptorProto, path: str, number: str, name: str, kind: str, oneof: str = ""
) -> None:
    if pair := re.fullmatch(r"map<(.+),(.+)>", kind):
        entry = message.nested_type.add(name=name.title().replace("_", "") + "Entry")
        entry.options.map_entry = True
        _add_field(entry, path, "1", "key", pair[1])
        _add_field(entry, path, "2", "value", pair[2])
        kind = f"*{path}.{entry.name}"
    field = message.field.add(name=name, number=int(number))
    field.label = _Field.LABEL_REPEATED if kind.startswith("*") else _Field.LABEL_OPTIONAL
    kind = kind.removeprefix("*")
    if kind.islower():
        field.type = _Field.Type.Value(f"TYPE_{kind.upper()}")
    else:
        field.type_name = f".{kind}" if kind.startswith("google.") else f".{_PACKAGE}.{kind}"
    if oneof:
        if oneof[1:] not in (group.name for group in message.oneof_decl):
            message.oneof_decl.add(name=oneof[1:])
        field.oneof_index = [group.name for group in message.oneof_decl].index(oneof[1:])


def _message_class(descriptor: Any) -> Any:
    cls = message_factory.GetMessageClass(descriptor)
    cls.__module__ = "fuseflow.formats.messages"  # where pickle finds it
    for nested in descriptor.nested_types:
        setattr(cls, nested.name, _message_class(nested))
    return cls


def _top_level_names(file: Any) -> dict[str, Any]:
    names = {name: _message_class(message) for name, message in file.message_types_by_name.items()}
    return names | {name: EnumTypeWrapper(enum) for name, enum in file.enum_types_by_name.items()}


POOL = descriptor_pool.DescriptorPool()
POOL.AddSerializedFile(any_pb2.DESCRIPTOR.serialized_pb)
_TEXT = resources.files(__package__).joinpath("schema.txt").read_text("utf-8")
NAMES = _top_level_names(POOL.AddSerializedFile(_describe(_TEXT).SerializeToString()))
for _name in HOW_TO_LOAD:
    explain_failures(NAMES[_name])
