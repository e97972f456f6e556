"""`Operation.get_attr` gives what TensorFlow's does, for every kind of attr."""

import numpy as np
import pytest
from recording import recorded

import fuseflow as tf
from fuseflow.formats import messages
from fuseflow.frontend.graphdef import attr_values
from fuseflow.frontend.graphdef.unsupported import unsupported_op

PROGRAM = """
import numpy as np

def shown(value):
    if isinstance(value, list):
        return [shown(item) for item in value]
    is_message = hasattr(value, "SerializeToString")
    return [type(value).__name__, value.SerializeToString().hex() if is_message else repr(value)]

def attr(op, name):
    try:
        return shown(op.get_attr(name))
    except ValueError as error:
        return str(error)

with tf.Graph().as_default() as graph:
    x, text = tf.placeholder(tf.float32, [None, 4, 4, 2], "x"), tf.placeholder(tf.string, None, "text")
    values = [1.5, [1.0, 2.0], 7, [[1], [2]], np.int64(3), True, "a", [b"\\xff", b""], np.float16(1), 2j, []]
    asked = [(tf.constant(value).op, "value dtype T") for value in values]
    with tf.colocate_with(x):
        asked.append((tf.identity(x).op, "_class T"))
    asked += [
        (tf.constant(2.0, shape=[3, 2]).op, "value"),
        (x.op, "shape dtype value _class"),
        (text.op, "shape"),
        (tf.Variable([1, 2], name="v").op, "shape dtype container shared_name"),
        (tf.cast(x, tf.int32).op, "SrcT DstT Truncate T"),
        (tf.equal(x, x).op, "incompatible_shape_error"),
        (tf.nn.leaky_relu(x, 0.1).op, "alpha"),
        (tf.nn.conv2d(x, tf.ones([1, 1, 2, 2]), [1, 2, 2, 1], "SAME").op, "strides padding explicit_paddings T"),
        (tf.concat([x, x, x], 1).op, "N Tidx T"),
        (tf.gather(x, np.int64([0])).op, "Tparams Tindices Taxis batch_dims T"),
        (tf.where(x > 0, x, x).op, "T"),
        (tf.squeeze(x).op, "squeeze_dims"),
        (tf.reduce_sum(x, 1, keepdims=True).op, "keep_dims keepdims"),
        (x[1:, ..., 0].op, "begin_mask end_mask ellipsis_mask shrink_axis_mask Index"),
        (tf.identity_n([x, text])[0].op, "T"),
        (tf.py_func(abs, [x], [tf.float32, tf.int64])[0].op, "Tin Tout func"),
        (tf.PaddingFIFOQueue(3, [tf.int32, tf.string], [[None], []]).queue_ref.op, "shapes component_types capacity"),
        (tf.raw_ops.Bucketize(input=x, boundaries=[0.1, 2]).op, "boundaries"),
        (tf.strings.join([text, text], "\\u00e9").op, "separator N"),
    ]
result = {f"{op.name} {name}": attr(op, name) for op, names in asked for name in names.split()}

with tf.Graph().as_default() as imported:
    tf.import_graph_def(tf.graph_util.extract_sub_graph(graph.as_graph_def(), ["Const_1", "Conv2D", "Cast"]), name="")
for op, names in asked:
    if op.name in ("Const_1", "Conv2D", "Cast", "x"):
        for name in names.split():
            result[f"imported {op.name} {name}"] = attr(imported.get_operation_by_name(op.name), name)
"""


def test_attrs_are_tensorflows():
    exec(PROGRAM, scope := {"tf": tf})
    assert scope["result"] == recorded("attrs", PROGRAM)


def test_a_constants_value_is_a_copy_that_converts_back():
    op = tf.constant([[1.0, 2.0]]).op
    op.get_attr("value").Clear()
    np.testing.assert_array_equal(tf.make_ndarray(op.get_attr("value")), np.float32([[1, 2]]), strict=True)


def test_other_attrs_do_not_copy_a_constants_value(monkeypatch):
    monkeypatch.setattr(attr_values, "tensor_to_proto", None)
    assert tf.constant([1, 2]).op.get_attr("dtype") == tf.int32


@pytest.mark.parametrize("value", [f := messages.NameAttrList(name="f", attr={"n": {"i": 2}}), [f, f]])
def test_a_function_is_a_message(value):
    assert unsupported_op("Foreign", [], [], {"body": value}).get_attr("body") == value
