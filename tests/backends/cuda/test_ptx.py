"""The kernels of the benchmark assemble for an H100. That needs no GPU, only NVIDIA's assembler."""

import contextlib
import re
import runpy
import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from generated.programs import generate
from generated.running import seeds

import fuseflow as tf
from fuseflow.backends.cuda import schedules

ROOT = Path(__file__).parents[3]
WORKLOADS = runpy.run_path(ROOT / "benchmarks" / "workloads.py")["WORKLOADS"]
TOOL = SimpleNamespace(**runpy.run_path(ROOT / "tools" / "assemble_networks.py"))
needs_ptxas = pytest.mark.skipif(shutil.which("ptxas") is None, reason="ptxas is not on the PATH")


def ptx_of(fetches, feeds):
    return [TOOL.ptx_of(launch, 90) for launch in {x.key: x for x in TOOL.launches_of(fetches, feeds)}.values()]


def assembled(ptx, folder):
    return TOOL.report_on(ptx, 90, folder)


@needs_ptxas
@pytest.mark.parametrize("name", WORKLOADS)
def test_workload_assembles_without_spills(name, tmp_path):
    for ptx in ptx_of(*WORKLOADS[name](tf)):
        assert " 0 bytes spill stores, 0 bytes spill loads" in assembled(ptx, tmp_path)


@needs_ptxas
@pytest.mark.parametrize("seed", seeds(6))
def test_generated_program_assembles(seed, tmp_path, monkeypatch):
    monkeypatch.setattr(schedules, "MIN_VECTOR_POINTS", seed % 2 * schedules.MIN_VECTOR_POINTS)
    program, kernels = generate(seed), []
    with program.graph.as_default(), contextlib.suppress(tf.errors.InvalidArgumentError):  # some are meant to fail
        kernels += ptx_of(tf.nest.flatten([program.exact, program.approximate, program.effects]), program.feeds[0])
    for ptx in kernels:
        assert "registers" in assembled(ptx, tmp_path)


@needs_ptxas
def test_the_ptx_of_a_whole_step_is_one_module(tmp_path):
    x = tf.placeholder(tf.float32, [200, 200])
    ptx = tf.compile(tf.reduce_sum(tf.matmul(tf.matmul(x, x) + 1, x, True)), x).stages().ptx
    assert assembled(ptx, tmp_path).count("Compiling entry function") == ptx.count(".entry") >= 3


@needs_ptxas
def test_the_tool_notices_a_spill(tmp_path):
    x = tf.placeholder(tf.float32, [2048, 2048])
    ptx = max(ptx_of([tf.matmul(x, x)], {x: np.ones((2048, 2048))}), key=len)
    cramped = re.sub(r"\.maxntid [\d, ]+", ".maxnreg 32", ptx)
    assert TOOL.spilled_bytes(assembled(ptx, tmp_path)) == 0 < TOOL.spilled_bytes(assembled(cramped, tmp_path))


def test_a_product_and_a_sum_round_twice():
    x = tf.placeholder(tf.float32, [100])
    (ptx,) = ptx_of([x * x - x], {x: np.ones(100)})
    assert re.findall(r"\b(?:mul|sub|fma)[.a-z]*\.f32", ptx) == ["mul.rn.ftz.f32", "sub.rn.ftz.f32"]


def test_large_elementwise_work_moves_sixteen_bytes_at_a_time():
    x = tf.placeholder(tf.float32, [1024, 1024])
    (ptx,) = ptx_of([x + x], {x: np.ones((1024, 1024))})
    assert re.findall(r"\b(ld|st)\.global\.(v4\.[bf]32|v2\.b64|)", ptx) in (
        [("ld", width), ("st", other)]
        for width in ("v4.f32", "v4.b32", "v2.b64")
        for other in ("v4.f32", "v4.b32", "v2.b64")
    )
