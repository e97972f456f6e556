import pytest
from recording import recorded

import fuseflow as tf

DRAIN = """
    def drained(build):
        with tf.Graph().as_default(), tf.Session() as session:
            n = tf.data.Dataset.from_tensor_slices([3, 1, 5, 2, 4, 7, 1, 6, 2]).make_one_shot_iterator().get_next()
            taken, batches, coordinator = build(n), [], tf.train.Coordinator()
            flat = tf.nest.flatten(taken, expand_composites=True)
            threads = tf.train.start_queue_runners(session, coordinator)
            try:
                while True:
                    batches.append([x.tolist() for x in session.run(flat)])
            except tf.errors.OutOfRangeError:
                coordinator.request_stop()
                coordinator.join(threads)
            return [[x.shape.as_list() for x in flat[:2]], sorted(batches)]

    training = tf.contrib.training
    result = [
        drained(lambda n: training.bucket_by_sequence_length(n, {"x": tf.range(n)}, 2, [3, 5], dynamic_pad=True)),
        drained(lambda n: training.bucket([n], n % 3, [1, 2], 2, allow_smaller_final_batch=True, keep_input=n > 1)),
        drained(lambda n: training.bucket([n, tf.SparseTensor([[0]], [n], [2])], n % 2, 4, 2)),
    ]
"""


def test_the_batches_are_tensorflows():
    ours = {"tf": tf}
    exec(f"if True:{DRAIN}", ours)
    assert ours["result"] == recorded("buckets", DRAIN)


def test_bad_arguments_are_named():
    with pytest.raises(ValueError, match="increasing"):
        tf.contrib.training.bucket_by_sequence_length(1, [1], 2, [3, 3])
    with pytest.raises(ValueError, match="3 buckets, but batch_size has 2"):
        tf.contrib.training.bucket([1], 0, [1, 2], 3)
