"""GraphDefs written node by node."""

import numpy as np

import fuseflow as tf
from fuseflow.frontend.graphdef import attr_values


def graph_def(*nodes, producer=27):
    """From (name, type, inputs, attrs)."""
    result = tf.GraphDef(versions={"producer": producer})
    for name, op_type, inputs, attrs in nodes:
        node = result.node.add(name=name, op=op_type, input=inputs.split())
        for key, value in attrs.items():
            attr_values.encode(value, node.attr[key])
    return result


def const(name, value, dtype=np.float32):
    return name, "Const", "", {"value": np.array(value, dtype), "dtype": tf.as_dtype(dtype)}
