#!/usr/bin/env bash
# On a machine with a GPU: the tests, the conformance cases among them, then the race against JAX.
# It needs `pip install -e ".[dev,cuda]" "jax[cuda13]"`.
set -euo pipefail
cd "$(dirname "$0")/.."
export FUSEFLOW_BACKEND=cuda
python -m pytest -q -n auto --maxprocesses 8
# JAX rounds the inputs of its products to TF32 unless told not to, and its results then differ.
JAX_DEFAULT_MATMUL_PRECISION=highest python benchmarks/race.py --on fuseflow,jax "$@"
