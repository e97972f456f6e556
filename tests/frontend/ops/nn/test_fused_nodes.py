import numpy as np
import pytest
from graph_defs import const, graph_def
from helpers import normal, run

import fuseflow as tf

X, W, VECTORS = normal(2, 3, 3, 2), normal(2, 2, 2, 2, seed=1), np.abs(normal(4, 2, seed=2))
WINDOW = {"strides": [1, 1, 1, 1], "padding": "SAME"}


def imported(op_type, *inputs, **attrs):
    nodes = [const(f"in{i}", x) for i, x in enumerate(inputs)]
    node = ("y", op_type, " ".join(name for name, *_ in nodes), {"T": tf.float32, **attrs})
    return tf.import_graph_def(graph_def(*nodes, node), return_elements=["y:0"])[0]


def test_a_fused_node_computes_what_its_parts_do():
    product = tf.nn.conv2d(X, W, **WINDOW)
    pairs = [
        (
            imported("_FusedConv2D", X, W, *VECTORS, fused_ops=["FusedBatchNorm", "Elu"], epsilon=0.1, **WINDOW),
            tf.nn.elu(tf.nn.fused_batch_norm(product, *VECTORS, 0.1, is_training=False)[0]),
        ),
        (
            imported("_FusedConv2D", X, W, VECTORS[0], X, fused_ops=["BiasAdd", "Add", "Relu"], **WINDOW),
            tf.nn.relu(product + VECTORS[0] + X),
        ),
        (
            imported(
                "_FusedMatMul", X[0, 0], W[0, 0], VECTORS[0], fused_ops=["BiasAdd", "LeakyRelu"], transpose_b=True,
                leakyrelu_alpha=0.3,
            ),
            tf.nn.leaky_relu(X[0, 0] @ W[0, 0].T + VECTORS[0], 0.3),
        ),
        (
            imported("_FusedBatchNormEx", X, *VECTORS, X, activation_mode="Relu", is_training=False, epsilon=0.1),
            tf.nn.relu(tf.nn.fused_batch_norm(X, *VECTORS, 0.1, is_training=False)[0] + X),
        ),
        (imported("_UnaryOpsComposition", X, op_names=["Exp", "Inv", "Tanh"]), tf.tanh(1 / tf.exp(X))),
    ]  # fmt: skip
    for got, want in run(pairs):
        np.testing.assert_allclose(got, want, 1e-5, 1e-5)


def test_an_unknown_part_is_named():
    with pytest.raises(tf.errors.UnimplementedError, match="Mystery"):
        run(imported("_FusedMatMul", W[0, 0], W[0, 0], fused_ops=["Mystery"]))


def test_batch_normalization_of_volumes():
    attrs = {"U": tf.float32, "data_format": "NCDHW", "epsilon": 0.1}
    x = normal(3, 2, 2, 3, 2)
    y = imported("FusedBatchNormV3", x, *VECTORS[:2], [], [], **attrs)
    flat = tf.nn.fused_batch_norm(x.reshape(3, 2, 6, 2), *VECTORS[:2], epsilon=0.1, data_format="NCHW")[0]
    got, want = run([[z, tf.gradients(tf.sin(z), z.op.inputs[0])[0]] for z in (y, flat)])
    np.testing.assert_allclose(np.ravel(got), np.ravel(want), 1e-5, 1e-5)
