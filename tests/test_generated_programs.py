"""Random programs give the same results compiled as interpreted.

For a longer run, set FUSEFLOW_TEST_SEEDS to a range such as 1000:3000. A stray access ends the process.
"""

import os
import platform
import subprocess
import sys
from pathlib import Path

import pytest
from generated.running import check_seed, seeds


@pytest.mark.parametrize("seed", seeds(50))
def test_compiled_results_are_the_interpreters(seed):
    check_seed(seed)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the features are those of x86")
@pytest.mark.parametrize(("features", "first"), [("avx512", 100), ("avx,fma,f16c", 200)])
def test_narrower_vectors(features, first):
    script = f"import generated.running as r\nfor seed in r.seeds(10): print(seed); r.check_seed({first} + seed)"
    paths = os.pathsep.join([str(Path(__file__).parent), *sys.path])
    environment = os.environ | {"FUSEFLOW_DISABLE_FEATURES": features, "PYTHONPATH": paths}
    subprocess.run([sys.executable, "-u", "-c", script], env=environment, check=True)
