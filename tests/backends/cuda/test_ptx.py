"""The kernels of the benchmark assemble for an H100. That needs no GPU, only NVIDIA's assembler."""

import contextlib
import re
import runpy
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from generated.programs import generate
from generated.running import seeds

import fuseflow as tf
from fuseflow.backends.cuda import schedules
from fuseflow.backends.cuda.emulator import emulator
from fuseflow.backends.cuda.kernel import PtxKernel, ptx_machine
from fuseflow.backends.cuda.launches import Launcher
from fuseflow.backends.cuda.transfers import transfers_of
from fuseflow.frontend.lowering.step_inputs import StepInputs
from fuseflow.frontend.lowering.steps import lower_step
from fuseflow.native import llvm
from fuseflow.passes.pipeline import plan_of

WORKLOADS = runpy.run_path(Path(__file__).parents[3] / "benchmarks" / "workloads.py")["WORKLOADS"]
needs_ptxas = pytest.mark.skipif(shutil.which("ptxas") is None, reason="ptxas is not on the PATH")


def ptx_of(fetches, feeds):
    variables = {v.op: np.zeros(v.shape.as_list(), v.dtype.as_numpy_dtype) for v in tf.global_variables()}
    feeds = {x: np.asarray(value, x.dtype.as_numpy_dtype) for x, value in feeds.items()}
    step, target = lower_step(fetches, StepInputs(feeds, variables)), emulator().target
    plan, launcher = plan_of(step.module, target), Launcher(target)
    fed = range(sum(x in step.inputs.params for x in feeds))
    launcher.translate(transfers_of(plan, fed, [0], range(1, len(plan.results))).commands)
    kernels = (x.write(PtxKernel(x.arguments)) for x in {x.key: x for x in launcher.launches}.values())
    return [llvm.assembly(kernel.source.text(), ptx_machine((9, 0))) for kernel in kernels]


def assembled(ptx, folder):
    """The assembler's report."""
    (folder / "kernel.ptx").write_text(ptx)
    command = ["ptxas", "-arch=sm_90", "-v", "kernel.ptx", "-o", "kernel.cubin"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stderr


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
