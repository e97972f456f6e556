"""The routine that products share, and the code of those that it cannot serve."""

import itertools
import re

import numpy as np
import pytest

import fuseflow as tf
from fuseflow.backends.cpu.executable import CpuExecutable, bytecode_of
from fuseflow.backends.cpu.generating import generate
from fuseflow.backends.cpu.machine import target_of
from fuseflow.backends.cpu.routines import Routine
from fuseflow.backends.cpu.tile_shapes import tiles_of
from fuseflow.ir import Symbol, Value
from fuseflow.ir import plan as p
from fuseflow.ir.executable import ALONE
from fuseflow.ir.stages import Product
from fuseflow.native import llvm

BATCH, HEIGHT, DEPTH, WIDTH, PANEL = 3, 261, 270, 11, 8  # more rows and terms than one pass takes
OFFSETS = {
    "plain": (True, lambda b, i, k, n: (b * HEIGHT + i) * DEPTH + k),
    "transposed": (True, lambda b, i, k, n: 5 + k * HEIGHT + i),
    "windows": (True, lambda b, i, k, n: i // 7 * 90 + i % 7 * 3 + k // 9 * 30 + k // 3 % 3 * 5 + k % 3 + b // 2),
    "backwards": (True, lambda b, i, k, n: 9000 - 20 * (i % 17) - k % 4 - 6 * (k // 4)),
    "sized by a symbol": (True, lambda b, i, k, n: i // n * (n + 2) + i % n + k * n + b % n),
    "shifted runs": (False, lambda b, i, k, n: (i + 3) // 5 * 40 + k),
    "runs across batches": (False, lambda b, i, k, n: i + (b * DEPTH + k) // 7 * 9),
}


@pytest.mark.parametrize(("is_shared", "offset"), OFFSETS.values(), ids=OFFSETS)
@pytest.mark.parametrize("dtype", [np.dtype(np.float32), np.dtype(np.float64)], ids=str)
def test_the_left_operand_is_read_at_its_offsets(is_shared, offset, dtype):
    axes, n = [Symbol("i", 0, size) for size in (BATCH, HEIGHT, DEPTH, WIDTH)], Symbol("n", 1)
    b, i, k, j = (axis.dim for axis in axes)
    stage = Product(dtype, *axes, offset(b, i, k, n.dim), 2 + (b * DEPTH + k) * WIDTH + j, PANEL)
    random = np.random.default_rng(0)
    left, right = (random.integers(-9, 9, size).astype(dtype) for size in (2**18, 2 + BATCH * DEPTH * WIDTH))
    result = np.empty((BATCH, HEIGHT, WIDTH), dtype)
    call = p.StageCall(stage, tuple(p.Pointer(p.Buffer(p.Space.ARGUMENT, number)) for number in range(3)), 1)
    params = tuple(Value(dtype, array.shape) for array in (left, right, result))
    for block, size in itertools.product((100, BATCH * HEIGHT), (1, 6)):
        plan = p.Plan((n,), params, (), (), 0, (p.Kernel((call,), BATCH * HEIGHT, block),), (), ())
        result[...] = np.nan
        CpuExecutable(plan, {}, 1).runner({n: size})([left, right, result], ALONE)
        gathered = left[offset(*np.indices((BATCH, HEIGHT, DEPTH)), size)]
        np.testing.assert_array_equal(result, gathered @ right[2:].reshape(BATCH, DEPTH, WIDTH))
        assert ("product" in bytecode_of(plan).routines) == is_shared


@pytest.mark.parametrize("width", [96, 160, 203, 1024])
def test_any_number_of_rows_by_a_right_operand_that_is_copied_panel_by_panel(width):
    left, right = tf.placeholder(tf.float32, [None, DEPTH]), tf.placeholder(tf.float32, [DEPTH, width])
    product, random = tf.matmul(left, right), np.random.default_rng(0)
    weights = random.integers(-9, 9, (DEPTH, width))
    with tf.Session() as session:
        for rows in (100, *range(2, 28), HEIGHT):
            x = random.integers(-9, 9, (rows, DEPTH))
            np.testing.assert_array_equal(session.run(product, {left: x, right: weights}), x.astype(float) @ weights)


@pytest.mark.parametrize(("cpu", "features"), [("haswell", "+avx,+avx2,+fma"), ("skylake-avx512", "+avx,+avx512f")])
def test_no_tile_spills_a_vector_in_its_inner_loop(cpu, features):
    processor = llvm.Machine("x86_64-unknown-linux-gnu", cpu, features)
    target = target_of(processor, 1)
    lanes = target.vector_bytes // 4
    for width in range(lanes, (5 if lanes == 16 else 3) * lanes + 1, lanes):
        axes = [Symbol("i", 0, size) for size in (1, HEIGHT, DEPTH, width)]
        (tile, _) = tiles_of(Product(np.dtype(np.float32), *axes, 0, 0, width), target)
        text = llvm.assembly(generate([Routine(tile.name, tile)], processor), processor)
        loops = [block.partition("\tj")[0] for block in text.split("\n.LBB") if "vfmadd" in block]
        assert len(loops) == 2 and not any(re.search(r"mm\d.*%rsp|%rsp.*mm\d", loop) for loop in loops), tile
