"""Random programs give the same results compiled as interpreted.

`generated/soak.py` runs more of them, and FUSEFLOW_TEST_SEEDS=1000:1001 picks some. A stray access ends the process.
"""

import os
import platform
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from generated import handovers
from generated.peer import differences
from generated.programs import Program
from generated.running import assert_agree, check_partitioned, check_seed, outcomes, seeds
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import fuseflow as tf


@pytest.mark.parametrize("seed", seeds(50))
def test_compiled_results_are_the_interpreters(seed):
    check_seed(seed)


@pytest.mark.parametrize("seed", seeds(120))
def test_buffers_that_change_hands_keep_their_values(seed):
    handovers.check_seed(seed)


@pytest.mark.parametrize(("terms", "accepted", "refused"), [([5000.5, -5000.5], 1e-3, 2e-3), ([5e3, -5e3], 5e-5, 2e-4)])
def test_only_a_sum_of_fractions_that_cancel_may_be_off_by_a_rounding_of_its_terms(terms, accepted, refused):
    x = tf.placeholder(tf.float32, [2])
    expected = outcomes(Program(x.graph, [], [tf.reduce_sum(x)], [], [], [{x: np.float32(terms)}]), "interpreter")
    assert_agree([expected[0]._replace(approximate=[np.float32(accepted)])], expected)
    with pytest.raises(AssertionError, match="approximate result 0"):
        assert_agree([expected[0]._replace(approximate=[np.float32(refused)])], expected)


@pytest.mark.parametrize("seed", seeds(24))
def test_partitioned_results_are_those_of_one_device(seed):
    check_partitioned(seed, "interpreter" if seed % 4 else "cpu")


@settings(max_examples=30, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.integers(0, 47), st.randoms())
def test_programs_that_hypothesis_chooses(seed, choices):
    check_seed(seed, choices)


@pytest.mark.skipif("PEER_PYTHON" not in os.environ, reason="PEER_PYTHON is not set")
def test_results_are_tensorflows():
    compared = differences(seeds(40))
    assert len(compared) > 0
    assert {seed: difference for seed, difference in compared.items() if difference} == {}


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the features are those of x86")
@pytest.mark.parametrize(("features", "first"), [("avx512", 100), ("avx,fma,f16c", 200)])
def test_narrower_vectors(features, first):
    script = f"import generated.running as r\nfor seed in r.seeds(10): print(seed); r.check_seed({first} + seed)"
    paths = os.pathsep.join([str(Path(__file__).parent), *sys.path])
    environment = os.environ | {"FUSEFLOW_DISABLE_FEATURES": features, "PYTHONPATH": paths}
    subprocess.run([sys.executable, "-u", "-c", script], env=environment, check=True)
