import numpy as np
import pytest
from helpers import fed, normal, run

import fuseflow as tf

TABLE, IDS = normal(8, 3), np.array([[7, 0, 3], [5, 5, 6]])
SHARDS = {"mod": [TABLE[i::3] for i in range(3)], "div": np.array_split(TABLE, 3)}


@pytest.mark.parametrize("strategy", SHARDS)
def test_shards_act_as_one_table(strategy):
    rows = fed(lambda ids, *shards: tf.nn.embedding_lookup(shards, ids, strategy), IDS, *SHARDS[strategy])
    np.testing.assert_array_equal(rows, TABLE[IDS])


def test_max_norm_shortens_only_long_rows():
    rows = fed(lambda ids: tf.nn.embedding_lookup(TABLE, ids, max_norm=1.0), IDS)
    lengths = np.linalg.norm(TABLE[IDS], axis=-1, keepdims=True)
    np.testing.assert_allclose(rows, TABLE[IDS] / np.maximum(lengths, 1), 1e-5)


def test_the_gradient_touches_only_the_rows_that_were_read():
    table = tf.Variable(TABLE)
    [grad] = tf.gradients(tf.nn.embedding_lookup(table, IDS), table)
    assert run(grad.indices).tolist() == IDS.ravel().tolist()


@pytest.mark.parametrize("params", [TABLE, SHARDS["mod"]])
def test_an_id_out_of_range_fails_the_run(params):
    with pytest.raises(tf.errors.InvalidArgumentError):
        fed(lambda ids: tf.nn.embedding_lookup(params, ids), np.int32([8]))
