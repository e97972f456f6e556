import numpy as np

import fuseflow as tf


def test_a_joined_batch_pads_to_its_longest_example_though_one_source_has_a_fixed_length():
    lengths = tf.placeholder_with_default(np.ones(5, np.float32), [None]), tf.ones([2])
    batch = tf.train.batch_join([[tf.train.limit_epochs(x, 1)] for x in lengths], 2, dynamic_pad=True)
    assert batch.shape.as_list() == [2, None]
    with tf.train.MonitoredSession() as session:
        assert sorted(session.run(batch).tolist()) == [[1, 1, 0, 0, 0], [1] * 5]
