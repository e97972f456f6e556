"""The op types of this family in GraphDefs, to and from TensorFlow."""

import runpy
from pathlib import Path

import numpy as np
import pytest
from real_tensorflow import needs_tensorflow, run_in_tensorflow
from recording import recorded

import fuseflow as tf

HERE = Path(__file__).parent
WRITE = f"""
    import runpy
    from tensorflow.python.ops import gen_rnn_ops
    tf.contrib.rnn  # registers the gradients
    rng, groups = np.random.RandomState(0), {{}}
    noise = lambda *shape: tf.constant(rng.randn(*shape).astype("f"))

    def differentiated(made, inputs):
        total = tf.reduce_sum(tf.sin(made[-1])) + (tf.reduce_sum(made[1] ** 2) if len(made) == 7 else 0.0)
        return [made, tf.gradients(total, inputs)]

    weights = [noise(2, 2), noise(2, 2), noise(3, 8), noise(2), noise(2), noise(2), noise(8)]
    step, steps = [noise(2, 1), *weights], [noise(3, 2, 1), *weights]
    groups["lstm cell"] = differentiated(gen_rnn_ops.lstm_block_cell(*step, 0.5, 0.4, True), step)
    groups["lstm"] = differentiated(gen_rnn_ops.block_lstm(2, *steps, 1.0, 0.4, True), steps)
    groups["lstm"][0] = groups["lstm"][0][1::5]  # past the last step, the others are never written
    groups["lstm v2"] = differentiated(gen_rnn_ops.block_lstmv2(3, *steps), steps)
    gru = [noise(2, 1), noise(2, 2), noise(3, 4), noise(3, 2), noise(4), noise(2)]
    groups["gru cell"] = differentiated(gen_rnn_ops.gru_block_cell(*gru), gru)

    logits, labels = noise(4, 2, 3), tf.SparseTensor([[0, 0], [0, 1], [1, 0]], [0, 1, 1], [2, 2])
    [greedy], _ = tf.nn.ctc_greedy_decoder(logits, [4, 3])
    groups["labels"] = [
        differentiated([tf.nn.ctc_loss(labels, logits, [4, 3])], logits),
        tf.edit_distance(tf.cast(greedy, tf.int32), labels),
        tf.nn.ctc_beam_search_decoder(logits, [4, 3], 4, 2),
        tf.contrib.seq2seq.gather_tree([[[1, 2]], [[3, 4]]], [[[0, 0]], [[1, 0]]], [2], 9),
    ]
    examples, *features = runpy.run_path({str(HERE / "sequence_examples_cases.py")!r})["arguments"](tf)
    groups["examples"] = [
        tf.parse_single_sequence_example(examples[0], *features), tf.io.parse_sequence_example(examples, *features)
    ]
    session = tf.Session()
    flat = {{key: tf.nest.flatten(group, expand_composites=True) for key, group in groups.items()}}
    result = {{key: [[x.name, y] for x, y in zip(xs, session.run(xs))] for key, xs in flat.items()}}
    tf.train.write_graph(session.graph, ".", "graph.pb", as_text=False)
"""


def assert_same(ours, theirs, name):
    if ours.dtype == object:
        assert ours.tolist() == np.vectorize(str.encode, [object])(np.array(theirs, object)).tolist(), name
    else:
        np.testing.assert_allclose(ours, np.reshape(theirs, ours.shape), 1e-4, 1e-5, err_msg=name)


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sequences")
    return recorded("sequence_ops", WRITE, folder), (folder / "graph.pb").read_bytes()


@pytest.mark.parametrize("group", ["lstm cell", "lstm", "lstm v2", "gru cell", "labels", "examples"])
def test_what_tensorflow_wrote_gives_its_results(written, group):
    names, values = zip(*written[0][group])
    tf.import_graph_def(tf.GraphDef.FromString(written[1]), name="")
    for ours, theirs, name in zip(tf.Session().run(names), values, names):
        assert_same(np.asarray(ours), theirs, name)


@needs_tensorflow
def test_tensorflow_runs_what_is_exported(tmp_path):
    files = {
        HERE / "labels_cases.py": ["loss", "dense loss", "greedy", "beams", "edit distances", "gather_tree"],
        HERE / "sequence_examples_cases.py": ["singly", "in a batch"],
        HERE.parents[2] / "libraries/contrib/seq2seq_cases.py": [
            "training with two mechanisms",
            "beams with penalties",
        ],
        HERE.parents[2] / "libraries/contrib/crf_cases.py": ["unknown sizes"],
        HERE.parents[2] / "libraries/recurrent/contrib_cells_cases.py": ["fused, clipped and reversed"],
    }
    fetches, feeds = [], {}
    for path, names in files.items():
        for name in names:
            with tf.variable_scope(None, "case", initializer=tf.glorot_uniform_initializer(1)):
                built = runpy.run_path(str(path))["CASES"][name](tf)
            built, fed = built if isinstance(built, tuple) else (built, {})
            fetches += tf.nest.flatten(built, expand_composites=True)
            feeds |= fed
    start, session = tf.global_variables_initializer(), tf.Session()
    session.run(start)
    tf.train.write_graph(session.graph, str(tmp_path), "graph.pb", as_text=False)
    program = f"""
        tf.contrib.seq2seq
        tf.import_graph_def(tf.GraphDef.FromString(open("graph.pb", "rb").read()), name="")
        session = tf.Session()
        session.run({start.name!r})
        result = session.run({[x.name for x in fetches]}, { ({x.name: y.tolist() for x, y in feeds.items()}) })
    """
    for x, ours, theirs in zip(fetches, session.run(fetches, feeds), run_in_tensorflow(program, tmp_path)):
        assert_same(np.asarray(ours), theirs, x.name)
