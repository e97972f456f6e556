import inspect
import pickle
import subprocess
import sys

import pytest
from google.protobuf import text_format
from recording import recorded

import fuseflow as tf
from fuseflow.formats import messages


def test_importing_fuseflow_does_not_import_protobuf():
    program = "import sys, fuseflow; assert 'google.protobuf' not in sys.modules"
    subprocess.run([sys.executable, "-c", program], check=True)


def test_unknown_fields_survive_a_round_trip():
    data = b"\x0a\x01x" + b"\xfa\x07\x03abc"
    assert tf.NodeDef.FromString(data).SerializeToString() == data


def test_messages_have_nested_classes_and_enums_and_pickle():
    summary = tf.Summary(value=[tf.Summary.Value(tag="loss", simple_value=2)])
    assert pickle.loads(pickle.dumps(summary)) == summary
    assert (tf.train.SaverDef.V2, tf.SessionLog.START, messages.DataType.Value("DT_FLOAT_REF")) == (2, 1, 101)
    with pytest.raises(AttributeError, match="fuseflow lacks.*BundleEntryProto"):
        _ = tf.BundleEntryProto


def test_text_format():
    graph = text_format.Parse('node { name: "a" attr { key: "T" value { type: DT_HALF } } }', tf.GraphDef())
    assert graph.node[0].attr["T"].type == tf.float16.as_datatype_enum


def facts(descriptors):
    """Every field and enum value of these messages and of those that they use."""
    found, pending = {}, list(descriptors)
    while pending:
        message = pending.pop()
        for field in message.fields:
            if field.full_name not in found:
                inner, group = field.message_type or field.enum_type, field.containing_oneof
                repeated = field.is_repeated if hasattr(field, "is_repeated") else field.label == 3
                found[field.full_name] = [
                    field.number,
                    field.type,
                    repeated,
                    inner and inner.name,
                    group and group.name,
                ]
                pending += [field.message_type] if field.message_type else []
                for value in field.enum_type.values if field.enum_type else ():
                    found[field.enum_type.name + "." + value.name] = value.number
    return found


def test_names_and_numbers_are_those_of_tensorflow():
    roots = "SavedModel CondContextDef VariableDef CheckpointState BundleHeaderProto BundleEntryProto Event Example"
    roots += " SequenceExample QueueRunnerDef"
    theirs = recorded(
        "messages",
        inspect.getsource(facts)
        + "from google.protobuf import descriptor_pool\n"
        + "from tensorflow.core.protobuf import tensor_bundle_pb2\n"
        + "find = descriptor_pool.Default().FindMessageTypeByName\n"
        + f"result = facts(find('tensorflow.' + name) for name in {roots.split()})",
    )
    ours = facts(getattr(messages, name).DESCRIPTOR for name in roots.split())
    theirs = {name: fact for name, fact in theirs.items() if "DO_NOT_USE" not in name}
    assert len(theirs) > 350
    assert {name: ours.get(name) for name in theirs} == theirs
