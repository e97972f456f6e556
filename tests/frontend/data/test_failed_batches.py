"""Where the batches start after an element has failed. The expected results are TensorFlow 1.15's."""

import pytest

import fuseflow as tf

Dataset, experimental = tf.data.Dataset, tf.data.experimental
IN_PLACE, SHIFTED = [[0, 1, 2], "error", [6, 7, 8], [9]], [[0, 1, 2], "error", [4, 5, 6], [7, 8, 9]]


def fail_at_three(x):
    return x + 0 * (1 // (x - 3))


def failing(count=10, calls=None):
    return Dataset.range(count).map(fail_at_three, calls)


def optimized(dataset, **switches):
    options = tf.data.Options()
    for name, is_on in switches.items():
        setattr(options.experimental_optimization, name, is_on)
    return dataset.with_options(options)


CASES = {
    "after a map": (lambda: failing().batch(3), IN_PLACE),
    "after a parallel map": (lambda: failing(calls=2).batch(3), IN_PLACE),
    "after another map": (lambda: failing().map(tf.identity).batch(3), IN_PLACE),
    "in a function": (lambda: Dataset.range(1).flat_map(lambda _: failing().batch(3)), IN_PLACE),
    "map_and_batch": (lambda: Dataset.range(10).apply(experimental.map_and_batch(fail_at_three, 3)), IN_PLACE),
    "before map_and_batch": (lambda: failing().apply(experimental.map_and_batch(tf.identity, 3)), IN_PLACE),
    "in the remainder": (lambda: failing(4).batch(5, drop_remainder=True), ["error"]),
    "after a prefetch": (lambda: failing().prefetch(1).batch(3), SHIFTED),
    "padded": (lambda: failing().padded_batch(3, []), SHIFTED),
    "without the fusion": (lambda: optimized(failing().batch(3), map_and_batch_fusion=False), SHIFTED),
    "without the defaults": (lambda: optimized(failing().batch(3), apply_default_optimizations=False), SHIFTED),
    "without the other fusion": (lambda: optimized(failing().batch(3), shuffle_and_repeat_fusion=False), IN_PLACE),
}


@pytest.mark.parametrize(("make", "wanted"), CASES.values(), ids=CASES)
def test_a_batch_that_is_fused_with_a_map_keeps_its_place(make, wanted):
    batch, found = make().make_one_shot_iterator().get_next(), []
    with tf.Session() as session, pytest.raises(tf.errors.OutOfRangeError):
        for _ in range(len(wanted) + 1):
            try:
                found.append(session.run(batch).tolist())
            except tf.errors.InvalidArgumentError:
                found.append("error")
    assert found == wanted
