"""TensorFlow runs cuDNN's layers only on a GPU. But it builds their graphs anywhere, and runs the compatible cells."""

import numpy as np
import pytest
from helpers import assert_gradients_match_differences, normal, run
from recording import recorded

import fuseflow as tf

cudnn = tf.contrib.cudnn_rnn

STACKS = {"LSTM": "bidirectional", "GRU": "bidirectional", "RNNTanh": "unidirectional", "RNNRelu": "unidirectional"}
X, LENGTHS = np.sin(np.arange(18, dtype=np.float32)).reshape(3, 2, 3), [3, 2]
WRITE = f"""
    cudnn, rnn, result = tf.contrib.cudnn_rnn, tf.contrib.rnn, {{}}
    cells = {{
        "LSTM": cudnn.CudnnCompatibleLSTMCell,
        "GRU": cudnn.CudnnCompatibleGRUCell,
        "RNNTanh": rnn.BasicRNNCell,
        "RNNRelu": lambda units: rnn.BasicRNNCell(units, tf.nn.relu),
    }}
    x, session, rng = tf.constant({X.tolist()}), tf.Session(), np.random.RandomState(0)
    options = dict(dtype=tf.float32, sequence_length={LENGTHS}, time_major=True)
    for kind, direction in {STACKS}.items():
        pair = lambda: [cells[kind](2), cells[kind](2)]
        with tf.variable_scope(kind):
            if direction == "bidirectional":
                y, *states = rnn.stack_bidirectional_dynamic_rnn(pair(), pair(), x, **options)
                states = [state for layer in zip(*states) for state in layer]
            else:
                y, states = tf.nn.dynamic_rnn(rnn.MultiRNNCell(pair()), x, **options)
        for v in tf.global_variables(kind):
            v.load(rng.uniform(-1, 1, v.shape), session)
        last = [[s.h for s in states], [s.c for s in states]] if kind == "LSTM" else [states]
        result[kind] = session.run([y, *last])
    tf.train.Saver().save(session, "./cells", write_meta_graph=False, write_state=False)

    with tf.Graph().as_default() as graph:
        layer = cudnn.CudnnGRU(2, 2, direction="bidirectional", name="GRU", bias_initializer=tf.ones_initializer())
        y, _ = layer(tf.constant({X.tolist()}), sequence_lengths=tf.constant({LENGTHS}))
        whole, _ = layer(tf.constant({X.tolist()}))
        tf.train.Saver([layer.saveable])
        result["graph"] = [y.name, whole.name, layer.kernel.name, [spec.name for spec in layer.saveable.specs]]
        tf.train.write_graph(graph, ".", "layer.pb", as_text=False)
    with tf.Graph().as_default():
        weights = [tf.fill([1, 2 if i < 4 else 1], i + 0.0) for i in range(8)]
        converter = cudnn.CudnnParamsFormatConverterLSTM(1, 1, 2)
        converted = converter._cu_canonical_to_tf_canonical(weights, np.arange(8.0)[:, None])
        result["converted"] = tf.Session().run(converted)
"""


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cudnn")
    return recorded("cudnn_rnn", WRITE, folder), folder


@pytest.mark.parametrize("kind", STACKS)
def test_a_layer_reads_the_checkpoint_of_compatible_cells_and_writes_it_back(written, kind, tmp_path):
    layer = getattr(cudnn, f"Cudnn{kind}")(2, 2, direction=STACKS[kind], name=kind)
    y, state = layer(tf.constant(X), sequence_lengths=LENGTHS)
    session, theirs = tf.Session(), str(written[1] / "cells")
    tf.train.Saver([layer.saveable]).restore(session, theirs)
    for got, want in zip(session.run([y, *state]), written[0][kind], strict=True):
        np.testing.assert_allclose(got, want, 1e-5, 1e-6)
    ours = tf.train.Saver().save(session, str(tmp_path / "layer"))
    names = {name for name, _ in tf.train.list_variables(theirs) if name.startswith(kind)}
    assert {name for name, _ in tf.train.list_variables(ours)} == names | {f"{kind}/opaque_kernel"}
    for name in names:
        np.testing.assert_array_equal(tf.train.load_variable(ours, name), tf.train.load_variable(theirs, name))


def test_the_graph_that_tensorflow_builds_for_a_gpu_runs(written):
    y, whole, kernel, keys = written[0]["graph"]
    tf.import_graph_def(tf.GraphDef.FromString((written[1] / "layer.pb").read_bytes()), name="")
    session = tf.Session(config=tf.ConfigProto(allow_soft_placement=True))
    session.run("GRU/opaque_kernel/Assign")
    assert (session.run(kernel)[-48:] == 1).all()
    session.run("save/restore_all", {"save/Const:0": str(written[1] / "cells")})
    np.testing.assert_allclose(session.run(y), written[0]["GRU"][0], 1e-5, 1e-6)
    np.testing.assert_allclose(session.run(whole)[:, 0], session.run(y)[:, 0], 1e-5, 1e-6)
    with tf.Graph().as_default():
        layer = cudnn.CudnnGRU(2, 2, direction="bidirectional", name="GRU")
        layer.build([3, 2, 3])
        assert [layer.kernel.name, [spec.name for spec in layer.saveable.specs]] == [kernel, keys]


def test_the_opaque_vector_has_the_gates_in_cudnns_order(written):
    opaque = np.concatenate([np.repeat(np.arange(8.0), [2] * 4 + [1] * 4), np.arange(8.0)])
    kernels, biases = run(cudnn.CudnnParamsFormatConverterLSTM(1, 1, 2).opaque_to_tf_canonical(opaque))
    assert [[kernels[0].tolist()], [biases[0].tolist()]] == written[0]["converted"]


def test_the_stateless_form_has_gradients_and_takes_the_batch_first():
    from fuseflow.libraries.contrib.cudnn_rnn import StatelessGRU

    gru = StatelessGRU(1, 1, 2, direction="bidirectional")
    arrays = normal(2, 3, 2), normal(2, 2, 1), normal(run(gru.params_size()))
    assert_gradients_match_differences(lambda *inputs: gru(*inputs, [3, 1], time_major=False)[0], *arrays)


def test_dropout_is_between_layers_and_only_for_training():
    one, two = cudnn.CudnnLSTM(1, 4, dropout=0.5), cudnn.CudnnLSTM(2, 4, dropout=0.5, seed=1)
    x = tf.constant(X)
    a, b, c, d = run([layer(x, training=training)[0] for layer in (one, two) for training in (True, False)])
    assert np.array_equal(a, b) and not np.allclose(c, d)


def test_what_is_unsupported_is_named():
    with pytest.raises(NotImplementedError, match="skip_input"):
        cudnn.CudnnGRU(1, 3, "skip_input")(tf.constant(X))
    with pytest.raises(NotImplementedError, match="num_proj"):
        cudnn.CudnnParamsFormatConverterLSTM(1, 2, 3, num_proj=1)
    with pytest.raises(ValueError, match="direction"):
        cudnn.CudnnGRU(1, 3, direction="both")
