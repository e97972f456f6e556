"""What the GPU's kernels compute."""

import numpy as np
import pytest
from generated.programs import generate
from generated.running import assert_agree, outcomes, seeds
from helpers import fed, normal

import fuseflow as tf
from fuseflow.backends.cuda import products, schedules
from fuseflow.passes import contractions

pytestmark = pytest.mark.usefixtures("backend")


@pytest.mark.parametrize("seed", seeds(12))
def test_generated_programs_agree_with_the_interpreter(seed, backend, monkeypatch):
    if seed % 2:  # so that small programs get what large ones do
        monkeypatch.setattr(contractions, "MAX_PLAIN_GPU_PRODUCTS", 0)
        monkeypatch.setattr(schedules, "MIN_VECTOR_POINTS", 0)
    program = generate(seed)
    program.feeds[:] = [program.feeds[0], *program.feeds, program.feeds[0]]  # walked, recorded, replayed
    assert_agree(outcomes(program, backend), outcomes(program, "interpreter"))


@pytest.mark.parametrize("tile", products.TILES)
@pytest.mark.parametrize(("flip_left", "flip_right", "columns"), [(False, False, 132), (True, True, 67)])
def test_every_tile_of_a_product(tile, flip_left, flip_right, columns, monkeypatch):
    monkeypatch.setattr(contractions, "MAX_PLAIN_GPU_PRODUCTS", 0)
    monkeypatch.setattr(products, "TILES", [tile])
    a, b = normal(2, 130, 37), normal(2, 37, columns, seed=1)
    given = [x.swapaxes(1, 2) if flip else x for x, flip in ((a, flip_left), (b, flip_right))]
    np.testing.assert_allclose(fed(lambda a, b: tf.matmul(a, b, flip_left, flip_right), *given), a @ b, atol=1e-4)


@pytest.mark.parametrize(("shape", "axis"), [((3, 70), 1), ((300, 5), 0), ((2, 1000), 1), ((70, 70), 0), ((40000,), 0)])
@pytest.mark.parametrize("dtype", [np.int8, np.int64, np.float64])
def test_teams_of_threads_reduce(shape, axis, dtype):
    x = (20 * normal(*shape)).astype(dtype)
    got = fed(lambda x: [tf.reduce_max(x, axis), tf.reduce_any(x > 50, axis)], x)
    np.testing.assert_equal(got, [x.max(axis), (x > 50).any(axis)])


def test_the_last_of_many_writes_to_one_place_wins():
    places = np.arange(3000, dtype=np.int32) % 7
    expected = np.empty(7, np.int32)
    expected[places] = np.arange(3000)
    np.testing.assert_equal(fed(lambda at: tf.dynamic_stitch([at], [tf.range(3000)]), places), expected)


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.int32, np.int64])
def test_colliding_updates_all_count(dtype):
    ids, x = np.arange(600) % 3, (np.arange(600) % 4).astype(dtype)
    got = fed(lambda x, ids: [tf.unsorted_segment_sum(x, ids, 3), tf.unsorted_segment_max(x, ids, 3)], x, ids)
    np.testing.assert_equal(got, [[300, 300, 300], [3, 3, 3]])


@pytest.mark.parametrize("length", [300, 5000])
def test_long_scans_and_sorts(length):
    x = np.random.default_rng(0).integers(0, 50, length)
    total, order = fed(lambda x: [tf.cumsum(x), tf.argsort(x, stable=True)], x)
    np.testing.assert_equal([total, order], [np.cumsum(x), np.argsort(x, kind="stable")])
