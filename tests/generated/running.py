"""Runs a generated program on a back end, and compares the outcomes."""

import os
import random
import sys
from typing import NamedTuple

import numpy as np
import pytest

import fuseflow as tf
from fuseflow.backends.cpu import branches, buffers, drafts, executable, machine, product_layouts, slabs
from fuseflow.ir import forms, interpreter, meaning
from fuseflow.passes import contractions, convolutions, loop_products, row_blocking
from fuseflow.runtime import compile_hooks
from fuseflow.tools.inspection.hooks import ToolHooks
from fuseflow.tools.inspection.pass_lists import pipeline_of
from generated.fences import Fences
from generated.programs import generate

FEWEST_PASSES = ["use_parallel_forms", "demote_contractions", "expand", "simplify", "lay_out_contractions"]
TOLERANCE = 1e-4  # of an approximate result's largest element, or of 1


def seeds(count):
    """The first `count`, unless FUSEFLOW_TEST_SEEDS gives a range such as 1000:3000."""
    return range(*map(int, os.environ.get("FUSEFLOW_TEST_SEEDS", str(count)).split(":")))


class Outcome(NamedTuple):
    error: str | None
    exact: list  # the variables, then the results
    approximate: list
    slack: float = 0  # what the step's sums may be off by, if their terms cancel


def _tolerance(values):
    return TOLERANCE * np.max(np.abs(values), initial=1)


class _Cancellation:
    """Watches the interpreter for sums that are too small beside their terms for any order to meet the tolerance.

    Such a sum may be off by one rounding of the total of its terms' magnitudes. Whole numbers add up exactly.
    """

    slack = 0

    def compute(self, op, operands, dtype, shape, attrs):
        result = meaning.compute(op, operands, dtype, shape, attrs)
        adds = op == "contract" or (op == "reduce" and attrs["combine"] == "add")
        if adds and dtype.kind == "f" and any(np.any(x != np.rint(x)) for x in operands):
            total = np.max(meaning.compute(op, list(map(np.abs, operands)), dtype, shape, attrs), initial=0)
            if _tolerance(result) < (rounding := np.finfo(np.promote_types(dtype, "f4")).eps * total) < np.inf:
                self.slack = max(self.slack, rounding)
        return result


def outcomes(program, backend, threads=1, copy=np.copy, cpus=1):
    """One for each step. Also checks that no run changes what was fed, or what was fetched before."""
    found, held, sums = [], [], _Cancellation()
    config = tf.ConfigProto(intra_op_parallelism_threads=threads, device_count={"CPU": cpus})
    with pytest.MonkeyPatch.context() as patch, tf.Session(graph=program.graph, config=config) as session:
        patch.setenv("FUSEFLOW_BACKEND", backend)
        patch.setattr(interpreter, "compute", sums.compute)
        session.run([variable.initializer for variable in tf.global_variables()])
        for given in program.feeds:
            feeds, error, sums.slack = {tensor: copy(array) for tensor, array in given.items()}, None, 0
            try:
                exact, approximate, _ = session.run([program.exact, program.approximate, program.effects], feeds)
            except tf.errors.InvalidArgumentError as failure:
                exact, approximate, error = [], [], failure.message
            exact = session.run(program.variables) + exact
            found.append(Outcome(error, exact, approximate, sums.slack))
            held += zip(feeds.values(), given.values())
            held += [(array, array.copy()) for array in exact + approximate if isinstance(array, np.ndarray)]
    for array, original in held:
        assert same_bits(array, original), "an array that belongs to the caller was changed"
    return found


def fenced_outcomes(program, seed, threads, with_drafts=False):
    """Compiled, with every buffer fenced. Half of the seeds get tiny blocks, and the forms of large programs."""
    fences, original = Fences(at_end=seed % 3 > 0), buffers.aligned_bytes
    executable.pool_of(threads)  # its memory outlives the test
    with pytest.MonkeyPatch.context() as patch:
        for name, module in list(sys.modules.items()):
            if name.startswith("fuseflow.") and vars(module).get("aligned_bytes") is original:
                patch.setattr(module, "aligned_bytes", fences.bytes)
        patch.setenv("FUSEFLOW_DRAFTS", "always" if with_drafts else "never")
        patch.setattr(drafts, "is_linked", lambda routine: False)
        patch.setattr(buffers, "MIN_ALIGNED_BYTES", 1)
        patch.setattr(forms, "MIN_STEADY_BYTES", 0)
        patch.setattr(slabs, "MIN_CUT_BYTES", np.inf)
        if seed % 2:
            patch.setattr(executable, "MIN_SHARED_BYTES", 256)
            patch.setattr(row_blocking, "MIN_BLOCK_WORK", 50)
            patch.setattr(branches, "MIN_BRANCH_WORK", 5)
            patch.setattr(machine, "CACHE_BYTES", 1024)
            patch.setattr(convolutions, "MIN_SAVING", -np.inf)
            patch.setattr(convolutions, "MIN_SPEED_UP", 1e-3)
            patch.setattr(convolutions, "WEIGHT_COST", 0)
            patch.setattr(convolutions, "MIN_BLOCKS", 2)
            patch.setattr(convolutions, "MIN_SUMMED_TILES", 2)
            patch.setattr(convolutions, "SUMMED_TILES_BY_CHANNEL", 0)
            patch.setattr(product_layouts, "MAX_UNPACKED_STRIDE", 64)
            patch.setattr(contractions, "MAX_UNPACKED_STRIDE", 64 if seed % 8 < 4 else 0)
            patch.setattr(loop_products, "MIN_WEIGHTS", 1)
            patch.setattr(loop_products, "MIN_ITERATIONS", 1)
        found = outcomes(program, "cpu", threads, fences.copy)
    fences.check()
    return found


def same_bits(a, b):
    a, b = np.asarray(a), np.asarray(b)
    return a.shape == b.shape and (a.tolist() == b.tolist() if a.dtype == object else a.tobytes() == b.tobytes())


def assert_agree(found, expected):
    for step, (got, want) in enumerate(zip(found, expected, strict=True)):
        assert got.error == want.error, f"step {step}"
        for i, (a, b) in enumerate(zip(got.exact, want.exact, strict=True)):
            np.testing.assert_array_equal(a, b, f"step {step}, exact result {i}", strict=True)
        for i, (a, b) in enumerate(zip(got.approximate, want.approximate, strict=True)):
            where, allowed = f"step {step}, approximate result {i}", _tolerance(b) + want.slack
            assert (a.shape, a.dtype) == (b.shape, b.dtype), where
            np.testing.assert_allclose(a, b, rtol=0, atol=allowed, err_msg=where)


def assert_same_bits(found, expected, cause):
    for step, (got, want) in enumerate(zip(found, expected, strict=True)):
        pairs = zip(got.exact + got.approximate, want.exact + want.approximate, strict=True)
        assert all(same_bits(a, b) for a, b in pairs), f"step {step} depends on {cause}"


def check_seed(seed, choices=None):
    program = generate(seed, choices)
    expected, found = outcomes(program, "interpreter"), fenced_outcomes(program, seed, threads=2)
    assert_agree(found, expected)
    if seed % 4 < 2:
        assert_same_bits(fenced_outcomes(program, seed, threads=1), found, "the number of threads")
    else:
        assert_same_bits(fenced_outcomes(program, seed, threads=2, with_drafts=True), found, "drafts")
    if seed % 16 in (2, 3):
        with compile_hooks.for_new_sessions(lambda: ToolHooks(pipeline_of(FEWEST_PASSES))):
            assert_agree(fenced_outcomes(program, seed, threads=2), expected)


def check_partitioned(seed, backend):
    """With its ops scattered over three devices. Which writes a failed step has made then depends on their timing."""
    program, choices = generate(seed), random.Random(seed)
    expected = outcomes(program, "interpreter")
    for op in program.graph.get_operations():
        op._set_device(f"/cpu:{choices.randrange(3)}")
    for got, want in zip(outcomes(program, backend, cpus=3), expected, strict=True):
        if want.error:
            assert got.error
            break
        assert_agree([got], [want])
