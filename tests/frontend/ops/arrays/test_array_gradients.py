import numpy as np
import pytest
from helpers import assert_gradients_match_differences, normal, run

import fuseflow as tf
from fuseflow.frontend.ops.arrays import top_k

IDS, SORTED_IDS, PICKS = [2, -1, 2, 0], [0, 0, 2, 2], [[0, 1, 1], [1, 0, 0]]
SIDES = [[1, 2], [2, 0]]

# Each takes a 4 by 4 matrix.
FAMILIES = {
    "shapes": lambda x: [tf.transpose(tf.reshape(x, [2, 4, 2]), [1, 2, 0]), tf.broadcast_to(x[:, :1], [2, 4, 3])],
    "fills": lambda x: [tf.fill([2, 3], x[1, 1]), tf.tile(x, [2, 3]), tf.squeeze(x[None])],
    "joins": lambda x: [tf.concat([x, x[:, 1:]], -1), tf.stack(tf.unstack(x)[1:], 1), *tf.split(x, 2, 1)],
    "slices": lambda x: [x[::-2, None, 1:], x[-1], x[3:1], tf.slice(x, [1, 0], [-1, 2]), tf.split(x, [1, -1])[1]],
    "pads": lambda x: [
        tf.pad(x, SIDES, mode, constant_values=x[0, 0]) for mode in ("CONSTANT", "REFLECT", "SYMMETRIC")
    ],
    "turns": lambda x: [tf.reverse(x, [1]), tf.roll(x, 1, 0), tf.reverse_sequence(x, [0, 2, 3, 4], 1)],
    "choices": lambda x: [tf.where(x[0] > 0, x, 2 * x), tf.where_v2(x > 0, x[0], x[1, 1]), x[x > 0]],
    "partitions": lambda x: [*tf.dynamic_partition(x, SORTED_IDS, 3), tf.dynamic_stitch([[1, 2], 0], [x[:2], x[3]])],
    "gathers": lambda x: [tf.gather(x, PICKS), tf.gather(x, PICKS, axis=1), tf.gather_nd(x, [[0, 1], [0, 1], [3, 2]])],
    "batches": lambda x: [tf.gather(tf.reshape(x, [2, 4, 2]), PICKS, axis=axis, batch_dims=1) for axis in (1, 2)],
    "scatters": lambda x: [
        tf.scatter_nd([[1], [1]], x[:2], [3, 4]),
        *(f(x, [[3], [0]], x[1:3]) for f in (tf.tensor_scatter_update, tf.tensor_scatter_add, tf.tensor_scatter_sub)),
    ],
    "unsorted": lambda x: [
        getattr(tf, f"unsorted_segment_{kind}")(x, IDS, 3)[::2] for kind in ("sum", "prod", "max", "mean")
    ],
    "sorted": lambda x: [getattr(tf, f"segment_{kind}")(x, SORTED_IDS) for kind in ("sum", "prod", "min", "mean")],
    "sorts": lambda x: [top_k(x, 2).values, tf.sort(x, 0), tf.sort(x[0])],
    "diagonals": lambda x: [
        *(tf.diag(x[0]), tf.diag_part(x), tf.matrix_diag(x), tf.matrix_diag_part(x[1:])),
        *(tf.matrix_set_diag(x, x[1]), tf.matrix_band_part(x, 1, 0)),
    ],
    "blocks": lambda x: [
        tf.space_to_depth(x[None, ..., None], 2),
        tf.depth_to_space(x[None, None], 2),
        tf.space_to_batch_nd(x, [3], [[1, 1]]),
        tf.batch_to_space_nd(x, [2], [[1, 0]]),
    ],
}


def joined(family, x):
    return tf.concat([tf.reshape(y, [-1]) for y in FAMILIES[family](x)], 0)


@pytest.mark.parametrize("family", FAMILIES)
def test_first_derivatives(family):
    assert_gradients_match_differences(lambda x: joined(family, x), normal(4, 4))


@pytest.mark.parametrize("family", FAMILIES)
def test_second_derivatives(family):
    def slope(x):
        return tf.convert_to_tensor(tf.gradients(tf.sin(joined(family, x)), x)[0])

    assert_gradients_match_differences(slope, normal(4, 4))


def test_segment_products_with_zeros():
    x = np.array([0.0, 2, 3, 0, 0, 5])
    assert_gradients_match_differences(lambda x: tf.unsorted_segment_prod(x, [0, 0, 0, 1, 1, 1], 2), x)


@pytest.mark.parametrize("family", ["fills", "slices", "pads", "gathers", "sorts"])
def test_symbolic_sizes_give_what_fixed_ones_do(family):
    x = tf.placeholder(tf.float32, [None, None])
    y = joined(family, x)
    fetches = [y, tf.convert_to_tensor(tf.gradients(tf.sin(y), x)[0])]
    with tf.Session() as session:
        for shape in ((4, 4), (5, 6), (7, 5)):
            got = session.run(fetches, {x: normal(*shape)})
    for actual, want in zip(got, run(fetches, {x: normal(*shape)})):
        np.testing.assert_allclose(actual, want, 1e-5, 1e-5)
